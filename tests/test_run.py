"""The set-up installs what is needed, and ``python run.py test`` gives pytest the tier that was asked for."""

import ast
import importlib.metadata
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run


@pytest.mark.parametrize(
    ("typed", "passed"),
    [
        ([], ["-m", "not slow"]),
        (["tests/hula", "-x"], ["-m", "not slow", "tests/hula", "-x"]),
        (["--slow", "-x"], ["-m", "slow", "-x"]),
        (["--all", "-x"], ["-x"]),
        (["tests/test_docs.py"], ["tests/test_docs.py"]),
        (["tests/test_docs.py::test_samples_run"], ["tests/test_docs.py::test_samples_run"]),
        (["tests/test_docs.py", "--slow"], ["-m", "slow", "tests/test_docs.py"]),
    ],
)
def test_the_tier(typed, passed):
    assert run.choose_tier(tuple(typed)) == passed


@pytest.mark.parametrize(
    ("has_settings", "uv_fails", "installers"),
    [(True, False, ["pip"]), (False, False, ["uv"]), (False, True, ["uv", "pip"])],
)
def test_uv_installs_only_where_pip_has_no_settings(monkeypatch, tmp_path, has_settings, uv_fails, installers):
    calls = []
    monkeypatch.setattr(run, "HOME", tmp_path)
    monkeypatch.setattr(run, "pip_has_settings", lambda: has_settings)
    monkeypatch.setattr(run, "call", lambda *words, **_: calls.append(words) or int(uv_fails and words[2] == "uv"))
    run.install(*run.NEEDS["train"])
    assert [words[2] for words in calls if "scipy>=1.13" in words] == installers


def test_train_names_its_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "rummy.hula.master.training.loop", None)
    code, _, err = cli("train", "hula")
    assert code == 2 and '".[train]"' in err


def test_what_the_package_imports_is_declared():
    project = tomllib.loads((run.ROOT / "pyproject.toml").read_text())["project"]
    homes = importlib.metadata.packages_distributions() | {"llvmlite": ["numba"], "gymnasium": ["pettingzoo"]}
    homes |= {"dask": ["distributed"], "cloudpickle": ["distributed"]}  # each is a part of that one's interface
    for path in (run.ROOT / "rummy").rglob("*.py"):
        extras = [
            each
            for name, listed in project["optional-dependencies"].items()
            for each in listed
            if name != "train" or "training" in path.parts
        ]
        declared = {canonicalize_name(Requirement(each).name) for each in project["dependencies"] + extras}
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                top = (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
                if top not in (*sys.stdlib_module_names, "rummy"):
                    assert declared & set(map(canonicalize_name, homes[top])), f"{path.name} imports {top}"
