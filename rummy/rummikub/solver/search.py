"""The exact search behind every move: the cheapest path through the numbers 1 to 13.

After van Rijn, Takes and Vis, "The Complexity of Rummikub Problems" (arXiv:1604.07553): once all tiles up to some
number are placed, the future depends only on each colour's open runs of length one, two and more, and on the jokers
used. Such states are the nodes here. An edge places one number's tiles in runs and groups, and its loss is what it
leaves on the rack. Nodes are opened in order of loss, so the first path to the end is a best move.

Every run begins with a natural tile, which keeps jokers from making a set alone. After the opening it does not matter
where a joker lies, so jokers are spent only where needed, and the spare ones are put on a run afterwards.

Under ``one_after_thirteen``, a 1 that ends a run is placed as a 14. The search is run for each choice of such 1s.
"""

from rummy.kernel.bits import EVERY_LANE, LANE, count, highest, ranks_in
from rummy.kernel.compiling import Record, compiled, inlined
from rummy.rummikub.engine.state import FRONT, MAX_NODES
from rummy.rummikub.solver.bounds import foresee_nothing
from rummy.rummikub.solver.options import COUNTS, HAS_RUN, LEFT_OVER, LONG, ONE, OWED, PLACED, SPENT, TWO, list_options

GOAL = 15  # the stage after the last number
# The top four bits of the lanes of an edge's `choice`: groups, jokers in groups, jokers before a run, and its colour.
GROUPS, GROUP_JOKERS, LEADING, LEADING_COLOUR = 12, 28, 44, 60
TILE_LOSS = 2048  # in an opening one tile outweighs any points
_OUTDONE = 1 << 40
_COUNT, _GUARDS = 0xF * EVERY_LANE, 0x888 * EVERY_LANE
_INDEX_BITS = 24
_INDEX = (1 << _INDEX_BITS) - 1


@inlined
def _queue(search: Record, index: int, priority: int) -> None:
    """Nodes as good as the present one go on a stack, the rest on a heap that yields the newest among equals."""
    if priority <= search.priority:
        search.stack[search.stack_size & _INDEX] = index
        search.stack_size += 1
        return
    entry, place = priority << _INDEX_BITS | _INDEX - index, search.heap_size
    search.heap_size += 1
    while place > 0 and search.heap[place - 1 >> 1] > entry:
        search.heap[place] = search.heap[place - 1 >> 1]
        place = place - 1 >> 1
    search.heap[place] = entry


@inlined
def _next_node(search: Record) -> int:
    if search.stack_size:
        search.stack_size -= 1
        return search.stack[search.stack_size]
    first = search.heap[0]
    search.heap_size -= 1
    entry, place = search.heap[search.heap_size], 0
    while 2 * place + 1 < search.heap_size:
        child = 2 * place + 1
        child += child + 1 < search.heap_size and search.heap[child + 1] < search.heap[child]
        if search.heap[child] >= entry:
            break
        search.heap[place] = search.heap[child]
        place = child
    search.heap[place] = entry
    search.priority = first >> _INDEX_BITS
    return _INDEX - (first & _INDEX)


@compiled
def _at_most(first: int, second: int) -> bool:
    """For every count of four bits at once."""
    return (second | _GUARDS) - first & _GUARDS == _GUARDS


@inlined
def _outdoes(first: Record, second: Record) -> bool:
    """Whether every way on from the second is open to the first, at no more loss."""
    return (
        (first.terms == second.terms)
        & (first.loss <= second.loss)
        & (first.waste <= second.waste)
        & _at_most(first.duties, second.duties)
        & _at_most(second.chances, first.chances)
    )


