"""The ways that a move can treat locked sets: which jokers it frees, and what it adds to the sets that stay locked.

A *plan* decides these one step at a time: first each set's jokers, then each set's two ends. The tiles that a finished
plan leaves are all free to move, so the ordinary search places them.

Few additions need trying. Three or more tiles at one end of a run can stand as a run of their own, unless they are all
jokers. And a run that holds two locked sets can be cut just before the second.
"""

from rummy.kernel.bits import count, highest, lowest, same_rank
from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.engine import melds, tiles
from rummy.rummikub.engine.state import LOCKED

IN_HAND = 0  # the plan being looked at; those that wait are stacked above it


@compiled
def begin(rules: Record, plans: Record, part: Record, rack: Record) -> None:
    """Take in hand the plan that has decided nothing. If no set is locked, it is finished already."""
    plan = plans.stack[IN_HAND]
    plans.locked = plans.waiting = plan.step = 0
    plans.wraps = rules.one_after_thirteen
    tiles.copy(plan.rack, rack)
    tiles.clear(plan.loose)
    for index in range(part.length):
        meld = part.melds[index]
        if meld.wilds and rules.table_joker == LOCKED:
            plan.sets[plans.locked] = meld
            plans.locked += 1
        else:
            tiles.add_set(plan.loose, meld)


@compiled
def is_finished(plans: Record) -> bool:
    return plans.stack[IN_HAND].step == 3 * plans.locked


@compiled
def gather_unsettled(heap: Record, plans: Record) -> None:
    """The tiles that must be placed, if the sets on which the plan is undecided were not locked."""
    plan = plans.stack[IN_HAND]
    tiles.copy(heap, plan.loose)
    for index in range(max(plan.step - plans.locked, 0) >> 1, plans.locked):
        tiles.add_set(heap, plan.sets[index])


@compiled
def lay_locked(plans: Record, board: Record) -> None:
    for index in range(plans.locked):
        meld = plans.stack[IN_HAND].sets[index]
        if meld.wilds:
            melds.append(board, meld.naturals, meld.wilds)


@compiled
def _next_step(plans: Record) -> Record:
    """A copy of the plan in hand, one step on, and waiting."""
    plans.waiting += 1
    plans.stack[plans.waiting] = plans.stack[IN_HAND]
    plans.stack[plans.waiting].step += 1
    return plans.stack[plans.waiting]


@compiled
def _free(plans: Record, index: int, naturals: int) -> None:
    """Put these tiles from the rack in the places of as many jokers."""
    plan = _next_step(plans)
    meld = plan.sets[index]
    staying = count(meld.wilds) - count(naturals)
    tiles.remove(plan.rack, naturals)
    plan.loose.jokers += count(naturals)
    meld.naturals |= naturals
    meld.wilds &= ~naturals
    while count(meld.wilds) > staying:  # a group's joker gives way to any missing colour
        meld.wilds &= meld.wilds - 1
    if not staying:
        tiles.add(plan.loose, meld.naturals)
        meld.naturals = 0


@compiled
def _add(plans: Record, index: int, naturals: int, wilds: int) -> None:
    """If the tiles are to be had. The table's go first: the rack's copy may then be played or kept."""
    loose, rack = plans.stack[IN_HAND].loose, plans.stack[IN_HAND].rack
    if naturals & ~(loose.once | rack.once) or count(wilds) > loose.jokers + rack.jokers:
        return
    plan = _next_step(plans)
    tiles.remove(plan.rack, naturals & ~loose.once)
    tiles.remove(plan.loose, naturals & loose.once)
    plan.rack.jokers -= max(count(wilds) - loose.jokers, 0)
    plan.loose.jokers = max(loose.jokers - count(wilds), 0)
    plan.sets[index].wilds |= wilds
    melds.add_naturals(plan.sets[index], naturals)


@compiled
def _try_freeing(plans: Record, index: int) -> None:
    plan = plans.stack[IN_HAND]
    meld = plan.sets[index]
    fitting = plan.rack.once & (
        same_rank(lowest(meld.naturals)) & ~meld.naturals if melds.is_group(meld) else meld.wilds
    )
    chosen = 0
    for _ in range(1 << count(fitting)):
        if count(chosen) <= count(meld.wilds):
            _free(plans, index, chosen)
        chosen = chosen - fitting & fitting


@compiled
def _try_fourth_tiles(plans: Record, index: int) -> None:
    meld = plans.stack[IN_HAND].sets[index]
    wanted = melds.wants(meld, 0)
    if wanted:
        _add(plans, index, 0, wanted & ~meld.wilds)
    while wanted:
        _add(plans, index, wanted & -wanted, 0)
        wanted &= wanted - 1


@compiled
def _try_end(plans: Record, index: int, upper: int) -> None:
    every = melds.shown(plans.stack[IN_HAND].sets[index])
    has_one, wrapped = every & melds.ONES != 0, melds.wraps_round(every)
    if wrapped:
        every &= ~melds.ONES
    if upper:
        room = 12 - (highest(every) & 15) + (plans.wraps != 0 and not has_one)
    else:
        room = (lowest(every) & 15) - wrapped
    for length in range(min(room, 3), 0, -1):
        added = (1 << length) - 1 << (highest(every) + 1 if upper else lowest(every) - length)
        added = wilds = melds.fold_fourteens(added)
        for _ in range(1 << length if length < 3 else 1):
            _add(plans, index, added & ~wilds, wilds)
            wilds = wilds - 1 & added


@compiled
def branch(plans: Record) -> None:
    """Stack each way to take the next step. Those that free most and add least come off first."""
    plan = plans.stack[IN_HAND]
    if plan.step < plans.locked:
        _try_freeing(plans, plan.step)
        return
    index, upper = plan.step - plans.locked >> 1, plan.step - plans.locked & 1
    meld = plan.sets[index]
    if meld.wilds and not melds.is_group(meld):
        _try_end(plans, index, upper)
    elif meld.wilds and upper:
        _try_fourth_tiles(plans, index)
    _next_step(plans)


@compiled
def take_next(plans: Record, beat: int) -> bool:
    """Take in hand the next plan that might gain more than ``beat`` and is worth a search. False if none is left."""
    plan = plans.stack[IN_HAND]
    while plans.waiting:
        plans.stack[IN_HAND] = plans.stack[plans.waiting]
        plans.waiting -= 1
        if plan.ceiling <= beat:
            continue
        ends = plan.step - plans.locked
        if is_finished(plans) or (ends > 0 and not ends & 1 and plan.sets[ends >> 1].wilds):
            return True
        branch(plans)
    return False
