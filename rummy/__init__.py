"""Rummy Lab: simulate Hula and Rummikub under any house rules.

The public names are those in ``__init__.pyi`` here, and in ``rummy.hula``, ``rummy.rummikub``, ``rummy.plots`` and
``rummy.reports``. Every other module is private and may change.
"""

import lazy_loader

__version__ = "0.2.0"

# Each name is imported on first use, so that ``import rummy`` and ``rummy --help`` stay instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
