"""What studies play their games through: one seed, one size, one crew, and a memory of results.

A result is kept under a hash of its rules, bots, seed, size and all the code that made it, so it cannot be stale.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rummy.analysis.intervals import Estimate, ratio
from rummy.analysis.odds import rack_histogram
from rummy.analysis.pairs import Trial, own_estimate
from rummy.analysis.tallies import Tally, count_games
from rummy.core.files import engine_fingerprint, fingerprint, replacing
from rummy.play.batches import Crew
from rummy.play.seats import BotLike, BotsLike, Lineup


def tidy(columns: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> pd.DataFrame:
    """From rows of keys that end in an Estimate, to those columns with ``value``, ``low``, ``high`` and ``n``."""
    return pd.DataFrame(
        [(*row[:-1], *vars(row[-1]).values()) for row in rows], columns=[*columns, "value", "low", "high", "n"]
    )


def stack(key: str, frames: dict[Any, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(frames, names=[key]).reset_index(0).reset_index(drop=True)


def exactly(favourable: int, total: int) -> Estimate:
    return Estimate(*(favourable / total,) * 3, total)


def pick(frame: pd.DataFrame, **keys: Any) -> pd.DataFrame:
    """The rows with these values; a list allows any of its values."""
    for key, wanted in keys.items():
        frame = frame[frame[key].isin(wanted if isinstance(wanted, list) else [wanted])]
    return frame


def one(frame: pd.DataFrame, **keys: Any) -> Estimate:
    """The estimate in the only row with these values."""
    (row,) = pick(frame, **keys).to_dict("records")
    return estimate_in(row)


def estimate_in(row: Mapping[str, Any]) -> Estimate:
    """An empty group has no value, and carries the number of deals in which it never came up."""
    return Estimate(row["value"], row["low"], row["high"], row["n"] or row.get("played", 0))


@dataclass(frozen=True)
class Lab:
    games: int
    seed: int
    crew: Crew
    memory: Path | None = None
    fewest: int = 20  # of any sample, however small the run

    def size(self, scale: float) -> int:
        return max(self.fewest, round(self.games * scale))

    def fresh(self) -> "Lab":
        """Other deals, for measuring again what was picked as best."""
        return replace(self, seed=self.seed + 1)

    def remembered(
        self, lineups: Sequence[Lineup], question: Sequence[Any], work: Callable[[], np.ndarray]
    ) -> np.ndarray:
        if self.memory is None or any(each._own_classes() for lineup in lineups for each in lineup.strategies):
            return work()
        tables = [(lineup.rules.to_dict(), lineup.labels, lineup.seed) for lineup in lineups]
        key = json.dumps([engine_fingerprint(), fingerprint("analysis/*.py"), tables, question])
        path = self.memory / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"
        with suppress(Exception), np.load(path) as kept:  # whatever is wrong with it, playing again is right
            return np.asarray(kept["result"])
        result = work()
        with suppress(OSError):
            self.memory.mkdir(parents=True, exist_ok=True)
            with replacing(path) as scratch, scratch.open("wb") as file:
                np.savez_compressed(file, result=result)
        return result

    def tally(self, rules: Any, bots: BotsLike = "steady", scale: float = 1) -> Tally:
        lineup, games = Lineup.of(rules, bots, self.seed), self.size(scale)
        return Tally(rules, self.remembered([lineup], ["tally", games], lambda: count_games(lineup, games, self.crew)))

    def racks(self, rules: Any, question: str, scale: float, jokers: int = -1) -> np.ndarray:
        """A histogram of the answers for dealt Rummikub racks."""
        asked = rules.rack_size, question, jokers, self.size(scale), self.seed
        return self.remembered([], ["racks", rules.to_dict(), asked], lambda: rack_histogram(rules, *asked, self.crew))

    def versus(
        self,
        rules: Any,
        bots: Sequence[BotLike],
        field: BotLike = "steady",
        scale: float = 1,
        *,
        baseline: BotLike = "steady",
        measures: Sequence[str] = ("score", "against_table"),
        by: str | None = None,
    ) -> pd.DataFrame:
        """A row for each ``bot`` (its place in the list; -1 is the baseline), ``measure``, ``dealt`` and ``kind``.

        The kind is ``own`` for the bot's own value, or ``change`` for that less the baseline's.
        """
        trial, deals = Trial.of(rules, [baseline, *bots], field, self.seed).measuring(measures, by), self.size(scale)
        sums = self.remembered(trial.lineups, ["versus", measures, by, deals], lambda: trial.run(deals, self.crew))
        rows = []
        for bot, measure, dealt in np.ndindex(sums.shape[:3]):
            (own, change), keys = sums[bot, measure, dealt], (bot - 1, measures[measure], dealt)
            rows += [(*keys, "own", own_estimate(measures[measure], own)), (*keys, "change", ratio(change))]
        return tidy(["bot", "measure", "dealt", "kind"], rows).assign(played=deals)

    def changes(
        self, rules: Any, bots: Mapping[Any, BotLike], key: str, *arguments: Any, **options: Any
    ) -> pd.DataFrame:
        """The ``change`` rows of ``versus``, with the bots' keys in a column named ``key``."""
        found = pick(
            self.versus(rules, list(bots.values()), *arguments, **options), kind="change", bot=[*range(len(bots))]
        )
        keys = [list(bots)[place] for place in found["bot"]]
        found = found.drop(columns=["bot", "kind", *([] if options.get("by") else ["dealt", "played"])])
        found.insert(0, key, keys)
        return found.reset_index(drop=True)
