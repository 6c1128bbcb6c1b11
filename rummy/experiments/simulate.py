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
    """Play games, and return a row for each game and seat.

    Args:
        rules: The rules, as ``load_rules`` takes them.
        bots: One bot for all seats, or a list with one for each.
        games: The number of games.
        seed: The same seed gives the same deals.
        out: A ``.parquet`` or ``.csv`` file to write the rows to.
        totals: Whether to keep only the totals, which take the same memory for any number of games.
        transcripts: A JSON Lines file to write every game's moves to.
        resume: Whether to continue an unfinished run to these files.
        workers: The number of threads; by default, one for each core.
        client: A Dask client, or a scheduler's address.
        progress: Whether to show a progress bar.

    Returns:
        The games table as a DataFrame. With ``out`` or ``totals=True``, only the run's totals.

    Raises:
        RummyError: An argument is invalid, the rows would not fit in memory, or a file cannot be written or resumed.
        StrategyError: A strategy of your own failed or made an illegal move.

    >>> len(simulate("hula", "steady", games=10, seed=1))
    40
    """
    lineup, count = Lineup.of(rules, bots, seed), GAMES.read("games", games)
    execution = ExecutionOptions(workers, client, progress)
    keep_rows, resume = not is_on("totals", totals) and out is None, is_on("resume", resume)
    if keep_rows:
        advice = "Write them to a file with out='games.parquet' (--out), or ask for totals=True."
        check_memory(count * lineup.rules.players, advice)
    if out is not None or transcripts is not None:
        from rummy.storage.saving import save_run

        with closing(save_run(lineup, count, execution, out, transcripts, resume)) as saved:
            if keep_rows:
                return gather(lineup, count, saved)
            return as_totals(lineup, map(partial(sums_of, lineup), saved))
    if resume:
        raise RummyError("Only a run to a file can be resumed. Name the file with --out (out=).")
    return play_rows(lineup, count, execution) if keep_rows else play_totals(lineup, count, execution)
