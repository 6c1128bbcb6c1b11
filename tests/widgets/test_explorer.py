import re
from importlib import import_module

import pytest

import rummy


def shown(explorer):
    """Return, for each question on the screen, the number under your rules and under the default ones."""
    rows = re.findall(r"<tr><td[^>]*>(.*?)</td>(.*?)</tr>", explorer._answers.value.replace("−", "-"))
    return {question: [*map(float, re.findall(r"<td[^>]*>([-+\d.]+)", cells))] for question, cells in rows}


def test_controls_come_from_the_rules_and_move_the_answers(tmp_path):
    explorer = rummy.explore("hula")
    assert explorer._rule_controls.keys() == explorer.rules.settings().keys()
    assert explorer._answers.value.count("53.74%") == 2
    explorer._rule_controls["lone_seven"].value = False
    explorer._bot.value = "hoarder"
    explorer._bot_controls["give_up"].value = "1"
    assert "14.80%" in explorer._answers.value and "hoarder(give_up=1)" in explorer._answers.value
    explorer._file.value = str(tmp_path / "hula")
    explorer._button.click()
    assert "hula.yml" in explorer._message.value
    assert rummy.load_rules(tmp_path / "hula.yml") == rummy.load_rules("hula", lone_seven=False)
    explorer._rule_controls["players"].value = "9"
    assert "from 2 to 6, not 9" in explorer._answers.value and explorer._message.value == ""
    explorer._rule_controls["players"].value, explorer._rule_controls["hand_size"].value = "6", "10"
    assert "leaves no stock" in explorer._answers.value


def test_more_games_the_other_game_and_the_direction_of_a_loss():
    explorer = rummy.explore("hula")
    bars = re.findall(r"([−+])[^<]*<small.*?margin-left:(\d+)%;width:(\d+)%", explorer._answers.value)
    assert bars == [("−", "0", "50")] * 2  # it ends at the middle
    assert explorer._answers.value.count("width:53.7%") == 2
    explorer._more.click()
    assert "n = 160,000" in explorer._answers.value
    explorer._preset.value = "rummikub-six"
    assert explorer.rules == rummy.load_rules("rummikub-six") and "The game blocks" in explorer._answers.value


def test_names_stay_text():
    sly = type("Sly", (rummy.hula.Steady,), {"name": "<img src=x> $\\oops$"})
    ranking = rummy.tournament("hula", [sly, "random"], games=20)
    pages = (
        rummy.replay("hula", 0, bots=sly)._html(1),
        ranking._repr_html_(),
        rummy.explore({"game": "hula", "name": sly.name})._answers.value,
    )
    assert all("<img" not in page and "&lt;img" in page for page in pages)
    assert ranking.plot()._repr_png_().startswith(b"\x89PNG")


def test_the_gain_is_the_chosen_bots_or_says_whose_it_is():
    rules = rummy.load_rules("rummikub", players=3, jokers=4, stakes="win")
    explorer = rummy.explore(rules)
    question = "Your gain from holding jokers until going out"
    explorer._bot.value = "beginner"
    assert shown(explorer)[question][0] == pytest.approx(0.118, abs=0.025)  # steady's is 0.07, and 0 at this table
    assert "that of beginner(hold_jokers" in explorer._answers.value
    explorer = rummy.explore("hula")
    explorer._bot.value = "beginner"
    assert "Your gain" not in explorer._answers.value and "A steady player's gain" in explorer._answers.value


def test_each_match_key_shows_what_it_does():
    explorer = rummy.explore({"extends": "hula", "stakes": "win"})
    controls = explorer._rule_controls
    assert "Rounds in a match" not in shown(explorer)
    controls["starter"].value = "next"
    yours, usual = shown(explorer)["Rounds that the match's winner started"]
    assert yours == 25 < usual
    shared = shown(explorer)["The match ends in a shared win"][0]
    controls["match_tie"].value = "points"
    assert shown(explorer)["The match ends in a shared win"][0] < 2 < 20 < shared
    controls["match_rounds"].value = "9"
    assert shown(explorer)["Rounds in a match"] == [9, 4]
    controls["match_limit"].value = "100"
    assert 1 < shown(explorer)["Rounds in a match"][0] < 6
    explorer._matches.value = False
    assert "The stock runs out" in shown(explorer)
    assert "Rounds in a match" in shown(rummy.explore({"extends": "hula", "starter": "loser"}))


def test_a_saved_file_has_its_own_name_and_only_its_own_copy_is_no_failure(tmp_path):
    explorer, file = rummy.explore({"extends": "hoola", "name": "Friday night"}), tmp_path / "sunday.yml"
    explorer._file.value = str(file)
    for _ in range(2):
        explorer._button.click()
        assert f"Saved {file}" in explorer._message.value
    assert rummy.load_rules(file).name == "sunday" and rummy.load_rules(file) == rummy.load_rules("hoola")
    file.write_text("extends: hula")
    explorer._button.click()
    assert "already exists" in explorer._message.value and file.read_text() == "extends: hula"


def test_an_interrupt_leaves_no_old_figures_and_the_explorer_goes_on(monkeypatch):
    explorer = rummy.explore("hula")

    def interrupted(*_, **__):
        assert "step 2 of 6" in explorer._progress.value and "opacity" in explorer._answers.value
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(import_module("rummy.experiments.diff"), "sweep", interrupted)
        explorer._rule_controls["players"].value = "2"
    assert "Interrupted" in explorer._answers.value and not shown(explorer) and not explorer._progress.value
    assert explorer._more.description == "Play again" and not explorer._more.disabled
    explorer._more.click()
    assert "players=2" in explorer._answers.value and "n = 40,000" in explorer._answers.value
    before = explorer._answers.value
    monkeypatch.setattr(import_module("rummy.experiments.diff"), "sweep", interrupted)
    explorer._more.click()
    assert explorer._answers.value == before  # the rules are the same, so the smaller sample still holds
