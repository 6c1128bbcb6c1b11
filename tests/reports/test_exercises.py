"""Every exercise that a notebook suggests is a block of code in a Markdown cell, and runs as it stands."""

import ast
import builtins
import re

import nbformat
import pytest
from matplotlib import pyplot

from rummy.reports.page import exhibits, prose
from tests.helpers import ROOT

NOTEBOOKS = {path.stem: nbformat.read(path, 4).cells for path in sorted(ROOT.glob("notebooks/*.ipynb"))}


def exercises_in(cells):
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.findall(r"```python\n(.*?)```", prose, re.DOTALL)


def names_needed(source):
    nodes = list(ast.walk(ast.parse(source)))
    read = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    written = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return read - written - {node.arg for node in nodes if isinstance(node, ast.arg)} - set(dir(builtins))


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_no_exercise_is_left_as_prose(name):
    suggestions = [cell.source for cell in NOTEBOOKS[name] if "remove_cell" in cell.metadata.get("tags", [])]
    assert not re.search(r"(?m)^\d\. ", "\n".join(suggestions))


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, cells in NOTEBOOKS.items() if exercises_in(cells)])
def test_each_exercise_gives_a_result(name, monkeypatch):
    for module in prose, exhibits:
        monkeypatch.setattr(module, "display", lambda *_, **__: None)
    monkeypatch.setattr("rummy.reports.page.start.remember", lambda: None)
    parameters, *cells = (cell.source for cell in NOTEBOOKS[name] if cell.cell_type == "code")
    names = {}
    exec(f"{parameters}\ngames, quick = 1, True", names)
    for exercise in exercises_in(NOTEBOOKS[name]):
        while names_needed(exercise) - names.keys():
            exec(cells.pop(0), names)
        *steps, last = exercise.splitlines()
        exec("\n".join(steps), names)
        result = eval(last, names)
        assert result.has_data() if hasattr(result, "has_data") else re.search(r"\d", repr(result))
    pyplot.close("all")
