"""Measure the learned Hula player, and write the tables in docs/evidence.md.

python -m benchmarks.master [grid] [speed] [search]
"""

import sys
from functools import partial
from typing import Any

import numpy as np

import rummy
from benchmarks.ladder import SEED
from benchmarks.timing import interleaved, machine, publish, seconds, spread
from rummy import Estimate
from rummy.game.analysis import payoff
from rummy.hula.bots.table import Table
from rummy.hula.engine import state as names
from rummy.hula.master.buffers import STOP
from rummy.hula.master.search import OTHERS, MasterSearch, Sampler, trial_moves
from rummy.hula.rounds.view import HulaObservation
from rummy.kernel.compiling import Record
from rummy.reports.markup import markdown_table
from rummy.rules.loading import describe
from rummy.simulation.batches import ExecutionOptions, in_batches
from rummy.simulation.lineup import Lineup
from rummy.stats.numbers import typeset

PRESETS = [rummy.load_rules(name) for name in ("hula", "hula-jokers", "hoola", "hula-places", "hula-casual")]
CHANGED: list[tuple[str, dict[str, Any]]] = [
    ("hula", {"jokers": 1}),
    *(("hula", {"stakes": each}) for each in ("win", "scores", "differences", "places")),
]
CHANGED += [
    ("hoola", {"jokers": 2, "stakes": "scores"}),
    ("hula-places", {"jokers": 2}),
    ("hula-casual", {"jokers": 1}),
]
VARIANTS = [*PRESETS, *(rummy.load_rules(name, **changes) for name, changes in CHANGED)]
JUDGING = 48  # orders of the stock on which a choice is judged


def _gain(rules: Any, field: str, deals: int) -> str:
    """Return the master's gain over counter, the best simple bot, marked if it is not clearly above zero."""
    found = rummy.compare(rules, "master", "counter", field, deals, SEED)
    gain = Estimate(found.gain, found.gain_low, found.gain_high, found.games)
    return typeset(format(gain, "+")) + {1: "", 0: " ?", -1: " **loses**"}[gain.sign]


