"""The ways to put one number's tiles in runs, given the runs that are open."""

from rummy.kernel.bits import EVERY_LANE, LANE, count
from rummy.kernel.compiling import Record, compiled, inlined
from rummy.rummikub.engine.state import KNOWN_WAYS, SITUATIONS

# A node's `stage` is how many numbers are placed, plus HAS_RUN once any run has begun.
PLACED, HAS_RUN = 15, 16
# Each colour's lane of `runs` holds three counts of four bits: runs of length one, two, and three or more.
ONE, TWO, LONG = 1, 1 << 4, 1 << 8
# Each lane of `choice` holds the naturals and jokers put in runs, and the runs begun.
NATURAL, WILD, BEGUN = 1, 1 << 4, 1 << 8
COUNTS = 0xFFF * EVERY_LANE
# Above those, in unary, an option's `runs` has the tiles left for groups and its `choice` those that must go there.
LEFT_OVER = 12
# An option's `jokers` has those it spends, and above them those it spends or commits itself to.
SPENT, OWED = 0xFF, 8
_MOST_WAYS = 63


@inlined
def _most_groups(available: int, jokers: int) -> int:
    """From one number's tiles, given as a count in each lane."""
    groups = usable = 0
    for copy in range(3):
        usable += count(available + (7 - copy) * EVERY_LANE & 8 * EVERY_LANE)  # the colours with another copy
        groups += (usable + jokers >= 3 * (copy + 1)) & (usable > copy)
    if groups == 3:  # there are no more copies, but groups of three may go further than groups of four
        groups = min((usable + jokers) // 3, usable)
    return groups


@compiled
def _list_ways(search: Record, situation: int) -> None:
    """Add one colour's ways to ``search.ways``."""
    runs, supply, splitting = situation & 0xFFF, situation >> 12 & 0xFF, situation >> 29 & 1
    jokers, groups = situation >> 20 & 7, situation >> 23 & 7
    least, most, ahead, further = supply & 3, supply >> 2 & 3, supply >> 4 & 3, supply >> 6 & 3
    ones, twos, longs = runs & 15, runs >> 4 & 15, runs >> 8 & 15
    short = ones + twos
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
            longest = min(naturals + wilds - short, longs)
            for splits in range(min(longest - max(wilds - short, 0), jokers - wilds) * splitting + 1):
                carried = longest - splits
                begun = naturals + wilds - short - carried
                owed = wilds + max(max(begun + ones - ahead, 0) + max(begun - further, 0), splits)
                if owed > jokers:
                    continue
                useful = twos + carried  # forgetting long runs that cannot go on makes equal states meet
                if not search.opening:
                    useful = min(useful, max(ahead - begun - ones, 0) + min(further, jokers - owed))
                spare, stranded = (1 << most - naturals) - 1, (1 << max(least - naturals, 0)) - 1
                way = search.ways[search.way_count]
                way.runs = begun * ONE + ones * TWO + useful * LONG + (spare << LEFT_OVER)
                way.choice = naturals * NATURAL + wilds * WILD + begun * BEGUN + (stranded << LEFT_OVER)
                way.jokers = wilds + (owed << OWED)
                search.way_count += 1


@compiled
def _learn(search: Record, slot: int, situation: int) -> None:
    first = search.way_count
    _list_ways(search, situation)
    search.situations[slot] = situation << 32 | first << 8 | search.way_count - first


@compiled
def list_options(search: Record, node: Record) -> tuple[int, int]:
    """Each option is ``search.common`` plus one of this range of ``search.options``.

    The same few situations of one colour come up again and again, so their ways are remembered between searches.
    """
    if search.way_count > KNOWN_WAYS - 4 * _MOST_WAYS:
        search.way_count = 0
        for slot in range(SITUATIONS):
            search.situations[slot] = 0
    place, jokers = node.stage & PLACED, search.jokers - node.jokers
    supply = (
        search.least[place]
        | search.most[place] << 2
        | search.most[place + 1 & 15] << 4
        | search.most[place + 2 & 15] << 6
    )
    # An opening may cut a long run before the 12, since a joker is worth more as the 11 than below the run.
    # So it may before any later number, if a run can go on to a 14.
    splitting = search.opening * (place == 11 or (place > 11 and search.last == 14))
    mode = 4 + search.opening * (1 + (search.jokers > 2)) + 8 * splitting
    groups = _most_groups(search.most[place], jokers) if place < 13 else 0
    shared = jokers << 20 | groups << 23 | mode << 26
    runs = choice = spent = 0
    start, end = 1, 2
    search.options[1].runs = search.options[1].choice = search.options[1].jokers = 0
    for colour in range(4):
        shift = colour * LANE
        situation = node.runs >> shift & 0xFFF | (supply >> shift & 0xFF) << 12 | shared
        slot = situation * 0x9E3779B1 >> 24 & SITUATIONS - 1
        if search.situations[slot] >> 32 != situation:
            _learn(search, slot, situation)
        first, ways = search.situations[slot] >> 8 & KNOWN_WAYS - 1, search.situations[slot] & _MOST_WAYS
        if ways == 1:
            only = search.ways[first]
            runs, choice, spent = runs + (only.runs << shift), choice + (only.choice << shift), spent + only.jokers
            continue
        size = end
        for earlier in range(start, end):
            for way in range(first, first + ways):
                one, other, both = search.options[earlier], search.ways[way], search.options[size]
                both.runs, both.choice = one.runs + (other.runs << shift), one.choice + (other.choice << shift)
                both.jokers = one.jokers + other.jokers
                size += both.jokers + spent >> OWED <= jokers
        start, end = end, size
    common = search.common
    common.runs, common.choice, common.jokers = runs, choice, spent
    return start, end
