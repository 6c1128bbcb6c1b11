"""What a deal can open with: exact for Hula, sampled for Rummikub."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from rummy.analysis.memory import remembered
from rummy.core.errors import RummyError
from rummy.core.values import GAMES, SEED, Choice, Count
from rummy.play.batches import Crew, in_batches
from rummy.play.rows import check_memory
from rummy.rules.definitions import HulaRules, RummikubRules
from rummy.rules.loading import RulesLike, load_rules
from rummy.stats.estimate import Estimate

if TYPE_CHECKING:
    import pandas as pd

_RACK_MICROSECONDS = 5


@dataclass(frozen=True)
class Odds:
    """``favourable`` of ``total`` hands hold an opening: all hands if ``exact``, else a sample, with a 95% interval."""

    probability: float
    low: float
    high: float
    exact: bool
    favourable: int
    total: int
    cards: int

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.probability, self.low, self.high, self.total)


def _count_opening(rules: RummikubRules, size: int, jokers: int, seed: int, numbers: range) -> int:
    from rummy.rummikub.odds import OPENS, sample_racks

    return int(sample_racks(rules, size, OPENS, jokers, seed, numbers).sum())


def _sampled(rules: RummikubRules, cards: int | None, jokers: int | None, samples: int, seed: int, crew: Crew) -> Odds:
    from rummy.rummikub.odds import ANY_JOKERS

    held = ANY_JOKERS if jokers is None else Count(0, rules.jokers).read("jokers_held", jokers)
    sizes = Count(max(held, 0), 52 * rules.copies + (rules.jokers if jokers is None else held))
    asked = rules, sizes.read("cards", rules.rack_size if cards is None else cards), held, seed
    batches = in_batches(partial(_count_opening, *asked), range(samples), _RACK_MICROSECONDS, crew)
    favourable = remembered(["opens", asked, samples], lambda: sum(batches))
    found = Estimate.share(favourable, samples)
    return Odds(found.value, found.low, found.high, False, favourable, samples, asked[1])


def opening_odds(
    rules: RulesLike = "hula",
    cards: int | None = None,
    *,
    melds: Iterable[str] | str | None = None,
    jokers_held: int | None = None,
    samples: float = 1_000_000,
    seed: int = 1,
    workers: int | None = None,
    progress: bool = True,
) -> Odds:
    """The chance that so many cards or tiles (by default, the deal) hold an opening meld.

    In Hula, ``melds`` counts only some of ``"run"``, ``"set"`` and ``"lone_seven"``. In Rummikub, ``jokers_held``
    deals every rack that many jokers.

    >>> opening_odds("hula").favourable
    71889880
    """
    loaded, count, seed = load_rules(rules), GAMES.read("samples", samples), SEED.read("seed", seed)
    if (jokers_held if isinstance(loaded, HulaRules) else melds) is not None:
        raise RummyError("melds is for Hula, and jokers_held for Rummikub. Leave out the other game's.")
    if isinstance(loaded, RummikubRules):
        return _sampled(loaded, cards, jokers_held, count, seed, Crew(workers, None, progress))
    from rummy.hula.odds import KINDS, count_openings

    assert isinstance(loaded, HulaRules)
    named = KINDS if melds is None else [melds] if isinstance(melds, str) else melds
    size = Count(0, 52 + loaded.jokers).read("cards", loaded.hand_size if cards is None else cards)
    favourable, total = count_openings(loaded, size, tuple(Choice(KINDS).read("melds", kind) for kind in named))
    return Odds(*(favourable / total,) * 3, True, favourable, total, size)


def _deal(rules: RummikubRules, seed: int, numbers: range) -> np.ndarray:
    from rummy.rummikub.odds import ANY_JOKERS, WAIT, WORTH, sample_racks

    answers = [sample_racks(rules, rules.rack_size, question, ANY_JOKERS, seed, numbers) for question in (WORTH, WAIT)]
    return np.array(answers, np.int16)


def deal_racks(
    rules: RulesLike = "rummikub",
    racks: float = 100_000,
    seed: int = 1,
    *,
    workers: int | None = None,
    progress: bool = True,
) -> "pd.DataFrame":
    """Deal Rummikub racks, one a row: the ``worth`` of its best opening, and its ``wait`` in draws until it can open.

    Rack n is the one that seat 0 is dealt in game n. One that can never open waits for the whole pool.

    >>> deal_racks(racks=5).shape
    (5, 2)
    """
    import pandas as pd

    loaded, count, seed = load_rules(rules), GAMES.read("racks", racks), SEED.read("seed", seed)
    if not isinstance(loaded, RummikubRules):
        raise RummyError("deal_racks is for Rummikub. For Hula, opening_odds counts every hand.")
    check_memory(count // 3, "Deal fewer racks.")
    crew = Crew(workers, None, progress)
    batches = in_batches(partial(_deal, loaded, seed), range(count), _RACK_MICROSECONDS, crew)
    worth, wait = remembered(["racks", loaded, seed, count], lambda: np.hstack(list(batches))).astype(np.int64)
    return pd.DataFrame({"worth": worth, "wait": wait}).rename_axis("rack")
