"""``rule_effects``: what each rule, changed alone, does to the three main answers."""

from collections.abc import Mapping
from dataclasses import astuple, replace
from functools import partial
from math import isnan, nan
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rummy.core.errors import RummyError, quoted
from rummy.core.settings import SEED, several, written
from rummy.experiments.diff import holders
from rummy.experiments.measures import Games
from rummy.experiments.odds import deal_odds
from rummy.experiments.result_cache import remembered
from rummy.experiments.trials import DEALS
from rummy.game.player import Player
from rummy.rules.definitions import RuleConflictError, Rules, round_rules
from rummy.rules.glossary import help_with
from rummy.rules.loading import RulesLike, load_rules
from rummy.rules.wording import in_words
from rummy.simulation.batches import ExecutionOptions, in_batches
from rummy.simulation.lineup import BotLike, Lineup, read_bot
from rummy.stats.estimate import FIELDS, Estimate, from_sums
from rummy.stats.sums import Sums, Z


class _Asked(NamedTuple):
    """How the main reports put their questions to one game."""

    runs_out: str  # a measure of the whole table
    dealt: str  # the column that counts the pieces to hold
    player: str | None  # who holds them; None is the table's own bot
    holding: dict[str, str]


_ASKED = {
    "hula": _Asked("exhausted", "sevens_dealt", "steady", {"hold": "sevens"}),
    "rummikub": _Asked("pool_empties", "jokers_dealt", None, {}),
}
_PROBE_RACKS = 5000
_UNKNOWN = Estimate(nan, nan, nan, 0)


class _Sample(NamedTuple):
    """For each deal: the ``total`` of a measure over its ``rows``, and a ``trace`` that shows if its games changed."""

    total: np.ndarray
    rows: np.ndarray
    trace: np.ndarray

    @property
    def estimate(self) -> Estimate:
        return from_sums(Sums.of(self.total, self.rows))

    def by_deal(self) -> np.ndarray:
        """Return a number for each deal, such that their mean has the value and the error of the estimate."""
        mean = self.estimate.value
        return mean + (self.total - mean * self.rows) / self.rows.mean()


class _Effect(NamedTuple):
    change: Estimate
    before: Estimate
    after: Estimate


def _play(table: Lineup, holder: Player, twin: Player, deals: range) -> tuple[_Sample, _Sample]:
    """Play the deals at the table, and again with the holder and with its twin in each seat that is dealt a piece."""
    runs_out, dealt, *_ = _ASKED[table.rules.game]
    games, players = Games(table, deals), table.rules.players
    ran_out = np.asarray(games.read(runs_out, runs_out))[::players]
    course = np.column_stack([games.columns[name][::players] for name in ("ending", "turns")])
    held = np.flatnonzero(games.columns[dealt])
    deal, seat = np.divmod(held, players)

    def payoffs(player: Player) -> np.ndarray:
        lineup = Lineup.of(table.rules, [player, *table.players[1:]], table.seed)
        if lineup.identities == table.identities or not len(held):
            return games.columns["payoff"][held]
        rows = lineup.table().play(deals.start + deal, -seat % players)
        return rows["payoff"].reshape(-1, players)[np.arange(len(held)), seat]

    holding, laying = (np.bincount(deal, payoffs(player), len(deals)) for player in (holder, twin))
    hoarding = _Sample(holding - laying, np.bincount(deal, minlength=len(deals)), np.column_stack([holding, laying]))
    return _Sample(ran_out, np.ones(len(deals)), course), hoarding


def _samples(table: Lineup, holder: Player, twin: Player, deals: int, execution: ExecutionOptions) -> list[_Sample]:
    work = partial(_play, table, holder, twin)
    batches = in_batches(work, range(deals), table.microseconds, execution, [*table.players, holder, twin])
    return [_Sample(*map(np.concatenate, zip(*parts, strict=True))) for parts in zip(*batches, strict=True)]


def _played_effect(before: _Sample, after: _Sample, same_unit: bool = True) -> _Effect:
    """Compare two samples of the same deals, deal by deal. If no game changed, the change is exactly 0."""
    old, new = before.estimate, after.estimate
    if not (same_unit and old.n and new.n):
        return _Effect(_UNKNOWN, old, new)
    if all(map(np.array_equal, before, after)):
        return _Effect(Estimate(0, 0, 0, 0 if after is before else len(before.total)), old, new)
    sums = Sums.of(after.by_deal() - before.by_deal())._replace(
        differed=int(np.count_nonzero(after.total != before.total)),
        squares=0 if before.total.dtype == bool else float(np.square(before.trace).sum() / 2),
    )
    return _Effect(from_sums(sums), old, new)


def _opening(rules: Rules, racks: int, seed: int, execution: ExecutionOptions) -> Estimate:
    """Return the chance that a deal opens. Its ``n`` is 0 if it is exact."""
    found = deal_odds(rules, racks, seed, execution)
    return replace(found.estimate, n=0) if found.exact else found.estimate


