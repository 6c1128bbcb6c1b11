"""``simulate``: play games, and keep their rows, their totals, or files."""

import os
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np

from rummy._errors import RummyError
from rummy._values import GAMES
from rummy.play.batches import Crew, in_batches
from rummy.play.rows import Columns, as_frame, check_memory, columns_of, describe_run
from rummy.play.seats import BotsLike, Lineup
from rummy.play.totals import Adder, Totals
from rummy.rules.loading import RulesLike

if TYPE_CHECKING:
    import pandas as pd

File = str | os.PathLike[str]


def _play(lineup: Lineup, numbers: range) -> Columns:
    return columns_of(lineup, numbers, lineup.play(numbers))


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
    lineup, count, crew = Lineup.of(rules, bots, seed), GAMES.read("games", games), Crew(workers, client, progress)
    keep_rows = out is None and not totals
    if keep_rows:
        advice = "Write them to a file with out='games.parquet' (--out), or ask for totals=True."
        check_memory(count * lineup.rules.players, advice)
    if out is not None or transcripts is not None:
        from rummy.play.saving import save_run

        batches = save_run(lineup, count, crew, out, transcripts, resume)
    elif resume:
        raise RummyError("Only a run to a file can be resumed. Name the file with --out (out=).")
    else:
        batches = in_batches(partial(_play, lineup), range(count), lineup.microseconds, crew, lineup.strategies)
    adder, done = Adder(lineup), 0
    whole: Columns = {}
    with closing(batches):
        for columns in batches:
            if not keep_rows:
                adder.add(columns)
                continue
            whole = whole or {
                name: np.empty(count * lineup.rules.players, each.dtype) for name, each in columns.items()
            }
            for name, column in columns.items():
                whole[name][done : done + len(column)] = column
            done += len(columns["game"])
    if not keep_rows:
        return adder.totals()
    frame = as_frame(lineup, whole)
    frame.attrs = describe_run(lineup, count)
    return frame
