"""What one seat can see: ``Observation`` for the package's own code, and ``BaseView`` for a user's strategy."""

import random
from functools import cached_property
from typing import Any

import numpy as np

from rummy.core.errors import RummyError, quoted
from rummy.kernel.compiling import Record


class Observation:
    """A copy of the engine's public record, with the ``hand`` of the seat that it is shown to.

    Nothing hidden can be reached from it. ``suggestions`` has the parent bot's answer to each decision being asked.
    """

    def __init__(self, rules: Any, array: np.ndarray, hand: Any, seed: int, game: int) -> None:
        self.rules, self.array, self.hand, self.seed, self.game = rules, array, hand, seed, game
        self.seat: int = array["seat"].item()
        self.stage: int = array["stage"].item()
        self.suggestions: dict[str, Any] = {}

    @property
    def public(self) -> Record:
        return self.array[0]

    def field(self, name: str) -> Any:
        """Return a field of the public record as plain Python values."""
        return self.array[name].tolist()[0]

    def by_seat(self, name: str) -> list[int]:
        """Return a field that has a value for each seat."""
        return self.field(name)[: self.rules.players]


class BaseView:
    """What the views of both games have."""

    def __init__(self, seen: Any) -> None:
        self.rules = seen.rules
        self._seen = seen

    @property
    def seat(self) -> int:
        """Your seat, from 0."""
        return self._seen.seat

    @property
    def turn(self) -> int:
        """Your own turn, from 1."""
        return self._seen.field("own_turns")[self.seat]

    @cached_property
    def random(self) -> random.Random:
        """Random numbers that are the same whenever this game is replayed."""
        seen = self._seen
        return random.Random(f"{seen.seed}/{seen.game}/{seen.seat}/{seen.field('turns')}/{seen.stage}")


def suggested(view: BaseView, decision: str) -> Any:
    """Return the parent bot's answer to the decision that is being asked."""
    suggestions = view._seen.suggestions
    if decision not in suggestions:
        raise RummyError(f"The parent's {decision}() can be asked only from inside your own {decision}().")
    suggestion = suggestions[decision]
    return suggestion() if callable(suggestion) else suggestion  # some are worked out only if they are wanted


def yes_or_no(decision: str, answer: object) -> bool:
    """Return a strategy's answer as a bool. None or a text is surely a slip, and raises ``RummyError``."""
    if answer is None or isinstance(answer, str):
        raise RummyError(f"{decision}() must return True or False, not {quoted(answer)}.")
    return bool(answer)
