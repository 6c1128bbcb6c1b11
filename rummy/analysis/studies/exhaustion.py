"""How often does the stock or the pool run out?"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rummy.analysis.intervals import Estimate
from rummy.analysis.lab import Lab, tidy
from rummy.analysis.studies.variants import changed, each, other_readings
from rummy.analysis.tallies import SPECIALS, Tally
from rummy.rules.loading import load_rules, presets

STOP_RULES = {
    "when it is expected to pay": "steady",
    "whenever allowed": "steady(stop=always)",
    "at any sum of 5 or less": "steady(stop=always, stop_at=5)",
    "never": "steady(stop=never)",
}
HULA_TABLES = ("random", "beginner", "steady", "counter", "hoarder(give_up=3)", "hoarder(give_up=3, hold=melds)")
SKILLS = ("random", "beginner", *(f"rearranger(sets={sets})" for sets in (1, 2, 4)), "fallible", "steady")
THREE_SKILLS = ("beginner", "rearranger(sets=1)", "steady")
RUMMIKUB = 1 / 40  # its games take about that much longer


def by_table_size(lab: Lab, rules: Any) -> pd.DataFrame:
    rows = [
        (reshuffles, jokers, players, lab.tally(table, scale=0.25).ending("exhausted"))
        for reshuffles in sorted({0, 1, 2, rules.reshuffles})
        for jokers in range(3)
        for players in range(2, 7)
        if (table := changed(rules, reshuffles=reshuffles, jokers=jokers, players=players))
    ]
    return tidy(["reshuffles", "jokers", "players"], rows)


def by_stop_rule(lab: Lab, rules: Any) -> pd.DataFrame:
    endings = "exhausted", "stop", "failed_stop"
    tallies = {name: lab.tally(rules, bot) for name, bot in STOP_RULES.items()}
    return tidy(
        ["stop", "measure"],
        [(name, ending, tally.ending(ending)) for name, tally in tallies.items() for ending in endings],
    )


def by_play(lab: Lab, rules: Any) -> pd.DataFrame:
    return tidy(["bot"], [(bot, lab.tally(rules, bot).ending("exhausted")) for bot in HULA_TABLES])


def by_reading(lab: Lab, rules: Any) -> pd.DataFrame:
    tables = other_readings(rules).items()
    return tidy(
        ["rule", "measure"], [(name, "exhausted", lab.tally(table).ending("exhausted")) for name, table in tables]
    )


def endings(tally: Tally) -> pd.DataFrame:
    return tidy(["ending"], [(ending, tally.ending(ending)) for ending in tally.endings])


def distribution(tallies: Mapping[str, Tally], name: str) -> pd.DataFrame:
    """The share of games with each value of a histogram, as far as one game in a thousand."""
    rows = []
    for bot, tally in tallies.items():
        reached = np.cumsum(tally.histogram(name)) / tally.games
        first, last = np.searchsorted(reached, [0.001, 0.999])
        rows += [(bot, value, tally.share(name, value)) for value in range(first, last + 1)]
    return tidy(["bot", name], rows)


def _running_out(tally: Tally) -> Iterator[tuple[str, Estimate]]:
    yield from (("pool_empties", tally.share("left", 0)), ("blocked", tally.ending("blocked")))


def skill_tallies(lab: Lab, rules: Any, bots: tuple[str, ...] = SKILLS) -> dict[str, Tally]:
    return {bot: lab.tally(rules, bot, RUMMIKUB) for bot in bots}


def by_skill(lab: Lab, rules: Any) -> pd.DataFrame:
    return tidy(
        ["bot", "measure"],
        [(bot, *row) for bot, tally in skill_tallies(lab, rules).items() for row in _running_out(tally)],
    )


def _by_rules(lab: Lab, key: str, tables: Mapping[Any, Any]) -> pd.DataFrame:
    rows = [
        (name, bot, *row)
        for name, table in tables.items()
        for bot, tally in skill_tallies(lab, table, THREE_SKILLS).items()
        for row in _running_out(tally)
    ]
    return tidy([key, "bot", "measure"], rows)


def by_players(lab: Lab, rules: Any) -> pd.DataFrame:
    return _by_rules(lab, "players", dict(each(rules, "players", range(2, 7))))


def by_preset(lab: Lab) -> pd.DataFrame:
    return _by_rules(
        lab, "preset", {name: table for name in presets() if (table := load_rules(name)).game == "rummikub"}
    )


def lengths(lab: Lab, rules: Any) -> pd.DataFrame:
    return tidy(["bot"], [(bot, tally.mean("turns")) for bot, tally in skill_tallies(lab, rules).items()])


def first_seat(lab: Lab, rules: Any) -> tuple[pd.DataFrame, Estimate]:
    """(each seat's share of the wins, the first seat's lead in points), among steady players."""
    tally = lab.tally(rules, "steady", 6 * RUMMIKUB)
    return tidy(["seat"], [(seat + 1, tally.share("won", seat)) for seat in range(rules.players)]), tally.edge()


def rare_specials(lab: Lab, rules: Any) -> pd.DataFrame:
    """Steady players register at once, which rules a low or high hand out; so a table that waits is shown too."""
    scales = {"steady": 15, "hoarder(give_up=1, hold=melds)": 65}
    tallies = {bot: lab.tally(rules, bot, scale) for bot, scale in scales.items()}
    return tidy(
        ["field", "ending"], [(bot, name, tally.ending(name)) for bot, tally in tallies.items() for name in SPECIALS]
    )


def rare_exhaustion(lab: Lab, rules: Any) -> pd.DataFrame:
    scales = {2: 25, 3: 15}
    rows = [
        (players, "exhausted", lab.tally(table, scale=scales[players]).ending("exhausted"))
        for players, table in each(rules, "players", scales)
    ]
    return tidy(["players", "measure"], rows)
