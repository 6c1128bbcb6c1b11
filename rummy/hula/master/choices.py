"""``master_choices``: the choices that the learned Hula player faced, and its value for each answer."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from rummy.core.errors import RummyError
from rummy.core.settings import SEED, Count
from rummy.game.player import Player
from rummy.hula.bots.strategies import SEARCHED_STAGES, Steady
from rummy.hula.bots.table import Table
from rummy.hula.engine import state as names
from rummy.hula.master.buffers import STOP, SURE, TAKE
from rummy.hula.master.networks import SPREAD
from rummy.hula.master.strategy import Master
from rummy.hula.rounds.view import HulaObservation, View
from rummy.hula.text.notation import CARDS, write_hand
from rummy.kernel.compiling import Record
from rummy.kernel.vectors import FRACTION_BITS
from rummy.rules.definitions import HulaRules
from rummy.rules.loading import RulesLike, load_rules

_QUESTIONS = {
    names.STOPPING: "stop",
    names.CLAIMING: "take",
    names.TAKING: "take",
    names.PLAYING: "lay down",
    names.DISCARDING: "discard",
}


def _answers(question: str, buffers: Record) -> Iterator[tuple[Any, ...]]:
    """Yield (yes, laid, discard, the network's value) for each possible answer."""
    moves = buffers["moves"][: buffers["move_count"]]
    if question in ("stop", "take"):
        said = moves["kind"] == (STOP if question == "stop" else TAKE)
        yield from ((yes, None, None, moves["value"][said == yes].max()) for yes in (False, True))
        return
    laid = [write_hand(cards) for cards in buffers["laydowns"]["cards"][: buffers["laydown_count"]].tolist()]
    for _, laydown, discard, value in moves.tolist():
        yield bool(laydown), laid[laydown], CARDS[discard.bit_length() - 1], value


class _WatchedTable(Table):
    """A table that records each choice of a master without changing it."""

    noted: list[tuple[Any, ...]]

    def ask(self, player: int, seen: HulaObservation) -> int:
        buffers = self.buffers[self.players[player].network][0]
        best = buffers["moves"]["value"][buffers["best"]]
        if self.state["bots"]["thought"][player] and buffers["move_count"] > 1 and best < SURE:
            question, number = _QUESTIONS[seen.stage], self.noted[-1][1] + 1 if self.noted else 0
            start = seen.game, number, question, View(seen)
            self.noted += [(*start, *answer, best - value) for *answer, value in _answers(question, buffers)]
        return int(self.state["suggestion"])


def master_choices(rules: RulesLike = "hula", games: float = 1000, seed: int = 1) -> pd.DataFrame:
    """Play a table of masters, and return a row for each answer that was open to one of them.

    Args:
        rules: Hula rules, as ``load_rules`` takes them.
        games: The number of games.
        seed: The same seed gives the same deals.

    Returns:
        The rows of one ``choice`` share the ``game``, the ``question`` ("stop", "take", "lay down" or "discard") and
        the ``view``. An answer is ``yes`` or no, to stopping, taking or laying anything down, and after the draw also
        the cards ``laid`` and the ``discard``. ``loss`` is the payoff that it gives away, so the answer given has 0.
        That is the network's own opinion, with no interval: ``advise`` measures it. Turns that go out are left out.

    Raises:
        RummyError: The rules are not Hula's, or a number is out of range.

    >>> bool((master_choices(games=5).groupby("choice").loss.min() == 0).all())
    True
    """
    loaded, count = load_rules(rules), Count(1, 100_000).read("games", games)
    if not isinstance(loaded, HulaRules):
        raise RummyError("master_choices is for Hula. Name Hula rules.")
    table = _WatchedTable(loaded, [Player(Master()).seated(loaded)] * loaded.players, SEED.read("seed", seed))
    table.noted, table.state["bots"]["pauses"] = [], SEARCHED_STAGES
    table.play(np.arange(count), np.zeros(count, np.int64))
    choices = pd.DataFrame(table.noted, columns="game choice question view yes laid discard loss".split(), dtype=object)
    choices = choices.astype({"game": int, "choice": int, "yes": bool, "loss": float})
    steady = Table(loaded, [Player(Steady())] * loaded.players, 0)
    spread = steady.play(np.arange(2000), np.zeros(2000, np.int64))["payoff"].std()  # as in training
    return choices.assign(loss=(choices["loss"] * spread / (SPREAD * 2**FRACTION_BITS)).round(6))
