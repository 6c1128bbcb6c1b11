"""``Round``: one round, a move at a time. It runs the engine as plain Python, so it compiles nothing."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from rummy.core.errors import RummyError, quoted
from rummy.core.settings import GAME_NUMBER, SEED, Count
from rummy.game.table import TRANSCRIPT_FORMAT
from rummy.hula.engine import actions, game_loop
from rummy.hula.engine import state as names
from rummy.hula.engine.scoring import settle
from rummy.hula.rounds.view import View
from rummy.hula.text import legality
from rummy.hula.text.legality import Move
from rummy.hula.text.move_parser import Request, in_steps, read_requests, request_for, resolve
from rummy.hula.text.notation import CARDS, pick, read_places, write_hand, write_meld
from rummy.kernel.bits import count, indexes
from rummy.kernel.compiling import Record
from rummy.rules.definitions import HulaRules, as_numbers
from rummy.rules.loading import RulesLike, load_rules

VERBS = ("draw", "take", "meld", "layoff", "discard", "stop", "special", "reshuffle")


class Step(NamedTuple):
    """A move, and what its maker could see before it."""

    view: View
    move: Move


def write_events(state: Record) -> list[dict[str, Any]]:
    events: list[dict[str, Any]] = []
    for what, seat, meld, cards, wilds in state["events"][: state["event_count"]].tolist():
        if what == names.RESTOCKED:
            events[-1]["stock"] += write_hand(cards)
        elif what == names.DID_RESHUFFLE:
            events.append({"do": "reshuffle", "stock": []})
        else:
            event = {"seat": seat, "do": VERBS[what]} | ({"meld": meld} if what == names.DID_LAY_OFF else {})
            if what in (names.DID_MELD, names.DID_LAY_OFF):
                event["cards"] = write_meld(cards, wilds)
            elif cards:
                event["card"] = write_hand(cards)[0]
            events.append(event)
    return events


def write_story(state: Record, rules: HulaRules) -> dict[str, Any]:
    deck = state["first_deck"][: 52 + rules.jokers - rules.players * rules.hand_size].tolist()
    upcard, *stock = (CARDS[index] for index in reversed(deck))
    hands = [write_hand(hand) for hand in state["dealt"][: rules.players].tolist()]
    return {"hands": hands, "upcard": upcard, "stock": stock, "events": write_events(state)}


def hula_rules(rules: RulesLike) -> HulaRules:
    loaded = load_rules(rules)
    if not isinstance(loaded, HulaRules):
        raise RummyError("This is for Hula, and those are rules of Rummikub. For a Rummikub position, use advise.")
    return loaded


class Round:
    """A round of Hula that you drive. It has the deal of the game with this number and ``seed`` in ``simulate``.

    >>> hula = Round("hula", seed=1)
    >>> hula.refusal("stop")
    "A stop needs a sum below 10, and this hand's is 37."
    >>> while not hula.over:
    ...     hula.apply(hula.moves()[0])
    >>> len(hula.payoffs)
    4
    """

    def __init__(self, rules: RulesLike = "hula", seed: int = 1, game: int = 0) -> None:
        self.rules, self._history = hula_rules(rules), list[Step]()
        self._states = np.zeros(1, names.STATE)
        state = self._state
        state["public"]["rules"], state.seed, state.logging = as_numbers(self.rules), SEED.read("seed", seed), 1
        with np.errstate(over="ignore"):  # the random streams wrap round on purpose
            game_loop.begin(state, GAME_NUMBER.read("game", game), 0)
        self._run_on()

    @property
    def over(self) -> bool:
        return bool(self._public.stage == names.OVER)

    @property
    def seat(self) -> int | None:
        """Who is to move, or None once the round is over. A player who could claim a discard is asked."""
        return None if self.over else int(self._public.seat)

    def view(self, seat: int | None = None) -> View:
        """All that a seat can see: by default, the one to move."""
        mover, public = int(self._public.seat), self._states["public"].copy()
        seat = mover if seat is None else Count(0, self.rules.players - 1).read("seat", seat)
        if seat != mover or self.over:
            public["seat"], public["stage"], public["taken"] = seat, names.OVER, 0
            public["hand_sizes"][0, mover] = count(self._hand)
        view = View(self.rules, public.tobytes(), names.VIEW, self._state.seed, self._state.game)
        view._hand = int(self._state.hands[seat])
        return view

    def moves(self) -> list[Move]:
        """The legal moves. A lay-off of several cards is listed only where it reaches a taken card."""
        return legality.legal_moves(self._public, self._hand)

    def apply(self, move: Move | str) -> None:
        """Make a move, or typed ones like ``"draw, meld 7H"``. If one is refused, none is made."""
        if not isinstance(move, Move | str):
            raise RummyError(f"{quoted(move)} is not a move. Give one of moves(), or text like 'discard KD'.")
        self._ask([request_for(move)] if isinstance(move, Move) else read_requests(move))

    def refusal(self, move: Move | str) -> str | None:
        """Why this move is not allowed now, or None if it is."""
        try:
            self.copy().apply(move)
        except RummyError as error:
            return str(error)
        return None

    def copy(self) -> "Round":
        """Keep one to try a line of play, or to undo it."""
        other = object.__new__(type(self))
        other.__dict__ = vars(self) | {"_states": self._states.copy(), "_history": list(self._history)}
        return other

    __copy__ = copy

    @property
    def payoffs(self) -> list[float]:
        """By seat, once the round is over."""
        if not self.over:
            raise RummyError("The round is not over yet. Play it to its end first.")
        settle(self._state)
        return self._state.payoffs[: self.rules.players].tolist()

    @property
    def transcript(self) -> dict[str, Any]:
        """The finished round, as ``simulate`` writes it, for ``replay`` and ``review``."""
        state, payoffs = self._state, self.payoffs
        origin = {"rules": self.rules.to_dict(), "seed": int(state.seed), "game": int(state.game)}
        header = {"format": TRANSCRIPT_FORMAT, **origin, "bots": ["by hand"] * self.rules.players}
        outcome = {"ending": names.ENDINGS[state.ending], "winners": list(indexes(state.winners))}
        scores = {"scores": state.scores[: self.rules.players].tolist(), "payoffs": payoffs}
        return header | write_story(state, self.rules) | outcome | scores

    def __repr__(self) -> str:
        return f"A round of Hula, {'over' if self.over else f'with seat {self.seat} to move'}"

    @property
    def _state(self) -> Record:
        return self._states[0]

    @property
    def _public(self) -> Record:
        return self._states["public"][0]

    @property
    def _hand(self) -> int:
        return int(self._state.hands[self._public.seat])

    @classmethod
    def _seen(cls, view: View) -> "Round":
        """The mover's turn, with nothing that is hidden from them."""
        turn = object.__new__(cls)
        turn.rules, turn._history, turn._states = view.rules, [], np.zeros(1, names.STATE)
        turn._states["public"], turn._state.hands[view.seat], turn._state.logging = view._array, view._hand, 1
        turn._state.seed, turn._state.game = map(int, view._origin.split("/"))
        return turn

    def _deal(self, deck: list[int]) -> None:
        """Begin again with these cards, the first to be dealt last."""
        self._state.deck[: len(deck)] = self._state.first_deck[: len(deck)] = deck
        actions.deal(self._state)
        self._history.clear()

    def _ask(self, requests: Iterable[Request], in_order: bool = True) -> None:
        trial = self.copy()
        for request in requests:
            for part in in_steps(trial._public, request):
                trial._make(resolve(trial._public, trial._hand, part, in_order))
                trial._run_on()
        self._states, self._history = trial._states, trial._history

    def _make(self, move: Move) -> None:
        state, view, hand = self._state, self._public, self._hand
        if reason := legality.why_not(view, hand, move):
            raise RummyError(reason)
        self._history.append(Step(self.view(), Move("take", (legality.top_card(view),)) if move.do == "take" else move))
        if move.do in legality.PLAYS:
            actions.lay(state, names.NEW_MELD if move.meld is None else move.meld, *legality.bits_of(move))
        elif move.do == "discard":
            actions.discard(state, pick(read_places(move.cards), hand, "in the hand"))
        elif move.do == "pass":
            actions.pass_claim(view)
        else:
            {"draw": actions.draw, "take": actions.take, "stop": actions.call_stop, "special": actions.declare}[
                move.do
            ](state)

    def _reshuffle(self) -> None:
        if self._public.stage == names.RESHUFFLING:
            with np.errstate(over="ignore"):
                actions.shuffle_pile(self._state)
            actions.restock(self._state)

    def _run_on(self) -> None:
        """Past all that nobody has a say in."""
        self._reshuffle()
        while self._public.stage == names.CLAIMING and not legality.may_take(self._public, self._hand):
            actions.pass_claim(self._public)

    def _pass_until(self, seat: int, do: str) -> None:
        """Records leave passes out: all who are offered the discard before this seat's move have passed."""
        while self._public.stage == names.CLAIMING and not (do == "take" and self._public.seat == seat):
            self._make(legality.PASS)
