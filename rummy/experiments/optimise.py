"""``optimise``: a sweep that searches, by racing generations of candidates on shared deals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any

import pandas as pd

from rummy.core.errors import RummyError, quoted
from rummy.core.settings import SEED, Amount, Count, is_on, written
from rummy.experiments.grid import Grid
from rummy.experiments.measures import Reading, Readings, check, named
from rummy.experiments.racing import Estimates, Gauge, race
from rummy.experiments.search_space import Combination, SearchSpace
from rummy.experiments.sweep import sweep
from rummy.experiments.trials import games_a_deal
from rummy.game.player import Label
from rummy.plots.labels import metadata, sample_of, style_of
from rummy.rules.loading import RulesLike, load_rules
from rummy.simulation.batches import ExecutionOptions, progress_bar
from rummy.simulation.lineup import BotLike, BotsLike
from rummy.stats.estimate import Estimate

BUDGET = Count(100, 10**9)
_CONFIRMING = 0.15  # the share of the games that is kept for measuring the winner
_GENERATIONS, _MOST_CANDIDATES, _PARENTS = 4, 128, 4
_FIRST_DEALS = 12  # each candidate of a generation should get at least so many


@dataclass(frozen=True, repr=False)
class Optimum:
    """The ``best`` values that were found, and their measures on fresh deals, ``confirmed``, as ``sweep`` gives them.

    ``bot`` is the bot with those values, which ``compare`` takes, and ``strategy`` says in words how it plays.
    ``tried`` counts the combinations that were played, and ``missed`` names the measures whose confirmed value is
    outside its bounds.
    """

    best: dict[str, Any]
    confirmed: pd.DataFrame
    bot: str
    strategy: str
    tried: int
    missed: list[str]

    def __repr__(self) -> str:
        values = ", ".join(f"{key}={written(self.confirmed[key].iloc[0])}" for key in self.best)
        about = metadata(self.confirmed)
        who = f"{self.bot} at a table of {', '.join(about['field'])}" if about["field"] else f"A table of {self.bot}"
        if about["baseline"]:
            who += f", minus {about['baseline'][0]} in the same seat"
        units = {"payoff": about["unit"], "score": "points", "against_table": "points", "turns": "turns"}
        lines = [f"The best of {self.tried:,} tried: {values}", f"{who}, on fresh deals, with 95% intervals:"]
        for _, row in self.confirmed.iterrows():
            missed = ", outside its bounds" if row["measure"] in self.missed else ""
            style = style_of(self.confirmed, row["measure"])
            value = f"{Estimate.at(row):{style}} {units.get(row['measure'], '')}".rstrip()
            lines.append(f"  {row['measure']}: {value}, from {row['n']:,} {sample_of(self.confirmed)}{missed}")
        return "\n".join(lines)


def _outside(low: float, high: float, bounds: tuple[float, float]) -> float:
    """Return how far this range reaches outside the bounds, as a part of the bound that it passes."""
    least, most = bounds
    below = (least - low) / (abs(least) or 1) if low < least else 0
    above = (high - most) / (abs(most) or 1) if high > most else 0
    return below + above


@dataclass(frozen=True)
class _Search:
    """The first of the gauge's measures is maximised, and those that have ``bounds`` are kept within them."""

    gauge: Gauge
    bounds: dict[Any, tuple[float, float]]

    def _standing(self, surely: bool, candidate: Combination, found: Estimates) -> tuple[float, ...]:
        """Return a sort key, lowest best. With ``surely``, the whole interval should be within the bounds."""
        if any(each.n == 0 for each in found.values()):
            return (inf,)
        outside = sum(_outside(found[name].value, found[name].value, ends) for name, ends in self.bounds.items())
        doubtful = surely and any(
            _outside(found[name].low, found[name].high, ends) for name, ends in self.bounds.items()
        )
        value = next(iter(found.values())).value
        # Rounding keeps the last bits of a sum, which may differ between processors, out of the order.
        return float(f"{outside:.9g}"), doubtful, -float(f"{value:.9g}"), self.gauge.space.changes(candidate)

    def race(self, candidates: list[Combination], deals: int, generation: int, keep: int) -> list[Combination]:
        """The best that is surely within the bounds always stays, since the others may only seem to be."""
        seemingly = partial(self._standing, False)
        surely = partial(self._standing, True)
        return race([self.gauge], candidates, deals, generation, keep, seemingly, [surely])[0]

    def run(self, deals: int) -> tuple[Combination, int]:
        """Return the best combination found with so many deals, and the number that were tried."""
        count = min(max(deals // (_GENERATIONS + 1) // 4 // _FIRST_DEALS, 2 * _PARENTS), _MOST_CANDIDATES)
        space = self.gauge.space
        if space.size <= _GENERATIONS * count:
            every = space.every()
            return self.race(every, deals, 0, 1)[0], len(every)
        parents: list[Combination] = []
        tried: set[Combination] = set()
        for generation in range(_GENERATIONS):
            candidates = space.offspring(parents, count)
            parents = self.race(candidates, deals // (_GENERATIONS + 1), generation, _PARENTS)
            tried.update(candidates)
        return self.race(parents, deals // (_GENERATIONS + 1), _GENERATIONS, 1)[0], len(tried)


def read_bounds(argument: str, bounds: Mapping[Any, Sequence[float | None]] | None) -> dict[Any, tuple[float, float]]:
    """Return each measure's lowest and highest value, with infinity for no bound."""
    if not isinstance(bounds, Mapping | None):
        raise RummyError(f"{argument} is a dict of bounds, like {{'exhausted': (0, 0.01)}}, not {quoted(bounds)}.")
    found = {}
    for name, ends in (bounds or {}).items():
        if not isinstance(ends, list | tuple) or len(ends) != 2:
            raise RummyError(f"{argument} needs (lowest, highest) for {quoted(name)}, like (0, 0.01) or (None, 5).")
        low, high = (
            limit if end in (None, limit) else Amount(-1e300, 1e300).read(f"A bound of {name}", end)
            for end, limit in zip(ends, (-inf, inf), strict=True)
        )
        if low > high:
            raise RummyError(f"The bounds of {quoted(name)} are the wrong way round. Give the lowest first.")
        found[name] = low, high
    return found


def optimise(
    rules: RulesLike,
    space: Mapping[str, Any],
    bot: BotLike = "steady",
    field: BotsLike | None = None,
    games: float = 400_000,
    seed: int = 1,
    *,
    baseline: BotLike | None = None,
    maximise: Reading = "payoff",
    within: Mapping[Any, Sequence[float | None]] | None = None,
    changes: int | None = None,
    measures: Readings | None = None,
    matches: bool = False,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> Optimum:
    """Search a grid that may be too large to sweep, and measure the best that is found on fresh deals.

    Candidates meet the same deals, and the worse half drops out after each heat. In a large space the best are then
    mixed and varied, for a few generations. Combinations that cannot be played are left out. The result is the best
    that was found, which need not be the best there is. Of equals, that with the fewest changes wins.

    The last 15% of the games confirm the winner, on deals that the search never met. The search compares only whole
    numbers and rounded means, so that it does not depend on the processor.

    Args:
        rules: The rules to start from, as ``load_rules`` takes them.
        space: Lists of values for rule keys and for parameters of ``bot``, as ``sweep`` takes its grid.
        bot: The bot that is measured.
        field: Who sits in the other seats, as for ``sweep``.
        games: About how many games to play in all.
        seed: The same seed gives the same search, on any number of threads or workers.
        baseline: Each measure is then the bot's minus this bot's. If the payoff is maximised with neither a field nor
            a baseline, the baseline is ``bot`` as it was given.
        maximise: A measure as ``sweep`` takes one, or a name in ``measures``. To minimise one, negate it in a function.
        within: For other measures by name, ``(lowest, highest)``. None is no bound.
        changes: The most keys that may move from their present values.
        measures: Further measures, as for ``sweep``. They are confirmed too.
        matches: Whether to measure whole matches, as in ``sweep``. ``games`` still counts all their rounds.
        workers: The number of threads; by default, one for each core.
        client: A Dask client, or a scheduler's address.
        progress: Whether to show a progress bar.

    Returns:
        An ``Optimum``, with ``best`` and ``confirmed``. If nothing was found within the bounds, it has the nearest,
        and ``missed`` names the bounds.

    Raises:
        RummyError: A key, a value, a bot or a measure is unknown, or no combination can be played.

    >>> optimise("hula", {"give_up": range(9)}, "hoarder", baseline="steady", games=20_000).best
    {'give_up': 0}
    """
    base, budget, seed = load_rules(rules), BUDGET.read("games", games), SEED.read("seed", seed)
    execution = ExecutionOptions(workers, client, progress)
    bounds = read_bounds("within", within)
    further = named("measures", measures)
    if not isinstance(maximise, str) and not callable(maximise):
        raise RummyError(f"maximise takes one measure, like 'payoff' or a function, not {quoted(maximise)}.")
    goal = {maximise: further[maximise]} if maximise in further else named("maximise", maximise)
    searched = goal | named("within", {name: further.get(name, name) for name in bounds})
    grid, matches = Grid(base, space, bot, field, baseline), is_on("matches", matches)
    if not grid.axes:
        raise RummyError("The space has no keys, so there is nothing to search. Give some, like {'give_up': range(9)}.")
    if maximise == "payoff" and field is None and baseline is None and not {"field", "baseline"} & grid.axes.keys():
        baseline = grid.player  # a whole table's payoffs cancel out
        grid = Grid(base, space, bot, field, baseline)
    combinations = SearchSpace(grid, None if changes is None else Count(0, 1000).read("changes", changes), seed)

    first = combinations.point(combinations.offspring([], 1)[0])
    check(first.lineup, searched | further, {}, first.baseline is not None, matches)
    seats = games_a_deal(base, first.one_seat, matches)
    tables = 2 if first.baseline else 1
    own_baselines = bool(grid.axes.keys() & {*base.settings(), "rules", "field", "baseline"})
    deals = round(budget * (1 - _CONFIRMING)) // seats // (tables if own_baselines else 1)
    with progress_bar(deals, "deals", execution) as bar:
        gauge = Gauge(combinations, searched, matches, replace(execution, progress=False), bar)
        best, tried = _Search(gauge, bounds).run(deals)

    pairs = combinations.pairs(best)
    confirmed = sweep(
        base,
        {key: {label: value} if key in grid.roles else [value] for key, (label, value) in pairs.items()},
        grid.player,
        field,
        max(round(budget * _CONFIRMING) // seats // tables, 2),
        seed,
        baseline=baseline,
        measures=searched | further,
        matches=matches,
        workers=workers,
        client=client,
        progress=progress,
    )
    values = dict(zip(confirmed["measure"], confirmed["value"], strict=True))
    missed = [name for name, (low, high) in bounds.items() if not low <= values[name] <= high]
    lineup = combinations.point(best).lineup
    winner = lineup.players[0]
    chosen = {key: value for key, (_, value) in pairs.items()}
    return Optimum(chosen, confirmed, Label(replace(winner, alias="")), winner.in_words(lineup.rules), tried, missed)
