"""The compiled bots' moves. Each function gets the public view and the seat's own rack, never the state."""

from rummy.kernel import streams
from rummy.kernel.bits import count, lowest, same_rank
from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.engine import melds, tiles
from rummy.rummikub.engine.state import DRAW, PLAY, TIME_OUT
from rummy.rummikub.solver import solve

RANDOM, BEGINNER, REARRANGER, STEADY, FALLIBLE = range(5)


@compiled
def _dice(view: Record, bot: Record, throw: int) -> int:
    """Random bits from the seat's own stream; the same if the same question is asked again."""
    return streams.bits_at(bot.luck, view.turns * 8 + throw)


@compiled
def _nearest_sets(table: Record, tile: int, wanted: int) -> int:
    """A bit for each of the sets that a player holding this tile would look at first."""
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
def _local_play(view: Record, work: Record, rack: Record, bot: Record, move: Record) -> int:
    """For each tile, rearrange the few sets nearest to it; keep the best of these moves."""
    best = solve.simple_play(view, work, rack, bot.by_points, move)
    untried = rack.once
    while untried and bot.sets:
        chosen = _nearest_sets(view.table, lowest(untried), bot.sets)
        untried &= untried - 1
        work.part.length = work.trial.length = 0
        for index in range(view.table.length):
            meld = view.table.melds[index]
            melds.append(work.part if chosen >> index & 1 else work.trial, meld.naturals, meld.wilds)
        if solve.rearrange(view.rules, work, work.part, rack, bot.by_points, 0):
            melds.extend(work.trial, work.found)
            gain = solve.add_and_weigh(view, work, rack, bot.by_points, work.trial)
            if gain > best:
                best = gain
                melds.copy(move, work.trial)
    return best


@compiled
def _play_against_the_clock(view: Record, work: Record, rack: Record, bot: Record, move: Record) -> int:
    # A time-out sobers it for a turn, and for good once the pool is empty; so every game ends.
    last = view.last_timeout[view.seat]
    if not (last and (view.pool_size == 0 or view.own_turns[view.seat] == last + 1)):
        gain = solve.tidy_play(view, work, rack, bot.by_points, move)
        broken = spilt = 0
        for index in range(view.table.length):
            if not melds.survives(view.table.melds[index], move):
                broken, spilt = broken + 1, index
        if broken == 0:
            return PLAY if gain else DRAW
        expected = bot.think + bot.per_set * broken
        if expected <= bot.nerve * view.rules.turn_seconds:
            if expected * (1 + bot.spread * (2 * streams.fraction(_dice(view, bot, 1)) - 1)) <= view.rules.turn_seconds:
                return PLAY
            melds.copy(move, view.table)
            if streams.fraction(_dice(view, bot, 2)) < bot.spill:
                move.length -= 1
                move.melds[spilt] = move.melds[move.length]
            return TIME_OUT
    return PLAY if solve.simple_play(view, work, rack, bot.by_points, move) else DRAW


@compiled
def _move_with(view: Record, work: Record, rack: Record, bot: Record, move: Record) -> int:
    if not view.opened_turn[view.seat]:
        gain = solve.best_opening(view, work, rack, bot.by_points, move)
    elif bot.style == FALLIBLE and view.opened_turn[view.seat] < view.own_turns[view.seat]:
        return _play_against_the_clock(view, work, rack, bot, move)
    elif bot.style == STEADY or (bot.style == REARRANGER and bot.sets >= view.table.length):
        gain = solve.best_play(view, work, rack, bot.by_points, move)
    else:
        gain = _local_play(view, work, rack, bot, move)
    return PLAY if gain else DRAW


@compiled
def _empties(view: Record, work: Record, rack: Record, move: Record) -> bool:
    tiles.copy(work.left, rack)
    tiles.take_played(work, work.left, view.table, move)
    return tiles.size(work.left) == 0


@compiled
def moves(view: Record, work: Record, rack: Record, bot: Record, move: Record) -> int:
    """DRAW, PLAY or TIME_OUT; for the last two, ``move`` is the table to be."""
    if bot.style == RANDOM:
        if _dice(view, bot, 0) & 3 == 0:
            return DRAW
        tiles.keep_only(rack, _dice(view, bot, 1) | _dice(view, bot, 2))
    choice = _move_with(view, work, rack, bot, move)
    opening, turn = not view.opened_turn[view.seat], view.own_turns[view.seat]
    delaying, holding = opening and turn <= bot.delay, rack.jokers > 0 and turn <= bot.hold_jokers
    if choice == DRAW or not (delaying or holding) or view.pool_size == 0:
        return choice
    if choice == PLAY and _empties(view, work, rack, move):
        return PLAY
    if delaying:
        return DRAW
    melds.copy(work.kept, move)
    rack.jokers = 0
    choice = _move_with(view, work, rack, bot, move)
    if opening and choice == DRAW:  # a joker is not held at the price of staying out of the game
        melds.copy(move, work.kept)
        return PLAY
    return choice
