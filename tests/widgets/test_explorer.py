import rummy


def test_controls_come_from_the_rules_and_move_the_answers(tmp_path):
    explorer = rummy.explore("hula")
    assert (
        list(explorer._rule_controls) == list(explorer.rules.settings())
        and explorer._answers.value.count("53.74%") == 2
    )
    explorer._rule_controls["lone_seven"].value = False
    explorer._bot.value = "hoarder"
    explorer._bot_controls.children[2].value = 1
    assert "14.80%" in explorer._answers.value and "hoarder(give_up=1)" in explorer._answers.value
    explorer._file.value = str(tmp_path / "mine.yml")
    explorer._button.click()
    assert rummy.load_rules(tmp_path / "mine.yml") == rummy.load_rules("hula", lone_seven=False)
    explorer._rule_controls["players"].value, explorer._rule_controls["hand_size"].value = 6, 10
    assert "leaves no stock" in explorer._answers.value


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
