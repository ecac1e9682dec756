"""Check a dictionary against the corpus: what it lacks, and what is never used."""

from collections.abc import Sequence
from html import escape
from typing import Any

import streamlit as st

from pages.shared.dictionaries import (
    add_dictionary,
    choose_dictionary,
    dictionary_named,
    remove_dictionary,
    upload_key,
)
from pages.shared.feedback import progress_bar, warn
from pages.shared.models import current_model, read_only
from pages.shared.text import page_url, plain, sense_badge
from wsi_core.dictionaries.auditing import MOST_MISSING, audit
from wsi_core.dictionaries.entries import UserDictionary
from wsi_core.dictionaries.findings import COLUMNS, TITLES, Audit, Gap
from wsi_core.dictionaries.matching import LIKELY
from wsi_core.dictionaries.shelf import EXAMPLE, shelved
from wsi_core.errors import WsiError
from wsi_core.figures.tables import file_name
from wsi_core.model import Model
from wsi_core.reading.labels import word_list
from wsi_core.storage.home import ASSETS
from wsi_core.storage.tables import MIME_TYPES, table_bytes

ABOUT_THE_EXAMPLE = (
    "This example is a small dictionary that has never heard of computers. A language model "
    "wrote it, and gave it some senses that have died out."
)
_SIZES = [50, 200, 1000, "all"]
_SHARED_WORDS = 200
_SCORES = [0.75, LIKELY, 0.25, 0.1]
_CARDS = 30  # a page
_LINES, _PATTERNS = 3, 5
_SHOWN_ROWS = 5000
_REMEMBERED = 4  # audits a tab


def audited(model: Model, dictionary: UserDictionary, **options: Any) -> Audit:
    """The result stays while the tab is open, until the options or the kept senses change."""
    kept, known = model.inventory.words(), st.session_state.setdefault("audits", {})
    revisions = [state.revision for state in model.inventory.states(kept)]
    key = model.id, dictionary, repr([options, kept, revisions])
    if key not in known:
        with progress_bar() as progress:
            known[key] = audit(
                model, dictionary, **options, grow_trees=not read_only(), progress=progress
            )
        for stale in list(known)[:-_REMEMBERED]:
            del known[stale]
    return known[key]


def word_url(word: str, dictionary: str, sense: int | None = None) -> str:
    return page_url(word=word, sense=sense, dictionary=dictionary)


def gap_html(gap: Gap, dictionary: str) -> str:
    sense, url = gap.sense, word_url(gap.word, dictionary, gap.sense.number)
    facts = [sense.pos, f"{sense.share:.0%} of the word"]
    patterns = sorted(sense.patterns, key=lambda pattern: -pattern.count)[:_PATTERNS]
    lines = "".join(
        '<li dir="auto">{}<mark>{}</mark>{} <cite>{}</cite></li>'.format(
            *map(escape, (*line.parts, line.source))
        )
        for line in gap.lines[:_LINES]
    )
    return (
        f'<article><header><a href="{escape(url)}" target="_self">{escape(gap.word)}</a>'
        f"{sense_badge(sense.number)} <b>{escape(sense.label)}</b>"
        f"<small>{' · '.join(filter(None, facts))}</small>"
        f'<span class="score"><small>score</small> {gap.score:.2f}</span></header>'
        f"<p><small>Nearest entry:</small> <bdi>{escape(gap.nearest.definition)}</bdi> "
        f"<small>{escape(gap.nearest.id)}</small></p>"
        f'<p dir="auto">{" · ".join(f"<i>{escape(own.text)}</i>" for own in patterns)}</p>'
        f'<ul class="lines">{lines}</ul></article>'
    )


