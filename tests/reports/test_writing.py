"""Writing, replacing and checking reports, with real games in a real kernel."""

import shutil

import pytest

import rummy
from tests.helpers import contents, notebook

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("writing")]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "house.yml").write_text("extends: hula\njokers: 1\n")
    rummy.reports.write_reports("rule-diff", rules=folder / "house.yml", games=2000, out=folder / "reports")
    return folder


@pytest.fixture
def project(written, tmp_path, monkeypatch):
    """A copy elsewhere, as a clone would be."""
    shutil.copytree(written, tmp_path / "clone")
    monkeypatch.chdir(tmp_path / "clone")
    return tmp_path / "clone"


def edit(path, old, new):
    assert old in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")


def test_a_check_passes_until_a_rule_is_changed(project, cli):
    before = contents(project)
    assert cli("report", "--check")[0] == 0 and contents(project) == before
    edit(project / "house.yml", "jokers: 1", "jokers: 2")
    code, out, _ = cli("report", "--check")
    assert code == 1 and "jokers" in out and " effects " in out


def test_a_check_catches_a_changed_bot(project, cli, monkeypatch):
    """No file of the package changes, so a remembered result would hide this."""
    (project / "sitecustomize.py").write_text(
        "import rummy\nrummy.hula.Steady._settings['stop_at'].__dict__['default'] = 0"
    )
    monkeypatch.setenv("PYTHONPATH", str(project))
    code, out, _ = cli("report", "--check")
    assert code == 1 and " effects " in out


def test_a_second_run_writes_the_same_and_keeps_a_users_files(project, cli):
    (project / "reports" / "rule-diff" / "notes.txt").write_text("mine")
    (project / "reports" / "README.md").write_text("my own page")
    before = contents(project / "reports")
    assert cli("report", "rule-diff", "--rules", "house.yml", "--games", 2000)[0] == 0
    after = contents(project / "reports")
    assert all(after[name] == before[name] for name in before if not name.endswith(".ipynb"))
    assert not any(str(project.parent.parent).encode() in after[name] for name in after if not name.endswith(".ipynb"))


def test_a_failed_run_leaves_the_earlier_reports_whole(project, cli):
    before = contents(project / "reports")
    code, _, err = cli("report", "rule-diff", notebook(project / "broken.ipynb", "1 / 0"), "--quick")
    assert code == 2 and "broken.ipynb failed in code cell 1, line 1: ZeroDivisionError" in err
    assert contents(project / "reports") == before


def test_a_users_notebook_gets_the_same_outputs(project, cli):
    play = "import rummy\ngames = rummy.simulate(rules, bot, games)\nprint(games.attrs['rules']['jokers'], '<i>')"
    sources = play, "games.groupby('seat').score.mean()", "games.score.plot.hist()"
    path = notebook(
        project / "my {study}.ipynb", *sources, parameters='rules = "hula"\ngames = 10\nbot = "hoarder(give_up=4)"'
    )
    assert cli("report", path, "--rules", "house.yml", "--param", "bot=hoarder(give_up=1)")[0] == 0
    files = contents(project / "reports" / "my-study")
    assert set(files) == {"README.md", "report.html", "my-study.ipynb", "record.json", "figure-1.png", "table-1.csv"}
    assert b"1 &lt;i&gt;" in files["report.html"] and files["table-1.csv"].startswith(b"seat,score\n0,")
    assert cli("report", path, "--check")[0] == 0
    code, _, err = cli("report", path, "--seed", 2)
    assert code == 2 and "no parameter 'seed'" in err
