"""The table to play at, in a notebook and in a terminal."""

import io
import json
import random
import re

import pytest

import rummy
from rummy.coach.practice_session import PracticeSession
from rummy.core.language import speaking
from rummy.hula.text.move_parser import move_of, request_for
from tests.helpers import random_rules, transcripts
from tests.naive.hula import DECK, Referee


def press(table, do, cards=(), **more):
    table._on_message({"do": do, "cards": list(cards), **more})
    return table._shown


@pytest.mark.parametrize("seed", range(12))
def test_a_person_who_plays_as_a_bot_did_gets_that_bots_game(seed):
    rules = rummy.load_rules(random_rules("hula", seed), jokers=seed % 2)
    bots = random.Random(seed).choices(["steady", "master", "random", "expert(effort=9)"], k=rules.players - 1)
    (expected,), session = transcripts(rules, ["steady", *bots], 1, seed), PracticeSession(rules, bots, seed)
    while not session.round.over:
        event = expected["events"][len([each for each in session.moments if each.move.do != "pass"])]
        move = move_of(event)._replace(cards=()) if event["do"] == "draw" else move_of(event)
        is_next = event["seat"] == 0 and move in session.round.moves() + [move] * (len(move.cards) > 1)
        session.move([request_for(move if is_next else rummy.hula.Move("pass"))])
    assert session.transcripts == [expected | {"bots": ["you", *expected["bots"][1:]]}]


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_nothing_hidden_reaches_the_browser_and_the_totals_add_up(lang, capsys):
    rules = rummy.load_rules("hoola", jokers=2, reshuffles=1)
    table, chance = rummy.practice(rules, "steady", seed=987654, lang=lang), random.Random(1)
    session = table._session
    for _ in range(4):
        while not session.round.over:
            sent, view = json.dumps(table.get_state()["_shown"], ensure_ascii=False), session.view
            sent = re.sub(r"JK=\w+.|\"lower\": \"[^\"]*\"", "", sent).translate(str.maketrans("♠♥♦♣", "SHDC"))
            public = {*view.hand, *view.discards, *(card for part in view.table + view.thrown for card in part)}
            public |= {session.dealt.top_discard}
            assert set(re.findall(r"\w+", sent, re.ASCII)) & set(DECK) <= public and "987654" not in sent + repr(table)
            move = chance.choice(session.round.moves())
            assert "refused" not in press(table, move.do, move.cards, meld=move.meld)
        Referee(table.transcript)
        assert all(each["cards"] is not None for each in table._shown["frames"][-1]["players"])
        press(table, "next")
    rounds = table.transcripts
    mine = [each["bots"].index("you") for each in rounds]
    assert mine == [0] + [(seat - each["winners"][0]) % 4 for seat, each in zip(mine, rounds[:-1], strict=False)]
    assert (
        table._shown["totals"][1][2]
        == f"{sum(each['scores'][seat] for each, seat in zip(rounds, mine, strict=True)):,}"
    )
    assert rummy.review(table, samples=8, lang=lang).seat == mine[-1] and rummy.replay(table).transcript == rounds[-1]
    assert "no translation" not in capsys.readouterr().err


def test_a_refusal_costs_nothing_and_undo_and_again_go_back():
    table = rummy.practice("hula", "random", seed=1)
    start = table._shown["frames"][-1]
    assert press(table, "discard", ["3S"])["note"] == "A turn begins with a draw."
    assert press(table, "next")["refused"] and press(table, "undo")["frames"] == [start]
    assert press(table, "hint")["note"].startswith("Hint: take 9♠, meld 9♠ 9♥ 9♦")
    drawn = press(table, "draw")["frames"][-1]
    after = press(table, "discard", ["3S"])["frames"]
    assert [len(each["told"]) for each in after] == list(range(2, 2 + len(after))) and len(after) >= 7
    assert press(table, "undo")["frames"] == [drawn] and press(table, "discard", ["3S"])["frames"] == after
    assert press(table, "again")["frames"] == [start]
    with pytest.raises(rummy.RummyError, match="No round is finished"):
        rummy.review(table)


def test_a_failing_bot_loses_no_move_and_its_name_stays_text():
    sly = type("Sly", (rummy.hula.Steady,), {"name": "<b>{0}", "discard": lambda self, view: 1 / 0})
    table = rummy.practice("hula", sly, seed=1)
    drawn = press(table, "draw")["frames"][-1]
    shown = press(table, "discard", ["3S"])
    assert "ZeroDivisionError" in shown["note"] and shown["frames"] == [drawn]
    assert drawn["players"][1]["name"] == "<b>{0} 1"


@pytest.mark.parametrize(("lang", "refusal"), [("en", "Cannot read 'drwa'"), ("ko", "읽을 수 없습니다")])
def test_the_terminal_asks_again_and_keeps_each_finished_round(cli, monkeypatch, tmp_path, lang, refusal):
    turns = "".join(f"d\ndiscard {card}\n" for card in "3S 5S 4H 9H AD 9D 6C".split())
    monkeypatch.setattr("sys.stdin", io.StringIO(f"drwa\nhelp\nd\nundo\n\nhint\n{turns}review\nnext\n"))
    arguments = "play", "--bot", "steady", "--seed", "1", "--lang", lang, "--transcripts", tmp_path / "mine.jsonl"
    code, out, err = cli(*arguments)
    assert code == 0 and refusal in out and "--seed 1" in out and "no translation" not in err
    transcript = rummy.replay(tmp_path / "mine.jsonl").transcript
    Referee(transcript)
    assert transcript["events"][1] == {"seat": 0, "do": "discard", "card": "3S"}
    assert cli(*arguments)[0] == 2 and rummy.replay(tmp_path / "mine.jsonl").transcript == transcript


def test_a_finished_round_stands_until_it_is_finished_again(capsys):
    table = rummy.practice("hula", "steady", seed=1)
    assert len(press(table, "draw")["frames"]) == 1  # no pause after one's own move
    while not table.transcripts:
        move = table._session.round.moves()[-1]
        press(table, move.do, move.cards, meld=move.meld)
    finished, totals = table.transcripts, table._shown["totals"]
    for do in "undo", "again":
        assert press(table, do)["totals"] == totals and table.transcripts == finished
    assert repr(rummy.review(table, samples=8)).startswith("Seat 0 (You). Choices")
    with speaking("ko"):
        replay = rummy.replay(table)
    assert not re.search("[A-Z][a-z]{2}", repr(replay) + re.sub("<.*?>", "", replay._html(len(replay._frames) - 1)))
    assert "no translation" not in capsys.readouterr().err
