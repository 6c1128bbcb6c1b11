"""``deal_racks`` and ``opening_wait``: how near Rummikub racks are to opening."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd

from rummy.core.errors import RummyError
from rummy.core.settings import GAMES, SEED, Count
from rummy.experiments.odds import SAMPLE_MICROSECONDS
from rummy.experiments.result_cache import remembered
from rummy.rules.definitions import RummikubRules
from rummy.rules.loading import RulesLike, load_rules
from rummy.rummikub.counting.stuck import can_count, chance_after, count_racks
from rummy.rummikub.odds import ANY_JOKERS, WAIT, WORTH, sample_racks
from rummy.simulation.batches import ExecutionOptions, in_batches
from rummy.simulation.games_table import check_memory
from rummy.stats.estimate import Estimate


def _rummikub_rules(rules: RulesLike, function: str) -> RummikubRules:
    loaded = load_rules(rules)
    if not isinstance(loaded, RummikubRules):
        raise RummyError(f"{function} is for Rummikub. For Hula, opening_odds counts every hand.")
    return loaded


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
    loaded, count, seed = _rummikub_rules(rules, "deal_racks"), GAMES.read("racks", racks), SEED.read("seed", seed)
    check_memory(count // 3, "Deal fewer racks.")
    execution = ExecutionOptions(workers, None, progress)
    batches = in_batches(partial(_deal, loaded, seed), range(count), SAMPLE_MICROSECONDS, execution)
    worth, wait = remembered(["racks", loaded, seed, count], lambda: np.hstack(list(batches))).astype(np.int64)
    return pd.DataFrame({"worth": worth, "wait": wait}).rename_axis("rack")


@dataclass(frozen=True)
class Wait:
    """How many tiles a dealt rack must draw until it can open: counted over all racks if ``exact``, else sampled.

    ``chances[n]`` is the chance that it can open within n draws, up to the longest wait. ``largest`` is the most tiles
    that it can hold without being able to open, or None if every rack opens as dealt. In a sample those are only the
    longest and the largest that were seen.
    """

    chances: list[Estimate]
    mean: Estimate
    largest: int | None
    exact: bool

    def within(self, draws: int) -> Estimate:
        """Return the chance that the rack can open after this many draws, or as dealt for 0."""
        return self.chances[min(Count(0, GAMES.high).read("draws", draws), len(self.chances) - 1)]


def _as_wait(rules: RummikubRules, chances: list[Estimate], mean: Estimate, exact: bool) -> Wait:
    longest = len(chances) - 1
    return Wait(chances, mean, rules.rack_size + longest - 1 if longest else None, exact)


def _counted_wait(rules: RummikubRules, jokers: int | None) -> Wait:
    def exactly(value: Fraction | int) -> Estimate:
        return Estimate(float(value), float(value), float(value), racks)

    _, racks = count_racks(rules, rules.rack_size, jokers)
    chances = [chance_after(rules, jokers, 0)]
    while chances[-1] < 1:
        chances.append(chance_after(rules, jokers, len(chances)))
    mean = sum(1 - chance for chance in chances)
    return _as_wait(rules, [exactly(chance) for chance in chances], exactly(mean), exact=True)


def _sampled_wait(rules: RummikubRules, jokers: int | None, racks: int, seed: int, execution: ExecutionOptions) -> Wait:
    check_memory(racks // 3, "Deal fewer racks.")
    work = partial(sample_racks, rules, rules.rack_size, WAIT, ANY_JOKERS if jokers is None else jokers, seed)
    waits = np.concatenate(list(in_batches(work, range(racks), SAMPLE_MICROSECONDS, execution)))
    chances = [Estimate.share(opened, racks) for opened in np.bincount(waits).cumsum().tolist()]
    mean = Estimate.of(waits, deals=np.arange(racks))
    return _as_wait(rules, chances, replace(mean, low=max(mean.low, 0.0)), exact=False)


def opening_wait(
    rules: RulesLike = "rummikub",
    jokers_held: int | None = None,
    *,
    racks: float = 100_000,
    seed: int = 1,
    workers: int | None = None,
    progress: bool = True,
) -> Wait:
    """Return how many tiles a Rummikub player must draw until the rack can open. It is exact where ``opening_odds`` is.

    Args:
        rules: Rummikub rules, as ``load_rules`` takes them.
        jokers_held: The number of jokers that the rack is dealt; by default, any. It may draw the others.
        racks: The number of racks to sample, where they cannot all be counted.
        seed: The same seed gives the same sample.
        workers: The number of threads; by default, one for each core.
        progress: Whether to show a progress bar.

    Returns:
        The ``mean`` number of draws, the chance to open ``within(draws)``, the size of the ``largest`` rack that cannot
        open, and whether these are ``exact``.

    Raises:
        RummyError: The rules are not Rummikub's, or a number is out of range.

    >>> wait = opening_wait("rummikub")
    >>> f"{wait.within(0):%}, {wait.mean}, {wait.largest}"
    '49.76%, 2.49, 59'
    """
    loaded, count, seed = _rummikub_rules(rules, "opening_wait"), GAMES.read("racks", racks), SEED.read("seed", seed)
    jokers = None if jokers_held is None else Count(0, loaded.jokers).read("jokers_held", jokers_held)
    if not loaded.jokers:  # "no joker" and "any" are then one question, and should get one sample
        jokers = None
    execution = ExecutionOptions(workers, None, progress)
    if can_count(loaded):
        return remembered(["wait", loaded, jokers], partial(_counted_wait, loaded, jokers))
    sample = partial(_sampled_wait, loaded, jokers, count, seed, execution)
    return remembered(["wait", loaded, jokers, count, seed], sample)
