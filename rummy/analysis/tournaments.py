"""``tournament``: every strategy in one seat against a table of every other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rummy.analysis.comparison import DEALS
from rummy.analysis.intervals import moments, ratio
from rummy.analysis.measures import MEASURES, Hands
from rummy.core.errors import RummyError
from rummy.play.batches import Crew, in_batches
from rummy.play.seats import BotLike, Lineup, read_bot, table_class
from rummy.rules.loading import RulesLike, load_rules

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Tournament:
    """A ``lead`` is the points a game by which a strategy beats its opponents' mean; more is better in both games.

    ``ranking`` has each strategy's mean lead over tables of all the strategies, itself included, best first.
    ``head_to_head`` has each pairing.
    """

    ranking: pd.DataFrame
    head_to_head: pd.DataFrame

    def plot(self) -> "Figure":
        """The head-to-head heat map."""
        from rummy.plots.grids import head_to_head

        return head_to_head(self.head_to_head, self.ranking)

    def __repr__(self) -> str:
        return self.ranking.round(2).to_string(index=False)

    def _repr_html_(self) -> str:
        return self.ranking.round(2).to_html(index=False, classes="tex2jax_ignore mathjax_ignore")


def _play(lineups: list[list[Lineup]], deals: range) -> np.ndarray:
    """Moments by strategy and field, with the mean over all fields as a last field."""
    rules = lineups[0][0].rules
    sign, leads = (
        -1 if table_class(rules.game).LOW_SCORE_WINS else 1,
        np.zeros((len(lineups), len(lineups) + 1, len(deals))),
    )
    for row, column in np.ndindex(len(lineups), len(lineups)):
        if row != column:  # against itself, over all seats, a strategy leads by exactly 0
            lineup = lineups[row][column]
            leads[row, column] = sign * MEASURES["against_table"](Hands(lineup, lineup.play_in_every_seat(deals))).mean(
                axis=1
            )
    leads[:, -1] = leads[:, :-1].mean(axis=1)
    return np.array([[moments(lead, np.ones(len(deals))) for lead in row] for row in leads])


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
    """Rank strategies. Each plays ``games`` deals in every seat against a table of each of the others.

    >>> tournament("hula", ["random", "steady"], games=200).ranking.bot.tolist()
    ['steady', 'random']
    """
    loaded, deals = load_rules(rules), DEALS.read("games", games)
    if isinstance(bots, str | type) or not isinstance(bots, Sequence) or not 2 <= len(bots) <= 50:
        raise RummyError("A tournament needs a list of 2 to 50 strategies, like ['beginner', 'steady'].")
    strategies = [read_bot(loaded.game, bot) for bot in bots]
    labels = [repr(strategy) for strategy in strategies]
    names = [label if labels.count(label) == 1 else f"{label} #{place + 1}" for place, label in enumerate(labels)]
    tables = [Lineup.of(loaded, strategy, seed) for strategy in strategies]
    lineups = [[replace(table, strategies=(one, *table.strategies[1:])) for table in tables] for one in strategies]
    cost = loaded.players * sum(lineup.microseconds for row in lineups for lineup in row)
    sums: Any = sum(
        in_batches(partial(_play, lineups), range(deals), cost, Crew(workers, client, progress), strategies)
    )
    pairs = [
        {"bot": name, "field": field, **vars(ratio(sums[row, column]))}
        for row, name in enumerate(names)
        for column, field in enumerate(names)
    ]
    ranking = pd.DataFrame({"bot": name, **vars(ratio(sums[row, -1]))} for row, name in enumerate(names))
    ranking = ranking.sort_values("value", ascending=False, kind="stable", ignore_index=True)
    ranking.insert(0, "rank", ranking["value"].rank(ascending=False, method="min").astype(int))
    return Tournament(*(frame.rename(columns={"value": "lead"}) for frame in (ranking, pd.DataFrame(pairs))))
