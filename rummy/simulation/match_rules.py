"""The rules of a match: who starts a round, when the match ends, and who wins it. A last axis is by player."""

import numpy as np

from rummy.rules.definitions import Rules, plays_for_points
from rummy.simulation.registry import get_game


def next_starters(rules: Rules, won: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Return who starts after each round, counted in turn order from its starter, as ``won`` and ``places`` are."""
    if rules.starter == "next":
        return np.ones(len(won), np.int64)
    return (won if rules.starter == "winner" else places).argmax(axis=-1)


def reached_limit(rules: Rules, totals: np.ndarray) -> np.ndarray:
    """Return whether these totals of scores end the match."""
    return (totals.max(axis=-1) >= rules.match_limit) & (rules.match_limit > 0)


def leaders(rules: Rules, totals: np.ndarray, payoffs: np.ndarray) -> np.ndarray:
    """Return who wins a match with these totals of scores and of payoffs, which must be exact."""
    points = -totals if get_game(rules.game).low_score_wins else totals
    standing = points if plays_for_points(rules) else payoffs
    won = standing == standing.max(axis=-1, keepdims=True)
    if rules.match_tie == "points":
        won &= points == np.where(won, points, points.min(initial=0)).max(axis=-1, keepdims=True)
    return won
