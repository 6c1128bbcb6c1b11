"""Open a saved run."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.files import as_path
from rummy.core.values import several
from rummy.play.rows import FORMAT, check_memory
from rummy.rules.loading import load_rules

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
        newer = run["format"] > FORMAT
    except (pa.ArrowException, OSError, KeyError, TypeError, ValueError):
        raise RummyError(f"{path} is not a whole run in Parquet. Write one with --out FILE.parquet.") from None
    if newer:
        raise RummyError(f"{path} has format {run['format']}, and this release reads {FORMAT}. Upgrade rummy-lab.")
    return run


def _with_payoffs(frame: "pd.DataFrame", run: dict[str, Any]) -> "pd.DataFrame":
    """A run from before there were stakes was played for points. Its ``place`` is missing where it cannot be told."""
    if run["rules"]["game"] != "hula":
        return frame.assign(payoff=frame["score"].astype(float))
    from rummy.hula.table import Table, recover

    codes = frame["ending"].cat.set_categories(Table.ENDINGS).cat.codes
    found = recover(load_rules(run["rules"]), {**frame, "ending": codes, "opened_turn": frame["opened_turn"].fillna(0)})
    frame = frame.assign(place=found["place"], payoff=found["payoff"])
    return frame.astype({"place": "Int32" if frame["place"].hasnans else "int32"})


def load_run(file: str | os.PathLike[str], columns: Sequence[str] | None = None) -> "pd.DataFrame":
    """Open a Parquet file written by ``simulate``, or only some columns. Its rules, bots and seed are in ``.attrs``.

    >>> totals = rummy.simulate("hula", games=10, out="games.parquet")
    >>> load_run("games.parquet", ["seat", "score"]).shape
    (40, 2)
    """
    path = as_path("file", file)
    run = read_metadata(path)
    with pq.ParquetFile(path) as parquet:
        stored = parquet.schema_arrow.names
        names = list(dict.fromkeys([*stored, "place", "payoff"]))
        wanted = names if columns is None else several(columns)
        for name in [each for each in wanted if each not in names]:
            raise RummyError(f"{path} has no column {quoted(name)}. {nearest(str(name), names)}")
        needed = wanted if set(wanted) <= set(stored) else stored
        check_memory(
            parquet.metadata.num_rows * len(needed) // len(stored), "Name fewer columns, or query it with DuckDB."
        )
        try:
            frame = parquet.read(needed).to_pandas()
        except (pa.ArrowException, OSError):
            raise RummyError(f"{path} is damaged. Play it again: its seed is {run['seed']}.") from None
    frame = frame if needed is wanted else _with_payoffs(frame, run)[wanted]
    frame.attrs = run
    return frame
