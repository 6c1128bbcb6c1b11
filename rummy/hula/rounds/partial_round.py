"""A round in which only one hand is known. The others hold placeholders, swapped for the cards that they show."""

from collections.abc import Sequence

from rummy.core.errors import RummyError
from rummy.core.language import say
from rummy.core.notation import JOKER
from rummy.hula.engine import actions
from rummy.hula.engine.scoring import face_sum, hand_sum
from rummy.hula.engine.state import JOKERS, SEVENS
from rummy.hula.rounds.round_state import RoundState
from rummy.hula.text import legality
from rummy.hula.text.notation import CARDS, read_places, write_hand
from rummy.hula.text.readings import Request
from rummy.kernel.bits import count, indexes, lowest
from rummy.rules.definitions import HulaRules


def _bits(place: int) -> int:
    return JOKERS if place == JOKER else 1 << place


class PartialRound(RoundState):
    """Every move is checked and the known seat's views are true, but the other seats' scores mean nothing."""

    def __init__(
        self, rules: HulaRules, seat: int, hand: Sequence[int], upcard: int, guess: bool | None = None
    ) -> None:
        """If one of two unseen jokers was reshuffled, ``guess`` says whether that is the one that shows up first."""
        super().__init__(rules)
        self._guess = guess
        self.seated: list[str] = []  # the players' names in turn order, as far as they are known
        self.known_seat, left, order = seat, actions.full_deck(rules), list[int]()
        for place in *hand, upcard:
            if not (cards := left & _bits(place)):
                if place == JOKER:
                    raise RummyError(say("The rules have too few jokers for that. Add a line like 'jokers: 2'."))
                raise RummyError(say("{card} is not left in the deck: each card is named once.", card=CARDS[place]))
            card = cards & -cards
            left, order = left ^ card, [*order, lowest(card)]
        rest, before, dealt = list(indexes(left)), seat * rules.hand_size, (rules.players - 1) * rules.hand_size
        self.deal([*rest[:before], *order[:-1], *rest[before:dealt], order[-1], *rest[dealt:]][::-1])

    def name_of(self, seat: int) -> str:
        """Return a player's name as it is shown."""
        if seat >= len(self.seated):
            return say("another player")
        return say("me") if seat == self.known_seat else "".join(filter(str.isprintable, self.seated[seat].title()))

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
        card = _bits(place)
        if place == JOKER and not self.rules.jokers:
            return say("the rules have no jokers. Add a line like 'jokers: 2' at the top")
        if card & self._unseen():
            return say("the reshuffle rules that out")
        if card & self.record.hands[self.known_seat]:
            return say("it is in your hand")
        return say("it is on the table") if card & self.public.laid else say("it is among the discards")

    def prepared(self, request: Request, later: Sequence[Request]) -> Request:
        """Put the cards that a move shows where it needs them, and return the move."""
        mine, places = self.seat == self.known_seat, [piece.place for piece in request.pieces]
        if request.do == "out":
            return request
        if reason := legality.why_not_now(self.public, "meld" if request.do == "play" else request.do):
            raise RummyError(reason)
        if request.do == "draw":
            if len(places) > 1 or (mine and not places):
                raise RummyError(say("Name the one card that you drew, like 'draw 5H'."))
            if mine or (places and not _bits(places[0]) & self._unseen()):  # another's is only checked
                self.stack(places[0])
            return Request("draw")
        if mine:
            return request
        if request.do == "take":  # they hold what they go on to play it with
            shown = [piece.place for each in later if each.do != "discard" for piece in each.pieces]
            top = read_places(card := legality.top_card(self.public))[0]
            if top not in shown and places in ([], [top]):
                raise RummyError(
                    say("Say what {card} was played with, on the same line. Name it there too.", card=card)
                )
            if top in shown:
                shown.remove(top)
            self.show(shown[: self.hand.bit_count()])
        elif request.do in ("stop", "special"):
            self.allow(legality.Move(request.do))
        else:
            self.show(places)
        return request

    def show(self, places: Sequence[int]) -> None:
        """Put these cards in the hand of the seat in turn."""
        shown = 0
        for place in places:
            cards = _bits(place) & ~shown
            if not self.hand & ~shown:
                raise RummyError(say("That player holds only {count} cards.", count=count(self.hand)))
            if not (card := self._swap_in(cards, self.hand & ~shown)):
                twice = shown & (1 << place) and not cards & self._unseen()
                why = say("it is named twice") if twice else self._where(place)
                raise RummyError(say("That player cannot hold {card}: {why}.", card=CARDS[place], why=why))
            shown |= card
        if spare := self.hand & JOKERS & ~shown:  # the engine might play it in place of the one that was shown
            self._swap_in(self._unseen() & ~self.hand & ~JOKERS, spare & -spare)

    def stack(self, place: int) -> None:
        """Put this card on top of the stock."""
        top = 1 << int(self.record.deck[self.public.stock_size - 1])
        if not self._swap_in(_bits(place), top):
            raise RummyError(say("{card} cannot be drawn: {why}.", card=CARDS[place], why=self._where(place)))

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
        cards = " ".join(write_hand(self.hand))
        refusal = say(
            "No {count} of the unseen cards allow that, not even {cards}.", count=count(self.hand), cards=cards
        )
        raise RummyError(f"{refusal} {legality.why_not(view, self.hand, move)}")
