"""Play through a round that a person typed, one turn a line. The format is in ``docs/typed-rounds.md``."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from rummy.core.errors import RummyError, quoted
from rummy.core.files import as_path, check_format
from rummy.core.language import say, speaking
from rummy.core.settings import Count, tidy, written
from rummy.hula.engine import state as names
from rummy.hula.rounds import round_lines
from rummy.hula.rounds.partial_round import PartialRound
from rummy.hula.rounds.round_lines import Line, seat_of
from rummy.hula.rounds.round_state import hula_rules
from rummy.hula.text import legality
from rummy.hula.text.grammar import Unreadable, too_long
from rummy.hula.text.notation import read_places
from rummy.hula.text.readings import Request, read_hand, readings_of
from rummy.rules.definitions import HulaRules
from rummy.rules.loading import load_rules, preset_name, presets

FORMAT, MAX_BYTES = 1, 100_000
_NONE = ("none", "no", "없음")


class _LineError(RummyError):
    """A refusal that knows its line's number, which is 0 for the top of the record."""

    def __init__(self, number: int, reason: RummyError) -> None:
        place = say("line {number}", number=number) if number else say("at its top")
        advice = say("A note goes after #.") if isinstance(reason, Unreadable) else ""
        super().__init__(f"{place}: {reason} {advice}".strip())
        self.number = number


@contextmanager
def _at(line: Line | None) -> Iterator[None]:
    try:
        yield
    except RummyError as error:
        raise _LineError(line.number if line else 0, error) from None


def _sort(lines: list[Line]) -> tuple[dict[str, Line], list[Line]]:
    """Return the header's lines by key, and the turns. A list of the players has the key "names"."""
    header: dict[str, Line] = {}
    turns: list[Line] = []
    for line in lines:
        with _at(line):
            if len(line.whole) > round_lines.MAX_LINE:
                raise too_long(line.whole)
            if setting := round_lines.as_setting(line):
                key, line = setting
                if key == "players" and not re.fullmatch(r"[\d.]+", tidy(round_lines.amount_in(line.text))):
                    key = "names"
                if key != "title" and header.setdefault(key, line) is not line:
                    raise RummyError(say("{key} is given twice. Keep one round in a file.", key=line.label))
            elif not round_lines.is_title(line, at_top=not header and not turns):
                turns.append(round_lines.as_turn(line))
    return header, turns


def _value(key: str, line: Line, typed: object) -> object:
    rule = HulaRules.settings()[key]
    try:
        return rule.kind.read(key, typed)
    except RummyError:
        allowed = f"{rule.kind.low}–{rule.kind.high}" if isinstance(rule.kind, Count) else str(rule.kind)
        sentence = say(
            "{key} cannot be {text}. Expected {allowed}, as in '{key}: {example}'.",
            key=line.label,
            text=quoted(typed),
            allowed=allowed,
            example=written(rule.default),
        )
        raise RummyError(sentence) from None


def _rules(header: dict[str, Line], turns: list[Line], folder: Path) -> tuple[HulaRules, list[str]]:
    """Return the header's rules, and the players' names if it lists them."""
    with _at(line := header.get("format")):
        if line:
            check_format("The record", Count(1, 10**6).read("format", line.text), FORMAT)
    with _at(line := header.get("rules")):
        source = line.text.strip("'\"") if line and line.text != "훌라" else "hula"
        rules = hula_rules(source if preset_name(source) in presets() else folder / as_path("rules", source))
    changes = {key: line for key, line in header.items() if key in (*rules.settings(), "names")}
    values: dict[str, object] = {}
    seated: list[str] = []
    for key, line in changes.items():
        with _at(line):
            typed: object = round_lines.amount_in(line.text)
            if key == "names":
                seated = round_lines.names_in(line.text, turns)
                key, typed = "players", len(seated)
                if "me" not in seated or len(set(seated)) < len(seated):
                    raise RummyError(say("List each player once, from the first to play, and yourself as me."))
            value = _value(key, line, 0 if key == "jokers" and line.text.lower() in _NONE else typed)
            if values.setdefault(key, value) != value:
                raise RummyError(say("The number of players is not that of the names. Keep one of the two lines."))
    with _at(max(changes.values(), default=None)):
        return load_rules(rules, **values), seated


