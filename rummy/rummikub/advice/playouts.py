"""Play a typed position's moves out to the end, with ``steady`` in every seat."""

from collections import Counter

import numpy as np

from rummy.core.notation import JOKER
from rummy.game.analysis import OUTCOME_FIELDS
from rummy.kernel import streams
from rummy.kernel.compiling import Record, compiled, kernel, record
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.bots import policies
from rummy.rummikub.engine import actions, conversions, melds, tiles
from rummy.rummikub.engine import state as names
from rummy.rummikub.engine.game_loop import play_on
from rummy.rummikub.engine.scoring import payoff
from rummy.rummikub.solver import solve
from rummy.rummikub.solver.turn import Position, as_states
from rummy.rummikub.text import notation

OUTCOME = record(**OUTCOME_FIELDS)
TRIAL_MOVE = record("plays", "hold_jokers", table=names.BOARD)


@compiled
def _could_play(world: Record, work: Record, rack: Record, seat: int) -> bool:
    view = world.public
    if view.opened_turn[seat]:
        return solve.best_play(view, work, rack, 0, world.move) > 0
    return solve.search_opening(view.rules, work, rack, 1, view.rules.opening_points) > 0


@compiled
def _imagine(world: Record, known: Record, work: Record) -> None:
    """Deal the unseen tiles. Whoever has had a turn has played what they could, so only their last tile is any tile."""
    world.public, view = known.public, world.public
    for place in range(view.pool_size):
        world.deck[place] = known.deck[place]
    tiles.copy(world.racks[0], known.racks[0])
    for seat in range(1, view.rules.players):
        tiles.clear(world.racks[seat])
    streams.shuffle(world.chance, world.deck[: view.pool_size])
    for turn in range(
        max(view.rack_sizes) * (view.rules.players - 1)
    ):  # round the table, so that no seat gets the dregs
        held, seat = turn // (view.rules.players - 1), turn % (view.rules.players - 1) + 1
        if held < view.rack_sizes[seat]:
            rack, top = world.racks[seat], view.pool_size - 1
            for left in (
                range(top, 0, -1) if view.own_turns[seat] and held + 1 < view.rack_sizes[seat] else range(0, 0, -1)
            ):
                tiles.copy(world.held, rack)
                tiles.add_one(world.held, world.deck[top])
                if not _could_play(world, work, world.held, seat):
                    break
                world.deck[top], world.deck[left - 1] = world.deck[left - 1], world.deck[top]
            tiles.add_one(rack, world.deck[top])
            view.pool_size = top
            streams.shuffle(world.chance, world.deck[:top])


@compiled
def _note(outcome: Record, trial: Record) -> None:
    players, others = trial.public.rules.players, -trial.scores[0]
    for seat in range(players):
        outcome.payoffs[seat] = payoff(trial, seat)
        outcome.winners |= (trial.places[seat] == 1) << seat
        others += trial.scores[seat]
    outcome.score, outcome.against_table = trial.scores[0], trial.scores[0] - others / (players - 1)


@kernel("the Rummikub search")
def _play_moves(states: np.ndarray, works: np.ndarray, moves: np.ndarray, first: int, outcomes: np.ndarray) -> None:
    known, world, trial, work = states[0], states[1], states[2], works[0]
    for sample in range(outcomes.shape[1]):
        streams.start(world.chance, known.seed, first + sample, streams.DEAL)
        _imagine(world, known, work)
        for number in range(len(moves)):
            trial.public, view = world.public, trial.public
            for seat in range(view.rules.players):
                tiles.copy(trial.racks[seat], world.racks[seat])
            for place in range(view.pool_size):
                trial.deck[place] = world.deck[place]
            trial.bots[0].hold_jokers = moves[number].hold_jokers
            if moves[number].plays:
                melds.copy(trial.move, moves[number].table)
                actions.play(trial, work)
                if view.stage != names.OVER and view.seat == 0:  # the move was the whole turn
                    actions.end_turn(trial)
                # The pool's top tile goes under, so that the others draw the same tiles whether or not this turn drew.
                for place in range(view.pool_size):
                    trial.deck[place] = world.deck[(place + view.pool_size - 1) % view.pool_size]
            else:
                actions.draw(trial)
            play_on(trial, work)
            _note(outcomes[number, sample], trial)


def unseen_tiles(rules: RummikubRules, seen: Counter[int]) -> list[int]:
    box = Counter({place: rules.jokers if place == JOKER else rules.copies for place in notation.TILES})
    return sorted((box - seen).elements())


def play_moves(
    rules: RummikubRules,
    position: Position,
    sizes: list[int],
    opened: list[bool],
    moves: np.ndarray,
    samples: range,
    seed: int,
) -> np.ndarray:
    """Return outcomes by move and sample. ``sizes`` and ``opened`` are the opponents'."""
    states = as_states(rules, position).repeat(3)
    view, unseen = states[0]["public"], unseen_tiles(rules, position.rack + conversions.places_on(position.table))
    states[0]["deck"][: len(unseen)], view["pool_size"], view["stage"] = unseen, len(unseen), names.MOVING
    view["rack_sizes"][: rules.players], view["opened_turn"][1 : rules.players] = (
        [position.rack.total(), *sizes],
        opened,
    )
    has_played = [has_opened or size > rules.rack_size for size, has_opened in zip(sizes, opened, strict=True)]
    view["dry_turns"] = sum(sizes) == len(unseen)  # an empty pool is taken to have been emptied in the last turn
    view["own_turns"][: rules.players] = [2, *has_played]
    states["seed"], states["answer"], states["players"] = seed, names.NO_ANSWER, range(names.SEATS)
    states["bots"]["style"], outcomes = policies.STEADY, np.zeros((len(moves), len(samples)), OUTCOME)
    _play_moves(states, solve.workspace(), moves, samples.start, outcomes)
    return outcomes
