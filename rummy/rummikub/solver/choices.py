"""The moves that a player chooses among: going out, the best within a limit of sets, and smaller ones.

Each function writes the table after the move into ``move``. ``sets`` is the most table sets that may be taken apart.
"""

import numpy as np

from rummy.kernel.bits import LANE, count, lowest, same_rank
from rummy.kernel.compiling import Record, compiled, kernel
from rummy.rummikub.engine import melds, tiles
from rummy.rummikub.engine.state import JOKER, MAX_SETS
from rummy.rummikub.solver import solve

BEST, TIDY, FEWEST, OUT = range(4)  # what ``solve_position`` looks for


@compiled
def _nearest_sets(table: Record, tile: int, wanted: int) -> int:
    """Return a bit for each of the sets that a player holding this tile would look at first."""
    chosen, close = 0, melds.beside(1 << tile)
    for _ in range(wanted):
        best = -1
        for index in range(table.length):
            meld = table.melds[index]
            every = melds.shown(meld)
            promise = 2 * (every & same_rank(tile) != 0) + 2 * (every & close != 0) + (every & melds.beside(close) != 0)
            promise = (promise + 2 * (meld.wilds != 0)) * (2 + (count(every) > 3))
            if not chosen >> index & 1:
                best = max(best, promise << 6 | index)
        chosen |= 1 << (best & 63)
    return chosen


@compiled
def play_with(view: Record, work: Record, rack: Record, by_points: int, chosen: int) -> int:
    """Rearrange the sets whose bits are ``chosen``, and add to the others, into ``work.trial``. Return the gain."""
    work.part.length = work.trial.length = 0
    for index in range(view.table.length):
        meld = view.table.melds[index]
        melds.append(work.part if chosen >> index & 1 else work.trial, meld.naturals, meld.wilds)
    if not solve.rearrange(view.rules, work, work.part, rack, by_points, 0):
        return 0
    melds.extend(work.trial, work.found)
    return solve.add_and_weigh(view, work, rack, by_points, work.trial)


@compiled
def local_play(view: Record, work: Record, rack: Record, by_points: int, sets: int, move: Record) -> int:
    """For each tile, rearrange the few sets nearest to it; keep the best of these moves, and return its gain."""
    best = solve.simple_play(view, work, rack, by_points, move)
    untried = rack.once
    while untried and sets:
        gain = play_with(view, work, rack, by_points, _nearest_sets(view.table, lowest(untried), sets))
        untried &= untried - 1
        if gain > best:
            best = gain
            melds.copy(move, work.trial)
    return best


@compiled
def best(view: Record, work: Record, rack: Record, by_points: int, sets: int, move: Record) -> int:
    """Find the best opening or play, and return how many tiles it lays. Those tiles are left in ``work.laid``."""
    if not view.opened_turn[view.seat]:
        gain = solve.best_opening(view, work, rack, by_points, move)
    elif sets >= view.table.length:
        gain = solve.best_play(view, work, rack, by_points, move)
    else:
        gain = local_play(view, work, rack, by_points, sets, move)
    if gain == 0:
        return 0
    tiles.gather(work.laid, move)
    tiles.gather(work.before, view.table)
    tiles.remove_all(work.laid, work.before)
    return tiles.size(work.laid)


@compiled
def goes_out(view: Record, work: Record, rack: Record, sets: int, move: Record) -> bool:
    """Find a move that empties the rack. A search that may leave no tile ends far sooner than one for the best move."""
    size = tiles.size(rack)
    if view.opened_turn[view.seat] and not solve.rearrange(view.rules, work, view.table, rack, 0, size - 1):
        return False
    return best(view, work, rack, 0, sets, move) == size


@compiled
def by_number(step: int) -> int:
    """Return the tile at this place in the order: the joker, the 1s, the 2s and so on."""
    return JOKER if step == 0 else (step - 1 & 3) * LANE + (step - 1 >> 2)


@compiled
def _without(view: Record, work: Record, tile: int, sets: int) -> int:
    """Find the best move with the tiles in ``work.laid`` but this one, into ``work.smaller``."""
    tiles.copy(work.fewer, work.laid)
    tiles.remove_one(work.fewer, tile)
    return best(view, work, work.fewer, 0, sets, work.smaller)


@compiled
def shrink(view: Record, work: Record, most: int, sets: int, move: Record) -> int:
    """Cut down the move just found until it lays at most so many tiles, or none can be spared. Return how many.

    Jokers are kept back first, and then the lowest numbers, since they cost least if the game is lost.
    """
    for step in range(53):
        tile = by_number(step)
        while tiles.size(work.laid) > most and tiles.has(work.laid, tile) and _without(view, work, tile, sets):
            melds.copy(move, work.smaller)
    return tiles.size(work.laid)


@compiled
def fewest(view: Record, work: Record, rack: Record, sets: int, move: Record) -> int:
    """Find a small move: the highest number that can be laid alone, or else a move with no tile to spare."""
    if view.opened_turn[view.seat]:
        for step in range(52, 0, -1):
            if tiles.has(rack, by_number(step)):
                tiles.clear(work.fewer)
                tiles.add_one(work.fewer, by_number(step))
                if best(view, work, work.fewer, 0, sets, move):
                    return 1
    return shrink(view, work, 1, sets, move) if best(view, work, rack, 0, sets, move) else 0


@compiled
def keep_fourth(view: Record, work: Record, sets: int, move: Record) -> None:
    """From the move just found, keep back one tile of a set of four or more, if all the others can still be laid."""
    size, spare = tiles.size(work.laid), 0
    for index in range(move.length):
        if count(melds.shown(move.melds[index])) > 3:
            spare |= move.melds[index].naturals & work.laid.once
    tiles.copy(work.chosen, work.laid)
    for step in range(1, 53):
        if size > 1 and spare >> by_number(step) & 1:
            tiles.copy(work.laid, work.chosen)
            if _without(view, work, by_number(step), sets) == size - 1:
                melds.copy(move, work.smaller)
                return


@kernel("the Rummikub solver")
def solve_position(states: np.ndarray, works: np.ndarray, by_points: int, goal: int) -> int:
    """Put a move for the seat in turn in ``state.move``. Return 0 if there is none."""
    state, work = states[0], works[0]
    view, rack = state.public, state.racks[state.public.seat]
    if goal == OUT:
        return int(goes_out(view, work, rack, MAX_SETS, state.move))
    if goal == FEWEST:
        return fewest(view, work, rack, MAX_SETS, state.move)
    if goal == TIDY and view.opened_turn[view.seat]:
        return solve.tidy_play(view, work, rack, by_points, state.move)
    return best(view, work, rack, by_points, MAX_SETS, state.move)
