"""The loop: the network plays and labels on some threads while it is fitted on this one."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from rummy.hula.bots.strategies import Beginner, Counter, Hoarder, HulaStrategy, Steady
from rummy.hula.master.networks import TRAINING_SEEDS, Network
from rummy.hula.master.strategy import Master
from rummy.hula.master.training.batches import TrainingBatch, joined, play_batch
from rummy.hula.master.training.fitting import Fit
from rummy.rules.definitions import HulaRules

_TABLES, _ROWS = 12, 2000  # in each round: tables played, and moves labelled at each
_REMEMBERED = 200  # rounds whose lessons are gone over again
_FIELDS = (Master, Steady, Counter, Beginner, Hoarder)


class Schedule(NamedTuple):
    """``batches`` grow from the first size to the second, which does what a falling ``rate`` would."""

    rounds: int
    rate: float = 3e-4
    batches: tuple[int, int] = (500, 2000)
    masters: float = 0.3  # the share of tables at which all are masters; they cost four times as much
    samples: tuple[int, int] = (6, 3)  # for each move, at other tables and at those. A new position teaches more.


def _others(rules: HulaRules, masters: float, luck: np.random.Generator) -> list[HulaStrategy]:
    if luck.random() < masters:
        return [Master()] * (rules.players - 1)
    if luck.random() < 0.75:
        return [Steady()] * (rules.players - 1)
    return [_FIELDS[luck.integers(len(_FIELDS))]() for _ in range(rules.players - 1)]


def follow(
    schedule: Schedule,
    family: str,
    start: Network | None,
    rules: Callable[[np.random.Generator], HulaRules],
    seed: int,
    workers: int,
) -> Iterator[Network]:
    """The network after each round. ``rules`` picks those of a table. The number of workers changes only the time."""
    luck, fit = np.random.default_rng(seed), Fit(family, start, schedule.rate, seed)
    remembered: deque[TrainingBatch] = deque(maxlen=_REMEMBERED * _TABLES)

    def set_tables(network: Network) -> list[Future[TrainingBatch]]:
        tables = [(each := rules(luck), _others(each, schedule.masters, luck)) for _ in range(_TABLES)]
        lessons = []
        for each, others in tables:
            samples = schedule.samples[all(isinstance(bot, Master) for bot in others)]
            deals = TRAINING_SEEDS + int(luck.integers(2**60))
            lessons.append(pool.submit(play_batch, each, network, others, samples, _ROWS, deals))
        return lessons

    pool = ThreadPoolExecutor(workers)
    try:
        playing = set_tables(fit.network)
        for done in range(schedule.rounds):
            played, playing = playing, set_tables(fit.network)
            fresh = [future.result() for future in played]
            again = [remembered[place] for place in luck.permutation(len(remembered))[: min(done, 2 * _TABLES)]]
            remembered.extend(fresh)
            batch = round(np.geomspace(*schedule.batches, schedule.rounds)[done])
            with threadpool_limits(1):
                fit.learn(joined(fresh + again, luck), batch, min(0.25 + done / 8, 60))
            yield fit.network
    finally:
        pool.shutdown(cancel_futures=True)
