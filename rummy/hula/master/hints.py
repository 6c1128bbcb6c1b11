"""A hint: a way to play on in which a review finds nothing to improve, and how far it has been followed."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rummy.hula.engine import state as names
from rummy.hula.master.grading import DISCARDING, SAMPLES, Grader, hint_for
from rummy.hula.rounds.round_state import RoundState, Step
from rummy.hula.rounds.view import HulaObservation, View
from rummy.hula.text.legality import PLAYS, Move
from rummy.hula.text.move_parser import words

_MOST_REVIEWS = 5  # moves of equal worth could otherwise beat each other in a circle


class HintStep(NamedTuple):
    """A move of a hint, in ``words``, with the cards of it that are ``left`` to play."""

    move: Move
    words: str
    left: list[str]
    done: bool


def _steps(seen: HulaObservation, moves: list[Move]) -> list[Step]:
    """Return the steps that a review would be given if these moves were made."""
    if not moves[0].cards:  # the hint ends here, since a draw cannot be foreseen
        return [Step(seen, moves[0])]
    turn = RoundState.seen_by(seen)
    for move in moves:
        turn.apply(move)
    return turn.history


def _with_best_discard(grader: Grader, seen: HulaObservation, moves: list[Move]) -> list[Move]:
    """Return these moves with the discard that a review picks once their cards are laid down."""
    if moves[-1].do != "discard":
        return moves
    turn = RoundState.seen_by(_steps(seen, moves)[-1].seen)
    turn.public.stage = names.DISCARDING
    return moves if turn.hand.bit_count() == 1 else [*moves[:-1], *grader.hint(turn.observe())]


def reviewed_hint(seen: HulaObservation) -> list[Move]:
    """Return the best move and, unless that is a draw, the rest of the turn.

    A review weighs each part of a turn on samples of its own, so it may prefer another of two close moves. The hint is
    therefore reviewed beforehand, and takes over whatever that review prefers.
    """
    grader = Grader(seen.rules, SAMPLES, 1)
    moves = _with_best_discard(grader, seen, hint_for(seen))
    for _ in range(_MOST_REVIEWS):
        steps = _steps(seen, moves)
        flaw = next((grade for grade in grader.grades(steps) if grade.loss.value > 0), None)
        if flaw is None:
            break
        if flaw.kind == DISCARDING:
            moves = [*moves[:-1], *flaw.best]
        else:
            take = [] if flaw.seen is steps[0].seen else moves[:1]
            moves = _with_best_discard(grader, seen, [*take, *flaw.best])
    return moves


def follow(hint: Sequence[Move], view: View, made: Sequence[Move]) -> list[HintStep]:
    """Return the steps of a hint that was given at this view, or none if the moves ``made`` since finish or leave it.

    Cards are followed one by one, so that they may be laid in any order and in several moves.
    """

    def parts(move: Move) -> Counter[tuple[str, int | None, str]]:
        kind = "play" if move.do in PLAYS else move.do
        old_meld = move.meld if move.meld in range(len(view.table)) else None
        return Counter((kind, old_meld, card.partition("=")[0]) for card in move.cards or [""])

    played, steps = sum(map(parts, made), Counter[tuple[str, int | None, str]]()), []
    for move in hint:
        left, played = parts(move) - played, played - parts(move)
        cards = [card for _, _, card in left.elements() if card]
        steps.append(HintStep(move, words(move, view.table), cards, not left))
    return [] if played or all(step.done for step in steps) else steps
