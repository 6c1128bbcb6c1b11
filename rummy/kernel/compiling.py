"""How the engines are compiled and cached.

``@compiled`` marks a function that kernels may call; from Python it stays a plain function. ``@kernel`` marks an
entry point, which is compiled on first use, cached on disk, and runs without the GIL.

Numba's own cache misses edits to other files and to constants, so each game's cache folder is named by a hash of
all its source.
"""

import os
import sys
import threading
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

from rummy.core.files import cache_folder, fingerprint

F = TypeVar("F", bound=Callable[..., Any])
Record = Any  # one element of a structured array; compiled code passes it by reference

# Without Numba's runtime nothing can be allocated, and no reference counts are kept.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_first_call = threading.Lock()


def compiled(function: F) -> F:
    return cast(F, register_jitable(**_OPTIONS)(function))


def inlined(function: F) -> F:
    """As ``compiled``, for what runs in every turn. It makes play a quarter faster and compiling slower."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


def pasted(function: F) -> F:
    """For a large step of one caller. As a function of its own, all that it calls would be optimised once more."""
    return cast(F, register_jitable(inline="always", **_OPTIONS)(function))


def source_of(game: str) -> tuple[str, ...]:
    """The files that a game's kernels are compiled from."""
    return "kernel/*.py", "rules/definitions.py", f"{game}/*.py"


class _Announcer(event.Listener):
    def __init__(self, what: str) -> None:
        self.message = f"Compiling {what}. This happens once, and takes up to a minute."

    def on_start(self, _: event.Event) -> None:
        if self.message:
            print(self.message, file=sys.stderr, flush=True)
        self.message = ""

    def on_end(self, _: event.Event) -> None:
        pass


class _Kernel:
    def __init__(self, function: Callable[..., Any], what: str) -> None:
        update_wrapper(self, function)
        self._function, self._what = function, what
        self._ready: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        if self._ready is None:
            with _first_call:
                self._ready = self._ready or self._load(arguments)
        return self._ready(*arguments)

    def _load(self, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        from filelock import FileLock

        game = self._function.__module__.split(".")[1]
        checked = "-checked" if os.environ.get("NUMBA_BOUNDSCHECK") == "1" else ""
        folder = cache_folder() / "compiled" / f"{game}-{fingerprint(*source_of(game))}{checked}"
        folder.mkdir(parents=True, exist_ok=True)
        config: Any = numba.config
        usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            dispatcher: Any = numba.njit(cache=True, nogil=True, **_OPTIONS)(self._function)
        finally:
            config.CACHE_DIR = usual
        # Processes that start together wait for one compile instead of each doing its own.
        with FileLock(folder / f"{self._function.__name__}.lock"):
            with event.install_listener("numba:compile", _Announcer(self._what)):
                dispatcher.compile(tuple(numba.typeof(argument) for argument in arguments))
        return cast(Callable[..., Any], dispatcher)


def kernel(what: str) -> Callable[[F], F]:
    """``what`` finishes the sentence "Compiling ...", which the first user of the kernel sees."""

    def mark(function: F) -> F:
        return cast(F, _Kernel(function, what))

    return mark


def record(*integers: str, **others: Any) -> np.dtype:
    """A record type. Named fields are int64, as is a field given a length; others take the dtype given.

    One signed width everywhere keeps Numba from turning mixed arithmetic into floats.
    """
    hidden = [name for name in (*integers, *others) if hasattr(np.void, name)]
    assert not hidden, f"Outside compiled code, NumPy's own attributes would hide the fields {hidden}."
    fields: list[Any] = [(name, np.int64) for name in integers]
    for name, kind in others.items():
        fields.append((name, np.int64, (kind,)) if isinstance(kind, int) else (name, kind))
    return np.dtype((np.record, np.dtype(fields, align=True)))


def array_of(kind: Any, length: int) -> np.dtype:
    return np.dtype((kind, (length,)))
