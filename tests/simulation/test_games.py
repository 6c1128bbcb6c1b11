import numpy as np
import pytest

import rummy
from rummy.simulation.lineup import Lineup
from tests.helpers import transcripts


@pytest.mark.parametrize(("rules", "games"), [("hula-jokers", 20_000), ("rummikub", 300)])
def test_a_game_depends_on_its_seed_and_number_alone(rules, games):
    bots = ["random", "steady", "beginner", "steady"]
    table = rummy.simulate(rules, bots, games, seed=7, workers=1)
    assert table.equals(rummy.simulate(rules, bots, games, seed=7, workers=3))
    assert table[:40].equals(rummy.simulate(rules, bots, 10, seed=7))
    assert Lineup.of(rules, bots, 7).play(range(games - 1, games))["score"].tolist() == table.score[-4:].tolist()
    assert not table[:40].equals(rummy.simulate(rules, bots, 10, seed=8))
    assert list(table.columns[:8]) == ["game", "seat", "bot", "score", "won", "ending", "turns", "opened_turn"]
    assert table.bot[:4].tolist() == bots

    totals = rummy.simulate(rules, bots, games, seed=7, totals=True)
    assert totals.endings == table[table.seat == 0].ending.value_counts().to_dict()
    assert totals.mean_score == pytest.approx(table.groupby("seat").score.mean().tolist())
    assert totals.mean_payoff == pytest.approx(table.groupby("seat").payoff.mean().tolist())
    first = table[table.seat == 0]
    assert totals.score_low[0] == pytest.approx(rummy.Estimate.of(first.score, first.game).low)
    assert totals.payoff_high[0] == pytest.approx(rummy.Estimate.of(first.payoff, first.game).high)


def test_the_shuffle_is_even():
    games = transcripts("hula", "steady", 2600)
    for cards in [game["upcard"] for game in games], [game["stock"][-1] for game in games]:
        counts = np.unique(cards, return_counts=True)[1]
        assert len(counts) == 52 and ((counts - 50) ** 2 / 50).sum() < 88  # chi-square, 51 degrees, 1 in 1,000


def test_more_rows_than_memory_holds():
    with pytest.raises(rummy.RummyError, match="--out"):
        rummy.simulate("hula", games=1e12)
