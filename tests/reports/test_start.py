"""``start`` finds the rules in force in the mapping that it is given."""

import io
import warnings
from types import SimpleNamespace

import matplotlib as mpl
import pytest
from matplotlib.figure import Figure

import rummy
from rummy.reports.page import prose
from rummy.stats.estimate import SHAKY, SmallSampleWarning

BOTH = ("hula", "rummikub")


@pytest.fixture
def said(monkeypatch):
    paragraphs = []
    monkeypatch.setattr(prose, "display", lambda data, **_: paragraphs.append(data["text/markdown"]))
    monkeypatch.setattr("rummy.reports.page.start.master_warning", lambda _: None)
    return paragraphs


def started(cell, games=("hula",)):
    names = {}
    exec(cell, names)
    try:
        return rummy.reports.start(names, *games)
    finally:
        rummy.remember(False)


def test_the_rules_come_from_the_mapping_and_never_from_the_history(said, capsys):
    history = ["", "rules = 'hula'\njokers = 2", "ace = 'low'"]
    found = started(f"In = {history}\nrules = 'hoola'\nace = 'low'\njokers = None\nhand_sizes = [5, 7]")
    assert found == rummy.load_rules("hoola", ace="low")
    assert said == ["*Rules: hoola (ace=low).*"] and capsys.readouterr().err == ""
    assert started("rules = 'both'\ncopies = 3", games=BOTH)[1].copies == 3


@pytest.mark.parametrize(("cell", "said"), [("copies = 3", "'copies'"), ("rules = 'rummikub'", "of hula")])
def test_a_wrong_parameter_fails_by_name(cell, said):
    with pytest.raises(rummy.RummyError, match=said):
        started(f"rules = 'hula'\n{cell}")


def test_a_setting_reaches_the_other_game_of_a_notebook(said):
    assert [rules.players for rules in started("rules = 'hula'\nplayers = 5", games=BOTH)] == [5, 5]
    assert "hula (players=5), rummikub (players=5)." in said[0]


def test_the_page_says_that_a_rule_file_is_for_one_game(said, tmp_path):
    (tmp_path / "ours.yml").write_text("extends: hula\nplayers: 5\n")
    assert [rules.players for rules in started(f"rules = {str(tmp_path / 'ours.yml')!r}", games=BOTH)] == [5, 4]
    assert "ours (players=5), rummikub." in said[0] and "Rummikub starts from its defaults, and has 4" in said[0]


def test_the_page_says_which_setting_a_game_cannot_take(said):
    assert [rules.stakes for rules in started("rules = 'both'\nstakes = 'places'", games=BOTH)] == ["places", "scores"]
    assert "Rummikub cannot take stakes=places, and is played with stakes=scores." in said[0]
    with pytest.raises(rummy.RummyError, match=r"In Hula, .*0 to 2.* In Rummikub, .*0 to 4"):
        started("rules = 'both'\njokers = 5", games=BOTH)


def test_a_users_own_figure_can_show_korean():
    with mpl.rc_context({"font.family": "serif"}), warnings.catch_warnings(action="error"):
        started("rules = 'hula'")
        figure = Figure()
        figure.subplots().set_title("훌라 승률")
        figure.savefig(io.BytesIO())  # it would warn of each missing glyph
        assert mpl.rcParams["font.family"][0] == "serif"


def test_a_small_sample_is_a_sentence_once_in_each_cell(said, monkeypatch):
    shell, others = SimpleNamespace(execution_count=1), []
    monkeypatch.setattr(prose, "get_ipython", lambda: shell)
    with warnings.catch_warnings():
        warnings.resetwarnings()
        warnings.showwarning = lambda message, *_: others.append(str(message))
        started("rules = 'hula'")
        for shell.execution_count in 2, 2, 3:
            warnings.warn("Play more games.", SmallSampleWarning, stacklevel=1)
        warnings.warn("Another matter.", stacklevel=1)
    assert said[1:] == [f"*{SHAKY}*"] * 2 and others == ["Another matter."]


def test_a_number_with_a_comma_is_refused_and_a_misspelt_rule_is_named(said, capsys):
    with pytest.raises(rummy.RummyError, match="games has a comma"):
        started("games = 4,000")
    assert started("jokres = 1").jokers == 0 and "Did you mean jokers?" in capsys.readouterr().err
