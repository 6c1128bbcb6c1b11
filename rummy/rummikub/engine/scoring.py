"""Places, scores and payoffs when a game ends."""

from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.engine import tiles
from rummy.rummikub.engine.state import BLOCKED, DIFFERENCE, OVER, WIN


@compiled
def rack_sum(rules: Record, rack: Record) -> int:
    return tiles.points(rack, rules.joker_penalty)


@compiled
def _counted_sum(state: Record, seat: int) -> int:
    rules = state.public.rules
    if rules.unopened_penalty and not state.public.opened_turn[seat]:
        return rules.unopened_penalty
    return rack_sum(rules, state.racks[seat])


@compiled
def _standing(state: Record, seat: int) -> int:
    """Lowest is best: by sum, then by tiles, then by seat."""
    return (_counted_sum(state, seat) * 256 + tiles.size(state.racks[seat])) * 8 + seat


@compiled
def end_game(state: Record, ending: int) -> None:
    rules, winner = state.public.rules, 0
    for seat in range(rules.players):
        state.places[seat] = 1
        for other in range(rules.players):
            state.places[seat] += _standing(state, other) < _standing(state, seat)
        if state.places[seat] == 1:
            winner = seat
    own = _counted_sum(state, winner)
    by_difference = ending == BLOCKED and rules.blocked_scoring == DIFFERENCE
    state.scores[winner] = 0 if by_difference else -own
    for seat in range(rules.players):
        if seat != winner:
            state.scores[seat] = (own if by_difference else 0) - _counted_sum(state, seat)
            state.scores[winner] -= state.scores[seat]
    state.ending, state.public.stage = ending, OVER


@compiled
def payoff(state: Record, seat: int) -> float:
    if state.public.rules.stakes == WIN:
        return 1.0 if state.places[seat] == 1 else 0.0
    return float(state.scores[seat])
