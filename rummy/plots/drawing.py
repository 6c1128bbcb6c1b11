"""Cards and tiles as HTML, and as text with or without a terminal's colours."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple


class Ink(NamedTuple):
    sign: str
    colour: str
    ansi: str


_BLACK, _RED, _JOKER = "#1a1a1a", "#c8102e", Ink("☺", "#7b3294", "35")
_INKS = {
    "hula": {
        "S": Ink("♠", _BLACK, "39"),
        "H": Ink("♥", _RED, "31"),
        "D": Ink("♦", _RED, "31"),
        "C": Ink("♣", _BLACK, "39"),
    },
    # The letter under a tile's number keeps the colours apart for every eye.
    "rummikub": {
        "B": Ink("B", "#0060b0", "94"),
        "R": Ink("R", _RED, "91"),
        "O": Ink("O", "#c77700", "33"),
        "K": Ink("K", _BLACK, "39"),
    },
}
_PIECE = (
    "display:inline-block;box-sizing:border-box;width:30px;height:42px;margin:2px 1px;padding-top:3px;"
    "border-radius:4px;text-align:center;font:bold 15px/17px sans-serif;vertical-align:top;"
)


def looks(game: str, piece: str) -> tuple[str, str, Ink]:
    """(the upper line, the lower line, the ink)."""
    name, _, stands_for = piece.partition("=")
    if name in ("J", "JK"):
        return _JOKER.sign, stands_for or name, _JOKER
    rank, suit = (name[:-1], name[-1]) if game == "hula" else (name[1:], name[0])
    return rank, _INKS[game][suit].sign, _INKS[game][suit]


def marked(melds: Sequence[Sequence[str]], new: Iterable[str]) -> list[list[bool]]:
    """Which pieces are the new ones. Of equal pieces, the last on the table count as new."""
    left = Counter(piece.split("=")[0] for piece in new)
    marks: list[list[bool]] = []
    for meld in reversed(melds):
        names = [piece.split("=")[0] for piece in meld]
        marks.append([])
        for name in names:
            marks[-1].append(left[name] > 0)
            left[name] -= 1
    return marks[::-1]


def html_pieces(game: str, melds: Sequence[Sequence[str]], new: Iterable[str] = ()) -> str:
    groups = []
    for meld, marks in zip(melds, marked(melds, new), strict=True):
        pieces = []
        for piece, mark in zip(meld, marks, strict=True):
            upper, lower, ink = looks(game, piece)
            ground = "#fff" if game == "hula" else "#fdf6e3"
            frame = (
                "background:#d9f2e4;border:2px solid #00754f" if mark else f"background:{ground};border:1px solid #888"
            )
            size = 15 if lower in "♠♥♦♣" else 10
            pieces.append(
                f'<span title="{escape(piece)}" style="{_PIECE}{frame};color:{ink.colour}">{escape(upper)}<br>'
                f'<span style="font-size:{size}px">{escape(lower)}</span></span>'
            )
        groups.append(f'<span style="display:inline-block;margin-right:14px">{"".join(pieces)}</span>')
    return "".join(groups) or "<i>none</i>"


def html_rows(title: str, rows: Iterable[tuple[str, str]]) -> str:
    """``rows`` are (a label as text, content as HTML)."""
    lines = "".join(
        f'<div style="display:flex;align-items:center;min-height:46px"><div style="flex:0 0 13em;line-height:1.2;'
        f'overflow-wrap:anywhere;padding-right:1em">{escape(label)}</div><div>{content}</div></div>'
        for label, content in rows
    )
    return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(title)}</b></p>{lines}</div>'


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and (sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR")))


def text_pieces(game: str, melds: Sequence[Sequence[str]], colour: bool, new: Iterable[str] = ()) -> str:
    def painted(piece: str, mark: bool) -> str:
        return f"\x1b[{looks(game, piece)[2].ansi}{';1;4' * mark}m{piece}\x1b[0m" if colour else piece

    groups = (" ".join(map(painted, meld, marks)) for meld, marks in zip(melds, marked(melds, new), strict=True))
    return " | ".join(filter(None, groups)) or "none"
