"""``rule_effects`` against plain simulations, and what it says of rules that change nothing."""

from dataclasses import replace

import numpy as np
import pytest

import rummy
from rummy.core.language import catalogue
from rummy.core.settings import Count
from rummy.experiments.rule_effects import _verdict
from rummy.rules.definitions import RULE_CLASSES, HulaRules
from rummy.rules.loading import presets
from rummy.rules.wording import PHRASES, in_words

FIVE = rummy.load_rules("hula", players=5)


def row_of(effects, question, key):
    (row,) = effects.query("question == @question and key == @key").itertuples()
    return row


def gains_with_a_seven(rules, games):
    rows = rummy.compare(rules, "hoarder(hold=sevens, give_up=3)", "steady", games=games, rows=True).rows
    dealt = rummy.simulate(rules, games=games).set_index(["game", "seat"]).sevens_dealt
    return rows.join(dealt.rename("dealt"), on=["game", "seat"]).query("dealt > 0")


def test_the_changes_are_those_of_plain_runs_on_the_same_deals():
    other = replace(FIVE, stop_below=0)
    effects = rummy.rule_effects(FIVE, {"stop_below": 0, "seven_points": 14, "lone_seven": False}, games=500)
    before, after = (rummy.simulate(each, games=500).query("seat == 0").ending == "exhausted" for each in (FIVE, other))
    paired = rummy.Estimate.of(after.astype(int) - before, deals=range(500))
    found = row_of(effects, "exhaustion", "stop_below")
    assert (found.value, found.low, found.high) == pytest.approx((paired.value, paired.low, paired.high))

    before, after = (gains_with_a_seven(each, 500) for each in (FIVE, replace(FIVE, seven_points=14)))
    paired = rummy.Estimate.of(after.gain - before.gain, deals=before.game)
    found = row_of(effects, "hoarding", "seven_points")
    assert (found.before, found.value) == pytest.approx((before.gain.mean(), paired.value))
    assert found.high - found.low == pytest.approx(paired.high - paired.low, rel=0.02)

    found = row_of(effects, "opening", "lone_seven")
    exact = rummy.opening_odds(replace(FIVE, lone_seven=False)).probability - 71_889_880 / 133_784_560
    assert found.low == found.high == pytest.approx(exact)


def test_intervals_cover_the_change_when_other_seats_are_dealt_the_sevens():
    def change(games, seed):
        return row_of(rummy.rule_effects("hula", {"players": [3]}, games=games, seed=seed), "hoarding", "players")

    truth = change(20_000, 0).value
    tries = [change(150, seed) for seed in range(1, 41)]
    assert sum(each.low < truth < each.high for each in tries) >= 35
    assert np.mean([each.high - each.low for each in tries]) < 6 * np.std([each.value for each in tries])


def test_no_difference_is_told_apart_from_too_close_to_call_and_from_another_unit():
    values = {"joker_points": [15], "starter": ["next"], "seven_points": [14], "stakes": ["win"], "ace": ["low"]}
    effects = rummy.rule_effects(rummy.load_rules("hula", players=2), values, games=200)
    idle = effects[effects.key.isin(["joker_points", "starter"])]
    assert set(idle.verdict) == {"none"} and not idle[["value", "low", "high"]].to_numpy().any()
    assert row_of(effects, "hoarding", "seven_points").verdict == "clear"
    ace = row_of(effects, "exhaustion", "ace")  # games change, though two players never run out
    assert (ace.verdict, ace.value) == ("unclear", 0) and ace.low < 0 < ace.high
    stakes = row_of(effects, "hoarding", "stakes")
    assert (
        (stakes.verdict, stakes.unit) == ("incomparable", "wins") and np.isnan(stakes.value) and abs(stakes.after) < 1
    )


def test_a_change_must_stand_out_more_among_many_tries():
    change = rummy.Estimate(-3, -5, -1, 100)
    assert [_verdict(change, tries) for tries in (1, 60)] == ["clear", "unclear"]


def test_every_legal_key_is_tried_from_the_users_rules():
    effects = rummy.rule_effects(rummy.load_rules("hula", hand_size=9, players=5), games=2)
    tried = set(zip(effects.key, effects.setting, strict=True))
    assert set(effects.key) == set(HulaRules.settings()) - {"thrower_pays"}
    assert {("hand_size", "7"), ("players", "4")} <= tried and not {("players", "5"), ("players", "6")} & tried


def test_rummikub_counts_the_pools_last_tile_and_may_have_no_joker_to_hold():
    effects = rummy.rule_effects("rummikub", {"jokers": [0], "turn_seconds": [40]}, "beginner", games=30, samples=2000)
    emptied = rummy.simulate("rummikub", "beginner", games=30).pool_left == 0
    assert row_of(effects, "exhaustion", "jokers").before == pytest.approx(emptied.mean())
    assert row_of(effects, "opening", "jokers").high < 0
    assert row_of(effects, "hoarding", "jokers").verdict == "incomparable"
    assert set(effects.query("key == 'turn_seconds'").verdict) == {"none"}


@pytest.mark.parametrize(
    ("values", "said"), [({"jokres": [1]}, "Did you mean 'jokers'"), ({"players": [4]}, "nothing to try")]
)
def test_values_that_cannot_be_tried_are_refused(values, said):
    with pytest.raises(rummy.RummyError, match=said):
        rummy.rule_effects("hula", values)


def test_a_new_key_has_values_and_a_name_of_its_own_accord():
    rule = replace(HulaRules.settings()["low_hand"], common=())
    assert rule.usual_values == (7, 15, 30)
    assert replace(rule, default=0).usual_values == (0, 1)
    assert replace(rule, kind=Count(10, 20)).usual_values == (10, 15, 20)
    assert in_words("two_decks", True) == "two_decks=true"


def test_what_the_presets_play_is_tried_and_the_words_are_of_real_rules():
    for name in presets():
        rules = rummy.load_rules(name)
        assert [key for key, rule in rules.settings().items() if getattr(rules, key) not in rule.usual_values] == []
    keys = {key for kind in RULE_CLASSES.values() for key in kind.settings()}
    assert {each.partition("=")[0] for each in PHRASES} <= keys
    assert set(PHRASES.values()) <= set(catalogue("ko"))


def test_masters_play_other_stakes_with_the_network_for_those():
    found = rummy.rule_effects("hula", {"stakes": ["win"]}, "master", games=300)
    alone = rummy.sweep("hula", {"stakes": ["win"]}, "master", measures="exhausted", games=300)
    assert found.query("question == 'exhaustion' and key == 'stakes'").after.item() == alone.value.item()
