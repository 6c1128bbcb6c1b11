"""``practice``: a table to play at in a notebook. The browser is sent only what the person's seat can see."""

from collections import Counter
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from rummy.coach.practice_session import PracticeSession
from rummy.coach.review import Choice, review_session
from rummy.core.errors import RummyError
from rummy.core.language import say, speaking
from rummy.experiments.master_check import coaching_note
from rummy.hula.text.legality import Move
from rummy.hula.text.move_parser import Ambiguous, Request, read_requests, words
from rummy.hula.text.notation import NOTATION, Card, with_suits, write_hand
from rummy.plots.drawing import face_of, marked
from rummy.rules.loading import RulesLike, describe
from rummy.simulation.lineup import BotsLike
from rummy.storage.transcripts import Transcript

_WITH_CARDS = ("meld", "layoff", "discard")
_MOVES = ("draw", "take", "pass", "stop", "special", *_WITH_CARDS)
_LABELS = {
    "draw": "Draw",
    "take": "Take",
    "pass": "Pass",
    "meld": "Meld",
    "layoff": "Lay off",
    "discard": "Discard",
    "stop": "Stop",
    "special": "Special",
    "hint": "Hint",
    "undo": "Undo",
    "again": "Same deal again",
    "review": "Review",
    "next": "Next round",
    "resume": "Go on with it",
    "back": "Play on from here",
    "close": "Close the review",
    "rank": "Sort by rank",
    "suit": "Sort by suit",
    "stock": "Stock",
    "discards": "Discards",
    "newMeld": "New meld",
    "played": "Played",
    "better": "Better",
    "loss": "Loss",
    "best": "No better move was found.",
    "keys": "Pick cards with 1 to 0, or the arrows and Space. Shift+Enter leaves the table.",
    "noKeys": "Click the table to play by keyboard.",
    "waiting": "Thinking. The very first time, this takes a minute or two.",
    "unheard": "Python has not answered yet. It may be running another cell, or the connection may be lost.",
    "unanswered": "Python stopped before it had answered. The game is safe: try again.",
    "gone": "The kernel was restarted or shut down. Your game is saved: run the cells down to this one again, and the "
    "new table will offer to go on with it.",
}


def _source(*names: str) -> str:
    """Return these files' text as one, since anywidget takes a single module and a single style sheet."""
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


def _cards(melds: list[Any], earlier: list[Any] | None = None) -> list[list[dict[str, Any]]]:
    def card(name: str, new: bool) -> dict[str, Any]:
        upper, lower, colour, _ = face_of("hula", name)
        rank = Card(name).rank or 14  # jokers go last
        return {"name": name, "upper": upper, "lower": with_suits(lower), "ink": colour, "new": new, "rank": rank}

    return [list(map(card, meld, marks)) for meld, marks in zip(melds, marked(melds, earlier), strict=True)]


