"""Which typed positions ``advise`` refuses, and in whose words."""

import random
import re

import pytest

import rummy
from rummy.hula.text.position_checks import check_position
from rummy.hula.text.position_parser import read_position
from rummy.rummikub.advice import analysis

SEVEN, EIGHT = "AS 2C 5S 6S 7H 10D QC", "AS 2C 5S 6S 7H 10D QC QD"
RACK = "R1 R2 R3 B5 B7 B9 B11 B13 K4 K6 K8 K10 K12 O1"
IMPOSSIBLE = [
    ({"hand": EIGHT, "opponents": "1,1,1"}, "has 18 cards. That is most"),
    ({"hand": EIGHT, "opponents": "1,1,1", "table": ""}, "has 18 cards, so it cannot be empty"),
    ({"hand": "AS 2S", "table": ""}, "has 5 cards, so it cannot be empty"),
    ({"hand": SEVEN, "opponents": "7,7,7", "table": "2H 3H 4H"}, "has 0 cards, and this one has 3"),
    ({"hand": "AS KD 9C 9D 2C", "opponents": "7,7,7", "table": "2H 3H 4H"}, "drawn and melded"),
    ({"hand": SEVEN, "table": "AH-6H | AD-9D | 8S-KS"}, "has 18 cards, and this one has 21"),
    ({"hand": SEVEN, "opponents": "4,4,7", "table": "AH-6H"}, "2 players have registered"),
    ({"hand": SEVEN, "opponents": "6,2,7", "table": "AH-3H | AD-3D"}, "too few 7s"),
    ({"hand": "7S 7H 7D 7C 2S 9D KH", "opponents": "6,7,7"}, "too few 7s"),
    ({"hand": SEVEN, "turn": 1, "stock": 10}, "13 cards were drawn"),
    ({"hand": SEVEN, "turn": 1, "discards": "KS KH KD KC 9H"}, "4 cards were drawn"),
    ({"hand": SEVEN, "turn": 3, "stock": 20, "opponents": "7,7,7"}, "at most 3 turns"),
    ({"hand": SEVEN, "turn": 40}, "too few to reach"),
    ({"hand": "AS", "stock": 26}, "from 0 to 23"),
    ({"hand": "AS", "discards": "AH-KH, AD-KD"}, "more cards than there are"),
    ({"rack": "R1 R2 R3 K9", "opening": True}, "at least 14 tiles, and your rack has 4"),
    ({"rack": "R1 R2 R3 K9"}, "at least 40 tiles"),
    ({"rack": "R1 R2 R3 K9", "table": ""}, "cannot be empty"),
    ({"rack": RACK, "table": "", "opponents": "14,11,14"}, "cannot be empty"),
    ({"rack": RACK, "table": "", "opened": "yes,no,no"}, "cannot be empty"),
    ({"rack": RACK, "opponents": "1,1,1"}, "at least 39 tiles"),
    ({"rack": RACK, "table": "O10-O12", "opening": True, "opened": "no,no,no"}, "somebody has opened"),
    ({"rack": RACK, "stock": 60}, "from 0 to 50"),
]
MISTYPED = [
    ({}, "hand='AS", "--hand 'AS"),
    ({"hand": "JK"}, "load_rules(..., jokers=2)", "--set jokers=2"),
    ({"hand": "AS", "opening": True}, "opening is for", "--opening is for"),
    ({"hand": "AS", "opponents": "7,7"}, "load_rules(..., players=N)", "--set players=N"),
    ({"hand": "AS", "turn": 1}, "drawn=True", "with --drawn;"),
    ({"hand": "AS", "seat": 1}, "totals=[130, 50, 95, 110] and rounds_left=1", "130,50,95,110 and --rounds-left 1"),
    ({"hand": "AS", "totals": "1,2,3,4", "rounds_left": 0}, "rounds_left must", "--rounds-left must"),
    ({"rack": RACK, "opened": "yes"}, "opened needs 3", "--opened needs 3"),
]


def both_refusals(cli, position):
    """Return the message in Python, and that on the command line."""
    with pytest.raises(rummy.RummyError) as refusal:
        rummy.advise(**position)
    flags = [f"--{name.replace('_', '-')}={value}".removesuffix("=True") for name, value in position.items()]
    code, _, message = cli("advise", *flags)
    assert code == 2 and "--" not in str(refusal.value) and not re.search("=True|load_rules", message)
    return str(refusal.value), message


@pytest.mark.parametrize(("position", "cause"), IMPOSSIBLE)
def test_a_position_that_cannot_arise_is_refused(cli, position, cause):
    assert all(cause in message for message in both_refusals(cli, position))


@pytest.mark.parametrize(("position", "in_python", "in_shell"), MISTYPED)
def test_a_refusal_names_what_its_reader_would_type(cli, position, in_python, in_shell):
    python, shell = both_refusals(cli, position)
    assert in_python in python and in_shell in shell


