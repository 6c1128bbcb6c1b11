import random
from math import comb

import numpy as np
import pytest

import rummy
from rummy.experiments import racks as racks_module
from rummy.rummikub.counting import stuck
from tests.helpers import transcripts
from tests.naive.racks import best_openings, count_below


@pytest.mark.parametrize(
    ("points", "question", "favourable", "total"),
    [
        (30, {}, 52_601_200_562_652_394, 105_710_363_656_182_600),
        (31, {}, 47_798_152_270_626_340, 105_710_363_656_182_600),
        (30, {"jokers_held": 0}, 27_740_486_297_556_320, 79_515_468_511_191_440),
        (30, {"jokers_held": 1}, 23_132_134_221_902_464, 24_466_298_003_443_520),
        (30, {"jokers_held": 2}, 1_728_580_043_193_610, 1_728_597_141_547_640),
        (30, {"cards": 18}, 73_234_534_369_847_119_710, 96_526_516_719_523_167_550),
    ],
)
def test_the_reference_counts(points, question, favourable, total):
    odds = rummy.opening_odds(rummy.load_rules("rummikub", opening_points=points), **question)
    assert (odds.favourable, odds.total, odds.exact) == (favourable, total, True)
    assert odds.low == odds.probability == odds.high == favourable / total


def test_the_reference_waits():
    wait = rummy.opening_wait("rummikub")
    assert wait.exact and wait.mean.value == pytest.approx(2.489289050, abs=1e-9)
    by_jokers = [rummy.opening_wait("rummikub", jokers) for jokers in range(3)]
    assert [each.largest for each in [wait, *by_jokers]] == [59, 59, 45, 27]
    assert sum(each.mean.value * each.mean.n for each in by_jokers) / wait.mean.n == pytest.approx(wait.mean.value)
    assert wait.within(4).value == rummy.opening_odds("rummikub", 18).probability and wait.within(90).value == 1


@pytest.mark.parametrize(("copies", "highest"), [(1, 5), (2, 3)])
def test_the_counts_are_those_of_trying_every_rack_of_a_small_box(copies, highest):
    best = best_openings(copies, highest)
    for points in 1, 4, 7, 12, 17, 22, 26, 30, stuck.MOST_POINTS:
        assert stuck.count_stuck(points, copies, highest) == count_below(best, points)


@pytest.mark.parametrize(
    ("changes", "jokers"),
    [
        ({}, None),
        ({}, 0),
        ({"joker_may_open": False}, 1),
        ({"opening_points": 0, "rack_size": 7}, None),
        ({"copies": 1, "jokers": 1, "opening_points": 35, "rack_size": 9}, 1),
        ({"copies": 1, "jokers": 0, "rack_size": 12}, None),
    ],
)
def test_a_sample_agrees_with_the_count(monkeypatch, changes, jokers):
    rules = rummy.load_rules("rummikub", **changes)
    odds, counted = rummy.opening_odds(rules, jokers_held=jokers), rummy.opening_wait(rules, jokers)
    sample = rummy.opening_odds(rules, jokers_held=jokers, samples=50_000)
    monkeypatch.setattr(racks_module, "can_count", lambda _: False)
    sampled = rummy.opening_wait(rules, jokers, racks=50_000)
    assert odds.exact and counted.exact and not sample.exact and not sampled.exact
    assert (sample.estimate, odds.estimate) == (sampled.within(0), counted.within(0))
    for ours, theirs in (sampled.mean, counted.mean), *((sampled.within(n), counted.within(n)) for n in (0, 3)):
        assert abs(ours.value - theirs.value) < ours.high - ours.low
    assert sampled.largest <= counted.largest


def test_any_set_opens_when_no_points_are_needed():
    rules = rummy.load_rules("rummikub", opening_points=0, joker_may_open=False)
    runs, groups = 4 * 11, 13 * 4
    assert [rummy.opening_odds(rules, size).favourable for size in (0, 2, 3, 106)] == [0, 0, (runs + groups) * 2**3, 1]
    assert rummy.opening_odds(rules, 50).total == comb(106, 50)
    assert rummy.opening_wait(rummy.load_rules(rules, joker_may_open=True), 2).largest is None


@pytest.mark.parametrize("change", [{"copies": 3}, {"jokers": 3}, {"opening_points": 36}, {"one_after_thirteen": True}])
def test_what_cannot_be_counted_is_sampled(monkeypatch, change):
    monkeypatch.setattr("rummy.experiments.odds.DEFAULT_SAMPLES", 500)
    rules = rummy.load_rules("rummikub", **change)
    odds, wait = rummy.opening_odds(rules), rummy.opening_wait(rules, racks=500)
    assert not odds.exact and not wait.exact and odds.total == 500 and odds.low < odds.high
    assert wait.largest == 13 + rummy.deal_racks(rules, 500).wait.max()


def test_a_count_and_a_sample_are_cached_apart(monkeypatch, tmp_path):
    def ask():
        return [rummy.opening_odds(rules), rummy.opening_odds(rules, samples=1000), rummy.opening_wait(rules)]

    rules = rummy.load_rules("rummikub", opening_points=9)
    monkeypatch.setenv("RUMMY_RESULTS_DIR", str(tmp_path))
    monkeypatch.setattr("rummy.experiments.odds.DEFAULT_SAMPLES", 1000)
    monkeypatch.setattr("rummy.experiments.result_cache._on", True)
    first = ask()
    monkeypatch.delattr(stuck, "count_stuck")
    assert ask() == first and [each.exact for each in first] == [True, False, True]


def test_who_has_opened_by_each_turn():
    games = rummy.simulate("hula", "random", games=200)
    found = rummy.sweep("hula", {}, "random", measures=rummy.opened_by_turn, games=200).set_index("measure").value
    turns = games.opened_turn.dropna()
    assert found[3] == pytest.approx(np.count_nonzero(turns <= 3) / 800) and 0 < found[1] < found[3]
    assert found["never"] == pytest.approx(1 - len(turns) / 800) and found["never"] > 0


@pytest.mark.parametrize("seed", range(6))
def test_the_quick_check_agrees_with_the_full_search(seed):
    points = random.Random(seed).choice([0, 6, 30, 31, 37, 39])
    rules = rummy.load_rules("rummikub-six", opening_points=points, joker_may_open=seed > 0, rack_size=7 + 2 * seed)
    racks, opens = rummy.deal_racks(rules, 20_000, 3), rummy.opening_odds(rules, samples=20_000, seed=3).favourable
    assert opens == (racks.worth >= max(points, 1)).sum() == (racks.wait == 0).sum()


def test_the_same_racks_open_in_games():
    opened = sum(game["events"][0]["do"] == "play" for game in transcripts("rummikub", "steady", 60, seed=4))
    assert rummy.opening_odds("rummikub", samples=60, seed=4).favourable == opened


@pytest.mark.parametrize("tiles", [0, 2, 70, 160])
def test_any_size_of_rack(tiles):
    rules = rummy.load_rules("rummikub-six", opening_points=100)
    assert rummy.opening_odds(rules, tiles, samples=50).probability == (tiles > 2)
