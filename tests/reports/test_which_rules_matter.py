"""The report on which rules matter, through Papermill."""

import pandas as pd
import pytest

import rummy


@pytest.mark.slow
def test_a_small_report_states_the_numbers_of_its_rules(tmp_path):
    (folder,) = rummy.reports.write_reports(
        "which-rules-matter", rules="hula", overrides={"players": 5}, games=4000, out=tmp_path
    )
    page = (folder / "README.md").read_text(encoding="utf-8")
    games = rummy.simulate(rummy.load_rules("hula", players=5), "steady", games=100).query("seat == 0")
    share = rummy.Estimate.share((games.ending == "exhausted").sum(), 100)
    assert share.value > 0 and f"The stock runs out in {share:about%} of rounds" in page
    assert "you play without jokers:** a joker counting 15 (joker_points) †;" in page and "Rummikub" not in page
    effects = pd.read_csv(folder / "effects.csv")
    assert list(effects)[:7] == ["game", "question", "key", "setting", "value", "low", "high"]
    assert set(effects.question) == {"opening", "exhaustion", "hoarding"}
