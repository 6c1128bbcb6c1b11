"""Estimates as words and numbers, with no more digits than their intervals bear."""

from math import floor, isfinite, isnan, log10

from rummy.analysis.intervals import Estimate, negated
from rummy.reports.language import translate

FIRM = 0.05  # the widest half-interval, as a share of the value, at which a second digit means something


def _decimals(size: float, digits: int) -> int:
    return min(max(digits - 1 - floor(log10(size)), 0), 9) if size > 1e-9 and isfinite(size) else 0


def _written(number: float, decimals: int, signed: bool = False) -> str:
    if not isfinite(number):
        return "−∞" if number < 0 else "∞"
    return f"{round(number, decimals) + 0.0:{'+' * signed},.{decimals}f}".replace("-", "−")


def _parts(estimate: Estimate, percent: bool, signed: bool = False) -> tuple[str, str, str]:
    value, low, high = (each * (100 if percent else 1) for each in (estimate.value, estimate.low, estimate.high))
    decimals = max(_decimals(abs(value), 2), 2 * bool(value)) if low == high else _decimals((high - low) / 6, 1)
    middle, *ends = (_written(each, decimals, signed) for each in (value, low, high))
    return middle + "%" * percent, ends[0], ends[1]


def rough(estimate: Estimate, percent: bool, signed: bool) -> str:
    """The value alone, for a title; its figure shows the interval."""
    if percent and estimate.value == estimate.low == 0 < estimate.high:
        return f"<{bound(estimate)}"
    value = estimate.value * (100 if percent else 1)
    return (
        "–"
        if isnan(value)
        else _written(value, _decimals(abs(value), 2 if abs(value) < 10 else 3), signed) + "%" * percent
    )


def never(games: int, language: str) -> str:
    return translate("never happened in {games} games", language).format(games=f"{games:,}")


def bound(estimate: Estimate) -> str:
    """The upper end, rounded up to two digits."""
    decimals = _decimals(estimate.high * 100, 2)
    return _written(-floor(-estimate.high * 100 * 10**decimals) / 10**decimals, decimals) + "%"


def interval(estimate: Estimate, percent: bool = False, language: str = "en", signed: bool = False) -> str:
    if isnan(estimate.value):
        return never(estimate.n, language)
    value, low, high = _parts(estimate, percent, signed)
    if estimate.low == estimate.high:
        return value
    if percent and estimate.value == estimate.low == 0:
        return translate("{never} (under {bound})", language).format(
            never=never(estimate.n, language), bound=bound(estimate)
        )
    return translate("{value} ({low} to {high})", language).format(value=value, low=low, high=high)


def rare(estimate: Estimate) -> str:
    """Two significant figures if the sample bears them, else a bound."""
    if estimate.value == 0:
        return interval(estimate, True)
    if estimate.high - estimate.value > FIRM * estimate.value:
        return f"under {bound(estimate)} (seen {round(estimate.value * estimate.n):,} times)"
    decimals = _decimals(estimate.value * 100, 2)
    value, (_, low, high) = _written(estimate.value * 100, decimals), _parts(estimate, True)
    return f"{value}% ({low} to {high})"


def verdict(change: Estimate, more: str, less: str, percent: bool, language: str) -> str:
    """``more`` or ``less`` filled with the size of the change; or, if its interval spans zero, no clear difference."""
    if isnan(change.value):
        return never(change.n, language)
    if change.low == change.high == 0:
        return translate("makes no difference in {games} deals", language).format(games=f"{change.n:,}")
    if change.low <= 0 <= change.high:
        value, low, high = _parts(change, percent, signed=True)
        template = "makes no clear difference ({low} to {high})"
    else:
        size = change if change.low > 0 else negated(change)
        (value, low, high), template = _parts(size, percent), more if change.low > 0 else less
    return translate(template, language).format(value=value.removesuffix("%"), low=low, high=high)
