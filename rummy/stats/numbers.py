"""Format numbers with no more digits than their intervals justify."""

from math import ceil, floor, isfinite, log10

from rummy.core.language import translate

MISSING = "n/a"


def decimals_for(size: float, digits: int) -> int:
    """Return the decimal places that give ``size`` this many significant digits; negative for tens and above."""
    return min(digits - 1 - floor(log10(size)), 9) if size > 1e-9 and isfinite(size) else 0


def fixed(number: float, decimals: int, signed: bool = False) -> str:
    if not isfinite(number):
        return "-inf" if number < 0 else "inf"
    rounded = round(float(number), decimals) + 0.0  # NumPy rounds a tie otherwise than Python does
    sign = "+" if signed and rounded != 0 else ""
    return f"{rounded:{sign},.{max(decimals, 0)}f}"


def typeset(number: str) -> str:
    """Give a formatted number the signs of a page or a figure. Plain text keeps to ASCII, which any terminal has."""
    return "–" if number == MISSING else number.replace("-", "−").replace("inf", "∞")


def with_interval(value: float, low: float, high: float, unit: str, signed: bool) -> str:
    """Format a value with its interval, like ``29.1 (28.7 to 29.6)``."""
    if low == high:
        return fixed(value, max(decimals_for(abs(value), 2), 2 * (value != round(value))), signed) + unit
    decimals = max(decimals_for((high - low) / 4, 1), 0)
    middle, *ends = (fixed(each, decimals, signed) for each in (value, low, high))
    return translate("{value} ({low} to {high})").format(value=middle + unit, low=ends[0], high=ends[1])


def about(value: float, width: float, signed: bool = False) -> str:
    """Round to two significant digits, or to fewer if the interval's ``width`` is large beside the value."""
    most = decimals_for(abs(value), 2)
    decimals = most - (width > abs(value) / 2)
    decimals = min(decimals, max(decimals_for(width / 4, 1), 0)) if width > abs(value) else decimals
    while decimals < most and abs(round(value, decimals) - value) > width / 5:  # it must stay well inside the interval
        decimals += 1
    return fixed(value, decimals, signed)


def about_percent(value: float, width: float, signed: bool = False) -> str:
    """Round a percentage like ``about``, but never up to 100%."""
    if 99.5 <= value < 100:
        return fixed(value, decimals_for(100 - value, 1), signed) + "%"
    return (fixed(value, 0, signed) if abs(value) >= 10 else about(value, width, signed)) + "%"


def under(percent: float) -> str:
    """Format an upper bound, rounded up to two significant digits."""
    decimals = decimals_for(percent, 2)
    return translate("under {bound}%").format(bound=fixed(ceil(percent * 10**decimals) / 10**decimals, decimals))


def odds(share: float, low: float, high: float) -> str:
    """Format a share as odds, like ``about 1 in 46``."""
    if share == 0:
        if not high:
            return translate("none")
        decimals = decimals_for(1 / high, 2)
        rarest = fixed(floor(10**decimals / high) / 10**decimals, min(decimals, 0))
        return translate("fewer than 1 in {many}").format(many=rarest)
    if share > 0.2:
        return translate("about {few} in 100").format(few=about_percent(100 * share, 0).removesuffix("%"))
    many = 1 / share
    return translate("about 1 in {many}").format(
        many=about(many, many * (high - low) / share) if many >= 10 else round(many)
    )
