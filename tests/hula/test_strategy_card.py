"""Fitting a strategy card, following it, and saying it in words."""

from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import pandas as pd
import pytest

import rummy
from rummy.hula import Card, StrategyCard
from rummy.hula.strategy_card import fitting
from rummy.hula.strategy_card.facts import REASONS, points


def plain_card(**changes):
    """A card with no bonus and no line."""
    limits = dict.fromkeys(product(range(1, 5), range(3)), 0)
    return StrategyCard(rummy.load_rules("hula", **changes), limits, [[0] * 5] * 3, [], None)


def first_turn(card, hand):
    seen = {"hand_sizes": [7] * 4, "discards": [], "table": [], "wanted": []}
    return SimpleNamespace(rules=card.rules, hand=[*map(Card, hand.split())], seat=0, turn=1, registered=False, **seen)


def test_points_are_those_that_the_engine_adds_up():
    rules = rummy.load_rules("hula", seven_points=30, court_points="ten", jokers=2, joker_points=25)
    views = [rummy.hula.Round(rules, game=game).view(0) for game in range(30)]
    assert {"7H", "KS", "JK"} <= {card for view in views for card in view.hand}
    assert [sum(points(rules)[card] for card in view.hand) for view in views] == [view.hand_sum for view in views]


@pytest.mark.parametrize(("seven_points", "thrown"), [(7, "KS"), (30, "7H")])
def test_a_costly_seven_is_thrown_first(seven_points, thrown):
    card = plain_card(seven_points=seven_points, lone_seven=False)
    assert card.throws(first_turn(card, "AS 2C 4D 5S 7H 9C JD KS")) == thrown


def test_a_seven_counts_seven_towards_a_low_hand():
    card = plain_card(seven_points=30, lone_seven=False)
    assert card.throws(first_turn(card, "AS AC AD AH 2S 2C 7H KS")) == "KS"
    assert "A 7 counts 30, but 7 in the sum of a special hand." in card.in_words()


@pytest.mark.parametrize(
    ("changes", "said", "unsaid"),
    [
        ({"hand_size": 5}, "(a sum up to 15)", "83"),
        ({"low_hand": 9}, "(a sum from 83)", "up to"),
        ({"low_hand": 9, "jokers": 1}, "up to 9, or from 83", "**Go out**"),
        ({"low_hand": 0, "high_hand": 89, "four_sevens": False}, "**Go out**", "special"),
        ({"thank_you": "anyone"}, "2. **Take**", "2. **Stop**"),
        ({"thank_you": "never", "stop_below": 0}, "2. **Keep everything", "**Take**"),
    ],
)
def test_the_words_leave_out_what_cannot_arise(changes, said, unsaid):
    words = plain_card(**changes).in_words()
    assert said in words and unsaid not in words


def position(rules, turn, shortest, hand, playable):
    hand = [*map(Card, hand.split())]
    seen = {"hand_sizes": [len(hand), shortest, 7, 7], "thrown": [[]] * 4, "hand_sum": 50, "out_by_taking": False}
    return SimpleNamespace(
        rules=rules, seat=0, turn=turn, hand=hand, playable=hand[:playable], registered=False, **seen
    )


def test_the_line_for_a_near_hula_is_said_as_the_hoarding_report_says_it():
    card = replace(plain_card(), hold_lines=[{"strays": 2, "shortest": 5}])
    said = "not melded yet, your discard leaves at most 1 card astray and every rival holds more than 4 cards."
    assert said in card.in_words()
    hand = "2S 3S 4S 9C 9D 9H JD KS"
    assert card.holds(position(card.rules, 2, shortest=5, hand=hand, playable=6))
    assert not card.holds(position(card.rules, 2, shortest=4, hand=hand, playable=6))
    assert not card.holds(position(card.rules, 2, shortest=5, hand=hand, playable=5))


