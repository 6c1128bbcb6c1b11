"""The exact search behind every move: the cheapest path through the numbers 1 to 13.

After van Rijn, Takes and Vis, "The Complexity of Rummikub Problems" (arXiv:1604.07553): once all tiles up to some
number are placed, the future depends only on each colour's open runs of length one, two and more, and on the jokers
used. Such states are the nodes here. An edge places one number's tiles in runs and groups, and its loss is what it
leaves on the rack. Nodes are opened in order of loss, so the first path to the end is a best move.

Every run begins with a natural tile, which keeps jokers from making a set alone. After the opening it does not matter
where a joker lies, so jokers are spent only where needed, and the spare ones are put on a run afterwards.
"""

from rummy._bits import EVERY_LANE, LANE, count, highest, ranks_in
from rummy._compile import Record, compiled
from rummy.rummikub.state import MAX_BUCKETS, MAX_NODES

# A node's `stage` is how many numbers are placed, plus HAS_RUN once any run has begun.
PLACED, HAS_RUN, GOAL = 15, 16, 14
# Each colour's lane of `runs` holds three counts of four bits: runs of length one, two, and three or more.
ONE, TWO, LONG = 1, 1 << 4, 1 << 8
# Each lane of an edge's `choice` holds the naturals and jokers put in runs, and the runs begun.
NATURAL, WILD, BEGUN = 1, 1 << 4, 1 << 8
# The four bits left in the lanes hold the groups, the jokers in groups, and jokers put before a run with its colour.
GROUPS, GROUP_JOKERS, LEADING, LEADING_COLOUR = 12, 28, 44, 60
TILE_LOSS = 2048  # in an opening one tile outweighs any points
_OUTDONE = 1 << 40
_FEW_BUCKETS = 2**11
_INDEX_BITS = 24
_INDEX = (1 << _INDEX_BITS) - 1


@compiled
def _bucket(search: Record, runs: int, stage: int) -> int:
    return (runs * 31 + stage) * 0x2545F4914F6CDD1D >> 40 & search.bucket_mask


@compiled
def _first_in(search: Record, bucket: int) -> int:
    """Buckets are never cleared: an entry counts only if it carries this search's stamp."""
    entry = search.buckets[bucket]
    return entry & _INDEX if entry >> _INDEX_BITS == search.stamp else 0


@compiled
def _spread_out(search: Record) -> None:
    search.stamp += 1
    search.bucket_mask = MAX_BUCKETS - 1
    for index in range(1, search.node_count):
        node = search.nodes[index]
        bucket = _bucket(search, node.runs, node.stage)
        node.link = _first_in(search, bucket)
        search.buckets[bucket] = search.stamp << _INDEX_BITS | index


@compiled
def _queue(search: Record, index: int, loss: int) -> None:
    """Nodes as good as the present one go on a stack, the rest on a heap that yields the newest among equals."""
    if loss == search.loss:
        search.stack[search.stack_size & _INDEX] = index
        search.stack_size += 1
        return
    entry, place = loss << _INDEX_BITS | _INDEX - index, search.heap_size
    search.heap_size += 1
    while place > 0 and search.heap[place - 1 >> 1] > entry:
        search.heap[place] = search.heap[place - 1 >> 1]
        place = place - 1 >> 1
    search.heap[place] = entry


@compiled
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
    search.loss = first >> _INDEX_BITS
    return _INDEX - (first & _INDEX)


@compiled
def _reach(search: Record, parent: int, option: Record, stage: int, lost: int, wasted: int) -> None:
    """Add the node that this option leads to, unless one at least as good is known."""
    before = search.nodes[parent]
    waste = before.waste + wasted  # the points that an opening has forgone
    loss, jokers = before.loss + lost + wasted, before.jokers + option.jokers
    if loss >= search.bound or waste > search.slack:
        return
    spare_jokers_fit = stage & HAS_RUN != 0 and not search.opening
    bucket = _bucket(search, option.runs, stage)
    link = other = _first_in(search, bucket)
    while other:
        known = search.nodes[other]
        if known.runs == option.runs and known.stage == stage and (spare_jokers_fit or known.jokers == jokers):
            if known.loss <= loss and known.waste <= waste and known.jokers <= jokers:
                return
            if known.loss >= loss and known.waste >= waste and known.jokers >= jokers:
                known.loss = _OUTDONE
        other = known.link
    index = search.node_count
    if index == MAX_NODES:
        raise MemoryError("This position is too large for the Rummikub solver.")
    search.node_count += 1
    node = search.nodes[index]
    node.runs, node.stage, node.jokers, node.loss, node.waste = option.runs, stage, jokers, loss, waste
    node.choice, node.parent, node.link = option.choice, parent, link
    search.buckets[bucket] = search.stamp << _INDEX_BITS | index
    _queue(search, index, loss)
    if index == _FEW_BUCKETS:
        _spread_out(search)


@compiled
def _most_groups(available: int, jokers: int) -> int:
    """From one number's tiles, given as a count in each lane."""
    groups = usable = 0
    while True:
        usable += count(available + (7 - groups) * EVERY_LANE & 8 * EVERY_LANE)  # the colours with another copy
        if usable + jokers < 3 * (groups + 1) or usable <= groups:
            return groups
        groups += 1


