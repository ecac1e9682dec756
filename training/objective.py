"""A teacher's aims: equal senses together, each near its definition; and word classes."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training.labelled import Token
from training.wordnet import WordNet

_MOST_SYNSETS = 4  # that one dictionary sense stands for
_MOST_RIVALS = 32  # senses of a lemma


@dataclass(frozen=True)
class Weights:
    partners: int = 6
    pair_sharpness: float = 8.0
    definition_sharpness: float = 16.0
    own_definitions: float = 0.7  # against the lemma's other senses
    all_definitions: float = 0.5  # against those of every word in the batch
    word_class: float = 1.0
    one_sense: float = 0.4
    balance: float = 0.5  # 0 takes senses as often as they occur, and 1 equally often


def _numbered(keys: Iterable[Hashable]) -> torch.Tensor:
    """Equal keys get equal numbers, and an empty key gets -1."""
    numbers: dict[Hashable, int] = {}
    return torch.tensor([numbers.setdefault(key, len(numbers)) if key else -1 for key in keys])


def _padded(rows: Iterable[Sequence[int]], size: int) -> torch.Tensor:
    return torch.tensor([[*row[:size], *[-1] * (size - len(row))] for row in rows])


class Labels:
    """The labels of the marked words as tensors, with -1 for none."""

    def __init__(self, tokens: Sequence[Token], wordnet: WordNet, weights: Weights) -> None:
        self.word_classes = torch.tensor([token.word_class for token in tokens])
        self.lemmas = _numbered(token.lemma for token in tokens)
        self.entries = _numbered(token.entry for token in tokens)
        self.synsets = _padded(([s.number for s in t.synsets] for t in tokens), _MOST_SYNSETS)
        self.fields = torch.tensor([t.synsets[0].field if t.synsets else -1 for t in tokens])
        lemmas = dict.fromkeys(token.lemma for token in tokens if token.lemma)
        self.rivals = _padded(
            ([s.number for s in wordnet.by_lemma.get(lemma, ())] for lemma in lemmas), _MOST_RIVALS
        )
        senses = _numbered(t.lemma and (t.lemma, t.entry or t.synsets[0].number) for t in tokens)
        self.weights = _sense_weights(
            self.lemmas.cpu().numpy() + 1, senses.cpu().numpy() + 1, weights
        )
        self._order = self.lemmas.argsort(stable=True)
        self._cumulative = self.weights[self._order].double().cumsum(0)
        self._totals = torch.bincount(self.lemmas + 1, self.weights.double())

    def drawn(self, count: int) -> torch.Tensor:
        """Words with a sense, by weight, and a few with a word class."""
        return torch.multinomial(self.weights + 0.3 * (self.word_classes >= 0), count, True)

    def partners(self, words: torch.Tensor, count: int) -> torch.Tensor:
        """(words, count): mentions of the same lemma, drawn by weight."""
        lemmas = self.lemmas[words, None] + 1
        back = torch.rand(len(words), count).clamp(1e-3, 1 - 1e-3) * self._totals[lemmas]
        return self._order[
            torch.searchsorted(self._cumulative, self._totals.cumsum(0)[lemmas] - back)
        ]

    def sameness(self, first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
        """From 0 for two senses to 1 for one, or NaN if the labels cannot tell.

        The dictionary's senses decide, and WordNet's finer ones shade the answer.
        """
        ours, theirs = self.synsets[first], self.synsets[second]
        shared = ((ours[..., None] == theirs[..., None, :]) & (ours[..., None] >= 0)).any((-1, -2))
        in_wordnet = (ours[..., 0] >= 0) & (theirs[..., 0] >= 0)
        in_dictionary = (self.entries[first] >= 0) & (self.entries[second] >= 0)
        by_dictionary = torch.where(
            self.entries[first] == self.entries[second],
            1 - 0.15 * (in_wordnet & ~shared),
            0.3 * shared,
        )
        by_wordnet = torch.where(shared, 1, 0.3 * (self.fields[first] == self.fields[second]))
        known = torch.where(in_wordnet, by_wordnet, torch.nan)
        return torch.where(in_dictionary, by_dictionary, known).where(first != second, torch.nan)


def _sense_weights(lemmas: np.ndarray, senses: np.ndarray, weights: Weights) -> torch.Tensor:
    """A lemma weighs the root of its count, so that "be" and "have" do not teach everything."""
    uses = np.bincount(lemmas)[lemmas]
    shares = np.bincount(senses)[senses] ** -weights.balance
    shares /= np.bincount(lemmas, shares)[lemmas]
    is_alone = np.bincount(senses)[senses] == uses
    result = shares * np.minimum(uses, 400) ** 0.6 * np.where(is_alone, weights.one_sense, 1)
    result *= lemmas > 0
    return torch.tensor(result / result[lemmas > 0].mean(), dtype=torch.float32)


class Objective(nn.Module):
    def __init__(self, labels: Labels, glosses: torch.Tensor, width: int, weights: Weights) -> None:
        super().__init__()
        self.labels, self.glosses, self.weights = labels, glosses, weights
        self.gloss_map = nn.Linear(glosses.shape[1], width)

    def forward(
        self,
        words: torch.Tensor,
        vectors: torch.Tensor,
        class_scores: torch.Tensor,
        weights: torch.Tensor,
        vectors_of: Callable[[torch.Tensor], torch.Tensor],
    ) -> torch.Tensor:
        classes = self.labels.word_classes[words]
        loss = self.weights.word_class * functional.cross_entropy(
            class_scores, classes, ignore_index=-1, reduction="sum"
        )
        has_sense = self.labels.lemmas[words] >= 0
        sensed, vectors = words[has_sense], vectors[has_sense]
        each = self._pair_loss(sensed, vectors, vectors_of) + self._definition_loss(sensed, vectors)
        return (loss + (each * weights[has_sense]).sum()) / len(words)

    def _pair_loss(
        self,
        words: torch.Tensor,
        vectors: torch.Tensor,
        vectors_of: Callable[[torch.Tensor], torch.Tensor],
    ) -> torch.Tensor:
        partners = self.labels.partners(words, self.weights.partners)
        wanted = self.labels.sameness(words[:, None], partners)
        cosines = (vectors[:, None] * vectors_of(partners)).sum(-1)
        losses = functional.binary_cross_entropy_with_logits(
            self.weights.pair_sharpness * (cosines - 0.5), wanted.nan_to_num(), reduction="none"
        )
        return (losses * ~wanted.isnan()).mean(1)

    def _definition_loss(self, words: torch.Tensor, vectors: torch.Tensor) -> torch.Tensor:
        right, rivals = self.labels.synsets[words], self.labels.rivals[self.labels.lemmas[words]]
        rivals = rivals.masked_fill((rivals[:, :, None] == right[:, None]).any(2), -1)
        listed = torch.cat([right, rivals], 1)
        synsets, columns = listed.clamp(0).unique(return_inverse=True)
        places = functional.normalize(self.gloss_map(self.glosses[synsets]).float(), dim=1)
        scores = (self.weights.definition_sharpness * vectors @ places.T).float()
        own = scores.gather(1, columns).masked_fill(listed < 0, -1e4)
        hit = own[:, :_MOST_SYNSETS].logsumexp(1)
        loss = self.weights.own_definitions * (own.logsumexp(1) - hit)
        loss += self.weights.all_definitions * (scores.logsumexp(1) - hit)
        return loss * (right[:, 0] >= 0)
