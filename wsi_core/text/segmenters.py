"""Word boundaries for Chinese and Japanese, from the `cjk` extra."""

import re
from functools import cache

import fugashi
import rjieba

from wsi_core.reading.documents import Annotation

_PIECE = re.compile(r"[^\s。\0]{1,4000}")  # MeCab fails on very long input


def chinese(text: str) -> Annotation:
    spans = [(start, end) for _, start, end in rjieba.tokenize(text)]
    return Annotation(spans, [""] * len(spans), [""] * len(spans))


@cache
def _tagger() -> fugashi.Tagger:
    return fugashi.Tagger()


def japanese(text: str) -> Annotation:
    spans, lemmas = [], []
    for piece in _PIECE.finditer(text):
        end = piece.start()
        for word in _tagger()(piece.group()):
            start = end + len(word.white_space)
            end = start + len(word.surface)
            spans.append((start, end))
            lemmas.append(word.feature.orthBase or "")
    return Annotation(spans, lemmas, [""] * len(spans))
