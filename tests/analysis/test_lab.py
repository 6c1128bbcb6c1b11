from dataclasses import replace

import rummy
from rummy.analysis import lab as labs
from rummy.analysis.lab import Lab, one
from rummy.analysis.studies import holding
from rummy.play.batches import Crew

HULA = rummy.load_rules("hula")


def test_results_are_remembered_until_anything_behind_them_changes(tmp_path, monkeypatch):
    played, count = [], labs.count_games
    monkeypatch.setattr(labs, "count_games", lambda *given: played.append(1) or count(*given))
    lab = Lab(100, 1, Crew(), tmp_path)
    assert lab.tally(HULA).score() == lab.tally(HULA).score() and len(played) == 1
    lab.tally(rummy.load_rules(HULA, jokers=1))
    lab.tally(HULA, "counter")
    lab.fresh().tally(HULA)
    replace(lab, games=101).tally(HULA)
    assert len(played) == 5
    monkeypatch.setattr(labs, "engine_fingerprint", lambda: "edited")
    lab.tally(HULA)
    for path in tmp_path.iterdir():
        path.write_bytes(b"damaged")
    assert lab.tally(HULA).games == 100 and len(played) == 7


def test_the_chart_makes_a_bot_that_gains_on_fresh_deals():
    lab = Lab(80_000, 11, Crew())
    cells, bot = holding.chart(lab, HULA)
    assert set(cells[cells.shortest == "1–2"].verdict) <= {"register", "rare"}
    assert one(lab.fresh().changes(HULA, {"": bot}, "_"), measure="against_table").high < 0
