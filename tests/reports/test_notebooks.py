"""Every bundled notebook, through Papermill; and its page, on a phone."""

import ast
import json
import re
import subprocess
import sys

import nbformat
import pandas as pd
import pytest
from matplotlib import pyplot
from playwright.sync_api import sync_playwright

import rummy
from rummy.plots import style
from rummy.reports.catalogue import REPORTS
from rummy.reports.page import exhibits, prose
from rummy.reports.running.report_spec import ReportSpec
from tests.helpers import BROWSER, QUIET, ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
MAIN = ["opening-odds", "deck-exhaustion", "hoarding-cost"]
NAME = "<b>$x^$</b> | *[a](b)* {0} =1+1 \"'\\"
EXTREME = {
    "hula": {
        "players": 5,
        "hand_size": 10,
        "lone_seven": False,
        "thank_you": "never",
        "low_hand": 1000,
        "seven_multiplier": 50,
        "stakes": "places",
        "thrower_pays": True,
    },
    "rummikub": {
        "players": 2,
        "copies": 1,
        "jokers": 0,
        "rack_size": 20,
        "opening_points": 100,
        "turn_seconds": 1,
        "stakes": "win",
    },
}


def text_of(folder):
    return (folder / "README.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """Every report under extreme rules with an awkward name, in Korean, and one in English beside them."""
    top = tmp_path_factory.mktemp("extreme")
    for game, changes in EXTREME.items():
        names = [name for name, games in REPORTS.items() if game in games or name in ("hoarding-cost", "rule-diff")]
        rules = {"game": game, "name": NAME, **changes}
        rummy.reports.write_reports(names, rules=rules, games=1, quick=True, out=top / game / "ko", lang="ko")
    rummy.reports.write_reports("rare-endings", games=1, out=top / "hula")
    return top


@pytest.mark.slow
@pytest.mark.xdist_group("extreme")
def test_every_report_under_extreme_rules_in_korean(written):
    folders = [path.parent for path in written.glob("*/ko/*/record.json")]
    assert {folder.name for folder in folders} == set(REPORTS)
    for folder in folders:
        page, text = (folder / "report.html").read_text(encoding="utf-8"), text_of(folder)
        if folder == written / "rummikub" / "ko" / "hoarding-cost":
            assert "rummy report rummikub-tactics" in text
            continue
        assert "&lt;b&gt;$x^$&lt;/b&gt; | *[a](b)* {0} =1+1 \"'\\" in page
        assert not re.search(r"<script|<link|src=\"(?!data:)|\bnan\b|\*\*", re.sub(r"base64,[^\"]*", "", page))
        assert all((folder / name).exists() for name in re.findall(r"\]\(([\w-]+\.(?:png|csv))\)", text))
        assert "has no translation" not in (folder / f"{folder.name}.ipynb").read_text(encoding="utf-8")
    for game, other in ("hula", "rummikub"), ("rummikub", "hula"):
        figures = [path.name for path in (written / game / "ko" / "opening-odds").glob("*.png")]
        assert figures and not any(name.startswith(other) for name in figures)


@pytest.mark.slow
@pytest.mark.xdist_group("extreme")
@pytest.mark.skipif(not BROWSER, reason="no browser: install Chromium, or set RUMMY_BROWSER to one")
def test_on_a_phone_nothing_is_cut_off_and_every_link_leads_somewhere(written):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER, args=QUIET).new_page(
            viewport={"width": 390, "height": 800}
        )
        for path in written.rglob("*.html"):
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
            assert not page.evaluate(
                "[...document.querySelectorAll('.wide')].some(e => e.scrollWidth > e.clientWidth)"
            ), path
            for shown, natural in page.evaluate("[...document.images].map(e => [e.width, e.naturalWidth])"):
                assert style.FONT_SIZE / 72 * style.DPI * shown / natural >= 11
            links = page.evaluate(
                "[...document.querySelectorAll('a[href]:not([download])')].map(e => e.getAttribute('href'))"
            )
            assert links and all(link.startswith("https:") or (path.parent / link).exists() for link in links)
        page.goto((written / "hula" / "rare-endings" / "report.html").as_uri())
        for link, lands in [
            ("한국어", "ko/rare-endings/report.html"),
            ("바닥나지", "ko/deck-exhaustion/report.html"),
            ("모든 보고서", "ko/index.html"),
            ("English", "hula/index.html"),
        ]:
            page.get_by_role("link", name=link).click()
            assert page.url.endswith(lands)


@pytest.mark.slow
def test_every_label_follows_its_parameter(tmp_path):
    asked = {"usual": 5, "turns": 2, "watch": 3, "ruin": 150, "jokers": 1, "players": 3, "bot": "counter"}
    (folder,) = rummy.reports.write_reports("hoarding-cost", games=4000, parameters=asked, out=tmp_path)
    rules = rummy.load_rules("hula", jokers=1, players=3)

    def dealt_a_seven(watch, deals):
        hoarder = f"hoarder(hold=sevens, give_up=5, watch={watch})"
        return rummy.compare(rules, hoarder, "steady", "counter", deals, rows=True).rows.query("sevens_dealt > 0")

    for watch, words in (0, "for 5 turns whatever happens, that"), (3, "down to 3 cards, the wait"):
        rows = dealt_a_seven(watch, 300)
        assert f"{words} {rummy.Estimate.of(rows.gain, deals=rows.game).verdict(rules.unit)}" in text_of(folder)
    assert "against card counters" in text_of(folder) and "added two" not in text_of(folder)
    tails = pd.read_csv(folder / "tails.csv")
    stated = rummy.Estimate.at(tails, hand="dealt a 7", habit="holding whatever happens", measure="a disaster")
    assert stated.value == pytest.approx((dealt_a_seven(0, 50).payoff_a <= -150).mean())


@pytest.mark.slow
def test_the_card_is_short(tmp_path):
    (folder,) = rummy.reports.write_reports("strategy-card", quick=True, parameters={"fewest": 5}, out=tmp_path)
    text = text_of(folder)
    assert text.startswith("# How should you play Hula?")
    assert 5 <= len(re.findall(r"^\d+\. ", text, re.MULTILINE)) <= 12 and text.count("\n|---") == 2
    assert (
        json.loads((folder / "record.json").read_text())["weights"]
        == rummy.simulate("hula", "master", 1).attrs["weights"][:1]
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "said"), [({}, "Make it without `--quick`"), ({"special_turn": "any", "high_hand": 0}, "no choice")]
)
def test_the_terminal_says_when_a_card_is_not_to_be_followed(tmp_path, capsys, changes, said):
    (folder,) = rummy.reports.write_reports("strategy-card", overrides=changes, games=500, quick=True, out=tmp_path)
    assert said in text_of(folder) and said in capsys.readouterr().err


def test_few_games_still_watch_enough_for_a_card(monkeypatch):
    monkeypatch.setattr(prose, "display", lambda *_, **__: None)
    monkeypatch.setattr("rummy.reports.page.start.remember", lambda: None)
    parameters, setup, watching, *_ = code_of("strategy-card")
    names = {}
    for cell in parameters, "games, players = 20_000, 2", setup, watching:
        exec(cell, names)
    assert not names["is_draft"]


def code_of(name):
    cells = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4).cells
    return [cell.source for cell in cells if cell.cell_type == "code"]


@pytest.fixture
def said(monkeypatch):
    """The paragraphs that cells show when they are run in this process."""
    paragraphs = []
    monkeypatch.setattr(prose, "display", lambda data, **_: paragraphs.append(data["text/markdown"]))
    monkeypatch.setattr(exhibits, "display", lambda *_, **__: None)
    monkeypatch.setattr("rummy.reports.page.start.remember", lambda: None)
    monkeypatch.setattr("rummy.reports.page.start.master_warning", lambda _: None)
    return paragraphs


@pytest.mark.parametrize(
    ("asked", "before", "after", "words"),
    [
        ({"parameters": {"players": 5}}, {"players": 5}, {"extends": "hoola", "players": 5}, "both sides: players=5"),
        ({"rules": "hoola", "overrides": {"ace": "low"}}, {"ace": "low"}, {"extends": "hoola", "ace": "low"}, "both"),
        ({"overrides": {"jokers": 2}}, {}, {"jokers": 2}, "only for after: jokers=2"),
        (
            {"rules": "hoola", "overrides": {"jokers": 2}, "parameters": {"both_sides": False}},
            {},
            {"extends": "hoola", "jokers": 2},
            "only for after",
        ),
    ],
)
def test_which_side_of_rule_diff_a_setting_changes(said, asked, before, after, words):
    parameters, setup, experiment, *_, differing, _ = code_of("rule-diff")
    names = {}
    exec(parameters, names)
    names |= ReportSpec("rule-diff", **asked).prepared.parameters
    exec(f"games = 20\n{setup}\n{experiment}\n{differing}", names)
    for side, expected in ("theirs", before), ("ours", after):
        assert names[side].to_dict() == rummy.load_rules({"extends": "hula"} | expected).to_dict()
    assert any(words in each for each in said)


@pytest.mark.parametrize(
    ("game", "matches"), [("hula", False), ("hula", True), ("rummikub", False), ("rummikub", True)]
)
def test_rule_diff_says_what_diff_found(said, game, matches):
    parameters, *cells = code_of("rule-diff")
    names = {}
    for cell in parameters, f"rules, players, games, whole_matches = {game!r}, 3, 80, {matches}", *cells:
        exec(cell, names)
    effects = rummy.diff(game, rummy.load_rules(game, players=3), 80, matches=matches).effects
    before, after = (rummy.Estimate.at(effects, measure="turns", rules=side) for side in "ab")
    assert names["sides"].query("measure == 'turns in a round'").value.tolist() == [before.value, after.value]
    assert said[1].startswith(f"**From {game} to {game} (players=3), ")


def test_rule_diff_leads_with_the_share_that_changes_most(said):
    run_until("rule-diff", "answer(", rules="hula", overrides="lone_seven=false", games=500)
    before, after = (rummy.opening_odds(rummy.load_rules("hula", lone_seven=on)).estimate for on in (True, False))
    assert f"is that you can open with {after:about%} of deals, instead of {before:about%}.**" in said[1]


def run_until(name, last, **parameters):
    """Run a notebook's code as far as the first cell that holds ``last``."""
    first, *cells = code_of(name)
    names = {}
    exec(first, names)
    names |= {"games": 1, **parameters}
    for cell in cells:
        exec(cell, names)
        if last in cell:
            break
    pyplot.close("all")


@pytest.mark.parametrize(
    ("name", "last", "changes", "true", "false"),
    [
        ("deck-exhaustion", "by_size =", "reshuffles=1", "even after reshuffling", "In Rummikub"),
        ("rare-endings", "ran_out =", "special_turn=never", "low or high hand does not win", "a low hand"),
        ("rare-endings", "ran_out =", "special_turn=never, four_sevens=false", "no special hand wins", "four 7s"),
        ("hoarding-cost", "answer(headline", "lone_seven=false", "only in a meld", "100 rounds"),
        ("hoarding-cost", "answer(headline", "stakes=win", "in 100 rounds", "only in a meld"),
        ("hula-claims", "held_up =", "stakes=win", "hardly ruin you. A late hula gains no less", "All four"),
        ("luck-or-skill", "show_gaps(hula)", "match_limit=100", "or to 100 points", "In Rummikub"),
    ],
)
def test_the_sentences_follow_unusual_rules(said, name, last, changes, true, false):
    run_until(name, last, rules="hula", overrides=changes)
    assert true in "\n".join(said) and false not in "\n".join(said)


@pytest.mark.parametrize(("changes", "words"), [("", "can ruin you, but far less"), ("score_cap=40", "hardly ruin")])
def test_whether_hoarding_can_ruin_you_follows_the_rules(said, changes, words):
    run_until("hula-claims", "held_up =", overrides=changes, games=20_000, evening=1)
    assert words in said[-1]


@pytest.mark.parametrize(
    ("rules", "true", "false"),
    [("hoola", "**In Hula", "Rummikub"), ("rummikub-six", "a table of 6", "Hula"), ("both", "50% of racks", "table")],
)
def test_the_first_answer_on_openings_is_only_about_the_games_asked_for(said, rules, true, false):
    run_until("opening-odds", "bare =", rules=rules)
    (first,) = said[1:]  # after the line of rules
    assert true in first and false not in first


def test_the_deck_answer_is_about_the_table_that_was_asked_for(said):
    run_until("deck-exhaustion", "by_size =", rules="rummikub", players=3, bot="beginner", games=2000)
    games = rummy.simulate(rummy.load_rules("rummikub", players=3), "beginner", games=50).query("seat == 0")
    share = rummy.Estimate.share((games.pool_left == 0).sum(), 50)
    assert said[1].startswith(f"**In Rummikub, 3 beginners empty the pool in {share:odds} games.** That falls to")
    assert said[1].endswith("if you rearrange a little and lay what you can.")


def test_the_deck_answer_names_a_cure_for_a_crowded_table(said):
    run_until("deck-exhaustion", "by_size =", rules="hula", games=4000)
    crowded, cured = (
        rummy.Estimate.at(rummy.sweep("hula", {"players": 6, "reshuffles": n}, measures="exhausted", games=400))
        for n in (0, 1)
    )
    assert said[1].endswith(f"6 players it is {crowded:about%}, or {cured:about%} if you reshuffle the discards once.")


@pytest.mark.parametrize("name", MAIN)
def test_the_cells_of_a_main_notebook_are_short(name):
    assert [cell for cell in code_of(name)[1:] if len(cell.splitlines()) > 12] == []


def papermill(path, folder, *parameters):
    command = [sys.executable, "-m", "papermill", ROOT / "notebooks" / path, "out.ipynb", *parameters]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "parameters", "shown"),
    [
        ("first-steps", "-p games 1500", "Payoff: .* PairKeeper is better"),
        ("practice", "-p jokers 1 -p bots steady", "take QH, meld QH QD QC"),
        ("explorer", "-p rules rummikub", "Explorer"),
        (
            "opening-odds",
            "-p rules hula -p overrides ace=low -p jokers 2 -p hand_size 8 -p games 50 -p seed 3",
            r"hula \(jokers=2, hand_size=8, ace=low\), rummikub\. .* has 4 players\. Seed 3",
        ),
    ],
)
def test_plain_papermill(tmp_path, name, parameters, shown):
    assert papermill(f"{name}.ipynb", tmp_path, *parameters.split()).returncode == 0
    text = (tmp_path / "out.ipynb").read_text(encoding="utf-8")
    assert re.search(shown, text) and text.count("own turn") < 20


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebooks_are_clean_and_use_only_public_names(path):
    cells = nbformat.read(path, 4).cells
    assert not any(cell.get("outputs") for cell in cells) and path.stem in (
        *REPORTS,
        "first-steps",
        "explorer",
        "practice",
    )
    assert [cell.metadata.get("tags") for cell in cells].count(["parameters"]) == 1
    modules = {f"rummy.{name}": getattr(rummy, name) for name in ("hula", "rummikub", "plots", "reports")} | {
        "rummy": rummy
    }
    for node in ast.walk(ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))):
        if isinstance(node, ast.Import):
            assert all(each.name in modules for each in node.names if each.name.startswith("rummy"))
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("rummy"):
            assert {each.name for each in node.names} <= set(dir(modules[node.module]))
        elif isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_")
            assert ast.unparse(node.value) not in modules or node.attr in dir(modules[ast.unparse(node.value)])
