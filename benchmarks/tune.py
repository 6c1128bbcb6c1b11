"""Tune the Hula bots' weights with CMA-ES, solve the default chart, and write rummy/hula/bots/weights.json.

    python -m benchmarks.tune

Each generation meets new deals, on seeds that no report uses. The result is then confirmed on fresh deals.
"""

import copy
import json
from pathlib import Path
from typing import Any

import cma
import numpy as np

import rummy
from rummy.hula import Charted, Counter, Steady
from rummy.hula.bots import strategies
from rummy.rules.definitions import Rules

SEED = 2**62
Weights = dict[str, dict[str, float]]
_KEEPING: dict[str, float] = {
    "pair": 60,
    "link": 60,
    "gap": 30,
    "wanted": 100,
    "near": 20,
    "beside_seven": 30,
    "hurry": 8,
}
START: Weights = {
    "unregistered": _KEEPING,
    "registered": _KEEPING,
    "stopping": {"reach": 7, "reach_by_discard": 0, "own_after": 0.6, "others_after": 0.7},
}
COUNTING: dict[str, float] = {"outs": 10, "prospects": 3, "feed": 10, "danger": 2, "safe": 3}
STEPS = {
    "hurry": 4,
    "outs": 8,
    "prospects": 3,
    "danger": 2,
    "safe": 4,
    "feed": 12,
    "reach": 1,
    "reach_by_discard": 0.15,
    "own_after": 0.15,
    "others_after": 0.08,
}


def with_weights(parent: Any, weights: Weights) -> Any:
    return type("Candidate", (parent,), {"_weights": weights})()


def tune(
    parent: Any, start: Weights, groups: list[str], field: Any, generations: int, deals: int, seed: int
) -> Weights:
    """Return tuned weights. Discards are tuned for the bot's own score, and stops for its score against the table."""
    measure = "against_table" if groups == ["stopping"] else "score"
    names = [
        (group, name) for group in groups for name in start[group] if parent is Counter or name != "reach_by_discard"
    ]

    def weights_at(point: np.ndarray) -> Weights:
        weights = {group: dict(values) for group, values in start.items()}
        for (group, name), steps in zip(names, point, strict=True):
            value = start[group][name] + steps * STEPS.get(name, 20)
            weights[group][name] = round(float(value), 3) if group == "stopping" else round(value)
        return weights

    np.random.seed(seed)
    search = cma.CMAEvolutionStrategy([0] * len(names), 1, {"seed": seed, "popsize": 16, "verbose": -9})
    for generation in range(generations):
        points = search.ask()
        candidates = [with_weights(parent, weights_at(point)) for point in points]
        grid, fresh = {"bot": dict(enumerate(candidates))}, SEED + 1000 * seed + generation
        found = rummy.sweep("hula", grid, field=field, games=deals, seed=fresh, measures=[measure], progress=False)
        search.tell(points, found["value"].tolist())
    return weights_at(search.mean)


def solve_chart(rules: Rules, deals: int, seed: int) -> list[int]:
    """Return the positions in which holding clearly gains, solved from the last turn back."""
    turns, holds = Charted.positions()["turn"], list[int]()
    for turn in sorted(set(turns), reverse=True):
        holder, twin = (Charted.holding([*turns.index[turns <= last], *holds]) for last in (turn, turn - 1))
        rows: Any = rummy.compare(rules, holder, twin, games=deals, seed=seed, rows=True, progress=False).rows
        gains = {cell: rummy.Estimate.of(group.gain, group.game) for cell, group in rows.groupby(f"held_{turn}_a")}
        holds += [cell for cell, gain in gains.items() if cell >= 0 and gain.n >= 100 and gain.sign > 0]
    return holds


def main() -> None:
    steady = copy.deepcopy(START)
    for again in range(2):  # the second pass meets a table that has learnt from the first
        steady = tune(
            Steady, steady, ["unregistered", "registered"], with_weights(Steady, steady), 30, 20_000, 1 + again
        )
        steady = tune(Steady, steady, ["stopping"], with_weights(Steady, steady), 15, 20_000, 3 + again)
    field = with_weights(Steady, steady)
    counter = tune(
        Counter, steady | {"counting": COUNTING}, ["unregistered", "registered", "counting"], field, 70, 20_000, 5
    )
    counter = tune(Counter, counter, ["stopping"], field, 25, 20_000, 6)
    for name, new, old in (
        ("steady", field, with_weights(Steady, START)),
        ("counter", with_weights(Counter, counter), field),
    ):
        print(
            f"Tuned {name}, on fresh deals:",
            rummy.compare("hula", new, old, field, 1_000_000, SEED, progress=False),
            sep="\n",
        )

    strategies.WEIGHTS["steady"].update(steady)  # the chart is solved for the new steady
    held = Charted.positions()["jokers"]
    holds = [
        position
        for jokers, preset in enumerate(("hula", "hula-jokers"))
        for position in solve_chart(rummy.load_rules(preset), 1_000_000, SEED + 1)
        if held[position] == jokers
    ]
    tuned = {"steady": steady, "counter": counter, "chart": Charted.holding(holds)._parameters()["chart"]}
    Path(strategies.__file__).with_name("weights.json").write_text(json.dumps(tuned, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
