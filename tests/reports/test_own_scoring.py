"""The manual's recipe for a table's own scoring, and the report that takes it."""

import json
import re
import shutil

import pandas as pd
import pytest

import rummy
from tests.helpers import ROOT

RECIPE = re.search(r"```python\n(def payoff.*?)```", (ROOT / "docs/house-rules.md").read_text("utf-8"), re.DOTALL)[1]


@pytest.fixture
def ours(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    (tmp_path / "project" / "ours.py").write_text(RECIPE)
    return "ours.py:payoff"


@pytest.mark.parametrize(
    ("ending", "opened", "fed", "called", "payoffs"),
    [
        ("out", [1, 2, None, None], None, None, [7, -1, -3, -3]),
        ("out", [1, 2, 2, 3], 1, None, [12, -12, 0, 0]),
        ("failed_stop", [1, 2, 2, 3], None, 1, [12, -12, 0, 0]),
        ("hula", [1, None, None, None], None, None, [18, -6, -6, -6]),
        ("hula", [2, 1, None, None], None, None, [7, -1, -3, -3]),
    ],
)
def test_the_recipe_settles_as_its_words_say(ours, ending, opened, fed, called, payoffs):
    games = pd.DataFrame({"game": 0, "ending": ending, "hand_sum": [0, 5, 20, 30], "opened_turn": opened})
    games = games.assign(won=games.index == 0, fed_winner=games.index == fed, called_stop=games.index == called)
    games.attrs["rules"] = {"players": 4}
    assert rummy.reports.table_scoring(ours)(games).tolist() == payoffs


@pytest.mark.parametrize(("typed", "said"), [("ours.py:pay", "'payoff'"), ("mine.py:f", "no file"), ("payoff", "like")])
def test_a_scoring_that_cannot_be_found(ours, typed, said):
    with pytest.raises(rummy.RummyError, match=said):
        rummy.reports.table_scoring(typed)


@pytest.mark.slow
def test_the_report_follows_the_scoring_and_its_file_when_the_project_moves(cli, ours, tmp_path, monkeypatch):
    code, out, _ = cli("report", "hoarding-cost", "--rules", "hula-casual", "--param", f"scoring={ours}", "--games", 40)
    assert code == 0 and "your own scoring" in " ".join(out.split()) and out.rstrip().endswith("report.html")
    folder = tmp_path / "project" / "reports" / "hoarding-cost"
    assert json.loads((folder / "record.json").read_text())["parameters"]["scoring"] == "../../ours.py:payoff"
    options = {"measures": rummy.reports.table_scoring(ours), "by": rummy.bands("sevens_dealt", [1]), "games": 150}
    blind = rummy.sweep("hula-casual", {}, "hoarder(hold=sevens)", baseline="steady", **options)
    assert pd.read_csv(folder / "by-watch.csv").value[0] == pytest.approx(blind.value.item())
    monkeypatch.chdir(shutil.copytree(tmp_path / "project", tmp_path / "clone"))
    (tmp_path / "clone" / "ours.py").write_text(RECIPE.replace("culprit * 2", "culprit * 3"))
    code, out, _ = cli("report", "--check")
    assert code == 1 and "Answers that moved" in out
