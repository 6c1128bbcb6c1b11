"""Checking reports of stored, executed notebooks. An edit to the outputs stands for a run that comes out otherwise."""

import json
import re
import shlex
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

import rummy
from rummy.reports.catalogue import RETIRED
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


def record(name="mine"):
    return json.loads((REPORT.with_name(name) / "record.json").read_text(encoding="utf-8"))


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


def test_the_summary_has_the_rule_then_whole_answers_then_clear_numbers(cli, monkeypatch):
    store(table=BEFORE, answers=["Same.", f"**{LONG.format('25.8%')}**"])
    rummy.reports.write_reports("mine.ipynb", rules="house.yml")
    store(table=AFTER, answers=["New: &lt;b&gt;\\*x\\*", "Same.", f"**{LONG.format('23.9%')}**"])
    edit(Path("house.yml"), "jokers: 1", "jokers: 1\nreshuffles: 1")
    Path("summary.md").write_text("An earlier step.\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    code, out, _ = cli("report", "--check")
    markdown = Path("summary.md").read_text(encoding="utf-8")
    parts = [
        "Rules that differ",
        "reshuffles",
        LONG.format("25.8%"),
        LONG.format("23.9%"),
        "exhausted",
        "1 within noise",
    ]
    for text in out, markdown:
        places = [text.index(part) for part in parts]
        assert (
            places == sorted(places) and "Same." not in text and "Other differences" not in text and "turns" not in text
        )
    assert code == 1 and out.startswith(parts[0]) and "New: <b>*x*" in out
    assert markdown.startswith("An earlier step.") and "New: &lt;b&gt;\\*x\\*" in markdown
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "no/such/folder")
    code, out, err = cli("report", "--check", "--json")
    found = json.loads(out)
    assert code == 1 and "GITHUB_STEP_SUMMARY" in err and found["answers"][1]["after"] == LONG.format("23.9%")
    assert found["rules"] == [{"report": "mine", "game": "hula", "key": "reshuffles", "before": "0", "after": "1"}]
    assert found["numbers"][0]["measure"] == "exhausted"


def test_answers_are_paired_by_their_words_and_bins_are_only_counted(cli):
    def bins(share):
        return "turns,value,low,high\n" + "".join(f"{n},{share},{share},{share}\n" for n in range(20))

    store(
        table=bins(0.1), answers=["Yes.", "Jokers were added to the pack.", "It costs 54 points.", "It lasts 9 turns."]
    )
    rummy.reports.write_reports("mine.ipynb")
    store(table=bins(0.2), answers=["Hardly ever.", "It costs 20 points.", "It lasts 11 turns.", "Seats matter."])
    found = rummy.reports.check_reports(progress=False)
    assert [each[1:] for each in found.answers] == [
        ("Yes.", "Hardly ever."),
        ("It costs 54 points.", "It costs 20 points."),
        ("It lasts 9 turns.", "It lasts 11 turns."),
        ("", "Seats matter."),
        ("Jokers were added to the pack.", ""),
    ]
    assert len(found.to_dict()["numbers"]) == 20 and "20 bins" in found.to_text() and "turns: " not in found.to_text()


def test_an_edited_sentence_is_shown_whole_and_alone(cli):
    store(printed=f"A new line\n7 wins\n{LONG}\nWall time: 5 ms\n")
    code, out, _ = cli("report", "--check")
    assert code == 1 and LONG in out and "7 wins" not in out


def test_update_writes_each_report_again_as_it_was_asked_for(cli):
    rummy.reports.write_reports("mine.ipynb", rules="hoola", overrides={"players": 3}, out="reports/ko")
    store(table=BEFORE)
    assert cli("report", "--check")[1].count(": 6 new or gone.") == 1  # the second report's numbers are the same
    assert cli("report", "--check", "--update")[0] == 2 and changes()
    assert cli("report", "--update")[0] == 0 and changes() == []
    rules = [json.loads(path.read_text())["rules"][0] for path in sorted(Path("reports").rglob("record.json"))]
    assert [(each["players"], each["jokers"]) for each in rules] == [(3, 0), (4, 1)]


