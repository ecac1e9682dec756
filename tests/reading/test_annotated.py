from itertools import permutations

import conllu
import pytest

from tests.reading.samples import documents, save
from wsi_core.errors import UnreadableFile
from wsi_core.reading import annotated


def word(number, form, lemma="_", tag="_", misc="_"):
    return f"{number}\t{form}\t{lemma}\t{tag}\t_\t_\t_\t_\t_\t{misc}\n"


TREEBANK = (
    "# newdoc id = one\n# genre = news\n# date = 1999-01-02\n# text = I can't run.\n"
    + word(1, "I", "I", "PRON")
    + word("2-3", "can't")
    + word(2, "ca", "can", "AUX")
    + word(3, "n't", "not", "PART")
    + word("3.1", "go", "go", "VERB")
    + word(4, "run", "run", "VERB", "SpaceAfter=No")
    + word(5, ".", ".", "PUNCT")
    + "\n# text = Runs\n"
    + word(1, "Runs", "_", "NOUN")
    + "\n# newdoc id = two\n# text = Vino al.\n"
    + word(1, "Vino", "venir", "VERB")
    + word("2-3", "al", misc="SpaceAfter=No")
    + word(2, "a", "a", "ADP")
    + word(3, "el", "el", "DET")
    + word(4, ".", ".", "PUNCT")
)


def tokens(document):
    spans, lemmas, tags = (getattr(document.annotation, n) for n in ("spans", "lemmas", "tags"))
    return list(zip([document.text[a:b] for a, b in spans], lemmas, tags, strict=True))


@pytest.mark.parametrize("name", ["a.conllu", "a.txt"])
def test_conllu_agrees_with_the_reference_parser(tmp_path, name):
    one, two = documents(save(tmp_path / name, TREEBANK.replace("\n", "\r\n")))
    sentences = conllu.parse(TREEBANK)
    assert f"{one.text}\n{two.text}".split("\n") == [s.metadata["text"] for s in sentences]
    assert [token[1:] for token in tokens(one) + tokens(two)] == [
        (token["lemma"].strip("_"), token["upos"])
        for sentence in sentences
        for token in sentence
        if isinstance(token["id"], int)
    ]
    assert [token[0] for token in tokens(one)] == ["I", "ca", "n't", "run", ".", "Runs"]
    assert (one.meta["genre"], one.meta["year"]) == ("news", "1999")
    assert two.meta == {"file": name, "id": "two"}


def test_comments_divide_a_treebank_without_documents(tmp_path):
    content = "\n".join(f"# genre = {genre}\n{word(1, 'x')}" for genre in "aab")
    found = documents(save(tmp_path / "a.conllu", content))
    assert [(d.text, d.meta["genre"]) for d in found] == [("x\nx", "a"), ("x", "b")]


def test_a_long_document_comes_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(annotated, "_PIECE", 3)
    for name, content in [("a.conllu", f"{word(1, 'x')}\n" * 10), ("a.vrt", "x\n" * 10)]:
        found = documents(save(tmp_path / name, content))
        assert [(len(tokens(d)), d.continues) for d in found] == [(4, False), (4, True), (2, True)]


@pytest.mark.parametrize("order", list(permutations([1, 2])))
@pytest.mark.parametrize("suffix", ["", "-n"])
def test_vertical_in_any_column_order(tmp_path, order, suffix):
    expected = [
        ("The", "the", "DT"),
        ("banks", "bank", "NNS"),
        ("ran", "run", "VBD"),
        ("<", "<", "SYM"),
    ]
    rows = [(form, lemma + suffix, tag) for form, lemma, tag in expected]
    lines = ["\t".join(row[i] for i in (0, *order)) for row in rows]
    content = "\n".join(
        [
            "<doc id=7 title=Two words year='1999' by=\"A &amp; B\">",
            "<s>",
            *lines[:3],
            "<g/>",
            lines[3],
            "</s>",
            "</doc>",
        ]
    )
    (document,) = documents(save(tmp_path / "corpus.txt", content))
    assert document.text == "The banks ran<"
    assert tokens(document) == expected
    assert document.meta == {
        "file": "corpus.txt",
        "id": "7",
        "title": "Two words",
        "year": "1999",
        "by": "A & B",
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.conllu", TREEBANK[:-9]), ("a.vrt", "<doc>\na\n</doc>\n<doc>\nb\n")],
    ids=["conllu", "vertical"],
)
def test_a_cut_file_is_refused(tmp_path, name, content):
    with pytest.raises(UnreadableFile, match="cut short"):
        documents(save(tmp_path / name, content))


def test_tei_supplies_lemmas_too(tmp_path):
    words = '<w lemma="it" pos="P">it</w><w lemma="run" pos="V">ran</w><pc>.</pc>'
    content = f"<TEI><text><p>Oh, {words}</p></text></TEI>"
    (document,) = documents(save(tmp_path / "a.xml", content))
    assert document.text == "Oh, it ran."
    assert tokens(document)[2:4] == [("it", "it", "P"), ("ran", "run", "V")]


def test_tei_tags_come_from_msd_and_follow_their_words(tmp_path):
    note = '<note><w lemma="see" msd="UPosTag=VERB|Mood=Imp">See</w></note>'
    words = f'<w lemma="a" msd="UPosTag=DET">A</w>{note}<w lemma="mill" msd="Ncs">mill</w>'
    (document,) = documents(save(tmp_path / "a.xml", f"<TEI><text><p>{words}</p></text></TEI>"))
    assert document.text == "A mill\nSee"
    assert tokens(document) == [("A", "a", "DET"), ("mill", "mill", "Ncs"), ("See", "see", "VERB")]


@pytest.mark.parametrize(
    ("form", "supplied", "lemma"),
    [
        ("kirjakaupassa", "kirja#kauppa", "kirjakauppa"),
        ("linja-autot", "linja#auto", "linja-auto"),
        ("dorpspleinen", "dorp_plein", "dorpsplein"),
        ("belde", "op_bellen", "opbellen"),
        ("file_names", "file_name", "file_name"),
        ("UN", "United_Nations", "United_Nations"),
        ("C#", "C#", "C#"),
    ],
)
def test_lemmas_lose_their_compound_marks(tmp_path, form, supplied, lemma):
    (document,) = documents(save(tmp_path / "a.conllu", word(1, form, supplied)))
    assert document.annotation.lemmas == [lemma]


def test_a_normalised_form_is_not_the_lemma(tmp_path):
    content = "The\tThe\tthe\tDET\nMills\tMills\tmill\tNOUN\nturnd\tturned\tturn\tVERB\n"
    (document,) = documents(save(tmp_path / "a.vert", content))
    assert document.annotation.lemmas == ["the", "mill", "turn"]


@pytest.mark.parametrize("outer", ["{}", '<text year="2000">\n{}</text>\n'])
def test_a_dated_structure_of_any_name_is_a_document(tmp_path, outer):
    turn = '<turn date="{}-05-01">\n<s>\n<name type="LOC">\nRome\n</name>\nfell\n</s>\n</turn>\n'
    found = documents(
        save(tmp_path / "a.vert", outer.format(turn.format(1990) + turn.format(1991)))
    )
    assert [(d.text, d.meta["year"]) for d in found] == [("Rome fell", y) for y in ("1990", "1991")]
