"""When does holding back pay? The chart, and the bot made from it."""

from typing import Any

import numpy as np
import pandas as pd

from rummy.analysis.charts import FEWEST_DEALS, chart_bot, solve_chart, weigh_cells
from rummy.analysis.lab import Lab, stack, tidy
from rummy.analysis.pairs import Trial

_STRAYS, _SEVENS = ("2", "3", "4+"), ("no 7", "one 7", "two or more 7s")
_SHORTEST = ("1–2", "3–4", "5+")


def chart(lab: Lab, rules: Any) -> tuple[pd.DataFrame, str]:
    """(a row for each cell with what holding costs against the table, the bot that plays by it)."""
    deals = lab.size(0.5)

    def weigh(trial: Trial, turn: int) -> np.ndarray:
        return lab.remembered(trial.lineups, ["chart", turn, deals], lambda: weigh_cells(trial, turn, deals, lab.crew))

    holds, costs = solve_chart(rules, lab.seed, weigh)
    rows = []
    for cell in np.ndindex(holds.shape):
        turn, strays, sevens, jokers, shortest = cell
        cost: Any = costs[cell]
        if jokers <= rules.jokers:
            verdict = (
                "hold"
                if holds[cell]
                else "rare"
                if cost.n < FEWEST_DEALS
                else "register"
                if cost.low > 0
                else "unclear"
            )
            hand = f"{_STRAYS[strays]} strays, {_SEVENS[sevens]}{', a joker' * jokers}"
            rows.append((turn + 1, hand, _SHORTEST[shortest], verdict, cost))
    return tidy(["turn", "hand", "shortest", "verdict"], rows), chart_bot(holds)


def on_fresh_deals(lab: Lab, rules: Any, bot: str) -> pd.DataFrame:
    fields = "steady", "beginner", "counter"
    return stack(
        "field",
        {field: lab.fresh().changes(rules, {"chart": bot}, "bot", field, 0.5).drop(columns="bot") for field in fields},
    )
