"""Text for a terminal: whether to colour it, and aligned columns."""

import os
import sys
import unicodedata
from collections.abc import Iterable, Sequence


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and (sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR")))


def _width(text: str) -> int:
    """In a terminal, where a Korean letter takes two places."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def text_columns(rows: Iterable[Sequence[object]]) -> str:
    cells = [list(map(str, row)) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    padded = ([cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)] for row in cells)
    return "\n".join("  ".join(row).rstrip() for row in padded)
