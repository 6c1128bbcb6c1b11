"""``sweep``: a grid of rules, bots and their parameters, into one table of estimates."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import astuple
from itertools import product
from math import prod
from typing import Any, NamedTuple

import pandas as pd
from tqdm.auto import tqdm

from rummy.core.errors import RummyError, quoted
from rummy.core.settings import word
from rummy.experiments.measures import Reading, Readings, check, named
from rummy.experiments.metadata import Setup, metadata_of
from rummy.experiments.trials import CHANGE, DEALS, OWN, Trial, estimate_in
from rummy.game.player import Player, with_distinct_labels
from rummy.game.strategy import Strategy, has_own_attribute, settings_of
from rummy.rules.definitions import Rules
from rummy.rules.glossary import help_with
from rummy.rules.loading import RulesLike, describe, load_rules
from rummy.simulation.batches import ExecutionOptions
from rummy.simulation.lineup import BotLike, BotsLike, Lineup, read_bot
from rummy.stats.estimate import FIELDS, SHAKY, SmallSampleWarning
from rummy.stats.sums import SumTable

MAX_POINTS = 10_000
_ROLES = ("rules", "bot", "field", "baseline")


def _never_opened(games: pd.DataFrame) -> pd.Series:
    """Of one seat in each game, every seat in turn."""
    in_turn = games.seat == games.game % games.attrs["rules"]["players"]
    return (games.opened_turn.isna() & in_turn).groupby(games.game).transform("any")


def _first_seat_wins(games: pd.DataFrame) -> pd.Series:
    return games.won.groupby(games.game).transform("first")


# What is measured when no measures are named: at a whole table, and for one seat beside the field's own bot.
_WHOLE_TABLE: dict[Any, Reading] = {"ending": "ending", "turns": "turns", "score": "score"}
_WHOLE_TABLE |= {"never_opened": _never_opened, "first_seat_wins": _first_seat_wins}
_ONE_SEAT = {
    "score": (OWN, "score"),
    "won": (OWN, "won"),
    "difference": (CHANGE, "score"),
    "difference_against_table": (CHANGE, "against_table"),
    "gain": (CHANGE, "payoff"),
}


class _Point(NamedTuple):
    labels: dict[str, Any]
    lineup: Lineup
    baseline: Lineup | None
    one_seat: bool

    @property
    def setup(self) -> Setup:
        bot, *others = self.lineup.labels
        baseline = self.baseline.labels[0] if self.baseline else None
        return Setup(self.lineup.rules, bot, others if self.one_seat else [], baseline)


def _label(key: str, value: Any, rules: Rules) -> Any:
    if isinstance(value, Rules):
        return describe(value)
    if isinstance(value, Mapping):
        return ", ".join(f"{name}={each}" for name, each in value.items()) or describe(rules)
    if isinstance(value, list | tuple):
        return ", ".join(_label(key, each, rules) for each in value)
    return value.label if isinstance(value, Player) else str(value)


def _labelled(key: str, values: list[Any], rules: Rules) -> list[tuple[Any, Any]]:
    """No two different strategies get one label, even if they are in the lists of a mixed field."""
    groups = [list(value) if isinstance(value, list | tuple) else [value] for value in values]
    objects = [
        (group, place)
        for group in groups
        for place, each in enumerate(group)
        if isinstance(each, Strategy | Player | type)
    ]
    apart = with_distinct_labels([read_bot(rules.game, group[place]) for group, place in objects])
    for (group, place), strategy in zip(objects, apart, strict=True):
        group[place] = strategy
    return [(_label(key, group, rules), value) for group, value in zip(groups, values, strict=True)]


def _axes(grid: Mapping[str, Any], rules: Rules, own: set[str]) -> dict[str, list[tuple[Any, Any]]]:
    """For each key, its (label, value) pairs."""
    if not isinstance(grid, Mapping):
        raise RummyError(f"The grid is a dict of lists, like {{'players': [3, 4]}}, not {quoted(grid)}.")
    axes = {}
    for typed, values in grid.items():
        key = word(typed)
        listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
        if key not in _ROLES or key in own:
            axes[key] = [(value, value) for value in listed]
        elif isinstance(values, Mapping):
            axes[key] = list(values.items())
        else:
            axes[key] = _labelled(key, listed, rules)
    if not 0 < prod(map(len, axes.values())) <= MAX_POINTS:
        raise RummyError(f"A grid has from 1 to {MAX_POINTS:,} points. Give each key a short list of values.")
    return axes


def _point(chosen: dict[str, tuple[Any, Any]], given: dict[str, Any], own: set[str], seed: int) -> _Point:
    values = {key: value for key, (_, value) in chosen.items()}
    roles = given | {key: values.pop(key) for key in _ROLES if key in values and key not in own}
    if isinstance(roles["rules"], Mapping) and not {"game", "extends"} & roles["rules"].keys():
        roles["rules"] = load_rules(given["rules"], **roles["rules"])
    rules = load_rules(roles["rules"])
    rules = load_rules(rules, **{key: values.pop(key) for key in list(values) if key in rules.settings()})
    player = read_bot(rules.game, roles["bot"])
    for key in values:
        if key not in settings_of(player.strategy) and not has_own_attribute(player.strategy, key):
            known = [*rules.settings(), *settings_of(player.strategy), *_ROLES]
            raise RummyError(
                f"{quoted(key)} is neither a rule nor a parameter of {player.label}. {help_with(key, known)}"
            )
    player, labels = player.with_parameters(values), {key: label for key, (label, _) in chosen.items()}
    field = roles["baseline"] if roles["field"] is None else roles["field"]
    if field is None:
        return _Point(labels, Lineup.of(rules, player, seed), None, False)
    baseline = None if roles["baseline"] is None else Lineup.among(rules, roles["baseline"], field, seed)
    return _Point(labels, Lineup.among(rules, player, field, seed), baseline, True)


def _trials(
    points: list[_Point], measures: dict[Any, Reading], by: dict[Any, Reading]
) -> Iterator[tuple[Trial, list[int], list[list[Any]]]]:
    """Each trial, its points, and its splits' categories. Points with the same baseline play it once."""
    families: dict[Any, list[int]] = {}
    for place, point in enumerate(points):
        key = (point.baseline.rules, *point.baseline.labels, *point.baseline.identities) if point.baseline else place
        families.setdefault(key, []).append(place)
    for places in families.values():
        first = points[places[0]]
        lineups = [*filter(None, [first.baseline]), *(points[place].lineup for place in places)]
        orders = check(first.lineup, measures, by, bool(first.baseline))
        yield Trial(lineups, measures, by, first.one_seat, bool(first.baseline)), places, orders


