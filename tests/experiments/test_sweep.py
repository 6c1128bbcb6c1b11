from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pytest

import rummy
from rummy import Estimate, RummyError
from rummy.plots.labels import are_changes, style_of

HULA = rummy.load_rules("hula-jokers")
FIELD = ["beginner", "counter", "random"]


def own_rows(bot, games):
    """The slow way: one run for each seat."""
    order = [bot, *FIELD]
    runs = [rummy.simulate(HULA, [order[(seat - own) % 4] for seat in range(4)], games) for own in range(4)]
    return pd.concat(run[run.seat == own] for own, run in enumerate(runs)).reset_index(drop=True)


def close(first, second):
    return (first.value, first.low, first.high, first.n) == pytest.approx(
        (second.value, second.low, second.high, second.n)
    )


def test_a_split_difference_at_a_mixed_table_is_that_of_plain_runs():
    measures = {"ruined": lambda games: games.score >= 150, "payoff": "payoff"}
    by = {"seat": "seat", "seven": lambda games: games.sevens_dealt > 0}
    table = rummy.sweep(HULA, {"give_up": [1, 5]}, "hoarder", FIELD, 5000, baseline="steady", measures=measures, by=by)
    assert list(table.columns) == ["give_up", "seat", "seven", "measure", "value", "low", "high", "n"]
    assert len(table) == 2 * 4 * 2 * 2
    ours, theirs = own_rows("hoarder(give_up=5)", 5000), own_rows("steady", 5000)
    group = (ours.seat == 2) & (ours.sevens_dealt > 0)
    for name, change in (
        ("ruined", (ours.score >= 150) * 1 - (theirs.score >= 150)),
        ("payoff", ours.payoff - theirs.payoff),
    ):
        found = Estimate.at(table, give_up=5, seat=2, seven=True, measure=name)
        assert close(found, Estimate.of(change[group], ours.game))
    assert rummy.compare(HULA, "hoarder(give_up=5)", "steady", FIELD, 5000).gain == pytest.approx(change.mean())


def test_without_a_baseline_the_play_may_split_and_a_function_sees_the_whole_game():
    def others(games):
        return (games.groupby("game").score.transform("sum") - games.score) / 3

    table = rummy.sweep(HULA, {}, "hoarder", FIELD, 3000, measures=[others, "opened_turn", "won"], by="ending")
    rows = own_rows("hoarder", 3000).query("ending == 'stop'")
    for name, column in {"others": rows.score + rows.payoff, "opened_turn": rows.opened_turn, "won": rows.won}.items():
        assert close(Estimate.at(table, ending="stop", measure=name), Estimate.of(column, rows.game))


def test_the_usual_measures_are_those_of_the_rows():
    table, games = rummy.sweep("hoola", {}, "random", games=12_000), rummy.simulate("hoola", "random", 12_000)
    first, in_turn = games[games.seat == 0], games[games.seat == games.game % 4]
    expected = {
        "exhausted": Estimate.share((first.ending == "exhausted").sum(), 12_000),
        "turns": Estimate.of(first.turns, first.game),
        "score": Estimate.of(games.score, games.game),
        "never_opened": Estimate.share(in_turn.opened_turn.isna().sum(), 12_000),
        "first_seat_wins": Estimate.share(first.won.sum(), 12_000),
    }
    assert all(close(Estimate.at(table, measure=name), each) for name, each in expected.items())
    one_seat = rummy.sweep("hula", {"jokers": [0, 2], "give_up": range(2)}, "hoarder", field="steady", games=500)
    assert one_seat.measure[:5].tolist() == ["score", "won", "difference", "difference_against_table", "gain"]
    alone = rummy.compare(HULA, "hoarder(give_up=1)", "steady", games=500)
    assert Estimate.at(one_seat, jokers=2, give_up=1, measure="difference").value == alone.difference


