"""Parse a round that a person typed, one turn a line. The format is in ``docs/practice.md``."""

import difflib
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rummy.core.errors import RummyError, quoted
from rummy.core.files import as_path, check_format
from rummy.core.language import speaking
from rummy.core.settings import Count, tidy, word
from rummy.hula.engine import state as names
from rummy.hula.rounds.partial_round import PartialRound
from rummy.hula.rounds.round_state import hula_rules
from rummy.hula.text import legality
from rummy.hula.text.move_parser import VERB, Request, read_requests
from rummy.hula.text.notation import read_places
from rummy.rules.definitions import HulaRules
from rummy.rules.loading import load_rules, preset_name, presets

FORMAT, MAX_BYTES = 1, 100_000
_ME = ("me", "i", "you", "나", "저")
_KEYS = ("format", "rules", "players", "hand", "upcard", *HulaRules.settings())
_SYNONYMS = {
    "my_hand": "hand",
    "up_card": "upcard",
    "손패": "hand",
    "내_패": "hand",
    "첫_장": "upcard",
    "규칙": "rules",
    "인원": "players",
}
_BULLET = re.compile(r"^\s*(?:[-*•>]+|\d+[.)])\s+")
_ENDED = re.compile(r"(?:(?:goes|went|go|is|am)\s+)?\b(?:out|hula|훌라|끝)\b[\s.!]*$")


class Line(NamedTuple):
    number: int
    name: str
    text: str


class _LineError(RummyError):
    """A refusal that knows its line's number, which is 0 for the top of the record."""

    def __init__(self, number: int, reason: RummyError) -> None:
        super().__init__(f"{f'line {number}' if number else 'at its top'}: {reason}")
        self.number = number


@contextmanager
def _at(line: Line | None) -> Iterator[None]:
    try:
        yield
    except RummyError as error:
        raise _LineError(line.number if line else 0, error) from None


def _lines(text: str) -> Iterator[Line]:
    for number, raw in enumerate(text.splitlines(), 1):
        line = "".join(c for c in unicodedata.normalize("NFKC", raw) if unicodedata.category(c) != "Cf")
        line = _BULLET.sub("", re.split(r"#|//|^\s*(?:```|---)", line)[0]).strip()
        if not line.strip(",;"):
            continue
        verb, colon = VERB.search(line.lower()), re.search(r"[:\t]|(?<!jk)(?<!조커)=", line, re.IGNORECASE)
        if colon:
            yield Line(number, line[: colon.start()].strip(" '\""), line[colon.end() :].strip())
        else:
            cut = verb.start() if verb else len(line.split()[0])
            yield Line(number, line[:cut].strip(" ,;-–—>→"), line[cut:].strip())


def _key(line: Line) -> str | None:
    key = _SYNONYMS.get(word(line.name), word(line.name))
    is_player = key not in ("rules", "players") and VERB.match(line.text.lower())  # one who is called Ace
    return key if key in _KEYS and not is_player else None


def _rules(header: dict[str, Line], folder: Path) -> tuple[HulaRules, list[str]]:
    """Return the header's rules, and the players' names if it lists them."""
    with _at(line := header.get("format")):
        if line:
            check_format("The record", Count(1, 10**6).read("format", line.text), FORMAT)
    with _at(line := header.get("rules")):
        source = line.text.strip("'\"") if line else "hula"
        rules = hula_rules(source if preset_name(source) in presets() else folder / as_path("rules", source))
    changes = {key: line for key, line in header.items() if key in rules.settings()}
    values: dict[str, object] = {}
    seated: list[str] = []
    for key, line in changes.items():
        with _at(line):
            if key == "players" and not re.fullmatch(r"[\d.]+", tidy(line.text)):
                seated = [_who(name) for name in line.text.strip("[]").split("," if "," in line.text else None) if name]
                if "me" not in seated or len(set(seated)) < len(seated):
                    raise RummyError("List each player once, from the first to play, and yourself as me.")
            values[key] = rules.settings()[key].kind.read(
                key, len(seated) if seated and key == "players" else line.text
            )
    with _at(max(changes.values(), default=None)):
        return load_rules(rules, **values), seated


def _who(name: str) -> str:
    return "me" if tidy(name) in _ME else " ".join(tidy(name).split())


def _shown(who: str) -> str:
    return who if who == "me" else who.title()


def _requests(line: Line) -> list[Request]:
    if not VERB.search(line.text.lower()) or not line.name:
        close = difflib.get_close_matches(word(line.name), _KEYS, n=1, cutoff=0.7)
        usage = "Write a turn like 'me: draw 5H, discard KD', and a note after #."
        advice = f"Did you mean {close[0]!r}?" if close else usage
        raise RummyError(f"Cannot read {quoted(f'{line.name} {line.text}'.strip())}. {advice}")
    text = re.sub(r"(draws?|drew|뽑기)\s*\?+|\?+\s*(뽑기|뽑음)", r"\1\2", line.text.lower())
    if "?" in text:
        raise RummyError("A card that was laid or thrown cannot be left unknown. End the record before this turn.")
    return read_requests(_ENDED.sub("", text))


