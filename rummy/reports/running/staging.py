"""Replace old reports with new ones atomically: all of them or none, even if the run is killed."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rummy.core.errors import RummyError
from rummy.reports.running.records import RECORD, read_record

_PREFIX = ".staging-"
_JOURNAL = "swapping"  # a file that lists the reports for as long as they are being swapped


def _roll_back(staging: Path) -> None:
    """Undo an unfinished swap, by moving each new report back to ``new`` and each old one back from ``old``."""
    journal = staging / _JOURNAL
    for name in journal.read_text(encoding="utf-8").splitlines() if journal.exists() else []:
        target, new, old = staging.parent / name, staging / "new" / name, staging / "old" / name
        if not new.exists() and target.exists():
            target.rename(new)
        if old.exists():
            old.rename(target)
    journal.unlink(missing_ok=True)


def clear_abandoned(folder: Path) -> None:
    """Roll back and delete what killed runs have left in ``folder``."""
    for staging in folder.glob(f"{_PREFIX}*/"):
        with suppress(Timeout):  # a run that is still going holds the lock
            with FileLock(staging / "lock", timeout=0):
                _roll_back(staging)
            shutil.rmtree(staging, ignore_errors=True)


def _keep_user_files(target: Path, new: Path) -> None:
    """Copy the files that a user added to the earlier report into the new one."""
    ours = {RECORD, *read_record(target)["files"]} if (target / RECORD).exists() else set()
    for path in target.iterdir():
        if path.name not in ours and not (new / path.name).exists():
            (shutil.copytree if path.is_dir() else shutil.copy2)(path, new / path.name)


def _swap(staging: Path, targets: Sequence[Path]) -> None:
    (staging / "old").mkdir()
    for target in filter(Path.exists, targets):
        _keep_user_files(target, staging / "new" / target.name)
    (staging / _JOURNAL).write_text("\n".join(target.name for target in targets), encoding="utf-8")
    for target in targets:
        try:
            if target.exists():
                target.rename(staging / "old" / target.name)
            (staging / "new" / target.name).rename(target)
        except OSError as error:
            raise RummyError(
                f"Cannot replace {target}: {error.strerror}. No report was changed. Close what has it open."
            ) from None
    (staging / _JOURNAL).unlink()


@contextmanager
def staged(folder: Path, targets: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield a scratch path for each of the ``targets`` in ``folder``. If the block succeeds, they replace those."""
    staging = folder / f"{_PREFIX}{secrets.token_hex(4)}"
    staging.mkdir()  # not by tempfile, which hangs in a forbidden folder on Windows
    try:
        with FileLock(staging / "lock"):
            try:
                yield [staging / "new" / target.name for target in targets]
                _swap(staging, targets)
            finally:
                _roll_back(staging)
    finally:
        if not (staging / _JOURNAL).exists():  # else it still holds old reports, which the next run puts back
            shutil.rmtree(staging, ignore_errors=True)
