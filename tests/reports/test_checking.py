"""Checking reports of stored, executed notebooks. An edit to the outputs stands for a run that comes out otherwise."""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

import rummy
from rummy.reports.running.table_diff import largest_first, moved_numbers
from tests.helpers import contents

REPORT = Path("reports", "mine")
TABLE = "share,n\n0.123456789012,1000000000\n"


def store(printed="7 wins\nWall time: 5 ms\n", table=TABLE, drawn="abc", answers=(), **note):
    outputs = [new_output("stream", text=printed)]
    for each in answers:
        outputs.append(new_output("display_data", {"text/markdown": each}, metadata={"rummy": {"answer": True}}))
    if table:
        outputs.append(new_output("display_data", {"text/markdown": "A table", "text/csv": table}))
    outputs.append(new_output("display_data", {"image/png": "AAAA"}, metadata={"rummy": {"drawn": drawn, **note}}))
    parameters = new_code_cell("rules = 'hula'\ngames = 100\nseed = 1", metadata={"tags": ["parameters"]})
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


BEFORE = """players,measure,value,low,high,n
4,won,0.258,0.252,0.264,9
4,turns,12.2,11.9,12.5,9
5,exhausted,0.167,0.162,0.172,9
6,out,1,1,1,9
"""
AFTER = """players,measure,value,low,high,n
3,won,0.3,0.2,0.4,9
4,won,0.239,0.234,0.245,9
4,turns,12.5,12.2,12.8,9
5,exhausted,0.0149,0.0132,0.0166,9
"""
LONG = "The starter wins {} of the rounds, which is a sentence that is far longer than forty letters."


def test_rows_are_matched_by_label_and_ranked_by_how_far_their_intervals_are_apart():
    found = sorted(moved_numbers("r", "t", BEFORE, AFTER), key=largest_first)
    assert [each[2:7] for each in found] == [
        ("players: 5", "exhausted", "0.167 (0.162 to 0.172)", "0.0149 (0.0132 to 0.0166)", "beyond its intervals"),
        ("players: 4", "won", "0.258 (0.252 to 0.264)", "0.239 (0.234 to 0.245)", "beyond its intervals"),
        ("players: 4", "turns", "12.2 (11.9 to 12.5)", "12.5 (12.2 to 12.8)", "within noise"),
        ("players: 3", "won", "", "0.30 (0.20 to 0.40)", "new or gone"),
        ("players: 6", "out", "1", "", "new or gone"),
    ]
    assert [round(each.size, 2) for each in found[1:3]] == [1.58, 0.5]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (
            "value,low,high\n0.5,0.5,0.5",
            "value,low,high\n0.51,0.51,0.51",
            ("", "value", "0.5", "0.51", "beyond its intervals"),
        ),
        ("who,wins\nMina,3\nJoon,4", "who,wins\nJoon,5\nMina,3", ("who: Joon", "wins", "4", "5", "no interval")),
        ("value,low,high\n1,1,1\n2,2,2", "value,low,high\n1,1,1\n,,", ("(row 2)", "value", "2", "", "no interval")),
        ("a\n1", "a,b\n1,x", ("", "b", "", "x", "new or gone")),
        ("", "a\n1", ("", "a", "", "1", "new or gone")),
    ],
)
def test_exact_counts_and_tables_without_intervals(before, after, expected):
    assert [each[2:7] for each in moved_numbers("r", "t", before, after)] == [expected]


def test_the_summary_has_whole_answers_then_numbers_then_rules(cli, monkeypatch):
    store(table=BEFORE, answers=["Same.", f"**{LONG.format('25.8%')}**"])
    rummy.reports.write_reports("mine.ipynb", rules="house.yml")
    store(table=AFTER, answers=["New: &lt;b&gt;\\*x\\*", "Same.", f"**{LONG.format('23.9%')}**"])
    edit(Path("house.yml"), "jokers: 1", "jokers: 1\nreshuffles: 1")
    Path("summary.md").write_text("An earlier step.\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    code, out, _ = cli("report", "--check")
    markdown = Path("summary.md").read_text(encoding="utf-8")
    parts = ["Answers that moved", LONG.format("25.8%"), LONG.format("23.9%"), "exhausted", "turns", "reshuffles"]
    for text in out, markdown:
        places = [text.index(part) for part in parts]
        assert places == sorted(places) and "Same." not in text and "Other differences" not in text
    assert code == 1 and out.startswith(parts[0]) and "New: <b>*x*" in out
    assert markdown.startswith("An earlier step.") and "New: &lt;b&gt;\\*x\\*" in markdown
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "no/such/folder")
    code, out, err = cli("report", "--check", "--json")
    found = json.loads(out)
    assert code == 1 and "GITHUB_STEP_SUMMARY" in err and found["answers"][1]["after"] == LONG.format("23.9%")
    assert found["rules"] == [{"report": "mine", "game": "hula", "key": "reshuffles", "before": "0", "after": "1"}]
    assert found["numbers"][0]["measure"] == "exhausted"


def test_an_edited_sentence_is_shown_whole_and_alone(cli):
    store(printed=f"A new line\n7 wins\n{LONG}\nWall time: 5 ms\n")
    code, out, _ = cli("report", "--check")
    assert code == 1 and LONG in out and "7 wins" not in out


def test_update_writes_each_report_again_as_it_was_asked_for(cli):
    rummy.reports.write_reports("mine.ipynb", rules="hoola", overrides={"players": 3}, out="reports/ko")
    store(table=BEFORE)
    assert cli("report", "--check")[1].count("exhausted") == 1  # the second report's numbers are the same
    assert cli("report", "--check", "--update")[0] == 2 and changes()
    assert cli("report", "--update")[0] == 0 and changes() == []
    rules = [json.loads(path.read_text())["rules"][0] for path in sorted(Path("reports").rglob("record.json"))]
    assert [(each["players"], each["jokers"]) for each in rules] == [(3, 0), (4, 1)]


def test_an_edited_default_is_run_unless_a_flag_replaced_it(cli):
    rummy.reports.write_reports("mine.ipynb", seed=7)
    edit(Path("mine.ipynb"), "games = 100", "games = 200")
    edit(Path("mine.ipynb"), "seed = 1", "seed = 2")
    assert cli("report", "--update", "mine")[0] == 0
    assert json.loads((REPORT / "record.json").read_text())["parameters"] == {"games": 200, "seed": 7}


def test_a_renamed_notebook_is_refused_with_the_way_out(cli):
    Path("mine.ipynb").rename("ours.ipynb")
    code, _, err = cli("report", "--check")
    assert code == 2 and "mine.ipynb, which is missing" in err and "delete that folder" in err
