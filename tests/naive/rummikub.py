"""Rummikub by enumeration and by integer programming, and a referee for transcripts."""

from collections import Counter
from functools import cache
from itertools import combinations, product

import highspy

COLOURS = "BROK"


def face(tile):
    return tile.removeprefix("J=")


def physical(tile):
    return tile.split("=")[0]


def number(tile):
    return int(face(tile)[1:])


def tiles_on(table):
    return Counter(physical(tile) for meld in table for tile in meld)


def rack_sum(rules, rack):
    return sum(rules["joker_penalty"] if tile == "J" else number(tile) for tile in rack)


def wraps_in(rules):
    return rules.get("one_after_thirteen", False)


@cache
def runs(wraps):
    """Each run's numbers."""
    line = [*range(1, 14), 1] if wraps else [*range(1, 14)]
    return [line[low:end] for low, end in combinations(range(len(line) + 1), 2) if 3 <= end - low <= 13]


def is_set(meld, wraps=False):
    if len(meld) < 3 or "J" in meld or all(tile[0] == "J" for tile in meld):
        return False
    numbers, colours = sorted(map(number, meld)), {face(tile)[0] for tile in meld}
    is_run = len(colours) == 1 and numbers in map(sorted, runs(wraps))
    return is_run or (len(set(numbers)) == 1 and len(colours) == len(meld))


@cache
def every_set(jokers, wraps):
    """The tiles that a set uses, and the most it can be worth. A run of 10 or more can always be cut in two."""
    shapes = [[f"{c}{n}" for n in run] for c in COLOURS for run in runs(wraps) if len(run) < 10]
    shapes += [
        [f"{c}{n}" for c in colours] for n in range(1, 14) for size in (3, 4) for colours in combinations(COLOURS, size)
    ]
    worth = {}
    for shape in shapes:
        # Only jokers can keep a longer run from being cut: three of them alone are no set.
        for wild in range(0 if len(shape) <= 5 else 3, min(jokers, len(shape) - 1) + 1):
            for naturals in combinations(shape, len(shape) - wild):
                used = tuple(sorted([*naturals, *["J"] * wild]))
                worth[used] = max(worth.get(used, 0), sum(map(number, shape)))
    return worth


def _possible_sets(rules, tiles):
    sets = every_set(tiles["J"], wraps_in(rules))
    return [(Counter(used), worth) for used, worth in sets.items() if all(tiles[tile] for tile in used)]


def has_joker(meld):
    return any(tile[0] == "J" for tile in meld)


def locked_sets(rules, table):
    return [meld for meld in table if has_joker(meld) and rules["table_joker"] == "locked"]


def fixed(meld):
    """What a lock holds still: the natural tiles, and the jokers' numbers."""
    return Counter(number(tile) if tile[0] == "J" else tile for tile in meld)


def freeings(meld):
    """Each choice of tiles to put in the places of jokers, with the set that results."""
    is_group = len(set(map(number, meld))) == 1
    choices = [
        [tile, *(f"{c}{number(tile)}" for c in (COLOURS if is_group else face(tile)[0]))] if tile[0] == "J" else [tile]
        for tile in meld
    ]
    for changed in product(*choices):
        if len(set(changed)) == len(changed):
            yield Counter(changed) - Counter(meld), changed


def keeps_the_locks(rules, table, after):
    played = tiles_on(after) - tiles_on(table)
    for choice in product(*map(freeings, locked_sets(rules, table))):
        if sum((put_in for put_in, _ in choice), Counter()) <= played:
            still = [fixed(meld) for _, meld in choice if has_joker(meld)]
            for homes in product(*([at for at, meld in enumerate(after) if each <= fixed(meld)] for each in still)):
                inside = {home: Counter() for home in homes}
                for home, each in zip(homes, still, strict=True):
                    inside[home] += each
                if all(inside[home] <= fixed(after[home]) for home in homes):
                    return True
    return False


def named_sets(tiles, wraps=False):
    """Every set of any length that these tiles can make, with every naming of its jokers."""
    shapes = [[f"{c}{n}" for n in run] for c in COLOURS for run in runs(wraps)]
    shapes += [[f"{c}{n}" for c in some] for n in range(1, 14) for k in (3, 4) for some in combinations(COLOURS, k)]
    for shape in shapes:
        held = [tile for tile in shape if tiles[tile]]
        for size in range(max(len(shape) - tiles["J"], 1), len(held) + 1 if len(shape) >= 3 else 0):
            for naturals in combinations(held, size):
                yield [tile if tile in naturals else f"J={tile}" for tile in shape]


