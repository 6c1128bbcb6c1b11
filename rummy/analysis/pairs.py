"""Paired trials: each candidate meets the same deals, in every seat, against the same field."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rummy.analysis.intervals import Estimate, moments, ratio, share
from rummy.analysis.measures import GROUPS, MEASURES, SHARES, Hands
from rummy.play.batches import Crew, in_batches
from rummy.play.seats import BotLike, Lineup
from rummy.rules.loading import RulesLike, load_rules


@dataclass(frozen=True)
class Trial:
    """The first lineup is the baseline. ``by`` names one of the GROUPS to split the hands by."""

    lineups: tuple[Lineup, ...]
    measures: tuple[str, ...] = ("score", "against_table")
    by: str | None = None

    @classmethod
    def of(cls, rules: RulesLike, candidates: Sequence[BotLike], field: BotLike, seed: int) -> "Trial":
        loaded = load_rules(rules)
        return cls(tuple(Lineup.of(loaded, [bot, *[field] * (loaded.players - 1)], seed) for bot in candidates))

    def measuring(self, measures: Sequence[str], by: str | None = None) -> "Trial":
        return replace(self, measures=tuple(measures), by=by)

    def batches(self, deals: int, crew: Crew) -> Generator[np.ndarray, None, None]:
        """Moments by candidate, measure, group, and (its own value, its difference from the baseline)."""
        cost = sum(lineup.microseconds * lineup.rules.players for lineup in self.lineups)
        strategies = [strategy for lineup in self.lineups for strategy in lineup.strategies]
        return in_batches(partial(_play, self), range(deals), cost, crew, strategies)

    def run(self, deals: int, crew: Crew) -> np.ndarray:
        return np.asarray(sum(self.batches(deals, crew)))


def _play(trial: Trial, deals: range) -> np.ndarray:
    sums = np.zeros((len(trial.lineups), len(trial.measures), GROUPS[trial.by][0], 2, 6))
    baseline: dict[tuple[int, int], np.ndarray] = {}
    for candidate, lineup in enumerate(trial.lineups):
        hands = Hands(lineup, lineup.play_in_every_seat(deals))
        dealt = GROUPS[trial.by][1](hands)
        values = [MEASURES[measure](hands) for measure in trial.measures]
        for group in range(int(dealt.max()) + 1):
            chosen = (dealt == group).astype(float)
            counts = np.einsum("ds->d", chosen)
            for measure, value in enumerate(values):
                totals = np.einsum("ds,ds->d", value, chosen)
                difference = totals - baseline.setdefault((measure, group), totals)
                sums[candidate, measure, group] = moments(totals, counts), moments(difference, counts)
    return sums


def own_estimate(measure: str, sums: np.ndarray) -> Estimate:
    """A share gets Wilson's interval, on as many trials as its spread between deals is worth."""
    estimate = ratio(sums)
    if measure not in SHARES or estimate.n == 0:
        return estimate
    value, error = estimate.value, (estimate.high - estimate.low) / 3.92
    trials = value * (1 - value) / error**2 if 0 < error < np.inf else estimate.n
    wilson = share(value * trials, trials)
    return Estimate(value, wilson.low, wilson.high, estimate.n)
