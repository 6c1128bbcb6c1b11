"""The master's choice: the candidate that its network values most."""

from rummy.kernel.compiling import Record, compiled
from rummy.kernel.vectors import layer
from rummy.rummikub.engine import tiles
from rummy.rummikub.engine.scoring import rack_sum
from rummy.rummikub.engine.state import LAST_TURN, MAX_SETS
from rummy.rummikub.master import features
from rummy.rummikub.master.candidates import list_candidates
from rummy.rummikub.master.ending import lay_down_safely
from rummy.rummikub.solver import choices


@compiled
def _evaluate(choice: Record, candidate: Record, network: Record) -> None:
    layer(choice.first, candidate.inputs, network.weights_1, network.biases_1)
    layer(choice.second, choice.first, network.weights_2, network.biases_2)
    candidate.value = 0
    for unit in range(len(choice.second)):
        candidate.value += int(choice.second[unit]) * int(network.weights_3[unit])


@compiled
def choose(view: Record, work: Record, rack: Record, bot: Record, move: Record) -> bool:
    """Write the table after the master's move into ``move``, or return False to draw. It always goes out if it can."""
    choice = work.choice
    choice.length = 0
    most = choices.best(
        view, work, rack, int(view.opened_turn[view.seat] > 0 and bot.rules.joker_penalty > 0), MAX_SETS, move
    )
    if most == 0 or most == tiles.size(rack):
        return most > 0
    turn, opened = view.own_turns[view.seat], view.opened_turn[view.seat] > 0
    if view.pool_size and not opened and turn <= bot.delay:
        return False
    list_candidates(view, work, rack, move)
    if choice.rival_known and opened and view.opened_turn[1 - view.seat] and view.rules.empty_pool != LAST_TURN:
        wins_by_passing = view.passes == 1 and rack_sum(view.rules, rack) < rack_sum(view.rules, choice.unseen)
        if wins_by_passing or lay_down_safely(view, work, rack, move):
            choice.length = 0  # the network has no say
            return not wins_by_passing
    holding = view.pool_size > 0 and turn <= bot.hold_jokers
    if holding and not opened:  # a joker is not held at the price of staying out of the game
        holding = False
        for index in range(1, choice.length):
            holding |= choice.candidates[index].laid.jokers == 0
    first, best = choice.candidates[0], 0
    features.describe_position(first, view, bot.rules, choice, rack)
    shared = first.filled
    for index in range(choice.length):
        candidate = choice.candidates[index]
        for place in range(shared):
            candidate.inputs[place] = first.inputs[place]
        candidate.filled = shared
        features.describe_move(candidate, view, bot.rules, choice, rack)
        _evaluate(choice, candidate, bot.network)
        if candidate.value > choice.candidates[best].value and not (holding and candidate.laid.jokers):
            best = index
    return best > 0 and choices.best(view, work, choice.candidates[best].laid, 0, MAX_SETS, move) > 0
