"""Rummy Lab: simulate Hula and Rummikub under any house rules.

The public names are those in ``__all__`` here, in ``rummy.hula``, ``rummy.rummikub``, ``rummy.plots`` and
``rummy.reports``. Every other module is private and may change.
"""

from typing import TYPE_CHECKING

from rummy.core.errors import RummyError, StrategyError
from rummy.core.lazy import lazy_names

if TYPE_CHECKING:
    from rummy.coach.advise import advise
    from rummy.coach.review import review
    from rummy.coach.solve import solve
    from rummy.experiments.challenge import challenge
    from rummy.experiments.compare import compare
    from rummy.experiments.diff import diff
    from rummy.experiments.metadata import combine
    from rummy.experiments.odds import opened_by_turn, opening_odds
    from rummy.experiments.optimise import optimise
    from rummy.experiments.racks import deal_racks, opening_wait
    from rummy.experiments.result_cache import remember
    from rummy.experiments.rule_effects import rule_effects
    from rummy.experiments.rule_search import search_rules
    from rummy.experiments.simulate import simulate
    from rummy.experiments.splits import bands
    from rummy.experiments.sweep import sweep
    from rummy.experiments.tournament import tournament
    from rummy.experiments.train import train
    from rummy.hula.master.choices import master_choices
    from rummy.rules.loading import load_rules
    from rummy.simulation.matches import play_matches
    from rummy.stats.estimate import Estimate
    from rummy.stats.luck import matches_to_tell, variance_shares
    from rummy.stats.ratio import estimate_ratio
    from rummy.storage.runs import load_run
    from rummy.widgets.explorer import explore
    from rummy.widgets.practice import practice
    from rummy.widgets.replays import replay

__version__ = "0.1.0"
__all__ = [
    "Estimate",
    "RummyError",
    "StrategyError",
    "advise",
    "bands",
    "challenge",
    "combine",
    "compare",
    "deal_racks",
    "diff",
    "estimate_ratio",
    "explore",
    "load_rules",
    "load_run",
    "master_choices",
    "matches_to_tell",
    "opened_by_turn",
    "opening_odds",
    "opening_wait",
    "optimise",
    "play_matches",
    "practice",
    "remember",
    "replay",
    "review",
    "rule_effects",
    "search_rules",
    "simulate",
    "solve",
    "sweep",
    "tournament",
    "train",
    "variance_shares",
]

__getattr__, __dir__ = lazy_names(
    __name__,
    __all__,
    {
        "coach.advise": ["advise"],
        "hula.master.choices": ["master_choices"],
        "experiments.challenge": ["challenge"],
        "experiments.optimise": ["optimise"],
        "experiments.compare": ["compare"],
        "experiments.diff": ["diff"],
        "experiments.metadata": ["combine"],
        "experiments.odds": ["opened_by_turn", "opening_odds"],
        "experiments.racks": ["deal_racks", "opening_wait"],
        "experiments.result_cache": ["remember"],
        "coach.review": ["review"],
        "widgets.practice": ["practice"],
        "stats.estimate": ["Estimate"],
        "stats.luck": ["matches_to_tell", "variance_shares"],
        "stats.ratio": ["estimate_ratio"],
        "experiments.rule_search": ["search_rules"],
        "experiments.splits": ["bands"],
        "experiments.sweep": ["sweep"],
        "experiments.tournament": ["tournament"],
        "experiments.train": ["train"],
        "experiments.rule_effects": ["rule_effects"],
        "experiments.simulate": ["simulate"],
        "simulation.matches": ["play_matches"],
        "storage.runs": ["load_run"],
        "rules.loading": ["load_rules"],
        "widgets.explorer": ["explore"],
        "widgets.replays": ["replay"],
        "coach.solve": ["solve"],
    },
    subpackages=["hula", "rummikub", "plots", "reports"],
)
