"""One round, a move at a time. It runs the engine as plain Python, so it compiles nothing."""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from rummy.core.errors import RummyError, quoted
from rummy.core.language import say
from rummy.game.interface import TRANSCRIPT_FORMAT, Outcome
from rummy.hula.engine import actions, game_loop
from rummy.hula.engine import state as names
from rummy.hula.engine.scoring import settle
from rummy.hula.rounds.view import HulaObservation, View
from rummy.hula.text import legality
from rummy.hula.text.legality import Move
from rummy.hula.text.move_parser import Ambiguous, in_steps, read_requests, request_for, resolve, words
from rummy.hula.text.notation import CARDS, pick, read_places, write_hand, write_meld
from rummy.hula.text.readings import Reading, Request
from rummy.kernel.bits import count, indexes
from rummy.kernel.compiling import Record
from rummy.rules.definitions import HulaRules, as_numbers
from rummy.rules.loading import RulesLike, load_rules

VERBS = ("draw", "take", "meld", "layoff", "discard", "stop", "special", "reshuffle")
_ACTIONS = {"draw": actions.draw, "take": actions.take, "stop": actions.call_stop, "special": actions.declare}


class Step(NamedTuple):
    """A move, and what its player could see before making it."""

    seen: HulaObservation
    move: Move


def _told(steps: Sequence[Step]) -> str:
    return ", ".join(words(move, View(seen).table) for seen, move in steps if move != legality.PASS)


def write_events(state: Record) -> list[dict[str, Any]]:
    events: list[dict[str, Any]] = []
    for what, seat, meld, cards, wilds in state["events"][: state["event_count"]].tolist():
        if what == names.RESTOCKED:
            events[-1]["stock"] += write_hand(cards)
        elif what == names.DID_RESHUFFLE:
            events.append({"do": "reshuffle", "stock": []})
        else:
            event = {"seat": seat, "do": VERBS[what]}
            if what == names.DID_LAY_OFF:
                event["meld"] = meld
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


