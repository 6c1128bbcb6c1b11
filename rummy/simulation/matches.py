"""Matches: several rounds, each started by the last one's winner."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from rummy.core.settings import GAMES, Count
from rummy.rules.definitions import plays_for_points
from rummy.rules.loading import RulesLike
from rummy.simulation.batches import ExecutionOptions, in_batches
from rummy.simulation.games_table import PAYOFF_PARTS, check_memory
from rummy.simulation.lineup import BotsLike, Lineup

if TYPE_CHECKING:
    import pandas as pd

ROUNDS = Count(1, 100)


def _play(lineup: Lineup, rounds: int, matches: range) -> tuple[np.ndarray, ...]:
    """Return the payoffs in sixtieths, total scores, rounds won and rounds started, each by match and player."""
    table, players = lineup.table(), lineup.rules.players
    numbers, rows = np.arange(matches.start, matches.stop, dtype=np.int64), np.arange(len(matches))[:, None]
    totals, wins, starts = np.zeros((3, len(matches), players), np.int64)
    payoffs = np.zeros((len(matches), players))
    starters = np.array([lineup.game.first_starter(lineup.rules, lineup.seed, match) for match in matches], np.int64)
    for round_ in range(rounds):
        results = table.play(numbers * rounds + round_, starters)
        seated = (starters[:, None] + np.arange(players)) % players
        won = results["won"].reshape(-1, players)
        totals[rows, seated] += results["score"].reshape(-1, players)
        payoffs[rows, seated] += np.rint(results["payoff"] * PAYOFF_PARTS).reshape(-1, players)
        wins[rows, seated] += won
        starts[rows[:, 0], starters] += 1
        starters = (starters + won.argmax(axis=1)) % players
    return payoffs, totals, wins, starts


def play_matches(
    rules: RulesLike = "hula",
    bots: BotsLike = "steady",
    matches: float = 1000,
    seed: int = 1,
    *,
    rounds: int = 4,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> "pd.DataFrame":
    """Play matches of several rounds, in which each round's winner starts the next.

    Args:
        rules: The rules, as ``load_rules`` takes them.
        bots: One bot for all players, or a list with one for each.
        matches: The number of matches.
        seed: The same seed gives the same deals. Round r of match m has the deal of game ``m * rounds + r``.
        rounds: The number of rounds in a match.
        workers: The number of threads; by default, one for each core.
        client: A Dask client, or a scheduler's address.
        progress: Whether to show a progress bar.

    Returns:
        A row for each ``match`` and ``player``, with the ``total`` score, ``rounds_won``, ``rounds_started`` and the
        summed ``payoff``. The highest payoff has ``won``, and ties share the win.

    Raises:
        RummyError: An argument is invalid, or the table would not fit in memory.

    >>> len(play_matches("hula", matches=5, rounds=3))
    20
    """
    import pandas as pd

    lineup, count, rounds = Lineup.of(rules, bots, seed), GAMES.read("matches", matches), ROUNDS.read("rounds", rounds)
    players, execution = lineup.rules.players, ExecutionOptions(workers, client, progress)
    check_memory(count * players, "Play fewer matches at a time.")
    batches = in_batches(
        partial(_play, lineup, rounds), range(count), lineup.microseconds * rounds, execution, lineup.players
    )
    payoffs, totals, wins, starts = (np.vstack(arrays) for arrays in zip(*batches, strict=True))
    low_wins = lineup.game.low_score_wins
    standing = (-totals if low_wins else totals) if plays_for_points(lineup.rules) else payoffs  # totals are exact
    return pd.DataFrame(
        {
            "match": np.arange(count).repeat(players),
            "player": np.tile(np.arange(players), count),
            "bot": lineup.labels * count,
            "total": totals.ravel(),
            "rounds_won": wins.ravel(),
            "rounds_started": starts.ravel(),
            "won": (standing == standing.max(axis=1, keepdims=True)).ravel(),
            "payoff": payoffs.ravel() / PAYOFF_PARTS,
        }
    )
