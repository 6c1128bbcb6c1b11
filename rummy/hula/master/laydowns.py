"""Every distinct way to lay down. Two ways are the same if they leave the same hand and the same room on the table."""

from rummy.hula.engine import melds, moves
from rummy.hula.engine.planner import find_plan, first_jokers, maybe_playable
from rummy.hula.engine.state import JOKERS, NEW_MELD
from rummy.hula.master.buffers import LISTED_IN_FULL
from rummy.kernel.bits import NATURALS, count
from rummy.kernel.compiling import Record, compiled


@compiled
def plays_of(buffers: Record, number: int, plays: Record) -> int:
    """Write a lay-down's plays in their order, and return how many there are."""
    length = buffers.laydowns[number].depth
    for place in range(length - 1, -1, -1):
        plays[place] = buffers.laydowns[number].play
        number = buffers.laydowns[number].parent
    return length


@compiled
def _apply(view: Record, plan: Record, play: Record) -> None:
    meld = plan.melds[plan.meld_count if play.meld == NEW_MELD else play.meld]
    if play.meld == NEW_MELD:
        meld.naturals = meld.wilds = 0
        plan.meld_count += 1
    melds.add(view, meld, play.naturals, play.wilds)


@compiled
def _set_wanted(view: Record, plan: Record, laydown: Record) -> None:
    wanted = ends = 0
    for index in range(plan.meld_count):
        wanted |= plan.melds[index].wants
        ends |= 0 if plan.melds[index].is_set else plan.melds[index].wants
    laydown.wanted, laydown.ends = wanted & ~(view.laid | laydown.cards), ends & ~(view.laid | laydown.cards)


@compiled
def _list_next_plays(view: Record, plan: Record, laydown: Record, held: int, jokers: int) -> None:
    cards = maybe_playable(view, held, jokers) if jokers else melds.in_melds(view, held)
    while cards:
        card = cards & -cards
        cards ^= card
        moves.list_lone_seven(view, plan, card)
        moves.list_melds(view, plan, card, held, jokers)
    for index in range(plan.meld_count * laydown.registered):
        meld = plan.melds[index]
        names = melds.open_to_joker(meld) & ~held if jokers else 0
        fitting = meld.wants & held | (names & -names if meld.is_set else names)
        while fitting:
            card = fitting & -fitting
            fitting ^= card
            moves.add_play(plan, index, card & held, card & ~held)


@compiled
def _add_if_new(buffers: Record, view: Record, plan: Record, parent: int, play: Record, first_new: int) -> None:
    before, after = buffers.laydowns[parent], buffers.laydowns[buffers.laydown_count]
    cards = play.naturals | first_jokers(buffers.hand & ~before.cards, count(play.wilds))
    before.more |= cards
    after.parent, after.depth, after.cards, after.play = parent, before.depth + 1, before.cards | cards, play
    after.more, after.registered = 0, 1
    undo, meld_count = plan.steps[0].undo, plan.meld_count
    plan.steps[0].undo = plan.melds[max(play.meld, 0)]
    _apply(view, plan, play)
    _set_wanted(view, plan, after)
    plan.melds[max(play.meld, 0)], plan.meld_count = undo, meld_count
    for other in range(first_new, buffers.laydown_count):
        known = buffers.laydowns[other]
        if (known.cards == after.cards) & (known.wanted == after.wanted) & (known.ends == after.ends):
            return
    buffers.laydown_count += 1


@compiled
def _add_fullest(buffers: Record, view: Record, plan: Record) -> None:
    find_plan(view, plan, buffers.hand, buffers.taken)
    moves.copy_table(view, plan)
    parent = 0
    for index in range(plan.length):
        _add_if_new(buffers, view, plan, parent, plan.best[index], buffers.laydown_count)
        _apply(view, plan, plan.best[index])
        parent = buffers.laydown_count - 1


@compiled
def list_laydowns(buffers: Record, view: Record, plan: Record, may_play: bool) -> None:
    """List the ways to lay down in ``buffers.laydowns``, those with fewer plays first. Number 0 lays nothing."""
    moves.copy_table(view, plan)
    start = buffers.laydowns[0]
    start.depth = start.cards = start.more = 0
    start.registered, buffers.laydown_count = moves.is_registered(view), 1
    _set_wanted(view, plan, start)
    number = 0
    while may_play and number < buffers.laydown_count:
        laydown = buffers.laydowns[number]
        left = buffers.hand & ~laydown.cards
        if number:
            moves.copy_table(view, plan)
            for place in range(plays_of(buffers, number, buffers.plays)):
                _apply(view, plan, buffers.plays[place])
        if buffers.taken and number == 0:
            moves.list_first_plays(view, plan, buffers.taken, left & NATURALS, count(left & JOKERS))
        else:
            _list_next_plays(view, plan, laydown, left & NATURALS, count(left & JOKERS))
        for index in range(plan.play_count):
            _add_if_new(buffers, view, plan, number, plan.plays[index], number + 1)
            buffers.laydown_count = min(buffers.laydown_count, LISTED_IN_FULL)
        number += 1
    if buffers.laydown_count == LISTED_IN_FULL:
        _add_fullest(buffers, view, plan)
