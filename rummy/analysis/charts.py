"""Hold or register? A chart of Hula positions, solved from the last turn back to the first."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rummy.analysis.intervals import moments, ratio
from rummy.analysis.measures import MEASURES, Hands
from rummy.analysis.pairs import Trial
from rummy.hula.state import CELLS_A_TURN, CHART_CELLS, CHART_SHAPE
from rummy.play.batches import Crew, in_batches

FEWEST_DEALS = 100  # scores have a long tail, so an interval from fewer is not to be trusted


def chart_bot(holds: np.ndarray) -> str:
    return f"charted(chart={chart_digits(holds)})"


def chart_digits(holds: np.ndarray) -> str:
    return f"{sum(1 << int(cell) for cell in np.flatnonzero(holds)):0{CHART_CELLS // 4}x}"


def _play(trial: Trial, turn: int, deals: range) -> np.ndarray:
    """Both bots play alike up to this turn, so the cell that one holds in is where the other registers."""
    registers, holds = (Hands(lineup, lineup.play_in_every_seat(deals)) for lineup in trial.lineups)
    cells = holds["_held_in"] >> 7 * turn & 127
    places = (cells * len(deals) + np.arange(len(deals))[:, None]).ravel()
    change = MEASURES["against_table"](holds) - MEASURES["against_table"](registers)
    totals, counts = (
        np.bincount(places, weights, (CELLS_A_TURN + 1) * len(deals)).reshape(-1, len(deals))
        for weights in (change.ravel(), None)
    )
    return np.array([moments(total, count) for total, count in zip(totals[1:], counts[1:], strict=True)])


def weigh_cells(trial: Trial, turn: int, deals: int, crew: Crew) -> np.ndarray:
    return np.asarray(sum(in_batches(partial(_play, trial, turn), range(deals), 40, crew)))


def solve_chart(rules: Any, seed: int, weigh: Callable[[Trial, int], np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """(where holding clearly gains, an Estimate for each cell of what it costs against the table)."""
    holds, costs = np.zeros((CHART_SHAPE[0], CELLS_A_TURN), bool), np.empty((CHART_SHAPE[0], CELLS_A_TURN), object)
    for turn in reversed(range(CHART_SHAPE[0])):
        registering, holding = holds.copy(), holds.copy()
        registering[:turn], holding[: turn + 1] = True, True
        trial = Trial.of(rules, [chart_bot(registering), chart_bot(holding)], "steady", seed)
        costs[turn] = [ratio(sums) for sums in weigh(trial, turn)]
        holds[turn] = [cost.n >= FEWEST_DEALS and cost.high < 0 for cost in costs[turn]]
    return holds.reshape(CHART_SHAPE), costs.reshape(CHART_SHAPE)
