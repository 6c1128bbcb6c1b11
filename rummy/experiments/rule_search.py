"""``search_rules``: the race of ``optimise``, run once for each further change, towards several goals at once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any

import pandas as pd
from tqdm.auto import tqdm

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.settings import SEED, Count, written
from rummy.experiments.grid import Grid
from rummy.experiments.measures import Readings, check, named
from rummy.experiments.optimise import read_bounds
from rummy.experiments.racing import Estimates, Gauge, Ranking, measure, race
from rummy.experiments.search_space import Combination, SearchSpace
from rummy.experiments.trials import DEALS
from rummy.rules.definitions import Rules
from rummy.rules.loading import RulesLike, load_rules
from rummy.simulation.batches import ExecutionOptions
from rummy.simulation.lineup import BotsLike, as_list
from rummy.stats.estimate import Estimate
from rummy.stats.sums import Z

_PARENTS = 2
_PRICE = 0.02  # of each change, so that it must earn its place
_MISS = 0.25  # what a missed goal costs besides the way that is left, so that meeting one counts
_TODAY_TIMES = 4  # every candidate is held against today's rules, so those play more
_GUARD_ONE_IN = 4  # a table that only the guard reads needs fewer matches


@dataclass(frozen=True)
class RuleSearch:
    """What ``search_rules`` found. A rule set is the text of its changes, like ``"hand_size=6, starter=next"``.

    ``best[n]`` is the best with at most n changes, so ``best[0]`` is empty. ``best_for`` has, for each goal, the best
    for it alone. ``tried`` lists the changed rule sets that played, and ``unfit`` those of them that broke the guard.
    """

    best: list[str]
    best_for: dict[Any, str]
    tried: list[str]
    unfit: list[str]


@dataclass(frozen=True)
class Goal:
    """A range from ``low`` to ``high`` for a measure, and that measure ``today``."""

    low: float
    high: float
    today: Estimate

    @property
    def way(self) -> float:
        """How far off the goal is today. One that is met or near counts as some way off, since we divide by this."""
        now = self.today.value
        return max(self.low - now, now - self.high, abs(now) / 10, 0.05)

    def believed(self, found: Estimate) -> float:
        """Return a candidate's value, shrunk towards today's by as much as its sample is noisy.

        Otherwise luck in a noisy measure would outweigh a real cure of another. The noise is judged from today's
        spread and not from the candidate's interval, which is widest where a cure has left no spread at all.
        """
        variance = ((self.today.high - self.today.low) / (2 * Z)) ** 2 * self.today.n / found.n
        trust = self.way**2 / (self.way**2 + variance)
        return self.today.value + trust * (found.value - self.today.value)

    def excess(self, found: Estimate) -> float:
        """Return how far outside the range a candidate is, as a part of the way. Inside, it is negative."""
        if not found.n:
            return inf
        value = self.believed(found)
        return round(max(self.low - value, value - self.high) / self.way, 6)  # processors differ in the last bits

    def shortfall(self, found: Estimate) -> float:
        """Return the part of the way that is left, and a little more if any is."""
        excess = self.excess(found)
        return excess + _MISS if excess > 0 else 0


@dataclass(frozen=True)
class _Search:
    gauges: list[Gauge]
    goals: dict[Any, Goal]
    guard: Callable[[pd.Series], bool] | None

    @property
    def space(self) -> SearchSpace:
        return self.gauges[0].space

    def _text(self, candidate: Combination) -> str:
        return ", ".join(sorted(f"{key}={written(value)}" for key, value in self.space.changed(candidate).items()))

    def _is_unfit(self, candidate: Combination, found: Estimates) -> bool:
        if self.guard is None or candidate == self.space.start:
            return False
        return not self.guard(pd.Series({name: each.value for name, each in found.items()}))

    def _overall(self, candidate: Combination, found: Estimates) -> tuple[float, ...]:
        left = sum(goal.shortfall(found[name]) for name, goal in self.goals.items())
        room = sum(goal.excess(found[name]) for name, goal in self.goals.items())
        return self._is_unfit(candidate, found), round(left + _PRICE * self.space.changes(candidate), 6), round(room, 6)

    def _alone(self, name: Any, candidate: Combination, found: Estimates) -> tuple[float, ...]:
        return self._is_unfit(candidate, found), self.goals[name].excess(found[name]), self.space.changes(candidate)

    def run(self, changes: int, matches: int) -> RuleSearch:
        """Add a change to each of the best few rule sets, and race those against the best so far; and so on."""
        start = self.space.start
        alone = {name: partial(self._alone, name) for name in self.goals}
        leaders: list[Ranking] = [self._overall, *alone.values()]
        keep = len(leaders) + _PARENTS
        best = [start]
        parents = [start]
        finalists = [start]
        results = {start: {name: goal.today for name, goal in self.goals.items()}}
        for step in range(1, changes + 1):
            children = self.space.one_more(parents)
            if not children:  # nothing more can change
                best += [best[-1]] * (changes + 1 - step)
                break
            candidates = [best[-1], *children]
            left, found = race(self.gauges, candidates, matches * len(candidates), step, keep, self._overall, leaders)
            best.append(left[0])
            results = found | results  # the best so far keeps the results with which it won
            parents = sorted(set(left) & set(children), key=lambda each: (self._overall(each, found[each]), each))
            parents = parents[:_PARENTS]
            finalists += left
        best_for = {name: min(finalists, key=lambda each: key(each, results[each])) for name, key in alone.items()}
        return RuleSearch(
            best=[self._text(each) for each in best],
            best_for={name: self._text(each) for name, each in best_for.items()},
            tried=[self._text(each) for each in results if each != start],
            unfit=[self._text(each) for each, found in results.items() if self._is_unfit(each, found)],
        )


def _table_space(rules: Rules, space: Mapping[str, Any], bots: BotsLike, changes: int, seed: int) -> SearchSpace:
    first, *others = as_list(bots) or [bots]
    grid = Grid(rules, space, first, others or first, None)
    keys = [key for key in rules.settings() if key != "players"]
    for key in grid.axes:
        if key not in keys:
            raise RummyError(f"{quoted(key)} is no rule that may change. {nearest(key, keys)}")
    return SearchSpace(grid, changes, seed)


def search_rules(
    rules: RulesLike,
    space: Mapping[str, Any],
    tables: Iterable[tuple[BotsLike, Readings]],
    goals: Mapping[Any, Sequence[float | None]],
    matches: float = 2000,
    seed: int = 1,
    *,
    changes: int = 3,
    guard: Callable[[pd.Series], bool] | None = None,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> RuleSearch:
    """Find the one, two and more changes of rules that come nearest to several goals, over whole matches.

    The best leaves least of the way from today's values to the goals, counting each goal alike. Changes are added one
    at a time, so a pair that works only together can be missed. Measure what is found again, with ``sweep``: the
    search plays none of its deals.

    Each further change is a race like that of ``optimise``, from the best two rule sets of the race before, and has a
    small price. A value is shrunk towards today's by as much as its sample is noisy, so that luck in one measure does
    not outweigh a cure of another.

    Args:
        rules: Today's rules, as ``load_rules`` takes them.
        space: Lists of values for rule keys. Combinations that cannot be played are left out.
        tables: Pairs of the bots at a table and the measures that are taken there, of its first player. The bots are
            as for ``play_matches``, and the measures as for ``sweep`` with ``matches=True``.
        goals: For some measures by name, ``(lowest, highest)``. None is no bound.
        matches: How many matches a rule set plays on average. The promising ones play more.
        seed: The same seed gives the same search.
        changes: The most keys that may change.
        guard: Is given a rule set's value for each measure, and returns whether that is acceptable.
        workers: The number of threads; by default, one for each core.
        client: A Dask client, or a scheduler's address.
        progress: Whether to show a progress bar.

    Returns:
        A ``RuleSearch``, with ``best``, ``best_for``, ``tried`` and ``unfit``.

    Raises:
        RummyError: A key, a value, a bot or a measure is unknown.

    >>> space = {"reshuffles": [1], "score_cap": [30]}
    >>> search_rules("hula", space, [("beginner", "exhausted")], {"exhausted": (None, 0.01)}, 200, changes=1).best
    ['', 'reshuffles=1']
    """
    base = load_rules(rules)
    count = DEALS.read("matches", matches)
    seed = SEED.read("seed", seed)
    changes = Count(0, 1000).read("changes", changes)
    bounds = read_bounds("goals", goals)
    execution = ExecutionOptions(workers, client, progress)
    if guard is not None and not callable(guard):
        raise RummyError(f"guard is a function, like lambda values: values['turns'] > 10, not {quoted(guard)}.")
    tables = list(tables) if isinstance(tables, Iterable) else []
    if not tables or not all(isinstance(each, list | tuple) and len(each) == 2 for each in tables):
        raise RummyError("tables is a list of (bots, measures), like [('steady', ['exhausted', 'turns'])].")
    measured = [named("measures", readings) for _, readings in tables]
    names = [name for measures in measured for name in measures]
    if len(set(names)) < len(names):
        raise RummyError("Two tables have a measure of one name. Name each, like {'our turns': 'turns'}.")
    if not bounds or not bounds.keys() <= set(names):
        raise RummyError(f"goals needs a range for one or more of the tables' measures, which are {quoted(names)}.")

    with tqdm(unit=" matches", unit_scale=True, delay=1, leave=False, disable=execution.quiet) as bar:
        gauges = []
        for (bots, _), measures in zip(tables, measured, strict=True):
            combinations = _table_space(base, space, bots, changes, seed)
            check(combinations.point(combinations.start).lineup, measures, {}, False, True)
            one_in = _GUARD_ONE_IN if bounds.keys().isdisjoint(measures) else 1
            gauges.append(Gauge(combinations, measures, True, replace(execution, progress=False), bar, one_in))
        today = measure(gauges, combinations.start, _TODAY_TIMES * count, 0)
        aims = {name: Goal(low, high, today[name]) for name, (low, high) in bounds.items()}
        return _Search(gauges, aims, guard).run(changes, count)
