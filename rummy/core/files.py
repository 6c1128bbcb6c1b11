"""Where things are kept, how text files are read, and how a file is replaced without ever being half written."""

import hashlib
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rummy.core.errors import RummyError, quoted

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "euc_kr", "cp949", "cp1252"]
PACKAGE = Path(__file__).resolve().parents[1]
CACHE_DAYS, CACHE_BYTES, _DAY = 30, 500_000_000, 86_400


def bundled(folder: str) -> Path:
    """``notebooks`` or ``data``: inside the package when installed from a wheel, else beside it."""
    inside = PACKAGE / "_bundled" / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


def _try_writing(folder: Path) -> None:
    """``tempfile`` would try name after name for hours in a forbidden folder on Windows (cpython#66305)."""
    probe = folder / f".{secrets.token_hex(6)}.tmp"
    probe.touch(exist_ok=False)
    probe.unlink()


def prune(folder: Path, pattern: str = "*") -> None:
    """Delete a cache's entries that were not used for a month, and the least lately used beyond its size."""
    entries, now = [], time.time()
    for entry in folder.glob(pattern):
        with suppress(OSError):  # another process may be pruning too
            size = sum(file.stat().st_size for file in entry.rglob("*")) if entry.is_dir() else entry.stat().st_size
            entries.append((now - entry.stat().st_mtime, size, entry))
    entries.sort()
    for (age, _, entry), total in zip(entries, accumulate(size for _, size, _ in entries), strict=True):
        if age > CACHE_DAYS * _DAY or (total > CACHE_BYTES and age > _DAY / 24):  # the latest may be in use
            with suppress(OSError):
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


@cache
def cache_folder() -> Path:
    """A folder that can be written to, even when the package's own cannot."""
    import platformdirs

    folder = Path(os.environ.get("RUMMY_CACHE_DIR") or platformdirs.user_cache_path("rummy-lab", appauthor=False))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _try_writing(folder)
    except OSError:
        return Path(tempfile.mkdtemp(prefix="rummy-lab-"))
    return folder.resolve()


@cache
def fingerprint(*patterns: str) -> str:
    """A hash of the package's files that match the patterns."""
    digest, found = hashlib.sha256(), {pattern: list(PACKAGE.glob(pattern)) for pattern in patterns}
    if empty := [pattern for pattern, paths in found.items() if not paths]:  # a moved file would drop out unseen
        raise FileNotFoundError(f"No file in {PACKAGE} matches {empty[0]}. Install rummy-lab again.")
    for path in sorted({path for paths in found.values() for path in paths}, key=Path.as_posix):
        digest.update(path.relative_to(PACKAGE).as_posix().encode() + path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def decoded(data: bytes, path: Path) -> "CharsetMatch":
    """Decode a file's bytes. ``str()`` of the result is the text, and ``.encoding`` names the encoding."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1)
    if not matches:
        raise RummyError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    # The library's first guess is wrong for some valid UTF-8 and plain Korean, which other text is not by accident.
    return min(matches, key=lambda match: [name not in match.could_be_from_charset for name in ("utf_8", "euc_kr")])


def read_text(path: Path, limit: int) -> str:
    """A small text file, however an editor saved it, with Unix line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise RummyError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > limit:
        raise RummyError(f"{path} is over the limit of {limit:,} bytes. Is it the right file?")
    return str(decoded(data, path)).replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a\0")


def check_format(what: object, found: Any, newest: int) -> None:
    """Refuse stored data, called ``what`` in the message, whose format is newer than this release reads."""
    if found > newest:
        raise RummyError(f"{what} has format {found}, and this release reads up to format {newest}. Upgrade rummy-lab.")


def engine_fingerprint() -> str:
    """A hash of all that decides how games are played and counted."""
    folders = ("core", "kernel", "stats", "game", "hula", "rummikub", "simulation", "storage", "experiments")
    return fingerprint("rules/definitions.py", "hula/**/*.json", *(f"{folder}/**/*.py" for folder in folders))


@contextmanager
def replacing(path: Path, workshop: Path | None = None) -> Iterator[Path]:
    """Yield a scratch path (in ``workshop``, or beside ``path``) that becomes ``path`` if all goes well."""
    scratch = (workshop or path.parent) / f".{secrets.token_hex(6)}.tmp"
    try:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def as_cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_path(name: str, file: object) -> Path:
    if not isinstance(file, str | os.PathLike) or not os.fspath(file) or "\0" in str(file):
        raise RummyError(f"{name} must be the name of a file or a folder, not {quoted(file)}.")
    return Path(os.path.expanduser(file))


def check_writable(path: Path) -> None:
    """Fail before the work, not after it."""
    if path.is_dir():
        raise RummyError(f"{path} is a folder. Give the name of a file.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _try_writing(path.parent)
    except OSError as error:
        raise RummyError(f"Cannot write in {path.parent}: {error.strerror}. Choose another place.") from None


def check_new(path: Path) -> None:
    """For a file that must replace none. A missing folder before ``..`` must not hide the one that is there."""
    if os.path.lexists(path) or os.path.lexists(os.path.abspath(path)) or os.path.exists(os.path.realpath(path)):
        raise RummyError(f"{path} already exists. Choose another name, or delete it first.")
    check_writable(path)


def write_text(path: Path, text: str) -> None:
    check_writable(path)
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
