"""A typed round is read rightly, or refused with its line, the word and an example."""

import random
import subprocess
import sys
import time

import pytest

import rummy
from rummy.core.language import speaking
from rummy.hula import Round
from rummy.hula.rounds.round import state_of
from rummy.hula.rounds.round_parser import read_round
from rummy.hula.text.move_parser import read_requests
from tests.helpers import ROOT, random_rules, seeds
from tests.hula.wordings import written_out

HEADER = "jokers: 2\nplayers: Mina, me, Joon\nhand: AD 2C 5S 6S 8C JH QC\nupcard: 3D\n"
LAID = "Mina: meld 7S, meld QH KH AH, discard KC\n"


def moves_of(played):
    return [str(step.move) for step in played.history if step.move.do != "pass"]


def told(turns, header=HEADER):
    return ", ".join(moves_of(read_round(header + turns)))


def refusal(text):
    with pytest.raises(rummy.RummyError) as error:
        read_round(text)
    return str(error.value)


def played_at_random(seed):
    """Return a round's first turns, and each turn's seat and moves with the table before them and the card got."""
    chance = random.Random(seed)
    played = Round(rummy.load_rules(random_rules("hula", seed), jokers=2), seed)
    turns, begins = [], True
    while not played.over and (len(turns) < 12 or not begins):
        moves, before = played.moves(), played.view()
        move = chance.choice([move for move in moves if move.do in ("take", "meld", "layoff")] or moves)
        played.apply(move)
        if move.do != "pass":
            drawn = list(played.view(before.seat).hand)
            for card in before.hand if move.do == "draw" else ():
                drawn.remove(card)
            turns += [(before.seat, [])] if begins else []
            turns[-1][1].append((move._replace(cards=drawn) if move.do == "draw" else move, before.table))
            begins = move.do == "discard"
    return state_of(played), turns


@pytest.mark.parametrize("seed", seeds(12, quick=4))
@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_round_in_varied_wordings_reads_back_as_the_same_moves(seed, language):
    played, turns = played_at_random(seed)
    seat = seed % played.rules.players
    read = read_round(written_out(played, turns, seat, language, random.Random(seed)))
    assert moves_of(read) == moves_of(played) and read.rules == played.rules
    assert read.view(seat).hand == played.view(seat).hand


@pytest.mark.parametrize(("language", "unknown"), [("en", "never"), ("ko", "안")])
def test_an_unknown_word_anywhere_is_refused_at_its_line(language, unknown):
    played, turns = played_at_random(1)
    chance = random.Random(language)
    lines = written_out(played, turns[:5], 0, language, chance, titles=False).splitlines()
    places = [(number, place) for number, line in enumerate(lines) for place in range(len(line.split()) + 1)]
    for number, place in chance.sample(places, 25):
        words = lines[number].split()
        changed = " ".join([*words[:place], unknown, *words[place:]])
        message = refusal("\n".join([*lines[:number], changed, *lines[number + 1 :]]))
        is_list_of_names = lines[number].startswith(("players", "순서"))  # there it is one more name, or part of one
        assert is_list_of_names or (unknown in message and str(number + 1) in message), changed


