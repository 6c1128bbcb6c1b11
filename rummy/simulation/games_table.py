"""The games table: one row for each game and seat."""

from typing import TYPE_CHECKING, Any

import numpy as np

import rummy
from rummy.core.errors import RummyError
from rummy.core.machine import free_memory
from rummy.game.player import Label
from rummy.simulation.lineup import Lineup

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
PAYOFF_PARTS = 60  # a payoff is shared among at most six, so in sixtieths payoffs add up exactly, in any order
Columns = dict[str, np.ndarray]


def describe_run(lineup: Lineup, games: int) -> dict[str, Any]:
    """Return the metadata that a run's table and file carry."""
    return {
        "format": FORMAT,
        "version": rummy.__version__,
        "rules": lineup.rules.to_dict(),
        "rules_name": lineup.rules.name,
        "bots": [Label(player) for player in lineup.players],
        **lineup.weights,
        "seed": lineup.seed,
        "games": games,
    }


def columns_of(lineup: Lineup, numbers: range, rows: np.ndarray) -> Columns:
    """Return the columns of these games. ``bot`` and ``ending`` are still numbers, and never opening is turn 0."""
    players, labels = lineup.rules.players, lineup.labels
    columns: Columns = {
        "game": np.arange(numbers.start, numbers.stop, dtype=np.int64).repeat(players),
        "seat": np.tile(np.arange(players, dtype=np.int32), len(numbers)),
        "bot": np.tile(np.array([list(dict.fromkeys(labels)).index(label) for label in labels], np.int8), len(numbers)),
        **{name: rows[name] for name in lineup.game.columns},
    }
    for player in dict.fromkeys(lineup.players):
        columns |= player.columns(rows)
    return columns


def check_memory(rows: int, advice: str) -> None:
    """Raise ``RummyError``, with the advice, if a table of this many rows needs over half of the free memory."""
    needed, free = rows * 90, free_memory()
    if needed > free / 2:
        raise RummyError(
            f"{rows:,} rows need about {needed / 1e9:,.1f} GB, over half of the {free / 1e9:.1f} GB that is free. "
            f"{advice}"
        )


def as_frame(lineup: Lineup, columns: Columns) -> "pd.DataFrame":
    import pandas as pd

    endings, bots = lineup.game.endings, list(dict.fromkeys(lineup.labels))
    typed = {
        "bot": pd.Categorical.from_codes(columns["bot"], bots, validate=False),
        "ending": pd.Categorical.from_codes(columns["ending"], endings, validate=False),
        "opened_turn": pd.arrays.IntegerArray(columns["opened_turn"], columns["opened_turn"] == 0),
    }
    return pd.DataFrame(columns | typed, copy=False)
