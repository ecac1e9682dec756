"""The entries of TEI Lex-0, WN-LMF and DMLex files, as they are written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import msgspec
from lxml import etree

from wsi_core.dictionaries.entries import DictionaryEntry, word_class
from wsi_core.errors import UnreadableFile
from wsi_core.reading.markup import blocks, elements, local_name, release
from wsi_core.reading.streams import Stream

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_HEADWORD_FORMS = (None, "lemma", "headword", "simple", "compound", "phrase", "derivative")
_NESTING = ("entry", "re", "hom", "sense")
_DMLEX_JSON = re.compile(r'"senses"\s*:\s*\[|"langCode"\s*:')


def xml_entries(stream: Stream) -> Iterator[DictionaryEntry]:
    opening, xml = stream.opening(), blocks(stream.text())
    if re.search(r"<LexicalResource\b", opening):
        return _lmf_entries(xml)
    is_dmlex = re.search(r"<(\w+:)?(lexicographicResource|headword)\b", opening)
    return _each_outermost(xml, is_dmlex=bool(is_dmlex))


def _each_outermost(xml: Iterable[str], *, is_dmlex: bool) -> Iterator[DictionaryEntry]:
    for entry in elements(xml, ["entry"]):
        if next(entry.iterancestors("{*}entry"), None) is None:
            yield from _dmlex_xml_entries(entry) if is_dmlex else _tei_entries(entry, [""], "")
            release(entry)


def _text(element: etree._Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""


def _texts(element: etree._Element, path: str) -> list[str]:
    return list(map(_text, element.iterfind(path)))


def _tei_spellings(forms: Iterable[etree._Element]) -> Iterator[str]:
    """The headword and its variants, but no inflected form and no mere ending."""
    for form in forms:
        if form.get("type") in (*_HEADWORD_FORMS, "variant"):
            whole = (o for o in form.iterchildren("{*}orth") if o.get("extent", "full") == "full")
            yield from map(_text, whole)
            yield from _tei_spellings(form.iterchildren("{*}form"))


def _tei_entries(element: etree._Element, words: list[str], pos: str) -> Iterator[DictionaryEntry]:
    """Of an entry or a sense, and those in it. They inherit its headwords and word class."""
    parts: dict[str, list[etree._Element]] = {}
    for child in element:
        parts.setdefault(local_name(child), []).append(child)
    is_sense = local_name(element) == "sense"
    forms = [] if is_sense else parts.get("form", [])
    any_form = [_text(orth) for form in forms for orth in form.iter("{*}orth")][:1]
    words = list(dict.fromkeys(_tei_spellings(forms))) or any_form or words
    forms = [form for form in forms if form.get("type") in _HEADWORD_FORMS] or forms
    for gram in (g for own in parts.get("gramGrp", forms) for g in own.iter("{*}gram", "{*}pos")):
        if gram.get("type", "pos") == "pos":
            pos = word_class(gram.get("norm", "")) or _text(gram)
            break
    inner = [child for child in element if local_name(child) in _NESTING]
    hints = (usg for usg in parts.get("usg", ()) if usg.get("type") == "hint")
    definition = "; ".join(map(_text, parts.get("def") or parts.get("gloss") or hints))
    if definition or not inner:
        cited = (cit for cit in parts.get("cit", ()) if cit.get("type", "example") == "example")
        examples = tuple(quote for cit in cited for quote in _texts(cit, "{*}quote"))
        for word in words:
            yield DictionaryEntry(element.get(_XML_ID, ""), word, definition, pos, examples)
    for child in inner:
        yield from _tei_entries(child, words, pos)


def _lmf_entries(xml: Iterable[str]) -> Iterator[DictionaryEntry]:
    """A sense has the definition of its synset, which comes later in the file."""
    senses, synsets = list[tuple[DictionaryEntry, str]](), dict[str, tuple[str, tuple[str, ...]]]()
    for element in elements(xml, ["LexicalEntry", "Synset"]):
        if element.tag == "Synset":
            definition = next(map(_text, element.iterchildren("Definition")), "")
            synsets[element.get("id")] = definition, _lmf_examples(element)
        for lemma in element.iterchildren("Lemma"):
            word, pos = lemma.get("writtenForm", ""), lemma.get("partOfSpeech", "")
            for sense in element.iterchildren("Sense"):
                entry = DictionaryEntry(sense.get("id", ""), word, "", pos, _lmf_examples(sense))
                senses.append((entry, sense.get("synset")))
        release(element)
    for entry, synset in senses:
        definition, examples = synsets.get(synset, ("", ()))
        yield replace(entry, definition=definition, examples=entry.examples + examples)


def _lmf_examples(element: etree._Element) -> tuple[str, ...]:
    return tuple(map(_text, element.iterchildren("Example")))


class _DmlexText(msgspec.Struct):
    text: str | None = None


class _DmlexSense(msgspec.Struct):
    id: str | None = None
    indicator: str | None = None
    labels: tuple[str, ...] = ()
    definitions: tuple[_DmlexText, ...] = ()
    examples: tuple[_DmlexText, ...] = ()


class _DmlexItem(msgspec.Struct, rename="camel"):
    """An entry, or a whole resource."""

    headword: str | None = None
    parts_of_speech: tuple[str, ...] = ()
    senses: tuple[_DmlexSense, ...] = ()
    entries: "tuple[_DmlexItem, ...]" = ()


def is_dmlex_json(stream: Stream) -> bool:
    return bool(_DMLEX_JSON.search(stream.opening()))


def dmlex_json_entries(stream: Stream) -> Iterator[DictionaryEntry]:
    """One resource, a list of entries, or an entry a line."""
    text = stream.whole_text()
    try:
        if re.search(r"}[ \t]*\n\s*{", text):
            items = msgspec.json.Decoder(_DmlexItem).decode_lines(text)
        else:
            found = msgspec.json.decode(text, type=_DmlexItem | list[_DmlexItem])
            items = found if isinstance(found, list) else [found]
    except (ValueError, RecursionError) as error:
        raise UnreadableFile(
            f"it is not valid DMLex ({error}). Mend that place, or export it again."
        ) from error
    for item in items:
        for entry in item.entries or [item]:
            yield from _dmlex_entries(entry)


def _dmlex_xml_entries(entry: etree._Element) -> Iterator[DictionaryEntry]:
    def tags(element: etree._Element, name: str) -> tuple[str, ...]:
        return tuple(own.get("tag", "") for own in element.iterchildren(f"{{*}}{name}"))

    def texts(sense: etree._Element, name: str) -> tuple[_DmlexText, ...]:
        return tuple(map(_DmlexText, _texts(sense, f"{{*}}{name}/{{*}}text")))

    senses = tuple(
        _DmlexSense(
            sense.get("id", ""),
            sense.findtext("{*}indicator", ""),
            tags(sense, "label"),
            texts(sense, "definition"),
            texts(sense, "example"),
        )
        for sense in entry.iterchildren("{*}sense")
    )
    headword = "".join(_texts(entry, "{*}headword"))
    return _dmlex_entries(_DmlexItem(headword, tags(entry, "partOfSpeech"), senses))


def _dmlex_entries(entry: _DmlexItem) -> Iterator[DictionaryEntry]:
    for sense in entry.senses or [_DmlexSense()]:
        tags = [tag for tag in sense.labels if tag in entry.parts_of_speech]
        yield DictionaryEntry(
            sense.id or "",
            entry.headword or "",
            "; ".join(own.text for own in sense.definitions if own.text) or sense.indicator or "",
            ", ".join(tags or entry.parts_of_speech),
            tuple(own.text for own in sense.examples if own.text),
        )
