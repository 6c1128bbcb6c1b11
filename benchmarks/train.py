"""Train the networks that ``master`` ships with, from nothing, and write them to data/master.

python -m benchmarks.train

Fitting is in floating point, so another processor or release of NumPy gives other weights of the same strength.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from tqdm import tqdm

import rummy
from benchmarks.shipping import ship
from rummy.core.settings import Choice, Count
from rummy.game.networks import Network
from rummy.hula.master.networks import FAMILIES
from rummy.hula.master.training.loop import Schedule, follow
from rummy.rules.definitions import HulaRules

PRESETS = "hula", "hula-jokers", "hoola", "hula-places", "hula-casual"
# Rules with a wide range are tried at the values that tables use. Loose specials are rare, but must be learnt.
USUAL = {
    "stop_below": [0, 4, 6, 8, 11, 13, 16, 21, 31],
    "low_hand": [0, 12, 18, 21, 25, 30],
    "high_hand": [60, 65, 70, 75, 80, 1000],
    "seven_points": [0, 10, 14, 20, 30],
    "joker_points": [5, 10, 15, 20, 30, 50],
}
MULTIPLIERS = [1, 2, 3, 4, 5, 8]


def _any_value(key: str, rng: np.random.Generator) -> Any:
    kind = HulaRules.settings()[key].kind
    if isinstance(kind, Count):
        return rng.choice(USUAL.get(key, MULTIPLIERS) if kind.high > 10 else range(kind.low, kind.high + 1)).item()
    return rng.choice(kind.options if isinstance(kind, Choice) else [True, False]).item()


def some_rules(family: str, home: str, at_home: float, rng: np.random.Generator) -> HulaRules:
    """Return the preset ``home`` with probability ``at_home``, or else any preset with a few random changes."""
    if rng.random() < at_home:
        return rummy.load_rules(home)
    while True:
        rules = rummy.load_rules(rng.choice([*PRESETS, "hula"]).item())
        keys = [key for key in rules.settings() if rng.random() < (0.6 if key in ("players", "jokers") else 0.1)]
        changes = {key: _any_value(key, rng) for key in keys}
        changes["stakes"] = rng.choice([stakes for stakes in FAMILIES if FAMILIES[stakes] == family]).item()
        changes["thrower_pays"] = family == "paying" and rng.random() < 0.4
        if rules.allows(**changes):
            return replace(rules, **changes)


# Each stage goes on from its family's last network, or from the one for `table`.
STAGES: list[tuple[str, Schedule, Callable[..., HulaRules]]] = [
    ("table", Schedule(300, 1e-3, (300, 1000), 0.05, (6, 6)), partial(some_rules, "table", "hula", 0.7)),
    ("table", Schedule(200, 5e-4, (1000, 1275), 0.12, (6, 6)), partial(some_rules, "table", "hula", 0.6)),
    ("table", Schedule(800, 4e-4, (1200, 3500), 0.35), partial(some_rules, "table", "hula", 0.6)),
    ("win", Schedule(120, 6e-4, (500, 2000), 0.25), partial(some_rules, "win", "hula-casual", 0.15)),
    ("paying", Schedule(160, 6e-4, (500, 2000), 0.25), partial(some_rules, "paying", "hula-places", 0.15)),
]


def stage(number: int, start: Network | None) -> Network:
    family, schedule, rules = STAGES[number]
    steps = follow(schedule, family, start, rules, seed=number, workers=2)
    return deque(tqdm(steps, family, schedule.rounds, mininterval=10), maxlen=1).pop()


if __name__ == "__main__":
    trained: dict[str, Network] = {}
    for number, (family, *_) in enumerate(STAGES):
        trained[family] = stage(number, trained.get(family, trained.get("table")))
    for network in trained.values():
        ship(network)
