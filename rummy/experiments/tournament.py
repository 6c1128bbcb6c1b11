"""``tournament``: every strategy in one seat against a table of every other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isqrt
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from rummy.core.errors import RummyError
from rummy.experiments.measures import named
from rummy.experiments.trials import DEALS, Trial
from rummy.game.player import with_distinct_labels
from rummy.rules.loading import RulesLike, load_rules
from rummy.simulation.batches import ExecutionOptions
from rummy.simulation.lineup import BotLike, Lineup, read_bot
from rummy.stats.estimate import SHAKY, Estimate
from rummy.stats.sums import Sums, SumTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_COLUMNS = ("payoff", "payoff_low", "payoff_high", "n")


def _payoffs(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(value=table.payoff, low=table.payoff_low, high=table.payoff_high)


@dataclass(frozen=True, repr=False)
class Tournament:
    """``ranking`` has each strategy's mean ``payoff`` over tables of all the strategies, itself included, best first.

    ``head_to_head`` has each pairing. In both, the interval is from ``payoff_low`` to ``payoff_high``.
    """

    ranking: pd.DataFrame
    head_to_head: pd.DataFrame
    unit: str = "points"
    shaky: bool = False

    def plot(self, ax: "Axes | None" = None) -> "Figure":
        """Draw the head-to-head payoffs as a heat map, on ``ax`` if it is given, and return the figure."""
        from rummy.plots.grids import heatmap
        from rummy.plots.style import detached_axes, entitle

        order = {name: place for place, name in enumerate(self.ranking.bot)}
        pairs = _payoffs(self.head_to_head).sort_values(["bot", "field"], key=lambda names: names.map(order))
        even = pairs.value[pairs.bot == pairs.field].mean()
        axes = heatmap(pairs, rows="bot", columns="field", centre=even, ax=ax or detached_axes(1.6 + 0.6 * len(order)))
        axes.set(xlabel=f"at a table of ({pairs.n.max():,} deals; ? is unclear)", ylabel="one seat of")
        figure = cast("Figure", axes.figure)
        if ax is None:
            entitle(figure, f"Payoff in {self.unit}: {self.ranking.bot[0]} ranks first")
        return figure

    def _shown(self) -> pd.DataFrame:
        payoffs = [format(Estimate.at(row), "+") for _, row in _payoffs(self.ranking).iterrows()]
        return self.ranking[["rank", "bot"]].assign(
            **{f"payoff in {self.unit} (95% interval)": payoffs, "deals": self.ranking.n}
        )

    def __repr__(self) -> str:
        text = self._shown().to_string(index=False)
        return f"{text}\n{SHAKY}" if self.shaky else text

    def _repr_html_(self) -> str:
        html = self._shown().to_html(index=False, classes="tex2jax_ignore mathjax_ignore")
        return f"{html}<p>{SHAKY}</p>" if self.shaky else html


def _sums_by_pairing(trial: Trial, deals: range) -> SumTable:
    """Return the payoffs' sums by (strategy, field). The field None is the mean over all fields, deal by deal."""
    size = isqrt(len(trial.lineups))
    sums: SumTable = {}
    for row in range(size):
        lineups = trial.lineups[row * size : (row + 1) * size]
        payoffs = [trial.measured(trial.seatings(each, deals))["payoff"][0] for each in lineups]
        means = np.round([each.mean(axis=0) for each in payoffs], 9)  # so that 0 is exactly 0
        squares = [float(np.square(each).mean(axis=0).sum()) for each in payoffs]
        for column, each in enumerate(means):
            sums[row, column] = Sums.of(each)._replace(squares=squares[column], exact=row == column)
        sums[row, None] = Sums.of(means.mean(axis=0))._replace(squares=sum(squares) / size)
    return sums


def tournament(
    rules: RulesLike,
    bots: Sequence[BotLike],
    games: float = 2000,
    seed: int = 1,
    *,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> Tournament:
    """Rank strategies, by playing each in every seat against a table of each of the others.

    Args:
        rules: The rules, as ``load_rules`` takes them.
        bots: A list of 2 to 50 strategies.
        games: The number of deals for each pairing.
        seed: The same seed gives the same deals.
        workers: The number of threads; by default, one for each core.
        client: A Dask client, or a scheduler's address.
        progress: Whether to show a progress bar.

    Raises:
        RummyError: An argument is invalid.

    >>> tournament("hula", ["random", "steady"], games=200).ranking.bot.tolist()
    ['steady', 'random']
    """
    loaded, deals = load_rules(rules), DEALS.read("games", games)
    if isinstance(bots, str | type) or not isinstance(bots, Sequence) or not 2 <= len(bots) <= 50:
        raise RummyError("A tournament needs a list of 2 to 50 strategies, like ['beginner', 'steady'].")
    players = with_distinct_labels([read_bot(loaded.game, bot) for bot in bots])
    labels = [player.label for player in players]
    names = [label if labels.count(label) == 1 else f"{label} #{place + 1}" for place, label in enumerate(labels)]
    tables = [Lineup.of(loaded, player, seed) for player in players]
    lineups = [replace(table, players=(one.players[0], *table.players[1:])) for one in tables for table in tables]
    trial = Trial(lineups, named("measures", "payoff"))
    sums = trial.run(deals, ExecutionOptions(workers, client, progress), _sums_by_pairing)

    def result(row: int, column: int | None) -> dict[str, float]:
        return dict(zip(_COLUMNS, sums[row, column].interval(), strict=True))

    pairs = pd.DataFrame(
        {"bot": name, "field": field, **result(row, column)}
        for row, name in enumerate(names)
        for column, field in enumerate(names)
    )
    ranking = pd.DataFrame({"bot": name, **result(row, None)} for row, name in enumerate(names))
    ranking = ranking.sort_values("payoff", ascending=False, kind="stable", ignore_index=True)
    ranking.insert(0, "rank", ranking["payoff"].rank(ascending=False, method="min").astype(int))
    return Tournament(ranking, pairs, loaded.unit, any(sums[row, None].tail for row in range(len(names))))
