"""Figures and tables with names, which become a report's PNG and CSV files."""

import base64
import re
import sys
from collections.abc import Mapping
from typing import Any

import pandas as pd
from IPython.display import display

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.language import translate
from rummy.plots.style import as_png, entitle, settings, worded, wrapped
from rummy.reports.markup import csv_text, markdown_table, with_index
from rummy.reports.page.kernel import drawn, table_bundle
from rummy.reports.page.prose import show, text
from rummy.stats.estimate import FIELDS, Estimate
from rummy.stats.numbers import typeset


def _checked(name: str) -> str:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w-]{0,79}", name):
        raise RummyError(f"{quoted(name)} cannot name a file. Use letters, digits and hyphens, like 'by-turns'.")
    return name


def _flat(numbers: pd.DataFrame) -> pd.DataFrame:
    """Estimates that their own columns tell apart need no row numbers, which a filter or a concat has left."""
    keys = [key for key in getattr(numbers, "columns", []) if key not in FIELDS]
    if keys and set(FIELDS) <= set(numbers) and not any(numbers.index.names) and not numbers.duplicated(keys).any():
        return numbers.reset_index(drop=True) if numbers.index.dtype.kind == "i" else with_index(numbers)
    return with_index(numbers)


def _keep(numbers: pd.DataFrame, name: str, of: str, above: str = "") -> None:
    note = ""
    if set(FIELDS) <= set(numbers):
        sampled = numbers["n"][numbers["low"] < numbers["high"]]  # an exact count is no sample
        sizes = [f"{n:,.0f}" for n in (sampled if len(sampled) else numbers["n"]).agg(["min", "max"]).unique()]
        words = "Exact counts of all hands." if of == "exact" else "From {size:typed} {of}."
        note = f"*{text(words, size='–'.join(sizes), of=of)}*"
    show(f"{above}\n\n{note}".lstrip(), {"text/csv": csv_text(numbers)}, name=name)


def figure(ax: Any, name: str, numbers: pd.DataFrame | None = None, of: str = "deals") -> None:
    """Show Matplotlib axes or a figure as ``name.png``, with its title across the top and its ``numbers`` as a CSV.

    ``of`` is what the sample counts, or ``"exact"``. Titles and the axes' labels are put in the report's language.

    >>> turns = rummy.sweep("hula", {"players": [3, 4]}, measures=["turns"], games=50)
    >>> ax = rummy.plots.lines(turns, "players")
    >>> title = ax.set_title("Turns in a round")
    >>> figure(ax, "turns", turns)
    {'image/png': ...Turns in a round...
    """
    whole, name = getattr(ax, "figure", None), _checked(name)
    if whole is None:
        raise RummyError(f"figure takes Matplotlib axes or a figure first, not {quoted(type(ax).__name__)}.")
    for axes in whole.axes:
        size = axes.get_position().size * whole.get_size_inches()
        for label, room in (axes.xaxis.label, 0.8 * size[0]), (axes.yaxis.label, size[1]):
            label.set(text=wrapped(translate(label.get_text()), 12 * room), fontfamily=settings()["font.family"])
    title = whole.get_suptitle()
    if not title and len(whole.axes) == 1 and (title := translate(whole.axes[0].get_title())):
        whole.axes[0].set_title("")
        entitle(whole, title)
    about = {"name": name, "title": " ".join(title.split()), "drawn": drawn(whole)}
    image = {"image/png": base64.b64encode(as_png(whole)).decode(), "text/plain": title}
    display(image, raw=True, metadata={"rummy": about, "image/png": {"width": round(whole.get_figwidth() * 115)}})
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close(whole)  # or the end of the cell would show it again
    if numbers is not None:
        _keep(_flat(numbers), name, of)


def table(
    numbers: pd.DataFrame, name: str, columns: str | None = None, style: str | Mapping[Any, str] = "", of: str = "deals"
) -> None:
    """Show any DataFrame, and keep it as ``name.csv``.

    In a table of estimates each is written with its interval, in the ``style`` of an ``Estimate`` (or one for each
    measure), and each value of ``columns`` gets a column of its own.

    >>> table(pd.DataFrame({"players": [3, 4]}), "sizes")
    {'text/markdown': '| players |...
    """
    if not isinstance(numbers, pd.DataFrame | pd.Series):
        raise RummyError(f"table takes a DataFrame first, not {quoted(type(numbers).__name__)}.")
    numbers, name = _flat(numbers), _checked(name)
    if not set(FIELDS) <= set(numbers):
        return _keep(numbers, name, of, table_bundle(numbers)["text/markdown"])
    keys = [key for key in numbers if key not in FIELDS]
    if columns is not None and columns not in keys:
        raise RummyError(f"The table has no column {quoted(columns)}. {nearest(str(columns), map(str, keys))}")
    keys = [key for key in keys if key != columns and (numbers[key].nunique() > 1 or key == keys[0])]
    cells: dict[tuple[str, ...], dict[str, str]] = {}
    for row in numbers.to_dict("records"):
        heading = worded(row[columns] if columns else "value")
        line = cells.setdefault(tuple(worded(row[key]) for key in keys), {})
        if heading in line:
            raise RummyError(f"Two rows of {name} have the same keys. Add a column that tells them apart.")
        spec = style if isinstance(style, str) else style.get(row.get("measure"), "")
        line[heading] = typeset(format(Estimate(*(row[field] for field in FIELDS)), spec))
    headings = list(dict.fromkeys(heading for line in cells.values() for heading in line))
    body = ([*key, *(line.get(heading, "") for heading in headings)] for key, line in cells.items())
    header = ["" if key == "measure" else worded(str(key).replace("_", " ")) for key in keys]
    return _keep(numbers, name, of, markdown_table([*header, *headings], body))
