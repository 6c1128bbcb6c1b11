"""Checkpoints of an unfinished run: its games so far, in part files, in a folder beside the output file."""

import hashlib
import json
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
from filelock import FileLock, Timeout

from rummy.core.errors import RummyError
from rummy.core.files import engine_fingerprint, replacing, write_text
from rummy.rules.loading import load_rules
from rummy.simulation.games_table import describe_run
from rummy.simulation.lineup import Lineup

_PART = re.compile(r"(\d+)-(\d+)-\w+\.part")


def _part_name(numbers: range, data: Any) -> str:
    """Return a part's file name, which holds its game numbers and a checksum."""
    games = f"{numbers.start:014}-{numbers.stop:014}"
    return f"{games}-{zlib.crc32(data, zlib.crc32(games.encode())):08x}.part"


def identity(lineup: Lineup, games: int) -> dict[str, Any]:
    """Return everything that must stay the same for a run to be resumed."""
    run = json.loads(json.dumps(describe_run(lineup, games)))
    code = hashlib.sha256("".join(lineup.identities).encode()).hexdigest()[:16]
    return run | {"engine": engine_fingerprint(), "strategy_code": code}


def check_same_run(path: Path, earlier: dict[str, Any], wanted: dict[str, Any]) -> None:
    """Raise ``RummyError``, listing what changed, unless the two identities are those of one run."""
    earlier = earlier | {"rules": load_rules(earlier["rules"]).to_dict()} if "rules" in earlier else earlier  # new keys
    before, now = ({**run.get("rules", {}), **run} for run in (earlier, wanted))
    changed = [key for key in now if key not in ("rules", "rules_name") and before.get(key) != now[key]]
    if changed:
        said = {"engine": "rummy-lab has changed"}
        if not {"bots", "engine", "weights"} & set(changed):
            said["strategy_code"] = "a strategy's code, its attributes or what it imports has changed"
        changed = [key for key in changed if key in said or key != "strategy_code"]
        listed = "; ".join(said.get(key, f"{key} was {before.get(key)}, not {now[key]}") for key in changed[:4])
        raise RummyError(f"Cannot resume {path}: {listed}. Use the same settings, or leave out --resume to start anew.")


def _file_signature(path: Path) -> str:
    """Identify a file's current contents by its size and a checksum of both its ends."""
    if not path.exists():
        return ""
    with path.open("rb") as file:
        head, size = file.read(2**16), path.stat().st_size
        file.seek(max(size - 2**16, 0))
        return f"{size}-{zlib.crc32(head + file.read()):08x}"


class Checkpoints:
    def __init__(self, targets: list[Path], run: dict[str, Any]) -> None:
        target = targets[0]
        self._target, self._targets, self._run = target, targets, run
        self._home = target.with_name(f"{target.name}.partial")
        # A folder for each identity, so that starting another run never harms an unfinished one.
        key = hashlib.sha256(json.dumps(run | {"rules_name": ""}, sort_keys=True).encode()).hexdigest()[:12]
        self.folder = self._home / key

    def finished(self) -> list[Path]:
        """Return the output files that exist, except those that this run set out to replace.

        Raises ``RummyError`` if the only checkpoints are those of other runs.
        """
        there = [path for path in self._targets if path.exists()]
        if (self.folder / "run.json").exists():
            return [path for path in there if not (self.folder / f"{_file_signature(path)}.replaces").exists()]
        for other in sorted(self._home.glob("*/run.json")):
            with suppress(json.JSONDecodeError, UnicodeError):
                check_same_run(self._target, json.loads(other.read_text(encoding="utf-8")), self._run)
        return there

    @contextmanager
    def opened(self, resume: bool) -> Iterator[None]:
        """Lock the checkpoint folder, and delete it once the run is complete."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.folder / "lock", timeout=0):
                for stale in [*self.folder.glob(".*.tmp"), *([] if resume else self.folder.glob("*.part"))]:
                    stale.unlink()
                for path in self._targets:
                    (self.folder / f"{_file_signature(path)}.replaces").touch()
                write_text(self.folder / "run.json", json.dumps(self._run))
                yield
        except Timeout:
            raise RummyError(f"Another process is writing this run to {self._target}. Wait for it.") from None
        except RummyError:
            if not self._parts():
                self._remove()
            raise
        self._remove()

    def _remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):
            self._home.rmdir()

    def _parts(self) -> list[tuple[range, Path]]:
        named = [(_PART.fullmatch(path.name), path) for path in sorted(self.folder.glob("*.part"))]
        return [(range(int(match[1]), int(match[2])), path) for match, path in named if match]

    def missing(self, games: int) -> list[range]:
        """Return the ranges of games that no valid part holds, and delete the invalid parts."""
        reached, gaps = 0, []
        for numbers, path in self._parts():
            if numbers.start < reached or numbers.stop > games or path.name != _part_name(numbers, path.read_bytes()):
                path.unlink()
                continue
            gaps.append(range(reached, numbers.start))
            reached = numbers.stop
        return [gap for gap in (*gaps, range(reached, games)) if gap]

    def add(self, batches: list[pa.RecordBatch]) -> None:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(
            sink, batches[0].schema, options=pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
        ) as writer:
            for batch in batches:
                writer.write_batch(batch)
        data, numbers = sink.getvalue(), range(batches[0]["game"][0].as_py(), batches[-1]["game"][-1].as_py() + 1)
        with replacing(self.folder / _part_name(numbers, data)) as scratch:
            scratch.write_bytes(data)

    def stored(self) -> Iterator[pa.RecordBatch]:
        """Yield the batches that are there so far. Call ``missing`` first, which deletes the damaged ones."""
        for _, path in self._parts():
            yield from pa.ipc.open_stream(path.read_bytes(), options=pa.ipc.IpcReadOptions(use_threads=False))

    def read(self, games: int) -> Iterator[pa.RecordBatch]:
        reached = 0
        for numbers, path in self._parts():
            if numbers.start != reached or path.name != _part_name(numbers, data := path.read_bytes()):
                break
            yield from pa.ipc.open_stream(data, options=pa.ipc.IpcReadOptions(use_threads=False))
            reached = numbers.stop
        if reached != games:
            raise RummyError(f"A part in {self.folder} was lost or damaged during the run. Add --resume to mend it.")
