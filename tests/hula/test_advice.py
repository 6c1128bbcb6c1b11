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
