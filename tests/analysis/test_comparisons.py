import numpy as np
import pytest

import rummy
from rummy.analysis.lab import Lab, one, pick
from rummy.analysis.measures import SOURCES
from rummy.analysis.studies import claims
from rummy.play.batches import Crew
from rummy.play.seats import Lineup

HULA = rummy.load_rules("hula-jokers")


def by_deal_and_seat(bot, games):
    tables = [rummy.simulate(HULA, [bot if seat == own else "steady" for seat in range(4)], games) for own in range(4)]
    return np.stack([table[table.seat == own].score for own, table in enumerate(tables)], axis=1)


def test_compare_is_the_paired_difference_with_the_deal_as_its_unit():
    deals = (by_deal_and_seat("hoarder", 5000) - by_deal_and_seat("beginner", 5000)).mean(axis=1)
    found = rummy.compare(HULA, "hoarder", "beginner", games=5000)
    assert (found.games, found.difference) == (5000, pytest.approx(deals.mean()))
    assert found.high - found.difference == pytest.approx(1.9604 * deals.std(ddof=1) / 5000**0.5, rel=1e-4)
    assert found == rummy.compare(HULA, "hoarder", "beginner", games=5000, workers=1) and found.better == "beginner"


@pytest.mark.parametrize("rules", ["hula", "rummikub"])
def test_against_itself_a_strategy_differs_by_nothing(rules):
    found = rummy.compare(rules, "random", "random", field="random", games=100)
    assert (found.difference, found.low, found.high, found.better) == (0, 0, 0, None)


def test_compare_runs_to_a_precision():
    found = rummy.compare("hula", "beginner", "steady", precision=0.1)
    assert found.precise and 0.085 < found.high - found.difference <= 0.1
    assert rummy.compare("hula", "beginner", "steady", games=2000, precision=0.1).precise is False


@pytest.mark.parametrize("rules", ["hula", "rummikub"])
def test_a_tournament_ranks_by_skill(rules):
    found = rummy.tournament(rules, ["beginner", "steady", "random"], games=3000 if rules == "hula" else 60)
    assert found.ranking.bot.tolist() == ["steady", "beginner", "random"]
    assert len(found.head_to_head) == 9 and found.plot()._repr_png_().startswith(b"\x89PNG")


def test_a_sweep_agrees_with_single_runs():
    table = rummy.sweep("hula", {"jokers": [0, 2], "give_up": range(2)}, "hoarder", field="steady", games=500)
    assert (
        one(table, jokers=2, give_up=1, measure="difference").value
        == rummy.compare(HULA, "hoarder(give_up=1)", "steady", games=500).difference
    )
    whole = rummy.sweep("hula", {"players": [6]}, games=500)
    assert (
        one(whole, measure="exhausted").value
        == rummy.simulate(rummy.load_rules("hula", players=6), games=500, totals=True).endings["exhausted"] / 500
    )
    with pytest.raises(rummy.RummyError, match="Did you mean 'give_up'"):
        rummy.sweep("hula", {"giveup": [1]}, "hoarder")


def test_diff_finds_a_real_change_and_no_other():
    found = rummy.diff("hula", rummy.load_rules("hula", players=6), games=4000)
    assert found.rules == {"players": (4, 6)}
    assert one(found.effects, measure="exhausted", rules="change").low > 0.4
    assert one(found.effects, measure="opening", rules="change").value == 0


def test_tallies_agree_with_the_rows():
    rules = rummy.load_rules("hoola", low_hand=25, high_hand=70)
    tally, rows = Lab(4000, 1, Crew()).tally(rules, "random"), rummy.simulate(rules, "random", 4000)
    winners = rows[rows.won & (rows.ending == "special") & (rows.sevens_left < 4)]
    assert tally.ending("low_hand").value * 4000 == pytest.approx(
        (winners.hand_sum - 7 * winners.sevens_left <= 25).sum()
    )
    assert sum(tally.ending(name).value for name in ("four_sevens", "low_hand", "high_hand")) == pytest.approx(
        tally.ending("special").value
    )
    assert tally.mean("turns").value == pytest.approx(rows.turns.mean()) and tally.score().value == pytest.approx(
        rows.score.mean()
    )
    assert tally.edge().value == pytest.approx(rows[rows.seat > 0].score.mean() - rows[rows.seat == 0].score.mean())
    assert tally.share("opened_turn", 0).value == rows[rows.seat == rows.game % 4].opened_turn.isna().mean()


def test_a_penalty_that_is_off_is_charged_nothing_and_the_parts_explain_the_score():
    rules = rummy.load_rules(
        HULA, joker_multiplier=1, hula_multiplier=1, stop_below=0, four_sevens=False, special_turn="never"
    )
    parts = Lab(2000, 1, Crew()).changes(rules, {"": "hoarder"}, "_", measures=SOURCES)
    assert one(parts, measure="joker_penalty").value == 0 < one(parts, measure="seven_penalty").low
    assert one(parts, measure="by_ending").value == pytest.approx(0, abs=1e-9)


def test_the_rounds_that_skill_needs_agree_with_played_out_totals():
    curves = pick(claims.luck(Lab(30_000, 1, Crew()), rummy.load_rules("hula"))[1], pairing="steady among beginner")
    scores = (
        Lineup.of("hula", ["steady", *["beginner"] * 3], 2).play_in_every_seat(range(200_000)).scores.reshape(-1, 4, 4)
    )
    deals = np.arange(len(scores))
    own, rival = deals % 4, (deals + 1 + deals // 4 % 3) % 4
    leads = (scores[deals, own, rival] - scores[deals, own, own]).reshape(-1, 100).sum(axis=1)
    assert one(curves, rounds=100).value == pytest.approx((leads > 0).mean(), abs=0.04)


def test_verdicts_follow_the_intervals():
    up, down, unsure = (claims.Estimate(value, value - 1, value + 1, 9) for value in (2, -2, 0))
    found = [claims.verdict(*effects) for effects in ([up], [down], [unsure], [up, down], [up, unsure])]
    assert found == ["supported", "contradicted", "not settled", "mixed", "not settled"]
