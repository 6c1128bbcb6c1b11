"""The compiled bots' moves. Each function gets the public view and the seat's own rack, never the state."""

from rummy.kernel import streams
from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.bots import tactics
from rummy.rummikub.engine import melds, tiles
from rummy.rummikub.engine.state import DRAW, PLAY, TIME_OUT
from rummy.rummikub.master import policy
from rummy.rummikub.solver import choices, solve

RANDOM, BEGINNER, REARRANGER, STEADY, FALLIBLE, TACTICIAN, MASTER = range(7)


@compiled
def _dice(view: Record, bot: Record, throw: int) -> int:
    """Random bits from the seat's own stream; the same if the same question is asked again."""
    return streams.bits_at(bot.luck, view.turns * 8 + throw)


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
        gain = choices.local_play(view, work, rack, bot.by_points, bot.sets, move)
    return PLAY if gain else DRAW


@compiled
def _empties(view: Record, work: Record, rack: Record, move: Record) -> bool:
    tiles.copy(work.left, rack)
    tiles.take_played(work, work.left, view.table, move)
    return tiles.size(work.left) == 0


@compiled
def moves(view: Record, work: Record, rack: Record, bot: Record, move: Record) -> int:
    """Return DRAW, PLAY or TIME_OUT; for the last two, ``move`` is the table to be."""
    if bot.style == TACTICIAN:
        return PLAY if tactics.choose(view, work, rack, bot, move) else DRAW
    if bot.style == MASTER:
        return PLAY if policy.choose(view, work, rack, bot, move) else DRAW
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
