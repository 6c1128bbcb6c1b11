"""The columns that a run stored before there were stakes lacks, worked out from those that it has."""

from collections.abc import Mapping

import numpy as np

from rummy.hula.scoring import penalty
from rummy.hula.stakes import FAILED_CALLER, REGISTERED, UNREGISTERED
from rummy.hula.state import FAILED_STOP, RULES
from rummy.rules.definitions import HulaRules, as_numbers

_NEEDED = ("score", "won", "ending", "turns", "opened_turn", "hand_sum", "sevens_left", "jokers_left")


def _possible_callers(rules: HulaRules, games: dict[str, np.ndarray]) -> np.ndarray:
    """The seats whose failed stop would have led to just these scores. Who called was not stored."""
    sums, scores, sevens = games["hand_sum"], games["score"], games["sevens_left"]
    record, factors = np.array([as_numbers(rules)], RULES)[0], np.zeros((5, 3, 2), np.int64)
    if rules.failed_stop_others == "hand":
        for held in np.ndindex(factors.shape):
            factors[held] = penalty(record, held[0], held[1], bool(held[2]))
    unusual = scores != sums * factors[sevens, games["jokers_left"], np.sign(games["opened_turn"])]
    possible = (games["ending"] == FAILED_STOP) & (games["won"] == 0) & (sums < rules.stop_below)
    possible &= scores == sums.sum(axis=1, keepdims=True) * np.where(sevens, rules.seven_multiplier, 1)
    possible &= unusual.sum(axis=1, keepdims=True) == unusual
    if rules.thank_you != "anyone":  # nobody loses a turn, so the count of turns says whose the last was
        possible &= (games["turns"] - 1) % rules.players == np.arange(rules.players)
    return possible


def recover(rules: HulaRules, columns: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """``payoff`` and ``place``, both as floats, for a run whose rules have no key newer than its columns.

    The rows are whole games in seat order, with ``ending`` as a number and ``opened_turn`` 0 for never. The losers'
    places are NaN after a failed stop that either of two seats could have called.
    """
    games = {name: np.asarray(columns[name], np.int64).reshape(-1, rules.players) for name in _NEEDED}
    scores, lost, callers = games["score"], games["won"] == 0, _possible_callers(rules, games)
    payoffs = (scores.sum(axis=1, keepdims=True) - rules.players * scores) / (rules.players - 1)
    groups = np.where(games["opened_turn"], REGISTERED, UNREGISTERED)
    standings = np.where(callers, FAILED_CALLER, (groups + games["hand_sum"]) * lost)
    places = 1.0 + (standings[:, None, :] < standings[:, :, None]).sum(axis=2)
    places[lost & (games["ending"] == FAILED_STOP) & (callers.sum(axis=1, keepdims=True) != 1)] = np.nan
    return {"payoff": payoffs.ravel(), "place": places.ravel()}
