import re

import rummy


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
    explorer._button.click()
    assert "already exists" in explorer._message.value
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
