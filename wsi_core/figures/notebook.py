"""Cuts and models as a notebook shows them. Each view imports its library on first use."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.inventory.curated import CuratedModel
from wsi_core.inventory.kept import KeptCut
from wsi_core.reading.report import counted
from wsi_core.senses import advice
from wsi_core.senses.cut import Cut
from wsi_core.text.corpus import Corpus

if TYPE_CHECKING:
    import pandas as pd
    from gensim.models import KeyedVectors
    from plotly.graph_objects import Figure

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?", re.ASCII)  # and not a code such as 007
_NAMED = 4  # senses in a repr
_TITLE_HEIGHT = 44


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ShownCut(Cut):
    """The cut that Python callers get: also a table, a figure and a set of vectors."""

    corpus: Corpus | None = None  # where its lines are from

    def __repr__(self) -> str:
        senses = [f"{sense.label} ({sense.share:.0%})" for sense in self.senses[:_NAMED]]
        named = "; ".join(senses + ["…"] * (self.k > _NAMED))
        return f"<Cut {self.word}, {self._summary}: {named}>"

    def _repr_html_(self) -> str:
        return str(_views().cut(self, self._summary))

    @property
    def _summary(self) -> str:
        kind = "kept " if self.kept else "provisional " if self.provisional else ""
        return f"{counted(self.k, kind + 'sense')} in {counted(self.mentions, 'mention')}"

    @property
    def finer_cut(self) -> advice.FinerCut | None:
        return advice.finer_cut(self)

    @property
    def near_duplicates(self) -> list[tuple[str, str]]:
        return advice.near_duplicates(self)

    def lines(self, order: str = "corpus", **query: Any) -> "pd.DataFrame":
        """A row for each line, with its sense and its document's metadata.

        The index is what an editor calls the line. `order` may also be "typical", "left", "right"
        or "random". The rest narrows the lines, as `sense=2`, `form="banks"` or `search="river"`.
        """
        import pandas as pd

        from wsi_core.senses.concordance import (
            LINE_COLUMNS,
            LineQuery,
            concordance_rows,
            select_lines,
        )

        if isinstance(sense := query.get("sense"), str):
            query["sense"] = self._number_of(sense)
        lines = select_lines(self, self.corpus, LineQuery(order=order, **query))
        index = pd.Index(lines, name="line")
        mentions, senses = self.induction.mentions[lines], self.line_senses[lines]
        rows = list(concordance_rows(self, self.corpus, mentions, senses))
        frame = pd.DataFrame(rows, index, list(LINE_COLUMNS))
        frame["confidence"] = self.line_confidences[lines].astype(float).round(3)
        frame.loc[senses < 0, ["sense_id", "label", "confidence"]] = None
        for name, cells in pd.DataFrame(self._origins()).items():
            frame[f"original {name}" if name in frame else name] = _typed(cells).iloc[lines]
        return frame

    def _number_of(self, sense_id: str) -> int:
        numbers = {sense.id: sense.number for sense in self}
        if sense_id not in numbers:
            raise WsiError(f"This cut has no sense {sense_id}. Choose from: {', '.join(numbers)}.")
        return numbers[sense_id]

    def _origins(self) -> list[dict[str, Any]]:
        """What is known of where each line is from."""
        if self.corpus is None:
            return []
        documents = self.corpus.document_of(self.induction.mentions.positions)
        return list(map(self.corpus.metadata, documents.tolist()))

    def plot(self) -> "Figure":
        """The word's tree with this cut in it, as on the Senses page."""
        from plotly.graph_objects import Figure

        from wsi_core.figures.style import plotly_text
        from wsi_core.figures.tree import tree_figure

        figure = Figure(tree_figure(self))
        return figure.update_layout(
            template="plotly_white",
            title={"text": f"<b>{plotly_text(self.word)}</b>: {self._summary}", "x": 0.01},
            height=figure.layout.height + _TITLE_HEIGHT,
            margin_t=_TITLE_HEIGHT,
            paper_bgcolor="white",  # a dark notebook would hide the labels
            yaxis_automargin=True,
        )

    def vectors(self) -> "KeyedVectors":
        """Each sense's vector, under its id."""
        return keyed_vectors((sense.id, sense.vector) for sense in self)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ShownKeptCut(ShownCut, KeptCut):
    pass


def shown(cut: Cut, corpus: Corpus) -> ShownCut:
    if isinstance(cut, ShownCut):
        return cut
    own = {field.name: getattr(cut, field.name) for field in fields(cut)}
    if isinstance(cut, KeptCut):  # it is remembered until the next edit, and so is all it works out
        return vars(cut).setdefault("shown", ShownKeptCut(**own, corpus=corpus))
    return ShownCut(**own, corpus=corpus)


def model_html(model: CuratedModel) -> str:
    from wsi_core.comparing.fields import useful_fields

    info, corpus = model.info(), model.corpus if model.provenance.is_at_hand else None
    facts = {
        "Texts": f"{counted(info['documents'], 'document')}, {counted(info['tokens'], 'word')}",
        "Language": model.vocabulary.language.name,
        "Vocabulary": f"{counted(info['vocabulary'], 'word')}, {counted(info['topics'], 'topic')}",
        "Method": model.method().name,
        "Base": model.settings.get("base"),
        "Fields": corpus and ", ".join(useful_fields(corpus)),
        "Kept": (kept := model.inventory.words()) and counted(len(kept), "word"),
        "Credit": info.get("credit"),
        "Folder": str(model.path),
    }
    return str(_views().model(model.name, facts))


def keyed_vectors(pairs: Iterable[tuple[str, np.ndarray]]) -> "KeyedVectors":
    """Without any vector of zeros, whose cosines gensim would give as NaN."""
    from gensim.models import KeyedVectors

    vectors = dict(pairs)
    matrix = np.stack(list(vectors.values()))
    keyed, is_known = KeyedVectors(matrix.shape[1]), np.asarray(matrix.any(axis=1))
    keyed.add_vectors(list(compress(vectors, is_known)), matrix[is_known])
    return keyed


def _typed(cells: "pd.Series") -> "pd.Series":
    """Metadata is stored as text. A column of numbers becomes one again."""
    import pandas as pd

    if all(_NUMBER.fullmatch(str(cell)) for cell in cells.dropna().unique()):
        return pd.to_numeric(cells).convert_dtypes()
    return cells


def _views() -> Any:
    from wsi_core.exports.templating import macros

    return macros("notebook.html")