def _rows(ledger: SumTable, place: int, kind: str, renamed: bool, orders: list[list[Any]]) -> Iterator[tuple[Any, ...]]:
    keys: list[Any] = [key for key in ledger if key[:2] == (place, kind)]  # type: ignore[index]
    groups = list(dict.fromkeys(key[2] for key in keys))
    with suppress(TypeError):
        groups = sorted(
            groups, key=lambda group: [o.index(v) if v in o else v for v, o in zip(group, orders, strict=True)]
        )
    names = _ONE_SEAT if renamed else {key[3]: (kind, key[3]) for key in keys}
    for group, (name, (source, measure)) in product(groups, names.items()):
        found = estimate_in(ledger, place, source, group, measure)
        yield (*group, name, *astuple(found), found.shaky)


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
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Play every combination of the grid's values on the same deals, and estimate each measure.

    ``grid``: lists of values for rule keys and for parameters of ``bot``; ``{}`` plays one table. The keys ``"bot"``,
    ``"field"``, ``"baseline"`` and ``"rules"`` vary those arguments, and take a list or ``{label: value}``. A value
    for ``"rules"`` may be a dict of changes.

    ``field``: who sits in the other seats; one bot, or a list in turn order. ``bot`` then plays each deal in every
    seat, and only its rows are measured. Without a field, ``bot`` fills the table and every row counts.

    ``baseline``: each value is then the bot's mean less the baseline's, on the same deals and seats. It is also the
    field, unless one is given.

    ``measures``: columns of the games table, or ``{name: column or function}``. A function gets the games table, with
    all seats, and gives a number or True or False for each row; or a DataFrame, whose columns are measures.
    ``"ending"`` gives the share of each ending, and ``"against_table"`` is the score less the others' mean.

    ``by``: columns or functions, as for ``measures``, that split the rows into groups. With a baseline they may use
    only what is settled before the first move: ``game``, ``seat``, ``sevens_dealt`` and ``jokers_dealt``.

    Returns a column for each key of ``grid`` and of ``by``, then ``measure``, ``value``, ``low``, ``high`` and ``n``.
    If the sample is too small for the tail of some rows, it warns, and ``attrs["shaky"]`` lists them.

    >>> ruin = {"ruined": lambda games: games.score >= 150}
    >>> sweep("hula", {"give_up": [1, 5]}, "hoarder", baseline="steady", measures=ruin, by="seat", games=100).shape
    (8, 7)
    """
    base, count, execution = load_rules(rules), DEALS.read("games", games), ExecutionOptions(workers, client, progress)
    player = read_bot(base.game, bot)
    own = {key for key in _ROLES if has_own_attribute(player.strategy, key)}  # a user's attribute wins
    axes, splits = _axes(grid, base, own), named("by", by)
    for name in splits.keys() & {*axes, "measure", *FIELDS}:
        raise RummyError(f"The result would have two columns called {quoted(name)}. Rename one: by={{'name': ...}}.")
    given = {"rules": base, "bot": player, "field": field, "baseline": baseline}
    points = [_point(dict(zip(axes, pairs, strict=True)), given, own, seed) for pairs in product(*axes.values())]

    setups = [point.setup for point in points]  # before a baseline is added that the user did not ask for
    readings = named("measures", measures)
    against_field = not readings and points[0].one_seat and not points[0].baseline
    if against_field:
        if any(len(set(point.lineup.labels[1:])) > 1 for point in points):
            raise RummyError("At a mixed table, say what to compare with (baseline=) or what to measure (measures=).")
        tables = [Lineup.of(each.lineup.rules, each.lineup.players[1], seed) for each in points]
        points = [point._replace(baseline=table) for point, table in zip(points, tables, strict=True)]
        readings = named("measures", dict.fromkeys(measure for _, measure in _ONE_SEAT.values()).keys())
    readings = readings or (named("measures", ["payoff", "score"]) if points[0].baseline else _WHOLE_TABLE)

    found: dict[int, list[tuple[Any, ...]]] = {}
    shares: set[Any] = set()
    trials = list(_trials(points, readings, splits))  # every point is checked before any is played
    for trial, places, orders in tqdm(trials, unit=" tables", delay=1, leave=False, disable=execution.quiet):
        ledger = trial.run(count, execution)
        shares |= {key[3] for key, sums in ledger.items() if key[1] == OWN and not sums.others}  # type: ignore[index]
        for lineup, place in enumerate(places, trial.paired):
            rows = _rows(ledger, lineup, CHANGE if trial.paired else OWN, against_field, orders)
            found[place] = [(*points[place].labels.values(), *row) for row in rows]
    every = [row for place in sorted(found) for row in found[place]]
    table = pd.DataFrame([row[:-1] for row in every], columns=[*axes, *splits, "measure", *FIELDS])
    table.attrs = metadata_of(setups, count, points[0].lineup.seed, readings, shares)
    if shaky := [place for place, row in enumerate(every) if row[-1]]:
        table.attrs["shaky"] = shaky
        names = "; ".join(", ".join(map(str, every[place][:-5])) for place in shaky[:3]) + "; ..." * (len(shaky) > 3)
        warnings.warn(f"{SHAKY} Play more games. Rows: {names}", SmallSampleWarning, stacklevel=2)
    return table
