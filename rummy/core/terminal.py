"""Text for a terminal: whether to colour it, and aligned columns."""

import os
import sys
import unicodedata
from collections.abc import Iterable, Sequence


def wants_colour() -> bool:
    """Return whether to colour the output: in a terminal or under ``FORCE_COLOR``, but never under ``NO_COLOR``."""
    return not os.environ.get("NO_COLOR") and (sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR")))


def _width(text: str) -> int:
    """Return the text's width in a terminal, where a Korean letter takes two columns."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def text_columns(rows: Iterable[Sequence[object]]) -> str:
    """Return the rows as lines of text, with their cells in left-aligned columns."""
    cells = [list(map(str, row)) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    padded = ([cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)] for row in cells)
    return "\n".join("  ".join(row).rstrip() for row in padded)
