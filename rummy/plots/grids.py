"""Estimates as a heat map."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rummy.core.settings import Amount, is_on
from rummy.plots.labels import are_changes, are_shares, heading, in_100, label
from rummy.plots.style import (
    FONT_SIZE,
    LETTER,
    LINE,
    WIDTH,
    drawing_on,
    name_columns,
    series_of,
    short_number,
    width_of,
    wrapped,
)
from rummy.stats.estimate import Estimate

_SMALLEST_FONT = 9  # that can be read on a phone


def _in_order(column: pd.Series) -> list[object]:
    """Return the distinct values: categories in their own order, and others in order of appearance."""
    return list(dict.fromkeys(column.sort_values() if column.dtype == "category" else column))


def _cell_text(estimate: Estimate, centre: float, percent: bool, changes: bool) -> str:
    """Return a cell's number, with a "?" if it is not clear on which side of the centre it lies."""
    at_zero = abs(centre) < 1e-9
    text = short_number(estimate, percent, signed=changes and (at_zero or percent))
    is_clear = (estimate - centre).sign or estimate.low == estimate.high
    if percent and changes:
        return in_100(text).replace(" ", "\n", 1) if is_clear else f"{text}?"
    if is_clear or (percent and at_zero):  # no share is below zero
        return text.replace(" ", "\n")
    return f"{text}?"


def heatmap(
    table: pd.DataFrame,
    rows: str,
    columns: str,
    *,
    centre: float = 0,
    percent: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a cell for each estimate, and return the axes.

    Args:
        table: Estimates, as ``sweep`` returns them. A sweep's result labels the rows and the columns itself.
        rows: The column whose values go down the side.
        columns: The column whose values go along the bottom.
        centre: A cell is blue if it is clearly above this, red if clearly below, and grey with a ``?`` if unclear.
        percent: Whether to write the values as percentages. By default they are if a sweep measured only shares.
        ax: The axes to draw on. By default a new figure is made.

    Raises:
        RummyError: If the table is empty or lacks a column, or if several rows would be drawn in one place.

    >>> import rummy
    >>> table = rummy.sweep("hula", {"players": [3, 4], "jokers": [0, 2]}, measures=["turns"], games=50)
    >>> len(heatmap(table, rows="players", columns="jokers", centre=10).texts)
    4
    """
    centre = Amount(-1e300, 1e300).read("centre", centre)
    cells = pd.concat([part for _, part in series_of(table, [rows, columns], rows)])
    percent = are_shares(table) if percent is None else is_on("percent", percent)
    down, across = (_in_order(cells[name]) for name in (rows, columns))
    cells = cells.dropna(subset="value")
    limit, shades = (cells["value"] - centre).abs().max() or 1, np.full((len(down), len(across)), np.nan)
    changes = are_changes(table)
    texts = {}
    for row, column, value, low, high in cells[[rows, columns, "value", "low", "high"]].itertuples(index=False):
        estimate = Estimate(value, low, high, 0)
        place = down.index(row), across.index(column)
        shades[place] = (estimate - centre).sign * (0.25 + 0.75 * abs(value - centre) / limit)
        texts[place] = _cell_text(estimate, centre, percent, changes)
    row_names = [wrapped(label(table, rows, each), 16) for each in down]
    column_names = [label(table, columns, each) for each in across]
    # Numbers that are wider than their cells shrink a little, or else stand upright in taller cells.
    room = (WIDTH / LETTER - max(map(width_of, row_names)) - 5) / len(across)
    widest = max(map(width_of, texts.values()), default=0) + 0.5
    size = min(FONT_SIZE, FONT_SIZE * room / widest)
    upright = size < _SMALLEST_FONT
    if upright:
        texts = {place: text.replace("\n", " ") for place, text in texts.items()}
        size = min(FONT_SIZE, 6 * room)
    row_height = 0.12 + LINE * max(text.count("\n") + 1 for text in [*row_names, *texts.values()])
    if upright:
        row_height = max(row_height, LETTER * (max(map(width_of, texts.values()), default=0) + 1))
    with drawing_on(ax, 1 + row_height * len(down), table) as ax:
        for (y, x), text in texts.items():
            colour = "white" if abs(shades[y, x]) > 0.7 else "k"
            ax.text(
                x + 0.5, y + 0.5, text, ha="center", va="center", c=colour, size=size, rotation=90 if upright else 0
            )
        ax.pcolormesh(shades, cmap="RdBu", vmin=-1.1, vmax=1.1, edgecolors="#dddddd", linewidth=0.5)
        name_columns(ax, np.arange(len(across)) + 0.5, column_names, room)
        ax.set_yticks(np.arange(len(down)) + 0.5, row_names)
        ax.set(xlabel=heading(table, columns), ylabel=heading(table, rows), ylim=(len(down), 0))
        ax.tick_params(length=0)
    return ax
