"""Cards and tiles as HTML, and as text with or without a terminal's colours."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import combinations, permutations, product

from rummy.core.language import say
from rummy.core.notation import JOKER
from rummy.game.interface import Face
from rummy.simulation.registry import get_game

Melds = Sequence[Sequence[str]]
_PIECE = (
    "display:inline-block;box-sizing:border-box;width:30px;height:42px;margin:2px 1px;padding-top:3px;"
    "border-radius:4px;text-align:center;font:bold 15px/17px sans-serif;vertical-align:top;"
)


def face_of(game: str, piece: str) -> Face:
    """Return how to draw a card, a tile or a joker, which shows what it stands for."""
    name, _, stands_for = piece.partition("=")
    if name == get_game(game).pieces[JOKER]:
        return Face("☺", stands_for or name, "#7b3294", "35")
    return get_game(game).face(name)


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


def html_pieces(game: str, melds: Melds, earlier: Melds | None = None) -> str:
    groups = []
    for meld, marks in zip(melds, marked(melds, earlier), strict=True):
        pieces = []
        for piece, mark in zip(meld, marks, strict=True):
            upper, lower, colour, _ = face_of(game, piece)
            lower, ground = get_game(game).with_signs(lower), get_game(game).piece_background
            frame = (
                "background:#d9f2e4;border:2px solid #00754f" if mark else f"background:{ground};border:1px solid #888"
            )
            size = 15 if lower in "♠♥♦♣" else 10
            pieces.append(
                f'<span title="{escape(piece)}" style="{_PIECE}{frame};color:{colour}">{escape(upper)}<br>'
                f'<span style="font-size:{size}px">{escape(lower)}</span></span>'
            )
        if pieces:
            groups.append(f'<span style="display:inline-block;margin-right:14px">{"".join(pieces)}</span>')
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
        return f"\x1b[{face_of(game, piece).ansi}{';1;4' if mark else ''}m{piece}\x1b[0m" if colour else piece

    groups = (" ".join(map(painted, meld, marks)) for meld, marks in zip(melds, marked(melds, earlier), strict=True))
    return " | ".join(filter(None, groups)) or say("none")
