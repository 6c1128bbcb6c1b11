"""Play a typed position's moves out to the end, with a compiled bot in every seat."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from rummy.core.notation import JOKER
from rummy.game.analysis import OUTCOME_FIELDS
from rummy.game.player import Player
from rummy.kernel import streams
from rummy.kernel.compiling import Record, compiled, kernel, record
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.bots import policies, tactics
from rummy.rummikub.bots.tactician import Tactician
from rummy.rummikub.engine import actions, conversions, melds, tiles
from rummy.rummikub.engine import state as names
from rummy.rummikub.engine.game_loop import play_on
from rummy.rummikub.engine.scoring import payoff
from rummy.rummikub.solver import choices, solve
from rummy.rummikub.solver.turn import Position, as_states
from rummy.rummikub.text import notation

OUTCOME = record(**OUTCOME_FIELDS)
TRIAL_MOVE = record("plays", "hold_jokers", "waits", table=names.BOARD)


@compiled
def _lays_all(bot: Record) -> bool:
    """Return whether the bot always lays all that it can find."""
    if bot.style == policies.TACTICIAN and (bot.wait_up_to or bot.keep_fourth or bot.tiles < names.BOX):
        return False
    holds_back = bot.delay or bot.hold_jokers or bot.lay == tactics.FEWEST or bot.opening == tactics.FEWEST
    return bot.style not in (policies.RANDOM, policies.MASTER) and not holds_back


@compiled
def _would_have_played(world: Record, work: Record, rack: Record, seat: int, bot: Record) -> bool:
    """Return whether the seat's bot cannot have ended a turn with this rack. One that holds back still goes out."""
    view = world.public
    if not view.opened_turn[seat]:
        return _lays_all(bot) and solve.search_opening(view.rules, work, rack, 1, view.rules.opening_points) > 0
    if not _lays_all(bot):
        return solve.rearrange(view.rules, work, view.table, rack, 0, tiles.size(rack) - 1) > 0
    if bot.style in (policies.STEADY, policies.FALLIBLE) or bot.sets >= view.table.length:
        return solve.best_play(view, work, rack, 0, world.move) > 0
    return choices.local_play(view, work, rack, 0, bot.sets, world.move) > 0


@compiled
def _deal_one(world: Record, work: Record, seat: int, bot: Record) -> None:
    """Give the seat a tile. All but its last must fit what its bot did in its latest turn."""
    view, rack, top = world.public, world.racks[seat], world.public.pool_size - 1
    to_come = view.rack_sizes[seat] - tiles.size(rack)
    if view.own_turns[seat] and (to_come > 1 if _lays_all(bot) else to_come == 2):
        for left in range(top, 0, -1):
            tiles.copy(world.held, rack)
            tiles.add_one(world.held, world.deck[top])
            if not _would_have_played(world, work, world.held, seat, bot):
                break
            world.deck[top], world.deck[left - 1] = world.deck[left - 1], world.deck[top]
    tiles.add_one(rack, world.deck[top])
    view.pool_size = top
    streams.shuffle(world.chance, world.deck[:top])


@compiled
def _sample_racks(world: Record, known: Record, work: Record) -> None:
    """Deal the unseen tiles round the table, so that no seat gets the dregs."""
    world.public, view = known.public, world.public
    for place in range(view.pool_size):
        world.deck[place] = known.deck[place]
    tiles.copy(world.racks[0], known.racks[0])
    for seat in range(1, view.rules.players):
        tiles.clear(world.racks[seat])
    streams.shuffle(world.chance, world.deck[: view.pool_size])
    for held in range(max(view.rack_sizes)):
        for seat in range(1, view.rules.players):
            if held < view.rack_sizes[seat]:
                _deal_one(world, work, seat, known.bots[seat])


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
        _sample_racks(world, known, work)
        for number in range(len(moves)):
            trial.public, view = world.public, trial.public
            for seat in range(view.rules.players):
                tiles.copy(trial.racks[seat], world.racks[seat])
            for place in range(view.pool_size):
                trial.deck[place] = world.deck[place]
            trial.bots[0].hold_jokers = moves[number].hold_jokers
            trial.bots[0].style = policies.TACTICIAN if moves[number].waits else known.bots[0].style
            trial.bots[0].wait_up_to = known.bots[0].tiles if moves[number].waits else 0
            for seat in range(1, view.rules.players):
                trial.bots[seat].luck = streams.key(known.seed, first + sample, streams.FIRST_SEAT + seat)
            streams.start(trial.chance, known.seed, first + sample, streams.CHANCE)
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


def _guess_history(rules: RummikubRules, view: Record, pool: int) -> None:
    """Fill in each seat's turns and plays, which a master reads, from the tiles that it must have drawn and laid."""
    draws = max(actions.box_size(rules) - rules.players * rules.rack_size - pool, 0) // rules.players
    for seat, size in enumerate(view["rack_sizes"][: rules.players]):
        if view["opened_turn"][seat]:
            plays = view["plays"][seat] = max((rules.rack_size + draws - size) // 3, 1)
            view["own_turns"][seat] = draws + plays
            view["last_play"][seat] = max(draws + plays - max(size + 3 - rules.rack_size, 0), 1)
        else:
            view["own_turns"][seat] = max(size - rules.rack_size, 0)
    view["own_turns"][0] += 1


def starting_states(
    rules: RummikubRules, position: Position, sizes: list[int], opened: list[bool], players: Sequence[Player]
) -> np.ndarray:
    """Return the position for ``play_moves``. ``sizes`` and ``opened`` are the opponents'; player 0 is the mover."""
    states = as_states(rules, position)
    state, unseen = states[0], unseen_tiles(rules, position.rack + conversions.places_on(position.table))
    view = state["public"]
    state["deck"][: len(unseen)], view["pool_size"], view["stage"] = unseen, len(unseen), names.MOVING
    view["rack_sizes"][: rules.players] = [position.rack.total(), *sizes]
    view["opened_turn"][1 : rules.players] = opened
    view["dry_turns"] = sum(sizes) == len(unseen)  # an empty pool is taken to have been emptied in the last turn
    _guess_history(rules, view, len(unseen) - sum(sizes))
    state["answer"], state["players"] = names.NO_ANSWER, range(names.SEATS)
    Player(Tactician()).install(state["bots"][0])  # for the moves after which it waits
    for player, bot in zip(players, state["bots"], strict=False):
        player.install(bot)
        player.link(bot, rules, {})
    return states


def play_moves(start: np.ndarray, moves: np.ndarray, samples: range, seed: int) -> np.ndarray:
    """Return outcomes by move and sample."""
    states, outcomes = start.repeat(3), np.zeros((len(moves), len(samples)), OUTCOME)
    states["seed"] = seed
    _play_moves(states, solve.workspace(), moves, samples.start, outcomes)
    return outcomes
