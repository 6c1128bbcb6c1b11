"""Play games in which some seats sample their moves from a network, and record those choices."""

from collections.abc import Sequence
from typing import NamedTuple

import numba
import numpy as np

from rummy.game.player import Player
from rummy.kernel import streams
from rummy.kernel.bits import count
from rummy.kernel.compiling import Record, compiled
from rummy.kernel.vectors import FRACTION_BITS
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.bots import policies
from rummy.rummikub.bots.table import Table
from rummy.rummikub.engine import game_loop, melds, scoring, tiles
from rummy.rummikub.engine import state as names
from rummy.rummikub.solver import choices, solve

HIDDEN = 6 * (names.SEATS - 1)
# `episode` numbers a seat in a game. `hidden` is what only the critic may know of the other racks.
DECISION = np.dtype(
    [
        ("episode", np.int64),
        ("length", np.int64),
        ("taken", np.int64),
        ("chance", np.float32),
        ("hidden", np.float32, HIDDEN),
    ]
)
_MOST_DECISIONS = 600  # in one game


class Rollouts(NamedTuple):
    """The ``decisions`` in order of play, ``inputs`` for each of their candidates, and each episode's payoff."""

    decisions: np.ndarray
    inputs: np.ndarray
    payoffs: np.ndarray


@compiled
def _note_hidden(hidden: np.ndarray, state: Record, work: Record, stuck: np.ndarray) -> None:
    view = state.public
    for step in range(1, view.rules.players):
        seat = (view.seat + step) % view.rules.players
        rack, style, at = state.racks[seat], state.bots[state.players[seat]].style, 6 * (step - 1)
        hidden[at] = scoring.rack_sum(view.rules, rack) / 100
        hidden[at + 1] = rack.jokers
        hidden[at + 2] = count(rack.once & ~melds.in_sets(rack.once | work.choice.table.once, 0)) / 4
        hidden[at + 3] = 1 / stuck[seat] if stuck[seat] else 0
        hidden[at + 4] = style == policies.MASTER
        hidden[at + 5] = style == policies.TACTICIAN


@compiled
def _sample(choice: Record, luck: float, chances: np.ndarray) -> int:
    """Return a candidate, drawn by the softmax of the values, which is left in ``chances``."""
    top, total = choice.candidates[0].value, 0.0
    for index in range(choice.length):
        top = max(top, choice.candidates[index].value)
    for index in range(choice.length):
        chances[index] = np.exp((choice.candidates[index].value - top) / 4**FRACTION_BITS)
        total += chances[index]
    taken = choice.length - 1
    for index in range(choice.length):
        chances[index] /= total
        if 0 <= luck < chances[index]:
            taken = index
        luck -= chances[index]
    return taken


@numba.njit(nogil=True)
def _play(
    states: np.ndarray, works: np.ndarray, learners: int, decisions: np.ndarray, inputs: np.ndarray, payoffs: np.ndarray
) -> tuple[int, int]:
    state, work, made, rows = states[0], works[0], 0, 0
    view, choice, players = state.public, work.choice, state.public.rules.players
    chances = np.zeros(names.MOST_CANDIDATES)
    for game in range(len(payoffs) // players):
        game_loop._begin(state, game, game)
        stuck = np.zeros(names.SEATS, np.int64)
        while not game_loop.play_on(state, work):
            state.answer = state.suggestion
            stuck[view.seat] = tiles.size(choice.stuck) if choice.length else view.rack_sizes[view.seat]
            if choice.length == 0 or state.players[view.seat] >= learners or made == len(decisions):
                continue
            decision, luck = decisions[made], streams.fraction(streams.bits(state.chance))
            decision.episode, decision.length = game * players + view.seat, choice.length
            decision.taken = _sample(choice, luck, chances)
            decision.chance = chances[decision.taken]
            _note_hidden(decision.hidden, state, work, stuck)
            for index in range(choice.length):
                for place in range(names.INPUTS):
                    inputs[rows + index, place] = choice.candidates[index].inputs[place]
            made, rows = made + 1, rows + choice.length
            laid = choices.best(view, work, choice.candidates[decision.taken].laid, 0, names.MAX_SETS, state.move)
            state.answer = names.PLAY if laid else names.DRAW
        for seat in range(players):
            payoffs[game * players + seat] = scoring.payoff(state, seat)
    return made, rows


def play(rules: RummikubRules, players: Sequence[Player], learners: int, games: int, seed: int) -> Rollouts:
    """Play with the first ``learners`` players sampling their moves. The players take turns to start."""
    table = Table(rules, players, seed)
    bots = table.state["bots"]
    bots["pauses"][bots["style"] == policies.MASTER] = 1 << names.MOVING
    decisions = np.zeros(games * _MOST_DECISIONS, DECISION)
    inputs = np.empty((len(decisions) * names.MOST_CANDIDATES, names.INPUTS), np.int16)
    payoffs = np.zeros(games * rules.players)
    made, rows = _play(table.states, solve.workspace(), learners, decisions, inputs, payoffs)
    return Rollouts(decisions[:made].copy(), inputs[:rows].copy(), payoffs)
