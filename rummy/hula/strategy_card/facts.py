"""What a person can count at the table. A strategy card may use nothing else."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import Any

from rummy.hula.engine.scoring import face_sum, hand_sum
from rummy.hula.engine.state import rules_record
from rummy.hula.rounds.view import View
from rummy.hula.text.notation import CARDS, Card
from rummy.rules.definitions import HulaRules

FACTS = ["sum", "turn", "shortest", "thrown", "strays", "loners", "risky"]
REASONS = ["one of a pair", "in a row with another", "one gap from another", "a lay-off", "like a seen card"]
MOODS = ["before you meld", "after you meld", "a rival has 1 or 2 cards"]
Line = dict[str, int]  # bounds on facts: the least that "shortest" may be, and the most for any other
_STRANGERS = 9


@cache
def points(rules: HulaRules) -> dict[Card, int]:
    """Return what each card adds to a hand's sum."""
    record = rules_record(rules)
    return {card: int(hand_sum(record, 1 << place)) for place, card in CARDS.items()}


@cache
def special_points(rules: HulaRules) -> dict[Card, int]:
    """Return what each card counts towards a low or a high hand."""
    record = rules_record(rules)
    return {card: int(face_sum(record, 1 << place)) for place, card in CARDS.items()}


@cache
def _apart(one: Card, other: Card, ace: str) -> int:
    """Return the steps between two cards of a suit, or 0 for a pair."""
    if one.suit != other.suit or one.is_joker:
        return 0 if one.rank == other.rank else _STRANGERS
    steps = abs(one.rank - other.rank)
    return steps if ace == "low" else min(steps, 13 - steps)


def _steps(card: Card, cards: Iterable[Card], ace: str) -> set[int]:
    return {_apart(card, other, ace) for other in cards if other != card}


def _leader(view: View) -> tuple[int, int]:
    """Return the number of cards and the seat of the opponent who has the fewest."""
    return min((size, seat) for seat, size in enumerate(view.hand_sizes) if seat != view.seat)


def facts(view: View) -> dict[str, int]:
    """Return the ``FACTS``. ``thrown`` is the lowest rank that the opponent with the ``shortest`` hand has thrown."""
    shortest, seat = _leader(view)
    playable = view.playable
    strays = [card for card in view.hand if card not in playable]
    return {
        "sum": view.hand_sum,
        "turn": view.turn,
        "shortest": shortest,
        "thrown": min((card.rank or 13 for card in view.thrown[seat]), default=13),
        "strays": len(strays),
        "loners": sum(not _steps(card, strays, view.rules.ace) & {0, 1} for card in strays),
        "risky": sum(card[0] == "7" or card.is_joker for card in view.hand),
    }


def fits(known: Any, line: Mapping[str, int]) -> Any:
    """Return whether the facts of one position meet every bound of a line, or that for each row of many."""
    met = True
    for name, bound in line.items():
        met = met & (known[name] >= bound if name == "shortest" else known[name] <= bound)
    return met


def stop_cell(shortest: int, thrown: int) -> tuple[int, int]:
    """Return the row and the column of the table of stops: 1 to 4 cards or more, and A-4, 5-8 or 9-K."""
    return min(shortest, 4), min((thrown - 1) // 4, 2)


def mood(view: View) -> int:
    """Return which of the ``MOODS`` applies."""
    return 2 if _leader(view)[0] <= 2 else int(view.registered)


def reasons_to_keep(view: View, held: Collection[Card] = ()) -> dict[Card, list[bool]]:
    """Return the cards that may be thrown, and which of the ``REASONS`` hold for each."""
    free = [card for card in view.hand if card not in held and not card.is_joker] or view.hand
    seen = [*view.discards, *(card for meld in view.table for card in meld)]
    found = {}
    for card in free:
        steps = _steps(card, free, view.rules.ace)
        is_like_seen = bool(_steps(card, seen, view.rules.ace) & {0, 1})
        found[card] = [0 in steps, 1 in steps, 2 in steps, card in view.wanted, is_like_seen]
    return found
