"""A real cluster on this machine, with worker processes."""

import os
import shutil
import subprocess
import sys
import threading
import time

import psutil
import pytest
from distributed import Client, LocalCluster

import rummy
from rummy.core import files
from rummy.simulation import cluster as on_dask
from tests.helpers import strategy_folder

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]


class Highest(rummy.hula.Steady):
    def discard(self, view):
        return max(view.hand, key=lambda card: card.rank)


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "processes": True,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


def test_results_are_those_of_a_local_run(client, cli, tmp_path):
    bots = [Highest, "steady", "random", "counter"]
    assert rummy.simulate("hula", bots, 2000, client=client).equals(rummy.simulate("hula", bots, 2000))
    assert rummy.simulate("rummikub", games=200, client=client).equals(rummy.simulate("rummikub", games=200))
    assert rummy.compare("hula", Highest, "steady", games=400, client=client) == rummy.compare(
        "hula", Highest, "steady", games=400
    )
    assert rummy.sweep("hula", {"players": [3, 5]}, client=client).equals(rummy.sweep("hula", {"players": [3, 5]}))
    command = ["simulate", "hula", "--games", "1e5", "--json"]
    assert cli(*command, "--scheduler", client.scheduler.address)[:2] == cli(*command)[:2]


def test_a_report_is_the_same(client, tmp_path, monkeypatch):
    monkeypatch.setenv("RUMMY_RESULTS_DIR", str(tmp_path / "results"))
    before = len(client.get_task_stream())
    rummy.reports.write_reports("rule-diff", games=500, out=tmp_path, client=client)
    assert len(client.get_task_stream()) > before
    assert rummy.reports.check_reports(out=tmp_path) == []


@pytest.mark.parametrize("late", ["", "import params", "params = __import__('params')"])
def test_a_strategy_takes_its_neighbours_along(client, cli, tmp_path, late):
    bots = [strategy_folder(tmp_path / f"v{wait}", wait, late) for wait in (0, 4)]
    command = ["compare", "hula", *bots, "--games", 40, "--json"]
    assert cli(*command, "--scheduler", client.scheduler.address)[:2] == (0, cli(*command)[1])


def test_a_strategy_that_plays_otherwise_on_a_worker_is_refused(client, monkeypatch, tmp_path):
    class Waits(rummy.hula.Steady):
        def should_register(self, view):
            return view.turn > int(os.environ.get("WAIT", 0))

    files = {"out": tmp_path / "run.parquet", "transcripts": tmp_path / "run.jsonl"}
    assert rummy.simulate("hula", Waits, 10, client=client, **files).games == 10
    monkeypatch.setenv("WAIT", "3")
    with pytest.raises(rummy.RummyError, match="plays otherwise on"):
        rummy.compare("hula", Waits, "steady", games=40, client=client)


def test_a_worker_with_other_code_is_refused(client, monkeypatch, tmp_path):
    shutil.copytree(files.PACKAGE, tmp_path / "rummy")
    (tmp_path / "rummy" / "experiments" / "compare.py").write_text("# another version")
    with monkeypatch.context() as patch:
        patch.setattr(files, "PACKAGE", tmp_path / "rummy")
        patch.setattr(files, "fingerprint", files.fingerprint.__wrapped__)
        other = files.engine_fingerprint()
    monkeypatch.setattr(on_dask, "engine_fingerprint", lambda: other)
    with pytest.raises(rummy.RummyError, match="another version"):
        rummy.compare("hula", "random", "steady", games=40, client=client)


@pytest.fixture
def empty():
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=0, threads_per_worker=1, **options) as cluster:
        with Client(cluster, set_as_default=False) as client:
            yield client


def test_the_number_of_tasks_follows_the_workers(empty):
    submitted = []
    futures = on_dask._completed_futures(
        empty, lambda n: submitted.append(n) or empty.submit(abs, n), iter(range(10_000))
    )
    ahead = []
    for workers in 1, 5:
        empty.cluster.scale(workers)
        empty.wait_for_workers(workers)
        time.sleep(on_dask.POLL_SECONDS)
        done = next(futures).result()
        ahead.append(len(submitted) - done)
    assert ahead[1] == 5 * ahead[0]


def test_without_workers_a_run_says_so_and_ends(empty, monkeypatch, capsys):
    monkeypatch.setattr(on_dask, "PATIENCE_SECONDS", 1.5)
    with pytest.raises(rummy.RummyError, match="no workers"):
        rummy.simulate("hula", games=10, client=empty)
    assert "Waiting up to" in capsys.readouterr().err


def test_a_lost_scheduler_is_no_traceback_and_no_failed_check(empty):
    command = [sys.executable, "-m", "rummy", "simulate", "hula", "--scheduler", empty.scheduler.address]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "no workers" in process.stderr.readline()
        empty.cluster.close()
        said = process.stderr.read()
    assert process.returncode == 2 and "scheduler is gone" in said and "Traceback" not in said


def test_a_worker_killed_in_mid_run_changes_nothing(client):
    victim, killed = next(iter(client.run(os.getpid).values())), []

    def kill():
        while not any(client.processing().values()):
            time.sleep(0.005)
        psutil.Process(victim).kill()
        killed.append(True)

    threading.Thread(target=kill, daemon=True).start()
    totals = rummy.simulate("hula", games=1e6, totals=True, client=client)
    assert killed and totals == rummy.simulate("hula", games=1e6, totals=True)
