"""Typed racks: their odds, their best turn, its picture, and advice."""

import random
from collections import Counter
from itertools import combinations

import pytest

import rummy
from rummy.plots.drawing import marked
from tests.helpers import transcripts

TABLE = "B1 B2 B3 B4 B5 B6 B7 | O7 K7 B7 | O9 O10 J"
AFTER = rummy.load_rules("rummikub", play_after_opening=True)


def test_the_turn_goes_on_after_the_opening():
    found = rummy.solve(AFTER, rack="R10 B10 K10 B4", table="B1 B2 B3", opening=True)
    assert (found.played, found.points) == (["B4", "B10", "R10", "K10"], 30) and "and then play B4" in repr(found)
    assert rummy.solve(AFTER, rack="R9 B9 K9 B4", table="B1 B2 B3", opening=True).played == []


@pytest.mark.parametrize("seed", range(12))
def test_no_other_opening_leads_to_more(seed):
    """By trying every part of the rack as the opening."""
    chance = random.Random(seed)
    rules = rummy.load_rules(AFTER, opening_points=chance.choice([9, 20]), joker_may_open=seed % 3 > 0)
    rack = ["J", *chance.sample([f"{colour}{number}" for colour in "BRO" for number in (4, 5, 6, 7)], 7)]
    table, most = [["K4", "K5", "K6", "K7"], ["B8", "R8", "O8"]], 0
    for part in (part for size in range(3, 9) for part in combinations(rack, size)):
        opening = rummy.solve(rummy.load_rules(rules, play_after_opening=False), rack=part, opening=True)
        if len(opening.played) == len(part):
            rest = [tile for tile in rack if tile not in part]
            later = rummy.solve(rules, rack=rest, table=table + opening.table).played if rest else []
            most = max(most, len(part) + len(later))
    assert len(rummy.solve(rules, rack=rack, table=table, opening=True).played) == most


def test_a_table_of_loose_tiles_gives_as_good_a_move():
    (game,) = transcripts("rummikub", "steady", 1)
    replay, checked = rummy.replay(game), 0
    for move in range(20, len(game["events"]), 5):
        sets, rack = replay.table(move), replay.hands(move)[0]
        loose = random.Random(move).sample(tiles := [tile.split("=")[0] for meld in sets for tile in meld], len(tiles))
        expected = len(rummy.solve(rack=rack, table=sets).played)
        assert [len(rummy.solve(rack=rack, table=each).played) for each in (loose, " ".join(loose))] == [expected] * 2
        checked += len(sets) > 5
    assert checked and rummy.solve(rack="B7", table="B1 B2 B3 R7\nK7 | O7").played == ["B7"]
    with pytest.raises(rummy.RummyError, match="K1 would be left over"):
        rummy.solve(rack="B4", table="B1 K1 B2 B3")
    with pytest.raises(rummy.RummyError, match="which set a joker is in"):
        rummy.solve({"extends": "rummikub", "table_joker": "locked"}, rack="B4", table="B1 B2 B3 R5 R6 J")


def new_tiles(after, before):
    return [
        [tile for tile, new in zip(*pair, strict=True) if new]
        for pair in zip(after, marked(after, before), strict=True)
    ]


def test_of_equal_tiles_the_one_in_new_company_is_marked():
    found = rummy.solve(rack="B4 R7 J O12 O13 K1", table=TABLE)
    new = dict(zip(map(" ".join, found.table), new_tiles(found.table, found.table_before), strict=True))
    assert new["O9 O10 J=O11 O12 O13"] == ["O12", "O13"] and new["B1 J=R1 K1"] == ["J=R1", "K1"]
    assert "\x1b[35mJ=O11" in format(found, "colour")
    before = [["R1", "R2", "R3"], ["R4", "B4", "K4"]]
    assert new_tiles([["R1", "R2", "R3", "R4"], before[1]], before) == [["R4"], []]


def test_a_replay_never_marks_a_set_that_stood_there():
    replay = rummy.replay("rummikub-six", 0)
    for move in range(1, len(replay._frames)):
        after, before = replay.table(move), replay.table(move - 1)
        unmarked = Counter(tuple(meld) for meld, new in zip(after, new_tiles(after, before), strict=True) if not new)
        assert not (Counter(map(tuple, after)) & Counter(map(tuple, before))) - unmarked


def test_one_racks_odds_agree_with_trying_each_draw():
    rack = "B4 R7 J O12 O1 K1 K3 R3 B9 B13 R2 K6 O5 O6".split()
    pool = Counter([f"{colour}{number}" for colour in "BROK" for number in range(1, 14)] * 2 + ["J"] * 2) - Counter(
        rack
    )
    exact = sum(bool(rummy.solve(rack=[*rack, tile], opening=True).played) for tile in pool.elements()) / 92
    found = rummy.opening_odds("rummikub", hand=rack, draws=2, samples=200_000).within
    assert found.value[0] == found.high[0] == 0 and found.value[1] == pytest.approx(exact, abs=0.003)
    assert found.value[2] > found.value[1] and "can open now" in repr(
        rummy.opening_odds("rummikub", hand="R10 R11 R12", samples=9)
    )


def test_advice_ranks_the_real_choices_by_playing_them_out():
    advice = rummy.advise(rack="B8 J R12 K2 K5", table=TABLE, opponents="9,9,9", samples=600)
    moves = advice.moves.set_index("move")
    assert {"draw", "play B8 (keep the joker for now)", "play B8 (keep the joker until you can go out)"} < set(
        moves.index
    )
    assert advice.moves.payoff.is_monotonic_decreasing and any(
        "back)" in move or "most tiles" in move for move in moves.index
    )
    pressed = rummy.advise(rack="B8 J R12 K2 K5", table=TABLE, opponents="1,1,1", samples=600).moves
    assert "J" in pressed.laid[0] and pressed.set_index("move").loss_low["draw"] > 0
    out = rummy.advise({"extends": "rummikub", "stakes": "win"}, rack="B8", table=TABLE, samples=50)
    assert (out.moves.move[0], out.moves.payoff[0]) == ("play B8 (go out)", 1)
    unopened = rummy.advise(rack="R1 R2 R3 B5 B7 B9 B11 B13 K4 K6 K8 K10 K12 O1", samples=2)  # no table: not opened
    assert unopened.moves.move.tolist() == ["draw"]


def test_an_opponent_who_has_not_opened_has_a_whole_rack():
    position = {"rack": "B4 K1", "table": "B1 B2 B3", "opened": "no,yes,yes", "samples": 2}
    assert "the opponents hold 14, 2, 2 tiles" in rummy.advise(**position).assumed
    with pytest.raises(rummy.RummyError, match="at least 14 tiles"):
        rummy.advise(**position, opponents="1,4,12")
