"""Whether a typed position or a proposed move is legal. Each check raises an error that says why not."""

from collections import Counter

from rummy.core.errors import RummyError
from rummy.core.notation import JOKER
from rummy.kernel.bits import rank_sum
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.notation import TILES, Melds, listed, places_on


def check_box(rules: RummikubRules, places: Counter[int]) -> None:
    for place, times in places.items():
        key, most = ("jokers", rules.jokers) if place == JOKER else ("copies", rules.copies)
        if times > most:
            raise RummyError(
                f"{TILES[place]} is there {times} times, but the rules have {key}: {most}. Remove one, or raise {key}."
            )


def check_play(rules: RummikubRules, rack: Counter[int], opened: bool, table: Melds, move: Melds) -> None:
    """``move`` is a table of legal sets."""
    before, after = places_on(table), places_on(move)
    if before - after:
        raise RummyError(f"The move drops {listed(before - after)} from the table. Return the whole table.")
    if (after - before) - rack:
        raise RummyError(f"The move plays {listed((after - before) - rack)}, which the rack does not have.")
    if before == after:
        raise RummyError("The move adds no tile to the table. Return None to draw.")
    if opened:
        return
    if Counter(table) - Counter(move):
        raise RummyError("An opening must leave the sets on the table as they are.")
    new = list((Counter(move) - Counter(table)).elements())
    if not rules.joker_may_open and any(wilds for _, wilds in new):
        raise RummyError("Under these rules an opening cannot use a joker.")
    worth = sum(rank_sum(naturals | wilds) for naturals, wilds in new)
    if worth < rules.opening_points:
        raise RummyError(f"The opening is worth {worth}, and needs {rules.opening_points}.")
