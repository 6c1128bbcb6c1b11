"""``rummy play``: a practice session in the terminal."""

import json
import sys
import time
from pathlib import Path

from rummy.cli.colour import in_colour
from rummy.coach.practice_session import PracticeSession
from rummy.coach.review import review
from rummy.coach.review_result import in_words
from rummy.core.errors import RummyError
from rummy.core.files import write_text
from rummy.core.language import say
from rummy.core.settings import tidy
from rummy.core.terminal import text_columns, wants_colour
from rummy.hula.master.grading import hint_for
from rummy.hula.text.move_parser import read_requests, words
from rummy.plots.drawing import text_pieces
from rummy.rules.loading import describe

_PAUSE = 0.5  # seconds between two moves, for a person who is watching
_COMMANDS = {
    "hint": "h 힌트",
    "moves": "m 수",
    "undo": "u 무르기",
    "again": "다시",
    "review": "r 복기",
    "next": "n 다음",
    "help": "? 도움말",
    "quit": "q exit 종료",
    "draw": "d",
    "take": "t",
    "pass": "p",
}
_COMMAND_OF = {spelling: command for command, others in _COMMANDS.items() for spelling in (command, *others.split())}
_HELP = (
    "Type moves like: draw (or d); take; meld 4H 5H JK=6H; lay off 8H on 7H; discard KD; stop. Several may share a "
    "line.\nOr type: hint, moves (all that are legal), undo, again (the same deal), review, next, help, quit."
)


def _position(session: PracticeSession) -> str:
    view, colour = session.view, wants_colour()

    def holds(seat: int) -> str:
        if seat == session.seat or session.round.over:
            return text_pieces("hula", [session.round.view(seat).hand], colour)
        return say("cards: {count}", count=view.hand_sizes[seat])

    def player(seat: int) -> list[str]:
        return [session.name(seat), f"{holds(seat)}  ({session.status(seat, view)})"]

    melds = "  ".join(f"[{number}] {text_pieces('hula', [meld], colour)}" for number, meld in enumerate(view.table))
    rows = [
        *map(player, session.seats()[1:]),
        [say("Table"), melds or say("none")],
        [say("Discards"), text_pieces("hula", [view.discards], colour)],
        [say("Stock"), str(view.stock_size)],
        player(session.seat),
    ]
    text = f"\n{text_columns(rows)}\n{session.prompt()}"
    if session.round.over:
        text += f"\n\n{text_columns(session.totals())}\n{say('Type review, next, again or quit.')}"
    return text


def _print_moves(session: PracticeSession, start: int | None) -> None:
    """Print the moves from ``start`` on, and then the position. None starts with the round's heading."""
    if start is None:
        print("\n" + say("Round {number}, {rules}", number=session.number, rules=describe(session.rules)))
    for moment in session.moments[start:]:
        if moment.seat != session.seat and sys.stdout.isatty():
            time.sleep(_PAUSE)
        print(f"  {session.caption(moment)}", flush=True)
    print(_position(session))


def _run_command(session: PracticeSession, command: str) -> None:
    if command == "help":
        print(say(_HELP))
    elif command == "moves":
        print("; ".join(words(move, session.view.table) for move in session.round.moves()) or session.prompt())
    elif command == "hint":
        print(session.hint_text(in_words(session.view, hint_for(session.round.observe(session.seat)))))
    elif command == "review":
        print(in_colour(review(session.round, seat=session.seat)))
    elif command in ("undo", "again", "next"):
        {"undo": session.undo, "again": session.again, "next": session.next_round}[command]()
        _print_moves(session, len(session.moments) if command == "undo" else None)
    else:
        start = len(session.moments)
        session.move(read_requests(command))
        _print_moves(session, start)


def play_in_terminal(session: PracticeSession, path: Path | None) -> str:
    """Play until the person quits or input ends, saving each finished round. Return the closing message."""
    print(say(_HELP))
    _print_moves(session, None)
    while True:
        try:
            typed = input("> ")
            command = _COMMAND_OF.get(tidy(typed), typed)
            if command == "quit":
                break
            _run_command(session, command if tidy(typed) else "moves")
        except (EOFError, KeyboardInterrupt):
            break
        except (RummyError, UnicodeError) as error:
            print(error)
        if path and session.round.over:
            write_text(path, "".join(json.dumps(each) + "\n" for each in session.transcripts))
    saved = say("The finished rounds are in {path}.", path=path) + " " if path and path.exists() else ""
    return "\n" + saved + say("To have these deals again, add --seed {seed}.", seed=session.lineup.seed)
