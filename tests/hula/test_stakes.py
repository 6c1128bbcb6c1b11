"""Payoffs and places."""

import random

import numpy as np
import pytest

import rummy
from rummy.hula.engine import state as names
from rummy.hula.engine.scoring import end_round, settle
from rummy.hula.migration import recover
from rummy.hula.rounds import replay
from rummy.hula.text.notation import pick, read_places
from rummy.rules.definitions import as_numbers
from rummy.simulation.lineup import Lineup
from tests.helpers import random_rules, seeds, transcripts
from tests.naive.hula import LATER_KEYS, Referee

BOTS = ["random", "beginner", "steady(stop=always)", "counter", "hoarder(give_up=4)"]
STAKES = ["table", "win", "scores", "differences", "places"]


def ended(ending, hands, registered, taken_from=None, **changes):
    """A round that seat 0 ends."""
    state = np.zeros(1, names.STATE)[0]
    state.public["rules"] = as_numbers(rummy.load_rules("hula", **changes))
    state.hands[:4] = [pick(read_places(hand), -1, "") for hand in hands]
    state.public.opened_turn[:4] = registered
    state.public.thanked = 0 if taken_from is None else 1 << taken_from
    end_round(state, ending)
    settle(state)
    return state


def played(rules, bots, games, seed=1):
    rows = Lineup.of(rules, bots, seed).play(range(games))
    return {name: rows[name] for name in rows.dtype.names}


@pytest.mark.parametrize(
    ("changes", "payoffs"),
    [
        ({}, [35, 77 / 3, 11, -215 / 3]),
        ({"stakes": "win"}, [1, 0, 0, 0]),
        ({"stakes": "scores"}, [105, -7, -18, -80]),
        ({"stakes": "places"}, [11, -1, -4, -6]),
        ({"stakes": "places", "thrower_pays": True}, [11, 0, 0, -11]),
    ],
)
def test_the_reference_round(changes, payoffs):
    state = ended(names.OUT, ["", "3S 4D", "7H 2C", "AS 2S 4C 5D 6H 9C KD"], [1, 1, 1, 0], taken_from=3, **changes)
    assert state.payoffs[:4].tolist() == payoffs
    assert state.scores[:4].tolist() == [0, 7, 18, 80] and state.places[:4].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(("stakes", "payoffs"), [("scores", [75, -7, -18, -50]), ("places", [11, -1, -4, -6])])
def test_the_reference_round_under_a_cap(stakes, payoffs):
    hands = ["", "3S 4D", "7H 2C", "AS 2S 4C 5D 6H 9C KD"]
    state = ended(names.OUT, hands, [1, 1, 1, 0], stakes=stakes, score_cap=50)
    assert (state.scores[:4].tolist(), state.payoffs[:4].tolist()) == ([0, 7, 18, 50], payoffs)


@pytest.mark.parametrize(
    ("changes", "scores", "payoffs"),
    [
        ({"stakes": "places"}, [168, 0, 0, 0], [-30, 15, 15, 0]),
        ({"stakes": "places", "failed_stop_others": "hand"}, [168, 3, 3, 28], [-18, 11, 11, -4]),
        ({"stakes": "scores", "failed_stop_caller": "own_hand"}, [48, 0, 0, 0], [-48, 24, 24, 0]),
        ({"stakes": "differences", "failed_stop_others": "hand"}, [168, 3, 3, 28], [-165, 95, 95, -25]),
        ({"stakes": "win"}, [168, 0, 0, 0], [0, 0.5, 0.5, 0]),
    ],
)
def test_a_failed_stop_worked_out_on_paper(changes, scores, payoffs):
    state = ended(names.STOP, ["7S AS", "3H", "3D", "KC AC"], [1, 1, 1, 0], failed_stop_multiplier=3, **changes)
    assert state.payoffs[:4].tolist() == payoffs
    assert state.scores[:4].tolist() == scores and state.places[:4].tolist() == [4, 1, 1, 3]


@pytest.mark.parametrize("seed", seeds(60, quick=24))
def test_payoffs_and_places_agree_with_the_referee_in_play_and_in_replay(seed):
    stakes = STAKES[min(seed % 6, 4)]
    pays = stakes not in ("table", "win") and seed % 4 < 3
    rules = rummy.load_rules(random_rules("hula", seed), stakes=stakes, thrower_pays=pays)
    bots = random.Random(seed).choices(BOTS, k=rules.players)
    columns = {name: column.reshape(30, -1).tolist() for name, column in played(rules, bots, 30, seed).items()}
    for game, story in enumerate(transcripts(rules, bots, 30, seed)):
        referee = Referee(story)
        assert (columns["payoff"][game], columns["place"][game]) == (referee.payoffs(), referee.places())
        if game < 5:
            *_, last = replay.replay(rules, story)
            assert last.outcome.payoffs == referee.payoffs()


def test_nobody_pays_for_the_first_upcard():
    rules = rummy.load_rules("hula-places", hand_size=5, jokers=2)
    stories = [each for each in transcripts(rules, "steady", 1500) if each["events"][0]["do"] == "take"]
    at_once = [each for each in stories if {event["seat"] for event in each["events"]} == {0}]
    assert at_once
    for story in at_once:
        *_, last = replay.replay(rules, story)
        assert max(last.outcome.payoffs[1:]) < 0


@pytest.mark.parametrize("stakes", STAKES[1:])
def test_stakes_change_no_play(stakes):
    bots = ["expert(effort=30)", "charted", "counter", "hoarder"]
    rules = rummy.load_rules("hula", stakes=stakes, thrower_pays=stakes != "win")
    assert (played(rules, bots, 40)["score"] == played("hula", bots, 40)["score"]).all()


@pytest.mark.parametrize("seed", range(30))
def test_an_old_run_gets_its_payoffs_and_places(seed):
    rules = rummy.load_rules(random_rules("hula", seed), **LATER_KEYS)
    columns = played(rules, random.Random(seed).choices(BOTS, k=rules.players), 3000, seed)
    payoffs, places = columns.pop("payoff"), columns.pop("place")
    found = recover(rules, columns)
    known = ~np.isnan(found["place"])
    assert (found["payoff"] == payoffs).all() and (found["place"][known] == places[known]).all()
    assert known.all() or (rules.thank_you, rules.failed_stop_others) == ("anyone", "hand")
    assert known.mean() > 0.99


def test_places_are_missing_when_either_of_two_could_have_called():
    columns = {
        **{"score": [0, 16, 16], "hand_sum": [0, 8, 8], "won": [True, False, False], "opened_turn": [1, 0, 0]},
        **{"ending": [names.FAILED_STOP] * 3, "turns": [5] * 3, "sevens_left": [0] * 3, "jokers_left": [1, 0, 0]},
    }
    for thank_you, places in ("anyone", [1, np.nan, np.nan]), ("next_player", [1, 3, 2]):
        rules = rummy.load_rules("hula-jokers", players=3, failed_stop_others="hand", thank_you=thank_you)
        np.testing.assert_array_equal(recover(rules, columns)["place"], places)


def test_under_a_cap_the_parts_of_a_score_are_not_blamed_on_the_ending():
    games = rummy.simulate(rummy.load_rules("hula", score_cap=40), "hoarder", 200)
    parts = rummy.hula.score_parts(games)[games.ending == "out"]
    assert games.score.max() == 40 and np.allclose(parts.by_ending, 0) and parts.seven_penalty.max() > 0
