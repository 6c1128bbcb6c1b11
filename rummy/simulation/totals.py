"""A run's totals, which take the same memory for any number of games."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rummy.simulation.games_table import PAYOFF_PARTS, Columns
from rummy.simulation.lineup import Lineup
from rummy.stats.estimate import Estimate, from_sums
from rummy.stats.sums import Sums, SumTable, add_up


@dataclass(frozen=True)
class Totals:
    """What ``simulate`` returns in place of rows. The lists are by seat, and each mean has its 95% interval."""

    games: int
    seed: int
    bots: list[str]
    endings: dict[str, int]
    wins: list[int]
    mean_score: list[float]
    score_low: list[float]
    score_high: list[float]
    mean_payoff: list[float]
    payoff_low: list[float]
    payoff_high: list[float]
    shaky: bool

    def estimate(self, measure: str, seat: int) -> Estimate:
        """Return a seat's mean ``"score"`` or ``"payoff"`` with its interval."""
        value, low, high = (
            getattr(self, key)[seat] for key in (f"mean_{measure}", f"{measure}_low", f"{measure}_high")
        )
        return Estimate(value, low, high, self.games)


def sums_of(lineup: Lineup, columns: Columns) -> SumTable:
    players, endings = lineup.rules.players, lineup.game.endings
    values = {"score": columns["score"], "payoff": np.rint(columns["payoff"] * PAYOFF_PARTS), "won": columns["won"]}
    sums: SumTable = {(name, seat): Sums.of(values[name][seat::players]) for name in values for seat in range(players)}
    return sums | {ending: Sums.of(columns["ending"][::players] == code) for code, ending in enumerate(endings)}


def as_totals(lineup: Lineup, batches: Iterable[SumTable]) -> Totals:
    total, seats = add_up(batches), range(lineup.rules.players)
    scores = [from_sums(total["score", seat]) for seat in seats]
    payoffs = [from_sums(total["payoff", seat]) * (1 / PAYOFF_PARTS) for seat in seats]
    return Totals(
        games=scores[0].n,
        seed=lineup.seed,
        bots=lineup.labels,
        endings={ending: int(total[ending].x) for ending in lineup.game.endings},
        wins=[int(total["won", seat].x) for seat in seats],
        mean_score=[each.value for each in scores],
        score_low=[each.low for each in scores],
        score_high=[each.high for each in scores],
        mean_payoff=[total["payoff", seat].mean / PAYOFF_PARTS for seat in seats],
        payoff_low=[each.low for each in payoffs],
        payoff_high=[each.high for each in payoffs],
        shaky=any(each.shaky for each in (*scores, *payoffs)),
    )
