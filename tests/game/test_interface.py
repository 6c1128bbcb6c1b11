"""What shared code may count on from every game."""

import numpy as np
import pytest

import rummy
from rummy.game.analysis import OUTCOME_FIELDS
from rummy.game.interface import Game, OddsQuestion
from rummy.simulation.lineup import Lineup, read_bot
from rummy.simulation.registry import _GAMES, get_game
from tests.helpers import transcripts


@pytest.fixture(params=_GAMES)
def game(request):
    return get_game(request.param)


@pytest.fixture
def rules(game):
    return rummy.load_rules(game.name)


def test_it_has_all_that_the_interface_declares(game, rules):
    assert [name for name in Game.__annotations__ if not hasattr(game, name)] == []
    assert rules.game == game.name
    assert set(game.dealt_columns) <= set(game.columns) <= set(game.table.ROW.names)


def test_the_bots_that_it_names_can_be_made(game):
    named = [*game.bots, game.challenger, game.headline.holder.format(turns=3)]
    assert {read_bot(game.name, bot).game for bot in named} == {game.name}
    assert [bot.name for bot in game.bots.values()] == list(game.bots)


def test_each_piece_is_read_as_it_is_written(game):
    for name in game.pieces.values():
        (piece,) = game.notation.read(name)
        assert game.pieces[piece.place] == name


def test_dealt_columns_do_not_depend_on_the_bots(game, rules):
    one, other = (rummy.simulate(rules, bot, 5)[list(game.dealt_columns)] for bot in ("random", "steady"))
    assert one.equals(other)


def test_a_replay_runs_from_the_deal_to_the_outcome_that_was_played(game, rules):
    (transcript,) = transcripts(rules, "steady", 1)
    rows = Lineup.of(rules, "steady", 1).play(range(1))
    *before, last = game.replay(rules, transcript)
    assert {frame.outcome for frame in before} == {None}
    assert {piece for hand in before[0].hands for piece in hand} <= set(game.pieces.values())
    assert last.outcome.ending == game.endings[rows["ending"][0]]
    assert (last.outcome.scores, last.outcome.payoffs) == (rows["score"].tolist(), rows["payoff"].tolist())
    best = min if game.low_score_wins else max
    assert {last.outcome.scores[seat] for seat in last.outcome.winners} == {best(last.outcome.scores)}


def test_the_odds_of_opening_grow_with_each_draw(game, rules):
    question = OddsQuestion(cards=None, hand=game.example_hand, draws=3, option=None)
    found = game.count_openings(rules, question, 1, lambda work: (work(range(200)), 200))
    shares = [opening / hands for opening, hands in found.counts]
    assert len(shares) == 4 and shares == sorted(shares) and 0 < shares[-1] <= 1
    assert found.cards == len(found.hand) + 3


def test_a_moves_outcomes_depend_only_on_the_seed_and_the_sample(game, rules):
    position = dict.fromkeys(game.position_arguments)
    position[game.position_arguments[0]] = game.example_hand
    analysis = game.analyse(rules, position, in_match=False)
    moves = list(range(len(analysis.candidates)))
    whole, part = analysis.play_out(moves, range(6), 1), analysis.play_out(moves[-1:], range(3, 6), 1)
    assert whole.shape == (len(moves), 6)
    assert all(np.array_equal(whole[field][-1:, 3:], part[field]) for field in OUTCOME_FIELDS)
