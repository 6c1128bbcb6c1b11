"""Measure how often intervals hold the long-run value, and write the table in docs/evidence.md.

python -m benchmarks.coverage
"""

from typing import Any

import numpy as np

import rummy
from benchmarks.timing import publish
from rummy.experiments.trials import CHANGE, OWN, estimate_in
from rummy.reports.markup import markdown_table
from rummy.stats.sums import Sums, t_quantile

SEED, POOL, SAMPLES = 2**61, 400_000, 2000
EXTREME = {"penalty_growth": "exponential", "seven_multiplier": 10}
CASES: list[tuple[dict[str, Any], str, int]] = [
    *(({"stakes": stakes}, "hoarder", 500) for stakes in ("table", "win", "scores", "differences", "places")),
    ({}, "counter", 5000),
    (EXTREME, "hoarder", 500),
    (EXTREME, "hoarder(give_up=1)", 500),
    (EXTREME, "counter", 5000),
]


def row(changes: dict[str, Any], bot: str, deals: int) -> list[str]:
    rules = rummy.load_rules("hula", **changes)
    rows: Any = rummy.compare(rules, bot, "steady", games=POOL, seed=SEED, rows=True).rows
    gains, scores = rows.groupby("game")[["gain", "score_a"]].mean().to_numpy().T
    picked = np.random.default_rng(1).integers(POOL, size=(SAMPLES, deals))
    truth, samples = gains.mean(), gains[picked]
    plain = abs(samples.mean(axis=1) - truth) <= t_quantile(deals - 1) * samples.std(axis=1, ddof=1) / deals**0.5
    ledgers: list[Any] = [
        {(1, CHANGE, (), "payoff"): Sums.of(gains[each]), (1, OWN, (), "score"): Sums.of(scores[each])}
        for each in picked
    ]
    found = [estimate_in(ledger, 1, CHANGE, (), "payoff") for ledger in ledgers]
    shares = plain, [each.low <= truth <= each.high for each in found], [each.shaky for each in found]
    name = "extreme" if changes is EXTREME else f"stakes: {rules.stakes}"
    return [name, bot, f"{deals:,}", *(f"{np.mean(each):.1%}" for each in shares)]


if __name__ == "__main__":
    header = ["Rules", "Gain over steady of", "Deals", "Student's covers", "Ours covers", "Called shaky"]
    note = (
        f"Each row is {SAMPLES:,} samples from {POOL:,} deals, good to about a point; `python -m benchmarks.coverage` "
        "measures them. Extreme is `penalty_growth: exponential` with `seven_multiplier: 10`."
    )
    publish("tails", f"{markdown_table(header, (row(*case) for case in CASES))}\n\n{note}")
