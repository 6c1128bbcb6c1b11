"""Play a position's moves out, with a master in every seat. ``master(search=N)`` and the advice both stand on this."""

import math
from functools import lru_cache

import numpy as np

from rummy.hula.bots import policies
from rummy.hula.engine import state as names
from rummy.hula.engine.game_loop import play_on
from rummy.hula.master import beliefs
from rummy.hula.master.buffers import FORBIDDEN
from rummy.hula.master.networks import SPREAD, TRAINING_SEEDS, Network
from rummy.hula.master.playouts import TRIAL_MOVE, copy_move, play_out
from rummy.hula.master.policy import think
from rummy.kernel import streams
from rummy.kernel.compiling import Record, array_of, kernel, record
from rummy.kernel.linking import address_of, call
from rummy.kernel.vectors import FRACTION_BITS
from rummy.rules.definitions import HulaRules, as_numbers

OTHERS, OWN, HOLDING = range(3)  # the bots of a trial. The last lays nothing down until it can go out.
# `actor` ended the round, `later` turns of the mover's own after this one. `fed`: another took the mover's discard.
OUTCOME = record(
    payoffs=array_of(np.float64, names.SEATS),
    score=np.float64,
    against_table=np.float64,
    later=np.int16,
    **dict.fromkeys(["ending", "winners", "actor", "fed"], np.int8),
)
# In standard deviations of the payoff: how far the network's values are off, and how much one sample differs by chance.
_DOUBT, _NOISE = 0.025, 0.3
_MOST_RIVALS = 5


@kernel("the learned player's search")
def _list_moves(states: np.ndarray, knowns: np.ndarray, taken: int) -> None:
    view, bot = knowns[0].public, states[0].bots[OWN]
    call(bot.think, bot.mind, view, knowns[0].hands[view.seat], taken, bot, states[0].plan)


@kernel("the learned player's search")
def _play_moves(
    states: np.ndarray, knowns: np.ndarray, factors: np.ndarray, moves: np.ndarray, first: int, outcomes: np.ndarray
) -> None:
    world, trial, seat = states[0], states[1], knowns[0].public.seat
    for sample in range(outcomes.shape[1]):
        streams.start(world.chance, world.seed, first + sample, streams.DEAL)
        beliefs.imagine(world, knowns[0], factors)
        for number in range(len(moves)):
            for each in range(names.SEATS):
                world.players[each] = (HOLDING if moves[number].holds else OWN) if each == seat else OTHERS
            play_out(trial, world, moves[number])
            outcome, picked = outcomes[number, sample], 0
            others, players = 0.0, trial.public.rules.players
            for each in range(names.SEATS):
                outcome.payoffs[each] = trial.payoffs[each]
                others += trial.scores[each] * (each != seat and each < players)
                picked |= trial.public.picked[each] & ~world.public.picked[each] * (each != seat)
            outcome.score, outcome.ending, outcome.winners = trial.scores[seat], trial.ending, trial.winners
            outcome.against_table = outcome.score - others / (players - 1)
            outcome.later = trial.public.own_turns[seat] - world.public.own_turns[seat]
            outcome.actor, outcome.fed = trial.public.seat, picked & moves[number].intent.discard != 0


def _masters(rules: HulaRules, minds: np.ndarray) -> np.ndarray:
    states = np.zeros(2, names.STATE)
    states["public"]["rules"], states["answer"], states["engine"] = as_numbers(rules), names.NO_ANSWER, play_on.address
    states["bots"]["style"], states["bots"]["think"] = policies.PLAIN, think.address
    states["bots"]["mind"], states["seed"] = address_of(minds), TRAINING_SEEDS
    return states


@lru_cache(maxsize=32)
def _beliefs(rules: HulaRules, network: Network) -> tuple[np.ndarray, float]:
    minds = network.mind(rules)
    return beliefs.fit(_masters(rules, minds))


class Search:
    """For one thread. Fill in ``known``, and then ask."""

    def __init__(self, rules: HulaRules, network: Network) -> None:
        self._minds, self._knowns = network.mind(rules), np.zeros(1, beliefs.KNOWLEDGE)
        self._states, self.mind, self.known = _masters(rules, self._minds), self._minds[0], self._knowns[0]
        self._factors, self.spread = _beliefs(rules, network)
        self._states[1]["in_step"] = True
        holding = self._states[1]["bots"][HOLDING]
        holding["hoard"], holding["give_up"] = policies.EVERYTHING, 10_000

    def know(self, known: Record) -> None:
        self._knowns[0] = known

    def play_on_as(self, bot: Record) -> None:
        for setting in "hoard", "give_up", "never_holds":
            self._states["bots"][setting][:, OWN] = bot[setting]

    def list_moves(self, taken: int) -> None:
        """Into ``mind``, with the network's values."""
        _list_moves(self._states, self._knowns, taken)

    def outcomes(self, moves: np.ndarray, samples: range, seed: int) -> np.ndarray:
        """By move and sample. A sample's cards depend on the seed and its number alone."""
        self._states[0]["seed"], found = seed, np.zeros((len(moves), len(samples)), OUTCOME)
        _play_moves(self._states, self._knowns, self._factors, moves, samples.start, found)
        return found

    def best(self, mind: Record, samples: int, seed: int, doubt: float = _DOUBT) -> int:
        """The number of the best of the moves in ``mind``, by the network's values and the play-outs together.

        Moves that are clearly behind drop out, before the first sample and after each heat.
        """
        values = mind["moves"]["value"][: mind["move_count"]]
        order = np.argsort(-values, kind="stable")[: _MOST_RIVALS + 1]
        order = order[values[order] > FORBIDDEN]
        priors = (values[order] - values[mind["best"]]) / (SPREAD * 2**FRACTION_BITS)
        moves, gains = trial_moves(mind, order), np.empty((len(order), 0))
        hopes, errors, live = priors.copy(), np.full(len(order), doubt), np.arange(len(order))
        for end in samples // 16, samples // 4, samples // 2, samples:
            if len(live) > 1:
                reach = hopes[live] + (2 if gains.size else 4) * errors[live] > hopes[live].max()
                live = live[reach | (live == 0)]  # the network's own choice is the yardstick
            if len(live) < 2:
                break
            payoffs = self.outcomes(moves[live], range(gains.shape[1], end), seed)["payoffs"]
            own = payoffs[..., self.known["public"]["seat"]] / self.spread
            gains = np.hstack([gains, np.zeros((len(order), own.shape[1]))])
            gains[live, end - own.shape[1] :] = own - own[0]
            for place in live[1:]:
                variance = (math.fsum(np.square(gains[place])) + 16 * _NOISE * _NOISE) / (end + 16)
                trust = 1 / (doubt * doubt) + end / variance
                hopes[place] = (priors[place] / (doubt * doubt) + math.fsum(gains[place]) / variance) / trust
                errors[place] = 1 / math.sqrt(trust)
        return int(order[live[np.argmax(hopes[live])]]) if len(live) else int(mind["best"])


def trial_moves(mind: Record, numbers: np.ndarray) -> np.ndarray:
    moves = np.zeros(len(numbers), TRIAL_MOVE)
    for number, move in zip(numbers.tolist(), moves, strict=True):
        copy_move(mind, number, move)
    return moves
