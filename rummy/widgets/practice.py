"""``practice``: a table to play at in a notebook. The browser is sent only what the person's seat can see."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from rummy.coach.practice_session import PracticeSession
from rummy.coach.review import review
from rummy.coach.review_result import in_words
from rummy.core.errors import RummyError
from rummy.core.language import say, speaking
from rummy.hula.master.grading import hint_for
from rummy.hula.rounds.view import View
from rummy.hula.text.legality import Move
from rummy.hula.text.move_parser import Ambiguous, Request, read_requests, words
from rummy.hula.text.notation import NOTATION, with_suits
from rummy.plots.drawing import face_of, marked
from rummy.rules.loading import RulesLike, describe
from rummy.simulation.lineup import BotsLike
from rummy.storage.transcripts import Transcript

_MOVES = {  # each button's label and key
    "draw": ("Draw", "D"),
    "take": ("Take", "T"),
    "pass": ("Pass", "P"),
    "meld": ("Meld", "M"),
    "layoff": ("Lay off", "L"),
    "discard": ("Discard", "X"),
    "stop": ("Stop", "S"),
    "special": ("Special", "W"),
}
_TOOLS = {
    "hint": ("Hint", "H"),
    "undo": ("Undo", "U"),
    "again": ("Same deal again", "A"),
    "review": ("Review", "R"),
    "next": ("Next round", "N"),
}
_LABELS = {
    "stock": "Stock",
    "discards": "Discards",
    "table": "Table",
    "hand": "Your hand",
    "keys": "Click cards, or press 1 to 0, or the arrows and Space. Then press a button, or its letter.",
    "waiting": "Thinking. The very first time, this takes a minute or two.",
}


def _cards(melds: list[Any], earlier: list[Any] | None = None) -> list[list[dict[str, Any]]]:
    def card(name: str, new: bool) -> dict[str, Any]:
        upper, lower, colour, _ = face_of("hula", name)
        return {"name": name, "upper": upper, "lower": with_suits(lower), "ink": colour, "new": new}

    return [list(map(card, meld, marks)) for meld, marks in zip(melds, marked(melds, earlier), strict=True)]


class Practice(anywidget.AnyWidget):
    """The practice table's widget. ``transcripts`` has the finished rounds, and ``transcript`` the last of them."""

    _esm, _css = (Path(__file__).with_suffix(kind).read_text(encoding="utf-8") for kind in (".js", ".css"))
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(self, session: PracticeSession, lang: str) -> None:
        super().__init__()
        self._session, self._lang, self._replies = session, lang, 0
        self.on_msg(lambda _, message, __: self._on_message(message))
        with speaking(lang):
            self._show(-1)

    @property
    def transcripts(self) -> list[Transcript]:
        return self._session.transcripts

    @property
    def transcript(self) -> Transcript:
        if not self.transcripts:
            raise RummyError("No round is finished yet. Play one to its end at the table, and run this again.")
        return self.transcripts[-1]

    def play(self, moves: str) -> None:
        """Make typed moves, like ``"draw, meld 7H, discard KD"``. An illegal move raises ``RummyError``."""
        with speaking(self._lang):
            count = len(self._session.moments)
            self._session.move(read_requests(str(moves)))
            self._show(count)

    def __repr__(self) -> str:
        return f"Practice at a table of Hula, round {self._session.number}. It is played in JupyterLab."

    def _on_message(self, message: dict[str, Any]) -> None:
        session, do, count = self._session, message["do"], len(self._session.moments)
        extra: dict[str, Any] = {}
        with speaking(self._lang):
            try:
                if do in _MOVES:
                    cards = message["cards"] if do in ("meld", "layoff", "discard") else []
                    session.move([Request(do, NOTATION.read(cards), message.get("meld"))], in_order=False)
                elif do == "hint":
                    extra = self._hint()
                elif do == "review":
                    extra = {"review": review(session.round, seat=session.seat)._repr_html_(), "kept": True}
                else:
                    {"undo": session.undo, "again": session.again, "next": session.next_round}[do]()
                    count = len(session.moments) if do == "undo" else -1
            except Ambiguous as error:
                extra = {"note": say("Which way?"), "choices": list(map(self._choice, error.choices)), "kept": True}
            except RummyError as error:
                extra = {"note": with_suits(str(error).splitlines()[0]), "refused": True, "kept": True}
            self._show(count, **extra)

    def _choice(self, move: Move) -> dict[str, Any]:
        label = with_suits(words(move, self._session.view.table))
        return {"label": label, "do": move.do, "cards": move.cards, "meld": move.meld}

    def _hint(self) -> dict[str, Any]:
        moves = hint_for(self._session.round.observe(self._session.seat))
        note = self._session.hint_text(with_suits(in_words(self._session.view, moves)))
        return {"note": note, "select": [card.partition("=")[0] for card in moves[0].cards if moves[0].do != "take"]}

    def _frame(self, count: int) -> dict[str, Any]:
        """Return what the browser draws after ``count`` of this round's moves."""
        session = self._session
        moments = session.moments[:count]
        view, before = (moments[-1].after, moments[-1].before) if moments else (session.dealt, session.dealt)
        view = session.view if count == len(session.moments) else view
        shown = session.round.over and view is session.view
        return {
            "players": [self._player(player, view, shown) for player in range(session.rules.players)],
            "mover": session.seats().index(moments[-1].seat) if moments and moments[-1].seat is not None else None,
            "hand": _cards([view.hand], [before.hand])[0],
            "table": _cards(view.table, before.table),
            "discards": _cards([view.discards], [before.discards])[0],
            "stock": view.stock_size,
            "told": [with_suits(session.caption(moment)) for moment in moments],
        }

    def _player(self, player: int, view: View, shown: bool) -> dict[str, Any]:
        """Return one player's panel. The cards are ``shown`` only once the round is over."""
        session, seat = self._session, self._session.seats()[player]
        return {
            "name": session.name(seat),
            "holds": view.hand_sizes[seat],
            "cards": _cards([session.round.view(seat).hand])[0] if shown else None,
            "status": session.status(seat, view),
        }

    def _show(self, count: int, **extra: Any) -> None:
        """Send the browser a frame for each move after the first ``count``; with -1, for the deal too."""
        session, last = self._session, len(self._session.moments)
        legal = {move.do for move in session.round.moves()} | {"again"}
        legal |= {"next"} if session.round.over else {"hint"}
        legal |= {"undo", "review"} if session.can_undo else set()
        offered = [do for do in _MOVES if do not in ("pass", "special") or do in legal]
        self._replies += 1
        self._shown = {
            "reply": self._replies,
            "title": say("Round {number}, {rules}", number=session.number, rules=describe(session.rules)),
            "frames": [self._frame(each) for each in range(min(count + 1, last), last + 1)],
            "prompt": with_suits(session.prompt()),
            "totals": session.totals(),
            "labels": {name: say(label) for name, label in _LABELS.items()},
            "buttons": [
                [{"do": do, "label": say(row[do][0]), "key": row[do][1], "legal": do in legal} for do in names]
                for row, names in ((_MOVES, offered), (_TOOLS, _TOOLS))
            ],
            **extra,
        }


def practice(
    rules: RulesLike = "hula", bots: BotsLike = "master", *, seed: int | None = None, lang: str | None = None
) -> Practice:
    """Return a JupyterLab widget at which you play Hula against bots. ``review`` and ``replay`` accept it.

    Args:
        rules: Hula rules, as ``load_rules`` takes them.
        bots: One bot for all other seats, or a list with one for each.
        seed: The same seed gives the same deals. By default they are new each time.
        lang: ``"en"`` or ``"ko"``.

    Raises:
        RummyError: The rules are not Hula's, or an argument is invalid.

    >>> table = practice("hula", "steady", seed=1)
    >>> table.play("draw")
    >>> table.transcripts
    []
    """
    with speaking(lang) as spoken:
        return Practice(PracticeSession(rules, bots, seed), spoken)
