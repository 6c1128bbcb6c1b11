"""A trial: play some tables on the same deals, measure each row, and add up. Every analysis is made of these."""

from collections.abc import Generator, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from rummy.core.errors import RummyError, quoted
from rummy.core.settings import GAMES, Count
from rummy.experiments.measures import Games, Matches, Reading
from rummy.experiments.result_cache import remembered
from rummy.rules.definitions import Rules
from rummy.simulation.batches import ExecutionOptions, in_batches
from rummy.simulation.lineup import Lineup
from rummy.stats.estimate import Estimate, from_sums, marked
from rummy.stats.sums import Sums, SumTable, add_up

DEALS = Count(2, GAMES.high)  # one deal has no spread
OWN, CHANGE = "own", "change"
MOST_GROUPS = 1000
_MIN_TAIL_DEALS = 2000  # with fewer deals, even ordinary scores may look heavy-tailed
Measured = dict[Hashable, tuple[np.ndarray, bool]]  # by name: values by seat and deal, and whether it is a share


@dataclass(frozen=True)
class Trial:
    """Line-ups that meet the same deals. Its sums have the keys (place of the lineup, OWN or CHANGE, group, measure).

    If ``one_seat``, each lineup's first strategy plays every deal in every seat, and only its rows count. If
    ``paired`` too, CHANGE is each lineup's value minus the first lineup's. With ``matches``, a deal is a whole match.
    Chance picks its first starter, so it is played only once.
    """

    lineups: Sequence[Lineup]
    measures: dict[Any, Reading]
    by: dict[Any, Reading] = field(default_factory=dict)
    one_seat: bool = True
    paired: bool = True
    matches: bool = False

    def seatings(self, lineup: Lineup, deals: range) -> list[tuple[Games, slice]]:
        """Play the deals, in each seat if ``one_seat``. Return each batch of games with the rows of it that count."""
        players = lineup.rules.players
        if self.matches:
            return [(Matches(lineup, deals), slice(0, None, players if self.one_seat else 1))]
        if not self.one_seat:
            return [(Games(lineup, deals), slice(None))]
        table, numbers = lineup.table(), np.arange(deals.start, deals.stop, dtype=np.int64)
        played = (table.play(numbers, np.full(len(deals), -seat % players, np.int64)) for seat in range(players))
        return [(Games(lineup.rotated(n), deals, each), slice(n, None, players)) for n, each in enumerate(played)]

    def _by_seat(self, parts: list[np.ndarray], players: int) -> np.ndarray:
        return np.stack(parts) if self.one_seat else parts[0].reshape(-1, players).T

    def measured(self, seatings: list[tuple[Games, slice]]) -> Measured:
        found: dict[Hashable, list[tuple[np.ndarray, bool]]] = {}
        for games, rows in seatings:
            for name, reading in self.measures.items():
                for part, values, is_share in games.measure(name, reading):
                    found.setdefault(part, []).append((values[rows], is_share))
        for name, parts in found.items():
            if len(parts) != len(seatings):
                raise RummyError(f"The measure {quoted(name)} must come exactly once for every table. Rename it.")
        players = seatings[0][0].lineup.rules.players
        return {
            name: (self._by_seat([values for values, _ in parts], players).astype(float, copy=False), parts[0][1])
            for name, parts in found.items()
        }

    def _groups(self, seatings: list[tuple[Games, slice]]) -> dict[tuple[Any, ...], np.ndarray | None]:
        """Return, for each group, which rows are in it. A row whose group is missing is in none."""
        if not self.by:
            return {(): None}
        import pandas as pd

        first = seatings[0][0]
        players, only = first.lineup.rules.players, first.dealt_columns if self.paired else None
        keys = pd.concat(
            pd.DataFrame({name: pd.Series(games.read(name, each, only)) for name, each in self.by.items()})[rows]
            for games, rows in seatings
        )
        groups = keys.groupby(list(self.by), observed=True, sort=False).indices
        if len(groups) > MOST_GROUPS:
            raise RummyError(f"by makes over {MOST_GROUPS:,} groups. Make them coarser, with pd.cut or .clip.")
        chosen = {}
        for group, places in groups.items():
            mask = np.zeros(len(keys), bool)
            mask[places] = True
            chosen[group if len(self.by) > 1 else (group,)] = self._by_seat(np.split(mask, len(seatings)), players)
        return dict(chosen)

    def sums(self, deals: range, played: list[list[tuple[Games, slice]]] | None = None) -> SumTable:
        table: SumTable = {}
        baseline: Measured = {}
        for place, lineup in enumerate(self.lineups):
            seatings = played[place] if played else self.seatings(lineup, deals)
            measured = self.measured(seatings)
            if place == 0 or not self.paired:
                baseline, groups = measured, self._groups(seatings)
            is_same = self.paired and lineup.players[0].identity == self.lineups[0].players[0].identity
            for name, (values, is_share) in measured.items():
                for group, mask in groups.items():
                    table[place, OWN, group, name] = _sums(values, mask, is_share)
                if self.paired and place:
                    changes = change_in(name, values, baseline[name][0])
                    for group, mask in groups.items():
                        sums = _change_sums(changes, values, mask, is_share)
                        table[place, CHANGE, group, name] = sums._replace(exact=is_same)
        return table

    def batches(self, deals: int | range, execution: ExecutionOptions, work: Any = None) -> Generator[Any, None, None]:
        """Yield each batch's sums, or whatever ``work(trial, deals)`` makes of it."""
        cost = sum(
            lineup.microseconds * games_a_deal(lineup.rules, self.one_seat, self.matches) for lineup in self.lineups
        )
        cost /= min(max(len(self.lineups) / 2, 1), 4)  # many small tables would spend their time being set up
        players = [player for lineup in self.lineups for player in lineup.players]
        numbers = range(deals) if isinstance(deals, int) else deals
        return in_batches(partial(work or Trial.sums, self), numbers, cost, execution, players)

    @property
    def question(self) -> list[Any]:
        """All that decides a deal's results, for the result cache."""
        return [self.lineups, [*self.measures.items()], [*self.by.items()], self.one_seat, self.paired, self.matches]

    def run(self, deals: int, execution: ExecutionOptions, work: Any = None) -> SumTable:
        return remembered([self.question, deals, work], lambda: add_up(self.batches(deals, execution, work)))


