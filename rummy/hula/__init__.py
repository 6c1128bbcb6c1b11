"""Hula. The public names are the built-in strategies, to play or to subclass, what a strategy is shown, a round to play
step by step, and ``score_parts``.
"""

from typing import TYPE_CHECKING

from rummy.core.lazy import lazy_names

if TYPE_CHECKING:
    from rummy.hula.environment import env
    from rummy.hula.notation import Card
    from rummy.hula.penalties import score_parts
    from rummy.hula.rounds import Round
    from rummy.hula.steps import Move
    from rummy.hula.strategies import Beginner, Charted, Counter, Expert, Hoarder, Master, Random, Steady
    from rummy.hula.view import View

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
    "View",
    "env",
    "score_parts",
]

__getattr__, __dir__ = lazy_names(
    __name__,
    __all__,
    {
        "environment": ["env"],
        "rounds": ["Round"],
        "steps": ["Move"],
        "notation": ["Card"],
        "strategies": ["Beginner", "Charted", "Counter", "Expert", "Hoarder", "Master", "Random", "Steady"],
        "penalties": ["score_parts"],
        "view": ["View"],
    },
)
