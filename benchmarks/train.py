"""Train the networks that Hula's ``master`` ships with, and write them to data/master.

python -m benchmarks.train [table] [win] [paying]

Each goes on from its family's first network. Fitting is in floating point, so another processor or release of NumPy
gives other weights of the same strength.

It takes about an hour, from fixed seeds. The first networks had learnt in the same way from nothing, mostly against
steady players and other masters. Covering every legal rule has a price under ordinary ones: beside the first networks,
these give up about a tenth of a point at four seats and up to a point at two.

There are about a thousand inputs, most of them zero at any time. They describe each card left in the hand and its
prospects, what each draw would do, what the table has room for, what each opponent holds, threw, took and passed up,
and the rules. No input names a suit. The hidden layers have 128, 64 and 32 units.

The network plays games. At a choice, its best move and a few rivals are played to the end of the round against the real
hands and a few cuts of the stock. The labels are only the differences between those moves' payoffs. scikit-learn's
``MLPRegressor`` learns them, while the newest network plays the next games.

Some tables have the family's usual preset, and the rest have random rules. Before each stage, ``optimise`` searches for
the rules under which the network is furthest behind a simple bot. A quarter of the random tables are then drawn near
those.
"""

import sys
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

import rummy
from benchmarks.rule_space import SPACE, any_rules, varied
from benchmarks.shipping import ship
from rummy.game.networks import TRAINING_SEEDS, Network, named
from rummy.game.player import Player
from rummy.hula import Master
from rummy.hula.master.buffers import LAYERS
from rummy.hula.master.networks import FAMILIES
from rummy.hula.master.training.loop import Schedule, follow
from rummy.rules.definitions import HulaRules

# For each family: its first network, its home table, and for each stage the share of tables at home and the schedule.
PLANS: dict[str, tuple[str, dict[str, Any], list[tuple[float, Schedule]]]] = {
    "table": (
        "table-148cdf4a",
        {"extends": "hula"},
        [
            (0.2, Schedule(100, 5e-4, (500, 1000), 0.1)),
            (0.4, Schedule(120, 4e-4, (1000, 2000), 0.15)),
            (0.6, Schedule(260, 3e-4, (2000, 4000), 0.2)),
        ],
    ),
    "win": (
        "win-9c201151",
        {"extends": "hula-casual", "players": 2},
        [(0.1, Schedule(60, 5e-4, (500, 1000), 0.15)), (0.2, Schedule(100, 4e-4, (1000, 3000), 0.25))],
    ),
    "paying": (
        "paying-153f28e4",
        {"extends": "hula-places"},
        [(0.1, Schedule(100, 5e-4, (500, 1000), 0.1)), (0.15, Schedule(150, 4e-4, (1000, 3000), 0.2))],
    ),
}
_SEARCH_GAMES = 100_000
# Kinds of table that the paying stakes' network learns slowly. In its last stage they are half of all tables.
HARD: list[dict[str, Any]] = [
    {"players": 6, "hand_size": 8},
    {"players": 6, "hand_size": 8, "stakes": "places"},
    {"players": 5, "hand_size": 10},
    {"high_hand": 50, "special_multiplier": 20},
    {"players": 2, "hand_size": 10, "high_hand": 60, "special_multiplier": 8},
    {"stop_below": 50, "failed_stop_multiplier": 8},
]


def _shortfall(games: pd.DataFrame) -> pd.Series:
    return -games.payoff


def weakest_rules(network: Network, stakes: list[str], luck: np.random.Generator) -> Iterator[HulaRules]:
    """Yield, for each simple bot, the rules under which a search finds the network furthest behind it."""
    # Multipliers and stakes stay as they are within a search, since they would only change the unit of the loss.
    space = {key: values for key, values in SPACE.items() if not key.endswith(("multiplier", "stakes"))}
    master = Player(Master(), network)
    for rival, changes in ("beginner", 4), ("beginner", 12), ("steady", 4), ("counter", 12):
        start = rummy.load_rules("hula", stakes=str(luck.choice(stakes)))
        seed = TRAINING_SEEDS + int(luck.integers(2**50))
        options: dict[str, Any] = {"baseline": rival, "maximise": _shortfall, "changes": changes, "progress": False}
        found = rummy.optimise(start, space, master, games=_SEARCH_GAMES, seed=seed, **options)
        if found.confirmed["high"].iloc[0] > 0:
            yield rummy.load_rules(start, **found.best)


def _table(
    home: HulaRules, at_home: float, weak: list[HulaRules], stakes: list[str], luck: np.random.Generator
) -> HulaRules:
    if luck.random() < at_home:
        return home
    if weak and luck.random() < 0.25:
        return varied(weak[luck.integers(len(weak))], 0.08, luck, stakes)
    return any_rules(luck, stakes)


def polish(network: Network) -> Network:
    """Return the paying stakes' network after its stage on the ``HARD`` tables."""
    stakes = [each for each in FAMILIES if FAMILIES[each] == "paying"]

    def table(luck: np.random.Generator) -> HulaRules:
        if luck.random() < 0.5:
            return _table(rummy.load_rules("hula-places"), 0.25, [], stakes, luck)
        hard = rummy.load_rules("hula", **{"stakes": str(luck.choice(stakes)), **HARD[luck.integers(len(HARD))]})
        return varied(hard, luck.choice([0, 0.05, 0.2]), luck, stakes)

    steps = follow(Schedule(110, 3e-4, (1500, 3500), 0.15), "paying", network, table, 9, workers=2)
    return deque(steps, maxlen=1).pop()


def train(family: str) -> Iterator[Network]:
    """Yield the family's network after each stage. Every stage spends part of its tables near the weakest rules."""
    first, home, stages = PLANS[family]
    network, stakes = named(first, LAYERS), [each for each in FAMILIES if FAMILIES[each] == family]
    luck, weak = np.random.default_rng(list(PLANS).index(family)), list[HulaRules]()
    for at_home, schedule in stages:
        weak += weakest_rules(network, stakes, luck)
        tables = partial(_table, rummy.load_rules(home), at_home, weak, stakes)
        steps = follow(schedule, family, network, tables, int(luck.integers(2**32)), workers=2)
        network = deque(tqdm(steps, family, schedule.rounds, mininterval=30), maxlen=1).pop()
        yield network


if __name__ == "__main__":
    for name in sys.argv[1:] or PLANS:
        *_, last = train(name)
        ship(polish(last) if name == "paying" else last)
