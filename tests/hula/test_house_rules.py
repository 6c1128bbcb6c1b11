"""What the house rules allow and forbid, in replay and to the bots."""

import random

import numpy as np
import pytest

import rummy
from rummy.hula.bots import policies
from rummy.hula.bots.strategies import Steady
from rummy.hula.engine import moves
from rummy.hula.engine import state as names
from rummy.hula.engine.planner import find_plan
from rummy.hula.text.position_parser import read_position
from rummy.storage.transcripts import frames_of
from tests.helpers import transcripts
from tests.naive.hula import DECK, Referee, hand_sum, most_playable


def story(hand, upcard, events, **changes):
    """The start of a round for two, in which seat 0 plays first and draws KS."""
    rest = [card for card in DECK if card not in (*hand.split(), upcard, "KS")]
    return {
        "format": 1,
        "rules": rummy.load_rules("hula", players=2, **changes).to_dict(),
        **{"hands": [hand.split(), rest[:7]], "upcard": upcard, "stock": ["KS", *rest[7:]]},
        **{"events": [{"seat": 0} | event for event in events], "failure": "It is cut short."},
    }


def meld(cards):
    return {"do": "meld", "cards": cards.split()}


def layoff(cards):
    return {"do": "layoff", "meld": 0, "cards": cards.split()}


HAND, DRAW, TAKE = "7H 7D 7C 8H AS 2D 3C", {"do": "draw", "card": "KS"}, {"do": "take", "card": "7S"}


@pytest.mark.parametrize(
    ("events", "key", "allowed", "forbidden", "reason"),
    [
        ([DRAW, meld("7H"), layoff("7D")], "lone_seven_grows", "run_or_set", "run", "does not fit"),
        ([DRAW, meld("7H"), layoff("7D 7C")], "lone_seven_grows", "run_or_set", "run", "does not fit"),
        ([TAKE, meld("7S")], "thank_you_lone_seven", True, False, "lone 7"),
        ([TAKE, meld("7S 7H 7D")], "thank_you_upcard", True, False, "first upcard"),
        ([{"do": "stop"}], "stop_needs_registration", False, True, "Only a registered"),
    ],
)
def test_replay_refuses_with_the_reason(events, key, allowed, forbidden, reason):
    assert len(frames_of(story(HAND, "7S", events, stop_below=99, **{key: allowed}))) == len(events) + 1
    with pytest.raises(rummy.RummyError, match=reason):
        frames_of(story(HAND, "7S", events, stop_below=99, **{key: forbidden}))


@pytest.mark.parametrize(
    "plays",
    [[meld("7H 7D")], [meld("7H"), layoff("7D"), layoff("8H")], [meld("7H"), layoff("8H"), layoff("7D")]],
)
def test_a_lone_seven_grows_one_way_and_two_are_no_new_meld(plays):
    with pytest.raises(rummy.RummyError, match=f"event {len(plays) + 1}: .*(is no meld|does not fit)"):
        frames_of(story(HAND, "7S", [DRAW, *plays], lone_seven_grows="run_or_set"))


@pytest.mark.parametrize("seed", range(8))
def test_plans_among_the_sevens_against_enumeration(seed):
    chance, plan = random.Random(seed), np.zeros(1, names.PLAN)[0]
    changes = {"lone_seven_grows": ["run", "run_or_set"][seed & 1], "thank_you_layoff": bool(seed & 2)}
    rules = rummy.load_rules("hula-jokers", hand_size=5, thank_you_lone_seven=bool(seed & 4), **changes)
    for _ in range(60):
        table = chance.choice([[], ["7H"], ["7H", "7D"], ["7H 8H"], ["7H 7D"] if seed & 1 else ["4S 5S 6S"]])
        table = [each.split() for each in table]
        near = [card for card in DECK if card[0] in "678" or card in ("5H", "9H")]
        free = [card for card in [*near, "JK"] if not any(card in each for each in table)]
        top = chance.choice([card for card in free if card[0] == "7"] if chance.random() < 0.6 else free)
        hand = chance.sample([card for card in free if card != top], chance.choice([3, 4, 5]))
        position = read_position(rules, hand, table, top, None, 3, None, False)
        view, registered = position.views[0], len(hand) < 5
        card = int(moves.top_discard(view))
        most = most_playable(rules.to_dict(), [*hand, top], table, registered, top, rules.thank_you_layoff)
        assert moves.can_take(view, position.hand, plan) == (most > 0)
        assert int(find_plan(view, plan, position.hand | card, card)).bit_count() == max(most, 0)
        most = most_playable(rules.to_dict(), hand, table, registered)
        assert int(find_plan(view, plan, position.hand, 0)).bit_count() == most


def test_bots_lay_one_seven_on_another():
    rules = rummy.load_rules("hula", lone_seven_grows="run_or_set", thank_you="never")
    tables = [Referee(each).table for each in transcripts(rules, ["steady", "random"] * 2, 200)]
    assert any([card[0] for card in each] == ["7", "7"] for table in tables for each in table)


def asked(question, hand, opponents=None, drawn=False, **changes):
    position = read_position(rummy.load_rules("hula", **changes), hand, "", "", opponents, 4, None, drawn)
    bot = np.zeros(1, names.BOT)[0]
    Steady()._install(bot)
    return question(position.views[0], position.hand, bot)


def test_a_stop_is_judged_by_what_failing_costs():
    assert asked(policies.stops, "AS 3H", "3 7 7") and not asked(
        policies.stops, "AS 3H", "3 7 7", failed_stop_multiplier=50
    )
    assert not asked(policies.stops, "2S 4H", "2 7 7", failed_stop_others="hand")
    assert asked(policies.stops, "2S 4H", "2 7 7", failed_stop_others="hand", failed_stop_caller="own_hand")


def test_a_court_card_is_thrown_by_its_points():
    hand = "KS 10C 2D"
    assert [asked(policies.discards, hand, drawn=True, court_points=each) for each in ("rank", "ten")] == [
        1 << 12,
        1 << 57,
    ]


def test_four_sevens_are_declared_when_that_costs_the_others_more_than_a_hula():
    def declares(view, hand, bot):
        return policies.declares(view, hand, bot, np.zeros(1, names.PLAN)[0])

    hand = "7S 7H 7D 7C 2S 3S 4S KD"
    assert [asked(declares, hand, drawn=True, special_multiplier=each) for each in (2, 3)] == [False, True]


def test_a_python_strategy_is_shown_the_sum_by_the_rules_in_force():
    class Adding(Steady):
        def discard(self, view):
            assert view.hand_sum == hand_sum(view.rules.to_dict(), view.hand)
            return min(view.hand)

    for game in transcripts(rummy.load_rules("hula-casual", court_points="ten"), Adding, 5):
        Referee(game)
