"""Rummy Lab: simulate Hula and Rummikub under any house rules.

The public names are those in ``__all__`` here, in ``rummy.hula``, ``rummy.rummikub``, ``rummy.plots`` and
``rummy.reports``. Every other module is private and may change.
"""

from typing import TYPE_CHECKING

from rummy.core import console as _console
from rummy.core.errors import RummyError, StrategyError
from rummy.core.lazy import lazy_names

if TYPE_CHECKING:
    from rummy.analysis.advice import advise
    from rummy.analysis.choices import master_choices
    from rummy.analysis.comparison import compare
    from rummy.analysis.difference import diff
    from rummy.analysis.memory import remember
    from rummy.analysis.odds import deal_racks, opening_odds
    from rummy.analysis.reviews import review
    from rummy.analysis.solutions import solve
    from rummy.analysis.sweeps import sweep
    from rummy.analysis.tournaments import tournament
    from rummy.analysis.training import train
    from rummy.play.games import simulate
    from rummy.play.matches import play_matches
    from rummy.play.runs import load_run
    from rummy.rules.loading import load_rules
    from rummy.stats.estimate import Estimate
    from rummy.widgets.explorer import explore
    from rummy.widgets.practice import practice
    from rummy.widgets.replays import replay

_console.print_plainly()

__version__ = "0.1.0"
__all__ = [
    "Estimate",
    "RummyError",
    "StrategyError",
    "advise",
    "compare",
    "deal_racks",
    "diff",
    "explore",
    "load_rules",
    "load_run",
    "master_choices",
    "opening_odds",
    "play_matches",
    "practice",
    "remember",
    "replay",
    "review",
    "simulate",
    "solve",
    "sweep",
    "tournament",
    "train",
]

__getattr__, __dir__ = lazy_names(
    __name__,
    __all__,
    {
        "analysis.advice": ["advise"],
        "analysis.choices": ["master_choices"],
        "analysis.comparison": ["compare"],
        "analysis.difference": ["diff"],
        "analysis.odds": ["deal_racks", "opening_odds"],
        "analysis.memory": ["remember"],
        "analysis.reviews": ["review"],
        "widgets.practice": ["practice"],
        "stats.estimate": ["Estimate"],
        "analysis.sweeps": ["sweep"],
        "analysis.tournaments": ["tournament"],
        "analysis.training": ["train"],
        "play.games": ["simulate"],
        "play.matches": ["play_matches"],
        "play.runs": ["load_run"],
        "rules.loading": ["load_rules"],
        "widgets.explorer": ["explore"],
        "widgets.replays": ["replay"],
        "analysis.solutions": ["solve"],
    },
    subpackages=["hula", "rummikub", "plots", "reports"],
)