@pytest.mark.parametrize(
    ("typed", "moves"),
    [
        ("meld 4H 5H joker (6H)", "meld 4H 5H JK=6H"),
        ("meld joker [6 of hearts] 4H 5H", "meld 4H 5H JK=6H"),
        ("meld joker as 6H, 4H, 5H", "meld 4H 5H JK=6H"),
        ("meld 4H 5H joker, as 3H", "meld JK=3H 4H 5H"),
        ("meld 4h 5h with a joker as the 3 of hearts", "meld JK=3H 4H 5H"),
        ("meld 4H 5H joker (joker = 3H)", "meld JK=3H 4H 5H"),
        ("meld 3S 4S joker as 2S", "meld JK=2S 3S 4S"),
        ("meld JK AS 2S 3S 4S", "meld JK=KS AS 2S 3S 4S"),
        ("4H 5H 조커를 3H로 등록", "meld JK=3H 4H 5H"),
        ("4H 5H 3H 대신 조커 등록", "meld JK=3H 4H 5H"),
        ("meld 9S 9H 9C (joker as 9C)", "meld 9S 9H JK=9C"),
        ("meld 9S 9H 9C with a joker for 9C", "meld 9S 9H JK=9C"),
        ("9S 9H 9C (9C 대신 조커) 등록", "meld 9S 9H JK=9C"),
        ("meld 9S 9H 9C (JK=9C)", "meld 9S 9H JK=9C"),
        ("meld 9S 9H joker (the 9C)", "meld 9S 9H JK=9C"),
        ("meld 4H 5H 6H, the joker is 5H", "meld 4H JK=5H 6H"),
        ("meld 4H 5H 6H (joker as 3H)", "meld JK=3H 4H 5H 6H"),
        ("meld 9S 9H 9C and 10C JC joker as 9C", "meld 9S 9H 9C, meld JK=9C 10C JC"),
        ("meld JK 4H 5H JK=6H", "meld JK=3H 4H 5H JK=6H"),
        ("meld 7H, lay off 8H (joker as 8H) on 7H", "meld 7H, lay off JK=8H on 0"),
        ("meld 4H 5H 6H and KH KS KD", "meld 4H 5H 6H, meld KS KH KD"),
        ("meld 4H, 5H, 6H and KH, KS, KD", "meld 4H 5H 6H, meld KS KH KD"),
        ("meld 4H, 5H, 6H and 7H", "meld 4H 5H 6H 7H"),
        ("meld 7H and 7S", "meld 7H, meld 7S"),
        ("meld 7H, 7S and 7D", "meld 7S 7H 7D"),
        ("meld 7H and add 8H to it", "meld 7H, lay off 8H on 0"),
        ("meld 4H JK 6H", "meld 4H JK=5H 6H"),
        ("meld JK 4H 5H 6H", "meld JK=3H 4H 5H 6H"),
        ("meld 4H 6H JK", "meld 4H JK=5H 6H"),
        ("meld 6H JK 4H 3H", "meld 3H 4H JK=5H 6H"),
        ("meld 9S JK 9H", "meld 9S 9H JK=9D"),
        ("meld 9S 9H joker 9D", "meld 9S 9H 9D JK=9C"),
        ("meld 7H/7S/7D", "meld 7S 7H 7D"),
        ("meld 4H/5H/6H/7H", "meld 4H 5H 6H 7H"),
        ("meld 4H 5H 6H / 7H", "meld 4H 5H 6H, meld 7H"),
        ("meld 7s, discard kh", "meld 7S, discard KH"),
        ("discard the 7s", "discard 7S"),
        ("meld 7h, meld 9s 9d 9c, 6h on 7h", "meld 7H, meld 9S 9D 9C, lay off 6H on 0"),
        ("클로버 3 4 5 등록", "meld 3C 4C 5C"),
        ("스페이드 10, J, Q를 내려놓았다", "meld 10S JS QS"),
        ("meld 4 5 6H and 9, 10, J of clubs", "meld 4H 5H 6H, meld 9C 10C JC"),
        ("meld a 2 3 4h", "meld AH 2H 3H 4H"),
        ("Lays down the Four, Five and Six of Hearts. Discards a two of spades", "meld 4H 5H 6H, discard 2S"),
        ("she just drew, so she simply threw the KH lol", "discard KH"),
        ("그냥 크로바 9 버림ㅋㅋ", "discard 9C"),
        ("disc kh", "discard KH"),
        ("played a lone 7H, threw KH away", "meld 7H, discard KH"),
        ("7H 단독 등록하면서 KH 던짐", "meld 7H, discard KH"),
    ],
)
def test_melds_and_jokers(typed, moves):
    assert told(f"Mina: {typed}") == f"draw, {moves}"


@pytest.mark.parametrize(
    "typed", ["meld 9S joker 9H (joker as 9C)", "meld 9S 9H joker, joker for 9C", "9S 조커 9H (9C 대신 조커) 등록"]
)
def test_a_joker_that_is_named_afterwards_is_not_counted_twice(typed):
    assert told(f"Mina: {typed}", HEADER.replace("jokers: 2", "jokers: 1")) == "draw, meld 9S 9H JK=9C"
    assert "9S 9H JK=9C'" in refusal(f"{HEADER}Mina: {typed}")  # with two jokers, both readings are offered


