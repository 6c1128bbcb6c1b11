"""``table_joker: locked``: the solver, the check of a move, and whole games."""

import random
from collections import Counter
from functools import partial

import pytest

import rummy
from rummy import rummikub
from rummy.rummikub.solver import choices
from rummy.rummikub.text import legality, notation
from rummy.storage.transcripts import frames_of
from tests.helpers import transcripts
from tests.naive import rummikub as naive
from tests.rummikub.test_solver import gain

FREE = rummy.load_rules("rummikub", copies=3, jokers=4)
LOCKED = rummy.load_rules(FREE, table_joker="locked")


def locked_position(chance, width, sets, most_tiles):
    """Sets with jokers and a rack, all from a narrow band, so that they have much to do with each other."""
    rules = rummy.load_rules(LOCKED, joker_penalty=chance.choice([0, 1, 50]))
    while True:
        low = chance.choice([1, 14 - width, chance.randint(1, 14 - width)])
        colours, numbers = chance.sample(naive.COLOURS, chance.randint(1, 4)), range(low, low + width)
        box, table = Counter([f"{c}{n}" for c in colours for n in numbers] * 3 + ["J"] * 4), []
        for _ in range(chance.randint(1, sets)):
            colour, number, size = chance.choice(colours), chance.choice(numbers), chance.randint(3, width)
            start = chance.randint(low, low + width - size)
            meld = [f"{colour}{n}" for n in range(start, start + size)]
            if chance.random() < 0.15 * len(colours) - 0.1:
                meld = [f"{c}{number}" for c in chance.sample(naive.COLOURS, chance.choice([3, 3, 4]))]
            wild = chance.sample(meld, chance.choice([0, 1, 1, 1, 2, 3]))
            meld = [f"J={tile}" if tile in wild or not box[tile] else tile for tile in meld]
            if naive.is_set(meld) and naive.tiles_on([meld]) <= box:
                box, table = box - naive.tiles_on([meld]), [*table, meld]
        rack = ["J"] * min(box.pop("J", 0), chance.choice([0, 0, 0, 1, 2, 3]))
        rack += chance.sample([*box.elements()], min(box.total(), chance.randint(0, sets + 2)))
        if rack and any(map(naive.has_joker, table)) and len(rack) + sum(map(len, table)) <= most_tiles:
            return rules, rack, table


def accepts(rules, rack, table, after):
    try:
        legality.check_play(
            rules, Counter(notation.read_places(rack)), True, *map(partial(notation.read_table, rules), (table, after))
        )
    except rummy.RummyError as error:
        assert "table_joker: locked" in str(error)
        return False
    return True


@pytest.mark.parametrize("seed", range(5))
def test_small_positions_against_brute_force(seed):
    chance, hindered = random.Random(seed), 0
    for _ in range(25):
        rules, rack, table = locked_position(chance, chance.randint(3, 7), 3, 10)
        best = tuple(gain(rules, rack, table, False, maximise) for maximise in ("tiles", "points"))
        assert best == naive.brute_force_locked(rules.to_dict(), rack, table), (rules, rack, table)
        hindered += best[0] < gain(FREE, rack, table, False, "tiles")
    assert hindered


@pytest.mark.parametrize(("width", "sets"), [(13, 1), (13, 4), (5, 7)])
def test_long_runs_and_crowded_tables_against_an_integer_programme(width, sets):
    chance = random.Random(width + sets)
    for _ in range(10):
        rules, rack, table = locked_position(chance, width, sets, 40)
        maximise = chance.choice(["tiles", "points"])
        best = naive.integer_programme(rules.to_dict(), rack, table, False, maximise)
        assert gain(rules, rack, table, False, maximise) == best, (rules, rack, table, maximise)


def test_steady_makes_the_best_move_in_real_games():
    rules = rummy.load_rules("rummikub", jokers=4, table_joker="locked")
    positions = [position for each in transcripts(rules, "steady", 4) for position in naive.referee(each)]
    positions = [each for each in positions if not each[2] and any(map(naive.has_joker, each[1]))]
    for rack, table, _, event in random.Random(1).sample(positions, 15):
        played = naive.tiles_on(event.get("table", table)) - naive.tiles_on(table)
        assert played.total() == naive.integer_programme(rules.to_dict(), rack, table, False, "tiles"), (rack, table)


def test_the_check_of_a_move_agrees_with_the_referee_on_every_table():
    chance, verdicts = random.Random(1), Counter()
    for _ in range(40):
        rules, rack, table = locked_position(chance, chance.randint(3, 6), 2, 8)
        for after in naive.every_table(rack, table):
            if naive.tiles_on(after) != naive.tiles_on(table):
                legal = naive.keeps_the_locks(rules.to_dict(), table, after)
                assert accepts(rules, rack, table, after) == legal, (rack, table, after)
                verdicts[legal] += 1
    assert min(verdicts[True], verdicts[False]) > 100


