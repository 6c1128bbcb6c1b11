import json

import numpy as np
import pytest

import rummy
from rummy import Estimate

HULA = rummy.load_rules("hula-jokers")


def by_deal_and_seat(bot, games):
    tables = [rummy.simulate(HULA, [bot if seat == own else "steady" for seat in range(4)], games) for own in range(4)]
    return np.stack([table[table.seat == own].score for own, table in enumerate(tables)], axis=1)


def test_compare_is_the_paired_difference_with_the_deal_as_its_unit():
    deals = (by_deal_and_seat("hoarder", 5000) - by_deal_and_seat("beginner", 5000)).mean(axis=1)
    found = rummy.compare(HULA, "hoarder", "beginner", games=5000)
    assert (found.games, found.difference) == (5000, pytest.approx(deals.mean()))
    assert found.high - found.difference == pytest.approx(1.9604 * deals.std(ddof=1) / 5000**0.5, rel=1e-4)
    assert found == rummy.compare(HULA, "hoarder", "beginner", games=5000, workers=1) and found.winner == "beginner"


@pytest.mark.parametrize("rules", ["hula", "rummikub"])
def test_against_itself_a_strategy_differs_by_nothing(rules):
    found = rummy.compare(rules, "random", "random", field="random", games=100)
    assert (found.difference, found.low, found.high, found.winner) == (0, 0, 0, None)
    assert "the same strategy" in repr(found) and "differed" not in repr(found)


def test_compare_runs_to_a_precision():
    found = rummy.compare("hula", "beginner", "steady", precision=0.1)
    assert found.precise and 0.085 < max(found.high - found.difference, found.gain_high - found.gain) <= 0.1
    assert rummy.compare("hula", "beginner", "steady", games=2000, precision=0.1).precise is False


@pytest.mark.parametrize("rules", ["hula", "rummikub"])
def test_a_tournament_ranks_by_skill(rules):
    found = rummy.tournament(rules, ["beginner", "steady", "random"], games=3000 if rules == "hula" else 60)
    assert found.ranking.bot.tolist() == ["steady", "beginner", "random"]
    assert len(found.head_to_head) == 9 and found.plot()._repr_png_().startswith(b"\x89PNG")


def test_the_rows_of_a_comparison_lead_to_both_games():
    found = rummy.compare(HULA, "hoarder", "steady", ["beginner", "counter", "random"], games=300, rows=True)
    assert found == rummy.compare(HULA, "hoarder", "steady", ["beginner", "counter", "random"], games=300)
    assert (len(found.rows), found.rows.gain.mean()) == (1200, pytest.approx(found.gain))
    for _, row in found.rows.nsmallest(6, "gain").iterrows():
        a, b = (rummy.replay(row, side=side).transcript for side in "ab")
        assert a["payoffs"][row.seat] - b["payoffs"][row.seat] == row.gain and a["hands"] == b["hands"]
        assert [a["bots"][row.seat], b["bots"][row.seat], a["bots"][row.seat - 1]] == ["hoarder", "steady", "random"]


def test_the_one_verdict_goes_by_the_payoff_at_the_tables_stakes():
    never = rummy.compare("hula", "steady(stop=never)", "steady")
    assert never.winner == "steady" and never.high < 0 and repr(never).count("is better") == 1
    soft = rummy.load_rules(HULA, players=5, joker_multiplier=1)
    for stakes, unit, winner in ("table", "points", "steady"), ("places", "stakes", "hoarder(hold=jokers)"):
        rules = rummy.load_rules(soft, stakes=stakes)
        found = rummy.compare(rules, "hoarder(hold=jokers)", "steady", games=6000)
        assert (found.unit, found.winner) == (unit, winner) and f" {unit}: {winner} is better" in repr(found)


def test_precision_and_ranking_go_by_the_payoff():
    found = rummy.compare("hula-casual", "beginner", "steady", precision=0.002)
    assert found.precise and found.gain_high - found.gain <= 0.002 < found.high - found.difference
    ranking = rummy.tournament("hula-casual", ["random", "steady"], games=300)
    assert ranking.head_to_head.query("bot == field").payoff.tolist() == pytest.approx([0.25, 0.25])
    assert ranking.ranking.bot[0] == "steady" and "wins" in repr(ranking)