def _effects(tables: list[Lineup], deals: int, racks: int, execution: ExecutionOptions) -> list[list[_Effect]]:
    """Return the three effects of each table but the first, which they are compared with."""
    base = tables[0]
    asked = _ASKED[base.rules.game]
    holder, twin = holders(base.rules.game, asked.player or base.players[0])
    holder = holder.with_parameters(asked.holding)
    play = partial(_samples, holder=holder, twin=twin, deals=deals, execution=execution)
    opening = partial(_opening, seed=base.seed, execution=execution)
    opens, probe, before = opening(base.rules, racks), opening(base.rules, _PROBE_RACKS), play(base)
    found = []
    for table in tables[1:]:
        opened = _Effect(Estimate(0, 0, 0, opens.n), opens, opens)
        if opening(table.rules, _PROBE_RACKS) != probe:  # most keys change no deal, and need no large sample
            after = opening(table.rules, racks)
            opened = _Effect(replace(after - opens, n=max(after.n, opens.n)), opens, after)
        is_same = round_rules(table.rules) == round_rules(base.rules) and table.identities == base.identities
        runs_out, hoarding = before if is_same else play(table)  # a key of the match changes no single game
        same_unit = table.rules.unit == base.rules.unit
        found.append([opened, _played_effect(before[0], runs_out), _played_effect(before[1], hoarding, same_unit)])
    return found


def _verdict(change: Estimate, tries: int) -> str:
    """Judge one of many tries, so that luck alone makes any of them clear at most 1 time in 20 (Bonferroni)."""
    if isnan(change.value):
        return "incomparable"
    if change.low == change.high == 0:
        return "none"
    reach = change.value - change.low if change.value > 0 else change.high - change.value
    return "clear" if abs(change.value) > reach * NormalDist().inv_cdf(1 - 0.025 / tries) / Z else "unclear"


def _tables(base: Lineup, values: Mapping[str, Any]) -> dict[tuple[str, Any], Lineup]:
    """Return a table for each value that can be played and is not the base's own."""
    tables = {}
    for key, listed in values.items():
        if key != "bot" and key not in base.rules.settings():
            raise RummyError(f"There is no rule {quoted(key)}. {help_with(str(key), base.rules.settings())}")
        for value in several(listed):
            if key == "bot":
                table = Lineup.of(base.rules, read_bot(base.rules.game, value), base.seed)
                tables[key, table.labels[0]] = table
                continue
            try:
                rules = replace(base.rules, **{key: value})
            except RuleConflictError:
                continue
            if rules != base.rules:
                player = replace(base.players[0], network=None)  # other stakes may need another network
                tables[key, getattr(rules, key)] = Lineup.of(rules, player, base.seed)
    return tables


def rule_effects(
    rules: RulesLike = "hula",
    values: Mapping[str, Any] | None = None,
    bot: BotLike = "steady",
    games: float = 2000,
    seed: int = 1,
    *,
    samples: float = 100_000,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Change one rule at a time, play the same deals with the same bots, and estimate how three answers change.

    The questions are ``opening``, the chance that a deal holds an opening meld; ``exhaustion``, the share of games in
    which the stock runs out or the pool's last tile is drawn; and ``hoarding``, the payoff gained by holding a dealt 7
    for three turns, or in Rummikub a dealt joker until you can go out.

    Args:
        rules: The rules to start from, as ``load_rules`` takes them.
        values: Lists of values to try, by rule key. By default, every key with the values that real tables use. The
            key ``"bot"`` tries other players at the table. A rule's present value is left out, as is one that cannot
            be played with the other rules.
        bot: Who fills the table.
        games: The number of deals for each value.
        seed: The same seed gives the same deals.
        samples: The number of racks to sample, where the chance of an opening cannot be counted exactly.
        workers: The number of threads; by default, one for each core.
        client: A Dask client, or a scheduler's address.
        progress: Whether to show a progress bar.

    Returns:
        A row for each ``game``, ``question``, ``key`` and ``setting``, with the change as ``value``, ``low``, ``high``
        and ``n`` (0 if known exactly). The answers themselves are ``before`` and ``after``, each with its ``_low``
        and ``_high``. ``verdict`` is "clear" even allowing for the number of values tried, "unclear", "none" if no
        game changed, or "incomparable" if the payoff's ``unit`` changed or nothing was dealt to hold. ``words`` names
        the setting as a player would, and ``reading`` marks a key whose default is our reading of an unclear rule.

    Raises:
        RummyError: A key, a value or a bot is unknown, or no value is left to try.

    >>> effects = rule_effects("hula", {"lone_seven": [False]}, games=100)
    >>> effects.loc[0, ["question", "words", "verdict"]].tolist()
    ['opening', 'no lone 7', 'clear']
    """
    loaded, deals, racks = load_rules(rules), DEALS.read("games", games), DEALS.read("samples", samples)
    execution, settings = ExecutionOptions(workers, client, progress), loaded.settings()
    if not isinstance(values, Mapping | None):
        raise RummyError(f"values maps rule keys to lists, like {{'players': [3, 5]}}, not {quoted(values)}.")
    base = Lineup.of(loaded, read_bot(loaded.game, bot), SEED.read("seed", seed))
    tried = _tables(base, {key: rule.usual_values for key, rule in settings.items()} if values is None else values)
    if not tried:
        raise RummyError("There is nothing to try. Give a value that differs from the rules and can be played.")
    tables = [base, *tried.values()]
    found = remembered([_effects, tables, deals, racks], lambda: _effects(tables, deals, racks, execution))

    rows = []
    for place, question in enumerate(("opening", "exhaustion", "hoarding")):
        for ((key, value), table), effects in zip(tried.items(), found, strict=True):
            change, before, after = effects[place]
            row = {"game": loaded.game, "question": question, "key": key, "setting": written(value)}
            row |= dict(zip(FIELDS, astuple(change), strict=True))
            for name, side in ("before", before), ("after", after):
                row |= {name: side.value, f"{name}_low": side.low, f"{name}_high": side.high}
            row["unit"] = table.rules.unit if question == "hoarding" else "chance"
            row["verdict"] = _verdict(change, len(tried))
            row["words"] = in_words(key, value)
            row["reading"] = key in settings and settings[key].reading
            rows.append(row)
    return pd.DataFrame(rows)
