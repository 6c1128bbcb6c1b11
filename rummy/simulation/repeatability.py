"""Detect a strategy that depends on something outside the game, so that a run cannot be repeated from its seed."""

import random
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from rummy.game.player import Player


class UnrepeatableWarning(UserWarning):
    """The same seed may give other games next time."""


def global_random_state() -> tuple[Any, str]:
    """Return the states of Python's and of NumPy's global random numbers."""
    state: Any = np.random.get_state(legacy=False)
    return random.getstate(), repr(state | {"state": [np.asarray(each).tolist() for each in state["state"].values()]})


class RepeatabilityCheck:
    """Make one before the games are played, and ask for its ``problems`` after them."""

    def __init__(self, players: Iterable[Player]) -> None:
        self._digests = {player: player.fingerprint.digest for player in players if player.decisions}
        self._python, self._numpy = global_random_state()

    def problems(self) -> list[str]:
        found, (python, numpy) = [], global_random_state()
        # Dask draws from Python's generator too, so that counts only if a strategy refers to it.
        uses_random = any("random" in player.fingerprint.libraries for player in self._digests)
        if self._digests and (numpy != self._numpy or (uses_random and python != self._python)):
            names = " or ".join(dict.fromkeys(player.label for player in self._digests))
            found.append(
                f"Global random numbers were drawn while {names} played, so the run cannot be repeated from its seed. "
                "Use view.random."
            )
        for player, digest in self._digests.items():
            if player.take_fingerprint().digest != digest:
                found.append(
                    f"{player.label} changed a value on its class or in a module. If its choices depend on that, the "
                    "run cannot be repeated and its games are not independent. Keep what it remembers on self, set in "
                    "__init__."
                )
        return list(dict.fromkeys(found))


def warn_unrepeatable(problems: Iterable[str]) -> None:
    for problem in problems:
        warnings.warn(problem, UnrepeatableWarning, stacklevel=1)
