"""Look for the weaknesses of Hula's master, and write what is found in docs/evidence.md.

python -m benchmarks.master_weakness [rules] [challengers]
"""

import sys
from collections import deque
from functools import partial
from statistics import NormalDist

import numpy as np

import rummy
from benchmarks.ladder import SEED
from benchmarks.rule_space import any_rules
from benchmarks.timing import publish
from rummy import Estimate
from rummy.core.machine import cores
from rummy.game.player import Player
from rummy.hula import Master
from rummy.hula.master import networks
from rummy.hula.master.training.loop import Schedule, follow
from rummy.reports.markup import markdown_table
from rummy.rules.definitions import HulaRules
from rummy.rules.loading import describe
from rummy.stats.numbers import typeset

RIVALS = "beginner", "steady", "counter"


def _gain(rules: HulaRules, bot: str | Player, table: str, deals: int) -> Estimate:
    found = rummy.compare(rules, bot, table, table, deals, SEED, progress=False)
    return Estimate(found.gain, found.gain_low, found.gain_high, found.games)


def random_rules(sets: int, games: int) -> str:
    """Count wins and losses with intervals so wide that chance alone gives one false loss in 20 such benchmarks."""
    luck, normal = np.random.default_rng(SEED), NormalDist()
    widening = normal.inv_cdf(1 - 0.05 / (sets * len(RIVALS))) / normal.inv_cdf(0.975)
    tables, rows = [any_rules(luck) for _ in range(sets)], []
    losses: dict[str, list[str]] = {}
    for rival in RIVALS:
        gains = [_gain(rules, "master", rival, games // rules.players) for rules in tables]
        ahead = sum(gain.value + widening * (gain.low - gain.value) > 0 for gain in gains)
        lost = [
            (rules, gain)
            for rules, gain in zip(tables, gains, strict=True)
            if gain.value + widening * (gain.high - gain.value) < 0
        ]
        rows.append([rival, ahead, sets - ahead - len(lost), len(lost)])
        for rules, gain in lost:
            losses.setdefault(describe(rules), []).append(f"`{rival}` by {typeset(format(-gain))} {rules.unit}")
    cases = [f"- Behind {', and '.join(gaps)} under `{rules}`" for rules, gaps in losses.items()]
    table = markdown_table(["At a table of", "Clearly ahead", "Too close to call", "Clearly behind"], rows)
    return "\n\n".join([table, *cases, f"{sets} rule sets, with {games:,} games of each bot under each."])


def trained_challenger(rules: HulaRules, rounds: int) -> Player:
    """Train a copy of the master in one seat, with the shipped one frozen in all others."""
    frozen = networks.shipped(rules)
    schedule = Schedule(rounds, 2e-4, (1000, 3000), masters=1, frozen=frozen)
    return Player(Master(), deque(follow(schedule, frozen.family, frozen, lambda _: rules, 1, cores()), maxlen=1).pop())


def challengers(rounds: int, deals: int) -> str:
    rows = []
    for rules in rummy.load_rules("hula"), rummy.load_rules("hula-casual", players=2):
        gain = _gain(rules, trained_challenger(rules, rounds), "master", deals)
        rows.append([describe(rules), f"{typeset(format(gain, '+'))} {rules.unit}"])
    table = markdown_table(["Rules", "The challenger's gain over the master"], rows)
    return f"{table}\n\nEach was trained for {rounds} rounds, and measured on {deals:,} fresh deals."


if __name__ == "__main__":
    parts = {"rules": partial(random_rules, 200, 6000), "challengers": partial(challengers, 40, 60_000)}
    for name in sys.argv[1:] or parts:
        publish(f"hula-master-{name}", parts[name]())
