"""Tune the Hula bots' weights with CMA-ES, solve the default chart, and write rummy/hula/weights.json.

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
from rummy.analysis.charts import chart_digits, solve_chart, weigh_cells
from rummy.analysis.intervals import ratio
from rummy.analysis.pairs import Trial
from rummy.hula import Counter, Steady, strategies
from rummy.play.batches import Crew

SEED = 2**62
CREW = Crew(progress=False)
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
}
STEPS |= {"own_after": 0.15, "others_after": 0.08}


def with_weights(parent: Any, weights: Weights) -> Any:
    return type("Candidate", (parent,), {"_weights": weights})()


def tune(
    parent: Any, start: Weights, groups: list[str], field: Any, generations: int, deals: int, seed: int
) -> Weights:
    """Discards are tuned for the bot's own score. Stops pay only against the table, so they are tuned for that."""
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
        sums = (
            Trial.of("hula", candidates, field, SEED + 1000 * seed + generation).measuring([measure]).run(deals, CREW)
        )
        search.tell(points, [ratio(each[0, 0, 0]).value for each in sums])
    return weights_at(search.mean)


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
    plain, jokers = (
        solve_chart(rummy.load_rules(preset), SEED + 1, lambda trial, turn: weigh_cells(trial, turn, 1_000_000, CREW))[
            0
        ]
        for preset in ("hula", "hula-jokers")
    )
    plain[:, :, :, 1] = jokers[:, :, :, 1]
    tuned = {"steady": steady, "counter": counter, "chart": chart_digits(plain)}
    Path(strategies.__file__).with_name("weights.json").write_text(json.dumps(tuned, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
