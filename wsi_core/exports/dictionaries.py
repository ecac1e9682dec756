"""The three dictionary standards: TEI Lex-0, WN-LMF 1.1 and DMLex 1.0."""

from typing import Any, BinaryIO

import msgspec

from wsi_core.exports.parts import Body, Word, items_of, join, json_items
from wsi_core.exports.templating import macros
from wsi_core.inventory.entry import EntrySense
from wsi_core.reading.documents import Context
from wsi_core.senses.patterns import Pattern

_WORDNET_POS = {"noun": "n", "proper noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
_RELATION_TYPES = [
    {
        "type": "subsensing",
        "scopeRestriction": "sameEntry",
        "description": "A sense, and the senses that are nested in it",
        "memberTypes": [
            {"role": "supersense", "type": "sense", "min": 1, "max": 1, "hint": "none"},
            {"role": "subsense", "type": "sense", "min": 1, "hint": "embed"},
        ],
    },
    {
        "type": "branch",
        "scopeRestriction": "sameEntry",
        "description": "The senses under one fork of the word's sense tree",
        "memberTypes": [{"type": "sense", "min": 2, "hint": "none"}],
    },
    {
        "type": "sameSense",
        "scopeRestriction": "any",
        "description": "A sense, and the one that it stands for in another dictionary",
        "memberTypes": [{"type": "sense", "min": 2, "max": 2, "hint": "navigate"}],
    },
]


def render_tei(word: Word) -> list[bytes]:
    return [macros("tei.xml").entry(word.entry, word.about).encode()]


def frame_tei(file: BinaryIO, body: Body) -> None:
    tei = macros("tei.xml")
    join(file, tei.opening(body.about), *body.sections, tei.closing())


def render_lmf(word: Word) -> list[bytes]:
    by_pos: dict[str, list[EntrySense]] = {}
    for sense in word.entry.senses:
        by_pos.setdefault(_WORDNET_POS.get(sense.pos, "x" if sense.pos else "u"), []).append(sense)
    lmf = macros("lmf.xml")
    return [part(word.entry, by_pos, word.about).encode() for part in (lmf.entries, lmf.synsets)]


def frame_lmf(file: BinaryIO, body: Body) -> None:
    lmf = macros("lmf.xml")
    join(file, lmf.opening(body.about), *body.sections, lmf.closing())


def render_dmlex(word: Word) -> list[bytes]:
    entry = word.entry
    parts_of_speech = list(dict.fromkeys(sense.pos for sense in entry.senses if sense.pos))
    senses = [
        _filled(
            id=sense.id,
            indicator=sense.label,
            labels=[sense.pos] if sense.pos and len(parts_of_speech) > 1 else [],
            definitions=sense.definition and [{"text": sense.definition}],
            examples=[*map(_example, sense.examples), *map(_pattern, sense.patterns)],
        )
        for sense in entry.senses
    ]
    relations = [{"type": "branch", "members": [{"ref": s} for s in g]} for g in entry.groups]
    for sense in entry.senses:
        if members := [{"ref": sub.id, "role": "subsense"} for sub in entry.under(sense.id)]:
            members.insert(0, {"ref": sense.id, "role": "supersense"})
            relations.append({"type": "subsensing", "members": members})
        for link in sense.links:
            pair = [{"ref": sense.id}, {"ref": link.address}]
            relations.append({"type": "sameSense", "members": pair})
    item = _filled(
        id=entry.word, headword=entry.lemma, partsOfSpeech=parts_of_speech, senses=senses
    )
    return [json_items([item]), json_items(relations)]


def _example(example: Context) -> dict[str, Any]:
    marker = {"startIndex": example.start, "endIndex": example.end}
    return _filled(text=example.text, sourceElaboration=example.source, headwordMarkers=[marker])


def _pattern(pattern: Pattern) -> dict[str, Any]:
    labels = ["pattern", pattern.relation, *["fixed phrase"] * pattern.is_fixed]
    return {"text": pattern.text, "labels": labels}


def _filled(**values: Any) -> dict[str, Any]:
    """DMLex allows no empty text."""
    return {name: value for name, value in values.items() if value}


def frame_dmlex(file: BinaryIO, body: Body) -> None:
    about, (entries, relations) = body.about, map(items_of, body.sections)
    head = {
        "title": f"{about.title}. {about.sentence}",
        "langCode": about.model["language"],
        "relationTypes": _RELATION_TYPES,
    }
    opening = msgspec.json.encode(head).decode().removesuffix("}")
    join(file, opening, ',\n"entries":[', entries, '],\n"relations":[', relations, "]}\n")
