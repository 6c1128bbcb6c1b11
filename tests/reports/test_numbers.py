import math

import pytest

from rummy.analysis.intervals import Estimate, share
from rummy.reports.numbers import interval, rare, rough, verdict


@pytest.mark.parametrize(
    ("estimate", "percent", "text"),
    [
        (Estimate(29.13, 28.68, 29.58, 9), False, "29.1 (28.7 to 29.6)"),
        (share(0, 1000), True, "never happened in 1,000 games (under 0.39%)"),
        (share(10**6, 10**6), True, "100.00000% (99.99962 to 100.00000)"),
        (Estimate(math.nan, math.nan, math.nan, 50), False, "never happened in 50 games"),
        (Estimate(0.537356, 0.537356, 0.537356, 9), True, "53.74%"),
        (Estimate(3, -math.inf, math.inf, 1), False, "3 (−∞ to ∞)"),
    ],
)
def test_an_estimate_in_words(estimate, percent, text):
    assert interval(estimate, percent) == text


def test_a_verdict_follows_the_interval():
    said = [
        verdict(Estimate(value, value - 1, value + 1, 9), "up {value}", "down {value}", False, "en")
        for value in (2, -2, 0.5)
    ]
    assert said == ["up 2.0", "down 2.0", "makes no clear difference (−0.5 to +1.5)"]


def test_a_rare_event_gets_two_figures_or_a_bound():
    assert rare(share(4945, 5_000_000)).startswith("0.099% (")
    assert rare(share(50, 10_000_000)) == "under 0.00066% (seen 50 times)"
    assert rough(share(0, 1000), True, False) == "<0.39%"
