"""The cache of results on disk. A result is kept under a hash of all that decides it, or else it is not kept."""

import hashlib
import json
import os
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numpy as np

from rummy.core.files import cache_folder, engine_fingerprint, prune, replacing
from rummy.core.settings import is_on
from rummy.rules.definitions import Rules
from rummy.simulation.lineup import Lineup

T = TypeVar("T")
_on = False


def remember(on: bool = True) -> None:
    """From now on, keep the results of experiments, such as ``sweep``, ``compare`` and ``optimise``, on disk.

    The same question then answers at once, in any later run too. ``rummy report`` turns this on for every notebook.
    A question that involves a function or a strategy of your own is always played again.

    Args:
        on: False turns it off again. What was kept stays on disk.

    >>> remember()
    >>> rummy.compare("hula", "random", "steady", games=10) == rummy.compare("hula", "random", "steady", games=10)
    True
    >>> remember(False)
    """
    global _on
    _on = is_on("on", on)


def _as_json(thing: Any) -> Any:
    """Describe a part of a question. The user's own code may depend on anything, and raises ``TypeError``."""
    if isinstance(thing, Rules):
        return thing.to_dict()
    if isinstance(thing, Lineup) and not any(player.is_custom for player in thing.players):
        return [thing.rules, thing.labels, thing.identities, thing.seed]
    if isinstance(thing, partial):
        return [thing.func, thing.args, thing.keywords]
    if isinstance(thing, FunctionType) and "<" not in thing.__qualname__:  # no lambda, and no closure
        if (module := thing.__globals__.get("__name__", "")).startswith("rummy."):
            return {module: thing.__qualname__}
    raise TypeError


@cache
def _prune_once(folder: Path) -> None:
    prune(folder, "[0-9a-f]" * 32)


def remembered(question: Any, work: Callable[[], T], always: bool = False) -> T:
    """Return ``work()``, from the cache if possible. It must depend on the question and on this package alone.

    With ``always``, the cache is used even if ``remember`` is off.
    """
    if not (_on or always):
        return work()
    import pandas as pd

    try:
        versions = [engine_fingerprint(), sys.version, np.__version__, pd.__version__]
        described = json.dumps([versions, question], default=_as_json)
    except TypeError:
        return work()
    folder = Path(os.environ.get("RUMMY_RESULTS_DIR") or cache_folder() / "results")
    path = folder / hashlib.sha256(described.encode()).hexdigest()[:32]
    with suppress(Exception):  # whatever is wrong with the file, playing again is right
        stored = pickle.loads(zlib.decompress(path.read_bytes()))
        with suppress(OSError):
            os.utime(path)  # what is used is not pruned
        return stored
    result = work()
    with suppress(OSError, pickle.PicklingError):
        folder.mkdir(parents=True, exist_ok=True)
        _prune_once(folder)
        with replacing(path) as scratch:
            scratch.write_bytes(zlib.compress(pickle.dumps(result), 1))
    return result
