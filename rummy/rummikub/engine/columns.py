"""Rummikub's columns of the games table. To add a column, add its line to ``fill_row``."""

from rummy.game.rows import row_type
from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.engine import tiles
from rummy.rummikub.engine.scoring import payoff, rack_sum
from rummy.rummikub.engine.state import STATE


@compiled
def fill_row(row: Record, state: Record, seat: int) -> None:
    """Write one seat's row for a game that is over."""
    view, rack = state.public, state.racks[seat]
    row.score = state.scores[seat]
    row.won = state.places[seat] == 1
    row.ending = state.ending
    row.turns = view.turns
    row.opened_turn = view.opened_turn[seat]
    row.place = state.places[seat]
    row.rack_sum = rack_sum(view.rules, rack)
    row.tiles_left = tiles.size(rack)
    row.jokers_dealt = state.jokers_dealt[seat]
    row.jokers_left = rack.jokers
    row.timeouts = view.timeouts[seat]
    row.pool_left = view.pool_size
    row.payoff = payoff(state, seat)


ROW = row_type(fill_row, STATE)
COLUMNS = ROW.names or ()