@compiled
def _list_colour(search: Record, node: Record, shift: int, groups: int) -> int:
    """The ways to put one colour's tiles of the next number in runs. Returns how many are in ``search.own``."""
    place, jokers = node.stage & PLACED, search.jokers - node.jokers
    least, most = search.least[place] >> shift & 7, search.most[place] >> shift & 7
    ahead, further = search.most[place + 1] >> shift & 7, search.most[place + 2 & 15] >> shift & 7
    ones, twos, longs = node.runs >> shift & 15, node.runs >> shift + 4 & 15, node.runs >> shift + 8 & 15
    short, found = ones + twos, 0
    # With three jokers, swapping one for a natural tile could leave a set of jokers alone.
    freely = search.opening and search.jokers > 2
    fewest = 0 if freely else max(least - groups, min(most - groups, short + longs), min(most, short), 0)
    for naturals in range(fewest, most + 1):
        needed = extra = max(short - naturals, 0)
        if search.opening and (freely or naturals == most):
            extra = min(short + longs, jokers)
        elif naturals == most:  # a joker may carry a long run over to a tile that ends it
            extra = max(needed, min(short + min(longs, ahead) - naturals, jokers))
        for wilds in range(extra, needed - 1, -1):
            carried = min(naturals + wilds - short, longs)
            begun = naturals + wilds - short - carried
            owed = wilds + max(begun + ones - ahead, 0) + max(begun - further, 0)
            if owed > jokers:
                continue
            useful = twos + carried  # forgetting long runs that cannot go on makes equal states meet
            if not search.opening:
                useful = min(useful, max(ahead - begun - ones, 0) + min(further, jokers - owed))
            option = search.own[found]
            option.runs = begun * ONE + ones * TWO + useful * LONG << shift
            option.choice = naturals * NATURAL + wilds * WILD + begun * BEGUN << shift
            option.spare = (1 << most - naturals) - 1 << shift  # in unary, so that bits can be counted
            option.stranded = (1 << max(least - naturals, 0)) - 1
            option.jokers, option.owed = wilds, owed
            found += 1
    return found


@compiled
def _list_options(search: Record, node: Record) -> tuple[int, int]:
    """Combine the four colours' ways. Returns where they begin and end in ``search.options``."""
    jokers = search.jokers - node.jokers
    groups = _most_groups(search.most[node.stage & PLACED], jokers)
    start, end = 1, 2
    empty = search.options[start]
    empty.runs = empty.choice = empty.spare = empty.stranded = empty.jokers = empty.owed = 0
    for shift in range(0, 4 * LANE, LANE):
        if not (search.most[node.stage & PLACED] | node.runs) >> shift & 0xFFF:
            continue
        ways, size = _list_colour(search, node, shift, groups), end
        for earlier in range(start, end):
            for way in range(ways):
                first, second, both = search.options[earlier], search.own[way], search.options[size]
                both.runs, both.choice = first.runs | second.runs, first.choice | second.choice
                both.spare, both.stranded = first.spare | second.spare, first.stranded | second.stranded
                both.jokers, both.owed = first.jokers + second.jokers, first.owed + second.owed
                size += both.owed <= jokers
        start, end = end, size
    return start, end


@compiled
def _losses(search: Record, tiles: int, points: int) -> tuple[int, int]:
    """(loss, waste) for leaving this much on the rack."""
    if search.opening:
        return 0 if search.by_points else tiles * TILE_LOSS, points
    return points if search.by_points else tiles, 0


@compiled
def _place_number(search: Record, index: int) -> None:
    node, edge = search.nodes[index], search.options[0]
    number, jokers = (node.stage & PLACED) + 1, search.jokers - node.jokers
    start, end = _list_options(search, node)
    for each in range(start, end):
        option = search.options[each]
        stage = node.stage + 1 | (HAS_RUN if option.choice else 0)
        groups = highest(ranks_in(option.stranded)) + 1
        while True:
            grouped = count(option.spare & ((1 << groups) - 1) * EVERY_LANE)
            needed = max(3 * groups - grouped, 0)
            if needed > jokers - option.owed or grouped < groups:
                break
            left = count(option.spare) - grouped
            extra = min(4 * groups - grouped, jokers - option.owed) if search.opening or not stage & HAS_RUN else needed
            for wilds in range(extra, needed - 1, -1):
                edge.runs, edge.jokers = option.runs, option.jokers + wilds
                edge.choice = option.choice | groups << GROUPS | wilds << GROUP_JOKERS
                lost, wasted = _losses(search, left, left * number + edge.jokers * (13 - number) * search.opening)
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
def run(search: Record) -> bool:
    """Look for a path with a loss below ``search.bound``. If there is one, ``search.goal`` is the end of the best."""
    search.stamp += 1
    search.bucket_mask, search.node_count = _FEW_BUCKETS - 1, 1
    search.loss = search.heap_size = search.stack_size = 0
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
        if node.stage & PLACED == 13:
            _finish(search, index)
        else:
            _place_number(search, index)
    return False
