"""Sentences that carry a computed number or verdict."""

import warnings
from collections.abc import Mapping, Sequence
from numbers import Number
from string import Formatter
from typing import Any, TypeAlias

import pandas as pd
from IPython.core.getipython import get_ipython
from IPython.display import display

from rummy.core.errors import RummyError, quoted
from rummy.core.language import singular, translate
from rummy.plots.labels import label, metadata
from rummy.reports.markup import plain
from rummy.stats.estimate import SHAKY, Estimate, SmallSampleWarning
from rummy.stats.numbers import typeset

Result: TypeAlias = pd.DataFrame | pd.Series


def _fact(result: Result | None, name: str) -> Any:
    """Return what a result says of a field: its one estimate, a column's one value, its unit or one of its rules."""
    if result is not None:
        record = metadata(result)
        if name == "estimate":
            return Estimate.at(result)
        if name in result:
            values = [result[name]] if result.ndim == 1 else result[name].drop_duplicates().tolist()
            if len(values) != 1:
                raise RummyError(f"The result has {len(values)} values of {name}. Pick one first, with .query(...).")
            return label(result, name, values[0]) if isinstance(values[0], str) else values[0]
        if name == "unit" and "unit" in record:
            return record["unit"]
        if name in record.get("rules", {}):
            return record["rules"][name]
    raise RummyError(f"The sentence has a field {{{name}}}. Give its value: {name}=...")


class _Filler(Formatter):
    def __init__(self, result: Result | None, markdown: bool) -> None:
        self._result, self._markdown = result, markdown

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        return kwargs[str(key)] if key in kwargs else _fact(self._result, str(key))

    def format_field(self, value: Any, spec: str) -> str:
        if isinstance(value, Estimate) and spec == "verdict":
            if "unit" not in metadata(self._result):
                raise RummyError("A verdict needs a unit. Give the sentence a result whose rows all have the same.")
            if not value.sign and value.low < value.high:  # this fits after a subject like "Hoarding"
                return translate("makes no clear difference")
            return value.verdict(metadata(self._result)["unit"])
        if isinstance(value, Estimate):
            return typeset(format(value, spec))
        if isinstance(value, Number):
            return format(value, spec)
        words = str(value) if spec == "typed" else format(translate(value) if isinstance(value, str) else value, spec)
        return plain(words) if self._markdown else words


def _filled(template: str, result: Result | None, values: dict[str, Any], markdown: bool) -> str:
    if not isinstance(result, Result | None):
        raise RummyError(f"After the sentence comes a table or a row, not {quoted(result)}. Name other values: n=3.")
    if result is None and not values:
        return singular(translate(template))
    return singular(_Filler(result, markdown).format(translate(template), **values))


def show(markdown: str, data: dict[str, str] | None = None, display_id: str | None = None, **about: Any) -> None:
    """Display Markdown, with any other ``data`` by media type. ``about`` is for whoever makes a report of it."""
    bundle = {"text/markdown": markdown, "text/plain": markdown, **(data or {})}
    display(bundle, raw=True, metadata={"rummy": about}, display_id=display_id)


class _WarningPrinter:
    """Shows the warning about a small sample as a sentence, once for each cell, and leaves others to ``usual``."""

    def __init__(self, shell: Any, usual: Any) -> None:
        self._shell, self._usual, self._noted_cell = shell, usual, None

    def __call__(self, message: Warning | str, category: type[Warning], *details: Any, **options: Any) -> None:
        if category is not SmallSampleWarning:
            self._usual(message, category, *details, **options)
        elif self._noted_cell != self._shell.execution_count:
            self._noted_cell = self._shell.execution_count
            show(f"*{translate(SHAKY)}*")


def show_small_samples() -> None:
    """In a notebook, say in a sentence that a sample is too small, without Python's path and line of source."""
    shell = get_ipython()
    if shell is not None and not isinstance(warnings.showwarning, _WarningPrinter):
        warnings.showwarning = _WarningPrinter(shell, warnings.showwarning)
        warnings.simplefilter("always", SmallSampleWarning, append=True)  # a user's own filter comes first


def text(template: str, result: Result | None = None, /, **values: Any) -> str:
    """Fill in a title or a label, as ``str.format`` does, in the report's language.

    Args:
        template: The English text. An ``Estimate`` takes its own formats, and ``{gain:verdict}`` puts it in words, in
            the result's unit. Values that are text are translated too, unless the field is written ``{name:typed}``.
        result: The table or row that the text describes. It fills the fields that are given no value: any rule that
            it was played under, ``unit``, any column that has one value, and ``estimate`` if there is one row.
        **values: The other fields.

    Raises:
        RummyError: If a field has no value, or has several in the result.

    >>> text("held for {turns} turns", turns=1)
    'held for 1 turn'
    >>> text("{players} {bot}", rummy.sweep("hula", {"bot": ["beginner"]}, games=20, measures=["turns"]))
    '4 beginners'
    """
    return _filled(template, result, values, False)


def say(template: str, result: Result | None = None, /, **values: Any) -> None:
    """Show a paragraph of Markdown. It takes the arguments of ``text``, and whatever the values hold stays text.

    >>> say("{games:,} games were played.", games=4000)
    {'text/markdown': '4,000 games were played.', ...}
    """
    show(_filled(template, result, values, True))


def answer(template: str, result: Result | None = None, /, **values: Any) -> None:
    """Show a paragraph as ``say`` does, and mark it as an answer. The first one opens the report and is in the index.

    >>> answer("The round lasts {turns} turns.", turns=12)
    {'text/markdown': 'The round lasts 12 turns.', ...}
    """
    show(_filled(template, result, values, True), answer=True)


def warn(template: str, result: Result | None = None, /, **values: Any) -> None:
    """Show a warning as ``say`` does. A report has it near the top, and ``rummy report`` prints it in the terminal.

    >>> warn("Only {deals} deals were played.", deals=12)
    {'text/markdown': 'Only 12 deals were played.', ...}
    """
    words = _filled(template, result, values, False).replace("**", "")
    show(_filled(template, result, values, True), answer=True, warning=words)
