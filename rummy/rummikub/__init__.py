"""Rummikub. The public names are the built-in strategies, to play or to subclass, and what a strategy is shown."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
