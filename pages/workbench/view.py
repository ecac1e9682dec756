"""What the Senses page shows. It lives in the URL, so a link or the Back button restores it."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import streamlit as st

from wsi_core.figures.concordance import ORDERS, LineQuery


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

    def change(self, **changes: Any) -> None:
        """Write the changes to the URL. Any of them goes back to the first page of lines."""
        view = replace(self, **{"page": None} | changes)
        if view != View.current():
            st.query_params.from_dict(
                {k: v for k, v in asdict(view).items() if v not in ("", None)}
            )

    def open(self, word: str) -> None:
        View(word, method=self.method, tab=self.tab).change()

    def recut(self, **changes: Any) -> None:
        """Look at another cut or tree, where this one's senses and leaves mean nothing."""
        self.change(**{"k": None, "sense": None, "leaf": None, "only": ""} | changes)

    @property
    def lines(self) -> LineQuery:
        capitalised = {"upper": True, "lower": False}.get(self.case)
        order = self.order if self.order in ORDERS else "typical"
        return LineQuery(self.sense, self.leaf, self.search, self.form, capitalised, order)
