"""Carries out what a person does in the explorer and the concordance."""

from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any

import numpy as np
import orjson
import streamlit as st

from pages.shared.models import read_only
from pages.shared.scripts import component
from pages.workbench.refining import without_unasked_encoder
from pages.workbench.view import View
from wsi_core.errors import WsiError
from wsi_core.figures.explorer import PALETTE
from wsi_core.inventory.editor import Retagging
from wsi_core.model import Model
from wsi_core.senses.cut import Cut

# The browser names a method, of `View` or of `Editor`, and gives its arguments.
_MOVES = ("look", "open", "recut")
_EDITS = (
    *("keep", "unkeep", "undo", "redo", "rename", "define", "set_pos", "merge", "split"),
    *("discard", "restore", "reorder", "nest", "move", "unlabel", "create", "star", "teach"),
)


@dataclass
class Desk:
    """One tab's state.

    Streamlit abandons a run at any of its own calls once the next event arrives. So an action
    makes no such call: it leaves its outcome here, for whichever run gets to draw it.
    """

    model: Model
    view: View = field(default_factory=View)
    is_ahead: bool = False  # whether actions have led to a view that the URL lacks
    cut: Cut | None = None  # what the person is looking at, and so what an edit applies to
    lines: np.ndarray = field(default_factory=lambda: np.arange(0))  # all that the filters pass
    retagging: Retagging | None = None
    notice: dict[str, Any] | None = None
    done: int = 0  # the number of the last action carried out
    lock: Lock = field(default_factory=Lock)

    def settle(self, *, is_returning: bool) -> View:
        """Bring the view and the URL into agreement. A return from another page resumes."""
        if is_returning and self.view.word and not View.current().word:
            self.is_ahead = True
        done, view = self.done, self.view if self.is_ahead else View.current()
        if self.is_ahead:
            view.visit()
        with self.lock:
            if done == self.done:
                self.view, self.is_ahead = view, False
        return view

    def mount(self, name: str, scene: dict[str, Any], *, isolate_styles: bool = True) -> None:
        scene |= {"done": self.done, "palette": PALETTE, "editable": not read_only()}
        component(name, isolate_styles=isolate_styles)(
            key=name,
            data=orjson.dumps(scene, option=orjson.OPT_SERIALIZE_NUMPY),
            on_actions_change=lambda: self.carry_out(st.session_state[name].actions or []),
        )

    def carry_out(self, actions: list[dict[str, Any]]) -> None:
        """The browser repeats an action until it is `done`, since quick events can be dropped."""
        with self.lock:
            for action in actions:
                if action["number"] > self.done:
                    self.done = action["number"]
                    try:
                        self.view, self.is_ahead = self._act(**action), True
                    except WsiError as error:
                        self.notice = {"number": self.done, "text": str(error)}

    def _act(self, number: int, word: str, name: str, arguments: dict[str, Any]) -> View:
        view = replace(self.view, word=self.view.word or word)
        if name in _MOVES:
            self.cut = self.cut if name == "look" else None
            return getattr(view, name)(**arguments)
        if read_only() or name not in _EDITS:
            raise WsiError("This app is shared read-only. Run Sense Explorer yourself to edit.")
        cut = self.cut or without_unasked_encoder(self.model, view).cut(self.model)
        if cut.word != word:
            raise WsiError(f"The page left {word} before that edit arrived. Open it and try again.")
        if arguments.get("lines") == "all":
            arguments = arguments | {"lines": self.lines}
        outcome = getattr(self.model.edit(cut), name)(**arguments)
        if isinstance(outcome, Retagging):
            self.cut, self.retagging = outcome.cut, outcome
            return View(view.word, only="changed")
        self.cut = outcome
        self.retagging = None if name in ("undo", "redo") else self.retagging
        sense = view.sense if view.sense in (0, *(sense.number for sense in outcome)) else None
        return replace(view, k=None, method="", encoder="", sense=sense)


def open_desk(model: Model) -> Desk:
    desk = st.session_state.setdefault("desk", Desk(model))
    if desk.model is not model:
        desk.model, desk.cut, desk.view = model, None, desk.view if desk.is_ahead else View()
    return desk
