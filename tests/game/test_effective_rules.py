"""A master plays the same games under rules that describe the same game."""

import pytest

import rummy
from rummy.hula.master.networks import effective
from rummy.storage.transcripts import read_transcripts
from tests.helpers import FIXTURES

MOVES = ["turns", "ending", "opened_turn", "place"]


@pytest.mark.parametrize(
    ("game", "shared", "changes"),
    [
        ("hula", {}, {"score_cap": 1_000_000}),
        ("hula", {}, {"score_cap": 2000}),
        ("hula", {}, {"joker_points": 25, "joker_multiplier": 9}),
        ("hula", {"stop_below": 0}, {"stop_tie_wins": True, "failed_stop_multiplier": 5, "failed_stop_others": "hand"}),
        ("hula", {"stop_below": 0}, {"stop_below": 1}),
        ("hula", {"stop_below": 100}, {"stop_below": 150}),
        ("hula", {"special_turn": "never"}, {"low_hand": 60, "high_hand": 70}),
        ("hula", {"special_turn": "never"}, {"special_turn": "any", "low_hand": 0, "high_hand": 1000}),
        ("hula", {"special_turn": "never", "four_sevens": False}, {"special_multiplier": 20}),
        ("hula", {"thank_you": "never"}, {"thank_you_layoff": False, "thank_you_upcard": False}),
        ("hula", {"thank_you": "never", "stakes": "scores"}, {"thrower_pays": True}),
        ("hula", {"lone_seven": False}, {"lone_seven_grows": "run_or_set", "thank_you_lone_seven": False}),
        ("hula", {"seven_multiplier": 1}, {"penalty_growth": "exponential", "penalty_stacking": "largest"}),
        ("hula", {"stakes": "win"}, {"hula_multiplier": 5, "seven_multiplier": 9, "score_cap": 20}),
        ("hula", {"stakes": "places"}, {"score_cap": 20}),
        ("hula", {"players": 2}, {"reshuffles": 3}),
        ("rummikub", {"jokers": 0}, {"joker_penalty": 30}),
        ("rummikub", {"jokers": 0}, {"joker_penalty": 0, "table_joker": "locked", "joker_may_open": False}),
        ("rummikub", {"opening_points": 0}, {"opening_points": 3}),
        ("rummikub", {"stakes": "win"}, {"blocked_scoring": "difference"}),
    ],
    ids=str,
)
def test_a_rule_that_cannot_matter_changes_no_move(game, shared, changes):
    first = rummy.load_rules(game, **shared)
    size = 300 if game == "hula" else 15
    before, after = (rummy.simulate(rules, "master", size) for rules in (first, rummy.load_rules(first, **changes)))
    assert before[MOVES].equals(after[MOVES])


@pytest.mark.parametrize(
    "changes",
    [{"score_cap": 50}, {"seven_multiplier": 1}, {"stop_below": 11}, {"special_multiplier": 20}, {"low_hand": 30}],
    ids=str,
)
def test_a_rule_that_matters_is_told(changes):
    rules = rummy.load_rules("hula", **changes)
    assert effective(rules) == rules


def test_the_released_networks_are_still_told_every_rule():
    bot, rules = "master(weights=table-612f5716)", rummy.load_rules("hula", joker_points=25)
    assert not rummy.simulate("hula", bot, 50)[MOVES].equals(rummy.simulate(rules, bot, 50)[MOVES])


@pytest.mark.parametrize("file", ["weights-2.jsonl", "weights-3.jsonl"])
def test_a_seed_gives_the_games_that_it_gave(file):
    for game in read_transcripts(FIXTURES / file):
        bots = [f"master(weights={name})" for name in game["weights"]]
        assert (
            rummy.replay(game["rules"], game["game"], bots=bots, seed=game["seed"]).transcript["events"]
            == game["events"]
        )
