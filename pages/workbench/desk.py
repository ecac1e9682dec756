"""Carries out what a person does in the explorer and the concordance."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import orjson
import streamlit as st

from pages.shared.models import read_only
from pages.shared.scripts import component
from pages.workbench.view import View
from wsi_core.errors import WsiError
from wsi_core.figures.explorer import PALETTE
from wsi_core.inventory.editor import Retagging
from wsi_core.model import Model
from wsi_core.senses.cut import Cut

# The methods of `Editor` that a page may call.
_EDITS = frozenset(
    "keep unkeep undo redo rename define set_pos merge split discard restore reorder nest "
    "move unlabel create star teach".split()
)


@dataclass
class Desk:
    """One tab's state. An edit applies to the cut that the person was looking at."""

    model: Model | None = None
    cut: Cut | None = None
    lines: np.ndarray = field(default_factory=lambda: np.arange(0))  # all that the filters pass
    retagging: Retagging | None = None
    done: int = 0  # the number of the last action carried out
    notice: dict[str, Any] | None = None

    def mount(self, name: str, scene: dict[str, Any], *, isolate_styles: bool = True) -> None:
        scene |= {"done": self.done, "palette": PALETTE, "editable": not read_only()}
        component(name, isolate_styles=isolate_styles)(
            key=name,
            data=orjson.dumps(scene, option=orjson.OPT_SERIALIZE_NUMPY),
            on_actions_change=lambda: self.carry_out(st.session_state[name].actions or []),
        )

    def carry_out(self, actions: list[dict[str, Any]]) -> None:
        """The browser repeats an action until it is `done`, since quick events can be dropped."""
        for action in actions:
            if action["number"] <= self.done:
                continue
            self.done = action["number"]
            name, arguments, view = action["name"], action["arguments"], View.current()
            if name == "open":
                view.open(**arguments)
            elif name == "recut":
                view.recut(**arguments)
            elif name == "look":
                view.change(**arguments)
            elif name in _EDITS:
                try:
                    self._edit(action["word"], name, arguments, view)
                except WsiError as error:
                    self.notice = {"number": self.done, "text": str(error)}

    def _edit(self, word: str, name: str, arguments: dict[str, Any], view: View) -> None:
        if read_only():
            raise WsiError("This app is shared read-only. Run Sense Explorer yourself to edit.")
        if self.model is None or self.cut is None or self.cut.word != word:
            raise WsiError(f"The page left {word} before that edit arrived. Open it and try again.")
        if arguments.get("lines") == "all":
            arguments = arguments | {"lines": self.lines}
        outcome = getattr(self.model.edit(self.cut), name)(**arguments)
        changes: dict[str, Any] = {"k": None, "method": "", "encoder": "", "page": view.page}
        if isinstance(outcome, Retagging):
            self.retagging, self.cut = outcome, outcome.cut
            View(view.word, only="changed").change()
            return
        self.cut = outcome
        if view.sense and view.sense not in (sense.number for sense in outcome):
            changes["sense"] = None
        view.change(**changes)


def desk() -> Desk:
    return st.session_state.setdefault("desk", Desk())
