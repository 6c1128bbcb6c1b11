"""``simulate``: play games, and keep their rows, their totals, or files."""

import os
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, overload

from rummy.core.errors import RummyError
from rummy.core.settings import GAMES, is_on
from rummy.rules.loading import RulesLike
from rummy.simulation.batches import ExecutionOptions
from rummy.simulation.games_table import check_memory
from rummy.simulation.lineup import BotsLike, Lineup
from rummy.simulation.run import gather, play_rows, play_totals
from rummy.simulation.totals import Totals, as_totals, sums_of

if TYPE_CHECKING:
    import pandas as pd

File = str | os.PathLike[str]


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
                gather(lineup, count, saved) if keep_rows else as_totals(lineup, map(partial(sums_of, lineup), saved))
            )
    if resume:
        raise RummyError("Only a run to a file can be resumed. Name the file with --out (out=).")
    return play_rows(lineup, count, execution) if keep_rows else play_totals(lineup, count, execution)
