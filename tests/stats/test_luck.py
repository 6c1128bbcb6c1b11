"""Telling luck from skill, and the ratio of two means."""

from math import inf

import numpy as np
import pandas as pd
import pytest

import rummy
from rummy.stats.luck import estimate_ratio


def comparison_rows(payoffs):
    index = pd.MultiIndex.from_product(map(range, payoffs.shape[:2]), names=["game", "seat"])
    return pd.DataFrame(payoffs.reshape(-1, 2), index, ["payoff_a", "payoff_b"]).reset_index()


def test_the_matches_needed_are_those_of_a_binomial_test():
    # Luck gives 2 wins of 2 in 6.3% of records, 3 of 3 in 1.6%, 3 or more of 4 in 5.1%, and 4 or more of 5 in 1.6%.
    assert [rummy.matches_to_tell(chance, 0.25) for chance in (1, 0.93, 0.92, 0.25)] == [3, 3, 5, inf]


def test_the_split_of_the_variance_finds_known_parts_in_rows_of_any_order():
    random = np.random.default_rng(1)
    deal = random.normal(0, 2, (20_000, 2, 1))
    play = random.normal(0, 3**0.5, (20_000, 2, 2))
    rows = comparison_rows(deal + play + np.array([[1], [-1]]) * 2**0.5 + np.array([1, -1]))
    shares = rummy.variance_shares(rows.sample(frac=1, random_state=1))
    assert shares.value.tolist() == pytest.approx([0.4, 0.3, 0.2, 0.1], abs=0.01)
    assert set(shares.n) == {20_000}


def test_payoffs_that_never_vary_have_no_shares():
    assert set(rummy.variance_shares(comparison_rows(np.zeros((80, 2, 2)))).value) == {0}


def test_the_interval_of_a_ratio_covers_it_19_times_in_20_although_the_columns_and_rows_share_luck():
    random = np.random.default_rng(2)
    deals = np.arange(200).repeat(2)
    covered = []
    for _ in range(400):
        whole = random.normal(4, 4, 200)[deals]
        ratio = estimate_ratio(whole - 1 + random.normal(0, 1, 200)[deals], whole, deals)
        covered.append(ratio.low <= 0.75 <= ratio.high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)


@pytest.mark.parametrize(
    ("function", "arguments", "reason"),
    [
        (rummy.matches_to_tell, (35, 0.25), "chance"),
        (rummy.variance_shares, (None,), "rows=True"),
        (rummy.variance_shares, (comparison_rows(np.ones((79, 2, 2))),), "80 deals or more"),
        (rummy.variance_shares, (comparison_rows(np.ones((90, 2, 2)))[1:],), "every seat"),
        (estimate_ratio, ([1, 2], [1, -1], [0, 1]), "is 0"),
    ],
)
def test_bad_input_names_its_cause(function, arguments, reason):
    with pytest.raises(rummy.RummyError, match=reason):
        function(*arguments)
