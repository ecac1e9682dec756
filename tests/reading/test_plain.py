import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading.samples import documents, read, save, texts
from wsi_core.reading import limits
from wsi_core.reading.plain import paragraphs, pieces

FIRST = (
    "The café stood on the bank of the river, and it had been there since before the war. Nobody "
    "in Zürich remembered who had built it – “a naïve man”, they said, and one who didn’t care "
    "for money or for the opinion of his neighbours."
)
SECOND = "It closed in the spring, when the water rose over the bank and took the tables with it."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    content = f"{FIRST}{newline}{SECOND}{newline}".encode(encoding)
    assert texts(save(tmp_path / "a.txt", content)) == [f"{FIRST}\n{SECOND}"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("El niño comió piña en el banco del río, y después se durmió.", "cp1252"),
        ("Это старый замок на горе, и он очень красивый.", "cp1251"),
        ("这是一个关于银行和河岸的句子，我们用它来测试中文的编码。", "gb18030"),
        ("plain words " * 50_000 + "and a café for the résumé", "cp1252"),
        ("plain words " * 400_000 + "and a café", "utf-8"),
    ],
    ids=["es", "ru", "zh", "late cp1252", "late utf-8"],
)
def test_accents_survive(tmp_path, text, encoding):
    assert " ".join(texts(save(tmp_path / "a.txt", text.encode(encoding)))) == text


@pytest.mark.parametrize("width", [45, 60, 72, 80, 100])
@pytest.mark.parametrize(("between", "indent"), [("\n\n", ""), ("\n", "    ")])
def test_wrapped_lines_are_joined(width, between, indent):
    original = [FIRST, SECOND] * 3
    wrapped = between.join(textwrap.fill(p, width, initial_indent=indent) for p in original)
    assert [line.strip() for line in paragraphs(wrapped).split("\n")] == original


@pytest.mark.parametrize(
    "lines",
    [
        [SECOND] * 9,
        ["the bank of the river was steep and the water was cold"] * 9,
        ["Bank raises rates, and markets fall again", "River bursts its bank, and towns flood"] * 5,
        [FIRST, "A heading", FIRST],
    ],
)
def test_lines_that_are_units_stay_apart(lines):
    assert paragraphs("\n".join(lines)).split("\n") == lines


@pytest.mark.parametrize("unit", ["word ", "字", "a,"])
def test_one_huge_line_comes_in_pieces(tmp_path, monkeypatch, unit):
    monkeypatch.setattr(limits, "PIECE", 1001)
    found = documents(save(tmp_path / "a.txt", unit * 5000))
    assert [document.continues for document in found] == [False] + [True] * (len(found) - 1)
    assert max(len(document.text) for document in found) <= 1001
    assert sum(document.text.count(unit.strip()) for document in found) == 5000


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.text("ab .\n", max_size=90)))
def test_pieces_lose_nothing(blocks):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "PIECE", 30)
        cut = list(pieces(blocks))
    assert "".join(cut) == "".join(blocks)
    assert all(0 < len(piece) <= 30 for piece in cut)


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("consti-\ntution", "constitution"),
        ("con- \n\n  tent", "content"),
        ("well-\nknown", "well-known"),
        ("flood-\nprone", "flood-prone"),
        ("Franco-\nGerman", "Franco-German"),
        ("NATO-\nled", "NATO-led"),
        ("PARLIA-\nMENT", "PARLIAMENT"),
        ("1914-\n1918", "1914-1918"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("to-day and to-\nday", "to-day and to-day"),
        ("wor¬\nthy", "worthy"),
        ("I was go-\nStop", "I was go-\nStop"),
    ],
)
def test_hyphens_at_line_ends(broken, whole):
    sentence = (
        "Nobody in the village had ever heard the words {} spoken aloud before that evening. "
    )
    long = sentence.format("yes") * 2
    assert paragraphs(long + sentence.format(broken)) == (long + sentence.format(whole)).strip()


def test_german_compounds_have_no_hyphen():
    text = "Wir gingen am Abend über die alte Kuh-\nbrücke und sahen den Nord-\nund den Südturm."
    assert "Kuhbrücke und sahen den Nord- und den" in paragraphs(text)


@pytest.mark.parametrize("piece", [200, 4000])
def test_gutenberg_matter_is_left_out(tmp_path, monkeypatch, piece):
    monkeypatch.setattr(limits, "PIECE", piece)
    book = (
        "Terms of use.\n\n***START OF THIS PROJECT GUTENBERG EBOOK A\nTALE***\n\nProduced by Al\n\n"
        f"{SECOND}\n\nEnd of Project Gutenberg's A Tale\n\n" + "Donations are welcome.\n\n" * 20
    )
    text, losses = read(save(tmp_path / "a.txt", book))
    assert (text, losses) == (SECOND, ["Project Gutenberg's front and back matter was left out."])


def test_a_file_may_hold_several_gutenberg_books(tmp_path):
    edge = "*** {} OF THE PROJECT GUTENBERG EBOOK X ***\n"
    books = (f"Front\n{edge.format('START')}{t}\n{edge.format('END')}Back\n" for t in ("A.", "B."))
    assert texts(save(tmp_path / "a.txt", "".join(books))) == ["A.", "B."]
