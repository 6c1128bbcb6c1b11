"""Turn the parse tree of typed moves into each list of requests that it could mean. The position picks among them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, product
from typing import Any, NamedTuple

from rummy.core.errors import RummyError
from rummy.core.language import say
from rummy.core.notation import JOKER, Piece
from rummy.hula.text.grammar import VERBS, Word, parse_moves, words_in
from rummy.hula.text.notation import NOTATION

MAX_READINGS = 200
_MAX_HELD = 11
_PIPS = [str(rank) for rank in range(2, 11)]
_IT, _UNNAMED, _SEVENS = Piece(-1), Piece(JOKER), tuple(NOTATION.read("7S 7H 7D 7C"))
_COMMA = "a comma within a move"
_BRACKET = re.compile(r"[(\[] ?(?:the |an? )?$", re.I)
_PLURAL = re.compile(r"(?i:sevens)|(?i:the|my|his|her) 7s|7s.*[\dAJQK][SHDC]|[\dAJQK][SHDC].*7s")
_MEANINGS = {  # the moves that a word may mean, where that is not its own name
    "PICK": ("draw", "take"),
    "PILE": ("draw", "take"),
    "STOCK": ("draw",),
    "DISCARDS": ("take",),
    "TOP": ("take",),
    "DROP": ("discard", "play"),
}
Cards = tuple[Piece, ...]
Target = int | str | Sequence[Piece] | None


class Request(NamedTuple):
    """A move as it was asked for. Jokers may have no names, and ``onto`` is a meld's number, a rank or cards in it.

    "play" is a meld or a lay-off, "out" says that the hand is now empty, and "either" is one of the ``readings``.
    """

    do: str
    pieces: Sequence[Piece] = ()
    onto: Target = None
    readings: Sequence["Reading"] = ()


class Reading(NamedTuple):
    """What a text may mean. A reading counts only if none with fewer ``oddities`` is legal."""

    oddities: int
    requests: tuple[Request, ...]


class _Odd(NamedTuple):
    """A value that a rule gives only by reading the text in an unusual way."""

    way: str
    value: Any


class _Groups(NamedTuple):
    """Lists of cards. Bars part one list from the next, and commas or "and" part the items of a list."""

    lists: tuple[tuple[Cards, ...], ...]

    @property
    def cards(self) -> Cards:
        return sum(chain(*self.lists), ())


def _meanings(word: Word) -> tuple[str, ...]:
    return _MEANINGS.get(word.kind, (word.kind.lower(),))


def _may_be_meld(cards: Cards) -> bool:
    """Return whether the cards share a suit or a rank, and are enough. A 7 needs no others."""
    places = [piece.place for piece in cards if piece.place not in (JOKER, _IT.place)]
    suits, ranks = {place >> 4 for place in places}, {place & 15 for place in places}
    return (len(suits) == 1 or len(ranks) == 1) and (len(cards) > 2 or 6 in ranks)


def _partitions(items: tuple[Cards, ...]) -> Iterator[tuple[Cards, ...]]:
    if not items:
        yield ()
    for size in range(1, len(items) + 1):
        if _may_be_meld(first := sum(items[:size], ())):
            yield from ((first, *rest) for rest in _partitions(items[size:]))


def _as_melds(items: tuple[Cards, ...]) -> list[tuple[Cards, ...]]:
    """Return the ways in which a list of items may be one meld or several."""
    whole, sizes = (sum(items, ()),), set(map(len, items))
    if min(sizes) > 2:
        return [items]
    if len(items) > _MAX_HELD or (sizes == {1} and len(items) > 2 and _may_be_meld(whole[0])):
        return [whole]
    ways = list(_partitions(items))
    return [way for way in ways if way in (whole, items)] or ways or [whole]


def _without_replaced(cards: Sequence[Piece]) -> Cards:
    """Drop each card that a joker among these stands for: "9S 9H 9C (joker as 9C)" names three cards."""
    replaced = {piece.stands_for for piece in cards}
    return tuple(piece for piece in cards if piece.place not in replaced)


def _uses(do: str, groups: _Groups, onto: Target = None) -> Iterator[Any]:
    """Yield the requests that may be meant by doing this with these cards."""
    if do == "discard":
        yield (Request(do, groups.cards),)
        return
    ways = [[(sum(items, ()),)] if do == "layoff" else _as_melds(items) for items in groups.lists]
    for way in product(*ways):
        yield tuple(Request(do, cards, onto) for cards in chain(*way))
    if do != "meld":
        yield _Odd("apart", tuple(Request(do, cards, onto) for cards in chain(*groups.lists)))


class _Rules:
    """One method for each rule of the grammar. It takes a value for each child, and yields all that they may mean."""

    def moves(self, requests: tuple[Request, ...]) -> Iterator[Any]:
        """Put in what "it" stands for: the card that was just got or, as a meld, the cards that were just played."""
        found: list[Request] = []
        for request in requests:
            if _IT in request.pieces:
                if not (found and found[-1].do in ("draw", "take") and found[-1].pieces):
                    return
                pieces = tuple(found[-1].pieces[0] if each == _IT else each for each in request.pieces)
                request = request._replace(pieces=pieces)
            if isinstance(request.onto, tuple) and _IT in request.onto:
                if not (found and found[-1].do in ("meld", "layoff", "play") and len(request.onto) == 1):
                    return
                request = request._replace(onto=found[-1].pieces)
            found.append(request._replace(pieces=_without_replaced(request.pieces)))
        yield tuple(found)

    def sequence(self, *moves: tuple[Request, ...]) -> Iterator[Any]:
        yield sum(moves, ())

    placements = sequence

    def call(self, verb: Word, cards: Cards = ()) -> Iterator[Any]:
        yield (Request(verb.kind.lower(), cards),)

    def get(self, *parts: Word | Cards) -> Iterator[Any]:
        """Where the card came from counts for more than the verb: one may "draw" from the discards."""
        words = [part for part in parts if isinstance(part, Word) and part.kind != "UNKNOWN"]
        sources = [word for word in words if word.kind not in VERBS]
        cards = next((part for part in parts if not isinstance(part, Word)), ())
        for do in "draw", "take":
            if all(do in _meanings(word) for word in sources or words):
                yield (Request(do, cards),)

    def get_with(self, verb: Word, cards: Cards, others: _Groups) -> Iterator[Any]:
        played = others.cards if cards[0] in others.cards else cards + others.cards
        if "take" in _meanings(verb):
            yield Request("take", cards), Request("play", played)

    def take_into(self, verb: Word, taken: Cards | None, meld: Cards) -> Iterator[Any]:
        if len(meld) > 2:
            yield _Odd("implied", (Request("take", taken or ()), Request("meld", meld)))

    def throw_away(self, verb: Word, groups: _Groups, word: Word) -> Iterator[Any]:
        """In "threw it out", nobody goes out."""
        if word.kind == "AWAY" or (word.text.lower() == "out" and verb.text.lower().startswith("t")):
            yield _Odd("particle", (Request("discard", groups.cards),))

    def get_and_use(self, cards: Cards, getting: Word, onto: Target, using: Word) -> Iterator[Any]:
        for get, use in product(_meanings(getting), _meanings(using)):
            do = use if onto is None or use == "discard" else "layoff"
            yield _Odd("implied", (Request(get, cards), Request(do, (_IT,), onto)))

    def use(self, first: Any, second: Any) -> Iterator[Any]:
        verb, what = (first, second) if isinstance(first, Word) else (second, first)
        for do in _meanings(verb):
            if isinstance(what, _Groups):
                yield from _uses(do, what)
            else:
                yield tuple(each._replace(do=do) if do == "discard" else each for each in what)

    def meld_and_add(self, verb: Word, groups: _Groups, added: tuple[Request, ...]) -> Iterator[Any]:
        return (_Odd(_COMMA, melds + added) for melds in _uses("meld", groups))

    def lay_it_off(self, verb: Word, groups: _Groups, onto: Target) -> Iterator[Any]:
        return _uses("layoff", groups, onto)

    def placement(self, groups: _Groups, onto: Target) -> Iterator[Any]:
        yield next(_uses("layoff", groups, onto))  # on one meld, it is all the same whether they go together or apart

    def at_first(self, onto: Target, groups: _Groups) -> Iterator[Any]:
        return self.placement(groups, onto)

    def run_together(self, groups: _Groups) -> Iterator[Any]:
        for size in range(1, len(cards := groups.cards)):
            yield _Odd("run together", (Request("layoff", cards[:size], cards[size:]),))

    def at(self, *parts: Word | _Groups) -> Iterator[Any]:
        if isinstance(target := parts[-1], _Groups):
            yield target.cards
        elif target.kind == "THERE":
            yield (_IT,)
        elif target.kind == "RANK":
            yield target.text
        else:
            yield int(target.text.removesuffix("번"))
            if target.text in _PIPS:
                yield _Odd("rank", target.text)

    def onto(self, word: Word, *rest: Any) -> Iterator[Any]:
        """After "the", a number is as likely a rank as a meld's number, and "9s" or "kings" may be a plural."""
        target, definite = rest[-1], word.text.lower().endswith("the") and len(rest) == 1
        for each in reversed(list(self.at(target))):
            if not isinstance(each, _Odd) or len(rest) == 1:
                yield each.value if definite and isinstance(each, _Odd) else each
        if isinstance(target, _Groups) and len(target.cards) == 1:
            spelling = word.line[word.end :].split()[0].rstrip(",.;!")
            rank = spelling.removesuffix("s")
            if rank != spelling and (definite or len(rank) > 2) and (rank.lower() in NOTATION.ranks or rank in _PIPS):
                yield rank

    def rank(self, word: Word) -> Iterator[Any]:
        yield word._replace(kind="RANK")

    def by_means_of(self, groups: _Groups) -> Iterator[Any]:
        """In "조커 6H로", the 6H is one more card or the joker's name."""
        yield groups
        *lists, (*items, last) = groups.lists
        for named in self.named(last[:-1], last[-1:]):
            yield _Groups((*lists, (*items, named)))

    def groups(self, cards: Cards) -> Iterator[Any]:
        yield _Groups(((cards,),))

    def listed(self, groups: _Groups, cards: Cards) -> Iterator[Any]:
        yield _Odd(_COMMA, _Groups((*groups.lists[:-1], (*groups.lists[-1], cards))))

    def parted(self, groups: _Groups, cards: Cards) -> Iterator[Any]:
        yield _Odd(_COMMA, _Groups((*groups.lists, (cards,))))

    def cards(self, word: Word) -> Iterator[Any]:
        yield word.pieces or (_IT,)

    def joined(self, cards: Cards, word: Word) -> Iterator[Any]:
        """One card in brackets after a joker is its name. A joker in brackets may be the card before it."""
        in_brackets = _BRACKET.search(word.line[: word.start]) and len(word.pieces) == 1
        if in_brackets and (named := list(self.named(cards, word))):
            yield from named
            return
        yield cards + word.pieces
        if in_brackets and word.pieces == (_UNNAMED,):
            yield from self.replaced(cards, word)

    def named_or_ace(self, cards: Cards, word: Word, names: Word) -> Iterator[Any]:
        """Unless all is in capitals, "AS" is the ace."""
        is_ace = word.text == "AS" and not (word.line.isupper() and word.line.isascii())
        for named in self.named(cards, names):
            yield _Odd("case", named) if is_ace else named

    def named(self, cards: Cards, names: Word | Cards) -> Iterator[Any]:
        """Yield the cards with their last, if it is a joker, standing for the first of ``names``."""
        first, *rest = names.pieces if isinstance(names, Word) else names
        name = first.stands_for if first.place == JOKER else first.place
        if cards[-1:] == (_UNNAMED,) and name is not None:
            yield (*cards[:-1], Piece(JOKER, name), *rest)

    def replaced(self, cards: Cards, word: Word) -> Iterator[Any]:
        if word.pieces[0] == _UNNAMED and cards[-1].place not in (JOKER, _IT.place):
            yield (*cards[:-1], Piece(JOKER, cards[-1].place), *word.pieces[1:])


