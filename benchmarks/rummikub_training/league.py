"""The rules and the opponents that a learner meets."""

import random
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from benchmarks.rummikub_training import rollouts
from benchmarks.rummikub_training.learner import Learner
from rummy.core.machine import cores
from rummy.game.networks import TRAINING_SEEDS, Network
from rummy.game.player import Player
from rummy.rules.definitions import RummikubRules
from rummy.rules.loading import load_rules, presets
from rummy.rummikub import Master, Tactician
from rummy.rummikub.game import Rummikub
from rummy.simulation.lineup import read_bot

PRESETS = [name for name in presets() if name.startswith("rummikub")]
HOUSE_RULES: dict[str, list[Any]] = {
    "rack_size": [7, 10, 18],
    "copies": [1, 3],
    "jokers": [0, 0, 1, 4],
    "opening_points": [0, 20, 40, 50],
    "joker_may_open": [False],
    "play_after_opening": [True],
    "one_after_thirteen": [True],
    "table_joker": ["locked"],
    "empty_pool": ["last_turn"],
    "joker_penalty": [0, 30, 100],
    "unopened_penalty": [100, 200],
    "blocked_scoring": ["difference"],
}
SIMPLE = ["steady"] * 4 + ["beginner", "rearranger(sets=1)"]
_TABLES = 48  # in a round of training
Seating = tuple[RummikubRules, list[Player], int]  # the learners come first, and the last number counts them


def _games(rules: RummikubRules) -> int:
    """Return how many games a table plays. With many tiles for each seat the racks grow large, and the solver slow."""
    share = 52 * rules.copies // rules.players
    return 20 if share <= 26 else 10 if share <= 34 else 4 if share <= 52 else 1


def as_player(network: Network) -> Player:
    return Player(Master(), network)


@dataclass
class League:
    """``rivals`` are earlier masters and the challengers that were found against them."""

    luck: random.Random
    rivals: list[Player] = field(default_factory=list)

    def _rules(self) -> RummikubRules:
        """Return the default rules at two or four seats in half the cases; else any seats, stakes and house rules."""
        if self.luck.random() < 0.5:
            return load_rules("rummikub", players=self.luck.choice([2, 4]))
        while True:
            rules: Any = load_rules(self.luck.choice(PRESETS))
            changes = {
                key: self.luck.choice(values) for key, values in HOUSE_RULES.items() if self.luck.random() < 0.08
            }
            changes["players"] = self.luck.choice([2, 2, 3, 3, 4, 4, 5, 6])
            changes["stakes"] = self.luck.choice(["scores", "win"])
            slow = changes.get("copies", rules.copies) > changes["players"]  # such a game takes a hundred times as long
            if rules.allows(**changes) and (not slow or self.luck.random() < 0.1):
                return replace(rules, **changes)

    def _opponent(self) -> Player:
        kind = self.luck.random()
        if kind < 0.3 and self.rivals:
            return self.luck.choice(self.rivals[-4:] if self.luck.random() < 0.6 else self.rivals)
        if kind > 0.75:
            return read_bot("rummikub", self.luck.choice(SIMPLE))
        tactics: dict[str, Any] = {"opening": "fewest", "wait_up_to": 160}  # an ambusher, changed a little or a lot
        change = self.luck.choice([0.05, 0.25, 0.7])
        for key, values in Rummikub.challenger_space.items():
            if self.luck.random() < change:
                tactics[key] = self.luck.choice(values)
        return Player(Tactician(**tactics))

    def seating(self, learner: Player) -> Seating:
        """Return a table of learners, or of one learner among one kind of opponent, or a mixed one."""
        rules, kind = self._rules(), self.luck.random()
        if kind < 0.3:
            return rules, [learner] * rules.players, rules.players
        if kind < 0.8:
            return rules, [learner] + [self._opponent()] * (rules.players - 1), 1
        learners = self.luck.randrange(1, rules.players)
        return rules, [learner] * learners + [self._opponent() for _ in range(rules.players - learners)], learners

    def train(self, learner: Learner, seating: Callable[[Player], Seating], rate: float, entropy: float) -> None:
        """Play one round of games, and learn from it."""
        player = as_player(learner.network())
        seatings = [seating(player) for _ in range(_TABLES)]
        tables = [(*each, _games(each[0]), TRAINING_SEEDS + self.luck.getrandbits(56)) for each in seatings]
        with ThreadPoolExecutor(cores()) as pool:
            played = list(pool.map(lambda table: rollouts.play(*table), tables))
        units = [0.4 if rules.stakes == "win" else 70 for rules, *_ in tables]
        learner.learn(
            [each._replace(payoffs=each.payoffs / unit) for each, unit in zip(played, units, strict=True)],
            rate,
            entropy,
        )

    def challenger(self, start: Learner, master: Player, rounds: int, seats: Sequence[int] = (2, 4)) -> Player:
        """Train a copy of the learner to beat a table of this master alone, under the default rules."""
        learner = deepcopy(start)

        def seating(player: Player) -> Seating:
            players = self.luck.choice(seats)
            return load_rules("rummikub", players=players), [player] + [master] * (players - 1), 1

        for _ in range(rounds):
            self.train(learner, seating, 7e-4, 0.01)
        return as_player(learner.network())
