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
# `doubt` is how far the network's values may be off, in its own units; `explore` is a chance out of 256.
LABELLING = record(
    "samples",
    "doubt",
    "explore",
    "rows",
    "choices",
    "picks",
    chance=streams.STREAM,
    numbers=MOST_MOVES,
    moves=array_of(TRIAL_MOVE, MOST_MOVES),
)


@compiled
def _contenders(buffers: Record, job: Record) -> int:
    """Choose the best move and some that might be better. The further behind a move is, the less often it is chosen."""
    job.numbers[0], found, top = buffers.best, 1, buffers.moves[buffers.best].value
    start = streams.bits(job.chance) % buffers.move_count
    for step in range(buffers.move_count):
        number = (start + step) % buffers.move_count
        behind = min((top - buffers.moves[number].value) / job.doubt, 6.0)
        chance = 1 / (1 + behind * behind) * min(8 / buffers.move_count + (behind < 2), 1)
        if number != buffers.best and found < MOST_MOVES and buffers.moves[number].value > FORBIDDEN:
            if streams.fraction(streams.bits(job.chance)) < chance:
                job.numbers[found] = number
                found += 1
    return found


@kernel("the learner's self-play")
def label(
    states: np.ndarray,
    buffer_array: np.ndarray,
    jobs: np.ndarray,
    picks: np.ndarray,
    ends: np.ndarray,
    payoffs: np.ndarray,
    sizes: np.ndarray,
) -> None:
    """Fill ``payoffs``, a row a move. A row's inputs end at ``picks[ends[row]]``; a choice has ``sizes`` rows."""
    state, world, trial, buffers, job = states[0], states[1], states[2], buffer_array[0], jobs[0]
    view = state.public
    while job.rows + MOST_MOVES <= len(payoffs) and job.picks + MOST_MOVES * len(buffers.picks) <= len(picks):
        if view.stage == names.OVER:
            if state.game == len(payoffs):  # the rules leave few choices, or none
                return
            begin(state, state.game + 1, (state.game + 1) % view.rules.players)
        if call(state.engine, state):
            continue
        bot, state.answer = state.bots[state.players[view.seat]], state.suggestion
        found = _contenders(buffers, job) if bot.thought else 0
        if found < 2:
            continue
        for place in range(found):
            move, n = buffers.moves[job.numbers[place]], features.of_position(buffers, view, buffers.rule_picks)
            n = features.of_table(buffers, view, buffers.laydowns[move.laydown], n)
            for pick in range(features.of_move(buffers, view, move, n)):
                picks[job.picks, 0], picks[job.picks, 1] = buffers.picks[pick, 0], buffers.picks[pick, 1]
                job.picks += 1
            ends[job.rows + place], payoffs[job.rows + place] = job.picks, 0
            copy_move(buffers, job.numbers[place], job.moves[place])
        if streams.below(job.chance, 256) < job.explore:  # so that it meets positions off its usual path
            state.answer = answer_with(buffers, view, buffers.moves[job.numbers[1]], bot.intent)
        world.public = view
        for seat in range(view.rules.players):
            world.hands[seat], world.players[seat] = state.hands[seat], state.players[seat]
        for place in range(view.stock_size):
            world.deck[place] = state.deck[place]
        for _ in range(job.samples):
            bury_top(world)  # unlike a shuffle, this gives each turn another card in each sample
            world.chance.key = streams.bits(job.chance)
            for place in range(found):
                play_out(trial, world, job.moves[place])
                payoffs[job.rows + place] += trial.payoffs[view.seat] / job.samples
        sizes[job.choices] = found
        job.rows, job.choices = job.rows + found, job.choices + 1
