"""The paper's method: spectral clustering of the ego network, with equations 6 and 7."""

import warnings
from dataclasses import dataclass

import numpy as np

from wsi_core.dive.contexts import bags, context_topics
from wsi_core.dive.ego import FEATURE_WORDS, EgoNetwork, ego_network
from wsi_core.dive.space import Space
from wsi_core.numeric import unit
from wsi_core.progress import Progress
from wsi_core.senses.headword import Headword
from wsi_core.senses.induction import Induction, Method
from wsi_core.senses.tree import SenseTree, memberships, sense_centres
from wsi_core.senses.typical import TYPICAL_WORDS
from wsi_core.text.indexed import Mentions


@dataclass(frozen=True)
class PaperSettings:
    reach: int = 20  # tokens a side
    sample: int = 2000  # mentions that give a rare word its topics
    topics_of_a_rare_word: int = 6
    senses: int = 2
    sharpness: float = 20.0


def bisect(similarity: np.ndarray) -> np.ndarray:
    """Which nodes fall on one side of a spectral cut in two."""
    if len(similarity) == 2:
        return np.array([True, False])
    from sklearn.cluster import spectral_clustering

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about graphs that are tiny, or in two parts already
        side = spectral_clustering(similarity + 1e-9, n_clusters=2, random_state=0) == 0
    return side if 0 < side.sum() < len(side) else np.arange(len(side)) == 0


def topic_weights(relevance: np.ndarray) -> np.ndarray:
    """The weights of equation 7, summing to 1."""
    relative = relevance.astype(np.float64) / relevance.mean()
    weights = np.exp(np.maximum(relative - relative.max(), -30))
    return (weights / weights.sum()).astype(np.float32)


def spectral_tree(similarity: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Merges and heights from splitting in two, again and again.

    Separate clusterings for each k would not be nested. A split's height falls as the edges
    across it grow stronger.
    """
    similarity = similarity.astype(np.float64)
    splits: list[tuple[float, int, tuple[int, ...], tuple[int, ...]]] = []
    groups = [(np.arange(len(similarity)), 1.0)]
    while groups:
        group, ceiling = groups.pop()
        if len(group) > 1:
            side = bisect(similarity[np.ix_(group, group)])
            left, right = group[side], group[~side]
            across = similarity[np.ix_(left, right)].mean() / max(similarity.max(), 1e-12)
            height = min(ceiling, 1 - across)
            splits.append((height, len(group), tuple(left.tolist()), tuple(right.tolist())))
            groups += [(left, height), (right, height)]
    nodes: dict[tuple[int, ...], int] = {(leaf,): leaf for leaf in range(len(similarity))}
    merges = np.zeros((len(splits), 2), np.int16)
    for merge, (*_, first, second) in enumerate(sorted(splits)):
        merges[merge] = nodes[first], nodes[second]
        nodes[tuple(sorted(first + second))] = len(nodes)
    return merges, np.array(sorted(split[0] for split in splits), np.float32)


@dataclass(frozen=True, eq=False)
class Spectral(Method):
    space: Space
    settings: PaperSettings = PaperSettings()
    name = "paper"
    grows_from_mentions = False

    def describe(self, mentions: Mentions) -> np.ndarray:
        """The plain mean of the context's word vectors."""
        terms = mentions.windows(self.settings.reach)
        is_word = (terms >= self.space.vocabulary.first_word).astype(np.float32)
        return unit(bags(terms, is_word, len(self.space.vectors)) @ self.space.vectors)

    def induce(self, headword: Headword, mentions: Mentions, progress: Progress) -> Induction:
        sample = mentions[mentions.spread(self.settings.sample)]
        ego = ego_network(self.space, self._profile(headword, sample))
        merges, heights = spectral_tree(ego.similarity)
        nodes = 2 * len(ego.topics) - 1
        tree = SenseTree(
            topics=ego.topics,
            centroids=self.space.topic_vectors[ego.topics],
            masses=topic_weights(ego.relevance),
            counts=np.zeros(len(ego.topics), int),
            similarity=ego.similarity,
            merges=merges,
            heights=heights,
            words=self._topic_words(headword, ego, memberships(merges)),
            stability=np.full(nodes, np.nan, np.float32),
            suggested_k=min(self.settings.senses, len(ego.topics)),
            prior=0.0,
            sharpness=self.settings.sharpness,
        )
        return Induction.sort(headword, self, self.settle(headword, tree), mentions).counted()

    def _topic_words(self, headword: Headword, ego: EgoNetwork, members: np.ndarray) -> np.ndarray:
        """Each node's typical words: the top words of its topics that are nearest to the word."""
        space = self.space
        terms = np.setdiff1d(space.top_words[ego.topics, :FEATURE_WORDS], [0, *headword.terms])
        nearness = np.maximum(space.vectors[terms] @ space.vectors[headword.rarest], 0.01)
        scores = (members * ego.relevance**2) @ space.dive[terms][:, ego.topics].T ** 2 * nearness
        return terms[np.argsort(-scores, axis=1, kind="stable")[:, :TYPICAL_WORDS]]

    def settle(self, headword: Headword, tree: SenseTree) -> SenseTree:
        """The tree that mentions are sorted into. The EM rounds move its centroids."""
        return tree

    def _profile(self, headword: Headword, sample: Mentions) -> np.ndarray:
        """The word's DIVE values. A rare word has none, and takes the topics of its contexts."""
        profile = self.space.dive[headword.rarest]
        if profile.any():
            return profile
        nearest = context_topics(self.space, self.describe(sample)).argmax(axis=1)
        votes = np.bincount(nearest, minlength=self.space.topics).astype(np.float32)
        votes[np.argsort(-votes, kind="stable")[self.settings.topics_of_a_rare_word :]] = 0
        return votes + (not votes.any())

    def sense_vectors(self, induction: Induction, members: np.ndarray) -> np.ndarray:
        return sense_centres(members, induction.tree.masses, induction.tree.centroids)
