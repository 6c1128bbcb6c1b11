import numpy as np
import pandas as pd
import pytest

import rummy
from rummy import Estimate, RummyError
from rummy.stats.estimate import SmallSampleWarning
from rummy.stats.sums import t_quantile

HEAVY = {"penalty_growth": "exponential", "seven_multiplier": 10}


def test_known_values():
    assert [round(t_quantile(freedom), 2) for freedom in (1, 5, 10, 1000)] == [12.71, 2.57, 2.23, 1.96]
    for wilson in Estimate.share(81, 263), Estimate.of(np.arange(263) < 81, range(263)):  # from Newcombe (1998)
        assert (round(wilson.low, 4), round(wilson.high, 4)) == (0.2553, 0.3662)
    assert Estimate.share(0, 10**6).high == pytest.approx(3.84e-6, rel=0.001)
    assert Estimate.of([1, 2, 3, 4, 5], range(5)).high == pytest.approx(3 + 2.7764 * 0.5**0.5, abs=1e-4)


def covered(estimates, truth):
    return np.mean([each.low <= truth <= each.high for each in estimates])


def test_shares_and_their_gaps_cover_the_truth():
    chance = np.random.default_rng(1)
    first, second = ([Estimate.share(hits, 400) for hits in chance.binomial(400, p, 3000)] for p in (0.3, 0.05))
    assert covered(first, 0.3) == pytest.approx(0.95, abs=0.015)
    assert covered([a - b for a, b in zip(first, second, strict=True)], 0.25) == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize("share", [False, True])
def test_rows_of_one_deal_count_as_one(share):
    chance, estimates = np.random.default_rng(2), []
    for _ in range(1500):
        deals, values = np.arange(200).repeat(chance.integers(0, 5, 200)), chance.normal(0.5, 1, 200)
        estimates.append(Estimate.of((values > 0.5 if share else values)[deals], deals))
    assert covered(estimates, 0.5) == pytest.approx(0.95, abs=0.018)


def test_a_column_of_a_games_table_needs_its_deals():
    games = rummy.simulate("hula", games=300)
    late = games[games.seat > 1]
    assert Estimate.of(late.score, games.game) == Estimate.of(late.groupby("game").score.mean(), range(300))
    rounds = rummy.play_matches("hula", "steady", matches=20, by_round=True)
    bare = [games.score, pd.Series(games.score.to_numpy()), rounds.score, rounds.groupby("game").score.mean(), [1, 2]]
    for column, said in *((each, "deals=games.game") for each in bare), (games, "one column"):
        with pytest.raises(RummyError, match=said):
            Estimate.of(column)
    for column, said in (games.opened_turn <= 2, "fillna"), (games.ending, "neither numbers"):
        with pytest.raises(RummyError, match=said):
            Estimate.of(column, games.game)


def test_picking_from_a_table_says_what_is_missing():
    table = Estimate.table({(a, b): Estimate(a, 0, 9, 5) for a in (1, 2) for b in "xy"}, "turns", "kind")
    assert Estimate.at(table, turns=2, kind="y") == Estimate.at(table.iloc[-1]) == Estimate(2, 0, 9, 5)
    for keys, said in ({"turns": 5}, r"turns=5.*\[1, 2\]"), ({"turns": 1}, "kind too"), ({"turn": 1}, "'turns'"):
        with pytest.raises(RummyError, match=said):
            Estimate.at(table, **keys)


@pytest.mark.parametrize(
    "changes", [HEAVY, *({"stakes": each} for each in ("table", "win", "scores", "differences", "places"))], ids=str
)
def test_a_gain_on_500_deals_covers_the_truth_or_says_that_it_may_not(changes):
    rows = rummy.compare(rummy.load_rules("hula", **changes), "hoarder", "steady", games=40_000, rows=True).rows
    gains = rows.gain.to_numpy().reshape(-1, 4).mean(axis=1)
    found = [Estimate.of(sample, range(500)) for sample in np.random.default_rng(3).choice(gains, (1000, 500))]
    assert 0.93 <= covered(found, gains.mean()) <= (1 if changes == HEAVY else 0.97)
    assert np.mean([each.shaky for each in found]) == pytest.approx(float(changes == HEAVY), abs=0.1)


def test_every_result_says_when_its_sample_is_too_small(cli):
    rules = rummy.load_rules("hula", **HEAVY)
    found = rummy.compare(rules, "hoarder", "steady", games=500, rows=True)
    assert found.shaky and "too small for its tail" in repr(found)
    assert found.gain_low == pytest.approx(Estimate.of(found.rows.gain, found.rows.game).low)
    assert found.gain - found.gain_low > 1.5 * (found.gain_high - found.gain)
    with pytest.warns(SmallSampleWarning) as caught:
        assert rummy.sweep(rules, {}, "hoarder", baseline="steady", games=500).attrs["shaky"] == [0, 1]
    assert caught[0].filename == "<rummy>"  # so that Python prints no path and no line of source
    assert "too small" in repr(rummy.tournament(rules, ["hoarder", "steady"], games=500))
    assert "too small" in cli("simulate", "hula", "--games", 500, *(f"--set={k}={v}" for k, v in HEAVY.items()))[1]
    assert "too small" in repr(rummy.diff("hula", rules, games=2000))
    assert rummy.compare(rules, "counter", "steady", games=5000).shaky
    assert not rummy.compare("hula", "counter", "steady", games=5000).shaky
    assert "too small" not in repr(rummy.compare("hula", "hoarder", "steady", games=500))
    assert not Estimate.of(pd.Series(np.random.default_rng(1).normal(1e9, 1, 100)), range(100)).shaky


def test_a_shaky_row_stays_shaky_wherever_it_goes():
    extreme = rummy.load_rules("hula", penalty_growth="exponential", seven_multiplier=10)
    calm, wild = (
        rummy.sweep(rules, {"seven_multiplier": [rules.seven_multiplier]}, "hoarder", baseline="steady", games=500)
        for rules in (rummy.load_rules("hula"), extreme)
    )
    both = rummy.combine([calm, wild])
    assert both.attrs["shaky"] == [2, 3] and Estimate.at(wild.iloc[0]).shaky
    again = Estimate.table(
        {n: Estimate.at(both, seven_multiplier=n, measure="score") for n in (2, 10)}, "seven_multiplier"
    )
    for table in (
        both.sort_values("seven_multiplier", ascending=False, ignore_index=True).query("measure == 'score'"),
        again,
    ):
        assert [Estimate.at(table, seven_multiplier=n).shaky for n in (2, 10)] == [False, True]
