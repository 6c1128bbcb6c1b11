"""Read a typed rack and table."""

from collections import Counter

from rummy.core.errors import RummyError, quoted
from rummy.core.notation import JOKER, Typed, TypedTable
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.engine.conversions import Melds, places_on
from rummy.rummikub.solver.turn import Position, best_move
from rummy.rummikub.text import notation
from rummy.rummikub.text.legality import check_box
from rummy.rummikub.text.notation import NOTATION


def _arranged(rules: RummikubRules, text: str, tiles: Counter[int]) -> Melds:
    """Return loose tiles arranged as sets."""
    check_box(rules, tiles)
    sets = best_move(rules, Position(tiles, [], False), False)
    if left := tiles - places_on(sets):
        raise RummyError(
            f"{quoted(text)} is not a legal set, nor tiles that make up sets: {notation.listed(left.elements())} would "
            "be left over. A set is three or more in a row of one colour, or one number in three or four colours."
        )
    if tiles[JOKER] and rules.table_joker == "locked":
        raise RummyError(
            "Under table_joker: locked it matters which set a joker is in. Part that set from the rest with |."
        )
    return sets


def read_position(rules: RummikubRules, rack: Typed, table: TypedTable, opening: bool) -> Position:
    """All parts of the table that are no sets are taken for one heap of loose tiles."""
    melds, texts, loose = [], [], Counter[int]()
    for text, pieces in NOTATION.read_melds(table):
        meld = notation.as_set(rules, pieces)
        if not meld and len(pieces) < 6 and any(piece.stands_for is not None for piece in pieces):
            notation.read_table(rules, [text])  # it can be only one set, so its joker's name is wrong
        if meld:
            melds.append(meld)
        else:
            texts.append(text)
            loose.update(piece.place for piece in pieces)
    if loose:
        melds += _arranged(rules, " ".join(texts), loose)
    position = Position(Counter(notation.read_places(rack)), melds, opening)
    check_box(rules, position.rack + places_on(position.table))
    if not position.rack:
        raise RummyError("The rack is empty. Give its tiles, like 'R10 B10 J'.")
    return position
