"""Train on labelled lines, compare classifiers over λ, and label the rest."""

from collections.abc import Sequence

import streamlit as st

from pages.classifying.study import Study, example_study, own_study, suggested_pair
from pages.shared.charts import chart, download_numbers
from pages.shared.feedback import showing_errors, warn
from pages.shared.models import current_model
from pages.shared.text import plain
from pages.shared.uploaded_tables import choose_encoding, kept_upload
from wsi_core.encoder.names import BUNDLED
from wsi_core.figures import classifier as figures
from wsi_core.figures.tables import file_name
from wsi_core.methods.meaning.method import Meaning
from wsi_core.model import Model
from wsi_core.reading.report import listed
from wsi_core.storage.tables import MIME_TYPES, table_bytes
from wsi_core.storage.workbooks import Rows
from wsi_core.supervised.comparison import DEFAULT, FEATURES, Scoreboard, caveats
from wsi_core.supervised.labelling import Labelling, labelled_columns

EXAMPLE, OWN = "A worked example", "My labelled lines"
_SHOWN_ROWS = 1000
_HELP = {
    "Alone": "Accuracy of the classifier by itself, on lines that it was not trained on.",
    "p alone": "The chance of doing as well when each line is right at the majority sense's rate.",
    "Hybrid": "Accuracy with the class graphs, at a λ chosen without the lines being tested.",
    "λ in folds": "Each fold gets the λ that does best on the others. This is their range.",
    "Optimistic": "With the λ that is best on the test lines themselves. It overstates the gain.",
}

_LABELLED_HELP = (
    "A concordance is what “These lines” on the Senses page, or the Inventory, lets you download. "
    "Correct its column “label” in a spreadsheet, and empty the cells that you want filled in."
)
_COMPLIANCE_HELP = (
    "The weight of the class graphs when new lines are labelled: the median of the folds' choices."
)


def download(label: str, columns: Sequence[str], rows: Rows, kind: str) -> None:
    st.download_button(
        f"{label} ({kind.upper()})",
        lambda: table_bytes(columns, rows, kind),
        file_name(label.lower(), kind),
        MIME_TYPES[kind],
        on_click="ignore",
        icon=":material/download:",
    )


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
        download("Labelled lines", study.labelled.table.columns, study.labelled.table.rows, "csv")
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
        kinds = "A table with the columns context, word and label; a concordance; or Senseval XML"
        upload = kept_upload(kinds, "labelled", _LABELLED_HELP)
    word = controls.text_input(
        "The word, if no column names it", width=220, key="target", persist_state="session"
    )
    if upload is None:
        st.stop()
    with controls:
        encoding = choose_encoding(upload.file_id)
    return own_study(model.id, model, upload.file_id, upload, encoding, word.strip())


def choose_encoder(study: Study) -> str | None:
    model = study.labelled.knowledge
    if not (isinstance(model, Model) and Meaning.name in model.method_names):
        return None
    is_wanted = controls.toggle(
        "Use the encoder",
        key="encoder",
        bind="query-params",
        help="Also read each line with the language model behind senses by meaning. That is "
        "usually more accurate, and takes a few seconds for each thousand lines.",
    )
    return BUNDLED if is_wanted else None


def show_summary(table: Scoreboard) -> None:
    lines, trial = table.lines, table.trials[DEFAULT]
    (scores,) = figures.readable_scores(table)
    with st.container(horizontal=True, gap="large"):
        st.metric("Right on unseen lines", scores["Hybrid"], help=_HELP["Hybrid"], width="content")
        st.metric("Without the graphs", scores["Alone"], help=_HELP["Alone"], width="content")
        st.metric("Majority sense", f"{trial.majority:.1%}", width="content")
        st.metric(
            "λ for new lines", f"{trial.compliance:.2f}", help=_COMPLIANCE_HELP, width="content"
        )
        st.metric("λ in folds", scores["λ in folds"], help=_HELP["λ in folds"], width="content")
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
                column_config={
                    **dict.fromkeys(("True", "Predicted"), st.column_config.TextColumn(width=100)),
                    "Before": st.column_config.TextColumn(alignment="right"),
                },
            )
            download_numbers(mistakes, "misclassified", key="mistakes")


def show_table(table: Scoreboard) -> None:
    st.markdown(f"**{figures.table_title(table)}** ({figures.baseline(table)})")
    columns = {name: st.column_config.TextColumn(help=text) for name, text in _HELP.items()}
    with st.container(gap=None):
        st.dataframe(figures.readable_scores(table), hide_index=True, column_config=columns)
        download_numbers(figures.score_rows(table), table.features, key=table.features)


def labelling_caption(labelling: Labelling, *, is_upload: bool) -> str:
    used = [f"{at:.2f} for {word}" for word, at in labelling.compliances.items()]
    caption = (
        "" if is_upload else "Until you upload some, here are the lines not used in training. "
    )
    if used:
        caption += (
            f"They are labelled at λ = {listed(used, 8)}. A confidence is the chance of being "
            "right, judged by how the classifier did on your labelled lines."
        )
    return caption


def show_labelling(study: Study, encoder: str | None, folds: int) -> None:
    st.subheader("Label new lines")
    kinds = "A text file, a document, a table with the column context, or Senseval XML"
    upload = kept_upload(kinds, "new", "In a text, each mention of a labelled word gets a row.")
    if upload is None and not study.rest.rows:
        return
    encoding = choose_encoding(upload.file_id) if upload else None
    new, labelling = study.predicted(upload, encoding, encoder, folds)
    warn(new.notices())
    st.caption(plain(labelling_caption(labelling, is_upload=bool(upload))))
    columns = labelled_columns(new, labelling.predictions)
    first = [name for name in columns if name.startswith("predict")]
    shown = {"Row": new.numbers} if new.numbers else {}
    shown |= {name: columns[name] for name in (*first, *columns)}
    st.dataframe(
        {name: list(cells[:_SHOWN_ROWS]) for name, cells in shown.items()},
        hide_index=True,
        height=260,
    )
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
encoder = choose_encoder(study)
warn([*study.labelled.notes(), *caveats(lines, folds)])

# The quick parts are drawn first, whatever their place on the page.
summary, papers, labelling = st.container(), st.container(), st.container()
tables = []
with summary, showing_errors():
    tables.append(study.compared(lines, "all", encoder, folds=folds))
    show_summary(tables[0])
    show_mistakes(tables[0])
with labelling, showing_errors():
    show_labelling(study, encoder, folds)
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
