"""A setting goes to the games that the chosen reports cover and that can take it, and each page says what it used."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import rummy
from rummy.reports.catalogue import REPORTS
from rummy.reports.page import prose
from rummy.reports.parameters import LEFT_OUT, typed_parameters
from rummy.reports.running.report_spec import ReportSpec, default_reports, refuse_unused_settings


@pytest.fixture
def rules_line(monkeypatch):
    """Return a function that runs a report as far as its start, and returns the line that states the rules."""
    said = []
    monkeypatch.setattr(prose, "display", lambda data, **_: said.append(data["text/markdown"]))
    monkeypatch.setattr("rummy.reports.page.start.remember", lambda: None)
    monkeypatch.setattr("rummy.reports.page.start.master_warning", lambda _: None)

    def run(*spec, **options):
        prepared, names = ReportSpec(*spec, **options).prepared, {}
        parameters, setup, *_ = (cell.source for cell in prepared.notebook.cells if cell.cell_type == "code")
        monkeypatch.setenv(LEFT_OUT, " ".join(prepared.left_out))
        exec(parameters, names)
        exec(setup, names | prepared.parameters)
        return said.pop().removeprefix("*Rules: ").partition(" Seed")[0]

    return run


def test_every_report_runs_with_stakes_that_only_hula_has(rules_line):
    places = {"stakes": "places"}
    assert len(default_reports(None, places, every=True)) == len(REPORTS) - 1
    assert default_reports(None, places) == list(REPORTS)[:4] and "hoarding-cost" not in default_reports("rummikub", {})
    refuse_unused_settings([ReportSpec(name, None, places) for name in REPORTS])
    for name, games in REPORTS.items():
        line = rules_line(name, None, places)
        assert ("hula (stakes=places)" in line) == (games != ("rummikub",))
        assert ("Rummikub cannot take stakes=places" in line) == ("rummikub" in games and name != "rule-search")


@pytest.mark.parametrize(
    ("name", "asked", "line"),
    [
        ("opening-odds", {"overrides": {"players": "5"}}, "hula (players=5), rummikub (players=5)."),
        ("opening-odds", {"overrides": {"ace": "low", "copies": 3}}, "hula (ace=low), rummikub (copies=3)."),
        ("opening-odds", {"rules": "hoola", "overrides": {"players": 5}}, "hoola (players=5)."),
        ("opening-odds", {"parameters": {"rules": "hoola", "players": 5}}, "hoola (players=5)."),
        ("opening-odds", {"parameters": {"rules": "hoola"}, "overrides": {"players": 5}}, "hoola (players=5)."),
        ("rummikub-tactics", {"overrides": {"jokers": 4}}, "rummikub (jokers=4)."),
        ("rule-search", {"overrides": {"copies": 3}}, "rummikub (copies=3)."),
        ("rule-diff", {"overrides": {"copies": 3}}, "rummikub (copies=3)."),
    ],
)
def test_the_rules_in_force(rules_line, name, asked, line):
    assert rules_line(name, **asked) == line


def test_a_half_that_the_rules_line_does_not_name_is_not_run():
    cells = ReportSpec("which-rules-matter", parameters={"rules": "hoola"}).prepared.notebook.cells
    headings = [cell.source.split("\n")[0] for cell in cells if cell.source.startswith("## ")]
    assert "## Hula" in headings and "## Rummikub" not in headings


@pytest.mark.parametrize(
    ("name", "setting", "said"),
    [
        ("rummikub-tactics", {"stakes": "places"}, "In Rummikub, stakes cannot be 'places'"),
        ("strategy-card", {"copies": 3}, "In Hula, there is no rule 'copies'"),
        ("rule-diff", {"reshuffles": 1, "rack_size": 10}, "rack_size"),
        ("opening-odds", {"jokres": 1}, "Did you mean 'jokers'"),
        ("opening-odds", {"players": 6, "hand_size": 10}, "leaves no stock"),
    ],
)
def test_a_setting_that_no_chosen_report_can_take_is_refused(name, setting, said, no_kernel):
    with pytest.raises(rummy.RummyError, match=said):
        rummy.reports.write_reports(name, overrides=setting)


def own_notebook(folder, parameters):
    nbformat.write(
        new_notebook(cells=[new_code_cell(parameters, metadata={"tags": ["parameters"]})]), folder / "a.ipynb"
    )
    return folder / "a.ipynb"


@pytest.mark.parametrize("default", ["[3, 4]", "(3, 4)", "range(3, 5)"])
def test_a_list_parameter_gets_a_list(tmp_path, default):
    for typed, handed in ("5", [5]), ("5,6", [5, 6]), ("[5]", [5]), ("five", ["five"]):
        spec = ReportSpec(own_notebook(tmp_path, f"seats = {default}"), parameters=typed_parameters([f"seats={typed}"]))
        assert spec.prepared.parameters == {"seats": handed}


def test_a_parameters_cell_sets_the_language_and_may_not_have_a_comma_in_a_number(tmp_path):
    spec = ReportSpec(own_notebook(tmp_path, "lang = 'ko'"))
    assert spec.language == spec.recorded_parameters["lang"] == "ko"
    with pytest.raises(rummy.RummyError, match="games has a comma"):
        ReportSpec(own_notebook(tmp_path, "games = 4,000")).prepared  # noqa: B018
