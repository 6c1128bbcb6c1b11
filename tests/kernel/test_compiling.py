"""Numba's traps, each settled once."""

import os
import shutil
import subprocess
import sys

import pytest
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen

from rummy.core import files
from rummy.hula.engine import game_loop as hula
from rummy.kernel import compiling, numba_patch
from rummy.rummikub.engine import game_loop as rummikub
from tests.helpers import slow, transcripts

KERNEL = """
from rummy.kernel.compiling import kernel
from rummy.hula.constant import STEP

@kernel("a test")
def step(value):
    return value + STEP
"""


@pytest.mark.slow
def test_the_cache_notices_damage_and_a_constant_in_another_file_and_lies_outside_the_package(tmp_path):
    shutil.copytree(files.PACKAGE, tmp_path / "rummy", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "rummy" / "hula" / "probe.py").write_text(KERNEL)
    command = [sys.executable, "-B", "-c", "from rummy.hula.probe import step; print(step(1))"]
    environment, seen = os.environ | {"RUMMY_CACHE_DIR": str(tmp_path / "cache")}, []
    for step, cut in (1, ""), (1, ""), (2, ""), (2, "nbc"), (2, "nbi"), (2, ""):
        for file in (tmp_path / "cache").rglob(f"*.{cut}"):
            file.write_bytes(file.read_bytes()[:50])
        (tmp_path / "rummy" / "hula" / "constant.py").write_text(f"STEP = {step}")
        run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        seen.append((run.stdout.strip(), "Compiling a test" in run.stderr))
    assert seen == [("2", True), ("2", False), ("3", True), ("3", True), ("3", True), ("3", False)]
    assert not list((tmp_path / "rummy").rglob("*.nb?"))
    shutil.copytree(tmp_path / "rummy", tmp_path / "moved" / "rummy", copy_function=shutil.copy)
    run = subprocess.run(command, cwd=tmp_path / "moved", env=environment, capture_output=True, text=True)
    assert (run.stdout.strip(), run.stderr) == ("3", "")


def test_the_patch_finds_numbas_methods_and_restores_them_after_an_error():
    def methods():
        return JITCodeLibrary._optimize_final_module, JITCodeLibrary._finalize_final_module, JITCPUCodegen.set_env

    before = methods()
    with pytest.raises(KeyError), numba_patch.skip_machine_code_for(set()):
        assert not set(methods()) & set(before)
        raise KeyError
    assert methods() == before


def test_a_cache_folder_that_cannot_be_written_is_no_error(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RUMMY_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert files.cache_folder.__wrapped__().is_dir()


def test_a_fingerprint_refuses_a_pattern_that_matches_nothing():
    with pytest.raises(FileNotFoundError, match=r"moved/\*\.py"):
        files.fingerprint("hula/*.py", "moved/*.py")


def test_no_record_mixes_in_an_unsigned_word():
    for game in hula, rummikub:
        assert "u8" not in str(game.names.STATE.descr)
    with pytest.raises(AssertionError, match="size"):
        compiling.record("size")


@pytest.mark.parametrize(
    ("turns", "rules", "bots"),
    [
        (
            hula,
            {"extends": "hula-jokers", "players": 2, "hand_size": 10, "reshuffles": 5},
            ["random", "hoarder(give_up=999, hold=melds)"],
        ),
        (hula, {"extends": "hoola", "players": 6, "jokers": 2, "hand_size": 8}, ["counter", "charted", "random"] * 2),
        (hula, {"extends": "hoola", "players": 3, "jokers": 2}, ["master", "master(hold=never)", "random"]),
        slow(
            rummikub,
            {"extends": "rummikub-six", "rack_size": 20, "turn_seconds": 20},
            ["fallible", "rearranger", *["random"] * 4],
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:overflow encountered")
def test_as_plain_python_where_indexes_are_checked_the_engine_plays_the_same(monkeypatch, turns, rules, bots):
    games = 4 if "master" in bots else 25 if turns is hula else 1
    compiled = transcripts(rules, bots, games)
    monkeypatch.setattr(turns, "play_games", turns.play_games.__wrapped__)
    assert transcripts(rules, bots, games) == compiled
