"""Stream a run to its files, which appear only when the last game has been played."""

import os
import shutil
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute

from rummy.core.errors import RummyError
from rummy.core.files import as_path, check_writable, replacing
from rummy.rules.loading import load_rules
from rummy.simulation.batches import ExecutionOptions, in_batches
from rummy.simulation.games_table import Columns
from rummy.simulation.lineup import Lineup
from rummy.storage.checkpoints import Checkpoints, check_same_run, identity
from rummy.storage.runs import opened, read_metadata
from rummy.storage.writers import TEXT_FORMATS, columns_in, parquet_writer, play_batch, text_writer

PART_ROWS, PART_SECONDS = 2**18, 2  # a kill loses no more than this
_RECHECK_MICROSECONDS = 1_000_000
_BATCH_ROWS = 60 * 1024  # whole games at any table


def _holds_rules(path: Path) -> bool:
    try:
        load_rules(path.resolve())
    except RummyError:
        return False
    return True


def _targets(out: Any, transcripts: Any) -> dict[Path, str]:
    """Check the output files, and return the format of each."""
    targets = {}
    if out is not None:
        path = as_path("out", out)
        if path.suffix.lower() not in (".parquet", ".csv"):
            raise RummyError(f"Cannot tell the format of {path}. End its name with .parquet or .csv.")
        targets[path] = path.suffix.lower().removeprefix(".")
    if transcripts is not None:
        path = as_path("transcripts", transcripts)
        if any(path.resolve() == other.resolve() for other in targets):
            raise RummyError(f"The rows and the transcripts cannot both go to {path}. Name two files.")
        if path.is_file() and (path.suffix.lower() in (".yml", ".yaml", ".py", ".ipynb") or _holds_rules(path)):
            raise RummyError(f"The transcripts would replace {path}. Give them a name of their own, like games.jsonl.")
        targets[path] = "jsonl"
    for path in targets:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise RummyError(f"{path} is a device or a pipe. Give the name of a file.")
        check_writable(path)
    return {Path(os.path.realpath(path)) if path.is_symlink() else path: kind for path, kind in targets.items()}


def _batches(
    lineup: Lineup, numbers: range, execution: ExecutionOptions, recording: bool
) -> Generator[pa.RecordBatch, None, None]:
    cost = lineup.microseconds * (31 if recording else 1)
    return in_batches(partial(play_batch, lineup, recording), numbers, cost, execution, lineup.players)


def _save_checkpoints(batches: Iterator[pa.RecordBatch], checkpoints: Checkpoints) -> None:
    waiting: list[pa.RecordBatch] = []
    saved = time.monotonic()
    try:
        for batch in batches:
            waiting.append(batch)
            if sum(map(len, waiting)) >= PART_ROWS or time.monotonic() - saved > PART_SECONDS:
                whole, waiting, saved = waiting, [], time.monotonic()
                checkpoints.add(whole)
    finally:
        if waiting:
            checkpoints.add(waiting)


def _check_disk_space(targets: dict[Path, str], rows: int, unplayed: int, folder: Path) -> None:
    """Raise ``RummyError`` if the checkpoints and files certainly cannot fit on their disks."""
    per_row = {"parquet": 2, "csv": 40, "jsonl": 150}  # bytes; every real run needs more
    needed = [(folder, unplayed * 8), *((path.parent, rows * per_row[kind]) for path, kind in targets.items())]
    for place, _ in needed:
        total = sum(size for other, size in needed if other.stat().st_dev == place.stat().st_dev)
        if total > (free := shutil.disk_usage(place).free):
            raise RummyError(
                f"This run needs over {total / 1e9:,.1f} GB, and the disk has {free / 1e9:,.1f} GB free. Play fewer "
                "games, or leave out the files and keep only the totals."
            )


