"""Say in a sentence why the best move wins."""

import numpy as np

from rummy.game.move_race import MoveRace, Worth
from rummy.hula.engine.state import FAILED_STOP, HULA, OUT, SPECIAL, STOP


def _you(outcomes: np.ndarray, *endings: int) -> np.ndarray:
    return (outcomes["actor"] == 0) & np.isin(outcomes["ending"], endings)


# What may happen, and 1 if it is good for the mover.
_EVENTS: dict[str, tuple[Worth, int]] = {
    "you go out in this turn": (lambda each: _you(each, OUT, HULA) & (each["later"] == 0), 1),
    "you go out next turn": (lambda each: _you(each, OUT, HULA) & (each["later"] == 1), 1),
    "you win by a stop next turn": (lambda each: _you(each, STOP) & (each["later"] == 1), 1),
    "you make a hula": (lambda each: _you(each, HULA), 1),
    "you win by a special": (lambda each: _you(each, SPECIAL), 1),
    "your stop fails": (lambda each: _you(each, FAILED_STOP), -1),
    "your discard is taken": (lambda each: each["fed"] != 0, -1),
    "the round ends before your next turn": (lambda each: (each["actor"] != 0) & (each["later"] == 0), -1),
}
_WINNING: dict[str, tuple[Worth, int]] = {"you win the round": (lambda each: each["winners"] & 1 != 0, 1)}
_SCORES: dict[str, tuple[Worth, int]] = {
    "you score": (lambda each: each["score"], -1),
    "the others score": (lambda each: each["score"] - each["against_table"], 1),
}
_SHARES, _MEANS = "{} {} of the time, against {}", "{} {} on average, against {}"


def _against(race: MoveRace, rival: int, read: Worth, style: str) -> list[str]:
    """The best move's value and the rival's, with the digits that tell them apart."""
    values = [read(race.outcomes[move]).mean() for move in (race.best, rival)]
    for digits in range(style != "%", 4):
        texts = [f"{value:.{digits}{style}}" for value in values]
        if texts[0] != texts[1]:
            break
    return texts


def _advantages(race: MoveRace, rival: int) -> list[str]:
    """The clearest event, the chance of winning, and the scores: those that clearly favour the best move."""
    found = []
    for causes, least, style, sentence in (
        (_EVENTS, 0.005, "%", _SHARES),
        (_WINNING, 0.005, "%", _SHARES),
        (_SCORES, 0, "f", _MEANS),
    ):
        gaps = {words: race.gap(rival, read) * -good for words, (read, good) in causes.items()}
        words = max(gaps, key=lambda each: gaps[each].low)
        if gaps[words].low > least:
            found.append(sentence.format(words, *_against(race, rival, causes[words][0], style)))
    return found[:2]


def reason_for(race: MoveRace, moves: dict[str, int], rival: int | None, worth: Worth, unit: str) -> str:
    """``moves`` are in order, best first. ``rival`` is one that is clearly worse, if any is."""
    best, *others = moves
    chance = f"At best you win the match {race.level(moves[best], worth):%} of the time. " * (unit == "chance")
    if not others:
        return f'{chance}"{best}" is the only move.'
    if rival is None:
        return f'{chance}No move is clearly worse than "{best}". More samples may tell them apart.'
    lead, beaten = -race.gap(rival, worth), next(words for words in others if moves[words] == rival)
    size = f"{lead * 100} matches in 100" if unit == "chance" else f"{lead} {unit}"
    why = "; ".join(_advantages(race, rival)) or "no one cause stands out"
    unsure = race.gap(moves[others[0]], worth).sign == 0
    return f'{chance}"{best}" beats "{beaten}" by {size}: {why}.' + f' "{others[0]}" may be as good.' * unsure
