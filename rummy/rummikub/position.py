"""A typed position, and its best move."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from rummy.core.notation import Typed, TypedTable
from rummy.rules.definitions import RummikubRules, as_numbers
from rummy.rummikub import notation, solver
from rummy.rummikub.moves import check_box
from rummy.rummikub.notation import Melds
from rummy.rummikub.state import STATE


class Position(NamedTuple):
    rack: Counter[int]
    table: Melds
    opening: bool


def read_position(rules: RummikubRules, rack: Typed, table: TypedTable, opening: bool) -> Position:
    position = Position(Counter(notation.read_places(rack)), notation.read_table(table), opening)
    check_box(rules, position.rack + notation.places_on(position.table))
    return position


def as_states(rules: RummikubRules, position: Position) -> np.ndarray:
    states = np.zeros(1, STATE)
    view = states[0]["public"]
    view["rules"], view["opened_turn"][0] = as_numbers(rules), not position.opening
    states[0]["racks"][0] = notation.as_heap(position.rack)
    notation.set_board(view["table"], position.table)
    return states


def best_move(rules: RummikubRules, position: Position, by_points: bool) -> tuple[Melds, int]:
    """The table after the best move, and the move's gain: an opening's worth, or else tiles or points."""
    states = as_states(rules, position)
    gain = solver.solve_position(states, solver.workspace(), int(by_points), 1)
    return notation.melds_on(states[0]["move"]) if gain else position.table, gain
