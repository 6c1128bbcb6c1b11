"""The compiled bots' answers. Each function gets the public view and the seat's own hand, never the state."""

from rummy.hula.bots.discards import sensible_discard
from rummy.hula.bots.stopping import stop_pays
from rummy.hula.engine import moves
from rummy.hula.engine import state as names
from rummy.hula.engine.planner import find_plan, goes_out
from rummy.hula.engine.scoring import hand_sum
from rummy.hula.engine.state import CELLS_A_TURN, CHART_SHAPE, CLAIMING, JOKERS, SEVENS, SEVENS_DRAWN
from rummy.kernel import streams
from rummy.kernel.bits import count
from rummy.kernel.compiling import Record, compiled, inlined
from rummy.kernel.linking import call

RANDOM, PLAIN, COUNTER, HOARDER, CHARTED = range(5)
STOP_RULES = ("judged", "never", "always")
JUDGED, NEVER, ALWAYS = range(3)
EVERYTHING = 2**62 - 1
HOARDS = {"both": SEVENS | JOKERS, "sevens": SEVENS, "jokers": JOKERS, "melds": EVERYTHING}
CHART_TURNS = CHART_SHAPE[0]


@inlined
def _random_bits(view: Record, bot: Record) -> int:
    """Return random bits from the seat's own stream. The same question always gets the same bits."""
    return streams.bits_at(bot.luck, view.turns * 16 + view.stage)


@compiled
def _shortest_other_hand(view: Record) -> int:
    shortest = 99
    for seat in range(view.rules.players):
        if seat != view.seat:
            shortest = min(shortest, view.hand_sizes[seat])
    return shortest


@inlined
def _has_given_up(view: Record, bot: Record) -> bool:
    """Return whether a hoarder has stopped waiting. No hand grows from turn to turn, so it never starts again."""
    turn = view.own_turns[view.seat] + (view.stage == CLAIMING)
    return turn > bot.give_up or (bot.watch > 0 and _shortest_other_hand(view) <= bot.watch)


@compiled
def hoarded(view: Record, bot: Record) -> int:
    """Return the cards that a hoarder will not lay down in this turn."""
    return bot.hoard if bot.sheds or not _has_given_up(view, bot) else 0


@inlined
def _is_near_hula(view: Record, bot: Record, playable: int, strays: int) -> bool:
    """Return whether a hoarder with ``chase`` waits, with these cards to lay down and so many left over."""
    return playable & bot.hoard != 0 and strays <= bot.chase and not (moves.is_registered(view) or view.taken)


@compiled
def declares(view: Record, hand: int, bot: Record, plan: Record) -> bool:
    if bot.style == RANDOM:
        return _random_bits(view, bot) & 1 == 1
    if view.rules.special_multiplier > (1 if moves.is_registered(view) else view.rules.hula_multiplier):
        return True  # it costs the others more than going out would
    return view.stage != SEVENS_DRAWN or not goes_out(hand, find_plan(view, plan, hand, 0))


@compiled
def stops(view: Record, hand: int, bot: Record) -> bool:
    if bot.style == RANDOM:
        return _random_bits(view, bot) & 3 == 0
    if bot.stop == NEVER or hand_sum(view.rules, hand) > bot.stop_at:
        return False
    return bot.stop == ALWAYS or stop_pays(view, hand, bot.stopping)


@compiled
def takes(view: Record, hand: int, bot: Record, plan: Record) -> bool:
    if bot.style == RANDOM:
        return _random_bits(view, bot) & 1 == 1
    if view.stage == CLAIMING and view.seat == view.next_seat:  # a claim would forfeit a special or a stop
        if moves.can_declare(view, hand, view.own_turns[view.seat] + 1):
            return False
        if moves.can_stop(view, hand) and stops(view, hand, bot):
            return False
    hoard, card = hoarded(view, bot), moves.top_discard(view)
    if not hoard & (hand | card):
        return True
    if goes_out(hand | card, find_plan(view, plan, hand | card, card)):
        return True
    if bot.chase:
        playable = find_plan(view, plan, hand, 0)
        return not _is_near_hula(view, bot, playable, count(hand & ~playable))
    return not card & hoard and moves.can_take(view, hand & ~hoard, plan)


