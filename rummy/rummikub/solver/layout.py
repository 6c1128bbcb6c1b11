"""Turn the search's best path into sets."""

from rummy.kernel.bits import EVERY_LANE, LANE, count, highest, lowest, same_rank
from rummy.kernel.compiling import Record, compiled
from rummy.rummikub.engine import melds
from rummy.rummikub.solver.options import HAS_RUN, PLACED
from rummy.rummikub.solver.search import GROUP_JOKERS, GROUPS, LEADING, LEADING_COLOUR

_FROM_SEVEN = 0x3FC0 * EVERY_LANE  # the numbers 7 to 14


@compiled
def _ends_at(meld: Record, tile: int) -> bool:
    return highest(melds.shown(meld)) == tile and not melds.is_group(meld)


@compiled
def _lay_runs(board: Record, first: int, tile: int, choice: int) -> None:
    naturals, wilds, begun = choice & 15, choice >> 4 & 15, choice >> 8 & 15
    naturals -= begun
    for long in range(2):  # the runs that are still too short come first
        for index in range(board.length - 1, first - 1, -1):
            if naturals + wilds == 0:
                break
            meld = board.melds[index]
            if _ends_at(meld, tile - 1) and (count(melds.shown(meld)) >= 3) == long:
                if naturals:
                    meld.naturals |= 1 << tile
                    naturals -= 1
                else:
                    meld.wilds |= 1 << tile
                    wilds -= 1
    for _ in range(begun):
        melds.append(board, 1 << tile, 0)


@compiled
def _lay_groups(search: Record, board: Record, place: int, choice: int) -> None:
    """Deal the tiles round the groups, which keeps their sizes even and their colours apart."""
    groups, first, dealt = choice >> GROUPS & 7, board.length, 0
    for _ in range(groups):
        melds.append(board, 0, 0)
    for shift in range(0, 4 * LANE, LANE):
        for _ in range(min((search.most[place] >> shift & 7) - (choice >> shift & 15), groups)):
            board.melds[first + dealt % groups].naturals |= 1 << shift + place
            dealt += 1
    for _ in range(choice >> GROUP_JOKERS & 7):
        meld = board.melds[first + dealt % groups]
        meld.wilds |= 1 << lowest(same_rank(place) & ~melds.shown(meld))
        dealt += 1


@compiled
def _lay_leading(board: Record, first: int, tile: int, jokers: int) -> None:
    for index in range(first, board.length):
        if melds.shown(board.melds[index]) == 1 << tile:
            board.melds[index].wilds = (1 << tile) - (1 << tile - jokers)
            return


@compiled
def _split_run(board: Record, meld: Record) -> None:
    upper = _FROM_SEVEN
    melds.append(board, meld.naturals & upper, meld.wilds & upper)
    meld.naturals, meld.wilds = meld.naturals & ~upper, meld.wilds & ~upper


@compiled
def _fold_fourteens(board: Record, first: int) -> None:
    for index in range(first, board.length):
        if count(melds.shown(board.melds[index])) == 14:
            _split_run(board, board.melds[index])
    for index in range(first, board.length):
        meld = board.melds[index]
        meld.naturals, meld.wilds = melds.fold_fourteens(meld.naturals), melds.fold_fourteens(meld.wilds)


@compiled
def _lay_spare_jokers(board: Record, first: int, jokers: int) -> None:
    for index in range(first, board.length):
        while count(melds.shown(board.melds[index])) < 3:
            melds.add_joker(board.melds[index])
            jokers -= 1
    index = first
    while jokers:
        meld = board.melds[index]
        if melds.add_joker(meld):
            jokers -= 1
        elif melds.is_group(meld):
            index += 1
        else:  # a run of 13 makes room by splitting
            _split_run(board, meld)


@compiled
def lay_out(search: Record, board: Record) -> None:
    """Append the sets to the board."""
    last = search.nodes[search.goal].parent
    first, steps, index = board.length, 0, last
    while index:
        search.path[steps] = index
        steps, index = steps + 1, search.nodes[index].parent
    for step in range(steps - 1, -1, -1):
        node = search.nodes[search.path[step]]
        place = (node.stage & PLACED) - 1
        if node.choice >> LEADING & 7:
            _lay_leading(board, first, (node.choice >> LEADING_COLOUR) * LANE + place, node.choice >> LEADING & 7)
            continue
        for shift in range(0, 4 * LANE, LANE):
            if node.choice >> shift & 0xFFF:
                _lay_runs(board, first, shift + place, node.choice >> shift)
        if node.choice >> GROUPS & 7:
            _lay_groups(search, board, place, node.choice)
    if search.last == 14:
        _fold_fourteens(board, first)
    if not search.opening and search.nodes[last].stage & HAS_RUN:
        _lay_spare_jokers(board, first, search.jokers - search.nodes[last].jokers)
