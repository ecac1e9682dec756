"""Carries out what a person does in the explorer and the concordance."""

import logging
import time
from dataclasses import dataclass, field, replace
from secrets import token_urlsafe
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pages.shared.models import read_only
from pages.shared.scripts import component
from pages.word.refining import without_unasked_encoder
from pages.word.view import View
from wsi_core.dictionaries.matching import Matcher
from wsi_core.errors import WsiError
from wsi_core.figures.explorer import PALETTE
from wsi_core.inventory.editor import Editor, Retagging
from wsi_core.inventory.store import changed_elsewhere
from wsi_core.model import Model
from wsi_core.senses.cut import Cut
from wsi_core.senses.induction import Induction
from wsi_core.storage.files import to_json

# The browser names a method, of `View` or of `Editor`, and gives its arguments.
_MOVES = ("look", "open", "recut")
_EDITS = (
    *("keep", "unkeep", "undo", "redo", "rename", "define", "set_pos", "merge", "split"),
    *("discard", "restore", "reorder", "nest", "move", "unlabel", "create", "star", "teach"),
    *("add_rule", "remove_rule", "create_by_rule", "link", "unlink"),
)
# Made twice, these would do twice as much. They apply only to the word as it was on show.
_COUNTING = ("undo", "redo", "split", "create", "create_by_rule")
_BUSY_SECONDS = 1.0  # twice the time between the browser's signs of activity

_sessions: WeakValueDictionary[str, "Session"] = WeakValueDictionary()


@dataclass(eq=False)
class Session:
    """One tab's state.

    Streamlit abandons a run at any of its own calls once the next event arrives. So an action
    makes no such call: it leaves its outcome here, for whichever run gets to draw it.
    """

    model: Model
    view: View = field(default_factory=View)
    is_ahead: bool = False  # whether actions have led to a view that the URL lacks
    cut: Cut | None = None  # what the person is looking at, and so what an edit applies to
    lines: np.ndarray = field(default_factory=lambda: np.arange(0))  # all that the filters pass
    sample: Induction | None = None  # the last that was on show before all its lines were read
    matcher: Matcher | None = None  # of the dictionary whose entries the cards offer
    retagging: Retagging | None = None
    notice: dict[str, Any] | None = None
    revision: int = 0  # of that word in the inventory
    done: int = 0  # the number of the last action carried out
    busy_until: float = 0.0  # the person is dragging or typing, so other work should wait
    lock: Lock = field(default_factory=Lock)
    token: str = field(default_factory=token_urlsafe)
    successors: dict[tuple[str, int], int] = field(default_factory=dict)  # revisions, by own edits

    def settle(self, *, is_returning: bool) -> View:
        """Bring the view and the URL into agreement. A return from another page resumes."""
        if is_returning:
            self.is_ahead = bool(self.view.word) and not View.current().word
        done, view = self.done, self.view if self.is_ahead else View.current()
        if self.is_ahead:
            view.visit()
        with self.lock:
            if done == self.done:
                self.view, self.is_ahead = view, False
        return view

    def mount(self, name: str, scene: dict[str, Any], *, isolate_styles: bool = True) -> None:
        scene |= {"done": self.done, "palette": PALETTE, "editable": not read_only()}
        scene |= {"session": self.token, "model": self.model.identity, "revision": self.revision}
        component(name, isolate_styles=isolate_styles)(
            key=name,
            data=to_json(scene),
            on_actions_change=lambda: self.carry_out(st.session_state[name].actions or []),
        )

    def carry_out(self, actions: list[dict[str, Any]]) -> None:
        """The browser repeats an action until it is `done`, since quick events can be dropped."""
        with self.lock:
            for action in actions:
                if action["number"] > self.done:
                    try:
                        self.view, self.is_ahead = self._act(**action), True
                    except WsiError as error:
                        self.notice = {"id": token_urlsafe(), "text": str(error)}
                    except Exception as error:  # nobody would see a beacon's failure
                        logging.getLogger(__name__).exception("An action failed")
                        cause = f"That was not saved ({type(error).__name__}). See the console."
                        self.notice = {"id": token_urlsafe(), "text": cause}
                    self.done = action["number"]

    def _act(
        self,
        number: int,
        word: str,
        model: str,
        revision: int,
        name: str,
        arguments: dict[str, Any],
    ) -> View:
        view = replace(self.view, word=self.view.word or word)
        if name in _MOVES:
            self.cut = self.cut if name == "look" else None
            return getattr(view, name)(**arguments)
        if read_only() or name not in _EDITS:
            raise WsiError("This app is shared read-only. Run Sense Explorer yourself to edit.")
        cut = self.cut or without_unasked_encoder(self.model, view).cut(self.model)
        if (cut.word, self.model.identity) != (word, model):
            raise WsiError(f"The page left {word} before that edit arrived. Open it and try again.")
        if "lines" in arguments:
            arguments = self._with_lines(cut, **arguments)
        outcome = self._edit(Editor(self.model, cut), revision, name, arguments)
        if isinstance(outcome, Retagging):
            self.cut, self.retagging = outcome.cut, outcome
            return View(view.word, only="changed")
        self.cut = outcome
        self.retagging = None if name in ("undo", "redo") else self.retagging
        sense = view.sense if view.sense in (0, *(sense.number for sense in outcome)) else None
        sense = None if name in ("add_rule", "create_by_rule") else sense  # its lines have moved
        return replace(view, k=None, method="", encoder="", sense=sense)

    def _with_lines(self, cut: Cut, lines: Any, among: int, **others: Any) -> dict[str, Any]:
        """The browser's lines are indexes `among` so many, which may still be the sample."""
        mentions = cut.induction.mentions
        if lines == "all":
            lines = self.lines
        elif among != len(mentions):
            if not self.sample or (self.sample.headword, len(self.sample.mentions)) != (
                cut.induction.headword,
                among,
            ):
                raise WsiError("The lines on show changed before that edit arrived. Try again.")
            lines = self.sample.places_among(mentions)[lines]
        return others | {"lines": lines}

    def _edit(self, editor: Editor, shown: int, name: str, arguments: dict[str, Any]) -> Any:
        """The browser may be behind by this tab's own edits, which its user knows of."""
        while (editor.word, shown) in self.successors:
            shown = self.successors[editor.word, shown]
        before = editor.revision
        if name in _COUNTING and shown != before:
            raise changed_elsewhere(editor.word)
        outcome = getattr(editor, name)(**arguments)
        if editor.revision != before:
            self.successors[editor.word, before] = editor.revision
        return outcome


def find_session(request: Request) -> Session | None:
    return _sessions.get(request.path_params["token"])


async def _receive(request: Request) -> Response:
    if session := find_session(request):
        await run_in_threadpool(session.carry_out, await request.json())
    return Response(status_code=204)


async def _note_activity(request: Request) -> Response:
    if session := find_session(request):
        session.busy_until = time.monotonic() + _BUSY_SECONDS
    return Response(status_code=204)


ACTIONS = Route("/actions/{token}", _receive, methods=["POST"])
ACTIVITY = Route("/activity/{token}", _note_activity, methods=["POST"])


def open_session(model: Model) -> Session:
    session = st.session_state.setdefault("session", Session(model))
    _sessions[session.token] = session
    if session.model is not model:
        session.successors.clear()
        session.model, session.cut, session.view = (
            model,
            None,
            session.view if session.is_ahead else View(),
        )
    return session
