"""A review's grades as a table, their totals, and how they are shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import starmap
from math import hypot
from typing import Any

import pandas as pd

from rummy.core.language import say, speaking
from rummy.core.terminal import text_columns
from rummy.hula.master.grading import KINDS, LAYING, Grade
from rummy.hula.rounds.view import View
from rummy.hula.text.legality import PLAYS, Move
from rummy.hula.text.move_parser import words
from rummy.hula.text.notation import with_suits
from rummy.hula.text.player_names import YOU
from rummy.plots.drawing import html_pieces, html_rows, text_pieces
from rummy.stats.estimate import Estimate

COLUMNS = "turn kind played best loss low high n mistake hand table discards hand_sizes stock".split()


def in_words(view: View, moves: Sequence[Move], kind: str = "") -> str:
    """Describe a decision's moves in one line."""
    if kind == LAYING and not any(move.do in PLAYS for move in moves):
        return say("lay nothing down")
    return ", ".join(words(move, view.table) for move in moves)


def better_moves(grade: Grade) -> list[Move]:
    """Return the best moves without the discard that follows them. That is a choice of its own, on its own samples."""
    return [move for move in grade.best if move.do != "discard"] or grade.best


def row_of(grade: Grade, slip: float) -> list[Any]:
    kind, seen, played, _, loss = grade
    view = View(seen)
    position = [list(map(str, view.hand)), [list(map(str, meld)) for meld in view.table], list(map(str, view.discards))]
    moves = [in_words(view, each, kind) for each in (played, better_moves(grade))]
    numbers = [max(float(loss.value), 0.0), float(loss.low), float(loss.high), loss.n, bool(loss.low > slip)]
    return [view.turn, kind, *moves, *numbers, *position, view.hand_sizes, view.stock_size]


def total_of(rows: pd.DataFrame) -> Estimate:
    """Return the total loss of these decisions. Their samples are independent, so their errors add in squares.

    A negative gap counts as no loss, but not for the lower end: there it must cancel those that are positive by chance.
    """
    loss, gaps = float(rows["loss"].sum()), float((rows["low"] + rows["high"]).sum() / 2)
    margin = hypot(*(rows["high"] - rows["low"]) / 2)
    return Estimate(loss, min(max(gaps - margin, 0.0), loss), max(loss, gaps) + margin, int(rows["n"].sum()))


