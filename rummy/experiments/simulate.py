"""``simulate``: play games, and keep their rows, their totals, or files."""

import os
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np

from rummy.core.errors import RummyError
from rummy.core.settings import GAMES, is_on
from rummy.rules.loading import RulesLike
from rummy.simulation.batches import ExecutionOptions, in_batches
from rummy.simulation.games_table import Columns, as_frame, check_memory, columns_of, describe_run
from rummy.simulation.lineup import BotsLike, Lineup
from rummy.simulation.totals import Totals, as_totals, sums_of
from rummy.stats.sums import SumTable

if TYPE_CHECKING:
    import pandas as pd

File = str | os.PathLike[str]


def _play(lineup: Lineup, numbers: range) -> Columns:
    return columns_of(lineup, numbers, lineup.play(numbers))


def _play_for_totals(lineup: Lineup, numbers: range) -> SumTable:
    """Added up where they are played, so that no rows cross a cluster's network."""
    return sums_of(lineup, _play(lineup, numbers))


def _gather(lineup: Lineup, games: int, batches: Iterable[Columns]) -> "pd.DataFrame":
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


@overload
def simulate(
    rules: RulesLike = ...,
    bots: BotsLike = ...,
    games: float = ...,
    seed: int = ...,
    *,
    out: None = None,
    totals: Literal[False] = False,
    **options: Any,
) -> "pd.DataFrame": ...
@overload
def simulate(
    rules: RulesLike = ..., bots: BotsLike = ..., games: float = ..., seed: int = ..., **options: Any
) -> Totals: ...
def simulate(  # type: ignore[misc]
    rules: RulesLike = "hula",
    bots: BotsLike = "steady",
    games: float = 10_000,
    seed: int = 1,
    *,
    out: File | None = None,
    totals: bool = False,
    transcripts: File | None = None,
    resume: bool = False,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> "pd.DataFrame | Totals":
    """Play games and return a DataFrame with a row for each game and seat.

    ``bots`` is one bot for every seat, or a list of one a seat. With ``out`` (``.parquet`` or ``.csv``) the rows go to
    that file, and with ``totals=True`` nowhere; both return only the totals. ``transcripts`` names a JSON Lines file.
    ``resume`` carries on an unfinished run to these files. ``client`` is a Dask client or a scheduler's address.

    >>> len(simulate("hula", "steady", games=10, seed=1))
    40
    """
    lineup, count, execution = (
        Lineup.of(rules, bots, seed),
        GAMES.read("games", games),
        ExecutionOptions(workers, client, progress),
    )
    keep_rows, resume = not is_on("totals", totals) and out is None, is_on("resume", resume)
    if keep_rows:
        advice = "Write them to a file with out='games.parquet' (--out), or ask for totals=True."
        check_memory(count * lineup.rules.players, advice)
    if out is not None or transcripts is not None:
        from rummy.storage.saving import save_run

        with closing(save_run(lineup, count, execution, out, transcripts, resume)) as saved:
            return (
                _gather(lineup, count, saved) if keep_rows else as_totals(lineup, map(partial(sums_of, lineup), saved))
            )
    if resume:
        raise RummyError("Only a run to a file can be resumed. Name the file with --out (out=).")
    work: Any = partial(_play if keep_rows else _play_for_totals, lineup)
    with closing(in_batches(work, range(count), lineup.microseconds, execution, lineup.strategies)) as batches:
        return _gather(lineup, count, batches) if keep_rows else as_totals(lineup, batches)
