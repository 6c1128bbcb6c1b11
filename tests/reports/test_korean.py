"""The catalogue has all that the notebooks say, and nothing else. Running them in Korean finds single words."""

import ast
import re
from string import Formatter

import nbformat

from rummy.core.language import catalogue
from rummy.plots import style
from rummy.reports.catalogue import REPORTS
from rummy.reports.running.report_spec import paragraphs
from tests.helpers import ROOT

KOREAN = catalogue("ko")


def texts_in(source):
    """Return the string literals of some code, except for docstrings, f-strings and queries."""
    nodes, skipped = list(ast.walk(ast.parse(source))), set()
    for node in nodes:
        is_query = isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "query"
        if is_query or isinstance(node, ast.JoinedStr):
            skipped |= set(node.args if is_query else node.values)
        skipped |= {node.value} if isinstance(node, ast.Expr) else set()
    return [
        node.value
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in skipped
    ]


def published(kind):
    """Return the cells of the reports."""
    cells = [cell for name in REPORTS for cell in nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4).cells]
    return [
        cell.source for cell in cells if cell.cell_type == kind and "remove_cell" not in cell.metadata.get("tags", [])
    ]


PROSE = [each for source in published("markdown") for each in paragraphs(source)]
LITERALS = [each for source in published("code") for each in texts_in(source)]


def test_nothing_is_missing():
    phrases = [each for each in LITERALS if re.search("[a-z]", each) and re.search(r"\S \S", each) and "=" not in each]
    assert [each for each in dict.fromkeys(PROSE + phrases) if each not in KOREAN] == []


def sentences_in(source, *functions):
    """Return the literal templates that some code gives to these functions."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    said = [node.args[0] for node in calls if getattr(node.func, "id", "") in functions]
    options = [each for node in said for each in ([node.body, node.orelse] if isinstance(node, ast.IfExp) else [node])]
    return [each.value for each in options if isinstance(each, ast.Constant)]


def test_all_that_the_package_and_the_notebooks_say_is_there():
    package = [each for path in (ROOT / "rummy").rglob("*.py") for each in sentences_in(path.read_bytes(), "say")]
    notebooks = [each for cell in published("code") for each in sentences_in(cell, "say", "answer", "warn", "text")]
    assert min(len(package), len(notebooks)) > 50
    worded = [each for each in package + notebooks if re.search("[a-z]", re.sub("{.*?}", "", each))]
    assert [each for each in worded if each not in KOREAN] == []


def test_nothing_is_left_over():
    package = [each for path in (ROOT / "rummy").rglob("*.py") for each in texts_in(path.read_text(encoding="utf-8"))]
    used = {*PROSE, *package, *LITERALS, *(each.replace("_", " ") for each in LITERALS)}
    assert [each for each in KOREAN if each not in used] == []


def test_a_translation_keeps_its_fields_and_links():
    for pair in KOREAN.items():
        fields = [{field[1:3] for field in Formatter().parse(text) if field[1]} for text in pair]
        links = [re.findall(r"\]\((.*?)\)|^(#+) ", text) for text in pair]
        assert (fields[0], links[0]) == (fields[1], links[1]), pair[0]
        assert re.search("[가-힣]", pair[1]) or not re.search("[a-z]{2,} [a-z]{2,}", re.sub("{.*?}", "", pair[0])), (
            pair[0]
        )


def test_the_korean_reports_are_korean_and_every_letter_has_a_glyph():
    for name in filter(REPORTS.get, REPORTS):
        text = (ROOT / "reports" / "ko" / name / "README.md").read_text(encoding="utf-8")
        assert not re.search(r"[a-z]+ [a-z]+", re.sub("`.*?`", "", text))
    manager = style.font_manager
    fonts = [
        manager.get_font(manager.findfont(each, fallback_to_default=False)) for each in style.settings()["font.family"]
    ]
    letters = set("".join(KOREAN.values())) - {"\n"}
    assert [letter for letter in letters if not any(font.get_char_index(ord(letter)) for font in fonts)] == []
