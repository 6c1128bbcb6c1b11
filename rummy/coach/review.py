"""``review``: grade one seat's choices in a round of Hula."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from rummy.coach.practice_session import PracticeSession
from rummy.coach.review_result import COLUMNS, Review, better_moves, row_of, total_of
from rummy.core.errors import RummyError, quoted
from rummy.core.files import as_path, read_text
from rummy.core.language import say, speaking
from rummy.core.settings import GAME_NUMBER, SEED, Count
from rummy.experiments.master_check import coaching_note
from rummy.hula.master.grading import DISCARDING, LAYING, SAMPLES, Grade, Grader
from rummy.hula.rounds.partial_round import PartialRound
from rummy.hula.rounds.replay import apply_event, dealt
from rummy.hula.rounds.round import Round, state_of
from rummy.hula.rounds.round_parser import MAX_BYTES, read_round
from rummy.hula.rounds.round_state import RoundState, hula_rules
from rummy.hula.text.legality import Move
from rummy.hula.text.player_names import YOU, player_names
from rummy.simulation.lineup import BotsLike
from rummy.storage.game_lookup import as_row, holds_games, transcript_of
from rummy.storage.transcripts import frames_of


def _read_source(source: Any, game: int | None, bots: BotsLike | None = None) -> tuple[RoundState, int, list[Any]]:
    """Return the round, the seat to review by default, and each seat's bot if that is known."""
    if isinstance(source, Round):
        return state_of(source), 0, []
    if isinstance(source, RoundState):
        return source, 0, []
    if isinstance(source, str | os.PathLike):
        path = None if isinstance(source, str) and "\n" in source else as_path("source", source)
        if path is None or not holds_games(path):
            if game is not None or bots is not None:
                raise RummyError("A typed record holds one round, and no bots. Leave out game and bots.")
            typed = read_round(read_text(path, MAX_BYTES) if path else str(source), path)
            return typed, typed.known_seat, [YOU] * typed.rules.players
    is_table = isinstance(source, pd.DataFrame | pd.Series)
    source = as_row(source, game) if is_table else getattr(source, "transcript", source)
    is_transcript = isinstance(source, Mapping) and "events" in source
    if not (is_table or is_transcript or isinstance(source, str | os.PathLike)):
        raise RummyError(
            f"Cannot review {quoted(source)}. Give a practice table, a replay, a transcript, a row of a games table, "
            "or a typed round."
        )
    transcript = transcript_of(source, game, bots, 1, "a")
    frames_of(transcript)  # checks every move
    played = dealt(hula_rules(transcript["rules"]), transcript)
    for event in transcript["events"]:
        apply_event(played, event)
    seated = transcript["bots"] if isinstance(transcript.get("bots"), list) else []
    if isinstance(source, pd.Series) and "seat" in source:
        return played, int(source["seat"]), seated
    return played, seated.index(YOU) if YOU in seated else 0, seated


def review(
    source: Any,
    game: int | None = None,
    *,
    seat: int | None = None,
    bots: BotsLike | None = None,
    samples: float = SAMPLES,
    seed: int = 1,
    lang: str | None = None,
) -> Review:
    """Grade one seat's choices in a round of Hula by the payoff that each lost, using only what that seat could see.

    A turn is split into stopping (or declaring a special hand), taking, laying down and discarding. A take is valued
    with the best rest of the turn, a way to lay down with its best discard, and a discard given what was laid down.

    The hidden cards are sampled as masters would hold them. Masters play out the move that was made and the twelve
    others that their network likes best. If another move wins, the two are played out on new samples, and the gap is
    the loss. A gap that is negative counts as zero, so a total is biased a little upwards; its interval allows for
    that. Of two moves that are too close to tell apart, a review may name another than the hint did.

    Args:
        source: A practice table (its last finished round), a ``Round``, a replay, a transcript or a file of them, a row
            of a games table, or a round that you typed, as text or a file.
        game: The game's number, if the source holds several.
        seat: The seat to grade; by default your own or the row's, or else 0.
        bots: The bots that played, which a saved run of your own strategy needs.
        samples: The number of playouts on which a loss is measured.
        seed: The same seed gives the same grades.
        lang: ``"en"`` or ``"ko"``.

    Raises:
        RummyError: The source is not a legal round of Hula, or an argument is invalid.

    >>> typed = '''
    ... hand: AS 2C 5S 6S 7H 10D KC
    ... upcard: 3D
    ... me: draw QD, discard AS
    ... '''
    >>> review(typed).decisions.query("mistake").played.tolist()
    ['discard AS']
    """
    samples, seed = Count(4, 10**6).read("samples", samples), SEED.read("seed", seed)
    with speaking(lang):
        played, usual, seated = _read_source(source, None if game is None else GAME_NUMBER.read("game", game), bots)
    seat = usual if seat is None else Count(0, played.rules.players - 1).read("seat", seat)
    if seat != getattr(played, "known_seat", seat):
        raise RummyError(f"A typed record knows only your own hand, in seat {usual}. Leave out seat.")
    return _graded(played, seat, seated, samples, seed, lang)[0]


