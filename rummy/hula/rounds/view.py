"""What a Python strategy is shown."""

from collections import namedtuple
from functools import cached_property

import numpy as np

from rummy.game.view import BaseView, Observation
from rummy.hula.engine.moves import top_discard
from rummy.hula.engine.planner import find_plan, goes_out
from rummy.hula.engine.scoring import hand_sum
from rummy.hula.engine.state import CLAIMING, PLAN
from rummy.hula.text.legality import Move, has_drawn, legal_plays, may_take
from rummy.hula.text.notation import CARDS, Card, write_hand, write_meld
from rummy.rules.definitions import HulaRules

# The engine's record of the rules as Python numbers. Reading a NumPy record's attributes is many times slower.
_RuleNumbers = namedtuple("_RuleNumbers", list(HulaRules.settings()))  # type: ignore[misc]


class HulaObservation(Observation):
    """Its ``hand`` is a bitboard."""

    rules: HulaRules
    hand: int

    @cached_property
    def playable(self) -> int:
        """After the draw, the cards that the best plan would lay down."""
        view = self.public
        return int(find_plan(view, np.zeros(1, PLAN)[0], self.hand, view.taken)) if has_drawn(view) else 0


class View(BaseView):
    """All that your seat can see of a Hula round. ``print(view)`` shows it.

    >>> view = rummy.hula.Round().view(0)
    >>> view.hand_sizes, view.stock_size
    ([7, 7, 7, 7], 23)
    """

    rules: HulaRules
    _seen: HulaObservation

    @cached_property
    def hand(self) -> list[Card]:
        return write_hand(self._seen.hand)

    @property
    def hand_sum(self) -> int:
        return hand_sum(_RuleNumbers(*self._seen.field("rules")), self._seen.hand)

    @property
    def playable(self) -> list[Card]:
        """After the draw: the cards that the best plan would lay down."""
        return write_hand(self._seen.playable)

    @cached_property
    def plays(self) -> list[Move]:
        """After the draw: each meld and lay-off that you may make next, with every name for a joker."""
        return legal_plays(self._seen.public, self._seen.hand)

    @property
    def out_by_taking(self) -> bool:
        """Before the draw: whether you may take the top discard, and could then go out."""
        view, plan = self._seen.public, np.zeros(1, PLAN)[0]
        if not may_take(view, self._seen.hand):
            return False
        hand = self._seen.hand | top_discard(view)
        return bool(goes_out(hand, find_plan(view, plan, hand, top_discard(view))))

    @property
    def turn(self) -> int:
        """Your own turn, from 1."""
        return super().turn + (self._seen.stage == CLAIMING)

    @property
    def registered(self) -> bool:
        return self.registered_seats[self.seat]

    @property
    def registered_seats(self) -> list[bool]:
        return [turn > 0 for turn in self._seen.by_seat("opened_turn")]

    @property
    def hand_sizes(self) -> list[int]:
        """By seat."""
        return [
            len(self.hand) if seat == self.seat else size for seat, size in enumerate(self._seen.by_seat("hand_sizes"))
        ]

    @property
    def table(self) -> list[list[Card]]:
        return [
            write_meld(naturals, wilds)
            for naturals, wilds, *_ in self._seen.field("melds")[: self._seen.field("meld_count")]
        ]

    @cached_property
    def wanted(self) -> list[Card]:
        """The cards that some meld on the table has room for."""
        return write_hand(self._seen.field("wanted"))

    @cached_property
    def discards(self) -> list[Card]:
        """The pile, with its top card last."""
        return [CARDS[index] for index in self._seen.field("pile")[: self._seen.field("pile_size")]]

    @property
    def top_discard(self) -> Card | None:
        return self.discards[-1] if self.discards else None

    @property
    def thrown(self) -> list[list[Card]]:
        """What each seat has discarded."""
        return [write_hand(cards) for cards in self._seen.by_seat("thrown")]

    @property
    def taken(self) -> list[list[Card]]:
        """What each seat has taken from the pile."""
        return [write_hand(cards) for cards in self._seen.by_seat("picked")]

    @property
    def stock_size(self) -> int:
        return self._seen.field("stock_size")

    def __repr__(self) -> str:
        return (
            f"Seat {self.seat}, own turn {self.turn}, {'registered' if self.registered else 'not registered'}\n"
            f"Hand: {' '.join(self.hand)}\nTable: {' | '.join(map(' '.join, self.table)) or 'empty'}\n"
            f"Discards: {' '.join(self.discards) or 'none'}\nHand sizes: {self.hand_sizes}; stock: {self.stock_size}"
        )