@compiled
def chart_cell(view: Record, hand: int, playable: int) -> int:
    """Return the position's flat index into a chart of shape CHART_SHAPE."""
    shortest = _shortest_other_hand(view)
    cell = view.own_turns[view.seat] - 1
    cell = cell * 3 + min(count(hand & ~playable) - 2, 2)
    cell = cell * 3 + min(count(hand & SEVENS), 2)
    cell = cell * 2 + min(count(hand & JOKERS), 1)
    return cell * 3 + (shortest > 2) + (shortest > 4)


@inlined
def holds_back(view: Record, hand: int, bot: Record, plan: Record) -> int:
    """Return the cards that the bot will not lay down in this turn."""
    if bot.style == RANDOM:
        bits = _random_bits(view, bot)
        return hand & bits & bits >> 5
    return _holds_on_purpose(view, hand, bot, plan) if bot.style >= HOARDER else 0


@compiled
def _holds_on_purpose(view: Record, hand: int, bot: Record, plan: Record) -> int:
    if bot.style == HOARDER and hoarded(view, bot) & hand:
        playable = find_plan(view, plan, hand, view.taken)
        if goes_out(hand, playable):
            return 0
        if bot.chase:  # any meld would end the hope of a hula, so it keeps them all; one stray will be discarded
            return playable if _is_near_hula(view, bot, playable, count(hand & ~playable) - 1) else 0
        return playable if bot.hoard == EVERYTHING else bot.hoard & hand
    if bot.style == CHARTED and not (
        moves.is_registered(view) or view.taken or view.own_turns[view.seat] > CHART_TURNS
    ):
        playable = find_plan(view, plan, hand, 0)
        if playable and not goes_out(hand, playable) and bot.chart[chart_cell(view, hand, playable)]:
            turn, cell = divmod(chart_cell(view, hand, playable), CELLS_A_TURN)
            bot.held_in |= cell + 1 << 7 * turn
            return playable
    return 0


@inlined
def discards(view: Record, hand: int, bot: Record) -> int:
    if bot.style == RANDOM:
        onwards = hand & -1 << (_random_bits(view, bot) & 63) or hand  # the first card from a random place
        return onwards & -onwards
    if bot.sheds and _has_given_up(view, bot) and hand & bot.hoard:
        hand = hand & bot.hoard & JOKERS or hand & bot.hoard
        return hand & -hand
    return sensible_discard(view, hand, bot, bot.style == COUNTER)


@compiled
def network_answer(view: Record, hand: int, bot: Record, plan: Record, otherwise: int) -> int:
    """Return a learned player's answer. It takes a sure win as any bot does, and otherwise asks its network."""
    stage, intent, taken = view.stage, bot.intent, view.taken
    bot.thought = 0
    if stage == names.DECLARING or stage == SEVENS_DRAWN:
        return otherwise
    if stage == names.PLAYING and hand == intent.hand and taken == intent.taken:
        return names.AS_INTENDED | intent.held
    if stage == names.DISCARDING and hand == intent.left:
        intent.hand = intent.left = 0
        return intent.discard
    intent.hand = intent.left = 0
    if stage == CLAIMING or stage == names.TAKING:
        taken = moves.top_discard(view)
    elif stage == names.STOPPING and view.rules.thank_you == names.NEXT_PLAYER and moves.can_take(view, hand, plan):
        taken = moves.top_discard(view)
    if (taken or stage == names.PLAYING) and goes_out(hand | taken, find_plan(view, plan, hand | taken, taken)):
        return int(stage == CLAIMING or stage == names.TAKING)
    if stage == CLAIMING and view.seat == view.next_seat:
        if moves.can_declare(view, hand, view.own_turns[view.seat] + 1):
            return 0
    bot.thought = 1
    return call(bot.think, bot.buffers, view, hand, taken, bot, plan)
