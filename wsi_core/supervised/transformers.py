"""scikit-learn transformers from lines to features.

Each takes a sequence of `Context`, or `Mentions`. `model` is the bundled one by default.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from wsi_core.dive.contexts import context_topics, context_vectors
from wsi_core.errors import WsiError
from wsi_core.methods.stored import StoredModel
from wsi_core.reading.documents import Context
from wsi_core.supervised import features, topology
from wsi_core.text.indexed import Mentions
from wsi_core.text.locating import locate

type Lines = Sequence[Context] | Mentions


class _LineTransformer(TransformerMixin, BaseEstimator):
    def __init__(self, model: features.WordKnowledge | None = None) -> None:
        self.model = model

    def fit(self, X: Lines, y: Any = None) -> Self:
        self.model_ = StoredModel.open() if self.model is None else self.model
        self.vocabulary_ = features.vocabulary_of(self.model_)
        self._learn(self._mentions(X))
        return self

    def transform(self, X: Lines) -> Any:
        check_is_fitted(self)
        return self._describe(self._mentions(X))

    def _learn(self, mentions: Mentions) -> None:
        """Most descriptions depend on the model alone."""

    def _describe(self, mentions: Mentions) -> Any:
        raise NotImplementedError

    def _mentions(self, X: Lines) -> Mentions:
        if isinstance(X, Mentions):
            return X
        contexts = list(X)
        mentions, found = locate(self.vocabulary_, contexts)
        if not found.all():
            row = int(found.argmin())
            raise WsiError(
                f"Context {row} does not contain {contexts[row].word!r}. Give its span, or drop it."
            )
        return mentions

    def __sklearn_clone__(self) -> Self:
        return type(self)(**self.get_params(deep=False))  # a model is shared, never copied


class _HashedTransformer(_LineTransformer):
    """The columns that the fitted lines use, and a last one for the length of all others.

    Without that, a line of unseen words would lie at the origin, close to everything.
    """

    def _entries(self, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError

    def _learn(self, mentions: Mentions) -> None:
        self.columns_ = np.unique(features.to_matrix(*self._entries(mentions)).indices)

    def _describe(self, mentions: Mentions) -> sparse.csr_array:
        matrix = features.to_matrix(*self._entries(mentions)).astype(np.float64)
        matrix.sum_duplicates()
        seen = matrix[:, self.columns_]
        matrix.data[np.isin(matrix.indices, self.columns_)] = 0
        unseen = sparse.csr_array(np.sqrt((matrix * matrix).sum(axis=1))[:, None])
        return sparse.hstack([seen, unseen], format="csr")


class SemanticFeatures(_HashedTransformer):
    """The paper's semantic description: counts of the `window` nearest content lemmas."""

    def __init__(self, model: features.WordKnowledge | None = None, window: int = 5) -> None:
        self.model = model
        self.window = window

    def _entries(self, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
        nearest_first = np.argsort(np.abs(features.OFFSETS), kind="stable")
        terms = features.content_terms(self.vocabulary_, mentions)[:, nearest_first]
        counted = (terms > 0) & (np.cumsum(terms > 0, axis=1) <= self.window)
        return terms % features.COLUMNS, counted.astype(np.float32)


class TfidfFeatures(_HashedTransformer):
    """The words within 40 tokens, weighted by their rarity in the model's corpus."""

    def _entries(self, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
        terms = features.window_terms(self.vocabulary_, mentions)
        return features.word_entries(self.vocabulary_, terms)


class NeighbourFeatures(_HashedTransformer):
    """The tokens next to the target by position, and the target's own form."""

    def _entries(self, mentions: Mentions) -> tuple[np.ndarray, np.ndarray]:
        terms = features.window_terms(self.vocabulary_, mentions)
        return features.neighbour_entries(mentions, terms)


class ContextVectors(_LineTransformer):
    """The weighted mean of the context's word vectors."""

    model_: StoredModel

    def _describe(self, mentions: Mentions) -> np.ndarray:
        return context_vectors(self.model_.space, mentions)


class TopicFeatures(ContextVectors):
    """How close the context is to each of the model's topics."""

    def _describe(self, mentions: Mentions) -> np.ndarray:
        return context_topics(self.model_.space, super()._describe(mentions))


class TopologicalFeatures(_LineTransformer):
    """The paper's topological description: an occurrence's place in the word adjacency network.

    The network joins the fitted lines and those being transformed; labels never shape it. Fit on
    all lines, labelled or not, to measure them in the same network. The measurements differ
    widely in scale.
    """

    def _learn(self, mentions: Mentions) -> None:
        self.words_ = features.content_terms(self.vocabulary_, mentions)

    def _describe(self, mentions: Mentions) -> np.ndarray:
        words = np.vstack([features.content_terms(self.vocabulary_, mentions), self.words_])
        distinct, nodes = np.unique(words, axis=0, return_inverse=True)
        return topology.measure(topology.adjacency_network(distinct), nodes[: len(mentions)])

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(topology.MEASUREMENTS, object)
