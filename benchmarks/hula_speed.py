"""Hula beside the gin rummy engines, and beside NumPy's shuffle.

OpenSpiel plays through ``evaluate_bots``, with its uniform random bots. Rummy Lab runs ``simulate`` with ``random``
bots, and keeps all rows. ``permuted`` is timed in two ways, since its speed depends on how it is called.
"""

import random
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import rummy
from benchmarks.timing import Line, interleaved, seconds, spread
from rummy.hula import Steady

GAMES = 500_000


def _our_turns_a_second() -> float:
    start = time.perf_counter()
    games = rummy.simulate("hula", "random", GAMES, workers=1, progress=False)
    elapsed = time.perf_counter() - start
    first = games[games.seat == 0]
    # A turn that stops or declares may have no draw, so it is not counted.
    return (first.turns.sum() - first.ending.isin(["stop", "failed_stop", "special"]).sum()) / elapsed


def _open_spiel_turns_a_second() -> float:
    """Whole games inside C++. Draws are counted afterwards, off the clock."""
    import pyspiel

    game = pyspiel.load_game("gin_rummy")
    bots = [pyspiel.make_uniform_random_bot(player, random.randrange(2**30)) for player in range(2)]
    states = [game.new_initial_state() for _ in range(400)]
    elapsed = seconds(lambda: [pyspiel.evaluate_bots(state, bots, seed) for seed, state in enumerate(states)])
    draws = (pyspiel.gin_rummy.DRAW_UPCARD_ACTION, pyspiel.gin_rummy.DRAW_STOCK_ACTION)
    return sum(step.player >= 0 and step.action in draws for state in states for step in state.full_history()) / elapsed


def _rlcard_turns_a_second() -> float:
    """The bare game, without the environment's encoding of observations."""
    from rlcard.games.gin_rummy.game import GinRummyGame
    from rlcard.games.gin_rummy.utils.action_event import DrawCardAction, PickUpDiscardAction

    game, turns, start = GinRummyGame(), 0, time.perf_counter()
    for _ in range(300):
        game.init_game()
        while not game.is_over():
            action = random.choice(game.judge.get_legal_actions())
            turns += isinstance(action, DrawCardAction | PickUpDiscardAction)
            game.step(action)
    return turns / (time.perf_counter() - start)


class HighestCard(Steady):
    def discard(self, view: Any) -> str:
        return max(view.hand, key=lambda card: card.rank)


def _games_a_second(first: Any, games: int) -> float:
    bots = [first, "steady", "steady", "steady"]
    return games / seconds(lambda: rummy.simulate("hula", bots, games, workers=1, progress=False))


def measure(repeats: int) -> Iterator[Line]:
    rates = interleaved(
        {"ours": _our_turns_a_second, "OpenSpiel": _open_spiel_turns_a_second, "RLCard": _rlcard_turns_a_second},
        repeats,
    )
    ours = rates.pop("ours")
    ratio = ours / max(rates.values(), key=np.median)
    peers = "; ".join(f"{name} {spread(rate)}" for name, rate in rates.items())
    yield Line("Hula, random play, turns a second", spread(ours), peers, spread(ratio, "×"))

    generator, decks = np.random.default_rng(1), np.tile(np.arange(52), (GAMES, 1))
    narrow = decks.astype(np.int8)
    times = interleaved(
        {
            "ours": lambda: seconds(lambda: rummy.simulate("hula", "steady", GAMES, workers=1, progress=False)),
            "int8 decks into a new array": lambda: seconds(lambda: generator.permuted(narrow, axis=1)),
            "int64 decks in place": lambda: seconds(lambda: generator.permuted(decks, axis=1, out=decks)),
        },
        repeats,
    )
    ours = times.pop("ours")
    for way, shuffle in times.items():
        each, ratio = [spread(taken / GAMES * 1e6, " µs") for taken in (ours, shuffle)], ours / shuffle
        work = "Hula, four `steady` bots, all rows kept, a game"
        yield Line(work, each[0], f"`permuted`, {way}: {each[1]}", spread(ratio, "×"))

    rates = interleaved(
        {"Python": lambda: _games_a_second(HighestCard, 5000), "`expert`": lambda: _games_a_second("expert", 50)},
        repeats,
    )
    for seat, rate in rates.items():
        yield Line(f"Hula, one {seat} seat, games a second", spread(rate))
