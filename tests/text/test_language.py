import sys
import unicodedata

import pytest
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from tests.corpora import spanish
from wsi_core import WsiError, build
from wsi_core.reading.documents import Document
from wsi_core.text import segmenters
from wsi_core.text.language import Language, language_codes, language_shares
from wsi_core.text.preview import first_tokens, language_notices

CHINESE = "他在银行工作，每天下午去河边散步。"
JAPANESE = "私は昨日銀行に行きました。"


def content_of(text, code):
    return [t.term for t in first_tokens(Document(text), Language(code), 50) if t.is_content]


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "The computers were on fire in a haven", "computer fire haven"),
        ("es", "El estado ha sido, en ese sentido, de los bancos", "estado sentido banco"),
        ("fr", "Ces étés, il avait des avions", "étés avion"),
        ("it", "Lo stato è nella banca", "stato banca"),
        ("de", "Der Weg muss zu den Häusern", "weg haus"),
        ("tr", "IŞIK ve Irmak İstanbul'un kitapları", "ışık ırmak istanbul kitap"),
        ("de", "Die Arbeit, der Gast und die Waren waren da", "arbeit gast ware"),
        ("de", "Das Schloss, des Schlosses, die Schlösser", "schloß schloß schloß"),
        ("de", "Die Masse und die Maße", "masse maß"),
        ("en", "Within every two HTML5 files of the 1990s", "html5 file"),
        ("hi", "लड़कों की किताबें घर में हैं।", "लड़का किताब घर"),
        ("zu", "Izincwadi zabantwana", "izincwadi zabantwana"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_only_function_words_are_left_out(code, text, expected, form):
    terms = content_of(unicodedata.normalize(form, text), code)
    assert terms == unicodedata.normalize("NFC", expected).split()


def test_accents_tell_words_apart():
    assert content_of("papa papá año ano", "es") == ["papa", "papá", "año", "ano"]


@pytest.mark.parametrize("typed", ["es", " ES ", "es-MX", "es_ES", "spa", "spanish"])
def test_a_language_can_be_named_in_several_ways(typed):
    assert Language.named(typed) == Language("es")


@pytest.mark.parametrize(("name", "code"), [("Greek", "el"), ("Slovene", "sl"), ("farsi", "fa")])
def test_a_language_goes_by_its_everyday_name(name, code):
    assert Language.named(name).code == code


def test_every_language_with_lemmas_has_function_words():
    assert set(SUPPORTED_LANGUAGES) <= set(language_codes())
    assert all(len(Language(code).closed_classes.classes) > 40 for code in SUPPORTED_LANGUAGES)


def test_every_language_on_offer_can_be_chosen():
    assert [Language.named(code).code for code in language_codes()] == language_codes()


@pytest.mark.parametrize(
    ("code", "text"), [("es", spanish(3)), ("zh", CHINESE * 3), ("ja", JAPANESE), ("und", "1 2 3")]
)
def test_detection(code, text):
    assert Language.detect([text]).code == code


def test_a_mixture_is_reported():
    english = "The committee met on Tuesday and agreed that the bridge should be rebuilt."
    shares = language_shares([(spanish(3), 1), (english, 3), ("1 2 3", 9)])
    assert list(shares.items()) == [("en", 0.75), ("es", 0.25)]
    (notice,) = language_notices(Language("en"), shares)
    assert "25% of the text looks Spanish" in notice
    assert not language_notices(Language("nb"), {"no": 0.95, "en": 0.05})
    assert "only at spaces" in language_notices(Language("th"), {"th": 1})[0]


def test_chinese_is_split_into_words():
    pytest.importorskip("opencc")
    assert content_of("😀 " + CHINESE, "zh") == [
        "银行",
        "工作",
        "每天",
        "下午",
        "去",
        "河边",
        "散步",
    ]
    assert content_of("總統參觀了電腦製造廠的café", "zh") == [
        "總統",
        "參觀",
        "電腦",
        "製造廠",
        "café",
    ]


def test_japanese_is_split_into_lemmas():
    pytest.importorskip("ipadic")
    assert content_of("😀　" + JAPANESE, "ja") == ["昨日", "銀行", "行く"]


@pytest.mark.parametrize("text", [CHINESE, JAPANESE])
def test_without_the_extra_the_message_gives_its_command(tmp_path, monkeypatch, text):
    for module in ("rjieba", "fugashi"):
        monkeypatch.setitem(sys.modules, module, None)
    segmenters.segmenter.cache_clear()
    (tmp_path / "text.txt").write_text(text * 50, "utf-8")
    with pytest.raises(WsiError, match=r"pip install .*\[cjk\]"):
        build(tmp_path / "text.txt", tmp_path / "model")


def test_a_turkish_model_knows_its_capitals(tmp_path):
    others = " ".join(f"kel{a}{b}me" for a in "aeou" for b in "bcdfgklmnp")
    (tmp_path / "metin.txt").write_text(f"Irmak ırmak IRMAĞI {others}. " * 5, "utf-8")
    model = build(tmp_path / "metin.txt", tmp_path / "model", language="tr")
    assert model.senses("Irmak").raw_counts[-1] == 15
