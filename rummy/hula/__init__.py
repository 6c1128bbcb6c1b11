"""Hula. The public names are the built-in strategies, to play or to subclass, and what a strategy is shown."""

from typing import TYPE_CHECKING

from rummy.core.lazy import lazy_names

if TYPE_CHECKING:
    from rummy.hula.notation import Card
    from rummy.hula.strategies import Beginner, Charted, Counter, Expert, Hoarder, Random, Steady
    from rummy.hula.view import View

__all__ = ["Beginner", "Card", "Charted", "Counter", "Expert", "Hoarder", "Random", "Steady", "View"]

__getattr__, __dir__ = lazy_names(
    __name__,
    __all__,
    {
        "notation": ["Card"],
        "strategies": ["Beginner", "Charted", "Counter", "Expert", "Hoarder", "Random", "Steady"],
        "view": ["View"],
    },
)
