"""The ambiguous words of a text, each with its sense and the senses that it beat."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wsi_core.encoder.word_classes import NAME
from wsi_core.progress import Progress, silent
from wsi_core.senses.cut import Sense
from wsi_core.tagging.decisions import Tag
from wsi_core.tagging.tagger import Tagger


@dataclass(frozen=True)
class Marked:
    tag: Tag
    start: int
    end: int
    sense: Sense | None
    rivals: tuple[Sense, ...]


def mark_texts(
    tagger: Tagger, texts: Sequence[str], progress: Progress = silent
) -> list[list[Marked]]:
    """For each text, the mentions of the tagger's words, or else of any kept or ambiguous."""
    marks: list[list[Marked]] = [[] for _ in texts]
    decisions, model = tagger.decide(texts or [""], progress=progress), tagger.model
    tags = decisions.tags(model.vocabulary.terms)
    cuts = {word: tagger.senses(model.headword(word)) for word in {tag.word for tag in tags}}
    for tag, text in zip(tags, decisions.texts, strict=True):
        cut = cuts[tag.word]
        if (
            sum(sense.pos != NAME for sense in cut) > 1
            or tag.pos == NAME != cut[0].pos
            or cut.kept
            or tagger.headwords
        ):
            sense = next((sense for sense in cut if sense.id == tag.sense_id), None)
            rivals = tuple(rival for rival in cut if rival is not sense)
            marks[text].append(Marked(tag, tag.start or 0, tag.end or 0, sense, rivals))
    return marks


def marked_rows(texts: Sequence[str], marks: Sequence[Sequence[Marked]]) -> list[dict[str, Any]]:
    return [
        {"text": number, "start": mark.start, "end": mark.end, "form": text[mark.start : mark.end]}
        | {"sense": mark.tag.sense_id or mark.tag.word, "label": mark.tag.label or mark.tag.note}
        | {"confidence": mark.tag.confidence, "cues": ", ".join(mark.tag.cues), "pos": mark.tag.pos}
        for number, (text, own) in enumerate(zip(texts, marks, strict=True), start=1)
        for mark in own
    ]
