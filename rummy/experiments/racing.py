"""How ``optimise`` and ``search_rules`` play their candidates on shared deals, and halve them heat by heat."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from math import ceil, log2
from typing import Any

import numpy as np
from tqdm.auto import tqdm

from rummy.core.errors import RummyError
from rummy.experiments.grid import trials_of
from rummy.experiments.measures import OPENING, Reading
from rummy.experiments.result_cache import remembered
from rummy.experiments.search_space import Combination, SearchSpace
from rummy.experiments.trials import Trial, change_in
from rummy.simulation.batches import ExecutionOptions
from rummy.stats.estimate import Estimate, from_sums
from rummy.stats.successive_halving import Race
from rummy.stats.sums import Sums

_SEARCH_DEALS = 2**40  # generation n starts at n + 1 times this game number, far from any deal that a user plays
Estimates = dict[Any, Estimate]  # by measure
Ranking = Callable[[Combination, Estimates], tuple[float, ...]]  # a sort key, lowest best


def _by_deal(trial: Trial, deals: range) -> np.ndarray:
    """Return (total, rows counted, whether it is a share) by line-up, deal and measure, without the baseline's."""
    tables = [trial.measured(trial.seatings(lineup, deals)) for lineup in trial.lineups]
    if tables[0].keys() != trial.measures.keys():
        raise RummyError("A search needs measures of one number each. For an ending, give its name.")
    found = np.zeros((len(tables), len(deals), len(trial.measures), 3))
    for place, table in enumerate(tables):
        for column, (name, (values, is_share)) in enumerate(table.items()):
            if trial.paired and trial.measures[name] != OPENING:
                values = change_in(name, values, tables[0][name][0])
            found[place, :, column, :2] = np.stack([np.nansum(values, axis=0), (~np.isnan(values)).sum(axis=0)], 1)
            found[place, :, column, 2] = is_share and not trial.paired
    return found[1:] if trial.paired else found


@dataclass(frozen=True)
class Gauge:
    """Takes some ``measures`` of the combinations of a ``space``. With ``one_in``, it plays only that part of deals."""

    space: SearchSpace
    measures: dict[Any, Reading]
    matches: bool
    execution: ExecutionOptions
    progress: tqdm
    one_in: int = 1

    def _results(self, trial: Trial, deals: range) -> np.ndarray:
        batches = []
        with closing(trial.batches(deals, self.execution, _by_deal)) as played:
            for batch in played:
                batches.append(batch)
                self.progress.update(batch.shape[0] * batch.shape[1])
        return np.concatenate(batches, axis=1)

    def play(self, candidates: list[Combination], deals: range) -> np.ndarray:
        """Return what ``_by_deal`` does, by candidate. A deal that is not played counts no rows."""
        played = deals[: ceil(len(deals) / self.one_in)]
        found = np.zeros((len(candidates), len(deals), len(self.measures), 3))
        points = [self.space.point(each) for each in candidates]
        for trial, places in trials_of(points, self.measures, {}, self.matches):
            question = [trial.question, played.start, played.stop, _by_deal]
            found[places, : len(played)] = remembered(question, partial(self._results, trial, played))
        return found


def _play(gauges: Sequence[Gauge], candidates: list[Combination], generation: int, samples: range) -> np.ndarray:
    first = (generation + 1) * _SEARCH_DEALS
    deals = range(first + samples.start, first + samples.stop)
    return np.concatenate([gauge.play(candidates, deals) for gauge in gauges], axis=2)


def _estimates(gauges: Sequence[Gauge], results: np.ndarray) -> Estimates:
    names = [name for gauge in gauges for name in gauge.measures]
    return {
        name: from_sums(Sums.of(totals, rows, bool(shares[0])))
        for name, (totals, rows, shares) in zip(names, results.transpose(1, 2, 0), strict=True)
    }


def measure(gauges: Sequence[Gauge], candidate: Combination, deals: int, generation: int) -> Estimates:
    """Return one candidate's measures on the first deals of a generation."""
    return _estimates(gauges, _play(gauges, [candidate], generation, range(deals))[0])


def race(
    gauges: Sequence[Gauge],
    candidates: list[Combination],
    deals: int,
    generation: int,
    keep: int,
    ranking: Ranking,
    leaders: Sequence[Ranking],
) -> tuple[list[Combination], dict[Combination, Estimates]]:
    """Halve the candidates by their ``ranking`` until about ``keep`` are left, with so many deals in all.

    The best by each of the rankings in ``leaders`` goes ahead of the rest.

    Returns:
        Those that are left, best first, and the measures of every candidate that played, over all of its deals.
    """
    found: dict[Combination, Estimates] = {}

    def play(live: list[int], samples: range) -> np.ndarray:
        return _play(gauges, [candidates[each] for each in live], generation, samples)

    def ranked(key: Ranking) -> list[int]:
        return sorted(halving.live, key=lambda each: key(candidates[each], found[candidates[each]]))

    def survivors() -> list[int]:
        found.update({candidates[each]: _estimates(gauges, halving.results[each]) for each in halving.live})
        order = dict.fromkeys([*(ranked(key)[0] for key in leaders), *ranked(ranking)])
        return list(order)[: max(ceil(len(order) / 2), keep)]

    halving = Race(len(candidates), play)
    heats = max(ceil(log2(len(candidates) / keep)), 1)
    ends = (len(halving.results[halving.live[0]]) + max(deals // heats // len(halving.live), 2) for _ in range(heats))
    halving.run(ends, survivors)
    return [candidates[each] for each in halving.live], found
