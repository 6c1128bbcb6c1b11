"""Rummikub tactics. Scores are high-is-good, and every change is against the same player without the tactic."""

from typing import Any

import pandas as pd

from rummy.analysis.lab import Lab, stack, tidy
from rummy.analysis.studies.variants import each, with_jokers

DEALS = 1 / 100
HOLDS = {"for 5 turns": "hold_jokers=5", "until it can go out": "hold_jokers=10000"}
SKILLS = {"steady": "steady({})", "rearranger(sets=2)": "rearranger(sets=2, {})"}
DELAYS = (1, 2, 4, 8)
SECONDS_A_SET = (5, 10, 20)


def holding_jokers(lab: Lab, rules: Any) -> pd.DataFrame:
    """For hands that were dealt a joker."""
    bots = {name: f"steady({hold})" for name, hold in HOLDS.items()}
    frames = {
        f"joker_penalty={penalty}": lab.changes(
            table, bots, "held", scale=1.5 * DEALS, measures=["score"], by="dealt_a_joker"
        )
        for penalty, table in each(with_jokers(rules), "joker_penalty", sorted({30, 50, 100, rules.joker_penalty}))
    }
    found = stack("rule", frames)
    return found[found["dealt"] == 1].drop(columns="dealt")


def delaying(lab: Lab, rules: Any) -> pd.DataFrame:
    frames = {
        skill: lab.changes(
            rules,
            {turns: bot.format(f"delay={turns}") for turns in DELAYS},
            "delay",
            skill,
            DEALS,
            baseline=skill,
            measures=["score"],
        )
        for skill, bot in SKILLS.items()
    }
    return stack("field", frames)


def clocks(lab: Lab, rules: Any) -> pd.DataFrame:
    """Tables of fallible players, and one fallible player among steady ones, under several time models."""
    rows = []
    for per_set in SECONDS_A_SET:
        bot = f"fallible(per_set={per_set})"
        for seconds, table in each(rules, "turn_seconds", (60, 40)):
            tally, keys = lab.tally(table, bot, 2 * DEALS), (bot, f"turn_seconds={seconds}")
            rows += [
                (*keys, "timeouts", tally.mean("timeouts")),
                (*keys, "turns", tally.mean("turns")),
                (*keys, "blocked", tally.ending("blocked")),
            ]
    return tidy(["bot", "rule", "measure"], rows)


def clock_cost(lab: Lab, rules: Any) -> pd.DataFrame:
    frames = {
        f"turn_seconds={seconds}": lab.changes(table, {"fallible": "fallible"}, "bot", scale=DEALS, measures=["score"])
        for seconds, table in each(rules, "turn_seconds", (60, 40))
    }
    return stack("rule", frames)
