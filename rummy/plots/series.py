"""Estimates as lines with bands, and as bars with whiskers."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from rummy.plots.style import COLOURS, MARKERS, Picture, parts, picture, short, wrapped


def _scaled(frame: pd.DataFrame, percent: bool) -> pd.DataFrame:
    frame = frame.replace([np.inf, -np.inf], np.nan)
    return frame.assign(**{name: frame[name] * (100 if percent else 1) for name in ("value", "low", "high")})


def _label_ends(axes: Any, ends: list[tuple[float, str, str]]) -> None:
    """Each line's name at its end, moved apart where they would collide."""
    bottom, top = axes.get_ylim()
    floor = 0.0
    places = []
    for value, name, _ in sorted(ends):
        half = 0.032 * (name.count("\n") + 1)
        places.append(max((value - bottom) / (top - bottom), floor + half))
        floor = places[-1] + half
    for place, (_, name, colour) in zip(places, sorted(ends), strict=True):
        axes.text(
            1.01, place - max(floor - 1.03, 0), name, color=colour, va="center", transform=axes.transAxes, fontsize=9
        )


def lines(
    frame: pd.DataFrame,
    title: str,
    *,
    x: str,
    across: str,
    up: str,
    by: str | None = None,
    panel: str | None = None,
    percent: bool = False,
) -> Picture:
    """``value`` over the column ``x``, a line for each ``by``. ``across`` and ``up`` label the axes."""
    panels, order = parts(_scaled(frame, percent), panel), [name for name, _ in parts(frame, by)]
    with picture(title, 4.3) as figure:
        row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        ends: list[list[tuple[float, str, str]]] = []
        for axes, (heading, part) in zip(row, panels, strict=True):
            ends.append([])
            for name, line in parts(part.dropna(subset="value"), by):
                colour, marker = COLOURS[order.index(name) % len(COLOURS)], MARKERS[order.index(name) % len(MARKERS)]
                axes.fill_between(line[x], line["low"], line["high"], color=colour, alpha=0.2, linewidth=0)
                axes.plot(line[x], line["value"], color=colour, marker=marker if len(line) < 25 else None, markersize=4)
                if name:
                    ends[-1].append((line["value"].iloc[-1], wrapped(name, 26 // len(panels) + 2), colour))
            axes.axhline(0, color="#555555", linewidth=0.8)
            axes.set(title=heading, xlabel=wrapped(across, 80 // len(panels)))
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, nbins="auto", steps=[1, 2, 5, 10]))
            axes.grid(axis="y")
        row[0].set_ylabel(wrapped(up, 42))
        if percent:
            row[0].yaxis.set_major_formatter("{x:g}%")
        for axes, labels in zip(row, ends, strict=True):
            _label_ends(axes, labels)
    return figure


def bars(
    frame: pd.DataFrame,
    title: str,
    *,
    label: str,
    across: str,
    by: str | None = None,
    panel: str | None = None,
    percent: bool = False,
) -> Picture:
    """A bar for each ``label`` and ``by``, with its interval and its value."""
    frame = _scaled(frame, percent)
    panels, labels, kinds = (
        parts(frame, panel),
        list(dict.fromkeys(frame[label])),
        [name for name, _ in parts(frame, by)],
    )
    thickness, largest = 0.8 / len(kinds), frame["value"].abs().max()
    with picture(title, 1.5 + 0.3 * bool(by) + 0.3 * bool(panel) + len(labels) * (0.17 + 0.19 * len(kinds))) as figure:
        row = figure.subplots(1, len(panels), sharey=True, sharex=True, squeeze=False)[0]
        handles = {}
        for axes, (heading, part) in zip(row, panels, strict=True):
            for name, rows in parts(part.dropna(subset="value"), by):
                kind = kinds.index(name)
                places = np.array([labels.index(each) for each in rows[label]]) + (kind + 0.5) * thickness - 0.4
                handles[name] = axes.barh(places, rows["value"], thickness * 0.92, color=COLOURS[kind % len(COLOURS)])
                axes.hlines(places, rows["low"], rows["high"], color="black", linewidth=1.2)
                for place, value, high in zip(places, rows["value"], rows["high"].fillna(0), strict=True):
                    text = short(value, largest) + "%" * percent
                    axes.annotate(
                        text, (max(high, value, 0), place), (4, 0), textcoords="offset points", va="center", fontsize=9
                    )
            axes.axvline(0, color="#555555", linewidth=0.8)
            axes.set(title=heading, xlabel=wrapped(across, 70 // len(panels)))
            axes.grid(axis="x")
            axes.tick_params(axis="y", length=0)
        left, right = row[0].get_xlim()
        row[0].set_xlim(left, right + 0.06 * len(panels) * (right - left))
        row[0].set_yticks(range(len(labels)), [wrapped(each, 34) for each in labels])
        row[0].set_ylim(len(labels) - 0.5, -0.5)
        if percent:
            row[0].xaxis.set_major_formatter("{x:g}%")
            row[0].set_xticks([tick for tick in row[0].get_xticks() if left <= tick <= min(right, 100)])
        if by:
            figure.legend(handles.values(), handles.keys(), loc="outside lower center", ncols=min(len(kinds), 4))
    return figure
