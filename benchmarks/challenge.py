"""Measure what ``challenge`` finds against Rummikub's ``steady``, and write the table in docs/evidence.md.

python -m benchmarks.challenge
"""

import time

import rummy
from benchmarks.ladder import SEED
from benchmarks.timing import machine, publish
from rummy import Estimate
from rummy.reports.markup import markdown_table
from rummy.stats.numbers import typeset


def table(games: int | None = None, deals: int = 2000) -> str:
    rows = []
    for players in 2, 4:
        rules = rummy.load_rules("rummikub", players=players)
        rummy.simulate(rules, games=1)  # compiling is not timed
        start = time.perf_counter()
        found = rummy.challenge(rules, "steady", games, SEED)
        seconds = time.perf_counter() - start
        gain = Estimate(found.gain, found.gain_low, found.gain_high, found.games)
        wins = Estimate.at(rummy.sweep(rules, {}, found.bot, "steady", deals, SEED, measures=["won"]))
        rows.append(
            [
                players,
                found.bot,
                f"{typeset(format(gain, '+'))}, from {gain.n:,} deals",
                f"{wins:%}",
                f"{seconds:.0f} s",
            ]
        )
    header = [
        "Seats",
        "The strategy found",
        "Its gain over steady, in points",
        f"Its wins in {deals:,} deals",
        "Search",
    ]
    return f"{markdown_table(header, rows)}\n\nThe default budget, seed {SEED}, 95% intervals, on {machine()}."


if __name__ == "__main__":
    publish("challenge", table())
