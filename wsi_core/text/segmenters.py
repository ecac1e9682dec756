"""Word boundaries for Chinese and Japanese, from the `cjk` extra."""

import re
from collections.abc import Callable
from functools import cache

from wsi_core.errors import MissingExtra
from wsi_core.reading.documents import Annotation

type Segmenter = Callable[[str], Annotation]

_PIECE = re.compile(r"[^\s。\0\ud800-\udfff]{1,4000}")  # MeCab fails on very long input
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U000323af]")
_BASE_FORM = 6  # its place among IPAdic's features


def _chinese() -> Segmenter:
    import opencc
    import rjieba

    # Jieba's dictionary has only simplified characters. The text itself stays as it is written.
    simplify = cache(opencc.OpenCC("t2s").convert)

    def segment(text: str) -> Annotation:
        simpler = {ord(sign): simplify(sign)[0] for sign in set(text) if _HAN.match(sign)}
        words = rjieba.tokenize(text.encode(errors="replace").decode().translate(simpler))
        spans = [(start, end) for word, start, end in words if _HAN.search(word)]
        return Annotation(spans, [""] * len(spans), [""] * len(spans))

    return segment


def _japanese() -> Segmenter:
    import fugashi
    import ipadic

    # Text output, because a tagger's nodes are overwritten by the next call from any thread.
    row = rf"%ps,%pe,%f[{_BASE_FORM}]\\n"
    tagger = fugashi.GenericTagger(rf"{ipadic.MECAB_ARGS} -F{row} -U%ps,%pe,\\n -E\\n")

    def segment(text: str) -> Annotation:
        spans, lemmas = [], []
        for piece in _PIECE.finditer(text):
            data, end = piece.group().encode(), piece.start()
            for word in tagger.parse(piece.group()).split():
                first, last, lemma = word.split(",", 2)
                start, end = end, end + len(data[int(first) : int(last)].decode())
                spans.append((start, end))
                lemmas.append(lemma)
        return Annotation(spans, lemmas, [""] * len(spans))

    return segment


SEGMENTERS = {"zh": _chinese, "ja": _japanese}


@cache
def segmenter(code: str) -> Segmenter:
    try:
        return SEGMENTERS[code]()
    except ImportError:
        raise MissingExtra.naming("Splitting Chinese or Japanese into words", "cjk") from None
