"""Sample racks to see what they could open with."""

import numpy as np

from rummy.kernel.bits import highest, rank_sum, ranks_in, ranks_thrice, ranks_twice
from rummy.kernel.compiling import Record, compiled, kernel
from rummy.rules.definitions import Rules, as_numbers
from rummy.rummikub import engine, tiles
from rummy.rummikub.melds import in_runs
from rummy.rummikub.solver import search_opening, workspace
from rummy.rummikub.state import STATE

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


@kernel("the Rummikub opening check")
def _sample(states: np.ndarray, works: np.ndarray, size: int, jokers: int, question: int, answers: np.ndarray) -> None:
    state, work = states[0], works[0]
    view, rules, rack = state.public, state.public.rules, state.racks[0]
    for sample in range(len(answers)):
        shuffled_jokers = rules.jokers if jokers == ANY_JOKERS else 0
        engine.shuffle_deck(state, shuffled_jokers)
        state.game += 1
        view.pool_size = 52 * rules.copies + shuffled_jokers
        tiles.clear(rack)
        rack.jokers = max(jokers, 0)
        engine.draw_tiles(state, size - rack.jokers)
        if question == WORTH:
            answers[sample] = search_opening(rules, work, rack, 1, 0)
            continue
        drawn, opens = 0, can_open(rules, work, rack)
        while question == WAIT and not opens and view.pool_size:
            engine.draw_tiles(state, 1)
            drawn, opens = drawn + 1, can_open(rules, work, rack)
        answers[sample] = drawn if question == WAIT else opens


def sample_racks(rules: Rules, size: int, question: int, jokers: int, seed: int, numbers: range) -> np.ndarray:
    """For each numbered rack: whether it OPENS, the most it is WORTH, or the WAIT in tiles drawn until it opens."""
    states, answers = np.zeros(1, STATE), np.empty(len(numbers), np.int64)
    states["public"]["rules"], states["seed"], states["game"] = as_numbers(rules), seed, numbers.start
    _sample(states, workspace(), size, jokers, question, answers)
    return answers
