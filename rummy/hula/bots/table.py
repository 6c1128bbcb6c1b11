"""A Hula table: the engine with its players."""

from itertools import takewhile
from typing import Any

import numpy as np

from rummy.game.strategy import Search
from rummy.game.table import BaseTable
from rummy.hula.bots.decisions import ask_strategy
from rummy.hula.engine import columns, game_loop, state
from rummy.hula.rounds.round_state import RoundState, write_events, write_story
from rummy.hula.rounds.view import HulaObservation, View
from rummy.rules.definitions import HulaRules


class Table(BaseTable):
    """Once it is linked, ``searches`` has each player's search or None, and ``buffers`` the learned players' memory."""

    rules: HulaRules
    STATE, ROW, VIEW = state.STATE, columns.ROW, View
    searches: list[Search | None] | None = None

    def link(self) -> None:
        """Give the engine the addresses of its parts. They are compiled here, and not when a table is only checked."""
        self.buffers: dict[Any, Any] = {}
        self._bots = list(self.state["bots"])
        self.searches = [each.link(self._bots[n], self.rules, self.buffers) for n, each in enumerate(self.players)]
        self.state["engine"] = game_loop.play_on.address

    def story(self) -> dict[str, Any]:
        return write_story(self.state, self.rules)

    def advance(self, games: np.ndarray, starters: np.ndarray, rows: np.ndarray) -> bool:
        if self.searches is None:
            self.link()
        return game_loop.play_games(self.states, games, starters, rows)

    def observe(self) -> HulaObservation:
        public, states = self.public_copy(), self.states
        hand = states["hands"].item(public["seat"].item())
        seen = HulaObservation(self.rules, public, hand, self.seed, states["game"].item())
        seen.playable = states["playable"].item() if seen.stage == state.PLAYING else 0
        return seen

    def ask(self, player: int, seen: HulaObservation) -> int:
        answer, seated = self.states["suggestion"].item(), self.players[player]
        if self.searches and (search := self.searches[player]):
            answer = search(seen, self._bots[player], answer)
        asked = [decision for decision in seated.decisions if seen.stage in seated.stages[decision]]
        if not asked:
            return answer
        return ask_strategy(self.strategy_for_game(player), asked, seen, self.state, self._bots[player], answer)

    def go_on(self, played: RoundState, until: int) -> list[dict[str, Any]]:
        """Return the events with which the bots would go on with this round, up to the next move of seat ``until``."""
        for name in "game", "chance", "public", "hands", "deck", "players":
            self.state[name] = played.record[name]
        self.state["bots"]["luck"], self.state["bots"]["pauses"][until] = played.record["bots"]["luck"], -1
        self.state["logging"], self.state["event_count"], self.state["games_done"] = 1, 0, 0
        self.state["bots"]["intent"] = 0
        games, rows = np.zeros(1, np.int64), np.empty(self.rules.players, self.ROW)
        while not self.advance(games, games, rows) and self.state["public"]["seat"] != until:
            self.answer()
        return list(takewhile(lambda event: event.get("seat") != until, write_events(self.state)))
