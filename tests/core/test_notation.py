from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rummy
from rummy.core.settings import Amount, Choice, Count
from rummy.hula.text import notation as cards
from rummy.rummikub.text import notation as tiles
from rummy.simulation.lineup import read_bot
from rummy.simulation.registry import get_game

SCRAPS = [
    "7",
    "10",
    "J",
    "JK",
    "K",
    "=",
    "|",
    " ",
    ",",
    "S",
    "R",
    "♠",
    "빨강",
    "(",
    ")",
    "hoarder",
    "give_up",
    "1e9",
    "²",
    "self",
]
ANY_TEXT = st.text() | st.lists(st.sampled_from(SCRAPS)).map("".join)


def read_table(typed):
    return tiles.read_table(rummy.load_rules("rummikub"), typed)


@pytest.mark.parametrize("typed", ["7S", "7♠", "♠7", "7s", "스페이드 7", "７Ｓ", "7♠️", "7 of spades", "♠-7"])
def test_a_card_as_people_type_it(typed):
    assert [cards.CARDS[place] for place in cards.read_places(f"{typed}, TD jk")] == ["7S", "10D", "JK"]


@pytest.mark.parametrize("typed", ["R13", "r13", "red 13", "빨강13", "13 red"])
def test_a_tile_as_people_type_it(typed):
    assert [tiles.TILES[place] for place in tiles.read_places(f"{typed},K10 J K2")] == ["R13", "K10", "J", "K2"]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("J R2 R3", "J=R1 R2 R3"),
        ("R12 R13 J", "J=R11 R12 R13"),
        ("R2 J=R3 R4", "R2 J=R3 R4"),
        ("R5 B5 J", "B5 R5 J=O5"),
    ],
)
def test_a_table_joker_needs_no_name(typed, read):
    assert tiles.write_table(read_table(typed)) == [read.split()]


@pytest.mark.parametrize(
    ("game", "typed", "read"),
    [
        (tiles, "R1-R3 R7", "R1 R2 R3 R7"),
        (tiles, "R1~3, B12–B13", "R1 R2 R3 B12 B13"),
        (tiles, "R1-R2-R4", "R1 R2 R4"),
        (tiles, "🔴5 ⚫6", "R5 K6"),
        (cards, "3S-5S", "3S 4S 5S"),
        (cards, "3-5♠ 9H..JH", "3S 4S 5S 9H 10H JH"),
        (cards, "QS-AS", "QS KS AS"),
        (cards, "7S-7H 4H-JK 2D", "7S 7H 4H JK 2D"),
        (cards, "JK (7S)", "JK 7S"),
        (cards, "7❤️ JK JK", "7H JK JK"),
    ],
)
def test_ranges_and_signs(game, typed, read):
    names = cards.CARDS if game is cards else tiles.TILES
    assert [names[place] for place in game.read_places(typed)] == read.split()


@pytest.mark.parametrize(
    "typed", ["R5-R1", "R1-B3 R7", "R1-R3 - R7-R9", "R1-", "R1*2", "2xR1", "R1+R3", "R1²", "R1?", "R1 !R2"]
)
def test_no_sign_that_could_mean_something_is_skipped(typed):
    with pytest.raises(rummy.RummyError, match="Cannot read"):
        tiles.read_places(typed)


@pytest.mark.parametrize("typed", ["R1-R3 | R4-R6", "(R1 R2 R3) (R4 R5 R6)", "R1 R2 R3, R4 R5 R6"])
def test_what_parts_two_sets_is_not_skipped(typed):
    assert tiles.write_table(read_table(typed)) == [["R1", "R2", "R3"], ["R4", "R5", "R6"]]


@pytest.mark.parametrize(("typed", "melds"), [("4H 5H 6H, 7H", 1), ("4H 5H 6H, 7S", 2)])
def test_a_comma_parts_a_seven_only_from_what_it_cannot_go_with(typed, melds):
    assert len(cards.NOTATION.read_melds(typed)) == melds


@given(st.sets(st.sampled_from(sorted(cards.CARDS))), st.sampled_from([" ", ",", ", "]))
def test_cards_read_back(places, between):
    written = cards.write_hand(sum(1 << place for place in places))
    assert [cards.CARDS[place] for place in cards.read_places(between.join(written))] == written


@given(st.lists(st.sampled_from(sorted(tiles.TILES))), st.sampled_from([" ", ",", ", "]))
def test_tiles_read_back(places, between):
    assert Counter(tiles.read_places(between.join(tiles.write_hand(Counter(places))))) == Counter(places)


@given(st.data(), st.sampled_from(["hula", "rummikub"]))
def test_bots_read_back(data, game):
    kind, values = data.draw(st.sampled_from(list(get_game(game).bots.values()))), {}
    for key, setting in kind._settings.items():
        if isinstance(setting.kind, Choice):
            values[key] = data.draw(st.sampled_from(setting.kind.options))
        elif isinstance(setting.kind, Count | Amount):
            values[key] = data.draw(
                (st.integers if isinstance(setting.kind, Count) else st.floats)(setting.kind.low, setting.kind.high)
            )
    bot = read_bot(game, repr(kind(**values)))
    assert type(bot.strategy) is kind and vars(bot.strategy) == values


@given(ANY_TEXT)
def test_any_text_gives_a_value_or_our_own_error(text):
    for read in cards.read_places, tiles.read_places, read_table:
        with suppress(rummy.RummyError):
            assert isinstance(read(text), list)
    with suppress(rummy.RummyError):
        assert read_bot("hula", text).strategy.name in get_game("hula").bots
    with suppress(rummy.RummyError):
        assert rummy.load_rules(text).players


def test_a_bot_is_never_evaluated(tmp_path):
    with pytest.raises(rummy.RummyError):
        rummy.simulate("hula", f"hoarder(give_up=open({str(tmp_path / 'x')!r}, 'w'))", 1)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("joker", ["JK(6H)", "joker (6H)", "joker [6 of hearts]", "조커 (하트 6)"])
def test_a_card_in_brackets_names_the_joker_before_it(joker):
    assert cards.NOTATION.read_melds(f"7S | 4H 5H {joker}")[1][1] == cards.NOTATION.read("4H 5H JK=6H")
