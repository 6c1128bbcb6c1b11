"""A strategy's fingerprint: a hash of its code, of all that the code refers to, and of its attributes.

Labels, resumed runs, cached results and clusters all tell strategies apart by it. It follows values, so it sees a table
that was read from a file on import, but not a file that is opened during play.
"""

import copyreg
import dis
import hashlib
import importlib.util
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np

from rummy.core.files import PACKAGE
from rummy.game.strategy import Strategy

_HOMES = tuple(f"{home}{os.sep}" for home in (PACKAGE, sysconfig.get_path("stdlib"), Path(sys.base_prefix, "DLLs")))
_ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes, range})
# Names that change no play: Python's notes on a class or a module, some of which appear only once they are used.
_IGNORED = frozenset(
    "__dict__ __weakref__ __module__ __doc__ __firstlineno__ __slotnames__ _abc_impl __builtins__ __spec__ __loader__ "
    "__file__ __cached__ __path__ __warningregistry__ __annotations__ __annotations_cache__ __annotate__ "
    "__annotate_func__ __conditional_annotations__ _rummy_given".split()
)


def is_installed(place: str) -> bool:
    """Return whether a file or a folder belongs to Python, to a library or to this package."""
    return f"{place}{os.sep}".startswith(_HOMES) or "site-packages" in place or "dist-packages" in place


def is_library(name: str) -> bool:
    """Return whether a module belongs to Python, to a library or to this package, so that its name identifies it."""
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names or top == "rummy":
        return True
    space = getattr(sys.modules.get(top), "__dict__", {})
    return top != "__main__" and is_installed(space.get("__file__") or next(iter(space.get("__path__", [])), ""))


