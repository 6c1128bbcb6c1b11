"""Deal the hidden cards as a table of masters would hold them, given all that one seat has seen.

Each card is dealt with a chance in proportion to a few factors: its rank, how it stands to what that player threw and
passed up, and to the rest of their hand. The factors are fitted to self-play under the rules in force, until sampled
hands show each trait as often as real ones. Only + - * / and roots are used, which are the same on every processor.
"""

import math

import numpy as np

from rummy.hula.engine import state as names
from rummy.hula.engine.actions import full_deck
from rummy.hula.engine.game_loop import begin
from rummy.hula.engine.melds import beside, completing, lone_sevens
from rummy.hula.engine.scoring import settle
from rummy.hula.engine.state import JOKERS, SEATS
from rummy.kernel import streams
from rummy.kernel.bits import EVERY_LANE, NATURALS, count, lowest, ranks_in
from rummy.kernel.compiling import Record, compiled, kernel, record
from rummy.kernel.linking import call

# The first factor of each group. A standing is one of five hand sizes in one of five turns; there are 14 faces.
_RANK, _THROWS, _PLAYS, _PILE, FACTORS = np.cumsum([0, 25 * 14, 5 * 18, 5 * 8, 25 * 2 * 14]).tolist()
# `hands` are 0 where they are hidden. A `typed` position does not say who threw what, or name every discard.
KNOWLEDGE = record("typed", public=names.VIEW, hands=SEATS)


@compiled
def _size(view: Record, seat: int) -> int:
    return min(view.hand_sizes[seat], 4) * (view.opened_turn[seat] > 0)


@compiled
def _by_standing(view: Record, seat: int, card: int) -> int:
    return (_size(view, seat) * 5 + min(view.own_turns[seat], 4)) * 14 + min(lowest(card) & 15, 13)


@compiled
def _traits(view: Record, seat: int, others: int, card: int) -> tuple[int, int, int]:
    """Return the indexes of the three factors for a card that is held with these others."""
    others, thrown, rank = others & NATURALS, view.thrown[seat] & NATURALS, lowest(card) & 15
    near, least = beside(others), lowest(ranks_in(thrown) | 1 << 15)
    company = 2 if card & (near | ranks_in(others) * EVERY_LANE) else int(card & beside(near) != 0)
    above_last = rank > lowest(view.last_thrown[seat] | 1 << 47) & 15
    melds = card & (completing(others, view.middles) | lone_sevens(view.rules, card) | JOKERS)
    fits = 3 if melds else 2 if card & view.passed_up[seat] else int(card & view.wanted != 0)
    like_a_throw = card & (beside(thrown) | ranks_in(thrown) * EVERY_LANE) != 0
    return (
        _RANK + _by_standing(view, seat, card),
        _THROWS + _size(view, seat) * 18 + company * 6 + ((rank >= least) + (rank > least)) * 2 + above_last,
        _PLAYS + _size(view, seat) * 8 + fits * 2 + like_a_throw,
    )


@compiled
def _pile_trait(view: Record, seat: int, card: int, is_last: bool) -> int:
    return _PILE + 2 * _by_standing(view, seat, card) + is_last


@compiled
def _weighted_card(world: Record, factors: np.ndarray, seat: int, cards: int, to_pile: bool) -> int:
    view, total, chosen = world.public, 0.0, 0
    while cards:
        card = cards & -cards
        cards ^= card
        if view.own_turns[seat] == 0:
            weight = 1.0
        elif to_pile:
            weight = factors[_pile_trait(view, seat, card, view.thrown[seat] == 0)]
        else:
            rank, throws, plays = _traits(view, seat, world.hands[seat], card)
            weight = factors[rank] * factors[throws] * factors[plays]
        total += weight
        if streams.fraction(streams.bits(world.chance)) * total <= weight:
            chosen = card
    return chosen


@compiled
def _sample_history(world: Record, factors: np.ndarray, unseen: int) -> None:
    """Fill the pile, share it out among the players from the top down, and guess what each has passed up."""
    view, players = world.public, world.public.rules.players
    unnamed = count(unseen) - view.stock_size
    for seat in range(players):
        unnamed -= view.hand_sizes[seat] * (seat != view.seat)
    for place in range(view.pile_size - 1, -1, -1):
        depth = view.pile_size - 1 - place
        seat = (view.seat + players - 1 - depth % players) % players
        if place < unnamed:
            view.pile[place] = lowest(_weighted_card(world, factors, seat, unseen & ~view.gone, True))
            view.gone |= 1 << view.pile[place]
        if depth // players < view.own_turns[seat] - (seat == view.seat):
            view.last_thrown[seat] = view.last_thrown[seat] or 1 << view.pile[place]
            view.thrown[seat] |= 1 << view.pile[place]
    for index in range(view.meld_count):
        unchanged_for = streams.below(world.chance, min(max(view.turns - 1, 1), 2 * players)) + 1
        for ago in range(1, min(unchanged_for, players - 1) + 1):
            seat = (view.seat + players - ago) % players
            view.passed_up[seat] |= view.melds[index].wants & view.wanted * (view.opened_turn[seat] > 0)


