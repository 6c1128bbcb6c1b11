"""A run's totals, which take the same memory for any number of games."""

from dataclasses import dataclass

import numpy as np

from rummy.play.rows import Columns
from rummy.play.seats import Lineup, table_class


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


class Adder:
    """Sums are Python integers, so they are exact, however the games were cut into batches."""

    def __init__(self, lineup: Lineup) -> None:
        self._lineup, self._games = lineup, 0
        self._endings = dict.fromkeys(table_class(lineup.rules.game).ENDINGS, 0)
        self._sums = np.zeros((3, lineup.rules.players), object)

    def add(self, columns: Columns) -> None:
        players = self._lineup.rules.players
        scores = columns["score"]
        if int(np.abs(scores).max()) ** 2 * len(scores) >= 2**63:
            scores = scores.astype(object)
        for seat in range(players):
            own = scores[seat::players]
            sums = np.count_nonzero(columns["won"][seat::players]), own.sum(), own @ own
            self._sums[:, seat] += np.array([int(each) for each in sums], object)
        counts = np.bincount(columns["ending"][::players], minlength=len(self._endings))
        for name, count in zip(self._endings, counts, strict=True):
            self._endings[name] += int(count)
        self._games += len(scores) // players

    def totals(self) -> Totals:
        games, (wins, sums, squares) = self._games, self._sums
        variances = (games * squares - sums * sums) / (games * max(games - 1, 1))
        means, deviations = list(sums / games), [variance**0.5 for variance in variances]
        return Totals(games, self._lineup.seed, self._lineup.labels, self._endings, list(wins), means, deviations)
