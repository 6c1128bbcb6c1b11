"""Which network serves a table of Hula, and the memory in which it runs."""

import hashlib
from pathlib import Path

import numpy as np

from rummy.game.networks import Network, current_names, named, own_folder
from rummy.hula.master import inputs
from rummy.hula.master.buffers import BUFFERS, LAYERS
from rummy.rules.definitions import HulaRules, round_rules

FAMILIES = {"table": "table", "win": "win", "scores": "paying", "differences": "paying", "places": "paying"}
SPREAD = 4  # a network's values are payoffs, scaled to this standard deviation so that no rules outweigh others
_CACHE_LINE = 64


def corner(layer: np.ndarray) -> tuple[slice, ...]:
    """Return the part of today's layer that this one fills. An older network is smaller, and the rest stays zero."""
    return tuple(slice(size) for size in layer.shape)


def buffers_for(network: Network, rules: HulaRules) -> np.ndarray:
    """Return an array of one record with the weights and the working space that one thread needs."""
    room = np.zeros(BUFFERS.itemsize + _CACHE_LINE, np.uint8)
    buffer_array = room[-room.ctypes.data % _CACHE_LINE :][: BUFFERS.itemsize].view(BUFFERS)
    for name, numbers in network.layers.items():
        buffer_array[name][0][corner(numbers)] = numbers
    picks = inputs.of_rules(rules)
    buffer_array["rule_picks"], buffer_array["picks"][0, : len(picks)] = len(picks), np.reshape(picks, (-1, 2))
    return buffer_array


def shipped(rules: HulaRules) -> Network:
    """Return the network for these stakes, or the one that was trained on the default rules alone."""
    family = "hula" if round_rules(rules) == round_rules(HulaRules()) else FAMILIES[rules.stakes]
    return named(current_names()[family], LAYERS)


def pointer(rules: HulaRules) -> Path:
    """Return the file that names the weights trained for exactly these rules. Adding a rule key does not move it."""
    changes = sorted(round_rules(rules).items() - round_rules(HulaRules()).items())
    return own_folder() / f"for-{hashlib.sha256(repr(changes).encode()).hexdigest()[:16]}.txt"


def for_rules(rules: HulaRules) -> Network:
    return (
        named(pointer(rules).read_text(encoding="utf-8").strip(), LAYERS)
        if pointer(rules).is_file()
        else shipped(rules)
    )
