"""How the engines are compiled and cached.

``@compiled`` marks a function that kernels may call; from Python it stays a plain function. ``@kernel`` marks an
entry point, which is compiled on first use, cached on disk, and runs without the GIL.

Numba's own cache misses edits to other files and to constants, so each kernel's cache folder is named by a hash of
all the files that its module imports. Where those files lie, and when they were installed, does not matter.
"""

import os
import re
import sys
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, event
from numba.extending import register_jitable

from rummy.core.files import PACKAGE, cache_folder, fingerprint, prune
from rummy.kernel.numba_patch import skip_machine_code_for

F = TypeVar("F", bound=Callable[..., Any])
Record = Any  # one element of a structured array; compiled code passes it by reference

# Without Numba's runtime nothing can be allocated, and no reference counts are kept.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_IMPORT = re.compile(r"^from rummy\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_announced: set[str] = set()
_helpers: set[str] = set()
FIRST_CALL = threading.RLock()
INTERPRETED = bool(cast(Any, numba.config).DISABLE_JIT)  # NUMBA_DISABLE_JIT=1, for a debugger


def _helper(function: F, **options: Any) -> F:
    _helpers.add(function.__qualname__)
    return cast(F, register_jitable(**options, **_OPTIONS)(function))


def compiled(function: F) -> F:
    """Let kernels call this function. Called from Python, it stays a plain function."""
    return _helper(function)


def inlined(function: F) -> F:
    """Like ``compiled``, but LLVM always inlines the function.

    Use it for what runs in every turn. It makes play a quarter faster, and compiling slower.
    """
    return _helper(function, forceinline=True)


def pasted(function: F) -> F:
    """Like ``compiled``, but Numba inlines the function before compiling it.

    Use it for a large function with one caller, so that what it calls is not optimised one more time.
    """
    return _helper(function, inline="always")


def source_of(module: str) -> list[str]:
    """Return the files that a module's kernels are compiled from: its own, and its top-level imports, recursively."""
    found, waiting = set(), [module.removeprefix("rummy.")]
    while waiting:
        file = waiting.pop().replace(".", "/") + ".py"
        if file not in found and (PACKAGE / file).is_file():
            found.add(file)
            for source, names in _IMPORT.findall((PACKAGE / file).read_text(encoding="utf-8")):
                waiting += [source, *(f"{source}.{name}" for name in re.findall(r"\b[a-z_]+\b", names))]
    return sorted(found)


class _Announcer(event.Listener):
    """Prints a notice when Numba starts to compile, which it does not do when it finds the code in its cache."""

    def __init__(self, what: str) -> None:
        self.what = what

    def on_start(self, _: event.Event) -> None:
        if self.what not in _announced:
            print(
                f"Compiling {self.what}. This happens once, and takes up to half a minute.", file=sys.stderr, flush=True
            )
        _announced.add(self.what)

    def on_end(self, _: event.Event) -> None:
        pass


class _Locator(caching.UserProvidedCacheLocator):
    """Finds a cached function by its folder alone. Numba's own would miss it after a move or a fresh install."""

    @classmethod
    def get_suitable_cache_subpath(cls, _: str) -> str:
        return f"numba-{numba.__version__}"

    def get_source_stamp(self) -> None:
        return None


@contextmanager
def _checksummed(folder: Path, name: str) -> Iterator[None]:
    """Delete a function's cache files if their checksums have changed, and record the new checksums afterwards.

    Numba would crash on a truncated or damaged file.
    """

    def checksums() -> dict[Path, str]:
        return {file: f"{zlib.crc32(file.read_bytes()):08x}" for file in sorted(folder.glob(f"*/*.{name}-*.nb?"))}

    checksum_file, before = folder / f"{name}.crc", checksums()
    if not checksum_file.exists() or checksum_file.read_bytes() != "".join(before.values()).encode():
        for file in before:
            file.unlink()
        before = {}
    yield
    if (after := checksums()) != before:
        checksum_file.write_bytes("".join(after.values()).encode())


@contextmanager
def cached(function: Callable[..., Any], what: str) -> Iterator[dict[str, Any]]:
    """Point Numba's cache at this function's folder, lock it, and yield the options to compile the function with."""
    from filelock import FileLock

    checked = "-checked" if os.environ.get("NUMBA_BOUNDSCHECK") == "1" else ""
    name = f"{function.__module__.removeprefix('rummy.')}-{fingerprint(*source_of(function.__module__))}{checked}"
    folder = cache_folder() / "compiled" / name
    if not folder.exists():
        prune(folder.parent)
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):
        os.utime(folder)
    config: Any = numba.config
    locators = caching.CacheImpl._locator_classes  # noqa: SLF001
    usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    locators.insert(0, _Locator)
    try:
        # Processes that start together wait for one compile instead of each doing its own.
        with FileLock(folder / f"{function.__name__}.lock"), event.install_listener("numba:compile", _Announcer(what)):
            with _checksummed(folder, function.__name__), skip_machine_code_for(_helpers - {function.__qualname__}):
                yield {"cache": True, **_OPTIONS}
    finally:
        config.CACHE_DIR = usual
        locators.remove(_Locator)


class _Kernel:
    """An entry point that is compiled, or loaded from the cache, at its first call."""

    def __init__(self, function: Callable[..., Any], what: str) -> None:
        update_wrapper(self, function)
        self._function, self._what = function, what
        self._ready: Any = None

    def __call__(self, *arguments: Any) -> Any:
        if INTERPRETED:
            with np.errstate(over="ignore"):  # the random streams wrap round on purpose
                return self._function(*arguments)
        if self._ready is None:
            with FIRST_CALL:
                self._ready = self._ready or self._load(arguments)
        return self._ready(*arguments)

    def _load(self, arguments: tuple[Any, ...]) -> Any:
        with cached(self._function, self._what) as options:
            dispatcher: Any = numba.njit(nogil=True, **options)(self._function)
            dispatcher.compile(tuple(numba.typeof(argument) for argument in arguments))
        return dispatcher


def kernel(what: str) -> Callable[[F], F]:
    """Return a decorator that marks an entry point. ``what`` completes the notice "Compiling ..."."""

    def mark(function: F) -> F:
        return cast(F, _Kernel(function, what))

    return mark


def record(*integers: str, **others: Any) -> np.dtype:
    """Return the dtype of a record.

    Each positional name is an int64 field. A keyword gives its field's dtype, or the length of an int64 array. Using
    one signed width everywhere keeps Numba from turning mixed arithmetic into floats.
    """
    hidden = [name for name in (*integers, *others) if hasattr(np.void, name)]
    assert not hidden, f"Outside compiled code, NumPy's own attributes would hide the fields {hidden}."
    fields: list[Any] = [(name, np.int64) for name in integers]
    for name, kind in others.items():
        fields.append((name, np.int64, (kind,)) if isinstance(kind, int) else (name, kind))
    return np.dtype((np.record, np.dtype(fields, align=True)))


def array_of(kind: Any, length: int) -> np.dtype:
    """Return the dtype of a fixed-length array, for use as a field of a record."""
    return np.dtype((kind, (length,)))
