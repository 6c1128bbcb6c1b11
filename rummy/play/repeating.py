"""Notice when a strategy leans on something outside the game, so that a run cannot be repeated from its seed."""

import random
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from rummy.game.strategy import Strategy


class UnrepeatableWarning(UserWarning):
    """The same seed may give other games next time."""


class Watch:
    """Made before the games are played, and asked after them."""

    def __init__(self, strategies: Iterable[Strategy]) -> None:
        self._own = list({id(each): each for each in strategies if each._overridden()}.values())
        self._before = self._now()

    def _now(self) -> dict[str, Any]:
        if not self._own:
            return {}
        names, ending = " or ".join(dict.fromkeys(each._shown() for each in self._own)), "the run cannot be repeated"
        state: Any = np.random.get_state(legacy=False)
        found: dict[str, Any] = {
            f"Global random numbers were drawn while {names} played, so {ending} from its seed. Use view.random.": (
                random.getstate(),
                repr(state | {"state": {key: np.asarray(each).tolist() for key, each in state["state"].items()}}),
            )
        }
        for each in self._own:
            found.setdefault(
                f"{each._shown()} changed a value on its class or in a module. If its choices depend on that, {ending} "
                "and its games are not independent. Keep what it remembers on self, set in __init__.",
                [],
            ).append(each._account().digest)
        return found

    def complaints(self) -> list[str]:
        return [complaint for complaint, state in self._now().items() if self._before.get(complaint) != state]


def warn_of(complaints: Iterable[str]) -> None:
    for complaint in complaints:
        warnings.warn(complaint, UnrepeatableWarning, stacklevel=1)
