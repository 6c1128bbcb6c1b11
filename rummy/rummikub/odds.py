"""The odds of opening: counted where that is quick, and otherwise from a sample of racks."""

from collections import Counter
from functools import partial

import numpy as np

from rummy.core.settings import Count
from rummy.game.interface import OddsQuestion, OpeningCounts, SampleRunner
from rummy.kernel import streams
from rummy.kernel.bits import highest, rank_sum, ranks_in, ranks_thrice, ranks_twice
from rummy.kernel.compiling import Record, compiled, kernel
from rummy.rules.definitions import Rules, RummikubRules, as_numbers
from rummy.rummikub.counting.stuck import can_count, count_racks
from rummy.rummikub.engine import actions, tiles
from rummy.rummikub.engine.conversions import as_heap
from rummy.rummikub.engine.melds import in_runs
from rummy.rummikub.engine.state import JOKER, STATE
from rummy.rummikub.solver.solve import search_opening, workspace
from rummy.rummikub.text.legality import check_box
from rummy.rummikub.text.notation import read_places, write_hand

OPENS, WORTH, WAIT = range(3)
ANY_JOKERS = -1


@compiled
def _best_three(rack: int, jokers: int) -> int:
    """A worth that one set of three tiles can surely reach."""
    middles = ranks_thrice(rack) | ranks_in(rack & rack << 1 & rack >> 1)
    if jokers:
        middles |= ranks_twice(rack) | ranks_in(rack & rack << 1 | rack << 1 & rack >> 1) & 0xFFF
    return 3 * (highest(ranks_in(rack) if jokers >= 2 else middles) + 1)


@compiled
def can_open(rules: Record, work: Record, rack: Record) -> bool:
    surely = max(_best_three(rack.once, rack.jokers * rules.joker_may_open), rank_sum(in_runs(rack.once)))
    if surely >= max(rules.opening_points, 1):
        return True
    return search_opening(rules, work, rack, 1, rules.opening_points) > 0


@compiled
def _take_out_of_pool(state: Record, wanted: Record) -> None:
    """Take out the tiles in ``state.held``. Other copies would then lie near the top, so shuffle again."""
    tiles.copy(wanted, state.held)
    left = 0
    for tile in state.deck[: state.public.pool_size]:
        if tiles.has(wanted, tile):
            tiles.remove_one(wanted, tile)
        else:
            state.deck[left], left = tile, left + 1
    state.public.pool_size = left
    streams.shuffle(state.chance, state.deck[:left])


@compiled
def _shuffle_into_pool(state: Record, jokers: int) -> None:
    for _ in range(jokers):
        state.deck[state.public.pool_size] = JOKER
        state.public.pool_size += 1
    streams.shuffle(state.chance, state.deck[: state.public.pool_size])


@kernel("the Rummikub opening check")
def _sample(states: np.ndarray, works: np.ndarray, size: int, jokers: int, question: int, answers: np.ndarray) -> None:
    state, work = states[0], works[0]
    view, rules, rack = state.public, state.public.rules, state.racks[0]
    for sample in range(len(answers)):
        shuffled_jokers = rules.jokers if jokers == ANY_JOKERS else 0
        actions.shuffle_deck(state, shuffled_jokers)
        state.game += 1
        view.pool_size = 52 * rules.copies + shuffled_jokers
        tiles.copy(rack, state.held)
        if tiles.size(rack):
            _take_out_of_pool(state, work.left)
        rack.jokers += max(jokers, 0)
        actions.draw_tiles(state, size - tiles.size(rack))
        if question == WORTH:
            answers[sample] = search_opening(rules, work, rack, 1, 0)
            continue
        if question == WAIT and jokers != ANY_JOKERS:  # the jokers that were kept out of the deal can be drawn
            _shuffle_into_pool(state, rules.jokers - jokers)
        drawn, opens = 0, can_open(rules, work, rack)
        while question == WAIT and not opens and view.pool_size:
            actions.draw_tiles(state, 1)
            drawn, opens = drawn + 1, can_open(rules, work, rack)
        answers[sample] = drawn if question == WAIT else opens


def sample_racks(
    rules: Rules, size: int, question: int, jokers: int, seed: int, numbers: range, held: tuple[int, ...] = (0, 0, 0, 0)
) -> np.ndarray:
    """For each numbered rack: whether it OPENS, the most it is WORTH, or the WAIT in tiles drawn until it opens.

    Every rack has the heap of tiles that are ``held``.
    """
    states, answers = np.zeros(1, STATE), np.empty(len(numbers), np.int64)
    states["public"]["rules"], states["seed"], states["game"] = as_numbers(rules), seed, numbers.start
    states[0]["held"] = held
    _sample(states, workspace(), size, jokers, question, answers)
    return answers


def _count_opening(rules: RummikubRules, size: int, jokers: int, seed: int, numbers: range) -> np.ndarray:
    return sample_racks(rules, size, OPENS, jokers, seed, numbers).sum(keepdims=True)


def _count_waits(rules: RummikubRules, rack: list[int], draws: int, seed: int, numbers: range) -> np.ndarray:
    def sample(size: int, question: int) -> np.ndarray:
        return sample_racks(rules, size, question, ANY_JOKERS, seed, numbers, as_heap(Counter(rack)))

    counts = np.bincount(sample(len(rack), WAIT), minlength=draws + 1)[: draws + 1].cumsum()
    if len(rack) + draws == actions.box_size(rules):  # a rack that never opens waits for the whole pool
        counts[-1] = sample(len(rack) + draws, OPENS).sum()
    return counts


def count_openings(rules: RummikubRules, question: OddsQuestion, seed: int, run: SampleRunner) -> OpeningCounts:
    """Count the racks that can open. The question's option is the number of jokers that each is dealt."""
    if question.hand is None:
        dealt = question.option is not None
        jokers = Count(0, rules.jokers).read("jokers_held", question.option) if dealt else ANY_JOKERS
        sizes = Count(jokers, 52 * rules.copies + jokers) if dealt else Count(0, actions.box_size(rules))
        size, rack = sizes.read("cards", rules.rack_size if question.cards is None else question.cards), []
        if can_count(rules) and not question.wants_sample:
            return OpeningCounts([count_racks(rules, size, jokers if dealt else None)], size, exact=True, hand=[])
        counts, samples = run(partial(_count_opening, rules, size, jokers, seed))
    else:
        rack = read_places(question.hand)
        check_box(rules, Counter(rack))
        draws = question.draws_for(len(rack), actions.box_size(rules) - len(rack))
        size = len(rack) + draws
        counts, samples = run(partial(_count_waits, rules, rack, draws, seed))
    return OpeningCounts([(hits, samples) for hits in counts.tolist()], size, False, [*write_hand(Counter(rack))])
