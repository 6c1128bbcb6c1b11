"""Advice and challengers keep within a person's limits of sets and tiles."""

import json
import re
from collections import Counter
from itertools import combinations, product

import pytest

import rummy
from rummy.rummikub.advice.limits import taken_apart
from rummy.rummikub.text.notation import read_table
from rummy.simulation.lineup import read_bot
from tests.helpers import slow, transcripts
from tests.naive import rummikub as naive

THREE_RUNS = {"rack": "K4 K5 K6", "table": "R4 R5 R6 | B4 B5 B6 | O4 O5 O6", "opponents": "9,9,9", "samples": 20}
# The black tiles make no set of their own, and can be laid only by turning all three runs into groups.
ALL_THREE = THREE_RUNS | {"rack": "K4 K6"}


def members(meld):
    return Counter(f"J{naive.number(tile)}" if tile.startswith("J") else tile for tile in meld)


def naive_taken_apart(before, after):
    """Try every way of finding each old set whole inside a new one, with no tile used twice."""
    old, new = (Counter(map(tuple, table)) for table in (before, after))
    before, after = list((old - new).elements()), list((new - old).elements())
    homes = [[None, *(n for n, new in enumerate(after) if members(old) <= members(new))] for old in before]

    def fits(choice):
        used = {home: Counter() for home in choice if home is not None}
        for old, home in zip(before, choice, strict=True):
            if home is not None:
                used[home] += members(old)
        return all(tiles <= members(after[home]) for home, tiles in used.items())

    return min(choice.count(None) for choice in product(*homes) if fits(choice))


@pytest.mark.parametrize(
    ("before", "after", "broken"),
    [
        ("R1 R2 R3 | R5 R6 R7", "R1 R2 R3 R4 R5 R6 R7", 0),
        ("R1 R2 R3 R4 R5", "R1 R2 R3 | R3 R4 R5", 1),
        ("B7 R7 J=O7", "B7 R7 O7 J=K7", 0),
        ("R5 R6 J=R7", "J=R4 R5 R6 | B1 B2 B3", 1),
        ("R1 R2 R3 | R1 R2 R3", "R1 R2 R3 R4 | R1 B1 K1 | R2 R3 R4", 1),
    ],
)
def test_a_set_that_is_only_added_to_is_not_taken_apart(before, after, broken):
    rules = rummy.load_rules("rummikub")
    assert taken_apart(read_table(rules, before), read_table(rules, after)) == broken
    assert naive_taken_apart(*([meld.split() for meld in table.split("|")] for table in (before, after))) == broken


@pytest.mark.parametrize("changes", [{}, slow({"play_after_opening": True, "table_joker": "locked"})])
def test_every_move_that_is_offered_is_legal_and_within_the_limits(changes):
    rules = rummy.load_rules("rummikub", **changes)
    games = transcripts(rules, "rearranger(sets=1)", 1)
    positions = [each for game in games for each in naive.referee(game) if each[1] and each[3]["do"] == "play"]
    reached = Counter()
    for number, (rack, table, opening, _) in enumerate(positions):
        sets, tiles = [(0, 12), (1, 2), (2, 4), (1, 12), (2, 1)][number % 5]
        advice = rummy.advise(rules, rack=rack, table=table, opening=opening, sets=sets, tiles=tiles, samples=2)
        for move in advice.moves.itertuples():
            if move.laid:
                only_opens = opening and not rules.play_after_opening
                assert naive.check_play(rules.to_dict(), rack, table, move.table, only_opens) == Counter(move.laid)
                broken = naive_taken_apart(table, move.table)
                assert len(move.laid) <= tiles and broken <= sets
                reached.update(tiles=len(move.laid) == tiles, sets=broken == sets > 0)
        if not opening:
            parts = combinations(table, min(sets, len(table)))
            sizes = [len(rummy.solve(rules, rack=rack, table=list(part)).played) for part in parts]
            assert advice.moves.laid.map(len).max() >= max((size for size in sizes if size <= tiles), default=0)
    assert reached["tiles"] and reached["sets"]


