"""Which network serves a table of Hula, and the memory in which it runs."""

from functools import lru_cache

import numpy as np

from rummy.game.effective_rules import effective_rules
from rummy.game.networks import Network, current_names, named, trained_for
from rummy.hula.bots.strategies import Hoarder, Steady
from rummy.hula.bots.table import Table
from rummy.hula.master import inputs
from rummy.hula.master.buffers import BUFFERS, LAYERS
from rummy.rules.definitions import HulaRules, as_numbers

FAMILIES = {"table": "table", "win": "win", "scores": "paying", "differences": "paying", "places": "paying"}
SPREAD = 4  # a network's values are payoffs, scaled to this standard deviation so that no rules outweigh others
_CACHE_LINE = 64


def corner(layer: np.ndarray) -> tuple[slice, ...]:
    """Return the part of today's layer that this one fills. An older network is smaller, and the rest stays zero."""
    return tuple(slice(size) for size in layer.shape)


@lru_cache(maxsize=4096)
def effective(rules: HulaRules) -> HulaRules:
    """Return the rules that matter, to players who stop whenever they may and to those who hold cards back."""
    return effective_rules(rules, Table, [Steady(stop="always"), Hoarder(give_up=1, stop="never")], deals=2000)


def buffers_for(network: Network, rules: HulaRules) -> np.ndarray:
    """Return an array of one record with the weights and the working space that one thread needs."""
    room = np.zeros(BUFFERS.itemsize + _CACHE_LINE, np.uint8)
    buffer_array = room[-room.ctypes.data % _CACHE_LINE :][: BUFFERS.itemsize].view(BUFFERS)
    for name, numbers in network.layers.items():
        buffer_array[name][0][corner(numbers)] = numbers
    told = rules if network.reads_every_rule else effective(rules)
    buffer_array["rules"] = as_numbers(told)
    picks = inputs.of_rules(told)
    buffer_array["rule_picks"], buffer_array["picks"][0, : len(picks)] = len(picks), np.reshape(picks, (-1, 2))
    return buffer_array


def shipped(rules: HulaRules) -> Network:
    """Return the network with which ``master`` plays for these stakes."""
    return named(current_names()[FAMILIES[rules.stakes]], LAYERS)


def for_coaching(rules: HulaRules) -> Network:
    """Return the user's own network for exactly these rules, or else the shipped one. Whoever uses it must say so."""
    name = trained_for(rules)
    return named(name, LAYERS) if name else shipped(rules)
