"""The kinds of value that rules, bot parameters and arguments can have.

Each kind has ``read(name, value)``, which accepts a Python value or text as people type it. It returns the validated
value, or raises a ``RummyError`` that mentions ``name``. ``str()`` of a kind describes the values that it allows.
"""

import numbers
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from rummy.core.errors import RummyError, nearest, quoted

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([, ]\d{3})+", re.ASCII)
_TRUTHS = {
    **dict.fromkeys(["true", "yes", "y", "on", "1", "예", "네"], True),
    **dict.fromkeys(["false", "no", "n", "off", "0", "아니오", "아니요"], False),
}


def tidy(value: object) -> str:
    """Return the value as lower-case text, without full-width forms, invisible marks, outer spaces or quotes."""
    text = quoted(value) if type(value) is int else str(value)
    text = "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return text.replace("−", "-").strip().strip("'\"‘’“”").strip().lower()


def word(value: object) -> str:
    """Return a key or a choice in snake case: ``Hand-Size``, ``hand size`` and ``handSize`` become ``hand_size``."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", value) if isinstance(value, str) else value
    return re.sub(r"[\s_\-‐–—]+", "_", tidy(text))


def _decimal(name: str, value: object) -> Decimal:
    text = tidy(value).replace("_", "")
    if _THOUSANDS.fullmatch(text):
        text = re.sub("[, ]", "", text)
    if len(text) > 60 or not _NUMBER.fullmatch(text):
        raise RummyError(f"{name} must be a number, not {quoted(value)}.")
    return Decimal(text)


def _within(name: str, number: Decimal, low: float, high: float) -> None:
    if not low <= float(number) <= high:
        closest = low if float(number) < low else high
        raise RummyError(f"{name} must be from {low:,} to {high:,}, not {number:g}. The nearest is {closest:,}.")


@dataclass(frozen=True)
class Count:
    """An integer from ``low`` to ``high``, inclusive."""

    low: int
    high: int

    def read(self, name: str, value: object) -> int:
        number = _decimal(name, value)
        _within(name, number, self.low, self.high)
        if number != number.to_integral_value():
            raise RummyError(f"{name} must be a whole number, not {number}. Use {int(number)} or {int(number) + 1}.")
        return int(number)

    def __str__(self) -> str:
        return f"{self.low} to {self.high}"


@dataclass(frozen=True)
class Amount:
    """A real number from ``low`` to ``high``, inclusive."""

    low: float
    high: float

    def read(self, name: str, value: object) -> float:
        number = _decimal(name, value)
        _within(name, number, self.low, self.high)
        return float(number)

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"


@dataclass(frozen=True)
class Switch:
    """True or false. Words such as yes, no, on and off are read too."""

    def read(self, name: str, value: object) -> bool:
        if tidy(value) not in _TRUTHS:
            raise RummyError(f"{name} must be true or false, not {quoted(value)}.")
        return _TRUTHS[tidy(value)]

    def __str__(self) -> str:
        return "true, false"


@dataclass(frozen=True)
class Choice:
    """One of a fixed list of words."""

    options: tuple[str, ...]

    def read(self, name: str, value: object) -> str:
        for spelling in (word(value), word(tidy(value))):
            if spelling in self.options:
                return spelling
        raise RummyError(f"{name} cannot be {quoted(value)}. {nearest(word(value), self.options)}")

    def __str__(self) -> str:
        return ", ".join(self.options)


@dataclass(frozen=True)
class Digits:
    """A fixed number of hexadecimal digits."""

    length: int

    def read(self, name: str, value: object) -> str:
        if not re.fullmatch(f"[0-9a-f]{{{self.length}}}", tidy(value)):
            raise RummyError(f"{name} must be {self.length} hexadecimal digits, not {quoted(value)}.")
        return tidy(value)

    def __str__(self) -> str:
        return f"{self.length} hexadecimal digits"


@dataclass(frozen=True)
class Name:
    """A name of letters, digits and dashes, which is safe to use as a file name."""

    def read(self, name: str, value: object) -> str:
        if not re.fullmatch("[a-z0-9-]{1,60}", tidy(value)):
            raise RummyError(f"{name} must be a name of letters, digits and dashes, not {quoted(value)}.")
        return tidy(value)

    def __str__(self) -> str:
        return "a name"


@dataclass(frozen=True)
class Setting:
    """The default, the kind and the one-line description of a rule or a bot's parameter."""

    default: Any
    kind: Count | Amount | Switch | Choice | Digits | Name
    meaning: str


def is_on(name: str, value: object) -> bool:
    """Read a function's boolean argument. Unlike ``bool``, this reads the text "false" as False."""
    return bool(value) if isinstance(value, numbers.Real | None) else Switch().read(name, value)


def several(value: Any) -> list[Any]:
    """Return an iterable as a list, and a single value or a string as a list of one."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]


def read_list(name: str, typed: Any, kind: Count | Amount | Switch) -> list[Any]:
    """Read a list of values of one kind from a sequence, or from text with commas or spaces between them."""
    parts = typed.replace(",", " ").split() if isinstance(typed, str) else several(typed)
    return [kind.read(name, part) for part in parts]


def read_pairs(items: Iterable[str], spelling: Callable[[str], str] = str.strip) -> dict[str, str]:
    """Read ``KEY=VALUE`` items into a dict of texts, with each key in its ``spelling``.

    Raises ``RummyError`` for an item with no ``=``, and for a key that is given two different values.
    """
    pairs: dict[str, str] = {}
    for item in items:
        key, sign, value = str(item).partition("=")
        if not sign:
            raise RummyError(f"{quoted(item)} is not KEY=VALUE. Write it like jokers=2.")
        if pairs.setdefault(spelling(key), value.strip()) != value.strip():
            raise RummyError(f"{spelling(key)} is set twice. Keep one of the two.")
    return pairs


def written(value: object) -> str:
    """Format a setting's value as it is written in a rule file or on the command line."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value)) if isinstance(value, numbers.Real) and float(value).is_integer() else str(value)  # type: ignore[call-overload]


GAMES = Count(1, 10**13)
GAME_NUMBER = Count(0, GAMES.high * 100)  # a match has up to 100 rounds
SEED = Count(0, 2**63 - 1024)
WORKERS = Count(1, 1024)
