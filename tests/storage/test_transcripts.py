import copy
import json

import pytest

import rummy
from tests.helpers import transcripts
from tests.naive.hula import Referee
from tests.naive.rummikub import referee

SAVED = {
    "bom and crlf": lambda games: "".join(json.dumps(game) + "\r\n\r\n" for game in games).encode("utf-8-sig"),
    "notepad": lambda games: "\n".join(map(json.dumps, games)).encode("utf-16"),
    "indented": lambda games: "\n".join(json.dumps(game, indent=2) for game in games).encode(),
    "floats": lambda games: json.dumps(json.loads(json.dumps(games), parse_int=float)).encode(),
    "numbers as text": lambda games: json.dumps(json.loads(json.dumps(games), parse_int=str)).encode(),
    "capitals": lambda games: f"// ours\n{json.dumps(games)}".replace('"draw"', '" DRAW"').encode(),
    "a list": lambda games: json.dumps(games, indent=1).encode(),
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("rules", ["hula", "rummikub"])
def test_transcripts_as_people_save_them(tmp_path, rules, form):
    games = transcripts(rules, "steady", 3)
    (tmp_path / "games.json").write_bytes(SAVED[form](games))
    assert str(rummy.replay(tmp_path / "games.json", 2)) == str(rummy.replay(games[2]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
def test_a_name_far_into_a_large_file_is_read_right(tmp_path, encoding):
    game = transcripts("hula", "steady", 1)[0]
    last = game | {"game": 1, "bots": ["민아 Q♠"] * 4}
    text = f"{json.dumps(game)}\n" * 200 + json.dumps(last, ensure_ascii=False)
    (tmp_path / "games.txt").write_bytes(text.encode(encoding))
    assert len(text) > 2**17 and rummy.replay(tmp_path / "games.txt", 1).transcript == last


@pytest.mark.parametrize(("rules", "judge"), [("hula-jokers", Referee), ("rummikub", referee)])
def test_the_engine_and_the_referee_both_refuse_a_changed_game(rules, judge):
    game = transcripts(rules, "steady", 1)[0]
    changed = [game | {"scores": [score + 1 for score in game["scores"]]}]
    for place in range(len(game["events"])):
        changed.append(copy.deepcopy(game))
        changed[-1]["events"][place]["seat"] ^= 2
    for transcript in [*changed, game | {"events": game["events"][:-1]}]:
        with pytest.raises(rummy.RummyError, match="transcript"):
            rummy.replay(transcript)
        with pytest.raises(AssertionError):
            judge(transcript)


@pytest.mark.parametrize("rules", ["hula", "rummikub"])
@pytest.mark.parametrize("junk", [None, 7, "x", [], [[1]], {"a": 1}, [{"do": "draw"}]], ids=repr)
def test_any_field_of_the_wrong_kind_gives_our_own_error(rules, junk):
    game = transcripts(rules, "steady", 1)[0]
    for key in game.keys() - {"bots", "seed", "game"}:
        with pytest.raises(rummy.RummyError):
            rummy.replay(game | {key: junk})


def test_a_row_leads_to_its_replay(tmp_path):
    class Lowest(rummy.hula.Steady):
        def discard(self, view):
            return min(view.hand, key=lambda card: card.rank)

    table = rummy.simulate("hoola", [Lowest, "random", "steady", "counter"], 30, seed=9)
    row = table[table.seat == 1].sort_values("score").iloc[-1]
    assert rummy.replay(row).transcript["scores"] == table[table.game == row.game].score.tolist()
    rummy.simulate("rummikub", "fallible", 4, seed=9, out=tmp_path / "run.parquet")
    saved = rummy.load_run(tmp_path / "run.parquet")
    assert rummy.replay(saved.iloc[-1]).transcript == rummy.replay(tmp_path / "run.parquet", 3).transcript
    with pytest.raises(rummy.RummyError, match="game must be from 0 to 3"):
        rummy.replay(saved, 4)


def test_other_bots_may_play_a_stored_deal_but_the_stored_ones_must_score_the_same():
    table = rummy.simulate("hula", "steady", 3, seed=9)
    compared = rummy.compare("hula", "steady", "beginner", games=8, seed=9, rows=True, workers=1).rows
    for rows, score in (table, "score"), (compared, "score_a"):
        rows = rows.assign(**{score: rows[score] + 1000})
        row = rows.iloc[-1]
        for source in [[row], [row, row.game], *([[rows, 2]] if score == "score" else [])]:
            assert rummy.replay(*source, bots="random").transcript["bots"] == ["random"] * 4
            for bots in None, "steady":
                with pytest.raises(rummy.RummyError, match="scores otherwise"):
                    rummy.replay(*source, bots=bots)


def test_stated_payoffs_are_checked_but_may_be_rounded():
    game = rummy.replay("hula", 0).transcript
    assert rummy.replay(game | {"payoffs": [round(each, 2) for each in game["payoffs"]]}).transcript == game
    with pytest.raises(rummy.RummyError, match="other payoffs"):
        rummy.replay(game | {"payoffs": game["payoffs"][::-1]})
