"""A cell can be run again, in any order, only if no other cell has given its names another meaning."""

import dis
from collections import Counter
from types import CodeType

import nbformat
import pytest

from rummy.reports.parameters import RULE_KEYS
from tests.helpers import ROOT

PATHS = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("data/template/*.ipynb")]
NOTEBOOKS = [pytest.param(path, id=path.stem) for path in sorted(PATHS)]


def globals_set_by(code, operations=("STORE_NAME", "DELETE_NAME")):
    """Return the global names that code binds or deletes. The compiler knows every way of doing so."""
    wanted = [*operations, "STORE_GLOBAL", "DELETE_GLOBAL"]
    names = {each.argval for each in dis.get_instructions(code) if each.opname in wanted}
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            names |= globals_set_by(inner, ())  # a class's body sets its attributes with STORE_NAME
    return names - {"__doc__", "__annotations__", "__conditional_annotations__", "__annotate__"}


def assigned(source):
    return globals_set_by(compile(source, "<cell>", "exec"))


def code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("a, (b, *c) = d\ne += 1\ndel f", "a b c e f"),
        ("for a in b:\n    with c as d:\n        e = 1", "a d e"),
        ("import a.b, c as d\nfrom e import f", "a d f"),
        ("def a(b):\n    global c\n    c = d = 1\nclass E:\n    f = 1", "a c E"),
        ("[a for a in b if (c := a)]", "c"),
    ],
)
def test_every_way_of_assigning_a_global_counts_and_no_local_does(source, names):
    assert assigned(source) == set(names.split())


@pytest.mark.parametrize("path", NOTEBOOKS)
def test_no_two_cells_assign_the_same_name(path):
    counts = Counter(name for cell in code_cells(path) for name in assigned(cell.source))
    assert sorted(name for name, count in counts.items() if count > 1) == []


@pytest.mark.parametrize("path", NOTEBOOKS)
def test_only_the_parameters_cell_assigns_a_name_that_start_reads(path):
    later = [cell for cell in code_cells(path) if "parameters" not in cell.metadata.get("tags", [])]
    names = {name for cell in later for name in assigned(cell.source)}
    assert names & {*RULE_KEYS, "rules", "overrides", "lang", "games", "seed"} == set()