def grid(deals: int) -> str:
    seats, fields = (2, 4, 6), ["master", "beginner", "hoarder"]
    by_seats = [
        [
            f"{describe(rules)}, in {rules.unit}",
            *(_gain(rummy.load_rules(rules, players=n), "steady", deals * 4 // n) for n in seats),
        ]
        for rules in VARIANTS
    ]
    by_field = [
        [f"{rules.name}, in {rules.unit}", *(_gain(rules, field, deals) for field in fields)] for rules in PRESETS
    ]
    blocks = [
        markdown_table(["At a table of steady", *(f"{n} seats" for n in seats)], by_seats),
        markdown_table(["Four seats, at a table of", *fields], by_field),
    ]
    return "\n\n".join([*blocks, f"Each cell is {4 * deals:,} games, in deals played from every seat; ? is unclear."])


def speed(games: int) -> str:
    def microseconds(bot: str, count: int) -> float:
        return seconds(lambda: rummy.simulate("hula", bot, count, SEED, totals=True, workers=1)) / count * 1e6

    works = {"master": partial(microseconds, "master", games), "steady": partial(microseconds, "steady", 30 * games)}
    times = interleaved(works, 5)
    advice = interleaved({"": lambda: seconds(lambda: rummy.advise(hand="3S 4S 5S 5H 5D KD QC 9H"))}, 5)[""]
    return (
        f"Four masters play a game in {spread(times['master'], ' µs')} on one core, which is "
        f"{spread(times['master'] / times['steady'])} times a `steady` game. Advice on a first turn takes "
        f"{spread(advice, ' s')} in a running Python. Median and range of 5, on {machine()}."
    )


class JudgedSearch(MasterSearch):
    """Wherever the search leaves the network's move, both moves are played out against the real hands and opponents.

    The sum of those gaps over a game has the same mean as the gain itself, and far less noise. With ``peeks`` the
    search cheats: it sees every hand, though not the stock. That is only for measuring a ceiling.
    """

    def __init__(self, table: Table, games: int, peeks: bool) -> None:
        network = table.players[0].network
        super().__init__(table.rules, network, table.buffers[network][0])
        self.table, self.peeks, self.gaps = table, peeks, [0.0] * games
        self.doubt = 0.1 if peeks else self.doubt

    def best(self, seen: HulaObservation, bot: Record) -> int:
        if self.peeks:
            self.sampler.known["hands"] = self.table.state["hands"]
        moves, usual = self.buffers["moves"][: self.buffers["move_count"]], int(self.buffers["best"])
        best = judged = super().best(seen, bot)
        if seen.stage == names.STOPPING and moves["kind"][best] != STOP:  # what follows is asked again
            judged = int(np.where(moves["kind"] == STOP, moves["value"].min() - 1, moves["value"]).argmax())
        if judged != usual:
            self.gaps[self.table.state["games_done"]] += self._gap(
                seen, trial_moves(self.buffers, np.r_[judged, usual])
            )
        return best

    def _gap(self, seen: HulaObservation, moves: np.ndarray) -> float:
        table = self.table
        sampler = Sampler(table.rules, table.players[0].network)
        if not table.players[1].network:
            sampler.states["bots"][:, OTHERS] = table.state["bots"][1]
        sampler.known["public"], sampler.known["hands"] = seen.public, table.state["hands"]
        payoffs = payoff(sampler.outcomes(moves, range(JUDGING), SEED + seen.game))
        return float((payoffs[0] - payoffs[1]).mean())


def _judge(lineup: Lineup, peeks: bool, numbers: range) -> list[float]:
    table = Table(lineup.rules, lineup.players, lineup.seed)
    table.link()
    assert table.searches
    table.searches[0] = search = JudgedSearch(table, len(numbers), peeks)
    table.play(np.array(numbers), np.array(numbers) % lineup.rules.players)
    return search.gaps


def search_gain(rules: str | Any, field: str, samples: int, games: int, peeks: bool = False) -> Estimate:
    """Estimate the gain of the searching master over the one that does not search."""
    lineup = Lineup.among(rummy.load_rules(rules), f"master(search={samples})", field, SEED + 1)
    gains = np.concatenate(list(in_batches(partial(_judge, lineup, peeks), range(games), 2000, ExecutionOptions())))
    return Estimate.of(gains, deals=range(len(gains)))


def search(games: int) -> str:
    duel = rummy.load_rules("hula-casual", players=2, ace="round_the_corner", thank_you_upcard=True)
    tables: list[tuple[str, Any, str, str]] = [
        ("Gain over master, at a table of masters", "hula", "master", "+"),
        ("Wins against counter, at two seats of hoola-ai's rules 1.2", duel, "counter", "%"),
    ]
    rows = []
    for words, rules, field, style in tables:
        found = rummy.compare(rules, "master", field, field, 2 if field == "master" else 100 * games, SEED)
        plain = Estimate(found.gain, found.gain_low, found.gain_high, found.games) + (0.5 if style == "%" else 0)
        more = [search_gain(rules, field, 256, games), search_gain(rules, field, 64, games // 2, peeks=True)]
        first = "" if field == "master" else format(plain, style)
        rows.append([words, *map(typeset, [first, *(format(plain + each, style) for each in more)])])
    table = markdown_table(["", "master", "master(search=256)", "Seeing all hands"], rows)
    return f"{table}\n\nFrom {100 * games:,} deals, {games:,} searched games and {games // 2:,} with all hands seen."


if __name__ == "__main__":
    parts = {"grid": partial(grid, 6000), "speed": partial(speed, 5000), "search": partial(search, 1000)}
    for name in sys.argv[1:] or parts:
        publish(f"hula-master-{name}", parts[name]())
