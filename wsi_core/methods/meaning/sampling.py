"""Which of a word's lines its tree grows from.

All words prefer the same sentences, so that their samples together are a small part of a corpus.
"""

from math import ceil

import numpy as np

from wsi_core.methods.meaning.settings import MeaningSettings
from wsi_core.text.indexed import Mentions

_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly
_NAME_SHARE = 0.9


def sample_size(mentions: Mentions, settings: MeaningSettings) -> int:
    part = settings.read_tokens / len(mentions.text.terms) * len(mentions)
    is_name = np.count_nonzero(mentions.capitals) > _NAME_SHARE * len(mentions)
    least = settings.least_name_sample if is_name else settings.least_sample
    return min(settings.sample, max(ceil(part), least))


def sample_of(mentions: Mentions, size: int) -> Mentions:
    """A passage with n mentions gives about the root of n as many as a passage with one."""
    if len(mentions) <= size:
        return mentions
    _, passages, crowds = np.unique(mentions.passages, return_inverse=True, return_counts=True)
    turns = (
        (mentions.text.sentence_of(mentions.positions) + 1) * _GOLDEN % 1 * crowds[passages] ** 0.5
    )
    return mentions[np.sort(np.argsort(turns, kind="stable")[:size])]