class Practice(anywidget.AnyWidget):
    """The practice table's widget. ``transcripts`` has the finished rounds, and ``transcript`` the last of them."""

    _esm = _source("practice_board.js", "practice_keyboard.js", "practice_kernel.js", "practice.js")
    _css = _source("practice.css")
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(self, session: PracticeSession, lang: str) -> None:
        super().__init__()
        self._session, self._lang, self._replies, self._choices = session, lang, 0, list[Choice]()
        self.on_msg(lambda _, message, __: self._on_message(message))
        with speaking(lang):
            self._show()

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
            self._show(count + 1)

    def __repr__(self) -> str:
        return f"Practice at a table of Hula, round {self._session.number}. It is played in JupyterLab."

    def _on_message(self, message: dict[str, Any]) -> None:
        if message["do"] == "fit":
            self.send(self._fit(message["cards"]))
            return
        with speaking(self._lang):
            try:
                self._show(**self._obey(message))
            except Ambiguous as error:
                self._show(note=say("Which way?"), ways=list(map(self._way, error.choices)), kept=True)
            except RummyError as error:
                self._show(note=with_suits(str(error).splitlines()[0]), refused=True, kept=True)
            except KeyboardInterrupt:
                self._show(note=say("Interrupted. The game is safe: go on from here."), refused=True)

    def _obey(self, message: dict[str, Any]) -> dict[str, Any]:
        """Do what was pressed, and return the arguments for ``_show``."""
        session, do = self._session, message["do"]
        if do in _MOVES:
            count, cards = len(session.moments), message["cards"] if do in _WITH_CARDS else []
            if do in _WITH_CARDS and not cards and any(move.do in _WITH_CARDS for move in session.round.moves()):
                raise RummyError(say("Pick the cards in your hand first."))
            session.move([Request(do, NOTATION.read(cards), message.get("meld"))], in_order=False)
            return {"first": count + 1}
        if do == "review":
            return {"review": self._review(), "kept": True}
        if do == "again":
            session.go_back()
            return {"note": say("The same deal, from its start. Undo takes you back to where you were.")}
        if do == "back":
            choice = self._choices[message["choice"]]
            session.go_back(choice.made, choice.hint)
            return {"note": say("Play on from here. Undo takes you back to where you were.")}
        {"hint": session.ask_for_hint, "undo": session.undo, "next": session.next_round, "resume": session.resume}[do]()
        return {"first": 0} if do == "next" else {}

    def _fit(self, cards: list[str]) -> dict[str, Any]:
        """Return the moves that these picked cards allow, and the other cards that could be played with them."""
        session, pieces, picked = self._session, NOTATION.read(cards), Counter(cards)

        def allows(do: str, meld: int | None = None) -> bool:
            try:
                session.check([Request(do, pieces, meld)], in_order=False)
            except RummyError as error:
                return isinstance(error, Ambiguous)
            return True

        plays = [Counter(card.partition("=")[0] for card in move.cards) for move in session.view.plays]
        onto = [meld for meld in range(len(session.view.table)) if allows("layoff", meld)]
        return {
            "cards": cards,
            "meld": allows("meld"),
            "discard": allows("discard"),
            "layoff": bool(onto),
            "onto": onto,
            "partners": sorted({card for play in plays if picked <= play for card in play - picked}),
        }

    def _way(self, move: Move) -> dict[str, Any]:
        label = with_suits(words(move, self._session.view.table))
        return {"label": label, "do": move.do, "cards": move.cards, "meld": move.meld}

    def _review(self) -> dict[str, Any]:
        """Return each graded choice with its position. The browser opens the ``worst``."""
        session = self._session
        _, heading, note, self._choices = review_session(session)
        if not self._choices:
            raise RummyError(say("There is no choice to review in this round."))
        own = [count for count, moment in enumerate(session.moments) if moment.seat == session.seat]
        choices = [
            {key: with_suits(text) for key, text in each.texts.items()}
            | {"mistake": each.mistake, "frame": self._frame(own[len(each.made)])}
            for each in self._choices
        ]
        worst = self._choices.index(max(self._choices, key=lambda each: (each.mistake, each.loss)))
        return {"heading": heading, "note": note, "choices": choices, "worst": worst}

    def _frame(self, count: int) -> dict[str, Any]:
        """Return what the browser draws after ``count`` of this round's moves. Hands are face up only at its end."""
        session = self._session
        last = session.moments[count - 1] if count else None
        view, before = (last.after, last.before) if last else (session.played.dealt, session.played.dealt)
        is_face_up = session.round.over and count == len(session.moments)
        players = [
            {
                "name": session.name(seat),
                "holds": view.hand_sizes[seat],
                "cards": _cards([session.round.view(seat).hand])[0] if is_face_up else None,
                "status": session.status(seat, view),
                "moved": last is not None and last.seat == seat,
            }
            for seat in session.seats()
        ]
        return {
            "count": count,
            "players": players,
            "hand": _cards([view.hand], [before.hand])[0],
            "table": _cards(view.table, before.table),
            "discards": _cards([view.discards], [before.discards])[0],
            "stock": view.stock_size,
        }

    def _hint(self) -> dict[str, Any]:
        """Return the hint's steps and its next move, and the cards to pick: that move's, or else a taken card."""
        session = self._session
        steps, taken = session.hint(), write_hand(int(session.round.public.taken))
        if not steps:
            return {"select": taken}
        coming = next(step for step in steps if not step.done)
        hint = {
            "steps": [{"words": with_suits(step.words), "done": step.done} for step in steps],
            "do": coming.move.do,
            "meld": coming.move.meld,
            "warning": coaching_note(session.rules),
        }
        return {"hint": hint, "select": [] if coming.move.do == "take" else coming.left}

    def _show(self, first: int | None = None, **extra: Any) -> None:
        """Send the browser the position. With ``first``, it plays the frames from that many moves on."""
        session, last = self._session, len(self._session.moments)
        possible = {
            "hint": not session.round.over,
            "next": session.round.over,
            "undo": session.can_undo,
            "again": bool(session.progress.made),
            "review": bool(session.progress.made),
            "resume": bool(session.offer()) and not session.save_error,
        }
        self._replies += 1
        self._shown = {
            "reply": self._replies,
            "title": say("Round {number}, {rules}", number=session.number, rules=describe(session.rules)),
            "frames": [self._frame(count) for count in range(last if first is None else min(first, last), last + 1)],
            "log": [with_suits(session.caption(moment)) for moment in session.moments],
            "prompt": with_suits(session.prompt()),
            "note": session.save_error or session.offer(),
            "result": session.result(),
            "totals": session.totals(),
            "legal": sorted({move.do for move in session.round.moves()} | {do for do in possible if possible[do]}),
            "labels": {name: say(label) for name, label in _LABELS.items()},
            **self._hint(),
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
