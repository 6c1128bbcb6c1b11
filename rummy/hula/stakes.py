"""What a finished round is worth to each seat under the table's stakes. Nothing here changes a score."""

from rummy.hula.scoring import ending_penalty, hand_penalty
from rummy.hula.state import (
    FAILED_STOP,
    FOR_DIFFERENCES,
    FOR_PLACES,
    FOR_TABLE,
    FOR_WIN,
    HULA,
    OTHERS_SCORE_HANDS,
    OUT,
)
from rummy.kernel.bits import count, lowest
from rummy.kernel.compiling import Record, compiled, inlined

# Places go by a standing: 0 for a winner, else the sum plus one of these, each step more than any sum.
REGISTERED, UNREGISTERED, FAILED_CALLER = 1 << 16, 2 << 16, 3 << 16


@inlined
def _standing(state: Record, seat: int) -> int:
    if state.ending == FAILED_STOP and seat == state.public.seat:
        return FAILED_CALLER
    group = REGISTERED if state.public.opened_turn[seat] else UNREGISTERED
    return (group + state.sums[seat]) * (~state.winners >> seat & 1)


@compiled
def _due(state: Record, loser: int) -> int:
    view, rules = state.public, state.public.rules
    if rules.stakes == FOR_PLACES:
        factor = hand_penalty(rules, state.hands[loser], view.opened_turn[loser] > 0)
        return (state.places[loser] - 1) * factor * ending_penalty(rules, state.ending)
    least = 0
    if rules.stakes == FOR_DIFFERENCES:
        least = state.scores[loser]
        for seat in range(rules.players):
            if state.winners >> seat & 1:
                least = min(least, state.scores[seat])
    return state.scores[loser] - least


@compiled
def _collect(state: Record) -> int:
    """Charge each loser's due to whoever must pay it, and return all that is paid."""
    view, rules, pot = state.public, state.public.rules, 0
    thrower_pays = rules.thrower_pays != 0 and view.thanked != 0 and (state.ending == OUT or state.ending == HULA)
    # Under the other stakes, the scores already hold what a failed stop costs.
    caller_pays = state.ending == FAILED_STOP and rules.stakes == FOR_PLACES
    for loser in range(rules.players):
        if not state.winners >> loser & 1:
            payer, due = loser, _due(state, loser)
            if thrower_pays:
                payer = lowest(view.thanked)
            elif caller_pays and (loser == view.seat or rules.failed_stop_others != OTHERS_SCORE_HANDS):
                payer, due = view.seat, due * rules.failed_stop_multiplier
            state.payoffs[payer] -= due
            pot += due
    return pot


@compiled
def settle(state: Record) -> None:
    """Fill in ``places`` and ``payoffs``, once the round is over."""
    rules, total = state.public.rules, 0
    for seat in range(rules.players):
        standing, place = _standing(state, seat), 1
        for other in range(rules.players):
            place += _standing(state, other) < standing
        state.places[seat], state.payoffs[seat] = place, 0.0
        total += state.scores[seat]
    if rules.stakes == FOR_TABLE:
        for seat in range(rules.players):
            state.payoffs[seat] = (total - rules.players * state.scores[seat]) / (rules.players - 1)
        return
    pot = 1 if rules.stakes == FOR_WIN else _collect(state)
    for seat in range(rules.players):
        if state.winners >> seat & 1:
            state.payoffs[seat] = pot / count(state.winners)
