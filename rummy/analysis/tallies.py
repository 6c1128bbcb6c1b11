"""Counts of how whole games went. Every count takes one observation from a game, so they are independent."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rummy.analysis.intervals import Estimate, histogram_mean, moments, ratio, share
from rummy.play.batches import Crew, in_batches
from rummy.play.seats import Lineup, table_class

SPECIALS = ("four_sevens", "low_hand", "high_hand")
_LONGEST = 4096  # a larger number is counted as this less one
_HISTOGRAMS = ("ending", "turns", "left", "opened_turn", "won", "special", "timeouts")


def _specials(rules: Any, columns: dict[str, np.ndarray], games: np.ndarray) -> np.ndarray:
    winner = columns["won"][games].argmax(axis=1)
    sevens, points = columns["sevens_left"][games, winner], columns["hand_sum"][games, winner]
    low = points - sevens * (rules.seven_points - 7) <= rules.low_hand
    return np.where((sevens == 4) & rules.four_sevens, 0, np.where(low, 1, 2))


def _count(lineup: Lineup, numbers: range) -> np.ndarray:
    """A row for each histogram, and last the moments of the mean score and of the first seat's lead."""
    table, players, results = table_class(lineup.rules.game), lineup.rules.players, lineup.play(numbers)
    columns = {name: column.reshape(-1, players) for name, column in zip(table.COLUMNS, results.columns, strict=True)}
    games = np.arange(len(numbers))
    in_turn = games, (games + numbers.start) % players
    seen = {
        "ending": columns["ending"][:, 0],
        "turns": columns["turns"][:, 0],
        "opened_turn": columns["opened_turn"][in_turn],
        "won": np.flatnonzero(columns["won"]) % players,
    }
    if lineup.rules.game == "hula":
        special = np.flatnonzero(seen["ending"] == table.ENDINGS.index("special"))
        seen |= {"left": columns["stock_left"][:, 0], "special": _specials(lineup.rules, columns, special)}
    else:
        seen |= {"left": columns["pool_left"][:, 0], "timeouts": columns["timeouts"][in_turn]}
    counts = np.zeros((len(_HISTOGRAMS) + 1, _LONGEST))
    for name, values in seen.items():
        counts[_HISTOGRAMS.index(name)] = np.bincount(np.minimum(values, _LONGEST - 1), minlength=_LONGEST)
    total, first, ones = (
        np.einsum("gs->g", results.scores.reshape(-1, players)),
        results.scores[::players],
        np.ones(len(games)),
    )
    lead = (first - (total - first) / (players - 1)) * (-1 if table.LOW_SCORE_WINS else 1)
    counts[-1, :12] = [*moments(total, ones * players), *moments(lead, ones)]
    return counts


def count_games(lineup: Lineup, games: int, crew: Crew) -> np.ndarray:
    return np.asarray(
        sum(in_batches(partial(_count, lineup), range(games), lineup.microseconds, crew, lineup.strategies))
    )


@dataclass(frozen=True)
class Tally:
    rules: Any
    counts: np.ndarray

    @property
    def games(self) -> int:
        return int(self.histogram("ending").sum())

    @property
    def endings(self) -> tuple[str, ...]:
        return table_class(self.rules.game).ENDINGS

    def histogram(self, name: str) -> np.ndarray:
        return self.counts[_HISTOGRAMS.index(name)]

    def share(self, name: str, values: int | slice) -> Estimate:
        return share(self.histogram(name)[values].sum(), self.games)

    def ending(self, name: str) -> Estimate:
        return (
            self.share("special", SPECIALS.index(name))
            if name in SPECIALS
            else self.share("ending", self.endings.index(name))
        )

    def mean(self, name: str) -> Estimate:
        return histogram_mean(self.histogram(name))

    def score(self) -> Estimate:
        return ratio(self.counts[-1, :6])

    def edge(self) -> Estimate:
        """The points by which the first seat beats the others' mean."""
        return ratio(self.counts[-1, 6:12])
