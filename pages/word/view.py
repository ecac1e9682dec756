"""What the Senses page shows. It lives in the URL, so a link or the Back button restores it."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import streamlit as st

from wsi_core.model import Model
from wsi_core.progress import Progress, silent
from wsi_core.senses.concordance import ORDERS, LineQuery
from wsi_core.senses.cut import Cut


@dataclass(frozen=True)
class View:
    word: str = ""
    k: int | None = None
    method: str = ""
    encoder: str = ""
    tab: str = ""
    # The rest choose among the lines.
    sense: int | None = None
    leaf: int | None = None
    search: str = ""
    form: str = ""
    pattern: str = ""
    case: str = ""  # "upper" or "lower"
    only: str = ""
    order: str = ""
    page: int | None = None

    @classmethod
    def current(cls) -> "View":
        values: dict[str, Any] = {}
        for field in fields(cls):
            text = st.query_params.get(field.name, "")[:300]
            if field.type is str:
                values[field.name] = text
            elif text.isdecimal():
                values[field.name] = int(text[:9])
        return cls(**values)

    def visit(self) -> None:
        st.query_params.from_dict({k: v for k, v in asdict(self).items() if v not in ("", None)})

    def look(self, **changes: Any) -> "View":
        """Any other change goes back to the first page of lines."""
        changes.setdefault("page", None)
        return replace(self, **changes)

    def open(self, word: str) -> "View":
        return View(word or "", method="paper" if self.method == "paper" else "", tab=self.tab)

    def recut(self, **changes: Any) -> "View":
        """Another cut or tree, where this one's senses and leaves mean nothing."""
        return self.look(
            **{"k": None, "sense": None, "leaf": None, "only": "", "pattern": ""} | changes
        )

    def on_tab(self, tab: str) -> "View":
        """Each tab chooses its own lines, so the filters start afresh."""
        return View(self.word, self.k, self.method, self.encoder, tab)

    def cut(self, model: Model, progress: Progress = silent) -> Cut:
        method, encoder = self.method or None, self.encoder or None
        return model.senses(
            self.word, self.k, method=method, encoder=encoder, sample=True, progress=progress
        )

    @property
    def lines(self) -> LineQuery:
        capitalised = {"upper": True, "lower": False}.get(self.case)
        order = self.order if self.order in ORDERS else "typical"
        return LineQuery(
            self.sense, self.leaf, self.search, self.form, capitalised, order, self.pattern
        )
