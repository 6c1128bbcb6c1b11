"""Cards and tiles as HTML, and as text with or without a terminal's colours."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from itertools import combinations, permutations, product
from typing import NamedTuple

from rummy.core.language import say

Melds = Sequence[Sequence[str]]
_CARD = re.compile(r"(?<![0-9A-Za-z])(10|[2-9AJQK])([SHDC])(?![0-9A-Za-z])")


class PieceStyle(NamedTuple):
    sign: str
    colour: str
    ansi: str


_BLACK, _RED, _JOKER = "#1a1a1a", "#c8102e", PieceStyle("☺", "#7b3294", "35")
_INKS = {
    "hula": {
        "S": PieceStyle("♠", _BLACK, "39"),
        "H": PieceStyle("♥", _RED, "31"),
        "D": PieceStyle("♦", _RED, "31"),
        "C": PieceStyle("♣", _BLACK, "39"),
    },
    # The letter under a tile's number keeps the colours apart for every eye.
    "rummikub": {
        "B": PieceStyle("B", "#0060b0", "94"),
        "R": PieceStyle("R", _RED, "91"),
        "O": PieceStyle("O", "#c77700", "33"),
        "K": PieceStyle("K", _BLACK, "39"),
    },
}
_PIECE = (
    "display:inline-block;box-sizing:border-box;width:30px;height:42px;margin:2px 1px;padding-top:3px;"
    "border-radius:4px;text-align:center;font:bold 15px/17px sans-serif;vertical-align:top;"
)


def looks(game: str, piece: str) -> tuple[str, str, PieceStyle]:
    """(the upper line, the lower line, the ink)."""
    name, _, stands_for = piece.partition("=")
    if name in ("J", "JK"):
        return _JOKER.sign, stands_for or name, _JOKER
    rank, suit = (name[:-1], name[-1]) if game == "hula" else (name[1:], name[0])
    return rank, _INKS[game][suit].sign, _INKS[game][suit]


def _bare(piece: str) -> str:
    return piece.partition("=")[0]


def _places(melds: Melds, name: str) -> list[tuple[int, int]]:
    return [(row, at) for row, meld in enumerate(melds) for at, piece in enumerate(meld) if _bare(piece) == name]


def marked(melds: Melds, earlier: Melds | None) -> list[list[bool]]:
    """Which pieces were not among the ``earlier`` ones. Of equal pieces, the old are those that kept their company."""

    def likeness(old: tuple[int, int], new: tuple[int, int]) -> float:
        was, now = set(before[old[0]]), set(melds[new[0]])
        same_name = before[old[0]][old[1]] == melds[new[0]][new[1]]
        return len(was & now) + same_name + len(was & now) / len(was | now)

    before = melds if earlier is None else earlier
    marks = [[earlier is not None] * len(meld) for meld in melds]
    for name in {_bare(piece) for meld in before for piece in meld}:
        old, new = _places(before, name), _places(melds, name)
        size = min(len(old), len(new))
        pairings = product(combinations(old, size), permutations(new, size))
        for row, at in max(pairings, key=lambda pairing: sum(map(likeness, *pairing)))[1]:
            marks[row][at] = False
    return marks


def with_suits(text: str) -> str:
    """Each card of a sentence with its suit's sign: 7H becomes 7♥."""
    return _CARD.sub(lambda card: card[1] + _INKS["hula"][card[2]].sign, text)


def html_pieces(game: str, melds: Melds, earlier: Melds | None = None) -> str:
    groups = []
    for meld, marks in zip(melds, marked(melds, earlier), strict=True):
        pieces = []
        for piece, mark in zip(meld, marks, strict=True):
            upper, lower, ink = looks(game, piece)
            lower = with_suits(lower)
            ground = "#fff" if game == "hula" else "#fdf6e3"
            frame = (
                "background:#d9f2e4;border:2px solid #00754f" if mark else f"background:{ground};border:1px solid #888"
            )
            size = 15 if lower in "♠♥♦♣" else 10
            pieces.append(
                f'<span title="{escape(piece)}" style="{_PIECE}{frame};color:{ink.colour}">{escape(upper)}<br>'
                f'<span style="font-size:{size}px">{escape(lower)}</span></span>'
            )
        groups += [f'<span style="display:inline-block;margin-right:14px">{"".join(pieces)}</span>'] * bool(pieces)
    return "".join(groups) or f"<i>{say('none')}</i>"


def html_rows(title: str, rows: Iterable[tuple[str, str]]) -> str:
    """``rows`` are (a label as text, content as HTML)."""
    lines = "".join(
        f'<div style="display:flex;align-items:center;min-height:2em"><div style="flex:0 0 13em;line-height:1.2;'
        f'overflow-wrap:anywhere;padding-right:1em">{escape(label)}</div><div>{content}</div></div>'
        for label, content in rows
    )
    return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(title)}</b></p>{lines}</div>'


def text_pieces(game: str, melds: Melds, colour: bool, earlier: Melds | None = None) -> str:
    def painted(piece: str, mark: bool) -> str:
        return f"\x1b[{looks(game, piece)[2].ansi}{';1;4' * mark}m{piece}\x1b[0m" if colour else piece

    groups = (" ".join(map(painted, meld, marks)) for meld, marks in zip(melds, marked(melds, earlier), strict=True))
    return " | ".join(filter(None, groups)) or say("none")
