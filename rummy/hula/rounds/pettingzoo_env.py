"""The PettingZoo environment. A play is made by picking its cards and then its place, so that the actions stay few."""

import secrets
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from rummy.core.errors import RummyError
from rummy.core.settings import SEED, Choice, Count
from rummy.hula.engine import state as names
from rummy.hula.rounds.round import Round, state_of
from rummy.hula.text.legality import PLAYS, Move, has_drawn
from rummy.hula.text.notation import CARDS, write_hand
from rummy.rules.definitions import HulaRules

_NATURALS = [card for card in CARDS.values() if not card.is_joker]
_HELD, _PLAYED = [*_NATURALS, "JK"], [*_NATURALS, *(f"JK={card}" for card in _NATURALS)]
_COLUMN = {card: place for cards in (_HELD, _PLAYED) for place, card in enumerate(cards)}
ACTIONS = (
    *("draw", "take", "pass", "stop", "special"),
    *(f"discard {card}" for card in _HELD),
    *(f"pick {card}" for card in _PLAYED),
    *("meld", *(f"lay off on {number}" for number in range(names.MAX_MELDS))),
)
_NUMBERS = {name: number for number, name in enumerate(ACTIONS)}
# Fresh seeds stay far below those that the masters trained on, and are exact as JSON numbers.
_FRESH_SEEDS = 2**53


def _counts(rows: list[Any], width: int, height: int | None = None) -> np.ndarray:
    counts = np.zeros((height or len(rows), width), np.int8)
    for row, cards in enumerate(rows):
        for card in cards:
            counts[row, _COLUMN[card]] += 1
    return counts.ravel()


class HulaEnv(AECEnv):
    metadata: ClassVar[dict[str, Any]] = {
        "name": "hula_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }
    action_names = ACTIONS

    def __init__(self, rules: HulaRules, render_mode: str | None) -> None:
        super().__init__()
        modes = Choice(tuple(self.metadata["render_modes"]))
        self.render_mode = None if render_mode is None else modes.read("render_mode", render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(rules.players)]
        self.round, self._picked = Round(rules), set[str]()
        self.deal_seed: int | None = None
        self.game = -1
        ends = np.cumsum([len(part) for part in self._parts(0).values()]).tolist()
        self.layout = {name: slice(*span) for name, *span in zip(self._parts(0), [0, *ends], ends, strict=False)}
        self.action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 127, (ends[-1],), np.int8),
                action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self.deal_seed, self.game = SEED.read("seed", seed), -1
        elif self.deal_seed is None:  # not in __init__, or copies sent to workers would share it
            self.deal_seed = secrets.randbelow(_FRESH_SEEDS)
        self.game += 1
        self.round, self.agents = Round(self.round.rules, self.deal_seed, self.game), list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._begin_move()

    def _begin_move(self) -> None:
        self._picked, self._moves = set(), self.round.moves()
        self.agent_selection = self.possible_agents[self.round.seat or 0]

    def _choices(self) -> dict[int, Move | str]:
        """Return, for each legal action, the move that it makes or the card that it picks."""
        found: dict[str, Move | str] = {}
        for move in self._moves:
            if move.do not in PLAYS:
                if not self._picked:
                    found[str(move) if move.do == "discard" else move.do] = move
            elif self._picked == set(move.cards):
                found["meld" if move.meld is None else f"lay off on {move.meld}"] = move
            elif self._picked <= set(move.cards):
                found |= {f"pick {card}": card for card in move.cards if card not in self._picked}
        return {_NUMBERS[name]: choice for name, choice in found.items()}

    def _parts(self, seat: int) -> dict[str, np.ndarray]:
        """Return the parts of a seat's observation. Lists by seat begin with the observer."""
        view, in_turn = self.round.view(seat), seat == self.round.seat

        def turned(values: list[Any]) -> list[Any]:
            return values[seat:] + values[:seat]

        public = state_of(self.round).observe(seat).public
        stage = [in_turn, public.stage == names.CLAIMING, has_drawn(public)]
        return {
            "hand": _counts([view.hand], len(_HELD)),
            "picked": _counts([self._picked if in_turn else ()], len(_PLAYED)),
            "must_play": _counts([write_hand(int(public.taken))], len(_HELD)),
            "top_discard": _counts([view.discards[-1:]], len(_HELD)),
            "discards": _counts([view.discards], len(_HELD)),
            "table": _counts(view.table, len(_PLAYED), names.MAX_MELDS),
            "thrown": _counts(turned(view.thrown), len(_HELD)),
            "taken": _counts(turned(view.taken), len(_HELD)),
            "hand_sizes": np.array(turned(view.hand_sizes), np.int8),
            "registered": np.array(turned(view.registered_seats), np.int8),
            "stage": np.array(stage, np.int8),
            "counts": np.array([seat, min(view.turn, 127), view.stock_size, public.reshuffled], np.int8),
        }

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        seat, mask = self.possible_agents.index(agent), np.zeros(len(ACTIONS), np.int8)
        if seat == self.round.seat:
            mask[list(self._choices())] = 1
        return {"observation": np.concatenate(list(self._parts(seat).values())), "action_mask": mask}

    def step(self, action: Any) -> None:
        if self.round.over:
            self._was_dead_step(action)
            return
        choices, number = self._choices(), Count(0, len(ACTIONS) - 1).read("action", action)
        if number not in choices:
            legal = ", ".join(f"{each} ({ACTIONS[each]})" for each in sorted(choices))
            raise RummyError(f"Action {number} ({ACTIONS[number]}) is not allowed now. The mask allows {legal}.")
        if isinstance(choice := choices[number], Move):
            self.round.apply(choice)
            self._begin_move()
        else:
            self._picked.add(choice)
        if self.round.over:
            self.rewards = dict(zip(self.agents, self.round.payoffs, strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """Print or return what the seat in turn can see."""
        if self.render_mode == "human":
            print(self.round.view(), end="\n\n")
        return repr(self.round.view()) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
