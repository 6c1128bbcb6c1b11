"""``compare``: two strategies on the same deals."""

import dataclasses
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rummy.core.errors import RummyError
from rummy.core.settings import Amount, is_on
from rummy.experiments.measures import named
from rummy.experiments.trials import CHANGE, DEALS, OWN, Trial, estimate_in
from rummy.game.player import with_distinct_labels
from rummy.rules.definitions import plays_for_points
from rummy.rules.loading import RulesLike, load_rules
from rummy.simulation.batches import ExecutionOptions
from rummy.simulation.games_table import Columns, as_frame, check_memory, describe_run
from rummy.simulation.lineup import BotLike, BotsLike, Lineup, as_list, read_bot
from rummy.stats.estimate import SHAKY, Estimate
from rummy.stats.sums import FEW_DIFFERED, SumTable, add_up

if TYPE_CHECKING:
    import pandas as pd

_PRECISION = Amount(1e-9, 1e18)
_MEASURES = named("measures", ["payoff", "score"])


@dataclass(frozen=True, repr=False)
class Comparison:
    """The results of A minus those of B, with 95% intervals, over ``games`` deals that each played in every seat.

    ``gain`` is the difference in payoff, counted in ``unit``, and high is good. ``winner`` names the strategy with the
    higher payoff, or is None if it is too close to call. ``difference`` is in the bot's own score. ``shaky`` says that
    the sample is too small for its tail. ``differed`` counts the deals in which the two payoffs differed in some seat.
    ``rows`` is None unless it was asked for. If whole matches were compared, ``games`` counts those, and
    ``matches_won`` is the difference in the chance of winning one, alone or tied.
    """

    a: str
    b: str
    field: str
    difference: float
    low: float
    high: float
    games: int
    seed: int
    mean_a: float
    mean_b: float
    precise: bool | None  # whether a wanted precision was reached
    gain: float
    gain_low: float
    gain_high: float
    winner: str | None
    unit: str
    shaky: bool
    rows: "pd.DataFrame | None" = dataclasses.field(default=None, compare=False)
    differed: int = dataclasses.field(kw_only=True, default=0)
    matches_won: Estimate | None = dataclasses.field(kw_only=True, default=None)

    def __repr__(self) -> str:
        gain = Estimate(self.gain, self.gain_low, self.gain_high, self.games)
        own = Estimate(self.difference, self.low, self.high, self.games)
        is_few = self.differed < FEW_DIFFERED and gain.low < gain.high
        if self.winner:
            verdict = f"{self.winner} is better"
        elif gain.low == gain.high:
            verdict = "they are the same strategy"
        else:
            verdict = "the sample cannot tell" if is_few else "too close to call"
        sample = "matches" if self.matches_won else "deals"
        lines = [
            f"{self.a} minus {self.b}, at a table of {self.field} ({self.games:,} {sample}, seed {self.seed}, 95% "
            "intervals)",
            f"Payoff:    {gain:+} {self.unit}: {verdict}",
            f"Own score: {own:+} points",
        ]
        if self.matches_won:
            lines.append(f"Chance of winning the match, alone or tied: {self.matches_won:+%}")
        if is_few:
            lines.append(
                f"The payoffs differed in {self.differed} of {self.games:,} {sample}. Play more games, or check that "
                "the two ever choose differently."
            )
        elif self.shaky:
            lines.append(SHAKY)
        if self.precise is False:
            lines.append("The wanted precision was not reached: allow more games.")
        return "\n".join(lines)


def _change(sums: SumTable, measure: str) -> Estimate:
    return estimate_in(sums, 1, CHANGE, (), measure)


def _half_width(estimate: Estimate) -> float:
    return (estimate.high - estimate.low) / 2


def _is_precise(sums: SumTable, measure: str, precision: float) -> bool:
    """Return whether the interval is narrow enough, and rests on enough deals for its width to be trusted."""
    estimate, differed = _change(sums, measure), sums[1, CHANGE, (), measure].differed
    return estimate.n >= (1000 if differed else 20_000) and _half_width(estimate) <= precision


def _with_rows(trial: Trial, deals: range) -> tuple[SumTable, list[Columns]]:
    """Return the batch's sums, and B's and A's own rows, ordered by deal and then seat."""
    seatings = [trial.seatings(lineup, deals) for lineup in trial.lineups]
    rows = [
        {name: np.stack([games.columns[name][own] for games, own in each], 1).ravel() for name in each[0][0].columns}
        for each in seatings
    ]
    return trial.sums(deals, seatings), rows


