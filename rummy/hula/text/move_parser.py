"""Parse moves as people type them, and describe moves in the reader's language."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import permutations
from typing import Any, NamedTuple

from rummy.core.errors import RummyError, quoted
from rummy.core.language import say
from rummy.core.notation import JOKER, MAX_TEXT, Piece, as_meld
from rummy.hula.engine.melds import is_meld
from rummy.hula.engine.state import NEW_MELD
from rummy.hula.text.legality import PLAYS, Move, bits_of, distinct, why_not, why_not_held, why_not_now, why_not_there
from rummy.hula.text.notation import CARDS, NOTATION
from rummy.kernel.bits import indexes, same_lane, same_rank
from rummy.kernel.compiling import Record

_VERBS = {  # "play" is a meld or a lay-off, whichever the cards allow
    "layoff": r"(?:lays?|laid)[ _-]?off|adds?|added|붙이기|붙임|붙였다",
    "meld": r"melds?|melded|(?:registers?|registered)(?: with)?|등록",
    "play": r"(?:lays?|laid|puts?)(?: down)?|plays?|played",
    "draw": r"(?:draws?|drew)(?: a card)?|뽑기|뽑음|뽑았다|드로우",
    "take": r"takes?|took|thank[ -]?you|땡큐|가져옴",
    "discard": r"discards?|discarded|throws?|threw|버리기|버림|버렸다",
    "stop": r"(?:calls? |called )?stop(?:s|ped)?|스톱|스탑",
    "special": r"(?:declares? |declared )?(?:a )?special|declares?|declared|특수 ?패(?: 선언)?",
    "pass": r"pass(?:es|ed)?|패스",
}
VERB = re.compile("(?<![a-z])(?:" + "|".join(f"(?P<{do}>{words})" for do, words in _VERBS.items()) + ")(?![a-z])")
_FILLER = re.compile(r"(?<![a-z])(?:then|and|the|meld(?= *\d+ *$))(?![a-z])|그리고|[을를;:&]")
_ONTO = re.compile(r"(?<![a-z])(?:onto|on|to)(?![a-z])|->|→")


class Request(NamedTuple):
    """A move as it was asked for. Jokers may have no names, and ``onto`` is a meld's number or some of its cards."""

    do: str
    pieces: Sequence[Piece] = ()
    onto: int | Sequence[Piece] | None = None


class Ambiguous(RummyError):
    """More than one legal move fits what was asked for: the ``choices``."""

    choices: list[Move]


def _card_names(pieces: Sequence[Piece]) -> tuple[str, ...]:
    return tuple(CARDS[place] if name is None else f"JK={CARDS[name]}" for place, name in pieces)


def _requests(do: str, text: str) -> list[Request]:
    cards, *targets = _ONTO.split(text, maxsplit=1) if "에" not in text else text.split("에", 1)[::-1]
    target = "".join(targets).strip(" ,.[]()번")
    onto = (int(target) if re.fullmatch("[0-9]{1,3}", target) else NOTATION.read(target)) if target else None
    groups = [pieces for _, pieces in NOTATION.read_melds(cards.replace("+", "|"))] or [[]]
    do = "layoff" if onto is not None and do in ("meld", "play") else do
    if do in (*PLAYS, "play"):
        return [Request(do, pieces, onto) for pieces in groups]
    return [Request(do, NOTATION.read(cards), onto)]


def read_requests(typed: str) -> list[Request]:
    """Parse one move or several, like ``draw, meld 7H, discard KD``. In Korean the verb may follow its cards."""
    text = unicodedata.normalize("NFKC", typed[: MAX_TEXT + 1]).lower()
    text = " ".join(_FILLER.sub(" ", text).split())
    verbs, clauses = list(VERB.finditer(text)), text.split(",")
    if not verbs or len(typed) > MAX_TEXT:
        raise RummyError(say("Cannot read {text} as a move. Write one like: draw, or discard KD.", text=quoted(typed)))
    if not text.isascii() and len(verbs) > 1 and all(len(VERB.findall(each)) == 1 for each in clauses):
        return [request for each in clauses for request in read_requests(each)]  # each may have its own order
    edges = [0, *(edge for verb in verbs for edge in verb.span()), len(text)]
    between = [text[start:end].strip(" ,.") for start, end in zip(edges[::2], edges[1::2], strict=True)]
    verb_last = not between[-1] and not text.isascii() and (between[0] or verbs[-1].lastgroup in (*PLAYS, "discard"))
    if between[0] and not verb_last:
        raise RummyError(
            say("Cannot read {text} as a move. Write one like: draw, or discard KD.", text=quoted(between[0]))
        )
    objects = between[:-1] if verb_last else between[1:]
    return [each for verb, rest in zip(verbs, objects, strict=True) for each in _requests(str(verb.lastgroup), rest)]


def request_for(move: Move) -> Request:
    if move.do not in _VERBS or not isinstance(move.meld, int | None):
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
    shown = sum(bits_of(Move("", _card_names(request.onto))))
    for held_by in (table["naturals"], table["naturals"] | table["wilds"]):
        if shown and (found := [number for number, cards in enumerate(held_by.tolist()) if not shown & ~cards]):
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
    if len(found) > 1:
        error = Ambiguous(say("That can be played in more than one way: {ways}.", ways="; ".join(map(str, found))))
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
