"""Work out payoffs and places for a run that was stored before there were stakes."""

from collections.abc import Mapping

import numpy as np

from rummy.hula.engine import state
from rummy.hula.engine.scoring import FAILED_CALLER, REGISTERED, UNREGISTERED, failed_stop_score, penalty_table
from rummy.hula.engine.state import rules_record
from rummy.rules.definitions import HulaRules


def _possible_callers(rules: HulaRules, games: dict[str, np.ndarray]) -> np.ndarray:
    """Return which seats' failed stop would have led to exactly these scores. The caller was not stored."""
    sums, scores, sevens = games["hand_sum"], games["score"], games["sevens_left"]
    record = rules_record(rules)
    usual = sums * penalty_table(record)[sevens, games["jokers_left"], np.sign(games["opened_turn"])]
    unusual = scores != (usual if rules.failed_stop_others == "hand" else 0)
    possible = (games["ending"] == state.FAILED_STOP) & (games["won"] == 0) & (sums < rules.stop_below)
    possible &= scores == failed_stop_score(record, usual, sums.sum(axis=1, keepdims=True), sevens > 0)
    possible &= unusual.sum(axis=1, keepdims=True) == unusual
    if rules.thank_you != "anyone":  # nobody loses a turn, so the count of turns says whose the last was
        possible &= (games["turns"] - 1) % rules.players == np.arange(rules.players)
    return possible


def recover(rules: HulaRules, columns: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Return ``payoff`` and ``place``, both as floats, for a run stored before there were stakes.

    The rows are whole games in seat order, with ``ending`` as a number and ``opened_turn`` 0 for never. The losers'
    places are NaN after a failed stop that either of two seats could have called.
    """
    needed = "score", "won", "ending", "turns", "opened_turn", "hand_sum", "sevens_left", "jokers_left"
    games = {name: np.asarray(columns[name], np.int64).reshape(-1, rules.players) for name in needed}
    scores, lost, callers = games["score"], games["won"] == 0, _possible_callers(rules, games)
    payoffs = (scores.sum(axis=1, keepdims=True) - rules.players * scores) / (rules.players - 1)
    groups = np.where(games["opened_turn"], REGISTERED, UNREGISTERED)
    standings = np.where(callers, FAILED_CALLER, (groups + games["hand_sum"]) * lost)
    places = 1.0 + (standings[:, None, :] < standings[:, :, None]).sum(axis=2)
    places[lost & (games["ending"] == state.FAILED_STOP) & (callers.sum(axis=1, keepdims=True) != 1)] = np.nan
    return {"payoff": payoffs.ravel(), "place": places.ravel()}