@inlined
def _reach(search: Record, parent: int, option: Record, stage: int, lost: int, wasted: int) -> None:
    """Add the node that this option leads to, unless one at least as good is known."""
    before = search.nodes[parent]
    waste = before.waste + wasted  # the points that an opening has forgone
    loss, jokers = before.loss + lost + wasted, before.jokers + option.jokers
    foreseen = loss + search.doomed[(search.jokers - jokers) << 4 | stage & PLACED]
    if foreseen >= search.bound or waste > search.slack:
        return
    first = (stage & 31) * FRONT
    end, index = first + search.front_sizes[stage & 31], search.node_count
    ones, twos, longs = option.runs & _COUNT, option.runs >> 4 & _COUNT, option.runs >> 8 & _COUNT
    new = search.fronts[end]
    new.loss, new.waste, new.node = loss, waste, index
    new.duties, new.chances = ones * 0x11 + twos * 0x10 + (jokers << 8), longs * 0x111 + twos * 0x110 + ones * 0x100
    # A joker saved is an advantage only if it can be put somewhere later; an opening may yet lead a new run with one.
    new.terms = ones << 4 | jokers if search.opening else 0 if stage & HAS_RUN else jokers
    place = end
    while place > first:
        place -= 1
        known = search.fronts[place]
        if _outdoes(known, new):
            return
        if _outdoes(new, known):
            search.nodes[known.node].loss = _OUTDONE
            end -= 1
            search.fronts[place] = search.fronts[end]
    search.fronts[end] = new
    search.front_sizes[stage & 31] = min(end - first + 1, FRONT - 1)
    if index == MAX_NODES:
        raise MemoryError("This position is too large for the Rummikub solver.")
    search.node_count += 1
    node = search.nodes[index]
    node.runs, node.stage, node.jokers, node.loss, node.waste = option.runs, stage, jokers, loss, waste
    node.choice, node.parent = option.choice, parent
    _queue(search, index, foreseen)


@inlined
def _losses(search: Record, tiles: int, points: int) -> tuple[int, int]:
    """(loss, waste) for leaving this much on the rack."""
    if search.opening:
        return 0 if search.by_points else tiles * TILE_LOSS, points
    return points if search.by_points else tiles, 0


@compiled
def _place_number(search: Record, index: int) -> None:
    node, edge = search.nodes[index], search.options[0]
    number, jokers = (node.stage & PLACED) + 1, search.jokers - node.jokers
    worth = number if number < 14 else 1
    start, end = list_options(search, node)
    for each in range(start, end):
        option, common = search.options[each], search.common
        runs, choice, spent = option.runs + common.runs, option.choice + common.choice, option.jokers + common.jokers
        spare, free = runs >> LEFT_OVER & 7 * EVERY_LANE, jokers - (spent >> OWED)
        groups = highest(ranks_in(choice >> LEFT_OVER & 7 * EVERY_LANE)) + 1
        stage = node.stage + 1 | (HAS_RUN if choice & COUNTS else 0)
        while True:
            grouped = count(spare & ((1 << groups) - 1) * EVERY_LANE)
            needed = max(3 * groups - grouped, 0)
            if (needed > free) | (grouped < groups):
                break
            left = count(spare) - grouped
            extra = min(4 * groups - grouped, free) if search.opening or not stage & HAS_RUN else needed
            for wilds in range(extra, needed - 1, -1):
                edge.runs, edge.jokers = runs & COUNTS, (spent & SPENT) + wilds
                edge.choice = choice & COUNTS | groups << GROUPS | wilds << GROUP_JOKERS
                lost, wasted = _losses(search, left, left * worth + edge.jokers * (13 - worth) * search.opening)
                _reach(search, index, edge, stage, lost, wasted)
            if left == 0 and not search.opening and stage & HAS_RUN:
                break
            groups += 1


