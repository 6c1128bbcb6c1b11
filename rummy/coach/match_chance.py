"""The goal of a move in a match: the chance of winning the match, and not the round's payoff."""

from typing import Any

import numpy as np

from rummy.core.errors import RummyError, quoted
from rummy.core.settings import Amount, read_list
from rummy.game.analysis import Metric
from rummy.game.move_race import BLOCK
from rummy.game.player import Player
from rummy.rules.definitions import Rules, plays_for_points
from rummy.simulation.games_table import PAYOFF_PARTS
from rummy.simulation.matches import ROUNDS, play_matches


def read_match(rules: Rules, totals: Any, rounds_left: Any) -> tuple[list[float], int] | None:
    """Return the players' totals and the rounds after this one, or None if the position is not in a match."""
    if totals is None and rounds_left is None:
        return None
    if totals is None or rounds_left is None:
        raise RummyError(
            "For a match, give both the totals (yours first, then in turn order) and the rounds left, this one "
            "included: like --totals 130,50,95,110 --rounds-left 1."
        )
    read = read_list("totals", totals, Amount(-(10**9), 10**9))
    if plays_for_points(rules) and min(read, default=0) < 0:
        raise RummyError("Under these stakes, totals are scores, and low wins. If you trail by 80, give 80,0,0,0.")
    if len(read) != rules.players:
        raise RummyError(f"totals needs {rules.players} numbers, yours first, not {quoted(totals)}. Or set players.")
    return read, ROUNDS.read("rounds_left", rounds_left) - 1


def match_chance(rules: Rules, bot: Player, totals: list[float], later: int, samples: int, seed: int) -> Metric:
    """Return the metric of the mover's share of the match, after this round and ``later`` more between such bots."""
    players = rules.players
    # On points, a lead of one in the totals is one of players / (players - 1) in the payoffs.
    start = np.array(totals) * (-players / (players - 1) if plays_for_points(rules) else 1) * PAYOFF_PARTS
    futures = np.zeros((-(-samples // BLOCK), BLOCK if later else 1, players))
    if later:
        played = play_matches(rules, bot, futures.size // players, abs(seed - 1), rounds=later)
        futures = played["payoff"].to_numpy().reshape(futures.shape) * PAYOFF_PARTS

    def share(outcomes: np.ndarray) -> np.ndarray:
        starters = (outcomes["winners"][:, None] >> np.arange(players) & 1).argmax(axis=1)
        turned = (np.arange(players) - starters[:, None, None]) % players  # a future is seen from its starter
        rest = np.take_along_axis(futures[np.arange(len(outcomes)) // BLOCK], turned, axis=2)
        final = np.round(start + outcomes["payoffs"][:, None, :players] * PAYOFF_PARTS + rest, 3)
        leaders = final == final.max(axis=2, keepdims=True)
        return (leaders[..., 0] / leaders.sum(axis=2)).mean(axis=1)

    return share
