"""Play a position's moves out, with a master in every seat. ``master(search=N)`` and ``advise`` both use this."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from rummy.game.analysis import OUTCOME_FIELDS, payoff
from rummy.game.networks import TRAINING_SEEDS, Network
from rummy.hula.bots import policies
from rummy.hula.engine import state as names
from rummy.hula.engine.game_loop import play_on
from rummy.hula.master import beliefs
from rummy.hula.master.buffers import FORBIDDEN
from rummy.hula.master.networks import SPREAD, buffers_for
from rummy.hula.master.playouts import TRIAL_MOVE, copy_move, play_out
from rummy.hula.master.policy import answer_with, think
from rummy.hula.rounds.view import HulaObservation
from rummy.kernel import streams
from rummy.kernel.compiling import Record, array_of, kernel, record
from rummy.kernel.linking import address_of, call
from rummy.kernel.vectors import FRACTION_BITS
from rummy.rules.definitions import HulaRules, as_numbers
from rummy.stats.successive_halving import Race

OTHERS, OWN, HOLDING = range(3)  # the bots of a trial. The last lays nothing down until it can go out.
_BY_PLAYER = {"scores": array_of(np.int64, names.SEATS), "places": array_of(np.int8, names.SEATS)}  # the mover first
# `actor` ended the round, `later` turns of the mover's own after this one. `fed`: another took the mover's discard.
OUTCOME = record(**OUTCOME_FIELDS, later=np.int16, ending=np.int8, actor=np.int8, fed=np.int8, **_BY_PLAYER)
# In standard deviations of the payoff: how far the network's values are off, and how much one sample differs by chance.
_PRIOR_ERROR, _NOISE = 0.025, 0.3
_MOST_RIVALS = 5
_HEATS = (16, 4, 2, 1)  # each ends at this part of the samples


@kernel("the learned player's search")
def _list_moves(states: np.ndarray, knowns: np.ndarray, taken: int) -> None:
    view, bot = knowns[0].public, states[0].bots[OWN]
    call(bot.think, bot.buffers, view, knowns[0].hands[view.seat], taken, bot, states[0].plan)


@kernel("the learned player's search")
def _play_moves(
    states: np.ndarray, knowns: np.ndarray, factors: np.ndarray, moves: np.ndarray, first: int, outcomes: np.ndarray
) -> None:
    world, trial, seat = states[0], states[1], knowns[0].public.seat
    for sample in range(outcomes.shape[1]):
        streams.start(world.chance, world.seed, first + sample, streams.DEAL)
        beliefs.sample_world(world, knowns[0], factors)
        for number in range(len(moves)):
            for each in range(names.SEATS):
                world.players[each] = (HOLDING if moves[number].holds else OWN) if each == seat else OTHERS
            play_out(trial, world, moves[number])
            outcome, picked = outcomes[number, sample], 0
            others, players = 0.0, trial.public.rules.players
            for each in range(names.SEATS):
                outcome.payoffs[each] = trial.payoffs[(seat + each) % players]
                outcome.scores[each] = trial.scores[(seat + each) % players]
                outcome.places[each] = trial.places[(seat + each) % players]
                others += trial.scores[each] * (each != seat and each < players)
                picked |= trial.public.picked[each] & ~world.public.picked[each] * (each != seat)
            outcome.score, outcome.ending = trial.scores[seat], trial.ending
            outcome.winners = (trial.winners | trial.winners << players) >> seat & (1 << players) - 1
            outcome.against_table = outcome.score - others / (players - 1)
            outcome.later = trial.public.own_turns[seat] - world.public.own_turns[seat]
            outcome.actor, outcome.fed = trial.public.seat, picked & moves[number].intent.discard != 0


def _masters(rules: HulaRules, buffer_array: np.ndarray) -> np.ndarray:
    states = np.zeros(2, names.STATE)
    states["public"]["rules"], states["answer"], states["engine"] = as_numbers(rules), names.NO_ANSWER, play_on.address
    states["bots"]["style"], states["bots"]["think"] = policies.PLAIN, think.address
    states["bots"]["buffers"], states["seed"] = address_of(buffer_array), TRAINING_SEEDS
    return states


@lru_cache(maxsize=32)
def _beliefs(rules: HulaRules, network: Network) -> tuple[np.ndarray, float]:
    buffer_array = buffers_for(network, rules)
    return beliefs.fit(_masters(rules, buffer_array))


class Sampler:
    """Values and plays out the moves of the position in ``known``, which the caller fills in. For one thread."""

    def __init__(self, rules: HulaRules, network: Network) -> None:
        self._buffer_array, self._knowns = buffers_for(network, rules), np.zeros(1, beliefs.KNOWLEDGE)
        self.states = _masters(rules, self._buffer_array)
        self.buffers, self.known = self._buffer_array[0], self._knowns[0]
        self.factors, self.spread = _beliefs(rules, network)
        self.states[1]["in_step"] = True
        holding = self.states[1]["bots"][HOLDING]
        holding["hoard"], holding["give_up"] = policies.EVERYTHING, 10_000

    def know(self, known: Record) -> None:
        self._knowns[0] = known

    def see(self, seen: HulaObservation) -> None:
        """Make this observation the known position."""
        self.known["public"], self.known["hands"] = seen.public, 0
        self.known["hands"][seen.seat] = seen.hand

    def list_moves(self, taken: int) -> None:
        """Write the position's moves into ``buffers``, with the network's values."""
        _list_moves(self.states, self._knowns, taken)

    def outcomes(self, moves: np.ndarray, samples: range, seed: int) -> np.ndarray:
        """Return outcomes by move and sample. A sample's cards depend on the seed and its number alone."""
        self.states[0]["seed"], found = seed, np.zeros((len(moves), len(samples)), OUTCOME)
        _play_moves(self.states, self._knowns, self.factors, moves, samples.start, found)
        return found


