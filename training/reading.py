"""Read every sentence of a model ahead of `wsi pack`, on a GPU if there is one."""

import argparse
from collections.abc import Sequence
from functools import cache

import numpy as np
import torch

import wsi_core
from training.transformer import Transformer
from wsi_core.cli.output import progress_bars
from wsi_core.encoder import transformer as runtime
from wsi_core.encoder.checkpoint import read_checkpoint
from wsi_core.encoder.names import BUNDLED, Origin
from wsi_core.encoder.tuning import Tuning
from wsi_core.methods.meaning.reading import store_readings
from wsi_core.workers import start_workers

_TASK_SENTENCES = 20_000  # so that those of one length keep a GPU busy


class TorchReader(runtime.Transformer):
    """The bundled encoder, with its layers in PyTorch. It does not round to 8 bits."""

    def __init__(self) -> None:
        super().__init__(wsi_core.load_encoder().folder)
        origin = Origin.of(BUNDLED)
        assert origin.tuning and not isinstance(origin.base, str)
        tuning = Tuning.load(origin.tuning)
        checkpoint = tuning.applied_to(read_checkpoint(origin.base, BUNDLED))
        torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
        torch.set_float32_matmul_precision("high")
        self._network = Transformer(checkpoint, checkpoint.layers, frozen=0).requires_grad_(False)
        self._network.casings.copy_(torch.tensor(tuning.weights["casings"]))

    def batches(self, lengths: Sequence[int]) -> list[list[int]]:
        return [np.flatnonzero(np.equal(lengths, n)).tolist() for n in np.unique(lengths)]

    def pooled(self, *arrays: np.ndarray) -> list[np.ndarray]:
        network = self._network
        ids, casings, places, sees, probes = (
            torch.tensor(array, device=network.casings.device) for array in arrays
        )
        states = network.norm(network.pieces(ids) + network.positions[places])
        states += network.casings[casings]
        for layer in network.layers:
            states = layer(states, sees[:, None])
        return [(probes / probes.sum(2, keepdim=True).clip(1) @ states).cpu().numpy()]


@cache
def reader() -> TorchReader:
    return TorchReader()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.reading", description=__doc__)
    parser.add_argument("model")
    corpus = wsi_core.load(parser.parse_args().model).corpus
    from training.reading import reader  # by the name under which the workers find it

    with start_workers() as workers, progress_bars() as progress:
        store_readings(corpus.folder, corpus.postings, workers, progress, reader, _TASK_SENTENCES)


if __name__ == "__main__":
    main()
