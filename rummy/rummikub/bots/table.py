"""A Rummikub table: the engine with its players."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from rummy.game.player import Player
from rummy.game.table import BaseTable
from rummy.game.view import Observation, yes_or_no
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.bots.view import View, held_back
from rummy.rummikub.engine import columns, conversions, game_loop, state
from rummy.rummikub.solver.solve import workspace
from rummy.rummikub.text import notation
from rummy.rummikub.text.legality import check_play
from rummy.rummikub.text.transcript import Recorder


class Table(BaseTable):
    rules: RummikubRules
    STATE, ROW, VIEW = state.STATE, columns.ROW, View
    _recorder: Recorder | None = None

    def __init__(self, rules: RummikubRules, players: Sequence[Player], seed: int) -> None:
        super().__init__(rules, players, seed)
        for player, bot in zip(players, self.state["bots"], strict=False):
            player.link(bot, rules, {})

    def record(self, game: int) -> np.ndarray:
        self._recorder = Recorder(self.state, self.rules)
        return super().record(game)

    def story(self) -> dict[str, Any]:
        assert self._recorder
        return self._recorder.story

    def advance(self, games: np.ndarray, starters: np.ndarray, rows: np.ndarray) -> bool:
        while True:
            self.state["last_move"] = state.NO_ANSWER
            finished = game_loop.play_games(self.states, workspace(), games, starters, rows)
            if self._recorder is None or self.state["last_move"] == state.NO_ANSWER:
                return finished
            self._recorder.note()
            if finished:
                return True

    def observe(self) -> Observation:
        public = self.public_copy()
        rack = conversions.places_in(self.state["racks"][public["seat"].item()])
        return Observation(self.rules, public, rack, self.seed, self.states["game"].item())

    def ask(self, player: int, seen: Observation) -> int:
        strategy, decisions, view = self.strategy_for_game(player), self.players[player].decisions, View(seen)
        if seen.stage == state.HOLDING:
            held = held_back("hold_back()", strategy.hold_back(view), seen.hand)
            self.state["held"] = conversions.as_heap(held)
            return 0
        choice = int(self.state["suggestion"])
        seen.suggestions["should_open"] = True
        if "should_open" in decisions and choice == state.PLAY and not view.opened:
            choice = state.PLAY if yes_or_no("should_open", strategy.should_open(view)) else state.DRAW
        if "play" not in decisions or choice == state.TIME_OUT:
            return choice
        parents = conversions.melds_on(self.state["move"])
        seen.suggestions["play"] = functools.partial(notation.write_table, parents) if choice == state.PLAY else None
        proposed = strategy.play(view)
        if proposed is None:
            return state.DRAW
        move = notation.read_table(self.rules, proposed)
        check_play(self.rules, seen.hand, view.opened, conversions.melds_on(self.state["public"]["table"]), move)
        conversions.set_board(self.state["move"], move)
        return state.PLAY
