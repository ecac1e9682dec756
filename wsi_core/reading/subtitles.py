"""Subtitles: what is said, joined again into sentences and paragraphs."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence

from pysubs2 import SSAEvent, SSAFile
from pysubs2.exceptions import Pysubs2Error

from wsi_core.reading.documents import Document
from wsi_core.reading.plain import SENTENCE_ENDS
from wsi_core.reading.streams import Stream, damaged

# pysubs2 takes these parts of WebVTT for speech: comments, cues' names, and the times of words.
_VTT_EXTRAS = re.compile(
    r"(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b.*+(?:\n.++)*+|(?!.*-->).++\n(?=.*-->))"
    r"|<[\d:.]++>|<rt>[^<]*+"
)
_SOUND = re.compile(r"\[[^\[\]]*+\]|\([^()a-z]*[A-Z]{3}[^()a-z]*\)|[♪♫]")
_SPEAKER_DASH = re.compile(r"^\s*(?:[-–—]|>>)\s*")
_PAUSE, _SILENCE = 2000, 10_000  # milliseconds that end a paragraph: after a sentence, and anywhere
_AT_ONCE = 20  # milliseconds
_ANY_FRAME_RATE = 25  # MicroDVD counts frames, but only pauses matter here


def read_subtitles(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    source = stream.whole_text()
    if source.lstrip().startswith("WEBVTT"):
        source = _VTT_EXTRAS.sub("", source)
    try:
        events = SSAFile.from_string(source, fps=_ANY_FRAME_RATE).events
    except (Pysubs2Error, ValueError, LookupError) as error:
        raise damaged("the subtitle file") from error
    cues = sorted((cue for cue in events if cue.is_text), key=lambda cue: cue.start)
    text, sounds = _SOUND.subn("", "".join(_speech(cues)))
    if sounds:
        stream.lose("Descriptions of sounds, such as [music], were left out.")
    lines = (" ".join(line.split()) for line in text.split("\n"))
    yield Document("\n".join(filter(None, lines)), meta)


def _speech(cues: Sequence[SSAEvent]) -> Iterator[str]:
    last_line, last_end = "", 0
    for cue in cues:
        shown = html.unescape(cue.plaintext).splitlines()
        lines = [" ".join(_SPEAKER_DASH.sub("", line).split()) for line in shown if line.strip()]
        pause, ends_sentence = cue.start - last_end, last_line.endswith(SENTENCE_ENDS)
        if pause >= (_PAUSE if ends_sentence else _SILENCE):
            yield "\n"
        # Live captions scroll, so each cue starts with the last line of the one before.
        is_scrolled = pause <= _AT_ONCE and lines[:1] == [last_line]
        yield " ".join(lines[is_scrolled:]) + " "
        last_line, last_end = lines[-1] if lines else last_line, cue.end
