"""Find the bundled data and the cache folder, read text files, and write files atomically."""

import hashlib
import math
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
from typing import Any, TextIO

from rummy.core.errors import RummyError, quoted

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp949", "cp1252"]
_PLAIN_WORDS = b"eeeeee  " * 96  # the same in either byte order of UTF-16
PACKAGE = Path(__file__).resolve().parents[1]
CACHE_DAYS, CACHE_BYTES, _DAY = 30, 500_000_000, 86_400


def bundled(folder: str) -> Path:
    """Return the ``notebooks`` or ``data`` folder. A wheel has it inside the package, and a checkout beside it."""
    inside = PACKAGE / "_bundled" / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


def _try_writing(folder: Path) -> None:
    """Raise ``OSError`` unless a file can be created in the folder.

    ``tempfile`` is not used, since on Windows it tries name after name for hours in a forbidden folder (cpython#66305).
    """
    probe = folder / f".{secrets.token_hex(6)}.tmp"
    probe.touch(exist_ok=False)
    probe.unlink()


def prune(folder: Path, pattern: str = "*") -> None:
    """Delete cache entries unused for ``CACHE_DAYS``, and the least recently used ones beyond ``CACHE_BYTES``."""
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
    """Return ``RUMMY_CACHE_DIR`` or the user's cache folder. If that cannot be written, return a temporary folder."""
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
    """Return a hash of the package's files that match the glob patterns. Each pattern must match a file."""
    digest, found = hashlib.sha256(), {pattern: list(PACKAGE.glob(pattern)) for pattern in patterns}
    if empty := [pattern for pattern, paths in found.items() if not paths]:  # a moved file would drop out unseen
        raise FileNotFoundError(f"No file in {PACKAGE} matches {empty[0]}. Install rummy-lab again.")
    for path in sorted({path for paths in found.values() for path in paths}, key=Path.as_posix):
        digest.update(path.relative_to(PACKAGE).as_posix().encode() + path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def _encoding(data: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(
        data + _PLAIN_WORDS,  # or else a few signs, as in "Q♠", make a tiny file of UTF-8 look like noise
        cp_isolation=_ENCODINGS,
        steps=1,
        chunk_size=len(_PLAIN_WORDS),  # names come first, and in a larger sample one garbled name goes unnoticed
        threshold=math.inf,  # cards and JSON are no prose
        language_threshold=1,  # English keys say nothing about a name's encoding
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise RummyError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    return "utf_8" if match.encoding == "ascii" else match.encoding  # the data may be only a file's beginning


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open a text file that may be too large to read at once, in the encoding of its first lines."""
    try:
        with path.open("rb") as raw:
            head = raw.read(2**16) + raw.readline(2**23)
            head += raw.read(-len(head) % 4)  # the rest of a line's end in UTF-16 or UTF-32
        with path.open(encoding=_encoding(head, path), errors="replace") as file:
            yield file
    except OSError as error:
        raise RummyError(f"Cannot read {path}: {error.strerror}.") from None


def read_text(path: Path, limit: int) -> str:
    """Return the text of a file in any supported encoding, with Unix line ends and no byte order mark.

    Raises ``RummyError`` if the file cannot be read, is not text, or has more than ``limit`` bytes.
    """
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise RummyError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > limit:
        raise RummyError(f"{path} is over the limit of {limit:,} bytes. Is it the right file?")
    text = data.decode(_encoding(data, path), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a\0")


def check_format(what: object, found: Any, newest: int) -> None:
    """Refuse stored data, called ``what`` in the message, whose format is newer than this release reads."""
    if found > newest:
        raise RummyError(f"{what} has format {found}, and this release reads up to format {newest}. Upgrade rummy-lab.")


def engine_fingerprint() -> str:
    """Return a hash of all the source files and weights that decide how games are played and counted."""
    folders = ("core", "kernel", "stats", "game", "hula", "rummikub", "simulation", "storage", "experiments")
    return fingerprint("rules/definitions.py", "hula/**/*.json", *(f"{folder}/**/*.py" for folder in folders))


@contextmanager
def replacing(path: Path, folder: Path | None = None) -> Iterator[Path]:
    """Yield a temporary path to write to, which atomically replaces ``path`` if the block raises nothing.

    The temporary file is in ``folder``, or by default beside ``path``.
    """
    scratch = (folder or path.parent) / f".{secrets.token_hex(6)}.tmp"
    try:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def as_cell(text: str) -> str:
    """Escape text for a CSV cell, so that a spreadsheet does not run it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_path(name: str, file: object) -> Path:
    """Return the argument called ``name`` as a path, with ``~`` expanded. Raises ``RummyError`` if it is no path."""
    if not isinstance(file, str | os.PathLike) or not os.fspath(file) or "\0" in str(file):
        raise RummyError(f"{name} must be the name of a file or a folder, not {quoted(file)}.")
    return Path(os.path.expanduser(file))


def check_writable(path: Path) -> None:
    """Create the file's folder, and raise ``RummyError`` if the file cannot be written. Call it before long work."""
    if path.is_dir():
        raise RummyError(f"{path} is a folder. Give the name of a file.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _try_writing(path.parent)
    except OSError as error:
        raise RummyError(f"Cannot write in {path.parent}: {error.strerror}. Choose another place.") from None


def check_new(path: Path) -> None:
    """Raise ``RummyError`` if the file already exists or cannot be written."""
    # The path is also resolved, since missing/../file seems not to exist until the missing folder is made.
    if os.path.lexists(path) or os.path.lexists(os.path.abspath(path)) or os.path.exists(os.path.realpath(path)):
        raise RummyError(f"{path} already exists. Choose another name, or delete it first.")
    check_writable(path)


def write_text(path: Path, text: str) -> None:
    """Write a file atomically, in UTF-8 with Unix line ends."""
    check_writable(path)
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
