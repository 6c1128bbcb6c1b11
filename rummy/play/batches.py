"""Cut work into batches and run them, in order, on threads or on a cluster.

Batch boundaries depend on the work alone, so sums come out the same to the last digit however it is run.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeVar

from rummy._table import CANCELLED
from rummy._values import WORKERS

T = TypeVar("T")
BATCH_MICROSECONDS = 50_000  # short enough for Ctrl-C and the progress bar
LARGEST_BATCH = 2**13


@dataclass(frozen=True)
class Crew:
    """Who does the work: so many threads (None: all cores), or a Dask client or scheduler address."""

    workers: int | None = None
    client: Any = None
    progress: bool = True

    def __post_init__(self) -> None:
        if self.workers is not None:
            object.__setattr__(self, "workers", WORKERS.read("workers", self.workers))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(submit: Callable[[Any], Any], tasks: Iterable[Any], window: int) -> Iterator[Any]:
    """Results in order, with few enough tasks in flight that memory does not grow."""
    flying: deque[Any] = deque()
    try:
        for task in tasks:
            flying.append(submit(task))
            if len(flying) >= window:
                yield flying.popleft().result()
        while flying:
            yield flying.popleft().result()
    finally:
        for future in flying:
            future.cancel()


def _on_threads(work: Callable[[range], T], batches: Iterable[range], workers: int) -> Generator[T, None, None]:
    if workers == 1:
        yield from map(work, batches)
        return
    cancelled = threading.Event()
    with ThreadPoolExecutor(workers, initializer=CANCELLED.set, initargs=(cancelled,)) as pool:
        try:
            yield from in_order(lambda batch: pool.submit(work, batch), batches, 2 * workers)
        finally:
            cancelled.set()


def in_batches(
    work: Callable[[range], T], numbers: range, microseconds: float, crew: Crew, strategies: Iterable[Any] = ()
) -> Generator[T, None, None]:
    """``work(batch)`` for each batch of the numbers. ``microseconds`` is a guess at the cost of one number."""
    from tqdm.auto import tqdm

    size = max(1, min(LARGEST_BATCH, int(BATCH_MICROSECONDS / microseconds)))
    batches = (numbers[start : start + size] for start in range(0, len(numbers), size))
    if crew.client is not None:
        from rummy.play.cluster import on_cluster

        results = on_cluster(work, batches, crew.client, strategies)
    elif any(strategy._overridden() for strategy in strategies):
        results = _on_threads(work, batches, 1)  # Python code gains nothing from threads, and need not expect them
    else:
        results = _on_threads(work, batches, min(crew.workers or cores(), -(-len(numbers) // size) or 1))
    # The bar appears only for long work, and only in a terminal or a notebook.
    bar = tqdm(
        total=len(numbers),
        unit=" games",
        unit_scale=True,
        delay=1,
        leave=False,
        disable=None if crew.progress else True,
    )
    with closing(results), bar:
        for index, result in enumerate(results):
            bar.update(min(size, len(numbers) - index * size))
            yield result