def _values(node: Any, words: list[Word], known: dict[int, Any]) -> list[tuple[frozenset[str], Any]]:
    """Return each value of a node of the tree, with the unusual ways of reading that it takes. Nodes are shared."""
    if not hasattr(node, "children"):
        return [(frozenset(), node and words[int(node)])]
    if id(node) not in known:
        children = [_values(child, words, known) for child in node.children]
        found: dict[tuple[frozenset[str], Any], None] = {}
        for ways, value in chain(*children) if node.data == "_ambig" else _applied(node.data, children):
            found[ways, value] = None
            if len(found) > MAX_READINGS:
                raise RummyError(say("That can be read in too many ways. Give one move after each comma."))
        known[id(node)] = list(found)
    return known[id(node)]


def _applied(rule: str, children: list[Any]) -> Iterator[tuple[frozenset[str], Any]]:
    for choice in product(*children):
        ways = frozenset[str]().union(*(ways for ways, _ in choice))
        for value in getattr(_Rules(), rule)(*(value for _, value in choice)):
            yield (ways | {value.way}, value.value) if isinstance(value, _Odd) else (ways, value)


def _plurals(requests: tuple[Request, ...]) -> Iterator[tuple[Request, ...]]:
    """Yield the requests with several 7s in place of a lone 7S. No other card is a meld both ways."""
    for place, each in enumerate(requests):
        if each.do in ("meld", "play") and each.pieces == _SEVENS[:1]:
            for sevens in chain(*(combinations(_SEVENS, size) for size in (4, 3, 2))):
                yield (*requests[:place], Request("meld", sevens), *requests[place + 1 :])