@pytest.mark.filterwarnings("ignore:Watched")  # it only records its answers
def test_a_card_with_that_line_holds_where_the_chasing_hoarder_does():
    card = replace(plain_card(special_turn="never"), hold_lines=[{"strays": 3, "shortest": 5}])
    answers = []

    class Watched(rummy.hula.Hoarder):
        def should_register(self, view):
            answers.append((not super().should_register(view), card.holds(view)))
            return not answers[-1][0]

    rummy.simulate(card.rules, Watched(hold="melds", give_up=99, chase=2, watch=4), games=100, workers=1)
    assert set(answers) == {(True, True), (False, False)}


@pytest.mark.parametrize(
    ("turn", "shortest", "hand", "keeps"),
    [(3, 5, "JK JK", True), (4, 5, "JK JK", False), (3, 4, "JK JK", False), (3, 5, "JK 2C", False)],
)
def test_both_jokers_are_kept_only_while_their_line_is_met(turn, shortest, hand, keeps):
    card = replace(plain_card(jokers=2), joker_line={"turn": 3, "shortest": 5})
    view = position(card.rules, turn, shortest, f"{hand} 2S 5D 9C QH", playable=3)
    assert card.kept_jokers(view) == (["JK", "JK"] if keeps else [])
    assert card.takes(view) != keeps
    assert card.kept_jokers(position(card.rules, turn, shortest, f"{hand} 2S 5D", playable=3)) == []


def test_the_lines_that_were_planted_are_found():
    questions = pd.DataFrame(product(range(1, 8), range(2, 6), [1, 2, 3]), columns=["shortest", "strays", "turn"])
    holds = (questions.shortest >= 5) & (questions.strays <= 3) | (questions.shortest >= 7)
    questions["gain"] = holds.map({True: -1, False: 5})
    bounds = {"shortest": range(3, 8), "strays": range(2, 6), "turn": [1, 2, 3]}
    lines = [{"shortest": 5, "strays": 3}, {"shortest": 7}]
    assert fitting.best_lines(questions, bounds, 3, fewest=1, price=0.1) == lines
    assert fitting.best_lines(questions, bounds, 3, fewest=7, price=0.1) == lines[:1]
    assert fitting.best_lines(questions, bounds, 3, fewest=1, price=0.1, margin=1) == []


def test_the_limits_that_were_planted_are_found_and_a_thin_cell_goes_by_its_row():
    stops = pd.DataFrame(product([1, 3], [2, 13], range(10)), columns=["shortest", "thrown", "sum"])
    planted = (stops.shortest == 3) * stops.thrown.map({2: 4, 13: 7})
    limits = fitting.best_limits(stops.assign(gain=planted - stops["sum"] - 0.1), stop_below=10, fewest=10)
    assert [limits[cell] for cell in [(1, 0), (3, 0), (3, 2), (3, 1)]] == [-1, 3, 6, 5]


def test_the_bonus_that_was_planted_is_found():
    rows = []
    for choice, lead in enumerate(range(1, 9)):  # a card of a pair is worth keeping unless it has 4 points more
        rows += [(choice, lead >= 4, 2, *[False] * 5), (choice, lead < 4, 2 + lead, True, *[False] * 4)]
    throws = pd.DataFrame(rows, columns=["choice", "loss", "points", *REASONS])
    assert fitting.best_bonuses(throws, fewest=8) == [3, 0, 0, 0, 0]
    assert fitting.best_bonuses(throws, fewest=9) == [0] * 5


def test_a_fitted_card_keeps_pairs():
    card = rummy.hula.fit_card("hula", rummy.master_choices("hula", 60), fewest=10)
    assert card.throw_table().set_index("the card is").loc["one of a pair", "before you meld"] > 0


@pytest.mark.parametrize(("rules", "reason"), [("rummikub", "for Hula"), ("hoola", "same rules")])
def test_choices_under_other_rules_are_refused(rules, reason):
    with pytest.raises(rummy.RummyError, match=reason):
        rummy.hula.fit_card(rules, rummy.master_choices("hula", 1))