@pytest.mark.parametrize(
    ("typed", "moves"),
    [
        ("나: 10D 뽑고 2C 버림", "draw, discard 2C"),
        ("me: draw 10D from stock and discard it!", "draw, discard 10D"),
        ("내가 다이아 10을 뽑아서 바로 버렸다.", "draw, discard 10D"),
        ("2.나: 10D 뽑기 → 2C 버리기", "draw, discard 2C"),
        ("Turn 2: I picked up 10D // should have been a 7", "draw"),
        ("me: draw 7D, meld it, lay off 6S on 7S, JH on QH", "draw, meld 7D, lay off 6S on 0, lay off JH on 1"),
        ("me: draw 7D, meld 7D, add JH to queens, 6S to her 7S", "draw, meld 7D, lay off JH on 1, lay off 6S on 0"),
        ("me: draw 7D, meld 7D, lay off 6S on the 7", "draw, meld 7D, lay off 6S on 0"),
        ("me: draw 7D, meld 7D, lay off 6S and JH", "draw, meld 7D, lay off 6S on 0, lay off JH on 1"),
        ("나: 7D 뽑고 등록, 6S를 7S에, JH는 민아의 QH에다 붙임", "draw, meld 7D, lay off 6S on 0, lay off JH on 1"),
        ("me: draw 9D, discard 2C\nJoon: take 2C with 3C 4C", "draw, discard 2C, take 2C, meld 2C 3C 4C"),
        (
            "me: draw 9D, discard 2C\nJoon: draws from the discards, melds 2-4C",
            "draw, discard 2C, take 2C, meld 2C 3C 4C",
        ),
        ("me: draw 9D, discard 2C\nJoon: 2C 먹고 2C 3C 4C 등록", "draw, discard 2C, take 2C, meld 2C 3C 4C"),
        ("나: 9D 떠서 2C 버림\nJoon: 제가 버린 2C 먹었고 2-4C 등록", "draw, discard 2C, take 2C, meld 2C 3C 4C"),
        (
            "me: I drew the 9D, so I threw my 2C\nJoon: said thank you and took the 2C, melded 2-4C",
            "draw, discard 2C, take 2C, meld 2C 3C 4C",
        ),
        ("me: drew 2D and threw it out", "draw, discard 2D"),
        ("me: draw 9D, discard 2C\nJoon: thank you! 2C 3C 4C", "draw, discard 2C, take 2C, meld 2C 3C 4C"),
        ("me: draw 9D, discard 2C\nJoon: take 2C, 2C 3C 4C", "draw, discard 2C, take 2C, meld 2C 3C 4C"),
        ("me: draw 7D, meld 7D, lay off my 6S on 7S", "draw, meld 7D, lay off 6S on 0"),
        ("내가 7D가 나와서 등록, 민아의 7에 6S 붙임", "draw, meld 7D, lay off 6S on 0"),
    ],
)
def test_turns_as_people_tell_them(typed, moves):
    assert told(LAID + typed) == f"{told(LAID)}, {moves}"


@pytest.mark.parametrize(
    "players",
    [
        "players: me, Mina and Joon",
        "players: me, Mina, Joon, in that order",
        "players: me Mina Joon (in this order)",
        "순서: 나, Mina, Joon, 이 순서대로",
        "players: me & Mina & Joon",
        "players me Mina Joon",
        "players: me vs Mina vs Joon",
        "어제 지수네 집에서 한 판\n순서: 나, Mina, Joon",
        "Players: I -> Mina -> Joon.",
        "인원: 3명\n순서: 나, Mina와 Joon",
        "Friday night Hula, 8:30\n\n인원: 나랑 Mina 그리고 Joon",
    ],
)
def test_the_players_and_other_headers(players):
    turns = "Turn 1\nme: draw 9D, discard 2C\n--- then ---\n**Mina:** discard KH\n[2번째 턴]\n3) Joon은 KD 버림"
    played = read_round(f"{players}\n조커: 1장\nstop below 60\n손패: AD, 2C, 5S 6S 8C JH and QC\n첫 장: 3D\n{turns}")
    assert (played.rules.players, played.rules.jokers, played.rules.stop_below) == (3, 1, 60)
    assert played.view().discards == ["3D", "2C", "KH", "KD"]


@pytest.mark.parametrize(
    "players",
    [
        "me + 3 others",
        "me and three friends",
        "나 외 3명",
        "나, 철수, 영희 총 3명",
        "me, Bob, Sue, clockwise",
        "나 김 대리 박 과장",
        "me Mary Ann",
        "me, Ben, Yuna, going left",
        "me, Ben, Yuna; Yuna dealt",
        "me, Ben, Yuna, respectively",
        "나, 철수, 영희, 돌아가면서",
        "나, 철수, 영희, 이렇게 셋",
        "me, Ben, Yuna (Ben dealt)",
    ],
)
def test_a_doubtful_name_that_has_no_turn_is_refused(players):
    message = refusal(f"players: {players}\nhand: AD 2C 5S 6S 8C JH QC\nupcard: 3D\nme: draw 9D")
    assert "line 1: Cannot tell whether" in message


