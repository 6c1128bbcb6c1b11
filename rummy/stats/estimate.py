"""``Estimate``: a number with its 95% confidence interval."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from math import hypot, isnan
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.language import singular, translate
from rummy.stats import numbers
from rummy.stats.sums import Sums, wilson

if TYPE_CHECKING:
    import pandas as pd

FIELDS = ["value", "low", "high", "n"]
SHAKY = (
    "For at least one of these figures the sample is too small for its tail: a few extreme deals carry it. Its "
    "interval was widened, and may still be too narrow."
)
_VERDICTS = {
    "points": ("gains {size} points", "costs {size} points"),
    "stakes": ("gains {size} stakes", "costs {size} stakes"),
    "wins": ("gains {size} wins", "costs {size} wins"),
    "chance": ("raises it by {size} in 100", "lowers it by {size} in 100"),
}
_WARNED: dict[Any, Any] = {}  # the warnings module's record of what it has shown


class SmallSampleWarning(UserWarning):
    """Warns that the sample behind some estimates is too small for its heavy tail."""


def warn_of_small_sample(details: str = "") -> None:
    """Warn without a path or a line of source, which would only clutter a notebook."""
    warnings.warn_explicit(f"{SHAKY} Play more games.{details}", SmallSampleWarning, "<rummy>", 0, "rummy", _WARNED)


def as_numbers(name: str, values: Any) -> tuple[np.ndarray, bool]:
    """Return the values as floats, with NaN for missing ones, and whether they were booleans."""
    import pandas as pd

    column = values if isinstance(values, pd.Series) else pd.Series(values)
    column = column.convert_dtypes() if column.dtype == object else column
    is_share = pd.api.types.is_bool_dtype(column)
    if not (is_share or pd.api.types.is_numeric_dtype(column)):
        raise RummyError(f"{name} holds neither numbers nor True and False. Compare it, like games.ending == 'hula'.")
    if is_share and column.hasnans:  # leaving them out would silently answer another question
        raise RummyError(
            f"{name} is missing in some rows, as opened_turn is for a player who never opened. "
            "Say what those count as, with .fillna(False) or .fillna(True)."
        )
    return column.to_numpy(float, na_value=np.nan), is_share


@dataclass(frozen=True)
class Estimate:
    """A ``value``, its 95% interval from ``low`` to ``high``, and the ``n`` independent games or deals behind it.

    In a format string, ``%`` is for a share, ``+`` shows the sign, ``about`` gives only the rounded value, and a
    format for floats applies to all three numbers:

    >>> cost, chance = Estimate(29.13, 28.68, 29.58, 25_000), Estimate.share(434, 20_000)
    >>> f"{cost}, {cost:+about}, {cost:.2f}, {chance:%}, {chance:about%}, {chance:odds}"
    '29.1 (28.7 to 29.6), +29, 29.13 (28.68 to 29.58), 2.2% (2.0 to 2.4), 2.2%, about 1 in 46'

    It is ``shaky`` if the sample is too small for its tail; the interval is then widened on that side. Only what is
    known exactly has ``low == high``: a sample that shows no spread still gets an interval.
    It can be negated, scaled and shifted by a number. Adding or subtracting two assumes independent samples.
    """

    value: float
    low: float
    high: float
    n: int
    shaky = False  # not a dataclass field, so that an estimate unpacks into its four numbers

    @classmethod
    def of(cls, values: Any, deals: Any = None) -> "Estimate":
        """Estimate the mean of a column, or the share of True in a boolean one.

        Args:
            values: The column. Missing numbers are left out.
            deals: The independent unit of each row: ``games.game``, or ``matches.match`` for the rows of matches. If
                every row is a deal of its own, give ``range(len(values))``.

        Raises:
            RummyError: ``values`` is not one column of numbers or booleans, or ``deals`` is missing or does not match.

        >>> Estimate.of([1, 3, 5, 7], deals=[0, 0, 1, 1]).n
        2
        """
        import pandas as pd

        if np.ndim(values) != 1:
            raise RummyError(f"Estimate.of takes one column, like games.score, not {quoted(type(values).__name__)}.")
        if deals is None:
            raise RummyError(
                "Rows of one game or match are not independent. Name the unit of each, like deals=games.game or "
                "deals=matches.match. If every row is a deal of its own, give deals=range(len(values))."
            )
        if isinstance(values, pd.Series) and isinstance(deals, pd.Series) and not values.index.equals(deals.index):
            deals = deals.reindex(values.index) if deals.index.is_unique else None
            if deals is None or deals.hasnans:
                raise RummyError("values and deals have different rows. Take both from the same table.")
        column, is_share = as_numbers("This column", values)
        present = ~np.isnan(column)
        if np.shape(deals) != column.shape:
            raise RummyError(f"deals needs one entry for each of the {len(column):,} values, like deals=games.game.")
        codes = pd.factorize(pd.Series(deals), use_na_sentinel=False)[0][present]
        return from_sums(Sums.of(np.bincount(codes, column[present]), np.bincount(codes), is_share))

    @classmethod
    def share(cls, hits: int, trials: int) -> "Estimate":
        """Estimate a probability from ``hits`` in ``trials`` independent trials, with Wilson's interval."""
        if not 0 <= hits <= trials or not trials:
            raise RummyError(f"A share needs from 0 to all of its trials, and some trials; not {hits} of {trials}.")
        return cls(hits / trials, *wilson(hits / trials, trials), int(trials))

    @classmethod
    def at(cls, table: "pd.DataFrame | pd.Series", /, **keys: Any) -> "Estimate":
        """Return the estimate in one row of a table.

        Args:
            table: A table as ``sweep`` returns it, or one of its rows.
            **keys: Values of the table's columns that pick the row.

        Raises:
            RummyError: A column is unknown, or the keys do not pick exactly one row.
        """
        if not hasattr(table, "iloc"):
            raise RummyError(f"Estimate.at takes a table as sweep returns it, or one row, not {quoted(table)}.")
        rows = table.to_frame().T if table.ndim == 1 else table.reset_index() if any(table.index.names) else table
        for key in [*keys, *FIELDS]:
            if key not in rows:
                raise RummyError(f"The table has no column {quoted(key)}. {nearest(key, map(str, rows.columns))}")
        for key, wanted in keys.items():
            if not (rows[key] == wanted).any():
                raise RummyError(
                    f"No row has {key}={quoted(wanted)}. There are: {quoted(list(dict.fromkeys(rows[key])))}."
                )
            rows = rows[rows[key] == wanted]
        if len(rows) != 1:
            loose = [str(key) for key in rows if key not in FIELDS and rows[key].nunique() > 1]
            raise RummyError(f"{len(rows)} rows fit, not one. Name a value of {' and '.join(loose) or 'a column'} too.")
        value, low, high, n = rows[FIELDS].iloc[0]
        return marked(cls(float(value), float(low), float(high), int(n)), [value, low, high] in shaky_numbers(table))

    @staticmethod
    def table(estimates: Mapping[Any, "Estimate"], *names: str) -> "pd.DataFrame":
        """Return the estimates as a table like ``sweep``'s, with their keys (or key tuples) in columns ``names``."""
        import pandas as pd

        for name in set(names) & set(FIELDS):
            raise RummyError(f"Every estimate has a column {name!r} already. Give the keys another name.")
        rows = [(*(key if len(names) > 1 else [key]), *astuple(each)) for key, each in estimates.items()]
        table = pd.DataFrame(rows, columns=[*(names or ["measure"]), *FIELDS])
        mark_rows(table, [each.shaky for each in estimates.values()])
        return table

    @property
    def sign(self) -> int:
        """1 or -1 if the whole interval is above or below zero, and 0 if it is too close to call."""
        return int(self.low > 0) - int(self.high < 0)

    def verdict(self, unit: str) -> str:
        """Describe a gain in words: "gains 2.8 points", "costs 29 points" or "is too close to call".

        Args:
            unit: The rules' ``unit``, or ``"chance"`` for a change in a share: "raises it by 14 in 100".

        Raises:
            RummyError: The unit is unknown.
        """
        if unit not in _VERDICTS:
            raise RummyError(f"There is no unit {quoted(unit)}. {nearest(str(unit), _VERDICTS)}")
        if not self.sign:
            return translate("changes nothing" if self.low == self.high else "is too close to call")
        size = self * self.sign * (100 if unit == "chance" else 1)
        return singular(translate(_VERDICTS[unit][self.sign < 0]).format(size=f"{size:about}"))

    def __neg__(self) -> "Estimate":
        return self * -1

    def __mul__(self, factor: float) -> "Estimate":
        if not isinstance(factor, Real):
            return NotImplemented
        low, high = sorted([self.low * factor + 0.0, self.high * factor + 0.0])
        return marked(Estimate(self.value * factor + 0.0, low, high, self.n), self.shaky)

    __rmul__ = __mul__

    def __add__(self, other: "Estimate | float") -> "Estimate":
        """Add a number or an independent estimate. For two shares, this gives Newcombe's interval."""
        if not isinstance(other, Estimate):
            return marked(Estimate(self.value + other, self.low + other, self.high + other, self.n), self.shaky)
        value = self.value + other.value
        down = hypot(self.value - self.low, other.value - other.low)
        up = hypot(self.high - self.value, other.high - other.value)
        return marked(Estimate(value, value - down, value + up, min(self.n, other.n)), self.shaky or other.shaky)

    def __sub__(self, other: "Estimate | float") -> "Estimate":
        return self + -other

    def __format__(self, spec: str) -> str:
        signed, percent = spec.startswith("+"), spec.endswith("%")
        style, scaled = spec.removeprefix("+").removesuffix("%"), self * (100 if percent else 1)
        if isnan(self.value):
            return numbers.MISSING
        if style == "odds":
            return numbers.odds(self.value, self.low, self.high)
        if style not in ("", "about"):
            value, low, high = (format(each, spec) for each in (self.value, self.low, self.high))
            return translate("{value} ({low} to {high})").format(value=value, low=low, high=high)
        if percent and self.value == self.low == 0 < self.high:
            return numbers.under(scaled.high)
        if style == "about":
            width = 2 * min(scaled.value - scaled.low, scaled.high - scaled.value)
            return (numbers.about_percent if percent else numbers.about)(scaled.value, width, signed)
        return numbers.with_interval(scaled.value, scaled.low, scaled.high, "%" if percent else "", signed)

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(f"{self}, n = {self.n:,}")

    def __str__(self) -> str:
        return format(self)


def marked(estimate: Estimate, shaky: bool) -> Estimate:
    """Flag a new estimate as ``shaky`` if it is, and return it."""
    if shaky:
        object.__setattr__(estimate, "shaky", True)
    return estimate


def mark_rows(table: "pd.DataFrame", shaky: Sequence[bool]) -> None:
    """Record in ``attrs`` which rows are shaky. Their numbers are kept too, since a sort may give them other labels."""
    if any(shaky):
        rows = table.loc[list(shaky)]
        table.attrs["shaky"] = rows.index.tolist()
        table.attrs["shaky_numbers"] = rows[["value", "low", "high"]].to_numpy().tolist()


def shaky_numbers(table: "pd.DataFrame | pd.Series") -> list[list[float]]:
    """Return the value, low and high of each row that ``mark_rows`` recorded."""
    return list(table.attrs.get("shaky_numbers", []))


def from_sums(sums: Sums) -> Estimate:
    """Return the mean or the share that these sums add up to."""
    return marked(Estimate(*sums.interval()), bool(sums.tail))
