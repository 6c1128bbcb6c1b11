"""``deal_racks``: a table of Rummikub racks, with what each can open with."""

from functools import partial

import numpy as np
import pandas as pd

from rummy.core.errors import RummyError
from rummy.core.settings import GAMES, SEED
from rummy.experiments.odds import SAMPLE_MICROSECONDS
from rummy.experiments.result_cache import remembered
from rummy.rules.definitions import RummikubRules
from rummy.rules.loading import RulesLike, load_rules
from rummy.rummikub.odds import ANY_JOKERS, WAIT, WORTH, sample_racks
from rummy.simulation.batches import ExecutionOptions, in_batches
from rummy.simulation.games_table import check_memory


def _deal(rules: RummikubRules, seed: int, numbers: range) -> np.ndarray:
    answers = [sample_racks(rules, rules.rack_size, question, ANY_JOKERS, seed, numbers) for question in (WORTH, WAIT)]
    return np.array(answers, np.int16)


def deal_racks(
    rules: RulesLike = "rummikub",
    racks: float = 100_000,
    seed: int = 1,
    *,
    workers: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Deal Rummikub racks, and measure how near each is to opening.

    Args:
        rules: Rummikub rules, as ``load_rules`` takes them.
        racks: The number of racks. Rack n is the one that seat 0 is dealt in game n.
        seed: The same seed gives the same racks.
        workers: The number of threads; by default, one for each core.
        progress: Whether to show a progress bar.

    Returns:
        A row for each rack, with the ``worth`` of its best opening and its ``wait`` in draws until it can open. A rack
        that can never open waits for the whole pool.

    Raises:
        RummyError: The rules are not Rummikub's, or a number is out of range.

    >>> deal_racks(racks=5).shape
    (5, 2)
    """
    loaded, count, seed = load_rules(rules), GAMES.read("racks", racks), SEED.read("seed", seed)
    if not isinstance(loaded, RummikubRules):
        raise RummyError("deal_racks is for Rummikub. For Hula, opening_odds counts every hand.")
    check_memory(count // 3, "Deal fewer racks.")
    execution = ExecutionOptions(workers, None, progress)
    batches = in_batches(partial(_deal, loaded, seed), range(count), SAMPLE_MICROSECONDS, execution)
    worth, wait = remembered(["racks", loaded, seed, count], lambda: np.hstack(list(batches))).astype(np.int64)
    return pd.DataFrame({"worth": worth, "wait": wait}).rename_axis("rack")
