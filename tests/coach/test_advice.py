import dataclasses
import re

import numpy as np
import pytest

import rummy


def moves(rules="hula", **position):
    return rummy.advise(rules, samples=1500, **position).moves.set_index("move")


def test_a_hula_is_taken():
    best = moves(hand="AS 2S 3S 9H 9D 9C 7H KD").iloc[0]
    assert best.name.endswith("go out") and best.score == best.high == 0


def test_only_legal_moves_are_ranked():
    assert set(moves(hand="4H 5H 9S JD QC KS 2D", discards="6H").index) == {"take 6H", "draw"}
    assert set(moves(hand="4H 5H 9S JD QC KS 2D", discards="6S").index) == {"draw"}
    assert set(
        moves(rummy.load_rules("hula", thank_you="never"), hand="4H 5H 9S JD QC KS 2D", discards="6H").index
    ) == {"draw"}
    assert set(moves("hoola", hand="AS 3H", table="7H | 2C 3C 4C", discards="8H").index) == {"stop", "draw"}
    assert "declare a special" in moves(hand="7S 7H 7D 7C 2S 9D KH").index


def test_a_stop_that_cannot_fail_scores_the_hand_and_a_risky_one_more():
    assert moves(hand="AS 3H", opponents="7,7,7").score["stop"] == 4
    assert moves(hand="4S 5H", opponents=[1, 1, 1]).low["stop"] > 9


def test_moves_are_in_order_with_intervals_and_assumptions():
    advice = rummy.advise("hula-jokers", hand="♠A 7♥ TD qc qd 5s 조커 2c", samples=500)
    table = advice.moves
    assert (
        table.payoff.is_monotonic_decreasing and (table.low <= table.score).all() and (table.score <= table.high).all()
    )
    assert {"hold", "register"} == {move.split()[0].rstrip(",") for move in table.move}
    assert "the table is empty" in str(advice)


def test_the_best_payoff_leads_whatever_the_own_score():
    assert moves(hand="2S 3S 4S 4H 4D 2H 2D KC").iloc[0].discard == "KC"
    table = moves(hand="10S 2D 5C", table="JS QS KS | 10D 10C 10H", drawn=True)
    assert table.iloc[0].laid == ["10S"] and table.iloc[0].discard == "5C"
    assert {"play 10S on JS QS KS, discard 5C", "play 10S on 10H 10D 10C, discard 5C"} <= set(table.index)


@pytest.mark.parametrize(
    ("rules", "hand", "meld"),
    [("hula", "3S 4S 5S 5H 5D KD QC 9H", "3S 4S 5S"), ("hula-jokers", "5H 6H JK 9C 9D KS 2D QC", "JK=4H 5H 6H")],
)
def test_a_meld_that_is_not_the_longest_plan_is_offered_and_printed(rules, hand, meld):
    assert f"register with {meld}, discard" in str(rummy.advise(rules, hand=hand, samples=100))


def test_a_player_may_have_melded_in_the_turn_that_is_asked_about():
    assert len(moves(hand="5H 5D KD QC 9H", table="3S 4S 5S", drawn=True, turn=1)) == 5
    assert list(moves(hand="KD", table="3S 4S 5S", drawn=True).index) == ["discard KD"]


def test_the_reason_names_what_decides():
    reason = rummy.advise(hand="KS KH QD QC JS JH KD 2C", samples=1000).reason
    assert re.match(
        r'"hold, discard 2C" beats ".*" by \d+ \(\d+ to \d+\) points: you win by a special 9\d% of the time, against',
        reason,
    )


def test_the_table_and_the_reason_agree_with_each_other():
    position = {"hand": "3S 4S 5S QH QD 9D 2H", "discards": "KC QC", "turn": 2}
    for advice in (
        rummy.advise(**position, samples=600),
        rummy.advise("hula-jokers", hand="JK 7S 4H 5H KD KC 9C 2D", samples=600),
    ):
        table, beaten = advice.moves.set_index("move"), re.search(r'beats "(.*?)"', advice.reason)[1]
        assert np.allclose(table.payoff.iloc[0] - table.payoff, table.loss)
        assert table.n[beaten] == 600 and f"\n{beaten}" in str(advice)


def test_a_sure_stop_has_its_exact_payoff_under_each_stake():
    position = {"hand": "AS", "table": "AH AD AC", "opponents": "7 7 7"}
    assert moves(rummy.load_rules("hula", stakes="win"), **position).payoff["stop"] == 1
    table = moves(**position)
    assert table.payoff["stop"] == pytest.approx(-table.against_table["stop"]) and table.score["stop"] == 1


def test_a_match_is_ranked_by_the_chance_of_winning_it():
    position = {"hand": "3S 4S 5S QH QD QC 9D 2H", "turn": 2, "opponents": "4 7 3", "table": "KS KH KC | AD 2D 3D 4D"}
    behind = moves(**position, totals=[130, 150, 50, 160], rounds_left=1)
    ahead = moves(**position, totals="0, 60, 80, 70", rounds_left=1)
    assert behind.index[0].startswith("hold") and ahead.index[0].startswith("register")
    assert behind.chance.is_monotonic_decreasing and behind.chance.iloc[0] < 0.5 and ahead.chance.iloc[0] > 0.9


def test_a_lost_match_keeps_a_bound_and_goes_by_payoff():
    table = rummy.advise(hand="3S 4S 5S 5H 5D KD QC 9H", totals=[9000, 0, 0, 0], rounds_left=1, samples=30).moves
    assert (table.chance == 0).all() and (table.chance_high > 0.1).all() and table.payoff.is_monotonic_decreasing


