"""A report for reading and printing: one HTML file, with no script and no outside link."""

from typing import BinaryIO

from wsi_core.exports.parts import Body, Word, join
from wsi_core.exports.templating import macros
from wsi_core.inventory.entry import Entry


def render_report(word: Word) -> list[bytes]:
    report, language = macros("report.html"), word.about.model["language"]
    return [report.link(word.entry).encode(), report.article(word.entry, language).encode()]


def frame_report(file: BinaryIO, body: Body) -> None:
    links, articles = body.sections
    opening = macros("report.html").opening(body.about, body.words)
    join(file, opening, links, "</nav>\n", articles, "</body>\n</html>\n")


def entry_html(entry: Entry, language: str) -> str:
    """One word of the report, with its styles, to show within a page."""
    report = macros("report.html")
    return str(report.style() + report.article(entry, language))
