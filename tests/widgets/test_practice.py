"""The table to play at, in a notebook and in a terminal."""

import io
import json
import math
import os
import random
import re
import shutil

import pytest

import rummy
from rummy.coach.practice_session import PracticeSession
from rummy.coach.review import review_session
from rummy.core.language import speaking
from rummy.game.networks import named, own_folder
from rummy.hula.master import networks
from rummy.hula.master.buffers import LAYERS
from rummy.hula.master.hints import follow
from rummy.hula.rounds.replay import apply_event, dealt
from rummy.hula.score_breakdown import explain_score
from rummy.hula.text.move_parser import move_of, request_for
from tests.helpers import FIXTURES, random_rules, transcripts
from tests.naive.hula import DECK, Referee


@pytest.fixture(autouse=True)
def no_saved_games(tmp_path, monkeypatch):
    monkeypatch.setenv("RUMMY_DATA_DIR", str(tmp_path / "data"))


def finish(table):
    """Play the round out, badly."""
    while not table._session.round.over:
        move = table._session.round.moves()[0 if "draw" in table._shown["legal"] else -1]
        press(table, move.do, move.cards, meld=move.meld)
    return table._shown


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
            public |= {session.played.dealt.top_discard}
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
    assert table._shown["legal"] == ["draw", "hint", "take"]
    drawn = press(table, "draw")["frames"][-1]
    after = press(table, "discard", ["3S"])["frames"]
    assert [each["count"] for each in after] == list(range(2, 2 + len(after))) and len(after) >= 7
    assert press(table, "undo")["frames"] == [drawn] and press(table, "discard", ["3S"])["frames"] == after
    assert press(table, "again")["frames"] == [start] and press(table, "undo")["frames"] == after[-1:]
    with pytest.raises(rummy.RummyError, match="No round is finished"):
        rummy.review(table)


def test_a_failing_bot_loses_no_move_and_its_name_stays_text():
    sly = type("Sly", (rummy.hula.Steady,), {"name": "<b>{0}", "discard": lambda self, view: 1 / 0})
    table = rummy.practice("hula", sly, seed=1)
    drawn = press(table, "draw")["frames"][-1]
    shown = press(table, "discard", ["3S"])
    assert shown["note"] == "<b>{0} 1 failed with ZeroDivisionError. Nothing has changed."  # and no seed
    assert shown["frames"] == [drawn]
    assert drawn["players"][1]["name"] == "<b>{0} 1"


@pytest.mark.parametrize(("lang", "refusal"), [("en", "Cannot read 'drwa'"), ("ko", "읽을 수 없습니다")])
def test_the_terminal_asks_again_and_keeps_each_finished_round(cli, monkeypatch, tmp_path, lang, refusal):
    turns = "".join(f"d\ndiscard {card}\n" for card in "3S 5S 4H 9H AD 9D 6C".split())
    monkeypatch.setattr(
        "sys.stdin", io.StringIO(f"drwa\nhelp\nd\nundo\n\nhint\n{turns}back\nreview\nback 1\nundo\nnext\n")
    )
    arguments = "play", "--bot", "steady", "--seed", "1", "--lang", lang, "--transcripts", tmp_path / "mine.jsonl"
    code, out, err = cli(*arguments)
    assert code == 0 and refusal in out and "--seed 1" in out and "no translation" not in err
    assert (
        re.search("back 1 +Turn|돌아가기 1 +.번째", out) and " × 2 " in out and not re.search(r"Seat \d|번 자리", out)
    )
    transcript = rummy.replay(tmp_path / "mine.jsonl").transcript
    Referee(transcript)
    assert transcript["events"][1] == {"seat": 0, "do": "discard", "card": "3S"}
    assert cli(*arguments)[0] == 2 and rummy.replay(tmp_path / "mine.jsonl").transcript == transcript
    monkeypatch.setattr("sys.stdin", io.StringIO("resume\n"))
    assert re.search("Round 2|2번째 판,", cli(*arguments[:-2])[1])


