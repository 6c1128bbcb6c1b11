"""``diff``: what a change of rules does to a game."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from math import nan
from typing import Any

import pandas as pd

from rummy.core.settings import SEED, Count, is_on, written
from rummy.experiments.measures import Reading
from rummy.experiments.odds import deal_odds
from rummy.experiments.sweep import sweep
from rummy.experiments.trials import DEALS
from rummy.game.player import Player
from rummy.game.strategy import settings_of
from rummy.rules.definitions import Rules
from rummy.rules.loading import RulesLike, describe, differences, load_rules
from rummy.simulation.batches import ExecutionOptions
from rummy.simulation.lineup import BotLike, read_bot
from rummy.simulation.registry import get_game
from rummy.stats.estimate import SHAKY, Estimate, SmallSampleWarning, warn_of_small_sample

HOARD_TURNS = 3
HEADLINE_STEPS = 3  # the opening odds, the whole table, and the holder
_PAYOFFS = ("hoarding_gain", "joker_holding_gain", "first_seat_gain")
_SHARES = "opening pool_empties out hula stop failed_stop special exhausted blocked first_seat_wins".split()
_SHARES += ["worst_round_decides"]
_MATCH_MEASURES = {
    "ending": "ending",
    "turns": "turns",
    "rounds": "rounds",
    "first_seat_wins": "starter_wins",
    "worst_round_decides": "worst_round_decides",
}


def _first_seat(games: pd.DataFrame) -> pd.Series:
    return games.seat.where(games.seat == 0)


def _above_even(games: pd.DataFrame) -> pd.Series:
    return games.payoff - games.groupby("game").payoff.transform("mean")


def holders(game: str, bot: BotLike, turns: int = HOARD_TURNS) -> tuple[Player, Player]:
    """Return a bot that hoards and its twin that does not: forms of ``bot`` if it can hoard, and else of ``steady``."""
    player, usual = read_bot(game, bot), read_bot(game, get_game(game).headline.holder.format(turns=turns))
    keys: list[str] = [key for key in ("hold", "give_up", "hold_jokers") if key in settings_of(usual.strategy)]
    if player.is_custom or not set(keys) <= settings_of(player.strategy).keys():
        return usual, read_bot(game, "steady")
    holding = {key: getattr(usual.strategy, key, settings_of(usual.strategy)[key].default) for key in keys}
    holder = player.with_parameters(holding)
    return holder, holder.with_parameters({keys[-1]: 0})  # the last key counts the turns


def headline(
    rules: Rules,
    bot: BotLike,
    games: int,
    seed: int,
    turns: int = HOARD_TURNS,
    slower: float = 1,
    fewest: int = 20,
    matches: bool = False,
    extra: dict[str, Reading] | None = None,
    on_step: Callable[[], object] = lambda: None,
    **execution: Any,
) -> dict[str, Estimate]:
    """Estimate the main reports' answers and a few more for one rule set.

    ``slower`` divides the number of games, and ``extra`` names further measures of the whole table. ``on_step`` is
    called as each of the ``HEADLINE_STEPS`` begins.
    """
    plan = get_game(rules.game).headline

    def played(share: float, player: BotLike, **options: Any) -> dict[str, Estimate]:
        on_step()
        size = max(fewest, round(games * share * plan.share / slower))
        with warnings.catch_warnings(action="ignore", category=SmallSampleWarning):  # each estimate says so itself
            table = sweep(rules, {}, player, games=size, seed=seed, matches=matches, **options, **execution)
        return {name: Estimate.at(table, measure=name) for name in table["measure"]}

    measures = {
        **plan.measures,
        "ending": "ending",
        "turns": "turns",
        "first_seat_wins": "won",
        "first_seat_gain": _above_even,
    }
    on_step()
    found = {"opening": deal_odds(rules, games, seed, ExecutionOptions(execution.get("workers"))).estimate}
    if matches:
        found |= played(1, bot, measures={**{name: name for name in plan.measures}, **_MATCH_MEASURES, **(extra or {})})
    else:
        found |= played(1, bot, measures={**measures, **(extra or {})}, by=_first_seat)
    holder, twin = holders(rules.game, bot, turns)
    holding = played(plan.holder_share, holder, baseline=twin, field=bot, measures=["payoff"])
    found[f"{plan.holding}_gain"] = holding["payoff"]
    return found


@dataclass(frozen=True, repr=False)
class Difference:
    """``rules`` has the two values of each key that differs; ``effects``, each measure under a, b and the change.

    ``bot`` filled the table, and the gain from holding is that of ``holder`` in one seat of it.
    """

    a: str
    b: str
    rules: dict[str, tuple[Any, Any]]
    effects: pd.DataFrame
    seed: int
    units: tuple[str, str] = ("points", "points")
    shaky: bool = False
    bot: str = "steady"
    holder: str = ""
    matches: bool = False

    def __repr__(self) -> str:
        changed = [f"  {key}: {written(old)} -> {written(new)}" for key, (old, new) in self.rules.items()]
        table = {}
        for measure in sorted(self.effects["measure"].unique(), key=lambda name: name not in _PAYOFFS):
            a, b, change = (Estimate.at(self.effects, measure=measure, rules=side) for side in ("a", "b", "change"))
            style = "%" if measure in _SHARES else "+" if measure in _PAYOFFS else ""
            moved = "too close to call" if change.low < 0 < change.high else format(change, "+" + style.strip("+"))
            if a == b:
                moved = "none seen"
            sample = "exact" if a.low == a.high and style == "%" else f"{a.n:,}"
            table[measure] = [f"{a:{style}}", f"{b:{style}}", moved, sample]
        body = pd.DataFrame(table, ["A", "B", "B minus A", "sample"]).T.to_string()
        same = "  The rules are the same."
        lines = [f"A: {self.a}", f"B: {self.b}", *(changed or [same]), "", body, ""]
        units = self.units[0] if len(set(self.units)) == 1 else "{} for A and in {} for B".format(*self.units)
        lines.append(f"Gains are in payoff, in {units}; high is good.")
        lines.append(f"Holding is measured for {self.holder}, against the same player when it does not hoard.")
        if self.matches:
            lines.append("The samples count matches, and the gain is for a whole match.")
        players = "Steady players" if self.bot == "steady" else f"A table of {self.bot}"
        lines.append(f"{players}, the same deals of seed {self.seed} on both sides, 95% intervals.")
        if self.shaky:
            lines.append(SHAKY)
        return "\n".join(lines)


def diff(
    a: RulesLike,
    b: RulesLike,
    games: float = 200_000,
    seed: int = 1,
    *,
    bot: BotLike = "steady",
    matches: bool = False,
    turns: int = HOARD_TURNS,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> Difference:
    """List the rules that differ, and measure their effect on openings, endings, length, seat advantage and hoarding.

    Args:
        a: The first rules, as ``load_rules`` takes them.
        b: The second rules, for the same game.
        games: The number of games under each. Rummikub, which is slower, plays a fiftieth of them.
        seed: Both sides play the deals of this seed, so a rule that changes no game changes no measure.
        bot: The bot in every seat. The gain from holding is its own if it is built in and has a parameter for that,
            and else that of ``steady`` at its table.
        matches: Whether to measure whole matches, which ``games`` then counts.
        turns: The number of turns for which a Hula hoarder holds its cards.
        workers: The number of threads; by default, one for each core.
        client: A Dask client, or a scheduler's address.
        progress: Whether to show a progress bar.

    Raises:
        RummyError: An argument is invalid, or the rules are for different games.

    >>> diff("hula", "hula-jokers", games=1000).rules
    {'jokers': (0, 2)}
    """
    first, second = load_rules(a), load_rules(b)
    changed = differences(first, second)
    count, seed, turns = DEALS.read("games", games), SEED.read("seed", seed), Count(0, 10_000).read("turns", turns)
    execution: dict[str, Any] = {"workers": workers, "client": client, "progress": progress}
    player, matches = read_bot(first.game, bot), is_on("matches", matches)
    # The change gets the interval of independent samples, which on shared deals errs on the wide side.
    before = headline(first, player, count, seed, turns, matches=matches, **execution)
    after = headline(second, player, count, seed, turns, matches=matches, **execution)
    if matches and not (first.match_limit or second.match_limit):  # the rules alone then give the length
        del before["rounds"], after["rounds"]
    sides = {"a": before, "b": after, "change": {measure: after[measure] - before[measure] for measure in before}}
    if first.unit != second.unit:  # points minus stakes would mean nothing
        sides["change"] |= {name: Estimate(nan, nan, nan, 0) for name in before if name in _PAYOFFS}
    effects = Estimate.table({(name, side): sides[side][name] for name in before for side in sides}, "measure", "rules")
    shaky = any(each.shaky for side in (before, after) for each in side.values())
    if shaky:
        warn_of_small_sample()
    holder, _ = holders(first.game, player, turns)
    names, units = (describe(first), describe(second)), (first.unit, second.unit)
    return Difference(*names, changed, effects, seed, units, shaky, player.label, holder.label, matches)
