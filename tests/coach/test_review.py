"""Reviews: of whole rounds and of typed ones, for good play and for planted blunders."""

import json
import random

import numpy as np
import pandas as pd
import pytest

import rummy
from rummy.coach.review import _read_source
from rummy.coach.review_result import total_of
from rummy.hula import View
from rummy.hula.rounds.round_parser import read_round
from rummy.hula.text.legality import legal_moves
from tests.helpers import FIXTURES, random_rules, seeds, strategy_folder, transcripts

TYPED = FIXTURES / "typed-1" / "round.txt"
TEXT = TYPED.read_text(encoding="utf-8")


def remembered(transcript, seat):
    """The round as this seat could have written it down."""
    names = ["me" if each == seat else f"P{each}" for each in range(transcript["rules"]["players"])]
    lines = [f"{key}: {value}" for key, value in transcript["rules"].items() if key not in ("game", "players")]
    lines += [f"players: {', '.join(names)}", f"hand: {' '.join(transcript['hands'][seat])}"]
    text, begins = "\n".join([*lines, f"upcard: {transcript['upcard']}"]), True
    for event in (event for event in transcript["events"] if "seat" in event):
        hidden = event["do"] == "draw" and event["seat"] != seat
        cards = event.get("cards") or [event.get("card", "")] * (not hidden)
        text += f"\n{names[event['seat']]}: " if begins else ", "
        text += " ".join([event["do"], *cards, *(["on", str(event["meld"])] if "meld" in event else [])])
        begins = event["do"] == "discard"
    return text


def seen(played, seat):
    """What the seat saw at each of its choices. The two jokers are alike."""
    steps = [step for step in played.history if step.seen.seat == seat]
    return [
        (repr(View(each)), View(each).thrown, View(each).taken, each.field("recycled_held"), move)
        for each, move in steps
        if move.do != "pass" or len(legal_moves(each.public, each.hand)) > 1
    ]


@pytest.mark.parametrize("seed", seeds(25, quick=10))
def test_a_typed_round_shows_its_seat_what_the_whole_round_did(seed):
    rules = random_rules("hula", seed)
    for transcript in transcripts(rules, random.Random(seed).choices(["random", "steady"], k=rules.players), 4, seed):
        seat = transcript["game"] % rules.players
        assert seen(read_round(remembered(transcript, seat)), seat) == seen(_read_source(transcript, None)[0], seat)


def test_every_source_gives_the_same_review_so_nothing_hidden_counts(tmp_path, cli):
    games = rummy.simulate("hoola", "beginner", 3, seed=5, transcripts=tmp_path / "games.jsonl")
    row = games[(games.game == 2) & (games.seat == 1)].iloc[0]
    found, transcript = rummy.review(row, samples=100), rummy.replay(row).transcript
    assert found.seat == 1 and len(found.decisions) > 1 and found.loss == pytest.approx(found.totals.loss.sum())
    for other in remembered(transcript, 1), transcript, rummy.replay(row):
        assert rummy.review(other, seat=1, samples=100).decisions.equals(found.decisions)
    data = json.loads(cli("review", tmp_path / "games.jsonl", *"--game 2 --seat 1 --samples 100 --json".split())[1])
    assert data["loss"] == found.loss and data["decisions"] == found.decisions.to_dict("records")
    assert rummy.review(games[(games.game == 2) & (games.seat == 1)], samples=100).decisions.equals(found.decisions)
    assert 0 <= found.low <= found.loss <= found.high


def test_noise_does_not_add_up_to_a_clear_total():
    noise = np.random.default_rng(1).normal(size=(1000, 6))
    totals = [total_of(pd.DataFrame({"loss": g.clip(0), "low": g - 1.96, "high": g + 1.96, "n": 9})) for g in noise]
    assert 10 < sum(total.low > 0 for total in totals) < 40


def test_a_saved_run_of_ones_own_strategy_takes_the_bots_again(tmp_path, cli):
    bot = strategy_folder(tmp_path, 1)
    assert cli("simulate", "hula", "--bot", bot, "--games", 1, "--out", tmp_path / "run.parquet")[0] == 0
    command = ["review", tmp_path / "run.parquet", "--samples", 8]
    assert "give the bots again" in cli(*command)[2] and cli(*command, "--bot", bot)[0] == 0


