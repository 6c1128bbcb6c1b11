"""A fresh copy of a strategy for each game, without copying its large tables.

A table is built once, of containers that note when they are changed. Before the next game, those are put back.
"""

import copy
from collections import ChainMap, Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from math import inf
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from rummy.game.fingerprint import ATOMS, is_library
from rummy.game.strategy import Strategy, fingerprint_of

LARGE = 200  # entries
_CHANGING = (
    "__setitem__ __delitem__ __iadd__ __imul__ __ior__ __iand__ __isub__ __ixor__ add append clear discard extend "
    "insert pop popitem remove reverse setdefault sort update difference_update intersection_update "
    "symmetric_difference_update"
).split()
_BASES: dict[type, Any] = {dict: dict, Counter: dict, defaultdict: dict, list: list, set: set}


def _is_fixed(thing: Any) -> bool:
    if isinstance(thing, tuple) and hasattr(thing, "_fields") and not hasattr(thing, "__dict__"):
        return all(_is_fixed(each) or (type(each) is tuple and all(map(_is_fixed, each))) for each in thing)
    return type(thing) in ATOMS or isinstance(thing, str | Enum | np.number | np.bool_)


def _inside(thing: Any) -> list[Any] | None:
    if type(thing) is defaultdict and thing.default_factory not in (None, int, float, *_BASES):
        return None  # its factory may be bound to the user's object
    if _BASES.get(type(thing)) is dict:
        return [*thing, *thing.values()]
    return list(thing) if type(thing) in (list, set, tuple, frozenset) else None


def _size(thing: Any) -> float:
    """Below zero unless it is plain data through and through."""
    if _is_fixed(thing):
        return 1
    return -inf if (parts := _inside(thing)) is None else 1 + sum(map(_size, parts))


class Copier:
    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy
        self._twins: dict[int, Any] | None = None  # by the id of the original
        self._contents: dict[int, list[Any]] = {}  # by the id of the twin
        self._changed: dict[int, Any] = {}
        self._kinds: dict[type, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Copier, (self._strategy,)

    def fresh(self) -> Strategy:
        if self._twins is None:
            self._twins = {}
            if not {"heapq", "_heapq"} & fingerprint_of(self._strategy).libraries:  # it changes a list behind its back
                with suppress(RecursionError):  # a table that holds itself is copied
                    self._search(self._strategy, set())
        while self._changed:
            self._fill(self._changed.popitem()[1])
        memo: Any = ChainMap({}, self._twins) if self._twins else {}
        return copy.deepcopy(self._strategy, memo)

    def _search(self, thing: Any, seen: set[int]) -> None:
        if id(thing) in seen or isinstance(thing, type | FunctionType | ModuleType):
            return
        seen.add(id(thing))
        if _size(thing) >= LARGE:
            self._twin(thing)
        elif isinstance(thing, Strategy) or not is_library(type(thing).__module__):
            for each in getattr(thing, "__dict__", {}).values():
                self._search(each, seen)
        else:
            for each in _inside(thing) or ():
                self._search(each, seen)

    def _twin(self, thing: Any) -> Any:
        assert self._twins is not None
        if _is_fixed(thing) or type(thing) is frozenset:
            return thing
        if id(thing) not in self._twins:
            if type(thing) is tuple:
                twin = tuple(map(self._twin, thing))
            else:
                twin = self._watched(type(thing))(*[thing.default_factory] if type(thing) is defaultdict else [])
                pairs = isinstance(thing, dict)
                self._contents[id(twin)] = [(k, self._twin(thing[k])) if pairs else self._twin(k) for k in thing]
                self._fill(twin)
            self._twins[id(thing)] = twin
        return self._twins[id(thing)]

    def _fill(self, twin: Any) -> None:
        base = _BASES[type(twin).__bases__[0]]
        base.clear(twin)
        (list.extend if base is list else base.update)(twin, self._contents[id(twin)])

    def _watched(self, kind: type) -> Any:
        def noting(method: Callable[..., Any]) -> Callable[..., Any]:
            def change(twin: Any, /, *arguments: Any, **named: Any) -> Any:
                if id(twin) in self._contents:
                    self._changed[id(twin)] = twin
                return method(twin, *arguments, **named)

            return change

        def plain(twin: Any, _: int) -> tuple[Any, ...]:
            """For the user's own pickling and copying."""
            factory = [twin.default_factory] if kind is defaultdict else []
            return kind, (*factory, _BASES[kind](twin))

        def pop_first(twin: Any) -> Any:
            """A set's own ``pop`` goes on from where it stopped, even in the game before."""
            for member in twin:
                twin.remove(member)
                return member
            raise KeyError("pop from an empty set")

        if kind not in self._kinds:
            methods: dict[str, Any] = {name: noting(getattr(kind, name)) for name in _CHANGING if hasattr(kind, name)}
            methods |= {"__reduce_ex__": plain} | ({"pop": pop_first} if kind is set else {})
            self._kinds[kind] = type(kind.__name__, (kind,), {"__slots__": (), **methods})
        return self._kinds[kind]
