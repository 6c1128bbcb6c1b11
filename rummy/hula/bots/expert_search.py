"""Weigh candidate moves by playing them out against sampled hidden cards. This is the expert's search."""

import threading
from collections.abc import Sequence

import numpy as np

from rummy.hula.bots.stopping import lowest_thrown
from rummy.hula.bots.strategies import Counter, Steady
from rummy.hula.engine import state as names
from rummy.hula.engine.actions import full_deck
from rummy.hula.engine.game_loop import play_on
from rummy.hula.engine.melds import beside, completing, lone_sevens
from rummy.hula.engine.planner import goes_out
from rummy.hula.engine.state import JOKERS, NO_ANSWER, STATE
from rummy.hula.rounds.view import View
from rummy.kernel import streams
from rummy.kernel.bits import EVERY_LANE, lowest, rank_of, ranks_in
from rummy.kernel.compiling import Record, compiled, kernel
from rummy.kernel.linking import call

_threads = threading.local()
_CERTAIN = 256


@compiled
def _plausibility(view: Record, seat: int, hand: int, card: int) -> int:
    """Out of _CERTAIN: how readily a sensible player would still hold this card with these."""
    if view.own_turns[seat] == 0:
        return _CERTAIN
    if card & JOKERS:
        return 24
    naturals = hand & ~JOKERS
    if card & (completing(naturals, view.middles) | lone_sevens(view.rules, card) | view.passed_up[seat]):
        return 4
    if rank_of(lowest(card)) <= lowest_thrown(view, seat):
        return _CERTAIN
    return 192 if card & (beside(naturals) | ranks_in(naturals) * EVERY_LANE) else 64


@compiled
def _deal_from(world: Record, view: Record, cards: int, recycled: bool) -> int:
    """Deal the others their share of these cards. The rest are left in the deck; returns how many."""
    left = 0
    while cards:
        world.deck[left] = lowest(cards)
        left, cards = left + 1, cards & cards - 1
    for seat in range(view.rules.players):
        wanted = view.recycled_held[seat] if recycled else view.hand_sizes[seat] - view.recycled_held[seat]
        while wanted and seat != view.seat:
            place = streams.below(world.chance, left)
            card = 1 << world.deck[place]
            if streams.below(world.chance, _CERTAIN) < _plausibility(view, seat, world.hands[seat], card):
                world.hands[seat] |= card
                left, wanted = left - 1, wanted - 1
                world.deck[place] = world.deck[left]
    return left


@compiled
def imagine(world: Record, view: Record, hand: int) -> None:
    """Make ``world`` a whole round that agrees with what this seat can see."""
    world.public = view
    for seat in range(view.rules.players):
        world.hands[seat] = hand if seat == view.seat else 0
    unseen = full_deck(view.rules) & ~view.gone & ~hand
    left = _deal_from(world, view, unseen & ~view.recycled, False)
    if view.reshuffled:
        left = _deal_from(world, view, unseen & view.recycled, True)
    streams.shuffle(world.chance, world.deck[:left])


@kernel("the Hula search")
def _play_out(worlds: np.ndarray, views: np.ndarray, hand: int, moves: np.ndarray, outcomes: np.ndarray) -> None:
    world, trial, view = worlds[0], worlds[1], views[0]
    for seat in range(view.rules.players):
        trial.players[seat] = seat == view.seat
    for sample in range(outcomes.shape[2]):
        imagine(world, view, hand)
        for move in range(len(moves)):
            trial.public, trial.chance, trial.answer = world.public, world.chance, moves[move]
            for seat in range(view.rules.players):
                trial.hands[seat] = world.hands[seat]
            for place in range(view.stock_size):
                trial.deck[place] = world.deck[place]
            call(trial.engine, trial)
            total = 0
            for seat in range(view.rules.players):
                total += trial.scores[seat]
            own = trial.scores[view.seat]
            outcomes[0, move, sample], outcomes[1, move, sample] = own, own - (total - own) / (view.rules.players - 1)


def play_out(views: np.ndarray, hand: int, moves: Sequence[int], samples: int, key: int) -> np.ndarray:
    """[own score, own less the others' mean] by move and sample. Every move meets the same samples.

    A move is the answer to the pending question. Then this seat plays as ``counter``, and the others as ``steady``.
    """
    if not hasattr(_threads, "worlds"):
        _threads.worlds = np.zeros(2, STATE)
        _threads.worlds["answer"], _threads.worlds["engine"] = NO_ANSWER, play_on.address
        for player, strategy in enumerate((Steady(), Counter())):
            strategy._install(_threads.worlds[1]["bots"][player])
    _threads.worlds["chance"][0] = key, 0
    outcomes = np.empty((2, len(moves), samples))
    _play_out(_threads.worlds, views, hand, np.array(moves, np.int64), outcomes)
    return outcomes


def _candidates(stage: int, hand: int, playable: int, registered: bool, taken: int) -> list[int]:
    if stage == names.DISCARDING:
        return [1 << index for index in range(61) if hand >> index & 1]
    if stage != names.PLAYING:
        return [0, 1]
    if goes_out(hand, playable):
        return [0]
    return [0, playable & JOKERS & ~taken, 0 if registered or taken else playable]


def expert_answer(view: View, suggestion: int, bot: Record) -> int:
    """Halve the field twice, then leave the counter's choice only for a move that is clearly better."""
    stage = view._field("stage")
    candidates = _candidates(stage, view._hand, view._playable, view.registered, view._field("taken"))
    moves = list(dict.fromkeys([suggestion, *candidates]))
    effort, luck, rivalry = int(bot["effort"]), int(bot["luck"]), float(bot["rivalry"])
    gains = np.empty((len(moves), 0))
    for heat in range(3):
        if len(moves) == 1:
            return suggestion
        key = luck ^ (view._field("turns") * 16 + stage) * 4 + heat << 32
        samples = max(effort // 3 // len(moves), 2)
        own, against_table = play_out(view._array, view._hand, moves, samples, key)
        scores = own + rivalry * (against_table - own)
        gains = np.hstack([gains, scores[0] - scores])
        mean, error = gains.mean(axis=1), gains.std(axis=1) / np.sqrt(gains.shape[1])
        rivals = [place for place in np.argsort(-mean, kind="stable") if place and mean[place] > -1.5 * error[place]]
        if heat < 2:
            kept = [0, *rivals[: 3 - heat]]
            moves, gains = [moves[place] for place in kept], gains[kept]
    doubt = 0.5 + 20 / effort**0.5  # few samples mislead more often than their spread admits
    return moves[int(np.argmax(mean - doubt * error))]