@pytest.mark.parametrize(
    ("turns", "table"),
    [
        ("Ace: draw ?, meld 4H 5H 6H, played 7H 8H, discard 3C", ["4H 5H 6H 7H 8H"]),
        ("Ace: played 7H 8H, discard 3C\n나: 뽑기 5H, KH 버림", ["7H 8H"]),
        ("Ace: meld 4H 5H 6H, meld 7H 8H, discard 3C", ["4H 5H 6H", "7H 8H"]),
    ],
)
def test_turns_as_people_tell_them(turns, table):
    played = read_round(f"players: Ace, me\nhand: AS 2D 4C 9S 9D JC KH\nupcard: 6D\n{turns}")
    assert [" ".join(meld) for meld in played.view().table] == table


def test_of_two_jokers_the_one_that_was_not_reshuffled_may_be_laid():
    assert read_round((FIXTURES / "two-jokers.txt").read_text()).view().table[-1] == ["KH", "KD", "KC"]


@pytest.mark.slow
def test_a_masters_rounds_draw_almost_no_flags():
    played = transcripts("hula", "master", 10, seed=3)
    rows = pd.concat(rummy.review(each, seat=each["game"] % 4).decisions for each in played)
    assert len(rows) > 35 and rows.mistake.sum() <= 1


@pytest.mark.parametrize(
    ("turns", "kind", "played", "best"),
    [
        ("me: draw 3H, discard AS", "discarding", "discard AS", ("discard KH", "discard JC")),
        ("special_turn: any\nhigh_hand: 50\nme: draw 7D, discard KH", "laying down", "lay nothing down", "meld 7D"),
        (
            "me: draw 3S, discard KH\nB: discard QS\nC: discard QD\nD: discard 9H\nme: draw 2S",
            "taking",
            "draw",
            "take 9H, meld 9S 9H 9D",
        ),
        ("stop_below: 60\nme: stop", "stopping", "stop", "draw"),
        (
            "high_hand: 40\nme: draw 3D, discard AS\nB: discard QS\nC: discard QD\nD: discard 8H\nme: draw 8C",
            "stopping",
            "draw",
            "declare a",
        ),
    ],
)
def test_a_planted_blunder_is_found(turns, kind, played, best):
    review = rummy.review(f"players: me, B, C, D\nhand: AS 2D 4C 9S 9D JC KH\nupcard: 6H\n{turns}", samples=800)
    (row,) = review.decisions.query("mistake and kind == @kind and played == @played").itertuples()
    assert row.best.startswith(best) and f"{kind}: you lost" in repr(review)


def test_the_loss_of_a_sure_thing_is_what_arithmetic_gives():
    """Before its first turn the other's hand is any seven cards, and a special triples what a hula doubles."""
    rules = "special_multiplier: 3\nunregistered_multiplier: 1\nplayers: me, B\n"
    typed = "hand: 7S 7H 7D 7C 2S 3S 4S\nupcard: KH\nme: draw 5S, meld 7S 7H 7D 7C, meld 2S 3S 4S 5S"
    row = rummy.review(rules + typed).decisions.iloc[-1]
    assert (row.kind, row.best) == ("stopping", "declare a special") and row.low < 7 * (364 - 55) / 43 < row.high


