"""Runs that end 12, 13, 1, and the last turn after the pool is empty."""

import random
from itertools import groupby

import pytest

import rummy
from tests.helpers import transcripts
from tests.naive import rummikub as naive
from tests.rummikub.test_solver import gain

WRAPS = rummy.load_rules("rummikub", one_after_thirteen=True)


def round_the_corner(chance, locked):
    """A small position of high numbers and low ones."""
    rules = rummy.load_rules(
        WRAPS,
        players=2,
        copies=chance.randint(1, 3),
        jokers=4,
        opening_points=chance.choice([0, 25, 30, 45]),
        table_joker="locked" if locked else "free",
    )
    numbers = [*range(chance.randint(9, 12), 14), *range(1, chance.choice([2, 2, 4]))]
    box = [f"{colour}{n}" for colour in chance.sample("BROK", chance.choice([1, 1, 2, 3])) for n in numbers]
    tiles = chance.sample(box * rules.copies, min(len(box), chance.randint(2, 6 if locked else 8)))
    tiles += ["J"] * chance.choice([1, 1, 2] if locked else [0, 0, 1, 2, 3])
    chance.shuffle(tiles)
    start = rummy.solve(rules, rack=tiles[: chance.randint(1, len(tiles) - 1)])
    return rules, [*start.rack, *tiles[len(start.rack) + len(start.played) :]], start.table


@pytest.mark.parametrize("seed", range(3))
def test_wrapping_runs_against_brute_force(seed):
    chance = random.Random(seed)
    for _ in range(25):
        rules, rack, table = round_the_corner(chance, locked=False)
        for question in [(opening, maximise) for opening in (True, False) for maximise in ("tiles", "points")]:
            expected = naive.brute_force(rules.to_dict(), rack, table, *question)
            assert gain(rules, rack, table, *question) == expected, (rules, rack, table, question)
        rules, rack, table = round_the_corner(chance, locked=True)
        found = tuple(gain(rules, rack, table, False, maximise) for maximise in ("tiles", "points"))
        assert found == naive.brute_force_locked(rules.to_dict(), rack, table), (rack, table)


def test_wrapping_runs_in_real_games_against_an_integer_programme():
    positions = [each for game in transcripts(WRAPS, "steady", 6) for each in naive.referee(game)]
    wrapped = [each for each in positions if any(naive.number(meld[0]) > naive.number(meld[-1]) for meld in each[1])]
    for rack, table, opening, _ in random.Random(1).sample(wrapped, 8):
        expected = naive.integer_programme(WRAPS.to_dict(), rack, table, opening, "tiles")
        assert gain(WRAPS, rack, table, opening, "tiles") == expected


@pytest.mark.parametrize(
    ("rack", "table", "after"),
    [
        ("R1 R13 R12", "", [["R12", "R13", "R1"]]),
        ("R13 R1 R2", "", []),
        ("R2", "R12 R13 R1", [["R12", "R13", "R1"]]),
        ("R11", "R12 R13 J", [["R11", "R12", "R13", "J=R1"]]),
    ],
)
def test_a_run_ends_at_the_one(rack, table, after):
    assert rummy.solve(WRAPS, rack=rack, table=table).table == after


def test_no_run_has_fourteen_tiles():
    assert sorted(map(len, rummy.solve(WRAPS, rack="R1", table="R1-R13").table)) in ([n, 14 - n] for n in range(3, 8))


@pytest.mark.parametrize(("rack", "worth"), [("R11 R12 R13 R1", 37), ("B1 B13 J B11 B10 J", 59), ("R12 R13 R1", 0)])
def test_the_one_is_worth_one(rack, worth):
    assert rummy.solve(WRAPS, rack=rack, opening=True, maximise="points").points == worth


@pytest.mark.parametrize("goes_on", [False, True])
def test_everyone_has_one_turn_after_the_pool_is_emptied(goes_on):
    rules = rummy.load_rules("rummikub-tournament", players=3, play_after_opening=goes_on)
    games = [each for each in transcripts(rules, "beginner(delay=999)", 8) if each["ending"] == "blocked"]
    for game in games:
        last_draw = max(place for place, event in enumerate(game["events"]) if event["do"] == "draw")
        assert len(list(groupby(event["seat"] for event in game["events"][last_draw + 1 :]))) == 3
        naive.referee(game)
        assert rummy.replay(game).transcript["scores"] == game["scores"]
    assert any(game["events"][-1]["do"] == "play" for game in games)
