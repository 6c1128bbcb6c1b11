"""Parse moves as people type them, and describe moves in the reader's language."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import Any

from rummy.core.errors import RummyError, quoted
from rummy.core.language import say
from rummy.core.notation import JOKER, Piece, as_meld
from rummy.hula.engine.melds import is_meld
from rummy.hula.engine.state import NEW_MELD
from rummy.hula.text.legality import PLAYS, Move, bits_of, distinct, why_not, why_not_held, why_not_now, why_not_there
from rummy.hula.text.notation import CARDS, NOTATION, write_meld
from rummy.hula.text.readings import Reading, Request, readings_of
from rummy.kernel.bits import indexes, same_lane, same_rank
from rummy.kernel.compiling import Record

_KINDS = (*PLAYS, "play", "draw", "take", "discard", "stop", "special", "pass")


class Ambiguous(RummyError):
    """More than one legal move fits what was asked for: the ``choices``."""

    choices: list[Move]


def _card_names(pieces: Sequence[Piece]) -> tuple[str, ...]:
    return tuple(CARDS[place] if name is None else f"JK={CARDS[name]}" for place, name in pieces)


def _turns(requests: Sequence[Request]) -> list[tuple[Request, ...]]:
    ends = [place for place, request in enumerate(requests[:-1], 1) if request.do == "discard"]
    return [tuple(requests[start:end]) for start, end in pairwise([0, *ends, len(requests)])]


def read_requests(typed: str) -> list[Request]:
    """Parse one move or several, like ``draw, meld 7H, discard KD``. A turn with rival readings is one "either"."""
    readings = readings_of(typed)
    turns = [_turns(each.requests) for each in readings]
    if len(set(map(len, turns))) > 1:
        return [Request("either", readings=readings)]
    requests: list[Request] = []
    for rivals in zip(*turns, strict=True):
        either = Request(
            "either", readings=[Reading(each.oddities, turn) for each, turn in zip(readings, rivals, strict=True)]
        )
        requests += rivals[0] if len(set(rivals)) == 1 else [either]
    return requests


def request_for(move: Move) -> Request:
    if move.do not in _KINDS or not isinstance(move.meld, int | None):
        raise RummyError(f"{quoted(move)} is not a Hula move. Take one from the legal moves, or type it as text.")
    return Request(move.do, NOTATION.read(move.cards), move.meld)


def _targets(view: Record, request: Request) -> list[int]:
    table = view.melds[: view.meld_count]
    if isinstance(request.onto, int):
        return [request.onto]
    if request.onto is None:
        if request.do == "meld":
            return [NEW_MELD]
        return [*range(len(table))] if request.do == "layoff" else [NEW_MELD, *range(len(table))]
    if isinstance(request.onto, str):
        rank = same_rank(NOTATION.read(f"{request.onto} S")[0].place)
        if found := [number for number, meld in enumerate(table) if (meld.naturals | meld.wilds) & rank]:
            return found
        raise RummyError(say("No meld on the table has {cards}.", cards=request.onto))
    shown = sum(bits_of(Move("", _card_names(request.onto))))
    needs_joker = any(piece.place == JOKER for piece in request.onto)
    melds = [number for number, meld in enumerate(table) if meld.wilds or not needs_joker]
    for held_by in (table["naturals"], table["naturals"] | table["wilds"]):
        if shown and (found := [number for number in melds if not shown & ~int(held_by[number])]):
            return found
    raise RummyError(say("No meld on the table has {cards}.", cards=" ".join(_card_names(request.onto))))


def _readings(view: Record, request: Request, meld: int) -> list[Move]:
    """Return the legal moves on this meld, one for each choice of cards for the unnamed jokers."""
    naturals, named = bits_of(Move("", _card_names(request.pieces)))
    shown = naturals | (0 if meld == NEW_MELD else int(view.melds[meld].naturals | view.melds[meld].wilds))
    related = [place for first in list(indexes(shown))[:1] for place in indexes(same_lane(first) | same_rank(first))]
    free = [1 << place for place in related if not (shown | named) >> place & 1]
    choices = {sum(names) for names in permutations(free, list(request.pieces).count(Piece(JOKER)))}
    return distinct(view, [(meld, naturals, named | names) for names in sorted(choices)])


def _refusal(view: Record, hand: int, request: Request, targets: list[int]) -> str:
    cards, meld = _card_names(request.pieces), targets[0] if targets else 0
    move = Move("meld", cards) if meld == NEW_MELD else Move("layoff", cards, meld)
    if cards and (reason := why_not_there(view, meld, bits_of(move)[0], "JK" in str(cards))):
        return reason
    if "JK" in cards:
        return say("{cards} cannot be played like that, whatever the joker stands for.", cards=" ".join(cards))
    if cards and meld != NEW_MELD and len(targets) > 1:
        return say("{cards} fits on no one meld of the table.", cards=" ".join(cards))
    return str(why_not(view, hand, move))


def _as_names(view: Record, request: Request, move: Move) -> Iterator[Move]:
    """If a joker is not where it was typed in a run, the card after it may be its name: "8D 9D JK 10D"."""
    pieces, laid = request.pieces, [card[:2] for card in move.cards]
    typed = [card[:2] for card in _card_names(pieces)]
    is_moved = len({card[-1] for card in move.cards}) == 1 and laid not in (typed, typed[::-1])
    for place, (first, second) in enumerate(pairwise(pieces)):
        if is_moved and first == Piece(JOKER) and second.place != JOKER:
            named = (*pieces[:place], Piece(JOKER, second.place), *pieces[place + 2 :])
            yield from _readings(view, request._replace(pieces=named), NEW_MELD if move.meld is None else move.meld)


def resolve(view: Record, hand: int, request: Request, in_order: bool = True) -> Move:
    """Return the one legal move that fits the request. With ``in_order``, a joker's place in a meld names it."""
    cards = _card_names(request.pieces)
    if request.do not in (*PLAYS, "play"):
        if request.onto is not None:
            raise RummyError(say("A lay-off, and no other move, names a meld on the table."))
        move = Move(request.do, cards)
        if reason := why_not(view, hand, move):
            raise RummyError(reason)
        return move
    if reason := why_not_now(view, "meld") or why_not_held(hand, cards):
        raise RummyError(reason)
    targets = _targets(view, request)
    found = [move for meld in targets if cards and meld < view.meld_count for move in _readings(view, request, meld)]
    found = [move for move in found if len(move.cards) == len(cards)]
    if not found:
        raise RummyError(_refusal(view, hand, request, targets))
    if len(found) > 1 and in_order and request.do == "meld":
        typed = as_meld(list(request.pieces), lambda naturals, wilds: is_meld(view, naturals, wilds), guess=False)
        found = [move for move in found if bits_of(move) == typed] or found
    found += _as_names(view, request, found[0]) if in_order else ()
    if len(found) > 1:
        table = [write_meld(meld.naturals, meld.wilds) for meld in view.melds[: view.meld_count]]
        ways = "; ".join(words(move, table) for move in found)
        error = Ambiguous(say("That can be played in more than one way: {ways}.", ways=ways))
        error.choices = found
        raise error
    return found[0]