def show_uncovered(model: Model, found: Audit) -> None:
    lacks = "" if model.provenance.is_at_hand else " This model has lines of only some senses."
    st.caption(
        "Senses that fit none of their word's entries, the surest first. Click a word to read "
        f"all its lines, or to link the sense to an entry that was overlooked.{lacks}"
    )
    if not found.uncovered:
        st.success("Every sense has an entry that fits it. A lower score shows the doubtful ones.")
        return
    pages, cards = range(1, 1 - len(found.uncovered) // -_CARDS), st.container()
    page = (
        st.selectbox("Page", pages, key="page", bind="query-params", width=120) if pages[1:] else 1
    )
    shown = found.uncovered[(page - 1) * _CARDS : page * _CARDS]
    st.html(ASSETS / "comparing.css")
    st.html(ASSETS / "dictionary.css")
    cards.html(f'<div class="gaps">{"".join(gap_html(g, found.dictionary) for g in shown)}</div>')


def show_rows(rows: Sequence[dict[str, Any]], dictionary: str, **options: Any) -> None:
    config, shown = st.column_config, rows[:_SHOWN_ROWS]
    st.dataframe(
        [
            row | {"senses": word_url(row["word"], dictionary) if row["mentions"] else None}
            for row in shown
        ],
        hide_index=True,
        height=600 if len(rows) > 16 else "content",
        placeholder="",
        column_config={
            **{name: name.capitalize() for name in ("word", "entry", "definition", "note")},
            "pos": "Word class",
            "score": config.NumberColumn("Score", format="%.2f"),
            "count": config.NumberColumn("Mentions of the entry", format="localized"),
            "mentions": config.NumberColumn("Mentions of the word", format="localized"),
            "share": config.ProgressColumn("Share", format="percent", step=0.01, color="gray"),
            "senses": config.LinkColumn("Senses", display_text="Open"),
        },
        **options,
    )
    if len(rows) > len(shown):
        st.caption(f"The first {len(shown):,} rows. The download has all {len(rows):,}.")


def show_unused(model: Model, found: Audit) -> None:
    coarse = " This model knows a word's main uses, and not each line, so rare ones are missed."
    st.caption(
        "Entries that no sampled line fits, the surest first. Those whose word the corpus lacks "
        f"come last.{'' if model.provenance.is_at_hand else coarse}"
    )
    if rows := found.rows("unused"):
        has_notes = any(row["note"] for row in rows[:_SHOWN_ROWS])
        order = [*COLUMNS["unused"][: None if has_notes else -1], "senses"]
        show_rows(rows, found.dictionary, column_order=order)
    else:
        st.success("The corpus has evidence for every entry that was checked.")


def show_common(model: Model, found: Audit) -> None:
    st.caption(
        "Each line counts for the entry that fits it best, or for none. The figures are "
        "estimates, and entries that say much the same share their lines by chance."
    )
    if rows := found.rows("common"):
        show_rows(rows, found.dictionary)


def show_missing(model: Model, found: Audit) -> None:
    but = ", without names" * (model.language == "en")
    st.caption(f"The corpus's commonest words that have no entry{but}: up to {MOST_MISSING:,}.")
    if rows := found.rows("missing"):
        show_rows(rows, found.dictionary, width=520)
    else:
        st.success("Every word has an entry.")


def choose_scope() -> dict[str, Any]:
    sizes = _SIZES[: _SIZES.index(_SHARED_WORDS) + 1] if read_only() else _SIZES
    typed = st.text_input(
        "Only these words", key="only", bind="query-params", placeholder="with commas", width=220
    )
    most = st.selectbox(
        "Commonest headwords", sizes, key="most", bind="query-params", width=170,
        disabled=bool(typed), help="How many to check. A new word can take a second.",
    )  # fmt: skip
    least = st.selectbox(
        "Score, at least", _SCORES, 1, key="least", bind="query-params", width=130,
        help="From which score on a sense is listed as having no entry. It is no probability.",
    )  # fmt: skip
    words = word_list(typed) or None
    if words and read_only() and len(words) > _SHARED_WORDS:
        raise WsiError(f"A shared app checks up to {_SHARED_WORDS} words. List fewer.")
    return {"words": words, "most": None if words or most == "all" else most, "least": least}


def offer_downloads(found: Audit) -> None:
    stem = f"{found.dictionary.partition('.')[0]}-audit"
    with st.popover("Download", icon=":material/download:"), st.container(gap=None):
        files = [("All four lists (Excel)", found.to_workbook, stem, "xlsx")] + [
            (
                f"{title} (CSV)",
                lambda name=name: table_bytes(COLUMNS[name], found.cells(name)),
                f"{stem}-{name}",
                "csv",
            )
            for name, title in TITLES.items()
        ]
        for label, data, name, kind in files:
            st.download_button(
                label, data, file_name(name, kind), MIME_TYPES[kind], on_click="ignore",
                type="tertiary", icon=":material/download:",
            )  # fmt: skip


def main() -> None:
    model = current_model()
    st.title("Dictionary")
    st.caption("What a dictionary lacks of this corpus, and what it has that is never used.")
    with (bar := st.container(horizontal=True, vertical_alignment="bottom")):
        name = choose_dictionary(optional=False, width=260)
        menu = st.popover(
            "Add your own", icon=":material/upload:", type="primary", key=upload_key("menu")
        )
        with menu, st.container(width=380):
            add_dictionary()
            if not read_only() and name in shelved():
                label = plain(f"Remove the app's copy of {name}")
                st.button(label, on_click=remove_dictionary, args=[name], type="tertiary")
        scope = choose_scope()
    dictionary = dictionary_named(name)
    assert dictionary is not None
    found = audited(model, dictionary, **scope)
    with bar:
        offer_downloads(found)
    warn(found.notices)
    example = f" {ABOUT_THE_EXAMPLE}" * (dictionary.name == EXAMPLE.name)
    st.markdown(plain(found.summary + example))
    tabs = st.tabs(list(TITLES.values()), key="list", on_change="rerun", bind="query-params")
    for tab, show in zip(
        tabs, (show_uncovered, show_unused, show_common, show_missing), strict=True
    ):
        if tab.open:
            with tab:
                show(model, found)


main()
