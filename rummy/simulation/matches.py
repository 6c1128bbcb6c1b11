"""Matches: evenings of several rounds, and their tables."""

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from rummy.core.settings import GAMES, Count, is_on
from rummy.rules.definitions import Rules, plays_for_points
from rummy.rules.loading import RulesLike, load_rules
from rummy.simulation.batches import ExecutionOptions, in_batches
from rummy.simulation.games_table import PAYOFF_PARTS, Columns, as_frame, check_memory, columns_of
from rummy.simulation.lineup import BotsLike, Lineup
from rummy.simulation.match_rules import leaders, next_starters, reached_limit

if TYPE_CHECKING:
    import pandas as pd

ROUNDS = cast(Count, Rules.settings()["match_rounds"].kind)


class Rounds(NamedTuple):
    """The engine's ``rows`` by match, round and seat, and who started each round: -1 for one that was not played."""

    rows: np.ndarray
    starters: np.ndarray

    def by_player(self, column: str) -> np.ndarray:
        """Return a column by match, round and player. It is 0 in a round that was not played."""
        players = self.rows.shape[2]
        return np.take_along_axis(self.rows[column], (np.arange(players) - self.starters[..., None]) % players, 2)


def play_rounds(lineup: Lineup, matches: range) -> Rounds:
    """Play the matches with these numbers."""
    rules, table, players = lineup.rules, lineup.table(), lineup.rules.players
    rows = np.zeros((len(matches), rules.match_rounds, players), table.ROW)
    played = Rounds(rows, np.full(rows.shape[:2], -1))
    numbers, totals = (
        np.arange(matches.start, matches.stop, dtype=np.int64),
        np.zeros((len(matches), players), np.int64),
    )
    starters = np.array([lineup.game.first_starter(rules, lineup.seed, match) for match in matches], np.int64)
    for round_ in range(rules.match_rounds):
        (live,) = np.nonzero(~reached_limit(rules, totals))
        results = table.play(numbers[live] * rules.match_rounds + round_, starters[live]).reshape(-1, players)
        rows[live, round_], played.starters[live, round_] = results, starters[live]
        totals[live[:, None], (starters[live, None] + np.arange(players)) % players] += results["score"]
        starters[live] = (starters[live] + next_starters(rules, results["won"], results["place"])) % players
    return played


def match_columns(lineup: Lineup, matches: range) -> Columns:
    """Play the matches, and return the columns of their table, with a row for each match and player."""
    rules, players = lineup.rules, lineup.rules.players
    rounds = play_rounds(lineup, matches)
    is_played, first_seat = rounds.starters >= 0, rounds.rows[:, :, 0]
    scores, parts = rounds.by_player("score"), np.rint(rounds.by_player("payoff") * PAYOFF_PARTS)
    totals, payoffs, count = scores.sum(axis=1), parts.sum(axis=1), is_played.sum(axis=1)
    won = leaders(rules, totals, payoffs)

    worst = np.where(is_played, _standing(lineup, scores, parts).min(axis=2), np.inf).argmin(axis=1)
    spared = [each.sum(axis=1) - each[np.arange(len(matches)), worst] for each in (scores, parts)]
    lots = np.arange(matches.start, matches.stop)[:, None] % won.sum(axis=1, keepdims=True)
    shared = {
        "rounds": count,
        "turns": first_seat["turns"].sum(axis=1) / count,
        "starter_wins": first_seat["won"].sum(axis=1) / count,
        "worst_round_decides": ~(won & leaders(rules, *spared)).any(axis=1) | (count == 1),
    }
    for code, ending in enumerate(lineup.game.endings):
        shared[ending] = ((first_seat["ending"] == code) & is_played).sum(axis=1) / count
    for name, measure in lineup.game.headline.measures.items():
        shared[name] = (measure(first_seat.view(np.recarray)) & is_played).sum(axis=1) / count
    return {
        "match": np.arange(matches.start, matches.stop).repeat(players),
        "player": np.tile(np.arange(players), len(matches)),
        "bot": np.tile(np.array(lineup.labels, object), len(matches)),
        "total": totals.ravel(),
        "rounds_won": rounds.by_player("won").sum(axis=1).ravel(),
        "rounds_started": (rounds.starters[..., None] == np.arange(players)).sum(axis=1).ravel(),
        "won": won.ravel(),
        "payoff": payoffs.ravel() / PAYOFF_PARTS,
        "won_by_lot": (won & (won.cumsum(axis=1) - 1 == lots)).ravel(),
        **{name: each.repeat(players) for name, each in shared.items()},
    }


