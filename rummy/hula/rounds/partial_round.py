"""A round in which only one hand is known. The others hold placeholders, swapped for the cards that they show."""

from collections.abc import Sequence

from rummy.core.errors import RummyError
from rummy.core.notation import JOKER
from rummy.hula.engine import actions
from rummy.hula.engine.scoring import face_sum, hand_sum
from rummy.hula.engine.state import JOKERS, SEVENS
from rummy.hula.rounds.round_state import RoundState
from rummy.hula.text import legality
from rummy.hula.text.notation import CARDS, pick, write_hand
from rummy.kernel.bits import count, indexes, lowest
from rummy.rules.definitions import HulaRules


class PartialRound(RoundState):
    """Every move is checked and the known seat's views are true, but the other seats' scores mean nothing."""

    def __init__(
        self, rules: HulaRules, seat: int, hand: Sequence[int], upcard: int, guess: bool | None = None
    ) -> None:
        """If one of two unseen jokers was reshuffled, ``guess`` says whether that is the one that shows up first."""
        super().__init__(rules)
        self._guess = guess
        self.known_seat, left, order = seat, actions.full_deck(rules), list[int]()
        for place in *hand, upcard:
            jokers = f", and the rules have jokers: {rules.jokers}" if place == JOKER else ""
            card = pick([place], left, f"left in the deck: each card is named once{jokers}")
            left, order = left ^ card, [*order, lowest(card)]
        rest, before, dealt = list(indexes(left)), seat * rules.hand_size, (rules.players - 1) * rules.hand_size
        self.deal([*rest[:before], *order[:-1], *rest[before:dealt], order[-1], *rest[dealt:]][::-1])

    def advance(self) -> None:
        """Reshuffle if that is due, but skip nobody: a placeholder hand does not show who could claim."""
        self.reshuffle_if_due()

    def _unseen(self) -> int:
        return int(actions.full_deck(self.rules) & ~self.public.gone & ~self.record.hands[self.known_seat])

    def _swap(self, first: int, second: int) -> None:
        hands, stock = self.record.hands, self.record.deck[: self.public.stock_size]
        for seat in range(self.rules.players):
            hands[seat] ^= (first ^ second) * (count(hands[seat] & (first | second)) == 1)
        places = stock == lowest(first), stock == lowest(second)
        stock[places[0]], stock[places[1]] = lowest(second), lowest(first)

    def _swap_in(self, cards: int, room: int) -> int:
        """Swap one of the cards for one in ``room``, and return its bit, or 0. Reshuffled cards swap only together."""
        recycled = int(self.public.recycled)
        unseen = [1 << index for index in indexes(cards & self._unseen())]
        for card in sorted(unseen, key=lambda card: (bool(card & recycled) != self._guess, not card & room)):
            if alike := card & room or room & (recycled if card & recycled else ~recycled):
                self._swap(card, alike & -alike)
                return card
        return 0

    def _where(self, place: int) -> str:
        card, view = JOKERS if place == JOKER else 1 << place, self.public
        if place == JOKER and not self.rules.jokers:
            return "the rules have no jokers. Add a line like 'jokers: 2' at the top"
        if card & self._unseen():
            return "the reshuffle rules that out"
        held, laid = card & self.record.hands[self.known_seat], card & view.laid
        return f"it is {'in your hand' if held else 'on the table' if laid else 'among the discards'}"

    def show(self, places: Sequence[int]) -> None:
        """Put these cards in the hand of the seat in turn."""
        shown = 0
        for place in places:
            cards = (JOKERS if place == JOKER else 1 << place) & ~shown
            if not self.hand & ~shown:
                raise RummyError(f"That player holds only {count(self.hand)} cards.")
            if not (card := self._swap_in(cards, self.hand & ~shown)):
                why = self._where(place) if cards & self._unseen() or not shown & (1 << place) else "it is named twice"
                raise RummyError(f"That player cannot hold {CARDS[place]}: {why}.")
            shown |= card
        if spare := self.hand & JOKERS & ~shown:  # the engine might play it in place of the one that was shown
            self._swap_in(self._unseen() & ~self.hand & ~JOKERS, spare & -spare)

    def stack(self, place: int) -> None:
        """Put this card on top of the stock."""
        top = 1 << int(self.record.deck[self.public.stock_size - 1])
        if not self._swap_in(JOKERS if place == JOKER else 1 << place, top):
            raise RummyError(f"{CARDS[place]} cannot be drawn: {self._where(place)}.")

    def allow(self, move: legality.Move) -> None:
        """Give the seat in turn a hand that may stop or declare, if the unseen cards hold one."""
        view, unseen = self.public, [1 << index for index in indexes(self._unseen())]
        points = hand_sum if move == legality.STOP else face_sum
        lowest_first = sorted(unseen, key=lambda card: points(view.rules, card))
        for order in lowest_first[::-1], sorted(unseen, key=lambda card: not card & SEVENS), lowest_first:
            chosen = 0
            for card in order:
                chosen |= self._swap_in(card, self.hand & ~chosen)
            if not legality.why_not(view, self.hand, move):
                return
        raise RummyError(
            f"No {count(self.hand)} of the unseen cards allow that, not even {' '.join(write_hand(self.hand))}. "
            f"{legality.why_not(view, self.hand, move)}"
        )
