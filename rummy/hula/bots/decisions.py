"""Ask a Python strategy for its melds and lay-offs, one at a time, and hand them to the engine."""

from collections.abc import Callable
from functools import cache, partial

from rummy.core.errors import RummyError, quoted
from rummy.hula.bots import policies
from rummy.hula.bots.strategies import HulaStrategy
from rummy.hula.engine import game_loop
from rummy.hula.engine import state as names
from rummy.hula.rounds.round_state import Round
from rummy.hula.rounds.view import View
from rummy.hula.text import legality
from rummy.hula.text.legality import Move, play_of
from rummy.kernel.compiling import Record

Plays = list[tuple[int, int, int]]  # (meld, naturals, wilds)


def _plays(state: Record) -> Plays:
    return [(meld, cards, wilds) for _, _, meld, cards, wilds in state["events"][: state["event_count"]].tolist()]


def _parents_play(turn: Round, plan: Callable[[], Plays], answer: int) -> Move | None:
    """The next of the plays that the parent meant to make or, once they are left, of its best plan from here."""
    made, planned = _plays(turn._state), plan()
    if made != planned[: len(made)]:
        rest = turn.copy()
        game_loop.lay_down(rest._state, answer & turn._hand)
        planned = _plays(rest._state)
    return play_of(*planned[len(made)]) if len(planned) > len(made) else None


def ask_for_plays(strategy: HulaStrategy, view: View, state: Record, answer: int) -> int:
    """``answer`` is the parent's, about what to hold back."""
    bot, start = state["bots"][state["players"][view.seat]], Round._seen(view)
    turn = start.copy()

    @cache
    def planned() -> Plays:
        if answer & names.AS_INTENDED:
            return bot["intent"]["plays"][: bot["intent"]["length"]].tolist()
        whole = start.copy()
        game_loop.lay_down(whole._state, answer)
        return _plays(whole._state)

    while (view := turn.view()).plays:
        view._suggestions["next_play"] = partial(_parents_play, turn, planned, answer)
        play = strategy.next_play(view)
        if play is None:
            break
        before = len(turn._history)
        turn.apply(play)
        if any(step.move.do not in legality.PLAYS for step in turn._history[before:]):
            raise RummyError(f"next_play() must return a meld, a lay-off or None, not {quoted(str(play))}.")
    if turn._public.taken:
        raise RummyError(f"next_play() returned None too soon. {turn.refusal(Move('discard', tuple(view.hand[:1])))}")
    made = _plays(turn._state)
    if made == planned():
        return answer
    intent, kept = bot["intent"], turn.view()._playable
    intent["plays"][: len(made)], intent["length"], intent["hand"], intent["left"] = made, len(made), 0, 0
    intent["held"] = kept * (bot["think"] != 0)
    state["public"]["spared"] = kept * (bot["style"] != policies.RANDOM)  # or the parent might throw what was held back
    return names.AS_INTENDED