def test_the_other_moves_are_where_the_reader_can_get_them(cli):
    assert "more, in .moves\n" in str(rummy.advise(hand=EIGHT, samples=2))
    assert "more, with --json\n" in cli("advise", "--hand", EIGHT, "--samples", "2")[1]


@pytest.mark.parametrize(
    ("position", "note"),
    [
        ({"hand": "AS 3H", "table": "7H | 2C 3C 4C", "discards": "KD 8H", "opponents": "5,3,2"}, "it has 16 cards"),
        ({"hand": EIGHT, "opponents": "7,4,5"}, "nothing on the table takes a lay-off"),
        ({"hand": EIGHT, "stock": 10}, "it is your turn 4"),
        ({"hand": "5H 5D KD QC 9H", "table": "3S 4S 5S", "drawn": True, "turn": 1, "stock": 23}, "you are registered"),
        ({"rack": "R1 R2 R3 K9", "opponents": "14,14,14"}, "you have opened"),
        ({"rack": "B8 J R12 K2 K5", "table": "B1-B7 | O7 K7 B7", "opponents": "9,4,12"}, "lacks 16 or more"),
        ({"rack": RACK, "opponents": "9,4,12"}, "you have not opened"),
        ({"rack": "K1", "table": "B1-B13 | R1-R13", "opened": "no,yes,yes", "stock": 49}, "hold 14, 8, 8 tiles"),
    ],
)
def test_a_position_may_be_given_in_part(position, note):
    assert note in "; ".join(rummy.advise(**position, samples=2).assumed)


def with_parts_left_out(position, optional, chance):
    """Return the position in full, and then with some of its parts left out."""
    return position, position | dict.fromkeys(chance.sample(optional, chance.randint(1, len(optional))))


def others(values, seat):
    return values[seat + 1 :] + values[:seat]


@pytest.mark.parametrize("seed", range(12))
def test_every_position_of_a_played_hula_round_is_accepted(seed):
    chance = random.Random(seed)
    keys = "players jokers lone_seven lone_seven_grows thank_you reshuffles".split()
    values = [2, 3, 4, 6], [0, 2], [True, False], ["run", "run_or_set"], ["next_player", "anyone", "never"], [0, 2]
    rules = rummy.load_rules(
        "hula", hand_size=chance.choice([5, 7, 8]), **dict(zip(keys, map(chance.choice, values), strict=True))
    )
    played, checked = rummy.hula.Round(rules, seed), 0
    while not played.over:
        view, moves = played.view(), [move for move in played.moves() if move.do not in ("stop", "special")]
        position = {
            "hand": view.hand,
            "table": view.table,
            "discards": view.discards,
            "opponents": others(view.hand_sizes, view.seat),
            "turn": view.turn,
            "stock": view.stock_size,
            "drawn": not any(move.do in ("draw", "pass") for move in moves),
        }
        for typed in with_parts_left_out(position, ["discards", "opponents", "turn", "stock"], chance):
            check_position(read_position(rules, **typed), typed)
            checked += 1
        eager = [move for move in moves if move.do in ("take", "meld", "layoff") and chance.random() < 0.6]
        played.apply(chance.choice(eager or moves))
    assert checked > 4


@pytest.mark.parametrize("seed", range(4))
def test_every_position_of_a_played_rummikub_game_is_accepted(seed, monkeypatch):
    monkeypatch.setattr(analysis, "options_of", lambda *_: [])  # finding the moves is slow, and comes after the checks
    chance = random.Random(seed)
    keys = "players jokers rack_size opening_points play_after_opening penalty_tiles".split()
    values = [2, 3, 4], [0, 2, 4], [7, 14], [0, 30], [True, False], [0, 3]
    rules = rummy.load_rules("rummikub", **dict(zip(keys, map(chance.choice, values), strict=True)))
    bot = ["steady", "beginner", "random", "fallible(think=40, spill=1, nerve=5)"][seed % 4]
    replay, opened = rummy.replay(rules, seed, bots=bot), [False] * rules.players
    for move, event in enumerate(replay.transcript["events"]):
        seat, racks, table = event["seat"], replay.hands(move), replay.table(move)
        position = {
            "rack": racks[seat],
            "table": table,
            "opening": not opened[seat],
            "opponents": others([*map(len, racks)], seat),
            "opened": others(opened, seat),
            "stock": 104 + rules.jokers - sum(map(len, [*racks, *table])),
            "field": None,
        }
        for typed in with_parts_left_out(
            position, ["opening", "opened", "stock", "opponents"][: 3 + bool(table)], chance
        ):
            assumed = analysis.analyse(rules, typed).assumed
            if typed["opponents"]:  # or else the racks' sizes, and so the pool's, are guessed
                assert f"the pool has {position['stock']} tiles" in assumed
        opened[seat] |= event["do"] == "play"
