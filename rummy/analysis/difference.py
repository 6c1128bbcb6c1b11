"""``diff``: what a change of rules does to a game."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from rummy.analysis.comparison import DEALS
from rummy.analysis.intervals import Estimate, gap, negated, share
from rummy.analysis.lab import Lab, exactly, one, tidy
from rummy.core.values import SEED, written
from rummy.play.batches import Crew
from rummy.play.seats import BotLike
from rummy.rules.loading import RulesLike, describe, differences, load_rules

HOARD_TURNS = 3
POINT_MEASURES = ("turns", "first_seat_edge", "hoarding_cost", "joker_holding_cost")  # the others are shares


def headline(lab: Lab, rules: Any, bot: BotLike = "steady", slower: float = 1) -> Iterator[tuple[str, Estimate]]:
    """The lab's three answers and a few more, for one rule set. ``slower`` divides the games played."""
    scale = (1 if rules.game == "hula" else 1 / 50) / slower
    tally = lab.tally(rules, bot, scale)
    if rules.game == "hula":
        from rummy.hula.odds import count_openings

        yield "opening", exactly(*count_openings(rules, rules.hand_size))
    else:
        racks = lab.racks(rules, "opens", 1)
        yield "opening", share(racks[1], racks.sum())
        yield "pool_empties", tally.share("left", 0)
    yield from ((ending, tally.ending(ending)) for ending in tally.endings)
    yield "turns", tally.mean("turns")
    yield "first_seat_wins", tally.share("won", 0)
    yield "first_seat_edge", tally.edge()
    if rules.game == "hula":
        yield (
            "hoarding_cost",
            one(lab.changes(rules, {0: f"hoarder(give_up={HOARD_TURNS})"}, "_", bot, scale / 4), measure="score"),
        )
    else:
        gain = one(lab.changes(rules, {0: "steady(hold_jokers=10000)"}, "_", bot, scale / 8), measure="score")
        yield "joker_holding_cost", negated(gain)


def effects(lab: Lab, first: Any, second: Any) -> pd.DataFrame:
    """Each ``measure`` under ``rules`` a and b, and b less a. The two meet different deals, so they are independent."""
    before, after = dict(headline(lab, first)), dict(headline(lab.fresh(), second))
    rows = []
    for measure in before:
        change = gap(after[measure], before[measure]) if first != second else Estimate(0, 0, 0, before[measure].n)
        rows += [(measure, "a", before[measure]), (measure, "b", after[measure]), (measure, "change", change)]
    return tidy(["measure", "rules"], rows)


@dataclass(frozen=True, repr=False)
class Difference:
    """``rules`` has the two values of each key that differs; ``effects``, each measure under a, b and the change."""

    a: str
    b: str
    rules: dict[str, tuple[Any, Any]]
    effects: pd.DataFrame
    seed: int

    def __repr__(self) -> str:
        from rummy.reports.numbers import interval

        changed = [f"  {key}: {written(old)} -> {written(new)}" for key, (old, new) in self.rules.items()]
        table = {}
        for measure in self.effects["measure"].unique():
            a, b, change = (one(self.effects, measure=measure, rules=side) for side in ("a", "b", "change"))
            percent, unclear = measure not in POINT_MEASURES, change.low <= 0 <= change.high
            size = "exact" if a.low == a.high and percent else f"{a.n:,}"
            moved = (
                "no clear difference"
                if unclear and change.low < change.high
                else interval(change, percent, signed=True)
            )
            table[measure] = [interval(a, percent), interval(b, percent), moved, size]
        body = pd.DataFrame(table, ["A", "B", "B less A", "sample"]).T.to_string()
        lines = [f"A: {self.a}", f"B: {self.b}", *(changed or ["  The rules are the same."]), "", body, ""]
        return "\n".join([*lines, f"Steady players, seeds {self.seed} and {self.seed + 1}, 95% intervals."])


def diff(
    a: RulesLike,
    b: RulesLike,
    games: float = 200_000,
    seed: int = 1,
    *,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> Difference:
    """Which rules differ, and what that does to the opening, the endings, game length, seat advantage and hoarding.

    Rummikub, which is slower, plays a fiftieth of ``games``.

    >>> diff("hula", "hula-jokers", games=1000).rules
    {'jokers': (0, 2)}
    """
    first, second = load_rules(a), load_rules(b)
    changed = differences(first, second)
    lab = Lab(DEALS.read("games", games), SEED.read("seed", seed), Crew(workers, client, progress))
    return Difference(describe(first), describe(second), changed, effects(lab, first, second), lab.seed)
