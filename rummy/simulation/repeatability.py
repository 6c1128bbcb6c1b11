"""Notice when a strategy leans on something outside the game, so that a run cannot be repeated from its seed."""

import random
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from rummy.game.strategy import Strategy, fingerprint_of, label_of


class UnrepeatableWarning(UserWarning):
    """The same seed may give other games next time."""


def global_random_state() -> tuple[Any, str]:
    """The states of Python's and of NumPy's own random numbers."""
    state: Any = np.random.get_state(legacy=False)
    return random.getstate(), repr(state | {"state": [np.asarray(each).tolist() for each in state["state"].values()]})


class RepeatabilityCheck:
    """Made before the games are played, and asked after them."""

    def __init__(self, strategies: Iterable[Strategy]) -> None:
        self._own = list({id(each): each for each in strategies if each._overridden()}.values())
        self._before = self._now()

    def _now(self) -> dict[str, Any]:
        if not self._own:
            return {}
        names, ending = " or ".join(dict.fromkeys(map(label_of, self._own))), "the run cannot be repeated"
        accounts = list(map(fingerprint_of, self._own))
        python, numpy = global_random_state()
        knows_random = any("random" in each.libraries for each in accounts)  # Dask draws from it too
        drawn = f"Global random numbers were drawn while {names} played, so {ending} from its seed. Use view.random."
        found: dict[str, Any] = {drawn: (knows_random and python, numpy)}
        for each, account in zip(self._own, accounts, strict=True):
            found.setdefault(
                f"{label_of(each)} changed a value on its class or in a module. If its choices depend on that, "
                f"{ending} and its games are not independent. Keep what it remembers on self, set in __init__.",
                [],
            ).append(account.digest)
        return found

    def complaints(self) -> list[str]:
        return [complaint for complaint, state in self._now().items() if self._before.get(complaint) != state]


def warn_of(complaints: Iterable[str]) -> None:
    for complaint in complaints:
        warnings.warn(complaint, UnrepeatableWarning, stacklevel=1)
