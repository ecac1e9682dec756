"""Where shards of work run: on this machine's cores, or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from wsi_core.errors import LostCluster, MissingExtra, WsiError
from wsi_core.interpreter import tune_interpreter

_CONNECT_SECONDS = 4
_TASKS_ON_A_CLUSTER = 32
_BYTES_A_PROCESS = 800_000_000  # a laptop may have more cores than it has memory for


@dataclass(frozen=True)
class Workers:
    """Maps a function over tasks, yielding results in order.

    Callers cut their work into tasks by the data alone, and BLAS runs on one thread in each, so
    a result never depends on the number of workers.
    """

    count: int = 1
    cluster: Any = None  # a `distributed.Client`

    def threads[Task, Result](
        self, work: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """Work in this process's memory, which must release the GIL to gain from it."""
        with ThreadPoolExecutor(self.count) as pool:
            yield from _in_order(lambda task: pool.submit(work, task), tasks, 2 * self.count)

    def shards[Task, Result](
        self, work: Callable[[Task], Result], tasks: Sequence[Task], *, processes: bool = False
    ) -> Iterator[Result]:
        """Work that shares only files, and may be run twice, so that any machine can take it.

        `processes` says that it holds the GIL for long enough to be worth starting some.
        """
        if self.cluster is not None:
            futures = self.cluster.map(_on_one_core, [work] * len(tasks), tasks, pure=False)
            return (future.result() for future in futures)
        if processes and self.count > 1 and len(tasks) > 1:
            return self._processes(work, tasks, min(self.count, len(tasks)), len(tasks))
        return self.threads(work, tasks)

    def stream[Task, Result](
        self, work: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """As `shards` with processes, for more tasks than memory would hold at once."""
        if self.cluster is None:
            return self._processes(work, tasks, self.count, 2 * self.count)
        submit = partial(self.cluster.submit, _on_one_core, work, pure=False)
        return _in_order(submit, tasks, _TASKS_ON_A_CLUSTER)

    @staticmethod
    def _processes[Task, Result](
        work: Callable[[Task], Result], tasks: Iterable[Task], count: int, ahead: int
    ) -> Iterator[Result]:
        import psutil

        # Unlike multiprocessing, loky does not run the calling script again in each process.
        from joblib.externals.loky import ProcessPoolExecutor

        count = min(count, 1 + psutil.virtual_memory().available // _BYTES_A_PROCESS)
        alone = {"LOKY_MAX_CPU_COUNT": "1"}  # or each would start a thread on every core
        pool = ProcessPoolExecutor(count, initializer=_follow, initargs=(os.getpid(),), env=alone)
        try:
            yield from _in_order(partial(pool.submit, _on_one_core, work), tasks, ahead)
        finally:
            pool.shutdown(kill_workers=True)


def _in_order[Task](
    submit: Callable[[Task], Any], tasks: Iterable[Task], ahead: int
) -> Iterator[Any]:
    """`ahead` bounds memory, and the wait after a failure."""
    running: deque[Any] = deque()
    for task in tasks:
        running.append(submit(task))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _on_one_core[Task, Result](work: Callable[[Task], Result], task: Task) -> Result:
    with threadpool_limits(1):
        return work(task)


def _follow(parent: int) -> None:
    """End this worker when the process that started it is killed."""
    import signal
    import threading

    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    tune_interpreter()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def start_workers(
    count: int | None = None, scheduler: str | None = None, shared: Path | None = None
) -> Iterator[Workers]:
    """Use `count` cores (default: all), and the cluster at `scheduler`, which must see `shared`."""
    from joblib import cpu_count

    if count is not None and count < 1:
        raise WsiError(f"Cannot work with {count} workers. Ask for 1 or more.")
    with threadpool_limits(1):
        if scheduler is None:
            yield Workers(count or cpu_count())
            return
        with _connect(scheduler) as client, _explaining_loss(scheduler):
            if shared is not None and not all(client.run(Path.is_dir, shared).values()):
                raise WsiError(
                    f"The cluster's workers cannot see {shared}. "
                    "Use a folder that every machine mounts at the same path."
                )
            yield Workers(count or cpu_count(), client)


@contextmanager
def _explaining_loss(scheduler: str) -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm import CommClosedError

    try:
        yield
    except (CancelledError, ClosedClientError, CommClosedError, KilledWorker) as error:
        cause = "keeps losing workers" if isinstance(error, KilledWorker) else "no longer answers"
        raise LostCluster(
            f"The cluster at {scheduler} {cause}. Check its logs and its workers' memory. "
            "The same command, run again, goes on from its last finished stage."
        ) from error


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise MissingExtra.naming("--scheduler", "cluster") from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise WsiError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`, "
            "check the address, or leave out --scheduler to work on this machine."
        ) from None
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise WsiError(
            f"The scheduler at {scheduler} has no workers. Start some: dask worker {scheduler}"
        ) from None
    return client
