"""``Advice``: the ranked moves of a position, and how they are printed."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from rummy.core.terminal import text_columns
from rummy.stats.estimate import Estimate


def column_names(measure: str) -> list[str]:
    """Return the columns of a measure's value and of its interval's two ends."""
    return [measure, "low", "high"] if measure == "score" else [measure, f"{measure}_low", f"{measure}_high"]


def _cell(row: pd.Series, measure: str, style: str) -> str:
    value, low, high = map(float, row[column_names(measure)])
    return format(Estimate(value, low, high, row["n"]), style)


@dataclass(frozen=True, repr=False)
class Advice:
    """``moves``, best first, the ``reason`` for the best, and what was ``assumed`` about the rest of the position.

    A row has the ``move`` in words (and after a take, what to do ``then``), the cards ``laid`` and the ``discard``;
    the expected ``payoff``, in ``unit``; and in a match, the ``chance`` of winning it. ``loss`` is what the move gives
    away to the best, by the chance if there is one and else by the payoff. Beside these are the own ``score``, that
    minus the best move's (``behind``), and that minus the others' mean (``against_table``). Each has its interval.
    A move that is clearly worse gets fewer samples, ``n``. In Rummikub a row also has the ``table`` after the move.

    Printed, it has the rows that are ``shown``: the best few, and the best of each other kind. There is a
    ``warning`` if the master, who plays the moves out, loses to a simple bot under these rules.
    """

    moves: pd.DataFrame
    assumed: list[str]
    samples: int
    seed: int
    reason: str = ""
    unit: str = "points"
    weights: str = ""
    shown: Sequence[int] = ()
    low_score_wins: bool = False
    warning: str = ""

    def _columns(self, place: int, row: pd.Series) -> dict[str, str]:
        """Return one line of the table, by heading."""
        in_match, payoff = "chance" in row, f"Payoff, in {self.unit}"
        line = {"Move": ", then ".join(filter(None, [row["move"], row["then"]]))}
        if in_match:
            line["Wins the match"] = _cell(row, "chance", "%")
        else:
            line[payoff] = _cell(row, "payoff", "+")
        loss = _cell(row, "loss", "%" if in_match else "") if row["loss_low"] > 0 else "no clear difference"
        line["Behind the best"] = loss if place else ""
        line[payoff] = _cell(row, "payoff", "+")
        if self.low_score_wins or self.unit != "points":  # otherwise the score is the payoff
            line["Own score"] = _cell(row, "score", "")
        line["Samples"] = f"{row['n']:,}"
        return line

    def __repr__(self) -> str:
        lines = [self._columns(place, self.moves.iloc[place]) for place in self.shown]
        text = [text_columns([list(lines[0]), *(list(line.values()) for line in lines)])]
        if more := len(self.moves) - len(lines):
            text.append(f"and {more} more, in .moves or with --json")
        good = "A high payoff is good, and a low score." if self.low_score_wins else "A high payoff is good."
        notes = f"{good} 95% intervals, seed {self.seed}."
        text += ["", self.reason]
        if self.warning:
            text += ["", self.warning]
        return "\n".join([*text, "", notes, f"Assumed: {'; '.join(self.assumed)}."])
