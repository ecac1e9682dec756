import pytest

from tests.reading.samples import pdf_of, read, save, texts
from wsi_core.errors import UnreadableFile

LEFT = ["The miller left his house before the", "sun was up, and took the old road to", "the town."]
RIGHT = ["His wife stayed behind to count the", "sacks, of which there were fewer than", "before."]


def test_pdf(tmp_path):
    first = [
        "The café stood on the bank of the river, and nobody remem-",
        "bered who had built it, or why he had chosen such a very",
        "1",
    ]
    content = pdf_of([first, ["damp place.", "2"]])
    assert texts(save(tmp_path / "a.pdf", content)) == [
        "The café stood on the bank of the river, and nobody remembered who had built it, or why "
        "he had chosen such a very damp place."
    ]
    with pytest.raises(UnreadableFile, match="cut short"):
        texts(save(tmp_path / "a.pdf", content[:-200]))
    with pytest.raises(UnreadableFile, match="scanned"):
        texts(save(tmp_path / "a.pdf", pdf_of([[], []])))


def test_running_heads_do_not_cut_a_word(tmp_path):
    bodies = [
        [*LEFT, "He took the road to the neigh-"],
        ["bouring town, where he meant to sell the flour that he had", "ground."],
        RIGHT,
    ]
    pages = [
        [*body, (50, 830, "Mill Studies"), (280, 30, f"Page {number} of 3")]
        for number, body in enumerate(bodies, start=1)
    ]
    text, losses = read(save(tmp_path / "a.pdf", pdf_of(pages)))
    assert " ".join(text.split()) == " ".join(map(" ".join, bodies)).replace("- ", "")
    assert losses == ["Running heads and page numbers were left out."]


def test_a_head_that_changes_is_known_by_its_number(tmp_path):
    pages = [[f"{name} {40 + n}", f"On {name}."] for n, name in enumerate(["Ash", "Elm", "Oak"])]
    assert texts(save(tmp_path / "a.pdf", pdf_of(pages))) == ["On Ash.\nOn Elm.\nOn Oak."]


def test_pages_that_are_alike_keep_their_text(tmp_path):
    text, losses = read(save(tmp_path / "a.pdf", pdf_of([LEFT + RIGHT] * 3)))
    assert (text.split(), losses) == (" ".join((LEFT + RIGHT) * 3).split(), [])


def test_pages_without_text_are_counted(tmp_path):
    _, (loss,) = read(save(tmp_path / "a.pdf", pdf_of([LEFT, [], []])))
    assert loss.startswith("2 of 3 pages have no text")


def in_rows(left, right):
    return [
        (x, 700 - 12 * row, cell)
        for row, cells in enumerate(zip(left, right, strict=True))
        for x, cell in zip((50, 300), cells, strict=True)
    ]


def test_columns_are_read_in_turn_but_tables_by_row(tmp_path):
    title = "A title that is long enough to reach across both of the columns of this page"
    (text,) = texts(save(tmp_path / "a.pdf", pdf_of([[title, *in_rows(LEFT, RIGHT)]])))
    assert text.split() == " ".join([title, *LEFT, *RIGHT]).split()
    table = in_rows(["wheat", "rye", "oats"], ["dear", "cheap", "free"])
    assert texts(save(tmp_path / "a.pdf", pdf_of([table]))) == ["wheat dear\nrye cheap\noats free"]


def test_a_raised_number_is_a_note_mark(tmp_path):
    page = [(50, 700, "HTML5 mill"), (99.5, 703, "2")]
    assert texts(save(tmp_path / "a.pdf", pdf_of([page]))) == ["HTML5 mill²"]
