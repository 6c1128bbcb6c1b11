"""``opening_odds``: exact for Hula, sampled for Rummikub."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rummy.analysis.intervals import share
from rummy.core.values import GAMES, SEED, Count
from rummy.play.batches import Crew, in_batches
from rummy.rules.loading import RulesLike, load_rules

_LARGEST_ANSWER = 1500  # more than all the tiles are worth


@dataclass(frozen=True)
class Odds:
    """``favourable`` of ``total`` hands hold an opening: all hands if ``exact``, else a sample, with a 95% interval."""

    probability: float
    low: float
    high: float
    exact: bool
    favourable: int
    total: int
    cards: int


def _count_answers(rules: Any, size: int, question: str, jokers: int, seed: int, numbers: range) -> np.ndarray:
    from rummy.rummikub.odds import QUESTIONS, sample_racks

    answers = sample_racks(rules, size, QUESTIONS.index(question), jokers, seed, numbers)
    return np.bincount(answers, minlength=_LARGEST_ANSWER)


def rack_histogram(
    rules: Any, size: int, question: str, jokers: int, samples: int, seed: int, crew: Crew
) -> np.ndarray:
    """How many sampled racks gave each answer. ``jokers`` is how many each rack holds, or -1 to leave it to chance."""
    work = partial(_count_answers, rules, size, question, jokers, seed)
    return sum(in_batches(work, range(samples), 5, crew), np.zeros(_LARGEST_ANSWER, np.int64))


def opening_odds(
    rules: RulesLike = "hula",
    cards: int | None = None,
    *,
    samples: float = 1_000_000,
    seed: int = 1,
    workers: int | None = None,
    progress: bool = True,
) -> Odds:
    """The chance that so many cards or tiles (by default, the deal) hold an opening meld.

    >>> opening_odds("hula").favourable
    71889880
    """
    loaded, count, seed = load_rules(rules), GAMES.read("samples", samples), SEED.read("seed", seed)
    if loaded.game == "hula":
        from rummy.hula.odds import count_openings

        size = Count(0, 52 + loaded.jokers).read("cards", loaded.hand_size if cards is None else cards)
        favourable, total = count_openings(loaded, size)
        return Odds(*(favourable / total,) * 3, True, favourable, total, size)
    size = Count(0, 52 * loaded.copies + loaded.jokers).read("cards", loaded.rack_size if cards is None else cards)
    favourable = int(rack_histogram(loaded, size, "opens", -1, count, seed, Crew(workers, None, progress))[1])
    estimate = share(favourable, count)
    return Odds(estimate.value, estimate.low, estimate.high, False, favourable, count, size)
