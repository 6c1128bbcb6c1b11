"""The moves that a person can find, who takes only so many sets apart and lays only so many tiles in a turn."""

from collections import Counter
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from rummy.core.notation import JOKER
from rummy.kernel.bits import LANE, indexes
from rummy.kernel.compiling import kernel
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.engine import melds, tiles
from rummy.rummikub.engine.conversions import Melds, melds_on, places_on
from rummy.rummikub.engine.state import BOX, MAX_SETS
from rummy.rummikub.solver import choices, solve
from rummy.rummikub.solver.turn import Position, as_states, best_move, best_turn, rack_sum

_MOST_PARTS = 5000  # enough for every three sets of a table of 32


class Limits(NamedTuple):
    """The most ``sets`` of the table that a turn may take apart, and the most ``tiles`` that it may lay."""

    sets: int = MAX_SETS
    tiles: int = BOX

    def allow(self, before: Melds, after: Melds) -> bool:
        return _laid(before, after).total() <= self.tiles and taken_apart(before, after) <= self.sets


def _laid(before: Melds, after: Melds) -> Counter[int]:
    return places_on(after) - places_on(before)


def _members(naturals: int, wilds: int) -> Counter[object]:
    """Return a set's tiles. A joker is known by its number, since adding to a group may change its colour."""
    return Counter([*indexes(naturals), *((JOKER, place % LANE) for place in indexes(wilds))])


def taken_apart(before: Melds, after: Melds) -> int:
    """Return how many sets do not stand after a move. One that has only been added to still stands."""
    made = [_members(*meld) for meld in (Counter(after) - Counter(before)).elements()]
    broken = 0
    for meld in (Counter(before) - Counter(after)).elements():
        members = _members(*meld)
        if home := next((each for each in made if members <= each), None):
            home.subtract(members)
        else:
            broken += 1
    return broken


@kernel("the Rummikub solver within limits")
def _search_nearest(states: np.ndarray, works: np.ndarray, by_points: int, sets: int, most: int) -> int:
    """Put a tactician's best move in ``state.move``, cut down towards ``most`` tiles. Return 0 if there is none."""
    state, work = states[0], works[0]
    if not choices.best(state.public, work, state.racks[0], by_points, sets, state.move):
        return 0
    return choices.shrink(state.public, work, most, sets, state.move)


@kernel("the Rummikub solver within limits")
def _search_parts(states: np.ndarray, works: np.ndarray, by_points: int, parts: np.ndarray, most: int) -> int:
    """Rearrange each part of the table, and put the best move of up to ``most`` tiles in ``state.move``."""
    state, work, best = states[0], works[0], 0
    for part in parts:
        gain = choices.play_with(state.public, work, state.racks[0], by_points, part)
        if gain > best and tiles.size(state.racks[0]) - tiles.size(work.left) <= most:
            best = gain
            melds.copy(state.move, work.trial)
    return best


def _parts(table: Melds, sets: int) -> np.ndarray:
    """Return, as bits, every choice of so many of the table's sets, or of fewer if there would be too many choices."""
    size = max(each for each in range(min(sets, len(table)) + 1) if comb(len(table), each) <= _MOST_PARTS)
    return np.array([sum(1 << index for index in part) for part in combinations(range(len(table)), size)], np.int64)


def _moves(rules: RummikubRules, position: Position, limits: Limits, by_points: bool, most: int) -> list[Melds]:
    """Return the tables after the moves that are found within the limits, some cut down towards ``most`` tiles."""
    states, work, found = as_states(rules, position), solve.workspace(), []
    # A move may loosen more sets than it takes apart, so wider searches are tried too.
    for loosened in limits.sets, limits.sets + 1, MAX_SETS:
        if _search_nearest(states, work, int(by_points), loosened, most):
            found.append(melds_on(states[0]["move"]))
    parts = _parts(position.table, limits.sets)
    if not position.opening and _search_parts(states, work, int(by_points), parts, limits.tiles):
        found.append(melds_on(states[0]["move"]))
    tidied = [best_move(rules, position._replace(rack=_laid(position.table, after)), by_points) for after in found]
    return [after for after in tidied + found if limits.allow(position.table, after)]


def best_within(rules: RummikubRules, position: Position, limits: Limits, by_points: bool) -> Melds:
    """Return the table after the best whole turn that is found within the limits, or else the same table."""

    def merit(after: Melds) -> tuple[int, int]:
        laid = _laid(position.table, after)
        return rack_sum(rules, laid) if by_points else laid.total(), -taken_apart(position.table, after)

    best = best_turn(rules, position, by_points).table
    if limits.allow(position.table, best):
        return best
    best = max(_moves(rules, position, limits, by_points, limits.tiles), key=merit, default=position.table)
    opening = _laid(position.table, best)
    if position.opening and opening and rules.play_after_opening:
        rest = Limits(limits.sets, limits.tiles - opening.total())
        whole = best_within(rules, Position(position.rack - opening, best, False), rest, by_points)
        return whole if limits.allow(position.table, whole) else best
    return best


def smallest_within(rules: RummikubRules, position: Position, limits: Limits) -> Melds:
    """As ``best_within``, for a move with no tile to spare."""
    smallest = best_move(rules, position, False, choices.FEWEST)
    if limits.allow(position.table, smallest):
        return smallest
    found = _moves(rules, position, limits, False, 1)
    return min(found, key=lambda after: places_on(after).total(), default=position.table)
