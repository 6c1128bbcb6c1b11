"""The network's inputs for one candidate move. Their order is part of the weights' format, so add only at the end."""

from rummy.kernel.bits import count
from rummy.kernel.compiling import Record, compiled
from rummy.kernel.vectors import FRACTION_BITS
from rummy.rummikub.engine import actions, melds, tiles
from rummy.rummikub.engine import state as names
from rummy.rummikub.engine.scoring import rack_sum

_LARGEST = 8 << FRACTION_BITS


@compiled
def _put(candidate: Record, amount: int, unit: int) -> None:
    """Append the input ``amount / unit``."""
    candidate.inputs[candidate.filled] = min(max((amount << FRACTION_BITS) // max(unit, 1), 0), _LARGEST)
    candidate.filled += 1


@compiled
def _flag(candidate: Record, flag: bool) -> None:
    _put(candidate, 1 if flag else 0, 1)


@compiled
def _among(heap: Record, naturals: int) -> int:
    """Return how many tiles of the heap are one of these."""
    return count(heap.once & naturals) + count(heap.twice & naturals) + count(heap.thrice & naturals)


@compiled
def _describe_rules(row: Record, rules: Record) -> None:
    _flag(row, rules.players == 2)
    _flag(row, rules.players == 3)
    _put(row, rules.players, 4)
    _flag(row, rules.stakes == names.WIN)
    _flag(row, rules.blocked_scoring == names.DIFFERENCE)
    _flag(row, rules.empty_pool == names.LAST_TURN)
    _flag(row, rules.table_joker == names.LOCKED)
    _flag(row, rules.one_after_thirteen != 0)
    _put(row, min(rules.joker_penalty, 100), 50)
    _put(row, min(rules.unopened_penalty, 200), 100)
    _put(row, rules.opening_points, 30)
    _put(row, rules.copies, 2)
    _put(row, rules.jokers, 2)


@compiled
def _describe_seat(row: Record, view: Record, seat: int) -> None:
    """A rival's rack, and its habits so far: one that has laid little may be waiting to go out at once."""
    size, turns, plays = view.rack_sizes[seat], view.own_turns[seat], view.plays[seat]
    _put(row, size, 14)
    _put(row, 2, size)
    _flag(row, view.opened_turn[seat] > 0)
    _put(row, plays, 4)
    _put(row, turns - view.last_play[seat], 8)
    _put(row, view.rules.rack_size + turns - plays - size, 14)


@compiled
def describe_position(row: Record, view: Record, rules: Record, choice: Record, rack: Record) -> None:
    """Begin the inputs with those that all candidates share."""
    players = rules.players
    row.filled = 0
    _describe_rules(row, rules)
    _put(row, view.pool_size, 30)
    _put(row, 3 * players - view.pool_size, 2 * players)
    _flag(row, view.pool_size == 0)
    _flag(row, view.pool_size == 1)
    _flag(row, view.pool_size % players == 1)  # if everyone draws, this seat draws the last tile
    _flag(row, view.passes == players - 1)
    _put(row, view.passes, players)
    _put(row, min(view.dry_turns, players), players)
    _put(row, view.own_turns[view.seat], 15)

    stuck, unseen, known = choice.stuck, choice.unseen, choice.table.once | rack.once
    _flag(row, view.opened_turn[view.seat] > 0)
    _flag(row, actions.has_just_opened(view))
    _put(row, tiles.size(rack), 14)
    _put(row, rack_sum(rules, rack), 100)
    _put(row, rack.jokers, 1)
    _put(row, tiles.size(stuck), 4)
    _put(row, 1, tiles.size(stuck))
    _put(row, rack_sum(rules, stuck), 20)
    _put(row, _among(stuck, ~melds.in_sets(known, 0)), 4)
    _put(row, 4 * (_among(unseen, melds.completing(stuck.once, known)) + unseen.jokers), tiles.size(unseen))
    _put(row, 2 * _among(unseen, ~melds.completing(known, known)), tiles.size(unseen))
    _put(row, unseen.jokers, 1)
    _put(row, tiles.size(choice.table), 30)
    _put(row, choice.table.jokers, 1)

    shortest = following = (view.seat + 1) % players
    held = opened = longest = 0
    for step in range(1, players):
        seat = (view.seat + step) % players
        shortest = seat if view.rack_sizes[seat] < view.rack_sizes[shortest] else shortest
        held, longest = held + view.rack_sizes[seat], max(longest, view.rack_sizes[seat])
        opened += view.opened_turn[seat] > 0
    _describe_seat(row, view, following)
    _describe_seat(row, view, (view.seat + players - 1) % players)
    _describe_seat(row, view, shortest)
    _put(row, held, 14 * (players - 1))
    _put(row, longest, 14)
    _put(row, opened, players - 1)
    _put(row, held * rack_sum(rules, unseen), 150 * tiles.size(unseen))
    _flag(row, choice.rival_known != 0)
    _put(row, tiles.size(choice.rival_stuck), 4)
    _put(row, rack_sum(rules, choice.rival_stuck), 20)


@compiled
def describe_move(row: Record, view: Record, rules: Record, choice: Record, rack: Record) -> None:
    """Finish the inputs with what the candidate lays, what it keeps, and what it offers to the others."""
    laid, kept, unseen = row.laid, choice.heap, choice.unseen
    tiles.copy(kept, rack)
    tiles.remove_all(kept, laid)
    before, after = choice.table.once, choice.table.once | laid.once
    fitting = melds.completing(after, after)
    _flag(row, tiles.size(laid) == 0)
    _flag(row, tiles.size(laid) == 0 and view.pool_size > 0 and not actions.has_just_opened(view))
    _flag(row, tiles.size(laid) == 1)
    _flag(row, tiles.size(kept) <= tiles.size(choice.stuck))
    _put(row, tiles.size(laid), 8)
    _put(row, tiles.points(laid, 0), 50)
    _put(row, tiles.points(laid, 0), 8 * tiles.size(laid))
    _put(row, laid.jokers, 1)
    _put(row, count(after & ~before), 4)
    _put(row, tiles.size(kept), 14)
    _put(row, 2, tiles.size(kept))
    _put(row, rack_sum(rules, kept), 100)
    _put(row, kept.jokers, 1)
    _put(row, tiles.size(kept) - tiles.size(choice.stuck), 8)
    _put(row, _among(kept, fitting), 4)
    _put(row, count(after), 26)
    _put(row, 2 * _among(unseen, fitting), tiles.size(unseen))
    _put(row, 8 * _among(unseen, fitting & ~melds.completing(before, before)), tiles.size(unseen))
    _put(row, 8 * _among(unseen, melds.beside(after) & ~melds.beside(before)), tiles.size(unseen))
    _flag(row, row.rival_goes_out != 0)
    lead = rack_sum(rules, unseen) - rack_sum(rules, kept) if choice.rival_known else 0
    _flag(row, lead > 0)
    _put(row, lead, 150)
    _put(row, -lead, 150)
