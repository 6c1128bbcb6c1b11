"""What a deal can open with: exact for Hula, sampled for Rummikub."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from rummy.core.errors import RummyError
from rummy.core.notation import Typed
from rummy.core.settings import GAMES, SEED, Choice, Count, several
from rummy.core.terminal import text_columns
from rummy.experiments.result_cache import remembered
from rummy.rules.definitions import HulaRules, RummikubRules
from rummy.rules.loading import RulesLike, load_rules
from rummy.simulation.batches import ExecutionOptions, in_batches
from rummy.simulation.games_table import check_memory
from rummy.stats.estimate import Estimate

if TYPE_CHECKING:
    import pandas as pd

_RACK_MICROSECONDS = 5
_DRAWS = 8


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


@dataclass(frozen=True, repr=False)
class HandOdds(Odds):
    """For one ``hand``. ``within`` has the chance by ``draws``, from 0. The other fields are for the most draws."""

    hand: list[str]
    within: "pd.DataFrame"

    def __repr__(self) -> str:
        hand = " ".join(self.hand)
        if self.within["low"][0] == 1:
            return f"{hand} can open now."
        rows = [
            (row.draws, f"{row.value:.2%}" if self.exact else f"{Estimate(row.value, row.low, row.high, row.n):%}")
            for row in self.within[1:].itertuples()
        ]
        how = "Counted exactly" if self.exact else f"95% intervals, from {self.total:,} orders of the pool"
        note = f"{how}. All that is drawn is kept, and comes from all that you do not hold."
        return f"{hand} cannot open yet.\n{text_columns([('Draws', 'Can open by then'), *rows])}\n{note}"


def _hand_odds(hand: list[str], counts: list[tuple[int, int]], exact: bool) -> HandOdds:
    """``counts`` are (favourable, total) by draws. Whether the hand opens as it is, is certain."""
    estimates = {
        draws: Estimate(*(hits / n,) * 3, n) if exact or not draws or counts[0][0] else Estimate.share(hits, n)
        for draws, (hits, n) in enumerate(counts)
    }
    last, within = estimates[len(counts) - 1], Estimate.table(estimates, "draws")
    return HandOdds(last.value, last.low, last.high, exact, *counts[-1], len(hand) + len(counts) - 1, hand, within)


def _draws(draws: int | None, held: int, unseen: int) -> int:
    if not held:
        raise RummyError("The hand is empty. Give its cards or tiles, like 'AS 7H 10D' or 'R10 B10 J'.")
    return min(_DRAWS, unseen) if draws is None else Count(0, unseen).read("draws", draws)


def _count_waits(rules: RummikubRules, rack: Counter[int], draws: int, seed: int, numbers: range) -> np.ndarray:
    from rummy.rummikub.odds import ANY_JOKERS, OPENS, WAIT, sample_racks
    from rummy.rummikub.text.notation import as_heap

    def sample(size: int, question: int) -> np.ndarray:
        return sample_racks(rules, size, question, ANY_JOKERS, seed, numbers, as_heap(rack))

    waits = sample(rack.total(), WAIT)
    counts = np.bincount(waits, minlength=draws + 1)[: draws + 1].cumsum()
    if rack.total() + draws == 52 * rules.copies + rules.jokers:  # a rack that never opens waits for the whole pool
        counts[-1] = sample(rack.total() + draws, OPENS).sum()
    return counts


def _of_rack(
    rules: RummikubRules, typed: Typed, draws: int | None, samples: int, seed: int, execution: ExecutionOptions
) -> HandOdds:
    from rummy.rummikub.text.legality import check_box
    from rummy.rummikub.text.notation import read_places, write_hand

    check_box(rules, rack := Counter(read_places(typed)))
    draws = _draws(draws, rack.total(), 52 * rules.copies + rules.jokers - rack.total())
    batches = in_batches(partial(_count_waits, rules, rack, draws, seed), range(samples), _RACK_MICROSECONDS, execution)
    return _hand_odds([*write_hand(rack)], [(int(hits), samples) for hits in np.sum(list(batches), axis=0)], False)


def _of_hand(rules: HulaRules, typed: Typed, draws: int | None, kinds: tuple[str, ...]) -> HandOdds:
    from rummy.hula.engine.actions import full_deck
    from rummy.hula.odds import count_openings
    from rummy.hula.text.notation import pick, read_places, write_hand

    where = f"left: each card can be named only once, and the rules have jokers: {rules.jokers}"
    hand = pick(read_places(typed), full_deck(rules), where)
    held = hand.bit_count()
    sizes = range(held, held + _draws(draws, held, 52 + rules.jokers - held) + 1)
    return _hand_odds([*write_hand(hand)], [count_openings(rules, size, kinds, hand) for size in sizes], True)


def _count_opening(rules: RummikubRules, size: int, jokers: int, seed: int, numbers: range) -> int:
    from rummy.rummikub.odds import OPENS, sample_racks

    return int(sample_racks(rules, size, OPENS, jokers, seed, numbers).sum())


def _sampled(
    rules: RummikubRules, cards: int | None, jokers: int | None, samples: int, seed: int, execution: ExecutionOptions
) -> Odds:
    from rummy.rummikub.odds import ANY_JOKERS

    held = ANY_JOKERS if jokers is None else Count(0, rules.jokers).read("jokers_held", jokers)
    sizes = Count(max(held, 0), 52 * rules.copies + (rules.jokers if jokers is None else held))
    asked = rules, sizes.read("cards", rules.rack_size if cards is None else cards), held, seed
    batches = in_batches(partial(_count_opening, *asked), range(samples), _RACK_MICROSECONDS, execution)
    favourable = remembered(["opens", asked, samples], lambda: sum(batches))
    found = Estimate.share(favourable, samples)
    return Odds(found.value, found.low, found.high, False, favourable, samples, asked[1])


def opening_odds(
    rules: RulesLike = "hula",
    cards: int | None = None,
    *,
    hand: Typed | None = None,
    draws: int | None = None,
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

    Given your own ``hand`` or rack, ``within`` is a table of the chance that it can open after 0, 1, 2... ``draws``
    (by default up to 8), if all that is drawn is kept.

    >>> opening_odds("hula").favourable
    71889880
    >>> opening_odds("hula", hand="AS 4S 9S QH 2D 10C KC", draws=1).favourable
    4
    """
    loaded, count, seed = load_rules(rules), GAMES.read("samples", samples), SEED.read("seed", seed)
    execution = ExecutionOptions(workers, None, progress)
    if (jokers_held if isinstance(loaded, HulaRules) else melds) is not None:
        raise RummyError("melds is for Hula, and jokers_held for Rummikub. Leave out the other game's.")
    if hand is None and draws is not None:
        raise RummyError("draws is for a hand of your own. Give the hand too, or ask for more cards.")
    if hand is not None and (cards, jokers_held) != (None, None):
        raise RummyError("A hand says how many cards and jokers are held. Leave those out, and ask for draws.")
    if isinstance(loaded, RummikubRules) and hand is not None:
        return _of_rack(loaded, hand, draws, count, seed, execution)
    if isinstance(loaded, RummikubRules):
        return _sampled(loaded, cards, jokers_held, count, seed, execution)
    from rummy.hula.odds import KINDS, count_openings

    assert isinstance(loaded, HulaRules)
    named = KINDS if melds is None else several(melds)
    kinds = tuple(Choice(KINDS).read("melds", kind) for kind in named)
    if hand is not None:
        return _of_hand(loaded, hand, draws, kinds)
    size = Count(0, 52 + loaded.jokers).read("cards", loaded.hand_size if cards is None else cards)
    favourable, total = count_openings(loaded, size, kinds)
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
    execution = ExecutionOptions(workers, None, progress)
    batches = in_batches(partial(_deal, loaded, seed), range(count), _RACK_MICROSECONDS, execution)
    worth, wait = remembered(["racks", loaded, seed, count], lambda: np.hstack(list(batches))).astype(np.int64)
    return pd.DataFrame({"worth": worth, "wait": wait}).rename_axis("rack")
