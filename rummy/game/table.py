"""The Python side of an engine: seat the players, run the compiled games, and answer whenever they pause."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from rummy.core.errors import StrategyError, reason_for
from rummy.core.threads import CANCELLED
from rummy.game.player import Player
from rummy.game.strategy import Strategy
from rummy.game.view import BaseView
from rummy.rules.definitions import Rules, as_numbers
from rummy.rules.loading import describe


class BaseTable(ABC):
    """One engine with its players, for one thread. Games come back as an array with a ``ROW`` for each seat."""

    STATE: ClassVar[np.dtype]
    ROW: ClassVar[np.dtype]
    VIEW: ClassVar[type[BaseView]]

    def __init__(self, rules: Rules, players: Sequence[Player], seed: int) -> None:
        self.rules, self.players, self.seed = rules, players, seed
        self.states = np.zeros(1, self.STATE)
        self.state = self.states[0]
        self.state["public"]["rules"], self.state["seed"], self.state["answer"] = as_numbers(rules), seed, -1
        self._public, self._seating = self.states["public"], self.state["players"]
        self._copies: dict[int, tuple[int, Strategy]] = {}
        for player, bot in zip(players, self.state["bots"], strict=False):
            player.install(bot)

    def play(self, games: np.ndarray, starters: np.ndarray) -> np.ndarray:
        """Play the games with these numbers. In each, the player whose index is its starter sits in seat 0."""
        rows, cancelled = np.empty(len(games) * self.rules.players, self.ROW), CANCELLED.get()
        self.state["games_done"] = 0
        self._copies.clear()
        while not self.advance(games, starters, rows):
            if cancelled and cancelled.is_set():
                raise KeyboardInterrupt
            self.answer()
        return rows

    def record(self, game: int) -> np.ndarray:
        """Play one game, keeping its ``story``."""
        self.state["logging"] = 1
        return self.play(np.array([game], np.int64), np.zeros(1, np.int64))

    @abstractmethod
    def story(self) -> dict[str, Any]:
        """Return the deal and the events so far of the game that is being recorded."""

    @abstractmethod
    def advance(self, games: np.ndarray, starters: np.ndarray, rows: np.ndarray) -> bool:
        """Run the engine until all the games are over (True), or until it pauses for an answer (False)."""

    @abstractmethod
    def observe(self) -> Any:
        """Return the ``Observation`` of the seat in turn."""

    @abstractmethod
    def ask(self, player: int, seen: Any) -> int:
        """Return this player's answer to the question at which the engine has paused."""

    def answer(self) -> None:
        """Answer the engine's question. A strategy that fails raises ``StrategyError``."""
        seen = self.observe()
        player = self._seating.item(seen.seat)
        try:
            with self.players[player].imports:
                self.states["answer"] = self.ask(player, seen)
        except (Exception, SystemExit) as error:
            seated = ", ".join(self.players[each].label for each in self._seating[: self.rules.players])
            raise StrategyError(
                f"{self.players[player].label} failed in game {seen.game} of seed {self.seed}, "
                f"in seat {seen.seat}: {reason_for(error)}\n{self.VIEW(self.observe())}\n"
                f"To watch it up to here, replay game {seen.game} of seed {self.seed} with the bots [{seated}], "
                f"under {describe(self.rules)}."
            ) from error

    def public_copy(self) -> np.ndarray:
        """Return a read-only copy of the public record, as an array of one."""
        return np.frombuffer(self._public.tobytes(), self._public.dtype)

    def strategy_for_game(self, player: int) -> Any:
        """Return this game's copy of a player's strategy, so that no game depends on those before it."""
        game = self.states["games_done"].item()
        if player not in self._copies or self._copies[player][0] != game:
            self._copies[player] = game, copy.deepcopy(self.players[player].strategy)
        return self._copies[player][1]
