"""Hula's public names: the built-in strategies, the ``View`` that they see, ``Round``, ``env`` and ``score_parts``."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