def every_table(rack, table, wraps=False):
    """Every table of legal sets that has the old one's tiles and any of the rack's."""
    tiles = Counter(rack) + tiles_on(table)
    sets = [(meld, tiles_on([meld])) for meld in named_sets(tiles, wraps)]

    def grow(chosen, left, may_keep, possible):
        tile = min((tile for tile in left if tile != "J"), default=None)
        if tile is None:
            yield from [chosen] if left <= may_keep else []
            return
        possible = [(meld, used) for meld, used in possible if used <= left]
        for index, (meld, used) in enumerate(possible):
            if used[tile]:
                later = [each for at, each in enumerate(possible) if at >= index or not each[1][tile]]
                yield from grow([*chosen, meld], left - used, may_keep, later)
        if left[tile] <= may_keep[tile]:
            yield from grow(chosen, left - Counter({tile: left[tile]}), may_keep, possible)

    return grow([], tiles, Counter(rack), sets)


def brute_force_locked(rules, rack, table):
    """The most tiles and the most points, by trying every table."""
    tiles = points = 0
    for after in every_table(rack, table, wraps_in(rules)):
        played = list((tiles_on(after) - tiles_on(table)).elements())
        if (len(played) > tiles or rack_sum(rules, played) > points) and keeps_the_locks(rules, table, after):
            tiles, points = max(tiles, len(played)), max(points, rack_sum(rules, played))
    return tiles, points


def brute_force(rules, rack, table, opening, maximise):
    """The best gain if no set is locked, by trying every choice of sets."""
    rack, must = Counter(rack), Counter() if opening else tiles_on(table)
    if opening and not rules["joker_may_open"]:
        del rack["J"]
    sets, best = _possible_sets(rules, rack + must), 0

    def choose(first, used, worth):
        nonlocal best
        if not must - used and (not opening or worth >= rules["opening_points"]):
            played = list((used - must).elements())
            best = max(best, len(played) if maximise == "tiles" else worth if opening else rack_sum(rules, played))
        for index in range(first, len(sets)):
            if used + sets[index][0] <= rack + must:
                choose(index, used + sets[index][0], worth + sets[index][1])

    choose(0, Counter(), 0)
    return best


def integer_programme(rules, rack, table, opening, maximise):
    """The best gain, by HiGHS."""
    rack, must = Counter(rack), Counter() if opening else tiles_on(table)
    if opening and not rules["joker_may_open"]:
        del rack["J"]
    sets, model = _possible_sets(rules, rack + must), highspy.Highs()
    if not sets:
        return 0
    model.silent()
    model.setOptionValue("mip_rel_gap", 0)
    times, freeing = [model.addIntegral(0, 3) for _ in sets], []
    for meld in [] if opening else locked_sets(rules, table):
        homes = [
            home
            for home in named_sets(rack + must, wraps_in(rules))
            if set(meld) - set(home) <= {t for t in meld if t[0] == "J"}
        ]
        fates = [
            (put_in, home)
            for put_in, changed in freeings(meld)
            for home in ([home for home in homes if fixed(changed) <= fixed(home)] if has_joker(changed) else [[]])
        ]
        chosen = [model.addIntegral(0, 1) for _ in fates]
        model.addConstr(model.qsum(chosen) == 1)
        sets, times = sets + [(tiles_on([home]), 0) for _, home in fates], times + chosen
        freeing += [(put_in, each) for (put_in, _), each in zip(fates, chosen, strict=True)]
    for tile in {tile for put_in, _ in freeing for tile in put_in}:
        placed = [used[tile] * each for (used, _), each in zip(sets, times, strict=True) if used[tile]]
        put = [each for put_in, each in freeing if put_in[tile]]
        model.addConstr(model.qsum(placed) - model.qsum(put) >= must[tile])
    for tile in rack + must:
        if terms := [used[tile] * each for (used, _), each in zip(sets, times, strict=True) if used[tile]]:
            model.addConstr(must[tile] <= model.qsum(terms) <= must[tile] + rack[tile])
    worth = model.qsum(value * each for (_, value), each in zip(sets, times, strict=True))
    weigh = len if maximise == "tiles" else lambda tiles: rack_sum(rules, tiles)
    weight = model.qsum(weigh(list(used.elements())) * each for (used, _), each in zip(sets, times, strict=True))
    if opening:
        model.addConstr(worth >= rules["opening_points"])
    model.maximize(worth if opening and maximise == "points" else weight)
    if model.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return 0
    return round(model.getObjectiveValue()) - weigh(list(must.elements()))


