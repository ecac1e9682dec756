"""A transformer with a head that gives each marked word a sense vector and word class scores."""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn import functional

from training.rows import Batch
from training.transformer import Transformer
from wsi_core.encoder.word_classes import WORD_CLASSES

WIDTH = 256


class Tuned(nn.Module):
    mean: torch.Tensor  # with `spread`, it standardises the features
    spread: torch.Tensor

    def __init__(self, transformer: Transformer, depths: Sequence[int]) -> None:
        """The head reads the states after each of `depths` layers."""
        super().__init__()
        self.transformer, self.depths = transformer, depths
        size = len(depths) * transformer.casings.shape[1]
        self.head = nn.Linear(size, WIDTH + len(WORD_CLASSES))
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("spread", torch.ones(size))

    def features(self, batch: Batch, lower: torch.Tensor | None = None) -> torch.Tensor:
        lower = self.transformer.lower(batch) if lower is None else lower
        states = self.transformer.upper(batch, lower)
        read = torch.cat([states[depth - self.transformer.frozen] for depth in self.depths], 1)
        return (batch.pooled(read) - self.mean) / self.spread

    def standardise(self, batch: Batch) -> None:
        with torch.no_grad():
            self.spread, self.mean = torch.std_mean(self.features(batch), 0)

    def forward(self, features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        vectors, class_scores = self.head(features).float().split([WIDTH, len(WORD_CLASSES)], -1)
        return functional.normalize(vectors, dim=-1), class_scores
