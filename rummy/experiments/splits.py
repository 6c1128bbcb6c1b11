"""``bands``: a way to split a sweep that the result cache can recognise, as it cannot a lambda."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from math import inf

import pandas as pd

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.settings import Count, several

_START = Count(-(10**12), 10**12)


def _band_of(column: str, starts: list[int], games: pd.DataFrame) -> pd.Series:
    whole = list(games.select_dtypes("integer"))
    if column not in whole:
        raise RummyError(f"bands finds no column of whole numbers called {quoted(column)}. {nearest(column, whole)}")
    names = [str(low) if low + 1 == end else f"{low}–{end - 1}" for low, end in pairwise(starts)]
    return pd.cut(games[column], [*starts, inf], right=False, labels=[*names, f"{starts[-1]}+"])


def bands(column: str, starts: int | Iterable[int]) -> Callable[[pd.DataFrame], pd.Series]:
    """Return a function for ``sweep``'s ``by`` that sorts a column into bands. ``remember`` can keep its results.

    Args:
        column: A column of whole numbers in the games table.
        starts: The lowest value of each band. The last band has no end, and rows below the first are left out.

    Raises:
        RummyError: ``column`` is not a name, or ``starts`` are not whole numbers.

    >>> by = {"sevens": bands("sevens_dealt", [1, 2])}
    >>> rummy.sweep("hula", {}, "hoarder", baseline="steady", measures="payoff", by=by, games=100).sevens.tolist()
    ['1', '2+']
    """
    if not isinstance(column, str):
        raise RummyError(f"bands takes the name of a column first, like 'sevens_dealt', not {quoted(column)}.")
    lowest = sorted({_START.read("starts", each) for each in several(starts)})
    if not lowest:
        raise RummyError("bands needs the lowest value of each band, like [0, 3, 5].")
    return partial(_band_of, column, lowest)
