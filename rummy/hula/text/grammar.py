"""Load ``typed_round.lark``, cut a text into its words, and say where a text departs from the grammar."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rummy.core.errors import RummyError, quoted
from rummy.core.language import say
from rummy.core.notation import JOKER, MAX_TEXT, Piece
from rummy.hula.text.notation import NOTATION

if TYPE_CHECKING:
    from lark import Lark, Tree

MAX_WORDS, MAX_BETWEEN_VERBS = 200, 30  # parsing takes time that grows with the cube of a list's length
VERBS = {"DRAW", "TAKE", "PICK", "MELD", "LAYOFF", "PLAY", "DISCARD", "DROP", "STOP", "SPECIAL", "PASS"}
_GRAMMAR = Path(__file__).with_name("typed_round.lark")
_WORD_END = "(?!(?<=[a-z])[a-z])"
_CAPITAL_CARD = re.compile(r"[\dAJQK][SHDC♠♥♦♣]")
_OTHER = re.compile(r"[a-z][a-z0-9]*|.", re.I | re.S)
_RANK, _AND = rf"(?:\d++(?!번)|{'|'.join(NOTATION.ranks)})", "(?:,? and |, ?| )"
_RANKS = rf"(?i:{_RANK}(?:{_AND}{_RANK}){{2,}}(?=[shdc]?(?![a-z])))"  # they share a suit, as in "4 5 6H"


class Unreadable(RummyError):
    """A word is not in the grammar, or not at that place."""


class Word(NamedTuple):
    """A terminal of the grammar, found at ``start`` in a ``line``. A stretch of cards is one word."""

    kind: str
    line: str
    start: int
    end: int
    pieces: tuple[Piece, ...] = ()

    @property
    def text(self) -> str:
        return self.line[self.start : self.end]


@cache
def _layout_parser() -> "Lark":
    from lark import Lark

    source = _GRAMMAR.read_text(encoding="utf-8").replace("%ignore BLANK", "")  # names keep their spaces
    return Lark(source, parser="lalr", start=["line", "amount", "names"], g_regex_flags=re.I)


@cache
def _move_parser() -> "Lark":
    from lark import Lark, Token
    from lark.lexer import Lexer

    class Given(Lexer):
        """Hands Lark the kinds of the words that ``words_in`` found. A token's text is its word's index."""

        def __init__(self, configuration: object) -> None:
            pass

        def lex(self, kinds: tuple[str, ...]) -> Iterator[Token]:  # type: ignore[override]
            return (Token(kind, str(index)) for index, kind in enumerate(kinds))

    return Lark(_GRAMMAR.read_text(encoding="utf-8"), start=["moves", "hand"], lexer=Given, ambiguity="explicit")


@cache
def _terminals() -> dict[str, re.Pattern[str]]:
    """Return each terminal's pattern. That of cards finds only their extent, and leaves reading them to NOTATION."""
    patterns = {each.name: each.pattern.to_regexp() for each in _move_parser().terminals}
    spellings = sorted([*" ".join(NOTATION.lanes).split(), *NOTATION.ranks], key=len, reverse=True)
    half = rf"(?>{_RANKS}|{NOTATION.jokers}|\d++(?!번)|{'|'.join(map(re.escape, spellings))})[\ufe0e\ufe0f]?"
    link = r" *(?:[-‐‑‒–—―−~〜∼=]|\.\.+|\bof\b) *"
    card = rf"(?!as (?:a|well)\b)(?:{half})++{_WORD_END}"
    patterns |= {"NUMBER": r"\d+번", "CARDS": rf"{card}(?:{link}{card})*"}
    return {kind: re.compile(f"(?:{pattern}){_WORD_END}", re.I) for kind, pattern in patterns.items()}


def _longest_at(line: str, start: int) -> Word:
    found = [(match.end(), kind) for kind, each in _terminals().items() if (match := each.match(line, start))]
    end, kind = max(found, key=lambda each: each[0], default=(next(_OTHER.finditer(line, start)).end(), "OTHER"))
    return Word(kind, line, start, end)


def _with_pieces(word: Word) -> Word:
    """Read a stretch of cards. It may also be a lone number or rank, which names a meld, or be unreadable."""
    if re.fullmatch("[0-9]{1,3}", word.text):
        return word._replace(kind="NUMBER")
    if word.text.lower() in NOTATION.ranks:
        return word._replace(kind="RANK")
    try:
        dashed = re.sub(_RANKS, lambda ranks: re.sub(_AND, "-", ranks[0].lower()), word.text)
        return word._replace(pieces=tuple(NOTATION.read(dashed)))
    except RummyError:
        return word._replace(kind="NO_CARDS")


def _after_joker(words: list[Word]) -> str | None:
    """If the words end with an unnamed joker, or with one and a comma, return the last one's kind."""
    cards = words[-2:-1] if words and words[-1].text == "," else words[-1:]
    is_joker = cards and cards[0].kind == "CARDS" and _with_pieces(cards[0]).pieces[-1:] == (Piece(JOKER),)
    return words[-1].kind if is_joker else None


def normalised(typed: str) -> str:
    """Return the text without full-width forms or invisible marks. A raised digit does not become a digit."""
    plain = re.sub("[^ㄱ-ㅣ]+", lambda part: unicodedata.normalize("NFKC", part[0]), re.sub("[²³¹⁰-₉]", "^", typed))
    return "".join(each for each in plain if unicodedata.category(each) != "Cf")


