"""Describe a move to the network. Suits are never named, so what is learnt of one holds for all.

Each function adds to ``buffers.picks`` from place ``n`` on, and returns the next free place.
"""

from rummy.hula.engine.actions import full_deck, seat_after
from rummy.hula.engine.melds import above, below, beside, completing, in_runs, in_sets, lone_sevens
from rummy.hula.engine.scoring import capped, face_sum, hand_penalty, hand_sum
from rummy.hula.engine.state import ACES, ANY_TURN, CLAIMING, JOKERS, SECOND_TURN, SEVENS
from rummy.hula.master import inputs
from rummy.hula.master.buffers import STOP
from rummy.hula.master.inputs import FACES, SIZES
from rummy.kernel.bits import EVERY_LANE, NATURALS, count, highest, lowest, rank_of, ranks_in, same_rank
from rummy.kernel.compiling import Record, compiled, inlined


@compiled
def _pick(buffers: Record, n: int, number: int, amount: int) -> int:
    buffers.picks[n & 255, 0], buffers.picks[n & 255, 1] = number, amount
    return n + (amount != 0)


@compiled
def _clamp(value: int, most: int) -> int:
    return max(min(value, most), 0)


@compiled
def _log_scale(value: int) -> int:
    """Return a logarithmic bucket for the value, with two steps for each doubling."""
    return value if value < 4 else 2 * highest(value) + (value >> highest(value) - 1 & 1)


@compiled
def _face(cards: int) -> int:
    """Return the lowest rank among the cards: 0 if there are none, and FACES - 1 for only jokers."""
    return lowest(ranks_in(cards & NATURALS)) + 1 if cards & NATURALS else (FACES - 1) * (cards != 0)


@compiled
def _up_to(rank: int) -> int:
    return ((1 << _clamp(rank, 13)) - 1) * EVERY_LANE


@compiled
def _highest_card(naturals: int) -> int:
    cards = naturals & EVERY_LANE << max(highest(ranks_in(naturals)), 0)
    return cards & -cards


@compiled
def _size(view: Record, seat: int) -> int:
    return min(view.hand_sizes[seat], SIZES - 1) * (view.opened_turn[seat] > 0)


@compiled
def _shortest(view: Record) -> int:
    shortest = SIZES
    for seat in range(view.rules.players):
        if seat != view.seat and _size(view, seat):
            shortest = min(shortest, _size(view, seat))
    return shortest % SIZES


@compiled
def _unseen(buffers: Record, view: Record) -> int:
    return full_deck(view.rules) & ~view.gone & ~buffers.hand


@compiled
def _own_turn(view: Record) -> int:
    return view.own_turns[view.seat] + (view.stage == CLAIMING)


