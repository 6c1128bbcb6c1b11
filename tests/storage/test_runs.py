import errno
import json
import os
import signal
import subprocess
import sys
import time

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest

import rummy
from rummy.storage import checkpoints, saving
from tests.helpers import FIXTURES

BOTS = ["steady", "random", "hoarder(give_up=2, hold=sevens)", "steady"]


def test_a_run_opens_everywhere_as_it_was_played(tmp_path):
    table, path = rummy.simulate("hoola", BOTS, 20_000, seed=2), tmp_path / "new" / "run.parquet"
    totals = rummy.simulate("hoola", BOTS, 20_000, seed=2, out=path)
    assert totals == rummy.simulate("hoola", BOTS, 20_000, seed=2, totals=True)
    assert totals == rummy.simulate("hoola", BOTS, 20_000, seed=2, out=path, resume=True)
    pd.testing.assert_frame_equal(rummy.load_run(path), table)
    pd.testing.assert_frame_equal(pd.read_parquet(path), table)
    assert duckdb.sql(f"select sum(score), count(opened_turn) from '{path}'").fetchall() == [
        (table.score.sum(), table.opened_turn.count())
    ]
    about = rummy.load_run(path, ["score"]).attrs
    assert (about["format"], about["version"], about["seed"], about["bots"]) == (1, rummy.__version__, 2, BOTS)
    assert rummy.load_rules(about["rules"]) == rummy.load_rules("hoola")
    assert list(path.parent.iterdir()) == [path]

    rummy.simulate("hoola", BOTS, 20_000, seed=2, out=tmp_path / "run.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "run.csv").astype(table.dtypes), table)


def test_a_name_stays_text_in_a_spreadsheet(tmp_path):
    rummy.simulate("hula", type("Sly", (rummy.hula.Steady,), {"name": '=1+1,"x"'}), 2, out=tmp_path / "run.csv")
    assert set(pd.read_csv(tmp_path / "run.csv").bot) == {'\'=1+1,"x"'}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_killed_run_harms_nothing_and_resumes_to_the_same_bytes(tmp_path, how):
    path, games = tmp_path / "run.parquet", 600_000
    rummy.simulate("hula", games=5, out=path)
    earlier = path.read_bytes()
    command = [
        sys.executable,
        "-m",
        "rummy",
        "simulate",
        "hula",
        "--games",
        f"{games}",
        "--workers",
        "1",
        "--out",
        path,
    ]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        while len(list(tmp_path.glob("*.partial/*/*.part"))) < 2:
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(getattr(signal, how))
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode and path.read_bytes() == earlier and list(tmp_path.rglob("*.parquet")) == [path]
    with pytest.raises(rummy.RummyError, match="seed was 1, not 2"):
        rummy.simulate("hula", games=games, seed=2, out=path, resume=True)
    with pytest.raises(rummy.RummyError, match="jokers was 0, not 2"):
        rummy.simulate("hula-jokers", games=games, out=path, resume=True)

    saved = max(int(part.name.split("-")[1]) for part in tmp_path.glob("*.partial/*/*.part"))
    played, play = [], saving.play_batch
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(saving, "play_batch", lambda *given: played.append(len(given[2])) or play(*given))
        resumed = rummy.simulate("hula", games=games, out=path, resume=True)
    assert saved > 0 and sum(played) == games - saved
    assert resumed == rummy.simulate("hula", games=games, out=tmp_path / "whole.parquet")
    assert path.read_bytes() == (tmp_path / "whole.parquet").read_bytes() and not list(tmp_path.glob("*.partial"))


@pytest.mark.parametrize(("owner", "name"), [(checkpoints.Checkpoints, "add"), (pq.ParquetWriter, "write_table")])
def test_a_full_disk_harms_nothing(tmp_path, monkeypatch, owner, name):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    files = {"out": tmp_path / "run.parquet", "transcripts": tmp_path / "run.jsonl"}
    rummy.simulate("hula", games=5, **files)
    earlier = [path.read_bytes() for path in files.values()]
    with monkeypatch.context() as patch, pytest.raises(rummy.RummyError, match=r"No space left.*--resume"):
        patch.setattr(owner, name, full)
        rummy.simulate("hula", games=50, **files)
    assert [path.read_bytes() for path in files.values()] == earlier
    rummy.simulate("hula", games=50, resume=True, **files)
    scores = [score for line in files["transcripts"].read_text().splitlines() for score in json.loads(line)["scores"]]
    assert scores == rummy.load_run(files["out"]).score.tolist() == rummy.simulate("hula", games=50).score.tolist()


def test_a_cut_file_is_refused(tmp_path):
    (tmp_path / "cut.parquet").write_bytes((FIXTURES / "format-1" / "run.parquet").read_bytes()[:-20])
    with pytest.raises(rummy.RummyError, match="not a whole run"):
        rummy.load_run(tmp_path / "cut.parquet")


@pytest.fixture
def unfinished(tmp_path, monkeypatch):
    """(arguments, parts) of a run that was stopped just before its file was written."""
    arguments = {"rules": "hula", "games": 60_000, "out": tmp_path / "run.parquet"}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(saving, "PART_ROWS", 1)
        patch.setattr(checkpoints.Checkpoints, "read", lambda *_: signal.default_int_handler(2, None))
        rummy.simulate(**arguments)
    return arguments, sorted(tmp_path.glob("*.partial/*/*.part"))


@pytest.mark.parametrize(
    "harm",
    [lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:], lambda data: bytes(len(data)), lambda _: b""],
)
def test_a_damaged_part_is_played_again(unfinished, monkeypatch, harm):
    (arguments, parts), played, play = unfinished, [], saving.play_batch
    parts[1].write_bytes(harm(parts[1].read_bytes()))
    monkeypatch.setattr(saving, "play_batch", lambda *given: played.extend(given[2]) or play(*given))
    rummy.simulate(**arguments, resume=True)
    assert sorted(played) == list(range(*map(int, parts[1].name.split("-")[:2])))
    assert rummy.load_run(arguments["out"]).equals(rummy.simulate("hula", games=arguments["games"]))


