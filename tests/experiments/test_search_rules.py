"""Searching for the changes of rules that meet several goals."""

import pytest

import rummy
from rummy.simulation.matches import match_columns

FIVE = {"extends": "hula", "players": 5}
LASTING = {"exhausted": (None, 0.02)}
ASKED = {"rules": FIVE, "space": {"reshuffles": [1]}, "tables": [("steady", "exhausted")], "goals": LASTING}


@pytest.mark.parametrize("seed", range(5))
def test_on_a_small_budget_noise_in_other_goals_does_not_throw_the_cure_away(seed):
    space = {"reshuffles": [1], "score_cap": [30, 40, 50], "starter": ["next", "loser"], "seven_multiplier": [1, 3]}
    tables = [("steady", ["exhausted", "won_by_lot", "worst_round_decides"])]
    goals = LASTING | {"won_by_lot": (0.25, None), "worst_round_decides": (None, 0.3)}
    found = rummy.search_rules(FIVE | {"match_rounds": 15}, space, tables, goals, 8, seed, changes=1)
    assert found.best == ["", "reshuffles=1"] and found.best_for["exhausted"] == "reshuffles=1"


def test_changes_are_added_only_while_they_help_and_goals_may_be_at_other_tables():
    space = {"reshuffles": [1], "score_cap": [10], "hula_multiplier": [3], "hand_size": [7, 10]}
    tables = [("steady", "exhausted"), (["random", *["steady"] * 4], {"ruined": lambda matches: matches.total > 40})]
    goals = LASTING | {"ruined": (None, 0.01)}
    found = rummy.search_rules(FIVE, space, tables, goals, 100, guard=lambda values: values["exhausted"] < 0.5)
    assert found.best[2:] == ["reshuffles=1, score_cap=10"] * 2
    assert found.best_for == {"exhausted": "reshuffles=1", "ruined": "score_cap=10"}
    assert "hand_size=10" in found.unfit and "hand_size=7" not in found.tried


@pytest.mark.parametrize(("shortest", "best"), [(0, "low_hand=1000"), (10, "")])
def test_the_guard_rules_out_a_cure_by_measures_at_a_table_of_its_own(shortest, best):
    asked = ASKED | {"space": {"low_hand": [1000]}, "tables": [("beginner", "turns"), ("steady", "exhausted")]}
    assert rummy.search_rules(**asked, matches=40, guard=lambda values: values["turns"] > shortest).best[-1] == best


def test_with_nothing_to_change_todays_rules_are_best():
    found = rummy.search_rules(**ASKED | {"space": {}}, matches=5)
    assert (found.best, found.best_for, found.tried) == ([""] * 4, {"exhausted": ""}, [])


def test_it_plays_none_of_the_deals_of_a_sweep(monkeypatch):
    played = []
    monkeypatch.setattr("rummy.experiments.rule_search.check", lambda *_: None)
    monkeypatch.setattr(
        "rummy.experiments.measures.match_columns",
        lambda lineup, matches: played.append(matches) or match_columns(lineup, matches),
    )
    rummy.search_rules(**ASKED, matches=20)
    assert min(each.start for each in played) >= 10**12


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"space": {"reshufles": [1]}}, "Did you mean 'reshuffles'"),
        ({"space": {"players": [4]}}, "no rule that may change"),
        ({"space": {"starter": ["nxt"]}}, "next"),
        ({"tables": ["steady"]}, "list of"),
        ({"tables": [([], "exhausted")]}, "not a bot"),
        ({"tables": [("steady", "exhausted")] * 2}, "one name"),
        ({"goals": {"turns": (1, 2)}}, "tables' measures"),
        ({"goals": {"exhausted": 0.02}}, "lowest, highest"),
        ({"guard": 0.3}, "function"),
    ],
)
def test_bad_input_names_its_cause(arguments, reason):
    with pytest.raises(rummy.RummyError, match=reason):
        rummy.search_rules(**ASKED | arguments, matches=5)
