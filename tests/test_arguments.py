"""A public function that is given the wrong kind of thing says so in our own words."""

import inspect
from contextlib import suppress

import numpy as np
import pytest
from matplotlib import pyplot

import rummy
from tests.helpers import FIXTURES

WRONG = [-3, "x y", "~nobody-here/x", np.array(["B4", "K1"]), [None], {"a": 1}, object(), b"hula", [[1]]]
CALLS = [
    (rummy.advise, {"hand": "AS 2C 5S 6S 7H 10D QC", "samples": 2}),
    (rummy.advise, {"rack": "R1 R2 R3 B5", "samples": 2}),
    (rummy.compare, {"rules": "hula", "a": "random", "b": "steady", "games": 4}),
    (rummy.deal_racks, {"racks": 4}),
    (rummy.diff, {"a": "hula", "b": "hoola", "games": 20}),
    (rummy.explore, {}),
    (rummy.load_run, {"file": FIXTURES / "format-1" / "run.parquet"}),
    (rummy.master_choices, {"games": 2}),
    (rummy.opening_odds, {}),
    (rummy.play_matches, {"matches": 2}),
    (rummy.practice, {}),
    (rummy.replay, {"game": 1}),
    (rummy.review, {"source": FIXTURES / "typed-1" / "round.txt", "samples": 8}),
    (rummy.simulate, {"games": 2}),
    (rummy.solve, {"rack": "R1 R2 R3"}),
    (rummy.sweep, {"rules": "hula", "grid": {"players": [3]}, "games": 4}),
    (rummy.tournament, {"rules": "hula", "bots": ["random", "steady"], "games": 4}),
    (rummy.hula.Round, {}),
    (rummy.hula.Charted.holding, {}),
    (rummy.hula.env, {}),
    (rummy.hula.score_parts, {}),
    (rummy.plots.bars, {"y": "players"}),
    (rummy.plots.lines, {"x": "players"}),
    (rummy.plots.heatmap, {"rows": "players", "columns": "jokers"}),
    (rummy.plots.cards, {"rows": {"a": "AS"}}),
    (rummy.reports.write_reports, {"names": "missing.ipynb"}),
    (rummy.reports.check_reports, {}),
]


@pytest.mark.parametrize(("function", "sound"), CALLS, ids=[function.__name__ for function, _ in CALLS])
def test_no_raw_error(function, sound, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parameters = inspect.signature(function).parameters
    if function.__module__.startswith("rummy.plots") and "table" in parameters:
        sound = sound | {"table": rummy.sweep("hula", {"players": [3], "jokers": [0]}, measures=["turns"], games=9)}
    for name in parameters:
        accepted = []
        for value in WRONG:
            if name != "client" or not isinstance(value, str):  # that would be an address
                with suppress(rummy.RummyError):
                    function(**sound | {name: value})
                    accepted.append(value)
        assert all(isinstance(value, int | str) for value in accepted), (
            name
        )  # a number may be a flag, and a text a file
    pyplot.close("all")


def test_the_text_false_is_false():
    position = {"rack": "B4", "table": "B1 B2 B3"}
    assert rummy.solve(**position, opening="false") == rummy.solve(**position) != rummy.solve(**position, opening=True)