def test_a_finished_round_stands_until_it_is_undone_or_finished_again(capsys):
    table = rummy.practice("hula", "steady", seed=1)
    assert len(press(table, "draw")["frames"]) == 1  # no pause after one's own move
    while not table.transcripts:
        move = table._session.round.moves()[-1]
        press(table, move.do, move.cards, meld=move.meld)
    finished, totals = table.transcripts, table._shown["totals"]
    assert press(table, "undo")["totals"] != totals and table.transcripts == []
    press(table, move.do, move.cards, meld=move.meld)
    assert press(table, "again")["totals"] == totals and table.transcripts == finished
    assert repr(rummy.review(table, samples=8)).startswith("You. Choices")
    with speaking("ko"):
        replay = rummy.replay(table)
    assert not re.search("[A-Z][a-z]{2}", repr(replay) + re.sub("<.*?>", "", replay._html(len(replay._frames) - 1)))
    assert "no translation" not in capsys.readouterr().err


def test_whatever_leaves_a_round_can_be_undone():
    table = rummy.practice("hula", "steady", seed=1)
    end = finish(table)
    for do in "again", "next":
        assert press(table, do)["result"] == []
        back = press(table, "undo")
        assert (back["frames"], back["result"], back["totals"]) == (end["frames"][-1:], end["result"], end["totals"])


def test_an_interrupt_changes_nothing():
    interrupts = [KeyboardInterrupt]

    def discard(self, view):
        if view.seat == 2 and interrupts:
            raise interrupts.pop()
        return view.hand[0]

    table = rummy.practice("hula", type("Slow", (rummy.hula.Steady,), {"discard": discard}), seed=1)
    drawn = press(table, "draw")["frames"]
    shown = press(table, "discard", ["3S"])
    assert shown["note"].startswith("Interrupted") and shown["frames"] == drawn
    assert press(table, "discard", ["3S"])["log"][:2] == ["You: draw 2♦", "You: discard 3♠"]
    finish(table)
    Referee(table.transcript)


def test_a_new_table_offers_the_last_game_and_a_damaged_file_is_ignored(tmp_path):
    first = rummy.practice("hula", "steady", seed=987654)
    finish(first), press(first, "next")
    left = finish(first)
    assert "resume" not in rummy.practice("hula", "beginner")._shown["legal"]
    assert "resume" not in rummy.practice("hoola", "steady")._shown["legal"]
    assert "resume" not in rummy.practice("hula", "steady", seed=1)._shown["legal"]
    for stray_key in "again", "draw", "pass":
        assert "resume" in press(rummy.practice("hula", "steady"), stray_key)["legal"]
    second = rummy.practice("hula", "steady")
    assert second._shown["note"].endswith("at round 2.") and second.transcripts == []
    assert str(first._session.progress.seed) not in json.dumps(second._shown)
    assert press(second, "resume")["frames"] == left["frames"][-1:] and second.transcripts == first.transcripts
    for damaged in "{", "[1, 2]", "7", '{"format": 3}':
        for saved in (tmp_path / "data" / "practice").iterdir():
            saved.write_text(damaged)
        assert "resume" not in rummy.practice("hula", "steady")._shown["legal"] and saved.read_text() == damaged


def play_rounds(table, count):
    for _ in range(count):
        finish(table)
        press(table, "next")
    return table


def resumed(*arguments, times=1, **more):
    table = rummy.practice(*arguments, **more)
    for _ in range(times):
        assert "refused" not in press(table, "resume")
    return table


def stray_move(table):
    move = table._session.round.moves()[0]
    assert "refused" not in press(table, move.do, move.cards)


def test_a_stray_move_at_an_idle_table_neither_replaces_nor_hides_an_evening():
    new = rummy.practice("hula", "steady", seed=2)
    evening = play_rounds(rummy.practice("hula", "steady", seed=1), 1)
    copy = resumed("hula", "steady")
    play_rounds(evening, 2)
    for idle in new, copy:
        stray_move(idle)
        assert resumed("hula", "steady").transcripts == evening.transcripts
        press(idle, "undo")
        assert resumed("hula", "steady").transcripts == evening.transcripts


