"""The report ``rule-search``, and the rule files that it keeps."""

import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

import rummy
from rummy.reports.page import exhibits, prose
from rummy.reports.running.report_spec import ReportSpec
from tests.reports.test_notebooks import code_of


@pytest.fixture
def shown(monkeypatch):
    outputs = []

    def display(data, metadata, **_):
        outputs.append(new_output("display_data", data, metadata=metadata))

    monkeypatch.setattr(prose, "display", display)
    monkeypatch.setattr(exhibits, "display", lambda *_, **__: None)
    monkeypatch.setattr("rummy.reports.page.start.remember", lambda: None)
    monkeypatch.setattr("rummy.reports.page.start.master_warning", lambda _: "")
    return outputs


def run(until, **parameters):
    """Run the notebook's cells up to the first that holds ``until``, and return its variables."""
    first, *cells = code_of("rule-search")
    names = {}
    exec(first, names)
    names |= {"games": 1, **parameters}
    for cell in cells:
        exec(cell, names)
        if until in cell:
            return names
    raise AssertionError(f"No cell holds {until}")


def test_outside_a_report_a_rule_file_is_written_but_never_over_another(shown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("best.yml").write_text("my own notes")
    for jokers in 1, 2, 1:
        rummy.reports.rule_file(rummy.load_rules("hula", jokers=jokers), "best")
    assert Path("best.yml").read_text() == "my own notes" and len(list(tmp_path.iterdir())) == 3
    linked = [re.search(r"\]\((.*)\)", each.data["text/markdown"])[1] for each in shown]
    assert [rummy.load_rules(Path(name)).jokers for name in linked] == [1, 2, 1]


def test_a_rule_file_is_kept_loads_and_is_checked(no_kernel, shown, monkeypatch):
    monkeypatch.setenv("RUMMY_IN_REPORT", "1")
    rules = rummy.load_rules("hoola", score_cap=50)
    rummy.reports.rule_file(rules, "ours")
    rummy.reports.say("Found in {n} deals.", n=7)
    nbformat.write(new_notebook(cells=[new_code_cell("search()", outputs=shown)]), "mine.ipynb")
    (folder,) = rummy.reports.write_reports("mine.ipynb")
    path = Path(folder, "ours.yml")
    assert not Path("ours.yml").exists()
    assert rummy.load_rules(path) == rules and "[ours.yml](ours.yml)" in (folder / "README.md").read_text()
    assert 'href="data:application/yaml;' in (folder / "report.html").read_text(encoding="utf-8")
    assert rummy.reports.check_reports() == []
    path.write_text(path.read_text().replace("score_cap: 50", "score_cap: 60"))
    assert [Path(change.file).name for change in rummy.reports.check_reports()] == ["ours.yml"]


@pytest.mark.parametrize(
    ("rules", "changes", "game"),
    [
        (None, {}, "hula"),
        (None, {"players": 3}, "hula"),
        ("rummikub", {}, "rummikub"),
    ],
)
def test_it_runs_for_one_game(rules, changes, game):
    assert rummy.load_rules(ReportSpec("rule-search", rules, changes).prepared.parameters["rules"]).game == game


@pytest.mark.filterwarnings("ignore:.*too small for its tail")
@pytest.mark.parametrize(
    ("parameters", "choice"),
    [
        ({"wishes": ["card_last"]}, "cards_last"),
        ({"wishes": ["cards_last=5"]}, "share from 0 to 1"),
        ({"may_change": ["handsize"]}, "hand_size"),
        ({"may_change": ["starter=nxt"]}, "next"),
        ({"bots": ["mastr"]}, "master"),
    ],
)
def test_a_misspelling_is_refused_with_the_choices(shown, parameters, choice):
    with pytest.raises(rummy.RummyError, match=choice):
        run("offered =", **parameters)


@pytest.mark.parametrize(
    ("bots", "players", "seated"), [("ab", None, "abbb"), ("abcde", None, "abcde"), ("abcde", 3, "abc")]
)
def test_the_players_are_fitted_to_the_seats(shown, bots, players, seated):
    assert run("seated =", bots=list(bots), players=players)["seated"] == list(seated)


@pytest.mark.filterwarnings("ignore:.*too small for its tail")
@pytest.mark.parametrize(("guard", "best"), [(0.3, "reshuffles=1"), (1, "low_hand=1000")])
def test_the_guards_keep_the_search_from_ruining_the_game(shown, guard, best):
    asked = {"bots": ["steady"], "players": 5, "wishes": ["cards_last=0"], "games": 20_000, "most_changes": 1}
    guards = {"length_guard": guard, "endings_guard": guard}
    assert run("search_rules", may_change=["reshuffles", "low_hand=1000"], **asked, **guards)["best"] == best


@pytest.mark.filterwarnings("ignore:.*too small for its tail")
@pytest.mark.parametrize("wishes", ["cards_last", "cards_last=0.05, skill_counts"])
def test_text_is_read_as_a_list(shown, wishes):
    bots = ["hoarder(hold=sevens, give_up=2)", "steady"]
    typed = run("offered =", wishes=wishes, bots=", ".join(bots), may_change="hand_size, score_cap=40")
    listed = run("offered =", wishes=wishes.split(", "), bots=bots, may_change=["hand_size", "score_cap=40"])
    assert all(typed[name] == listed[name] for name in ("goals", "seated", "offered"))


@pytest.mark.filterwarnings("ignore:.*too small for its tail")
@pytest.mark.parametrize(
    ("wish", "change", "begins", "ends"),
    [
        ("cards_last", "reshuffles", "**Try this: reshuffle the discards once.** Then", "all you wished for."),
        ("cards_last=0.001", "thank_you", "**Try this: let anyone claim", "misses the goal for rounds that run out."),
        ("cards_last", "score_cap", "**Keep today's rules: no change", "of rounds run out."),
        ("cards_last=0.9", "reshuffles", "**Keep today's rules: they already", "of rounds run out."),
    ],
)
def test_the_answer_says_what_the_best_change_achieves(shown, wish, change, begins, ends):
    run("Try this", bots="steady", players=5, wishes=wish, may_change=change, games=20_000, most_changes=1)
    said = shown[-1].data["text/markdown"]
    assert said.startswith(begins) and said.endswith(ends)


@pytest.mark.filterwarnings("ignore:.*too small for its tail")
def test_in_rummikub_running_out_is_drawing_the_last_tile(shown):
    now = run("now =", rules="rummikub", bots="rearranger(sets=1)")["now"]
    rounds = rummy.play_matches("rummikub", "rearranger(sets=1)", 20, by_round=True)
    assert now["rounds that run out"] == pytest.approx((rounds.pool_left == 0).mean())
    assert now["rounds that run out"] > now["blocked"]
