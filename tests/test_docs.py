"""The manual's commands and samples, run in order in an empty folder, with reports cut down to a token size."""

import io
import re
import shlex
import socket
import subprocess
import sys
import time
import tomllib
from contextlib import ExitStack

import pytest
import yaml

import rummy
from benchmarks import ladder, seat_check, tune
from rummy.reports import lab
from rummy.reports.running import writing
from rummy.stats.numbers import typeset
from tests.helpers import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
INTERVAL = re.compile(r"[−+]?[\d.]+%? ?\([−+]?[\d.]+ (?:to|~) [−+]?[\d.]+\)")
RUN_BY_CI = ("python run.py lint", "python run.py test", "python run.py report --check")
TOO_LONG = (
    "pip install .",
    "conda env create -f environment.yml",
    "python run.py benchmark",
)  # they install hundreds of MB


def run_command(line, cli, background):
    words = shlex.split(line.replace("python run.py", "rummy"), comments=True)
    if words[-1] == "&":
        process = background.enter_context(subprocess.Popen([sys.executable, "-m", *words[:-1]]))
        background.callback(process.terminate)
        while "--port" in words:  # a person would wait for the scheduler to start
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", int(words[words.index("--port") + 1]))) == 0:
                    break
            assert process.poll() is None
            time.sleep(0.1)
    elif words[0] == "papermill":
        subprocess.run([sys.executable, "-m", *words], check=True, capture_output=True)
    else:
        small = ["--games", "40"] * (words[1] == "report" and "--check" not in words)
        code, _, err = cli(*words[1:], *small)
        assert (words[0], code) == ("rummy", 0), f"{line}: {err}"


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```" in page.read_text(encoding="utf-8")], ids=lambda page: page.name
)
def test_samples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # as in a notebook
    monkeypatch.setattr("sys.stdin", io.StringIO("draw\n"))
    monkeypatch.setattr(writing, "default_reports", lambda *_: ["rule-diff"])
    monkeypatch.setattr(lab, "open_lab", lambda *_: 0)  # the browser tests start it
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        text = page.read_text(encoding="utf-8").replace("8786", str(probe.getsockname()[1]))
    names = {"__name__": "sample"}
    with ExitStack() as background:
        for language, block in re.findall(r"```(\w*)\n(.*?)```", text, re.DOTALL):
            assert language in ("sh", "python", "yaml")
            if language == "python":
                exec(block, names)
                if "class " in block:
                    (tmp_path / "mine.py").write_text(block)
                if block.startswith("def payoff"):
                    (tmp_path / "ours.py").write_text(block)
            elif language == "yaml":
                assert rummy.load_rules(yaml.safe_load(block)).name == yaml.safe_load(block)["name"]
            for line in block.splitlines() * (language == "sh"):
                command = line.split("#")[0].strip()
                if command in RUN_BY_CI:
                    assert command.replace("python", "python3") in (ROOT / ".ci" / "run").read_text()
                elif command not in TOO_LONG:
                    run_command(command, cli, background)


def anchors(page):
    """Return the page's headings, as GitHub spells them in a link."""
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not heading or heading in anchors(target)


@pytest.mark.parametrize(("readme", "folder"), [("README.md", "reports"), ("README.ko.md", "reports/ko")])
def test_the_readmes_answers_are_the_reports(readme, folder):
    text = (ROOT / readme).read_text(encoding="utf-8")
    quoted = set(INTERVAL.findall(text))
    reports = "".join(path.read_text(encoding="utf-8") for path in (ROOT / folder).glob("*/README.md"))
    assert len(INTERVAL.findall(text)) == len(re.findall(r"\d (?:to|~) \S+\d%?\)", text)) > 0  # none is passed over
    assert quoted - set(INTERVAL.findall(reports.replace("\\", ""))) == set()
    assert [size for size in re.findall(r"\d+(?:,\d{3})+", text.split("\n## ")[1]) if size not in reports] == []


def test_the_conda_environment_has_every_dependency():
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    listed = str(yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]).replace(
        "matplotlib-base", "matplotlib"
    )
    assert [each for each in needed if f"'{each}'" not in listed and ";" not in each] == ["koreanize-matplotlib>=0.1.1"]


@pytest.mark.slow
def test_tuning_is_seeded_and_the_ladder_runs():
    tuned = [tune.tune(rummy.hula.Steady, tune.START, ["stopping"], "steady", 2, 200, seed=1) for _ in range(2)]
    assert tuned[0] == tuned[1] != tune.START
    found = rummy.compare("hula", "steady", "beginner", games=50, seed=ladder.SEED)
    gain = typeset(f"{rummy.Estimate(found.gain, found.gain_low, found.gain_high, 50):+}")
    assert f"| steady minus beginner | {gain} |" in ladder.ladder(50, 2)


def test_the_seats_win_about_as_often_as_in_another_engine():
    for _, theirs, ours in seat_check.shares(40_000):  # their own samples are good to about a point
        assert [100 * share.value for share in ours] == pytest.approx(theirs, abs=1.5)


@pytest.mark.slow
def test_a_solved_chart_gains_on_fresh_deals():
    holds = tune.solve_chart(rummy.load_rules("hula"), 20_000, 11)
    assert set(rummy.hula.Charted.positions().shortest[holds]) == {5}
    assert rummy.compare("hula", rummy.hula.Charted.holding(holds), "steady", games=80_000, seed=12).gain_low > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_measured_block_is_empty(page):
    assert not re.search(r"-->\s*<!-- end of", page.read_text(encoding="utf-8"))
