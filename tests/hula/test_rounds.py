"""A round, step by step: against the referee, which shares no code with it."""

import random
import warnings
from collections import Counter

import pytest
from pettingzoo.test import api_test, seed_test

import rummy
from rummy.hula import Move, Round, Steady
from rummy.hula.rounds.round import state_of
from rummy.hula.text.move_parser import read_requests
from rummy.hula.text.notation import read_places
from tests.helpers import random_rules, seeds, transcripts
from tests.naive import hula as naive


def dealt(hand, upcard="KC", then="", **changes):
    """Seat 0 holds this hand, and the stock begins with ``then``."""
    played = Round(rummy.load_rules("hula", players=2, **changes))
    named = [*hand.split(), upcard, *then.split()]
    rest = [card for card in naive.DECK if card not in named] + ["JK"] * (played.rules.jokers - named.count("JK"))
    order = read_places([*named[:7], *rest[:7], *named[7:], *rest[7:]])
    state_of(played).deal([place + (place == 13 and 13 in order[:n]) for n, place in enumerate(order)][::-1])
    return played


def as_laid(cards):
    """In a set, a joker's suit does not matter."""
    is_set = len({naive.face(card)[:-1] for card in cards}) == 1
    return tuple(sorted(naive.physical(card) if is_set else card for card in cards))


def next_tables(played):
    """By brute force: each table that one meld, or the lay-off of one card, can leave."""
    view, rules, found = played.view(), played.rules.to_dict(), set()
    for cards in naive.subsets(view.hand, len(view.hand)):
        found |= {(None, as_laid(named)) for named in naive.namings(cards) if naive.is_meld(rules, named)}
        for number, meld in enumerate(view.table if view.registered and len(cards) == 1 else []):
            grown = (named for named in naive.namings(cards, meld) if naive.may_grow(rules, meld, named))
            found |= {(number, as_laid([*meld, *named])) for named in grown}
    return found


@pytest.mark.parametrize("seed", seeds(30, quick=15))
def test_random_legal_moves_make_rounds_that_the_referee_accepts(seed):
    rules, chance = random_rules("hula", seed), random.Random(seed)
    for game in range(2):
        played = Round(rules, seed, game)
        while not played.over:
            moves, view = played.moves(), played.view()
            if any(move.do == "discard" for move in moves) and view.turn < 5:
                laid = [
                    (move.meld, [*([] if move.meld is None else view.table[move.meld]), *move.cards])
                    for move in view.plays
                ]
                assert Counter((meld, as_laid(cards)) for meld, cards in laid) == Counter(next_tables(played))
            do = chance.choice(sorted({move.do for move in moves}))
            move = chance.choice([move for move in moves if move.do == do])
            played.apply(chance.choice([move, str(move)]))
        naive.Referee(played.transcript)
        assert rummy.replay(played.transcript).transcript == played.transcript
        assert played.transcript["hands"] == rummy.replay(rules, game, bots="beginner", seed=seed).transcript["hands"]


