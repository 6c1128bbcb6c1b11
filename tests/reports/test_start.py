"""``start`` finds the rules in force, whichever cells were run before it."""

import pytest

import rummy

FIRST = "rules = 'hoola'\nplayers = 5\njokers = None"


def started(*cells, games=("hula",)):
    """Run cells in order, as JupyterLab does, and then ``start``."""
    names = {"In": ["", *cells], "rummy": rummy}
    for cell in cells:
        exec(cell, names)
    try:
        return rummy.reports.start(names, *games)
    finally:
        rummy.remember(False)


def test_a_rule_in_the_parameters_cell_takes_effect_and_a_later_variable_does_not():
    assert started("rules = 'hoola'\nace = 'low'\njokers = None", "players = 6") == rummy.load_rules("hoola", ace="low")
    assert started("rules = 'both'\ncopies = 3", games=("hula", "rummikub"))[1].copies == 3


@pytest.mark.parametrize(
    ("cell", "said"),
    [("copies = 3", "'copies'"), ("jokres = 1", "Did you mean 'jokers'"), ("rules = 'rummikub'", "of hula")],
)
def test_a_wrong_parameter_fails_by_name(cell, said):
    with pytest.raises(rummy.RummyError, match=said):
        started(f"rules = 'hula'\n{cell}")


def test_a_scratch_cell_that_sets_rules_keeps_the_first_cells_settings(capsys):
    scratch = "rules = rummy.load_rules('hula', jokers=2)\nfound = 1"
    assert started(FIRST, scratch) == rummy.load_rules("hula", jokers=2, players=5)
    assert "A later cell has changed `rules`" in capsys.readouterr().err
    assert started(FIRST, scratch, FIRST) == rummy.load_rules("hoola", players=5)
    assert capsys.readouterr().err == ""


def test_a_setting_that_is_no_longer_in_force_is_named(capsys):
    assert started(FIRST, "rules = 'hoola'\njokers = 1") == rummy.load_rules("hoola", jokers=1)
    assert "players = 5 is not in force" in capsys.readouterr().err


def test_papermills_parameters_outlast_a_scratch_cell():
    injected = "# Parameters\nace = 'low'"
    assert started(FIRST, injected, "rules = 'hula'") == rummy.load_rules("hula", players=5, ace="low")
    assert started(FIRST, injected, FIRST) == rummy.load_rules("hoola", players=5)