SAVED = {
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "korean windows": lambda text: (
        text.replace("me:", "나:").replace("Mina", "미나").replace("draw", "뽑기").encode("cp949")
    ),
    "shouted": lambda text: text.upper().encode("utf-8-sig"),
    "a spreadsheet": lambda text: text.replace(": ", "\t").encode(),
    "a list": lambda text: (
        "```\n" + "".join(f"{n}. {line}\n" for n, line in enumerate(text.split("\n")) if line) + "```"
    ).encode(),
    "dashes": lambda text: text.replace("me: ", "me - ").encode(),
    "no colons": lambda text: text.replace(":", "").encode(),
    "told": lambda text: text.replace(", discard", " and threw").replace("me:", "I:").replace("10D", "10♦").encode(),
    "seats by first turn": lambda text: text.replace("Mina, me, Joon", "3").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_typed_round_of_format_1_however_it_was_saved(tmp_path, form):
    (tmp_path / "round.txt").write_bytes(SAVED[form](TEXT))
    played, seat, _ = _read_source(tmp_path / "round.txt", None)
    assert played.over and seen(played, seat) == seen(_read_source(TYPED, None)[0], 1)
    assert played.view().table[-1] == ["5S", "6S", "7S", "8S"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 2", "line 1: .*Upgrade"),
        ("jokers: 1", "jokres: 1", "line 3: .*Did you mean 'jokers'"),
        ("jokers: 1", "jokers: 0", "line 10: .*no jokers"),
        ("QC QD\nup", "QC\nup", "line 5: .*7 in all"),
        ("upcard: 3D", "upcard: AS", "line 6: AS is not left"),
        ("upcard: 3D", "", "at its top: Give the upcard"),
        ("discard KH", "discard QD", "line 8: .*QD: it is in your hand"),
        ("discard KH", "discard ?", "line 8: .*End the record"),
        ("discard KH", "discard KH, meld 7D", "line 8: A turn ends with its discard"),
        ("discard KH", "special", "line 8: No 7 of the unseen cards"),
        ("discard KH", "meld 7D", "line 9: .*no discard"),
        ("draw 10D, ", "", "line 9: Name the one card"),
        ("draw 10D", "draw KH", "line 9: KH cannot be drawn: it is among the discards"),
        ("discard 2C", "discard 2D", "line 9: 2D is not in the hand"),
        ("9S 9H JK=9C", "9S 9H 8C", "line 10: .*is no meld"),
        ("Joon: draw", "Jon: draw", "line 10: 'Jon' is none of the players"),
        ("take JD, meld JD JS JH", "take KH", "line 11: The top discard is JD"),
        ("meld JD JS JH, ", "", "line 11: Say what JD was played with"),
        ("Joon: meld 7S, discard 4D\n", "", "line 13: It is the turn of Joon"),
        ("discard KS", "meld 2H 3H 4H 5H 6H", "line 14: That player holds only 4"),
        (" 5S on 7S", " on 7S", "line 15: That player is not out"),
        (", out", "\nJoon: discard 2D", "line 16: The round is over"),
        ("Mina, me, Joon", "4", "line 11: 'Mina' plays again"),
    ],
)
def test_an_impossible_line_is_refused_by_its_number(old, new, message):
    assert old in TEXT
    with pytest.raises(rummy.RummyError, match=message):
        rummy.review(TEXT.replace(old, new, 1))


def test_a_review_of_a_typed_round_begins_with_what_was_read(tmp_path, cli):
    typed = (
        "jokers: 1\nplayers: 민아와 me, <i, in that order\nhand: AS 2C 5S 6S 7H QC QD\nupcard: 3D\n"
        "민아: meld 9S 9H 9C (joker as 9C), meld 7D, lay off 8D, discard KH\n"
    )
    (tmp_path / "round.txt").write_text(f"{typed}me: draw 10D, discard 2C", encoding="utf-8")
    read = json.loads(cli("review", tmp_path / "round.txt", "--samples", 4, "--json")[1])["read"]
    assert read == {"players": ["민아", "me", "<I"], "melds": [["9S", "9H", "JK=9C"], ["7D", "8D"]]}
    for source in typed, tmp_path / "round.txt":  # without a choice to grade, and with one
        review = rummy.review(source, samples=4, lang="ko")
        _, players, melds, *_ = repr(review).splitlines()
        assert players.endswith("민아, 나, <I") and melds.endswith("9S 9H JK=9C | 7D 8D")
        assert "민아, 나, &lt;I" in review._repr_html_().partition("</div></div>")[0]


def test_a_review_says_whose_round_it_is_and_if_there_was_no_choice():
    quick = rummy.replay("hula", 29, bots="beginner")
    assert repr(rummy.review(quick, seat=2)) == "Seat 2 (beginner) had no choice to make in this round."