def in_steps(view: Record, request: Request) -> list[Request]:
    """Split a lone 7 with a neighbour into a meld and a lay-off. Any other request stays whole."""
    sevens = sorted(
        (each for each in request.pieces if each.place & 15 == 6), key=lambda each: not view.taken >> each.place & 1
    )
    if len(request.pieces) != 2 or not sevens or request.do not in ("meld", "play"):
        return [request]
    if request.do == "play" and any(_readings(view, request, meld) for meld in range(view.meld_count)):
        return [request]  # the two fit a meld on the table
    rest = list(request.pieces)
    rest.remove(sevens[0])
    return [Request("meld", sevens[:1]), Request("layoff", rest, int(view.meld_count))]


def words(move: Move, table: Sequence[Sequence[str]]) -> str:
    """Return the move as one would type it, with a lay-off's meld spelt out."""
    sentences = {
        "draw": "draw {cards}",
        "take": "take {cards}",
        "pass": "pass {cards}",
        "stop": "stop {cards}",
        "special": "declare a special",
        "meld": "meld {cards}",
        "discard": "discard {cards}",
        "layoff": "lay off {cards} on {meld}",
    }
    onto = "" if move.meld is None else " ".join(table[move.meld])
    return say(sentences[move.do], cards=" ".join(move.cards), meld=onto).strip()


def move_of(event: dict[str, Any]) -> Move:
    """Return the move in a transcript's event."""
    cards = _card_names(NOTATION.read(event["cards"] if event["do"] in PLAYS else event.get("card", "")))
    return Move(event["do"], cards, event["meld"] if event["do"] == "layoff" else None)


def caption_for(who: str, move: Move, table: Sequence[Sequence[str]]) -> str:
    """Return a sentence that says who made the move. ``table`` is as it was before the move."""
    sentences = {
        "reshuffle": "The discards become the stock",
        "draw": "{who} draws {cards}" if move.cards else "{who} draws a card",
        "take": "{who} takes {cards} from the discards",
        "meld": "{who} melds {cards}",
        "layoff": "{who} lays off {cards} on {meld}",
        "discard": "{who} discards {cards}",
        "stop": "{who} calls stop",
        "special": "{who} declares a special",
    }
    onto = "" if move.meld is None else " ".join(table[move.meld])
    return say(sentences[move.do], who=who, cards=" ".join(move.cards), meld=onto)
