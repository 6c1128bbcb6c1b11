"""Play a position's moves out in heats, so that the samples go to the moves that might be best."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rummy.core.machine import cores
from rummy.core.threads import on_threads
from rummy.hula.master.networks import Network
from rummy.hula.master.search import OUTCOME, Search
from rummy.rules.definitions import HulaRules
from rummy.simulation.games_table import PAYOFF_PARTS
from rummy.simulation.matches import play_matches
from rummy.stats.estimate import Estimate

_FIELD = 40  # so many moves get a 16th of the samples at least. If there are more, a short heat picks them.
_HEATS = {4: 8, 1: 3}  # then at most eight get a quarter, and three get all
_FEWEST = 32
_BLOCK = 8  # samples that share their later rounds
Worth = Callable[[np.ndarray], np.ndarray]  # from a move's outcomes, from sample 0 on, to what each is worth


def payoff(outcomes: np.ndarray) -> np.ndarray:
    return outcomes["payoffs"][:, 0]


def match_chance(rules: HulaRules, bot: Any, totals: list[float], later: int, samples: int, seed: int) -> Worth:
    """The mover's share of the match, after this round and ``later`` more between such bots."""
    players = rules.players
    # On points, a lead of one in the totals is one of players / (players - 1) in the payoffs.
    start = np.array(totals) * (-players / (players - 1) if rules._plays_for_points else 1) * PAYOFF_PARTS
    futures = np.zeros((-(-samples // _BLOCK), _BLOCK if later else 1, players))
    if later:
        played = play_matches(rules, bot, futures.size // players, abs(seed - 1), rounds=later)
        futures = played["payoff"].to_numpy().reshape(futures.shape) * PAYOFF_PARTS

    def share(outcomes: np.ndarray) -> np.ndarray:
        starters = (outcomes["winners"][:, None] >> np.arange(players) & 1).argmax(axis=1)
        turned = (np.arange(players) - starters[:, None, None]) % players  # a future is seen from its starter
        rest = np.take_along_axis(futures[np.arange(len(outcomes)) // _BLOCK], turned, axis=2)
        final = np.round(start + outcomes["payoffs"][:, None, :players] * PAYOFF_PARTS + rest, 3)
        leaders = final == final.max(axis=2, keepdims=True)
        return (leaders[..., 0] / leaders.sum(axis=2)).mean(axis=1)

    return share


class MoveRace:
    """``outcomes`` has each move's, from sample 0 on, the mover's payoff first. The ``best`` one's are complete."""

    def __init__(
        self, rules: HulaRules, network: Network, known: Any, moves: np.ndarray, worth: Worth, samples: int, seed: int
    ) -> None:
        self._searches = [Search(rules, network) for _ in range(min(cores(), 8))]
        for search in self._searches:
            search.know(known)
        self._seat, self._players = int(known["public"]["seat"]), rules.players
        self._moves, self._worth, self._samples, self._seed = moves, worth, samples, seed
        self.outcomes, self.best = [np.zeros(0, OUTCOME)] * len(moves), 0
        live, fewest = list(range(len(moves))), min(samples, _FEWEST)
        if len(live) > _FIELD:
            self._heat(live, max(min(samples // 16, 2 * samples // len(live)), fewest))
            live = self._in_order(live)
            live = list(dict.fromkeys([*range(_FIELD // 4), *live]))[:_FIELD]  # the network's favourites stay
        for divisor, most in ({16: _FIELD} | _HEATS).items():
            live = self._heat(live[:most], max(samples // divisor, min(samples, 4 * _FEWEST)))
        self.complete(self.ranking()[0])

    def complete(self, move: int) -> None:
        """Give this move all the samples, and then any that leads without them: it was cut for lack of room."""
        while len(self.outcomes[move]) < self._samples:
            self._heat([self.best, move], self._samples)
            move = self.ranking()[0]

    def ranking(self) -> list[int]:
        def place(move: int) -> tuple[float, ...]:
            return -self.level(move, self._worth).value, move != self.best, -self.level(move, payoff).value

        return sorted(range(len(self.outcomes)), key=place)

    def _in_order(self, moves: list[int]) -> list[int]:
        """Where a match is won or lost either way, the payoff decides."""
        return sorted(moves, key=lambda move: [-read(self.outcomes[move]).mean() for read in (self._worth, payoff)])

    def _heat(self, live: list[int], end: int) -> list[int]:
        """Returns the moves that may yet be best, in order, and at least two."""
        for done in {len(self.outcomes[move]) for move in live} - {end}:
            self._play([move for move in live if len(self.outcomes[move]) == done], range(done, end))
        live = self._in_order(live)
        self.best = live[0]
        gaps = {move: self._gaps(move, self._worth) for move in live[2:]}
        # A rare big swing may not have shown in a few samples, so their spread is not trusted below the payoff's own.
        least = self._worth(self.outcomes[self.best]).std() * (_FEWEST / end) ** 0.5
        return live[:2] + [move for move, gap in gaps.items() if gap.mean() > -3 * max(gap.std(), least) / end**0.5]

    def _play(self, moves: list[int], samples: range) -> None:
        idle, size = list(self._searches), max(1000 // len(moves), 1)

        def work(batch: range) -> np.ndarray:
            search = idle.pop()
            try:
                found = search.outcomes(self._moves[moves], batch, self._seed)
                found["payoffs"][..., : self._players] = np.roll(
                    found["payoffs"][..., : self._players], -self._seat, -1
                )
                return found
            finally:
                idle.append(search)

        batches = (samples[start : start + size] for start in range(0, len(samples), size))
        for move, more in zip(moves, np.hstack(list(on_threads(work, batches, len(idle)))), strict=True):
            self.outcomes[move] = np.concatenate([self.outcomes[move], more])

    def _gaps(self, move: int, read: Worth) -> np.ndarray:
        own = self.outcomes[move]
        return read(own).astype(float) - read(self.outcomes[self.best][: len(own)])

    def _estimate(self, values: np.ndarray) -> Estimate:
        deals = np.arange(len(values)) // _BLOCK if self._worth is not payoff and len(values) > _BLOCK else None
        found = Estimate.of(values, deals)
        return Estimate(found.value, found.low, found.high, len(values))

    def _follows_best(self, move: int, read: Worth) -> bool:
        """Whether it dropped out, and fared so like the best that the luck of its few samples can be cancelled."""
        own = read(self.outcomes[move])
        return len(own) < self._samples and self._gaps(move, read).std() < own.std()

    def gap(self, move: int, read: Worth) -> Estimate:
        """This move's level less the best's."""
        if len(self.outcomes[move]) == self._samples or self._follows_best(move, read):
            return self._estimate(self._gaps(move, read))
        return self.level(move, read) - self.level(self.best, read)

    def level(self, move: int, read: Worth) -> Estimate:
        own = read(self.outcomes[move])
        is_chance = read is self._worth and read is not payoff
        if is_chance and (own == own[0]).all() and own[0] in (0, 1):  # what has not shown may yet happen
            return Estimate.share(int(own.sum()), len(own))
        if self._follows_best(move, read):
            return self.level(self.best, read) + self.gap(move, read)
        return self._estimate(own)
