"""Measure each Hula bot against the one below it, and write the table in docs/strategies.md.

python -m benchmarks.ladder
"""

from itertools import pairwise

from benchmarks.timing import publish
from rummy.analysis.intervals import ratio
from rummy.analysis.pairs import Trial
from rummy.play.batches import Crew
from rummy.reports.markup import markdown_table
from rummy.reports.numbers import interval

SEED = 2**61  # neither tuning nor any report uses it
LADDER = ("random", "beginner", "steady", "counter")


def rows(baseline: str, bots: list[str], deals: int) -> list[list[str]]:
    sums = Trial.of("hula", [baseline, *bots], "steady", SEED).run(deals, Crew())[:, :, 0]
    found = []
    for place, bot in enumerate(bots, 1):
        own, table = ratio(sums[place, 0, 1]), ratio(sums[place, 1, 1])
        change = f"{own.value / ratio(sums[0, 0, 0]).value:+.1%}".replace("-", "−")
        found.append(
            [f"{bot} less {baseline}", interval(own, signed=True), change, interval(table, signed=True), f"{deals:,}"]
        )
    return found


def ladder(deals: int, expert_deals: int) -> str:
    steps = [row for worse, better in pairwise(LADDER) for row in rows(worse, [better], deals)]
    steps += rows("counter", ["expert"], expert_deals)
    steps += rows("steady", ["expert", "expert(rivalry=0)", "expert(rivalry=1)"], max(expert_deals // 3, 2))
    steps += rows("steady", ["steady(stop=never)", "charted"], deals)
    return markdown_table(["Step", "Own score", "As a share", "Against the table", "Deals"], steps)


if __name__ == "__main__":
    publish(
        "strategies.md", "ladder", f"{ladder(1_000_000, 7500)}\n\nAt a table of `steady`, seed {SEED}, 95% intervals."
    )
