"""Checking reports of stored, executed notebooks. An edit to the outputs stands for a run that comes out otherwise."""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

import rummy
from tests.helpers import contents

REPORT = Path("reports", "mine")
TABLE = "share,n\n0.123456789012,1000000000\n"


def store(printed="7 wins\nWall time: 5 ms\n", table=TABLE, drawn="abc", **note):
    outputs = [new_output("stream", text=printed)]
    if table:
        outputs.append(new_output("display_data", {"text/markdown": "A table", "text/csv": table}))
    outputs.append(new_output("display_data", {"image/png": "AAAA"}, metadata={"rummy": {"drawn": drawn, **note}}))
    parameters = new_code_cell("rules = 'hula'", metadata={"tags": ["parameters"]})
    nbformat.write(new_notebook(cells=[parameters, new_code_cell("play()", outputs=outputs)]), "mine.ipynb")


def changes():
    return [(Path(change.file).name, *change[1:]) for change in rummy.reports.check_reports()]


def edit(path, old, new):
    assert old in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")


@pytest.fixture(autouse=True)
def written(no_kernel):
    Path("house.yml").write_text("extends: hula\njokers: 1\n")
    store()
    rummy.reports.write_reports("mine.ipynb", rules="house.yml")


def test_a_clone_passes_without_what_is_not_committed_and_nothing_changes(tmp_path, monkeypatch, cli):
    clone = shutil.copytree(tmp_path, tmp_path.with_name(f"{tmp_path.name}-clone"))
    Path("house.yml").unlink()
    monkeypatch.chdir(clone)
    for name in "report.html", "mine.ipynb":
        (REPORT / name).unlink()
    (REPORT / "figure-1.png").write_bytes(b"another machine's pixels")
    before = contents(clone)
    assert cli("report", "--check")[0] == 0 and contents(clone) == before


@pytest.mark.parametrize(
    ("outputs", "expected"),
    [
        ({"printed": "7 wins\nWall time: 9 ms\n"}, []),
        ({"table": TABLE.replace("012,", "013,")}, []),
        (
            {"table": TABLE.replace("789", "799")},
            [("table-1.csv", "line 2, share", "0.123456789012", "0.123456799012")],
        ),
        ({"table": TABLE.replace("0\n", "1\n")}, [("table-1.csv", "line 2, n", "1000000000", "1000000001")]),
        ({"table": TABLE + "2\n"}, [("table-1.csv", "line 3, share", "", "2")]),
        ({"printed": "8 wins\nWall time: 5 ms\n"}, [("README.md", "line 2", "7 wins", "8 wins")]),
        ({"drawn": "xyz"}, [("figure-1.png", "what it draws", "abc", "xyz")]),
        ({"weights": ["win-1"]}, [("record.json", "master's weights", "none", "win-1")]),
    ],
)
def test_only_timings_and_the_last_digits_of_floats_are_forgiven(outputs, expected):
    store(**outputs)
    assert changes() == expected


def test_a_changed_rule_shows_and_so_does_a_missing_rule_file():
    edit(Path("house.yml"), "jokers: 1", "jokers: 2")
    assert changes() == [("record.json", "jokers", "1", "2")]
    Path("house.yml").unlink()
    assert changes() == [("house.yml", "rule file", "there", "missing")]


def test_edited_numbers_show(cli):
    edit(REPORT / "table-1.csv", "0.1234", "0.1235")
    edit(REPORT / "README.md", "7 wins", "9 wins")
    edit(REPORT.parent / "README.md", "[mine]", "[yours]")
    code, out, _ = cli("report", "--check", "--json")
    moved = {change["file"] for change in json.loads(out)["changes"]}
    assert code == 1 and moved == {"reports/mine/table-1.csv", "reports/mine/README.md", "reports/README.md"}


def test_a_file_that_is_missing_or_no_longer_written_shows():
    (REPORT / "figure-1.png").unlink()
    store(table=None)
    assert {("figure-1.png", "", "missing", "written"), ("table-1.csv", "", "there", "no longer written")} < {
        *changes()
    }


def test_a_report_with_nothing_to_compare_fails():
    store(printed="Wall time: 5 ms", table=None)
    rummy.reports.write_reports("mine.ipynb")
    assert changes() == []
    edit(REPORT / "record.json", '"drawn"', '"ignored"')  # as in a record from before figures were hashed
    assert [change[2] for change in changes()] == ["none to compare"]


@pytest.mark.parametrize(("new", "said"), [('"format": 2', "Upgrade"), ('"form": 1', "not a report's record")])
def test_a_newer_or_damaged_record_is_refused(new, said):
    edit(REPORT / "record.json", '"format": 1', new)
    with pytest.raises(rummy.RummyError, match=said):
        changes()
