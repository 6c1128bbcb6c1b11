"""Small things that many tests need."""

import os
import random
import shutil
from pathlib import Path

import nbformat
import pytest

from rummy import RummyError, load_rules
from rummy.core.settings import Choice, Switch
from rummy.rules.definitions import MATCH_KEYS
from rummy.simulation.lineup import Lineup
from rummy.storage.transcripts import record_games

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
BROWSER = os.environ.get("RUMMY_BROWSER") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None
)
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_USUAL = {
    "stop_below": 40,
    "low_hand": 35,
    "high_hand": 100,
    "turn_seconds": 60,
    "penalty_tiles": 6,
    "opening_points": 60,
}


def slow(*values):
    """One case of a parametrised test that only the slow tier runs."""
    return pytest.param(*values, marks=pytest.mark.slow)


def seeds(count, quick):
    """So many seeds to parametrise a test with, of which the quick tier runs the first few."""
    return [*range(quick), *map(slow, range(quick, count))]


def transcripts(rules, bots, games, seed=1):
    return record_games(Lineup.of(rules, bots, seed), range(games))[0]


def random_rules(game, seed):
    chance = random.Random(f"{game}{seed}")
    while True:
        values = {}
        for key, setting in load_rules(game).settings().items():
            if isinstance(setting.kind, Switch | Choice):
                values[key] = chance.choice(getattr(setting.kind, "options", [True, False]))
            elif key == "score_cap":
                values[key] = chance.choice([0, 0, 0, 30, 100])
            else:
                low = 60 if key == "high_hand" else setting.kind.low
                high = 4 if key.endswith("multiplier") else _USUAL.get(key, min(setting.kind.high, 20))
                values[key] = chance.randint(low, high)
        try:
            return load_rules(game, **values)
        except RummyError:  # no stock left, or nothing for a thrower to pay
            continue


def round_keys(game):
    """The keys that affect a single round."""
    return [key for key in load_rules(game).settings() if key not in MATCH_KEYS]


def other_values(rules, key):
    """Legal values of one key but the present one: every option, or numbers near it and at its lower end."""
    kind, now = rules.settings()[key].kind, getattr(rules, key)
    values = getattr(kind, "options", [True, False]) if isinstance(kind, Switch | Choice) else [now + 1, kind.low]
    return [value for value in values if value != now and rules.allows(**{key: value})]


def notebook(path, *sources, parameters=None):
    cells = [nbformat.v4.new_markdown_cell("# Mine"), *map(nbformat.v4.new_code_cell, sources)]
    if parameters:
        cells.insert(1, nbformat.v4.new_code_cell(parameters, metadata={"tags": ["parameters"]}))
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def strategy_folder(folder, wait, late=""):
    """A strategy that takes its setting from a file beside it, on import or in play by the line ``late``."""
    folder.mkdir(exist_ok=True)
    (folder / "params.py").write_text(f"import functools\n@functools.cache\ndef wait():\n  return {wait}\n")
    (folder / "mine.py").write_text(
        "import params\n" * (not late)
        + "from rummy.hula import Steady\nclass Mine(Steady):\n  extra: int = 0\n"
        + "  def should_register(self, view) -> bool:\n"
        + f"    {late}\n"
        + "    return view.turn > params.wait() + self.extra\n"
    )
    return f"{folder / 'mine.py'}:Mine"
