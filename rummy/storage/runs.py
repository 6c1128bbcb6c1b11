"""Open a saved run."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.files import as_path, check_format
from rummy.core.settings import several
from rummy.rules.loading import load_rules
from rummy.simulation.games_table import FORMAT, check_memory
from rummy.simulation.registry import get_game

if TYPE_CHECKING:
    import pandas as pd

METADATA_KEY = b"rummy"


def read_metadata(path: Path) -> dict[str, Any]:
    if not path.is_file():
        unfinished = path.with_name(f"{path.name}.partial").exists()
        fix = "Its run is unfinished: repeat the command with --resume." if unfinished else "Check the name."
        raise RummyError(f"There is no file {path}. {fix}")
    try:
        run = json.loads((pq.read_metadata(path).metadata or {})[METADATA_KEY])
        version = int(run["format"])
    except (pa.ArrowException, OSError, KeyError, TypeError, ValueError):
        raise RummyError(f"{path} is not a whole run in Parquet. Write one with --out FILE.parquet.") from None
    check_format(path, version, FORMAT)
    return run


@contextmanager
def opened(path: Path) -> Iterator[pq.ParquetFile]:
    """Open a Parquet file, verifying its checksums. A damaged file raises ``RummyError``."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as parquet:
            yield parquet
    except (pa.ArrowException, OSError):
        raise RummyError(f"{path} is damaged. Play it again: its seed is {read_metadata(path)['seed']}.") from None


def stored_scores(path: Path, game: int) -> list[int]:
    """Return one game's scores by seat, reading only the row groups that hold it."""
    with opened(path) as parquet:
        column = parquet.schema_arrow.names.index("game")
        spans = [parquet.metadata.row_group(n).column(column).statistics for n in range(parquet.num_row_groups)]
        groups = [n for n, span in enumerate(spans) if not span or span.min <= game <= span.max]
        rows = parquet.read_row_groups(groups, ["game", "score"])
    return rows["score"].to_numpy()[rows["game"].to_numpy() == game].tolist()


def load_run(file: str | os.PathLike[str], columns: Sequence[str] | None = None) -> "pd.DataFrame":
    """Read the games table from a Parquet file that ``simulate`` wrote.

    Args:
        file: The file's path.
        columns: The columns to read; by default, all of them.

    Returns:
        The games table, with the run's rules, bots and seed in ``.attrs``.

    Raises:
        RummyError: The file is missing, damaged or too large for memory, or a column is unknown.

    >>> totals = rummy.simulate("hula", games=10, out="games.parquet")
    >>> load_run("games.parquet", ["seat", "score"]).shape
    (40, 2)
    """
    path = as_path("file", file)
    run = read_metadata(path)
    with opened(path) as parquet:
        stored = parquet.schema_arrow.names
        names = list(dict.fromkeys([*stored, "place", "payoff"]))
        wanted = names if columns is None else several(columns)
        for name in [each for each in wanted if each not in names]:
            raise RummyError(f"{path} has no column {quoted(name)}. {nearest(str(name), names)}")
        needed = wanted if set(wanted) <= set(stored) else stored
        check_memory(
            parquet.metadata.num_rows * len(needed) // len(stored), "Name fewer columns, or query it with DuckDB."
        )
        frame = parquet.read(needed).to_pandas()
    if needed is not wanted:  # an old file, without place and payoff
        rules = load_rules(run["rules"])
        frame = get_game(rules.game).add_payoffs(rules, frame)[wanted]
    frame.attrs = run
    return frame
