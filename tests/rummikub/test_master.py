"""The learned Rummikub player: its strength, its weights, and its use in advice."""

import json
from collections import Counter
from itertools import pairwise
from statistics import median

import pytest

import rummy
from benchmarks import rummikub_master as benchmark
from rummy.game.player import Player
from rummy.rummikub import Master
from rummy.rummikub.engine import state
from rummy.rummikub.solver.solve import workspace
from rummy.simulation.lineup import Lineup
from rummy.storage.transcripts import read_transcripts, record_games
from tests.helpers import FIXTURES, transcripts
from tests.naive import rummikub as naive

TWO = rummy.load_rules("rummikub", players=2)
AMBUSH = "tactician(opening=fewest, wait_up_to=160)"
TABLE = "B1 B2 B3 B4 B5 B6 B7 | O7 K7 B7 | O9 O10 J"


def test_it_beats_steady_players_and_an_ambusher_gains_nothing_from_it():
    assert rummy.compare("rummikub", "master", "steady", games=400, seed=3).gain_low > 10
    assert rummy.simulate(TWO, ["master", "steady"], 60, seed=3).query("seat == 0").won.mean() > 0.9
    assert rummy.compare("rummikub", AMBUSH, "master", "master", 200, seed=3).gain_high < 0


def test_it_never_misses_going_out():
    turns = [turn for game in transcripts("rummikub", "master", 3) for turn in naive.referee(game)]
    out = [
        event["do"] == "play" and naive.tiles_on(event["table"]).total() == naive.tiles_on(table).total() + len(rack)
        for rack, table, opening, event in turns
        if len(rummy.solve(rack=rack, table=table, opening=opening).played) == len(rack)
    ]
    assert out and all(out)


def test_the_features_fill_the_networks_inputs_exactly():
    Lineup.of(TWO, "master", 1).play(range(2))
    assert set(workspace()[0]["choice"]["candidates"]["filled"]) - {0} == {state.INPUTS}


def test_with_two_seats_and_no_pool_it_knows_whether_the_rival_can_go_out():
    checked = []

    class Watching(Master):
        def play(self, view):
            choice = workspace()[0]["choice"]
            if choice["length"] and view.pool_size == 0 and all(view.opened_seats):
                box = naive.tiles_on([[f"{colour}{n}" for colour in "BROK" for n in range(1, 14)] * 2, ["J", "J"]])
                rival = list((box - naive.tiles_on([view.rack, *view.table])).elements())
                said = bool(choice["candidates"][0]["rival_goes_out"])  # after a pass
                checked.append(said == (len(rummy.solve(TWO, rack=rival, table=view.table).played) == len(rival)))
            return super().play(view)

    with pytest.warns(UserWarning, match="changed a value"):
        rummy.simulate(TWO, Watching, 6)
    assert checked and all(checked)


def test_a_run_names_its_weights_and_a_seed_gives_the_games_that_it_gave():
    assert rummy.simulate("rummikub", "master", 1).attrs["weights"][0].startswith("rummikub-")
    for game in read_transcripts(FIXTURES / "rummikub-master.jsonl"):
        lineup = Lineup.of(game["rules"], game["bots"], game["seed"], game["weights"])
        assert record_games(lineup, range(game["game"], game["game"] + 1))[0][0]["events"] == game["events"]


def test_the_other_games_weights_are_refused():
    hula, rummikub = (rummy.simulate(game, "master", 1).attrs["weights"][0] for game in ("hula", "rummikub"))
    for game, weights in ("rummikub", hula), ("hula", rummikub):
        with pytest.raises(rummy.RummyError, match="not for this game"):
            rummy.simulate(game, f"master(weights={weights})", 1)


def test_advice_finds_the_ambush_against_a_steady_player(cli):
    position = ["--rack", "B8 B9 R1 R2 R3 R12 K2 K5 K13 O1 O4 O13", "--table", TABLE, "--opponents", "12"]
    code, out, _ = cli(
        "advise", "rummikub", "--set", "players=2", *position, "--field", "steady", "--samples", 150, "--json"
    )
    moves = {row["move"].partition("(")[2].rstrip(")"): row for row in json.loads(out)["moves"]}
    assert code == 0 and len(moves["the smallest move"]["laid"]) == 1
    assert moves["then wait: draw until you can go out in one move"]["payoff_low"] > moves["the most tiles"]["payoff"]


def test_the_field_changes_the_advice_and_must_be_built_in():
    class Mine(Master):
        def should_open(self, view):
            return True

    position = {"rack": "B8 J R12 K2 K5", "table": TABLE, "opponents": "9,9,9", "samples": 100}
    weak, usual = (rummy.advise(**position, field=field) for field in ("random", None))
    assert weak.moves.payoff_low[0] > usual.moves.payoff_high[0] and "play as random" in str(weak)
    with pytest.raises(rummy.RummyError, match="built-in bots"):
        rummy.advise(**position, field=Mine)
    with pytest.raises(rummy.RummyError, match="for the other game"):
        rummy.advise(hand="AS", field="steady")


@pytest.mark.slow
def test_the_benchmark_runs():
    assert "jokers=0" in benchmark.strength(80) and "times a `steady` game" in benchmark.speed(20)
    assert benchmark._gain(TWO, Player(Master()), "random", 10).low > 0


def test_a_master_that_holds_jokers_or_delays_does_so_and_still_waits():
    games = transcripts("rummikub", "master(hold_jokers=10000, delay=3)", 6)
    waits = 0
    for game in games:
        pool = len(game["pool"])
        for rack, table, opening, event in naive.referee(game):
            laid = naive.tiles_on(event.get("table", table)) - naive.tiles_on(table)
            assert not (laid["J"] and pool and not opening and laid.total() < len(rack))
            waits += event["do"] == "draw" and not opening and bool(rummy.solve(rack=rack, table=table).played)
            pool -= event["do"] == "draw"
    assert waits and rummy.simulate("rummikub", "master(delay=3)", 20).opened_turn.min() > 3


def test_in_the_ending_for_two_it_lays_down_to_a_cheap_rack_that_stops_the_rival():
    kept = []
    for game in transcripts(TWO, "master", 6):
        turns = list(naive.referee(game))
        draws = [place for place, turn in enumerate(turns) if turn[3]["do"] == "draw"]
        ending = turns[draws[-1] + 1 :] if len(draws) == len(game["pool"]) else []
        for (rack, table, opening, event), (rival, after, closed, _) in pairwise(ending):
            left = Counter(rack) - (naive.tiles_on(event.get("table", table)) - naive.tiles_on(table))
            is_safe = not (opening or closed) and len(rummy.solve(TWO, rack=rival, table=after).played) < len(rival)
            if is_safe and len(rack) > 30 and event["do"] == "play":
                kept.append(sum(50 if tile == "J" else int(tile[1:]) for tile in left.elements()))
    assert len(kept) > 3 and median(kept) < 100  # the network alone keeps about 130
