"""A public function that is given the wrong kind of thing refuses it, and says so in our own words."""

import inspect
from contextlib import suppress
from copy import deepcopy

import numpy as np
import pytest
from matplotlib import pyplot

import rummy
from rummy.reports.running import execution
from tests.helpers import FIXTURES, notebook

JUNK = {
    "negative": -3,
    "words": "x y",
    "path": "~nobody-here/x",
    "tiles": np.array(["B4", "K1"]),
    "list": [None],
    "dict": {"a": 1},
    "object": object(),
    "bytes": b"hula",
    "nested": [[1]],
}
# Any number is true or false, and any text may name a file that is to be written.
FLAG, NEW_FILE = ["negative"], ["words", "path"]
# Each function, sound arguments, and the junk that is legal for a parameter.
CALLS = [
    (rummy.advise, {"hand": "AS 2C 5S 6S 7H 10D QC", "samples": 2}, {"drawn": FLAG}),
    (rummy.advise, {"rack": "R1 R2 R3 B5", "table": "K1 K2 K3", "samples": 2}, {}),
    (rummy.bands, {"column": "score", "starts": [1]}, {"column": ["words", "path"], "starts": ["negative"]}),
    (rummy.challenge, {"field": "steady", "games": 1000}, {}),
    (rummy.compare, {"rules": "hula", "a": "random", "b": "steady", "games": 4}, {"rows": FLAG, "matches": FLAG}),
    (rummy.deal_racks, {"racks": 4}, {}),
    (rummy.diff, {"a": "hula", "b": "hoola", "games": 20}, {"matches": FLAG}),
    (rummy.explore, {}, {}),
    (rummy.load_run, {"file": FIXTURES / "format-1" / "run.parquet"}, {}),
    (rummy.master_choices, {"games": 2}, {}),
    (rummy.opening_odds, {}, {}),
    (rummy.opening_wait, {}, {}),
    (rummy.optimise, {"rules": "hula", "space": {"stop_at": [3, 6]}, "games": 1000}, {"matches": FLAG}),
    (rummy.play_matches, {"matches": 2}, {"by_round": FLAG}),
    (rummy.practice, {}, {}),
    (rummy.replay, {"game": 1}, {}),
    (rummy.review, {"source": FIXTURES / "typed-1" / "round.txt", "samples": 8}, {}),
    (rummy.rule_effects, {"values": {"players": [3]}, "games": 4}, {}),
    (rummy.simulate, {"games": 2}, {"totals": FLAG, "transcripts": NEW_FILE}),
    (rummy.solve, {"rack": "R1 R2 R3"}, {"opening": FLAG}),
    (rummy.sweep, {"rules": "hula", "grid": {"players": [3]}, "games": 4}, {"matches": FLAG}),
    (rummy.tournament, {"rules": "hula", "bots": ["random", "steady"], "games": 4}, {}),
    (rummy.hula.Round, {}, {}),
    (rummy.hula.Charted.holding, {"positions": [1]}, {}),
    (rummy.hula.env, {}, {}),
    (rummy.hula.score_parts, {}, {}),
    (rummy.plots.bars, {"y": "players"}, {"percent": FLAG}),
    (rummy.plots.lines, {"x": "players"}, {"percent": FLAG}),
    (rummy.plots.heatmap, {"rows": "players", "columns": "jokers"}, {"centre": ["negative"], "percent": FLAG}),
    (rummy.plots.tornado, {}, {}),
    (rummy.plots.cards, {"rows": {"a": "AS"}}, {}),
    (rummy.reports.write_reports, {"names": "mine.ipynb"}, {"out": NEW_FILE, "quick": FLAG, "all_reports": FLAG}),
    (rummy.reports.check_reports, {}, {}),
]


def prepare(function):
    """Make the files that a sound call needs, and return those of its arguments that take games to make."""
    if function in (rummy.reports.write_reports, rummy.reports.check_reports):
        notebook("mine.ipynb", parameters="rules = 'hula'\noverrides = {}\ngames = 1\nseed = 1")
        rummy.reports.write_reports("mine.ipynb")
    if function in (rummy.plots.bars, rummy.plots.lines, rummy.plots.heatmap):
        return {"table": rummy.sweep("hula", {"players": [3], "jokers": [0]}, measures=["turns"], games=9)}
    if function is rummy.plots.tornado:
        return {"effects": rummy.rule_effects("hula", {"players": [3]}, games=9)}
    if function is rummy.hula.score_parts:
        return {"games": rummy.simulate(games=2)}
    return {}


@pytest.mark.parametrize(("function", "sound", "legal"), CALLS, ids=[call[0].__name__ for call in CALLS])
def test_junk_is_refused(function, sound, legal, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(execution._Runner, "execute", lambda _, spec: deepcopy(spec.prepared.notebook))
    sound = sound | prepare(function)
    function(**sound)  # or a refusal would prove nothing
    accepted = {}
    for name in inspect.signature(function).parameters:
        for kind, value in JUNK.items():
            if name == "client" and isinstance(value, str):  # that would be an address
                continue
            with suppress(rummy.RummyError):
                function(**sound | {name: value})
                accepted.setdefault(name, []).append(kind)
    pyplot.close("all")
    assert accepted.pop("progress", FLAG) == FLAG
    assert accepted == legal


def test_the_text_false_is_false():
    position = {"rack": "B4", "table": "B1 B2 B3"}
    assert rummy.solve(**position, opening="false") == rummy.solve(**position) != rummy.solve(**position, opening=True)
