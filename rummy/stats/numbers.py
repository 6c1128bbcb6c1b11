"""How numbers are written: with no more digits than their intervals bear."""

from math import ceil, floor, isfinite, log10

from rummy.core.language import translate

MISSING = "n/a"


def decimals_for(size: float, digits: int) -> int:
    """The decimal place of the last of so many significant digits; negative for tens, hundreds and so on."""
    return min(digits - 1 - floor(log10(size)), 9) if size > 1e-9 and isfinite(size) else 0


def written(number: float, decimals: int, signed: bool = False) -> str:
    if not isfinite(number):
        return "-inf" if number < 0 else "inf"
    rounded = round(number, decimals) + 0.0
    sign = "+" if signed and rounded != 0 else ""
    return f"{rounded:{sign},.{max(decimals, 0)}f}"


def typeset(number: str) -> str:
    """Give a formatted number the signs of a page or a figure. Plain text keeps to ASCII, which any terminal has."""
    return "–" if number == MISSING else number.replace("-", "−").replace("inf", "∞")


def with_interval(value: float, low: float, high: float, unit: str, signed: bool) -> str:
    if low == high:
        return written(value, max(decimals_for(abs(value), 2), 2 * (value != round(value))), signed) + unit
    decimals = max(decimals_for((high - low) / 4, 1), 0)
    middle, *ends = (written(each, decimals, signed) for each in (value, low, high))
    return translate("{value} ({low} to {high})").format(value=middle + unit, low=ends[0], high=ends[1])


def about(value: float, width: float, signed: bool = False) -> str:
    """Two digits, as one would say it; one, if the interval is half as wide as the value; none that is all noise."""
    most = decimals_for(abs(value), 2)
    decimals = most - (width > abs(value) / 2)
    decimals = min(decimals, max(decimals_for(width / 4, 1), 0)) if width > abs(value) else decimals
    while decimals < most and abs(round(value, decimals) - value) > width / 5:  # it must stay well inside the interval
        decimals += 1
    return written(value, decimals, signed)


def about_percent(value: float, width: float, signed: bool = False) -> str:
    """A share short of certainty is never rounded up to it."""
    if 99.5 <= value < 100:
        return written(value, decimals_for(100 - value, 1), signed) + "%"
    return (written(value, 0, signed) if abs(value) >= 10 else about(value, width, signed)) + "%"


def under(percent: float) -> str:
    """An upper bound, rounded up to two digits."""
    decimals = decimals_for(percent, 2)
    return translate("under {bound}%").format(bound=written(ceil(percent * 10**decimals) / 10**decimals, decimals))


def odds(share: float, low: float, high: float) -> str:
    if share == 0:
        decimals = decimals_for(1 / high, 2) if high else 0
        rarest = written(floor(10**decimals / high) / 10**decimals, min(decimals, 0)) if high else ""
        return translate("fewer than 1 in {many}").format(many=rarest) if high else translate("none")
    if share > 0.2:
        return translate("about {few} in 100").format(few=about_percent(100 * share, 0).removesuffix("%"))
    many = 1 / share
    return translate("about 1 in {many}").format(
        many=about(many, many * (high - low) / share) if many >= 10 else round(many)
    )
