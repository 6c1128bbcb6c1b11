import random

import pytest

import rummy
from tests.helpers import transcripts


def test_the_reference_values():
    assert rummy.opening_odds("rummikub", samples=2e6).probability == pytest.approx(0.497, abs=0.0015)
    assert rummy.opening_odds("rummikub", 18, samples=2e6).probability == pytest.approx(0.758, abs=0.0015)
    assert rummy.deal_racks("rummikub", 800_000, 3).wait.mean() == pytest.approx(2.49, abs=0.015)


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
