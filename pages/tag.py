"""Paste or upload text, and see each ambiguous word coloured by sense."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zlib import crc32

import streamlit as st

from pages.shared.charts import download_numbers
from pages.shared.dictionaries import choose_dictionary, dictionary_named, matcher_of
from pages.shared.feedback import progress_bar, warn
from pages.shared.models import current_model, read_only
from pages.shared.starters import seems_ambiguous, starter_words
from pages.shared.text import plain, sense_badge
from pages.shared.uploaded_tables import choose_encoding, kept_upload
from wsi_core.dictionaries.entries import UserDictionary
from wsi_core.encoder.word_classes import NAME
from wsi_core.errors import WsiError
from wsi_core.figures.tables import file_name
from wsi_core.figures.tagged import Marked, mark_texts, marked_rows
from wsi_core.model import Model
from wsi_core.reading.choices import Choices
from wsi_core.reading.contexts import is_context_table
from wsi_core.reading.finding import find_sources
from wsi_core.reading.formats import read_source
from wsi_core.reading.labels import word_list
from wsi_core.reading.source import Source
from wsi_core.reading.tables import open_table
from wsi_core.senses.palette import sense_colour
from wsi_core.storage.files import to_json
from wsi_core.storage.home import ASSETS
from wsi_core.storage.tables import MIME_TYPES
from wsi_core.tagging.files import Report, tag_files
from wsi_core.tagging.notices import foreign_text, known_words
from wsi_core.tagging.tagger import Tagger

EXAMPLE = (
    "The bank raised the interest on its loans, and within a month depositors were moving their "
    "savings to it from every other lender in the city.\n"
    "After a week of rain the river burst its bank below the old bridge, and the village on the "
    "far shore of the valley was flooded by morning.\n"
    "She played bass in a jazz band for years, with her brother on drums and guitar, and they "
    "recorded two albums of their own songs.\n"
    "Anglers come to the lake for bass, trout and pike, which feed on smaller fish and insects "
    "among the weeds in the shallow water."
)
_SHOWN_CHARACTERS = 20_000
_SHOWN_DOCUMENTS = 50
_SHOWN_ROWS = 500
_SHARED_BYTES = 400_000
_EXAMINED_WORDS = 60
_READ_WORDS = 8  # of those, by the model's usual method, which may be slow
_UNSURE = 0.6


@st.cache_data(
    max_entries=16, show_spinner="Choosing an example", hash_funcs={Model: lambda model: model.id}
)
def example(model: Model) -> tuple[str, list[str]]:
    """A text and the words to look for: for a model with its corpus, a line of each sense."""
    if not model.provenance.is_at_hand:
        return EXAMPLE, ["bank", "bass"]
    common = dict.fromkeys(starter_words(model) + model.vocabulary.words(_EXAMINED_WORDS))
    ambiguous = (word for word in common if seems_ambiguous(model, word))
    likely = list(islice(ambiguous, _READ_WORDS)) or list(common)[:1]
    found = (model.senses(word, sample=True) for word in likely)
    split = (cut for cut in found if sum(sense.pos != NAME for sense in cut) > 1)
    cuts = list(islice(split, 2)) or [model.senses(likely[0], sample=True)]
    lines = (line for cut in cuts for sense in cut.senses[:2] for line in sense.examples[:1])
    return "\n".join(lines), [cut.word for cut in cuts]


def mention_html(mark: Marked, written: str) -> str:
    tag, sense = mark.tag, mark.sense
    number, lines = sense.number if sense else 0, [f"No sense: {escape(tag.note)}."]
    if sense:
        lines = [f"{sense_badge(number)} <b>{escape(sense.label)}</b> ({tag.confidence:.0%} sure)"]
        lines += [f"Decided by <b>{escape(', '.join(tag.cues))}</b>"] * bool(tag.cues)
    if tag.entry:
        lines.append(f"<b>Entry:</b> {escape(tag.definition)} <small>{escape(tag.entry)}</small>")
    card = "".join(f"<span>{line}</span>" for line in lines) + "".join(
        f'<span class="rival">not {rival.number}: {escape(rival.label)}</span>'
        for rival in mark.rivals[:4]
    )
    return (
        f'<span class="mention{" unsure" * (tag.confidence < _UNSURE)}" tabindex="0" '
        f'style="--sense:{sense_colour(number)}">{escape(written)}<sup>{number or "?"}</sup>'
        f'<span class="card">{card}</span></span>'
    )


def text_html(text: str, marks: Sequence[Marked]) -> str:
    parts, done = [], 0
    for mark in marks:
        if mark.start >= done:  # else it lies within a phrase
            written = " ".join(text[mark.start : mark.end].split())
            parts += [escape(text[done : mark.start]), mention_html(mark, written)]
            done = mark.end
    paragraphs = "".join([*parts, escape(text[done:])]).splitlines()
    return "".join(f'<p dir="auto">{line}</p>' for line in paragraphs if line.strip())


def show_texts(tagger: Tagger, texts: Sequence[str]) -> None:
    with progress_bar() as progress:
        marks = mark_texts(tagger, texts, progress)
    if not (rows := marked_rows(texts, marks)):
        st.info(
            "This text has none of the words that you chose. Clear them to see all."
            if tagger.headwords
            else plain(f"No word of this text has several senses in the model {tagger.model.name}.")
        )
        return
    if tagger.entries:
        rows = [row | {"entry": m.tag.entry} for row, m in zip(rows, chain(*marks), strict=True)]
    left, right = st.columns(2, gap="large")
    with left:
        st.html(ASSETS / "tagged.css")
        st.html(f'<div class="tagged">{"".join(map(text_html, texts, marks))}</div>')
        st.caption("Point at a word to see why. A dashed line marks an unsure choice.")
    with right, st.container(gap=None):
        st.dataframe(
            rows,
            hide_index=True,
            height=560 if len(rows) > 15 else "content",
            column_order=["sense", "label", "entry", "confidence", "cues"],
            placeholder="",
            column_config={
                "sense": "Sense",
                "label": "Label",
                "entry": "Entry",
                "confidence": st.column_config.NumberColumn("Sure", format="percent", step=0.01),
                "cues": "Decided by",
            },
        )
        download_numbers(rows, "tagged-text", key="tags", label="These tags (CSV)")


@contextmanager
def saved(name: str, data: bytes) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        stem, *suffixes = Path(name).name.split(".")
        path = Path(scratch) / ".".join(map(file_name, [stem, *suffixes[-2:]]))
        path.write_bytes(data)
        if read_only() and sum(source.size for source in find_sources([path])) > _SHARED_BYTES:
            raise WsiError(f"A shared app tags up to {_SHARED_BYTES // 1000} kB. Upload a part.")
        yield path


def as_file(text: str, by_line: bool) -> tuple[str, bytes]:
    """The name and content of a file that holds a long paste."""
    if by_line:
        return "pasted.jsonl", b"\n".join(to_json({"text": line}) for line in text.splitlines())
    return "pasted.txt", text.encode()


def opening_texts(source: Source) -> list[str]:
    texts, room = [], _SHOWN_CHARACTERS
    for document in islice(read_source(source), _SHOWN_DOCUMENTS):
        texts.append(document.text[:room])
        if (room := room - len(document.text)) <= 0:
            break
    return texts


@dataclass(frozen=True)
class Tagged:
    order: object  # all that decided the result
    report: Report
    name: str
    data: bytes
    first_rows: list[dict[str, str]]


def tag_file(model: Model, path: Path, order: object, **options: Any) -> Tagged:
    out = path.with_name(f"{path.name.partition('.')[0]}-tagged.csv")
    with progress_bar() as progress:
        report = tag_files(
            model, [path], out, **options, grow_trees=not read_only(), progress=progress
        )
    with open_table(out) as (columns, rows):
        shown = [dict(zip(columns, row, strict=True)) for row in islice(rows, _SHOWN_ROWS)]
    return Tagged(order, report, out.name, out.read_bytes(), shown)


def show_file(
    model: Model,
    path: Path,
    encoding: str | None,
    words: list[str] | None,
    k: int | None,
    dictionary: UserDictionary | None,
) -> None:
    """The result stays while the tab is open, until the file, the options or the senses change."""
    kept = model.inventory.words()
    revisions = kept, [state.revision for state in model.inventory.states(kept)]
    order = model.id, revisions, path.name, crc32(path.read_bytes()), encoding, words, k, dictionary
    first = Choices(encoding=encoding).applied_to(find_sources([path]))[0]
    is_table, done = is_context_table(first), st.session_state.get("tagged_file")
    if not done or done.order != order:
        is_wanted = is_table or st.button("Tag the whole text", type="primary")
        options = {"words": words, "k": k, "encoding": encoding, "dictionary": dictionary}
        done = tag_file(model, path, order, **options) if is_wanted else None
        st.session_state["tagged_file"] = done
    if done:
        label = f"Download {done.report.rows:,} rows (CSV)"
        st.download_button(label, done.data, done.name, MIME_TYPES["csv"], on_click="ignore")
        skipped = [f"Skipped: {reason}" for reason in done.report.skipped]
        warn([*done.report.notices, *skipped, *done.report.losses])
        if done.report.abstentions:
            st.caption(f"{done.report.abstentions:,} of them have no sense; predict_note says why.")
    if done and is_table:
        st.dataframe(done.first_rows, hide_index=True)
    else:
        st.caption(f"Shown here: up to {_SHOWN_CHARACTERS:,} characters from the start.")
        texts = opening_texts(first)
        warn([] if done else foreign_text(model, texts))
        show_texts(Tagger(model, words, k, matcher=matcher_of(model, dictionary)), texts)


model = current_model()
st.title("Tag text")
st.caption("Each word with several senses is coloured by the one that its context points to.")
sample, sample_words = example(model)
pasting, uploading = st.columns([3, 1], gap="large")
with uploading:
    upload = kept_upload("Or a file", "tagged", "Running text, or a table of words and contexts")
    encoding = choose_encoding(upload.file_id, "stretch") if upload else None
text = pasting.text_area(
    "Text", sample, 150, key=f"text_{model.id}", disabled=bool(upload), persist_state="session"
)
with st.container(horizontal=True, vertical_alignment="bottom"):
    typed = st.text_input(
        "Only these words",
        key="words",
        bind="query-params",
        persist_state="session",
        placeholder=f"every ambiguous word, or such as: {', '.join(sample_words)}",
        width=420,
    )
    count = st.selectbox(
        "Senses a word", ["usual", 2, 3, 4, 5], key="senses", bind="query-params", width=140,
        help="Usual: those that you kept, or else those that the word's tree suggests",
    )  # fmt: skip
    dictionary_name = choose_dictionary(
        optional=True, width=220, help="Gives each word its entry. Add one on the Dictionary page."
    )
    by_line = upload is None and st.toggle(
        "Read each line by itself", key="lines", bind="query-params",
        help="For a list of unrelated sentences, so that one cannot decide the next",
    )  # fmt: skip
dictionary = dictionary_named(dictionary_name)
chosen, unknown = known_words(model, word_list(typed) or None)
warn(unknown)
if text == sample and not (upload or chosen or model.forest) and model.method().is_slow:
    chosen = sample_words  # the trees of all its words would take a while
k = count if isinstance(count, int) else None
if upload is None and len(text) <= _SHOWN_CHARACTERS:
    warn(foreign_text(model, [text]))
    tagger = Tagger(model, chosen, k, matcher=matcher_of(model, dictionary))
    show_texts(tagger, text.splitlines() if by_line else [text])
else:
    with saved(*((upload.name, upload.getvalue()) if upload else as_file(text, by_line))) as path:
        show_file(model, path, encoding if upload else "utf-8", chosen, k, dictionary)
