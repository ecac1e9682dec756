"""Where Wikipedia's public dumps are."""

import re

from wsi_core.errors import WsiError

DUMPS = "https://dumps.wikimedia.org"
_WIKI_NAMES = {"nb": "no", "yue": "zh-yue", "nan": "zh-min-nan", "fil": "tl"}


def dump_url(language: str, base: str = DUMPS) -> str:
    """The address of the latest articles of a Wikipedia, from a code such as "es" or "simple"."""
    code = language.strip().lower()
    if not re.fullmatch(r"[a-z]{2,3}([_-][a-z]+)*|simple", code):
        raise WsiError(
            f"{language!r} is not a Wikipedia language code. Give the letters before "
            '".wikipedia.org" in its address, such as "es" or "simple".'
        )
    wiki = _WIKI_NAMES.get(code, code).replace("-", "_") + "wiki"
    return f"{base.rstrip('/')}/{wiki}/latest/{wiki}-latest-pages-articles.xml.bz2"
