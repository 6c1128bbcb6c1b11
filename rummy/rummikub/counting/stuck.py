"""The count itself, for every size of rack and every number of jokers at once.

The numbers are read from the top, because high tiles open soonest and a rack that has opened needs no more work. That
gives a graph of states, and the racks are counted back along it.
"""

from fractions import Fraction
from functools import cache
from math import comb, prod

import numpy as np

from rummy.rules.definitions import RummikubRules
from rummy.rummikub.counting.lowest_numbers import count_twos_and_ones
from rummy.rummikub.counting.states import MOST_JOKERS, first_state, holdings, read_number

MOST_COPIES = 2
MOST_POINTS = 35  # the work doubles with every two or three points


def can_count(rules: RummikubRules) -> bool:
    """Return whether the racks can be counted under these rules, within a few seconds."""
    is_small = rules.copies <= MOST_COPIES and rules.jokers <= MOST_JOKERS and rules.opening_points <= MOST_POINTS
    return is_small and not rules.one_after_thirteen


@cache
def count_stuck(points: int, copies: int, highest: int = 13) -> list[list[int]]:
    """Count the racks that cannot lay this many points, by their jokers and then by the number of their other tiles.

    They have no number above ``highest``. Racks that differ only in which joker they have count as one.
    """
    states = [first_state(points, jokers) for jokers in range(MOST_JOKERS + 1)]
    graph = {}
    for number in range(highest, 2, -1):
        states, graph[number] = read_number(states, number, copies)
    stuck = count_twos_and_ones(states, copies)
    for number, links in reversed(graph.items()):
        tiles = 4 * copies * number
        below = stuck if tiles < 64 else stuck.astype(object)  # picks from more tiles may be too many for a word
        stuck = np.zeros((len(links), tiles + 1), below.dtype)
        for holding, places in zip(holdings(copies), links.T, strict=True):
            size = sum(holding)
            stuck[:, size : size + below.shape[1]] += prod(comb(copies, held) for held in holding) * below[places]
    return stuck.tolist()


def count_racks(rules: RummikubRules, size: int, jokers: int | None) -> tuple[int, int]:
    """Return how many racks of this size can open, and how many there are: with exactly ``jokers``, or with any."""
    stuck = count_stuck(max(rules.opening_points, 1), rules.copies)
    naturals = 52 * rules.copies
    opening = total = 0
    for held in range(rules.jokers + 1) if jokers is None else [jokers]:
        if 0 <= size - held <= naturals:
            racks = comb(naturals, size - held)
            opening += comb(rules.jokers, held) * (racks - stuck[held if rules.joker_may_open else 0][size - held])
            total += comb(rules.jokers, held) * racks
    return opening, total


def chance_after(rules: RummikubRules, jokers: int | None, draws: int) -> Fraction:
    """Return the chance that a dealt rack, with exactly ``jokers`` or with any, can open after so many draws."""
    size = rules.rack_size + draws
    if jokers is None:
        return Fraction(*count_racks(rules, size, None))
    pool = 52 * rules.copies + rules.jokers - rules.rack_size
    others = rules.jokers - jokers
    chance = Fraction()
    for drawn in range(min(others, draws) + 1):
        if ways := comb(others, drawn) * comb(pool - others, draws - drawn):
            chance += Fraction(ways, comb(pool, draws)) * Fraction(*count_racks(rules, size, jokers + drawn))
    return chance
