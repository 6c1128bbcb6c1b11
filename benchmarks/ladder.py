"""Measure each Hula bot against the one below it, and write the table in docs/evidence.md.

python -m benchmarks.ladder
"""

from itertools import pairwise

import rummy
from benchmarks.timing import publish
from rummy.reports.markup import markdown_table
from rummy.stats.numbers import typeset

SEED = 2**61  # neither tuning nor any report uses it
LADDER = ("random", "beginner", "steady", "counter", "master")


def rows(baseline: str, bots: list[str], most: int) -> list[list[str]]:
    found = []
    for bot in bots:
        deals = max(most // 4, 2) if bot == "master" else most
        step = rummy.compare("hula", bot, baseline, games=deals, seed=SEED)
        gain, own = (step.gain, step.gain_low, step.gain_high), (step.difference, step.low, step.high)
        found.append(
            [
                f"{bot} minus {baseline}",
                *(typeset(f"{rummy.Estimate(*each, deals):+}") for each in (gain, own)),
                f"{deals:,}",
            ]
        )
    return found


def ladder(deals: int, expert_deals: int) -> str:
    steps = [row for worse, better in pairwise(LADDER) for row in rows(worse, [better], deals)]
    steps += rows("counter", ["expert"], expert_deals)
    steps += rows("steady", ["expert", "expert(rivalry=0)", "expert(rivalry=1)"], max(expert_deals // 3, 2))
    steps += rows("steady", ["master", "steady(stop=never)", "charted"], deals)
    return markdown_table(["Step", "Gain in payoff", "Own score", "Deals"], steps)


if __name__ == "__main__":
    publish("ladder", f"{ladder(1_000_000, 7500)}\n\nAt a table of `steady`, seed {SEED}, 95% intervals.")
