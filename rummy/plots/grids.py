"""Estimates as a heat map."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rummy.core.settings import Amount, is_on
from rummy.plots.labels import are_shares, heading, label
from rummy.plots.style import drawing_on, series_of, wrapped
from rummy.stats.estimate import Estimate
from rummy.stats.numbers import typeset


def _in_order(column: pd.Series) -> list[object]:
    """Return the distinct values: categories in their own order, and others in order of appearance."""
    return list(dict.fromkeys(column.sort_values() if column.dtype == "category" else column))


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
    style = "about%" if percent else "about"
    if abs(centre) < 1e-9:
        style = "+" + style
    with drawing_on(ax, 1 + 0.3 * len(down), table) as ax:
        for row, column, value, low, high in cells[[rows, columns, "value", "low", "high"]].itertuples(index=False):
            estimate, y, x = Estimate(value, low, high, 0), down.index(row), across.index(column)
            sign = (estimate - centre).sign
            shades[y, x] = sign * (0.25 + 0.75 * abs(value - centre) / limit)
            text = typeset(format(estimate, style)) + ("" if sign or low == high else "?")
            ax.text(x + 0.5, y + 0.5, text, ha="center", va="center", color="white" if abs(shades[y, x]) > 0.7 else "k")
        ax.pcolormesh(shades, cmap="RdBu", vmin=-1.1, vmax=1.1, edgecolors="#dddddd", linewidth=0.5)
        names = [label(table, columns, each) for each in across]
        ax.set_xticks(np.arange(len(across)) + 0.5, [wrapped(name, 30 / len(across)) for name in names])
        ax.set_yticks(np.arange(len(down)) + 0.5, [wrapped(label(table, rows, each), 28) for each in down])
        if sum(max(map(len, name.split() or [""])) + 1 for name in names) > 30:
            ax.tick_params(axis="x", labelrotation=45)
        ax.set(xlabel=heading(table, columns), ylabel=heading(table, rows), ylim=(len(down), 0))
        ax.tick_params(length=0)
    return ax
