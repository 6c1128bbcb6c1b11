"""List a position's candidate moves, and describe those of a typed position in words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rummy.game.analysis import Candidate
from rummy.hula.engine import moves
from rummy.hula.engine import state as names
from rummy.hula.engine.planner import goes_out
from rummy.hula.master.buffers import DRAW, LISTED_IN_FULL, STOP, TAKE
from rummy.hula.master.playouts import DECLARE, TRIAL_MOVE
from rummy.hula.master.search import Sampler, trial_moves
from rummy.hula.text import legality
from rummy.hula.text.legality import Move, play_of
from rummy.hula.text.notation import Card, write_hand, write_meld
from rummy.hula.text.position_parser import Position
from rummy.kernel.compiling import Record

_MOST_MOVES = 300  # beyond these, only the best for each set of cards laid


class Option(NamedTuple):
    """A trial move and its words: the ``action`` before the draw, and the ``rest`` of the turn.

    ``plays`` are the melds and lay-offs within that rest.
    """

    trial: Record
    action: str
    plays: str = ""
    rest: str = ""
    laid: Sequence[Card] = ()
    discard: Card | None = None
    goes_out: bool = False

    @property
    def candidate(self) -> Candidate:
        move, then = (self.action, self.rest) if self.action else (self.rest, "")
        if self.trial.holds:
            move += ", and hold on for a hula"
        kind = self.action or (self.plays, self.goes_out), int(self.trial.holds)
        return Candidate(move, then, list(self.laid), self.discard, kind)


def plays_in(view: Record, intent: Record) -> list[Move]:
    """Return one move for each meld that is made or added to, however many plays that took."""
    added: dict[int, list[int]] = {}
    new = int(view.meld_count)
    for meld, naturals, wilds in intent.plays[: intent.length].tolist():
        cards = added.setdefault(new if meld == names.NEW_MELD else meld, [0, 0])
        cards[:], new = (cards[0] | naturals, cards[1] | wilds), new + (meld == names.NEW_MELD)
    return [play_of(meld if meld < view.meld_count else names.NEW_MELD, *cards) for meld, cards in added.items()]


def _plays(view: Record, intent: Record) -> str:
    parts = []
    for play in sorted(plays_in(view, intent), key=lambda play: play.meld is not None):
        onto = [] if play.meld is None else ["on", *write_meld(*view.melds[play.meld].item()[:2])]
        parts.append(" ".join([*play.cards, *onto]))
    return " + ".join(parts)


def trials_at(sampler: Sampler, top_is_known: bool = True) -> list[Record]:
    """Return the moves of the sampler's position: a special if there is one, then the rest by the network's value."""
    view = sampler.known["public"]
    hand = int(sampler.known["hands"][view.seat])
    may_declare = not legality.why_not(view, hand, legality.SPECIAL)
    taken = moves.top_discard(view) if top_is_known and legality.may_take(view, hand) else view.taken
    if view.stage in (names.DECLARING, names.SEVENS_DRAWN):  # on to the first stage at which the network is asked
        before_draw = names.STOPPING if moves.can_stop(view, hand) else names.TAKING
        view.stage = names.PLAYING if legality.has_drawn(view) else before_draw
    sampler.list_moves(int(taken))
    order = np.argsort(-sampler.buffers["moves"]["value"][: sampler.buffers["move_count"]], kind="stable")
    declaring = np.zeros(int(may_declare), TRIAL_MOVE)
    declaring["kind"] = DECLARE
    return [*declaring, *trial_moves(sampler.buffers, order)]


def _option(view: Record, trial: Record) -> Option:
    if trial.kind in (DRAW, STOP, DECLARE):
        return Option(trial, {DRAW: "draw", STOP: "stop", DECLARE: "declare a special"}[trial.kind])
    intent = trial.intent
    hand, left, discard = int(intent.hand), int(intent.left), next(iter(write_hand(int(intent.discard))), None)
    plays, out = _plays(view, intent), goes_out(hand, hand ^ left)
    rest = f"discard {discard}"
    if out:
        rest = f"{rest} and go out" if discard else "go out"
    if plays:
        rest = f"{'play' if moves.is_registered(view) else 'register with'} {plays}, {rest}"
    action = f"take {write_hand(int(intent.taken))[0]}" if trial.kind == TAKE else ""
    return Option(trial, action, plays, rest, write_hand(hand ^ left), discard, out)


def options_of(position: Position, sampler: Sampler, holding_on: bool) -> list[Option]:
    """Return a typed position's moves, the network's favourites first.

    With ``holding_on``, a move that leaves a hula open comes a second time, with the mover then waiting for one.
    """
    sampler.known["public"], sampler.known["typed"] = position.views[0], True
    sampler.known["hands"][0], view = position.hand, sampler.known["public"]
    options = [_option(view, trial) for trial in trials_at(sampler, top_is_known=view.gone != view.laid)]

    if ways_out := [each for each in options if each.goes_out]:  # they all end alike
        fullest = max(ways_out, key=lambda each: len(each.laid))
        options = [each for each in options if each is fullest or not each.goes_out]
    if len(options) > _MOST_MOVES or sampler.buffers["laydown_count"] >= LISTED_IN_FULL:
        position.assumed.append("there are too many ways to lay down to try them all, so only the likeliest are tried")
        firsts = {tuple(each.laid): place for place, each in reversed(list(enumerate(options)))}
        options = [each for place, each in enumerate(options) if place < _MOST_MOVES or place in firsts.values()]
    if any(each.laid and not each.action for each in options):
        options = [each if each.laid else each._replace(rest=each.rest and f"hold, {each.rest}") for each in options]
    if holding_on and not moves.is_registered(view):
        for each in [each for each in options if not each.laid and each.trial.kind not in (STOP, DECLARE)]:
            options.append(each._replace(trial=each.trial.copy()))
            options[-1].trial["holds"] = True
    return list({each.candidate[:2]: each for each in options}.values())
