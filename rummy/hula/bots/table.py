"""A Hula table: the engine with its players, as the rest of the package uses it."""

from collections.abc import Mapping
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import numpy as np

from rummy.core.errors import RummyError, quoted
from rummy.core.notation import Typed
from rummy.game.strategy import yes_or_no
from rummy.game.table import BaseTable, Results
from rummy.hula.bots import policies
from rummy.hula.bots.decisions import ask_for_plays
from rummy.hula.bots.strategies import HulaStrategy
from rummy.hula.engine import game_loop, state
from rummy.hula.engine.planner import goes_out
from rummy.hula.engine.scoring import FAILED_CALLER, REGISTERED, UNREGISTERED, penalty
from rummy.hula.master.policy import answer_with, think
from rummy.hula.rounds.round_state import Round, write_events, write_story
from rummy.hula.rounds.view import View
from rummy.hula.text.notation import pick, read_places, write_hand
from rummy.kernel.compiling import Record
from rummy.kernel.linking import address_of
from rummy.rules.definitions import HulaRules, as_numbers

if TYPE_CHECKING:
    from rummy.hula.master.search import Search


class Table(BaseTable):
    rules: HulaRules
    STATE, COLUMNS, ENDINGS, LOW_SCORE_WINS = state.STATE, game_loop.COLUMNS, state.ENDINGS, True

    def story(self) -> dict[str, Any]:
        return write_story(self.state, self.rules)

    def go_on(self, played: Round, until: int) -> list[dict[str, Any]]:
        """The events with which the bots would go on with this round, up to the next move of the seat ``until``."""
        for name in "game", "chance", "public", "hands", "deck", "players":
            self.state[name] = played._state[name]
        self.state["bots"]["luck"], self.state["bots"]["pauses"][until] = played._state["bots"]["luck"], -1
        self.state["logging"], self.state["event_count"], self.state["games_done"] = 1, 0, 0
        self.state["bots"]["intent"] = 0
        games, results = np.zeros(1, np.int64), self._room_for(1)
        while not self._advance(games, games, results) and self.state["public"]["seat"] != until:
            self._on_pause()
        return list(takewhile(lambda event: event.get("seat") != until, write_events(self.state)))

    def link(self) -> None:
        """Give the engine the addresses of its parts. They are compiled here, and not when a table is only checked."""
        self.minds = {each._network: each._network.mind(self.rules) for each in self.strategies if each._network}
        self._searches: dict[object, Search] = {}
        for bot, strategy in zip(self.state["bots"], self.strategies, strict=False):
            if strategy._network:
                bot["think"], bot["mind"] = think.address, address_of(self.minds[strategy._network])
        self.state["engine"] = game_loop.play_on.address

    def _advance(self, games: np.ndarray, starters: np.ndarray, results: Results) -> bool:
        if not self.state["engine"]:
            self.link()
        return game_loop.play_games(self.states, games, starters, *results)

    def _view(self) -> View:
        view = View(self.rules, self._public_bytes(), state.VIEW, self.seed, self.state["game"])
        view._hand = int(self.state["hands"][view.seat])
        view._playable = int(self.state["playable"]) if view._field("stage") == state.PLAYING else 0
        return view

    def _search(self, strategy: HulaStrategy, view: View, bot: Record) -> "Search":
        from rummy.hula.master.search import Search

        if strategy._network not in self._searches:
            self._searches[strategy._network] = Search(self.rules, strategy._network)
        search = self._searches[strategy._network]
        search.play_on_as(bot)
        search.known["public"], search.known["hands"] = view._array[0], 0
        search.known["hands"][view.seat] = view._hand
        return search

    def _best_move(self, strategy: HulaStrategy, view: View, bot: Record, mind: Record, **options: float) -> int:
        seed = bot["luck"] ^ view._field("turns") * 16 + view._field("stage")
        return self._search(strategy, view, bot).best(mind, int(bot["effort"]), int(seed), **options)

    def _searched(self, strategy: HulaStrategy, view: View, bot: Record) -> int:
        """The master has just valued its moves."""
        mind = self.minds[strategy._network][0]
        best = self._best_move(strategy, view, bot, mind)
        return int(answer_with(mind, view._array[0], mind["moves"][best], bot["intent"]))

    def _ask(self, strategy: HulaStrategy, view: View, decisions: set[str]) -> int:
        stage, answer = view._field("stage"), int(self.state["suggestion"])
        bot = self.state["bots"][self.state["players"][view.seat]]
        if bot["effort"] and bot["think"]:
            answer = self._searched(strategy, view, bot) if bot["thought"] else answer
        elif bot["effort"] and stage not in (state.DECLARING, state.SEVENS_DRAWN):
            if stage != state.STOPPING or (bot["stop"] == policies.JUDGED and view.hand_sum <= bot["stop_at"]):
                from rummy.hula.bots.expert_search import expert_answer

                answer = expert_answer(view, answer, bot)
        asked = [decision for decision in decisions if stage in strategy._stages[decision]]
        if not asked:
            return answer
        if stage == state.PLAYING:
            if answer & state.AS_INTENDED:
                answer |= int(bot["intent"]["left"]) & view._playable
            answer = _ask_what_to_hold(strategy, view, asked, answer)
            return ask_for_plays(strategy, view, self.state, answer) if "next_play" in asked else answer
        if stage == state.DISCARDING:
            view._suggestions["discard"] = write_hand(answer)[0]
            card = strategy.discard(view)
            places = read_places(card) if isinstance(card, str) else []
            if len(places) != 1:
                raise RummyError(f"discard() must return one card of view.hand, not {quoted(card)}.")
            return answer if card == view._suggestions["discard"] else pick(places, view._hand, "in the hand")
        view._suggestions[asked[0]] = bool(answer)
        return yes_or_no(asked[0], getattr(strategy, asked[0])(view))