def games_a_deal(rules: Rules, one_seat: bool, matches: bool) -> int:
    """Return the most games that one line-up plays for one unit of a sample."""
    if matches:
        return rules.match_rounds
    return rules.players if one_seat else 1


def estimate_in(table: SumTable, place: int, kind: str, group: tuple[Any, ...], name: Hashable) -> Estimate:
    """Return one estimate. A difference is also shaky if pairing has so far hidden a heavy tail of the scores."""
    found, scores = (table.get(key, Sums()) for key in [(place, kind, group, name), (place, OWN, group, "score")])
    hidden = kind == CHANGE and name in ("payoff", "score") and scores.deals >= _MIN_TAIL_DEALS and bool(scores.tail)
    return marked(from_sums(found), hidden)


def _sums(values: np.ndarray, chosen: np.ndarray | None, share: bool) -> Sums:
    """Return the sums of the chosen rows that have a value."""
    if chosen is None and not np.isnan(totals := values.sum(axis=0)).any():
        return Sums.of(totals, len(values), share)
    counted = ~np.isnan(values) & (True if chosen is None else chosen)
    return Sums.of(np.where(counted, values, 0).sum(axis=0), counted.sum(axis=0), share)


def _change_sums(changes: np.ndarray, values: np.ndarray, chosen: np.ndarray | None, share: bool) -> Sums:
    """Return the sums of the chosen rows' ``changes``, with what is needed to bound them if few deals differed."""
    sums = _sums(changes, chosen, False)
    counted = ~np.isnan(changes) & (True if chosen is None else chosen)
    differed = np.count_nonzero((counted & (changes != 0)).any(axis=0))
    squares = sums.w if share else np.square(values[counted]).sum()
    return sums._replace(differed=int(differed), squares=float(squares))


def change_in(name: Hashable, values: np.ndarray, baseline: np.ndarray) -> np.ndarray:
    """Return a measure's values minus the baseline's, which must be missing in the same rows."""
    if (np.isnan(values) != np.isnan(baseline)).any():
        raise RummyError(
            f"{quoted(name)} is missing in some games of one strategy only, so its difference would rest on deals that "
            "the play picked. Fill it in with .fillna(...), or leave out the baseline."
        )
    return values - baseline
