"""Play games and, at some of the learner's choices, play a few of its moves out to see what each is worth.

The moves meet the hands that the others really hold, which are a fair sample of what they might hold, and the stock
cut at several places. Only the differences between the moves of one choice are kept.
"""

import numpy as np

from rummy.hula.engine import state as names
from rummy.hula.engine.actions import bury_top
from rummy.hula.engine.game_loop import begin
from rummy.hula.master import features
from rummy.hula.master.buffers import FORBIDDEN
from rummy.hula.master.playouts import TRIAL_MOVE, copy_move, play_out
from rummy.hula.master.policy import answer_with
from rummy.kernel import streams
from rummy.kernel.compiling import Record, array_of, compiled, kernel, record
from rummy.kernel.linking import call

MOST_MOVES = 5
# `doubt` is how far the network's values may be off, in its own units; `strays` is out of 256.
LABELLING = record(
    *("samples", "doubt", "strays", "rows", "choices", "picks"),
    luck=streams.STREAM,
    numbers=MOST_MOVES,
    moves=array_of(TRIAL_MOVE, MOST_MOVES),
)


@compiled
def _contenders(mind: Record, lesson: Record) -> int:
    """Choose the best move and some that might be better. The further behind, the less often, but never not at all."""
    lesson.numbers[0], found, top = mind.best, 1, mind.moves[mind.best].value
    start = streams.bits(lesson.luck) % mind.move_count
    for step in range(mind.move_count):
        number = (start + step) % mind.move_count
        behind = min((top - mind.moves[number].value) / lesson.doubt, 6.0)
        chance = 1 / (1 + behind * behind) * min(8 / mind.move_count + (behind < 2), 1)
        if number != mind.best and found < MOST_MOVES and mind.moves[number].value > FORBIDDEN:
            if streams.fraction(streams.bits(lesson.luck)) < chance:
                lesson.numbers[found] = number
                found += 1
    return found


@kernel("the learner's self-play")
def label(
    states: np.ndarray,
    minds: np.ndarray,
    lessons: np.ndarray,
    picks: np.ndarray,
    ends: np.ndarray,
    payoffs: np.ndarray,
    sizes: np.ndarray,
) -> None:
    """Fill ``payoffs``, a row a move. A row's inputs end at ``picks[ends[row]]``; a choice has ``sizes`` rows."""
    state, world, trial, mind, lesson = states[0], states[1], states[2], minds[0], lessons[0]
    view = state.public
    while lesson.rows + MOST_MOVES <= len(payoffs) and lesson.picks + MOST_MOVES * len(mind.picks) <= len(picks):
        if view.stage == names.OVER:
            begin(state, state.game + 1, (state.game + 1) % view.rules.players)
        if call(state.engine, state):
            continue
        bot, state.answer = state.bots[state.players[view.seat]], state.suggestion
        found = _contenders(mind, lesson) if bot.thought else 0
        if found < 2:
            continue
        for place in range(found):
            move, n = mind.moves[lesson.numbers[place]], features.of_position(mind, view, mind.rule_picks)
            for pick in range(
                features.of_move(mind, view, move, features.of_table(mind, view, mind.laydowns[move.laydown], n))
            ):
                picks[lesson.picks, 0], picks[lesson.picks, 1] = mind.picks[pick, 0], mind.picks[pick, 1]
                lesson.picks += 1
            ends[lesson.rows + place], payoffs[lesson.rows + place] = lesson.picks, 0
            copy_move(mind, lesson.numbers[place], lesson.moves[place])
        if streams.below(lesson.luck, 256) < lesson.strays:  # so that it meets positions off its usual path
            state.answer = answer_with(mind, view, mind.moves[lesson.numbers[1]], bot.intent)
        world.public = view
        for seat in range(view.rules.players):
            world.hands[seat], world.players[seat] = state.hands[seat], state.players[seat]
        for place in range(view.stock_size):
            world.deck[place] = state.deck[place]
        for _ in range(lesson.samples):
            bury_top(world)  # unlike a shuffle, this gives each turn another card in each sample
            world.chance.key = streams.bits(lesson.luck)
            for place in range(found):
                play_out(trial, world, lesson.moves[place])
                payoffs[lesson.rows + place] += trial.payoffs[view.seat] / lesson.samples
        sizes[lesson.choices] = found
        lesson.rows, lesson.choices = lesson.rows + found, lesson.choices + 1
