"""``score_parts``: where each point of a score came from."""

from functools import cache
from itertools import permutations

import numpy as np
import pandas as pd

from rummy.core.errors import RummyError
from rummy.hula.engine.scoring import penalty_table
from rummy.hula.engine.state import rules_record
from rummy.rules.definitions import HulaRules
from rummy.rules.loading import load_rules


@cache
def _shares(rules: HulaRules) -> np.ndarray:
    """Return what each of the three penalties adds to the factor, by 7s, jokers and being unregistered."""
    factors = penalty_table(rules_record(rules))[..., ::-1]
    shares = np.zeros((3, *factors.shape))
    for held in np.ndindex(factors.shape):
        for order in permutations(range(3)):
            applied, before = [0, 0, 0], 1
            for cause in order:
                applied[cause] = held[cause]
                after = factors[tuple(applied)]
                shares[cause][held] += (after - before) / 6
                before = after
    return shares


def score_parts(games: pd.DataFrame) -> pd.DataFrame:
    """Split each score of a games table into five parts that add up to it.

    Penalties multiply, so each is charged its mean effect over the orders in which they could apply (its Shapley
    value).

    Args:
        games: A Hula games table, from ``simulate`` or ``load_run``.

    Returns:
        The columns ``hand_sum``, ``seven_penalty``, ``joker_penalty``, ``unregistered_penalty``, and ``by_ending`` for
        the change that a hula, a special or a failed stop made. A ``score_cap`` shrinks the first four alike.

    Raises:
        RummyError: ``games`` is not a Hula games table.

    >>> import rummy
    >>> games = rummy.simulate("hula-jokers", "random", games=50)
    >>> bool(np.allclose(score_parts(games).sum(axis=1), games.score))
    True
    """
    if getattr(games, "attrs", {}).get("rules", {}).get("game") != "hula" or "hand_sum" not in games:
        raise RummyError("score_parts takes a Hula games table, as simulate or load_run gives it.")
    held = games.sevens_left.to_numpy(), games.jokers_left.to_numpy(), games.opened_turn.isna().to_numpy(np.intp)
    points, causes = games.hand_sum.to_numpy(), ("seven_penalty", "joker_penalty", "unregistered_penalty")
    rules = load_rules(games.attrs["rules"])
    shares = _shares(rules)
    if rules.score_cap:  # it shrinks every part alike
        points = points * rules.score_cap / np.maximum(points * (1 + shares.sum(axis=0)[held]), rules.score_cap)
    parts = {"hand_sum": points, **{cause: points * share[held] for cause, share in zip(causes, shares, strict=True)}}
    return pd.DataFrame(parts | {"by_ending": games.score.to_numpy() - sum(parts.values())}, games.index)
