"""``sweep``: a grid of rules, bots and their parameters, into one table of estimates."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import astuple
from functools import partial
from itertools import product
from math import prod
from typing import Any

import pandas as pd
from tqdm.auto import tqdm

from rummy.core.errors import RummyError, quoted
from rummy.core.settings import is_on
from rummy.experiments.grid import Grid, Point, trials_of
from rummy.experiments.measures import OPENING, Reading, Readings, check, named, opening_of
from rummy.experiments.metadata import metadata_of
from rummy.experiments.result_cache import remembered
from rummy.experiments.trials import CHANGE, DEALS, OWN, estimate_in
from rummy.rules.definitions import RuleConflictError
from rummy.rules.loading import RulesLike, load_rules
from rummy.simulation.batches import ExecutionOptions
from rummy.simulation.lineup import BotLike, BotsLike, Lineup
from rummy.simulation.registry import get_game
from rummy.stats.estimate import FIELDS, mark_rows, warn_of_small_sample
from rummy.stats.sums import SumTable

MAX_POINTS = 10_000


def _never_opened(games: pd.DataFrame) -> pd.Series:
    """Return whether one seat never opened. Each game watches the next seat, so the games stay independent."""
    in_turn = games.seat == games.game % games.attrs["rules"]["players"]
    return (games.opened_turn.isna() & in_turn).groupby(games.game).transform("any")


def _first_seat_wins(games: pd.DataFrame) -> pd.Series:
    return games.won.groupby(games.game).transform("first")


# What is measured when no measures are named: at a whole table, and for one seat beside the field's own bot.
_WHOLE_TABLE: dict[Any, Reading] = {"ending": "ending", "turns": "turns", "score": "score"}
_WHOLE_TABLE |= {"never_opened": _never_opened, "first_seat_wins": _first_seat_wins}
_WHOLE_MATCHES = named("measures", ["ending", "turns", "starter_wins", "worst_round_decides"])
_ONE_SEAT = {
    "score": (OWN, "score"),
    "won": (OWN, "won"),
    "difference": (CHANGE, "score"),
    "difference_against_table": (CHANGE, "against_table"),
    "gain": (CHANGE, "payoff"),
}


def _rows(totals: SumTable, place: int, kind: str, renamed: bool, orders: list[list[Any]]) -> Iterator[tuple[Any, ...]]:
    keys: list[Any] = [key for key in totals if key[:2] == (place, kind)]  # type: ignore[index]
    groups = list(dict.fromkeys(key[2] for key in keys))
    with suppress(TypeError):
        groups = sorted(
            groups, key=lambda group: [o.index(v) if v in o else v for v, o in zip(group, orders, strict=True)]
        )
    names = _ONE_SEAT if renamed else {key[3]: (kind, key[3]) for key in keys}
    for group, (name, (source, measure)) in product(groups, names.items()):
        found = estimate_in(totals, place, source, group, measure)
        yield (*group, name, *astuple(found), found.shaky)


def _bound_shares_of_rounds(table: pd.DataFrame, readings: dict[Any, Reading], endings: tuple[str, ...]) -> None:
    """A match's share of rounds is a fraction, not True or False, so its interval may stray outside 0 to 1."""
    is_share = table["measure"].map(lambda name: readings.get(name, name) in (*endings, "starter_wins"))
    table.loc[is_share, ["low", "high"]] = table.loc[is_share, ["low", "high"]].clip(0, 1)


def _legal_points(grid: Grid, seed: int) -> list[Point]:
    """Return the grid's points, and warn of those whose rules cannot be played together."""
    points, illegal = [], {}
    for pairs in product(*grid.axes.values()):
        chosen = dict(zip(grid.axes, pairs, strict=True))
        try:
            points.append(grid.point(chosen, seed))
        except RuleConflictError as error:
            illegal[", ".join(f"{key}={label}" for key, (label, _) in chosen.items())] = error
    if illegal:
        reason = next(iter(illegal.values()))
        if not points:
            raise reason
        warnings.warn(
            f"Left out, as the rules cannot be played: {'; '.join(illegal)}. For example, {reason}", stacklevel=3
        )
    return points