def words_in(typed: str) -> list[Word]:
    """Return the words of a text. One that the grammar does not have is of the kind OTHER."""
    if len(typed) > MAX_TEXT:
        raise too_long(typed)
    line = re.sub(r"[^\S\n]+", " ", normalised(typed))
    words: list[Word] = []
    place = 0
    while place < len(line):
        word = _longest_at(line, place)
        place, last = word.end, words[-1] if words else None
        if word.kind == "BLANK":
            continue
        if (
            word.text == "as"
            and _CAPITAL_CARD.search(line)
            and re.match(f" (?:the )?(?i:{NOTATION.jokers})", line[place:])
        ):
            word = word._replace(kind="_FOR")  # "4S as joker" has no ace in it
        elif word.text.lower() == "as" and (after_joker := _after_joker(words)):
            if word.text == "as" and _CAPITAL_CARD.search(line):  # among cards in capitals, it is no ace
                word = word._replace(kind="_FOR")
            elif after_joker == "CARDS":
                word = word._replace(kind="AS", pieces=(Piece(0),))
        if word.kind == "CARDS" and last and last.kind == "CARDS" and line[last.end : word.start].isspace():
            word = words.pop()._replace(end=word.end)
        words.append(word)
        if len(words) > MAX_WORDS:  # enough to refuse it
            break
    return [_with_pieces(word) if word.kind == "CARDS" else word for word in words]


def too_long(typed: str) -> RummyError:
    return RummyError(say("Cannot read {text}: it is too long. Give one turn at a time.", text=quoted(typed)))


def _expectation(kinds: set[str], before: list[Word], after: list[Word]) -> str:
    known = [each.kind for each in after if each.kind not in ("OTHER", "NO_CARDS")]
    if [each.kind for each in before if each.kind != "_OWNER"][-1:] == ["ONTO"] or known[:1] == ["_AT"]:
        return say("Expected a meld on the table, named by one of its cards, as in 'lay off 8H on 7H'.")
    if not kinds & VERBS:
        if before and before[-1].kind == "CARDS":
            return say("Expected the meld that it went on, as in 'lay off 8H on 7H'.")
        return say("Expected a card, like 7H, 10D or JK.")
    if before and before[-1].kind in VERBS | {"CARDS"} and "CARDS" in kinds:
        return say("Expected a card or a move, as in 'draw 5H, meld 7H, discard KD'.")
    return say("Expected a move, like 'draw', 'meld 7H', 'lay off 8H on 7H' or 'discard KD'.")


def _refusal(words: list[Word], number: int, kinds: set[str]) -> RummyError:
    """Return the error for a text that follows the grammar only up to this word, where these kinds could be."""
    if kinds == {"_AT"}:  # a number or a rank that names no meld is more likely half a card
        words, number, kinds = words[number - 1 :], 0, {"CARDS"}
    expected = _expectation(kinds, words[:number], words[number:])
    if number == len(words):
        text = quoted(words[0].line.strip()[-40:] if words else "")
        return RummyError(f"{say('Something is missing after {text}.', text=text)} {expected}")
    word = words[number]
    if word.kind == "UNKNOWN" and not kinds & VERBS:
        return RummyError(
            say("A card that was laid or thrown cannot be left unknown. End the record before this turn.")
        )
    if word.kind == "NO_CARDS" and not word.text.isalpha() and word.line[word.end : word.end + 1] in " ,":
        NOTATION.read(word.text)  # raises the notation's own advice
    # Quote whole words, up to the next one that is understood.
    understood = (each.start for each in words[number + 1 :] if each.kind not in ("OTHER", "NO_CARDS"))
    before, after = word.line[: word.start], word.line[(end := next(understood, len(word.line))) - 1 :]
    text = re.split(r"[\s,]", before)[-1] + word.line[word.start : end - 1] + re.split(r"[\s,]", after)[0]
    if before and word.line.count(text) > 1:
        expected = f"{say('It comes after {text}.', text=quoted(' '.join(before.split()[-3:])))} {expected}"
    return Unreadable(f"{say('Cannot read {text}.', text=quoted(text or word.text))} {expected}")


@lru_cache(maxsize=512)
def _tree(kinds: tuple[str, ...], start: str) -> "Tree[Any]":
    """Parse once for all texts of one shape, as Earley takes milliseconds for each word."""
    return _move_parser().parse(kinds, start)


def parse_moves(words: list[Word], start: str = "moves") -> "Tree[Any]":
    """Return the tree of all the ways to parse the words. Its leaves are their indexes."""
    from lark import UnexpectedEOF, UnexpectedToken

    verbs = [-1, *(number for number, word in enumerate(words) if word.kind in VERBS), len(words)]
    if len(words) > MAX_WORDS or any(last - first > MAX_BETWEEN_VERBS for first, last in pairwise(verbs)):
        raise too_long(words[0].line)
    try:
        return _tree(tuple(word.kind for word in words), start)
    except UnexpectedToken as error:
        raise _refusal(words, int(error.token), set(error.expected)) from None
    except UnexpectedEOF as error:
        raise _refusal(words, len(words), set(map(str, error.expected))) from None


def parse_layout(text: str, start: str) -> list[Any] | None:
    """Return the tokens of a ``line``, an ``amount`` or ``names``, or None if the text is no such thing."""
    from lark import UnexpectedInput

    try:
        return _layout_parser().parse(text, start).children
    except UnexpectedInput:
        return None
