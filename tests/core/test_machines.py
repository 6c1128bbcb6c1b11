"""Other people's machines: their encodings, their limits and their caches."""

import io
import os
import re
import subprocess
import sys
import time

import pytest

import rummy
from rummy.cli import commands
from rummy.cli.main import main
from rummy.core import files, machine


@pytest.mark.parametrize("encoding", ["cp949", "cp1252", "ascii"])
def test_a_loss_keeps_its_minus_in_any_encoding(monkeypatch, cli, encoding):
    command = ["compare", "hula", "random", "steady", "--games", "40"]
    usual, narrow = cli(*command)[1], io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", narrow)
    assert main(command) == 0
    shown = narrow.buffer.getvalue().decode(encoding)
    assert re.search(r"(?<![\w.])-\d", shown) and shown.splitlines() == usual.splitlines()


@pytest.mark.parametrize(
    ("own", "limits"),
    [
        (
            "0::/pod/box",
            {"pod/cpu.max": "50000 100000", "pod/box/cpu.max": "max 100000", "pod/memory.max": "9000"}
            | {"pod/memory.current": "5000", "pod/memory.stat": "anon 4000\nfile 1000"},
        ),
        (
            "4:cpu,cpuacct:/\n3:memory:/",
            {"cpu/cpu.cfs_quota_us": "100000", "cpu/cpu.cfs_period_us": "100000"}
            | {"memory/memory.limit_in_bytes": "9000", "memory/memory.usage_in_bytes": "4000"},
        ),
    ],
)
def test_a_containers_limits_count(tmp_path, monkeypatch, own, limits):
    for name, text in (limits | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(machine, "GROUPS", tmp_path)
    monkeypatch.setattr(machine, "OWN_GROUPS", tmp_path / "own")
    assert (machine.cores(), machine.free_memory()) == (1, 5000)
    (tmp_path / "own").unlink()
    assert machine.cores() == 64 and machine.free_memory() > 5000


def test_without_the_compiler_the_games_are_the_same():
    script = "import rummy; print([rummy.simulate(game, games=2).score.tolist() for game in ('hula', 'rummikub')])"
    plain = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert plain.decode().strip() == str([rummy.simulate(g, games=2).score.tolist() for g in ("hula", "rummikub")])


@pytest.mark.parametrize(("error", "code", "said"), [(MemoryError, 2, "Out of memory"), (KeyError, 3, "A fault in")])
def test_no_failure_is_silent_or_looks_like_a_failed_check(cli, monkeypatch, error, code, said):
    def fail(_):
        raise error

    monkeypatch.setattr(commands, "rules", fail)
    status, _, err = cli("rules", "hula")
    assert status == code and said in err


def test_a_forbidden_folder_is_tried_once(tmp_path, monkeypatch):
    tries = []

    def forbidden(path, *_, **__):
        tries.append(path)
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "open", forbidden)
    with pytest.raises(rummy.RummyError, match="Access is denied"):
        files.check_writable(tmp_path / "run.csv")
    assert len(tries) == 1


def test_a_cache_loses_what_is_old_or_beyond_its_size(tmp_path, monkeypatch):
    for name, days, size in ("now", 0, 60), ("week", 7, 30), ("fortnight", 14, 30), ("old", 40, 0):
        (tmp_path / name).write_bytes(bytes(size))
        os.utime(tmp_path / name, (time.time() - days * 86_400,) * 2)
    for limit, kept in (1000, {"now", "week", "fortnight"}), (100, {"now", "week"}), (10, {"now"}):
        monkeypatch.setattr(files, "CACHE_BYTES", limit)
        files.prune(tmp_path)
        assert {path.name for path in tmp_path.iterdir()} == kept


def test_a_notebook_shows_our_message_without_our_insides():
    with pytest.raises(rummy.RummyError) as caught:
        rummy.simulate("hula", "stedy")
    *places, message = caught.value._render_traceback_()
    assert len(places) == 1 and '"stedy")' in places[0] and "Did you mean 'steady'" in message


def run_python(script, encoding):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    return subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)


@pytest.mark.parametrize("encoding", ["cp949", "cp1252"])
def test_a_printed_estimate_keeps_its_minus(encoding):
    printed = run_python("import rummy; print(rummy.Estimate(-2, -3, -1, 9))", encoding).stdout
    assert printed.startswith(b"-2.0 (-3.0 to -1.0)")


def test_importing_rummy_leaves_the_users_own_printing_alone():
    script = (
        "import sys; before = sys.stdout, sys.stdout.errors, sys.stdout.encoding; {}; "
        "print(before == (sys.stdout, sys.stdout.errors, sys.stdout.encoding)); print('\\u2660')"
    )
    without_us = run_python(script.format("pass"), "cp1252")
    with_us = run_python(script.format("import rummy; rummy.load_rules(); rummy.simulate"), "cp1252")
    for run in without_us, with_us:
        assert run.stdout.strip() == b"True"
        assert b"UnicodeEncodeError" in run.stderr