@compiled
def sample_world(world: Record, known: Record, factors: np.ndarray) -> None:
    """Fill ``world`` with a random round that agrees with what is known (a determinization)."""
    world.public, view = known.public, world.public
    unseen = full_deck(view.rules) & ~view.gone
    for seat in range(view.rules.players):
        world.hands[seat] = known.hands[seat]
        unseen &= ~known.hands[seat]
    if known.typed:
        _sample_history(world, factors, unseen)
        unseen &= ~view.gone
    for seat in range(view.rules.players):
        for held in range(0 if known.hands[seat] else view.hand_sizes[seat]):
            pool = unseen & (view.recycled if held < view.recycled_held[seat] else ~view.recycled)
            world.hands[seat] |= _weighted_card(world, factors, seat, pool, False)
            unseen &= ~world.hands[seat]
    for place in range(view.stock_size):
        world.deck[place] = lowest(unseen)
        unseen &= unseen - 1
    streams.shuffle(world.chance, world.deck[: view.stock_size])


@compiled
def _tally(view: Record, hands: np.ndarray, counts: np.ndarray, of_pile: bool) -> None:
    for seat in range(view.rules.players):
        cards = view.thrown[seat] & ~view.laid if of_pile else hands[seat] * (seat != view.seat)
        while cards:
            card = cards & -cards
            cards ^= card
            if of_pile:
                counts[_pile_trait(view, seat, card, card == view.last_thrown[seat])] += 1
            elif view.own_turns[seat]:
                for trait in _traits(view, seat, hands[seat] ^ card, card):
                    counts[trait] += 1


@kernel("the learned player's search")
def _collect_positions(states: np.ndarray, seen: np.ndarray, payoffs: np.ndarray) -> int:
    """Play a game for each payoff, and keep one position in three, with its real hands. Returns how many."""
    state, kept, asked = states[0], 0, 0
    for game in range(len(payoffs)):
        begin(state, game, 0)
        while not call(state.engine, state):
            state.answer, asked = state.suggestion, asked + 1
            if asked % 3 == 0 and kept < len(seen):
                seen[kept].public = state.public
                for seat in range(SEATS):
                    seen[kept].hands[seat] = state.hands[seat]
                kept += 1
        settle(state)
        payoffs[game] = state.payoffs[game % state.public.rules.players]
    return kept


@kernel("the learned player's search")
def _count_traits(
    states: np.ndarray, seen: np.ndarray, guesses: np.ndarray, factors: np.ndarray, counts: np.ndarray
) -> None:
    """Count each trait in the real hands, into ``counts[0]``, and in sampled ones, into ``counts[1]``."""
    world, guess = states[0], guesses[0]
    for number in range(len(seen)):
        real, view = seen[number], guess.public
        guess.public, guess.typed = real.public, number % 4 == 0 and not real.public.reshuffled
        for seat in range(SEATS):
            guess.hands[seat] = real.hands[seat] * (seat == view.seat)
            if guess.typed:
                view.thrown[seat] = view.last_thrown[seat] = view.passed_up[seat] = 0
                view.gone = view.laid
        sample_world(world, guess, factors)
        _tally(real.public, real.hands, counts[0], guess.typed != 0)
        _tally(world.public, world.hands, counts[1], guess.typed != 0)


def fit(states: np.ndarray, games: int = 1200, steps: int = 8) -> tuple[np.ndarray, float]:
    """Return the fitted factors for the table in ``states[0]``, and the standard deviation of its payoffs."""
    states[0]["bots"]["pauses"] = 1 << names.DISCARDING
    seen, payoffs, factors = np.zeros(6 * games, KNOWLEDGE), np.zeros(games), np.ones(FACTORS)
    seen = seen[: _collect_positions(states, seen, payoffs)]
    for _ in range(steps):
        counts = np.full((2, FACTORS), 3.0)  # a rare trait stays near 1
        _count_traits(states, seen, np.zeros(1, KNOWLEDGE), factors, counts)
        factors *= np.sqrt(counts[0] / counts[1])
    mean = math.fsum(payoffs) / games
    return factors, math.sqrt(math.fsum(np.square(payoffs - mean)) / games) or 1.0