class PlayOuts:
    """Plays these moves out from a known position. Several threads may call it at once."""

    def __init__(self, rules: HulaRules, network: Network, known: Record, trials: Sequence[Record]) -> None:
        self._rules, self._network, self._known = rules, network, known
        self._trials = np.array(trials, TRIAL_MOVE)
        self._idle: list[Sampler] = []

    def __call__(self, moves: list[int], samples: range, seed: int) -> np.ndarray:
        try:
            sampler = self._idle.pop()
        except IndexError:
            sampler = Sampler(self._rules, self._network)
            sampler.know(self._known)
        found = sampler.outcomes(self._trials[moves], samples, seed)
        self._idle.append(sampler)
        return found


class MasterSearch:
    """The search of ``master(search=N)``. ``buffers`` is where its network has just valued the position's moves."""

    doubt = _PRIOR_ERROR

    def __init__(self, rules: HulaRules, network: Network, buffers: Record) -> None:
        self.sampler, self.buffers = Sampler(rules, network), buffers

    def __call__(self, seen: Any, bot: Record, suggestion: int) -> int:
        if not bot["thought"]:
            return suggestion
        self.sampler.see(seen)
        for setting in "hoard", "give_up", "never_holds":
            self.sampler.states["bots"][setting][:, OWN] = bot[setting]
        best = self.best(seen, bot)
        return int(answer_with(self.buffers, seen.public, self.buffers["moves"][best], bot["intent"]))

    def best(self, seen: HulaObservation, bot: Record) -> int:
        """Return the number of the best move, by the network's values and the play-outs together.

        Moves that are clearly behind drop out, before the first sample and after each heat.
        """
        buffers, doubt, seed = self.buffers, self.doubt, int(bot["luck"] ^ seen.field("turns") * 16 + seen.stage)
        values = buffers["moves"]["value"][: buffers["move_count"]]
        order = np.argsort(-values, kind="stable")[: _MOST_RIVALS + 1]
        order = order[values[order] > FORBIDDEN]
        if len(order) == 0:
            return int(buffers["best"])
        priors = (values[order] - values[buffers["best"]]) / (SPREAD * 2**FRACTION_BITS)
        moves, means, errors = trial_moves(buffers, order), priors.copy(), np.full(len(order), doubt)

        def play(live: list[int], samples: range) -> np.ndarray:
            return payoff(self.sampler.outcomes(moves[live], samples, seed)) / self.sampler.spread

        def within_reach() -> list[int]:
            """Keep the network's own choice too, since the others are measured against it."""
            reach, top = 2 if len(race.results[0]) else 4, means[race.live].max()
            return [move for move in race.live if move == 0 or means[move] + reach * errors[move] > top]

        def survivors() -> list[int]:
            for move, gains in zip(race.live[1:], race.gaps(0)[1:], strict=True):
                variance = (math.fsum(np.square(gains)) + 16 * _NOISE * _NOISE) / (len(gains) + 16)
                precision = 1 / (doubt * doubt) + len(gains) / variance
                means[move] = (priors[move] / (doubt * doubt) + math.fsum(gains) / variance) / precision
                errors[move] = 1 / math.sqrt(precision)
            return within_reach()

        race = Race(len(order), play)
        race.live = within_reach()
        race.run([int(bot["effort"]) // part for part in _HEATS], survivors)
        return int(order[max(race.live, key=means.__getitem__)])


def trial_moves(buffers: Record, numbers: np.ndarray) -> np.ndarray:
    moves = np.zeros(len(numbers), TRIAL_MOVE)
    for number, move in zip(numbers.tolist(), moves, strict=True):
        copy_move(buffers, number, move)
    return moves
