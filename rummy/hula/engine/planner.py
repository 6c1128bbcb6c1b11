"""Plan a turn's melds and lay-offs together: an exact search for the plays that leave the fewest cards.

The cards are decided one by one. Each is melded, laid off or kept; what is kept is never looked at again.
"""

from rummy.hula.engine import melds, moves
from rummy.hula.engine.melds import above, below, beside
from rummy.hula.engine.scoring import hand_sum
from rummy.hula.engine.state import JOKERS, NEW_MELD, SEVENS
from rummy.kernel.bits import EVERY_LANE, NATURALS, count, ranks_twice
from rummy.kernel.compiling import Record, compiled, inlined

_KEEP = -2


@compiled
def first_jokers(hand: int, wanted: int) -> int:
    jokers = hand & JOKERS
    return 0 if wanted == 0 else jokers if wanted == 2 else jokers & -jokers


@compiled
def _worth(view: Record, naturals: int, jokers: int) -> int:
    """Rank plays by their number of cards, then by their 7s and jokers (for the penalties), then by points."""
    return (
        ((count(naturals) + jokers) << 16)
        + ((count(naturals & SEVENS) + jokers) << 12)
        + hand_sum(view.rules, naturals)
    )


@compiled
def maybe_playable(view: Record, naturals: int, jokers: int) -> int:
    """Return the cards that some plan might play: a cheap superset, to prune the search."""
    if jokers == 2:
        return naturals
    reach = melds.in_melds(view, naturals) | view.wanted
    if jokers:
        partnered = beside(naturals) | above(above(naturals)) | below(below(naturals))
        return naturals & (reach | beside(view.wanted) | partnered | ranks_twice(naturals) * EVERY_LANE)
    reach &= naturals
    while beside(reach) & naturals & ~reach:
        reach |= beside(reach) & naturals
    return reach


@compiled
def _list_choices(view: Record, plan: Record, step: Record, taken: int) -> None:
    step.next_play = plan.play_count
    if taken:
        moves.list_first_plays(view, plan, taken, step.free, step.jokers)
    elif step.free:
        cards = step.free & SEVENS or step.free  # a lone 7 must be down before its neighbour is decided
        card = cards & -cards
        # Of equal plans the first is kept, so a 7 joins another if it can: that leaves the others fewer lay-offs.
        moves.list_layoffs(view, plan, card, step.free, step.jokers)
        moves.list_lone_seven(view, plan, card)
        moves.list_melds(view, plan, card, step.free, step.jokers)
        moves.add_play(plan, _KEEP, card, 0)
    elif step.jokers:
        for index in range(plan.meld_count):
            names = melds.open_to_joker(plan.melds[index])
            if names:
                moves.add_play(plan, index, 0, names & -names)
                break
    step.end, step.meld_count = plan.play_count, plan.meld_count


@compiled
def _keep_as_best(view: Record, plan: Record, depth: int, hand: int) -> None:
    """Copy the plays that are being tried to ``plan.best``, in an order in which they can be made."""
    plan.length = plan.cards = jokers = 0
    for late in range(2):  # lay-offs wait for the meld that registers
        for level in range(depth):
            play = plan.plays[plan.steps[level].next_play - 1]
            if play.meld != _KEEP and late == (play.meld != NEW_MELD and not moves.is_registered(view)):
                plan.best[plan.length] = play
                plan.length += 1
                plan.cards |= play.naturals
                jokers += count(play.wilds)
    plan.cards |= first_jokers(hand, jokers)


@compiled
def find_plan(view: Record, plan: Record, hand: int, taken: int) -> int:
    """Put the best plays for these cards in ``plan.best`` and return the cards that they use.

    ``taken``, if any, is one of the cards and is part of the first play.
    """
    moves.copy_table(view, plan)
    plan.length = plan.cards = best = depth = 0
    step = plan.steps[0]
    step.jokers, step.worth = count(hand & JOKERS), 0
    step.free = maybe_playable(view, hand & NATURALS, step.jokers)
    _list_choices(view, plan, step, taken)
    while True:
        step = plan.steps[depth]
        if step.next_play == step.end or step.worth + _worth(view, step.free, step.jokers) <= best:
            if depth == 0:
                return plan.cards
            depth -= 1
            step = plan.steps[depth]
            plan.play_count, plan.meld_count = step.end, step.meld_count
            undone = plan.plays[step.next_play - 1].meld
            if undone >= 0:
                plan.melds[undone] = step.undo
            continue
        play = plan.plays[step.next_play]
        step.next_play += 1
        depth += 1
        after = plan.steps[depth]
        after.free, after.jokers, after.worth = step.free & ~play.naturals, step.jokers - count(play.wilds), step.worth
        if play.meld == NEW_MELD:
            melds.begin(view, plan.melds[plan.meld_count], play.naturals, play.wilds)
            plan.meld_count += 1
        elif play.meld != _KEEP:
            step.undo = plan.melds[play.meld]
            melds.add(view, plan.melds[play.meld], play.naturals, play.wilds)
        if play.meld != _KEEP:
            after.worth += _worth(view, play.naturals, count(play.wilds))
        if after.worth > best and (moves.is_registered(view) or plan.meld_count > view.meld_count):
            best = after.worth
            _keep_as_best(view, plan, depth, hand)
        _list_choices(view, plan, after, 0)


@inlined
def strays_on_empty_table(view: Record, plan: Record, hand: int) -> int:
    """Return the fewest cards that laying down would leave in this hand. There must be no meld on the table yet."""
    # Only a joker, or a card that two melds compete for, needs the search. Most hands have neither.
    if hand & JOKERS or melds.in_runs(hand, view.middles) & (melds.in_sets(hand) | ~view.middles):
        return count(hand & ~find_plan(view, plan, hand, 0))
    return count(hand & ~melds.in_melds(view, hand) & ~beside(melds.lone_sevens(view.rules, hand)))


@compiled
def goes_out(hand: int, played: int) -> bool:
    """Return whether playing these cards leaves at most one, which can be discarded."""
    return played != 0 and count(hand & ~played) <= 1
