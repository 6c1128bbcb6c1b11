"""Games as Arrow batches, and batches as Parquet, CSV and JSON Lines."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from rummy.core.files import as_cell
from rummy.simulation.games_table import Columns, as_frame, columns_of
from rummy.simulation.lineup import Lineup
from rummy.storage.runs import METADATA_KEY
from rummy.storage.transcripts import record_games

GROUP_ROWS = 2**19
_TRANSCRIPT = "transcript"
_Writer = Callable[[pa.RecordBatch], object]


def play_batch(lineup: Lineup, recording: bool, numbers: range) -> pa.RecordBatch:
    if not recording:
        return pa.record_batch(columns_of(lineup, numbers, lineup.play(numbers)))
    transcripts, results = record_games(lineup, numbers)
    lines = [""] * len(results)
    lines[:: lineup.rules.players] = [json.dumps(each, separators=(",", ":")) + "\n" for each in transcripts]
    return pa.record_batch(columns_of(lineup, numbers, results) | {_TRANSCRIPT: lines})


def columns_in(batch: pa.RecordBatch | pa.Table) -> Columns:
    return {name: batch[name].to_numpy(zero_copy_only=False) for name in batch.schema.names if name != _TRANSCRIPT}


def _typed(lineup: Lineup, batch: pa.RecordBatch) -> pa.Table:
    return pa.Table.from_pandas(as_frame(lineup, columns_in(batch)), preserve_index=False, nthreads=1)


@contextmanager
def parquet_writer(path: Path, lineup: Lineup, run: dict[str, Any]) -> Iterator[_Writer]:
    """Yield a function that writes a batch. Row groups have a fixed size, so a resumed run gives the same bytes."""
    empty = _typed(lineup, play_batch(lineup, False, range(0)))
    schema = empty.schema.with_metadata(empty.schema.metadata | {METADATA_KEY: json.dumps(run).encode()})
    plain = [name for name in schema.names if name != "game"]
    waiting: list[pa.Table] = []

    def flush(rows: int) -> None:
        table = pa.concat_tables(waiting)
        writer.write_table(table[:rows].combine_chunks(), row_group_size=rows)
        waiting[:] = [table[rows:]]

    def write(batch: pa.RecordBatch) -> None:
        waiting.append(_typed(lineup, batch))
        if sum(map(len, waiting)) >= GROUP_ROWS:
            flush(GROUP_ROWS)

    options = {
        "use_dictionary": plain,
        "column_encoding": {"game": "DELTA_BINARY_PACKED"},
        "write_statistics": ["game"],
        "write_page_checksum": True,
    }
    with pq.ParquetWriter(path, schema, compression="zstd", **options) as writer:
        yield write
        if left := sum(map(len, waiting)):
            flush(left)


def as_csv(lineup: Lineup, batch: pa.RecordBatch) -> bytes:
    names, sink = pa.array([as_cell(label) for label in dict.fromkeys(lineup.labels)]), pa.BufferOutputStream()
    table = _typed(lineup, batch)
    table = table.set_column(table.schema.names.index("bot"), "bot", names.take(batch["bot"]))
    pyarrow.csv.write_csv(table, sink, pyarrow.csv.WriteOptions(include_header=batch["game"][0].as_py() == 0))
    return sink.getvalue().to_pybytes()


def as_json_lines(_: Lineup, batch: pa.RecordBatch) -> bytes:
    return "".join(batch[_TRANSCRIPT].to_pylist()).encode()


TEXT_FORMATS = {"csv": as_csv, "jsonl": as_json_lines}


@contextmanager
def text_writer(path: Path, lineup: Lineup, kind: str) -> Iterator[_Writer]:
    """Yield a function that writes a batch in one of the ``TEXT_FORMATS``."""
    with path.open("wb") as file:
        yield lambda batch: file.write(TEXT_FORMATS[kind](lineup, batch))
