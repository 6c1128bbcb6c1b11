"""The tactician's tactics, and the choices that a view offers."""

from collections import Counter

import pytest

import rummy
from rummy.simulation.lineup import read_bot
from tests.helpers import transcripts
from tests.naive import rummikub as naive

RULES = rummy.load_rules("rummikub", players=2)


def turns(bot, games=6):
    """(rack, table, whether it has yet to open, tiles laid) for each turn of the first seat, against steady."""
    return [
        (rack, table, opening, list((naive.tiles_on(event.get("table", table)) - naive.tiles_on(table)).elements()))
        for game in transcripts(RULES, [bot, "steady"], games)
        for rack, table, opening, event in naive.referee(game)
        if event["seat"] == 0
    ]


def best(rack, table, opening):
    return rummy.solve(RULES, rack=rack, table=table, opening=opening).played if rack else []


def test_by_default_it_plays_steadys_games():
    steady, tactician = (rummy.simulate("rummikub", bot, 100).drop(columns="bot") for bot in ("steady", "tactician"))
    assert steady.equals(tactician)


def test_an_ambusher_lays_nothing_until_it_can_go_out_and_misses_no_chance():
    waiting = [each for each in turns("tactician(wait_up_to=160)") if not each[2]]
    for rack, table, _, laid in waiting:
        assert len(laid) == (len(rack) if len(best(rack, table, False)) == len(rack) else 0)
    assert sum(bool(laid) for *_, laid in waiting) >= 5


def test_it_waits_only_between_the_two_sizes():
    for rack, table, opening, laid in turns("tactician(wait_from=8, wait_up_to=12)"):
        most = len(best(rack, table, opening))
        assert len(laid) == (0 if 8 <= len(rack) <= 12 and not opening and most < len(rack) else most)


@pytest.mark.parametrize("reason", ["give_up_rack=160", "give_up_pool=160, endgame=points"])
def test_once_it_gives_up_it_lays_the_most_points(reason):
    bots = f"tactician(wait_up_to=160, delay=9, hold_jokers=99, {reason})", "steady(maximise=points)"
    given_up, steady = (rummy.simulate(RULES, [bot, "steady"], 40).score for bot in bots)
    assert (given_up == steady).mean() > 0.9  # they may differ in an opening that goes out


def test_a_small_move_has_no_tile_to_spare():
    small = [each for each in turns("tactician(opening=fewest, lay=fewest)") if 0 < len(each[3]) < len(each[0])]
    for rack, table, opening, laid in small:
        assert not any(best(laid[:n] + laid[n + 1 :], table, opening) for n in range(len(laid)))
        assert len(laid) == 1 or not any(best([tile], table, opening) for tile in rack if tile != "J")
    assert {len(laid) > 1 for *_, laid in small} == {True, False}


def test_it_keeps_one_fourth_tile_back():
    kept = [
        len(best(rack, table, opening)) - len(laid)
        for rack, table, opening, laid in turns("tactician(keep_fourth=true)")
    ]
    assert set(kept) == {0, 1}


def test_it_keeps_jokers_but_to_open_or_go_out():
    with_jokers = [each for each in turns("tactician(hold_jokers=10000)", 10) if "J" in each[0] and not each[2]]
    assert with_jokers and all("J" not in laid or len(laid) == len(rack) for rack, *_, laid in with_jokers)


def test_it_keeps_within_a_persons_limits():
    assert max(len(laid) for *_, laid in turns("tactician(tiles=4, wait_up_to=12)")) == 4
    limited, rearranger = (rummy.simulate(RULES, f"{bot}(sets=1)", 30).score for bot in ("tactician", "rearranger"))
    assert limited.equals(rearranger)


def test_the_views_choices_are_legal_and_as_large_as_they_say():
    class Checking(rummy.rummikub.Steady):
        def play(self, view):
            rack, opening, most, out = view.rack, not view.opened, view.most_tiles(), view.going_out()
            without, points, fewest = view.most_tiles(without=rack[:2]), view.most_points(), view.fewest_tiles()
            for move in filter(None, [most, out, without, points, fewest]):
                assert naive.check_play(RULES.to_dict(), rack, view.table, move, opening) == Counter(move.laid)
            assert len(most.laid if most else []) == len(best(rack, view.table, opening))
            assert len(without.laid if without else []) == len(best(rack[2:], view.table, opening))
            assert bool(out) == bool(most and len(most.laid) == len(rack)) and bool(fewest) == bool(most)
            if points and not opening:
                dearest = rummy.solve(RULES, rack=rack, table=view.table, maximise="points").points
                assert naive.rack_sum(RULES.to_dict(), points.laid) == dearest
            return most

    assert rummy.simulate(RULES, Checking, 3).score.equals(rummy.simulate(RULES, "steady", 3).score)


def test_an_ambush_in_python_plays_as_the_tacticians():
    class Ambush(rummy.rummikub.Steady):
        def play(self, view):
            return view.going_out() or (view.fewest_tiles() if not view.opened else None)

    compiled = "tactician(opening=fewest, wait_up_to=160)"
    own, built_in = (rummy.simulate(RULES, [bot, "steady"], 20) for bot in (Ambush, compiled))
    assert own.score.equals(built_in.score) and own.query("seat == 0").won.mean() > 0.9


def test_only_tiles_of_the_rack_can_be_left_out():
    greedy = type("Greedy", (rummy.rummikub.Steady,), {"play": lambda self, view: view.most_tiles(without="J J J")})
    with pytest.raises(rummy.StrategyError, match=r"without names J.*not on the rack"):
        rummy.simulate(RULES, greedy, 1)


@pytest.mark.parametrize("jokers", [0, 2])
def test_jokers_are_spoken_of_only_if_there_are_any(jokers):
    rules = rummy.load_rules("rummikub", jokers=jokers)
    assert ("jokers" in read_bot("rummikub", "tactician(hold_jokers=5)").in_words(rules)) == bool(jokers)
