"""A run's totals, which take the same memory for any number of games."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rummy.play.rows import Columns
from rummy.play.seats import Lineup, table_class

_WIDTH = 6  # the most seats, and the most endings


@dataclass(frozen=True)
class Totals:
    """What ``simulate`` returns in place of rows. The lists are by seat."""

    games: int
    seed: int
    bots: list[str]
    endings: dict[str, int]
    wins: list[int]
    mean_score: list[float]
    score_deviation: list[float]


def add_up(lineup: Lineup, columns: Columns) -> np.ndarray:
    """Rows of endings, wins, scores and squared scores. They are Python integers, so batches add up exactly."""
    players, scores = lineup.rules.players, columns["score"]
    if int(np.abs(scores).max()) ** 2 * len(scores) >= 2**63:
        scores = scores.astype(object)
    sums = np.zeros((4, _WIDTH), object)
    sums[0] = np.bincount(columns["ending"][::players], minlength=_WIDTH).tolist()
    for seat in range(players):
        own = scores[seat::players]
        sums[1:, seat] = int(np.count_nonzero(columns["won"][seat::players])), int(own.sum()), int(own @ own)
    return sums


def as_totals(lineup: Lineup, batches: Iterable[np.ndarray]) -> Totals:
    every = sum(batches, np.zeros((4, _WIDTH), object))
    endings = dict(zip(table_class(lineup.rules.game).ENDINGS, every[0], strict=False))
    games, (wins, sums, squares) = sum(endings.values()), every[1:, : lineup.rules.players]
    variances = (games * squares - sums * sums) / (games * max(games - 1, 1))
    means, deviations = list(sums / games), [variance**0.5 for variance in variances]
    return Totals(games, lineup.seed, lineup.labels, endings, list(wins), means, deviations)
