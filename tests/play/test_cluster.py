"""A real cluster on this machine, with worker processes."""

import os
import threading
import time

import psutil
import pytest
from distributed import Client, LocalCluster

import rummy

pytestmark = pytest.mark.xdist_group("cluster")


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
