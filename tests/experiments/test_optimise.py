"""Searching a grid, and challenging a table."""

import json

import pytest

import rummy
from rummy import Estimate
from rummy.simulation.lineup import Lineup

RULE_SPACE = {"hand_size": range(5, 9), "reshuffles": range(3), "stop_below": range(31)}


class Picky(rummy.hula.Steady):
    """Plays as steady if both numbers are right, and otherwise throws worse cards the further off they are."""

    first = second = 0

    def discard(self, view):
        off = abs(self.first - 3) + abs(self.second - 1)
        return view.hand[0] if view.turn <= off else super().discard(view)


def test_it_agrees_with_a_sweep_of_the_whole_grid_and_confirms_as_a_sweep_would():
    space = {"give_up": range(1, 5), "hold": ["sevens", "melds"]}
    found = rummy.optimise("hula", space, "hoarder", baseline="steady", games=100_000, seed=2)
    swept = rummy.sweep("hula", space, "hoarder", baseline="steady", measures=["payoff"], games=5000, seed=3)
    assert found.best == swept.loc[swept.value.idxmax(), list(space)].to_dict() and found.tried == 8
    best, deals = {key: [value] for key, value in found.best.items()}, found.confirmed.n[0]
    again = rummy.sweep("hula", best, "hoarder", baseline="steady", measures=["payoff"], games=deals, seed=2)
    assert found.confirmed.equals(again)


def test_it_plays_about_its_budget_and_confirms_on_deals_that_it_never_searched(monkeypatch):
    played, play = [], Lineup.play
    monkeypatch.setattr(Lineup, "play", lambda self, numbers: played.append(numbers) or play(self, numbers))
    found = rummy.optimise("hula", RULE_SPACE, maximise="turns", games=30_000)
    assert sum(map(len, played)) == pytest.approx(30_000, rel=0.1)
    searched = [each for each in played if each.stop > found.confirmed.n[0]]
    assert min(each.start for each in searched) >= 10**12


@pytest.mark.parametrize("games", [40_000, 300_000])
def test_bounds_and_the_limit_on_changes_are_kept(games):
    found = rummy.optimise(
        "hula", RULE_SPACE, maximise="turns", within={"exhausted": (0, 0.01)}, changes=2, games=games
    )
    rules = rummy.load_rules("hula")
    assert sum(getattr(rules, key) != value for key, value in found.best.items()) == 2 and not found.missed
    assert Estimate.at(found.confirmed, measure="exhausted").value <= 0.01
    assert Estimate.at(found.confirmed, measure="turns").low > rummy.simulate(rules).turns.mean() + 1


def test_bounds_that_cannot_be_met_are_named_with_the_nearest():
    found = rummy.optimise("hula", {"players": [4, 5, 6]}, maximise="turns", within={"exhausted": (0, 0)}, games=9000)
    assert (found.best, found.missed) == ({"players": 4}, ["exhausted"]) and "outside its bounds" in repr(found)


def test_a_key_may_stay_where_it_is_and_illegal_combinations_are_left_out():
    space, crowded = {"players": [5, 6], "hand_size": [9, 10]}, {"full": lambda games: -games.stock_left}
    found = rummy.optimise("hula", space, maximise="full", measures=crowded, changes=1, games=4000)
    assert found.best == {"players": 6, "hand_size": 7} and found.tried == 5
    assert rummy.optimise("hula", space, maximise="full", measures=crowded, games=4000).tried == 2


def test_a_users_strategy_is_searched():
    found = rummy.optimise("hula", {"first": range(2, 5), "second": range(3)}, Picky, baseline="steady", games=9000)
    assert found.best == {"first": 3, "second": 1} and found.bot == "Picky(first=3, second=1)"


def test_threads_do_not_change_the_result():
    one, two = (rummy.optimise("hula", RULE_SPACE, maximise="score", games=20_000, workers=n) for n in (1, 2))
    assert one.best == two.best and one.confirmed.equals(two.confirmed)