def test_two_tables_go_on_from_one_game_and_all_three_can_be_opened(cli, monkeypatch):
    first = play_rounds(rummy.practice("hula", "steady", seed=1), 1)
    longer, later = resumed("hula", "steady"), resumed("hula", "steady")
    play_rounds(longer, 2)
    play_rounds(later, 1)
    for times, table in enumerate([later, longer, first], 1):
        assert resumed("hula", "steady", times=times).transcripts == table.transcripts
    monkeypatch.setattr("sys.stdin", io.StringIO("resume\n" * 4))
    out = cli("play", "--bot", "steady")[1]
    assert re.findall(r"Your last|An earlier|(?<=at round )\d|No saved", out) == [
        *("Your last", "3", "An earlier", "4", "An earlier", "2", "No saved")
    ]


def test_a_game_outlives_a_year_and_a_change_of_the_masters_network(monkeypatch):
    table = play_rounds(rummy.practice("hula", "master", seed=1), 1)
    stray_move(table)
    (saved,) = own_folder().with_name("practice").iterdir()
    os.utime(saved, (0, 0))
    monkeypatch.setattr(networks, "shipped", lambda *_: named("win-3de049cc", LAYERS))
    assert rummy.practice("hula", "master")._session.progress.file.lineup.weights["weights"][1] == "win-3de049cc"
    again = resumed("hula", "master")
    assert finish(again)["log"] == finish(table)["log"] and again.transcripts == table.transcripts


def test_a_round_opens_as_it_was_left_after_a_strategy_is_edited():
    def version(place):
        return type("Mine", (rummy.hula.Steady,), {"discard": lambda self, view: view.hand[place]})

    table = rummy.practice("hula", version(0), seed=1)
    table.play("draw, discard 3S")
    again = resumed("hula", version(-1))
    assert again._shown["log"] == table._shown["log"]
    finish(again)
    Referee(again.transcript)


@pytest.mark.parametrize("folder", ["practice-1", "practice-2"])
def test_games_that_releases_saved_open_whole(folder, monkeypatch):
    shutil.copytree(FIXTURES / folder / "games", own_folder().with_name("practice"))
    monkeypatch.setattr(networks, "shipped", lambda *_: named("win-3de049cc", LAYERS))
    for left in json.loads((FIXTURES / folder / "as-left.json").read_text(encoding="utf-8")).values():
        table = resumed(left["rules"], left["bots"], seed=left["seed"])
        assert (table._shown["log"], table._shown["totals"]) == (left["log"], left["totals"])
        assert table._session.view.hand == left["hand"] and "resume" not in table._shown["legal"]
        assert "resume" not in rummy.practice(left["rules"], "beginner")._shown["legal"]


def test_a_first_round_of_format_1_from_the_command_with_a_seed_opens():
    saved = own_folder().with_name("practice") / "53f7b103a367b381.json"
    saved.parent.mkdir(parents=True)
    saved.write_text('[5, [], 0, [["draw", [], null], ["discard", ["KD"], null], ["draw", [], null]], [], [], 0]')
    assert set(resumed("hula", "steady", seed=5)._session.view.hand) == set("AS 6S 8S AH 6H 6D 6C 7C".split())


def test_a_game_that_cannot_be_saved_goes_on_and_says_so(tmp_path):
    (tmp_path / "data").touch()
    shown = press(rummy.practice("hula", "steady", seed=1), "draw")
    assert shown["note"].startswith("This game is not being saved. Cannot write in") and len(shown["log"]) == 1


def test_a_taken_card_is_picked_and_the_table_says_where_cards_fit():
    table = rummy.practice("hula", "steady", seed=1)
    assert press(table, "take")["select"] == ["9S"]
    assert table._fit(["9S"])["partners"] == ["9D", "9H"] and not table._fit(["9S"])["discard"]
    assert table._fit(["9S", "9H", "9D"])["meld"] and not table._fit(["9S", "9H"])["meld"]
    table.play("meld 9S 9H 9D, discard 4H")
    press(table, "take")
    assert table._fit(["5C"])["onto"] == [] and table._fit(["5C"])["partners"] == ["6C"]
    assert table._fit(["5C", "6C"])["onto"] == [table._session.view.table.index(["7C"])]


