"""The goal of a move in a match: the chance of winning the match, and not the round's payoff."""

from typing import Any, NamedTuple

import numpy as np

from rummy.core.arguments import argument, read_by_seat, rule_change
from rummy.core.errors import RummyError
from rummy.core.settings import Amount, Count
from rummy.game.analysis import Metric
from rummy.game.move_race import BLOCK
from rummy.game.player import Player
from rummy.rules.definitions import Rules, plays_for_points
from rummy.simulation.games_table import PAYOFF_PARTS
from rummy.simulation.match_rules import leaders, next_starters, reached_limit
from rummy.simulation.matches import ROUNDS, play_matches


class Standing(NamedTuple):
    """The players' ``totals``, the mover's first; the most rounds that come ``later``; and the mover's ``seat``."""

    totals: list[float]
    later: int
    seat: int


def read_match(rules: Rules, totals: Any, rounds_left: Any, seat: Any) -> Standing | None:
    """Return the standing of the match, or None if the position is not in one."""
    if totals is None and rounds_left is None and seat is None:
        return None
    if rounds_left is None and rules.match_limit:
        rounds_left = rules.match_rounds
    if totals is None or rounds_left is None:
        raise RummyError(
            "For a match, give both the totals (yours first, then in turn order) and the rounds left, this one "
            f"included: like {argument('totals', [130, 50, 95, 110])} and {argument('rounds_left', 1)}."
        )
    read = read_by_seat("totals", totals, Amount(-(10**9), 10**9), rules.players, "numbers, yours first")
    if plays_for_points(rules) and min(read, default=0) < 0:
        trailing = argument("totals", [80] + [0] * (rules.players - 1))
        raise RummyError(f"Under these stakes, totals are scores, and low wins. If you trail by 80, give {trailing}.")
    later = ROUNDS.read(argument("rounds_left"), rounds_left) - 1
    if not plays_for_points(rules) and (rules.match_tie == "points" or (later and rules.match_limit)):
        raise RummyError(
            "Under these stakes the totals are payoffs, but match_limit and match_tie: points go by scores, which "
            f"advice is not told. Use {rule_change(match_limit=0, match_tie='shared')}, and give the rounds that you "
            f"expect as {argument('rounds_left')}."
        )
    if plays_for_points(rules) and reached_limit(rules, np.array(read)):
        raise RummyError(
            f"A total has reached match_limit={rules.match_limit}, so the match is over. Check the totals."
        )
    if seat is None and later and rules.starter == "next":
        raise RummyError(
            f"Under starter: next, give your seat in this round, like {argument('seat', 0)} if you started it."
        )
    return Standing(read, later, Count(0, rules.players - 1).read(argument("seat"), 0 if seat is None else seat))


def _futures(rules: Rules, bot: Player, rounds: int, count: int, seed: int) -> np.ndarray:
    """Return scores and payoffs in sixtieths, by match, round and player. The first round's starter is player 0."""
    # Scores only add up, so a match that starts from nothing reaches its limit no sooner than the real one.
    played = play_matches(rules, bot, count, seed, rounds=rounds, by_round=True, progress=False)
    first = played.groupby("match")["player"].transform("first")
    found = np.zeros((2, count, played["round"].max() + 1, rules.players))
    places = played["match"], played["round"], (played["player"] - first) % rules.players
    found[0][places], found[1][places] = played["score"], np.rint(played["payoff"] * PAYOFF_PARTS)
    return found


def match_chance(rules: Rules, bot: Player, standing: Standing, samples: int, seed: int) -> Metric:
    """Return the metric of the mover's share of the match, after this round and the later ones between such bots."""
    players, later, seats = rules.players, standing.later, np.arange(rules.players)
    blocks, size = -(-samples // BLOCK), BLOCK if later else 1
    futures = _futures(rules, bot, later, blocks * size, abs(seed - 1)) if later else np.zeros((2, blocks, 0, players))
    futures = futures.reshape(2, blocks, size, futures.shape[2], players)
    start = np.zeros((2, 1, 1, players))
    start[0 if plays_for_points(rules) else 1] = np.array(standing.totals) * (
        1 if plays_for_points(rules) else PAYOFF_PARTS
    )

    def share(outcomes: np.ndarray) -> np.ndarray:
        by_seat = (seats - standing.seat) % players
        won, places = outcomes["winners"][:, None] >> by_seat & 1, outcomes["places"][:, by_seat]
        starters = next_starters(rules, won, places) - standing.seat
        this_round = np.stack(
            [outcomes["scores"][:, :players], np.rint(outcomes["payoffs"][:, :players] * PAYOFF_PARTS)]
        )
        totals = (start + this_round[:, :, None]).repeat(size, axis=2)
        turned = (seats - starters[:, None, None]) % players  # a future is seen from its starter
        blocks_of = np.arange(len(outcomes)) // BLOCK
        for round_ in range(futures.shape[3]):
            added = np.take_along_axis(futures[..., round_, :][:, blocks_of], turned[None], axis=3)
            totals += added * ~reached_limit(rules, totals[0])[..., None]
        winners = leaders(rules, *np.round(totals, 3))
        return (winners[..., 0] / winners.sum(axis=2)).mean(axis=1)

    return share