@compiled
def of_position(buffers: Record, view: Record, n: int) -> int:
    """Add the features of the stock, and of what each opponent holds and has thrown."""
    unseen, stock, seat = _unseen(buffers, view), view.stock_size, view.seat
    n = _pick(buffers, n, inputs.OWN_TURN + _clamp(_own_turn(view) - 1, 7), 1)
    n = _pick(buffers, n, inputs.STOCK + min(stock, 9 + stock // 4, 19), 1)
    n = _pick(buffers, n, inputs.RESHUFFLES_LEFT + _clamp(buffers.rules.reshuffles - view.reshuffled, 2), 1)
    n = _pick(buffers, n, inputs.SHORTEST + _shortest(view), 1)
    n = _pick(buffers, n, inputs.SEVENS_UNSEEN + count(unseen & SEVENS), 1)
    n = _pick(buffers, n, inputs.JOKERS_UNSEEN + count(unseen & JOKERS), 1)
    for rank in range(4):
        n = _pick(buffers, n, inputs.LOW_UNSEEN + rank, count(unseen & ACES << rank))
    for later in range(view.rules.players - 1):
        seat = seat_after(view, seat)
        size, place = _size(view, seat), 3 if later and later == view.rules.players - 2 else min(later, 2)
        since = _clamp(view.own_turns[seat] - max(view.opened_turn[seat], 1), 2)
        n = _pick(buffers, n, inputs.SIZE_BY_SEAT + place * SIZES + size, 1)
        n = _pick(buffers, n, inputs.LOWEST_THROWN + min(size, 3) * FACES + _face(view.thrown[seat]), 1)
        n = _pick(
            buffers, n, inputs.LAST_THROWN + (min(size, 3) * 3 + since) * FACES + _face(view.last_thrown[seat]), 1
        )
    return n


@compiled
def of_table(buffers: Record, view: Record, laydown: Record, n: int) -> int:
    """Add the features of the room that the table has for cards which the opponents may hold."""
    unseen, follower = _unseen(buffers, view), seat_after(view, view.seat)
    wanted, passed_up = laydown.wanted & unseen, 0
    for seat in range(view.rules.players):
        if seat != view.seat:
            passed_up |= view.passed_up[seat]
            block = inputs.ROOM_FOR_NEXT if seat == follower else inputs.ROOM_FOR
            n = _pick(buffers, n, block + _size(view, seat), count(wanted & ~view.passed_up[seat]))
    n = _pick(buffers, n, inputs.WANTED_NEXT, count(beside(laydown.ends & unseen) & unseen & ~wanted))
    ranks = ranks_in(wanted & ~passed_up)
    while ranks:
        n = _pick(
            buffers, n, inputs.NEWLY_WANTED + lowest(ranks), count(wanted & ~passed_up & same_rank(lowest(ranks)))
        )
        ranks &= ranks - 1
    return n


@inlined
def _playable(view: Record, laydown: Record, naturals: int) -> int:
    """Return a quick estimate of the playable cards, in which a card may count in both a set and a run."""
    growing, sets = in_runs(naturals, view.middles) | lone_sevens(view.rules, naturals), in_sets(naturals)
    if not growing | sets | laydown.registered:
        return 0
    growing |= naturals & laydown.ends
    while beside(growing & view.middles) & naturals & ~growing:
        growing |= beside(growing & view.middles) & naturals
    return growing | sets | naturals & laydown.wanted


@inlined
def _helpful(view: Record, laydown: Record, naturals: int, playable: int) -> int:
    """Return the cards that, if drawn, may let others be played."""
    strays = naturals & ~playable
    bridges = beside(strays) & (laydown.ends | beside(playable))
    return (completing(naturals, view.middles) | bridges | lone_sevens(view.rules, SEVENS)) & ~naturals


@compiled
def _with_best_joker(view: Record, laydown: Record, naturals: int) -> int:
    names = _helpful(view, laydown, naturals, _playable(view, laydown, naturals)) & ~SEVENS
    best, most = 0, 0
    while names:
        name = names & -names
        names ^= name
        cards = _playable(view, laydown, naturals | name) & naturals
        worth = count(cards) << 8 | face_sum(view.rules, cards)
        if worth > most:
            best, most = name, worth
    return naturals | best


@compiled
def _of_points(buffers: Record, view: Record, laydown: Record, hand: int, stopping: bool, n: int) -> int:
    """Add the features of what the hand would score, and of how near it is to a stop or a special."""
    rules, unseen = buffers.rules, _unseen(buffers, view)
    points, factor = hand_sum(rules, hand), hand_penalty(rules, hand, laydown.registered != 0)
    n = _pick(buffers, n, inputs.CARDS + laydown.registered * 11 + count(hand), 1)
    n = _pick(buffers, n, inputs.SEVENS_HELD + count(hand & SEVENS), hand & SEVENS != 0)
    n = _pick(buffers, n, inputs.PENALTY + min(_log_scale(factor), 11), factor > 1)
    n = _pick(buffers, n, inputs.SCORE + min(_log_scale(points * factor), 23), 1)
    n = _pick(buffers, n, inputs.SUM, min(points, 100))
    n = _pick(buffers, n, inputs.SCORE_AMOUNT, min(points * factor >> 2, 100))
    n = _pick(buffers, n, inputs.TO_STOP + _clamp(points - rules.stop_below + 10, 29), 1)
    n = _pick(buffers, n, inputs.STOPPING_WITH + min(_shortest(view), 3) * 16 + min(points, 15), stopping)
    if points < rules.stop_below:
        for cards in range(3):
            n = _pick(buffers, n, inputs.LOWER_UNSEEN + cards, count(unseen & _up_to(points // (cards + 1))))
    in_time = rules.special_turn == ANY_TURN or (rules.special_turn == SECOND_TURN and _own_turn(view) == 1)
    if in_time and not laydown.registered:
        over, under = face_sum(rules, hand) - rules.low_hand, rules.high_hand - face_sum(rules, hand)
        n = _pick(buffers, n, inputs.SPECIAL_NEXT, min(over, under) <= 0)
        n = _pick(buffers, n, inputs.TO_SPECIAL + _clamp(over + 1 >> 1, 11), over < 22)
        n = _pick(buffers, n, inputs.TO_SPECIAL + 12 + _clamp(under + 1 >> 1, 11), under < 22)
    return _pick(
        buffers, n, inputs.SPECIAL_NEXT + 1, count(hand & SEVENS) == 3 and rules.four_sevens * unseen & SEVENS != 0
    )


@compiled
def _if_it_ends(buffers: Record, how: int, registered: int, points: int, score: int, factor: int, n: int) -> int:
    n = _pick(buffers, n, inputs.SOON + how, 1)
    n = _pick(buffers, n, inputs.SOON_REGISTERED + how, registered)
    n = _pick(buffers, n, inputs.SOON_SUM + how, min(points, 100))
    n = _pick(buffers, n, inputs.SOON_SCORE + how, _log_scale(score))
    return _pick(buffers, n, inputs.SOON_PENALTY + how, _log_scale(factor) - 1)


@compiled
def _of_risks(buffers: Record, view: Record, laydown: Record, hand: int, stopping: bool, n: int) -> int:
    """Add the features that matter under unusual rules: a round that may end at once, large factors, and a cap."""
    rules, registered = buffers.rules, laydown.registered
    points, factor = hand_sum(rules, hand), hand_penalty(rules, hand, registered != 0)
    score = capped(rules, points * factor)
    n = _pick(buffers, n, inputs.LOG_SCORE, _log_scale(score))
    n = _pick(buffers, n, inputs.LOG_PENALTY, _log_scale(factor) - 1)
    if rules.score_cap:
        n = _pick(buffers, n, inputs.CAP_USED, 16 * score // rules.score_cap)
        n = _pick(buffers, n, inputs.CAP_REACHED, score == rules.score_cap)
    fewest, may_declare = 10, False
    for seat in range(rules.players):
        if seat != view.seat:
            in_time = rules.special_turn == ANY_TURN or (rules.special_turn == SECOND_TURN and view.own_turns[seat] < 2)
            fewest, may_declare = (
                min(fewest, view.hand_sizes[seat]),
                may_declare or (in_time and not view.opened_turn[seat]),
            )
    if stopping:
        n = _pick(buffers, n, inputs.STOPPING_PER_CARD + 20 * (fewest > 3) + min(2 * points // fewest, 19), 1)
        return n
    if view.reshuffled == rules.reshuffles and view.stock_size < 4 * rules.players:
        n = _if_it_ends(buffers, view.stock_size // rules.players, registered, points, score, factor, n)
    if may_declare and (rules.low_hand > 4 * rules.hand_size or rules.high_hand < 9 * rules.hand_size):
        n = _if_it_ends(buffers, inputs.BY_SPECIAL, registered, points, score, factor, n)
    if rules.stop_below > 4 * fewest:
        n = _if_it_ends(buffers, inputs.BY_STOP, registered, points, score, factor, n)
    return n


@compiled
def _of_cards(buffers: Record, view: Record, laydown: Record, hand: int, n: int) -> int:
    """Add the features of each card's prospects, and of what each possible draw would do."""
    rules, unseen, registered, cards = buffers.rules, _unseen(buffers, view), laydown.registered, hand & NATURALS
    for _ in range(count(hand & JOKERS)):
        cards = _with_best_joker(view, laydown, cards)
    playable = _playable(view, laydown, cards)
    strays, may_play = hand & NATURALS & ~playable, (registered | playable) != 0
    points, rest = hand_sum(rules, strays), hand_sum(rules, strays ^ _highest_card(strays))
    n = _pick(buffers, n, inputs.STRAYS + (registered * 3 + count(hand & JOKERS)) * 8 + min(count(strays), 7), 1)
    n = _pick(buffers, n, inputs.STRAY_SUM, min(points, 100))
    n = _pick(buffers, n, inputs.STRAYS_TO_STOP + _clamp(points - rules.stop_below + 10, 29), playable != 0)
    n = _pick(buffers, n, inputs.REST_TO_STOP + _clamp(rest - rules.stop_below + 10, 29), 1)

    helpful = _helpful(view, laydown, cards, playable) & unseen
    free = (laydown.wanted | beside(playable) & ~cards) * may_play & unseen & ~helpful
    ways_out = to_stop = shed_points = once = twice = thrice = 0
    to_play, plain = count(helpful | free), unseen & NATURALS & ~helpful & ~free
    while helpful:
        card = helpful & -helpful
        helpful ^= card
        left = strays & ~_playable(view, laydown, cards | card)
        shed = strays ^ left
        if not shed:
            free |= card
            continue
        once, twice, thrice = once | shed, twice | once & shed, thrice | twice & shed
        after = hand_sum(rules, left ^ _highest_card(left))
        ways_out, shed_points = ways_out + (after == 0), shed_points + points - after
        to_stop += 0 < after < rules.stop_below
        n = _pick(
            buffers, n, inputs.OUT_CARD + 13 * (0 if after == 0 else min(count(shed), 2)) + (lowest(card) & 15), 1
        )
    last = count(strays) <= 1
    ways_out += count(free) * last + count(plain) * (strays == 0)
    shed_points += count(free) * (points - rest)
    to_stop += count(free) * (0 < rest < rules.stop_below)
    to_stop += count(plain if points < rules.stop_below else plain & _up_to(rules.stop_below - rest - 1))
    known = free & ~SEVENS & view.passed_up[seat_after(view, view.seat)]  # and so more likely in the stock
    n = _pick(buffers, n, inputs.FREE_OUTS + 3 * last, count(free & SEVENS))
    n = _pick(buffers, n, inputs.FREE_OUTS + 3 * last + 1, count(known))
    n = _pick(buffers, n, inputs.FREE_OUTS + 3 * last + 2, count(free & ~SEVENS & ~known))
    share = 4096 // max(count(unseen), 1)
    n = _pick(buffers, n, inputs.WAYS_OUT + 16 * registered + min(ways_out, 15), 1)
    n = _pick(buffers, n, inputs.CHANCE_OUT + registered, ways_out * share >> 6)
    n = _pick(buffers, n, inputs.CHANCE_TO_STOP, to_stop * share >> 7)
    n = _pick(buffers, n, inputs.CHANCE_TO_PLAY + registered, to_play * share >> 6)
    n = _pick(buffers, n, inputs.POINTS_SHED, min(shed_points * share >> 10, 64))
    n = _pick(buffers, n, inputs.PROSPECTS, count(ranks_in(strays) * EVERY_LANE & plain))
    n = _pick(buffers, n, inputs.PROSPECTS + 1, count(beside(strays) & plain))
    n = _pick(buffers, n, inputs.PROSPECTS + 2, count((above(above(strays)) | below(below(strays))) & plain))

    melded, each = in_runs(cards, view.middles) | in_sets(cards), hand & NATURALS
    while each:
        index = lowest(each)
        each &= each - 1
        if playable >> index & 1:
            state = melded >> index & 1
        else:
            state = (
                2
                if laydown.wanted >> index & 1
                else 3 + (once >> index & 1) + (twice >> index & 1) + (thrice >> index & 1)
            )
        n = _pick(buffers, n, inputs.CARD + 13 * state + (index & 15), 1)
    return n


@compiled
def _of_discard(buffers: Record, view: Record, laydown: Record, card: int, n: int) -> int:
    """Add the features of what the next player could do with the discard."""
    follower = seat_after(view, view.seat)
    size, live = _size(view, follower), _unseen(buffers, view) & ~view.passed_up[follower]
    n = _pick(buffers, n, inputs.THROWN + _face(card), 1)
    if card & JOKERS:
        return n
    rank, near = same_rank(lowest(card)), beside(card)
    sets = count(rank & live)
    runs = count((above(card) & below(live) | below(card) & above(live)) & live & view.middles)
    runs += count(near & live) == 2 and card & view.middles != 0
    n = _pick(buffers, n, inputs.THROWN_PLAYABLE + size, card & (laydown.wanted | lone_sevens(view.rules, card)) != 0)
    n = _pick(buffers, n, inputs.THROWN_PLAYABLE + SIZES + size, count(near & laydown.ends & live))
    n = _pick(buffers, n, inputs.THROWN_WAYS + rank_of(lowest(card)) // 5 * 16 + sets * 4 + runs, 1)
    n = _pick(buffers, n, inputs.DANGER + size, sets * (sets - 1) // 2 + runs)
    thrown, declined = view.thrown[follower], view.thrown[view.seat] & ~view.picked[follower]
    hints = (
        thrown & rank,
        thrown & near,
        thrown & beside(near),
        declined & rank,
        declined & near,
        view.picked[follower] & (rank | near),
        near & SEVENS & live,
        _face(view.last_thrown[follower]) * (_face(view.last_thrown[follower]) < _face(card)),
    )
    for hint in range(len(hints)):
        n = _pick(buffers, n, inputs.THROWN_HINTS + hint, hints[hint] != 0)
    return n


@compiled
def of_move(buffers: Record, view: Record, move: Record, n: int) -> int:
    laydown = buffers.laydowns[move.laydown]
    hand = buffers.hand & ~(laydown.cards | move.discard if move.discard else buffers.taken)
    n = _pick(buffers, n, inputs.KIND + move.kind, move.kind != 0)
    n = _of_risks(buffers, view, laydown, hand, move.kind == STOP, n)
    n = _of_cards(buffers, view, laydown, hand, _of_points(buffers, view, laydown, hand, move.kind == STOP, n))
    return _of_discard(buffers, view, laydown, move.discard, n) if move.discard else n
