"""``opening_odds``: the chance that a deal or a hand holds an opening meld."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from rummy.core.errors import RummyError
from rummy.core.notation import Typed
from rummy.core.settings import GAMES, SEED
from rummy.core.terminal import text_columns
from rummy.experiments.result_cache import remembered
from rummy.game.interface import OddsQuestion, OpeningCounts
from rummy.rules.definitions import Rules
from rummy.rules.loading import RulesLike, load_rules
from rummy.simulation.batches import ExecutionOptions, in_batches
from rummy.simulation.registry import get_game
from rummy.stats.estimate import Estimate

if TYPE_CHECKING:
    import pandas as pd

SAMPLE_MICROSECONDS = 5
DEFAULT_SAMPLES = 1_000_000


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
    """The odds for one ``hand``. ``within`` has them by number of ``draws``; other fields are for the most draws."""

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


def _as_odds(found: OpeningCounts) -> Odds:
    def estimate(draws: int) -> Estimate:
        hits, total = found.counts[draws]
        is_certain = found.hand and (draws == 0 or found.counts[0][0])  # a given hand opens as it is, or it does not
        return Estimate(*(hits / total,) * 3, total) if found.exact or is_certain else Estimate.share(hits, total)

    within = {draws: estimate(draws) for draws in range(len(found.counts))}
    last = within[len(within) - 1]
    numbers = last.value, last.low, last.high, found.exact, *found.counts[-1], found.cards
    return HandOdds(*numbers, found.hand, Estimate.table(within, "draws")) if found.hand else Odds(*numbers)


def _odds(rules: Rules, question: OddsQuestion, samples: int, seed: int, execution: ExecutionOptions) -> Odds:
    def sampler(work: Callable[[range], np.ndarray]) -> tuple[np.ndarray, int]:
        return np.sum(list(in_batches(work, range(samples), SAMPLE_MICROSECONDS, execution)), axis=0), samples

    count_openings = partial(get_game(rules.game).count_openings, rules, question, seed, sampler)
    return _as_odds(remembered(["odds", rules, question, seed, samples], count_openings))


def opening_odds(
    rules: RulesLike = "hula",
    cards: int | None = None,
    *,
    hand: Typed | None = None,
    draws: int | None = None,
    melds: Iterable[str] | str | None = None,
    jokers_held: int | None = None,
    samples: float | None = None,
    seed: int = 1,
    workers: int | None = None,
    progress: bool = True,
) -> Odds:
    """Return the chance that a deal, or your own hand after some draws, holds an opening meld.

    Hula is always counted exactly. So is a Rummikub deal, with up to 2 copies, 2 jokers and 35 points to open, and
    without ``one_after_thirteen``. Any other, and a rack of your own, is sampled. The result's ``exact`` says which.

    Args:
        rules: The rules, as ``load_rules`` takes them.
        cards: The number of cards or tiles; by default, as many as are dealt.
        hand: Your own hand or rack. The result's ``within`` is then a table of the chance that it can open after 0, 1,
            2... draws, if all that is drawn is kept.
        draws: The most draws for ``hand``; by default, up to 8.
        melds: In Hula, the kinds of meld that count: some of ``"run"``, ``"set"`` and ``"lone_seven"``.
        jokers_held: In Rummikub, the number of jokers that every rack is dealt.
        samples: In Rummikub, sample this many racks even if all could be counted. Where they cannot, it is a million.
        seed: The same seed gives the same samples.
        workers: The number of threads; by default, one for each core.
        progress: Whether to show a progress bar.

    Raises:
        RummyError: An argument is invalid, is for the other game, or does not go with ``hand``.

    >>> opening_odds("hula").favourable
    71889880
    >>> opening_odds("hula", hand="AS 4S 9S QH 2D 10C KC", draws=1).favourable
    4
    >>> opening_odds("rummikub").favourable
    52601200562652394
    """
    loaded, seed = load_rules(rules), SEED.read("seed", seed)
    count = DEFAULT_SAMPLES if samples is None else GAMES.read("samples", samples)
    execution = ExecutionOptions(workers, None, progress)
    game, options = get_game(loaded.game), {"melds": melds, "jokers_held": jokers_held}
    option = options.pop(game.odds_option)
    if any(each is not None for each in options.values()):
        raise RummyError("melds is for Hula, and jokers_held for Rummikub. Leave out the other game's.")
    if hand is None and draws is not None:
        raise RummyError("draws is for a hand of your own. Give the hand too, or ask for more cards.")
    if hand is not None and (cards, jokers_held) != (None, None):
        raise RummyError("A hand says how many cards and jokers are held. Leave those out, and ask for draws.")

    question = OddsQuestion(cards, hand, draws, option, wants_sample=samples is not None)
    return _odds(loaded, question, count, seed, execution)


def deal_odds(rules: Rules, racks: int, seed: int, execution: ExecutionOptions) -> Odds:
    """Return the odds for a deal: exact if the game can count them, and else from so many racks."""
    return _odds(rules, OddsQuestion(None, None, None, None), racks, seed, execution)


def opened_by_turn(games: "pd.DataFrame") -> "pd.DataFrame":
    """Return for each row of a games table whether that player had opened by each of their own turns.

    It is a measure for ``sweep``. Unlike a function of your own, it lets the result be cached.

    Args:
        games: A games table, as ``simulate`` returns it.

    Returns:
        A column of True and False for each turn from 1 to 10, and one called ``"never"``.

    Raises:
        RummyError: If ``games`` is no games table.

    >>> rummy.sweep("hula", {}, measures=opened_by_turn, games=20).measure.tolist()
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 'never']
    """
    import pandas as pd

    if not isinstance(games, pd.DataFrame) or "opened_turn" not in games:
        raise RummyError("opened_by_turn takes a games table. Give it to sweep, like measures=rummy.opened_by_turn.")
    turns = games["opened_turn"].to_numpy(float, na_value=np.inf)
    return pd.DataFrame({turn: turns <= turn for turn in range(1, 11)}, games.index).assign(never=np.isinf(turns))