def sweep(
    rules: RulesLike,
    grid: Mapping[str, Any],
    bot: BotLike = "steady",
    field: BotsLike | None = None,
    games: float = 10_000,
    seed: int = 1,
    *,
    baseline: BotLike | None = None,
    measures: Readings | None = None,
    by: Readings | None = None,
    matches: bool = False,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Play every combination of the grid's values on the same deals, and estimate each measure.

    Args:
        rules: The rules to start from, as ``load_rules`` takes them.
        grid: Lists of values for rule keys and for parameters of ``bot``; ``{}`` plays one table. The keys ``"bot"``,
            ``"field"``, ``"baseline"`` and ``"rules"`` vary those arguments, and take a list or ``{label: value}``.
            A value for ``"rules"`` may be a dict of changes.
        bot: The bot that is measured.
        field: Who sits in the other seats: one bot, or a list in turn order. ``bot`` then plays each deal in every
            seat, and only its rows are measured. Without a field, ``bot`` fills the table and every row counts.
        games: The number of deals for each combination.
        seed: The same seed gives the same deals.
        baseline: Each value is then the bot's mean minus this bot's, on the same deals and seats. It is also the
            field, unless one is given.
        measures: Columns of the games table or names of endings, or ``{name: one of those, or a function}``. A
            function gets the games table, with all seats, and gives a number or True or False for each row; or a
            DataFrame, whose columns are measures. ``"ending"`` gives the share of each ending, and
            ``"against_table"`` is the score minus the others' mean. ``"opening"`` is ``opening_odds`` under each
            combination's rules, with or without a baseline.
        by: Columns or functions, as for ``measures``, that split the rows into groups. With a baseline they may use
            only what is settled before the first move: ``game``, ``seat`` and the columns that end in ``_dealt``.
        matches: Whether to measure whole matches. ``games`` then counts matches, and ``measures`` and ``by`` read
            the table that ``play_matches`` returns. With a field, the bot is player 0.
        workers: The number of threads; by default, one for each core.
        client: A Dask client, or a scheduler's address.
        progress: Whether to show a progress bar.

    Returns:
        A column for each key of ``grid`` and of ``by``, then ``measure``, ``value``, ``low``, ``high`` and ``n``. If
        the sample is too small for the tail of some rows, it warns, and ``attrs["shaky"]`` lists them. A
        combination whose rules cannot be played is left out, with a warning.

    Raises:
        RummyError: A key, a bot or a measure is unknown, or no combination can be played.

    >>> ruin = {"ruined": lambda games: games.score >= 150}
    >>> sweep("hula", {"give_up": [1, 5]}, "hoarder", baseline="steady", measures=ruin, by="seat", games=100).shape
    (8, 7)
    """
    base, count, execution = load_rules(rules), DEALS.read("games", games), ExecutionOptions(workers, client, progress)
    space, splits = Grid(base, grid, bot, field, baseline), named("by", by)
    axes, matches = space.axes, is_on("matches", matches)
    if not 0 < prod(map(len, axes.values())) <= MAX_POINTS:
        raise RummyError(f"A grid has from 1 to {MAX_POINTS:,} points. Give each key a short list of values.")
    for name in splits.keys() & {*axes, "measure", *FIELDS}:
        raise RummyError(f"The result would have two columns called {quoted(name)}. Rename one: by={{'name': ...}}.")
    points = _legal_points(space, seed)

    setups = [point.setup for point in points]  # before a baseline is added that the user did not ask for
    readings = named("measures", measures)
    against_field = not readings and points[0].one_seat and not points[0].baseline
    if against_field:
        if any(len(set(point.lineup.labels[1:])) > 1 for point in points):
            raise RummyError("At a mixed table, say what to compare with (baseline=) or what to measure (measures=).")
        tables = [Lineup.of(each.lineup.rules, each.lineup.players[1], seed) for each in points]
        points = [point._replace(baseline=table) for point, table in zip(points, tables, strict=True)]
        readings = named("measures", dict.fromkeys(measure for _, measure in _ONE_SEAT.values()).keys())
    whole_table = _WHOLE_MATCHES if matches else _WHOLE_TABLE
    readings = readings or (named("measures", ["payoff", "score"]) if points[0].baseline else whole_table)

    found: dict[int, list[tuple[Any, ...]]] = {}
    openings = [name for name, reading in readings.items() if reading == OPENING]
    shares: set[Any] = set(openings)
    trials = []  # every trial is checked before any is played
    for trial, places in trials_of(points, readings, splits, matches):
        checking = partial(check, points[places[0]].lineup, readings, splits, trial.paired, matches)
        trials.append((trial, places, remembered(["check", trial.question], checking)))
    for trial, places, orders in tqdm(trials, unit=" tables", delay=1, leave=False, disable=execution.quiet):
        totals = trial.run(count if len(openings) < len(readings) else DEALS.low, execution)
        shares |= {key[3] for key, sums in totals.items() if key[1] == OWN and not sums.others}  # type: ignore[index]
        for lineup, place in enumerate(places, trial.paired):
            rows = _rows(totals, lineup, CHANGE if trial.paired else OWN, against_field, orders)
            rows = (
                (row[0], *astuple(opening_of(points[place].lineup)), False) if openings and row[0] in openings else row
                for row in rows
            )
            found[place] = [(*points[place].labels.values(), *row) for row in rows]
    every = [row for place in sorted(found) for row in found[place]]
    table = pd.DataFrame([row[:-1] for row in every], columns=[*axes, *splits, "measure", *FIELDS])
    if matches and not points[0].baseline:
        game = get_game(base.game)
        _bound_shares_of_rounds(table, readings, (*game.endings, *game.headline.measures))
    table.attrs = metadata_of(setups, count, points[0].lineup.seed, readings, shares, matches)
    mark_rows(table, [row[-1] for row in every])
    if shaky := [place for place, row in enumerate(every) if row[-1]]:
        keys = table.iloc[shaky[:3], : -len(FIELDS)].to_dict("records")
        names = "; ".join(", ".join(f"{key}={value}" for key, value in row.items()) for row in keys)
        names += "; ..." if len(shaky) > 3 else ""
        warn_of_small_sample(f" Rows: {names}")
    return table
