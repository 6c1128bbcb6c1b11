"""What a user may measure about games, and split them by: columns of the games table, or functions of it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from rummy.core.errors import RummyError, nearest, quoted
from rummy.experiments.odds import opening_odds
from rummy.game.player import Player
from rummy.rules.definitions import Rules
from rummy.simulation.games_table import Columns, as_frame, columns_of, describe_run
from rummy.simulation.lineup import Lineup
from rummy.simulation.matches import match_columns
from rummy.stats.estimate import Estimate, as_numbers

if TYPE_CHECKING:
    import pandas as pd

Reading = str | Callable[..., Any]
Readings = Reading | Iterable[Reading] | Mapping[Any, Reading]


OPENING = "opening"  # a measure that is counted from the rules, and not from play


@lru_cache(maxsize=1024)
def _opening(rules: Rules, seed: int) -> Estimate:
    return opening_odds(rules, seed=seed, progress=False).estimate


def opening_of(lineup: Lineup) -> Estimate:
    """Return the chance that a deal under the line-up's rules holds an opening meld."""
    return _opening(lineup.rules, lineup.seed)


class Games:
    """A batch of games. Its DataFrame is made only if a function asks for it."""

    table_name, probe_size = "games", 60

    def __init__(self, lineup: Lineup, numbers: range, rows: np.ndarray | None = None) -> None:
        self.lineup, self._numbers = lineup, numbers
        self.columns: Columns = columns_of(lineup, numbers, lineup.play(numbers) if rows is None else rows)
        self.dealt_columns: tuple[str, ...] = (
            "game",
            "seat",
            *lineup.game.dealt_columns,
        )  # settled before the first move
        self.derived: Mapping[str, Reading] = lineup.game.headline.measures  # by name, so that they can be cached

    @cached_property
    def _frame(self) -> "pd.DataFrame":
        # The engine's 32-bit columns would overflow silently in a user's arithmetic.
        wide = {name: each.astype(np.int64) if each.dtype == np.int32 else each for name, each in self.columns.items()}
        frame = as_frame(self.lineup, wide)
        frame.attrs = {key: describe_run(self.lineup, 0)[key] for key in ("rules", "seed")}
        return frame

    def _ended(self, ending: str) -> np.ndarray:
        return self.columns["ending"] == self.lineup.game.endings.index(ending)

    def _against_table(self) -> np.ndarray:
        scores, players = self.columns["score"], self.lineup.rules.players
        totals = np.einsum("gs->g", scores.reshape(-1, players)).repeat(players)
        return (players * scores - totals) / (players - 1)

    def read(self, name: Hashable, reading: Reading, only: Iterable[str] | None = None) -> Any:
        """Return a value for each row. A function is shown ``only`` these columns, if any are named."""
        if isinstance(reading, str):
            if reading in self.derived:
                return self.read(name, self.derived[reading], only)
            if reading in self.lineup.game.endings:
                return self._ended(reading)
            if reading not in (*self.columns, "against_table"):
                bots = ", ".join(dict.fromkeys(self.lineup.labels))
                raise RummyError(
                    f"A table of {bots} has no column {quoted(reading)}. Measure it in a sweep of its own."
                )
            return self._against_table() if reading == "against_table" else self._frame[reading]
        shown = (self._frame if only is None else self._frame.filter(only)).copy()  # a function may change it
        values = reading(shown)
        rows = getattr(values, "index", None)
        if np.ndim(values) not in (1, 2) or len(values) != len(shown):
            raise RummyError(
                f"{quoted(name)} must give a value for each row of the {self.table_name} table, like "
                "lambda games: games.score > 50. To leave rows out, use .where(...)."
            )
        return values if callable(rows) or rows is None else values.reindex(shown.index)

    def measure(self, name: Hashable, reading: Reading) -> Iterator[tuple[Hashable, np.ndarray, bool]]:
        """Yield (name, floats with NaN for missing, whether it is a share): one, or one for each category or column."""
        if reading == "ending":
            for ending in self.lineup.game.endings:
                yield ending, (values := self._ended(ending)), values.dtype == bool
        elif reading == OPENING:
            yield name, np.full(len(self.columns["score"]), opening_of(self.lineup).value), False
        elif reading == "against_table":
            yield name, self._against_table(), False
        elif isinstance(reading, str) and reading in ("score", "payoff", "won"):
            yield name, self.columns[reading], reading == "won"
        else:
            values = self.read(name, reading)
            for part, column in values.items() if hasattr(values, "columns") else [(name, values)]:
                yield part, *as_numbers(f"The measure {quoted(part)}", column)


