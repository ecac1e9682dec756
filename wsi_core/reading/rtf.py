"""Rich Text Format."""

import re
from collections.abc import Iterator, Mapping

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from wsi_core.errors import UnreadableFile
from wsi_core.reading.documents import Document
from wsi_core.reading.encodings import encoding_of
from wsi_core.reading.markup import as_lines
from wsi_core.reading.metadata import described
from wsi_core.reading.office import COMMENTS_LEFT_OUT
from wsi_core.reading.streams import Stream, damaged
from wsi_core.reading.superscripts import raised, set_superscripts

# What striprtf would misread, and what it is given instead.
_REWRITES = [
    (re.compile(r"(?<!\\)\\(?:nest)?cell\b"), lambda _: r"\par"),
    (re.compile(r"(?<!\\)\\line\b ?"), lambda _: " "),
    (re.compile(r"(?<!\\)\\(?:deleted|mvfrom|listtext)(?![a-z0])"), lambda _: r"\*"),  # skips
    (re.compile("HYPERLINK"), lambda _: "HYPER{}LINK"),  # or the address joins the link's text
    (
        re.compile(r"(\\super\b(?:\s*+\\[a-z]++-?\d*+)*+\s*+)([\w,]++)"),
        lambda found: found[1] + raised(found[2]),
    ),
]
_ASIDE = re.compile(r"\{(?:\\\*)?\\(?:footnote|shptxt)\b")
_TITLE = re.compile(r"\{\\title\b([^{}]*)\}")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)


def read_rtf(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    # Pictures may be raw bytes, and are no part of any encoding. Latin-1 carries them unchanged.
    data = remove_pict_groups(stream.whole().decode("latin-1")).encode("latin-1").strip(b"\0 \r\n")
    source = data.decode(encoding_of(data, stream.chosen_encoding))
    if not (source.startswith("{\\rtf") and source.endswith("}")):
        raise damaged()
    if "\\annotation" in source:
        stream.lose(COMMENTS_LEFT_OUT)
    for pattern, replacement in _REWRITES:
        source = pattern.sub(replacement, source)
    # striprtf passes over notes and text boxes, so they are copied to the end of the body.
    asides = "".join(f"\\par{{{aside}}}" for aside in _asides(source))
    title = _TITLE.search(source)
    text = _text(f"{source[:-1]}{asides}\\par\\par{{{title[1] if title else ''}}}}}")
    body, _, title_text = text.rpartition("\n")
    lines = as_lines(set_superscripts(body).split("\n"))
    yield Document(lines, described(meta, {"title": title_text.strip()}))


def _text(source: str) -> str:
    try:
        text = rtf_to_text(source)
    except UnicodeError:
        raise
    except (LookupError, TypeError, ValueError) as error:
        raise UnreadableFile(f"its RTF cannot be read ({error}). Save it as DOCX.") from error
    # RTF writes a character outside the basic plane as two surrogates.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _asides(source: str) -> Iterator[str]:
    end = 0
    while start := _ASIDE.search(source, end):
        depth = 1
        for brace in _BRACE.finditer(source, start.end()):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                break
        else:
            raise damaged()
        end = brace.end()
        yield source[start.end() : brace.start()]
