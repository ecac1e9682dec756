"""Train on labelled lines, compare classifiers over λ, and label the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.shared.charts import chart, download_numbers
from pages.shared.feedback import progress_bar, showing_errors, warn
from pages.shared.models import current_model
from pages.shared.text import plain
from pages.shared.uploaded_tables import choose_encoding, kept_upload, uploaded_source
from wsi_core.figures import classifier as figures
from wsi_core.figures.tables import file_name
from wsi_core.model import Model
from wsi_core.reading.contexts import ContextTable, read_contexts
from wsi_core.storage.tables import MIME_TYPES, table_bytes
from wsi_core.storage.workbooks import Rows
from wsi_core.supervised import pseudowords
from wsi_core.supervised.comparison import DEFAULT, FEATURES, Scoreboard, caveats, compare
from wsi_core.supervised.labelling import label_lines, labelled_columns
from wsi_core.supervised.lines import LabelledLines, WordLines
from wsi_core.text.targets import with_checked_targets

EXAMPLE, OWN = "A worked example", "My labelled lines"
_SHOWN_ROWS = 1000
_HELP = {
    "Alone": "Accuracy of the classifier by itself, on lines that it was not trained on.",
    "p alone": "The chance of doing as well when each line is right at the majority sense's rate.",
    "Hybrid": "Accuracy with the class graphs, at a λ chosen without the lines being tested.",
    "λ": "The median of the folds' choices.",
    "Optimistic": "With the λ that is best on the test lines themselves. It overstates the gain.",
}


@dataclass(frozen=True)
class Study:
    """Labelled lines, the lines to label unless others are uploaded, and the results so far."""

    table: ContextTable
    labelled: LabelledLines
    rest: ContextTable
    results: dict[Any, Any] = field(default_factory=dict)

    def compared(self, lines: WordLines, features: str, **options: Any) -> Scoreboard:
        key = lines.word, features, *options.values()
        if key not in self.results:
            with progress_bar() as progress:
                self.results[key] = compare(lines, features, **options, progress=progress)
        return self.results[key]

    def predicted(
        self, upload: UploadedFile | None, encoding: str | None
    ) -> tuple[dict[str, list[Any]], list[str]]:
        """Columns and notices. An upload's stay with its tab: the example's study is everyone's."""
        order = self.labelled, upload and upload.file_id, encoding
        last = st.session_state.get("predicted")
        if not last or last[0] != order:
            new = read_upload(upload, encoding, self.labelled.only_word) if upload else self.rest
            with progress_bar() as progress:
                labelling = label_lines(self.labelled, new.contexts, progress=progress)
            columns = labelled_columns(new, labelling.predictions)
            st.session_state["predicted"] = order, (columns, new.notices())
        return st.session_state["predicted"][1]


def read_upload(upload: UploadedFile, encoding: str | None, word: str | None) -> ContextTable:
    with uploaded_source(upload, encoding) as source:
        return with_checked_targets(read_contexts(source, word=word))


def download(label: str, columns: Sequence[str], rows: Rows, kind: str) -> None:
    st.download_button(
        f"{label} ({kind.upper()})",
        lambda: table_bytes(columns, rows, kind),
        file_name(label.lower(), kind),
        MIME_TYPES[kind],
        on_click="ignore",
        icon=":material/download:",
    )


@st.cache_resource(max_entries=8, show_spinner=False)
def suggested_pair(model_id: str, _model: Model) -> tuple[str, str]:
    return pseudowords.suggest_pair(_model)


@st.cache_resource(max_entries=8, show_spinner=False)
def example_study(model_id: str, _model: Model, first: str, second: str) -> Study:
    table = pseudowords.merge_words(_model, first, second)
    rest = pseudowords.merge_words(_model, first, second, held_out=True)
    return Study(table, LabelledLines.of(_model, table.contexts), rest)


@st.cache_resource(max_entries=2, show_spinner="Reading the lines", scope="session")
def own_study(
    model_id: str,
    _model: Model,
    file_id: str,
    _upload: UploadedFile,
    encoding: str | None,
    word: str,
) -> Study:
    table = read_upload(_upload, encoding, word or None)
    labelled = LabelledLines.of(_model, table.contexts)
    rows = [table.rows[row] for row in labelled.skipped]
    contexts = [table.contexts[row] for row in labelled.skipped]
    return Study(table, labelled, ContextTable(table.columns, rows, contexts))


def choose_example(model: Model) -> Study:
    usual = suggested_pair(model.id, model)
    first, second = (
        controls.text_input(
            label,
            placeholder=word,
            key=key,
            bind="query-params",
            width=150,
        )
        or word
        for label, key, word in zip(("Merge this word", "with this one"), "ab", usual, strict=True)
    )
    study = example_study(model.id, model, first, second)
    with controls:
        download("Labelled lines", study.table.columns, study.table.rows, "csv")
    st.caption(
        plain(
            f"In real lines of the corpus, “{first}” and “{second}” were both replaced by "
            f"{study.labelled.only_word}. The word that a line really had is its label, so every "
            "label is true. The download shows the form that your own table can take."
        )
    )
    return study