def _standing(lineup: Lineup, scores: np.ndarray, payoffs: np.ndarray) -> np.ndarray:
    """Return what each round adds to a player's standing in the match. High is good."""
    if not plays_for_points(lineup.rules):
        return payoffs
    return -scores if lineup.game.low_score_wins else scores


def _round_columns(lineup: Lineup, matches: range) -> Columns:
    """Play the matches, and return the games table's columns, with each row's match, round and player."""
    rounds, players, most = play_rounds(lineup, matches), lineup.rules.players, lineup.rules.match_rounds
    columns = columns_of(lineup, range(matches.start * most, matches.stop * most), rounds.rows.ravel())
    player = ((rounds.starters[..., None] + np.arange(players)) % players).ravel()
    columns["bot"] = columns["bot"][player]  # the first game's seats are in the order of the players
    columns = {"match": columns["game"] // most, "round": columns["game"] % most, "player": player, **columns}
    is_played = (rounds.starters >= 0).repeat(players)
    return {name: each[is_played] for name, each in columns.items()}


def play_matches(
    rules: RulesLike = "hula",
    bots: BotsLike = "steady",
    matches: float = 1000,
    seed: int = 1,
    *,
    rounds: int | None = None,
    by_round: bool = False,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> "pd.DataFrame":
    """Play matches by the rules ``match_rounds``, ``match_limit``, ``starter`` and ``match_tie``.

    Args:
        rules: The rules, as ``load_rules`` takes them.
        bots: One bot for all players, or a list with one for each.
        matches: The number of matches.
        seed: The same seed gives the same deals. Round r of match m has the deal of game ``m * match_rounds + r``.
        rounds: The most rounds in a match, in place of the rules' ``match_rounds``.
        by_round: Whether to return every round's rows, in place of the matches' totals.
        workers: The number of threads; by default, one for each core.
        client: A Dask client, or a scheduler's address.
        progress: Whether to show a progress bar.

    Returns:
        A row for each ``match`` and ``player``, with the ``total`` score, the summed ``payoff``, whether the player
        ``won``, and the other columns that the manual lists. With ``by_round`` it is the games table, with ``match``,
        ``round`` (from 0) and ``player``. Seats are then numbered from each round's starter.

    Raises:
        RummyError: An argument is invalid, or the table would not fit in memory.

    >>> len(play_matches("hula", matches=5, rounds=3)), len(play_matches("hula", matches=5, rounds=3, by_round=True))
    (20, 60)
    """
    import pandas as pd

    loaded = load_rules(rules) if rounds is None else load_rules(rules, match_rounds=ROUNDS.read("rounds", rounds))
    lineup, count, by_round = Lineup.of(loaded, bots, seed), GAMES.read("matches", matches), is_on("by_round", by_round)
    check_memory(count * loaded.players * (loaded.match_rounds if by_round else 2), "Play fewer matches at a time.")
    work, cost = (
        partial(_round_columns if by_round else match_columns, lineup),
        lineup.microseconds * loaded.match_rounds,
    )
    batches = list(in_batches(work, range(count), cost, ExecutionOptions(workers, client, progress), lineup.players))
    columns = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
    return as_frame(lineup, columns) if by_round else pd.DataFrame(columns)
