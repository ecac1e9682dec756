"""The running prose of a wiki page, without markup, tables, captions and reference lists.

A full parser such as mwparserfromhell is ten times slower, and it keeps tables and captions.
Every pattern here stops at the next opening mark, so that unbalanced markup takes linear time.
"""

import html
import re
from collections.abc import Collection

from wsi_core.reading.superscripts import raised, set_superscripts
from wsi_core.reading.wikitemplates import PLAIN_LINK, template_text

_NOT_PROSE = (
    "ref|references|math|chem|ce|gallery|timeline|imagemap|score|source|syntaxhighlight|pre|table"
    "|graph|hiero|mapframe|templatedata|includeonly"
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ELEMENT = re.compile(
    rf"<({_NOT_PROSE})\b[^<>]*+(?:(?<=/)>|>(?:[^<]++|<(?!/?\1\b))*+</\1\s*>)", re.IGNORECASE
)
_TEMPLATE = re.compile(r"\{\{((?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}")
_TABLE_EDGE = re.compile(r"\n[ :]*+(\{\||\|\}|(?===))")
_LINK = re.compile(r"\[\[((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]\]")
_WEB_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
_BREAK = re.compile(r"<br\b[^<>]*+>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]*+>")
_EMPHASIS = re.compile(r"''+")
_SWITCH = re.compile(r"__[A-Z]+__")
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z-]+)?|simple")
_EMPTY_OPENING = re.compile(r"\((?:[ ,;:]++(?:or(?=[ ,;]*+\)))?)++")
_SUPERSCRIPT = re.compile(r"<sup>([^<]*+)</sup>")
_VARIANTS = re.compile(r"-\{(?!\{)(?:([A-Za-z; -]*+)\|)?([^{}]*+)\}-")
_VARIANT = re.compile(r"(?:^|;)\s*+((?:zh|sr|kk|ku|uz)(?:-[a-z]++)?)\s*+:([^;]*+)")
_PREFERRED_VARIANTS = ("zh-cn", "zh-hans")
_DEEPEST_NESTING = 12
_SENTENCE_ENDS = (".", "!", "?", "。", "।", '."', ".”")
_END_MATTER = re.compile(
    "references|notes|footnotes|citations|sources|bibliography|further reading|external links"
    "|see also|notes and references|referencias|bibliografía|enlaces externos|véase también"
    "|références|notes et références|bibliographie|liens externes|voir aussi|einzelnachweise"
    "|literatur|weblinks|siehe auch|примечания|литература|ссылки",
    re.IGNORECASE,
)


def prose_of(wikitext: str, namespaces: Collection[str] = ()) -> str:
    """`namespaces` holds the wiki's own words for "file", "category" and so on, in lower case."""

    def link_text(link: re.Match[str]) -> str:
        target, _, label = link[1].partition("|")
        prefix, colon, _ = target.partition(":")
        name = prefix.strip().lower()
        is_aside = name in ("file", "image", "category") or name in namespaces
        is_translation = not label and _LANGUAGE.fullmatch(prefix)
        if colon and name and (is_aside or is_translation or "|" in label):
            return ""
        return label or target.lstrip(":")

    text = _ELEMENT.sub("", _COMMENT.sub("", wikitext))
    text = _VARIANTS.sub(_one_variant, text)
    for _ in range(_DEEPEST_NESTING):  # from the inside out
        text, count = _TEMPLATE.subn(template_text, text)
        if not count or "{{" not in text:
            break
    text = PLAIN_LINK.sub(lambda link: link[1], _without_tables(text))
    text = _LINK.sub(link_text, _LINK.sub(link_text, text))
    text = _BREAK.sub(" ", _WEB_LINK.sub(r"\1", text))
    text = _SUPERSCRIPT.sub(lambda found: raised(found[1]), text)
    text = _SWITCH.sub("", _EMPHASIS.sub("", _TAG.sub("", text)))
    return _tidy(html.unescape(_running_text(set_superscripts(text))))


def _one_variant(markup: re.Match[str]) -> str:
    """Wikis with two scripts write "-{zh-cn:鼠标;zh-tw:滑鼠}-", and show the reader one."""
    flags, text = markup.groups("")
    if flags.strip() in ("H", "T", "-"):  # a rule for the page or its title, which is not shown
        return ""
    variants = dict(_VARIANT.findall(text))
    preferred = [variants[name] for name in _PREFERRED_VARIANTS if name in variants]
    return [*preferred, *variants.values(), text][0].strip()


def _without_tables(text: str) -> str:
    """A template may open or close a table. Its rows are then dropped later, line by line."""
    text = "\n" + text
    starts: list[int] = []
    tables: list[tuple[int, int]] = []
    for edge in _TABLE_EDGE.finditer(text):
        if edge[1] == "{|":
            starts.append(edge.start())
        elif not edge[1]:  # a heading, which no table reaches past
            starts.clear()
        elif starts:
            start = starts.pop()
            while tables and tables[-1][0] > start:
                tables.pop()
            tables.append((start, edge.end()))
    edges = [0, *(edge for table in tables for edge in table), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _running_text(text: str) -> str:
    """Paragraphs, and list items that are sentences, outside the sections of references."""
    kept: list[str] = []
    skipped_level = 0
    for line in filter(None, map(str.strip, text.split("\n"))):
        if line[0] == "=":
            level = len(line) - len(line.lstrip("="))
            if not skipped_level or level <= skipped_level:
                skipped_level = level if _END_MATTER.fullmatch(line.strip("= ")) else 0
        elif skipped_level or line[0] in "|!{}" or line.startswith("----"):
            continue
        elif line[0] not in "*#:;":
            kept.append(line)
        elif line.endswith(_SENTENCE_ENDS) and len(line) > 30 and "ISBN" not in line:
            kept.append(line.lstrip("*#:; "))
    return "\n".join(kept)


def _tidy(text: str) -> str:
    """Close the gaps that templates leave, as in "Paris (; ) is"."""
    for mark in ("[[", "]]", "{{", "}}"):
        text = text.replace(mark, "")
    text = _EMPTY_OPENING.sub("(", text.replace("\xa0", " ")).replace(" ()", "")
    text = re.sub("  +", " ", text).replace(" ,", ",").replace(" . ", ". ")
    return text.replace(", )", ")").replace("; )", ")").replace(" )", ")").strip()
