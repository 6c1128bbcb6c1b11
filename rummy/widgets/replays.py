"""``replay``: any game, move by move."""

from dataclasses import dataclass
from html import escape
from typing import Any

from rummy.core.language import say, speaking, translate
from rummy.core.settings import GAME_NUMBER, Choice
from rummy.game.interface import Frame, Game
from rummy.plots.drawing import html_pieces, html_rows, text_pieces
from rummy.rules.loading import load_rules
from rummy.simulation.lineup import BotsLike
from rummy.simulation.registry import get_game
from rummy.storage.game_lookup import transcript_of
from rummy.storage.transcripts import Transcript, frames_of

_EARLIER_MOVES = 5  # the earlier moves that stay on show


@dataclass(frozen=True, repr=False)
class Replay:
    """A game's ``transcript``. Printed, it lists the moves; in a notebook it draws the table, move by move."""

    transcript: Transcript
    _frames: list[Frame]
    _lang: str = "en"

    def hands(self, move: int = -1) -> list[list[str]]:
        """Return each seat's cards or tiles after this many moves: 0 is the deal, and -1 the end."""
        return self._frames[move].hands

    def table(self, move: int = -1) -> list[list[str]]:
        """Return the melds on the table after this many moves."""
        return self._frames[move].table

    @property
    def _game(self) -> Game:
        return get_game(load_rules(self.transcript["rules"]).game)

    def _title(self) -> str:
        origin = {key: self.transcript.get(key, "?") for key in ("game", "seed")}
        return say("{name}, game {game} of seed {seed}", name=say(self._game.title), **origin)

    def _outcome(self) -> str:
        if "failure" in self.transcript:
            return f"Stopped: {self.transcript['failure']}"
        ending, winners, scores, payoffs = (self.transcript[key] for key in ("ending", "winners", "scores", "payoffs"))
        names = self._frames[0].names
        paid = ", ".join(f"{round(each, 2):+,.15g}" for each in payoffs)
        return say(
            "Ending: {ending}. Won by seat {seats}. Payoffs, in {unit}: {paid}. Scores: {scores}.",
            ending=say(ending.replace("_", " ")),
            seats=", ".join(f"{seat} ({names[seat]})" if names else str(seat) for seat in winners),
            unit=say(load_rules(self.transcript["rules"]).unit),
            paid=paid,
            scores=", ".join(map(str, scores)),
        )

    def _seat(self, seat: int) -> str:
        if names := self._frames[0].names:
            return names[seat]
        bots = self.transcript.get("bots")
        name = str(bots[seat]) if isinstance(bots, list) and seat < len(bots) else ""
        return f"{say('Seat {seat}', seat=seat)} {''.join(filter(str.isprintable, name))}".strip()

    def _text(self, colour: bool) -> str:
        def pieces(melds: list[list[str]]) -> str:
            return text_pieces(self._game.name, melds, colour)

        def hands(frame: Frame) -> list[str]:
            return [f"  {self._seat(seat)}: {pieces([hand])}" for seat, hand in enumerate(frame.hands)]

        with speaking(self._lang):
            first, last = self._frames[0], self._frames[-1]
            lines = [self._title(), *hands(first)]
            if first.pile:
                lines.append(f"  {say('Upcard')}: {pieces([first.pile])}")
            lines.append("")
            for step, (before, frame) in enumerate(zip(self._frames, self._frames[1:], strict=False), 1):
                held = "" if frame.seat is None else say("holds {cards}", cards=pieces([frame.hands[frame.seat]]))
                lines.append(f"{step:3} {frame.caption:38} {held}")
                if frame.table != before.table:
                    lines.append("      " + say("table: {melds}", melds=pieces(frame.table)))
            return "\n".join([*lines, "", *hands(last), self._outcome()])

    def _html(self, step: int) -> str:
        frame, before, game = self._frames[step], self._frames[max(step - 1, 0)], self._game

        def row(label: str, now: list[list[str]], earlier: list[list[str]]) -> tuple[str, str]:
            return label, html_pieces(game.name, now, earlier)

        with speaking(self._lang):
            rows = [
                row(f"{'▶ ' if seat == frame.seat else ''}{self._seat(seat)}", [hand], [before.hands[seat]])
                for seat, hand in enumerate(frame.hands)
            ]
            rows.append(row(say("Table"), frame.table, before.table))
            if game.has_discards:
                rows.append(row(say("Discards"), [frame.pile], [before.pile]))
            rows.append((say(game.stock_name), str(frame.stock_size)))
            outcome = f" {self._outcome()}" if step == len(self._frames) - 1 else ""
            captions = (f"{n}. {self._words(n)}" for n in range(step - 1, max(step - _EARLIER_MOVES - 1, 0), -1))
            rows.append((say("Before that"), "<br>".join(map(escape, captions))))
            number = f"{say('Move')} {step}: " if step else ""
            return html_rows(f"{self._title()}. {number}{self._words(step)}.{outcome}", rows)

    def _words(self, step: int) -> str:
        return self._game.with_signs(self._frames[step].caption)

    def __format__(self, spec: str) -> str:
        """``format(it, "colour")`` is for a terminal that shows colours."""
        return self._text(True) if spec == "colour" else format(repr(self), spec)

    def __repr__(self) -> str:
        return self._text(False)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        import ipywidgets

        last = len(self._frames) - 1
        slider = ipywidgets.IntSlider(0, 0, last, description=translate("Move", self._lang), layout={"width": "26em"})
        picture = ipywidgets.HTML(self._html(0))
        slider.observe(lambda change: setattr(picture, "value", self._html(change["new"])), "value")

        def button(label: str, step: int) -> Any:
            made = ipywidgets.Button(description=translate(label, self._lang), layout={"width": "6em"})
            made.on_click(lambda _: setattr(slider, "value", slider.value + step))  # the slider stops at its ends
            return made

        steps = map(button, ("Deal", "◀ Back", "Next ▶", "End"), (-last, -1, 1, last))
        controls = ipywidgets.HBox([*steps, slider], layout={"flex_flow": "row wrap"})
        return {**ipywidgets.VBox([controls, picture])._repr_mimebundle_(), "text/plain": repr(self)}


def replay(
    source: Any = "hula", game: int | None = None, *, bots: BotsLike | None = None, seed: int = 1, side: str = "a"
) -> Replay:
    """Replay a game move by move. The result prints as a list of moves, and draws the table in a notebook.

    Args:
        source: Rules; a games table, one of its rows or its Parquet file; a transcript or a file of them; a practice
            table; or a finished ``Round``.
        game: The game's number, if the source holds several; by default, the first.
        bots: Who plays; by default the source's own bots, or ``steady`` if the source is rules.
        seed: The seed, if the source is rules.
        side: For a row of a comparison, whose game to replay: ``"a"`` or ``"b"``.

    Raises:
        RummyError: The source has no such game, a move is illegal, or the replay differs from the stored scores.

    >>> replay("hula", 17, seed=1).transcript["game"]
    17
    """
    number = None if game is None else GAME_NUMBER.read("game", game)
    if not hasattr(source, "attrs"):
        source = getattr(source, "transcript", source)  # a practice table, a Round or a replay
    transcript = transcript_of(source, number, bots, seed, Choice(("a", "b")).read("side", side))
    with speaking(None if get_game(load_rules(transcript["rules"]).game).translated else "en") as spoken:
        return Replay(transcript, frames_of(transcript), spoken)
