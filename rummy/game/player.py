"""``Player``: a strategy as the rest of the package uses it, with its label, its network and its fingerprint."""

import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from rummy.game.cloning import with_parameters
from rummy.game.fingerprint import Fingerprint
from rummy.game.local_imports import LocalImports
from rummy.game.overrides import overridden
from rummy.game.strategy import Search, Strategy, attributes_of, call_text, own_classes, short_text
from rummy.kernel.compiling import Record
from rummy.rules.definitions import Rules

_MICROSECONDS_A_DECISION = 300  # what one decision made in Python adds to a game


@dataclass(frozen=True, eq=False)
class Player:
    """A ``strategy``, the ``network`` of a learned one, and the ``imports`` of one that came from a file.

    It has an ``alias`` if another strategy at its table has the same name.
    """

    strategy: Strategy
    network: Any = None
    imports: AbstractContextManager[None] = field(default_factory=nullcontext)
    alias: str = ""

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}  # a worker makes its own fingerprint

    @property
    def label(self) -> str:
        return self.alias or repr(self.strategy)

    @property
    def game(self) -> str:
        return self.strategy._game

    @property
    def stages(self) -> dict[str, tuple[int, ...]]:
        """For each decision of the game, the stages of a turn at which it is made."""
        return self.strategy._stages

    @cached_property
    def decisions(self) -> set[str]:
        """The decisions that the user's Python code makes."""
        return overridden(self.strategy, self.stages)

    @property
    def is_custom(self) -> bool:
        """Whether any of the strategy is the user's own code."""
        return bool(own_classes(self.strategy) or self.decisions)

    @property
    def microseconds(self) -> float:
        """Roughly what this seat adds to the time of a game."""
        return self.strategy._microseconds() + _MICROSECONDS_A_DECISION * len(self.decisions)

    @property
    def limits(self) -> dict[str, int]:
        """The limits on the moves that it can find, as parameters of its game's challenger."""
        return self.strategy._limits()

    def in_words(self, rules: Rules) -> str:
        """Return how a built-in bot plays under these rules, in sentences."""
        return self.strategy._in_words(rules.jokers)

    def take_fingerprint(self) -> Fingerprint:
        """Return the fingerprint of the strategy as it is now."""
        with self.imports:
            found = Fingerprint(self.strategy, [kind.__module__ for kind in own_classes(self.strategy)])
        if isinstance(self.imports, LocalImports):
            self.imports.late.update(found.late)
        return found

    @cached_property
    def fingerprint(self) -> Fingerprint:
        """The fingerprint from before any game was played."""
        return self.take_fingerprint()

    @property
    def identity(self) -> str:
        """A text that two players share only if they play alike, and that is the same in every process."""
        return f"{self.fingerprint.digest} {self.network}"

    def with_parameters(self, parameters: dict[str, Any]) -> "Player":
        """Return the player with these parameters changed."""
        if not parameters:
            return self
        with self.imports:
            return replace(self, strategy=with_parameters(self.strategy, parameters), alias="")

    def seated(self, rules: Rules, weights: str | None = None) -> "Player":
        """Return the player with its network for these rules, or with the ``weights`` that a stored run names."""
        network = self.strategy._load_network(rules, weights, self.network)
        if network is self.network:
            return self
        logging.getLogger(__name__).debug("Playing with %s", network, extra={"weights": [network.name]})
        return replace(self, network=network)

    def install(self, bot: Record) -> None:
        """Write the compiled bot's record, which pauses wherever Python makes the decision."""
        self.strategy._install(bot)
        for decision in self.decisions:
            bot["pauses"] |= sum(1 << stage for stage in self.stages[decision])

    def link(self, bot: Record, rules: Rules, buffers: dict[Any, Any]) -> Search | None:
        """Compile and connect what the bot needs beyond the engine, and return its search, if it has one."""
        return self.strategy._link(bot, rules, self.network, buffers)

    def columns(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        """Return the columns that this player adds to the games table."""
        return self.strategy._columns(rows)


class Label(str):
    """A bot's name that remembers its player, so that the user's own strategy can play again. Saved, it is text."""

    player: Player

    def __new__(cls, player: Player) -> "Label":
        label = super().__new__(cls, player.label)
        label.player = player
        return label

    def __deepcopy__(self, _: object) -> "Label":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def _aliases(players: list[Player]) -> list[str]:
    """Name different players of one label by the attributes that they differ in, or else by number."""
    values = [attributes_of(each.strategy) for each in players]
    shared = [key for key in values[0] if all(key in each for each in values)]
    keys = [key for key in shared if len({short_text(each[key]) for each in values}) > 1]
    names = [call_text(each.strategy, keys) for each in players]
    return [f"{name} #{number}" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]


def with_distinct_labels(players: Sequence[Player]) -> list[Player]:
    """Return the players, with aliases for those of the user's own that differ but have one label."""
    renamed: dict[Player, Player] = {}
    for label in {each.label for each in players}:
        namesakes = [each for each in dict.fromkeys(players) if each.label == label]
        own = [each for each in namesakes if own_classes(each.strategy)]
        if len(namesakes) == 1 or not own:
            continue
        kinds = {each.identity: each for each in namesakes}
        if len(kinds) > 1:
            aliases = dict(zip(kinds, _aliases(list(kinds.values())), strict=True))
            renamed |= {each: replace(each, alias=aliases[each.identity]) for each in own}
    return [renamed.get(each, each) for each in players]
