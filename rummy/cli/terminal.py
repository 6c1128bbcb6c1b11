"""``rummy play``: a practice session in the terminal."""

import json
import re
import sys
import time
from pathlib import Path

from rummy.cli.colour import in_colour
from rummy.coach.practice_session import PracticeSession
from rummy.coach.review import Choice, review_session
from rummy.core.errors import RummyError
from rummy.core.files import write_text
from rummy.core.language import say
from rummy.core.settings import tidy
from rummy.core.terminal import text_columns, wants_colour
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
    "resume": "이어하기",
    "help": "? 도움말",
    "quit": "q exit 종료",
    "draw": "d",
    "take": "t",
    "pass": "p",
}
_COMMAND_OF = {spelling: command for command, others in _COMMANDS.items() for spelling in (command, *others.split())}
_BACK = re.compile(r"(?:back|돌아가기) ?([0-9]{0,3})")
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
        tables = map(text_columns, (session.result(), session.totals()))
        text = "\n\n".join([text, *tables, say("Type review, next, again or quit.")])
    return f"{text}\n{_hint(session)}" if session.hint() else text


def _hint(session: PracticeSession) -> str:
    return session.hint_text(", ".join(step.words for step in session.hint() if not step.done))


def _print_moves(session: PracticeSession, start: int | None) -> None:
    """Print the moves from ``start`` on, and then the position. None starts with the round's heading."""
    if start is None:
        print("\n" + say("Round {number}, {rules}", number=session.number, rules=describe(session.rules)))
    for moment in session.moments[start:]:
        if moment.seat != session.seat and sys.stdout.isatty():
            time.sleep(_PAUSE)
        print(f"  {session.caption(moment)}", flush=True)
    print(_position(session))
    if session.save_error:
        print(session.save_error)


def _print_offer(session: PracticeSession) -> None:
    if session.offer():
        print(session.offer(), say("Type resume to go on with it."))


def _review(session: PracticeSession) -> list[Choice]:
    """Print the review, and return its choices that had a better move, the worst first."""
    found = review_session(session)
    flawed = sorted((each for each in found.choices if each.loss), key=lambda each: -each.loss)
    print(in_colour(found.review))
    if flawed:
        print("\n" + say("To play on from one of these choices, type:"))
        commands = [say("back {number}", number=number) for number in range(1, len(flawed) + 1)]
        texts = [[each.texts[key] for key in ("title", "played", "verdict")] for each in flawed]
        print(text_columns([["", command, *text] for command, text in zip(commands, texts, strict=True)]))
    return flawed


def _run_command(session: PracticeSession, command: str, reviewed: dict[object, list[Choice]]) -> None:
    """Obey a command, or else make typed moves. ``reviewed`` has the flawed choices in each deal's last review."""
    deal = session.progress.file, session.number
    changes = {"undo": session.undo, "again": session.go_back, "next": session.next_round, "resume": session.resume}
    if command == "help":
        print(say(_HELP))
    elif command == "moves":
        print("; ".join(words(move, session.view.table) for move in session.round.moves()) or session.prompt())
    elif command == "hint":
        session.ask_for_hint()
        print(_hint(session))
    elif command == "review":
        reviewed[deal] = _review(session)
    elif back := _BACK.fullmatch(tidy(command)):
        choices, number = reviewed.get(deal, []), int(back[1] or 1)
        if not choices:
            raise RummyError(say("Type review first. It lists the choices that you can go back to."))
        if not 1 <= number <= len(choices):
            raise RummyError(say("Give a number from 1 to {last}, as the review lists them.", last=len(choices)))
        session.go_back(choices[number - 1].made, choices[number - 1].hint)
        _print_moves(session, len(session.moments))
    elif command in changes:
        changes[command]()
        is_same_deal = deal == (session.progress.file, session.number)
        _print_moves(session, len(session.moments) if command == "undo" and is_same_deal else None)
        if command == "resume":
            _print_offer(session)
    else:
        start = len(session.moments)
        session.move(read_requests(command))
        _print_moves(session, start)


def play_in_terminal(session: PracticeSession, path: Path | None) -> str:
    """Play until the person quits or input ends, saving each finished round. Return the closing message."""
    print(say(_HELP))
    _print_moves(session, None)
    _print_offer(session)
    reviewed: dict[object, list[Choice]] = {}
    while True:
        typed = None
        try:
            typed = input("> ")
            command = _COMMAND_OF.get(tidy(typed), typed)
            if command == "quit":
                break
            _run_command(session, command if tidy(typed) else "moves", reviewed)
        except (EOFError, KeyboardInterrupt):
            if typed is None:
                break
            print("\n" + say("Interrupted. The game is safe: go on from here.") + "\n" + _position(session))
        except (RummyError, UnicodeError) as error:
            print(error)
        if path and session.transcripts:
            write_text(path, "".join(json.dumps(each) + "\n" for each in session.transcripts))
    saved = say("The finished rounds are in {path}.", path=path) + " " if path and path.exists() else ""
    return "\n" + saved + say("To have these deals again, add --seed {seed}.", seed=session.progress.seed)
