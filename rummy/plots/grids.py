"""Estimates as a heat map."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rummy.core.settings import Amount, is_on
from rummy.plots.style import drawing_on, series_of, worded, wrapped
from rummy.stats.estimate import Estimate
from rummy.stats.numbers import typeset


def _in_order(column: pd.Series) -> list[object]:
    """Categories in their own order, and other values as they come."""
    return list(dict.fromkeys(column.sort_values() if column.dtype == "category" else column))


def heatmap(
    table: pd.DataFrame, rows: str, columns: str, *, centre: float = 0, percent: bool = False, ax: Axes | None = None
) -> Axes:
    """A cell for each estimate: blue if it is clearly above ``centre``, red if below, and grey with a ``?`` if unclear.

    >>> import rummy
    >>> table = rummy.sweep("hula", {"players": [3, 4], "jokers": [0, 2]}, measures=["turns"], games=50)
    >>> len(heatmap(table, rows="players", columns="jokers", centre=10).texts)
    4
    """
    centre, percent = Amount(-1e300, 1e300).read("centre", centre), is_on("percent", percent)
    table = pd.concat([part for _, part in series_of(table, [rows, columns], rows)])
    down, across = (_in_order(table[name]) for name in (rows, columns))
    table = table.dropna(subset="value")
    limit, shades = (table["value"] - centre).abs().max() or 1, np.full((len(down), len(across)), np.nan)
    style = ("+" if abs(centre) < 1e-9 else "") + "about" + "%" * percent
    with drawing_on(ax, 1 + 0.3 * len(down)) as ax:
        for row, column, value, low, high in table[[rows, columns, "value", "low", "high"]].itertuples(index=False):
            estimate, y, x = Estimate(value, low, high, 0), down.index(row), across.index(column)
            sign = (estimate - centre).sign
            shades[y, x] = sign * (0.25 + 0.75 * abs(value - centre) / limit)
            text = typeset(format(estimate, style)) + ("" if sign or low == high else "?")
            ax.text(x + 0.5, y + 0.5, text, ha="center", va="center", color="white" if abs(shades[y, x]) > 0.7 else "k")
        ax.pcolormesh(shades, cmap="RdBu", vmin=-1.1, vmax=1.1, edgecolors="#dddddd", linewidth=0.5)
        ax.set_xticks(np.arange(len(across)) + 0.5, [wrapped(worded(each), 30 / len(across)) for each in across])
        ax.set_yticks(np.arange(len(down)) + 0.5, [wrapped(worded(each), 28) for each in down])
        if sum(max(map(len, worded(each).split() or [""])) + 1 for each in across) > 30:
            ax.tick_params(axis="x", labelrotation=45)
        ax.set(xlabel=columns, ylabel=rows, ylim=(len(down), 0))
        ax.tick_params(length=0)
    return ax
