"""What does it cost to hoard 7s or jokers? Every figure is a hoarder's less a steady player's, on the same deals."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from rummy.analysis.intervals import Estimate
from rummy.analysis.lab import Lab, one, pick, stack
from rummy.analysis.measures import RUINOUS, SOURCES
from rummy.analysis.studies.variants import other_readings, with_jokers
from rummy.rules.loading import load_rules

TURNS = (1, 2, 3, 4, 6, 8)
USUAL = 3  # turns held, where one figure stands for hoarding
DEALS = 1 / 8
EXPERT = "expert(effort=1000)"
FIELDS = {
    "random": DEALS,
    "beginner": DEALS,
    "steady": DEALS,
    "hoarder(give_up=3)": DEALS,
    "counter": DEALS,
    EXPERT: 1 / 800,
}
RETURNS = ("hula", "won", "others_laid_off", "others_score")
TAILS = tuple(f"over_{points}" for points in RUINOUS)
JOKER_POINTS = 15


def hoarder(hold: str, turns: int = USUAL, then: str = "meld") -> str:
    return f"hoarder(give_up={turns}, hold={hold}{', then=discard' * (then == 'discard')})"


def kinds(rules: Any) -> Iterator[tuple[str, Any]]:
    """What is held back, and the rules to study that under."""
    yield from (("sevens", rules), ("jokers", with_jokers(rules)))


def by_turns(lab: Lab, rules: Any) -> pd.DataFrame:
    tables = dict(kinds(rules), melds=rules).items()
    return stack(
        "hold",
        {
            hold: lab.changes(table, {n: hoarder(hold, n) for n in TURNS}, "give_up", scale=DEALS)
            for hold, table in tables
        },
    )


def by_dealt(lab: Lab, rules: Any) -> pd.DataFrame:
    frames = [
        pick(
            lab.changes(table, {hold: hoarder(hold)}, "hold", scale=4 * DEALS, by=f"{hold}_dealt"),
            dealt=[*range(4 if hold == "sevens" else table.jokers + 1)],
        )
        for hold, table in kinds(rules)
    ]
    return pd.concat(frames, ignore_index=True)


def _usual(lab: Lab, rules: Any, measures: Sequence[str], field: str = "steady", scale: float = DEALS) -> pd.DataFrame:
    frames = [
        lab.changes(table, {hold: hoarder(hold)}, "hold", field, scale, measures=measures)
        for hold, table in kinds(rules)
    ]
    return pd.concat(frames, ignore_index=True)


def sources(lab: Lab, rules: Any) -> pd.DataFrame:
    return _usual(lab, rules, SOURCES)


def returns(lab: Lab, rules: Any) -> pd.DataFrame:
    return _usual(lab, rules, RETURNS)


def tails(lab: Lab, rules: Any) -> pd.DataFrame:
    """The chance of a round of so many points or more, for the hoarder and for the steady player."""
    frames = {}
    for hold, table in kinds(rules):
        found = pick(lab.versus(table, [hoarder(hold)], scale=4 * DEALS, measures=TAILS), kind="own")
        points = [RUINOUS[TAILS.index(measure)] for measure in found["measure"]]
        frames[hold] = found.assign(bot=found["bot"].map({-1: "steady", 0: "hoarder"}), points=points)[
            ["bot", "points", "value", "low", "high", "n"]
        ]
    return stack("hold", frames)


def by_field(lab: Lab, rules: Any) -> pd.DataFrame:
    return stack(
        "field",
        {field: _usual(lab, rules, ("score", "against_table"), field, scale) for field, scale in FIELDS.items()},
    )


def by_reading(lab: Lab, rules: Any) -> pd.DataFrame:
    frames = [
        lab.changes(reading, {hold: hoarder(hold)}, "hold", scale=DEALS).assign(rule=name)
        for hold, table in kinds(rules)
        for name, reading in other_readings(table).items()
    ]
    found = pd.concat(frames, ignore_index=True)
    return found[["rule", *found.columns[:-1]]]


def jokers_with_points(lab: Lab, rules: Any) -> tuple[int, Estimate]:
    """A hand of jokers alone scores nothing unless they have points, so the other case is shown too."""
    points = 0 if rules.joker_points else JOKER_POINTS
    table = load_rules(with_jokers(rules), joker_points=points)
    return points, one(lab.changes(table, {"jokers": hoarder("jokers")}, "hold", scale=DEALS), measure="score")


def count_verdicts(frame: pd.DataFrame) -> dict[str, int]:
    """Of the cases measured against the table, how many clearly lose and how many clearly gain."""
    cases = pick(frame, measure="against_table")
    loses, gains = int((cases["low"] > 0).sum()), int((cases["high"] < 0).sum())
    return {"cases": len(cases), "loses": loses, "gains": gains, "unclear": len(cases) - loses - gains}


def best_wait(lab: Lab, rules: Any, costs: pd.DataFrame, hold: str) -> tuple[int, Estimate]:
    """The number of turns that did best against the table, measured again on fresh deals."""
    cases = pick(costs, hold=hold, measure="against_table")
    turns = int(cases["give_up"].iloc[cases["value"].to_numpy().argmin()])
    again = lab.fresh().changes(
        dict(kinds(rules), melds=rules)[hold], {hold: hoarder(hold, turns)}, "hold", scale=4 * DEALS
    )
    return turns, one(again, measure="against_table")
