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
def _see_table(mind: Record, view: Record, laydown: Record) -> None:
    first = mind.rule_picks
    add_rows(
        mind.for_table, mind.for_position, mind.rows, mind.picks, first, features.of_table(mind, view, laydown, first)
    )


@compiled
def _weigh(mind: Record, view: Record, kind: int, laydown: int, discard: int, value: int) -> None:
    move, first = mind.moves[mind.move_count], mind.rule_picks
    move.kind, move.laydown, move.discard, move.value = kind, laydown, discard, value
    if value == 0:
        add_rows(mind.for_move, mind.for_table, mind.rows, mind.picks, first, features.of_move(mind, view, move, first))
        layer(mind.second, mind.for_move, mind.weights_2, mind.biases_2)
        layer(mind.third, mind.second, mind.weights_3, mind.biases_3)
        for unit in range(_LAST_WIDTH):
            value += np.int64(mind.third[unit]) * mind.weights_4[unit]
        move.value = value >> FRACTION_BITS
    if move.value > mind.moves[mind.best].value:
        mind.best = mind.move_count
    mind.move_count += 1


@compiled
def _weigh_laydown(mind: Record, view: Record, bot: Record, kind: int, number: int) -> None:
    laydown, hoard = mind.laydowns[number], hoarded(view, bot)
    left = mind.hand & ~laydown.cards
    if goes_out(mind.hand, laydown.cards):
        _weigh(mind, view, kind, number, left, SURE)
        return
    _see_table(mind, view, laydown)
    barred = laydown.cards & hoard or bot.never_holds * laydown.more
    choices = left & ~JOKERS | first_jokers(left, 1)
    while choices:
        card = choices & -choices
        choices ^= card
        _weigh(mind, view, kind, number, card, FORBIDDEN * ((barred != 0) + (card & hoard & (SEVENS | JOKERS) != 0)))


@compiled
def intend(mind: Record, move: Record, intent: Record) -> None:
    """Write down the rest of the turn."""
    laydown = mind.laydowns[move.laydown]
    intent.hand, intent.taken, intent.discard = mind.hand, mind.taken, move.discard
    intent.left, intent.held = mind.hand & ~laydown.cards, laydown.more & ~move.discard
    intent.length = plays_of(mind, move.laydown, intent.plays)


@compiled
def answer_with(mind: Record, view: Record, move: Record, intent: Record) -> int:
    intent.hand = intent.left = 0
    if view.stage == names.STOPPING:
        return int(move.kind == STOP)
    if view.stage == names.DISCARDING:
        return move.discard
    if move.kind == PLAY_ON or move.kind == TAKE:
        intend(mind, move, intent)
    return names.AS_INTENDED | intent.held if view.stage == names.PLAYING else int(move.kind == TAKE)


@linked("the learned player", BUFFERS, names.VIEW, np.int64, np.int64, names.BOT, names.PLAN)
def think(mind: Record, view: Record, hand: int, taken: int, bot: Record, plan: Record) -> int:
    """``taken`` is the discard that has been taken or, before the draw, could be."""
    drawn = view.stage >= names.PLAYING
    mind.hand, mind.taken, mind.move_count, mind.best = hand | taken, taken, 0, 0
    list_laydowns(mind, view, plan, view.stage == names.PLAYING or taken != 0)
    add_rows(
        mind.for_position, mind.biases_1, mind.rows, mind.picks, 0, features.of_position(mind, view, mind.rule_picks)
    )
    if not drawn:
        _see_table(mind, view, mind.laydowns[0])
        passing = PASS if view.seat == view.next_seat else PASS_OUT_OF_TURN
        _weigh(mind, view, passing if view.stage == names.CLAIMING else DRAW, 0, 0, 0)
        if view.stage == names.STOPPING:
            _weigh(mind, view, STOP, 0, 0, 0)
    for number in range(0 if drawn and not taken else 1, mind.laydown_count):
        _weigh_laydown(mind, view, bot, PLAY_ON if drawn else TAKE, number)
    return answer_with(mind, view, mind.moves[mind.best], bot.intent)
