"""The one way in which a mention gets its sense, whatever has weighed the evidence."""

from dataclasses import dataclass

import numpy as np

NO_SENSE = -1


@dataclass(frozen=True, eq=False)
class Assignment:
    senses: np.ndarray  # an index for each mention, or `NO_SENSE`
    confidences: np.ndarray
    is_mute: np.ndarray  # whether it has no sense because its context says nothing
    classes: np.ndarray | None = None  # indexes into `WORD_CLASSES`, if the method tells


def says_nothing(descriptions: np.ndarray) -> np.ndarray:
    return ~np.any(descriptions, axis=1)


def assign(
    probabilities: np.ndarray, chosen: np.ndarray | None = None, is_mute: np.ndarray | None = None
) -> Assignment:
    """Each mention takes its likeliest sense, or the one `chosen`, unless its context is mute.

    `probabilities` is (mentions, senses). A row sums to less than 1 if senses were discarded.
    """
    is_mute = np.zeros(len(probabilities), bool) if is_mute is None else is_mute
    senses = np.where(is_mute, NO_SENSE, probabilities.argmax(axis=1) if chosen is None else chosen)
    confidences = probabilities[np.arange(len(senses)), senses].clip(max=1) * (senses != NO_SENSE)
    return Assignment(senses, confidences, is_mute)
