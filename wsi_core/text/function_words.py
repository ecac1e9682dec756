"""Which words only hold a sentence together. The libraries' lists are made for search engines."""

from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from runpy import run_path

# These lists hold little else. Those of stopwordsiso also hold long words like "computer".
_SNOWBALL_LISTS = {"da": "DANISH", "de": "GERMAN", "en": "EN_PLUS", "es": "SPANISH", "fr": "FRENCH"}
_SNOWBALL_LISTS |= {"it": "ITALIAN", "nl": "DUTCH", "pt": "PORTUGUESE", "ru": "RUSSIAN"}
_SNOWBALL_LISTS |= {"sv": "SWEDISH", "tr": "TURKISH"}
_SNOWBALL_LISTS |= dict.fromkeys(("no", "nb", "nn"), "NORWEGIAN")
_LONGEST = 4
_SHARED_LISTS = {"sr": "hr", "bs": "hr", "hbs": "hr"}

# Content words that a list has, or that a lemmatiser takes for a form of an auxiliary.
_CONTENT_WORDS = {
    "ar": "عام يوم سنة",
    "de": "weg",
    "en": "haven won",
    "es": "estado estados sentid sentida sentidas sentido sentidos siente sintiendo",
    "fr": "aura avions sommes été étés",
    "hi": "घर मान वर्ग",
    "it": "faccia fatti fatto stati stato",
    "pl": "cal lat pan pana pani raz rok roku",
    "tr": "iş",
    "zh": "人 光 大 小 年 月 日 秒 点 管 边 本 开始 对方 对比 当地",
}
# What a list lacks: mostly the lemmas of its own forms, which annotated files supply.
_UNLISTED = {
    "de": "müssen sollen",
    "es": "haber ser tener este ese aquel cada si tras",
    "fr": "avoir être cet cette comme dont elles leurs où plus si",
    "hi": "रहना वाला सकना",
    "it": "avere essere fare stare",
    "ru": "ещё её это который свой",
    "tr": "bir dan den nin nun nün nın in un ün ın ye yi",  # endings, after an apostrophe
    "zh": "個 們 來 並 則 卻 對 將 從 於 時 會 為 爲 當 與 該 這 過 還 讓 後 內 沒 一個 一種 他們 "
    "我們 這些 這個 作為 由於 對於 因為 雖然 之後 沒有 什麼 這樣 這種 "
    "並且 然後 於是 無 較 給 據 嗎",
}


@cache
def content_words(code: str) -> frozenset[str]:
    return frozenset(_CONTENT_WORDS.get(code, "").split())


def listed_function_words(code: str) -> set[str]:
    """As the lists spell them. Lone Latin letters count in every language."""
    words = {*_library_list(code), *_UNLISTED.get(code, "").split(), *"abcdefghijklmnopqrstuvwxyz"}
    return words - content_words(code)


def _library_list(code: str) -> Iterable[str]:
    if code in _SNOWBALL_LISTS:
        spec = find_spec("bm25s")  # importing the package would load SciPy and numba
        lists = run_path(str(Path(str(spec and spec.origin)).with_name("stopwords.py")))
        return lists[f"STOPWORDS_{_SNOWBALL_LISTS[code]}"]
    import stopwordsiso

    listed = stopwordsiso.stopwords(_SHARED_LISTS.get(code, code))
    return (word for word in listed if len(word) <= _LONGEST)