def _verify_text_files(
    lineup: Lineup, games: int, execution: ExecutionOptions, texts: dict[Path, str], recording: bool
) -> Iterator[Columns]:
    """Play the run again and compare it with its text files byte for byte, since they hold no metadata."""

    def check(path: Path, same: bool) -> None:
        if not same:
            raise RummyError(
                f"Cannot resume {path}: it holds another run, finished. Name another file, or leave out --resume to "
                "replace it."
            )

    with ExitStack() as stack:
        files = {path: stack.enter_context(path.open("rb")) for path in texts}
        for batch in stack.enter_context(closing(_batches(lineup, range(games), execution, recording))):
            for path, kind in texts.items():
                expected = TEXT_FORMATS[kind](lineup, batch)
                check(path, files[path].read(len(expected)) == expected)
            yield columns_in(batch)
        for path, file in files.items():
            check(path, not file.read(1))


def _check_same_play(path: Path, lineup: Lineup, stored: Iterator[pa.RecordBatch]) -> None:
    """Play the first stored games again, since a strategy may read a file in play, which its fingerprint misses."""
    left = max(round(_RECHECK_MICROSECONDS / lineup.microseconds), 10)
    for batch in stored:
        rows = batch[: left * lineup.rules.players]
        games = np.unique(rows["game"].to_numpy())
        again = lineup.table().play(games, np.zeros_like(games))
        if not all(np.array_equal(again[name], rows[name].to_numpy()) for name in ("score", "place", "turns")):
            raise RummyError(
                f"Cannot resume {path}: its games now go otherwise, so a strategy reads something that has changed, "
                "such as a file. Put that back, or leave out --resume to start anew."
            )
        if not (left := left - len(games)):
            return


def _read_finished(path: Path, lineup: Lineup) -> Iterator[Columns]:
    endings = pa.array(lineup.game.endings)
    names = ["score", "won", "ending", "payoff"]
    with opened(path) as file:
        for whole in file.iter_batches(_BATCH_ROWS):  # every column is read, and so checked
            batch = whole.select(names)
            codes = pyarrow.compute.index_in(batch["ending"].cast(pa.string()), endings)
            yield columns_in(batch.set_column(batch.schema.names.index("ending"), "ending", codes))


def save_run(
    lineup: Lineup, games: int, execution: ExecutionOptions, out: Any, transcripts: Any, resume: bool
) -> Generator[Columns, None, None]:
    """Write the files, and yield the run's columns while doing so."""
    targets, run, recording = _targets(out, transcripts), identity(lineup, games), transcripts is not None
    first = next(iter(targets))
    is_custom = any(player.is_custom for player in lineup.players)
    checkpoints = Checkpoints(list(targets), run | {"transcripts": recording})
    finished = checkpoints.finished() if resume else []
    if first in finished and targets[first] == "parquet":
        check_same_run(first, read_metadata(first), run)
        if is_custom:
            with opened(first) as file:
                _check_same_play(first, lineup, file.iter_batches(_BATCH_ROWS))
    texts = {path: targets[path] for path in finished if targets[path] in TEXT_FORMATS}
    if len(finished) == len(targets):
        yield from (
            _verify_text_files(lineup, games, execution, texts, recording) if texts else _read_finished(first, lineup)
        )
        return
    if texts:
        deque(_verify_text_files(lineup, games, execution, texts, recording), 0)
    try:
        with checkpoints.opened(resume), ExitStack() as files:
            gaps, players = checkpoints.missing(games), lineup.rules.players
            if is_custom:
                _check_same_play(first, lineup, checkpoints.stored())
            _check_disk_space(targets, games * players, sum(map(len, gaps)) * players, checkpoints.folder)
            for gap in gaps:
                with closing(_batches(lineup, gap, execution, recording)) as batches:
                    _save_checkpoints(batches, checkpoints)
            # Every file is closed before any takes its place.
            scratches = [
                files.enter_context(replacing(path, checkpoints.folder if path == first else None)) for path in targets
            ]
            writers = [
                files.enter_context(
                    text_writer(path, lineup, kind) if kind in TEXT_FORMATS else parquet_writer(path, lineup, run)
                )
                for path, kind in zip(scratches, targets.values(), strict=True)
            ]
            for batch in checkpoints.read(games):
                for write in writers:
                    write(batch)
                yield columns_in(batch)
    except OSError as error:
        raise RummyError(
            f"Cannot write {first}: {error.strerror or error}. Earlier files are unharmed. Mend that, then add "
            "--resume."
        ) from None
