"""What the strategies of both games share: parameters, a label, and knowing which decisions a subclass makes."""

import copy
import difflib
import inspect
import random
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, TypeVar

import numpy as np

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.settings import Setting, several, word, written
from rummy.game.fingerprint import Fingerprint, steps_of
from rummy.kernel.compiling import Record
from rummy.rules.definitions import Rules

S = TypeVar("S", bound="Strategy")


class Strategy:
    """A way to play. Parameters are keyword arguments, or attributes of a subclass."""

    name: str
    _game: ClassVar[str]
    _stages: ClassVar[dict[str, tuple[int, ...]]]  # for each decision, the stages at which it is made
    _settings: ClassVar[dict[str, Setting]] = {}
    _network: Any = None  # a learned player's, once it has a table

    _rummy_neighbours: Any = nullcontext()  # where a file's imports are found
    _rummy_given: tuple[str, ...] = ()  # own attributes that were set as parameters
    _rummy_label = ""  # if another at the table has its name

    def __init__(self, /, **parameters: Any) -> None:
        for key, value in parameters.items():
            if word(key) in self._settings:
                setattr(self, word(key), self._settings[word(key)].kind.read(word(key), value))
            elif key in _attributes(self):
                setattr(self, key, value)
                self._rummy_given = (*self._rummy_given, key)
            else:
                known = [*_attributes(self), *self._settings]
                help_ = nearest(word(key), known) if known else "It takes none."
                raise RummyError(f"{self.name} has no parameter {quoted(key)}. {help_}")

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def __repr__(self) -> str:
        return _named(self, self._rummy_given)

    def _changed(self, parameters: dict[str, Any]) -> "Strategy":
        """A copy with other parameters. A user's class may vary any attribute that it has."""
        other = copy_of(self)
        vars(other).pop("_rummy_label", None)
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


# These are no methods, since a user's class may have helpers of any name.
def _named(strategy: Strategy, attributes: Sequence[str]) -> str:
    settings, name = strategy._settings, str(strategy.name)
    values = {key: getattr(strategy, key) for key in [*(key for key in vars(strategy) if key in settings), *attributes]}
    given = ", ".join(f"{key}={written(each) if key in settings else _brief(each)}" for key, each in values.items())
    return "".join(c if c.isprintable() else " " for c in (f"{name}({given})" if given else name))


def label_of(strategy: Strategy) -> str:
    return strategy._rummy_label or repr(strategy)


def _attributes(strategy: Strategy) -> dict[str, Any]:
    """The public values that a user's class and its object hold."""
    spaces = [*strategy._own_classes()[::-1], strategy] if strategy._own_classes() else []
    found = {key: each for space in spaces for key, each in vars(space).items()}
    return {
        key: each for key, each in found.items() if key[0] != "_" and key != "name" and not hasattr(each, "__get__")
    }


def fingerprint_of(strategy: Strategy) -> Fingerprint:
    with strategy._rummy_neighbours:
        account = Fingerprint(strategy, [kind.__module__ for kind in strategy._own_classes()])
    getattr(strategy._rummy_neighbours, "late", {}).update(account.late)
    return account


def copy_of(strategy: S) -> S:
    """A user's object is copied whole, since what it holds may point back at it, as a bound method does."""
    if not strategy._own_classes():
        return copy.copy(strategy)
    try:
        return copy.deepcopy(strategy)
    except TypeError:  # it holds a lock or a file, and so cannot make decisions of its own
        return copy.copy(strategy)


def _mentions(method: Any, name: str) -> bool:
    """``view.discards`` is no mention of a helper called ``discards``."""
    code = getattr(inspect.unwrap(method) if callable(method) else getattr(method, "fget", None), "__code__", None)
    views = {"view", *(code.co_varnames[1 : min(code.co_argcount, 2)] if code else ())}
    steps = [several(step.argval)[-1:] for step in steps_of(code)] if code else []
    return any(step == [name] and before not in ([each] for each in views) for before, step in pairwise(steps))


def _brief(value: Any) -> str:
    """The same in every process, or else dots."""
    if isinstance(value, set | frozenset):
        text = "{" + ", ".join(sorted(map(_brief, value))) + "}"
    else:
        text = written(value) if isinstance(value, int | float | str | np.number) else repr(value)
    return text if len(text) <= 40 and " at 0x" not in text else "..."


def with_distinct_labels(strategies: Sequence[Strategy]) -> list[Strategy]:
    """Users' strategies that differ but have one name get labels: by what they differ in, or else by number."""
    found, names = list(strategies), [label_of(each) for each in strategies]
    for name in dict.fromkeys(names):
        places = [place for place, each in enumerate(names) if each == name]
        if len({id(found[place]) for place in places}) == 1 or not any(found[n]._own_classes() for n in places):
            continue
        digests = {place: fingerprint_of(found[place]).digest for place in places}
        kinds = {digest: found[place] for place, digest in digests.items()}
        if len(kinds) == 1:
            continue
        values = [_attributes(each) for each in kinds.values()]
        shared = [key for key in values[0] if all(key in each for each in values)]
        keys = [key for key in shared if len({_brief(each[key]) for each in values}) > 1]
        labels = [_named(each, [*each._rummy_given, *keys]) for each in kinds.values()]
        for place, digest in digests.items():
            number = list(kinds).index(digest)
            if found[place]._own_classes():
                found[place] = copy_of(found[place])
                vars(found[place])["_rummy_label"] = labels[number] + f" #{number + 1}" * (
                    labels.count(labels[number]) > 1
                )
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
