"""The loop: the network plays and labels on some threads while it is fitted on this one."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from rummy.core.errors import RummyError
from rummy.game.networks import TRAINING_SEEDS, Network
from rummy.game.player import Player
from rummy.hula.bots.strategies import Beginner, Counter, Hoarder, Steady
from rummy.hula.master.strategy import Master
from rummy.hula.master.training.batches import TrainingBatch, joined, play_batch
from rummy.hula.master.training.fitting import Fit
from rummy.rules.definitions import HulaRules

_TABLES, _ROWS = 12, 2000  # in each round: tables played, and moves labelled at each
_REPLAY_ROUNDS = 200  # rounds kept in the replay buffer


class Schedule(NamedTuple):
    """``batches`` grow from the first size to the second, which does what a falling ``rate`` would."""

    rounds: int
    rate: float = 3e-4
    batches: tuple[int, int] = (500, 2000)
    masters: float = 0.3  # the share of tables at which all are masters; they cost four times as much
    samples: tuple[int, int] = (6, 3)  # for each move, at other tables and at those. A new position teaches more.
    frozen: Network | None = None  # the other masters play with this, and do not learn


def _others(rules: HulaRules, schedule: Schedule, network: Network, rng: np.random.Generator) -> list[Player]:
    master, others = Player(Master(), schedule.frozen or network), rules.players - 1
    if rng.random() < schedule.masters:
        return [master] * others
    if rng.random() < 0.75:
        return [Player(Steady())] * others
    field = [master, *(Player(bot()) for bot in (Steady, Counter, Beginner, Hoarder))]
    return [field[rng.integers(len(field))] for _ in range(others)]


def follow(
    schedule: Schedule,
    family: str,
    start: Network | None,
    rules: Callable[[np.random.Generator], HulaRules],
    seed: int,
    workers: int,
) -> Iterator[Network]:
    """Train, yielding the network after each round. ``rules`` picks each table's. Workers change only the time."""
    rng, fit = np.random.default_rng(seed), Fit(family, start, schedule.rate, seed)
    replay_buffer: deque[TrainingBatch] = deque(maxlen=_REPLAY_ROUNDS * _TABLES)

    def start_tables(network: Network) -> list[Future[TrainingBatch]]:
        tables = [(each := rules(rng), _others(each, schedule, network, rng)) for _ in range(_TABLES)]
        futures = []
        for each, others in tables:
            samples = schedule.samples[all(player.network for player in others)]
            deals = TRAINING_SEEDS + int(rng.integers(2**60))
            futures.append(pool.submit(play_batch, each, network, others, samples, _ROWS, deals))
        return futures

    pool = ThreadPoolExecutor(workers)
    try:
        playing = start_tables(fit.network)
        for done in range(schedule.rounds):
            played, playing = playing, start_tables(fit.network)
            fresh = [future.result() for future in played]
            if not any(len(each.sizes) for each in fresh):
                raise RummyError("Under these rules a player never has a choice to make, so there is nothing to train.")
            again = [replay_buffer[place] for place in rng.permutation(len(replay_buffer))[: min(done, 2 * _TABLES)]]
            replay_buffer.extend(fresh)
            batch = round(np.geomspace(*schedule.batches, schedule.rounds)[done])
            with threadpool_limits(1):
                fit.learn(joined(fresh + again, rng), batch, min(0.25 + done / 8, 60))
            yield fit.network
    finally:
        pool.shutdown(cancel_futures=True)
