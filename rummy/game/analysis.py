"""What a game makes of a typed position: its candidate moves, and a way to play them out."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from rummy.game.player import Player
from rummy.kernel.compiling import array_of

# Every game's record of a play-out has these fields. The mover comes first in ``payoffs``, and in the bits of
# ``winners``; ``against_table`` is the mover's score minus the others' mean.
OUTCOME_FIELDS: dict[str, Any] = {
    "payoffs": array_of(np.float64, 6),
    "score": np.float64,
    "against_table": np.float64,
    "winners": np.int8,
}
PlayOut = Callable[[list[int], range, int], np.ndarray]  # (moves, samples, seed) to outcomes, by move and sample
Metric = Callable[[np.ndarray], np.ndarray]  # from one move's outcomes to a number for each


class Candidate(NamedTuple):
    """A move in words, with what follows it in the same turn (``then``), and the ``table`` after it if that is known.

    Moves of one ``kind`` differ only in a detail, such as the discard, so a short list shows only the best of them.
    """

    move: str
    then: str
    laid: list[Any]
    discard: str | None
    kind: Hashable
    table: list[list[Any]] | None = None


class Event(NamedTuple):
    """Something that may explain why a move is better: whether it ``happened`` in each outcome, and if it is good."""

    happened: Metric
    good: bool


class Analysis(NamedTuple):
    """A position's ``candidates``, likeliest first, and what was ``assumed`` about all that the user did not say.

    ``player`` plays on in every seat. ``play_out`` may be called from several threads, and a sample's hidden cards
    depend on the seed and its number alone. ``events`` are keyed by their words, like "your stop fails".
    """

    candidates: list[Candidate]
    assumed: list[str]
    player: Player
    play_out: PlayOut
    events: dict[str, Event]


def payoff(outcomes: np.ndarray) -> np.ndarray:
    """Return the mover's payoff in each outcome."""
    return outcomes["payoffs"][..., 0]
