"""The one style of every figure. Figures are narrow, so that their words can be read on a phone."""

import io
import unicodedata
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import matplotlib as mpl
import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rummy.core.errors import RummyError, nearest, quoted
from rummy.plots.labels import series_label
from rummy.stats.estimate import FIELDS, Estimate
from rummy.stats.numbers import typeset

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#B07A00", "#555555", "#56B4E9")  # after Okabe and Ito
MARKERS = "osD^vPX"
WIDTH, FONT_SIZE, DPI = 4.8, 11, 150
LETTER, LINE = 0.095, 0.19  # the width of a digit and the height of a line, in inches

# The tables that were drawn on each axes, so that a report can save the numbers behind a figure.
DRAWN: WeakKeyDictionary[Axes, list[pd.DataFrame]] = WeakKeyDictionary()


@cache
def settings() -> Any:
    """Return the Matplotlib settings of this style, with a Korean font if one is installed."""
    # The package is not imported, as that would change Matplotlib's settings for the user's own figures.
    spec = find_spec("koreanize_matplotlib")
    fonts = sorted(Path(spec.origin).parent.glob("fonts/NanumGothic*.ttf")) if spec and spec.origin else []
    for font in fonts:
        font_manager.fontManager.addfont(font)
    return {
        "font.family": ["DejaVu Sans", "NanumGothic"] if fonts else ["DejaVu Sans"],
        "font.size": FONT_SIZE,
        "text.parse_math": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#888888",
        "axes.axisbelow": True,
        "grid.color": "#e6e6e6",
        "legend.frameon": False,
        "savefig.facecolor": "white",
    }


def add_korean_font() -> None:
    """Let the user's own figures fall back on this style's fonts for letters that their own fonts lack."""
    mpl.rcParams["font.family"] = list(dict.fromkeys([*mpl.rcParams["font.family"], *settings()["font.family"]]))


def as_png(figure: Figure) -> bytes:
    """Render a figure in this style."""
    buffer = io.BytesIO()
    with mpl.rc_context(settings()):
        figure.savefig(buffer, format="png", dpi=DPI, metadata={"Software": None})
    return buffer.getvalue()


class _Picture(Figure):
    def _repr_png_(self) -> bytes:
        return as_png(self)


def detached_axes(height: float) -> Axes:
    """Return axes on a figure that pyplot does not know. A notebook shows it when it is a cell's value."""
    with mpl.rc_context(settings()):
        return _Picture(figsize=(WIDTH, height), layout="constrained").subplots()


@contextmanager
def drawing_on(ax: Axes | None, height: float, table: pd.DataFrame | None = None) -> Iterator[Axes]:
    """Apply this style while ``table`` is drawn on ``ax``, or on a new figure of this height in inches."""
    if not isinstance(ax, Axes | None):
        raise RummyError(f"ax must be one of Matplotlib's axes, not {quoted(ax)}. Leave it out for a new figure.")
    if ax is None:
        from matplotlib import pyplot

        pyplot.close(pyplot.figure())  # a notebook's first figure turns on showing, which leaving the style would undo
    with mpl.rc_context(settings()):
        if ax is None:
            ax = pyplot.subplots(figsize=(WIDTH, height), layout="constrained")[1]
        ax.tick_params(labelfontfamily=settings()["font.family"])  # ticks are made later, outside this style
        yield ax
    if table is not None:
        DRAWN.setdefault(ax, []).append(table.copy())


def width_of(text: str) -> float:
    """Return the columns that the longest line of a text fills. A Korean letter is nearly two columns wide."""
    return max(
        sum(1.7 if unicodedata.east_asian_width(letter) == "W" else 1 for letter in line) for line in text.split("\n")
    )


def wrapped(text: str, columns: float) -> str:
    """Break text into lines of about so many columns."""
    lines, used = [""], 0.0
    for word in str(text).split():
        width = width_of(word) + 1
        if used and used + width > columns:
            lines.append("")
            used = 0
        lines[-1], used = f"{lines[-1]} {word}".strip(), used + width
    return "\n".join(lines)


def short_number(estimate: Estimate, percent: bool, signed: bool) -> str:
    """Return the short number for a bar or a cell. A signed share is a change, in 100, and so has no "%"."""
    if signed:
        return typeset(format(estimate * 100 if percent else estimate, "+about"))
    return typeset(format(estimate, "about%" if percent else "about"))


def name_columns(ax: Axes, places: Any, names: Sequence[str], room: float) -> None:
    """Write names along the bottom, each within ``room`` columns. If they do not fit, they stand upright."""
    labels = [wrapped(name, room) for name in names]
    if all(width_of(each) <= room for each in labels):
        ax.set_xticks(places, labels)
        return
    labels = [wrapped(name, 16) if room > 4 else name for name in names]
    ax.set_xticks(places, labels, rotation=90)
    if isinstance(ax.figure, Figure) and len(ax.figure.axes) == 1:
        ax.figure.set_figheight(ax.figure.get_figheight() + LETTER * max(map(width_of, labels)))


def entitle(figure: Figure, title: str) -> None:
    """Put a title across the top of a figure, and make the figure taller to fit it."""
    text = wrapped(title, figure.get_figwidth() * 9)
    figure.set_figheight(figure.get_figheight() + 0.21 * (text.count("\n") + 1))
    with mpl.rc_context(settings()):
        figure.suptitle(text, x=0.01, ha="left", fontsize=FONT_SIZE + 1, fontweight="bold")


def series_of(table: pd.DataFrame, axes: list[str], by: str | None) -> list[tuple[str, pd.DataFrame]]:
    """Split a table into named series by ``by``, or else by the other columns that vary, in order of appearance."""
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise RummyError("There is nothing to draw. Give a table with rows, as sweep returns it.")
    table = table.reset_index() if any(table.index.names) else table
    needed = axes if by is None else [*axes, by]
    for name in *needed, *FIELDS[:3]:
        if not isinstance(name, Hashable) or name not in table:
            raise RummyError(f"The table has no column {quoted(name)}. {nearest(str(name), map(str, table.columns))}")
    varying = [name for name in table if name not in (*axes, *FIELDS) and table[name].nunique() > 1]
    keys = [by] if by else varying if table.duplicated(axes).any() else []
    if table.duplicated([*axes, *keys]).any():
        loose = " or ".join(str(name) for name in varying if name != by) or "a column"
        raise RummyError(
            f"Several rows would be drawn in one place. Pick one value of {loose} first, with .query(...)."
        )
    table = table.replace([float("inf"), -float("inf")], float("nan"))
    if not keys:
        return [("", table)]

    def name_of(values: tuple[Any, ...]) -> str:
        return ", ".join(series_label(table, key, value) for key, value in zip(keys, values, strict=True))

    return [(name_of(values), part) for values, part in table.groupby(keys, sort=False, observed=True)]
