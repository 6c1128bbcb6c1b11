"""The one aggregator. A batch of games becomes sums, batches' sums add up, and sums become a 95% interval.

The unit is the deal: its rows (the seats of a game, the replays of a deal) are not independent of each other.
"""

from collections.abc import Hashable, Iterable
from math import copysign, inf, nan, sqrt
from typing import NamedTuple

import numpy as np

Z = 1.959963984540054
_SMALL_T = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}
# When a few deals carry the spread, there are likely worse ones that the sample has not met. Both figures were chosen
# by measuring coverage on Hula scores under ordinary and under extreme penalties.
_FEW, _WIDENING = 1 / 15, 20
FEW_DIFFERED = 10  # so few deals do not show how large a difference can be
Interval = tuple[float, float, float, int]  # value, low, high, n


def t_quantile(freedom: int) -> float:
    """Return the 97.5% quantile of Student's t distribution, from its Cornish-Fisher series."""
    if freedom < 5:
        return _SMALL_T.get(freedom, inf)
    terms = (Z**3 + Z) / 4, (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96, (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384
    return Z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def wilson(share: float, trials: float) -> tuple[float, float]:
    """Return Wilson's 95% interval for a share."""
    hits = share * trials
    centre, half = hits + Z * Z / 2, Z * sqrt(hits * (1 - share) + Z * Z / 4)
    low = (centre - half) / (trials + Z * Z) if share else 0.0
    high = (centre + half) / (trials + Z * Z) if share < 1 else 1.0
    return low, high


def _dot(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.einsum("d,d->", first, second))  # BLAS would start threads


class Sums(NamedTuple):
    """Sums over the deals that have any rows, where x is a deal's total and w its number of rows."""

    deals: int = 0
    w: float = 0
    x: float = 0
    ww: float = 0
    xw: float = 0
    xx: float = 0
    y: float = 0  # y is x / w; its powers tell how heavy the tail is
    yy: float = 0
    yyy: float = 0
    yyyy: float = 0
    squares: float = 0  # of the rows that x is a difference or a mean of, if known; they tell how far a deal can move
    others: int = 0  # batches whose values were not True or False
    differed: int = 0  # for a difference, the deals in which some row's was not 0
    exact: int = 0  # batches known to have no spread, such as a bot's against itself

    @classmethod
    def of(cls, totals: np.ndarray, rows: np.ndarray | int = 1, share: bool = False) -> "Sums":
        """Return the sums of a batch, given each deal's total and its number of rows (or one number for all)."""
        x, is_share = totals.astype(float), share or totals.dtype == bool
        if isinstance(rows, int):
            total = float(x.sum())
            sums = [len(x), len(x) * rows, total, len(x) * rows * rows, total * rows, _dot(x, x)]
        else:
            w = rows.astype(float)
            sums = [int(np.count_nonzero(w)), float(w.sum()), float(x.sum()), _dot(w, w), _dot(x, w), _dot(x, x)]
        if is_share:
            return cls(*sums)  # type: ignore[arg-type]
        y = x / np.maximum(rows, 1)
        squares = y * y
        return cls(*sums)._replace(  # type: ignore[arg-type]
            y=float(y.sum()), yy=float(squares.sum()), yyy=_dot(squares, y), yyyy=_dot(squares, squares), others=1
        )

    def plus(self, other: "Sums") -> "Sums":
        return Sums(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))  # type: ignore[arg-type]

    @property
    def mean(self) -> float:
        return self.x / self.w if self.w else nan

    @property
    def _residual(self) -> float:
        residual = self.xx - 2 * self.mean * self.xw + self.mean**2 * self.ww
        return residual if residual > 1e-14 * self.xx else 0.0

    @property
    def deviation(self) -> float:
        """The standard deviation between deals, on the scale of one row."""
        return sqrt(self._residual / max(self.deals - 1, 1)) * self.deals / self.w

    @property
    def tail(self) -> float:
        """The standard errors by which to widen the interval for a heavy tail, signed by its side; usually 0."""
        n, mean = self.deals, self.y / max(self.deals, 1)
        second = self.yy - n * mean**2
        if second <= 1e-6 * self.yy:  # the higher powers would be lost in rounding
            return 0.0
        third = self.yyy - 3 * mean * self.yy + 2 * n * mean**3
        fourth = self.yyyy - 4 * mean * self.yyy + 6 * mean**2 * self.yy - 3 * n * mean**4
        # About 1/k if k deals carry the spread; a bell curve gives 3/n.
        return copysign(_WIDENING * max(round(fourth / second**2 - 3 / n, 6) - _FEW, 0), third)

    @property
    def _unseen(self) -> float:
        """How far the mean may be moved by a kind of deal that a sample with little or no spread has missed.

        Wilson's interval bounds the share of such deals, and each is taken to move by the size of a typical row.
        """
        is_thin = not self._residual or 0 < self.differed < FEW_DIFFERED
        if self.exact or not is_thin:
            return 0.0
        return wilson(0, self.deals)[1] * (sqrt(self.squares / self.w) or abs(self.mean) or 1)

    def interval(self) -> Interval:
        """Return Student's interval for a mean, or Wilson's with the effective number of trials for a share."""
        if not self.deals:
            return nan, nan, nan, 0
        mean = self.mean
        if self.others:
            if self.deals == 1:
                return mean, -inf, inf, 1
            error, reach, tail = self.deviation / sqrt(self.deals), t_quantile(self.deals - 1), self.tail
            down, up = (reach - min(tail, 0)) * error, (reach + max(tail, 0)) * error
            return mean, mean - max(down, self._unseen), mean + max(up, self._unseen), self.deals
        trials = mean * (1 - mean) * self.w**2 / self._residual if self._residual else self.deals
        return mean, *wilson(mean, trials), self.deals


SumTable = dict[Hashable, Sums]


def add_up(tables: Iterable[SumTable], total: SumTable | None = None) -> SumTable:
    """Add up tables of sums key by key, into ``total`` if it is given."""
    total = {} if total is None else total
    for table in tables:
        for key, sums in table.items():
            total[key] = total[key].plus(sums) if key in total else sums
    return total
