"""Whether a call of stop is expected to pay.

A caller scores their own hand even when the call succeeds, and a player who goes on can always throw the card
they drew. So a stop almost never lowers one's own points. It pays by catching the others with more, and a match
goes by totals; hence it is judged by one's score minus the others' mean.
"""

from rummy.hula.engine.moves import is_registered
from rummy.hula.engine.scoring import capped, failed_stop_score, hand_score, hand_sum, king_points
from rummy.hula.engine.state import COURTS_TEN, OTHERS_SCORE_HANDS, SEVENS
from rummy.kernel.bits import NATURALS, lowest, ranks_in
from rummy.kernel.compiling import Record, compiled


@compiled
def lowest_thrown(view: Record, seat: int) -> int:
    """Return the lowest rank that the seat has thrown. Players throw high cards first, so few of theirs are higher."""
    rank = lowest(ranks_in(view.thrown[seat] & NATURALS) | 1 << 12) + 1
    return rank if rank < king_points(view.rules) else 13  # a card that counts as much as a king rules nothing out


@compiled
def _chance_of_at_most(points: int, cards: int, reach: float) -> float:
    """For cards spread evenly from 1 to ``reach``, this is C(points, cards) / reach ** cards while points is small."""
    ways = every = 1.0
    for card in range(cards):
        ways, every = ways * (points - card), every * (card + 1) * reach
    return min(ways / every, 1.0)


@compiled
def stop_pays(view: Record, hand: int, weights: Record) -> bool:
    rules = view.rules
    own_sum, own = hand_sum(rules, hand), hand_score(rules, hand, is_registered(view))
    success, sums, scores = 1.0, 0.0, 0.0
    for seat in range(rules.players):
        if seat != view.seat:
            cards = view.hand_sizes[seat]
            reach = max(weights.reach + weights.reach_by_discard * lowest_thrown(view, seat), 1.0)
            if cards <= own_sum - rules.stop_tie_wins:
                success *= 1 - _chance_of_at_most(own_sum - rules.stop_tie_wins, cards, reach)
            points = cards * (reach + 1) / 2
            if rules.court_points == COURTS_TEN and reach > 10:
                points -= cards * (reach - 10) * (reach - 9) / (2 * reach)
            sums += points
            scores += capped(rules, points * (1 if view.opened_turn[seat] else rules.unregistered_multiplier))
    others = scores / (rules.players - 1)
    if_failed = capped(rules, failed_stop_score(rules, float(own), own_sum + sums, hand & SEVENS != 0))
    own = capped(rules, own)
    if rules.failed_stop_others == OTHERS_SCORE_HANDS:
        if_failed -= others
    if_stopping = success * (own - others) + (1 - success) * if_failed
    return if_stopping < weights.own_after * own - weights.others_after * others