@pytest.mark.parametrize(
    ("players", "count"), [("Mina me Joon", 3), ("Mina, me, Mary Ann", 3), ("Mina, me, P3, Player 4", 4)]
)
def test_plain_names_need_no_turn(players, count):
    assert read_round(HEADER.replace("Mina, me, Joon", players) + "Mina: discard KH").rules.players == count


@pytest.mark.parametrize("header", ["jokers: none\ndealt", "조커: 없음\n제 손패"])
def test_other_spellings_of_settings(header):
    played = read_round(f"players: me, Mina\n{header}: A 2 3 of spades, 6S 8C JH QC\nupcard: 3D")
    assert played.rules.jokers == 0 and played.view(0).hand[:4] == ["AS", "2S", "3S", "6S"]


@pytest.mark.parametrize("typed", ["stop!", "스톱을 부름", "knocks", "knocked"])
def test_a_stop_may_be_exclaimed(typed):
    assert told(f"Mina: {typed}", HEADER + "스톱: 30점\n") == "stop"


def test_a_name_without_a_colon_ends_before_the_meld_that_is_named():
    for turn in "Mina가 내 7에 8D 붙임", "Mina가 7에 8D 붙임":
        typed = f"Mina: meld 9S 9H 9C, discard KC\nme: draw 7D, meld 7D, discard 2C\nJoon: discard KH\n{turn}"
        assert told(typed).endswith("lay off 8D on 1")


@pytest.mark.parametrize("name", ["막내", "민제", "미나오빠", "Player Two"])
def test_a_name_may_hold_a_word_of_the_grammar(name):
    assert told(f"{name}: KH 버림", HEADER.replace("Mina", name)) == "draw, discard KH"


def test_a_pass_is_no_turn():
    assert "before this one, of Mina, has no discard" in refusal(HEADER + "Mina: pass\nme: draw 9D")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Mina: meld 4H 5H 6H and 7H", "may mean 'draw, meld 4H 5H 6H, meld 7H' or 'draw, meld 4H 5H 6H 7H'"),
        ("Mina: meld 4H 5H 6H (joker)", "may mean .*JK=3H 4H 5H 6H' or .*4H 5H JK=6H'"),
        ("Mina: meld 9S 9H 9C (the joker)", "may mean .*9S 9H JK=9C'"),
        ("Mina: meld 7H, lay off 8H on 7H (joker)", "No meld on the table has .*JK"),
        ("Mina: meld 2S 3S 4S as joker", "Cannot tell which cards"),
        ("Mina: meld jk as 2s 3s 4s", "may mean .*JK=KS AS 2S.* or .*JK=2S 3S"),
        ("Mina: meld 8D 9D joker 10D", "meld 8D 9D 10D JK=JD; meld 8D 9D JK=10D"),
        ("Mina: meld 4C 5C joker 6C", "meld JK=3C 4C 5C 6C; meld 4C 5C JK=6C"),
        ("Mina: meld 7H, lay off joker", "lay off JK=6H on 7H; lay off JK=8H on 7H"),
        ("Mina: meld the 7s", "may mean 'draw, meld 7S' or 'draw, meld 7S 7H 7D 7C'"),
        ("Mina: meld sevens", "may mean"),
        ("Mina: meld 7s, discard KH", "may mean"),
        ("Mina: meld 7H, lay off two 3s", "Cannot read"),
        ("Mina: meld 3C 4C 5C as a run", "Cannot read 'as'.* A note goes after #"),
        ("Mina: never draws, never discards KH", "Cannot read 'never'"),
        ("Mina: meld 7H too, discard KH too", "Cannot read 'too,?'. It comes after 'meld 7H'"),
        ("Mina: meld 7H, I lay off 8H", "two players"),
        ("Mina: takes a card, discards KH", "read as a thank-you.* write 'draw'"),
        ("Mina: take 3D from Joon", "Cannot read 'from Joon'"),
        ("Mina: drop 7H", "may mean 'draw, discard 7H' or 'draw, meld 7H'"),
        ("Mina: draw // meld 7H // discard 10D", "'// meld 7H // discard 10D' may be a move or a note"),
        ("Mina: discard KH quickly", "Cannot read 'quickly'. Expected a card or a move, as in"),
        ("Mina: meld 7H, lay off 8H on hers", "Cannot read 'hers'. Expected a meld on the table"),
        ("Mina: meld 7H, lay off 8H on #0, discard KD", "missing after .* Expected a meld on the table"),
        ("Mina: discard", "missing after 'discard'. Expected a card"),
        ("Mina: discard 1²H", "Cannot read"),
        ("Mina: dsicard KH", "Cannot read 'dsicard'. Expected a move"),
        ("Mina: draw 2C, discard KH", "2C cannot be drawn: it is in your hand"),
        ("Mina: pass KH", "The top discard is 3D"),
        ("Mina: discard KH, out", "not out"),
        ("discard KH", "Write a turn like 'me: "),
        ("--- Mina: discard QC", "cannot hold QC"),
        ("ace: middle", "Expected round_the_corner, high_or_low, low"),
        ("players: 4", "number of players"),
    ],
)
def test_a_refusal_gives_the_line_and_the_way_out(typed, message):
    with pytest.raises(rummy.RummyError, match=f"^The record, line 5: .*{message}"):
        read_round(HEADER + typed)