def test_a_strategys_exception_keeps_the_games_before_it(tmp_path, monkeypatch):
    class Fragile(rummy.hula.Steady):
        def should_stop(self, view):
            assert f"{view._seen.seed}/{view._seen.game}" != os.environ.get("FAILS_IN")
            return False

        should_take = should_stop

    arguments = {"rules": "hula", "bots": Fragile, "games": 400, "out": tmp_path / "run.parquet"}
    monkeypatch.setenv("FAILS_IN", "1/390")
    with pytest.raises(rummy.StrategyError, match="game 390"):
        rummy.simulate(**arguments)
    assert list(tmp_path.glob("*.partial/*/*.part"))
    monkeypatch.delenv("FAILS_IN")
    rummy.simulate(**arguments, resume=True)
    assert rummy.load_run(arguments["out"]).equals(rummy.simulate("hula", Fragile, 400))


@pytest.mark.parametrize(("flag", "name"), [("--out", "c.csv"), ("--out", "c.parquet"), ("--transcripts", "c.jsonl")])
def test_resuming_never_replaces_another_runs_file(cli, tmp_path, flag, name):
    command = ["simulate", "hula", flag, tmp_path / name, "--games"]
    summary = cli(*command, 10)[1]
    finished = (tmp_path / name).read_bytes()
    for other in [10, "--seed", 2], [9], [11]:
        code, _, err = cli(*command, *other, "--resume")
        assert code == 2 and "Cannot resume" in err
    assert cli(*command, 10, "--resume")[:2] == (0, summary) and (tmp_path / name).read_bytes() == finished


def test_a_run_that_the_disk_cannot_hold_does_not_start(cli, tmp_path):
    code, _, err = cli("simulate", "hula", "--games", "1e12", "--out", tmp_path / "x.parquet")
    assert code == 2 and "GB free" in err and not list(tmp_path.iterdir())


def test_a_missing_folder_does_not_hide_a_file(cli, tmp_path):
    (tmp_path / "keep.yml").write_text("mine")
    code, _, err = cli("rules", "hula", "--save", tmp_path / "nodir" / ".." / "keep.yml")
    assert code == 2 and "already exists" in err and (tmp_path / "keep.yml").read_text() == "mine"


def test_resuming_does_not_replace_what_another_run_wrote_meanwhile(unfinished):
    arguments, parts = unfinished
    rummy.simulate("hula", games=10, seed=2, out=arguments["out"])
    with pytest.raises(rummy.RummyError, match="Cannot resume"):
        rummy.simulate(**arguments, resume=True)
    assert len(rummy.load_run(arguments["out"])) == 40 and all(part.exists() for part in parts)


def test_a_flipped_bit_in_a_finished_file_is_noticed(tmp_path):
    arguments = {"rules": "hula", "games": 500, "out": tmp_path / "run.parquet"}
    rummy.simulate(**arguments)
    data, column = (
        bytearray(arguments["out"].read_bytes()),
        pq.read_metadata(arguments["out"]).row_group(0).column(8),
    )
    data[column.dictionary_page_offset + column.total_compressed_size - 9] ^= 1
    arguments["out"].write_bytes(data)
    for use in lambda: rummy.load_run(arguments["out"]), lambda: rummy.simulate(**arguments, resume=True):
        with pytest.raises(rummy.RummyError, match="is damaged"):
            use()


def test_transcripts_do_not_replace_the_rules(cli, tmp_path):
    (tmp_path / "keep").write_text("game: hula")
    assert cli("simulate", tmp_path / "keep", "--games", 1, "--transcripts", tmp_path / "keep")[0] == 2
    assert (tmp_path / "keep").read_text() == "game: hula"


class ReadsInPlay(rummy.hula.Steady):
    file = None

    def should_register(self, view):
        wait, fails_at = map(int, self.file.read_text().split())
        assert view.random.random() >= 1 / fails_at
        return view.turn > wait


def test_a_strategy_that_now_plays_otherwise_cannot_resume(tmp_path):
    plan, out = tmp_path / "plan.txt", tmp_path / "run.parquet"
    run = {"rules": "hula", "bots": [ReadsInPlay(file=plan), *["steady"] * 3], "games": 1500, "out": out}
    plan.write_text("0 1000")
    with pytest.raises(rummy.StrategyError):
        rummy.simulate(**run)
    for _ in "unfinished", "finished":
        plan.write_text("2 1000000000")
        with pytest.raises(rummy.RummyError, match="its games now go otherwise"):
            rummy.simulate(**run, resume=True)
        plan.write_text("0 1000000000")
        assert rummy.simulate(**run, resume=True).games == 1500
