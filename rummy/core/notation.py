"""Reading cards and tiles as people type them. Each game brings its own words."""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, islice
from typing import NamedTuple

from rummy.core.errors import RummyError, quoted
from rummy.core.language import say

MAX_TEXT = 10_000
JOKER = 13
_DASH = "[-‐‑‒–—―−]"
Typed = str | Iterable[str]
TypedTable = str | Iterable[Typed]


class Piece(NamedTuple):
    """A bitboard index or JOKER; a joker may name what it stands for."""

    place: int
    stands_for: int | None = None


class _Atom(NamedTuple):
    kind: str
    value: int  # of a dash, whether a space is beside it
    around: str  # for a message


def _joined(typed: Typed) -> str:
    text = " ".join(map(str, typed)) if isinstance(typed, list | tuple | set | frozenset) else typed
    if not isinstance(text, str):
        raise RummyError(f"Expected cards or tiles as text, or a list of texts, not {quoted(typed)}.")
    if len(text) > MAX_TEXT:
        raise RummyError(f"That is over the limit of {MAX_TEXT:,} characters. Give one hand or table.")
    return text


@dataclass(frozen=True)
class Notation:
    unreadable: str  # the message for a {text} that is no card or tile
    no_range: str  # and for one that is no range
    lanes: tuple[str, ...]  # for each suit or colour, its spellings; the first is the one written
    ranks: dict[str, int]
    jokers: str  # a pattern
    written: Mapping[str, Piece] = field(default_factory=dict)  # names as we write them, which need no parsing

    @cached_property
    def _lane_of(self) -> dict[str, int]:
        return {name.lower(): lane for lane, names in enumerate(self.lanes) for name in names.split()}

    @cached_property
    def _word(self) -> str:
        return "|".join(["[0-9]+", *map(re.escape, sorted([*self._lane_of, *self.ranks], key=len, reverse=True))])

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        blank = rf"^[ \t]*{_DASH}[ \t]|[\s,、.\[\]()'\"‘’“”\ufe0e\ufe0f\u200b\ufeff]|\bof\b"  # the first is a bullet
        kinds = {"span": r"\.\.+|[~〜∼]", "blank": blank, "dash": _DASH, "joker": self.jokers, "sign": "="}
        named = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items())
        return re.compile(rf"{named}|(?P<word>{self._word})|.", re.S | re.M)

    def _tidied(self, text: str) -> str:
        """``JK(6H)`` is ``JK=6H``."""
        if raised := re.search(r"\S*[²³¹⁰-₉]\S*", text):  # it would be read as one more digit
            raise self._unreadable(raised[0])
        half = rf"\s*(?:{self._word})\ufe0f?\s*"
        named = rf"({self.jokers})[(\[]=?({half}(?:of )?{half})[)\]]"
        return re.sub(named, r"\1=\2 ", unicodedata.normalize("NFKC", text).lower())

    def _atoms(self, text: str) -> Iterator[_Atom]:
        for match in self._pattern.finditer(text):
            if match.lastgroup == "blank":
                continue
            atom, before, after = match.group(), text[: match.start()][-30:], text[match.start() :][:30]
            around = re.split(r"[\s,]", before)[-1] + re.split(r"[\s,]", after)[0]
            if match.lastgroup in ("dash", "span"):
                spaced = before[-1:].isspace() or after[1:2].isspace()
                yield _Atom(
                    match.lastgroup,
                    spaced,
                    around if not spaced else " ".join([*before.split()[-1:], *after.split()[:2]]),
                )
            elif match.lastgroup in ("joker", "sign"):
                yield _Atom(match.lastgroup, JOKER, around)
            elif atom in self._lane_of:
                yield _Atom("lane", self._lane_of[atom] * 16, around)
            elif atom in self.ranks or (match.lastgroup == "word" and len(atom) < 3 and 1 <= int(atom) <= 13):
                yield _Atom("rank", (self.ranks.get(atom) or int(atom)) - 1, around)
            else:
                raise self._unreadable(around or atom)

    def _unreadable(self, text: str) -> RummyError:
        return RummyError(say(self.unreadable, text=quoted(text.upper())))

    def _halves(self, atoms: deque[_Atom], bare: bool = False) -> dict[str, int]:
        """Take a lane and a rank, in the order typed. In a range, a rank may stand alone."""
        first, kinds = atoms.popleft(), [atom.kind for atom in islice(atoms, 2)]
        other = {"lane": "rank", "rank": "lane"}.get(first.kind)
        if first.kind == "rank" and bare:
            return {"rank": first.value}
        if kinds == ["dash", other]:
            atoms.popleft()
        if other and atoms and atoms[0].kind == other:
            return {first.kind: first.value, other: atoms.popleft().value}
        if first.kind == "rank":
            return {"rank": first.value}
        raise self._unreadable(first.around)

    def _member(self, atoms: deque[_Atom], bare: bool) -> dict[str, int]:
        if atoms[0].kind != "joker":
            return self._halves(atoms, bare)
        joker = atoms.popleft()
        if not atoms or atoms[0].kind != "sign":
            return {"joker": 1}
        atoms.popleft()
        if not atoms or len(name := self._halves(atoms)) < 2:
            raise self._unreadable(joker.around)
        return {"joker": 1, "name": sum(name.values())}

    def _chain(self, atoms: deque[_Atom], alone: bool) -> list[Piece]:
        """One piece; two with a dash, which are a range; or more with dashes, which are a list."""
        around = atoms[0].around
        members, links = [self._member(atoms, False)], []
        while atoms and atoms[0].kind in ("dash", "span"):
            links.append(atoms.popleft())
            if not atoms:
                raise self._unreadable(links[-1].around)
            members.append(self._member(atoms, next(iter(members[0])) == "lane"))
        lanes = {each["lane"] for each in members if "lane" in each}
        if len(lanes) != 1 and any(each.keys() == {"rank"} for each in members):
            raise self._unreadable(around)
        pieces = [
            Piece(JOKER, each.get("name")) if "joker" in each else Piece(each.get("lane", min(lanes)) + each["rank"])
            for each in members
        ]
        spacings = {link.value for link in links}  # R1-R3 - R7-R9 is no list
        if len(links) != 1 and len(spacings) < 2 and all(link.kind == "dash" for link in links):
            return pieces
        ranks = {each.get("rank") for each in members}
        if len(links) == 1 and links[0].kind == "dash":  # a pair that can be no range
            if None in ranks or (len(lanes) == 2 and (len(ranks) == 1 or (alone and not atoms))):
                return pieces
        low, high = (each.get("rank", -99) for each in (members[0], members[-1]))
        high = 13 if self.ranks and high == 0 and low >= 8 else high  # an ace above the king
        # A dash between spaces may part two melds.
        clear = len(links) == len(lanes) == 1 and (
            links[0].kind == "span" or not links[0].value or (alone and not atoms)
        )
        if clear and min(low, high) >= 0 and high >= low - 1:
            return [Piece(min(lanes) + rank % 13) for rank in range(low, high + 1)] if high > low else pieces
        raise RummyError(say(self.no_range, text=quoted(links[0].around.upper())))

    def _is_written(self, text: str) -> bool:
        return self.written.keys() >= set(text.split())

    def read(self, typed: Typed) -> list[Piece]:
        """Return the pieces in a text, or in a list of texts."""
        if self._is_written(text := _joined(typed)):
            return [self.written[name] for name in text.split()]
        pieces: list[Piece] = []
        atoms = deque(self._atoms(self._tidied(text)))
        while atoms:
            pieces += self._chain(atoms, not pieces)
        return pieces

    def _grouped(self, text: str) -> list[str]:
        """Brackets and commas part melds where each group could be one, and else only pieces."""
        if self._is_written(text):
            return [text]
        for between in (r"[)\]]\s*,?\s*[(\[]", "[,、]"):
            with suppress(RummyError):
                parts = re.split(between, self._tidied(text).upper())
                if len(parts) < 2:
                    continue
                groups = [[piece.place & 15 for piece in self.read(part)] for part in parts]
                short = [each for each in groups if len(each) < 3]
                # Among cards a 7 is a meld, unless it may go with the rest.
                places = [piece.place for piece in self.read(text) if piece.place != JOKER]
                apart = len({place & 48 for place in places}) > 1 and len({place & 15 for place in places}) > 1
                lone = [[], [6]] if self.ranks and apart else [[]]
                if len(short) < len(groups) and all(each in lone for each in short):
                    return parts
        return [text]

    def read_melds(self, table: TypedTable) -> list[tuple[str, list[Piece]]]:
        """Each meld as typed, and as read. In a text, ``|``, ``/``, ``;`` or a new line parts them."""
        parts = table
        if not isinstance(table, list | tuple):
            parts = [each for part in re.split(r"[|｜/;\n]", _joined(table)) for each in self._grouped(part)]  # type: ignore[arg-type]
        # In a meld, unlike in a hand, "joker (6H)" names the joker.
        spaced = re.compile(rf"({self.jokers}) +(?=[(\[])", re.IGNORECASE)
        texts = [_joined(part).strip() for part in parts]
        return [(text, pieces) for text in texts if (pieces := self.read(spaced.sub(r"\1", text)))]


