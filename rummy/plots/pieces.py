"""Cards and tiles in a figure."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from rummy.core.errors import RummyError, quoted
from rummy.core.notation import JOKER
from rummy.plots.drawing import face_of
from rummy.plots.labels import worded
from rummy.plots.style import WIDTH, drawing_on, wrapped
from rummy.simulation.registry import get_game

_ACROSS, _TALL, _LINE, _GAP = 11, 1.45, 0.48, 0.4  # in widths of a piece


def _melds(game: str, typed: Any) -> list[list[str]]:
    notation, names = get_game(game).notation, get_game(game).pieces
    is_hand = isinstance(typed, list | tuple) and all(isinstance(each, str) and " " not in each for each in typed)
    return [
        [names[place] if name is None else f"{names[JOKER]}={names[name]}" for place, name in pieces]
        for _, pieces in notation.read_melds([typed] if is_hand else typed)
    ]


def _draw(game: str, rows: Any, ax: Axes | None) -> Axes:
    if not isinstance(rows, Mapping | str | list | tuple):
        raise RummyError(f"Give a hand, or a dict from captions to hands, not {quoted(rows)}.")
    captions, pieces, y = [], [], 0.0
    for caption, typed in (rows if isinstance(rows, Mapping) else {"": rows}).items():
        captions.append((y, wrapped(worded(caption), 52)))
        x, y = 0.0, y + _LINE * (captions[-1][1].count("\n") + bool(caption))
        for meld in _melds(game, typed):
            for place, piece in enumerate(meld):
                if x and x + (1 if place else len(meld)) > _ACROSS:
                    x, y = 0, y + _TALL
                pieces.append((x, y, piece))
                x += 1
            x += _GAP
        y += _TALL * bool(x) + 0.25
    with drawing_on(ax, 0.15 + y * WIDTH / _ACROSS) as ax:
        for top, caption in captions:
            ax.text(0.05, top, caption, va="top")
        for left, top, piece in pieces:
            upper, lower, colour, _ = face_of(game, piece)
            ground = get_game(game).piece_background
            ax.add_patch(FancyBboxPatch((left + 0.14, top + 0.14), 0.72, 1.1, "round,pad=0.08", fc=ground, ec="#777"))
            for text, drop, size in (upper, 0.45, 14), (lower, 0.98, 14 if lower in "♠♥♦♣" else 10):
                ax.text(left + 0.5, top + drop, text, c=colour, size=size, weight="bold", ha="center", va="center")
        ax.set(xlim=(0, _ACROSS), ylim=(y, 0))
        ax.axis("off")
    return ax


def cards(rows: Any, *, ax: Axes | None = None) -> Axes:
    """Draw a hand or a table of melds, or several as ``{caption: cards}``.

    >>> len(cards({"your hand": "AS 7H 10D JK", "the table": "2C 3C 4C | 7D"}).patches)
    8
    """
    return _draw("hula", rows, ax)


def tiles(rows: Any, *, ax: Axes | None = None) -> Axes:
    """As ``cards``, for Rummikub.

    >>> len(tiles("R10 B10 J").patches)
    3
    """
    return _draw("rummikub", rows, ax)
