"""The state machine: the deal, and what each move does. Moves are taken to be legal (see ``text.legality``)."""

from rummy.kernel import streams
from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.engine import melds, tiles
from rummy.rummikub.engine import state as names
from rummy.rummikub.engine.scoring import end_game
from rummy.rummikub.engine.state import JOKER


@compiled
def box_size(rules: Record) -> int:
    return 52 * rules.copies + rules.jokers


@compiled
def shuffle_deck(state: Record, jokers: int) -> None:
    naturals = 52 * state.public.rules.copies
    for suit in range(naturals // 13):
        for place in range(13):
            state.deck[suit * 13 + place] = (suit & 3) * 16 + place
    for place in range(naturals, naturals + jokers):
        state.deck[place] = JOKER
    streams.start(state.chance, state.seed, state.game, streams.DEAL)
    streams.shuffle(state.chance, state.deck[: naturals + jokers])
    streams.start(state.chance, state.seed, state.game, streams.CHANCE)


@compiled
def draw_tiles(state: Record, wanted: int) -> None:
    """Move so many tiles from the pool to the rack in turn, or as many as are left."""
    view = state.public
    for _ in range(min(wanted, view.pool_size)):
        view.pool_size -= 1
        tiles.add_one(state.racks[view.seat], state.deck[view.pool_size])
        view.rack_sizes[view.seat] += 1


@compiled
def deal(state: Record) -> None:
    """Deal each rack in turn, from the end of the deck."""
    view = state.public
    view.pool_size = box_size(view.rules)
    view.turns = view.passes = view.dry_turns = view.table.length = 0
    for seat in range(view.rules.players):
        view.seat = seat
        view.rack_sizes[seat] = view.own_turns[seat] = view.opened_turn[seat] = 0
        view.plays[seat] = view.last_play[seat] = view.timeouts[seat] = view.last_timeout[seat] = 0
        tiles.clear(state.racks[seat])
        draw_tiles(state, view.rules.rack_size)
        state.jokers_dealt[seat] = state.racks[seat].jokers
    _next_turn(view)


@compiled
def _next_turn(view: Record) -> None:
    view.seat = view.seat + 1 if view.seat + 1 < view.rules.players else 0
    view.turns += 1
    view.own_turns[view.seat] += 1
    view.stage = names.HOLDING


@compiled
def end_turn(state: Record) -> None:
    """Pass the turn on, unless the game is now blocked."""
    view, players = state.public, state.public.rules.players
    view.dry_turns += view.pool_size == 0
    if view.passes == players or (view.rules.empty_pool == names.LAST_TURN and view.dry_turns > players):
        end_game(state, names.BLOCKED)
    else:
        _next_turn(view)


@compiled
def has_just_opened(view: Record) -> bool:
    """Return whether the turn is going on after an opening. It may then end without a play or a draw."""
    return view.opened_turn[view.seat] == view.own_turns[view.seat]


@compiled
def draw(state: Record) -> None:
    view = state.public
    view.passes = 0 if view.pool_size else view.passes + 1
    draw_tiles(state, 1)
    end_turn(state)


@compiled
def play(state: Record, work: Record) -> None:
    """Make an opening or a later play: ``state.move`` becomes the table."""
    view, rack = state.public, state.racks[state.public.seat]
    tiles.take_played(work, rack, view.table, state.move)
    melds.copy(view.table, state.move)
    view.passes, view.rack_sizes[view.seat] = 0, tiles.size(rack)
    view.plays[view.seat] += 1
    view.last_play[view.seat] = view.own_turns[view.seat]
    opening = view.opened_turn[view.seat] == 0
    if opening:
        view.opened_turn[view.seat] = view.own_turns[view.seat]
    if view.rack_sizes[view.seat] == 0:
        end_game(state, names.OUT)
    elif opening and view.rules.play_after_opening:
        view.stage = names.HOLDING
    else:
        end_turn(state)


@compiled
def time_out(state: Record, work: Record) -> None:
    """Apply the penalty for running out of time. ``state.move`` is what could be restored of the table."""
    view, lost = state.public, work.before
    draw_tiles(state, view.rules.penalty_tiles)
    tiles.gather(lost, view.table)
    tiles.gather(work.after, state.move)
    tiles.remove_all(lost, work.after)
    returned = tiles.size(lost)
    for _ in range(returned):
        place = streams.below(state.chance, view.pool_size + 1)
        for moved in range(view.pool_size, place, -1):
            state.deck[moved] = state.deck[moved - 1]
        state.deck[place] = tiles.pop(lost)
        view.pool_size += 1
    draw_tiles(state, returned)
    end_time_out(state)


@compiled
def end_time_out(state: Record) -> None:
    view = state.public
    melds.copy(view.table, state.move)
    view.passes, view.last_timeout[view.seat] = 0, view.own_turns[view.seat]
    view.timeouts[view.seat] += 1
    end_turn(state)
