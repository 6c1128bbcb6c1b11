"""Plots of estimates, cards and tiles. Each function draws on ``ax`` or on a new figure, and returns the axes."""

from typing import TYPE_CHECKING

from rummy.core.lazy import lazy_names

if TYPE_CHECKING:
    from rummy.plots.effects import tornado
    from rummy.plots.grids import heatmap
    from rummy.plots.pieces import cards, tiles
    from rummy.plots.series import bars, lines

__all__ = ["bars", "cards", "heatmap", "lines", "tiles", "tornado"]

__getattr__, __dir__ = lazy_names(
    __name__,
    __all__,
    {"effects": ["tornado"], "grids": ["heatmap"], "pieces": ["cards", "tiles"], "series": ["bars", "lines"]},
)
