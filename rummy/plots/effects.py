"""The effects of rules as a tornado chart: bars that lead from today's answer to the answer under each change."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rummy.core.errors import RummyError
from rummy.core.language import say, translate
from rummy.plots.style import COLOURS, FONT_SIZE, drawing_on
from rummy.stats.estimate import Estimate
from rummy.stats.numbers import typeset

_COLUMNS = {"game", "question", "key", "value", "low", "high", "unit", "verdict", "words", "reading"}
_COLUMNS |= {side + end for side in ("before", "after") for end in ("", "_low", "_high")}
_HEADINGS = {
    ("hula", "opening"): "A deal holds a meld",
    ("hula", "exhaustion"): "The stock runs out",
    ("hula", "hoarding"): "Holding a 7, in {unit}",
    ("rummikub", "opening"): "A dealt rack can open",
    ("rummikub", "exhaustion"): "The pool runs out",
    ("rummikub", "hoarding"): "Holding a joker, in {unit}",
}
_GREY = "#666666"


def _estimate(row: pd.Series, side: str) -> Estimate:
    return Estimate(row[side], row[f"{side}_low"], row[f"{side}_high"], 0)


def _today(row: pd.Series) -> str:
    """Return today's answer, with its interval if the doubt is as large as the answer."""
    found = _estimate(row, "before")
    if row["unit"] == "chance":
        return format(found, "%" if found.high - found.low > found.value > 0.01 else "about%")
    return typeset(format(found, "+about" if found.sign else "+"))


def _result(row: pd.Series) -> str:
    """Return the answer under a change, or the change itself if that is known better than today's answer."""
    if row["verdict"] != "clear":
        return translate("unclear")
    if row["unit"] == "chance":
        return format(_estimate(row, "after"), "about%")
    if _estimate(row, "before").sign:
        return typeset(format(_estimate(row, "after"), "+about"))
    change = Estimate(row["value"], row["low"], row["high"], 0)
    return say("{size} better" if change.sign > 0 else "{size} worse", size=format(change * change.sign, "about"))


def _draw_bar(ax: Axes, place: float, row: pd.Series, scale: tuple[float, float]) -> None:
    changes = np.array([0, row["value"], row["low"], row["high"]])
    start, end, low, high = np.interp(changes, scale, [0, 1])
    is_clear = row["verdict"] == "clear"
    ax.barh(place, end - start, 0.3, start, color=COLOURS[int(end < start)] if is_clear else "#cccccc")
    ax.hlines(place, low, high, color="black", linewidth=1.2)
    ax.vlines(start, place - 0.22, place + 0.22, color="black", linewidth=1.5)
    tip, side = (high + 0.02, "left") if end >= start else (low - 0.02, "right")
    ax.text(tip, place, _result(row), va="center", ha=side, color="black" if is_clear else _GREY)


def _draw_name(ax: Axes, place: float, row: pd.Series) -> None:
    """Name a change above its bar, so that the bars have the whole width of a phone."""
    across = ax.get_yaxis_transform()
    ax.axhline(place - 0.25, color="#dddddd", linewidth=0.8)
    ax.text(0, place, row["words"] + (" †" if row["reading"] else ""), va="center", transform=across)
    ax.text(1, place, row["key"], ha="right", color=_GREY, size=FONT_SIZE - 2, va="center", transform=across)


def tornado(effects: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw a bar from today's answer to the answer under each change, in the table's order, and return the axes.

    Each question has a heading and a scale of its own. A whisker is the interval of the change, a grey bar is too
    close to call, and † marks a rule that is only our reading.

    Args:
        effects: Rows of what ``rule_effects`` returns. Those that cannot be compared are left out.
        ax: The axes to draw on. By default a new figure is made.

    Raises:
        RummyError: If there are no such rows.

    >>> import rummy
    >>> len(tornado(rummy.rule_effects("hula", {"players": [3, 5]}, games=50)).patches)
    6
    """
    if not (isinstance(effects, pd.DataFrame) and set(effects) >= _COLUMNS and effects["low"].notna().any()):
        raise RummyError("There is nothing to draw. Give some rows of the table that rule_effects returns.")
    drawn = effects.dropna(subset="low")
    groups = drawn.groupby(["game", "question"], sort=False)
    with drawing_on(ax, 0.1 + 0.48 * (len(drawn) + 0.9 * len(groups)), effects) as ax:
        place = 0.0
        for asked, rows in groups:
            first = rows.iloc[0]
            unit = "" if first["unit"] == "chance" else translate(first["unit"])
            heading = translate(_HEADINGS[asked]).format(unit=unit)
            heading = say("{answer}: now {number}", answer=heading, number=_today(first))
            ax.text(0, place, heading, va="center", weight="bold", transform=ax.get_yaxis_transform())
            scale = min(rows["low"].min(), 0), max(rows["high"].max(), 0)
            for line, (_, row) in enumerate(rows.iterrows()):
                _draw_name(ax, place + 0.6 + line, row)
                _draw_bar(ax, place + 1.05 + line, row, scale)
            place += len(rows) + 0.9
        if drawn["reading"].any():
            note = say("† our reading of an unclear rule")
            ax.text(0, place - 0.4, note, va="top", color=_GREY, size=FONT_SIZE - 2, transform=ax.get_yaxis_transform())
        ax.set(xlim=(-0.5, 1.35), ylim=(place - 0.4, -0.3))
        ax.set_axis_off()
    return ax
