import numpy as np
import pytest

import rummy
from rummy.hula import search
from rummy.hula.position import read_position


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
        table.score.is_monotonic_increasing and (table.low <= table.score).all() and (table.score <= table.high).all()
    )
    assert {"hold", "register"} == {move.split()[0].rstrip(",") for move in table.move}
    assert "the table is empty" in str(advice)


def test_sampled_cards_agree_with_what_is_seen():
    position = read_position(rummy.load_rules("hula-jokers"), "AS 3H 9D", "7H | 2C JK 4C", "KD 8S", "7 5 2", 4, 9, None)
    for key in range(30):
        search.play_out(position.views, position.hand, [(0, 0)], 1, key)
        world = search._threads.worlds[0]
        hands, view = world["hands"][:4].tolist(), world["public"]
        places = [
            *hands,
            int(view["laid"]),
            *(1 << card for card in np.r_[world["deck"][:9], view["pile"][: view["pile_size"]]].tolist()),
        ]
        assert [hand.bit_count() for hand in hands] == [3, 7, 5, 2] and hands[0] == position.hand
        assert sum(place.bit_count() for place in places) == sum(places).bit_count() == 54


@pytest.mark.parametrize(
    ("position", "named"),
    [
        ({"hand": "AS AS"}, "AS"),
        ({"hand": "JK 2S"}, "jokers: 0"),
        ({"hand": ""}, "1 to 7"),
        ({"hand": "AS", "table": "2S 3S"}, "2S 3S"),
        ({"hand": "AS", "opponents": "7 7"}, "3 hand sizes"),
        ({"hand": "AS", "stock": 50}, "stock"),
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
    position = {"hand": "9S KD", "table": "2C 3C 4C", "discards": "AC", "opponents": "1 1 1", "stock": 1}
    allowed, forbidden = (
        moves(rummy.load_rules("hula", thank_you_layoff=each), **position).score for each in (True, False)
    )
    assert "take AC" in allowed and allowed["draw"] == forbidden["draw"]