def test_a_grid_may_vary_the_bots_and_the_rules_by_label():
    grid = {"rules": {"ours": {"jokers": 2}}, "bot": {"waits": "hoarder"}, "field": ["steady", FIELD]}
    table = rummy.sweep("hula", grid, baseline="steady", games=400)
    found = Estimate.at(table, rules="ours", bot="waits", field="beginner, counter, random", measure="payoff")
    assert found.value == pytest.approx(rummy.compare(HULA, "hoarder", "steady", FIELD, 400).gain)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"by": "ending"}, "the play decides"),
        ({"by": "sevens_left"}, "the play decides"),
        ({"by": lambda games: games.turns > 9}, "the play decides"),
        ({"by": lambda games: games["won"]}, "the play decides"),
        ({"by": "sevens"}, "Did you mean 'sevens_"),
        ({"by": {"n": "seat"}}, "two columns"),
        ({"measures": ["opened_turn"]}, "one strategy only"),
        ({"measures": ["bot"]}, "neither numbers"),
        ({"measures": [5]}, "columns of the games table"),
        ({"measures": lambda games: games.opened_turn <= 2}, "fillna"),
        ({"measures": lambda games: games.score.mean()}, "each row"),
        ({"measures": lambda games: games[games.won].score}, "each row"),
        ({"measures": lambda games: games.score > games.score.mean()}, "each game alone"),
        ({"measures": lambda games: games.score.rank()}, "each game alone"),
        ({"measures": [lambda games: games.won, lambda games: games.score]}, "one name"),
        ({"field": ["steady", "random"]}, "3 other seats"),
        ({"grid": {"giveup": [1]}}, "Did you mean 'give_up'"),
        ({"grid": {"payout": ["win"]}}, "Did you mean 'stakes'"),
    ],
)
def test_what_would_mislead_is_refused(options, said):
    with pytest.raises(RummyError, match=said):
        rummy.sweep("hula", **{"grid": {}, "bot": "hoarder", "baseline": "steady", "games": 200} | options)


def test_a_function_can_neither_spoil_the_table_nor_overflow():
    def spoil(games):
        games["score"] = 0
        return games.turns**9

    table = rummy.sweep("hula", {}, measures={"a": spoil, "b": lambda games: games.score}, games=200)
    games = rummy.simulate("hula", games=200)
    assert table.value.tolist() == pytest.approx([np.mean(games.turns.astype(float) ** 9), games.score.mean()])


def test_a_penalty_that_is_off_is_charged_nothing_and_the_parts_explain_the_score():
    off = {"joker_multiplier": 1, "hula_multiplier": 1, "stop_below": 0, "four_sevens": False, "special_turn": "never"}
    table = rummy.sweep(rummy.load_rules(HULA, **off), {}, "hoarder", measures=rummy.hula.score_parts, games=2000)
    assert Estimate.at(table, measure="joker_penalty").value == 0 < Estimate.at(table, measure="seven_penalty").low
    assert Estimate.at(table, measure="by_ending").value == pytest.approx(0, abs=1e-9)


def test_a_gap_in_a_share_that_has_not_shown_yet_is_bounded_and_not_zero():
    never = {"ruined": lambda games: games.score > 10**6}
    table = rummy.sweep("hula", {"bot": ["hoarder", "steady"]}, baseline="steady", measures=never, games=500)
    assert table.high.tolist() == (-table.low).tolist() == [Estimate.share(0, 500).high, 0]


def test_categories_keep_their_order():
    by = {"sevens": lambda games: pd.cut(games.sevens_dealt, [-1, 0, 1, 4], labels=["none", "one", "many"])}
    assert rummy.sweep("hula", {}, measures="won", by=by, games=200).sevens.tolist() == ["none", "one", "many"]


def test_bands_need_no_name():
    table = rummy.sweep("hula", {}, measures="won", by=rummy.bands("sevens_dealt", [0, 1]), games=50)
    assert table.group.tolist() == ["0", "1+"]


class Waits(rummy.hula.Steady):
    def __init__(self, wait=0):
        super().__init__()
        self.wait, self.turns = wait, set(range(1, wait + 1))

    def should_register(self, view):
        return view.turn not in self.turns


class Forgets(Waits):
    def __init__(self, wait=0):
        self.turns = set(range(1, wait + 1))


