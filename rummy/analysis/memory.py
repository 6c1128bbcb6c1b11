"""Remembered results. One is kept under a hash of all that decides it, or else it is not kept."""

import dis
import hashlib
import os
import pickle
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np

from rummy.core.files import cache_folder, engine_fingerprint, replacing
from rummy.play.seats import Lineup, table_class
from rummy.rules.definitions import RULE_CLASSES, Rules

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
    """
    global _on
    _on = bool(on)


def _names_in(code: CodeType) -> Iterator[str]:
    """The globals that this code reads."""
    allowed = _ATTRIBUTES.union(*(kind.settings() for kind in RULE_CLASSES.values()))
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            if step.argval not in allowed and not any(step.argval in table_class(g).COLUMNS for g in RULE_CLASSES):
                raise _UnknowableError
        elif step.opcode in dis.hasname:  # an import, or a change to a global or an attribute
            raise _UnknowableError
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _function(function: FunctionType) -> list[Any]:
    if function.__globals__.get("__name__", "").startswith("rummy."):
        return [function.__module__, function.__qualname__, [cell.cell_contents for cell in function.__closure__ or ()]]
    space = function.__globals__
    names = sorted(set(_names_in(function.__code__)))
    if any(name not in space and name not in _BUILTINS for name in names):
        raise _UnknowableError
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    used = {name: space[name] for name in names if name in space}
    return [function.__code__, used, cells, function.__defaults__, function.__kwdefaults__, vars(function)]


def _describe(thing: Any) -> Any:
    """As plain data whose ``repr`` is the same in every process."""
    kind = type(thing)
    if thing is None or kind in (bool, int, float, str, bytes, range) or isinstance(thing, np.number | np.bool_):
        return thing
    if kind in (list, tuple):
        return [kind.__name__, *map(_describe, thing)]
    if kind is dict:
        return ["dict", *map(_describe, thing.items())]
    if kind in (set, frozenset):
        return ["set", *sorted(repr(_describe(each)) for each in thing)]
    if kind is np.ndarray and thing.dtype != object:
        return ["array", str(thing.dtype), thing.shape, thing.tobytes()]
    if isinstance(thing, Rules):
        return _describe(thing.to_dict())
    if kind is Lineup and not any(each._own_classes() or each._overridden() for each in thing.strategies):
        bots = [(type(each).__name__, repr(each), each._parameters()) for each in thing.strategies]
        return _describe([thing.rules, bots, thing.weights, thing.seed])
    if kind is ModuleType and thing.__name__ in _MODULES:
        return ["module", thing.__name__]
    if kind is CodeType:
        return _describe(["code", thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames])
    if kind is FunctionType:
        return _describe(["function", *_function(thing)])
    raise _UnknowableError


def remembered(question: Any, work: Callable[[], T]) -> T:
    """``work()``, which must depend on the question and on this package alone."""
    if not _on:
        return work()
    import pandas as pd

    try:
        key = repr([engine_fingerprint(), sys.version, np.__version__, pd.__version__, _describe(question)])
    except (_UnknowableError, RecursionError, ValueError):
        return work()
    folder = Path(os.environ.get("RUMMY_RESULTS_DIR") or cache_folder() / "results")
    path = folder / hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()[:32]
    with suppress(Exception):  # whatever is wrong with the file, playing again is right
        return pickle.loads(zlib.decompress(path.read_bytes()))
    result = work()
    with suppress(OSError, pickle.PicklingError):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(zlib.compress(pickle.dumps(result), 1))
    return result