def as_meld(pieces: list[Piece], is_meld: Callable[[int, int], bool], guess: bool = True) -> tuple[int, int] | None:
    """Return (naturals, what the jokers stand for), or None if no naming of the unnamed jokers makes a meld.

    A joker first stands for the card of its place in a run. Other names are tried only with ``guess``.
    """
    places = [piece.place for piece in pieces if piece.place != JOKER]
    names = [piece.stands_for for piece in pieces if piece.stands_for is not None]
    unnamed = [position for position, piece in enumerate(pieces) if piece == Piece(JOKER)]
    if not places or len(set(places)) < len(places) or len(set(names)) < len(names) or len(unnamed) > 4:
        return None
    naturals, named = sum(1 << place for place in places), sum(1 << name for name in names)
    lane, rank, first = places[0] & 48, places[0] & 15, pieces.index(Piece(places[0]))
    as_typed = tuple(lane + (rank + position - first) % 13 for position in unnamed)

    def namings() -> Iterator[tuple[int, ...]]:
        yield as_typed
        if guess:
            related = [place for place in range(61) if place & 15 < 13 and (place & 48 == lane or place & 15 == rank)]
            yield from combinations(related, len(unnamed))

    for choice in namings():
        wilds = sum(1 << place for place in set(choice))
        if wilds.bit_count() == len(unnamed) and not wilds & (naturals | named) and is_meld(naturals, wilds | named):
            return naturals, wilds | named
    return None
