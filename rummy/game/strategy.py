"""What the strategies of both games share: parameters, a label, and knowing which decisions a subclass makes."""

import copy
import difflib
import inspect
import random
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.values import Setting, word, written
from rummy.game.identity import Account, steps_of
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

    _neighbours: Any = nullcontext()  # where a file's imports are found
    _given: tuple[str, ...] = ()  # own attributes that were set as parameters
    _label = ""  # if another at the table has its name

    def __init__(self, /, **parameters: Any) -> None:
        for key, value in parameters.items():
            if word(key) in self._settings:
                setattr(self, word(key), self._settings[word(key)].kind.read(word(key), value))
            elif key in self._attributes():
                setattr(self, key, value)
                self._given = (*self._given, key)
            else:
                known = [*self._attributes(), *self._settings]
                help_ = nearest(word(key), known) if known else "It takes none."
                raise RummyError(f"{self.name} has no parameter {quoted(key)}. {help_}")

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def __repr__(self) -> str:
        return self._named(self._given)

    def _named(self, attributes: Sequence[str]) -> str:
        keys = dict.fromkeys([*(key for key in vars(self) if key in self._settings), *attributes])
        values = {key: getattr(self, key) for key in keys}
        given = ", ".join(
            f"{key}={written(each) if key in self._settings else _brief(each)}" for key, each in values.items()
        )
        return "".join(c if c.isprintable() else " " for c in (f"{self.name}({given})" if given else str(self.name)))

    def _shown(self) -> str:
        return self._label or repr(self)

    def _attributes(self) -> dict[str, Any]:
        """The public values that a user's class and its object hold."""
        if not self._own_classes():
            return {}
        found = {key: each for space in (*self._own_classes()[::-1], self) for key, each in vars(space).items()}
        return {
            key: each for key, each in found.items() if key[0] != "_" and key != "name" and not hasattr(each, "__get__")
        }

    def _account(self) -> Account:
        with self._neighbours:
            account = Account(self, [kind.__module__ for kind in self._own_classes()])
        getattr(self._neighbours, "late", {}).update(account.late)
        return account

    def _changed(self, parameters: dict[str, Any]) -> "Strategy":
        """A copy with other parameters. A user's class may vary any attribute that it has."""
        other = copy.copy(self)
        vars(other).pop("_label", None)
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
        others = [name for name, value in own.items() if callable(value) and name[0] != "_" and name not in decisions]
        for name in others:
            # A misspelt method would silently play as the parent does.
            close = difflib.get_close_matches(name, self._stages.keys() - decisions, cutoff=0.85 if decisions else 0.75)
            if (decisions and not close) or any(_mentions(each, name) for key, each in own.items() if key != name):
                continue
            fault = f"{self.name}.{name} is not a decision"
            if close or any(each.endswith(word(name).rpartition("_")[2]) for each in self._stages):
                raise RummyError(f"{fault}. {nearest(name, self._stages)}")
            warnings.warn(f"{fault}, so it plays as its parent. Decisions: {', '.join(self._stages)}.", stacklevel=1)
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


def _mentions(method: Any, name: str) -> bool:
    code = getattr(inspect.unwrap(method) if callable(method) else getattr(method, "fget", None), "__code__", None)
    return code is not None and any(step.argval == name for step in steps_of(code))


def _brief(value: Any) -> str:
    """The same in every process, or else dots."""
    if isinstance(value, set | frozenset):
        text = "{" + ", ".join(sorted(map(_brief, value))) + "}"
    else:
        text = written(value) if isinstance(value, int | float | str | np.number) else repr(value)
    return text if len(text) <= 40 and " at 0x" not in text else "..."


def told_apart(strategies: Sequence[Strategy]) -> list[Strategy]:
    """Users' strategies that differ but have one name get labels: by what they differ in, or else by number."""
    found, names = list(strategies), [each._shown() for each in strategies]
    for name in dict.fromkeys(names):
        places = [place for place, each in enumerate(names) if each == name]
        if len({id(found[place]) for place in places}) == 1 or not any(found[n]._own_classes() for n in places):
            continue
        digests = {place: found[place]._account().digest for place in places}
        kinds = {digest: found[place] for place, digest in digests.items()}
        if len(kinds) == 1:
            continue
        values = [each._attributes() for each in kinds.values()]
        shared = [key for key in values[0] if all(key in each for each in values)]
        keys = [key for key in shared if len({_brief(each[key]) for each in values}) > 1]
        labels = [each._named([*each._given, *keys]) for each in kinds.values()]
        for place, digest in digests.items():
            number = list(kinds).index(digest)
            if found[place]._own_classes():
                found[place] = copy.copy(found[place])
                vars(found[place])["_label"] = labels[number] + f" #{number + 1}" * (labels.count(labels[number]) > 1)
    return found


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