def _one_joker(requests: tuple[Request, ...]) -> Iterator[tuple[Request, ...]]:
    """Yield the requests with a named joker as the unnamed one before it, as in "9S joker 9H (joker as 9C)"."""
    for place, each in enumerate(requests):
        if _UNNAMED in each.pieces:
            first = each.pieces.index(_UNNAMED)
            before, after = each.pieces[:first], each.pieces[first + 1 :]
            if any(piece.stands_for is not None for piece in after):
                yield (*requests[:place], each._replace(pieces=(*before, *after)), *requests[place + 1 :])


@lru_cache(maxsize=4096)
def readings_of(typed: str) -> tuple[Reading, ...]:
    """Return all that typed moves may mean, the most usual first."""
    found: dict[tuple[Request, ...], Reading] = {}
    words = words_in(typed)
    has_aside = any([piece.place for piece in word.pieces] == [JOKER] for word in words)  # a joker apart from its meld
    for ways, requests in sorted(_values(parse_moves(words), words, {}), key=lambda each: len(each[0])):
        plurals = _plurals(requests) if _PLURAL.search(typed) else ()
        for each in requests, *plurals, *(_one_joker(requests) if has_aside else ()):
            found.setdefault(each, Reading(len(ways), each))
    if not found:
        raise RummyError(say("Cannot tell which cards are meant. Name each one, as in 'meld 4H 5H JK=6H, discard KD'."))
    return tuple(found.values())


def read_hand(typed: str) -> list[int]:
    """Return the places of the cards in a list of them."""
    words = words_in(typed.replace(" as", " AS"))  # a joker in a hand stands for nothing
    parse_moves(words, "hand")
    return [piece.place for word in words for piece in word.pieces]
