"""Estimates as lines with bands, and as bars with whiskers."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from rummy.core.settings import is_on
from rummy.plots.style import COLOURS, FONT_SIZE, MARKERS, drawing_on, series_of, worded, wrapped
from rummy.stats.estimate import Estimate
from rummy.stats.numbers import typeset

_ZERO = {"color": "#555555", "linewidth": 0.8}


def _ticks(percent: bool) -> FuncFormatter:
    return FuncFormatter(lambda at, _: (f"{at * 100:g}%" if percent else f"{at:,.10g}").replace("-", "−"))


def _label_ends(ax: Axes, ends: list[tuple[float, float, str, str]]) -> None:
    """Each line's name at its end, moved apart where they would collide."""
    bottom, top = ax.get_ylim()
    points = 0.9 * ax.get_window_extent().height * 72 / ax.figure.dpi
    floor, moved = 0.0, []
    for y, x, name, colour in sorted(ends):
        half, own = 0.6 * FONT_SIZE * (name.count("\n") + 1), (y - bottom) / (top - bottom) * points
        floor = max(own, floor + half) + half
        moved.append((name, (x, y), floor - half - own, colour))
    for name, end, shift, colour in moved:
        offset = 7, shift - max(floor - points - FONT_SIZE, 0)
        ax.annotate(name, end, offset, textcoords="offset points", color=colour, va="center", annotation_clip=False)


def lines(table: pd.DataFrame, x: str, *, by: str | None = None, percent: bool = False, ax: Axes | None = None) -> Axes:
    """``value`` over the column ``x`` with its interval as a band, and a line for each value of ``by``.

    Without ``by``, the lines are told apart by whichever other columns vary. ``percent`` is for shares.

    >>> import rummy
    >>> ax = lines(rummy.sweep("hula", {"players": [3, 4]}, measures=["turns"], games=50), x="players")
    >>> ax.get_xlabel(), ax.get_ylabel()
    ('players', 'turns')
    """
    percent = is_on("percent", percent)
    series = series_of(table, [x], by)
    with drawing_on(ax, 3.3) as ax:
        ends = []
        styles = cycle([*zip(COLOURS, MARKERS, strict=True)][len(ax.collections) % len(COLOURS) :])
        for (name, line), (colour, marker) in zip(series, styles, strict=False):
            numeric = pd.api.types.is_numeric_dtype(line[x].infer_objects())
            line = (line.sort_values(x) if numeric else line).dropna(subset="value")
            places = line[x].to_numpy(float) if numeric else [worded(each) for each in line[x]]
            ax.fill_between(places, line["low"], line["high"], color=colour, alpha=0.2, linewidth=0)
            ax.plot(places, line["value"], color=colour, marker=marker if len(line) < 25 else "", ms=4, label=name)
            if name and len(line):
                ends.append((line["value"].iloc[-1], ax.convert_xunits(places[-1]), wrapped(name, 13), colour))
        ax.axhline(0, **_ZERO)  # type: ignore[arg-type]
        if numeric:
            ax.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=6, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(_ticks(percent))
        ax.grid(axis="y")
        ax.set(xlabel=x, ylabel=_measure(table))
        _label_ends(ax, ends)
    return ax


def _measure(table: pd.DataFrame) -> str:
    return str(table["measure"].iloc[0]) if "measure" in table and table["measure"].nunique() == 1 else ""


def bars(table: pd.DataFrame, y: str, *, by: str | None = None, percent: bool = False, ax: Axes | None = None) -> Axes:
    """A bar for each value of the column ``y``, with its interval as a whisker, in a colour for each value of ``by``.

    >>> import rummy
    >>> ax = bars(rummy.sweep("hula", {}, measures=["ending"], games=50), y="measure", percent=True)
    >>> len(ax.patches)
    6
    """
    percent = is_on("percent", percent)
    series = series_of(table, [y], by)
    labels = list(dict.fromkeys(pd.concat([part for _, part in series])[y]))
    names, thickness = [wrapped(worded(each), 20) for each in labels], 0.8 / len(series)
    row = 0.12 + 0.2 * max(len(series), *(name.count("\n") + 1 for name in names))
    with drawing_on(ax, 0.8 + 0.3 * (len(series) > 1) + row * len(labels)) as ax:
        for kind, ((name, rows), colour) in enumerate(zip(series, cycle(COLOURS))):
            rows = rows.dropna(subset="value")
            places = np.array([labels.index(each) for each in rows[y]]) + (kind + 0.5) * thickness - 0.4
            ax.barh(places, rows["value"], thickness * 0.92, color=colour, label=name)
            ax.hlines(places, rows["low"], rows["high"], color="black", linewidth=1.2)
            for place, (value, low, high) in zip(places, rows[["value", "low", "high"]].to_numpy(), strict=True):
                text = typeset(format(Estimate(value, low, high, 0), "about%" if percent else "about"))
                ax.annotate(text, (max(0, value, high), place), (4, 0), textcoords="offset points", va="center")
        ax.axvline(0, **_ZERO)  # type: ignore[arg-type]
        ax.set_yticks(range(len(labels)), names)
        ax.tick_params(axis="y", length=0)
        ax.xaxis.set_major_locator(MaxNLocator(nbins=4, steps=[1, 2, 2.5, 5, 10]))
        ax.xaxis.set_major_formatter(_ticks(percent))
        ax.set(ylim=(len(labels) - 0.5, -0.5), xlabel=_measure(table))
        ax.grid(axis="x")
        if len(series) > 1:
            across = 1 if sum(len(name) + 5 for name, _ in series) > 40 else len(series)
            ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=across, borderaxespad=0, handlelength=1)
    return ax
