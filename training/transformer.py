"""BERT's architecture over packed rows, with the parts named as the runtime names them."""

import torch
from torch import nn
from torch.nn import functional

from training.rows import Batch
from wsi_core.encoder.checkpoint import Checkpoint
from wsi_core.encoder.pieces import CASINGS

DENSE_PARTS = ("query", "key", "value", "attended", "widen", "narrow")


class Dense(nn.Linear):
    """With a `rank`, the weight is frozen and a product of two thin matrices is added (LoRA)."""

    def adapt(self, rank: int) -> None:
        self.down = nn.Parameter(torch.randn(rank, self.in_features) / self.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(self.out_features, rank))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        result = super().forward(states)
        return result + states @ self.down.T @ self.up.T if hasattr(self, "up") else result


class Layer(nn.Module):
    def __init__(self, checkpoint: Checkpoint, number: int) -> None:
        super().__init__()
        prefix = f"{number}."
        weights = {
            name.removeprefix(prefix): torch.tensor(values)
            for name, values in checkpoint.weights.items()
            if name.startswith(prefix)
        }
        wide, width = weights["widen.weight"].shape
        self.heads = checkpoint.heads
        self.query, self.key, self.value, self.attended = (Dense(width, width) for _ in range(4))
        self.widen, self.narrow = Dense(width, wide), Dense(wide, width)
        self.attended_norm = nn.LayerNorm(width, checkpoint.epsilon)
        self.narrow_norm = nn.LayerNorm(width, checkpoint.epsilon)
        self.load_state_dict(weights)

    def attend(self, states: torch.Tensor, sees: torch.Tensor) -> torch.Tensor:
        query, key, value = (
            part(states).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        scores = query @ key.mT * query.shape[-1] ** -0.5
        mixed = scores.masked_fill(~sees, -1e4).softmax(-1).to(value.dtype) @ value
        return mixed.transpose(1, 2).flatten(2)

    def digest(self, states: torch.Tensor, attention: torch.Tensor) -> torch.Tensor:
        states = self.attended_norm(states + self.attended(attention))
        return self.narrow_norm(states + self.narrow(functional.gelu(self.widen(states))))

    def forward(self, states: torch.Tensor, sees: torch.Tensor) -> torch.Tensor:
        return self.digest(states, self.attend(states, sees))


class Transformer(nn.Module):
    """The first `frozen` layers stay as they were published. Casing enters above them."""

    def __init__(self, checkpoint: Checkpoint, layers: int, frozen: int) -> None:
        super().__init__()
        table = {
            name.removeprefix("embeddings."): torch.tensor(values)
            for name, values in checkpoint.weights.items()
            if name.startswith("embeddings.")
        }
        width = table["word_embeddings.weight"].shape[1]
        self.pieces = nn.Embedding.from_pretrained(table["word_embeddings.weight"], sparse=True)
        segment = table.get("token_type_embeddings.weight", torch.zeros(1))[0]  # ours has none
        self.positions = nn.Parameter(table["position_embeddings.weight"][:64] + segment)
        self.norm = nn.LayerNorm(width, checkpoint.epsilon)
        self.norm.load_state_dict({part: table[f"LayerNorm.{part}"] for part in ("weight", "bias")})
        self.casings = nn.Parameter(torch.zeros(len(CASINGS), width))
        self.layers = nn.ModuleList(Layer(checkpoint, number) for number in range(layers))
        self.frozen = frozen

    def lower(self, batch: Batch) -> torch.Tensor:
        """(rows, ROW, width) after the frozen layers."""
        states = self.norm(self.pieces(batch.ids) + self.positions[batch.positions]).bfloat16()
        for layer in self.layers[: self.frozen]:
            states = layer(states, _sees(batch))
        return states

    def upper(self, batch: Batch, states: torch.Tensor) -> list[torch.Tensor]:
        """(pieces of marked words, width) from `lower` and from each layer above it."""
        seen = [states.flatten(0, 1)[batch.pieces]]
        states = states + functional.embedding(batch.casings, self.casings).bfloat16()
        *middle, last = self.layers[self.frozen :]
        for layer in middle:
            states = layer(states, _sees(batch))
            seen.append(states.flatten(0, 1)[batch.pieces])
        attention = last.attend(states, _sees(batch))
        # Only the marked words go on. Rounding their number up keeps the shapes few.
        pieces = functional.pad(batch.pieces, (0, -len(batch.pieces) % 128))
        states = last.digest(states.flatten(0, 1)[pieces], attention.flatten(0, 1)[pieces])
        return [*seen, states[: len(batch.pieces)]]


def _sees(batch: Batch) -> torch.Tensor:
    """A piece attends to its own line alone."""
    return (batch.lines[:, :, None] == batch.lines[:, None])[:, None]
