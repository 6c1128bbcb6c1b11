"""Where a score came from: as a product for one player, and in parts for a games table."""

from functools import cache
from itertools import permutations
from math import prod

import numpy as np
import pandas as pd

from rummy.core.errors import RummyError
from rummy.core.language import say
from rummy.hula.engine import state as names
from rummy.hula.engine.scoring import ending_penalty, penalty, penalty_table
from rummy.hula.engine.state import JOKERS, SEVENS, rules_record
from rummy.hula.rounds.round_state import RoundState
from rummy.rules.definitions import HulaRules
from rummy.rules.loading import load_rules


def _penalties(played: RoundState, seat: int) -> list[tuple[int, str]]:
    """Return the factors for what this seat's player holds and has not done, each with its reason."""
    rules, hand = played.public.rules, int(played.record.hands[seat])
    sevens, jokers = (hand & SEVENS).bit_count(), (hand & JOKERS).bit_count()
    factors = [
        (penalty(rules, 0, 0, played.public.opened_turn[seat] > 0), say("not registered")),
        (penalty(rules, sevens, 0, True), say("for a 7" if sevens == 1 else "for {count} sevens", count=sevens)),
        (penalty(rules, 0, jokers, True), say("for a joker" if jokers == 1 else "for {count} jokers", count=jokers)),
    ]
    return [max(factors)] if rules.penalty_stacking == names.LARGEST else factors


def explain_score(played: RoundState, seat: int) -> str:
    """Return a seat's score in a finished round with its arithmetic, like "63 × 2 not registered × 2 hula = 252"."""
    record, rules = played.record, played.public.rules
    score, points = int(record.scores[seat]), int(record.sums[seat])
    if score == 0:
        return "0"
    start, factors = f"{points:,}", _penalties(played, seat)
    if record.ending == names.FAILED_STOP and seat == played.public.seat:
        if rules.failed_stop_caller != names.CALLER_SCORES_HAND:
            points = int(record.sums[: rules.players].sum())
            start = say("{points:,} in all hands", points=points)
            factors = [(rules.seven_multiplier, say("for a 7"))] if record.hands[seat] & SEVENS else []
        factors.append((rules.failed_stop_multiplier, say("failed stop")))
    factors.append((ending_penalty(rules, record.ending), say("hula" if record.ending == names.HULA else "special")))
    product = points * prod(int(factor) for factor, _ in factors)
    text = start + "".join(f" × {factor:,} {reason}" for factor, reason in factors if factor != 1)
    if product != points:
        text += f" = {product:,}"
    return text if score == product else say("{product}, capped at {score:,}", product=text, score=score)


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
