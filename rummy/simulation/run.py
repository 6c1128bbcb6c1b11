"""Play a run of games, and keep either all their rows or only their totals."""

from collections.abc import Iterable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from rummy.simulation.batches import ExecutionOptions, in_batches
from rummy.simulation.games_table import Columns, as_frame, columns_of, describe_run
from rummy.simulation.lineup import Lineup
from rummy.simulation.totals import Totals, as_totals, sums_of
from rummy.stats.sums import SumTable

if TYPE_CHECKING:
    import pandas as pd


def _play(lineup: Lineup, numbers: range) -> Columns:
    return columns_of(lineup, numbers, lineup.play(numbers))


def _play_for_totals(lineup: Lineup, numbers: range) -> SumTable:
    """Add the games up where they are played, so that no rows cross a cluster's network."""
    return sums_of(lineup, _play(lineup, numbers))


def gather(lineup: Lineup, games: int, batches: Iterable[Columns]) -> "pd.DataFrame":
    """Join the batches of a run into its games table."""
    whole: Columns = {}
    done = 0
    for columns in batches:
        whole = whole or {name: np.empty(games * lineup.rules.players, each.dtype) for name, each in columns.items()}
        for name, column in columns.items():
            whole[name][done : done + len(column)] = column
        done += len(columns["game"])
    frame = as_frame(lineup, whole)
    frame.attrs = describe_run(lineup, games)
    return frame


def play_rows(lineup: Lineup, games: int, execution: ExecutionOptions) -> "pd.DataFrame":
    """Play the first so many games of a line-up, and return the games table."""
    batches = in_batches(partial(_play, lineup), range(games), lineup.microseconds, execution, lineup.players)
    with closing(batches):
        return gather(lineup, games, batches)


def play_totals(lineup: Lineup, games: int, execution: ExecutionOptions) -> Totals:
    """Play the first so many games of a line-up, and return only their totals."""
    work = partial(_play_for_totals, lineup)
    with closing(in_batches(work, range(games), lineup.microseconds, execution, lineup.players)) as batches:
        return as_totals(lineup, batches)
