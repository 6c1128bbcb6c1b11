"""Name an argument in a message as its reader would type it: in Python, or on the command line."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from rummy.core.errors import RummyError, quoted
from rummy.core.settings import Amount, Count, Switch, read_list

_FLAGS = ContextVar("flags", default=False)


@contextmanager
def naming_flags() -> Iterator[None]:
    """Make the messages inside the block name command-line flags."""
    token = _FLAGS.set(True)
    try:
        yield
    finally:
        _FLAGS.reset(token)


def on_command_line() -> bool:
    """Return whether messages are for the command line."""
    return _FLAGS.get()


def argument(name: str, value: object = None) -> str:
    """Return an argument's name, with a value if one is given: ``rounds_left=1``, or ``--rounds-left 1``."""
    if not on_command_line():
        return name if value is None else f"{name}={value!r}"
    flag = f"--{name.replace('_', '-')}"
    if value is None or value is True:
        return flag
    return f"{flag} {','.join(map(str, value)) if isinstance(value, list) else repr(value)}"


def rule_change(**changes: object) -> str:
    """Return how to change rules: ``load_rules(..., jokers=2)``, or ``--set jokers=2``."""
    if on_command_line():
        return " ".join(f"--set {key}={value}" for key, value in changes.items())
    return f"load_rules(..., {', '.join(f'{key}={value!r}' for key, value in changes.items())})"


def read_by_seat(name: str, typed: Any, kind: Count | Amount | Switch, seats: int, what: str) -> list[Any]:
    """Read an argument that has one value for each of so many seats. ``what`` says what the values are."""
    values = read_list(argument(name), typed, kind)
    if len(values) != seats:
        raise RummyError(
            f"{argument(name)} needs {seats} {what}, in turn order, not {quoted(typed)}. If the table is of another "
            f"size, change the rules with {'--set players=N' if on_command_line() else 'load_rules(..., players=N)'}."
        )
    return values
