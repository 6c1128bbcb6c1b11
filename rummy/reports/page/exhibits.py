"""Figures, tables and rule sets with names, which become a report's PNG, CSV and YAML files."""

import base64
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any
from uuid import uuid4

import pandas as pd
from IPython.display import display, update_display

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.files import write_text
from rummy.core.language import translate
from rummy.plots.labels import heading, label, metadata, sample_of, series_label, style_of, worded
from rummy.plots.style import DRAWN, as_png, entitle, settings, wrapped
from rummy.reports.markup import csv_text, markdown_table, plain, with_index
from rummy.reports.page.explanations import explain_figure, explain_table
from rummy.reports.page.kernel import drawn, table_bundle
from rummy.reports.page.prose import show, text
from rummy.rules.loading import RulesLike, load_rules
from rummy.rules.writing import as_yaml
from rummy.stats.estimate import FIELDS, Estimate
from rummy.stats.numbers import typeset

# By name, the outputs in which a figure saved its numbers unasked. A table of the same name replaces them.
_unasked: dict[str, str] = {}


def _checked(name: str) -> str:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w-]{0,79}", name):
        raise RummyError(f"{quoted(name)} cannot name a file. Use letters, digits and hyphens, like 'by-turns'.")
    return name


def _flat(numbers: pd.DataFrame) -> pd.DataFrame:
    """Turn the index into columns, but drop row numbers that a filter or a concat has left on distinct estimates."""
    keys = [key for key in getattr(numbers, "columns", []) if key not in FIELDS]
    if keys and set(FIELDS) <= set(numbers) and not any(numbers.index.names) and not numbers.duplicated(keys).any():
        return numbers.reset_index(drop=True) if numbers.index.dtype.kind == "i" else with_index(numbers)
    return with_index(numbers)


def _keep(numbers: pd.DataFrame, name: str, of: str | None, above: str = "", **about: Any) -> None:
    """Attach the numbers as a CSV, under any Markdown ``above`` and a note on the size of their sample."""
    note, of = "", of or sample_of(numbers)
    if set(FIELDS) <= set(numbers):
        sampled = numbers["n"][numbers["low"] < numbers["high"]]  # an exact count is no sample
        sizes = [f"{n:,.0f}" for n in (sampled if len(sampled) else numbers["n"]).agg(["min", "max"]).unique()]
        words = "Exact counts of all hands." if of == "exact" else "From {size:typed} {of}."
        note = f"*{text(words, size='–'.join(sizes), of=of)}*"
    show(f"{above}\n\n{note}".lstrip(), {"text/csv": csv_text(numbers)}, name=name, **about)


def _lay_out(whole: Any, title: str | None) -> str:
    """Translate and wrap the labels of a figure's axes, and move its title to the top. Return that title."""
    for axes in whole.axes:
        size = axes.get_position().size * whole.get_size_inches()
        for words, room in (axes.xaxis.label, 0.8 * size[0]), (axes.yaxis.label, size[1]):
            words.set(text=wrapped(translate(words.get_text()), 12 * room), fontfamily=settings()["font.family"])
    if title is None and not whole.get_suptitle() and len(whole.axes) == 1:
        title = whole.axes[0].get_title()
        whole.axes[0].set_title("")
    if title:
        entitle(whole, worded(title))
    return str(whole.get_suptitle())


def figure(
    ax: Any, name: str, numbers: pd.DataFrame | None = None, of: str | None = None, *, title: str | None = None
) -> None:
    """Show a figure as ``name.png``, in the report's language, and keep the numbers behind it as ``name.csv``.

    Args:
        ax: Matplotlib axes, or a whole figure.
        name: The name of the files.
        numbers: What to keep as the CSV. By default it is the table that ``rummy.plots`` drew, if that came from a
            sweep or ``of`` is given.
        of: What the sample counts, such as ``"racks"``, or ``"exact"``. A sweep's result knows this itself.
        title: The title across the top. By default it is the title of the axes.

    Raises:
        RummyError: If ``ax`` is no figure, or ``name`` cannot name a file.

    >>> turns = rummy.sweep("hula", {"players": [3, 4]}, measures=["turns"], games=50)
    >>> figure(rummy.plots.lines(turns, "players"), "turns", title="Turns in a round")
    {'image/png': ...Turns in a round...From 50 rounds...
    """
    whole, name = getattr(ax, "figure", None), _checked(name)
    if whole is None:
        raise RummyError(f"figure takes Matplotlib axes or a figure first, not {quoted(type(ax).__name__)}.")
    title = _lay_out(whole, title)
    about: dict[str, Any] = {"name": name, "title": " ".join(title.split()), "drawn": drawn(whole)}
    about["explanations"] = explain_figure(whole)
    image = {"image/png": base64.b64encode(as_png(whole)).decode(), "text/plain": about["title"]}
    display(image, raw=True, metadata={"rummy": about, "image/png": {"width": round(whole.get_figwidth() * 115)}})
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close(whole)  # or the end of the cell would show it again
    plotted = [each for axes in whole.axes for each in DRAWN.get(axes, [])]
    if numbers is not None:
        _keep(_flat(numbers), name, of, caption=True)
    elif len(plotted) == 1 and (of or metadata(plotted[0])):
        _unasked[name] = uuid4().hex
        _keep(_flat(plotted[0]), name, of, caption=True, display_id=_unasked[name])


