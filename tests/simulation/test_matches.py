"""Matches: their rules against a plain replay, their tables, and measuring them."""

import json
import random

import numpy as np
import pytest

import rummy
from rummy.simulation.lineup import Lineup

BOTS = ["steady", "beginner", "random", "steady"]


def replayed(rules, match, starter):
    """Each round's (scores, payoffs) by player and its starter, following the match keys one round at a time."""
    rounds, totals = [], [0] * 4
    while len(rounds) < rules.match_rounds and not 0 < rules.match_limit <= max(totals):
        game = match * rules.match_rounds + len(rounds)
        rows = Lineup.of(rules, BOTS[starter:] + BOTS[:starter], 1).play(range(game, game + 1))
        scores, payoffs = (np.roll(rows[name], starter).tolist() for name in ("score", "payoff"))
        rounds.append((scores, payoffs, starter))
        totals = [total + score for total, score in zip(totals, scores, strict=True)]
        places = rows["place"].tolist()
        after = {"winner": rows["won"].tolist().index(True), "next": 1, "loser": places.index(max(places))}
        starter = (starter + after[rules.starter]) % 4
    return rounds


def winners(rules, totals, payoffs):
    points = [-total if rules.game == "hula" else total for total in totals]
    is_usual = rules.stakes == ("table" if rules.game == "hula" else "scores")
    keys = [
        (own if is_usual else round(paid, 6), own if rules.match_tie == "points" else 0)
        for own, paid in zip(points, payoffs, strict=True)
    ]
    return [key == max(keys) for key in keys]


@pytest.mark.parametrize("seed", range(18))
def test_matches_follow_the_rules_keys(seed):
    chance = random.Random(seed)
    preset = ["hula", "hula-places", "hula-casual", "rummikub", "rummikub-retail", "hoola"][seed % 6]
    keys = {"match_limit": chance.choice([0, 60]), "match_tie": chance.choice(["shared", "points"])}
    rules = rummy.load_rules(
        preset, match_rounds=chance.randint(1, 5), starter=["winner", "next", "loser"][seed // 6], **keys
    )
    matches, by_round = (rummy.play_matches(rules, BOTS, 6, by_round=each) for each in (False, True))
    for match, rows in matches.groupby("match"):
        own = by_round[by_round.match == match]
        scores, payoffs, starters = zip(*replayed(rules, match, own.player.iloc[0]), strict=True)
        assert own.query("seat == 0").player.tolist() == list(starters) and own["round"].max() == len(scores) - 1
        assert own.pivot(index="round", columns="player", values="score").to_numpy().tolist() == list(scores)
        assert own.bot.tolist() == [BOTS[player] for player in own.player]
        assert rows.total.tolist() == np.sum(scores, 0).tolist() and rows.payoff.tolist() == pytest.approx(
            np.sum(payoffs, 0)
        )
        assert rows.won.tolist() == winners(rules, rows.total, rows.payoff) and set(rows.rounds) == {len(scores)}
        assert rows.rounds_started.tolist() == [starters.count(player) for player in range(4)]
        assert rows.won_by_lot.sum() == (rows.won_by_lot & rows.won).sum() == 1
        assert rows.out.iloc[0] == pytest.approx((own.ending == "out").mean())
        if preset == "hula":
            spared = winners(rules, np.sum(scores, 0) - max(scores, key=max), rows.payoff)
            assert set(rows.worst_round_decides) == {len(scores) == 1 or not (rows.won & np.array(spared)).any()}


@pytest.mark.parametrize("rules", ["hula", "rummikub"])
def test_each_player_is_as_likely_to_start(rules):
    starts = rummy.play_matches(rules, "random", matches=2000, rounds=1).groupby("player").rounds_started.sum()
    assert starts.between(430, 570).all()


def test_a_sweep_of_matches_agrees_with_their_table_and_counts_matches():
    rules = rummy.load_rules("hula", match_rounds=6, match_limit=100)
    table = rummy.play_matches(rules, ["counter", "beginner", "steady", "steady"], 300).query("player == 0")
    measures = {"won": "won", "rounds": "rounds", "exhausted": "exhausted", "lost badly": lambda each: each.total > 90}
    found = rummy.sweep(rules, {}, "counter", ["beginner", "steady", "steady"], 300, measures=measures, matches=True)
    expected = [table.won.mean(), table.rounds.mean(), table.exhausted.mean(), (table.total > 90).mean()]
    assert found.value.tolist() == pytest.approx(expected) and set(found.n) == {300}
    longer = rummy.sweep(rules, {"match_rounds": [1, 3], "match_limit": [0]}, games=20, measures="rounds", matches=True)
    assert longer.query("measure == 'rounds'").value.tolist() == [1, 3]
    with pytest.raises(rummy.RummyError, match="matches table has no column 'seat'"):
        rummy.sweep(rules, {}, games=20, matches=True, by="seat")


def test_compare_and_optimise_measure_matches(cli):
    code, out, _ = cli("compare", "hula-casual", "steady", "random", "--matches", "--games", 200, "--json")
    found, both = (
        json.loads(out),
        [rummy.play_matches("hula-casual", [bot, *["steady"] * 3], 200) for bot in ("steady", "random")],
    )
    won = both[0].query("player == 0").won.mean() - both[1].query("player == 0").won.mean()
    assert both[0].won.sum() > 200  # some matches are tied
    assert (code, found["games"]) == (0, 200) and found["matches_won"]["value"] == pytest.approx(won)
    best = rummy.optimise("hula", {"match_rounds": [1, 20]}, "steady", "random", 20_000, maximise="won", matches=True)
    assert best.best == {"match_rounds": 20} and "matches" in repr(best)


def chance(totals, rounds_left, seat=None, **keys):
    """The hand goes out at once, so only the match's rules decide the chance."""
    position = {"hand": "AS 2S 3S 9H 9D 9C 7H KD", "totals": totals, "rounds_left": rounds_left, "seat": seat}
    return rummy.advise(rummy.load_rules("hula", **keys), **position, samples=400).moves.iloc[0]


@pytest.mark.slow
def test_advice_follows_the_match_keys():
    assert chance([0, 5, 5, 5], 6, match_limit=6).chance == 1 > chance([0, 5, 5, 5], 6).chance_high
    assert 0 < chance([100, 0, 0, 0], None, match_limit=150, match_rounds=100).chance < 1
    starting, last = (chance([200, 0, 0, 0], 2, seat, starter="next").chance for seat in (1, 0))
    assert chance([200, 0, 0, 0], 2).chance == starting > last  # seat 1 starts next, as the winner would
    for totals, keys, words in [
        ([0] * 4, {"starter": "next"}, "seat=0"),
        ([0, 0, 0, 9], {"match_limit": 9}, "is over"),
        ([0] * 4, {"stakes": "win", "match_tie": "points"}, "go by scores"),
    ]:
        with pytest.raises(rummy.RummyError, match=words):
            chance(totals, 2, **keys)


def test_a_sweep_of_matches_keeps_shares_of_rounds_between_0_and_1():
    found = rummy.sweep({"extends": "hula", "stop_below": 0}, {}, games=30, matches=True).set_index("measure")
    assert found.low["stop"] == found.value["stop"] == 0 < found.high["stop"] and "rounds" not in found.index
