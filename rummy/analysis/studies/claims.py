"""The Hula guide's four claims, on trial."""

from math import ceil, inf, sqrt
from statistics import NormalDist
from typing import Any

import pandas as pd

from rummy.analysis.intervals import Estimate, negated
from rummy.analysis.lab import Lab, one, pick, stack, tidy
from rummy.analysis.measures import LAST_HULA_TURN
from rummy.analysis.studies.hoarding import DEALS, hoarder, kinds

EVENING = 20  # rounds
PAIRINGS = (("beginner", "random"), ("steady", "beginner"), ("counter", "beginner"), ("counter", "steady"))
_SURE = NormalDist().inv_cdf(0.95)


def verdict(*effects: Estimate) -> str:
    """Each effect is above zero if the claim is right."""
    signs = {1 if effect.low > 0 else -1 if effect.high < 0 else 0 for effect in effects}
    return (
        "supported"
        if signs == {1}
        else "mixed"
        if {1, -1} <= signs
        else "contradicted"
        if -1 in signs
        else "not settled"
    )


def giving_up(lab: Lab, rules: Any) -> pd.DataFrame:
    """The cost of holding for so many turns, and then laying the cards down or throwing them away."""
    ways = {"meld": "then laid down", "discard": "then discarded"}
    frames = {
        hold: stack(
            "then",
            {
                words: lab.changes(table, {n: hoarder(hold, n, then) for n in range(5)}, "give_up", scale=DEALS)
                for then, words in ways.items()
            },
        )
        for hold, table in kinds(rules)
    }
    return stack("hold", frames)


def ruin(lab: Lab, rules: Any) -> dict[str, Estimate]:
    """How much more often a hoarder scores 100 or more."""
    return {
        hold: one(lab.changes(table, {hold: hoarder(hold)}, "hold", scale=DEALS, measures=["over_100"]))
        for hold, table in kinds(rules)
    }


def late_hulas(lab: Lab, rules: Any) -> pd.DataFrame:
    """What each opponent holds and pays when a player who always tries for a hula makes one, by its turn."""
    found = lab.versus(
        rules, [], scale=1, baseline=hoarder("melds", 99), measures=["others_score", "others_cards"], by="hula_turn"
    )
    found = pick(found, kind="own", dealt=[*range(1, LAST_HULA_TURN)])
    return found.rename(columns={"dealt": "turn"}).drop(columns=["bot", "kind"])


def memory(lab: Lab, rules: Any) -> pd.DataFrame:
    fields = "beginner", "steady", "counter"
    return stack(
        "field",
        {field: lab.changes(rules, {"counter": "counter"}, "bot", field).drop(columns="bot") for field in fields},
    )


def luck(lab: Lab, rules: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """(the better player's lead and the rounds that it takes to show, the chance to be ahead after n rounds).

    Totals over many rounds are taken to be normal. The intervals carry the lead's uncertainty, which is far the larger.
    """
    needed, curves = [], []
    for better, field in PAIRINGS:
        found = pick(
            lab.versus(rules, [], field, baseline=better, measures=["against_table", "gap_squared"]), kind="own"
        )
        lead, pairing = negated(one(found, measure="against_table")), f"{better} among {field}"
        spread = sqrt(max(one(found, measure="gap_squared").value - lead.value**2, 1e-12))
        rounds = [ceil((_SURE * spread / each) ** 2) if each > 0 else inf for each in (lead.value, lead.high, lead.low)]
        needed += [(pairing, "lead", lead), (pairing, "rounds", Estimate(rounds[0], rounds[1], rounds[2], lead.n))]
        for played in 10, 15, EVENING, 30, 50, 75, 100, 150, 200, 300, 400:
            value, low, high = (
                NormalDist().cdf(each * sqrt(played) / spread) for each in (lead.value, lead.low, lead.high)
            )
            curves.append((pairing, played, Estimate(value, low, high, lead.n)))
    return tidy(["pairing", "measure"], needed), tidy(["pairing", "rounds"], curves)
