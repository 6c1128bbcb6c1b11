"""Tiles as text: ``B1 R13 O7 K10`` (K is black), a joker ``J``, and on the table ``J=R3``."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache

from rummy.core.errors import RummyError, quoted
from rummy.core.notation import JOKER, Notation, Piece, Typed, TypedTable, as_meld
from rummy.kernel.bits import indexes
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.engine.conversions import Melds
from rummy.rummikub.engine.melds import is_meld, wraps_round


class Tile(str):
    """A tile's name, such as ``"R13"``, with its ``number`` (joker 0) and ``colour`` (joker "").

    >>> Tile("R13").number, Tile("R13").colour
    (13, 'R')
    """

    @property
    def number(self) -> int:
        return 0 if self == "J" else int(self.removeprefix("J=")[1:])

    @property
    def colour(self) -> str:
        return "" if self == "J" else self.removeprefix("J=")[0]

    @property
    def is_joker(self) -> bool:
        return self.startswith("J")


TILES = {16 * lane + place: Tile(f"{colour}{place + 1}") for lane, colour in enumerate("BROK") for place in range(13)}
_JOKERS = {index: Tile(f"J={tile}") for index, tile in TILES.items()}
TILES[JOKER] = Tile("J")

NOTATION = Notation(
    unreadable="Cannot read {text} as a tile. Write tiles like B1 R13 O7 K10 (K is black), and a joker as J. "
    "For green tiles, or any other colour, use the letter of the colour that your set lacks.",
    no_range="Cannot read {text} as a range. Write one like R1-R3: one colour, low to high. Part sets with |.",
    lanes=(
        "B 🔵 🟦 blue 파랑 파란 파란색 파랑색",
        "R 🔴 🟥 red 빨강 빨간 빨간색 빨강색",
        "O Y 🟠 🟡 🟧 🟨 orange yellow 주황 주황색 노랑 노란 노란색",
        "K ⚫ ⬛ black 검정 검은 검은색 검정색",
    ),
    ranks={},
    jokers="joker|jk(?![0-9])|j|조커|🃏",
    written={tile: Piece(index) for index, tile in TILES.items()}
    | {name: Piece(JOKER, index) for index, name in _JOKERS.items()},
)


def write_hand(places: Counter[int]) -> list[Tile]:
    return [TILES[place] for place in sorted(places.elements(), key=lambda place: (place == JOKER, place))]


@cache
def _write_set(naturals: int, wilds: int) -> tuple[Tile, ...]:
    every = naturals | wilds
    tiles = tuple(_JOKERS[index] if wilds >> index & 1 else TILES[index] for index in indexes(every))
    return (*tiles[1:], tiles[0]) if wraps_round(every) else tiles


def write_table(melds: Melds) -> list[list[Tile]]:
    """Return each set's tiles in order, with a 1 that follows a 13 last."""
    return [list(_write_set(*meld)) for meld in melds]


def read_places(typed: Typed) -> list[int]:
    return [piece.place for piece in NOTATION.read(typed)]


@lru_cache(10_000)  # the same sets recur from table to table
def _as_set(pieces: tuple[Piece, ...], wraps: bool) -> tuple[int, int] | None:
    return as_meld(list(pieces), lambda naturals, wilds: is_meld(naturals, wilds, wraps))


def as_set(rules: RummikubRules, pieces: list[Piece]) -> tuple[int, int] | None:
    """Return the set that these typed tiles make, or None."""
    return _as_set(tuple(pieces), rules.one_after_thirteen)


def read_table(rules: RummikubRules, table: TypedTable) -> Melds:
    melds = []
    for text, pieces in NOTATION.read_melds(table):
        meld = as_set(rules, pieces)
        if meld is None:
            raise RummyError(
                f"{quoted(text)} is not a legal set: three or more in a row of one colour, or one number in three or "
                "four colours, with a natural tile. Part sets with |."
            )
        melds.append(meld)
    return melds


def listed(places: Iterable[int]) -> str:
    return " ".join(write_hand(Counter(places)))