def _heading(numbers: pd.DataFrame, key: Any) -> str:
    return "" if key == "measure" else worded(str(heading(numbers, key)).replace("_", " "))


def _caption(numbers: pd.DataFrame, keys: list[Any]) -> str:
    """Return a line that states the keys that have one value, as these get no column of their own."""
    parts = []
    for key in keys:
        name, value = _heading(numbers, key), label(numbers, key, numbers[key].iloc[0])
        parts.append(f"{name}: {value}" if name else value)
    return f"*{plain('; '.join(parts))}*\n\n" if parts else ""


def _estimates(numbers: pd.DataFrame, name: str, columns: str | None, style: str | Mapping[Any, str] | None) -> str:
    """Return a table of estimates as Markdown, with a column for each value of ``columns``."""
    keys = [key for key in numbers if key not in FIELDS]
    if columns is not None and columns not in keys:
        raise RummyError(f"The table has no column {quoted(columns)}. {nearest(str(columns), map(str, keys))}")
    if columns is None and metadata(numbers) and "measure" in keys[1:] and numbers["measure"].nunique() == 1:
        columns = "measure"
    constant = [key for key in keys[1:] if key != columns and numbers[key].nunique(dropna=False) == 1]
    keys = [key for key in keys if key != columns and key not in constant]
    if style is None:
        style = {measure: style_of(numbers, measure) for measure in set(numbers.get("measure", []))}
    top_label = series_label if metadata(numbers) else label
    cells: dict[tuple[str, ...], dict[str, str]] = {}
    for row in numbers.to_dict("records"):
        top = top_label(numbers, columns, row[columns]) if columns else worded("value")
        line = cells.setdefault(tuple(label(numbers, key, row[key]) for key in keys), {})
        if top in line:
            raise RummyError(f"Two rows of {name} have the same keys. Add a column that tells them apart.")
        spec = style if isinstance(style, str) else style.get(row.get("measure"), "")
        line[top] = typeset(format(Estimate(*(row[field] for field in FIELDS)), spec))
    tops = list(dict.fromkeys(top for line in cells.values() for top in line))
    body = ([*key, *(line.get(top, "") for top in tops)] for key, line in cells.items())
    return _caption(numbers, constant) + markdown_table([*(_heading(numbers, key) for key in keys), *tops], body)


def table(
    numbers: pd.DataFrame,
    name: str,
    columns: str | None = None,
    style: str | Mapping[Any, str] | None = None,
    of: str | None = None,
) -> None:
    """Show any DataFrame, and keep it as ``name.csv``.

    In a table of estimates each is written with its interval, and a key that has one value is stated above the table.

    Args:
        numbers: The table.
        name: The name of the file.
        columns: The key whose values each get a column of their own.
        style: The format of an ``Estimate``, or one for each measure. A sweep's result knows this itself.
        of: What the sample counts, such as ``"racks"``, or ``"exact"``. A sweep's result knows this too.

    Raises:
        RummyError: If ``numbers`` is no table or lacks ``columns``, or if two estimates would share a cell.

    >>> table(pd.DataFrame({"players": [3, 4]}), "sizes")
    {'text/markdown': '| players |...
    """
    if not isinstance(numbers, pd.DataFrame | pd.Series):
        raise RummyError(f"table takes a DataFrame first, not {quoted(type(numbers).__name__)}.")
    numbers, name = _flat(numbers), _checked(name)
    if set(FIELDS) <= set(numbers):
        markdown = _estimates(numbers, name, columns, style)
        explained = explain_table(numbers)
    else:
        markdown = table_bundle(numbers)["text/markdown"]
        explained = []
    if name in _unasked:
        update_display({"text/plain": ""}, raw=True, metadata={"rummy": {}}, display_id=_unasked.pop(name))
    _keep(numbers, name, of, markdown, explanations=explained)


def _write_beside(name: str, content: str) -> Path:
    """Write ``name.yml`` in the working folder, or ``name-v2.yml`` and so on if a file of other content is there."""
    for version in count(1):
        path = Path(f"{name}.yml" if version == 1 else f"{name}-v{version}.yml")
        if not os.path.lexists(path):
            write_text(path, content)
        if path.is_file() and path.read_bytes() == content.encode():
            break
    return path


def rule_file(rules: RulesLike, name: str) -> None:
    """Keep a rule set as ``name.yml`` in the report's folder, and link to it. ``--rules`` takes that file.

    Outside a report, as in JupyterLab, the file goes into the working folder, and never replaces one that is there.

    Args:
        rules: As ``load_rules`` takes them.
        name: The name of the file, and of the rules in it.

    Raises:
        RummyError: If the rules cannot be read, or ``name`` cannot name a file.

    >>> rule_file(rummy.load_rules("hula", jokers=2), "ours")
    {'text/markdown': 'Rule file: [ours.yml](ours.yml)', ...jokers: 2...
    """
    content = as_yaml(replace(load_rules(rules), name=_checked(name)))
    words = text("Rule file:")
    if "RUMMY_IN_REPORT" not in os.environ:  # a report's export writes the file and the link
        path = _write_beside(name, content)
        words += f" [{plain(path.name)}]({path.name})"
    show(words, {"application/yaml": content}, name=name)