def test_going_out_is_offered_only_within_the_limits():
    assert rummy.advise(**ALL_THREE, sets=3).moves.move[0] == "play K4 K6 (go out)"
    assert not rummy.advise(**ALL_THREE, sets=2).moves.laid.any()
    assert rummy.advise(**THREE_RUNS, sets=0, tiles=3).moves.move[0] == "play K4 K5 K6 (go out)"
    assert rummy.advise(**THREE_RUNS, tiles=2).moves.laid.map(len).max() == 2


def test_the_play_outs_keep_the_limits():
    """After a draw, the player could go out in the next turn with almost any tile, by taking three sets apart."""
    free, limited = (
        rummy.advise(**ALL_THREE | {"samples": 200}, sets=sets, field="beginner").moves.set_index("move").loc["draw"]
        for sets in (54, 0)
    )
    assert limited.payoff_high < free.payoff_low


def test_the_limits_and_the_players_are_stated(cli):
    position = ["--rack", "K4 K6", "--table", ALL_THREE["table"], "--samples", 2]
    code, out, _ = cli("advise", *position, "--sets", 2, "--tiles", 12, "--json")
    stated = "you go on as tactician(sets=2, tiles=12), and the others play as tactician(sets=2)"
    assert code == 0 and stated in json.loads(out)["assumed"]
    assert "you go on as master, and the others play as master" in cli("advise", *position)[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"hand": "AS 2S 3S 9H 9D 9C 7H KD", "sets": 0}, "sets is for the other game"),
        ({"hand": "AS 2S 3S 9H 9D 9C 7H KD", "tiles": 2}, "tiles is for the other game"),
        (ALL_THREE | {"sets": -1}, "sets"),
        (ALL_THREE | {"tiles": 0}, "tiles"),
    ],
)
def test_bad_limits_are_refused(arguments, words):
    with pytest.raises(rummy.RummyError, match=words):
        rummy.advise(**arguments)


def test_each_move_marks_the_tiles_that_it_lays():
    advice = rummy.advise(rack="B4 B8 J K1", table="B1-B7 | O7 K7 R7", opponents="9,9,9", sets=1, samples=2)
    laid = [sorted(each) for each in advice.moves.laid[list(advice.shown)] if each]
    lines = [line for line in repr(advice).splitlines() if line.startswith("    ")]
    assert [sorted(re.findall(r"\[(\w+)", line)) for line in lines] == laid
    assert any("B3 B4 | [B4] B5" in line or "B3 [B4] | B4 B5" in line for line in lines)
    rows = advice._repr_html_().split("<tr>")
    green = [sorted(re.findall(r'title="(\w+)[^>]*2px solid', row)) for row in rows]
    assert [each for each in green if each] == laid


class Aunt(rummy.rummikub.Tactician):
    sets = 1
    tiles = 6


class Uncle(rummy.rummikub.Steady):
    sets = 3  # his own attribute, which limits nothing


@pytest.mark.parametrize(
    ("field", "limits"),
    [
        ("tactician(sets=2, tiles=12)", {"sets": 2, "tiles": 12}),
        ("tactician(tiles=9)", {"tiles": 9}),
        ("rearranger", {"sets": 2}),
        ("rearranger(sets=4)", {"sets": 4}),
        ("beginner", {"sets": 0}),
        ("random", {"sets": 0}),
        ("steady", {}),
        ("master", {}),
        (Aunt, {"sets": 1, "tiles": 6}),
        (Uncle, {}),
    ],
)
def test_the_limits_of_a_bot(field, limits):
    assert read_bot("rummikub", field).limits == limits


def test_a_challenger_keeps_the_fields_limits_and_says_so():
    found = rummy.challenge("rummikub", Aunt, games=400)
    assert read_bot("rummikub", found.bot).limits == found.limits == {"sets": 1, "tiles": 6}
    assert "own limits: sets=1, tiles=6" in repr(found)
    assert rummy.compare("rummikub", found.bot, Aunt, field=Aunt, games=found.games).gain == found.gain
