"""Between the engine's records and plain Python: tiles as a ``Counter`` of indexes, and sets as pairs of bitboards."""

from collections import Counter
from functools import cache
from itertools import chain, starmap

from rummy.kernel.bits import indexes
from rummy.kernel.compiling import Record
from rummy.rummikub.engine.state import JOKER

Melds = list[tuple[int, int]]  # (natural tiles, the tiles that jokers stand for)


def places_in(heap: Record) -> Counter[int]:
    once, twice, thrice, jokers = heap.item()
    return Counter([*indexes(once), *indexes(twice), *indexes(thrice), *[JOKER] * jokers])


@cache  # there are few sets, and the same ones recur from table to table
def _places_in_set(naturals: int, wilds: int) -> tuple[int, ...]:
    return (*indexes(naturals), *[JOKER] * wilds.bit_count())


def places_on(melds: Melds) -> Counter[int]:
    return Counter(chain.from_iterable(starmap(_places_in_set, melds)))


def as_heap(places: Counter[int]) -> tuple[int, ...]:
    layers = [sum(1 << place for place in places if place != JOKER and places[place] > copy) for copy in range(3)]
    return (*layers, places[JOKER])


def melds_on(board: Record) -> Melds:
    return board["melds"][: board["length"]].tolist()


def set_board(board: Record, melds: Melds) -> None:
    board["length"], board["melds"][: len(melds)] = len(melds), melds