class Matches(Games):
    """A batch of whole matches, with a row for each match and player. An ending's column is its share of the rounds."""

    table_name, probe_size = "matches", 12

    def __init__(self, lineup: Lineup, numbers: range) -> None:
        self.lineup, self.columns, self.dealt_columns = lineup, match_columns(lineup, numbers), ("match", "player")
        self.columns["score"] = self.columns["total"]
        self.derived = {}

    @cached_property
    def _frame(self) -> "pd.DataFrame":
        import pandas as pd

        frame = pd.DataFrame(self.columns)
        frame.attrs = {"rules": self.lineup.rules.to_dict(), "seed": self.lineup.seed}
        return frame

    def _ended(self, ending: str) -> np.ndarray:
        return self.columns[ending]


def named(kind: str, readings: Readings | None) -> dict[Any, Reading]:
    """Return the measures or splits by name. A function that is not in a mapping goes by its own name."""
    if isinstance(readings, Mapping):
        pairs = list(readings.items())
    else:
        one = isinstance(readings, str) or callable(readings) or not isinstance(readings, Iterable)
        listed: list[Any] = [] if readings is None else [readings] if one else list(readings)  # type: ignore[arg-type]
        pairs = [(getattr(each, "__name__", "<lambda>") if callable(each) else each, each) for each in listed]
    for _, reading in pairs:
        if not (isinstance(reading, str) or callable(reading)):
            raise RummyError(f"{kind} takes columns of the games table, or functions of it, not {quoted(reading)}.")
    pairs = [(("group" if kind == "by" else "custom") if name == "<lambda>" else name, each) for name, each in pairs]
    if len(dict(pairs)) < len(pairs):
        raise RummyError(f"Two of {kind} have one name. Name each, like {kind}={{'ruined': ..., 'lucky': ...}}.")
    return dict(pairs)


def _decided_by_play(name: Hashable, dealt: Iterable[str]) -> RummyError:
    return RummyError(
        f"A difference cannot be split by {quoted(name)}: the play decides that, so the two strategies' groups would "
        f"hold different deals. Split by what is known before the first move ({', '.join(dealt)}), or leave out the "
        "baseline to describe one strategy's games."
    )


def _fast_stand_in(player: Player) -> Player | str:
    """Return the player, or a faster stand-in that gives the games table the same columns."""
    if player.microseconds < 500 and not player.is_custom:
        return player
    return "master" if player.network else "steady"


def check(
    lineup: Lineup, measures: dict[Any, Reading], by: dict[Any, Reading], paired: bool, matches: bool
) -> list[list[Any]]:
    """Try the measures and splits on a few quick games, and raise ``RummyError`` for any that would mislead.

    Returns the categories of each split, in their order, if it has any.
    """
    import pandas as pd

    table = Lineup.of(lineup.rules, [_fast_stand_in(each) for each in lineup.players], lineup.seed)
    batch = Matches if matches else Games
    whole, *parts = (
        batch(table, each) for each in (range(batch.probe_size), range(1), range(1, 7), range(7, batch.probe_size))
    )
    known = [*whole.columns, *whole.derived, "against_table", "ending", OPENING, *lineup.game.endings]
    for is_split, readings in (False, measures), (True, by):
        for name, reading in readings.items():
            if reading == OPENING and by:
                raise RummyError("opening is the chance for any deal, so by cannot split it. Sweep it on its own.")
            if isinstance(reading, str):
                if reading not in known:
                    raise RummyError(
                        f"The {batch.table_name} table has no column {quoted(reading)}. {nearest(reading, known)}"
                    )
                if is_split and paired and reading not in whole.dealt_columns:
                    raise _decided_by_play(reading, whole.dealt_columns)
                continue
            values = pd.DataFrame(whole.read(name, reading)).astype(object)
            if is_split and paired:
                try:
                    whole.read(name, reading, whole.dealt_columns)
                except (AttributeError, KeyError, NameError):
                    raise _decided_by_play(name, whole.dealt_columns) from None
            # Games are measured in batches, so a rank or a distance from the mean would depend on the batch.
            pieced = pd.concat([pd.DataFrame(part.read(name, reading)).astype(object) for part in parts])
            try:
                pd.testing.assert_frame_equal(pieced.reset_index(drop=True), values, check_names=False)
            except AssertionError:
                raise RummyError(
                    f"{quoted(name)} gives a game another value when other games are in the table. It must depend on "
                    "each game alone. For a rank or a quantile over all games, use simulate and Estimate.of."
                ) from None
    return [list(getattr(pd.Series(whole.read(*split)).dtype, "categories", [])) for split in by.items()]