def _as_read(typed: PartialRound) -> dict[str, list[Any]]:
    players = [typed.name_of(seat) for seat in range(typed.rules.players)]
    return {"players": players, "melds": [list(map(str, meld)) for meld in typed.view().table]}


def _graded(
    played: RoundState, seat: int, seated: list[Any], samples: int, seed: int, lang: str | None
) -> tuple[Review, list[Grade]]:
    with speaking(lang) as spoken:
        grader = Grader(played.rules, samples, seed)
        grades = list(grader.grades([step for step in played.history if step.seen.seat == seat]))
        rows = [row_of(each, grader.slip) for each in grades]
        warning = coaching_note(played.rules)
        bots = ["".join(filter(str.isprintable, str(each))) for each in seated]
        names = player_names(bots, played.rules.players)
        read = _as_read(played) if isinstance(played, PartialRound) else None
    decisions = pd.DataFrame(rows, columns=COLUMNS).astype({"mistake": bool})
    loss, player = total_of(decisions), str(seated[seat]) if seat < len(seated) else ""
    about = played.rules.unit, grader.slip, samples, seed, grader.network.name, spoken, player, warning, names
    return Review(decisions, loss.value, loss.low, loss.high, seat, *about, read), grades


class Choice(NamedTuple):
    """A graded choice to go back to: the moves ``made`` before it, a ``hint`` of better ones, and its ``texts``."""

    made: tuple[Move, ...]
    hint: list[Move]
    loss: float
    mistake: bool
    texts: dict[str, str]


class SessionReview(NamedTuple):
    """The review of a practice session's round so far, with the parts that a table shows one by one."""

    review: Review
    heading: str
    note: str
    choices: list[Choice]


def review_session(session: PracticeSession) -> SessionReview:
    """Review the person's choices in the round that is on the table, as ``review`` would by default."""
    found, grades = _graded(session.round, session.seat, session.bots, SAMPLES, 1, None)
    heading, rows, note = found.texts()
    positions, choices = [step.seen for step in session.played.own_steps], []
    badly_laid = {row.turn for row in found.decisions.itertuples() if row.kind == LAYING and row.loss}
    for grade, row, cells in zip(grades, found.decisions.itertuples(), rows, strict=True):
        turn, kind, played, better, loss, verdict = cells
        title, hint = say("Turn {turn}, {kind}", turn=turn, kind=kind), better_moves(grade) if row.loss else []
        if hint and grade.kind == DISCARDING and row.turn in badly_laid:  # a hint would not discard here at all
            better, hint = say("{move}, given what you had laid down", move=better), []
        elif hint and grade.kind != DISCARDING and hint[0].do == "discard":  # which card to throw was not the question
            hint = []
        texts = {"title": title, "played": played, "better": better, "loss": loss, "verdict": verdict}
        made = session.progress.made[: positions.index(grade.seen)]
        choices.append(Choice(made, hint, row.loss, row.mistake, texts))
    return SessionReview(found, heading, note, choices)
