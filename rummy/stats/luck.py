"""Luck and skill: how long it takes to tell them apart, and how much of a payoff's variance each makes."""

from math import inf
from typing import Any

import numpy as np
import pandas as pd

from rummy.core.errors import RummyError
from rummy.core.settings import Amount
from rummy.stats.estimate import Estimate

_CHANCE = Amount(0, 1)
_LEVEL = 0.05
_POWER = 0.8
_MOST_MATCHES = 3000
_BATCHES = 20
_FEWEST_DEALS = 4 * _BATCHES  # a batch has two halves, and a variance needs two deals


def matches_to_tell(chance: float, even: float) -> float:
    """Return the fewest matches that show up a better player, or infinity if that is more than 3,000.

    It is the sample size of an exact one-sided binomial test at the 5% level, with a power of 80%.

    Args:
        chance: The better player's chance of winning a match.
        even: An equal player's chance.

    Raises:
        RummyError: A chance is not from 0 to 1.

    >>> matches_to_tell(0.5, even=0.25)
    26
    """
    chance = _CHANCE.read("chance", chance)
    even = _CHANCE.read("even", even)
    equal = better = np.ones(1)  # the chances of having lost 0, 1, 2... matches
    for matches in range(1, _MOST_MATCHES + 1):
        equal = np.convolve(equal, [even, 1 - even])
        better = np.convolve(better, [chance, 1 - chance])
        if better[equal.cumsum() <= _LEVEL].sum() >= _POWER:
            return matches
    return inf


def estimate_ratio(part: Any, whole: Any, deals: Any) -> Estimate:
    """Estimate the mean of ``part`` divided by the mean of ``whole``, by the delta method.

    The luck that the two columns share cancels. The interval holds only if the mean of ``whole`` is clearly not zero.
    """
    part_mean = Estimate.of(part, deals=deals).value
    whole_mean = Estimate.of(whole, deals=deals).value
    if not whole_mean:
        raise RummyError("The mean of whole is 0, so nothing is a part of it.")
    ratio = part_mean / whole_mean
    residuals = np.subtract(part, np.multiply(whole, ratio))
    return Estimate.of(residuals, deals=deals) * (1 / whole_mean) + ratio


def _variance_parts(payoffs: np.ndarray) -> dict[str, float]:
    """Split the variance of an array of payoffs by deal, seat and player."""
    # Multiplying the means of two halves, and not squaring one mean, keeps noise from counting as an effect.
    odd, even = (half.mean(axis=0) - half.mean() for half in [payoffs[::2], payoffs[1::2]])
    play = (payoffs[..., 0] - payoffs[..., 1]).var(axis=0, ddof=1).mean() / 2
    return {
        "the deal": payoffs.var(axis=0, ddof=1).mean() - play,
        "the run of play": play,
        "the seat": (odd.mean(axis=1) * even.mean(axis=1)).mean(),
        "the player": (odd.mean(axis=0) * even.mean(axis=0)).mean(),
    }


def variance_shares(rows: pd.DataFrame) -> pd.DataFrame:
    """Split the variance of a round's payoff into the shares of the deal, the run of play, the seat and the player.

    The seat and the player are what they add on average. The deal is the rest of what both players get alike, and the
    run of play is what is left. The intervals come from 20 separate batches of deals.

    Args:
        rows: The ``rows`` of ``compare(..., rows=True)``, with every seat of at least 80 deals.

    Returns:
        A table of estimates, with a row for each ``part``. If the payoff never varies, every share is 0.

    Raises:
        RummyError: These are not such rows.

    >>> import rummy
    >>> variance_shares(rummy.compare("hula", "steady", "beginner", games=80, rows=True).rows).part.tolist()
    ['the deal', 'the run of play', 'the seat', 'the player']
    """
    if not isinstance(rows, pd.DataFrame) or not {"game", "seat", "payoff_a", "payoff_b"} <= set(rows):
        raise RummyError("variance_shares takes the rows of a comparison, like compare(..., rows=True).rows.")
    deals = rows["game"].nunique()
    if deals < _FEWEST_DEALS or len(rows) != deals * rows["seat"].nunique():
        raise RummyError(f"variance_shares needs every seat of {_FEWEST_DEALS} deals or more. Compare on more games.")
    payoffs = rows.sort_values(["game", "seat"])[["payoff_a", "payoff_b"]].to_numpy().reshape(deals, -1, 2)
    parts = pd.DataFrame(map(_variance_parts, np.array_split(payoffs, _BATCHES)))
    whole = parts.sum(axis=1) if parts.any(axis=None) else np.ones(_BATCHES)
    found = {name: estimate_ratio(part, whole, deals=parts.index) for name, part in parts.items()}
    shares = Estimate.table(found, "part").assign(n=deals)
    shares[["value", "low", "high"]] = shares[["value", "low", "high"]].clip(0, 1)
    return shares
