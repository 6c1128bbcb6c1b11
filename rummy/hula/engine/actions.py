"""The state machine: the deal, and what each move does. Moves are taken to be legal (see ``moves``)."""

from rummy.hula.engine import melds
from rummy.hula.engine import state as names
from rummy.hula.engine.moves import top_discard
from rummy.hula.engine.planner import first_jokers
from rummy.hula.engine.scoring import end_round
from rummy.hula.engine.state import ANYONE, FIRST_JOKER, NEW_MELD, RUN_OR_SET, SEATS
from rummy.kernel import streams
from rummy.kernel.bits import NATURALS, count, lowest
from rummy.kernel.compiling import Record, compiled, inlined


@compiled
def full_deck(rules: Record) -> int:
    return NATURALS | ((1 << rules.jokers) - 1) << FIRST_JOKER


@inlined
def _log(state: Record, what: int, meld: int, cards: int, wilds: int) -> None:
    if state.logging:
        event = state.events[state.event_count]
        event.what, event.seat, event.meld, event.cards, event.wilds = what, state.public.seat, meld, cards, wilds
        state.event_count += 1


@compiled
def shuffle_deck(state: Record) -> None:
    for suit in range(4):
        for rank in range(13):
            state.deck[suit * 13 + rank] = suit * 16 + rank
    state.deck[52], state.deck[53] = FIRST_JOKER, FIRST_JOKER + 1
    streams.start(state.chance, state.seed, state.game, streams.DEAL)
    streams.shuffle(state.chance, state.deck[: 52 + state.public.rules.jokers])
    streams.start(state.chance, state.seed, state.game, streams.CHANCE)


@compiled
def deal(state: Record) -> None:
    """Deal each hand in turn from the end of the deck, and then the upcard."""
    view, rules = state.public, state.public.rules
    left = 52 + rules.jokers
    for seat in range(SEATS):
        view.own_turns[seat] = view.opened_turn[seat] = view.thrown[seat] = view.picked[seat] = 0
        view.recycled_held[seat] = view.passed_up[seat] = view.last_thrown[seat] = 0
        state.laid_off[seat] = state.laid_off_on_others[seat] = 0
    for seat in range(rules.players):
        hand = 0
        for _ in range(rules.hand_size):
            left -= 1
            hand |= 1 << state.deck[left]
        state.hands[seat] = state.dealt[seat] = hand
        view.hand_sizes[seat] = rules.hand_size
    view.stock_size, view.pile_size, view.pile[0] = left - 1, 1, state.deck[left - 1]
    view.gone, view.middles = top_discard(view), melds.run_middles(rules.ace)
    view.turns = view.meld_count = view.wanted = view.laid = view.taken = view.spared = 0
    view.reshuffled = view.recycled = view.nearly_out = view.thrower = view.thanked = state.event_count = 0
    _offer_discard(view, 0)


@compiled
def seat_after(view: Record, seat: int) -> int:
    return seat + 1 if seat + 1 < view.rules.players else 0


@inlined
def _offer_discard(view: Record, next_seat: int) -> None:
    view.seat = view.next_seat = next_seat
    if view.rules.thank_you == ANYONE:
        view.stage = names.CLAIMING
    else:
        _start_turn(view)


@compiled
def _start_turn(view: Record) -> None:
    view.turns += 1
    view.own_turns[view.seat] += 1
    view.stage = names.DECLARING


@inlined
def pass_claim(view: Record) -> None:
    """Offer the discard to the next in line, but not to whoever threw it."""
    view.seat = seat_after(view, view.seat)
    if view.seat == view.next_seat or (view.turns > 0 and seat_after(view, view.seat) == view.next_seat):
        view.seat = view.next_seat
        _start_turn(view)


@inlined
def draw(state: Record) -> None:
    view = state.public
    view.stock_size -= 1
    card = 1 << state.deck[view.stock_size]
    state.hands[view.seat] |= card
    view.stage, view.thanked = names.SEVENS_DRAWN, 0
    _log(state, names.DID_DRAW, 0, card, 0)


@inlined
def take(state: Record) -> None:
    view = state.public
    if view.stage == names.CLAIMING:
        _start_turn(view)
    view.taken, view.thanked = top_discard(view), view.thrower
    view.pile_size -= 1
    view.gone ^= view.taken
    view.picked[view.seat] |= view.taken
    state.hands[view.seat] |= view.taken
    view.stage = names.PLAYING
    _log(state, names.DID_TAKE, 0, view.taken, 0)
    if state.in_step:  # so that later turns draw the same cards, whether this one drew or took
        bury_top(state)


