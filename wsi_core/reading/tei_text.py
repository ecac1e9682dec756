"""Turn the marked text that is collected from XML into paragraphs and tokens."""

import re

from wsi_core.reading.annotated import SuppliedTokens
from wsi_core.reading.documents import Annotation
from wsi_core.reading.hyphens import HYPHENS, mend_hyphens
from wsi_core.reading.markup import as_lines
from wsi_core.reading.superscripts import set_superscripts

# XML cannot hold these characters.
BREAK = "\x01"  # between paragraphs
WORD_EDGE = "\x02"  # on both sides of a supplied word
NOTE_EDGE = "\x03"  # on both sides of a note
RUN_ON = "\x04"  # a line or page ends inside a word
JOIN = "\x05"  # no space stands between two tokens
VERSE = "\x07"  # between lines of verse, where a sentence may go on
_FIELD = "\x06"  # after a word's lemma, and after its tag

_RUN_ON = re.compile(rf"{RUN_ON}[\s{RUN_ON}]*+")
_LABELS = re.compile(rf"{WORD_EDGE}(?:[^{WORD_EDGE}{_FIELD}]*+{_FIELD}){{2}}|[\x02-\x05]")
_TOKEN = re.compile(rf"{BREAK}|\s*+{JOIN}[\s{JOIN}]*+|\s+|\w+|\S")
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u2e80-\u9fff\uff00-\uffef\U00020000-\U0003ffff]"
)
_SPACED = str.maketrans(BREAK + VERSE, "  ")
_CLOSING = tuple(",;:.!?")


def word_start(lemma: str, tag: str) -> str:
    return WORD_EDGE + lemma + _FIELD + tag + _FIELD


def one_line(marked: str) -> str:
    return " ".join(set_superscripts(_LABELS.sub("", marked)).translate(_SPACED).split())


def unmarked(marked: str) -> tuple[str, Annotation | None]:
    text = set_superscripts(_notes_after_paragraphs(marked).replace(VERSE, BREAK))
    if RUN_ON in text:
        *broken, last = _RUN_ON.split(text)
        ends = (part.rstrip() for part in broken)
        text = "".join(end + "\n" * end.endswith(tuple(HYPHENS)) for end in ends) + last
    text = mend_hyphens(text)
    if WORD_EDGE in text:
        return _annotated(text)
    return as_lines(text.replace(JOIN, "").split(BREAK)), None


def _notes_after_paragraphs(marked: str) -> str:
    """A note would cut the sentence that it stands in."""
    first, *rest = marked.split(NOTE_EDGE)
    parts, waiting = [first], ""
    for note, running in zip(rest[::2], rest[1::2], strict=True):
        waiting += BREAK + note
        if parts[-1][-1:].isalnum() and running[:1].isalnum():
            parts.append(" ")
        if BREAK in running:
            running, waiting = running.replace(BREAK, waiting + BREAK, 1), ""
        parts += [running] * bool(running)
    return "".join(parts) + waiting


def _annotated(text: str) -> tuple[str, Annotation | None]:
    """Take the marks around each word out of `text`, and note where they were."""
    stretches = text.split(WORD_EDGE)
    tokens, is_labelled = SuppliedTokens(), False
    for between, word in zip(stretches[::2], [*stretches[1::2], _FIELD * 2], strict=True):
        for other in _TOKEN.findall(between):
            if other == BREAK:
                tokens.separate("\n")
            elif JOIN in other or other.isspace():
                tokens.separate("" if JOIN in other else " ")
            else:
                tokens.add(other, "", "", "")
        lemma, tag, written = word.split(_FIELD)
        is_labelled |= bool(lemma or tag)
        if form := one_line(written).replace("\xad", ""):
            # Files that put each word in an element often leave the spaces out.
            is_bare = not between or between.endswith(_CLOSING)
            if is_bare and form[0].isalnum() and not _UNSPACED.match(form):
                tokens.separate(" ")
            tokens.add(form, lemma, tag, " " if written[-1].isspace() else "")
    text, annotation = tokens.take()
    return text, annotation if is_labelled else None
