"""``diff``: what a change of rules does to a game."""

import warnings
from dataclasses import dataclass
from math import nan
from typing import Any

import pandas as pd

from rummy.core.settings import SEED, Count, written
from rummy.experiments.odds import opening_odds
from rummy.experiments.sweep import sweep
from rummy.experiments.trials import DEALS
from rummy.rules.definitions import Rules
from rummy.rules.loading import RulesLike, describe, differences, load_rules
from rummy.simulation.lineup import BotLike
from rummy.simulation.registry import get_game
from rummy.stats.estimate import SHAKY, Estimate, SmallSampleWarning, marked

HOARD_TURNS = 3
_PAYOFFS = ("hoarding_gain", "joker_holding_gain", "first_seat_gain")
_SHARES = "opening pool_empties out hula stop failed_stop special exhausted blocked first_seat_wins".split()


def _first_seat(games: pd.DataFrame) -> pd.Series:
    return games.seat.where(games.seat == 0)


def _above_even(games: pd.DataFrame) -> pd.Series:
    return games.payoff - games.groupby("game").payoff.transform("mean")


def headline(
    rules: Rules,
    bot: BotLike,
    games: int,
    seed: int,
    turns: int = HOARD_TURNS,
    slower: float = 1,
    fewest: int = 20,
    **execution: Any,
) -> dict[str, Estimate]:
    """Estimate the main reports' answers and a few more for one rule set. ``slower`` divides the number of games."""
    game = get_game(rules.game)
    plan = game.headline

    def played(share: float, player: BotLike, **options: Any) -> dict[str, Estimate]:
        size = max(fewest, round(games * share * plan.share / slower))
        with warnings.catch_warnings(action="ignore", category=SmallSampleWarning):  # each estimate says so itself
            table = sweep(rules, {}, player, games=size, seed=seed, **options, **execution)
        return {row.measure: marked(Estimate.at(row), n in table.attrs.get("shaky", ())) for n, row in table.iterrows()}

    measures = {
        **plan.measures,
        "ending": "ending",
        "turns": "turns",
        "first_seat_wins": "won",
        "first_seat_edge": "against_table",
        "first_seat_gain": _above_even,
    }
    found = {"opening": opening_odds(rules, samples=games, seed=seed, workers=execution.get("workers")).estimate}
    found |= played(1, bot, measures=measures, by=_first_seat)
    holding = played(plan.holder_share, plan.holder.format(turns=turns), baseline="steady", field=bot)
    good = -1 if game.low_score_wins else 1
    found["first_seat_edge"] *= good
    found[f"{plan.holding}_gain"] = holding["payoff"]
    found[f"{plan.holding}_cost"] = holding["score"] * -good
    return found


@dataclass(frozen=True, repr=False)
class Difference:
    """``rules`` has the two values of each key that differs; ``effects``, each measure under a, b and the change."""

    a: str
    b: str
    rules: dict[str, tuple[Any, Any]]
    effects: pd.DataFrame
    seed: int
    units: tuple[str, str] = ("points", "points")
    shaky: bool = False

    def __repr__(self) -> str:
        changed = [f"  {key}: {written(old)} -> {written(new)}" for key, (old, new) in self.rules.items()]
        table = {}
        for measure in sorted(self.effects["measure"].unique(), key=lambda name: name not in _PAYOFFS):
            a, b, change = (Estimate.at(self.effects, measure=measure, rules=side) for side in ("a", "b", "change"))
            style = "%" if measure in _SHARES else "+" if measure in _PAYOFFS else ""
            moved = "too close to call" if change.low < 0 < change.high else format(change, "+" + style.strip("+"))
            sample = "exact" if a.low == a.high and style == "%" else f"{a.n:,}"
            table[measure] = [f"{a:{style}}", f"{b:{style}}", moved, sample]
        body = pd.DataFrame(table, ["A", "B", "B minus A", "sample"]).T.to_string()
        same = "  The rules are the same. A and B meet different deals, so any gap below is chance."
        lines = [f"A: {self.a}", f"B: {self.b}", *(changed or [same]), "", body, ""]
        units = self.units[0] if len(set(self.units)) == 1 else "{} for A and in {} for B".format(*self.units)
        lines.append(f"Gains are in payoff, in {units}; high is good. The edge and the cost are in points of score.")
        lines.append(f"Steady players, seeds {self.seed} and {self.seed + 1}, 95% intervals.")
        if self.shaky:
            lines.append(SHAKY)
        return "\n".join(lines)


def diff(
    a: RulesLike,
    b: RulesLike,
    games: float = 200_000,
    seed: int = 1,
    *,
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
        seed: The seed for ``a``. The games under ``b`` use the next seed.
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
    # The two meet different deals, so they are independent.
    before, after = (
        headline(rules, "steady", count, seed + n, turns, **execution) for n, rules in enumerate([first, second])
    )
    sides = {"a": before, "b": after, "change": {measure: after[measure] - before[measure] for measure in before}}
    if first.unit != second.unit:  # points minus stakes would mean nothing
        sides["change"] |= {name: Estimate(nan, nan, nan, 0) for name in before if name in _PAYOFFS}
    effects = Estimate.table({(name, side): sides[side][name] for name in before for side in sides}, "measure", "rules")
    shaky = any(each.shaky for side in (before, after) for each in side.values())
    if shaky:
        warnings.warn(f"{SHAKY} Play more games.", SmallSampleWarning, stacklevel=2)
    return Difference(describe(first), describe(second), changed, effects, seed, (first.unit, second.unit), shaky)
