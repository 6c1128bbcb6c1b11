"""``Strategy``, the class that bots and users' own strategies share, and the functions that read one.

A user's subclass may have attributes of any name, so the class has no public members but ``name`` and its decisions.
The rest of the package uses the functions here, and ``Player``.
"""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.settings import Setting, word, written
from rummy.game.view import Observation
from rummy.kernel.compiling import Record

Search = Callable[[Observation, Record, int], int]  # from a position, the bot's record and its answer to a better one


class Strategy:
    """A way to play. Parameters are keyword arguments, or attributes of a subclass."""

    name: str
    _game: ClassVar[str]
    _stages: ClassVar[dict[str, tuple[int, ...]]]  # for each decision, the stages of a turn at which it is made
    _settings: ClassVar[dict[str, Setting]] = {}
    _rummy_given: tuple[str, ...] = ()  # the user's own attributes that were set as parameters

    def __init__(self, /, **parameters: Any) -> None:
        for key, value in parameters.items():
            if word(key) in self._settings:
                setattr(self, word(key), self._settings[word(key)].kind.read(word(key), value))
            elif key in attributes_of(self):
                setattr(self, key, value)
                self._rummy_given = (*self._rummy_given, key)
            else:
                known = [*attributes_of(self), *self._settings]
                help_ = nearest(word(key), known) if known else "It takes none."
                raise RummyError(f"{self.name} has no parameter {quoted(key)}. {help_}")

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def __repr__(self) -> str:
        return call_text(self)

    # A built-in bot overrides the methods below, and ``Player`` calls them.

    def _parameters(self) -> dict[str, Any]:
        """Return the checked value of every setting."""
        return {key: each.kind.read(key, getattr(self, key, each.default)) for key, each in self._settings.items()}

    def _install(self, bot: Record) -> None:
        """Write the parameters into the compiled bot's record."""
        raise NotImplementedError

    def _microseconds(self) -> float:
        """Return roughly what one seat adds to the time of a game."""
        raise NotImplementedError

    def _in_words(self, jokers: int) -> str:
        """Return how the bot plays in a game with so many jokers, in sentences."""
        summary = inspect.cleandoc(type(self).__doc__ or "").partition("\n")[0]
        changed = [key for key, value in self._parameters().items() if value != self._settings[key].default]
        return " ".join(
            [summary, *(f"{key}={written(getattr(self, key))}: {self._settings[key].meaning}" for key in changed)]
        )

    def _limits(self) -> dict[str, int]:
        """Return the limits on the moves that the bot can find, as parameters of its game's challenger."""
        return {}

    def _columns(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        """Return the columns that the games table gains when this bot plays, from the engine's rows."""
        return {}

    def _load_network(self, rules: Any, name: str | None, loaded: Any) -> Any:
        """Return a learned bot's network: the one that a stored run names, the one ``loaded``, or the rules' own."""
        return None

    def _link(self, bot: Record, rules: Any, network: Any, buffers: dict[Any, Any]) -> Search | None:
        """Connect any separately compiled code, and return the bot's search, if it has one.

        ``buffers`` lives as long as the table, and its seats share it.
        """
        return None


def settings_of(strategy: Strategy | type[Strategy]) -> dict[str, Setting]:
    """Return the parameters that a bot has built in."""
    return strategy._settings


def own_classes(strategy: Strategy) -> list[type]:
    """Return the classes of this strategy that a user wrote."""
    return [kind for kind in type(strategy).__mro__[:-1] if not kind.__module__.startswith("rummy.")]


def attributes_of(strategy: Strategy) -> dict[str, Any]:
    """Return the public values that a user's classes and their object hold."""
    spaces = [*own_classes(strategy)[::-1], strategy] if own_classes(strategy) else []
    found = {key: each for space in spaces for key, each in vars(space).items()}
    return {
        key: each for key, each in found.items() if key[0] != "_" and key != "name" and not hasattr(each, "__get__")
    }


def arguments_of(strategy: Strategy) -> list[str]:
    """Return the names that a user's ``__init__`` takes, with those of a parent to which it hands its ``**kwargs``."""
    names: list[str] = []
    for kind in own_classes(strategy):
        if "__init__" in vars(kind):
            _, *taken = inspect.signature(vars(kind)["__init__"]).parameters.values()
            names += [each.name for each in taken if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]
            if not any(each.kind == each.VAR_KEYWORD for each in taken):
                break
    return names


def has_own_attribute(strategy: Strategy, key: str) -> bool:
    """Return whether this is a user's class with such an attribute or argument, which a sweep may then vary."""
    is_own = hasattr(strategy, key) or key in arguments_of(strategy)
    return bool(own_classes(strategy)) and key not in strategy._settings and is_own


def call_text(strategy: Strategy, attributes: Sequence[str] = ()) -> str:
    """Return ``name(key=value, ...)`` on one line, with the parameters that were given and these attributes."""
    settings = strategy._settings
    keys = [*(key for key in vars(strategy) if key in settings), *strategy._rummy_given, *attributes]
    values = {key: getattr(strategy, key) for key in keys}
    given = ", ".join(f"{key}={written(each) if key in settings else short_text(each)}" for key, each in values.items())
    text = f"{strategy.name}({given})" if given else str(strategy.name)
    return "".join(letter if letter.isprintable() else " " for letter in text)


def short_text(value: Any) -> str:
    """Return a value as text for a label, or "..." if that would be long or would hold a memory address."""
    if isinstance(value, set | frozenset):
        text = "{" + ", ".join(sorted(map(short_text, value))) + "}"
    else:
        text = written(value) if isinstance(value, int | float | str | np.number) else repr(value)
    return text if len(text) <= 40 and " at 0x" not in text else "..."