def _ask_what_to_hold(strategy: HulaStrategy, view: View, asked: list[str], held: int) -> int:
    if "should_register" in asked and not (
        view.registered or view._field("taken") or goes_out(view._hand, view._playable)
    ):
        parents = view._suggestions["should_register"] = view._playable & ~held != 0
        registers = yes_or_no("should_register", strategy.should_register(view))
        if registers != parents:
            held = 0 if registers else view._playable
        if not registers:
            return held
    if "hold_back" not in asked:
        return held
    view._suggestions["hold_back"] = write_hand(held & view._hand)
    cards: Typed = strategy.hold_back(view)
    if cards == write_hand(held & view._hand):
        return held
    return pick(read_places(cards if isinstance(cards, str) else list(cards)), view._hand, "in the hand")


def _possible_callers(rules: HulaRules, games: dict[str, np.ndarray]) -> np.ndarray:
    """The seats whose failed stop would have led to just these scores. Who called was not stored."""
    sums, scores, sevens = games["hand_sum"], games["score"], games["sevens_left"]
    record, factors = np.array([as_numbers(rules)], state.RULES)[0], np.zeros((5, 3, 2), np.int64)
    if rules.failed_stop_others == "hand":
        for held in np.ndindex(factors.shape):
            factors[held] = penalty(record, held[0], held[1], bool(held[2]))
    unusual = scores != sums * factors[sevens, games["jokers_left"], np.sign(games["opened_turn"])]
    possible = (games["ending"] == state.FAILED_STOP) & (games["won"] == 0) & (sums < rules.stop_below)
    possible &= scores == sums.sum(axis=1, keepdims=True) * np.where(sevens, rules.seven_multiplier, 1)
    possible &= unusual.sum(axis=1, keepdims=True) == unusual
    if rules.thank_you != "anyone":  # nobody loses a turn, so the count of turns says whose the last was
        possible &= (games["turns"] - 1) % rules.players == np.arange(rules.players)
    return possible


def recover(rules: HulaRules, columns: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """``payoff`` and ``place``, both as floats, for a run stored before there were stakes.

    The rows are whole games in seat order, with ``ending`` as a number and ``opened_turn`` 0 for never. The losers'
    places are NaN after a failed stop that either of two seats could have called.
    """
    needed = "score", "won", "ending", "turns", "opened_turn", "hand_sum", "sevens_left", "jokers_left"
    games = {name: np.asarray(columns[name], np.int64).reshape(-1, rules.players) for name in needed}
    scores, lost, callers = games["score"], games["won"] == 0, _possible_callers(rules, games)
    payoffs = (scores.sum(axis=1, keepdims=True) - rules.players * scores) / (rules.players - 1)
    groups = np.where(games["opened_turn"], REGISTERED, UNREGISTERED)
    standings = np.where(callers, FAILED_CALLER, (groups + games["hand_sum"]) * lost)
    places = 1.0 + (standings[:, None, :] < standings[:, :, None]).sum(axis=2)
    places[lost & (games["ending"] == state.FAILED_STOP) & (callers.sum(axis=1, keepdims=True) != 1)] = np.nan
    return {"payoff": payoffs.ravel(), "place": places.ravel()}
