"""Every bundled notebook, through Papermill."""

import ast
import re
import subprocess
import sys
from string import Formatter

import nbformat
import pytest

import rummy
from rummy.plots import style
from rummy.reports.language import catalogue
from rummy.reports.orders import REPORTS, TRANSLATED
from tests.helpers import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
NAME = "<b>$x^$</b> | *[a](b)* {0} =1+1 \"'\\"
EXTREME = {
    "hula": {
        "players": 5,
        "hand_size": 10,
        "lone_seven": False,
        "thank_you": "never",
        "low_hand": 1000,
        "seven_multiplier": 50,
    },
    "rummikub": {"players": 2, "copies": 1, "jokers": 0, "rack_size": 20, "opening_points": 100, "turn_seconds": 1},
}


def text_of(folder):
    return (folder / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("game", EXTREME)
def test_every_report_under_extreme_rules_with_an_awkward_name(tmp_path, game):
    names = [name for name, games in REPORTS.items() if game in games or name in ("hoarding-cost", "rule-diff")]
    folders = rummy.reports.write_reports(
        names, rules={"game": game, "name": NAME, **EXTREME[game]}, games=1, out=tmp_path
    )
    for folder in folders:
        page = (folder / "report.html").read_text(encoding="utf-8")
        assert "&lt;b&gt;$x^$&lt;/b&gt; | *[a](b)* {0} =1+1 &quot;'\\" in page
        assert not re.search(r"<script|<link|src=\"(?!data:)|\bnan\b|page\.say", re.sub(r"base64,[^\"]*", "", page))
        assert all((folder / name).exists() for name in re.findall(r"\]\(([\w-]+\.(?:png|csv))\)", text_of(folder)))
    if game == "hula":  # every round ends by a special in the second turn
        assert "never happened in 20 games for one in your fifth" in text_of(tmp_path / "hula-claims")
    else:
        assert "rummy report rummikub-tactics" in text_of(tmp_path / "hoarding-cost")


def papermill(name, folder, *parameters):
    command = [sys.executable, "-m", "papermill", ROOT / "notebooks" / f"{name}.ipynb", "out.ipynb", *parameters]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "parameters", "shown"),
    [
        ("first-steps", "-p games 1500", "Against the table: .* PairKeeper is better"),
        ("explorer", "-p rules rummikub", "Explorer"),
        (
            "opening-odds",
            "-p rules hula -p overrides jokers=2,ace=low -p games 50 -p seed 3",
            r"hula \(jokers=2, ace=low\). Seed 3",
        ),
    ],
)
def test_plain_papermill(tmp_path, name, parameters, shown):
    assert papermill(name, tmp_path, *parameters.split()).returncode == 0
    assert re.search(shown, (tmp_path / "out.ipynb").read_text(encoding="utf-8"))


def test_plain_papermill_refuses_a_misspelt_parameter(tmp_path):
    run = papermill("hoarding-cost", tmp_path, "-p", "gmaes", "10")
    assert run.returncode and "Did you mean 'games'" in run.stderr


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebooks_are_clean(path):
    cells = nbformat.read(path, 4).cells
    assert not any(cell.get("outputs") for cell in cells) and path.stem in (*REPORTS, "first-steps", "explorer")
    assert [cell.metadata.get("tags") for cell in cells].count(["parameters"]) == 1


def test_every_sentence_has_korean_with_the_same_fields():
    korean = catalogue("ko")
    for name in TRANSLATED:
        for cell in nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4).cells:
            constants = [] if cell.cell_type == "markdown" else ast.walk(ast.parse(cell.source))
            texts = [
                node.value
                for node in constants
                if isinstance(node, ast.Constant) and re.search("[a-z#] [A-Za-z{]", str(node.value))
            ]
            assert set(texts or [cell.source] * (cell.cell_type == "markdown")) <= korean.keys()
    for english, translation in korean.items():
        first, second = (
            {field[1:3] for field in Formatter().parse(text) if field[1]} for text in (english, translation)
        )
        assert first == second, english


def test_the_korean_reports_are_korean_and_every_letter_has_a_glyph():
    for name in TRANSLATED:
        text = text_of(ROOT / "reports" / "ko" / name)
        assert not re.search(r"[a-z]+ [a-z]+ [a-z]+", re.sub("`.*?`", "", text))
    fonts = [
        style.font_manager.get_font(style.font_manager.findfont(family, fallback_to_default=False))
        for family in style._settings()["font.family"]
    ]
    letters = set("".join(catalogue("ko").values())) - {"\n"}
    assert [letter for letter in letters if not any(font.get_char_index(ord(letter)) for font in fonts)] == []
