"""A word's ego network over DIVE topics, as the paper defines it (equations 3 to 5)."""

from dataclasses import dataclass

import numpy as np

from wsi_core.dive.space import Space
from wsi_core.numeric import cosines

FEATURE_WORDS = 100  # n in equation 4


@dataclass(frozen=True)
class EgoNetwork:
    topics: np.ndarray  # the relevant topics, most relevant first
    relevance: np.ndarray  # the word's DIVE value in each
    similarity: np.ndarray  # (topics, topics); it can exceed 1


def threshold(profile: np.ndarray) -> float:
    """T: 1% of the mean of a word's non-zero DIVE values."""
    return 0.01 * float(profile.sum()) / max(1, int(np.count_nonzero(profile)))


def relevant_topics(profile: np.ndarray) -> np.ndarray:
    return np.argsort(-profile, kind="stable")[: np.count_nonzero(profile > threshold(profile))]


def target_features(space: Space, profile: np.ndarray, topics: np.ndarray) -> np.ndarray:
    """Equation 4, a row for each of `topics`, without the blocks that are all zero."""
    blocks = np.flatnonzero(profile)
    words = space.top_words[blocks, :FEATURE_WORDS]
    features = space.dive[words[:, :, None], topics] * profile[blocks, None, None]
    return features.reshape(words.size, len(topics)).T


def global_similarity(space: Space, topics: np.ndarray) -> np.ndarray:
    """Cosines of the features of equation 3, which are the same whatever the target."""
    return cosines(space.dive[:, topics].T)


def ego_network(space: Space, profile: np.ndarray) -> EgoNetwork:
    """Equation 5, for the word whose DIVE values are `profile`."""
    topics = relevant_topics(profile)
    relevance = profile[topics]
    likeness = cosines(target_features(space, profile, topics))
    damping = np.log(np.minimum.outer(relevance, relevance) / max(threshold(profile), 1e-30))
    return EgoNetwork(topics, relevance, likeness * damping)


def feature_words(space: Space, profile: np.ndarray, count: int) -> tuple[list[str], np.ndarray]:
    """The words that weigh most in equation 4, and their features (words, relevant topics).

    These are the columns of the paper's Figure 2b. The topics take turns to supply a word.
    """
    topics = relevant_topics(profile)
    chosen: dict[int, float] = {}
    for rank in range(min(count, space.top_words.shape[1])):
        for topic in topics:
            chosen.setdefault(int(space.top_words[topic, rank]), float(profile[topic]))
    words = np.array(list(chosen)[:count], int)
    weights = np.array(list(chosen.values())[:count])
    return space.vocabulary.names(words), space.dive[words][:, topics] * weights[:, None]