def test_diff_finds_a_real_change_and_no_other():
    found = rummy.diff("hula", rummy.load_rules("hula", players=6), games=4000)
    assert found.rules == {"players": (4, 6)}
    assert Estimate.at(found.effects, measure="exhausted", rules="change").low > 0.4
    assert Estimate.at(found.effects, measure="opening", rules="change").value == 0
    same = rummy.diff("hula", rummy.load_rules("hula", score_cap=1_000_000), games=400, bot="master")
    assert not same.effects.query("rules == 'change'").value.any() and "too close" not in repr(same)


@pytest.mark.parametrize(
    ("game", "bot", "holder", "plain"),
    [
        ("hula", "master", "master(hold=both, give_up=3)", "master"),
        ("hula", "counter", "hoarder(give_up=3)", "steady"),
        ("rummikub", "beginner", "beginner(hold_jokers=10000)", "beginner"),
    ],
)
def test_diff_plays_the_bot_and_says_whose_holding_it_measured(game, bot, holder, plain):
    found = rummy.diff(game, game, games=80, bot=bot)
    turns = rummy.sweep(game, {}, bot, games=80 if game == "hula" else 20, measures="turns")
    gain = found.effects[found.effects.measure.str.endswith("ing_gain")]
    assert Estimate.at(found.effects, measure="turns", rules="a").value == pytest.approx(turns.value.item())
    assert Estimate.at(gain, rules="a").value == pytest.approx(rummy.compare(game, holder, plain, bot, 20).gain)
    assert f"Holding is measured for {holder}," in repr(found) and f"A table of {bot}," in repr(found)


def test_diff_measures_whole_matches(cli):
    flags = "--set match_limit=60 --games 200 --bot counter --matches --json"
    found = json.loads(cli("diff", "hula", "hula", *flags.split())[1])
    effects = {row["measure"]: row for row in found["effects"] if row["rules"] == "b"}
    played = rummy.play_matches(rummy.load_rules("hula", match_limit=60), "counter", 200)
    for name in "rounds", "exhausted", "worst_round_decides":
        assert (effects[name]["value"], effects[name]["n"]) == (pytest.approx(played[name].mean()), 200)


def test_diff_does_not_subtract_points_from_stakes():
    effects = rummy.diff("hula", "hula-places", games=2000).effects.query("rules == 'change'")
    assert set(effects.measure[effects.value.isna()]) == {"hoarding_gain", "first_seat_gain"}


def test_differed_counts_the_deals_in_which_some_seats_payoff_differed(cli):
    found = rummy.compare("hula", "charted", "steady", games=1000, rows=True)
    assert 10 < found.differed == found.rows.query("gain != 0").game.nunique() and "differed" not in repr(found)
    _, printed, _ = cli("compare", "hula", "charted", "steady", "--games", 1000, "--json")
    assert json.loads(printed)["differed"] == found.differed


def test_a_sample_in_which_few_deals_differed_cannot_tell():
    found = [rummy.compare("hula", "charted", "steady", games=100, seed=seed) for seed in range(1, 31)]
    assert found[8].differed == 0 and any(0 < each.differed < 10 for each in found)
    for each in found:
        if each.differed < 10:
            assert each.gain_low < 0.06 < each.gain_high < 10 and each.winner is None  # 0.06 is the long-run gain
            assert "cannot tell" in repr(each) and f"differed in {each.differed} of 100 deals" in repr(each)


def test_no_experiment_is_certain_of_a_sample_without_spread():
    twins = ["hoarder(give_up=0)", "steady"]
    swept = rummy.sweep("hula", {"bot": twins}, baseline="steady", measures="payoff", games=50)
    verdicts = [Estimate.at(swept, bot=bot).verdict("points") for bot in twins]
    assert verdicts == ["is too close to call", "changes nothing"]
    assert Estimate.of([0.0] * 50, range(50)).verdict("points") == "is too close to call"
    ranked = rummy.tournament("hula", twins, games=50)
    for table in ranked.ranking, ranked.head_to_head.query("bot != field"):
        assert (table.payoff == 0).all() and (table.payoff_high > 0.5).all()
    no_choice = rummy.load_rules("hula", special_turn="any", high_hand=0)
    effects = rummy.diff(no_choice, no_choice, games=100).effects.query("measure != 'opening'")
    assert (effects.low < effects.high).all()


def test_diff_counts_rummikubs_openings_exactly():
    found = rummy.diff("rummikub", "rummikub-worlds", games=100).effects
    assert Estimate.at(found, measure="opening", rules="a").low == rummy.opening_odds("rummikub").probability
