"""The rules as a network is told them: without the differences that change nothing, or next to nothing.

Any change in a network's inputs changes its play, by far more than a rule that seldom applies could. So simple bots
first play the same deals with each changed key and without it. Stored runs replay through this, so a change to the
probes or to the constants here needs new names for the networks.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

import numpy as np

from rummy.core.settings import Choice, Count, Setting
from rummy.game.networks import TRAINING_SEEDS
from rummy.game.player import Player
from rummy.game.strategy import Strategy
from rummy.game.table import BaseTable
from rummy.rules.definitions import MATCH_KEYS, Rules

AnyRules = TypeVar("AnyRules", bound=Rules)
_NEGLIGIBLE = 0.03  # the part of all that is won and lost
_ALWAYS_TOLD = ("players", "stakes")


def _plain_values(setting: Setting) -> list[Any]:
    """Return the values that may stand for others: the default, and then each option or each end of the range."""
    if isinstance(setting.kind, Count):
        return [setting.default, setting.kind.low, setting.kind.high]
    return list(setting.kind.options) if isinstance(setting.kind, Choice) else [setting.default]


def effective_rules(rules: AnyRules, table: type[BaseTable], probes: Sequence[Strategy], deals: int) -> AnyRules:
    """Return the plainest rules under which a table of each of the ``probes`` gets nearly the same payoffs.

    The probes should between them meet every rule, and must not choose their moves by the scoring.
    """

    @cache
    def payoffs(tried: AnyRules, probe: int) -> np.ndarray:
        seated = table(tried, [Player(probes[probe])] * rules.players, TRAINING_SEEDS)
        return seated.play(np.arange(deals, dtype=np.int64), np.zeros(deals, np.int64))["payoff"]

    def is_alike(tried: AnyRules, tolerance: float) -> bool:
        pairs = ((payoffs(rules, probe), payoffs(tried, probe)) for probe in range(len(probes)))
        return all(math.fsum(abs(other - real)) <= tolerance * math.fsum(abs(real)) for real, other in pairs)

    keys = [key for key in rules.settings() if key not in (*_ALWAYS_TOLD, *MATCH_KEYS)]
    told = rules
    # The keys of a feature that is switched off go first, or they would keep its switch from going.
    for tolerance in 0, _NEGLIGIBLE:
        for key in keys:
            for value in _plain_values(rules.settings()[key]):
                if value == getattr(told, key):
                    break
                if told.allows(**{key: value}) and is_alike(replace(told, **{key: value}), tolerance):
                    told = replace(told, **{key: value})
                    break
    return told
