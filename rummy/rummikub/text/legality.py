"""Whether a typed position or a proposed move is legal. Each check raises an error that says why not."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from rummy.core.errors import RummyError
from rummy.core.notation import JOKER
from rummy.kernel.bits import count, indexes, lowest, rank_sum, same_rank
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.engine.conversions import Melds, places_on
from rummy.rummikub.text.notation import TILES, listed, write_table


def check_box(rules: RummikubRules, places: Counter[int]) -> None:
    for place, times in places.items():
        key, most = ("jokers", rules.jokers) if place == JOKER else ("copies", rules.copies)
        if times > most:
            raise RummyError(
                f"{TILES[place]} is there {times} times, but the rules have {key}: {most}. Remove one, or raise {key}."
            )


def _namings(naturals: int, wilds: int) -> list[int]:
    """What a set's jokers may be said to stand for: in a group, any missing colours."""
    missing = same_rank(lowest(naturals)) & ~naturals
    if wilds & ~missing:
        return [wilds]
    return [sum(1 << place for place in places) for places in combinations(indexes(missing), count(wilds))]


def _freeings(naturals: int, wilds: int) -> Iterator[tuple[Counter[int], int, int]]:
    """The tiles put in the places of none, some or all of a set's jokers, and the set as that leaves it."""
    for named in _namings(naturals, wilds):
        for size in range(count(named) + 1):
            for places in combinations(indexes(named), size):
                put_in = sum(1 << place for place in places)
                yield Counter(places), naturals | put_in, named & ~put_in


def _locks_hold(locked: Melds, move: Melds, played: Counter[int]) -> bool:
    """Whether each set is freed or lies in one of the move's, with no tile serving two of them."""
    if not locked:
        return True
    for put_in, naturals, wilds in _freeings(*locked[0]):
        if put_in - played:
            continue
        if not wilds and _locks_hold(locked[1:], move, played - put_in):
            return True
        for index, (its_naturals, its_wilds) in enumerate(move):
            if wilds and not (naturals & ~its_naturals or wilds & ~its_wilds):
                rest = [*move[:index], (its_naturals & ~naturals, its_wilds & ~wilds), *move[index + 1 :]]
                if _locks_hold(locked[1:], rest, played - put_in):
                    return True
    return False


def _written(meld: tuple[int, int]) -> str:
    return " ".join(write_table([meld])[0])


def _check_locks(table: Melds, move: Melds, played: Counter[int]) -> None:
    locked = [meld for meld in table if meld[1]]
    for index, meld in enumerate(locked):
        if not _locks_hold(locked[: index + 1], move, played):
            raise RummyError(
                f"The move breaks up {_written(meld)} or changes its joker, and the rules have table_joker: locked. "
                "Only add to that set, or free the joker with its tile from the rack."
            )


def check_restored(rules: RummikubRules, table: Melds, restored: Melds) -> None:
    """A time-out may lose a locked set, but is no way to change one."""
    if rules.table_joker != "locked":
        return
    standing = Counter((naturals, min(_namings(naturals, wilds))) for naturals, wilds in table)
    for naturals, wilds in restored:
        meld = naturals, min(_namings(naturals, wilds))
        standing[meld] -= 1
        if wilds and standing[meld] < 0:
            raise RummyError(
                f"The time-out leaves {_written((naturals, wilds))}, which was not on the table, and the rules have "
                "table_joker: locked. A set with a joker is restored whole or lost."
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
        if rules.table_joker == "locked":
            _check_locks(table, move, after - before)
        return
    if Counter(table) - Counter(move):
        raise RummyError("An opening must leave the sets on the table as they are.")
    new = list((Counter(move) - Counter(table)).elements())
    if not rules.joker_may_open and any(wilds for _, wilds in new):
        raise RummyError("Under these rules an opening cannot use a joker.")
    worth = sum(rank_sum(naturals | wilds) for naturals, wilds in new)
    if worth < rules.opening_points:
        raise RummyError(f"The opening is worth {worth}, and needs {rules.opening_points}.")
