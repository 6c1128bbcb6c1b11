"""The Python side of an engine: seat the strategies, run the kernel, and answer it when it pauses."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from rummy.core.errors import StrategyError, reason_for
from rummy.core.threads import CANCELLED
from rummy.game.copies import Copier
from rummy.game.strategy import BaseView, Strategy, label_of
from rummy.rules.definitions import Rules, as_numbers

TRANSCRIPT_FORMAT = 1


class Results(NamedTuple):
    """One entry for each game and seat; ``columns`` has a row for each of the table's COLUMNS."""

    scores: np.ndarray
    payoffs: np.ndarray
    columns: np.ndarray


class Frame(NamedTuple):
    """One moment of a game, with cards or tiles as they are written."""

    caption: str
    seat: int | None
    hands: list[list[str]]
    table: list[list[str]]
    pile: list[str]
    stock_size: int


class BaseTable:
    STATE: ClassVar[np.dtype]
    COLUMNS: ClassVar[tuple[str, ...]]
    ENDINGS: ClassVar[tuple[str, ...]]
    LOW_SCORE_WINS: ClassVar[bool]

    def __init__(self, rules: Rules, strategies: Sequence[Strategy], seed: int) -> None:
        self.rules, self.strategies, self.seed = rules, strategies, seed
        self.states = np.zeros(1, self.STATE)
        self.state = self.states[0]
        self.state["public"]["rules"], self.state["seed"], self.state["answer"] = as_numbers(rules), seed, -1
        self._decisions = [strategy._overridden() for strategy in strategies]
        self.copiers = [Copier(strategy) for strategy in strategies]
        self._copies: dict[int, tuple[int, Strategy]] = {}
        for player, strategy in enumerate(strategies):
            bot = self.state["bots"][player]
            strategy._install(bot)
            for decision in self._decisions[player]:
                bot["pauses"] |= sum(1 << stage for stage in strategy._stages[decision])

    def play(self, games: np.ndarray, starters: np.ndarray) -> Results:
        """Play these game numbers. In each, the strategy at the index ``starter`` sits in seat 0."""
        results = self._room_for(len(games))
        self.state["games_done"] = 0
        self._copies.clear()
        while not self._advance(games, starters, results):
            if (cancelled := CANCELLED.get()) and cancelled.is_set():
                raise KeyboardInterrupt
            self._on_pause()
        return results

    def record(self, game: int) -> tuple[dict[str, Any], Results]:
        """Play one game, and return its deal and events with its results."""
        self.state["logging"] = 1
        results = self.play(np.array([game], np.int64), np.zeros(1, np.int64))
        return self.story(), results

    def first_starter(self, match: int) -> int:
        """Who starts a match's first round."""
        return 0

    def story(self) -> dict[str, Any]:
        """The deal and events of the game being recorded, so far."""
        raise NotImplementedError

    def _room_for(self, games: int) -> Results:
        rows = games * self.rules.players
        return Results(np.empty(rows, np.int64), np.empty(rows), np.empty((len(self.COLUMNS), rows), np.int32))

    def _public_bytes(self) -> bytes:
        kind, start = self.STATE.fields["public"][:2]  # type: ignore[index]
        return self.states.view(np.uint8)[start : start + kind.itemsize].tobytes()

    def _advance(self, games: np.ndarray, starters: np.ndarray, results: Results) -> bool:
        raise NotImplementedError

    def _view(self) -> BaseView:
        raise NotImplementedError

    def _ask(self, strategy: Any, view: Any, decisions: set[str]) -> int:
        raise NotImplementedError

    def _on_pause(self) -> None:
        view = self._view()
        player = int(self.state["players"][view.seat])
        try:
            with self.strategies[player]._rummy_neighbours:
                self.state["answer"] = self._ask(self._copy_for_game(player), view, self._decisions[player])
        except (Exception, SystemExit) as error:
            seated = ", ".join(label_of(self.strategies[each]) for each in self.state["players"][: self.rules.players])
            raise StrategyError(
                f"{label_of(self.strategies[player])} failed in game {self.state['game']} of seed {self.seed}, "
                f"in seat {view.seat}: {reason_for(error)}\n{self._view()}\n"
                f"To watch it up to here, replay game {self.state['game']} of seed {self.seed} "
                f"with the bots [{seated}]."
            ) from error

    def _copy_for_game(self, player: int) -> Strategy:
        """What a strategy remembers lasts one game, so that no game depends on those before it."""
        game = int(self.state["games_done"])
        if player not in self._copies or self._copies[player][0] != game:
            self._copies[player] = game, self.copiers[player].fresh()
        return self._copies[player][1]
