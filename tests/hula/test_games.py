"""Whole rounds, before a referee that shares no code with the engine."""

import random
from collections import Counter

import numpy as np
import pytest

import rummy
from rummy.simulation.lineup import Lineup
from rummy.storage.transcripts import frames_of
from tests.helpers import other_values, random_rules, round_keys, seeds, transcripts
from tests.naive.hula import Referee, hand_sum, most_playable

BOTS = [
    *("random", "beginner", "steady", "steady(stop=always)", "counter", "charted", "expert(effort=20)"),
    *("hoarder(give_up=4)", "hoarder(hold=melds)", "hoarder(hold=jokers, give_up=99)", "hoarder(then=discard)"),
    *("hoarder(watch=3, then=discard)", "hoarder(chase=3, watch=2)"),
    *("master", "master", "master(hold=never)", "master(hold=both)", "master(search=16)"),
]


def by_events(transcript):
    """Return for each seat whether it called stop, whether it fed the winner, and its cards on others' melds."""
    events, owners, thrower, feeder = transcript["events"], [], None, None
    laid = Counter()
    for event in events:
        if event["do"] == "meld":
            owners.append(event["seat"])
        elif event["do"] == "layoff" and owners[event["meld"]] != event["seat"]:
            laid[event["seat"]] += len(event["cards"])
        elif event["do"] == "discard":
            thrower = event["seat"]
        elif event["do"] in ("draw", "take"):
            feeder = thrower if event["do"] == "take" else None
    caller = events[-1]["seat"] if events[-1]["do"] == "stop" else None
    went_out = transcript["ending"] in ("out", "hula")
    return [[seat == caller, went_out and seat == feeder, laid[seat]] for seat in range(len(transcript["hands"]))]


@pytest.mark.parametrize("seed", seeds(60, quick=20))
def test_random_tables_under_random_rules(seed):
    rules = random_rules("hula", seed)
    bots = random.Random(seed).choices(BOTS, k=rules.players)
    rows = rummy.simulate(rules, bots, games=25, seed=seed).fillna({"opened_turn": 0}).groupby("game")
    for transcript in transcripts(rules, bots, 25, seed):
        referee, game = Referee(transcript), rows.get_group(transcript["game"])
        assert game.score.tolist() == transcript["scores"]
        assert set(game.turns) == {sum(referee.own_turns)}
        assert game.opened_turn.tolist() == [turn or 0 for turn in referee.opened]
        assert game.hand_sum.tolist() == [hand_sum(transcript["rules"], hand) for hand in referee.hands]
        assert game[["called_stop", "fed_winner", "laid_off_on_others"]].to_numpy().tolist() == by_events(transcript)
        if transcript["game"] < 5:  # a replay is plain Python, and slow
            assert list(map(sorted, frames_of(transcript)[-1].hands)) == list(map(sorted, referee.hands))


