"""Run batches on a Dask cluster. Dask is imported only when one is named."""

import pickle
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from rummy.core.errors import RummyError
from rummy.core.files import engine_fingerprint
from rummy.game.strategy import Strategy
from rummy.play.threads import in_order

T = TypeVar("T")
BATCHES_PER_TASK = 8


@contextmanager
def connected(client: Any) -> Iterator[Any]:
    """A client as it is, or one for this address."""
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
    with own:
        yield own


def _packed(work: Callable[[range], Any], strategies: Iterable[Strategy]) -> bytes:
    """Users' strategies travel as code, since the workers may not have their files."""
    import cloudpickle

    homes = {kind.__module__ for strategy in strategies for kind in strategy._own_classes() if hasattr(kind, "_game")}
    modules = [sys.modules[name] for name in homes - cloudpickle.list_registry_pickle_by_value() if name in sys.modules]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return cloudpickle.dumps(work)
    except (TypeError, pickle.PicklingError) as error:
        raise RummyError(f"A strategy cannot be sent to the cluster: {error}. Keep only plain data in it.") from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _run_task(work: bytes, batches: list[range], engine: str) -> list[Any]:
    if engine != engine_fingerprint():
        raise RummyError("A worker has another version of rummy-lab. Install the same one everywhere.")
    return list(map(pickle.loads(work), batches))


def on_cluster(
    work: Callable[[range], T], batches: Iterator[range], client: Any, strategies: Iterable[Strategy]
) -> Generator[T, None, None]:
    with connected(client) as cluster:
        packed, tasks = _packed(work, strategies), iter(lambda: list(islice(batches, BATCHES_PER_TASK)), [])
        try:
            cluster.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise RummyError("The cluster has no workers. Start some with: dask worker ADDRESS") from None
        window = 3 * sum(cluster.nthreads().values())
        for results in in_order(
            lambda task: cluster.submit(_run_task, packed, task, engine_fingerprint(), pure=False), tasks, window
        ):
            yield from results