def _seat_by_first_turns(rules: HulaRules, turns: list[Line]) -> list[str]:
    seated: list[str] = []
    for line in turns:
        with _at(line):
            takes = _requests(line)[0].do == "take"
            if _who(line.name) in seated and len(seated) < rules.players:
                raise RummyError(
                    f"{quoted(line.name)} plays again before all {rules.players} have had a turn. If no line is "
                    "missing, list the players at the top, in turn order, like 'players: Mina, me, Joon'."
                )
            if _who(line.name) not in seated and len(seated) < rules.players:
                if takes and rules.thank_you == "anyone" and len(seated) < rules.players - 1:
                    raise RummyError(
                        "Anyone may take a discard here, so list the seats, like 'players: Mina, me, Joon'."
                    )
                seated.append(_who(line.name))
    if "me" not in seated:
        with _at(None):
            raise RummyError(
                f"None of the first {rules.players} players is you. Write your turns like 'me: draw 5H, discard KD'."
            )
    return seated


def _make(played: PartialRound, request: Request, later: list[Request]) -> None:
    mine, places = played.seat == played.known_seat, [piece.place for piece in request.pieces]
    if reason := legality.why_not_now(played.public, "meld" if request.do == "play" else request.do):
        raise RummyError(reason)
    if request.do == "draw" and mine:
        if len(places) != 1:
            raise RummyError("Name the one card that you drew, like 'draw 5H'.")
        played.stack(places[0])
    elif request.do == "take" and not mine:  # they hold what they go on to play it with
        shown = [piece.place for each in later if each.do != "discard" for piece in each.pieces]
        top = read_places(legality.top_card(played.public))[0]
        if top not in shown and places in ([], [top]):
            raise RummyError(f"Say what {legality.top_card(played.public)} was played with, on the same line.")
        if top in shown:
            shown.remove(top)
        played.show(shown[: played.hand.bit_count()])
    elif request.do in ("stop", "special") and not mine:
        played.allow(legality.Move(request.do))
    elif request.do != "draw" and not mine:
        played.show(places)
    played.request([Request("draw") if request.do == "draw" else request])


def _play_turn(played: PartialRound, line: Line, seated: list[str]) -> None:
    if played.over:
        raise RummyError("The round is over by now. Keep one round in a file.")
    if _who(line.name) not in seated:
        raise RummyError(f"{quoted(line.name)} is none of the players, who are {', '.join(map(_shown, seated))}.")
    seat, requests = seated.index(_who(line.name)), [each for each in _requests(line) if each.do != "pass"]
    if not requests:
        return
    played.pass_until(seat, requests[0].do)
    view = played.public
    if view.seat != seat:
        whose = _shown(seated[view.seat]) if view.seat < len(seated) else "another player"
        if legality.has_drawn(view):
            raise RummyError(f"The turn before this one, of {whose}, has no discard. Add it there.")
        raise RummyError(f"It is the turn of {whose}, not of {quoted(line.name)}. Is a line missing?")
    if view.stage == names.DECLARING and requests[0].do not in ("draw", "take", "stop", "special"):
        requests.insert(0, Request("draw"))  # another player's draw goes without saying
    for place, request in enumerate(requests):
        if place and played.seat != seat and not played.over:
            raise RummyError("A turn ends with its discard. Put the moves in the order they were made.")
        _make(played, request, requests[place + 1 :])
    if _ENDED.search(line.text.lower()) and (played.over, played.hand) != (True, 0):
        raise RummyError(
            f"{quoted(line.name)} is not out: {len(played.view(seat).hand)} cards are left. Is a play missing?"
        )


def _read(text: str, folder: Path, guess: bool | None) -> PartialRound:
    header: dict[str, Line] = {}
    turns: list[Line] = []
    for line in _lines(text):
        with _at(line):
            if (key := _key(line)) is None:
                _requests(line)
                turns.append(line)
            elif header.setdefault(key, line) is not line:
                raise RummyError(f"{key} is given twice. Keep one round in a file.")
    rules, seated = _rules(header, folder)
    cards = {}
    for key, size, example in ("hand", rules.hand_size, "AS 2C 5S 6S 7H 10D QC"), ("upcard", 1, "3D"):
        with _at(header.get(key)):
            cards[key] = read_places(header[key].text) if key in header else []
            if len(cards[key]) != size:
                raise RummyError(f"Give the {key} as it was dealt, {size} in all, on a line like '{key}: {example}'.")
    seated = seated or _seat_by_first_turns(rules, turns)
    with _at(max(header["hand"], header["upcard"])):
        played = PartialRound(rules, seated.index("me"), cards["hand"], cards["upcard"][0], guess)
    for line in turns:
        with _at(line):
            _play_turn(played, line, seated)
    return played


def read_round(text: str, path: Path | None = None) -> PartialRound:
    """Return the round that the text records. If it cannot be played, the error names the furthest line reached."""
    refusals = []
    for guess in None, False, True:  # after a reshuffle, the text does not say which of two jokers was played
        try:
            with speaking("en"):
                return _read(text, path.parent if path else Path(), guess)
        except _LineError as error:
            refusals.append(error)
    raise RummyError(f"{path or 'The record'}, {max(refusals, key=lambda error: error.number)}")