def test_a_hint_stays_until_it_is_played_out_or_left():
    table = rummy.practice("hula", "steady", seed=1)
    steps = [step["words"] for step in press(table, "hint")["hint"]["steps"]]
    assert steps[:2] == ["take 9♠", "meld 9♠ 9♥ 9♦"]
    assert "hint" not in press(table, "draw") and "hint" in press(table, "undo")
    shown = press(table, "take")
    assert [step["done"] for step in shown["hint"]["steps"]] == [True, False, False]
    assert press(table, "stop")["hint"] == press(table, "hint")["hint"] == shown["hint"]
    shown = press(table, "meld", shown["select"])
    assert shown["hint"]["do"] == "discard" and "hint" not in press(table, "discard", shown["select"])

    move = rummy.hula.Move
    hint, view = [move("meld", ("7H", "8H")), move("discard", ("KD",))], rummy.hula.Round().view()
    assert follow(hint, view, [move("meld", ("7H",))])[0].left == ["8H"]
    assert follow(hint, view, [move("meld", ("7H",)), move("layoff", ("8H",), 0)])[0].done


def test_a_review_finds_no_fault_with_hints():
    session = PracticeSession("hula", "steady", 1)
    while not session.round.over and session.view.turn < 3:
        session.ask_for_hint()
        session.move([request_for(step.move) for step in session.hint()])
    found = review_session(session).review
    assert len(found.decisions) > 1 and found.loss == 0


def test_from_a_mistake_one_plays_on_and_the_hint_there_is_the_reviews_move():
    table = rummy.practice("hula", "steady", seed=1)
    table.play("draw, discard AD")
    now, review = table._shown["frames"][-1], press(table, "review")["review"]
    assert review["heading"].startswith("You. Choices: 2. Clear mistakes: 2.")
    for number, choice in enumerate(review["choices"]):
        shown = press(table, "back", choice=number)
        assert shown["frames"] == [choice["frame"]]
        assert ", ".join(step["words"] for step in shown["hint"]["steps"]) == choice["better"]
        table._session.go_back(table._session.progress.made)  # without the review's own hint
        fresh = press(table, "hint")["hint"]["steps"]
        assert ", ".join(step["words"] for step in fresh).startswith(choice["better"])
        press(table, "undo")
        assert press(table, "undo")["frames"] == [now]


def test_players_keep_their_names_when_the_seats_turn():
    table = rummy.practice("hula", ["steady", "beginner", "hoarder(give_up=2)"], seed=1)
    finish(table), press(table, "next")
    shown, names = finish(table), ["You", "steady 1", "beginner 2", "hoarder 3"]
    assert table._session.seat != 0 and [each["name"] for each in shown["frames"][-1]["players"]] == names
    assert [row[0] for row in shown["result"][1:]] == [row[0] for row in shown["totals"][1:]] == names
    for seat, name in zip(table._session.seats(), names, strict=True):
        text = repr(rummy.review(table, seat=seat, samples=8))
        assert text.startswith(name) and "Seat" not in text
    text = repr(rummy.replay(table))
    assert all(f"{name}: " in text for name in names) and "Seat" not in text and "You draws" not in text


def test_the_arithmetic_of_a_score_comes_to_the_engines_score():
    texts = []
    for seed in range(12):
        rules = random_rules("hula", seed)
        for transcript in transcripts(rules, "random", 5, seed):
            played = dealt(rules, transcript)
            for event in transcript["events"]:
                apply_event(played, event)
            for seat, score in enumerate(transcript["scores"]):
                texts.append(explain_score(played, seat))
                product = math.prod(map(int, re.findall(r"(?:^|× )(\d+)", texts[-1].replace(",", ""))))
                assert min(product, rules.score_cap or product) == score and texts[-1].endswith(f"{score:,}")
                assert ("capped" in texts[-1]) == (product != score)
    assert all(each in " ".join(texts) for each in ("× 2 not registered", "for a 7", "failed stop", "in all hands"))