def _seat_by_first_turns(rules: HulaRules, turns: list[Line]) -> list[str]:
    seated: list[str] = []
    for line in turns:
        if len(seated) == rules.players:
            break
        with _at(line):
            takes = any(reading.requests[0].do == "take" for reading in readings_of(line.text))
            advice = say("List the players at the top, in turn order, like 'players: Mina, me, Joon'.")
            if not round_lines.is_surely_a_name(line):
                raise Unreadable(f"{say('Cannot read {text}.', text=quoted(line.label))} {advice}")
            if seat_of(line.label, seated) is not None:
                reason = say(
                    "{who} plays again before all {count} have had a turn. Is a line missing?",
                    who=quoted(line.label),
                    count=rules.players,
                )
                raise RummyError(f"{reason} {advice}")
            if takes and rules.thank_you == "anyone" and len(seated) < rules.players - 1:
                raise RummyError(f"{say('Anyone may take a discard here, so the seats are not clear.')} {advice}")
            seated.append(round_lines.who(line.label))
    if "me" not in seated:
        with _at(None):
            raise RummyError(
                say(
                    "None of the first {count} players is you. Write your turns like 'me: draw 5H, discard KD'.",
                    count=rules.players,
                )
            )
    return seated


def _play_turn(seat: int, last: int | None, played: PartialRound, typed: Sequence[Request]) -> None:
    for cards in (each.pieces for each in typed if each.do == "pass" and each.pieces):
        if [piece.place for piece in cards] != read_places(top := legality.top_card(played.public)):
            raise RummyError(say("The top discard is {card}.", card=top))
    if not (requests := [each for each in typed if each.do != "pass"]):
        return
    played.pass_until(seat, requests[0].do)
    view = played.public
    if view.seat != seat:
        whose = played.name_of(view.seat)
        if legality.has_drawn(view) or view.seat == last:  # the last line may have been only a pass
            raise RummyError(say("The turn before this one, of {who}, has no discard. Add it there.", who=whose))
        raise RummyError(
            say("It is the turn of {who}, not of {other}. Is a line missing?", who=whose, other=played.name_of(seat))
        )
    if view.stage == names.DECLARING and requests[0].do not in ("draw", "take", "stop", "special"):
        requests.insert(0, Request("draw"))  # another player's draw goes without saying
    played.request_turn(requests)


def _read(lines: list[Line], folder: Path, guess: bool | None) -> PartialRound:
    header, turns = _sort(lines)
    rules, seated = _rules(header, turns, folder)
    with _at(line := header.get("hand")):
        if len(hand := read_hand(line.text) if line else []) != rules.hand_size:
            raise RummyError(
                say(
                    "Give the hand as it was dealt, {count} in all, on a line like 'hand: AS 2C 5S 6S 7H 10D QC'.",
                    count=rules.hand_size,
                )
            )
    with _at(line := header.get("upcard")):
        if len(upcard := read_hand(line.text) if line else []) != 1:
            raise RummyError(say("Give the upcard, which began the discard pile, on a line like 'upcard: 3D'."))
    seated = seated or _seat_by_first_turns(rules, turns)
    with _at(max(header["hand"], header["upcard"])):
        played = PartialRound(rules, seated.index("me"), hand, upcard[0], guess)
    played.seated = list(seated)
    last = None
    for line in turns:
        with _at(line):
            readings = readings_of(line.text)
            if played.over:
                raise RummyError(say("The round is over by now. Keep one round in a file."))
            if (seat := seat_of(line.label, seated)) is None:
                players = ", ".join(map(played.name_of, range(len(seated))))
                raise RummyError(
                    say("{who} is none of the players, who are {players}.", who=quoted(line.label), players=players)
                )
            if round_lines.has(line.text, {"_THEY" if seat == played.known_seat else "_I"}):
                raise RummyError(say("This line speaks of two players. Give each turn a line of its own."))
            played.choose(readings, partial(_play_turn, seat, last), played.known_seat)
            played.seated[seat] = min(played.seated[seat], round_lines.who(line.label), key=len)  # less any particle
            last = seat
    return played


def read_round(text: str, path: Path | None = None) -> PartialRound:
    """Return the round that the text records. If it cannot be played, the error names the furthest line reached.

    The error is in Korean if the record is, and otherwise in the current language.
    """
    lines, refusals = round_lines.split_lines(text), []
    with speaking("ko" if round_lines.is_korean(lines) else None):
        for guess in None, False, True:  # after a reshuffle, the text does not say which of two jokers was played
            try:
                return _read(lines, path.parent if path else Path(), guess)
            except _LineError as error:
                refusals.append(error)
        raise RummyError(f"{path or say('The record')}, {max(refusals, key=lambda error: error.number)}")
