"""Find the decisions that a user's strategy overrides, and catch a method whose name is misspelt."""

import difflib
import inspect
import warnings
from collections.abc import Collection
from itertools import pairwise
from typing import Any

from rummy.core.errors import RummyError, nearest
from rummy.core.settings import several, word
from rummy.game.fingerprint import instructions_of
from rummy.game.strategy import Strategy, own_classes


def _uses(method: Any, name: str) -> bool:
    """Return whether the method refers to this name, other than as an attribute of the view."""
    code = getattr(inspect.unwrap(method) if callable(method) else getattr(method, "fget", None), "__code__", None)
    if code is None:
        return False
    views = {"view", *code.co_varnames[1 : min(code.co_argcount, 2)]}
    operands = [several(instruction.argval)[-1:] for instruction in instructions_of(code)]
    return any(operand == [name] and before not in ([view] for view in views) for before, operand in pairwise(operands))


def overridden(strategy: Strategy, decisions: Collection[str]) -> set[str]:
    """Return those of the decisions that the user's classes or object define.

    A misspelt method would silently play as the parent does, so one that nothing calls raises ``RummyError`` if it
    looks like a decision, and otherwise gives a warning if no decision is overridden.
    """
    own = {name: value for space in (*own_classes(strategy), strategy) for name, value in vars(space).items()}
    found = own.keys() & set(decisions)
    helpers = [name for name, value in own.items() if callable(value) and name[0] != "_" and name not in found]
    for name in helpers:
        close = difflib.get_close_matches(name, set(decisions) - found, cutoff=0.85 if found else 0.75)
        if (found and not close) or any(_uses(each, name) for key, each in own.items() if key != name):
            continue
        fault = f"{strategy.name}.{name} is not a decision"
        if close or any(each.endswith(word(name).rpartition("_")[2]) for each in decisions):
            raise RummyError(f"{fault}. {nearest(name, decisions)}")
        warnings.warn(f"{fault}, so it plays as its parent. Decisions: {', '.join(decisions)}.", stacklevel=1)
    return found
