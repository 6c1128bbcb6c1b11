"""Rummikub by enumeration and by integer programming, and a referee for transcripts."""

from collections import Counter
from functools import cache
from itertools import combinations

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


def is_set(meld):
    if len(meld) < 3 or "J" in meld or all(tile[0] == "J" for tile in meld):
        return False
    numbers, colours = sorted(map(number, meld)), {face(tile)[0] for tile in meld}
    is_run = len(colours) == 1 and numbers == list(range(numbers[0], numbers[0] + len(meld)))
    return is_run or (len(set(numbers)) == 1 and len(colours) == len(meld))


@cache
def every_set(jokers):
    """The tiles that a set uses, and the most it can be worth. A run of 10 or more can always be cut in two."""
    shapes = [
        [f"{c}{n}" for n in range(start, start + size)]
        for c in COLOURS
        for size in range(3, 10)
        for start in range(1, 15 - size)
    ]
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


def _possible_sets(tiles):
    return [
        (Counter(used), worth) for used, worth in every_set(tiles["J"]).items() if all(tiles[tile] for tile in used)
    ]


def brute_force(rules, rack, table, opening, maximise):
    """The best gain, by trying every choice of sets."""
    rack, must = Counter(rack), Counter() if opening else tiles_on(table)
    if opening and not rules["joker_may_open"]:
        del rack["J"]
    sets, best = _possible_sets(rack + must), 0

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
    sets, model = _possible_sets(rack + must), highspy.Highs()
    if not sets:
        return 0
    model.silent()
    model.setOptionValue("mip_rel_gap", 0)
    times = [model.addIntegral(0, 3) for _ in sets]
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
    assert all(map(is_set, after)) and tiles_on(table) <= tiles_on(after)
    played = tiles_on(after) - tiles_on(table)
    assert played and played <= Counter(rack)
    if opening:
        old, new = (Counter(tuple(sorted(meld)) for meld in each) for each in (table, after))
        assert old <= new and (rules["joker_may_open"] or not played["J"])
        assert sum(number(tile) for meld in (new - old).elements() for tile in meld) >= rules["opening_points"]
    return played


def referee(transcript):
    """Asserts that every event is legal. Returns each position met: (rack, table, opening, event)."""
    rules, pool, table, positions = transcript["rules"], list(transcript["pool"]), [], []
    racks, players = [Counter(rack) for rack in transcript["racks"]], rules["players"]
    box = Counter({f"{c}{n}": rules["copies"] for c in COLOURS for n in range(1, 14)}) + Counter(J=rules["jokers"])
    assert [rack.total() for rack in racks] == [rules["rack_size"]] * players
    opened, turn, passes, may_go_on, ending = set(), 0, 0, None, None
    for event in transcript["events"]:
        seat, rack = event["seat"], racks[event["seat"]]
        assert ending is None and (seat == turn or (seat == may_go_on and event["do"] == "play"))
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
                and all(map(is_set, event["table"]))
                and tiles_on(event["table"]) <= tiles_on(table)
            )
            assert event["drawn"][: len(penalty)] == penalty and len(event["drawn"]) == len(penalty) + lost.total()
            rack.update(event["drawn"])
            pool = list(event["pool"])
        table = event.get("table", table)
        assert sum(racks, Counter(pool)) + tiles_on(table) == box
        ending = "out" if not rack.total() else "blocked" if passes == players else None
    sums = [rack_sum(rules, rack.elements()) for rack in racks]
    winner = min(range(players), key=lambda seat: (sums[seat], racks[seat].total(), seat))
    by_difference = ending == "blocked" and rules["blocked_scoring"] == "difference"
    scores = [-(each - sums[winner] * by_difference) * (seat != winner) for seat, each in enumerate(sums)]
    scores[winner] = -sum(scores) - (0 if by_difference else sums[winner])
    assert (transcript["ending"], transcript["winners"], transcript["scores"]) == (ending, [winner], scores)
    return positions
