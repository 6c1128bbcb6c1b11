"""Run batches on a Dask cluster. Dask is imported only when one is named."""

import functools
import io
import logging
import os
import pickle
import socket
import sys
import time
from asyncio import CancelledError
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from itertools import islice
from math import inf
from typing import Any, NamedTuple, TypeVar

import numpy as np

from rummy.core.errors import RummyError, quoted
from rummy.core.files import engine_fingerprint
from rummy.game.fingerprint import Fingerprint, is_library
from rummy.game.local_imports import LocalImports
from rummy.game.player import Player
from rummy.simulation.repeatability import RepeatabilityCheck, warn_unrepeatable

T = TypeVar("T")
BATCHES_PER_TASK = 8
POLL_SECONDS, PATIENCE_SECONDS = 0.25, 60
_CACHED_FUNCTION = type(functools.cache(len))
_RESUME = "A run to a file goes on with --resume."


def check_client(client: Any) -> None:
    if not (isinstance(client, str) or hasattr(client, "nthreads")):
        raise RummyError(f"client must be a Dask client or a scheduler's address, not {quoted(client)}.")


@contextmanager
def connected(client: Any) -> Iterator[Any]:
    """Yield the given Dask client, or connect to the given address."""
    if not isinstance(client, str):
        yield client
        return
    try:
        from distributed import Client
    except ImportError:
        raise RummyError("A cluster needs Dask. Install it with: pip install distributed") from None
    try:
        own = Client(client, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RummyError(f"No Dask scheduler answers at {client} ({error}). Start one with: dask scheduler") from None
    log = logging.getLogger("distributed.client")  # it would put tracebacks before our own message
    usual, log.disabled = log.disabled, True
    try:
        with own:
            yield own
    finally:
        log.disabled = usual


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _pickle_work(work: Callable[[range], Any], players: Sequence[Player]) -> bytes:
    """Pickle users' strategies and measures by value, with the modules they use, since a worker's files may differ."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, thing: Any) -> Any:
            """A function under ``functools.cache`` would be sent by its name alone."""
            if isinstance(thing, _CACHED_FUNCTION) and not is_library(thing.__module__):
                return _cached, (thing.__wrapped__, thing.cache_parameters())
            return super().reducer_override(thing)

    own = [each for each in players if each.is_custom]
    fingerprints = [Fingerprint(work), *(each.fingerprint for each in own)]
    late = fingerprints[0].late  # a strategy from a file carries its own
    used = {name for fingerprint in fingerprints for name in fingerprint.modules}
    names = used - cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[name] for name in names if name in sys.modules]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        Pickler(packed := io.BytesIO()).dump((work, own, LocalImports(modules=late) if late else nullcontext()))
        return packed.getvalue()
    except (TypeError, pickle.PicklingError) as error:
        raise RummyError(
            f"A strategy cannot be sent to the cluster: {error}. Keep only plain data in it and in its modules."
        ) from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


class _TaskResult(NamedTuple):
    results: list[Any]
    problems: list[str]
    worker: tuple[str, int]
    first_batch: range


def _alike(here: Any, there: Any) -> bool:
    """Return whether two results of a batch are equal, but for the last bits of sums, which depend on the processor."""
    if isinstance(here, dict):
        return here.keys() == there.keys() and all(_alike(here[key], there[key]) for key in here)
    if isinstance(here, list | tuple):
        return len(here) == len(there) and all(map(_alike, here, there))
    if isinstance(here, float) or (isinstance(here, np.ndarray) and here.dtype.kind == "f"):
        return np.shape(here) == np.shape(there) and np.allclose(here, there, rtol=1e-9, atol=1e-6, equal_nan=True)
    return bool(np.array_equal(here, there) if isinstance(here, np.ndarray) else here == there)


def _run_task(work: bytes, batches: list[range], engine: str) -> _TaskResult:
    if engine != engine_fingerprint():
        raise RummyError("A worker has another version of rummy-lab. Install the same one everywhere.")
    try:
        play, players, imports = pickle.loads(work)
    except Exception as error:
        raise RummyError(f"A worker cannot load the work: {error}. Install the same packages everywhere.") from None
    with imports:
        check = RepeatabilityCheck(players)
        return _TaskResult(list(map(play, batches)), check.problems(), (socket.gethostname(), os.getpid()), batches[0])


class _WorkerMonitor:
    """Counts the cluster's threads at intervals, and gives up if it has none for too long."""

    def __init__(self, cluster: Any) -> None:
        self._cluster, self._threads, self._warned = cluster, 0, False
        self._counted, self._seen = -inf, time.monotonic()

    def threads(self) -> int:
        if (now := time.monotonic()) - self._counted >= POLL_SECONDS:
            self._threads, self._counted = sum(self._cluster.nthreads().values()), now
            if self._threads:
                self._seen, self._warned = now, False
            elif now - self._seen > PATIENCE_SECONDS:
                raise RummyError(f"The cluster has no workers. Start some with: dask worker ADDRESS. {_RESUME}")
            elif now - self._seen > PATIENCE_SECONDS / 20 and not self._warned:
                self._warned = True
                print(f"The cluster has no workers. Waiting up to {PATIENCE_SECONDS} s for one.", file=sys.stderr)
        return self._threads


def _completed_futures(cluster: Any, submit: Callable[[Any], Any], tasks: Iterator[Any]) -> Generator[Any, None, None]:
    """Submit the tasks a few at a time, and yield their futures in order as they complete."""
    pending: deque[Any] = deque()
    workers = _WorkerMonitor(cluster)
    try:
        while True:
            pending.extend(map(submit, islice(tasks, max(3 * max(workers.threads(), 1) - len(pending), 0))))
            if not pending:
                return
            with suppress(TimeoutError):
                pending[0].exception(timeout=POLL_SECONDS)
            if pending[0].done():
                yield pending.popleft()
    finally:
        with suppress(Exception):  # the scheduler may be gone
            if pending and cluster.status == "running":
                cluster.cancel(list(pending))


def on_cluster(
    work: Callable[[range], T], batches: Iterator[range], client: Any, players: Sequence[Player]
) -> Generator[T, None, None]:
    """Yield ``work(batch)`` for each batch, in order, computed on the cluster."""
    with connected(client) as cluster:
        packed, tasks = _pickle_work(work, players), iter(lambda: list(islice(batches, BATCHES_PER_TASK)), [])
        futures = _completed_futures(
            cluster, lambda task: cluster.submit(_run_task, packed, task, engine_fingerprint(), pure=False), tasks
        )
        warned: set[str] = set()
        checked: set[tuple[str, int]] = set()
        with closing(futures):
            while outcome := _next_outcome(futures):
                warn_unrepeatable(set(outcome.problems) - warned)
                warned.update(outcome.problems)
                # A strategy may read files or environment variables in play, which are not sent with it.
                if any(player.decisions for player in players) and not warned and outcome.worker not in checked:
                    checked.add(outcome.worker)
                    if not _alike(work(outcome.first_batch), outcome.results[0]):
                        raise RummyError(
                            f"A strategy plays otherwise on {outcome.worker[0]} than here. Load the files and the "
                            "environment variables that it needs in __init__, and take random numbers from view.random."
                        )
                yield from outcome.results


def _next_outcome(futures: Iterator[Any]) -> Any:
    try:
        future = next(futures, None)
        return future and future.result()
    except (RummyError, MemoryError):
        raise
    except (Exception, CancelledError) as error:  # Dask raises many kinds of error for a lost cluster
        cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}"
        raise RummyError(f"The cluster failed or its scheduler is gone ({cause}). Start it again. {_RESUME}") from error
