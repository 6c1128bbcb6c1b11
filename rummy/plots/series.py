"""Estimates as lines with bands, and as bars with whiskers."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from rummy.core.settings import is_on
from rummy.plots.labels import are_changes, are_shares, heading, in_100, label, metadata, value_axis
from rummy.plots.style import COLOURS, FONT_SIZE, MARKERS, drawing_on, name_columns, series_of, short_number, wrapped
from rummy.stats.estimate import Estimate
from rummy.stats.numbers import typeset

_ZERO = {"color": "#555555", "linewidth": 0.8}


def _ticks(percent: bool, changes: bool) -> FuncFormatter:
    def tick(at: float, _: int) -> str:
        at = round(at, 12) + 0.0  # a tick at zero may be a hair off
        if not percent:
            return typeset(f"{at:,.10g}")
        if not changes:
            return typeset(f"{at * 100:g}%")
        return in_100(typeset(f"{at * 100:+g}")).replace(" ", "\n", 1) if at else "0"

    return FuncFormatter(tick)


def _label_ends(ax: Axes, ends: list[tuple[float, float, str, str]]) -> None:
    """Write each line's name at its end, and move the names apart where they would collide."""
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


def lines(
    table: pd.DataFrame, x: str, *, by: str | None = None, percent: bool | None = None, ax: Axes | None = None
) -> Axes:
    """Draw estimates as lines, with their intervals as bands, and return the axes.

    Args:
        table: Estimates, as ``sweep`` returns them. A sweep's result labels the axes and the lines itself.
        x: The column along the horizontal axis.
        by: The column whose values each get a line. By default the other columns that vary tell the lines apart.
        percent: Whether to write the values as percentages. By default they are if a sweep measured only shares.
        ax: The axes to draw on. By default a new figure is made.

    Raises:
        RummyError: If the table is empty or lacks a column, or if several rows would be drawn in one place.

    >>> import rummy
    >>> ax = lines(rummy.sweep("hula", {"players": [3, 4]}, measures=["turns"], games=50), x="players")
    >>> ax.get_xlabel(), ax.get_ylabel()
    ('players', 'turns')
    """
    series = series_of(table, [x], by)
    percent = are_shares(table) if percent is None else is_on("percent", percent)
    with drawing_on(ax, 3.3, table) as ax:
        ends = []
        styles = cycle([*zip(COLOURS, MARKERS, strict=True)][len(ax.collections) % len(COLOURS) :])
        for (name, line), (colour, marker) in zip(series, styles, strict=False):
            numeric = pd.api.types.is_numeric_dtype(line[x].infer_objects())
            line = (line.sort_values(x) if numeric else line).dropna(subset="value")
            if not numeric:  # a cell that was left out is a gap in the line
                line = line.set_index(x).reindex(table.reset_index()[x].drop_duplicates()).reset_index()
            places = line[x].to_numpy(float) if numeric else [label(table, x, each) for each in line[x]]
            ax.fill_between(places, line["low"], line["high"], color=colour, alpha=0.2, linewidth=0)
            ax.plot(places, line["value"], color=colour, marker=marker if len(line) < 25 else "", ms=4, label=name)
            if name and len(drawn := np.flatnonzero(line["value"].notna())):
                end = line["value"].iloc[drawn[-1]], ax.convert_xunits(places[drawn[-1]])
                ends.append((*end, wrapped(name, 13), colour))
        ax.axhline(0, **_ZERO)  # type: ignore[arg-type]
        if numeric:
            ax.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=6, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_locator(MaxNLocator(nbins=5, steps=[1, 2, 2.5, 5, 10]))
        ax.yaxis.set_major_formatter(_ticks(percent, are_changes(table)))
        ax.grid(axis="y")
        ax.set(xlabel=heading(table, x), ylabel=value_axis(table))
        _label_ends(ax, ends)
        if not numeric and (names := [tick.get_text() for tick in ax.get_xticklabels()]):
            name_columns(ax, ax.get_xticks(), names, (33 if ends else 44) / len(names))
    return ax


def bars(
    table: pd.DataFrame, y: str, *, by: str | None = None, percent: bool | None = None, ax: Axes | None = None
) -> Axes:
    """Draw estimates as horizontal bars, with their intervals as whiskers, and return the axes.

    Args:
        table: Estimates, as ``sweep`` returns them. A sweep's result labels the axis and the bars itself.
        y: The column whose values each get a bar, or a group of bars.
        by: The column whose values each get a colour. By default the other columns that vary tell the bars apart.
        percent: Whether to write the values as percentages. By default they are if a sweep measured only shares.
        ax: The axes to draw on. By default a new figure is made.

    Raises:
        RummyError: If the table is empty or lacks a column, or if several rows would be drawn in one place.

    >>> import rummy
    >>> ax = bars(rummy.sweep("hula", {}, measures=["ending"], games=50), y="measure")
    >>> len(ax.patches)
    6
    """
    series = series_of(table, [y], by)
    percent = are_shares(table) if percent is None else is_on("percent", percent)
    labels = list(dict.fromkeys(pd.concat([part for _, part in series])[y]))
    names, thickness = [wrapped(label(table, y, each), 20) for each in labels], 0.8 / len(series)
    row = 0.12 + 0.2 * max(len(series), *(name.count("\n") + 1 for name in names))
    changes = are_changes(table)
    across = 1 if sum(len(name) + 5 for name, _ in series) > 40 else len(series)
    legend_rows = len(series) // across if len(series) > 1 else 0
    margin = 0.8 + 0.25 * legend_rows + (0.2 if percent and changes else 0)
    with drawing_on(ax, margin + row * len(labels), table) as ax:
        for kind, ((name, rows), colour) in enumerate(zip(series, cycle(COLOURS))):
            rows = rows.dropna(subset="value")
            places = np.array([labels.index(each) for each in rows[y]]) + (kind + 0.5) * thickness - 0.4
            ax.barh(places, rows["value"], thickness * 0.92, color=colour, label=name)
            ax.hlines(places, rows["low"], rows["high"], color="black", linewidth=1.2)
            for place, (value, low, high) in zip(places, rows[["value", "low", "high"]].to_numpy(), strict=True):
                text = short_number(Estimate(value, low, high, 0), percent, percent and changes)
                ax.annotate(text, (max(0, value, high), place), (4, 0), textcoords="offset points", va="center")
        ax.axvline(0, **_ZERO)  # type: ignore[arg-type]
        ax.set_yticks(range(len(labels)), names)
        ax.tick_params(axis="y", length=0)
        ax.xaxis.set_major_locator(MaxNLocator(nbins=4, steps=[1, 2, 2.5, 5, 10]))
        ax.xaxis.set_major_formatter(_ticks(percent, changes))
        ax.set(ylim=(len(labels) - 0.5, -0.5), xlabel=value_axis(table))
        if metadata(table) and pd.api.types.is_numeric_dtype(series[0][1][y]):  # bare numbers do not explain themselves
            ax.set(ylabel=heading(table, y))
        ax.grid(axis="x")
        if len(series) > 1:
            ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=across, borderaxespad=0, handlelength=1)
    return ax
