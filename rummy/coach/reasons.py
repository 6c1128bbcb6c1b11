"""Say in a sentence why the best move wins."""

from dataclasses import replace

from rummy.game.analysis import Event, Metric
from rummy.game.move_race import MoveRace

_WINNING = {"you win the round": Event(lambda each: each["winners"] & 1 != 0, good=True)}
_SHARES, _MEANS = "{} {} of the time, against {}", "{} {} on average, against {}"


def _both_values(race: MoveRace, rival: int, metric: Metric, style: str) -> list[str]:
    """Return the best move's value and the rival's, with the digits that tell them apart."""
    values = [metric(race.outcomes[move]).mean() for move in (race.best, rival)]
    for digits in range(0 if style == "%" else 1, 4):
        texts = [f"{value:.{digits}{style}}" for value in values]
        if texts[0] != texts[1]:
            break
    return texts


def advantages(race: MoveRace, rival: int, events: dict[str, Event], low_score_wins: bool) -> list[str]:
    """Return up to two things that clearly favour the best move: one of the events, winning, or a score."""
    scores = {
        "you score": Event(lambda each: each["score"], good=not low_score_wins),
        "the others score": Event(lambda each: each["score"] - each["against_table"], good=low_score_wins),
    }
    found = []
    for causes, least, style, sentence in (
        (events, 0.005, "%", _SHARES),
        (_WINNING, 0.005, "%", _SHARES),
        (scores, 0, "f", _MEANS),
    ):
        leads = {words: race.gap(rival, metric) * (-1 if good else 1) for words, (metric, good) in causes.items()}
        if clear := [words for words, lead in leads.items() if lead.low > least]:
            words = max(clear, key=lambda each: leads[each].low)
            found.append(sentence.format(words, *_both_values(race, rival, causes[words].happened, style)))
    return found[:2]


def explain(race: MoveRace, moves: dict[int, str], rival: int | None, why: list[str], unit: str) -> str:
    """Compare the best of the ``moves``, which are in order, with a ``rival`` that is clearly worse, if any is."""
    best, *others = moves
    sentences = []
    if unit == "chance":
        chance = race.level(best, race.goal)
        chance = replace(chance, low=max(chance.low, 0), high=min(chance.high, 1))
        sentences.append(f"At best you win the match {chance:%} of the time.")
    if not others:
        sentences.append(f'"{moves[best]}" is the only move.')
    elif rival is None:
        sentences.append(f'No move is clearly worse than "{moves[best]}". More samples may tell them apart.')
    else:
        lead = -race.gap(rival, race.goal)
        size = f"{lead * 100} matches in 100" if unit == "chance" else f"{lead} {unit}"
        causes = "; ".join(why) or "no one cause stands out"
        sentences.append(f'"{moves[best]}" beats "{moves[rival]}" by {size}: {causes}.')
        if race.gap(others[0], race.goal).sign == 0:
            sentences.append(f'"{moves[others[0]]}" may be as good.')
    return " ".join(sentences)