def test_an_edited_default_that_no_flag_replaces_is_run(cli):
    rummy.reports.write_reports("mine.ipynb", seed=7)
    edit(Path("mine.ipynb"), "games = 100", "games = 200")
    assert cli("report", "--update", "mine")[0] == 0
    assert record()["parameters"] == {"games": 200, "seed": 7}


OWN = "rules = 'house.yml'\nplayers = None\noverrides = 'ace=low'\nturns, seed = range(3), 1"


@pytest.fixture
def own():
    """A notebook whose rules are house.yml, which extends club/base.yml."""
    Path("club").mkdir()
    Path("club/base.yml").write_text("extends: hula\nstop_below: 9\n")
    Path("house.yml").write_text("extends: club/base.yml\nreshuffles: 0\n")
    cells = [new_code_cell(OWN, metadata={"tags": ["parameters"]}), new_code_cell("start(globals()), turns")]
    cells[1].outputs = [new_output("stream", text="7 wins")]
    nbformat.write(new_notebook(cells=cells), "mine.ipynb")


@pytest.mark.parametrize(
    ("flags", "file", "old", "new", "said"),
    [
        ("--rules house.yml --set reshuffles=1", "house.yml", "s: 0", "s: 2", "reshuffles is 2 in house.yml.* it 1"),
        ("--set stop_below=5", "club/base.yml", "9", "7", "stop_below is 7 in club.base.yml.* it 5.* replaced 9"),
        ("--set stop_below=5", "club/base.yml", "stop_below: 9", "", "stop_below is 10 .* it 5"),
        ("--set seven_multiplier=3", "club/base.yml", "hula", "hoola", "seven_multiplier is 1 .* it 3"),
        ("--param players=5", "house.yml", "reshuffles: 0", "players: 3", "players is 3 in house.yml.* it 5"),
        ("--param overrides=jokers=1", "house.yml", "reshuffles: 0", "jokers: 2", "jokers is 2 .* it 1"),
        ("--set players=5", "mine.ipynb", "players = None", "players = 3", "players is 3 in mine.ipynb.* it 5"),
        ("--set ace=high_or_low", "mine.ipynb", "ace=low", "", "ace is round_the_corner .* it high_or_low"),
        ("--param turns=[1]", "mine.ipynb", "range(3)", "range(4)", r"turns is range\(4\) .* it \[1\]"),
        ("--seed 7", "mine.ipynb", "), 1", "), 2", "seed is 2 .* it 7"),
        ("--rules house.yml", "mine.ipynb", "house.yml", "hoola", "rules is 'hoola' .* it 'house.yml'"),
    ],
)
def test_an_edit_under_a_recorded_flag_stops_both_until_the_named_command_is_run(cli, own, flags, file, old, new, said):
    assert cli("report", "mine.ipynb", *flags.split())[0] == cli("report", "--check")[0] == 0
    edit(Path(file), old, new)
    before = contents(REPORT)
    for mode in "--check", "--update":
        code, _, err = cli("report", mode)
        assert code == 2 and re.search(said, err) and contents(REPORT) == before
    assert cli(*shlex.split(err.splitlines()[-2])[1:])[0] == cli("report", "--check")[0] == 0
    assert record()["overrides"] == json.loads(before["record.json"])["overrides"]


def test_a_flag_is_no_obstacle_if_the_file_agrees_or_it_is_given_again(cli, own):
    assert cli("report", "mine.ipynb", "--set", "reshuffles=1", "--set", "lone_seven=no")[0] == 0
    edit(Path("house.yml"), "reshuffles: 0", "reshuffles: 1\nlone_seven: false\njokers: 1")
    assert cli("report", "--update")[0] == 0
    edit(Path("house.yml"), "reshuffles: 1", "reshuffles: 0")
    assert cli("report", "--update")[0] == 2
    assert cli("report", "--update", "--set", "reshuffles=1")[0] == cli("report", "--check")[0] == 0


def test_the_rules_flag_may_name_the_notebooks_own_file_by_another_path(cli, own):
    assert cli("report", "mine.ipynb", "--rules", "hoola")[0] == 0
    edit(Path("mine.ipynb"), "house.yml", "club/../house.yml")
    assert cli("report", "--update")[0] == 2
    assert cli("report", "mine.ipynb", "--rules", "house.yml")[0] == 0
    edit(Path("mine.ipynb"), "club/../house.yml", "./house.yml")
    assert cli("report", "--check")[0] == 0


