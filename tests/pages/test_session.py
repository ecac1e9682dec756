import pytest

from pages.shared.text import plain
from pages.word.refining import without_unasked_encoder
from pages.word.session import Session
from pages.word.view import View


@pytest.fixture
def session(own_model, monkeypatch):
    monkeypatch.setattr("pages.word.session.read_only", lambda: False)
    return Session(own_model, View("bank", 1), cut=own_model.senses("bank", 1))


@pytest.fixture
def action(own_model):
    def make(number, name, word="bank", revision=0, **arguments):
        shown = {"word": word, "model": own_model.identity, "revision": revision}
        return {"number": number, "name": name, "arguments": arguments} | shown

    return make


def test_a_repeated_action_is_carried_out_once(session, own_model, action):
    split = action(1, "split", sense="bank#1")
    session.carry_out([split])
    session.carry_out([split, action(2, "rename", sense="bank#2", label="second")])
    assert [sense.label == "second" for sense in own_model.senses("bank")] == [False, True]


def test_a_split_that_is_sent_again_after_a_restart_is_not_made_twice(session, own_model, action):
    session.carry_out([action(1, "split", sense="bank#1")])
    Session(own_model, View("bank")).carry_out([action(1, "split", sense="bank#1")])
    assert own_model.senses("bank").k == 2


def test_undo_takes_back_own_edits_but_none_that_the_tab_never_showed(session, own_model, action):
    session.carry_out([action(n, "rename", sense="bank#1", label=f"own {n}") for n in (1, 2)])
    session.carry_out([action(3, "undo")])
    own_model.edit("bank").define("bank#1", "from another tab")
    session.carry_out([action(4, "undo")])
    (sense,) = own_model.senses("bank")
    assert (sense.label, sense.definition) == ("own 1", "from another tab")
    assert "edited elsewhere" in session.notice["text"]


def test_keeping_just_after_a_drag_keeps_the_new_cut(session, own_model, action):
    session.carry_out([action(1, "recut", k=2), action(2, "keep")])
    kept = own_model.senses("bank")
    assert (kept.kept, kept.k, session.view) == (True, 2, View("bank"))


def test_a_late_edit_never_lands_on_another_word(session, own_model, action):
    session.carry_out([action(1, "keep", word="rock")])
    assert "left rock" in session.notice["text"]
    assert own_model.inventory.words() == []


@pytest.mark.parametrize("encoder", ["fast", "someone/else", "."])
def test_a_link_cannot_start_a_download_or_name_a_folder(own_model, encoder, monkeypatch):
    monkeypatch.setattr("wsi_core.encoder.encoder.is_downloaded", lambda name: False)
    assert without_unasked_encoder(own_model, View("bank", encoder=encoder)) == View("bank")


def test_plain_text_survives_markdown_and_can_be_copied():
    from markdown_it import MarkdownIt

    text = "# *a* _b_ [c](d) <b> `e` $f$ &amp; wsi build --out C:\\g"
    (inline,) = MarkdownIt().parseInline(plain(text))
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]