@pytest.mark.slow
def test_the_chance_of_a_match_is_that_of_matches_played():
    """A sure win of this round puts the mover one win ahead and first to play."""
    rules = rummy.load_rules("hula", stakes="win", players=3)
    found = moves(rules, hand="AS 2S 3S 9H 9D 9C 7H KD", totals=[0, 0, 1], rounds_left=3).iloc[0]
    rounds = rummy.play_matches(rules, "master", 3000, seed=9, rounds=2, by_round=True)
    from_starter = (rounds.player - rounds.groupby("match").player.transform("first")) % 3
    played = rounds.payoff.groupby([rounds.match, from_starter]).sum().to_numpy().reshape(-1, 3) + np.r_[1, 0, 1]
    leaders = played == played.max(axis=1, keepdims=True)
    share = rummy.Estimate.of(leaders[:, 0] / leaders.sum(axis=1), range(len(leaders)))
    assert (share - rummy.Estimate(found.chance, found.chance_low, found.chance_high, found.n)).sign == 0


@pytest.mark.parametrize(
    ("position", "named"),
    [
        ({"hand": "AS AS"}, "AS"),
        ({"hand": "JK 2S"}, "jokers: 0"),
        ({"hand": ""}, "1 to 7"),
        ({"hand": "AS", "table": "2S 3S"}, "2S 3S"),
        ({"hand": "AS", "opponents": "7 7"}, "3 hand sizes"),
        ({"hand": "AS", "stock": 50}, "stock"),
        ({"hand": "AS 2S", "turn": 1}, "drawn=True"),
        ({"hand": "AS", "totals": "1 2 3 4"}, "rounds_left=1"),
        ({"hand": "AS", "totals": "-80 0 0 0", "rounds_left": 1}, r"give totals=\[80, 0, 0, 0]"),
        ({"hand": "AS", "totals": "1 2 3", "rounds_left": 1}, "4 numbers"),
        ({"hand": "AS", "totals": "1 2 3 4", "rounds_left": 0}, "rounds_left"),
    ],
)
def test_impossible_positions_are_refused(position, named):
    with pytest.raises(rummy.RummyError, match=named):
        rummy.advise(**position)


def test_two_sevens_stand_on_the_table_only_if_a_lone_seven_may_become_a_set():
    rules = rummy.load_rules("hula", lone_seven_grows="run_or_set", thank_you_lone_seven=False)
    assert "take 7S" in moves(rules, hand="9S KD", table="7H 7D", discards="7S").index
    assert "take 7S" not in moves(rules, hand="9S KD", table="7H 8H", discards="7S").index
    assert "take 8H" not in moves(rules, hand="9S KD", table="7H 7D", discards="8H").index
    with pytest.raises(rummy.RummyError, match="7H 7D"):
        moves(hand="9S KD", table="7H 7D")


def test_an_unregistered_player_is_offered_a_stop_only_if_the_rules_allow_it():
    for needed in True, False:
        rules = rummy.load_rules("hula", stop_below=30, stop_needs_registration=needed)
        assert ("stop" in moves(rules, hand="AS AH 2D 2C 3S 4H 5D").index) != needed
        assert "stop" in moves(rules, hand="AS AH").index


@pytest.mark.parametrize(
    "later", [{"turn": 2}, {"discards": "KH 6H"}, {"stock": 30}, {"table": "7C"}, {"opponents": "5 5 4", "turn": 1}]
)
def test_the_only_discard_is_the_upcard_until_something_shows_a_turn_was_played(later):
    rules = rummy.load_rules("hula", players=4, hand_size=5, thank_you_upcard=False)
    position = {"hand": "4H 5H 9S JD QC", "discards": "6H"}
    first = rummy.advise(rules, samples=10, **position)
    assert first.moves.move.tolist() == ["draw"] and "6H is the first upcard" in str(first)
    assert "take 6H" in moves(rules, **position | later).index


def test_a_draw_is_worth_the_same_whether_or_not_the_discard_could_be_taken():
    table = "2C 3C 4C | AH-5H | 6H-10H | 2D-JD"
    position = {"hand": "9S KD", "table": table, "discards": "AC", "opponents": "1 1 1", "stock": 1}
    allowed, forbidden = (
        moves(rummy.load_rules("hula", thank_you_layoff=each), **position).score for each in (True, False)
    )
    # Each rule set has its own fitted guess at the last card of the stock, so the two agree only roughly.
    assert allowed["draw"] == pytest.approx(forbidden["draw"], abs=2.5)
    assert abs(allowed["draw"] - allowed["take AC"]) > 0.5


@pytest.mark.parametrize(
    "position",
    [
        {"rules": "hula-jokers", "hand": "5H 6H JK 9C 9D KS 10D QC"},
        {"rack": "B8 J R12 K2 K1", "table": "B1 B2 B3 B4 B5 B6 B7 | O7 K7 B7", "opponents": "19 14 12"},
    ],
)
def test_a_notebook_gets_a_table_with_every_piece_drawn(position):
    advice = dataclasses.replace(rummy.advise(**position, samples=4), warning="<b>$x$")
    page = advice._repr_html_()
    rows = re.findall("<tr><td.*?</tr>", page)
    assert len(rows) == len(advice.shown) and "&lt;b&gt;$x$" in page
    for row, place in zip(rows, advice.shown, strict=True):
        move = advice.moves.iloc[place]
        words = row.partition("<div")[0]  # the sets that a Rummikub move makes come after them
        drawn = {name.partition("=")[0] for name in re.findall('title="(.*?)"', words)}
        assert drawn == {*move.laid, move.discard} - {None} or "back" in move.move
        assert not set(re.sub("<span title.*?</span></span>|<.*?>", " ", row).split()) & drawn


def test_going_out_shows_the_last_discard():
    assert rummy.advise(hand="AS 2S 3S 9H 9D 9C 7H KD", samples=4).moves.move[0].endswith(", discard KD and go out")
