import pytest

from pages.shared.text import plain
from pages.workbench.desk import Desk
from pages.workbench.refining import without_unasked_encoder
from pages.workbench.view import View


@pytest.fixture
def desk(own_model, monkeypatch):
    monkeypatch.setattr("pages.workbench.desk.read_only", lambda: False)
    return Desk(own_model, View("bank", 1), cut=own_model.senses("bank", 1))


def action(number, name, word="bank", **arguments):
    return {"number": number, "word": word, "name": name, "arguments": arguments}


def test_a_repeated_action_is_carried_out_once(desk, own_model):
    split = action(1, "split", sense="bank#1")
    desk.carry_out([split])
    desk.carry_out([split, action(2, "rename", sense="bank#2", label="second")])
    assert [sense.label == "second" for sense in own_model.senses("bank")] == [False, True]


def test_keeping_just_after_a_drag_keeps_the_new_cut(desk, own_model):
    desk.carry_out([action(1, "recut", k=2), action(2, "keep")])
    kept = own_model.senses("bank")
    assert (kept.kept, kept.k, desk.view) == (True, 2, View("bank"))


def test_a_late_edit_never_lands_on_another_word(desk, own_model):
    desk.carry_out([action(1, "keep", word="rock")])
    assert "left rock" in desk.notice["text"]
    assert own_model.inventory.words() == []


@pytest.mark.parametrize("encoder", ["default", "someone/else", "."])
def test_a_link_cannot_start_a_download_or_name_a_folder(own_model, encoder):
    assert without_unasked_encoder(own_model, View("bank", encoder=encoder)) == View("bank")


def test_plain_text_survives_markdown_and_can_be_copied():
    from markdown_it import MarkdownIt

    text = "# *a* _b_ [c](d) <b> `e` $f$ &amp; wsi build --out C:\\g"
    (inline,) = MarkdownIt().parseInline(plain(text))
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]
