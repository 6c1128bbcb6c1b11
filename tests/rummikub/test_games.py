"""Whole games, before a referee that shares no code with the engine."""

import random
from itertools import pairwise

import pytest

import rummy
from rummy.play.transcripts import frames_of
from tests.helpers import random_rules, transcripts
from tests.naive.rummikub import referee, tiles_on

BOTS = [
    *("random", "beginner", "rearranger(sets=1)", "rearranger(sets=4)", "steady", "steady(maximise=points)"),
    *("steady(delay=5)", "steady(hold_jokers=99)", "fallible", "fallible(spill=1, nerve=9, think=40)"),
]
CHANGES = {
    **{"players": 3, "rack_size": 12, "copies": 3, "jokers": 4, "opening_points": 31, "joker_may_open": False},
    **{"play_after_opening": True, "joker_penalty": 30, "turn_seconds": 40, "penalty_tiles": 1},
    "blocked_scoring": "difference",
}


@pytest.mark.parametrize("seed", range(50))
def test_random_tables_under_random_rules(seed):
    rules = random_rules("rummikub", seed)
    bots = random.Random(seed).choices(BOTS, k=rules.players)
    rows = rummy.simulate(rules, bots, games=5, seed=seed).groupby("game")
    for transcript in transcripts(rules, bots, 5, seed):
        positions, game = referee(transcript), rows.get_group(transcript["game"])
        assert game.score.tolist() == transcript["scores"]
        seats = [event["seat"] for *_, event in positions]
        assert set(game.turns) == {1 + sum(a != b for a, b in pairwise(seats))}
        assert game.tiles_left.tolist() == list(map(len, frames_of(transcript)[-1].hands))


def test_every_ending_and_event_is_met_and_accepted():
    played = transcripts("rummikub-worlds", "fallible", 20) + transcripts("rummikub-international", "beginner", 10)
    positions = [position for transcript in played for position in referee(transcript)]
    assert {each["ending"] for each in played} == {"out", "blocked"}
    assert {event["do"] for *_, event in positions} == {"draw", "pass", "play", "timeout"}
    assert any(
        event["do"] == "timeout" and tiles_on(table) - tiles_on(event["table"]) for _, table, _, event in positions
    )


@pytest.mark.parametrize("key", rummy.load_rules("rummikub").settings())
def test_every_rule_changes_the_games(key):
    bots = ["fallible(per_set=45, nerve=1)", "random", "random", "beginner(hold_jokers=99)"]
    before = rummy.simulate("rummikub", bots, games=150)
    rules = rummy.load_rules("rummikub", **{key: CHANGES[key]})
    assert not rummy.simulate(rules, bots[: rules.players], games=150).score.equals(before.score)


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
