import math

import pytest

from rummy import Estimate
from rummy.stats.numbers import typeset

COST = Estimate(29.13, 28.68, 29.58, 9)


@pytest.mark.parametrize(
    ("estimate", "spec", "text"),
    [
        (COST, "", "29.1 (28.7 to 29.6)"),
        (-COST, "+about", "-29"),
        (COST, ".2f", "29.13 (28.68 to 29.58)"),
        (Estimate(12.746, 12.723, 12.769, 9), "about", "13"),
        (Estimate(1221, 1184, 1261, 9), "about", "1,200"),
        (Estimate(0.001, -1.5, 1.5, 9), "+about", "0.0"),
        (Estimate(14.9, 11.1, 18.7, 9), "about", "15"),
        (Estimate(0.3, 0.01, 8, 9), "about", "0.3"),
        (Estimate.share(0, 1000), "%", "under 0.39%"),
        (Estimate.share(0, 1000), "odds", "fewer than 1 in 260"),
        (Estimate.share(4339, 200_000), "odds", "about 1 in 46"),
        (Estimate.share(4820, 5000), "odds", "about 96 in 100"),
        (Estimate.share(9996, 10_000), "about%", "99.96%"),
        (Estimate(math.nan, math.nan, math.nan, 0), "%", "n/a"),
        (Estimate(0.537356, 0.537356, 0.537356, 9), "%", "53.74%"),
        (Estimate(3, -math.inf, math.inf, 1), "", "3 (-inf to inf)"),
    ],
)
def test_an_estimate_in_words(estimate, spec, text):
    assert format(estimate, spec) == text


def test_a_verdict_follows_the_interval():
    gains = [Estimate(value, value - 0.1, value + 0.1, 9) for value in (2, -2, 0.05)] + [Estimate(0, 0, 0, 9)]
    assert [gain.sign for gain in gains] == [1, -1, 0, 0]
    said = ["gains 2.0 points", "costs 2.0 points", "is too close to call", "changes nothing"]
    assert [gain.verdict("points") for gain in gains] == said
    assert Estimate(-0.012, -0.013, -0.011, 9).verdict("wins") == "costs 0.012 wins"


def test_a_page_gets_the_signs_that_plain_text_goes_without():
    assert [typeset(text) for text in ("-29", "n/a", "3 (-inf to inf)")] == ["−29", "–", "3 (−∞ to ∞)"]
