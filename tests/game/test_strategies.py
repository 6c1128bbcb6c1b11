import random
from collections import Counter

import numpy as np
import pytest

import rummy
from rummy import hula, rummikub
from rummy.rummikub.engine import conversions
from rummy.simulation.lineup import Lineup
from rummy.simulation.registry import get_game
from tests.helpers import transcripts
from tests.naive.hula import Referee
from tests.naive.rummikub import referee

EVERY_BOT = [(game, name) for game in ("hula", "rummikub") for name in get_game(game).bots]
RULES = {
    "hula": rummy.load_rules("hula-jokers", thank_you="anyone", reshuffles=1, players=5, low_hand=30),
    "rummikub": rummy.load_rules("rummikub-worlds", play_after_opening=True),
}


def echo(parent):
    """A subclass that is asked every question, and passes each to its parent."""

    def asking(decision):
        return lambda self, view: getattr(parent, decision)(self, view)

    return type("Echo", (parent,), {"effort": 60, **{decision: asking(decision) for decision in parent._stages}})


@pytest.mark.parametrize(("game", "name"), EVERY_BOT)
def test_a_subclass_that_changes_nothing_plays_its_parents_games(game, name):
    parent, games = get_game(game).bots[name], 30 if game == "hula" else 4
    expected = rummy.simulate(RULES[game], "expert(effort=60)" if name == "expert" else name, games).drop(columns="bot")
    for kind in type("Plain", (parent,), {"effort": 60}), echo(parent):
        assert rummy.simulate(RULES[game], kind, games).drop(columns="bot").equals(expected)


def shuffle_hidden(table, chance):
    state, view = table.state, table.state["public"]
    others = [seat for seat in range(table.rules.players) if seat != view["seat"]]
    if table.rules.game == "hula":
        held, left = (
            [[card for card in range(61) if state["hands"][seat] >> card & 1] for seat in others],
            view["stock_size"],
        )
    else:
        held, left = (
            [list(conversions.places_in(state["racks"][seat]).elements()) for seat in others],
            view["pool_size"],
        )
    hidden = [*(piece for hand in held for piece in hand), *state["deck"][:left].tolist()]
    chance.shuffle(hidden)
    for seat, hand in zip(others, held, strict=True):
        dealt = [hidden.pop() for _ in hand]
        if table.rules.game == "hula":
            state["hands"][seat] = sum(1 << card for card in dealt)
        else:
            state["racks"][seat] = conversions.as_heap(Counter(dealt))
    state["deck"][:left] = hidden


@pytest.mark.parametrize(
    ("game", "name", "parameters"), [*((*each, {}) for each in EVERY_BOT), ("hula", "master", {"search": 32})]
)
def test_no_choice_depends_on_hidden_cards(game, name, parameters):
    bot = echo(get_game(game).bots[name])(**parameters)
    table, chance, asked = Lineup.of(RULES[game], bot, 1).table(), random.Random(1), []
    games = np.arange(8 if game == "hula" else 2)
    answer, spare = table.answer, table.play(games, games * 0)

    def choice():
        assert not table.advance(games, games * 0, spare)
        answer()
        move = conversions.melds_on(table.state["move"]) if game == "rummikub" and table.state["answer"] else None
        return int(table.state["answer"]), move

    def ask_twice():
        real = table.states.copy()
        shuffle_hidden(table, chance)
        imagined = choice()
        table.states[:] = real
        asked.append(choice() == imagined)

    table.answer = ask_twice
    table.play(games, games * 0)
    assert len(asked) > 50 and all(asked)


class Whimsical(hula.Steady):
    def should_take(self, view):
        return view.random.random() < 0.7

    def should_register(self, view):
        return view.turn > 1

    def hold_back(self, view):
        return [card for card in view.hand if view.random.random() < 0.3]

    def discard(self, view):
        return view.random.choice(view.hand)

    should_stop = should_declare = should_take


class Patient(rummikub.Steady):
    def should_open(self, view):
        return view.turn > 2

    def hold_back(self, view):
        return [tile for tile in view.rack if tile.is_joker]


def test_own_strategies_play_legal_games_that_repeat():
    played = transcripts(RULES["hula"], Whimsical, 80)
    for transcript in played:
        Referee(transcript)
    assert played == transcripts(RULES["hula"], Whimsical, 80)
    for transcript in transcripts("rummikub", Patient, 3):
        positions = referee(transcript)
        assert all(event["do"] == "draw" for *_, event in positions[:8]) and "J=" not in str(positions[-1][1])


def test_what_a_strategy_remembers_lasts_one_game():
    class Forgetful(hula.Steady):
        def __init__(self):
            self.turns = []

        def discard(self, view):
            self.turns.append(view.turn)
            assert self.turns == sorted(set(self.turns))
            return super().discard(view)

    assert rummy.compare("hula", Forgetful, "steady", games=30).difference == 0


@pytest.mark.parametrize(
    ("parent", "decision", "method", "reason"),
    [
        (hula.Steady, "discard", lambda self, view: view.top_discard or "JK", "not in the hand"),
        (hula.Steady, "discard", lambda self, view: None, "one card"),
        (hula.Steady, "should_take", lambda self, view: None, "True or False"),
        (hula.Steady, "discard", lambda self, view: 1 / 0, "ZeroDivisionError"),
        (rummikub.Steady, "play", lambda self, view: "R1 R2 R4", "not a legal set"),
        (rummikub.Steady, "play", lambda self, view: view.table, "adds no tile"),
    ],
)
def test_a_fault_stops_the_run_and_can_be_replayed(parent, decision, method, reason):
    bots = ["steady", "steady", type("Faulty", (parent,), {decision: method}), "steady"]
    with pytest.raises(
        rummy.StrategyError, match=f"(?s)Faulty failed in game \\d+ of seed 3, in seat 2: .*{reason}.*(Hand|Rack): "
    ) as caught:
        rummy.simulate(parent._game, bots, 100, seed=3)
    game = int(str(caught.value).split()[4])
    assert reason in str(rummy.replay(parent._game, game, bots=bots, seed=3))


def test_a_misspelt_decision_is_refused():
    with pytest.raises(rummy.RummyError, match="Did you mean 'discard'"):
        rummy.simulate("hula", type("Typo", (hula.Steady,), {"discrad": lambda self, view: view.hand[0]}), 1)
