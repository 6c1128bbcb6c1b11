"""The errors that users meet, and help with wording them."""

import difflib
import os
import sysconfig
import traceback
from collections.abc import Iterable

_LIBRARIES = (
    os.path.dirname(os.path.dirname(__file__)) + os.sep,
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
)


class RummyError(ValueError):
    """Raised for bad input, such as an unknown rule, an unreadable card or a value out of range.

    It is a ``ValueError``. The command line prints its message and exits with status 2.

    Args:
        message: A text that names the cause and the fix. ``str(error)`` returns it.

    >>> rummy.load_rules("hula", players=9)
    Traceback (most recent call last):
    rummy.core.errors.RummyError: players must be from 2 to 6, not 9. The nearest is 6.
    """

    def _render_traceback_(self) -> list[str]:
        """Return the traceback that IPython shows: the user's own lines and the message, without library frames."""
        frames = traceback.extract_tb(self.__traceback__)
        frames += traceback.extract_tb(self.__cause__.__traceback__) if self.__cause__ else []
        own = [frame for frame in frames if not frame.filename.startswith(_LIBRARIES) and frame.line]
        places = [
            f"In {frame.name.replace('<module>', 'this cell')}, line {frame.lineno}: {frame.line}" for frame in own
        ]
        return [*places[-3:], f"\x1b[31m{type(self).__name__}\x1b[0m: {self}"]


class StrategyError(RummyError):
    """Raised when a strategy written in Python raises an exception or chooses an illegal move.

    It is a ``RummyError``, so one ``except`` clause catches both.

    Args:
        message: A text that names the strategy, the game, the seed and the seat, and shows the position.

    >>> class Idle(rummy.hula.Steady):
    ...     def discard(self, view): pass
    >>> rummy.simulate("hula", Idle, games=1)
    Traceback (most recent call last):
    rummy.core.errors.StrategyError: Idle failed in game 0 of seed 1, in seat 0: ...
    """


def quoted(value: object) -> str:
    """Return a user's value for an error message, escaped and cut to 70 characters."""
    if isinstance(value, int) and value.bit_length() > 200:
        return "a number that large"
    text = repr(value)
    return text if len(text) <= 70 else f"{text[:67]}..."


def nearest(word: str, choices: Iterable[str]) -> str:
    """Return the end of an error message about an unknown word: the closest valid choice, then all of them."""
    known = list(choices)
    close = difflib.get_close_matches(str(word)[:60], known, n=1, cutoff=0.4)
    guess = f"Did you mean {close[0]!r}? " if close else ""
    return f"{guess}Choose from: {', '.join(known)}."


def reason_for(error: BaseException) -> str:
    """Describe an exception in one line, with the function and line of the user's own code that raised it."""
    if isinstance(error, RummyError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith((*_LIBRARIES, "<frozen"))]
    return f"{type(error).__name__}: {error}" + "".join(f" (in {each.name}, line {each.lineno})" for each in own[-1:])