def instructions_of(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the bytecode of a function and of the functions inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions_of(constant)


def _entries(space: Any) -> list[Any]:
    return [each for name in sorted(space, key=str) if name not in _IGNORED for each in (name, space[name])]


class Fingerprint:
    """The ``digest`` of any object, which is the same in every process.

    ``modules`` names the user's own modules that the object depends on, ``late`` has those that it imports only while
    it runs, and ``libraries`` names the rest.
    """

    def __init__(self, thing: Any, homes: Iterable[str] = ()) -> None:
        self._homes = {name.partition(".")[0] for name in homes}  # the user's own, even if they are installed
        self.modules: set[str] = set()
        self.libraries: set[str] = set()
        self.late: dict[str, ModuleType] = {}
        self._open: set[int] = set()
        self.digest = self._hash(thing)

    def _hash(self, thing: Any) -> str:
        digest, waiting = hashlib.sha256(), [thing]
        seen: dict[int, tuple[int, Any]] = {}  # it holds on to them, so that no id comes twice
        while waiting:
            each = waiting.pop()
            if type(each) in _ATOMS:
                text = hex(each) if type(each) is int else ascii(each)
            elif id(each) in seen:
                text = f"again {seen[id(each)][0]}"
            else:
                if type(each) not in (tuple, frozenset):  # equal ones may or may not be one object
                    seen[id(each)] = len(seen), each
                parts = self._parts(each)
                text = f"{type(each).__name__} {len(parts)}"
                waiting += parts
            digest.update(f"{text};".encode())
        return digest.hexdigest()[:32]

    def _is_own(self, module: Any) -> bool:
        name = str(module)
        own = name.partition(".")[0] in self._homes or not is_library(name)
        (self.modules if own else self.libraries).add(name)
        return own

    def _parts(self, thing: Any) -> list[Any]:
        kind = type(thing)
        if kind in (list, tuple):
            return list(thing)
        if kind in (dict, MappingProxyType):
            return [*thing, *thing.values()]
        if kind in (set, frozenset):
            return self._members(thing)
        if kind is np.ndarray:
            content = thing.tolist() if thing.dtype.hasobject else hashlib.sha256(thing.tobytes()).hexdigest()
            return [str(thing.dtype), thing.shape, content]
        if kind is CodeType:
            return [thing.co_code, thing.co_exceptiontable, thing.co_consts, thing.co_names, thing.co_varnames]
        if kind is FunctionType:
            return self._function(thing)
        return self._module(thing) if isinstance(thing, ModuleType) else self._other(thing)

    def _members(self, members: Any) -> list[Any]:
        if id(members) in self._open:  # a member refers back to its set
            return []
        self._open.add(id(members))
        found = sorted(ascii(each) if type(each) in _ATOMS else self._hash(each) for each in members)
        self._open.remove(id(members))
        return found

    def _module(self, module: ModuleType) -> list[Any]:
        return _entries(vars(module)) if self._is_own(module.__name__) else [module.__name__]

    def _function(self, function: FunctionType) -> list[Any]:
        space, cells = function.__globals__, []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # it is not filled yet
                cells.append(cell.cell_contents)
        if not self._is_own(space.get("__name__")):
            return [space["__name__"], function.__qualname__, cells, getattr(function, "__wrapped__", None)]
        steps = [step for step in instructions_of(function.__code__) if step.opname != "EXTENDED_ARG"]
        names = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")} & space.keys()
        values = [step.argval for step in steps]
        imports = [values[end - 2 : end + 1] for end, step in enumerate(steps) if step.opname == "IMPORT_NAME"]
        if any(step.argval in ("import_module", "__import__") for step in steps):  # any text may name a module
            texts = [*(step.argval for step in steps if step.opname == "LOAD_CONST"), *map(space.get, sorted(names))]
            imports += [[0, None, each] for each in texts if isinstance(each, str)]
        return [
            function.__code__,
            {name: space[name] for name in sorted(names)},
            [self._imported(space, *each) for each in imports],
            [cells, function.__defaults__, function.__kwdefaults__, vars(function)],
        ]

    def _imported(self, space: dict[str, Any], level: int, wanted: Any, name: str) -> Any:
        """The module of an import inside a function, if it is the user's own."""
        with suppress(Exception):  # it will fail again in play, where the error has a place
            top = (space["__package__"] if level else name).partition(".")[0]
            spec = None if top in sys.stdlib_module_names else importlib.util.find_spec(top)
            if spec and (top in self._homes or not is_installed(spec.origin or "")):
                module = __import__(name, space, None, wanted, level)
                self.late |= {key: each for key, each in sys.modules.items() if key.partition(".")[0] == top}
                return module
        self.libraries.add(name)
        return name

    def _other(self, thing: Any) -> list[Any]:
        if isinstance(thing, type):
            if self._is_own(thing.__module__):
                return [thing.__name__, thing.__bases__, *_entries(vars(thing))]
            return [thing.__module__, thing.__qualname__]
        if isinstance(thing, property):
            return [thing.fget, thing.fset]
        if isinstance(thing, cached_property):
            return [thing.func]
        if isinstance(thing, MethodType):
            return [thing.__func__, thing.__self__]
        with suppress(Exception):  # a lock or an open file is known by its kind alone
            if callable(thing) or isinstance(thing, classmethod):
                if wrapped := getattr(thing, "__wrapped__", None):
                    return [wrapped]
            if isinstance(thing, set | frozenset):
                return [type(thing), self._members(thing)]
            if isinstance(thing, Strategy):  # its attributes may have been set in any order
                slots: Any = getattr(thing, "__getstate__", tuple)()
                return [type(thing), *_entries(vars(thing)), slots[1:] if isinstance(slots, tuple) else ()]
            reduced = copyreg.dispatch_table.get(type(thing), lambda each: each.__reduce_ex__(4))(thing)
            if isinstance(reduced, str):
                self.libraries.add(str(getattr(thing, "__module__", "")))
                return [reduced]
            return [list(part) if isinstance(part, Iterator) else part for part in reduced]
        return [type(thing)]
