"""What the strategies of both games share: parameters, a label, and knowing which decisions a subclass makes."""

import copy
import difflib
import random
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.values import Setting, word, written
from rummy.kernel.compiling import Record
from rummy.rules.definitions import Rules

USED_WEIGHTS: set[str] = set()  # the networks that learned players were seated with, for a report's record


class Strategy:
    """A way to play. Parameters are keyword arguments, or attributes of a subclass."""

    name: str
    _game: ClassVar[str]
    _stages: ClassVar[dict[str, tuple[int, ...]]]  # for each decision, the stages at which it is made
    _settings: ClassVar[dict[str, Setting]] = {}
    _network: Any = None  # a learned player's, once it has a table

    def __init__(self, /, **parameters: Any) -> None:
        for key, value in parameters.items():
            if word(key) not in self._settings:
                help_ = nearest(word(key), self._settings) if self._settings else "It takes none."
                raise RummyError(f"{self.name} has no parameter {quoted(key)}. {help_}")
            setattr(self, word(key), self._settings[word(key)].kind.read(word(key), value))

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def __repr__(self) -> str:
        given = ", ".join(f"{key}={written(value)}" for key, value in vars(self).items() if key in self._settings)
        name = "".join(c if c.isprintable() else " " for c in str(self.name))
        return f"{name}({given})" if given else name

    def _changed(self, parameters: dict[str, Any]) -> "Strategy":
        """A copy with other parameters. A user's class may vary any attribute that it has."""
        other = copy.copy(self)
        for key, value in parameters.items():
            if self._own_classes() and key not in self._settings and hasattr(self, key):
                setattr(other, key, value)
            else:
                Strategy.__init__(other, **{key: value})
        return other

    def _at(self, rules: Rules, weights: str | None = None) -> "Strategy":
        """Ready for a table with these rules. A learned player picks its network here, or takes the one named."""
        return self

    def _parameters(self) -> dict[str, Any]:
        return {key: each.kind.read(key, getattr(self, key, each.default)) for key, each in self._settings.items()}

    def _own_classes(self) -> list[type]:
        """The classes that a user wrote."""
        return [kind for kind in type(self).__mro__[:-1] if not kind.__module__.startswith("rummy.")]

    def _overridden(self) -> set[str]:
        own = {name: value for space in (*self._own_classes(), self) for name, value in vars(space).items()}
        decisions = own.keys() & self._stages.keys()
        for name, value in own.items():
            # A misspelt method would silently play as the parent does.
            if callable(value) and not name.startswith("_") and name not in decisions:
                if not decisions or difflib.get_close_matches(name, self._stages.keys() - decisions, cutoff=0.85):
                    raise RummyError(f"{self.name}.{name} is not a decision. {nearest(name, self._stages)}")
        return decisions

    def _install(self, bot: Record) -> None:
        """Write the compiled bot's record."""
        raise NotImplementedError

    def _columns(self, engine: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """What the games table gains when this strategy plays, from the engine's columns."""
        return {}

    def _microseconds(self) -> float:
        """Roughly what one seat adds to a game, to size batches by."""
        raise NotImplementedError


class BaseView:
    """A copy of the public record, so nothing hidden can be reached and nothing can be changed."""

    def __init__(self, rules: Rules, public: bytes, kind: np.dtype, seed: int, game: int) -> None:
        self.rules = rules
        self._array = np.frombuffer(public, kind)
        self._origin = f"{seed}/{game}"
        self._suggestions: dict[str, Any] = {}

    def _field(self, name: str) -> Any:
        return self._array[name][0].tolist()

    def _by_seat(self, name: str) -> list[int]:
        return self._field(name)[: self.rules.players]

    def _suggested(self, decision: str) -> Any:
        if decision not in self._suggestions:
            raise RummyError(f"The parent's {decision}() can be asked only from inside your own {decision}().")
        suggestion = self._suggestions[decision]
        return suggestion() if callable(suggestion) else suggestion  # some are worked out only if they are wanted

    @cached_property
    def seat(self) -> int:
        """Your seat, from 0."""
        return self._field("seat")

    @property
    def turn(self) -> int:
        """Your own turn, from 1."""
        return self._field("own_turns")[self.seat]

    @cached_property
    def random(self) -> random.Random:
        """Random numbers that are the same whenever this game is replayed."""
        return random.Random(f"{self._origin}/{self.seat}/{self._field('turns')}/{self._field('stage')}")


def yes_or_no(decision: str, answer: object) -> bool:
    if answer is None or isinstance(answer, str):
        raise RummyError(f"{decision}() must return True or False, not {quoted(answer)}.")
    return bool(answer)