@pytest.mark.slow
def test_a_cluster_does_not_change_the_result():
    from distributed import Client

    space = {"give_up": range(9), "hold": ["sevens", "melds"], "stop_at": range(9), "stop_below": range(8, 12)}
    with Client(n_workers=1, threads_per_worker=2, dashboard_address=None) as client:
        here, there = (rummy.optimise("hula", space, "hoarder", games=5000, client=each) for each in (None, client))
    assert here.best == there.best and here.confirmed.equals(there.confirmed)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"space": {}}, "no keys"),
        ({"space": {"give_up": []}}, "no values"),
        ({"space": {"giv_up": [1, 2]}}, "Did you mean 'give_up'"),
        ({"space": {"hold": ["sevens", "sevns"]}}, "Did you mean 'sevens'"),
        ({"space": {"players": [6], "hand_size": [10]}}, "leaves no stock"),
        ({"maximise": "ending"}, "give its name"),
        ({"maximise": "turn"}, "Did you mean 'turns'"),
        ({"within": {"turns": 5}}, "lowest, highest"),
        ({"within": {"turns": (5, 1)}}, "wrong way round"),
    ],
)
def test_bad_input_names_its_cause(arguments, reason):
    with pytest.raises(rummy.RummyError, match=reason):
        rummy.optimise(**{"rules": "hula", "space": {"give_up": [1, 2]}, "bot": "hoarder", "games": 400} | arguments)


def test_a_challenge_finds_that_waiting_beats_steady_and_compare_repeats_its_gain(cli):
    code, out, _ = cli("challenge", "rummikub", "--set", "players=2", "--field", "steady", "--games", 3000, "--json")
    found = json.loads(out)
    assert code == 0 and found["gain_low"] > 30 and "draw" in found["strategy"]
    again = rummy.compare({"extends": "rummikub", "players": 2}, found["bot"], "steady", games=found["games"])
    assert (again.gain, again.gain_low, again.gain_high) == (found["gain"], found["gain_low"], found["gain_high"])


def test_a_challenge_that_finds_nothing_says_so():
    found = rummy.challenge("hula", games=20_000)
    assert found.field == "master" and found.gain_low <= 0 and "nothing was found" in repr(found)


class Cautious(rummy.hula.Steady):
    maxWait = 2

    def should_register(self, view):
        return view.turn > 6 // (6 - self.maxWait) - 1


def test_a_strategy_from_a_cell_is_searched_and_its_best_plays_on():
    found = rummy.optimise("hula-places", {"maxWait": [5, 0]}, Cautious, baseline="beginner", games=1500)
    assert found.best == {"maxWait": 0} and found.bot == "Cautious(maxWait=0)"
    assert "Cautious(maxWait=0) at a table of beginner, minus beginner" in repr(found) and " stakes, from" in repr(
        found
    )
    assert rummy.compare("hula", found.bot, "steady", games=20).differed == 0


def test_a_fault_names_its_candidate():
    class Fragile(rummy.hula.Steady):
        def __init__(self, parts=1):
            self.share = 1 / parts

    with pytest.raises(rummy.StrategyError, match=r"(?s)Cautious\(maxWait=6\) failed.*under hula \(players=3\)"):
        rummy.optimise("hula", {"maxWait": [0, 6], "players": [3]}, Cautious, games=500)
    with pytest.raises(rummy.StrategyError, match=r"Fragile\(parts=0\): ZeroDivisionError"):
        rummy.optimise("hula", {"parts": [1, 0]}, Fragile, games=500)


def test_the_bar_ends_full_when_less_was_needed(monkeypatch):
    ends = []
    monkeypatch.setattr("tqdm.auto.tqdm.close", lambda bar: ends.append((bar.n, bar.total)))
    monkeypatch.setattr("rummy.simulation.batches.ExecutionOptions.quiet", False)
    rummy.optimise("hula", {"give_up": range(7)}, "hoarder", games=3001)
    rummy.compare("hula", "counter", "steady", precision=5)
    assert ends and all(done == total for done, total in ends)


def test_the_opening_odds_can_be_bounded_beside_a_baseline():
    space = {"jokers": [0, 2], "give_up": [0, 3]}
    found = rummy.optimise("hula", space, "hoarder", baseline="steady", within={"opening": (0.6, None)}, games=4000)
    assert found.best == {"jokers": 2, "give_up": 0} and not found.missed
