"""Hula's columns of the games table. To add a column, add its line to ``fill_row``."""

from rummy.game.rows import row_type
from rummy.hula.engine.state import FAILED_STOP, HULA, JOKERS, OUT, SEVENS, STATE, STOP
from rummy.kernel.bits import count
from rummy.kernel.compiling import Record, compiled


@compiled
def fill_row(row: Record, state: Record, seat: int) -> None:
    """Write one seat's row for a round that is over and settled."""
    view, hand, dealt = state.public, state.hands[seat], state.dealt[seat]
    row.score = state.scores[seat]
    row.won = state.winners >> seat & 1 == 1
    row.ending = state.ending
    row.turns = view.turns
    row.opened_turn = view.opened_turn[seat]
    row.hand_sum = state.sums[seat]
    row.cards_left = count(hand)
    row.sevens_dealt = count(dealt & SEVENS)
    row.jokers_dealt = count(dealt & JOKERS)
    row.sevens_left = count(hand & SEVENS)
    row.jokers_left = count(hand & JOKERS)
    row.laid_off = state.laid_off[seat]
    row.stock_left = view.stock_size
    row.place = state.places[seat]
    row.payoff = state.payoffs[seat]
    row.strays_dealt = state.strays_dealt[seat]
    row.called_stop = (state.ending == STOP or state.ending == FAILED_STOP) and seat == view.seat
    row.fed_winner = (state.ending == OUT or state.ending == HULA) and view.thanked >> seat & 1 == 1
    row.laid_off_on_others = state.laid_off_on_others[seat]
    row.held_in = state.bots[state.players[seat]].held_in


ROW = row_type(fill_row, STATE)
COLUMNS = tuple(name for name in ROW.names or () if name != "held_in")  # bots unpack that into columns of their own
