"""Sentences that carry a computed number or verdict."""

from numbers import Number
from string import Formatter
from typing import Any

from IPython.display import display

from rummy.core.errors import RummyError
from rummy.core.language import singular, translate
from rummy.reports.markup import plain
from rummy.stats.estimate import Estimate
from rummy.stats.numbers import typeset


class _Filler(Formatter):
    def __init__(self, markdown: bool) -> None:
        self._markdown = markdown

    def format_field(self, value: Any, spec: str) -> str:
        if isinstance(value, Estimate):
            return typeset(format(value, spec))
        if isinstance(value, Number):
            return format(value, spec)
        words = str(value) if spec == "typed" else format(translate(value) if isinstance(value, str) else value, spec)
        return plain(words) if self._markdown else words


def _filled(template: str, values: dict[str, Any], markdown: bool) -> str:
    try:
        return singular(_Filler(markdown).format(translate(template), **values) if values else translate(template))
    except KeyError as error:
        raise RummyError(f"The sentence has a field {{{error.args[0]}}}. Give its value: {error.args[0]}=...") from None


def show(markdown: str, data: dict[str, str] | None = None, **about: Any) -> None:
    """``about`` is for whoever makes a report of the notebook."""
    display({"text/markdown": markdown, "text/plain": markdown, **(data or {})}, raw=True, metadata={"rummy": about})


def text(template: str, /, **values: Any) -> str:
    """Fill in a title or a label, as ``str.format`` does, in the report's language.

    Values that are text are translated too, unless the field is written ``{name:typed}``.

    >>> text("held for {turns} turns", turns=1)
    'held for 1 turn'
    """
    return _filled(template, values, False)


def say(template: str, /, **values: Any) -> None:
    """Show a paragraph of Markdown, filled in as by ``text``. Whatever the values hold stays text.

    >>> say("{games:,} games were played.", games=4000)
    {'text/markdown': '4,000 games were played.', ...}
    """
    show(_filled(template, values, True))


def answer(template: str, /, **values: Any) -> None:
    """As ``say``, and the index of the reports repeats it.

    >>> answer("The round lasts {turns} turns.", turns=12)
    {'text/markdown': 'The round lasts 12 turns.', ...}
    """
    show(_filled(template, values, True), answer=True)