@compiled
def _lead_with_jokers(search: Record, index: int) -> None:
    """In an opening, put jokers before a run just begun. That only pays when the run has no room above."""
    node, edge = search.nodes[index], search.options[0]
    number = node.stage & PLACED
    for colour in range(4):
        if number >= 9 and node.runs >> colour * LANE & 15:
            for wilds in range(1, search.jokers - node.jokers + 1):
                edge.runs = node.runs + ((TWO if wilds == 1 else LONG) - ONE << colour * LANE)
                edge.jokers, edge.choice = wilds, wilds << LEADING | colour << LEADING_COLOUR
                _reach(search, index, edge, node.stage, 0, wilds * (13 - number) + wilds * (wilds + 1) // 2)


@compiled
def _finish(search: Record, index: int) -> None:
    node, edge = search.nodes[index], search.options[0]
    unused = search.jokers - node.jokers
    edge.runs = edge.jokers = edge.choice = 0
    if search.opening:
        if not node.runs & (LONG - 1) * EVERY_LANE:
            lost, wasted = _losses(search, unused, unused * 13)
            _reach(search, index, edge, GOAL, lost, wasted)
    elif node.stage & HAS_RUN:
        _reach(search, index, edge, GOAL, 0, 0)
    elif node.jokers >= search.table_jokers:
        _reach(search, index, edge, GOAL, unused * search.joker_weight, 0)


@compiled
def _best_path(search: Record) -> bool:
    """Look for a path with a loss below ``search.bound``. If there is one, ``search.goal`` is the end of the best."""
    for stage in range(32):
        search.front_sizes[stage] = 0
    search.node_count = 1
    search.priority = search.heap_size = search.stack_size = 0
    _queue(search, 0, 0)  # node 0, all zeros, is the start
    while search.stack_size or search.heap_size:
        index = _next_node(search)
        node = search.nodes[index]
        if node.loss == _OUTDONE:
            continue
        if node.stage == GOAL:
            search.goal = index
            return True
        if search.opening and node.jokers < search.jokers:
            _lead_with_jokers(search, index)
        if node.stage & PLACED == search.last:
            _finish(search, index)
        else:
            _place_number(search, index)
    return False


@compiled
def _next_fourteens(search: Record, ones: int, fourteens: int) -> int:
    """Return the next choice of 1s to follow a 13, as a count in each lane, or 0 after the last choice."""
    while True:
        for shift in range(0, 4 * LANE, LANE):
            if fourteens >> shift & 3 < ones >> shift & 3:
                fourteens += 1 << shift
                break
            fourteens &= ~(3 << shift)
        missing = 0  # the 12s and 13s that jokers would have to stand for
        for shift in range(0, 4 * LANE, LANE):
            for place in range(11, 13):
                missing += max((fourteens >> shift & 3) - (search.most[place] >> shift & 3), 0)
        if missing <= search.jokers:
            return fourteens


@compiled
def _move_ones(search: Record, least: int, most: int, fourteens: int) -> None:
    """Of the 1s, of which ``least`` must be placed and ``most`` can be, have these placed as 14s."""
    search.last = 14 if fourteens else 13
    search.least[13] = search.most[13] = fourteens
    search.most[0], search.least[0] = most - fourteens, 0
    for shift in range(0, 4 * LANE, LANE):
        search.least[0] |= max((least >> shift & 3) - (fourteens >> shift & 3), 0) << shift


@compiled
def run(search: Record) -> bool:
    """Look for a move with a loss below ``search.bound``. If there is one, ``search.goal`` ends the best one's path."""
    least, most, fourteens, best, again = search.least[0], search.most[0], 0, -1, False
    while True:
        _move_ones(search, least, most, fourteens)
        found = _best_path(search)
        if again or not search.wraps:
            return found
        if found:
            best, search.bound = fourteens, search.nodes[search.goal].loss
        fourteens = _next_fourteens(search, most, fourteens) if search.bound > 0 else 0
        if fourteens == 0 and (found or best < 0):
            return found
        if fourteens == 0:  # later searches have overwritten the best one's path
            fourteens, again = best, True
            search.bound += 1
        foresee_nothing(search)  # what was foreseen is for runs that end at 13