@pytest.mark.parametrize("seed", range(9))
def test_strays_dealt_are_the_fewest_cards_that_laying_down_could_leave(seed):
    ace = ["round_the_corner", "high_or_low", "low"][seed // 3]
    rules = rummy.load_rules(random_rules("hula", seed), players=4, hand_size=9 - seed % 3, jokers=seed % 3, ace=ace)
    strays = rummy.simulate(rules, games=200, seed=seed).strays_dealt
    hands = [hand for game in transcripts(rules, "steady", 200, seed) for hand in game["hands"]]
    # The naive search is slow, so it checks the first hands, and those in which most cards compete for melds.
    for row in {*range(10), *strays.nsmallest(15).index}:
        assert strays[row] == rules.hand_size - most_playable(rules.to_dict(), hands[row], [], False), hands[row]


def test_every_ending_and_event_is_met_and_accepted():
    rules = rummy.load_rules("hula-jokers", reshuffles=1, low_hand=25, players=5)
    played = transcripts(rules, "random", 600) + transcripts("hoola", "steady", 200)
    for transcript in played:
        Referee(transcript)
    assert {each["ending"] for each in played} == {"out", "hula", "stop", "failed_stop", "special", "exhausted"}
    assert len({event["do"] for each in played for event in each["events"]}) == 8


@pytest.mark.parametrize("key", round_keys("hula"))
def test_every_rule_changes_the_games(key):
    def first_seat(rules):
        bots = ["random", "hoarder(give_up=6)", "steady(stop=always)", "steady"] * 2
        results = Lineup.of(rules, bots[: rules.players], 1).play(range(5000))
        return results["score"][:: rules.players], results["payoff"][:: rules.players]

    rules = rummy.load_rules("hula-jokers", stakes="scores", stop_below=20)
    before = first_seat(rules)
    afters = [first_seat(rummy.load_rules(rules, **{key: value})) for value in other_values(rules, key)]
    assert any((before[0] != after[0]).any() for after in afters) == (key not in ("stakes", "thrower_pays"))
    assert any(not np.allclose(before[1], after[1]) for after in afters)


@pytest.mark.parametrize("seed", range(24))
def test_steady_lays_down_all_it_can_and_every_bot_goes_out_when_it_can(seed):
    rules = rummy.load_rules(random_rules("hula", seed), hand_size=6 + seed % 2, jokers=seed % 3)
    bot = ["steady", "hoarder(give_up=99)", "master", "hoarder(give_up=99, hold=melds)", "steady"][seed % 5]
    for transcript in transcripts(rules, bot, 8, seed):
        possible, events = [], transcript["events"]

        def note(at, possible=possible):
            hand = at.hands[at.actor]
            most = most_playable(at.rules, hand, at.table, at.opened[at.actor], at.taken, at.may_lay_off_taken)
            possible.append((most, len(hand)))

        Referee(transcript, note)
        laid, turn = Counter(), -1
        for event in events:
            turn += event["do"] in ("draw", "take")
            laid[turn] += len(event.get("cards", []))
        for turn, (most, size) in enumerate(possible):
            if most and size - most <= 1:
                assert size - laid[turn] <= 1
            elif bot == "steady" and not (transcript["ending"] == "special" and turn == len(possible) - 1):
                assert laid[turn] == most


@pytest.mark.parametrize("grows", ["run", "run_or_set"])
@pytest.mark.parametrize("alone", [True, False])
@pytest.mark.parametrize("jokers", range(3))
def test_steady_takes_exactly_the_discards_that_it_can_play(jokers, alone, grows):
    rules = rummy.load_rules("hula", jokers=jokers, thank_you_lone_seven=alone, lone_seven_grows=grows)
    for transcript in transcripts(rules, ["steady", "random"] * 2, 25):

        def check(at):
            if at.actor % 2 == 0 and not at.taken:
                hand = [*at.hands[at.actor][:-1], at.pile[-1]]
                assert most_playable(at.rules, hand, at.table, at.opened[at.actor], at.pile[-1]) == -1

        Referee(transcript, check)


def test_extreme_rules_do_not_overflow():
    multipliers = dict.fromkeys(
        ["seven_multiplier", "joker_multiplier", "unregistered_multiplier", "hula_multiplier"], 50
    )
    points = {"seven_points": 100, "joker_points": 100, "penalty_growth": "exponential", "four_sevens": False}
    rules = rummy.load_rules("hula-jokers", players=2, hand_size=10, reshuffles=5, **multipliers, **points)
    bots = ["hoarder(give_up=999)", "hoarder(give_up=999, hold=melds)"]
    played = transcripts(rules, bots, 300)
    for transcript in played:
        Referee(transcript)
    assert max(max(each["scores"]) for each in played) > 2**32
    totals = rummy.simulate(rules, bots, games=300, totals=True)
    assert totals.mean_score[0] == sum(each["scores"][0] for each in played) / 300
