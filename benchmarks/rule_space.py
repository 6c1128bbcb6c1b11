"""Hula's whole space of rules, for training the master and for testing it."""

from dataclasses import replace
from typing import Any

import numpy as np

import rummy
from rummy.core.settings import Choice, Count
from rummy.rules.definitions import MATCH_KEYS, HulaRules

PRESETS = "hula", "hula-jokers", "hoola", "hula-places", "hula-casual"
# For a key with a wide range: values that tables use, and then others out to its limits.
_WIDE = {
    "stop_below": [0, 4, 6, 8, 11, 13, 16, 21, 26, 31, 40, 50, 70, 1000],
    "low_hand": [0, 12, 18, 21, 25, 30, 35, 40, 50, 60, 1000],
    "high_hand": [0, 30, 40, 50, 55, 60, 65, 70, 75, 80, 100, 1000],
    "seven_points": [0, 3, 10, 14, 20, 30, 50, 100],
    "joker_points": [5, 10, 15, 20, 30, 50, 100],
    "score_cap": [1, 10, 20, 30, 50, 75, 100, 150, 200, 500, 5000],
}
_MULTIPLIERS = [1, 1, 2, 2, 3, 3, 4, 5, 8, 10, 20, 50]


def _values(key: str) -> list[Any]:
    kind = HulaRules.settings()[key].kind
    if isinstance(kind, Count):
        return _WIDE.get(key, _MULTIPLIERS) if kind.high > 10 else list(range(kind.low, kind.high + 1))
    return list(kind.options) if isinstance(kind, Choice) else [True, False]


SPACE = {key: _values(key) for key in HulaRules.settings() if key not in MATCH_KEYS}


def varied(rules: HulaRules, share: float, luck: np.random.Generator, stakes: list[str]) -> HulaRules:
    """Return the rules with about this share of their keys drawn anew, and one of these stakes."""
    while True:
        keys = [key for key in SPACE if luck.random() < share * (3 if key in ("players", "jokers", "hand_size") else 1)]
        changes = {key: SPACE[key][luck.integers(len(SPACE[key]))] for key in keys}
        changes["stakes"] = (
            rules.stakes if rules.stakes in stakes and "stakes" not in keys else str(luck.choice(stakes))
        )
        if changes["stakes"] in ("table", "win"):
            changes["thrower_pays"] = False
        if rules.allows(**changes):
            return replace(rules, **changes)


def any_rules(luck: np.random.Generator, stakes: list[str] = SPACE["stakes"]) -> HulaRules:
    """Return a preset with a few of its keys changed, or many, or all."""
    preset = rummy.load_rules(str(luck.choice([*PRESETS, "hula"])))
    return varied(preset, luck.choice([0.1, 0.1, 0.25, 0.5, 1]), luck, stakes)