def test_a_rule_file_may_be_playable_only_with_its_flag(cli):
    Path("house.yml").write_text("extends: hula\nplayers: 6\nhand_size: 10\n")
    assert cli("report", "mine.ipynb", "--rules", "house.yml", "--set", "hand_size=6")[0] == 0
    assert cli("report", "--check")[0] == 0


@pytest.mark.parametrize(
    ("flags", "code"),
    [("--rules house.yml --games 5", 0), ("--rules hoola --set jokers=2", 0), ("--rules house.yml --set jokers=2", 2)],
)
def test_an_older_record_stops_if_a_flag_contradicts_a_file(cli, flags, code):
    assert cli("report", "mine.ipynb", *flags.split())[0] == 0
    edit(REPORT / "record.json", '"replaced"', '"ignored"')
    assert cli("report", "--check")[0] == cli("report", "--update")[0] == code


def test_update_refuses_to_do_without_a_recorded_network(cli, monkeypatch):
    monkeypatch.setenv("RUMMY_DATA_DIR", "data")
    store(weights=["hula-16f576b6", "table-0000aaaa"])
    rummy.reports.write_reports("mine.ipynb")
    store(printed="8 wins")
    before = contents(REPORT)
    code, _, err = cli("report", "--update")
    assert code == 2 and "table-0000aaaa, which is missing" in err and contents(REPORT) == before
    assert cli("report", "--check")[0] == 1
    Path("data/master").mkdir(parents=True)
    Path("data/master/table-0000aaaa.npz").touch()
    assert cli("report", "--update")[0] == 0


def retired(name, **fields):
    """Store a report as an earlier release wrote it under this name, from house.yml."""
    folder = shutil.copytree(REPORT, REPORT.with_name(name))
    (folder / "record.json").write_text(json.dumps(record() | {"notebook": name} | fields))
    return folder


def test_a_retired_report_is_refused_by_name_and_its_record_goes_on_as_the_successor(cli):
    code, _, err = cli("report", "hold-or-register")
    assert code == 2 and "strategy-card" in err
    asked = {"games": 50, "gone": 1, "ace": "low"}
    old = retired("hold-or-register", parameters=asked, notebook_defaults=[], replaced={"ace": "round_the_corner"})
    before = contents(old)
    code, out, _ = cli("report", "--check")
    assert code == 1 and "hold-or-register" in out and "strategy-card" in out
    code, _, err = cli("report", "--update")
    assert code == 0 and "no parameter gone" in err and contents(old) == before
    new = record("strategy-card")
    assert rummy.load_rules(new["rules"][0]) == rummy.load_rules("house.yml", ace="low")
    assert new["parameters"]["games"] == 50 and "hold-or-register" not in Path("reports/README.md").read_text()
    assert cli("report", "strategy-card", "--rules", "hoola")[0] == 0
    code, _, err = cli("report", "--update")
    assert code == 0 and "delete the old folder" in err and record("strategy-card")["source"] == "hoola"


@pytest.mark.parametrize(("source", "code"), [("hoola", 0), ("hula", 2)])
def test_retired_reports_share_a_successor_only_under_the_same_rules(cli, monkeypatch, source, code):
    monkeypatch.setitem(RETIRED, "twin", "strategy-card")
    retired("hold-or-register", source="hoola")
    retired("twin", source=source)
    assert cli("report", "--update")[0] == code
    assert cli("report", "twin", "--update")[0] == 0 and record("strategy-card")["source"] == source


def test_a_record_may_name_a_parameter_that_its_bundled_notebook_has_lost(cli):
    retired("rummikub-tactics", source="rummikub", parameters={"most_tiles": 9}, notebook_defaults=[])
    code, _, err = cli("report", "--update")
    assert code == 0 and "no parameter most_tiles" in err


def test_a_renamed_notebook_is_refused_with_the_way_out(cli):
    Path("mine.ipynb").rename("ours.ipynb")
    code, _, err = cli("report", "--check")
    assert code == 2 and "mine.ipynb, which is missing" in err and "delete that folder" in err
