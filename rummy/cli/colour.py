"""Colour for the results that can show cards and tiles in it."""

from rummy.core.terminal import wants_colour


def in_colour(result: object) -> str:
    """Return a solution, a replay or a review as text, coloured if the terminal wants that."""
    return format(result, "colour" if wants_colour() else "")
