"""``compare``: two strategies on the same deals."""

from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from rummy.analysis.intervals import Estimate, ratio
from rummy.analysis.pairs import Trial
from rummy.core.values import GAMES, Amount, Count
from rummy.play.batches import Crew
from rummy.play.seats import BotLike, table_class
from rummy.rules.loading import RulesLike

DEALS = Count(2, GAMES.high)  # one deal has no spread
_PRECISION = Amount(1e-9, 1e18)


@dataclass(frozen=True, repr=False)
class Comparison:
    """A's mean score less B's, with its 95% interval, over ``games`` deals that each played in every seat.

    ``against_table`` is the same for the score less the opponents' mean, which is what decides a match.
    ``better`` and ``better_against_table`` name a strategy, or are None if there is no clear difference.
    """

    a: str
    b: str
    field: str
    difference: float
    low: float
    high: float
    games: int
    seed: int
    mean_a: float
    mean_b: float
    against_table: Estimate
    better: str | None
    better_against_table: str | None
    precise: bool | None  # whether a wanted precision was reached

    def __repr__(self) -> str:
        def verdict(better: str | None) -> str:
            return f"{better} is better" if better else "no clear difference"

        table = self.against_table
        return (
            f"{self.a} less {self.b}, at a table of {self.field} ({self.games:,} deals, seed {self.seed}, 95% "
            "intervals)\n"
            f"Own score:         {self.difference:+.3f} ({self.low:+.3f} to {self.high:+.3f}): {verdict(self.better)}\n"
            f"Against the table: {table.value:+.3f} ({table.low:+.3f} to {table.high:+.3f}): "
            f"{verdict(self.better_against_table)}"
            + ("\nThe wanted precision was not reached: allow more games." if self.precise is False else "")
        )


def _is_precise(sums: np.ndarray, precision: float) -> bool:
    """A spread from few deals, or from none that differed yet, would stop the run too early."""
    estimate = ratio(sums)
    half = (estimate.high - estimate.low) / 2
    return estimate.n >= (1000 if half else 20_000) and half <= precision


def compare(
    rules: RulesLike,
    a: BotLike,
    b: BotLike,
    field: BotLike = "steady",
    games: float | None = None,
    seed: int = 1,
    *,
    precision: float | None = None,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> Comparison:
    """Put A, then B, in each seat of the same ``games`` deals (default 10,000), with ``field`` in the other seats.

    With ``precision``, play until the interval is within that many points either way, or ``games`` (default
    100 million) are used up.

    >>> compare("hula", "hoarder(give_up=0)", "steady", games=100).difference
    0.0
    """
    trial, wanted = (
        Trial.of(rules, [b, a], field, seed),
        precision if precision is None else _PRECISION.read("precision", precision),
    )
    deals = DEALS.read("games", games if games is not None else 10**8 if wanted else 10_000)
    sums: Any = 0
    with closing(trial.batches(deals, Crew(workers, client, progress))) as batches:
        for batch in batches:
            sums = sums + batch[:, :, 0]
            if wanted and _is_precise(sums[1, 0, 1], wanted):
                break
    (name_b, name_field, *_), (name_a, *_) = (lineup.labels for lineup in trial.lineups)
    lower, higher = (name_a, name_b) if table_class(trial.lineups[0].rules.game).LOW_SCORE_WINS else (name_b, name_a)
    own, table = ratio(sums[1, 0, 1]), ratio(sums[1, 1, 1])
    better = [lower if each.high < 0 else higher if each.low > 0 else None for each in (own, table)]
    return Comparison(
        a=name_a,
        b=name_b,
        field=name_field,
        difference=own.value,
        low=own.low,
        high=own.high,
        games=own.n,
        seed=trial.lineups[0].seed,
        mean_a=ratio(sums[1, 0, 0]).value,
        mean_b=ratio(sums[0, 0, 0]).value,
        against_table=table,
        better=better[0],
        better_against_table=better[1],
        precise=(own.high - own.low) / 2 <= wanted if wanted else None,
    )
