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
