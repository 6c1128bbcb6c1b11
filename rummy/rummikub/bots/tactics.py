"""The tactician's choice of move. Like any bot, it gets the public view and its own rack, never the state."""

from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.engine import tiles
from rummy.rummikub.engine.state import BOX
from rummy.rummikub.solver import choices

SIZES = ("most", "points", "fewest")  # how much a move lays
MOST, POINTS, FEWEST = range(3)


@compiled
def _shortest_rack(view: Record) -> int:
    shortest = BOX
    for seat in range(view.rules.players):
        if seat != view.seat:
            shortest = min(shortest, view.rack_sizes[seat])
    return shortest


@compiled
def _lay(view: Record, work: Record, rack: Record, bot: Record, size: int, move: Record) -> bool:
    """Find a move of this size within the bot's limits."""
    if size == FEWEST:
        return 0 < choices.fewest(view, work, rack, bot.sets, move) <= bot.tiles
    if not choices.best(view, work, rack, int(size == POINTS), bot.sets, move):
        return False
    return choices.shrink(view, work, bot.tiles, bot.sets, move) <= bot.tiles


@compiled
def choose(view: Record, work: Record, rack: Record, bot: Record, move: Record) -> bool:
    """Write the table after the bot's move into ``move``, or return False to draw. It may change ``rack``."""
    held, turn, opened = tiles.size(rack), view.own_turns[view.seat], view.opened_turn[view.seat] > 0
    if held <= bot.tiles and choices.goes_out(view, work, rack, bot.sets, move):
        return True
    if _shortest_rack(view) <= bot.give_up_rack:
        return _lay(view, work, rack, bot, POINTS, move)
    if view.pool_size <= bot.give_up_pool:
        return _lay(view, work, rack, bot, bot.endgame, move)
    if bot.wait_from <= held <= bot.wait_up_to if opened else turn <= bot.delay:
        return False

    size, jokers = bot.lay if opened else bot.opening, rack.jokers
    if turn <= bot.hold_jokers:
        rack.jokers = 0
    found = _lay(view, work, rack, bot, size, move)
    if not (found or opened) and rack.jokers < jokers:  # a joker is not held at the price of staying out of the game
        rack.jokers = jokers
        found = _lay(view, work, rack, bot, size, move)
    if found and bot.keep_fourth:
        choices.keep_fourth(view, work, bot.sets, move)
    return found