def _paired_rows(trial: Trial, batches: list[list[Columns]], deals: int) -> "pd.DataFrame":
    b, a = (
        as_frame(lineup, {name: np.concatenate([batch[side][name] for batch in batches]) for name in batches[0][side]})
        for side, lineup in enumerate(trial.lineups)
    )
    shared = ["game", "seat", *trial.lineups[0].game.dealt_columns]
    rows = a[shared].assign(gain=a.payoff - b.payoff, difference=a.score - b.score)
    for side, frame in ("a", a), ("b", b):
        rows = rows.join(frame.drop(columns=[*shared, "bot"]).add_suffix(f"_{side}"))
    of_b, of_a = (describe_run(lineup, deals) for lineup in trial.lineups)
    rows.attrs = of_a | {f"{key}_b": of_b[key] for key in ("bots", "weights") if key in of_b}
    return rows


def compare(
    rules: RulesLike,
    a: BotLike,
    b: BotLike,
    field: BotsLike = "steady",
    games: float | None = None,
    seed: int = 1,
    *,
    precision: float | None = None,
    rows: bool = False,
    matches: bool = False,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> Comparison:
    """Measure how much better strategy A does than B, by putting each in every seat of the same deals.

    Args:
        rules: The rules, as ``load_rules`` takes them.
        a: The first strategy.
        b: The strategy whose results are subtracted from A's.
        field: Who sits in the other seats: one bot, or a list in turn order.
        games: The number of deals, by default 10,000. With ``precision`` it is the limit, by default 100 million, or a
            million with ``rows``.
        seed: The same seed gives the same deals.
        precision: Play until the payoff's interval reaches no further than this either way. At a table that adds up
            points, the same must hold for the bot's own score.
        rows: Whether to keep a row for each deal and seat, with ``gain``, ``difference``, and each column of the games
            table for A and for B, like ``score_a`` and ``score_b``. ``replay`` takes any of these rows.
        matches: Whether to compare over whole matches, which ``games`` then counts.
        workers: The number of threads; by default, one for each core.
        client: A Dask client, or a scheduler's address.
        progress: Whether to show a progress bar.

    Raises:
        RummyError: An argument is invalid, or the rows would not fit in memory.

    >>> compare("hula", "hoarder(give_up=0)", "steady", games=100).gain
    0.0
    >>> rows = compare("hula", "hoarder", "steady", games=100, rows=True).rows
    >>> len(rows), bool(rows.gain.min() < 0)
    (400, True)
    """
    loaded, execution, rows = load_rules(rules), ExecutionOptions(workers, client, progress), is_on("rows", rows)
    listed = [a, b, *as_list(field)]
    first, second, *others = with_distinct_labels([read_bot(loaded.game, each) for each in listed])
    lineups, matches = [Lineup.among(loaded, bot, others, seed) for bot in (second, first)], is_on("matches", matches)
    if rows and matches:
        raise RummyError("rows is for single games. For the rounds of matches, use play_matches(by_round=True).")
    trial = Trial(lineups, _MEASURES | {"won": "won"} if matches else _MEASURES, matches=matches)
    wanted = precision if precision is None else _PRECISION.read("precision", precision)
    if games is None:
        limit = 10**6 if rows else 10**8
        games = limit if wanted else 10_000
    deals = DEALS.read("games", games)
    sums: SumTable = {}
    kept = []
    narrowed = ["payoff", "score"] if plays_for_points(loaded) else ["payoff"]
    if rows:
        check_memory(4 * deals * loaded.players, "Ask for fewer games, or leave out rows=True.")
    if rows or wanted:
        with closing(trial.batches(deals, execution, _with_rows if rows else None)) as batches:
            for batch in batches:
                add_up([batch[0] if rows else batch], sums)
                if rows:
                    kept.append(batch[1])
                if wanted and all(_is_precise(sums, measure, wanted) for measure in narrowed):
                    break
    else:
        sums = trial.run(deals, execution)
    (name_b, *rest), (name_a, *_) = (lineup.labels for lineup in trial.lineups)
    gain, own = (_change(sums, measure) for measure in _MEASURES)
    return Comparison(
        a=name_a,
        b=name_b,
        field=rest[0] if len(set(rest)) == 1 else ", ".join(rest),
        difference=own.value,
        low=own.low,
        high=own.high,
        games=own.n,
        seed=trial.lineups[0].seed,
        mean_a=sums[1, OWN, (), "score"].mean,
        mean_b=sums[0, OWN, (), "score"].mean,
        precise=all(_half_width(_change(sums, measure)) <= wanted for measure in narrowed) if wanted else None,
        gain=gain.value,
        gain_low=gain.low,
        gain_high=gain.high,
        winner={1: name_a, -1: name_b, 0: None}[gain.sign],
        unit=loaded.unit,
        shaky=gain.shaky or own.shaky,
        rows=_paired_rows(trial, kept, own.n) if rows else None,
        differed=sums[1, CHANGE, (), "payoff"].differed,
        matches_won=_change(sums, "won") if matches else None,
    )
