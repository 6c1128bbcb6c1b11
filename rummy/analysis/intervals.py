"""95% intervals: Wilson's for shares, and Student's for means whose unit is the deal."""

from dataclasses import dataclass
from math import inf, sqrt

import numpy as np

Z = 1.959963984540054
_SMALL_T = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}


@dataclass(frozen=True)
class Estimate:
    """A value, its 95% interval, and the number of independent games or deals behind it."""

    value: float
    low: float
    high: float
    n: int


def t_quantile(freedom: int) -> float:
    """Student's 97.5% point, by its Cornish-Fisher series."""
    if freedom < 5:
        return _SMALL_T.get(freedom, inf)
    terms = (Z**3 + Z) / 4, (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96, (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384
    return Z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def share(hits: float, trials: float) -> Estimate:
    hits, trials = float(hits), float(trials)
    if trials == 0:
        return Estimate(np.nan, np.nan, np.nan, 0)
    centre, half = hits + Z * Z / 2, Z * sqrt(hits * (trials - hits) / trials + Z * Z / 4)
    low, high = (centre - half) / (trials + Z * Z), (centre + half) / (trials + Z * Z)
    return Estimate(hits / trials, low if hits else 0.0, high if hits < trials else 1.0, round(trials))


def from_deviation(mean: float, deviation: float, n: int) -> Estimate:
    half = t_quantile(n - 1) * deviation / sqrt(n) if n > 1 else inf
    return Estimate(float(mean), float(mean - half), float(mean + half), int(n))


def moments(totals: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """What ``ratio`` needs, from each deal's total and its number of hands. Batches' moments add up."""
    x, w = totals.astype(float), counts.astype(float)
    return np.array([np.count_nonzero(w), w.sum(), x.sum(), (x * x).sum(), (x * w).sum(), (w * w).sum()])


def ratio(sums: np.ndarray) -> Estimate:
    """The mean for each hand. Hands of one deal are not independent, so the spread is taken between deals."""
    deals, hands, total, squares, products, hand_squares = sums
    if deals == 0:
        return Estimate(np.nan, np.nan, np.nan, 0)
    mean = total / hands
    residual = max(squares - 2 * mean * products + mean * mean * hand_squares, 0)
    return from_deviation(mean, sqrt(residual / max(deals - 1, 1)) * deals / hands, int(deals))


def histogram_mean(counts: np.ndarray) -> Estimate:
    """The mean of a whole number, from how often it was 0, 1, 2 and so on."""
    values, n = np.arange(len(counts)), int(counts.sum())
    if n == 0:
        return Estimate(np.nan, np.nan, np.nan, 0)
    mean = (values * counts).sum() / n
    return from_deviation(mean, sqrt(((values - mean) ** 2 * counts).sum() / max(n - 1, 1)), n)


def negated(estimate: Estimate) -> Estimate:
    return Estimate(-estimate.value, -estimate.high, -estimate.low, estimate.n)


def shifted(estimate: Estimate, by: float) -> Estimate:
    return Estimate(estimate.value + by, estimate.low + by, estimate.high + by, estimate.n)


def gap(first: Estimate, second: Estimate) -> Estimate:
    """The first less the second, from independent samples. For shares this is Newcombe's interval."""
    value = first.value - second.value
    down = np.hypot(first.value - first.low, second.high - second.value)
    up = np.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, float(value - down), float(value + up), min(first.n, second.n))