class HandsOn(Waits):
    def __init__(self, **parameters):
        super().__init__(**parameters)


class ReadsItsClass(Waits):
    wait = 0

    def __init__(self):
        self.turns = set(range(1, self.wait + 1))


class SetsItSometimes(Waits):
    turns = ()

    def __init__(self, wait=0):
        self.wait = wait
        if wait:
            self.turns = set(range(1, wait + 1))


@dataclass
class FillsItsDefault(Waits):
    wait: int = 0
    turns: set | None = None

    def __post_init__(self):
        self.turns = set(range(1, self.wait + 1)) if self.turns is None else self.turns


class Caches(rummy.hula.Steady):
    wait = 0
    should_register = Waits.should_register

    @cached_property
    def turns(self):
        return set(range(1, self.wait + 1))


@dataclass(frozen=True)
class Frozen(Caches):
    wait: int = 0


def used(bot):
    assert not bot.turns
    return bot


BUILT = [Waits, Waits(wait=1), SetsItSometimes(2), Forgets, HandsOn, ReadsItsClass, FillsItsDefault]


@pytest.mark.parametrize("bot", [*BUILT, used(Caches()), used(Frozen())])
def test_each_candidate_is_made_by_its_constructor(bot):
    table = rummy.sweep("hula", {"wait": [0, 3]}, bot, baseline="steady", measures="payoff", games=30)
    assert table.value.tolist() == pytest.approx([0, rummy.compare("hula", Waits(3), "steady", games=30).gain])
    assert table.value[1] < -5


def test_a_search_finds_what_the_constructor_makes_best():
    assert rummy.optimise("hula", {"wait": [3, 0, 5]}, Forgets, baseline="steady", games=600).best == {"wait": 0}


@pytest.mark.parametrize("vary", [rummy.sweep, rummy.optimise])
def test_what_cannot_be_varied_for_certain_is_refused(vary):
    class Stops(rummy.hula.Steady):
        stop_below = 5

    edited = Waits()
    edited.turns = {2}
    for bot, key, said in [
        (Waits, "turns", "Make it an argument"),
        (edited, "wait", "does not make it again"),
        (Stops, "stop_below", "both a rule and a parameter"),
    ]:
        with pytest.raises(RummyError, match=said):
            vary("hula", {key: [0, 3]}, bot, baseline="steady", games=100)
    for grid in {"rules": [{"stop_below": 3}, {"stop_below": 9}]}, {"bot": [Stops(stop_below=3), Stops(stop_below=9)]}:
        assert len(rummy.sweep("hula", grid, Stops, measures="turns", games=10)) == 2


def test_an_illegal_cell_is_left_out_and_named():
    with pytest.warns(UserWarning, match="Left out.*: players=6, hand_size=9[.] .*no stock"):
        table = rummy.sweep("hula", {"players": [4, 6], "hand_size": [7, 9]}, measures="exhausted", games=20)
    assert table[["players", "hand_size"]].to_numpy().tolist() == [[4, 7], [4, 9], [6, 7]]
    for grid, said in ({"players": [6], "hand_size": [9, 10]}, "no stock"), ({"ace": ["low", "lwo"]}, "lwo"):
        with pytest.raises(RummyError, match=said):
            rummy.sweep("hula", grid, games=20)


@pytest.mark.parametrize("options", [{}, {"baseline": "beginner"}, {"matches": True}])
def test_opening_is_a_measure(options):
    table = rummy.sweep("hula", {"lone_seven": [True, False]}, measures=["opening", "exhausted"], games=20, **options)
    for lone_seven in True, False:
        odds = rummy.opening_odds(rummy.load_rules("hula", lone_seven=lone_seven))
        assert Estimate.at(table, lone_seven=lone_seven, measure="opening") == odds.estimate
    assert style_of(table, "opening") == "%" and not are_changes(table.query("measure == 'opening'"))
    with pytest.raises(RummyError, match="by cannot split"):
        rummy.sweep("hula", {}, measures="opening", by="sevens_dealt")
