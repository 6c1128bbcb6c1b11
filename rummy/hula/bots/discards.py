"""Choose a discard: the card with the most points and the worst prospects."""

from rummy.hula.engine.actions import seat_after
from rummy.hula.engine.melds import above, below, beside, completing, lone_sevens
from rummy.hula.engine.moves import is_registered
from rummy.hula.engine.scoring import king_points
from rummy.hula.engine.state import JOKERS, SEVENS
from rummy.kernel.bits import EVERY_LANE, NATURALS, count, lowest, rank_of, ranks_twice, same_rank
from rummy.kernel.compiling import Record, compiled, inlined

_POINT = 16


@compiled
def _counted_worth(view: Record, naturals: int, card: int, weights: Record) -> int:
    """Return what card counting adds to a card's worth: the useful draws left, and the risk of discarding it."""
    live = NATURALS & ~view.gone & ~naturals
    rank, follower = same_rank(lowest(card)), seat_after(view, view.seat)
    outs = completing(naturals, view.middles) & ~completing(naturals & ~card, view.middles) & live
    prospects = count((rank | beside(card)) & live)
    worth = weights.outs * count(outs) + weights.prospects * prospects
    if view.opened_turn[follower] and card & view.wanted:
        worth += weights.feed
    if view.hand_sizes[follower] >= 2:
        ways = count(rank & live) * (count(rank & live) - 1) // 2
        ways += count((above(card) & below(live) | below(card) & above(live)) & live)
        ways += count(beside(card) & live) == 2
        worth += weights.danger * ways * view.hand_sizes[follower] // 4
        if view.thrown[follower] & (rank | beside(card)) and not view.picked[follower] & (rank | beside(card)):
            worth -= weights.safe
    return worth


@inlined
def worst_card(view: Record, hand: int, choices: int, bot: Record, counting: bool) -> int:
    """Return the card to throw among ``choices``, which are natural cards of the hand."""
    rules, naturals = view.rules, hand & NATURALS
    weights = bot.keeping[int(is_registered(view))]
    live = ~view.gone if counting else NATURALS
    pairs = ranks_twice(naturals) * EVERY_LANE
    links = beside(naturals & view.middles) | beside(naturals) & view.middles
    gaps = above(above(naturals) & view.middles) | below(below(naturals) & view.middles)
    near = beside(view.wanted & view.middles & live)
    beside_seven = beside(lone_sevens(rules, ~view.gone))
    point = _POINT + weights.hurry * (view.nearly_out & ~(1 << view.seat) != 0)
    # A 7 costs its own points and, through its penalty, about as much again as the rest of a short hand.
    seven = rules.seven_points + 10 * (rules.seven_multiplier > 1)
    most, worst = king_points(rules), -1 << 40
    while choices:
        index = lowest(choices)
        choices &= choices - 1
        burden = point * (seven if SEVENS >> index & 1 else min(rank_of(index), most)) - (
            weights.pair * (pairs >> index & 1)
            + weights.link * (links >> index & 1)
            + weights.gap * (gaps >> index & 1)
            + weights.wanted * (view.wanted >> index & 1)
            + weights.near * (near >> index & 1)
            + weights.beside_seven * (beside_seven >> index & 1)
        )
        if counting:
            burden -= _counted_worth(view, naturals, 1 << index, bot.counting)
        worst = max(worst, burden << 6 | index)
    return 1 << (worst & 63)


@inlined
def sensible_discard(view: Record, hand: int, bot: Record, counting: bool) -> int:
    """Return the card to throw, sparing held-back cards and jokers while there is any other."""
    choices = hand & ~view.spared or hand
    if not choices & ~JOKERS:
        return choices & -choices
    return worst_card(view, hand, choices & ~JOKERS, bot, counting)
