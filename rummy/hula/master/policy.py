"""List the moves of a position, value each, and answer with the best. Like any bot, it gets the view and its hand."""

import numpy as np

from rummy.hula.bots.policies import hoarded
from rummy.hula.engine import state as names
from rummy.hula.engine.planner import first_jokers, goes_out
from rummy.hula.engine.state import JOKERS, SEVENS
from rummy.hula.master import features
from rummy.hula.master.buffers import (
    BUFFERS,
    DRAW,
    FORBIDDEN,
    PASS,
    PASS_OUT_OF_TURN,
    PLAY_ON,
    STOP,
    SURE,
    TAKE,
    WIDTHS,
)
from rummy.hula.master.laydowns import list_laydowns, plays_of
from rummy.kernel.compiling import Record, compiled
from rummy.kernel.linking import linked
from rummy.kernel.vectors import FRACTION_BITS, add_rows, layer

_LAST_WIDTH = WIDTHS[-1]


@compiled
def _add_table_features(buffers: Record, view: Record, laydown: Record) -> None:
    first = buffers.rule_picks
    end = features.of_table(buffers, view, laydown, first)
    add_rows(buffers.for_table, buffers.for_position, buffers.rows, buffers.picks, first, end)


@compiled
def _evaluate(buffers: Record, view: Record, kind: int, laydown: int, discard: int, value: int) -> None:
    move, first = buffers.moves[buffers.move_count], buffers.rule_picks
    move.kind, move.laydown, move.discard, move.value = kind, laydown, discard, value
    if value == 0:
        end = features.of_move(buffers, view, move, first)
        add_rows(buffers.for_move, buffers.for_table, buffers.rows, buffers.picks, first, end)
        layer(buffers.second, buffers.for_move, buffers.weights_2, buffers.biases_2)
        layer(buffers.third, buffers.second, buffers.weights_3, buffers.biases_3)
        for unit in range(_LAST_WIDTH):
            value += np.int64(buffers.third[unit]) * buffers.weights_4[unit]
        move.value = value >> FRACTION_BITS
    if move.value > buffers.moves[buffers.best].value:
        buffers.best = buffers.move_count
    buffers.move_count += 1


@compiled
def _evaluate_laydown(buffers: Record, view: Record, bot: Record, kind: int, number: int) -> None:
    laydown, hoard = buffers.laydowns[number], hoarded(view, bot)
    left = buffers.hand & ~laydown.cards
    if goes_out(buffers.hand, laydown.cards):
        _evaluate(buffers, view, kind, number, left, SURE)
        return
    _add_table_features(buffers, view, laydown)
    barred = laydown.cards & hoard or bot.never_holds * laydown.more
    choices = left & ~JOKERS | first_jokers(left, 1)
    while choices:
        card = choices & -choices
        choices ^= card
        _evaluate(
            buffers, view, kind, number, card, FORBIDDEN * ((barred != 0) + (card & hoard & (SEVENS | JOKERS) != 0))
        )


@compiled
def intend(buffers: Record, move: Record, intent: Record) -> None:
    """Write the move's plays and discard into ``intent``."""
    laydown = buffers.laydowns[move.laydown]
    intent.hand, intent.taken, intent.discard = buffers.hand, buffers.taken, move.discard
    intent.left, intent.held = buffers.hand & ~laydown.cards, laydown.more & ~move.discard
    intent.length = plays_of(buffers, move.laydown, intent.plays)


@compiled
def answer_with(buffers: Record, view: Record, move: Record, intent: Record) -> int:
    intent.hand = intent.left = 0
    if view.stage == names.STOPPING:
        return int(move.kind == STOP)
    if view.stage == names.DISCARDING:
        return move.discard
    if move.kind == PLAY_ON or move.kind == TAKE:
        intend(buffers, move, intent)
    return names.AS_INTENDED | intent.held if view.stage == names.PLAYING else int(move.kind == TAKE)


@linked("the learned player", BUFFERS, names.VIEW, np.int64, np.int64, names.BOT, names.PLAN)
def think(buffers: Record, view: Record, hand: int, taken: int, bot: Record, plan: Record) -> int:
    """Value every move, and return the best one's answer. ``taken`` is the discard that was or could be taken."""
    drawn = view.stage >= names.PLAYING
    buffers.hand, buffers.taken, buffers.move_count, buffers.best = hand | taken, taken, 0, 0
    list_laydowns(buffers, view, plan, view.stage == names.PLAYING or taken != 0)
    end = features.of_position(buffers, view, buffers.rule_picks)
    add_rows(buffers.for_position, buffers.biases_1, buffers.rows, buffers.picks, 0, end)
    if not drawn:
        _add_table_features(buffers, view, buffers.laydowns[0])
        passing = PASS if view.seat == view.next_seat else PASS_OUT_OF_TURN
        _evaluate(buffers, view, passing if view.stage == names.CLAIMING else DRAW, 0, 0, 0)
        if view.stage == names.STOPPING:
            _evaluate(buffers, view, STOP, 0, 0, 0)
    for number in range(0 if drawn and not taken else 1, buffers.laydown_count):
        _evaluate_laydown(buffers, view, bot, PLAY_ON if drawn else TAKE, number)
    return answer_with(buffers, view, buffers.moves[buffers.best], bot.intent)
