"""The lines that the Classifier page learns from, and what it has worked out about them."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.shared.feedback import progress_bar
from pages.shared.uploaded_tables import uploaded_source
from wsi_core.model import Model
from wsi_core.reading.contexts import ContextTable, read_contexts
from wsi_core.supervised import pseudowords
from wsi_core.supervised.comparison import Scoreboard, compare
from wsi_core.supervised.features import encoded
from wsi_core.supervised.labelling import Labelling, label_lines
from wsi_core.supervised.lines import LabelledLines, WordLines
from wsi_core.supervised.new_lines import read_new_lines
from wsi_core.text.targets import with_checked_targets


@dataclass(frozen=True)
class Study:
    """Labelled lines, the lines to label unless others are uploaded, and the results so far."""

    labelled: LabelledLines
    rest: ContextTable
    results: dict[Any, Any] = field(default_factory=dict)

    def compared(
        self, lines: WordLines, features: str, encoder: str | None = None, **options: Any
    ) -> Scoreboard:
        key = lines.word, features, encoder, *options.values()
        if key not in self.results:
            with progress_bar() as progress:
                extra = encoded(lines.knowledge, encoder, progress)
                table = compare(lines, features, **options, extra=extra, progress=progress)
            self.results[key] = table
        return self.results[key]

    def predicted(
        self, upload: UploadedFile | None, encoding: str | None, encoder: str | None, folds: int
    ) -> tuple[ContextTable, Labelling]:
        """An upload's answers stay with its tab: the example's study is everyone's."""
        order = self.labelled, upload and upload.file_id, encoding, encoder, folds
        last = st.session_state.get("predicted")
        if not last or last[0] != order:
            new = self.rest
            if upload:
                with uploaded_source(upload, encoding) as source:
                    new = read_new_lines(source, self.labelled)
            with progress_bar() as progress:
                extra = encoded(self.labelled.knowledge, encoder, progress)
                labelling = label_lines(
                    self.labelled, new.contexts, folds=folds, extra=extra, progress=progress
                )
            st.session_state["predicted"] = order, (new, labelling)
        return st.session_state["predicted"][1]


@st.cache_resource(max_entries=8, show_spinner=False)
def suggested_pair(model_id: str, _model: Model) -> tuple[str, str]:
    return pseudowords.suggest_pair(_model)


@st.cache_resource(max_entries=8, show_spinner=False)
def example_study(model_id: str, _model: Model, first: str, second: str) -> Study:
    table = pseudowords.merge_words(_model, first, second)
    rest = pseudowords.merge_words(_model, first, second, held_out=True)
    return Study(LabelledLines.of(_model, table), rest)


@st.cache_resource(max_entries=2, show_spinner="Reading the lines", scope="session")
def own_study(
    model_id: str,
    _model: Model,
    file_id: str,
    _upload: UploadedFile,
    encoding: str | None,
    word: str,
) -> Study:
    with uploaded_source(_upload, encoding) as source:
        table = with_checked_targets(read_contexts(source, word=word or None))
    labelled = LabelledLines.of(_model, table)
    return Study(labelled, table.part(list(labelled.skipped)))
