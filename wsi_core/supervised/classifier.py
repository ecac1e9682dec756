"""The default classifier of lines: least squares on every feature, fitted in milliseconds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import softmax

from wsi_core.errors import WsiError
from wsi_core.numeric import slices
from wsi_core.supervised.features import COLUMNS, Description, Extra, WordKnowledge, describe
from wsi_core.text.indexed import Mentions

RIDGE = 0.25
SHARPNESS = 6.0  # turns scores into probabilities that match how often they are right


@dataclass(frozen=True)
class Weights:
    """A linear score for each class. Of the sparse `columns`, only those seen in training count."""

    columns: np.ndarray
    sparse: np.ndarray
    dense: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(cls, lines: Description, labels: np.ndarray) -> "Weights":
        """Ridge regression on the class indicators, in the dual: one unknown a line and class.

        scikit-learn's would need the dense columns in the sparse matrix, or a square kernel.
        """
        _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        columns, renumbered = np.unique(lines.sparse.indices, return_inverse=True)
        sparse = csr_array((lines.sparse.data, renumbered, lines.sparse.indptr))
        importance = sizes[labels] ** -0.5  # a rare sense counts for more, but not as much more
        slack = (RIDGE * importance.mean() / importance).astype(np.float32)[:, None]
        targets = np.eye(len(sizes), dtype=np.float32)[labels]

        def similarity_times(flat: np.ndarray) -> np.ndarray:
            duals = flat.reshape(targets.shape)
            product = sparse @ (sparse.T @ duals) + lines.dense @ (duals.T @ lines.dense).T
            return product + duals.sum(axis=0) + slack * duals

        system = LinearOperator((targets.size,) * 2, similarity_times, dtype=np.float32)
        duals = cg(system, targets.ravel(), rtol=1e-3)[0].reshape(targets.shape)
        return cls(columns, sparse.T @ duals, lines.dense.T @ duals, duals.sum(axis=0))

    def probabilities(self, lines: Description) -> np.ndarray:
        rows = np.full(COLUMNS, -1, np.int32)
        rows[self.columns] = np.arange(len(self.columns))
        seen = csr_array(
            (lines.sparse.data, rows.take(lines.sparse.indices) + 1, lines.sparse.indptr),
            shape=(len(lines.dense), len(self.columns) + 1),
        )
        scores = seen @ np.pad(self.sparse, [(1, 0), (0, 0)]) + lines.dense @ self.dense + self.bias
        return softmax(SHARPNESS * scores.astype(np.float64), axis=1)


@dataclass(frozen=True)
class LineClassifier:
    """One word's senses, learned from labelled mentions.

    The mentions come from the model's corpus, or from `locate(model.vocabulary, contexts)`.
    """

    knowledge: WordKnowledge
    classes: np.ndarray
    """The distinct labels, sorted."""
    weights: Weights
    extra: Extra | None = None

    @classmethod
    def train(
        cls,
        knowledge: WordKnowledge,
        mentions: Mentions,
        labels: Sequence[str] | Sequence[int] | np.ndarray,
        extra: Extra | None = None,
    ) -> "LineClassifier":
        if len(labels) != len(mentions) or not len(labels):
            raise WsiError(
                f"There are {len(mentions)} lines and {len(labels)} labels. "
                "Give at least one line, and one label for each."
            )
        weights = Weights.fit(describe(knowledge, mentions, extra), np.asarray(labels))
        return cls(knowledge, np.unique(labels), weights, extra)

    def probabilities(self, mentions: Mentions) -> np.ndarray:
        """(mentions, classes). Each row depends on that mention alone."""
        found = np.empty((len(mentions), len(self.classes)))
        for batch in slices(len(mentions)):
            lines = describe(self.knowledge, mentions[batch], self.extra)
            found[batch] = self.weights.probabilities(lines)
        return found

    def predict(self, mentions: Mentions) -> np.ndarray:
        return self.classes[self.probabilities(mentions).argmax(axis=1)]