@pytest.mark.parametrize(
    ("rack", "table", "locked", "free"),
    [
        pytest.param("B7 K7", "R4 J R6 R7", 0, 2, id="nothing is taken from it"),
        pytest.param("R5 B7 K7 B1 B2", "R4 J R6 R7", 5, 5, id="the freed joker and the freed set are used again"),
        pytest.param("B1 B2", "R4 J R6 | R5 B5 O5 K5", 0, 2, id="a table tile frees no joker"),
        pytest.param("R8", "R4 J R6 | R7 B7 O7 K7", 1, 1, id="a table tile extends it"),
        pytest.param("K5 B1 B2", "R5 B5 J=O5", 3, 3, id="any missing colour frees a group's joker"),
        pytest.param("O5 B1 B2", "R5 J=B5 J=K5", 3, 3, id="one joker of two is freed"),
        pytest.param("K5", "R5 B5 J=O5 | R5 B5 J=O5", 1, 1, id="one tile frees one of two like sets"),
        pytest.param("R5 B1 B2 K1 K2", "R4 J R6 | R4 J R6 | R5 B5 O5 K5", 3, 5, id="one tile does not free two"),
        pytest.param("R3", "R5 R6 J", 0, 1, id="an unnamed joker last is the 7"),
        pytest.param("R3", "J R5 R6", 1, 1, id="an unnamed joker first is the 4"),
        pytest.param("B5", "R5 J J", 0, 1, id="a run does not become a group"),
        pytest.param("J", "R1 R2 R3 R4 R5 R6 J R8 R9 R10 R11 R12 R13", 0, 1, id="a whole run is not split for room"),
        pytest.param("J J J", "R1 R2 R3 R4 R5 R6 J R8 R9 R10", 3, 3, id="three jokers go on one end"),
    ],
)
def test_what_a_lock_allows(rack, table, locked, free):
    assert [len(rummy.solve(rules, rack=rack, table=table).played) for rules in (LOCKED, FREE)] == [locked, free]


@pytest.mark.parametrize(
    ("rack", "table", "after", "legal"),
    [
        ("R4", "R1 J R3 | R5 J R7", "R1 J R3 R4 R5 J R7", True),
        ("O5", "R5 B5 J=O5", "R5 B5 O5 J=K5", True),
        ("R4", "R5 R6 J", "J R4 R5 R6", False),
        ("R7", "R4 J R6 | R4 J R6", "R4 J R6 R7 | R4 J R6", True),
        ("B4 B6", "R4 J R6 | R4 J R6 | K4 K5 K6 | O4 O5 O6", "R4 J R6 | R4 B4 K4 O4 | R6 B6 K6 O6 | K5 O5 J", False),
    ],
)
def test_moves_that_the_solver_need_not_make(rack, table, after, legal):
    assert accepts(LOCKED, rack, table, after) == legal and accepts(FREE, rack, table, after)


@pytest.mark.parametrize("bot", ["random", "beginner", "rearranger", "steady", "fallible(spill=1, think=40)"])
def test_every_bot_keeps_the_locks(bot):
    for transcript in transcripts(LOCKED, bot, 6):
        naive.referee(transcript)
        frames_of(transcript)


def test_a_game_of_free_jokers_does_not_replay_as_locked():
    transcript = transcripts(FREE, "steady", 1)[0]
    transcript["rules"]["table_joker"] = "locked"
    with pytest.raises(rummy.RummyError, match=r"fails at event \d+: The move breaks up .*J=.* table_joker: locked"):
        frames_of(transcript)
    with pytest.raises(AssertionError):
        naive.referee(transcript)


def test_a_time_out_is_no_way_to_move_a_joker():
    transcript, meld = next(
        (transcript, meld)
        for transcript in transcripts(LOCKED, "fallible(think=40)", 20)
        for event in transcript["events"]
        if event["do"] == "timeout"
        for meld in event["table"]
        if meld[-1].is_joker and 1 < meld[0].number < meld[-1].number
    )
    meld.insert(0, f"J={meld.pop().colour}{meld[0].number - 1}")
    with pytest.raises(rummy.RummyError, match="The time-out leaves J="):
        frames_of(transcript)
    with pytest.raises(AssertionError):
        naive.referee(transcript)


def test_a_python_strategy_is_held_to_the_locks():
    class Solving(rummikub.Steady):
        thinks = LOCKED

        def play(self, view):
            move = rummy.solve(self.thinks, rack=view.rack, table=view.table, opening=not view.opened)
            return move.table if move.played else None

    class Heedless(Solving):
        thinks = FREE

    for transcript in transcripts(LOCKED, Solving, 2):
        naive.referee(transcript)
    with pytest.raises(rummy.StrategyError, match="table_joker: locked"):
        transcripts(LOCKED, Heedless, 2)


@pytest.mark.filterwarnings("ignore:overflow encountered")
def test_as_plain_python_where_indexes_are_checked_the_solver_moves_the_same(monkeypatch):
    chance = random.Random(1)
    positions = [locked_position(chance, 6, 5, 20) for _ in range(10)]
    compiled = [rummy.solve(rules, rack=rack, table=table) for rules, rack, table in positions]
    monkeypatch.setattr(choices, "solve_position", choices.solve_position.__wrapped__)
    assert [rummy.solve(rules, rack=rack, table=table) for rules, rack, table in positions] == compiled
