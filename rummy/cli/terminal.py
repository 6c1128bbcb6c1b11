"""``rummy play``: a sitting in the terminal."""

import json
import sys
import time
from pathlib import Path

from rummy.analysis.grading import hint_for
from rummy.analysis.reviews import review
from rummy.analysis.scoresheet import in_words
from rummy.core.errors import RummyError
from rummy.core.files import write_text
from rummy.core.language import say
from rummy.core.values import tidy
from rummy.hula.wording import read_requests, words
from rummy.play.sitting import Sitting
from rummy.plots.drawing import text_columns, text_pieces, wants_colour
from rummy.rules.loading import describe

_PAUSE = 0.5  # seconds between two moves, for a person who is watching
_COMMANDS = {
    **{"hint": "h 힌트", "moves": "m 수", "undo": "u 무르기", "again": "다시", "review": "r 복기"},
    **{"next": "n 다음", "help": "? 도움말", "quit": "q exit 종료", "draw": "d", "take": "t", "pass": "p"},
}
_MEANT = {spelling: command for command, others in _COMMANDS.items() for spelling in (command, *others.split())}
_HELP = (
    "Type moves like: draw (or d); take; meld 4H 5H JK=6H; lay off 8H on 7H; discard KD; stop. Several may share a "
    "line.\nOr type: hint, moves (all that are legal), undo, again (the same deal), review, next, help, quit."
)


def _position(sitting: Sitting) -> str:
    view, colour = sitting.view, wants_colour()

    def holds(seat: int) -> str:
        if seat == sitting.seat or sitting.round.over:
            return text_pieces("hula", [sitting.round.view(seat).hand], colour)
        return say("cards: {count}", count=view.hand_sizes[seat])

    def player(seat: int) -> list[str]:
        return [sitting.name(seat), f"{holds(seat)}  ({sitting.status(seat, view)})"]

    melds = "  ".join(f"[{number}] {text_pieces('hula', [meld], colour)}" for number, meld in enumerate(view.table))
    rows = [
        *map(player, sitting.seats()[1:]),
        [say("Table"), melds or say("none")],
        [say("Discards"), text_pieces("hula", [view.discards], colour)],
        [say("Stock"), str(view.stock_size)],
        player(sitting.seat),
    ]
    totals = f"\n\n{text_columns(sitting.totals())}\n{say('Type review, next, again or quit.')}"
    return f"\n{text_columns(rows)}\n{sitting.prompt()}{totals * sitting.round.over}"


def _tell(sitting: Sitting, told: int | None) -> None:
    """The moves from this one on, or with None the round from its deal."""
    if told is None:
        print("\n" + say("Round {number}, {rules}", number=sitting.number, rules=describe(sitting.rules)))
    for moment in sitting.moments[told:]:
        if moment.seat != sitting.seat and sys.stdout.isatty():
            time.sleep(_PAUSE)
        print(f"  {sitting.told(moment)}", flush=True)
    print(_position(sitting))


def _obey(sitting: Sitting, command: str) -> None:
    if command == "help":
        print(say(_HELP))
    elif command == "moves":
        print("; ".join(words(move, sitting.view.table) for move in sitting.round.moves()) or sitting.prompt())
    elif command == "hint":
        print(say("Hint: {moves}", moves=in_words(sitting.view, hint_for(sitting.view))))
    elif command == "review":
        print(review(sitting.round, seat=sitting.seat)._text(wants_colour()))
    elif command in ("undo", "again", "next"):
        {"undo": sitting.undo, "again": sitting.again, "next": sitting.next_round}[command]()
        _tell(sitting, len(sitting.moments) if command == "undo" else None)
    else:
        told = len(sitting.moments)
        sitting.move(read_requests(command))
        _tell(sitting, told)


def sit_down(sitting: Sitting, path: Path | None) -> str:
    """Play until the person quits or their input ends. Each finished round is saved at once. Returns the last words."""
    print(say(_HELP))
    _tell(sitting, None)
    while True:
        try:
            typed = input("> ")
            command = _MEANT.get(tidy(typed), typed)
            if command == "quit":
                break
            _obey(sitting, command if tidy(typed) else "moves")
        except (EOFError, KeyboardInterrupt):
            break
        except (RummyError, UnicodeError) as error:
            print(error)
        if path and sitting.round.over:
            write_text(path, "".join(json.dumps(each) + "\n" for each in sitting.transcripts))
    saved = say("The finished rounds are in {path}.", path=path) + " " if path and path.exists() else ""
    return "\n" + saved + say("To have these deals again, add --seed {seed}.", seed=sitting.lineup.seed)
