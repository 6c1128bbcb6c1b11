"""Run batches on this machine's threads."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
# Set in each worker thread. Long work checks it, so that Ctrl-C need not wait for a whole batch.
CANCELLED: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)


def _in_order(submit: Callable[[Any], Any], tasks: Iterable[Any], window: int) -> Iterator[Any]:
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


def on_threads(work: Callable[[range], T], batches: Iterable[range], workers: int) -> Generator[T, None, None]:
    if workers == 1:
        yield from map(work, batches)
        return
    cancelled = threading.Event()
    with ThreadPoolExecutor(workers, initializer=CANCELLED.set, initargs=(cancelled,)) as pool:
        try:
            yield from _in_order(lambda batch: pool.submit(work, batch), batches, 2 * workers)
        finally:
            cancelled.set()