@dataclass(frozen=True, repr=False)
class Review:
    """The ``decisions`` of one seat, and the ``loss`` of them all, from ``low`` to ``high``, in ``unit``.

    A row has the own ``turn``, the ``kind`` of decision, the move ``played`` and the ``best`` that was found. Their gap
    is measured on ``n`` fresh samples, from ``low`` to ``high``, and is a ``mistake`` if even ``low`` is above
    ``slip``. The ``loss`` is that gap, or 0 if it is negative. ``n`` is 0 if the move played was itself picked as the
    best. The position follows: ``hand``, ``table``, ``discards``, ``hand_sizes`` and ``stock``.

    A round from a practice table has each seat's player in ``names``. A typed round has what was ``read``: the
    ``players`` in turn order, and the ``melds`` on the table where the record ends.

    There is a ``warning`` if the master, who plays the moves out, loses to a simple bot under these rules.
    """

    decisions: pd.DataFrame
    loss: float
    low: float
    high: float
    seat: int
    unit: str
    slip: float
    samples: int
    seed: int
    weights: str
    lang: str = field(default="en", compare=False)
    player: str = field(default="", compare=False)
    warning: str = ""
    names: Sequence[str] = field(default=(), compare=False)
    read: dict[str, list[Any]] | None = field(default=None, compare=False)

    @property
    def totals(self) -> pd.DataFrame:
        """A row for each kind of decision: how many there were, how many were mistakes, and their loss."""
        rows = []
        for kind in KINDS:
            own = self.decisions[self.decisions["kind"] == kind]
            loss = total_of(own)
            rows.append([kind, len(own), int(own["mistake"].sum()), loss.value, loss.low, loss.high])
        return pd.DataFrame(rows, columns=["kind", "decisions", "mistakes", "loss", "low", "high"])

    def texts(self) -> tuple[str, list[list[str]], str]:
        """Return what is printed, in parts: the heading, the cells of each decision, and the note on the method."""
        with speaking(self.lang):
            return self._heading(), self._tables()[0][1:], self._note()

    def _amount(self, row: Any) -> str:
        return format(Estimate(row.loss, row.low, row.high, self.samples)) if row.high else "0"

    def _who(self) -> str:
        if self.names:
            return self.names[self.seat]
        if self.player == YOU:
            return say("You")
        seat, name = say("Seat {seat}", seat=self.seat), "".join(filter(str.isprintable, self.player))
        return f"{seat} ({name})" if name else seat

    def _heading(self) -> str:
        who = self._who()
        if self.decisions.empty:
            return say("{who} had no choice to make in this round.", who=who)
        counts = {"choices": len(self.decisions), "mistakes": int(self.decisions["mistake"].sum())}
        heading = say("{who}. Choices: {choices}. Clear mistakes: {mistakes}.", who=who, **counts)
        loss = say("Payoff given away, in {unit}: {loss}.", unit=say(self.unit), loss=self._amount(self))
        return f"{heading} {loss} {self.warning}".rstrip()

    def _as_read(self) -> list[tuple[str, list[tuple[str, Any]]]]:
        """Return, for a typed round, a title and what was read, so that its writer can see a misreading."""
        if self.read is None:
            return []
        rows = [(say("Players, in order"), ", ".join(self.read["players"])), (say("Melds"), self.read["melds"])]
        return [(say("Your record was read like this."), rows)]

    def _tables(self) -> list[list[list[str]]]:
        choices = [[say(each) for each in ("Turn", "Choice", "Played", "Better", "Loss")] + [""]]
        for row in self.decisions.itertuples():
            doubt = say("slip" if row.low > 0 else "too close to call") if row.loss else ""
            verdict = say("mistake") if row.mistake else doubt
            best, loss = (row.best, self._amount(row)) if row.loss else ("", "0")
            choices.append([str(row.turn), say(row.kind), row.played, best, loss, verdict])
        totals = [[say(each) for each in ("Choice", "How many", "Mistakes", "Loss")]]
        totals += [
            [say(row.kind), str(row.decisions), str(row.mistakes), self._amount(row)]
            for row in self.totals.itertuples()
        ]
        return [choices, totals]

    def _mistakes(self) -> Iterator[tuple[str, list[tuple[str, Any]]]]:
        """Yield a title and labelled cards or text for each mistake, the worst first."""
        mistakes = self.decisions[self.decisions["mistake"]].sort_values("loss", ascending=False, kind="stable")
        for row in mistakes.itertuples():
            title = say(
                "Turn {turn}, {kind}: you lost {loss}.", turn=row.turn, kind=say(row.kind), loss=self._amount(row)
            )
            sizes = [f"{name}: {size}" for name, size in zip(self.names, row.hand_sizes, strict=False)]
            sizes = sizes or list(map(str, row.hand_sizes))
            others = ", ".join(sizes[self.seat + 1 :] + sizes[: self.seat])
            cards = [("Hand", [row.hand]), ("Table", row.table), ("Discards", [row.discards])]
            texts = [("Others hold", say("{sizes} cards; stock {stock}", sizes=others, stock=row.stock))]
            moves = [("Played", row.played), ("Better", row.best)]
            yield title, [(say(label), each) for label, each in [*cards, *texts, *moves]]

    def _note(self) -> str:
        return say(
            "Masters played each move out, knowing only what this seat could see. A loss is measured on {samples:,} "
            "samples that did not pick the better move. A mistake clearly loses more than {slip:,g}, and a slip "
            "may lose less. 95% intervals, seed {seed}.",
            slip=self.slip,
            samples=self.samples,
            seed=self.seed,
        )

    def _text(self, colour: bool) -> str:
        def block(title: str, rows: list[tuple[str, Any]]) -> str:
            return f"{title}\n" + text_columns(
                ["", label, each if isinstance(each, str) else text_pieces("hula", each, colour)]
                for label, each in rows
            )

        with speaking(self.lang):
            parts = [*starmap(block, self._as_read()), self._heading()]
            if not self.decisions.empty:
                choices, totals = map(text_columns, self._tables())
                parts += [choices, *starmap(block, self._mistakes()), totals, self._note()]
            return "\n\n".join(parts)

    def __format__(self, spec: str) -> str:
        """``format(it, "colour")`` is for a terminal that shows colours."""
        return self._text(True) if spec == "colour" else format(repr(self), spec)

    def __repr__(self) -> str:
        return self._text(False)

    def _repr_html_(self) -> str:
        def table(rows: list[list[str]]) -> str:
            def line(cells: list[str], tag: str) -> str:
                style = "text-align:left;padding:3px 14px 3px 0;line-height:1.4"
                return "".join(f'<{tag} style="{style}">{escape(with_suits(cell))}</{tag}>' for cell in cells)

            lines = "".join(f"<tr>{line(cells, 'td' if place else 'th')}</tr>" for place, cells in enumerate(rows))
            return f'<table style="margin:0.5em 0 1em">{lines}</table>'

        def shown(each: Any) -> str:
            return escape(with_suits(each)) if isinstance(each, str) else html_pieces("hula", each)

        def block(title: str, rows: list[tuple[str, Any]]) -> str:
            return html_rows(title, ((label, shown(each)) for label, each in rows))

        with speaking(self.lang):
            parts = [*starmap(block, self._as_read()), f"<p><b>{escape(self._heading())}</b></p>"]
            if not self.decisions.empty:
                choices, totals = map(table, self._tables())
                parts += [choices, *starmap(block, self._mistakes()), totals, f"<p>{escape(self._note())}</p>"]
            return "".join(parts)