@compiled
def bury_top(state: Record) -> None:
    """Move the top card of the stock to its bottom."""
    top = state.deck[state.public.stock_size - 1]
    for place in range(state.public.stock_size - 1, 0, -1):
        state.deck[place] = state.deck[place - 1]
    state.deck[0] = top


@inlined
def lay(state: Record, meld: int, naturals: int, wilds: int) -> None:
    """Lay a new meld, or lay off on the meld with this number."""
    view, seat = state.public, state.public.seat
    if meld == NEW_MELD:
        melds.begin(view, view.melds[view.meld_count], naturals, wilds)
        view.wanted |= view.melds[view.meld_count].wants
        state.meld_owners[view.meld_count] = seat
        view.meld_count += 1
        view.opened_turn[seat] = view.opened_turn[seat] or view.own_turns[seat]
    else:
        melds.add(view, view.melds[meld], naturals, wilds)
        state.laid_off[seat] += count(naturals) + count(wilds)
        if state.meld_owners[meld] != seat:
            state.laid_off_on_others[seat] += count(naturals) + count(wilds)
        view.wanted |= view.melds[meld].wants
        # A joker may have filled a place whose own card is still about, or a lone 7 have lost one way to grow.
        if view.melds[meld].wilds or view.rules.lone_seven_grows == RUN_OR_SET:
            view.wanted = 0
            for index in range(view.meld_count):
                view.wanted |= view.melds[index].wants
    cards = naturals | first_jokers(state.hands[seat], count(wilds))
    view.laid |= cards
    view.wanted &= ~view.laid
    state.hands[seat] ^= cards
    view.gone |= cards
    view.taken = 0
    _log(state, names.DID_MELD if meld == NEW_MELD else names.DID_LAY_OFF, meld, naturals, wilds)
    if state.hands[seat] == 0:
        _go_out(state)


@compiled
def _go_out(state: Record) -> None:
    view = state.public
    end_round(state, names.HULA if view.opened_turn[view.seat] == view.own_turns[view.seat] else names.OUT)


@inlined
def discard(state: Record, card: int) -> None:
    view, seat = state.public, state.public.seat
    hand = state.hands[seat] = state.hands[seat] ^ card
    view.pile[view.pile_size] = lowest(card)
    view.pile_size += 1
    view.gone |= card
    view.thrown[seat] |= card
    view.last_thrown[seat], view.thrower = card, 1 << seat
    view.passed_up[seat] = view.wanted * (view.opened_turn[seat] > 0)
    view.hand_sizes[seat], view.recycled_held[seat], view.spared = count(hand), count(hand & view.recycled), 0
    view.nearly_out |= (count(hand) <= 2) << seat
    _log(state, names.DID_DISCARD, 0, card, 0)
    if hand == 0:
        _go_out(state)
    elif view.stock_size > 0:
        _offer_discard(view, seat_after(view, seat))
    elif view.reshuffled < view.rules.reshuffles and view.pile_size > 1:
        view.stage = names.RESHUFFLING
    else:
        end_round(state, names.EXHAUSTED)


@compiled
def shuffle_pile(state: Record) -> None:
    streams.shuffle(state.chance, state.public.pile[: state.public.pile_size - 1])


@compiled
def restock(state: Record) -> None:
    """Make all discards but the top one the stock, in their present order."""
    view = state.public
    view.stock_size, view.recycled = view.pile_size - 1, 0
    _log(state, names.DID_RESHUFFLE, 0, 0, 0)
    for place in range(view.stock_size - 1, -1, -1):
        state.deck[place] = view.pile[place]
        view.recycled |= 1 << view.pile[place]
        _log(state, names.RESTOCKED, 0, 1 << view.pile[place], 0)
    for seat in range(SEATS):
        view.recycled_held[seat] = 0
    view.gone &= ~view.recycled
    view.pile[0], view.pile_size = view.pile[view.stock_size], 1
    view.reshuffled += 1
    _offer_discard(view, seat_after(view, view.seat))


@compiled
def call_stop(state: Record) -> None:
    _log(state, names.DID_STOP, 0, 0, 0)
    end_round(state, names.STOP)


@compiled
def declare(state: Record) -> None:
    _log(state, names.DID_DECLARE, 0, 0, 0)
    end_round(state, names.SPECIAL)