@pytest.mark.parametrize(
    "title",
    ["Friday, with two jokers", "4 players", "4명이서", "조커는 없음", "hoola", "jokres 1", "Mina KH", "place 7H"],
)
def test_a_title_never_swallows_a_setting_or_a_move(title):
    assert refusal(f"{title}\n{HEADER}").startswith(("The record, line 1:", "기록, 1번째 줄:"))


@pytest.mark.parametrize("turn", ["Mina never discards KH", "Mina 4 5 6H, discard KH", "Mina meld 7H, me: discard KH"])
def test_a_name_never_swallows_a_word(turn):
    assert "line 3: Cannot read" in refusal(f"hand: AD 2C 5S 6S 8C JH QC\nupcard: 3D\n{turn}\nme: draw 9D")


def test_a_refusal_is_in_the_language_of_the_record_or_else_of_the_reader():
    assert refusal(HEADER + "Mina: KH 안 버림").startswith("기록, 5번째 줄: '안'")
    assert refusal(HEADER.replace("Mina", "민아") + "민아: discard QC").startswith("The record, line 5")
    assert "'버림ㅇㅇ'" in refusal(HEADER + "Mina: KH 버림ㅇㅇ")
    assert "'손패' 설정인가요" in refusal(HEADER + "Mina: KH 버림\n손패는 모름")
    assert "남아" in refusal(HEADER + "Mina: KH 버리고 종료")
    with speaking("ko"):
        assert "내 손에" in refusal(HEADER + "Mina: discard QC")


def test_the_table_picks_the_legal_reading_of_each_turn():
    played = Round("hula", seed=1)
    first, second = (played.view(seat).hand[0] for seat in (0, 1))
    assert len(read_requests(f"draw, discard {first}, pick up")) == 3  # so a table can see that a turn has ended
    played.apply(f"draw from the pile, discard {first}, pick up, discard {second}")
    assert played.view().discards[-2:] == [first, second]


@pytest.mark.parametrize("piece", ["7H, ", "draw 7H ", "7H에 ", "jk as ", "spades", "drop 7H ", "1", "(", "on 7, 7H "])
def test_a_long_line_is_refused_quickly(piece):
    read_requests("draw")
    start = time.process_time()
    for size in 50, 150, 900, 90_000:
        assert "line 5" in refusal(f"{HEADER}Mina: meld {piece * (size // len(piece))} on")
    assert time.process_time() - start < 3


def test_importing_builds_no_grammar():
    code = "import sys, rummy.hula.rounds.round_parser; assert 'lark' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0


@pytest.mark.parametrize(
    ("typed", "said"), [("add 8S to my run", "one of its cards"), ("아빠 거에 8S 붙임", "붙일 곳")]
)
def test_a_meld_named_by_its_owner_is_refused_with_the_way_to_name_it(typed, said):
    with pytest.raises(rummy.RummyError, match=said):
        told(f"me: draw 8S, {typed}", f"Hula with Mina and Joon\n{HEADER}")


@pytest.mark.parametrize("typed", ["대빵", "소빵", "하이", "하이 선언", "declares a high hand"])
def test_a_special_hand_may_be_called_by_its_name(typed):
    assert told(f"Mina: {typed}", HEADER + "special_turn: any\nhigh_hand: 20\n") == "special"
