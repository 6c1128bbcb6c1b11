from itertools import pairwise
from types import SimpleNamespace

import pytest

import rummy
from tests.helpers import transcripts
from tests.naive.hula import Referee, most_playable, physical, sevens


@pytest.mark.parametrize("hold", ["both", "sevens", "jokers", "melds"])
@pytest.mark.parametrize("preset", ["hula-jokers", "hoola"])
def test_a_hoarder_who_gives_up_at_once_is_steady(preset, hold):
    games = [
        rummy.simulate(preset, bot, 3000).drop(columns="bot") for bot in (f"hoarder(give_up=0, hold={hold})", "steady")
    ]
    assert games[0].equals(games[1])


@pytest.mark.parametrize(("hold", "held"), [("sevens", ("7",)), ("jokers", ("JK",)), ("melds", ("",))])
def test_a_hoarder_plays_its_cards_early_only_to_go_out(hold, held):
    for game in transcripts("hula-jokers", f"hoarder(give_up=2, hold={hold})", 150):
        turns, events = [0] * 4, game["events"]
        last_draw = max(
            place for place, event in enumerate([{"do": "draw"}, *events]) if event["do"] in ("draw", "take")
        )
        for event in events[: last_draw - 1 if game["ending"] in ("out", "hula") else None]:
            turns[event["seat"]] += event["do"] in ("draw", "take")
            if turns[event["seat"]] <= 2:
                assert not any(physical(card).startswith(held) for card in event.get("cards", []))


def turns_of(game):
    """Each turn of a transcript but the last: what its player faced after drawing, and the cards laid and thrown."""
    turns = []

    def note(at):
        hand = list(at.hands[at.actor])
        turns.append(
            SimpleNamespace(
                rules=at.rules,
                hand=hand,
                table=[list(meld) for meld in at.table],
                registered=at.opened[at.actor],
                taken=at.taken,
                shortest=min(len(each) for seat, each in enumerate(at.hands) if seat != at.actor),
                laid=[],
            )
        )

    Referee(game, note)
    waiting = iter(turns)
    for event in game["events"]:
        if event["do"] in ("draw", "take"):
            turn = next(waiting)
        elif event["do"] == "discard":
            turn.thrown = event["card"]
        elif "cards" in event:
            turn.laid += event["cards"]
    return turns[:-1]


@pytest.mark.parametrize("watch", [2, 4])
@pytest.mark.parametrize("preset", ["hula", "hoola"])
def test_a_watchful_hoarder_keeps_its_sevens_until_an_opponent_is_short(preset, watch):
    games = transcripts(preset, f"hoarder(hold=sevens, give_up=99, watch={watch})", 60)
    with_seven = [turn for game in games for turn in turns_of(game) if sevens(turn.hand)]
    assert {watch, watch + 1} <= {turn.shortest for turn in with_seven}
    for turn in with_seven:
        assert sevens(turn.laid) == (sevens(turn.hand) if turn.shortest <= watch else 0)


def test_a_watchful_hoarder_that_discards_starts_when_an_opponent_is_short():
    games = transcripts("hula", "hoarder(hold=sevens, give_up=99, watch=4, then=discard)", 60)
    with_seven = [turn for game in games for turn in turns_of(game) if 0 < sevens(turn.hand) < 3 and not turn.laid]
    assert {turn.shortest <= 4 for turn in with_seven} == {True, False}
    for turn in with_seven:
        assert sevens([turn.thrown]) == (turn.shortest <= 4)


@pytest.mark.parametrize(
    ("preset", "hold", "chase"), [("hula-jokers", "melds", 2), ("hoola", "melds", 3), ("hula", "sevens", 4)]
)
def test_a_chaser_keeps_everything_while_a_hula_is_near_and_else_nothing(preset, hold, chase):
    waited = 0
    for game in transcripts(preset, f"hoarder(hold={hold}, give_up=99, watch=2, chase={chase})", 30):
        for turn in turns_of(game):
            may_wait = not turn.registered and turn.shortest > 2
            hand = turn.hand[:-1] if turn.taken else turn.hand  # it decides on a discard before it has the card
            most = most_playable(turn.rules, hand, turn.table, turn.registered)
            near = may_wait and most > 0 and 7 - most <= chase and (hold == "melds" or sevens(hand) > 0)
            waited += near
            if turn.taken:
                assert not near
            else:
                assert len(turn.laid) == (0 if near else most)
    assert waited > 10


def test_a_chaser_cannot_be_told_to_discard():
    with pytest.raises(rummy.RummyError, match="Leave out then=discard"):
        rummy.simulate("hula", "hoarder(chase=1, then=discard)", 1)


def test_the_ladder():
    for worse, better in pairwise(["random", "beginner", "steady", "counter"]):
        found = rummy.compare("hula", better, worse, games=60_000, seed=5)
        assert found.winner == better and found.high < 0


def test_steady_stops_with_care_and_gains_on_the_table_by_it():
    endings = rummy.simulate("hula", games=20_000, totals=True).endings
    assert 0 < endings["failed_stop"] < 0.06 * endings["stop"]
    for careless in "steady(stop=never)", "steady(stop=always)":
        assert rummy.compare("hula", "steady", careless, games=10_000).winner == "steady"


def test_an_expert_searches_and_without_effort_is_a_counter():
    counter, idle, expert = (
        rummy.simulate("hula", bot, 40).score for bot in ("counter", "expert(effort=0)", "expert(effort=600)")
    )
    assert counter.equals(idle) and not counter.equals(expert)
