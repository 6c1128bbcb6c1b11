import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
import yaml
from nbformat.v4 import new_code_cell, new_notebook, new_output

import rummy
from rummy.reports import requirement
from tests.helpers import contents

COMMIT = "a" * 40
CI = ".github/workflows/ci.yml"


def git(*arguments):
    command = ["git", "-C", "lab", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """What pip recorded of the installation. A test may change it."""
    monkeypatch.chdir(tmp_path)
    origin = {"url": "https://example.org/lab.git", "vcs_info": {"commit_id": COMMIT}}
    found = SimpleNamespace(read_text=lambda _: json.dumps(origin))
    monkeypatch.setattr(requirement, "metadata", SimpleNamespace(distribution=lambda _: found))
    return origin


@pytest.fixture
def clone(installed, monkeypatch):
    """A clone that the lab was installed from. Returns its commit."""
    Path("lab/rummy").mkdir(parents=True)
    Path("lab/rummy/__init__.py").write_text("1")
    for command in ["init"], ["add", "."], ["commit", "-m", "a"]:
        git(*command)
    monkeypatch.setattr(requirement, "PACKAGE", shutil.copytree("lab/rummy", Path("site/rummy").resolve()))
    installed.clear()
    installed["url"] = Path("lab").resolve().as_uri()
    return git("rev-parse", "HEAD")


def steps_in(folder):
    return yaml.safe_load(Path(folder, ".github/workflows/reports.yml").read_text())["jobs"]["reports"]["steps"]


def pinned(cli, *flags):
    code, out, err = cli("init", "ours", "--json", *flags)
    assert code == 0, err
    return json.loads(out)["requirement"].removeprefix("rummy-lab @ "), err


@pytest.mark.parametrize(
    ("source", "pin"),
    [
        (None, f"git+https://example.org/lab.git@{COMMIT}"),
        ("https://me:secret@example.org/fork", f"git+https://example.org/fork@{COMMIT}"),
        ("git+https://example.org/fork.git@v2", "git+https://example.org/fork.git@v2"),
        ("git@example.org:me/fork.git", f"git+ssh://git@example.org/me/fork.git@{COMMIT}"),
        ("org-12@example.org:me/fork.git@v2", "git+ssh://org-12@example.org/me/fork.git@v2"),
        ("work:/srv/fork.git", f"git+ssh://work/srv/fork.git@{COMMIT}"),
        ("https://me:${TOKEN}@example.org/fork@v2", "git+https://me:${TOKEN}@example.org/fork@v2"),
    ],
)
def test_the_lab_is_pinned_to_a_commit(cli, source, pin):
    assert pinned(cli, *(["--source", source] if source else []))[0] == pin
    assert Path("ours/requirements.txt").read_text() == f"rummy-lab @ {pin}\n"


def test_a_clone_is_pinned_to_its_origin_and_what_would_fail_in_ci_is_said(cli, clone, installed):
    for flags in [], ["--source", "lab"], ["--source", f"{installed['url']}@{clone[:9]}"]:
        pin, err = pinned(cli, *flags)
        assert pin == f"git+file://localhost{installed['url'].removeprefix('file://')}@{clone}"
        assert "GitHub cannot reach" in err
    git("remote", "add", "origin", "https://example.org/lab.git")
    pin, err = pinned(cli)
    assert pin == f"git+https://example.org/lab.git@{clone}" and "not pushed" in err
    git("update-ref", "refs/remotes/origin/main", clone)
    assert pinned(cli)[1] == ""
    Path("site/rummy/__init__.py").write_text("22")
    assert "differs from commit" in pinned(cli)[1]


def test_a_variable_in_the_source_reaches_ci_and_a_real_token_is_left_out_with_a_warning(cli, installed):
    assert "secret called TOKEN" in cli("init", "theirs", "--source", "https://${TOKEN}@example.org/fork")[1]
    (install,) = [step for step in steps_in("theirs") if "pip install" in step.get("run", "")]
    assert install["env"] == {"TOKEN": "${{ secrets.TOKEN }}"}
    installed["url"] = "https://s3cret@example.org/lab.git"
    pin, err = pinned(cli)
    assert "s3cret" not in pin + err and "left out" in err


@pytest.mark.parametrize("address", ["git@example.org:me/ours.git", "https://example.org/me/ours"])
def test_an_address_is_no_folder(cli, address):
    code, _, err = cli("init", address)
    assert code == 2 and "--source" in err and not os.listdir()


@pytest.mark.parametrize(("workflow", "out"), [("data/template/workflow.yml", "reports"), (CI, "written")])
def test_only_pages_are_uploaded_and_no_link_is_broken(cli, no_kernel, workflow, out):
    outputs = [
        new_output("display_data", {"text/markdown": "It is 5."}, metadata={"rummy": {"answer": True}}),
        new_output("display_data", {"image/png": "AAAA"}, metadata={"rummy": {"name": "picture"}}),
        new_output("display_data", {"text/markdown": "A table", "text/csv": "a\n1\n"}),
    ]
    nbformat.write(new_notebook(cells=[new_code_cell("private()", outputs=outputs)]), "mine.ipynb")
    for folder in out, f"{out}/ko":
        rummy.reports.write_reports("mine.ipynb", out=folder)
    for name in "mine/notes.html", "../outside.txt":
        Path(out, name).write_text("private()")
    Path(out, "mine/표 1.csv").write_text("1")
    with Path(out, "index.html").open("a") as index:
        index.write('<a href="mine/%ED%91%9C%201.csv#top"></a><a href="../outside.txt"></a>')
        index.writelines(f'<a href="mine/{each.name}"></a>' for each in Path(out, "mine").glob("*.[ij][ps]*"))
    jobs = yaml.safe_load((Path(__file__).parents[2] / workflow).read_text())["jobs"]
    steps = [step for job in jobs.values() for step in job["steps"]]
    (gather,) = [step["run"] for step in steps if step.get("name", "").startswith("Gather")]
    command = gather[gather.index(" site ") :].split()
    assert cli(*command)[0] == 0 and cli(*command)[0] == cli("site", "nowhere", "--out", "new")[0] == 2
    (site,) = {Path(step["with"]["path"]) for step in steps if "upload" in step.get("uses", "")}
    pages = contents(site)
    expected = {"index.html", "mine/report.html", "ko/index.html", "ko/mine/report.html", "mine/표 1.csv"}
    assert {name for name in pages if not name.endswith("picture.png")} == expected
    assert not any(b"private()" in page for page in pages.values())
    for name in "ko/index.html", "mine/report.html":
        addresses = re.findall(r'(?:href|src)="(?!data:|#)([^"]*)"', pages[name].decode())
        assert addresses and all(((site / name).parent / each).exists() for each in addresses)


BAD_SOURCES = ["nowhere", "https://a b/c", "https://example.org/me/lab/tree/main", "https://example.org/lab.zip"]


def test_a_branch_is_no_pin(cli):
    assert "main is no commit" in pinned(cli, "--source", "https://example.org/fork@main")[1]


@pytest.mark.parametrize("flags", [*(["--source", each] for each in BAD_SOURCES), ["--rules", "holla"], []])
def test_bad_input_and_an_unknown_source_write_nothing(cli, installed, flags):
    installed.clear()
    assert cli("init", "ours", *flags)[0] == 2 and not Path("ours").exists()


def test_nothing_is_overwritten(cli):
    Path("ours").mkdir()
    for name in "README.md", "requirements.txt":
        Path("ours", name).write_text("mine")
    code, out, _ = cli("init", "new/../ours", "--rules", "hoola", "--set", "players=5")
    assert code == 0 and out.count("Kept") == 2 and "rummy-lab @" in out
    assert rummy.load_rules("ours/rules.yml") == rummy.load_rules("hoola", players=5)
    before = contents(Path("ours"))
    code, out, _ = cli("init", "ours", "--set", "players=3")
    assert code == 0 and "--set was not applied" in out and contents(Path("ours")) == before
    assert Path("ours/README.md").read_text() == "mine" and cli("init", "ours/README.md")[0] == 2


@pytest.mark.slow
def test_the_workflows_steps_write_the_report_and_notice_a_changed_rule(cli):
    assert cli("init", ".")[0] == 0
    notebook = Path("notebooks/our-table.ipynb")
    notebook.write_text(notebook.read_text().replace("20_000", "100"))
    Path(".venv").symlink_to(sys.prefix)
    new, check, write = [step["run"] for step in steps_in(".") if "rummy report" in step.get("run", "")]

    def run(script):
        environment = os.environ | {"GITHUB_STEP_SUMMARY": "summary.md"}
        return subprocess.run(["bash", "-e", "-c", script], env=environment, capture_output=True, text=True)

    assert "no committed report" in run(new).stdout and run(new).stdout == ""
    Path("reports/index.html").unlink()
    assert run(write).returncode == 0 and Path("reports/index.html").exists()
    Path("rules.yml").write_text("extends: hula-jokers\n")
    assert run(check).returncode == 1 and "The first seat wins" in Path("summary.md").read_text()
