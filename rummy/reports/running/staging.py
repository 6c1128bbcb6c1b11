"""Put new reports in place of the old: all of them, or none, even if the run is killed."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rummy.core.errors import RummyError
from rummy.reports.running.records import RECORD, read_record

_PREFIX, _SWAPPING = ".staging-", "swapping"


def _undo(staging: Path) -> None:
    """While the mark is there, a report that has left ``new`` is in its home, and what it replaced is in ``old``."""
    mark = staging / _SWAPPING
    for name in mark.read_text(encoding="utf-8").splitlines() if mark.exists() else []:
        home, new, old = staging.parent / name, staging / "new" / name, staging / "old" / name
        if not new.exists() and home.exists():
            home.rename(new)
        if old.exists():
            old.rename(home)
    mark.unlink(missing_ok=True)


def clear_abandoned(folder: Path) -> None:
    for staging in folder.glob(f"{_PREFIX}*/"):
        with suppress(Timeout):  # a run that is still going holds the lock
            with FileLock(staging / "lock", timeout=0):
                _undo(staging)
            shutil.rmtree(staging, ignore_errors=True)


def _carry_over(home: Path, new: Path) -> None:
    """Files that a user added to the earlier report."""
    ours = {RECORD, *read_record(home)["files"]} if (home / RECORD).exists() else set()
    for path in home.iterdir():
        if path.name not in ours and not (new / path.name).exists():
            (shutil.copytree if path.is_dir() else shutil.copy2)(path, new / path.name)


def _swap(staging: Path, homes: Sequence[Path]) -> None:
    (staging / "old").mkdir()
    for home in filter(Path.exists, homes):
        _carry_over(home, staging / "new" / home.name)
    (staging / _SWAPPING).write_text("\n".join(home.name for home in homes), encoding="utf-8")
    for home in homes:
        try:
            if home.exists():
                home.rename(staging / "old" / home.name)
            (staging / "new" / home.name).rename(home)
        except OSError as error:
            raise RummyError(
                f"Cannot replace {home}: {error.strerror}. No report was changed. Close what has it open."
            ) from None
    (staging / _SWAPPING).unlink()


@contextmanager
def staged(folder: Path, homes: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield a place to write each report. If all goes well they become the ``homes``, which are in ``folder``."""
    staging = folder / f"{_PREFIX}{secrets.token_hex(4)}"
    staging.mkdir()  # not by tempfile, which hangs in a forbidden folder on Windows
    try:
        with FileLock(staging / "lock"):
            try:
                yield [staging / "new" / home.name for home in homes]
                _swap(staging, homes)
            finally:
                _undo(staging)
    finally:
        if not (staging / _SWAPPING).exists():  # else it still holds old reports, which the next run puts back
            shutil.rmtree(staging, ignore_errors=True)
