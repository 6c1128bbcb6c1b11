import functools

import numpy as np
import pytest

import rummy
from rummy.experiments import result_cache, trials

LINE = 50


@pytest.fixture
def plays(tmp_path, monkeypatch):
    """How many trials have really been played."""
    played, batches = [], trials.in_batches
    monkeypatch.setattr(trials, "in_batches", lambda *given: played.append(1) or batches(*given))
    monkeypatch.setenv("RUMMY_RESULTS_DIR", str(tmp_path / "results"))
    rummy.remember()
    yield played
    rummy.remember(False)


def share(measure, rules="hula", bot="steady", games=200, seed=1):
    return rummy.sweep(rules, {}, bot, measures={"it": measure}, games=games, seed=seed).value[0]


def test_results_are_remembered_until_anything_behind_them_changes(plays, tmp_path, monkeypatch):
    assert share("score") == share("score") and len(plays) == 1
    for change in {"rules": "hula-jokers"}, {"bot": "steady(stop=never)"}, {"games": 201}, {"seed": 2}:
        share("score", **change)
    monkeypatch.setattr(result_cache, "engine_fingerprint", lambda: "edited")
    share("score")
    assert len(plays) == 6
    for path in (tmp_path / "results").iterdir():
        path.write_bytes(path.read_bytes()[:-1] + b"?")
    assert share("score") == rummy.simulate("hula", games=200).score.mean() and len(plays) == 7
    assert rummy.compare("hula", "random", "steady", games=50) == rummy.compare("hula", "random", "steady", games=50)
    assert len(plays) == 8


def over_the_line(games):
    return games.score > LINE


def test_a_users_function_is_played_again_and_ours_is_not(plays, monkeypatch):
    scores = rummy.simulate("hula", games=200).score
    for line in 10, 30, 10:
        monkeypatch.setitem(globals(), "LINE", line)
        assert share(over_the_line) == (scores > line).mean()
    assert len(plays) == 3
    assert share(rummy.hula.score_parts) == share(rummy.hula.score_parts) and len(plays) == 4


def test_what_cannot_be_known_is_played_again(plays, tmp_path):
    class Box:
        line = 0

    class Mine(rummy.hula.Steady):
        pass

    scores, file = rummy.simulate("hula", games=200).score, str(tmp_path / "line.txt")
    for line in 10, 30:
        Box.line = line
        np.savetxt(file, [line])
        functions = [
            lambda games: games.score > Box.line,
            lambda games: games.score > np.loadtxt(file),
            functools.wraps(rummy.hula.score_parts)(lambda games: games.score > Box.line),
            functools.partial(lambda box, games: games.score > box.line, Box),
        ]
        assert [share(each) for each in functions] == [(scores > line).mean()] * 4
        share("score", bot=Mine)
    assert len(plays) == 10 and not (tmp_path / "results").exists()


def test_a_search_is_remembered(plays):
    found = rummy.challenge("hula", "steady", games=1000)
    played = len(plays)
    assert rummy.challenge("hula", "steady", games=1000) == found and len(plays) == played > 1
    rummy.remember(False)
    assert rummy.challenge("hula", "steady", games=1000) == found and len(plays) == 2 * played
