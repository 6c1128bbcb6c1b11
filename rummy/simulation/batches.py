"""Cut work into batches and run them, in order, on threads or on a cluster.

Batch boundaries depend on the work alone, so sums come out the same to the last digit however it is run.
"""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from rummy.core.machine import cores
from rummy.core.settings import WORKERS, is_on
from rummy.core.threads import on_threads
from rummy.game.player import Player
from rummy.simulation.cluster import check_client, on_cluster
from rummy.simulation.repeatability import RepeatabilityCheck, warn_unrepeatable

T = TypeVar("T")
BATCH_MICROSECONDS = 50_000  # short enough for Ctrl-C and the progress bar
LARGEST_BATCH = 2**13


@dataclass(frozen=True)
class ExecutionOptions:
    """Where games are played: on ``workers`` threads (None for all cores), or on a Dask client or scheduler address.

    ``rummy report`` passes its own choice to every notebook through the environment.
    """

    workers: int | None = None
    client: Any = None
    progress: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "progress", is_on("progress", self.progress))
        workers = os.environ.get("RUMMY_WORKERS") if self.workers is None else self.workers
        if workers is not None:
            object.__setattr__(self, "workers", WORKERS.read("workers", workers))
        if self.client is None:
            object.__setattr__(self, "client", os.environ.get("RUMMY_SCHEDULER"))
        else:
            check_client(self.client)

    @property
    def quiet(self) -> bool | None:
        """The value for tqdm's ``disable``. None shows a bar only in a terminal or a notebook."""
        return None if self.progress and "RUMMY_IN_REPORT" not in os.environ else True


@contextmanager
def progress_bar(total: int, unit: str, execution: ExecutionOptions) -> Iterator[Any]:
    """Yield a bar for about so much work. If less was needed it still ends full, or a notebook would leave it red."""
    from tqdm.auto import tqdm

    with tqdm(total=total, unit=f" {unit}", unit_scale=True, delay=1, leave=False, disable=execution.quiet) as bar:
        with suppress(GeneratorExit):
            yield bar
        bar.total = bar.n


def _in_this_thread(
    work: Callable[[range], T], batches: Iterable[range], players: Sequence[Player]
) -> Generator[T, None, None]:
    """Run Python strategies without threads, which would gain nothing, and warn if the run is not repeatable."""
    check = RepeatabilityCheck(players)
    with suppress(GeneratorExit):  # a run that is precise enough ends early
        for batch in batches:
            yield work(batch)
    warn_unrepeatable(check.problems())


def in_batches(
    work: Callable[[range], T],
    numbers: range,
    microseconds: float,
    execution: ExecutionOptions,
    players: Sequence[Player] = (),
) -> Generator[T, None, None]:
    """Yield ``work(batch)`` for each batch of the numbers, in order. One number takes about ``microseconds``."""
    size = max(1, min(LARGEST_BATCH, int(BATCH_MICROSECONDS / microseconds)))
    batches = (numbers[start : start + size] for start in range(0, len(numbers), size))
    if execution.client is not None:
        results = on_cluster(work, batches, execution.client, players)
    elif any(player.decisions for player in players):
        results = _in_this_thread(work, batches, players)
    else:
        results = on_threads(work, batches, min(execution.workers or cores(), -(-len(numbers) // size) or 1))
    with progress_bar(len(numbers), "games", execution) as bar, closing(results):
        for index, result in enumerate(results):
            bar.update(min(size, len(numbers) - index * size))
            yield result
