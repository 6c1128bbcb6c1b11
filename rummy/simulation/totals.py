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
    """What ``simulate`` returns in place of rows. The lists are by seat; ``score`` and ``payoff`` have intervals."""

    games: int
    seed: int
    bots: list[str]
    endings: dict[str, int]
    wins: list[int]
    mean_score: list[float]
    score_deviation: list[float]
    mean_payoff: list[float]
    score: list[Estimate]
    payoff: list[Estimate]


def sums_of(lineup: Lineup, columns: Columns) -> SumTable:
    players, endings = lineup.rules.players, lineup.game.endings
    values = {"score": columns["score"], "payoff": np.rint(columns["payoff"] * PAYOFF_PARTS), "won": columns["won"]}
    sums: SumTable = {(name, seat): Sums.of(values[name][seat::players]) for name in values for seat in range(players)}
    return sums | {ending: Sums.of(columns["ending"][::players] == code) for code, ending in enumerate(endings)}


def as_totals(lineup: Lineup, batches: Iterable[SumTable]) -> Totals:
    total, seats = add_up(batches), range(lineup.rules.players)
    scores, payoffs, wins = ([total[name, seat] for seat in seats] for name in ("score", "payoff", "won"))
    return Totals(
        games=scores[0].deals,
        seed=lineup.seed,
        bots=lineup.labels,
        endings={ending: int(total[ending].x) for ending in lineup.game.endings},
        wins=[int(each.x) for each in wins],
        mean_score=[each.mean for each in scores],
        score_deviation=[each.deviation for each in scores],
        mean_payoff=[each.mean / PAYOFF_PARTS for each in payoffs],
        score=[from_sums(each) for each in scores],
        payoff=[from_sums(each) * (1 / PAYOFF_PARTS) for each in payoffs],
    )
