"""The one style of every figure."""

import io
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib import font_manager
from matplotlib.figure import Figure

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#555555", "#56B4E9")  # after Okabe and Ito
MARKERS = "osD^vPX"
WIDTH = 8.4


@cache
def _settings() -> Any:
    # The package is not imported, as that would change Matplotlib's settings for the user's own figures.
    spec = find_spec("koreanize_matplotlib")
    fonts = sorted(Path(spec.origin).parent.glob("fonts/NanumGothic*.ttf")) if spec and spec.origin else []
    for font in fonts:
        font_manager.fontManager.addfont(font)
    return {
        "font.family": ["DejaVu Sans", *["NanumGothic"] * bool(fonts)],
        "font.size": 10,
        "text.parse_math": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#888888",
        "axes.axisbelow": True,
        "axes.titlesize": 10,
        "axes.titlelocation": "left",
        "grid.color": "#e6e6e6",
        "legend.frameon": False,
        "savefig.dpi": 110,
        "savefig.facecolor": "white",
    }


class Picture(Figure):
    """A figure that keeps its style when it is saved, and shows itself in a notebook without pyplot."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with mpl.rc_context(_settings()):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", metadata={"Software": None})
        return buffer.getvalue()


def wrapped(text: str, columns: int) -> str:
    """Korean letters count double."""
    lines, used = [""], 0.0
    for word in str(text).split():
        width = sum(1.7 if unicodedata.east_asian_width(letter) == "W" else 1 for letter in word) + 1
        if used and used + width > columns:
            lines.append("")
            used = 0
        lines[-1], used = f"{lines[-1]} {word}".strip(), used + width
    return "\n".join(lines)


@contextmanager
def picture(title: str, height: float) -> Iterator[Picture]:
    with mpl.rc_context(_settings()):
        figure = Picture(figsize=(WIDTH, height), layout="constrained")
        figure.suptitle(wrapped(title, 78), x=0.01, ha="left", fontsize=12, fontweight="bold")
        yield figure


def parts(frame: pd.DataFrame, column: str | None) -> list[tuple[str, pd.DataFrame]]:
    """The frame split by a column, in order of first appearance."""
    return [(str(key), part) for key, part in frame.groupby(column, sort=False)] if column else [("", frame)]


def short(value: float, largest: float) -> str:
    """A label for one mark."""
    if value and abs(value) < 0.1 <= largest / 100:
        return f"{value:.1g}" if abs(value) >= 0.001 else "<0.001"
    if abs(value) >= 1e6:
        return f"{value:.2g}"
    return f"{value:,.{0 if abs(value) >= 100 or not value else 1 if abs(value) >= 1 else 2}f}".replace("-", "−")
