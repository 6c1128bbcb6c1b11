"""The games table: one row for each game and seat."""

from typing import TYPE_CHECKING, Any

import numpy as np

import rummy
from rummy.core.errors import RummyError
from rummy.core.machine import free_memory
from rummy.game.strategy import Strategy
from rummy.game.table import Results
from rummy.simulation.lineup import Lineup, table_class

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
PAYOFF_PARTS = 60  # a payoff is shared among at most six, so in sixtieths payoffs add up exactly, in any order
Columns = dict[str, np.ndarray]


class Label(str):
    """A bot's name that remembers its strategy, so that a row can be replayed. Saved, it is plain text."""

    strategy: Strategy

    def __deepcopy__(self, _: object) -> "Label":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def describe_run(lineup: Lineup, games: int) -> dict[str, Any]:
    """What a run's table and file carry with them."""
    labels = [Label(label) for label in lineup.labels]
    for label, strategy in zip(labels, lineup.strategies, strict=True):
        label.strategy = strategy
    return {
        "format": FORMAT,
        "version": rummy.__version__,
        "rules": lineup.rules.to_dict(),
        "rules_name": lineup.rules.name,
        "bots": labels,
        **lineup.weights,
        "seed": lineup.seed,
        "games": games,
    }


def columns_of(lineup: Lineup, numbers: range, results: Results) -> Columns:
    """``bot`` and ``ending`` are still numbers here, and ``opened_turn`` is 0 for never."""
    players, labels = lineup.rules.players, lineup.labels
    names = table_class(lineup.rules.game).COLUMNS
    columns: Columns = {
        "game": np.arange(numbers.start, numbers.stop, dtype=np.int64).repeat(players),
        "seat": np.tile(np.arange(players, dtype=np.int32), len(numbers)),
        "bot": np.tile(np.array([list(dict.fromkeys(labels)).index(label) for label in labels], np.int8), len(numbers)),
        "score": results.scores,
    }
    columns |= {name: column for name, column in zip(names, results.columns, strict=True) if name[0] != "_"}
    columns |= {"won": columns["won"].astype(bool), "ending": columns["ending"].astype(np.int8)}
    columns["payoff"] = results.payoffs
    for strategy in lineup.strategies:
        columns |= strategy._columns(dict(zip(names, results.columns, strict=True)))
    return columns


def check_memory(rows: int, advice: str) -> None:
    needed, free = rows * 90, free_memory()
    if needed > free / 2:
        raise RummyError(
            f"{rows:,} rows need about {needed / 1e9:,.1f} GB, over half of the {free / 1e9:.1f} GB that is free. "
            f"{advice}"
        )


def as_frame(lineup: Lineup, columns: Columns) -> "pd.DataFrame":
    import pandas as pd

    endings, bots = table_class(lineup.rules.game).ENDINGS, list(dict.fromkeys(lineup.labels))
    typed = {
        "bot": pd.Categorical.from_codes(columns["bot"], bots, validate=False),
        "ending": pd.Categorical.from_codes(columns["ending"], endings, validate=False),
        "opened_turn": pd.arrays.IntegerArray(columns["opened_turn"], columns["opened_turn"] == 0),
    }
    return pd.DataFrame(columns | typed, copy=False)
