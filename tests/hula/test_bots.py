from itertools import pairwise

import pytest

import rummy
from tests.helpers import transcripts
from tests.naive.hula import physical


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
