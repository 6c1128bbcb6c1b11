"""Whole games, before a referee that shares no code with the engine."""

import random
from itertools import pairwise

import pytest

import rummy
from rummy import rummikub
from rummy.rummikub.text.transcript import replay
from rummy.simulation.lineup import Lineup
from tests.helpers import other_values, random_rules, round_keys, seeds, transcripts
from tests.naive.rummikub import judge, rack_sum, referee, tiles_on

BOTS = [
    *("random", "beginner", "rearranger(sets=1)", "rearranger(sets=4)", "steady", "steady(maximise=points)"),
    *("steady(delay=5)", "steady(hold_jokers=99)", "fallible", "fallible(spill=1, nerve=9, think=40)"),
    "tactician(opening=fewest, wait_up_to=25, give_up_rack=2, give_up_pool=5, endgame=fewest)",
    "tactician(lay=fewest, keep_fourth=true, hold_jokers=9, sets=1, tiles=5)",
    "tactician(opening=points, lay=points, keep_fourth=true, delay=3, tiles=8)",
    *("master", "master(delay=2, hold_jokers=9)"),
]


@pytest.mark.parametrize("seed", seeds(50, quick=25))
def test_random_tables_under_random_rules(seed):
    rules = random_rules("rummikub", seed)
    bots = random.Random(seed).choices(BOTS, k=rules.players)
    rows = rummy.simulate(rules, bots, games=3, seed=seed).groupby("game")
    paid = Lineup.of(rules, bots, seed).play(range(3))["payoff"].reshape(3, -1)
    for transcript in transcripts(rules, bots, 3, seed):
        (positions, places, due), game = judge(transcript), rows.get_group(transcript["game"])
        *_, last = replay(rules, transcript)
        assert game.score.tolist() == transcript["scores"] and game.place.tolist() == places
        assert paid[transcript["game"]].tolist() == last.outcome.payoffs == due
        assert game.rack_sum.tolist() == [rack_sum(transcript["rules"], rack) for rack in last.hands]
        seats = [event["seat"] for *_, event in positions]
        assert set(game.turns) == {1 + sum(a != b for a, b in pairwise(seats))}
        assert game.tiles_left.tolist() == list(map(len, last.hands))


def test_every_ending_and_event_is_met_and_accepted():
    played = transcripts("rummikub-worlds", "fallible", 20) + transcripts("rummikub-international", "beginner", 10)
    positions = [position for transcript in played for position in referee(transcript)]
    assert {each["ending"] for each in played} == {"out", "blocked"}
    assert {event["do"] for *_, event in positions} == {"draw", "pass", "play", "timeout"}
    assert any(
        event["do"] == "timeout" and tiles_on(table) - tiles_on(event["table"]) for _, table, _, event in positions
    )


def first_seat_payoffs(**changes):
    """One for each game, whatever the number of players."""
    rules = rummy.load_rules("rummikub", **changes)
    bots = ["fallible(per_set=45, nerve=1)", "random", "random", "beginner(hold_jokers=99, delay=12)"] * 2
    results = Lineup.of(rules, bots[: rules.players], 1).play(range(150))
    return results["payoff"][:: rules.players].tolist()


@pytest.mark.parametrize("key", round_keys("rummikub"))
def test_every_rule_changes_the_payoffs(key):
    usual = first_seat_payoffs()
    assert first_seat_payoffs(**{key: getattr(rummy.load_rules("rummikub"), key)}) == usual
    others = other_values(rummy.load_rules("rummikub"), key)
    assert any(first_seat_payoffs(**{key: value}) != usual for value in others)


def test_stakes_change_the_payoffs_and_nothing_else():
    scores, win = (
        Lineup.of(rummy.load_rules("rummikub", stakes=stakes), "fallible", 1).play(range(50))
        for stakes in ("scores", "win")
    )
    assert [name for name in scores.dtype.names if (scores[name] != win[name]).any()] == ["payoff"]
    assert (scores["payoff"] == scores["score"]).all() and (win["payoff"] == win["won"]).all()


@pytest.mark.parametrize(
    ("penalty", "blocked_scoring", "scores"),
    [(1, "plain", [0, -1]), (1, "difference", [0, 0]), (200, "plain", [0, -200])],
)
def test_in_a_game_that_nobody_opens_equal_penalties_tie(penalty, blocked_scoring, scores):
    class Shy(rummikub.Steady):
        def should_open(self, view):
            return False

    rules = rummy.load_rules("rummikub", players=2, unopened_penalty=penalty, blocked_scoring=blocked_scoring)
    games = rummy.simulate(rules, Shy, games=5)
    assert games.score.tolist() == scores * 5 and games.place.tolist() == [1, 2] * 5
    assert set(games.groupby("game").rack_sum.sum()) == {8 * 91 + 2 * 50}


def test_skill_decides_how_often_games_block():
    def blocked(bot):
        return rummy.simulate("rummikub", bot, games=300, totals=True).endings["blocked"] / 300

    assert blocked("beginner") > 0.9 > blocked("rearranger(sets=1)") > 0.02 > blocked("steady")


def test_a_beginner_never_moves_a_tile_that_is_down():
    for transcript in transcripts(rummy.load_rules("rummikub", jokers=0), "beginner", 10):
        for _, table, _, event in referee(transcript):
            assert all(any(set(meld) <= set(after) for after in event.get("table", table)) for meld in table)


def test_delaying_and_holding_jokers():
    games = rummy.simulate("rummikub", ["steady(delay=4)", "steady(hold_jokers=99)", "steady", "steady"], games=400)
    by_seat = games.groupby("seat")
    assert by_seat.opened_turn.min().tolist() == [5, 1, 1, 1]
    assert by_seat.jokers_left.sum()[1] > 10 * by_seat.jokers_left.sum()[2]
