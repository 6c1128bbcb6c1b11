"""The errors that users meet, and help with wording them."""

import difflib
from collections.abc import Iterable


class RummyError(ValueError):
    """Bad input. The message names the cause and the fix."""


class StrategyError(RummyError):
    """A Python strategy raised an exception or chose an illegal move. The message shows the position."""


def quoted(value: object) -> str:
    """A user's value for a message: escaped, and short."""
    if isinstance(value, int) and value.bit_length() > 200:
        return "a number that large"
    text = repr(value)
    return text if len(text) <= 70 else f"{text[:67]}..."


def nearest(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest valid one, then all of them."""
    known = list(choices)
    close = difflib.get_close_matches(word[:60], known, n=1, cutoff=0.4)
    guess = f"Did you mean {close[0]!r}? " if close else ""
    return f"{guess}Choose from: {', '.join(known)}."
