"""The combinations that a search may try, and how it picks the next ones.

Only whole numbers and Python's own generator are used, so a search goes the same way on every processor.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import chain, product
from math import prod
from typing import Any

from rummy.core.errors import RummyError, StrategyError
from rummy.core.settings import Setting
from rummy.experiments.grid import Grid, Point
from rummy.game.strategy import settings_of

Combination = tuple[int, ...]  # for each key, the place of its value on that key's axis
_TRIES = 30  # for each combination that is wanted, since some are illegal or have been picked already


def _present(grid: Grid, key: str) -> tuple[Any, Setting | None]:
    """Return the value that a key has before the search, and its setting if it has one."""
    if key in grid.rules.settings():
        return getattr(grid.rules, key), grid.rules.settings()[key]
    setting = settings_of(grid.player.strategy).get(key)
    return getattr(grid.player.strategy, key, setting and setting.default), setting


class SearchSpace:
    """A grid's legal combinations that move at most ``changes`` keys from where they are. None is no limit."""

    def __init__(self, grid: Grid, changes: int | None, seed: int) -> None:
        self.axes, self._grid, self._seed = dict(grid.axes), grid, seed
        self._most_changes = len(self.axes) if changes is None else changes
        self._chance = random.Random(seed)
        self._points: dict[Combination, Point | RummyError] = {}
        self.start = tuple(self._starting_place(key, changes is not None) for key in self.axes)

    def _starting_place(self, key: str, may_stay: bool) -> int:
        """Return the place of the key's present value. Under a limit on changes it may always keep that value."""
        if not (axis := self.axes[key]):
            raise RummyError(f"{key} has no values to try. Give it a list of some.")
        if key in self._grid.roles:
            return 0
        present, setting = _present(self._grid, key)
        if setting:  # so that a misspelt value is refused, and is not merely never picked
            axis = [(value, value) for value in dict.fromkeys(setting.kind.read(key, value) for _, value in axis)]
        values = [value for _, value in axis]
        self.axes[key] = [*axis, (present, present)] if may_stay and present not in values else axis
        return values.index(present) if present in values else len(values) if may_stay else 0

    @property
    def size(self) -> int:
        """The number of combinations, legal or not."""
        return prod(map(len, self.axes.values()))

    def changes(self, combination: Combination) -> int:
        return sum(place != start for place, start in zip(combination, self.start, strict=True))

    def changed(self, combination: Combination) -> dict[str, Any]:
        """Return the values of the keys that have moved."""
        places = zip(self.axes.items(), combination, self.start, strict=True)
        return {key: axis[place][1] for (key, axis), place, start in places if place != start}

    def pairs(self, combination: Combination) -> dict[str, tuple[Any, Any]]:
        """Return each key's (label, value)."""
        return {key: axis[place] for (key, axis), place in zip(self.axes.items(), combination, strict=True)}

    def _tried(self, combination: Combination) -> Point | RummyError:
        """Return the combination's line-ups, or why it cannot be played. A fault in a strategy's code is raised."""
        if combination not in self._points:
            try:
                self._points[combination] = self._grid.point(self.pairs(combination), self._seed)
            except StrategyError:
                raise
            except RummyError as error:
                self._points[combination] = error
        return self._points[combination]

    def point(self, combination: Combination) -> Point:
        """Return the combination's line-ups. One that cannot be played raises ``RummyError``."""
        if isinstance(found := self._tried(combination), RummyError):
            raise found
        return found

    def every(self) -> list[Combination]:
        """Return all the legal combinations."""
        return self._legal(product(*(range(len(axis)) for axis in self.axes.values())), self.size)

    def one_more(self, parents: Sequence[Combination]) -> list[Combination]:
        """Return the legal combinations that move one more key than one of the parents does."""
        children = [
            (*parent[:key], place, *parent[key + 1 :])
            for parent in parents
            for key, axis in enumerate(self.axes.values())
            for place in range(len(axis))
            if parent[key] == self.start[key] != place
        ]
        return self._legal(iter(children), len(children))

    def offspring(self, parents: Sequence[Combination], count: int) -> list[Combination]:
        """Return the parents and new combinations like them, ``count`` in all. With no parents, any may come."""
        fresh = (self._child(parents) for _ in range(_TRIES * count))
        return self._legal(chain(parents or [self.start], fresh), count)

    def _child(self, parents: Sequence[Combination]) -> Combination:
        """Mix two parents, and give one or two keys a new value. With no parents, give any number of keys one."""
        chance, axes = self._chance, list(self.axes.values())
        mates = chance.choices(parents or [self.start], k=2)
        child = [chance.choice(places) for places in zip(*mates, strict=True)]
        for key in chance.sample(range(len(axes)), chance.randint(1, min(2, len(axes)) if parents else len(axes))):
            nearby = min(max(child[key] + chance.choice([-1, 1]), 0), len(axes[key]) - 1)
            anywhere = chance.randrange(len(axes[key]))
            child[key] = chance.choice([nearby, anywhere, self.start[key]]) if parents else anywhere
        changed = [key for key, place in enumerate(child) if place != self.start[key]]
        for key in chance.sample(changed, max(len(changed) - self._most_changes, 0)):
            child[key] = self.start[key]
        return tuple(child)

    def _legal(self, combinations: Iterator[Combination], count: int) -> list[Combination]:
        found: dict[Combination, Point] = {}
        for combination in combinations:
            if len(found) == count:
                break
            if self.changes(combination) <= self._most_changes and isinstance(point := self._tried(combination), Point):
                found[combination] = point
        if not found:
            self.point(self.start)  # raises the reason
        return list(found)
