"""Grade a seat's choices on what it could see. One set of samples picks the best move, and another measures it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from rummy.core.errors import RummyError
from rummy.core.language import say
from rummy.game.analysis import payoff
from rummy.game.move_race import MoveRace
from rummy.hula.engine import state as names
from rummy.hula.master.buffers import DRAW, PASS, PASS_OUT_OF_TURN, PLAY_ON, STOP, TAKE
from rummy.hula.master.candidates import plays_in, trials_at
from rummy.hula.master.networks import for_coaching
from rummy.hula.master.playouts import DECLARE, TRIAL_MOVE
from rummy.hula.master.search import PlayOuts, Sampler
from rummy.hula.rounds.round_state import RoundState, Step
from rummy.hula.rounds.view import HulaObservation, View
from rummy.hula.text import legality
from rummy.hula.text.legality import PLAYS, Move
from rummy.hula.text.notation import pick, read_places, write_hand
from rummy.kernel.compiling import Record
from rummy.rules.definitions import HulaRules
from rummy.stats.estimate import Estimate

KINDS = STOPPING, TAKING, LAYING, DISCARDING = "stopping", "taking", "laying down", "discarding"
SAMPLES = 3000
_SLIP = 1 / 25  # of a payoff's standard deviation. Masters themselves often give away less than that.
_RIVALS = 12  # of the network's favourites
_SIMPLE_MOVES = {
    DRAW: legality.DRAW,
    STOP: legality.STOP,
    DECLARE: legality.SPECIAL,
    PASS: legality.PASS,
    PASS_OUT_OF_TURN: legality.PASS,
}


class Grade(NamedTuple):
    """``loss`` is how far ``played`` fell short of ``best``, on samples that did not pick it. It may be negative."""

    kind: str
    seen: HulaObservation
    played: list[Move]
    best: list[Move]
    loss: Estimate


def moves_in(seen: HulaObservation, trial: Record) -> list[Move]:
    if trial.kind in _SIMPLE_MOVES:
        return [_SIMPLE_MOVES[trial.kind]]
    taking = [Move("take", tuple(write_hand(trial.intent.taken)))] if trial.kind == TAKE else []
    throwing = [Move("discard", (card,)) for card in write_hand(trial.intent.discard)]
    return [*taking, *plays_in(seen.public, trial.intent), *throwing]


def _trial(kind: int, seen: HulaObservation, plays: Sequence[Move] = (), discard: int = 0) -> Record:
    """Return the trial move that makes these plays and then this discard."""
    trial = np.zeros(1, TRIAL_MOVE)[0]
    intent, laid = trial.intent, [card.partition("=")[0] for play in plays for card in play.cards]
    trial.kind, intent.hand, intent.taken, intent.length = kind, seen.hand, seen.field("taken"), len(plays)
    intent.left, intent.discard = seen.hand ^ pick(read_places(laid), seen.hand, "in the hand"), discard
    for place, play in enumerate(plays):
        intent.plays[place] = names.NEW_MELD if play.meld is None else play.meld, *legality.bits_of(play)
    return trial


def _laid_down(seen: HulaObservation, trial: Record) -> tuple[object, ...]:
    """Return a key for the position that a move leaves before its discard, so that equivalent moves match."""
    turn = RoundState.seen_by(seen)
    for meld, naturals, wilds in trial.intent.plays[: trial.intent.length].tolist():
        turn.make(legality.play_of(meld, naturals, wilds))
    if trial.kind != DECLARE and turn.hand.bit_count() <= 1:
        return ("out",)
    melds = turn.public.melds[: turn.public.meld_count]
    table = sorted(zip(melds["naturals"].tolist(), melds["wants"].tolist(), strict=True))
    return trial.kind, write_hand(turn.hand), table


class Grader:
    def __init__(self, rules: HulaRules, samples: int, seed: int) -> None:
        self.network = for_coaching(rules)
        self._rules, self._samples, self._seed, self._sampler = rules, samples, seed, Sampler(rules, self.network)
        self.slip = float(f"{self._sampler.spread * _SLIP:.2g}")

    def _trials(self, seen: HulaObservation, stage: int | None = None) -> list[Record]:
        """Set the sampler to this position, or to its later ``stage``, and return its moves."""
        self._sampler.see(seen)
        self._sampler.known["public"]["stage"] = stage or seen.stage
        return trials_at(self._sampler)

    def _race(self, trials: list[Record], samples: int, purpose: int) -> MoveRace:
        public = self._sampler.known["public"]
        entropy = [self._seed, purpose, *(int(public[name]) for name in ("turns", "stage", "pile_size"))]
        seed = int(np.random.SeedSequence(entropy).generate_state(1, np.uint64)[0]) >> 2
        play_out = PlayOuts(self._rules, self.network, self._sampler.known, trials)
        return MoveRace(len(trials), play_out, payoff, samples, seed)

    def _pick(self, trials: list[Record]) -> Record:
        return trials[self._race(trials, max(self._samples // 2, 2), 0).best if len(trials) > 1 else 0]

    def _against(self, played: Record, rivals: list[Record]) -> tuple[Record, Estimate]:
        """Return the best move and its gain over the one played, which is kept unless fresh samples confirm a gain."""
        best = self._pick([played, *rivals[:_RIVALS]])
        if best is played:
            return played, Estimate(0, 0, 0, 0)
        fresh = self._race([played, best], self._samples, 1).outcomes
        gap = Estimate.of(payoff(fresh[1]) - payoff(fresh[0]), deals=range(len(fresh[0])))
        return best if gap.value > 0 else played, gap

    def hint(self, seen: HulaObservation) -> list[Move]:
        """Return the best move and, unless that is a draw, the rest of the turn."""
        return moves_in(seen, self._pick(self._trials(seen)[:_RIVALS]))

    def _after_draw(self, made: list[Step], grades: list[Grade]) -> Record | None:
        """Grade the discard, and then the lay-down as if its best discard had followed. Returns the best of all."""
        start, (seen, last) = made[0].seen, made[-1]
        plays, discard = [move for _, move in made if move.do in PLAYS], 0
        if last.do == "discard":
            discard = pick(read_places(last.cards), seen.hand, "in the hand")
            others = [each for each in self._trials(seen, names.DISCARDING) if each.intent.discard not in (0, discard)]
            if others:
                best, loss = self._against(_trial(PLAY_ON, seen, (), discard), others)
                grades.append(Grade(DISCARDING, seen, [last], moves_in(seen, best), loss))
                discard = pick(read_places(moves_in(seen, best)[0].cards), seen.hand, "in the hand")
        elif last.do in PLAYS and len(last.cards) < seen.hand.bit_count():  # the record ends within the turn
            return None
        played = _trial(DECLARE, start) if last == legality.SPECIAL else _trial(PLAY_ON, start, plays)
        if discard:
            played.intent.discard = pick(read_places(write_hand(discard)), played.intent.left, "in the hand")
        same = _laid_down(start, played)
        rivals = [each for each in self._trials(start)[: 3 * _RIVALS] if _laid_down(start, each) != same]
        if not rivals:
            return played
        best, loss = self._against(played, rivals)
        done = [last] if last == legality.SPECIAL else moves_in(start, _trial(PLAY_ON, start, plays))
        kind = STOPPING if DECLARE in (played.kind, best.kind) else LAYING
        grades.insert(0, Grade(kind, start, done, done if best is played else moves_in(start, best), loss))
        return best

    def _before_draw(self, step: Step, rest: Record | None) -> Iterator[Grade]:
        """Grade a move made before the draw. A take is judged with the best rest of its turn."""
        seen, move = step
        trials = self._trials(seen)
        own = [each for each in trials if moves_in(seen, each)[0] == move]
        rivals = [each for each in trials if moves_in(seen, each)[0] != move]
        if not rivals or (rest is not None and rest.kind == DECLARE and move.do == "take"):
            return
        played = own[0].copy()
        if move.do == "take" and rest is not None:
            played["intent"] = rest["intent"]
        rivals.sort(key=lambda each: each.kind == TAKE)  # however many ways there are to take, the other moves stay in
        best, loss = self._against(played, rivals)
        stakes = (played.kind, best.kind) if best is not played else (played.kind, *(each.kind for each in rivals))
        kind = STOPPING if {STOP, DECLARE} & {*stakes} else TAKING
        yield Grade(kind, seen, [move], [move] if best is played else moves_in(seen, best), loss)

    def grades(self, history: Sequence[Step]) -> Iterator[Grade]:
        """Yield a grade for each of one seat's moves that had an alternative."""
        for _, turn in groupby(history, lambda step: View(step.seen).turn):
            made, later = list(turn), list[Grade]()
            drawn = [step for step in made if legality.has_drawn(step.seen.public)]
            rest = self._after_draw(drawn, later) if drawn else None
            for step in made[: len(made) - len(drawn)]:
                if step.move != legality.PASS or legality.may_take(step.seen.public, step.seen.hand):
                    yield from self._before_draw(step, rest)
            yield from later


def hint_for(seen: HulaObservation) -> list[Move]:
    if seen.stage == names.OVER:
        raise RummyError(say("The round is over."))
    return Grader(seen.rules, SAMPLES, 1).hint(seen)