def choose_upload(model: Model) -> Study:
    with controls:
        columns = "the columns context, word, label and optionally positions"
        upload = kept_upload(f"A table with {columns}; or Senseval XML", "labelled")
    word = controls.text_input(
        "The word, if no column names it", width=220, key="target", persist_state="session"
    )
    if upload is None:
        st.stop()
    with controls:
        encoding = choose_encoding(upload.file_id)
    return own_study(model.id, model, upload.file_id, upload, encoding, word.strip())


def show_summary(table: Scoreboard) -> None:
    lines, trial = table.lines, table.trials[DEFAULT]
    (scores,) = figures.readable_scores(table)
    with st.container(horizontal=True, gap="large"):
        st.metric("Right on unseen lines", scores["Hybrid"], help=_HELP["Hybrid"], width="content")
        st.metric("Without the graphs", scores["Alone"], help=_HELP["Alone"], width="content")
        st.metric("Majority sense", f"{trial.majority:.1%}", width="content")
        st.metric("λ", scores["λ"], help=_HELP["λ"], width="content")
        st.metric("p-value", scores["p hybrid"], help=_HELP["p alone"], width="content")
        st.metric("Lines", f"{len(lines):,}", width="content")


def show_mistakes(table: Scoreboard) -> None:
    lines, trial = table.lines, table.trials[DEFAULT]
    left, right = st.columns([1, 2], gap="large")
    with left:
        st.markdown("**Confusion matrix**")
        rows = figures.confusion_rows(lines, trial)
        chart(figures.confusion_figure(lines, trial), rows, "confusion", key="confusion")
    mistakes = figures.mistake_rows(lines, trial)
    right.markdown(f"**Misclassified lines: {len(mistakes):,}**")
    if mistakes:
        with right.container(gap=None):
            st.dataframe(
                figures.mistake_rows(lines, trial, reach=50),
                hide_index=True,
                height=figures.HEIGHT,
                column_config={"Before": st.column_config.TextColumn(alignment="right")},
            )
            download_numbers(mistakes, "misclassified", key="mistakes")


def show_table(table: Scoreboard) -> None:
    st.markdown(f"**{figures.table_title(table)}** ({figures.baseline(table)})")
    columns = {name: st.column_config.TextColumn(help=text) for name, text in _HELP.items()}
    with st.container(gap=None):
        st.dataframe(figures.readable_scores(table), hide_index=True, column_config=columns)
        download_numbers(figures.score_rows(table), table.features, key=table.features)


def show_labelling(study: Study) -> None:
    st.subheader("Label new lines")
    upload = kept_upload("A table with the columns context and word, or Senseval XML", "new")
    if upload is None and not study.rest.rows:
        return
    if upload is None:
        st.caption("Until you upload some, here are the lines that were not used for training.")
    columns, notices = study.predicted(upload, choose_encoding(upload.file_id) if upload else None)
    warn(notices)
    shown = sorted(columns, key=lambda name: not name.startswith("predict"))
    st.dataframe({name: columns[name][:_SHOWN_ROWS] for name in shown}, hide_index=True, height=260)
    rows = list(zip(*columns.values(), strict=True))
    if len(rows) > _SHOWN_ROWS:
        st.caption(
            f"These are the first {_SHOWN_ROWS:,} lines. The download has all {len(rows):,}."
        )
    with st.container(horizontal=True):
        for kind in ("csv", "xlsx"):
            download("Predictions", list(columns), rows, kind)


st.title("Classifier")
st.caption(
    "Teach a word's senses from labelled lines, see how well that works, and label the rest."
)
controls = st.container(horizontal=True, vertical_alignment="bottom")
source = controls.segmented_control(
    "Lines",
    [EXAMPLE, OWN],
    default=EXAMPLE,
    required=True,
    key="source",
    bind="query-params",
    persist_state="session",
)
study = (choose_example if source == EXAMPLE else choose_upload)(current_model())
words = list(study.labelled.words)
lines = study.labelled.words[
    controls.selectbox("Word", words, width=180, key="studied", persist_state="session")
    if words[1:]
    else words[0]
]
with controls.popover("Settings"):
    folds = st.number_input("Folds", 3, 20, 10, key="folds", bind="query-params")
    window = st.number_input("Lemmas in Table 2", 1, 50, 5, key="window", bind="query-params")
warn([*study.table.notices(), *study.labelled.notes(), *caveats(lines, folds)])

# The quick parts are drawn first, whatever their place on the page.
summary, papers, labelling = st.container(), st.container(), st.container()
tables = []
with summary, showing_errors():
    tables.append(study.compared(lines, "all", folds=folds))
    show_summary(tables[0])
    show_mistakes(tables[0])
with labelling, showing_errors():
    show_labelling(study)
if tables:
    papers.subheader("The paper's classifiers, alone and hybrid")
    for features, column in zip(FEATURES[1:], papers.columns(2, gap="large"), strict=True):
        with column:
            tables.append(study.compared(lines, features, folds=folds, window=window))
            show_table(tables[-1])
    papers.subheader("Accuracy against λ")
    for table, column in zip(tables, papers.columns(3, gap="large"), strict=True):
        with column:
            st.markdown(f"**{figures.table_title(table)}**")
            name = f"{table.features}-curves"
            chart(figures.curve_figure(table), figures.curve_rows(table), name, key=name)
