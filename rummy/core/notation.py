"""Reading cards and tiles as people type them. Each game brings its own words."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from rummy.core.errors import RummyError, quoted
from rummy.core.language import say

MAX_TEXT = 10_000
JOKER = 13
Typed = str | Iterable[str]
TypedTable = str | Iterable[Typed]


class Piece(NamedTuple):
    """A bitboard index or JOKER; a joker may name what it stands for."""

    place: int
    stands_for: int | None = None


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
    lanes: tuple[str, ...]  # for each suit or colour, its spellings; the first is the one written
    ranks: dict[str, int]
    jokers: str  # a pattern

    @cached_property
    def _lane_of(self) -> dict[str, int]:
        return {name.lower(): lane for lane, names in enumerate(self.lanes) for name in names.split()}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        words = "|".join(map(re.escape, sorted([*self._lane_of, *self.ranks], key=len, reverse=True)))
        blank = r"[\s,、.\-\[\]()'\"‘’“”\ufe0e\ufe0f\u200b\ufeff]+|\bof\b"
        return re.compile(rf"(?P<blank>{blank})|(?P<joker>{self.jokers})|(?P<sign>=)|(?P<word>[0-9]+|{words})|.", re.S)

    def _atoms(self, text: str) -> Iterator[tuple[str, int, str]]:
        text = unicodedata.normalize("NFKC", text).lower()
        for match in self._pattern.finditer(text):
            if match.lastgroup == "blank":
                continue
            atom = match.group()
            around = re.split(r"[\s,]", text[: match.start()])[-1] + re.split(r"[\s,]", text[match.start() :])[0]
            if match.lastgroup in ("joker", "sign"):
                yield match.lastgroup, JOKER, around
            elif atom in self._lane_of:
                yield "lane", self._lane_of[atom] * 16, around
            elif atom in self.ranks or (match.lastgroup == "word" and len(atom) < 3 and 1 <= int(atom) <= 13):
                yield "rank", (self.ranks.get(atom) or int(atom)) - 1, around
            else:
                raise self._unreadable(around or atom)

    def _unreadable(self, text: str) -> RummyError:
        return RummyError(say(self.unreadable, text=quoted(text.upper())))

    def read(self, typed: Typed) -> list[Piece]:
        pieces: list[Piece] = []
        atoms = self._atoms(_joined(typed))
        for kind, value, around in atoms:
            naming = kind == "sign" and pieces[-1:] == [Piece(JOKER)]
            if naming:
                kind, value, _ = next(atoms, ("", 0, ""))
            elif kind == "joker":
                pieces.append(Piece(JOKER))
                continue
            other_kind, other, _ = next(atoms, ("", 0, ""))
            if {kind, other_kind} != {"lane", "rank"}:
                raise self._unreadable(around)
            pieces[len(pieces) - naming :] = [Piece(JOKER, value + other) if naming else Piece(value + other)]
        return pieces

    def read_melds(self, table: TypedTable) -> list[tuple[str, list[Piece]]]:
        """Each meld as typed, and as read. In a text, ``|``, ``/``, ``;`` or a new line parts them."""
        parts = table if isinstance(table, list | tuple) else re.split(r"[|｜/;\n]", _joined(table))  # type: ignore[arg-type]
        return [(_joined(part).strip(), pieces) for part in parts if (pieces := self.read(part))]


def as_meld(pieces: list[Piece], is_meld: Callable[[int, int], bool], guess: bool = True) -> tuple[int, int] | None:
    """(naturals, what the jokers stand for), or None if no naming of the unnamed jokers makes a meld.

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
    related = [place for place in range(61) if place & 15 < 13 and (place & 48 == lane or place & 15 == rank)]
    for choice in (as_typed, *combinations(related * guess, len(unnamed))):
        wilds = sum(1 << place for place in set(choice))
        if wilds.bit_count() == len(unnamed) and not wilds & (naturals | named) and is_meld(naturals, wilds | named):
            return naturals, wilds | named
    return None
