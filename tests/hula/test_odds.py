from functools import cache
from itertools import chain, combinations
from math import comb

import numpy as np
import pytest

import rummy
from rummy.hula.odds import count_openings
from tests.helpers import slow
from tests.naive.hula import DECK, holds_meld


@cache
def all_hands(size):
    return np.fromiter(chain.from_iterable(combinations(range(54), size)), np.int8).reshape(-1, size)


def test_the_reference_value():
    odds = rummy.opening_odds("hula")
    assert (odds.favourable, odds.total, odds.exact) == (71_889_880, 133_784_560, True)
    assert odds.low == odds.probability == odds.high


@pytest.mark.parametrize(
    ("ace", "lone_seven"),
    [
        ("low", True),
        ("high_or_low", False),
        ("round_the_corner", False),
        slow("low", False),
        slow("high_or_low", True),
        slow("round_the_corner", True),
    ],
)
def test_counts_against_listing_every_hand(ace, lone_seven):
    rules, cards = rummy.load_rules("hula", ace=ace, lone_seven=lone_seven), [*DECK, "JK", "JK"]
    melds, values = np.zeros((54, 54, 54), bool), rules.to_dict()
    for three in combinations(range(54), 3):
        melds[three] = holds_meld(values, [cards[index] for index in three])
    for size in 3, 4, 5:
        hands = all_hands(size)
        opens = np.any(
            [melds[hands[:, a], hands[:, b], hands[:, c]] for a, b, c in combinations(range(size), 3)], axis=0
        )
        for jokers in range(3):
            odds = rummy.opening_odds(rummy.load_rules(rules, jokers=jokers), cards=size)
            assert odds.favourable == np.count_nonzero(opens[hands[:, -1] < 52 + jokers])


def test_kinds_and_the_ends_of_the_range():
    rules = rummy.load_rules("hula")
    assert count_openings(rules, 7, ("lone_seven",))[0] == comb(52, 7) - comb(48, 7)
    assert count_openings(rules, 3, ("set",))[0] == count_openings(rules, 3, ("run",))[0] == 52
    assert [rummy.opening_odds("hula-jokers", cards=size).favourable for size in (0, 1, 54)] == [0, 4, 1]


def test_play_agrees_with_the_count():
    rules = rummy.load_rules("hula-jokers", thank_you="never", four_sevens=False, stop_below=0)
    first = rummy.simulate(rules, games=100_000).query("seat == 0")
    assert (first.opened_turn.fillna(0) == 1).mean() == pytest.approx(
        rummy.opening_odds(rules, 8).probability, abs=0.005
    )


@pytest.mark.parametrize(
    ("hand", "changes"),
    [
        ("AS 4S 9S QH 2D 10C KC", {}),
        ("AS KS 7D 9C", {"lone_seven": False, "jokers": 2}),
        ("JK 2C 6H", {"jokers": 2, "ace": "low"}),
    ],
)
def test_one_hands_odds_are_those_of_trying_every_draw(hand, changes):
    rules, held = rummy.load_rules("hula", **changes), hand.split()
    unseen = [card for card in DECK if card not in held] + ["JK"] * (rules.jokers - held.count("JK"))
    found = rummy.opening_odds(rules, hand=hand, draws=2).within
    for draws in range(3):
        opens = [holds_meld(rules.to_dict(), [*held, *more]) for more in combinations(unseen, draws)]
        assert (found.value[draws], found.n[draws]) == (sum(opens) / len(opens), len(opens))
