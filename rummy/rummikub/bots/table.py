"""A Rummikub table: the engine with its players, as the rest of the package uses it."""

import random
from collections import Counter
from typing import Any

import numpy as np

from rummy.core.errors import RummyError
from rummy.game.strategy import yes_or_no
from rummy.game.table import BaseTable, Results
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.bots.strategies import RummikubStrategy
from rummy.rummikub.bots.view import View
from rummy.rummikub.engine import game_loop, state
from rummy.rummikub.solver.solve import workspace
from rummy.rummikub.text import notation
from rummy.rummikub.text.legality import check_play
from rummy.rummikub.text.transcript import Recorder


class Table(BaseTable):
    rules: RummikubRules
    STATE, COLUMNS, ENDINGS, LOW_SCORE_WINS = state.STATE, game_loop.COLUMNS, state.ENDINGS, False
    _recorder: Recorder | None = None

    def record(self, game: int) -> tuple[dict[str, Any], Results]:
        self._recorder = Recorder(self.state, self.rules)
        return super().record(game)

    def first_starter(self, match: int) -> int:
        """Whoever draws the highest tile. On a tie for that, or a joker, all draw again."""
        chance = random.Random(f"{self.seed}/{match}")
        numbers = [*range(1, 14)] * 4 * self.rules.copies + [0] * self.rules.jokers
        while True:
            drawn = chance.sample(numbers, self.rules.players)
            if 0 not in drawn and drawn.count(max(drawn)) == 1:
                return drawn.index(max(drawn))

    def story(self) -> dict[str, Any]:
        assert self._recorder
        return self._recorder.story

    def _advance(self, games: np.ndarray, starters: np.ndarray, results: Results) -> bool:
        while True:
            self.state["last_move"] = state.NO_ANSWER
            finished = game_loop.play_games(self.states, workspace(), games, starters, *results)
            if self._recorder is None or self.state["last_move"] == state.NO_ANSWER:
                return finished
            self._recorder.note()
            if finished:
                return True

    def _view(self) -> View:
        view = View(self.rules, self._public_bytes(), state.VIEW, self.seed, self.state["game"])
        view._rack = notation.places_in(self.state["racks"][view.seat])
        return view

    def _ask(self, strategy: RummikubStrategy, view: View, decisions: set[str]) -> int:
        if view._field("stage") == state.HOLDING:
            tiles = strategy.hold_back(view)
            held = Counter(notation.read_places(tiles if isinstance(tiles, str) else list(tiles)))
            if held - view._rack:
                raise RummyError(f"hold_back() names {notation.listed(held - view._rack)}, which is not on the rack.")
            self.state["held"] = notation.as_heap(held)
            return 0
        choice = int(self.state["suggestion"])
        view._suggestions["should_open"] = True
        if "should_open" in decisions and choice == state.PLAY and not view.opened:
            choice = state.PLAY if yes_or_no("should_open", strategy.should_open(view)) else state.DRAW
        if "play" not in decisions or choice == state.TIME_OUT:
            return choice
        parents = notation.melds_on(self.state["move"])
        view._suggestions["play"] = notation.write_table(parents) if choice == state.PLAY else None
        proposed = strategy.play(view)
        if proposed is None:
            return state.DRAW
        move = notation.read_table(proposed)
        check_play(self.rules, view._rack, view.opened, notation.melds_on(self.state["public"]["table"]), move)
        notation.set_board(self.state["move"], move)
        return state.PLAY