def check_play(rules, rack, table, after, opening):
    """Returns the tiles played."""
    assert all(is_set(meld, wraps_in(rules)) for meld in after) and tiles_on(table) <= tiles_on(after)
    played = tiles_on(after) - tiles_on(table)
    assert played and played <= Counter(rack) and keeps_the_locks(rules, table, after)
    if opening:
        old, new = (Counter(tuple(sorted(meld)) for meld in each) for each in (table, after))
        assert old <= new and (rules["joker_may_open"] or not played["J"])
        assert sum(number(tile) for meld in (new - old).elements() for tile in meld) >= rules["opening_points"]
    return played


def referee(transcript):
    """Asserts that every event is legal. Returns each position met: (rack, table, opening, event)."""
    return judge(transcript)[0]


def judge(transcript):
    """Referees a game. Returns its positions, and the seats' places and payoffs."""
    rules, pool, table, positions = transcript["rules"], list(transcript["pool"]), [], []
    racks, players = [Counter(rack) for rack in transcript["racks"]], rules["players"]
    box = Counter({f"{c}{n}": rules["copies"] for c in COLOURS for n in range(1, 14)}) + Counter(J=rules["jokers"])
    assert [rack.total() for rack in racks] == [rules["rack_size"]] * players
    opened, turn, passes, may_go_on, ending = set(), 0, 0, None, None
    turns_left, limited = None, rules.get("empty_pool") == "last_turn"  # those not yet begun, once the pool is empty
    for event in transcript["events"]:
        seat, rack = event["seat"], racks[event["seat"]]
        assert ending is None and (seat == turn or (seat == may_go_on and event["do"] == "play"))
        if turns_left is not None and seat == turn:
            turns_left -= 1
            assert turns_left >= 0
        positions.append((list(rack.elements()), table, seat not in opened, event))
        turn, may_go_on, passes = (seat + 1) % players, None, passes + 1 if event["do"] == "pass" else 0
        if event["do"] == "pass":
            assert not pool
        elif event["do"] == "draw":
            assert event["tile"] == pool.pop(0)
            rack[event["tile"]] += 1
        elif event["do"] == "play":
            rack -= check_play(rules, rack, table, event["table"], seat not in opened)
            may_go_on = seat if rules["play_after_opening"] and seat not in opened else None
            opened.add(seat)
        else:
            penalty, lost = pool[: rules["penalty_tiles"]], tiles_on(table) - tiles_on(event["table"])
            assert (
                event["do"] == "timeout"
                and all(is_set(meld, wraps_in(rules)) for meld in event["table"])
                and tiles_on(event["table"]) <= tiles_on(table)
            )
            assert event["drawn"][: len(penalty)] == penalty and len(event["drawn"]) == len(penalty) + lost.total()
            was, now = (
                Counter(frozenset(fixed(meld).items()) for meld in locked_sets(rules, each))
                for each in (table, event["table"])
            )
            assert now <= was
            rack.update(event["drawn"])
            pool = list(event["pool"])
        table = event.get("table", table)
        assert sum(racks, Counter(pool)) + tiles_on(table) == box
        ending = "out" if not rack.total() else "blocked" if passes == players else None
        if limited and not pool and turns_left is None:
            turns_left = players
    if ending is None and turns_left == 0:
        ending = "blocked"
    sums = [rack_sum(rules, rack.elements()) for rack in racks]
    if rules["unopened_penalty"]:
        sums = [each if seat in opened else rules["unopened_penalty"] for seat, each in enumerate(sums)]
    order = sorted(range(players), key=lambda seat: (sums[seat], racks[seat].total(), seat))
    winner = order[0]
    by_difference = ending == "blocked" and rules["blocked_scoring"] == "difference"
    scores = [-(each - sums[winner] * by_difference) * (seat != winner) for seat, each in enumerate(sums)]
    scores[winner] = -sum(scores) - (0 if by_difference else sums[winner])
    assert (transcript["ending"], transcript["winners"], transcript["scores"]) == (ending, [winner], scores)
    payoffs = [int(seat == winner) for seat in range(players)] if rules["stakes"] == "win" else scores
    assert transcript.get("payoffs", payoffs) == payoffs
    return positions, [order.index(seat) + 1 for seat in range(players)], payoffs
