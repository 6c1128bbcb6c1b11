import random
from collections import Counter
from itertools import permutations

import pytest

import rummy
from tests.helpers import seeds, slow, transcripts
from tests.naive import rummikub as naive


def gain(rules, rack, table, opening, maximise):
    """The solver's gain, once its move is seen to be legal."""
    move = rummy.solve(rules, rack=rack, table=table, opening=opening, maximise=maximise)
    if move.played:
        assert naive.check_play(rules.to_dict(), rack, table, move.table, opening) == Counter(move.played)
    if opening:
        worth = [sum(naive.number(tile) for meld in sets for tile in meld) for sets in (move.table, table)]
        assert move.points == worth[0] - worth[1]
    return len(move.played) if maximise == "tiles" else move.points


def small_position(chance):
    """Tiles from a narrow band, so that they have much to do with each other."""
    rules = rummy.load_rules(
        "rummikub",
        players=2,
        copies=chance.randint(1, 3),
        jokers=4,
        opening_points=chance.choice([0, 12, 25, 30, 45, 60]),
        joker_may_open=chance.random() < 0.9,
        joker_penalty=chance.choice([1, 50]),
    )
    width = chance.randint(3, 7)
    low = chance.choice([1, 14 - width, chance.randint(1, 14 - width)])
    colours = chance.sample(naive.COLOURS, chance.randint(1, 4))
    box = [f"{colour}{number}" for colour in colours for number in range(low, low + width)] * rules.copies
    tiles = chance.sample(box, min(len(box), chance.randint(1, 8))) + ["J"] * chance.choice([0, 0, 1, 1, 2, 3, 4])
    chance.shuffle(tiles)
    cut = chance.randint(1, len(tiles))
    start = rummy.solve(rules, rack=tiles[:cut])
    rack = start.rack + tiles[cut:]
    return (rules, rack, start.table) if rack else (rules, tiles, [])


@pytest.mark.parametrize("seed", seeds(10, quick=5))
def test_small_positions_against_brute_force(seed):
    chance = random.Random(seed)
    for _ in range(25):
        rules, rack, table = small_position(chance)
        for question in [(opening, maximise) for opening in (True, False) for maximise in ("tiles", "points")]:
            expected = naive.brute_force(rules.to_dict(), rack, table, *question)
            assert gain(rules, rack, table, *question) == expected, (rules, rack, table, question)


@pytest.mark.parametrize(
    ("preset", "bot"), [("rummikub", "steady"), slow("rummikub", "beginner"), ("rummikub-six", "steady")]
)
def test_positions_from_real_games_against_an_integer_programme(preset, bot):
    rules, chance = rummy.load_rules(preset), random.Random(1)
    positions = [position for each in transcripts(rules, bot, 4) for position in naive.referee(each)]
    for rack, table, opening, event in chance.sample(positions, 12 if preset == "rummikub-six" else 30):
        maximise = chance.choice(["tiles", "points"])
        best = naive.integer_programme(rules.to_dict(), rack, table, opening, maximise)
        assert gain(rules, rack, table, opening, maximise) == best, (rack, table, opening, maximise)
        if bot == "steady" and maximise == "tiles":
            assert (naive.tiles_on(event.get("table", table)) - naive.tiles_on(table)).total() == best


@pytest.mark.parametrize(
    ("rack", "changes", "tiles", "points"),
    [
        ("R10 B10 J K2", {}, 3, 30),
        ("R10 B10 J K2", {"opening_points": 31}, 0, 0),
        ("R10 B10 J K2", {"joker_may_open": False}, 0, 0),
        ("R12 R13 J", {}, 3, 36),
        ("R9 R10 J", {}, 3, 30),
        ("R13 J J", {}, 3, 39),
        ("R9 R10 R11 R12 R13 J", {"opening_points": 66}, 6, 66),
        ("R9 R10 R12 R13 J J", {}, 6, 66),
        ("R9 J J", {}, 3, 30),
        ("R1 R2 J", {"opening_points": 0}, 3, 6),
    ],
)
def test_in_an_opening_a_joker_is_worth_its_tile(rack, changes, tiles, points):
    move = rummy.solve(rummy.load_rules("rummikub", **changes), rack=rack, opening=True)
    assert (len(move.played), move.points) == (tiles, points)


@pytest.mark.parametrize("jokers", range(1, 5))
def test_every_opening_from_the_top_of_one_colour(jokers):
    rules = rummy.load_rules("rummikub", jokers=4, opening_points=0)
    for held in range(2 ** min(7, 9 - jokers)):  # brute force is slow with many jokers
        rack = [f"R{13 - place}" for place in range(7) if held >> place & 1] + ["J"] * jokers
        assert gain(rules, rack, [], True, "points") == naive.brute_force(rules.to_dict(), rack, [], True, "points")


def test_a_run_gives_up_its_end_to_a_group():
    assert rummy.solve(rack="R3 R4 R5 R6 R7 B6 K6").rack == ["R7"]


@pytest.mark.parametrize("rack", ["R5 R5 B5", "R12 R13 R1", "R13 R1 R2", "B12 B13 R1", "R5 R5 R6", "J J J", "R5 R5 J"])
def test_what_only_looks_like_a_set(rack):
    rules = rummy.load_rules("rummikub", jokers=4)
    for order in permutations(rack.split()):
        assert rummy.solve(rules, rack=order).played == []


def test_a_run_is_split_to_take_a_tile():
    move = rummy.solve(rack="B4", table="B1 B2 B3 B4 B5 B6 B7")
    assert sorted(move.table) == [["B1", "B2", "B3", "B4"], ["B4", "B5", "B6", "B7"]]


@pytest.mark.parametrize("tile", ["R1", "B7", "K13"])
def test_four_jokers_need_one_natural_tile(tile):
    assert len(rummy.solve(rummy.load_rules("rummikub", jokers=4), rack=f"J J J J {tile}").played) == 5


@pytest.mark.parametrize("maximise", ["tiles", "points"])
@pytest.mark.parametrize("opening", [True, False])
def test_the_whole_of_the_largest_box(opening, maximise):
    box = [f"{colour}{number}" for colour in naive.COLOURS for number in range(1, 14)] * 3 + ["J"] * 4
    best = 160 if maximise == "tiles" else 3 * 4 * 91 + 4 * (13 if opening else 50)
    assert gain(rummy.load_rules("rummikub-six"), box, [], opening, maximise) == best


def test_a_joker_that_costs_nothing_is_no_error():
    move = rummy.solve(rummy.load_rules("rummikub", joker_penalty=0), rack="J R1 R2", maximise="points")
    assert (len(move.played), move.points) == (3, 3)


def test_of_equal_moves_one_spares_the_table():
    untouched = [["B1", "R1", "O1"], ["B2", "R2", "O2"], ["B3", "R3", "O3"]]
    move = rummy.solve(rack="K7", table=[*untouched, "K4 K5 K6 K7 K8 K9"])
    assert move.played == ["K7"] and all(meld in move.table for meld in untouched)


@pytest.mark.parametrize(
    ("rack", "table", "named"),
    [
        ("R1", "B1 B2 B4", "B1 B2 B4"),
        ("R1", "R5 R5 B5", "R5 R5 B5"),
        ("R5 R5", "R4 R5 R6", "R5"),
        ("J J J", "", "jokers"),
        ("R14", "", "R14"),
    ],
)
def test_impossible_positions_are_refused_by_name(rack, table, named):
    with pytest.raises(rummy.RummyError, match=named):
        rummy.solve(rack=rack, table=table)
