"""Race a position's moves, so that the play-outs go to the moves that might be best."""

import numpy as np

from rummy.core.machine import cores
from rummy.core.threads import on_threads
from rummy.game.analysis import Metric, PlayOut, payoff
from rummy.stats.estimate import Estimate
from rummy.stats.successive_halving import Race

# Each heat gives so many moves at most this part of the samples. If there are more moves, a short heat picks them.
_HEATS = ((40, 16), (8, 4), (3, 1))
_FAVOURITES = 10  # the first moves, which always survive that short heat
_FEWEST_SAMPLES = 32
_PLAY_OUTS_A_BATCH = 1000
BLOCK = 8  # samples that share their later rounds, when the goal is a match


class MoveRace:
    """Finds the move with the highest mean ``goal``. ``outcomes`` has each move's, and the ``best`` one has all."""

    def __init__(self, moves: int, play_out: PlayOut, goal: Metric, samples: int, seed: int) -> None:
        self.goal, self.best = goal, 0
        self._play_out, self._samples, self._seed = play_out, samples, seed
        self._race = race = Race(moves, self._play)
        self.outcomes = race.results
        if moves > _HEATS[0][0]:
            race.run([max(min(samples // 16, 2 * samples // moves), min(samples, _FEWEST_SAMPLES))], self._in_order)
            race.live = list(dict.fromkeys([*range(_FAVOURITES), *race.live]))
        for most, part in _HEATS:
            race.live = race.live[:most]
            race.run([max(samples // part, min(samples, 4 * _FEWEST_SAMPLES))], self._survivors)
        race.sample([self.best], samples)  # an only move has had no heat
        self.complete(self.ranking()[0])

    def complete(self, move: int) -> None:
        """Give this move all the samples, and then any move that leads without them: it was cut for lack of room."""
        while len(self.outcomes[move]) < self._samples:
            self._race.live = [self.best, move]
            self._race.run([self._samples], self._survivors)
            move = self.ranking()[0]

    def ranking(self) -> list[int]:
        """Return all the moves, best first."""

        def key(move: int) -> tuple[float, ...]:
            return -self.level(move, self.goal).value, move != self.best, -self.level(move, payoff).value

        return sorted(range(len(self.outcomes)), key=key)

    def level(self, move: int, metric: Metric) -> Estimate:
        """Return the move's mean of this metric."""
        own = metric(self.outcomes[move])
        is_chance = metric is self.goal and metric is not payoff
        if is_chance and (own == own[0]).all() and own[0] in (0, 1):  # what has not shown may yet happen
            return Estimate.share(int(own.sum()), len(own))
        if self._follows_best(move, metric):
            return self.level(self.best, metric) + self.gap(move, metric)
        return self._estimate(own)

    def gap(self, move: int, metric: Metric) -> Estimate:
        """Return the move's mean of this metric minus the best move's."""
        if len(self.outcomes[move]) == self._samples or self._follows_best(move, metric):
            return self._estimate(self._gaps(move, metric))
        return self.level(move, metric) - self.level(self.best, metric)

    def _play(self, moves: list[int], samples: range) -> np.ndarray:
        size = max(_PLAY_OUTS_A_BATCH // len(moves), 1)
        batches = (samples[start : start + size] for start in range(0, len(samples), size))
        played = on_threads(lambda batch: self._play_out(moves, batch, self._seed), batches, min(cores(), 8))
        return np.hstack(list(played))

    def _in_order(self) -> list[int]:
        """Return the live moves, best first. Where a match is won or lost either way, the payoff decides."""
        metrics = self.goal, payoff
        return sorted(self._race.live, key=lambda move: [-metric(self.outcomes[move]).mean() for metric in metrics])

    def _survivors(self) -> list[int]:
        """Return the moves that may yet be best, in order, and at least two."""
        live = self._in_order()
        self.best, samples = live[0], len(self.outcomes[live[0]])
        gaps = {move: self._gaps(move, self.goal) for move in live[2:]}
        # A rare big swing may not have shown in a few samples, so their spread is not trusted below the goal's own.
        least = self.goal(self.outcomes[self.best]).std() * (_FEWEST_SAMPLES / samples) ** 0.5
        close = [move for move, gap in gaps.items() if gap.mean() > -3 * max(gap.std(), least) / samples**0.5]
        return live[:2] + close

    def _gaps(self, move: int, metric: Metric) -> np.ndarray:
        own = self.outcomes[move]
        return metric(own).astype(float) - metric(self.outcomes[self.best][: len(own)])

    def _estimate(self, values: np.ndarray) -> Estimate:
        if (values == values[0]).all():  # as for a move that ends the round, or the best move's gap to itself
            value = float(values[0])
            return Estimate(value, value, value, len(values))
        block = BLOCK if self.goal is not payoff and len(values) > BLOCK else 1
        found = Estimate.of(values, deals=np.arange(len(values)) // block)
        return Estimate(found.value, found.low, found.high, len(values))

    def _follows_best(self, move: int, metric: Metric) -> bool:
        """Return whether the move dropped out, and fared so like the best that pairing narrows its interval."""
        own = metric(self.outcomes[move])
        return len(own) < self._samples and self._gaps(move, metric).std() < own.std()
