"""The best opening and the best play. A move is the whole table as it leaves it; its gain is tiles or points."""

import threading

import numpy as np

from rummy.kernel.compiling import Record, compiled, pasted
from rummy.rummikub.engine import melds, tiles
from rummy.rummikub.engine.state import WORK
from rummy.rummikub.solver import locks, search
from rummy.rummikub.solver.bounds import foresee_losses, foresee_nothing
from rummy.rummikub.solver.layout import lay_out

_UNBOUNDED = 1 << 30
_threads = threading.local()


def workspace() -> np.ndarray:
    """Return this thread's working memory for the search."""
    if not hasattr(_threads, "work"):
        _threads.work = np.zeros(1, WORK)
    return _threads.work


@compiled
def weight(rules: Record, heap: Record, by_points: int) -> int:
    return tiles.points(heap, rules.joker_penalty) if by_points else tiles.size(heap)


@compiled
def _load(rules: Record, work: Record, rack: Record, jokers: int) -> None:
    """Give the search the tiles in ``work.loose``, which must be placed, and those of the rack that could be."""
    tiles.copy(work.usable, rack)
    work.usable.jokers = jokers
    work.search.table_jokers, work.search.jokers = work.loose.jokers, work.loose.jokers + jokers
    work.search.wraps = rules.one_after_thirteen
    might_wrap = melds.ONES | melds.THIRTEENS | melds.THIRTEENS >> 1 if rules.one_after_thirteen else 0
    tiles.keep_only(work.usable, melds.in_sets(work.loose.once | rack.once, work.search.jokers) | might_wrap)
    for place in range(13):
        work.search.least[place] = tiles.copies_by_colour(work.loose, place)
        work.search.most[place] = work.search.least[place] + tiles.copies_by_colour(work.usable, place)


@compiled
def search_opening(rules: Record, work: Record, rack: Record, by_points: int, at_least: int) -> int:
    """Return what the best opening of at least so many points is worth, or 0."""
    tiles.clear(work.loose)
    _load(rules, work, rack, rack.jokers * rules.joker_may_open)
    total = tiles.points(work.usable, 13)
    work.search.opening, work.search.by_points = 1, by_points
    work.search.bound, work.search.slack = _UNBOUNDED, total - max(at_least, 1)
    if work.search.slack < 0:
        return 0
    foresee_nothing(work.search)
    if not search.run(work.search):
        return 0
    return total - work.search.nodes[work.search.goal].waste


@compiled
def best_opening(view: Record, work: Record, rack: Record, by_points: int, move: Record) -> int:
    """Write the best opening into ``move``. Return the worth of its sets, or 0 if the rack cannot open."""
    melds.copy(move, view.table)
    worth = search_opening(view.rules, work, rack, by_points, view.rules.opening_points)
    if worth:
        lay_out(work.search, move)
    return worth


@pasted
def _search_play(rules: Record, work: Record, rack: Record, by_points: int, beat: int) -> int:
    """Return the most that can be gained while placing all of ``work.loose``, if more than ``beat``; else ``beat``."""
    _load(rules, work, rack, rack.jokers)
    total = weight(rules, work.usable, by_points)
    work.search.opening, work.search.by_points, work.search.bound, work.search.slack = 0, by_points, total - beat, 0
    work.search.joker_weight = rules.joker_penalty if by_points else 1
    if total <= beat:
        return beat
    foresee_losses(work.search, work.loose, work.usable)
    if not search.run(work.search):
        return beat
    return total - work.search.nodes[work.search.goal].loss


@compiled
def rearrange(rules: Record, work: Record, part: Record, rack: Record, by_points: int, beat: int) -> int:
    """Return the most that can be gained by rearranging these sets, if more than ``beat``; else 0.

    ``work.found`` then has the sets that replace them. Each plan for the locked sets is searched as if those that it
    has yet to settle were free. That can only gain more, so a plan that fails even so is dropped unfinished.
    """
    plans, plan, best = work.plans, work.plans.stack[locks.IN_HAND], beat
    locks.begin(rules, plans, part, rack)
    played = 0
    while True:
        locks.gather_unsettled(work.loose, plans)
        plan.ceiling = played + _search_play(rules, work, plan.rack, by_points, best - played)
        if plan.ceiling > best and locks.is_finished(plans):
            best, work.found.length = plan.ceiling, 0
            locks.lay_locked(plans, work.found)
            lay_out(work.search, work.found)
        elif plan.ceiling > best:
            locks.branch(plans)
        if not locks.take_next(plans, best):
            return best if best > beat else 0
        played = weight(rules, rack, by_points) - weight(rules, plan.rack, by_points)


@compiled
def add_and_weigh(view: Record, work: Record, rack: Record, by_points: int, move: Record) -> int:
    """Finish a move with whatever simply fits, and return its gain."""
    tiles.copy(work.left, rack)
    tiles.take_played(work, work.left, view.table, move)
    melds.add_what_fits(move, work.left, view.rules.one_after_thirteen)
    return weight(view.rules, rack, by_points) - weight(view.rules, work.left, by_points)


@compiled
def simple_play(view: Record, work: Record, rack: Record, by_points: int, move: Record) -> int:
    """Lay the rack's own sets and simple additions, moving nothing on the table, and return the gain."""
    melds.copy(move, view.table)
    work.part.length = 0
    if rearrange(view.rules, work, work.part, rack, by_points, 0):
        melds.extend(move, work.found)
    return add_and_weigh(view, work, rack, by_points, move)


@compiled
def best_play(view: Record, work: Record, rack: Record, by_points: int, move: Record) -> int:
    """Write the best play into ``move``, as simple additions if nothing beats them, and return its gain."""
    melds.copy(move, view.table)
    simple = add_and_weigh(view, work, rack, by_points, move)
    gain = rearrange(view.rules, work, view.table, rack, by_points, simple)
    if not gain:
        return simple
    melds.copy(move, work.found)
    return gain


@compiled
def _strike(board: Record, meld: Record) -> bool:
    for index in range(board.length):
        if board.melds[index].naturals == meld.naturals and board.melds[index].wilds == meld.wilds:
            board.length -= 1
            board.melds[index] = board.melds[board.length]
            return True
    return False


@compiled
def tidy_play(view: Record, work: Record, rack: Record, by_points: int, move: Record) -> int:
    """As ``best_play``, leaving each set of the table in turn untouched if an equal move allows it."""
    gain = best_play(view, work, rack, by_points, move)
    if not gain:
        return 0
    if simple_play(view, work, rack, by_points, work.simple) == gain:
        melds.copy(move, work.simple)
        return gain
    melds.copy(work.trial, move)  # from here on, the sets that replace those still loose
    melds.copy(work.part, view.table)
    move.length = 0
    for index in range(view.table.length):
        meld = view.table.melds[index]
        _strike(work.part, meld)
        if not _strike(work.trial, meld):
            if not rearrange(view.rules, work, work.part, rack, by_points, gain - 1):
                melds.append(work.part, meld.naturals, meld.wilds)
                continue
            melds.copy(work.trial, work.found)
        melds.append(move, meld.naturals, meld.wilds)
    melds.extend(move, work.trial)
    return gain
