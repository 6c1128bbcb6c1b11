"""Successive halving: sample all candidates a little, drop those that are behind, and sample the rest further."""

from collections.abc import Callable, Iterable

import numpy as np


class Race:
    """Candidates, numbered from 0, that all meet the same numbered samples, so that luck cancels between them.

    ``play(candidates, samples)`` returns a row of results for each candidate. ``results`` keeps each candidate's row
    from sample 0 on, ``live`` lists those that are still in the race, and ``heats`` counts the finished heats.
    """

    def __init__(self, size: int, play: Callable[[list[int], range], Iterable[np.ndarray]]) -> None:
        self.results = [np.zeros(0)] * size
        self.live = list(range(size))
        self.heats = 0
        self._play = play

    def sample(self, candidates: Iterable[int], end: int) -> None:
        """Play whichever of the first ``end`` samples these candidates have not met yet."""
        by_start: dict[int, list[int]] = {}
        for candidate in dict.fromkeys(candidates):
            if (start := len(self.results[candidate])) < end:
                by_start.setdefault(start, []).append(candidate)
        for start, group in by_start.items():
            for candidate, row in zip(group, self._play(group, range(start, end)), strict=True):
                self.results[candidate] = np.concatenate([self.results[candidate], row]) if start else row

    def run(self, ends: Iterable[int], survivors: Callable[[], list[int]]) -> None:
        """Run a heat up to each of the sample counts, keeping the ``survivors`` after it, until one is left."""
        for end in ends:
            if len(self.live) < 2:
                return
            self.sample(self.live, end)
            self.heats += 1
            self.live = survivors()

    def gaps(self, reference: int) -> np.ndarray:
        """Return each live candidate's results minus the reference candidate's, by candidate and sample."""
        return np.array([self.results[candidate] for candidate in self.live]) - self.results[reference]