class RoundState:
    """The engine's record of one round, and the ``history`` of its moves. Each move is checked before it is made."""

    def __init__(self, rules: HulaRules, seed: int = 1, game: int = 0) -> None:
        self._blank(rules, seed)
        with np.errstate(over="ignore"):  # the random streams wrap round on purpose
            game_loop.begin(self.record, game, 0)
        self.advance()

    def _blank(self, rules: HulaRules, seed: int) -> None:
        self.rules, self.history = rules, list[Step]()
        self.array = np.zeros(1, names.STATE)
        self.record["public"]["rules"], self.record.seed, self.record.logging = as_numbers(rules), seed, 1

    @classmethod
    def seen_by(cls, seen: HulaObservation) -> "RoundState":
        """Return a round that holds only what the observation shows, for trying out the mover's turn."""
        turn = object.__new__(cls)
        turn._blank(seen.rules, seen.seed)
        turn.array["public"], turn.record.hands[seen.seat], turn.record.game = seen.array, seen.hand, seen.game
        return turn

    @property
    def record(self) -> Record:
        return self.array[0]

    @property
    def public(self) -> Record:
        return self.array["public"][0]

    @property
    def hand(self) -> int:
        """The hand of the seat in turn."""
        return int(self.record.hands[self.public.seat])

    @property
    def over(self) -> bool:
        return bool(self.public.stage == names.OVER)

    @property
    def seat(self) -> int | None:
        return None if self.over else int(self.public.seat)

    def observe(self, seat: int | None = None) -> HulaObservation:
        """Return all that a seat can see: by default, the one to move."""
        mover, public = int(self.public.seat), self.array["public"].copy()
        seat = mover if seat is None else seat
        if seat != mover or self.over:
            public["seat"], public["stage"], public["taken"] = seat, names.OVER, 0
            public["hand_sizes"][0, mover] = count(self.hand)
        public.flags.writeable = False
        record = self.record
        return HulaObservation(self.rules, public, int(record.hands[seat]), int(record.seed), int(record.game))

    def view(self, seat: int | None = None) -> View:
        return View(self.observe(seat))

    def moves(self) -> list[Move]:
        return legality.legal_moves(self.public, self.hand)

    def copy(self) -> Self:
        other = copy.copy(self)
        other.array, other.history = self.array.copy(), list(self.history)
        return other

    def outcome(self) -> Outcome:
        """Settle a round that is over, and return how it ended."""
        if not self.over:
            raise RummyError("The round is not over yet. Play it to its end first.")
        record, seats = self.record, self.rules.players
        settle(record)
        scores, payoffs = record.scores[:seats].tolist(), record.payoffs[:seats].tolist()
        return Outcome(names.ENDINGS[record.ending], list(indexes(record.winners)), scores, payoffs)

    @property
    def transcript(self) -> dict[str, Any]:
        return {
            "format": TRANSCRIPT_FORMAT,
            "rules": self.rules.to_dict(),
            "seed": int(self.record.seed),
            "game": int(self.record.game),
            "bots": ["by hand"] * self.rules.players,
            **write_story(self.record, self.rules),
            **self.outcome()._asdict(),
        }

    def deal(self, deck: list[int]) -> None:
        """Start again from this deck, which is dealt from its end."""
        self.record.deck[: len(deck)] = self.record.first_deck[: len(deck)] = deck
        actions.deal(self.record)
        self.history.clear()

    def apply(self, move: Move | str) -> None:
        """Make a move, or typed ones."""
        if not isinstance(move, Move | str):
            raise RummyError(f"{quoted(move)} is not a move. Give one of moves(), or text like 'discard KD'.")
        self.request([request_for(move)] if isinstance(move, Move) else read_requests(move))

    def request(self, requests: Iterable[Request], in_order: bool = True) -> None:
        """Make the moves that were asked for or, if one is refused, none. ``in_order`` is as for ``resolve``."""
        trial = self.copy()
        for request in requests:
            if request.do == "either":
                seat = int(trial.public.seat)
                trial.choose(request.readings, lambda each, turn: each.request_turn(turn, in_order), seat)
            elif request.do == "out":
                if not trial.over or trial.hand:
                    raise RummyError(say("That player is not out: cards are left. Is a play missing?"))
            else:
                for part in in_steps(trial.public, request):
                    trial.make(resolve(trial.public, trial.hand, part, in_order))
                    trial.advance()
        self.array, self.history = trial.array, trial.history

    def request_turn(self, requests: Sequence[Request], in_order: bool = True) -> None:
        """Make moves of one turn, up to the first that is refused."""
        for place, request in enumerate(requests):
            if place and requests[place - 1].do == "discard" and request.do != "out":
                raise RummyError(say("A turn ends with its discard. Put the moves in the order they were made."))
            try:
                self.request([self.prepared(request, requests[place + 1 :])], in_order)
            except RummyError as error:
                if request.do != "take":
                    raise
                advice = say("This was read as a thank-you. For a card from the stock, write 'draw'.")
                raise RummyError(f"{error} {advice}") from None

    def prepared(self, request: Request, later: Sequence[Request]) -> Request:
        """Get ready for a move that the ``later`` ones follow, and return it. Known hands need nothing."""
        return request

    def choose(self, readings: Sequence[Reading], play: Callable[[Self, Sequence[Request]], None], seat: int) -> None:
        """Play the one reading that is legal. Readings are the same if they leave the ``seat`` the same view."""
        legal: dict[str, Self] = {}
        refusals = []
        for number, reading in enumerate(readings):
            if legal and reading.oddities > readings[number - 1].oddities:
                break
            trial = self.copy()
            try:
                play(trial, reading.requests)
                legal.setdefault(repr(trial.view(seat)), trial)
            except Ambiguous:
                raise
            except RummyError as error:
                refusals.append((len(trial.history), error))
        if not legal:
            raise max(refusals, key=lambda refusal: refusal[0])[1]  # that of the reading which got furthest
        chosen, *others = legal.values()
        if others:
            first, second = (_told(each.history[len(self.history) :]) for each in (chosen, others[0]))
            raise RummyError(
                say("That may mean '{first}' or '{second}'. Write one of these.", first=first, second=second)
            )
        self.array, self.history = chosen.array, chosen.history

    def make(self, move: Move) -> None:
        """Make exactly this move, and nothing that follows from it."""
        record, view, hand = self.record, self.public, self.hand
        if reason := legality.why_not(view, hand, move):
            raise RummyError(reason)
        named = Move("take", (legality.top_card(view),)) if move.do == "take" else move
        self.history.append(Step(self.observe(), named))
        if move.do in legality.PLAYS:
            actions.lay(record, names.NEW_MELD if move.meld is None else move.meld, *legality.bits_of(move))
        elif move.do == "discard":
            actions.discard(record, pick(read_places(move.cards), hand, "in the hand"))
        elif move.do == "pass":
            actions.pass_claim(view)
        else:
            _ACTIONS[move.do](record)

    def reshuffle_if_due(self) -> None:
        if self.public.stage == names.RESHUFFLING:
            with np.errstate(over="ignore"):
                actions.shuffle_pile(self.record)
            actions.restock(self.record)

    def advance(self) -> None:
        """Skip the steps that need no decision: a reshuffle, and players who cannot claim the discard."""
        self.reshuffle_if_due()
        while self.public.stage == names.CLAIMING and not legality.may_take(self.public, self.hand):
            actions.pass_claim(self.public)

    def pass_until(self, seat: int, do: str) -> None:
        """Make everyone pass who is offered the discard before this seat's move. Transcripts leave passes out."""
        while self.public.stage == names.CLAIMING and not (do == "take" and self.public.seat == seat):
            self.make(legality.PASS)
