"""What a hand is worth, and who wins, scores and pays what when a round ends."""

from typing import Any

import numpy as np

from rummy.hula.engine.state import (
    CALLER_SCORES_HAND,
    COURTS_TEN,
    EXHAUSTED,
    EXPONENTIAL,
    FAILED_STOP,
    FOR_DIFFERENCES,
    FOR_PLACES,
    FOR_TABLE,
    FOR_WIN,
    HULA,
    JACKS,
    JOKERS,
    KINGS,
    LARGEST,
    OTHERS_SCORE_HANDS,
    OUT,
    OVER,
    QUEENS,
    SEVENS,
    SPECIAL,
    STOP,
)
from rummy.kernel.bits import count, lowest, rank_sum
from rummy.kernel.compiling import Record, compiled, inlined

# Places go by a standing: 0 for a winner, else the sum plus one of these, each step more than any sum.
REGISTERED, UNREGISTERED, FAILED_CALLER = 1 << 16, 2 << 16, 3 << 16


@compiled
def king_points(rules: Record) -> int:
    """Return a king's points, the most that any card counts for its rank."""
    return 10 if rules.court_points == COURTS_TEN else 13


@inlined
def face_sum(rules: Record, hand: int) -> int:
    """Return the hand's sum with each 7 as 7 points, which is how the low and high specials count it."""
    points = rank_sum(hand) + count(hand & JOKERS) * rules.joker_points
    if rules.court_points == COURTS_TEN:
        points -= count(hand & (JACKS | KINGS)) + 2 * count(hand & (QUEENS | KINGS))
    return points


@inlined
def hand_sum(rules: Record, hand: int) -> int:
    return face_sum(rules, hand) + count(hand & SEVENS) * (rules.seven_points - 7)


@compiled
def _factor(rules: Record, multiplier: int, held: int) -> int:
    if held == 0 or multiplier == 1:
        return 1
    return multiplier**held if rules.penalty_growth == EXPONENTIAL else multiplier * held


@compiled
def penalty(rules: Record, sevens: int, jokers: int, registered: bool) -> int:
    for_sevens = _factor(rules, rules.seven_multiplier, sevens)
    for_jokers = _factor(rules, rules.joker_multiplier, jokers)
    for_waiting = 1 if registered else rules.unregistered_multiplier
    if rules.penalty_stacking == LARGEST:
        return max(for_sevens, for_jokers, for_waiting)
    return for_sevens * for_jokers * for_waiting


def penalty_table(rules: Record) -> np.ndarray:
    """Return ``penalty`` for every number of 7s and of jokers, unregistered and registered, as an array."""
    table = np.zeros((5, 3, 2), np.int64)
    for sevens, jokers, registered in np.ndindex(table.shape):
        table[sevens, jokers, registered] = penalty(rules, sevens, jokers, bool(registered))
    return table


@compiled
def hand_penalty(rules: Record, hand: int, registered: bool) -> int:
    return penalty(rules, count(hand & SEVENS), count(hand & JOKERS), registered)


@compiled
def hand_score(rules: Record, hand: int, registered: bool) -> int:
    return hand_sum(rules, hand) * hand_penalty(rules, hand, registered)


@compiled
def capped(rules: Record, score: Any) -> Any:
    """Return a score, or an estimate of one, held to the ``score_cap``."""
    return min(score, rules.score_cap) if rules.score_cap else score


@compiled
def ending_penalty(rules: Record, ending: int) -> int:
    """Return the factor by which this ending multiplies every loser's score."""
    return rules.hula_multiplier if ending == HULA else rules.special_multiplier if ending == SPECIAL else 1


@compiled
def failed_stop_score(rules: Record, own_score: Any, all_sums: Any, holds_seven: Any) -> Any:
    """Return what a failed call of stop scores. The arguments may be whole numbers, estimates or arrays."""
    if rules.failed_stop_caller == CALLER_SCORES_HAND:
        return own_score * rules.failed_stop_multiplier
    return all_sums * (1 + (rules.seven_multiplier - 1) * holds_seven) * rules.failed_stop_multiplier


@compiled
def _lowest_sum(state: Record, left_out: int) -> tuple[int, int]:
    """Return the lowest hand sum, and a bit for each seat that has it."""
    least, seats = 1 << 30, 0
    for seat in range(state.public.rules.players):
        points = state.sums[seat]
        if seat != left_out and points <= least:
            seats = (seats if points == least else 0) | 1 << seat
            least = points
    return least, seats


@compiled
def end_round(state: Record, ending: int) -> None:
    """End and score the round. ``ending`` is what the player in turn did; a STOP may become a FAILED_STOP."""
    view, rules, actor = state.public, state.public.rules, state.public.seat
    state.winners = 1 << actor
    factor = ending_penalty(rules, ending)
    for seat in range(rules.players):
        hand = state.hands[seat]
        state.sums[seat] = hand_sum(rules, hand)
        state.scores[seat] = state.sums[seat] * hand_penalty(rules, hand, view.opened_turn[seat] > 0) * factor
    if ending == SPECIAL:
        state.scores[actor] = 0
    elif ending == EXHAUSTED:
        state.winners = _lowest_sum(state, -1)[1]
    elif ending == STOP:
        least, seats = _lowest_sum(state, actor)
        if least + rules.stop_tie_wins <= state.sums[actor]:
            ending, state.winners, total, own = FAILED_STOP, seats, 0, state.scores[actor]
            for seat in range(rules.players):
                total += state.sums[seat]
                if rules.failed_stop_others != OTHERS_SCORE_HANDS:
                    state.scores[seat] = 0
            state.scores[actor] = failed_stop_score(rules, own, total, state.hands[actor] & SEVENS != 0)
    for seat in range(rules.players):
        state.scores[seat] = capped(rules, state.scores[seat])
    state.ending, view.stage = ending, OVER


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
