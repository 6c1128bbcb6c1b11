"""The few moves that the master chooses among. Each is a heap of tiles that can all be laid; the first is to draw."""

from rummy.kernel.bits import NATURALS, highest, ranks_in, ranks_thrice, same_rank
from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.engine import melds, tiles
from rummy.rummikub.engine.state import MAX_SETS
from rummy.rummikub.solver import choices, solve

_SINGLES = 3  # with a draw, two large moves and two sets, these stay within MOST_CANDIDATES


@compiled
def _offer(choice: Record, laid: Record) -> None:
    """Add a candidate, unless it is there already."""
    for index in range(choice.length):
        known = choice.candidates[index].laid
        if (known.once, known.twice, known.thrice, known.jokers) == (laid.once, laid.twice, laid.thrice, laid.jokers):
            return
    tiles.copy(choice.candidates[choice.length].laid, laid)
    choice.candidates[choice.length].rival_goes_out = 0
    choice.length += 1


@compiled
def _offer_naturals(choice: Record, naturals: int) -> None:
    tiles.clear(choice.heap)
    tiles.add(choice.heap, naturals)
    _offer(choice, choice.heap)


@compiled
def _dearest(naturals: int) -> int:
    """Return a tile of the highest number."""
    return highest(naturals & same_rank(highest(ranks_in(naturals))))


@compiled
def _offer_small_plays(view: Record, work: Record, move: Record) -> None:
    """Offer single tiles and sets of three. They are parts of the best play, so the rest of it stays possible."""
    choice, fitting = work.choice, 0
    playable = choice.candidates[1].laid.once
    for index in range(view.table.length):
        fitting |= melds.wants(view.table.melds[index], view.rules.one_after_thirteen) & playable
    if not fitting:  # a tile may still go down alone if the table is rearranged
        untried = playable & melds.completing(choice.table.once, choice.table.once)
        while untried and not fitting:
            tiles.clear(choice.heap)
            tiles.add(choice.heap, 1 << _dearest(untried))
            untried &= ~choice.heap.once
            fitting = choice.heap.once if choices.best(view, work, choice.heap, 0, MAX_SETS, move) else 0
    for _ in range(_SINGLES):
        if fitting:
            _offer_naturals(choice, 1 << _dearest(fitting))
            fitting &= ~choice.heap.once
    centres, numbers = playable & playable << 1 & playable >> 1, ranks_thrice(playable)
    if centres:
        _offer_naturals(choice, 7 << _dearest(centres) - 1)
    if numbers:
        _offer_naturals(choice, playable & same_rank(highest(numbers)))


@compiled
def _find_stuck(view: Record, work: Record, rack: Record, stuck: Record, move: Record) -> None:
    """Write into ``stuck`` what the best play would leave of this rack, if its owner had opened."""
    solve.best_play(view, work, rack, 0, move)
    tiles.copy(stuck, rack)
    tiles.take_played(work, stuck, view.table, move)


@compiled
def _look_ahead(view: Record, work: Record, move: Record) -> None:
    """With the rival's rack known, see after which moves it goes out."""
    choice = work.choice
    _find_stuck(view, work, choice.unseen, choice.rival_stuck, move)
    if view.opened_turn[1 - view.seat]:
        for index in range(choice.length):
            candidate = choice.candidates[index]
            choices.best(view, work, candidate.laid, 0, MAX_SETS, move)
            beat = tiles.size(choice.unseen) - 1
            candidate.rival_goes_out = solve.rearrange(view.rules, work, move, choice.unseen, 0, beat) > 0


@compiled
def list_candidates(view: Record, work: Record, rack: Record, move: Record) -> None:
    """Fill ``work.choice``, given that ``choices.best`` has just found a move that does not go out."""
    choice, rules = work.choice, view.rules
    tiles.gather(choice.table, view.table)
    tiles.clear(choice.unseen)
    for _ in range(rules.copies):
        tiles.add(choice.unseen, NATURALS)
    choice.unseen.jokers = rules.jokers
    tiles.remove_all(choice.unseen, choice.table)
    tiles.remove_all(choice.unseen, rack)

    choice.length = 0
    _offer_naturals(choice, 0)
    _offer(choice, work.laid)
    best = choice.candidates[1].laid
    if view.opened_turn[view.seat]:
        tiles.copy(choice.stuck, rack)
        tiles.remove_all(choice.stuck, best)
        _offer_small_plays(view, work, move)
    else:
        choices.shrink(view, work, 1, MAX_SETS, move)
        _offer(choice, work.laid)
        _find_stuck(view, work, rack, choice.stuck, move)
    if best.jokers:
        tiles.copy(choice.heap, best)
        choice.heap.jokers = 0
        if choices.best(view, work, choice.heap, 1, MAX_SETS, move):
            _offer(choice, work.laid)

    choice.rival_known = rules.players == 2 and tiles.size(choice.unseen) == view.rack_sizes[1 - view.seat]
    tiles.clear(choice.rival_stuck)
    if choice.rival_known:
        _look_ahead(view, work, move)
