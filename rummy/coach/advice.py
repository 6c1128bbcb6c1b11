"""``Advice``: the ranked moves of a position, as text and as a table for a notebook."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd

from rummy.core.arguments import on_command_line
from rummy.core.terminal import text_columns
from rummy.plots.drawing import Melds, html_pieces, marked
from rummy.simulation.registry import get_game
from rummy.stats.estimate import Estimate
from rummy.stats.numbers import typeset

_IN_LINE = "display:inline-block;vertical-align:middle;zoom:0.9;margin-right:-12px"  # a row ends in a margin


def column_names(measure: str) -> list[str]:
    """Return the columns of a measure's value and of its interval's two ends."""
    return [measure, "low", "high"] if measure == "score" else [measure, f"{measure}_low", f"{measure}_high"]


def _cell(row: pd.Series, measure: str, style: str) -> str:
    value, low, high = map(float, row[column_names(measure)])
    return format(Estimate(value, low, high, row["n"]), style)


def _with_pieces(game: str, words: str) -> str:
    """Return a sentence as HTML, with each row of cards or tiles in it drawn."""
    name = "|".join(get_game(game).pieces.values())
    piece = rf"\b(?:{name})\b(?:=(?:{name})\b)?"
    parts = re.split(rf"({piece}(?: (?:\| )?{piece})*)", words)
    for place in range(0, len(parts), 2):
        parts[place] = escape(parts[place]).replace("\n", "<br>")
    for place in range(1, len(parts), 2):
        drawn = html_pieces(game, [meld.split() for meld in parts[place].split("|")])
        parts[place] = f'<span style="{_IN_LINE}">{drawn}</span>'
    return "".join(parts)


def _not_in(melds: Melds, others: Melds) -> Melds:
    return list((Counter(map(tuple, melds)) - Counter(map(tuple, others))).elements())


def _bracketed(made: Melds, gone: Melds) -> str:
    """Return the melds that were made as text, with the pieces that came from the hand in brackets."""
    melds = []
    for meld, marks in zip(made, marked(made, gone), strict=True):
        melds.append(" ".join(f"[{piece}]" if mark else piece for piece, mark in zip(meld, marks, strict=True)))
    return " | ".join(melds)


@dataclass(frozen=True, repr=False)
class Advice:
    """``moves``, best first, the ``reason`` for the best, and what was ``assumed`` about the rest of the position.

    A row has the ``move`` in words (and after a take, what to do ``then``), the cards ``laid`` and the ``discard``;
    the expected ``payoff``, in ``unit``; and in a match, the ``chance`` of winning it. ``loss`` is what the move gives
    away to the best, by the chance if there is one and else by the payoff. Beside these are the own ``score``, that
    minus the best move's (``behind``), and that minus the others' mean (``against_table``). Each has its interval.
    A move that is clearly worse gets fewer samples, ``n``. In Rummikub a row also has the ``table`` after the move.

    Printed or in a notebook, it has the rows that are ``shown``: the best few, and the best of each other kind.
    Under a Rummikub move are the sets that it makes, in which the tiles that it lays are marked.
    There is a ``warning`` if the master, who plays the moves out, loses to a simple bot under these rules.
    """

    moves: pd.DataFrame
    assumed: list[str]
    samples: int
    seed: int
    reason: str = ""
    unit: str = "points"
    weights: str = ""
    shown: Sequence[int] = ()
    low_score_wins: bool = False
    warning: str = ""
    game: str = "hula"

    def _columns(self, place: int, row: pd.Series) -> dict[str, str]:
        """Return one line of the table, by heading."""
        in_match, payoff = "chance" in row, f"Payoff, in {self.unit}"
        line = {"Move": ", then ".join(filter(None, [row["move"], row["then"]]))}
        if in_match:
            line["Wins the match"] = _cell(row, "chance", "%")
        else:
            line[payoff] = _cell(row, "payoff", "+")
        loss = _cell(row, "loss", "%" if in_match else "") if row["loss_low"] > 0 else "no clear difference"
        line["Behind the best"] = loss if place else ""
        line[payoff] = _cell(row, "payoff", "+")
        if self.low_score_wins or self.unit != "points":  # otherwise the score is the payoff
            line["Own score"] = _cell(row, "score", "")
        line["Samples"] = f"{row['n']:,}"
        return line

    def _lines(self) -> list[list[str]]:
        """Return the table's headings, and then its rows."""
        lines = [self._columns(place, self.moves.iloc[place]) for place in self.shown]
        return [list(lines[0]), *(list(line.values()) for line in lines)]

    def _changes(self, place: int) -> tuple[Melds, Melds]:
        """Return the melds that a move makes and those that they replace, if the moves come with their tables."""
        if "table" not in self.moves:
            return [], []
        before = next(row.table for row in self.moves.itertuples() if not row.laid)  # one may always draw or pass
        after = self.moves["table"].iloc[place]
        return _not_in(after, before), _not_in(before, after)

    def _more(self) -> str:
        more = len(self.moves) - len(self.shown)
        return f"and {more} more, {'with --json' if on_command_line() else 'in .moves'}" if more else ""

    def _key(self, mark: str) -> str:
        good = "A high payoff is good, and a low score." if self.low_score_wins else "A high payoff is good."
        if any(self._changes(place)[0] for place in self.shown):
            good = f"Under a move are the sets that it makes, with your tiles {mark}. {good}"
        return f"{good} 95% intervals, seed {self.seed}."

    def __repr__(self) -> str:
        headings, *rows = text_columns(self._lines()).splitlines()
        lines = [headings]
        for place, row in zip(self.shown, rows, strict=True):
            made, gone = self._changes(place)
            lines += [row, f"    {_bracketed(made, gone)}"] if made else [row]
        table = "\n".join([*lines, self._more()]).rstrip()
        notes = f"{self._key('in brackets')}\nAssumed: {'; '.join(self.assumed)}."
        return "\n\n".join(filter(None, [table, self.reason, self.warning, notes]))

    def _repr_html_(self) -> str:
        def row(tag: str, move: str, *numbers: str) -> str:
            style = "padding:1px 0.7em;text-align:"
            cells = [f'<{tag} style="{style}left">{move}</{tag}>']
            cells += [f'<{tag} style="{style}right;white-space:nowrap">{escape(each)}</{tag}>' for each in numbers]
            return f"<tr>{''.join(cells)}</tr>"

        headings, *lines = self._lines()
        body = ""
        for place, (words, *numbers) in zip(self.shown, lines, strict=True):
            move = _with_pieces(self.game, words)
            made, gone = self._changes(place)
            if made:
                move += f'<div style="margin-left:1.5em;zoom:0.8">{html_pieces(self.game, made, gone)}</div>'
            body += row("td", move, *map(typeset, numbers))
        table = f'<table style="margin:0;font-size:inherit;table-layout:auto"><thead>{row("th", *headings)}</thead>'
        parts = [
            f"<b>{escape(self.warning)}</b>" if self.warning else "",
            f"{table}<tbody>{body}</tbody></table>{escape(self._more())}",
            _with_pieces(self.game, self.reason),
            _with_pieces(self.game, f"Assumed: {'; '.join(self.assumed)}. {self._key('in green')}"),
        ]
        blocks = "".join(f'<div style="margin-bottom:0.6em">{part}</div>' for part in parts if part)
        return f'<div class="tex2jax_ignore mathjax_ignore">{blocks}</div>'
