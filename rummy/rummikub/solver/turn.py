"""The best whole turn for a position that is given in plain Python."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from rummy.core.notation import JOKER
from rummy.kernel.bits import rank_sum
from rummy.rules.definitions import RummikubRules, as_numbers
from rummy.rummikub.engine import conversions, scoring
from rummy.rummikub.engine.conversions import Melds, places_on
from rummy.rummikub.engine.melds import is_meld
from rummy.rummikub.engine.state import STATE, TILES
from rummy.rummikub.solver import choices, solve


class Position(NamedTuple):
    rack: Counter[int]
    table: Melds
    opening: bool


class Turn(NamedTuple):
    """The ``table`` after a whole turn, and the sets of its ``opening`` as they were first laid, if it has one."""

    table: Melds
    opening: Melds


def as_states(rules: RummikubRules, position: Position) -> np.ndarray:
    states = np.zeros(1, STATE)
    view = states[0]["public"]
    view["rules"], view["opened_turn"][0] = as_numbers(rules), not position.opening
    states[0]["racks"][0] = conversions.as_heap(position.rack)
    conversions.set_board(view["table"], position.table)
    return states


def best_move(rules: RummikubRules, position: Position, by_points: bool, goal: int = choices.TIDY) -> Melds:
    """Return the table after the best move, which is the same table if there is none."""
    states = as_states(rules, position)
    found = choices.solve_position(states, solve.workspace(), int(by_points), goal)
    return conversions.melds_on(states[0]["move"]) if found else position.table


def worth(sets: Melds) -> int:
    return sum(rank_sum(naturals | wilds) for naturals, wilds in sets)


def rack_sum(rules: RummikubRules, tiles: Counter[int]) -> int:
    return int(scoring.rack_sum(rules, np.array([conversions.as_heap(tiles)], TILES)[0]))


def _sets_in(rack: Counter[int], wraps: bool) -> Melds:
    """Return every set that the rack can make."""
    spans = [range(low, high) for low, high in combinations(range(15 if wraps else 14), 2) if high - low < 14]
    runs = [[lane + place % 13 for place in span] for lane in range(0, 64, 16) for span in spans]
    groups = [each for number in range(13) for size in range(5) for each in combinations(range(number, 64, 16), size)]
    found = []
    for places in *runs, *groups:
        held = [place for place in places if rack[place]]
        for size in range(max(len(places) - rack[JOKER], 1), len(held) + 1):
            for naturals in (sum(1 << place for place in kept) for kept in combinations(held, size)):
                found.append((naturals, sum(1 << place for place in places) ^ naturals))
    return [meld for meld in found if is_meld(*meld, wraps)]


def _openings(rack: Counter[int], sets: Melds, needed: int) -> Iterator[Melds]:
    """Every opening that stops as soon as it is worth enough. Further sets can be laid after it."""
    for index, meld in enumerate(sets):
        if not (used := places_on([meld])) - rack:
            rests = [[]] if worth([meld]) >= needed else _openings(rack - used, sets[index:], needed - worth([meld]))
            yield from ([meld, *rest] for rest in rests)


def best_turn(rules: RummikubRules, position: Position, by_points: bool) -> Turn:
    """As ``best_move``, but an opening goes on as a play if the rules allow.

    No opening leads to more than an opened player could play. Usually the first one tried reaches that.
    """
    rack, table = position.rack, position.table

    def opening_from(tiles: Counter[int]) -> Melds:
        return best_move(rules, Position(tiles, [], True), by_points or rules.play_after_opening)

    def gain(after: Melds) -> int:
        played = places_on(after) - places_on(table)
        return rack_sum(rules, played) if by_points else played.total()

    first = opening_from(rack) if position.opening else []
    if not (first and rules.play_after_opening):
        return Turn(table + first if position.opening else best_move(rules, position, by_points), first)
    locked = rules.table_joker == "locked"
    ceiling = best_move(rules, position._replace(opening=False), by_points)
    usable = rack if rules.joker_may_open else rack - Counter({JOKER: rack[JOKER]})
    likely = [opening_from(places_on(ceiling) - places_on(table)), first]
    best, tried = Turn(table, []), set[tuple[object, ...]]()
    for opening in filter(
        None, chain(likely, _openings(usable, _sets_in(usable, rules.one_after_thirteen), rules.opening_points))
    ):
        laid = places_on(opening)
        if (key := (*sorted(laid.items()), *sorted(meld for meld in opening if meld[1] and locked))) not in tried:
            tried.add(key)
            after = best_move(rules, Position(rack - laid, table + opening, False), by_points)
            best = Turn(after, opening) if not best.opening or gain(after) > gain(best.table) else best
        if gain(best.table) >= gain(ceiling):
            break
    return best
