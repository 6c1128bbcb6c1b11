"""What later releases must keep: the docstrings' examples, and files of format 1. Never rewrite these fixtures."""

import doctest
import inspect

import pytest

import rummy
from rummy.experiments import result_cache
from rummy.reports.running.records import from_record, read_record
from rummy.storage.transcripts import read_transcripts
from tests.helpers import FIXTURES, slow

FORMAT_1 = FIXTURES / "format-1"
PUBLIC = [rummy, rummy.hula, rummy.rummikub, rummy.plots, rummy.reports]
SLOW = {"train", "write_reports", "check_reports"}  # their examples run a training or a notebook


NAMES = [(package, name) for package in PUBLIC for name in package.__all__ if getattr(package, name) not in PUBLIC]


@pytest.mark.parametrize(("package", "name"), [slow(*each) if each[1] in SLOW else each for each in NAMES])
def test_each_public_name_has_a_docstring_whose_examples_run(package, name, tmp_path, monkeypatch):
    thing = getattr(package, name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUMMY_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(result_cache, "_on", None)
    found = doctest.DocTestFinder().find(
        thing, globs=vars(inspect.getmodule(thing)) | {"rummy": rummy, "__name__": "__main__"}
    )
    results = [doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples) for examples in found]
    assert sum(each.attempted for each in results) and not any(each.failed for each in results)


def test_files_of_format_1_open():
    rules = rummy.load_rules("hoola", jokers=1, players=3, lone_seven_grows="run", thank_you_lone_seven=True)
    assert rummy.load_rules(FORMAT_1 / "rules.yml") == rules
    run = rummy.load_run(FORMAT_1 / "run.parquet")
    assert run.shape == (15, 18) and rummy.load_rules(run.attrs["rules"]) == rules and run.attrs["seed"] == 7
    games = [rummy.replay(game).transcript for game in read_transcripts(FORMAT_1 / "hula.jsonl")]
    assert [score for game in games for score in game["scores"]] == run.score.tolist()
    assert [payoff for game in games for payoff in game["payoffs"]] == run.payoff.tolist()
    assert rummy.load_run(FORMAT_1 / "run.parquet", "place").equals(run[["place"]])
    assert "runs out of time" in str(rummy.replay(FORMAT_1 / "rummikub.jsonl"))
    assert rummy.load_rules(from_record(read_record(FORMAT_1), FORMAT_1).prepared.parameters["rules"]) == rules


def test_a_seed_gives_the_games_that_it_gave():
    run = rummy.load_run(FORMAT_1 / "run.parquet")
    assert rummy.simulate(run.attrs["rules"], run.attrs["bots"], 5, seed=7)[run.columns].equals(run)
    game = next(read_transcripts(FORMAT_1 / "rummikub.jsonl"))
    again = rummy.replay(game["rules"], game["game"], bots=game["bots"], seed=game["seed"]).transcript
    assert again == game | {"rules": rummy.load_rules(game["rules"]).to_dict(), "payoffs": game["scores"]}
