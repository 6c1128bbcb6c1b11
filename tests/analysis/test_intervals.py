import numpy as np
import pytest

import rummy
from rummy.analysis.intervals import gap, moments, ratio, share, t_quantile


def test_known_values():
    assert [round(t_quantile(freedom), 2) for freedom in (1, 5, 10, 1000)] == [12.71, 2.57, 2.23, 1.96]
    wilson = share(81, 263)  # the worked example in Newcombe (1998)
    assert (round(wilson.low, 4), round(wilson.high, 4)) == (0.2553, 0.3662)
    assert share(0, 10**6).high == pytest.approx(3.84e-6, rel=0.001)


def covered(estimates, truth):
    return np.mean([each.low <= truth <= each.high for each in estimates])


def test_shares_and_their_gaps_cover_the_truth():
    chance = np.random.default_rng(1)
    first, second = ([share(hits, 400) for hits in chance.binomial(400, p, 3000)] for p in (0.3, 0.05))
    assert covered(first, 0.3) == pytest.approx(0.95, abs=0.015)
    assert covered(map(gap, first, second), 0.25) == pytest.approx(0.95, abs=0.015)


def test_hands_of_one_deal_count_as_one():
    chance = np.random.default_rng(2)
    counts = chance.integers(0, 5, (2000, 200))
    estimates = [ratio(moments(count * chance.normal(3, 1, 200), count)) for count in counts]
    assert covered(estimates, 3) == pytest.approx(0.95, abs=0.015)


def test_a_comparison_covers_the_truth():
    truth = rummy.compare("hula", "hoarder(give_up=1)", "steady", games=200_000, seed=1000).difference
    found = [rummy.compare("hula", "hoarder(give_up=1)", "steady", games=400, seed=seed) for seed in range(300)]
    assert covered(found, truth) == pytest.approx(0.95, abs=0.035)
