"""Weigh candidate moves by playing them out against sampled hidden cards. This is the expert's search."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rummy.game.player import Player
from rummy.hula.bots.policies import JUDGED
from rummy.hula.bots.stopping import lowest_thrown
from rummy.hula.engine import state as names
from rummy.hula.engine.actions import full_deck
from rummy.hula.engine.game_loop import play_on
from rummy.hula.engine.melds import beside, completing, lone_sevens
from rummy.hula.engine.planner import goes_out
from rummy.hula.engine.scoring import hand_sum
from rummy.hula.engine.state import JOKERS, NO_ANSWER, STATE
from rummy.hula.rounds.view import HulaObservation
from rummy.kernel import streams
from rummy.kernel.bits import EVERY_LANE, indexes, lowest, rank_of, ranks_in
from rummy.kernel.compiling import Record, compiled, kernel
from rummy.kernel.linking import call
from rummy.stats.successive_halving import Race

_CERTAIN = 256
_HEATS = 3


@compiled
def _plausibility(view: Record, seat: int, hand: int, card: int) -> int:
    """Return the chance, out of _CERTAIN, that a sensible player would still hold this card with this hand."""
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
def sample_world(world: Record, view: Record, hand: int) -> None:
    """Fill ``world`` with a random round that agrees with what this seat can see (a determinization)."""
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
        sample_world(world, view, hand)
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


def _candidates(seen: HulaObservation) -> list[int]:
    """Return the answers that are worth trying for the engine's question."""
    if seen.stage == names.DISCARDING:
        return [1 << index for index in indexes(seen.hand)]
    if seen.stage != names.PLAYING:
        return [0, 1]
    if goes_out(seen.hand, seen.playable):
        return [0]
    taken, registered = seen.field("taken"), seen.field("opened_turn")[seen.seat]
    return [0, seen.playable & JOKERS & ~taken, 0 if registered or taken else seen.playable]


class ExpertSearch:
    """Races the answers to a question. After each, the mover plays on as ``own``, and the rest as ``others``."""

    def __init__(self, others: Player, own: Player) -> None:
        self._worlds = np.zeros(2, STATE)
        self._worlds["answer"], self._worlds["engine"] = NO_ANSWER, play_on.address
        others.install(self._worlds[1]["bots"][0])
        own.install(self._worlds[1]["bots"][1])

    def __call__(self, seen: Any, bot: Record, suggestion: int) -> int:
        """Return the suggestion, unless another answer is clearly better."""
        if seen.stage in (names.DECLARING, names.SEVENS_DRAWN):
            return suggestion
        if seen.stage == names.STOPPING:
            if bot["stop"] != JUDGED or hand_sum(seen.public["rules"], seen.hand) > bot["stop_at"]:
                return suggestion
        moves = np.array(list(dict.fromkeys([suggestion, *_candidates(seen)])), np.int64)
        return int(moves[self._best(seen, bot, moves)]) if len(moves) > 1 else suggestion

    def _best(self, seen: HulaObservation, bot: Record, moves: np.ndarray) -> int:
        effort, luck, rivalry = int(bot["effort"]), int(bot["luck"]), float(bot["rivalry"])

        def play(live: list[int], samples: range) -> np.ndarray:
            self._worlds["chance"][0] = luck ^ (seen.field("turns") * 16 + seen.stage) * 4 + race.heats << 32, 0
            own, against_table = outcomes = np.empty((2, len(live), len(samples)))
            _play_out(self._worlds, seen.array, seen.hand, moves[live], outcomes)
            return own + rivalry * (against_table - own)

        def ends() -> Iterator[int]:
            for _ in range(_HEATS):
                yield len(race.results[0]) + max(effort // _HEATS // len(race.live), 2)

        def gains() -> tuple[np.ndarray, np.ndarray]:
            """Return the points that each live move saves over the suggestion, and their standard errors."""
            saved = -race.gaps(0)
            return saved.mean(axis=1), saved.std(axis=1) / np.sqrt(saved.shape[1])

        def survivors() -> list[int]:
            if race.heats == _HEATS:
                return race.live
            mean, error = gains()
            rivals = [race.live[n] for n in np.argsort(-mean, kind="stable") if n and mean[n] > -1.5 * error[n]]
            return [0, *rivals[: 4 - race.heats]]

        race = Race(len(moves), play)
        race.run(ends(), survivors)
        mean, error = gains()
        doubt = 0.5 + 20 / effort**0.5  # a small sample understates its own error
        return race.live[int(np.argmax(mean - doubt * error))]
