"""Tuning a large model on labelled lines. Its lower layers are frozen, so they run only once."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training.bank import filled, mapped
from training.labelled import Sentence
from training.objective import Labels, Objective, Weights
from training.rows import ROW, Rows, pack
from training.selection import is_labelled
from training.steps import epochs, mixed_precision, train
from training.transformer import Dense, Transformer
from training.tuned import WIDTH, Tuned
from training.wordnet import WordNet
from wsi_core.encoder.checkpoint import download, read_checkpoint
from wsi_core.encoder.pieces import Splitter

_FROZEN = 8
_DEPTHS = (8, 10, 12)
_RANK = 32
_DROPOUT = 0.2
_HEAD_STEPS, _HEAD_BATCH = 1000, 640  # words
_BATCH = 40  # rows


@dataclass(frozen=True)
class Bank:
    """Files of bfloat16 numbers: each row's frozen states, and each word's latest features.

    A word is compared with other mentions of its lemma as they were last seen. So every label
    in a line counts, where batches of one lemma would read a whole line for each.
    """

    lower: torch.Tensor
    features: torch.Tensor

    @classmethod
    def filled(cls, folder: Path, model: Tuned, rows: Rows) -> "Bank":
        shapes = {
            "lower": (len(rows), ROW, model.transformer.casings.shape[1]),
            "features": (rows.word_count, model.head.in_features),
        }
        bank = cls(*(mapped(folder / f"{name}.bin", shape) for name, shape in shapes.items()))

        def fill(part: slice) -> None:
            batch = rows.batch(part)
            bank.lower[part] = lower = model.transformer.lower(batch)
            bank.store(batch.words, model.features(batch, lower))

        filled(folder / "bank.json", rows, fill)
        return bank

    def store(self, words: torch.Tensor, features: torch.Tensor) -> None:
        self.features[words.cpu()] = features.detach().to(self.features)

    def of(self, words: torch.Tensor) -> torch.Tensor:
        return self.features[words.cpu()].to(words.device)


def adapted(base: str) -> Tuned:
    """A published model with fresh adapters on its upper layers. Only what is new can learn."""
    torch.manual_seed(0)
    checkpoint = read_checkpoint(download(base), base)
    transformer = Transformer(checkpoint, checkpoint.layers, _FROZEN).requires_grad_(False)
    for part in transformer.layers.modules():
        if isinstance(part, Dense):
            part.bfloat16()
    for part in transformer.layers[_FROZEN:].modules():
        if isinstance(part, Dense):
            part.adapt(_RANK)
    transformer.casings.requires_grad_()
    return Tuned(transformer, _DEPTHS)


def tune(
    base: str,
    lines: Sequence[Sentence],
    wordnet: WordNet,
    glosses: torch.Tensor,
    passes: float,
    folder: Path,
) -> Tuned:
    """First the head alone, which takes seconds; then the adapters too."""
    folder.mkdir(parents=True, exist_ok=True)
    rows, tokens = pack(lines, Splitter(download(base)), is_labelled)
    model = adapted(base)
    with mixed_precision():
        model.standardise(rows.batch(slice(64)))
    bank, labels = Bank.filled(folder, model, rows), Labels(tokens, wordnet, Weights())
    objective = Objective(labels, glosses, WIDTH, Weights())
    both = nn.ModuleList([model, objective])

    def loss(words: torch.Tensor, features: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        outputs = model(functional.dropout(features, _DROPOUT))
        return objective(words, *outputs, weights, lambda others: model(bank.of(others))[0])

    def head_loss(*_: int) -> torch.Tensor:
        words = labels.drawn(_HEAD_BATCH)
        return loss(words, bank.of(words), torch.ones(len(words)))

    order = epochs(np.arange(len(rows)), passes, _BATCH)

    def adapter_loss(step: int, _: int) -> torch.Tensor:
        batch = rows.batch(order[step])
        lower = bank.lower[torch.from_numpy(order[step])].to(batch.ids.device)
        features = model.features(batch, lower)
        bank.store(batch.words, features)
        return loss(batch.words, features, labels.weights[batch.words])

    heads = [*model.head.parameters(), *objective.parameters()]
    adapters = [part for part in model.transformer.parameters() if part.requires_grad]
    optimizer = torch.optim.AdamW(heads, 1e-3, weight_decay=0.1, fused=True)
    train(folder / "head.pt", both, [optimizer], _HEAD_STEPS, head_loss)
    groups = [{"params": heads, "lr": 1.5e-4}, {"params": adapters, "lr": 1e-3}]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.1, fused=True)
    train(folder / "adapters.pt", both, [optimizer], len(order), adapter_loss)
    return model.requires_grad_(False)