@pytest.mark.parametrize(
    ("before", "move", "reason"),
    [
        ("", "discard AS", "begins with a draw"),
        ("", "draw 9D", "names no card"),
        ("", "take", "KC makes none"),
        ("", "stop", "below 10, and this hand's is 41"),
        ("", "special", "up to 15 or from 83"),
        ("", "pass", "nothing to pass"),
        ("draw", "draw", "one draw"),
        ("draw", "stop", "before the draw"),
        ("draw", "discard 2C", "2C is not in the hand"),
        ("draw", "discard AS 4H", "exactly one"),
        ("draw", "meld 4H 5H 9D", "is no meld"),
        ("draw", "meld 4H 4H 5H", "more often"),
        ("draw", "meld 5H 6H JK=7H", "never stands for a 7"),
        ("draw", "meld AS 4H JK", "whatever the joker"),
        ("draw", "lay off JK", "Lay a meld first"),
        ("draw", "meld 7S, lay off 4H on 0", "4H does not fit on 7S"),
        ("draw, meld 7S", "lay off JK", "more than one way: lay off JK=6S on 7S; lay off JK=8S on 7S"),
        ("draw, meld 7S", "lay off JK on 3", "no meld 3"),
        ("draw, meld 7S", "lay off JK on 2D", "No meld on the table has 2D"),
        ("draw, meld 7S, meld 4H 5H 6H", "lay off AS", "fits on no one meld"),
        ("draw", "discard 1X", "Cannot read '1X'. Expected a card"),
        ("draw", "dsicard AS", "Cannot read 'dsicard'. Expected a move"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(before, move, reason):
    played = dealt("AS 4H 5H 6H 7S JK 8C", then="9D", jokers=1, seven_points=17)
    if before:
        played.apply(before)
    state = state_of(played).array.tobytes()
    assert reason in played.refusal(move)
    with pytest.raises(rummy.RummyError):
        played.apply(move)
    assert state_of(played).array.tobytes() == state


@pytest.mark.parametrize(
    "typed",
    [
        "draw, meld 7S, lay off 8S on 0, meld 4H 5H JK=6H, discard 9D",
        "Drew a card then melded 7♠ 8♠ | 4♥, 5♥, joker and threw the 9 of diamonds.",
        "draw; register with 7s; add 8s to 7s; play 4h 5h jk=6h; throw 9d",
        "뽑기, 7S 등록, 7S에 8S 붙이기, 4H 5H 조커 등록, 9D를 버림",
        "뽑기, 등록 7S, 붙이기 8S → 7S, 등록 4H 5H JK, 버리기 9D",
    ],
)
def test_moves_as_people_type_them(typed):
    played = dealt("AS 4H 5H 2C 7S JK 8S", then="9D", jokers=1)
    played.apply(typed)
    view = played.view(0)
    assert (view.table, view.hand, view.top_discard) == ([["7S", "8S"], ["4H", "5H", "JK=6H"]], ["AS", "2C"], "9D")


def test_a_taken_card_comes_first_and_only_those_who_can_claim_are_asked():
    played = dealt("AS 4H 5H 2C 7S QC JC", thank_you="anyone")
    assert played.moves() == [Move("pass"), Move("take", ("KC",))] and "or pass" in played.refusal("draw")
    played.apply("take")
    assert played.moves() == [Move("meld", ("JC", "QC", "KC"))]
    assert "KC, must be part" in played.refusal("meld 7S") == played.refusal("discard AS")
    assert played.view(1).plays == [] and played.view(1).hand_sizes == [8, 7]


class Contrary(Steady):
    """Puts its jokers wherever the parent would not."""

    def next_play(self, view):
        parents = super().next_play(view)
        others = [play for play in view.plays if play != parents and "JK" in str(play)]
        return view.random.choice(others) if others else parents and str(parents)


def test_a_strategy_chooses_its_melds_and_its_jokers_places():
    rules = rummy.load_rules("hula-jokers", thank_you="anyone")
    played = transcripts(rules, Contrary, 60)
    in_place_of_held = []
    for transcript in played:
        naive.Referee(transcript)
        replay = rummy.replay(transcript)
        for number, event in enumerate(transcript["events"]):
            in_place_of_held += [
                card for card in event.get("cards", []) if card[3:] in replay.hands(number)[event["seat"]]
            ]
    assert in_place_of_held and played != transcripts(rules, "steady", 60)


@pytest.mark.parametrize(
    ("answer", "reason"), [(None, "None too soon"), ("meld 2C", "meld|hand|first play"), (7, "not a move")]
)
def test_a_wrong_play_stops_the_run(answer, reason):
    with pytest.raises(rummy.StrategyError, match=reason):
        rummy.simulate("hula", type("Faulty", (Steady,), {"next_play": lambda self, view: answer}), 50)


@pytest.mark.parametrize("rules", ["hula", {"extends": "hoola", "jokers": 2, "players": 3, "reshuffles": 1}])
def test_pettingzoos_own_tests(rules):
    with warnings.catch_warnings(action="ignore"):  # it advises against any observation with a mask
        api_test(rummy.hula.env(rules), num_cycles=300)
    seed_test(lambda: rummy.hula.env(rules), num_cycles=100)


def test_the_reward_is_the_payoff_and_hidden_cards_are_not_observed():
    table, chance = rummy.hula.env({"extends": "hula-places", "jokers": 2}), random.Random(1)
    for game in range(5):
        table.reset(seed=None if game else 4)
        rewards = {}
        for agent in table.agent_iter():
            seen, rewards[agent], over, _, _ = table.last()
            hands, others = (
                state_of(table.unwrapped.round).record.hands,
                [seat for seat in range(4) if f"{seat}" != agent[-1]],
            )
            if not over:
                hands[others] = hands[others[::-1]]
                assert (table.observe(agent)["observation"] == seen["observation"]).all()
                hands[others] = hands[others[::-1]]
            table.step(None if over else chance.choice(seen["action_mask"].nonzero()[0]))
        transcript = table.unwrapped.round.transcript
        assert [rewards[agent] for agent in table.possible_agents] == naive_payoffs(transcript)
        assert (transcript["seed"], transcript["game"]) == (4, game)
    table.reset()
    with pytest.raises(rummy.RummyError, match="is not allowed now"):
        table.step(table.action_names.index("meld"))


def naive_payoffs(transcript):
    return pytest.approx([float(each) for each in naive.Referee(transcript).payoffs()])


def test_moves_over_the_limit_are_refused_and_not_cut_short():
    with pytest.raises(rummy.RummyError, match="Cannot read"):
        read_requests("뽑기, 스톱" + " " * 10_000 + ", KD 버림")
