"""Written forms that can be either of two words, and how their neighbours settle which.

"AIDS" is an acronym among small letters, and the plural of "aid" in a heading. "Saw" is a tool
after "the", and the past of "see" after "she": a logistic model of the two tokens on each side
weighs that, for English. `python -m training.inflections` trains it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import msgspec
import numpy as np

from wsi_core.storage.home import ASSETS

INFLECTIONS = ASSETS / "inflections"
PLACES = (-2, -1, 0, 1, 2)  # of the tokens that the model reads
# What is open about a form. From `INFLECTED` on, each of the model's kinds of ending has two
# numbers: the second is for forms whose usual reading is the one that its weights speak for.
SETTLED, KNOWN_ACRONYM, POSSIBLE_ACRONYM, INFLECTED = range(4)
NO_CASE, CAPITALS, SMALL_LETTERS, BREAK = range(4)
_ENDINGS = {ending: ending for ending in ("ing", "ed", "ly", "s")}
_CASE_REACH = 3  # tokens a side


class Reading(NamedTuple):
    """What a written form counts as."""

    term: str  # when it stands alone
    other: str = ""
    question: int = SETTLED
    odds: float = 0.0  # the log-odds of `other`, before any neighbour is seen
    signature: int = 0  # what it is to the model, as a neighbour
    case: int = NO_CASE


TRAITS = np.dtype([("question", "u1"), ("odds", "f4"), ("signature", "u2"), ("case", "u1")])


def traits_of(readings: Sequence[Reading]) -> np.ndarray:
    return np.array([reading[2:] for reading in readings], TRAITS)


@dataclass(frozen=True)
class Inflections:
    lemmas: dict[str, str]  # of forms with one reading, where the dictionary has another
    open_forms: dict[str, tuple[str, str, int, float]]  # the first four fields of a `Reading`
    classes: dict[str, str]  # the word classes that a form mostly has
    signatures: dict[str, int]
    weights: list[list[list[float]]]  # (kinds of ending, places, signatures)

    def signature_name(self, form: str, is_capitalised: bool) -> str:
        """A function word or mark is itself. Another word is its classes and its ending."""
        if form in self.signatures:
            return form
        ending = _ENDINGS.get(form[-3:]) or _ENDINGS.get(form[-2:]) or _ENDINGS.get(form[-1:], "")
        return f"{'^' * is_capitalised}{self.classes.get(form, '?')}-{ending}"

    def signature(self, form: str, is_capitalised: bool) -> int:
        return self.signatures.get(self.signature_name(form, is_capitalised), 0)

    @cached_property
    def _weights(self) -> np.ndarray:
        return np.array(self.weights, np.float32)

    def favour_other(self, traits: np.ndarray, forms: np.ndarray, at: np.ndarray) -> np.ndarray:
        own, signatures, cases = forms[at], traits["signature"].copy(), traits["case"].copy()
        kinds, is_turned = np.divmod(traits["question"][own] - INFLECTED, 2)
        around = forms[at[:, None] + PLACES]
        for near, far in ((1, 0), (3, 4)):  # nothing counts beyond the paragraph
            around[:, far] = np.where(
                cases[around[:, near]] == BREAK, around[:, near], around[:, far]
            )
        evidence = self._weights[kinds[:, None], range(len(PLACES)), signatures[around]].sum(axis=1)
        return traits["odds"][own] + np.where(is_turned, -evidence, evidence) > 0


@cache
def inflections(code: str) -> Inflections | None:
    path = INFLECTIONS / f"{code}.json"
    return msgspec.json.decode(path.read_bytes(), type=Inflections) if path.is_file() else None


def other_readings(traits: np.ndarray, forms: np.ndarray, code: str) -> np.ndarray:
    """Where a token has its form's `other` reading. `forms` holds indexes into `traits`."""
    is_open = traits["question"] != SETTLED
    at = np.flatnonzero(is_open.take(forms))
    is_other = traits["question"][forms[at]] < INFLECTED
    capitals, inflected = np.flatnonzero(is_other), np.flatnonzero(~is_other)
    is_other[capitals] = _among_small_letters(traits["case"], forms, at[capitals])
    if model := inflections(code):
        is_other[inflected] = model.favour_other(traits, forms, at[inflected])
    return at[is_other]


def _among_small_letters(cases: np.ndarray, forms: np.ndarray, at: np.ndarray) -> np.ndarray:
    steps = np.arange(1, _CASE_REACH + 1)
    sides = cases[forms[at[:, None, None] + [-steps, steps]]]
    in_paragraph = np.logical_and.accumulate(sides != BREAK, axis=2)
    return ((sides == SMALL_LETTERS) & in_paragraph).any(axis=(1, 2))
