"""Measure Rummikub's master, and write the tables in docs/evidence.md.

python -m benchmarks.rummikub_master [strength] [challengers] [presets] [speed]

The challengers need PyTorch, since one of them is trained.
"""

import random
import sys
from collections import Counter
from functools import partial
from typing import Any

import rummy
from benchmarks.ladder import SEED
from benchmarks.timing import interleaved, machine, publish, seconds, spread
from rummy import Estimate
from rummy.reports.markup import markdown_table
from rummy.rules.loading import describe, presets
from rummy.simulation.lineup import Lineup
from rummy.simulation.registry import get_game
from rummy.stats.numbers import typeset

RIVALS = [
    "steady",
    "tactician(wait_up_to=160)",
    "tactician(opening=fewest, wait_up_to=160)",
    "tactician(delay=5, opening=fewest, wait_up_to=30, give_up_rack=1, endgame=points)",
]


def _gain(rules: Any, bot: Any, table: str, deals: int) -> Estimate:
    found = rummy.compare(rules, bot, table, table, deals, SEED, progress=False)
    return Estimate(found.gain, found.gain_low, found.gain_high, found.games)


def _cell(estimate: Estimate, style: str = "+") -> str:
    return typeset(format(estimate, style))


def strength(games: int) -> str:
    rows = []
    for changes, share in ({}, 1), ({"players": 3}, 4), ({"players": 2}, 10), ({"players": 2, "jokers": 0}, 10):
        rules = rummy.load_rules("rummikub", **changes)
        deals = games // share // rules.players
        wins = rummy.sweep(rules, {}, "master", "steady", deals, SEED, measures="won")
        rows.append(
            [
                describe(rules),
                _cell(_gain(rules, "master", "steady", deals)),
                _cell(Estimate.at(wins), "%"),
                f"{deals:,}",
            ]
        )
    return markdown_table(["At a table of steady", "Gain, in points", "Wins", "Deals"], rows)


def challengers(games: int, rounds: int) -> str:
    from benchmarks.rummikub_training.league import League
    from benchmarks.rummikub_training.learner import Learner

    rows = []
    for players, share in (4, 1), (2, 16):
        rules, deals = rummy.load_rules("rummikub", players=players), games // share // players
        found = rummy.challenge(rules, "master", 4 * games // share, SEED + 1)
        master = Lineup.of(rules, "master", SEED).players[0]
        trained = League(random.Random(players)).challenger(Learner(players, master.network), master, rounds, [players])
        for name, bot in (
            (found.bot, found.bot),
            (f"A copy of the master, trained against it for {rounds} rounds", trained),
        ):
            rows.append([players, name, _cell(_gain(rules, bot, "master", deals)), f"{deals:,}"])
    return markdown_table(["Seats", "Challenger", "Its gain at a table of masters, in points", "Deals"], rows)


def by_preset(games: int) -> str:
    tables = [
        rummy.load_rules(name, players=players, stakes=stakes)
        for name in presets()
        if name.startswith("rummikub")
        for players in range(2, 7)
        for stakes in ("scores", "win")
    ]
    rows, losses = [], []
    for rival in RIVALS:
        signs = Counter[int]()
        for rules in tables:
            deals = round(games / rules.players / get_game(rules.game).slowness(rules) ** 0.7)
            gain = _gain(rules, "master", rival, max(deals, 2))
            signs[gain.sign] += 1
            if gain.sign < 0:
                losses.append(f"- Behind `{rival}` under {describe(rules)}: {_cell(gain)} {rules.unit}, {gain.n} deals")
        rows.append([rival, signs[1], signs[0], signs[-1]])
    table = markdown_table(["At a table of", "Clearly ahead", "Too close to call", "Clearly behind"], rows)
    return "\n\n".join([table, *losses, f"Each case is up to {games:,} games, and fewer where racks grow large."])


def speed(games: int) -> str:
    def milliseconds(bot: str, players: int, count: int) -> float:
        rules = rummy.load_rules("rummikub", players=players)
        return seconds(lambda: rummy.simulate(rules, bot, count, SEED, totals=True, workers=1)) / count * 1e3

    works = {"four": ("master", 4, games), "steady": ("steady", 4, 4 * games), "two": ("master", 2, games // 20)}
    times = interleaved({name: partial(milliseconds, *work) for name, work in works.items()}, 5)
    return (
        f"Four masters play a game in {spread(times['four'], ' ms')} on one core, which is "
        f"{spread(times['four'] / times['steady'])} times a `steady` game. Two masters take "
        f"{spread(times['two'], ' ms')}, since their racks grow far larger. Median and range of 5, on {machine()}."
    )


if __name__ == "__main__":
    parts = {
        "strength": partial(strength, 20_000),
        "challengers": partial(challengers, 12_000, 25),
        "presets": partial(by_preset, 1200),
        "speed": partial(speed, 1000),
    }
    for name in sys.argv[1:] or parts:
        publish(f"rummikub-master-{name}", parts[name]())
