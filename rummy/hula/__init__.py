"""Hula's public names: the built-in strategies, the ``View`` that they see, ``Round``, ``env`` and ``score_parts``."""

from typing import TYPE_CHECKING

from rummy.core.lazy import lazy_names

if TYPE_CHECKING:
    from rummy.hula.bots.strategies import Beginner, Charted, Counter, Expert, Hoarder, Random, Steady
    from rummy.hula.master.strategy import Master
    from rummy.hula.rounds.environment import env
    from rummy.hula.rounds.round import Round
    from rummy.hula.rounds.view import View
    from rummy.hula.score_breakdown import score_parts
    from rummy.hula.strategy_card.card import StrategyCard
    from rummy.hula.strategy_card.fitting import fit_card
    from rummy.hula.text.legality import Move
    from rummy.hula.text.notation import Card

__all__ = [
    "Beginner",
    "Card",
    "Charted",
    "Counter",
    "Expert",
    "Hoarder",
    "Master",
    "Move",
    "Random",
    "Round",
    "Steady",
    "StrategyCard",
    "View",
    "env",
    "fit_card",
    "score_parts",
]

__getattr__, __dir__ = lazy_names(
    __name__,
    __all__,
    {
        "rounds.environment": ["env"],
        "rounds.round": ["Round"],
        "text.legality": ["Move"],
        "text.notation": ["Card"],
        "bots.strategies": ["Beginner", "Charted", "Counter", "Expert", "Hoarder", "Random", "Steady"],
        "master.strategy": ["Master"],
        "score_breakdown": ["score_parts"],
        "strategy_card.card": ["StrategyCard"],
        "strategy_card.fitting": ["fit_card"],
        "rounds.view": ["View"],
    },
)
