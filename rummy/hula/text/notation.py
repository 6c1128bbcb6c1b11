"""Cards as text: ``AS 7H 10D QC``, a joker ``JK``, and on the table ``JK=6H``."""

import re

from rummy.core.errors import RummyError, quoted
from rummy.core.notation import JOKER, Notation, Typed, TypedTable, as_meld
from rummy.hula.engine.melds import above, is_meld
from rummy.hula.engine.state import JOKERS
from rummy.kernel.bits import indexes
from rummy.kernel.compiling import Record

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NOTATION = Notation(
    unreadable="Cannot read {text} as a card. Write cards like AS 7H 10D QC, and a joker as JK.",
    no_range="Cannot read {text} as a range. Write one like 3S-5S: one suit, low to high. Part melds with |.",
    lanes=(
        "S ♠ ♤ spade spades 스페이드",
        "H ♥ ♡ ❤ ❣ heart hearts 하트",
        "D ♦ ♢ ◆ ◇ diamond diamonds 다이아 다이아몬드",
        "C ♣ ♧ club clubs clover 클럽 클로버 클로바 크로바 크로버",
    ),
    ranks={
        name: rank
        for rank, names in {1: "a ace 에이스", 10: "t", 11: "j jack 잭", 12: "q queen 퀸", 13: "k king 킹"}.items()
        for name in names.split()
    }
    | {name: rank for rank, name in enumerate(_NUMBERS, 2)},
    jokers="joker|jk|조커|🃏",
)
SUIT_SIGNS = dict(zip("SHDC", "♠♥♦♣", strict=True))
_CARD = re.compile(r"(?<![0-9A-Za-z])(10|[2-9AJQK])([SHDC])(?![0-9A-Za-z])")
_RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K")


class Card(str):
    """A card's name, such as ``"7H"``, with its ``rank`` (ace 1 to king 13; joker 0) and ``suit`` (joker "").

    >>> Card("QH").rank, Card("QH").suit
    (12, 'H')
    """

    @property
    def rank(self) -> int:
        return 0 if self == "JK" else _RANKS.index(self.removeprefix("JK=")[:-1]) + 1

    @property
    def suit(self) -> str:
        return "" if self == "JK" else self[-1]

    @property
    def is_joker(self) -> bool:
        return self.startswith("JK")


CARDS = {16 * lane + place: Card(rank + suit) for lane, suit in enumerate("SHDC") for place, rank in enumerate(_RANKS)}
CARDS |= dict.fromkeys([JOKER, JOKER + 1], Card("JK"))
_PLACES: dict[str, int] = {card: place for place, card in CARDS.items() if place != JOKER + 1}


def with_suits(text: str) -> str:
    """Return a sentence with each card's suit as its sign, so that 7H becomes 7♥."""
    return _CARD.sub(lambda card: card[1] + SUIT_SIGNS[card[2]], text)


def write_hand(cards: int) -> list[Card]:
    return [CARDS[index] for index in (*indexes(cards & ~JOKERS), *indexes(cards & JOKERS))]


def write_meld(naturals: int, wilds: int) -> list[Card]:
    """A run in its order, even round the corner."""
    shown = int(naturals | wilds)
    start = next(indexes(shown & ~above(shown) or shown))
    cards = [(index, CARDS[index]) for index in indexes(naturals)]
    cards += [(index, Card(f"JK={CARDS[index]}")) for index in indexes(wilds)]
    return [card for _, card in sorted(cards, key=lambda item: (item[0] - start) % 64)]


def read_places(typed: Typed) -> list[int]:
    if isinstance(typed, str) and typed in _PLACES:
        return [_PLACES[typed]]
    return [piece.place for piece in NOTATION.read(typed)]


def pick(places: list[int], source: int, where: str) -> int:
    """The bits of these cards, each of which must be among the ``source`` cards."""
    picked = 0
    for place in places:
        left = int(source) & ~picked & (JOKERS if place == JOKER else 1 << place)
        if not left:
            raise RummyError(f"{CARDS[place]} is not {where}.")
        picked |= left & -left
    return picked


def read_table(view: Record, table: TypedTable) -> list[tuple[int, int]]:
    melds = []
    for text, pieces in NOTATION.read_melds(table):
        meld = as_meld(pieces, lambda naturals, wilds: is_meld(view, naturals, wilds, grown=True))
        if meld is None:
            raise RummyError(
                f"{quoted(text)} is not a meld under these rules. Part melds with |, like '7H | 2S 3S 4S'."
            )
        melds.append(meld)
    return melds
