"""A training loop that goes on where it was stopped."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from wsi_core.storage.files import new_file

_SAVE_SECONDS = 120
_WARM_UP = 0.04  # of the steps
_COOL_DOWN = 0.6

log = logging.getLogger("training")


def save(value: Any, path: Path) -> None:
    with new_file(path) as file:
        torch.save(value, file)


def load(path: Path) -> Any:
    return torch.load(path, map_location=torch.get_default_device(), weights_only=True)


def mixed_precision() -> torch.autocast:
    return torch.autocast(torch.get_default_device().type, torch.bfloat16)


@contextmanager
def side_by_side() -> Iterator[Callable[..., Iterator[Any]]]:
    """A `map`. On a CPU, a task a core is quicker than every core on each task in turn."""
    if torch.get_default_device().type != "cpu":
        yield map
        return
    cores = torch.get_num_threads()
    torch.set_num_threads(1)
    pool = ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)  # or Ctrl-C would wait for every task
        torch.set_num_threads(cores)


def epochs(rows: np.ndarray, count: float, batch: int) -> np.ndarray:
    """(steps, batch): these rows, in a new order for each epoch."""
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(rows) for _ in range(int(count) + 1)])
    return order[: int(count * len(rows)) // batch * batch].reshape(-1, batch)


def train(
    checkpoint: Path,
    module: nn.Module,
    optimizers: Sequence[torch.optim.Optimizer],
    steps: int,
    loss_at: Callable[[int, int], torch.Tensor],
    parts: int = 1,
) -> None:
    """Leave `module` as it is after `steps`. Each step seeds its own random numbers.

    `loss_at(step, part)` gives the loss on one of a batch's `parts`, which run side by side.
    """
    trained = {name: p for name, p in module.named_parameters() if p.requires_grad}
    first = 0
    if checkpoint.exists():
        first, parameters, states = load(checkpoint)
        module.load_state_dict(parameters, strict=False)
        for optimizer, state in zip(optimizers, states, strict=True):
            optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    groups = [(group, group["lr"]) for each in optimizers for group in each.param_groups]
    saved, losses = time.monotonic(), list[float]()

    def learn(step: int, part: int) -> float:
        with mixed_precision():
            loss = loss_at(step, part)
        loss.backward()
        return loss.item()

    with side_by_side() if parts > 1 else nullcontext(map) as each:
        for step in range(first, steps):
            torch.manual_seed(step)
            done = (step + 0.5) / steps
            for group, rate in groups:
                group["lr"] = rate * min(done / _WARM_UP, 1, (1 - done) / _COOL_DOWN)
            module.zero_grad()
            losses += each(partial(learn, step), range(parts))
            list(each(lambda optimizer: optimizer.step(), optimizers))
            if time.monotonic() - saved > _SAVE_SECONDS or step == steps - 1:
                save((step + 1, trained, [o.state_dict()["state"] for o in optimizers]), checkpoint)
                log.info(
                    "%s: %d of %d, loss %.4f", checkpoint.stem, step + 1, steps, np.mean(losses)
                )
                saved, losses = time.monotonic(), []
