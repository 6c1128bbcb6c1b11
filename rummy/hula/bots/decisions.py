"""Put the engine's question to a Python strategy, and turn its decision into the engine's answer."""

from collections.abc import Callable
from functools import cache, partial

from rummy.core.errors import RummyError, quoted
from rummy.core.notation import Typed
from rummy.game.view import yes_or_no
from rummy.hula.bots import policies
from rummy.hula.bots.strategies import HulaStrategy
from rummy.hula.engine import game_loop
from rummy.hula.engine import state as names
from rummy.hula.engine.planner import goes_out
from rummy.hula.rounds.round_state import RoundState
from rummy.hula.rounds.view import HulaObservation, View
from rummy.hula.text import legality
from rummy.hula.text.legality import Move, play_of
from rummy.hula.text.notation import CARDS, pick, read_places, write_hand
from rummy.kernel.compiling import Record

Plays = list[tuple[int, int, int]]  # (meld, naturals, wilds)


def _plays(state: Record) -> Plays:
    return [(meld, cards, wilds) for _, _, meld, cards, wilds in state["events"][: state["event_count"]].tolist()]


def _parents_play(turn: RoundState, plan: Callable[[], Plays], answer: int) -> Move | None:
    """Return the parent's next planned play or, if the strategy has left that plan, its best play from here."""
    made, planned = _plays(turn.record), plan()
    if made != planned[: len(made)]:
        rest = turn.copy()
        game_loop.lay_down(rest.record, answer & turn.hand)
        planned = _plays(rest.record)
    return play_of(*planned[len(made)]) if len(planned) > len(made) else None


def _ask_for_plays(strategy: HulaStrategy, seen: HulaObservation, state: Record, bot: Record, answer: int) -> int:
    """Ask for melds and lay-offs one at a time. ``answer`` is the parent's, about what to hold back."""
    start = RoundState.seen_by(seen)
    turn = start.copy()

    @cache
    def planned() -> Plays:
        if answer & names.AS_INTENDED:
            return bot["intent"]["plays"][: bot["intent"]["length"]].tolist()
        whole = start.copy()
        game_loop.lay_down(whole.record, answer)
        return _plays(whole.record)

    while (view := View(seen := turn.observe())).plays:
        seen.suggestions["next_play"] = partial(_parents_play, turn, planned, answer)
        play = strategy.next_play(view)
        if play is None:
            break
        before = len(turn.history)
        turn.apply(play)
        if any(step.move.do not in legality.PLAYS for step in turn.history[before:]):
            raise RummyError(f"next_play() must return a meld, a lay-off or None, not {quoted(str(play))}.")
    if turn.public.taken:
        reason = legality.why_not(turn.public, turn.hand, Move("discard", tuple(view.hand[:1])))
        raise RummyError(f"next_play() returned None too soon. {reason}")
    made = _plays(turn.record)
    if made == planned():
        return answer
    intent, kept = bot["intent"], turn.observe().playable
    intent["plays"][: len(made)], intent["length"], intent["hand"], intent["left"] = made, len(made), 0, 0
    intent["held"] = kept if bot["think"] else 0
    # Unless it is told, the parent might throw what was held back.
    state["public"]["spared"] = 0 if bot["style"] == policies.RANDOM else kept
    return names.AS_INTENDED


def _ask_what_to_hold(strategy: HulaStrategy, asked: list[str], seen: HulaObservation, held: int) -> int:
    view = View(seen)
    if "should_register" in asked and not (
        view.registered or seen.field("taken") or goes_out(seen.hand, seen.playable)
    ):
        parents = seen.suggestions["should_register"] = seen.playable & ~held != 0
        registers = yes_or_no("should_register", strategy.should_register(view))
        if registers != parents:
            held = 0 if registers else seen.playable
        if not registers:
            return held
    if "hold_back" not in asked:
        return held
    seen.suggestions["hold_back"] = write_hand(held & seen.hand)
    cards: Typed = strategy.hold_back(view)
    if cards == write_hand(held & seen.hand):
        return held
    return pick(read_places(cards if isinstance(cards, str) else list(cards)), seen.hand, "in the hand")


def _ask_for_discard(strategy: HulaStrategy, seen: HulaObservation, answer: int) -> int:
    parents = seen.suggestions["discard"] = CARDS[answer.bit_length() - 1]
    card = strategy.discard(View(seen))
    places = read_places(card) if isinstance(card, str) else []
    if len(places) != 1:
        raise RummyError(f"discard() must return one card of view.hand, not {quoted(card)}.")
    return answer if card == parents else pick(places, seen.hand, "in the hand")


def ask_strategy(
    strategy: HulaStrategy, asked: list[str], seen: HulaObservation, state: Record, bot: Record, answer: int
) -> int:
    """Return the engine's answer after the strategy has made the ``asked`` decisions. ``answer`` is its parent's."""
    if seen.stage == names.DISCARDING:
        return _ask_for_discard(strategy, seen, answer)
    if seen.stage != names.PLAYING:
        (decision,) = asked
        seen.suggestions[decision] = bool(answer)
        return yes_or_no(decision, getattr(strategy, decision)(View(seen)))
    if answer & names.AS_INTENDED:
        answer |= int(bot["intent"]["left"]) & seen.playable
    answer = _ask_what_to_hold(strategy, asked, seen, answer)
    return _ask_for_plays(strategy, seen, state, bot, answer) if "next_play" in asked else answer
