import pytest

from tests.corpora import write_texts
from wsi_core import Context, build
from wsi_core.errors import UnknownWord
from wsi_core.text.language import Language
from wsi_core.text.locating import index_texts, locate, vocabulary_of_texts


def term_of(marked):
    """The term of the word that follows the asterisk."""
    text = marked.replace("*", "")
    vocabulary = vocabulary_of_texts([text], Language("en"))
    indexed = index_texts(vocabulary, [text])
    token = indexed.starts.searchsorted(indexed.origins(indexed.text_starts)[0] + marked.index("*"))
    return vocabulary.terms[indexed.terms[token]]


@pytest.mark.parametrize(
    ("marked", "term"),
    [
        ("They *broke a cup.", "break"),
        ("We *thought that it would rain.", "think"),
        ("It was a happy *thought.", "thought"),
        ("She *left the house.", "leave"),
        ("Turn to the *left.", "left"),
        ("The dry *leaves of the oak fell.", "leaf"),
        ("He *leaves the office at five.", "leave"),
        ("I sharpened the blade of the *saw.", "saw"),
        ("She *saw the film.", "see"),
        ("They are *building a wall.", "build"),
        ("It is a tall *building.", "building"),
        ("The fight against *AIDS goes on.", "AIDS"),
        ("He sells hearing *aids.", "aid"),
        ("THE NEW HEARING *AIDS OF TODAY", "aid"),
        ("They flew to the *US in May.", "US"),
        ("It has two *PINs inside.", "PIN"),
        ("This is *NOT a drill.", "not"),
        ("They read the *DNA of mice.", "dna"),
    ],
)
def test_a_form_is_read_in_its_context(marked, term):
    assert term_of(marked) == term


@pytest.mark.parametrize("word", ["leaf", "leave"])
def test_a_form_is_found_under_each_lemma_that_it_can_have(word):
    context = Context(word, "Autumn came, and the leaves fell.")
    mentions, _ = locate(vocabulary_of_texts([context.text], Language("en")), [context])
    assert mentions.forms[0] == ["leaves"]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = write_texts(tmp_path_factory.mktemp("readings") / "texts")
    lines = [
        line.format(n)
        for n in ("red", "old", "new", "big")
        for line in (
            "The {} AIDS clinic gives aid.",
            "Apollo 13 had a {} crew, and so had Apollo 11.",
            "The {} colour, or color, is grey.",
            "They give it up to the {} king, or give them up.",
            "It lies within the {} wall.",
        )
    ]
    lines += ["Follow this list of terms.", "Further reading"] * 5
    lines += ["A list was made. Follow this list of terms. We need AID now."]
    (folder / "more.txt").write_text("\n".join(lines))
    return build(folder, folder.with_name("model"), language="en", topics=8)


@pytest.mark.parametrize(
    ("query", "forms", "count"),
    [
        ("AIDS", {"AIDS"}, 4),
        ("aids", {"aid", "AID"}, 5),
        ("apollo 13", {"Apollo 13"}, 4),
        ("colour | color", {"colour", "color"}, 8),
        ("give * up", {"give it up", "give them up"}, 8),
    ],
)
def test_a_query_finds_just_its_own_mentions(small, query, forms, count):
    mentions = small.induce(query).mentions
    assert (set(mentions.forms[0]), len(mentions)) == (forms, count)


def test_a_number_that_the_corpus_lacks_matches_nothing(small):
    with pytest.raises(UnknownWord, match="No line"):
        small.senses("apollo 12")


def test_a_repeated_sentence_or_heading_counts_once(small):
    cut = small.senses("list")
    assert (cut.mentions, cut.to_dict()["raw_mentions"]) == (2, 7)
    assert cut.induction.mentions.copies.tolist() == [6, 1]
    assert small.induce("further reading").mentions.copies.tolist() == [5]
    assert small.report()["repeated"] * small.corpus.tokens == pytest.approx(5 * 5 + 4 * 2)
