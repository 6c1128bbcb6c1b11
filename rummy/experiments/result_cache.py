"""Remembered results. One is kept under a hash of all that decides it, or else it is not kept."""

import dis
import os
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np

from rummy.core.files import cache_folder, engine_fingerprint, prune, replacing
from rummy.core.settings import is_on
from rummy.game.fingerprint import Fingerprint, is_library, steps_of
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.simulation.lineup import Lineup, table_class

T = TypeVar("T")
# A user's function is remembered only if it is made of these, which give the same answer whenever they are called.
_BUILTINS = set("abs all any bool dict enumerate float int len list max min range round str sum tuple zip".split())
_ATTRIBUTES = set(
    "abs all any astype attrs between clip count cut DataFrame eq fillna ge groupby gt isin isna items le loc lt map "
    "mask max maximum mean min minimum nan ne notna replace round select Series sqrt std sum to_numpy transform values "
    "where held_back held_seven held_joker bot game seat score payoff hula score_parts".split()
)
_MODULES = ("numpy", "pandas", "rummy", "rummy.hula")
_on: bool | None = None


class _UnknowableError(Exception):
    """Something may depend on more than can be seen from here."""


def remember(on: bool = True) -> None:
    """From now on, keep the results of ``sweep``, ``compare``, ``tournament``, ``diff`` and the odds on disk.

    The same question then answers at once, in any later run too. ``rummy report`` turns this on for every notebook.
    A function of yours is known by its code and by every value that it refers to. If it uses anything else, such as
    a file or random numbers, or if a strategy is your own, the games are played again.

    >>> remember()
    >>> rummy.compare("hula", "random", "steady", games=10) == rummy.compare("hula", "random", "steady", games=10)
    True
    >>> remember(False)
    """
    global _on
    _on = is_on("on", on)


class _Question(Fingerprint):
    """An account that admits only what gives the same answer whenever it is used."""

    def _function(self, function: FunctionType) -> list[Any]:
        space = function.__globals__
        if not space.get("__name__", "").startswith("rummy."):
            allowed = _ATTRIBUTES.union(
                *({*kind.settings(), *table_class(g).COLUMNS} for g, kind in RULE_CLASSES.items())
            )
            if is_library(space.get("__name__", "")):
                raise _UnknowableError
            for step in steps_of(function.__code__):
                if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    known = step.argval in space or step.argval in _BUILTINS
                elif step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                    known = step.argval in allowed
                else:
                    known = step.opcode not in dis.hasname  # an import, or a change to a global or an attribute
                if not known:
                    raise _UnknowableError
        return super()._function(function)

    def _module(self, module: ModuleType) -> list[Any]:
        if module.__name__ not in _MODULES:
            raise _UnknowableError
        return [module.__name__]

    def _other(self, thing: Any) -> list[Any]:
        if isinstance(thing, np.number | np.bool_):
            return [repr(thing)]
        if isinstance(thing, Rules):
            return [thing.to_dict()]
        if type(thing) is Lineup and not any(each._own_classes() or each._overridden() for each in thing.strategies):
            return [thing.rules, thing.labels, thing.identities, thing.seed]
        raise _UnknowableError


@cache
def _prune_once(folder: Path) -> None:
    prune(folder, "[0-9a-f]" * 32)


def remembered(question: Any, work: Callable[[], T]) -> T:
    """``work()``, which must depend on the question and on this package alone."""
    if not _on:
        return work()
    import pandas as pd

    try:
        key = _Question([engine_fingerprint(), sys.version, np.__version__, pd.__version__, question]).digest
    except _UnknowableError:
        return work()
    folder = Path(os.environ.get("RUMMY_RESULTS_DIR") or cache_folder() / "results")
    path = folder / key
    with suppress(Exception):  # whatever is wrong with the file, playing again is right
        stored = pickle.loads(zlib.decompress(path.read_bytes()))
        with suppress(OSError):
            os.utime(path)  # what is used is not pruned
        return stored
    result = work()
    with suppress(OSError, pickle.PicklingError):
        folder.mkdir(parents=True, exist_ok=True)
        _prune_once(folder)
        with replacing(path) as scratch:
            scratch.write_bytes(zlib.compress(pickle.dumps(result), 1))
    return result
