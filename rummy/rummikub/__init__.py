"""Rummikub. The public names are the built-in strategies, to play or to subclass, and what a strategy is shown."""

from typing import TYPE_CHECKING

from rummy.core.lazy import lazy_names

if TYPE_CHECKING:
    from rummy.rummikub.bots.strategies import Beginner, Fallible, Master, Random, Rearranger, Steady
    from rummy.rummikub.bots.tactician import Tactician
    from rummy.rummikub.bots.view import Move, View
    from rummy.rummikub.text.notation import Tile

__all__ = ["Beginner", "Fallible", "Master", "Move", "Random", "Rearranger", "Steady", "Tactician", "Tile", "View"]

__getattr__, __dir__ = lazy_names(
    __name__,
    __all__,
    {
        "text.notation": ["Tile"],
        "bots.strategies": ["Beginner", "Fallible", "Master", "Random", "Rearranger", "Steady"],
        "bots.tactician": ["Tactician"],
        "bots.view": ["Move", "View"],
    },
)
