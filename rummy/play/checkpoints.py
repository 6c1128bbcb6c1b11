"""An unfinished run: its games so far, in whole parts, in a folder beside the file that it will become."""

import hashlib
import inspect
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
from filelock import FileLock, Timeout

from rummy.core.errors import RummyError, StrategyError
from rummy.core.files import engine_fingerprint, replacing, write_text
from rummy.play.rows import describe_run
from rummy.play.seats import Lineup


def _strategy_code(lineup: Lineup) -> str:
    """A hash of the files or cells that users' strategies come from, and of their attributes."""
    digest = hashlib.sha256()
    for strategy in lineup.strategies:
        for space in (*strategy._own_classes(), strategy):
            for name, value in sorted(vars(space).items()):
                if inspect.isfunction(value):
                    digest.update(value.__code__.co_code)
                    with suppress(OSError):
                        digest.update("".join(inspect.findsource(value)[0]).encode())
                elif isinstance(value, int | float | str) and not name.startswith("__"):
                    digest.update(f"{name}={value}".encode())
    return digest.hexdigest()[:16]


def identity(lineup: Lineup, games: int) -> dict[str, Any]:
    """All that must be the same for two halves to be one run."""
    run = json.loads(json.dumps(describe_run(lineup, games)))
    return run | {"engine": engine_fingerprint(), "strategy_code": _strategy_code(lineup)}


def refuse_other(path: Path, earlier: dict[str, Any], wanted: dict[str, Any]) -> None:
    before, now = ({**run.get("rules", {}), **run} for run in (earlier, wanted))
    changed = [key for key in now if key not in ("rules", "rules_name") and before.get(key) != now[key]]
    if changed:
        listed = "; ".join(f"{key} was {before.get(key)}, not {now[key]}" for key in changed[:4])
        raise RummyError(f"Cannot resume {path}: {listed}. Use the same settings, or leave out --resume to start anew.")


class Checkpoints:
    def __init__(self, target: Path, run: dict[str, Any]) -> None:
        self._target, self._run = target, run
        self._home = target.with_name(f"{target.name}.partial")
        # A folder for each identity, so that starting another run never harms an unfinished one.
        key = hashlib.sha256(json.dumps(run | {"rules_name": ""}, sort_keys=True).encode()).hexdigest()[:12]
        self.folder = self._home / key

    def exist(self) -> bool:
        """Whether this run was begun. If only others were, refuse."""
        if (self.folder / "run.json").exists():
            return True
        for other in sorted(self._home.glob("*/run.json")):
            with suppress(json.JSONDecodeError):
                refuse_other(self._target, json.loads(other.read_text(encoding="utf-8")), self._run)
        return False

    @contextmanager
    def opened(self, resume: bool) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.folder / "lock", timeout=0):
                for stale in [*self.folder.glob(".*.tmp"), *([] if resume else self.folder.glob("*.part"))]:
                    stale.unlink()
                write_text(self.folder / "run.json", json.dumps(self._run))
                yield
        except Timeout:
            raise RummyError(f"Another process is writing this run to {self._target}. Wait for it.") from None
        except StrategyError:  # it would fail again in the same place
            self._remove()
            raise
        self._remove()

    def _remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):
            self._home.rmdir()

    def _parts(self) -> Iterator[tuple[Path, int]]:
        """The unbroken chain from game 0, each with the game after its last."""
        reached = 0
        for path in sorted(self.folder.glob("*.part")):
            start, stop, size = map(int, path.stem.split("-"))
            if start != reached or path.stat().st_size != size:
                path.unlink()
                continue
            reached = stop
            yield path, stop

    def games_done(self) -> int:
        return max((stop for _, stop in self._parts()), default=0)

    def add(self, batches: list[pa.RecordBatch]) -> None:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(
            sink, batches[0].schema, options=pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
        ) as writer:
            for batch in batches:
                writer.write_batch(batch)
        data, start, stop = sink.getvalue(), batches[0]["game"][0].as_py(), batches[-1]["game"][-1].as_py() + 1
        with replacing(self.folder / f"{start:014}-{stop:014}-{data.size}.part") as scratch:
            scratch.write_bytes(data)

    def read(self) -> Iterator[pa.RecordBatch]:
        for path, _ in self._parts():
            with pa.OSFile(str(path)) as file:
                yield from pa.ipc.open_stream(file, options=pa.ipc.IpcReadOptions(use_threads=False))
