"""Knowing a line again by the text around its word, wherever a build has put it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wsi_core.numeric import slices
from wsi_core.text.indexed import Mentions
from wsi_core.text.spelling import SEPARATOR

SIDE = 40  # bytes, which an indexed text always has. Stored keys depend on it.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def fingerprints(mentions: Mentions) -> np.ndarray:
    """A 64-bit hash of the text on either side of each mention, within its paragraph."""
    batches = (mentions[part] for part in slices(len(mentions) or 1))
    return np.concatenate([_fingerprints(batch) for batch in batches])


def _fingerprints(mentions: Mentions) -> np.ndarray:
    starts, ends = mentions.byte_spans
    runs = sliding_window_view(mentions.text.data, SIDE)
    mixed = (ends - starts).astype(np.uint64)
    leftwards = runs[starts - SIDE].view(">u8")[:, ::-1].astype("<u8", "C").view(np.uint8)
    for outwards in (leftwards, runs[ends]):
        breaks = (outwards == ord("\n")) | (outwards == ord(SEPARATOR))
        first = breaks.argmax(axis=1)
        cut = np.flatnonzero(breaks[np.arange(len(first)), first])
        outwards[cut] *= np.arange(SIDE) < first[cut, None]
        for eight in outwards.view("<u8").T:
            mixed = (mixed ^ (mixed >> 29) ^ eight) * _MIXER
    return mixed


def shortened(marks: np.ndarray) -> np.ndarray:
    return (marks >> 32).astype("<u4")
