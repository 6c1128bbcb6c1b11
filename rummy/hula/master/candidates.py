"""The moves of a position that are worth playing out, and for a typed one their words."""

from typing import NamedTuple

import numpy as np

from rummy.hula.engine import moves
from rummy.hula.engine import state as names
from rummy.hula.engine.planner import goes_out
from rummy.hula.master.buffers import DRAW, LISTED_IN_FULL, STOP, TAKE
from rummy.hula.master.playouts import DECLARE, TRIAL_MOVE
from rummy.hula.master.search import Search, trial_moves
from rummy.hula.text import legality
from rummy.hula.text.legality import Move, play_of
from rummy.hula.text.notation import Card, write_hand, write_meld
from rummy.hula.text.position_parser import Position
from rummy.kernel.compiling import Record

HOLD_ON = ", and hold on for a hula"
_MOST_MOVES = 300  # beyond these, only the best for each set of cards laid


class Option(NamedTuple):
    """After a take, ``then`` is the rest of the turn."""

    move: str
    then: str
    laid: list[Card]
    discard: Card | None
    trial: Record


def plays_in(view: Record, intent: Record) -> list[Move]:
    """One move for each meld that is made or added to, however it was built up."""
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


def trials_at(search: Search, top_is_known: bool = True) -> list[Record]:
    """The moves of the position that the search knows: a special if there is one, then the network's favourites."""
    view = search.known["public"]
    hand = int(search.known["hands"][view.seat])
    may_declare = not legality.why_not(view, hand, legality.SPECIAL)
    taken = moves.top_discard(view) if top_is_known and legality.may_take(view, hand) else view.taken
    if view.stage in (names.DECLARING, names.SEVENS_DRAWN):  # on to the first stage at which the network is asked
        before_draw = names.STOPPING if moves.can_stop(view, hand) else names.TAKING
        view.stage = names.PLAYING if legality.has_drawn(view) else before_draw
    search.list_moves(int(taken))
    order = np.argsort(-search.mind["moves"]["value"][: search.mind["move_count"]], kind="stable")
    declaring = np.zeros(int(may_declare), TRIAL_MOVE)
    declaring["kind"] = DECLARE
    return [*declaring, *trial_moves(search.mind, order)]


def _option(view: Record, trial: Record) -> Option:
    if trial.kind in (DRAW, STOP, DECLARE):
        return Option({DRAW: "draw", STOP: "stop", DECLARE: "declare a special"}[trial.kind], "", [], None, trial)
    intent = trial.intent
    hand, left, discard = int(intent.hand), int(intent.left), next(iter(write_hand(int(intent.discard))), None)
    words = "go out" if goes_out(hand, hand ^ left) else f"discard {discard}"
    if left != hand:
        words = f"{'play' if moves.is_registered(view) else 'register with'} {_plays(view, intent)}, {words}"
    taking = f"take {write_hand(int(intent.taken))[0]}" if trial.kind == TAKE else ""
    return Option(taking or words, words * bool(taking), write_hand(hand ^ left), discard, trial)


def options_of(position: Position, search: Search, holding_on: bool) -> list[Option]:
    """The network's favourites come first. With ``holding_on``, a move that leaves a hula open comes twice."""
    search.known["public"], search.known["typed"] = position.views[0], True
    search.known["hands"][0], view = position.hand, search.known["public"]
    options = [_option(view, trial) for trial in trials_at(search, top_is_known=view.gone != view.laid)]

    out = [each for each in options if (each.then or each.move).endswith("go out")]
    if out:  # all ways out end alike
        fullest = max(out, key=lambda each: len(each.laid))
        options = [each for each in options if each is fullest or not (each.then or each.move).endswith("go out")]
    if len(options) > _MOST_MOVES or search.mind["laydown_count"] >= LISTED_IN_FULL:
        position.assumed.append("there are too many ways to lay down to try them all, so only the likeliest are tried")
        firsts = {tuple(each.laid): place for place, each in reversed(list(enumerate(options)))}
        options = [each for place, each in enumerate(options) if place < _MOST_MOVES or place in firsts.values()]
    if any(each.laid and not each.then for each in options):
        options = [e._replace(move=f"hold, {e.move}") if e.discard and not e.laid else e for e in options]
    if holding_on and not moves.is_registered(view):
        for each in [each for each in options if not each.laid and each.trial.kind not in (STOP, DECLARE)]:
            options.append(each._replace(move=each.move + HOLD_ON, trial=each.trial.copy()))
            options[-1].trial["holds"] = True
    return list({each[:2]: each for each in options}.values())
