"""Run a round: put each question to the seat's bot, or pause for Python, and apply the answer."""

import numpy as np

from rummy.hula.bots import policies
from rummy.hula.engine import actions, moves
from rummy.hula.engine import state as names
from rummy.hula.engine.columns import fill_row
from rummy.hula.engine.melds import beside, in_melds, in_runs, in_sets, lone_sevens
from rummy.hula.engine.planner import find_plan, strays_on_empty_table
from rummy.hula.engine.scoring import settle
from rummy.hula.engine.state import (
    AS_INTENDED,
    HELD_ANY,
    HELD_JOKER,
    HELD_SEVEN,
    JOKERS,
    NEW_MELD,
    NEXT_PLAYER,
    NO_ANSWER,
    RUN_OR_SET,
    SEVENS,
)
from rummy.kernel import streams
from rummy.kernel.bits import NATURALS, lowest, same_rank
from rummy.kernel.compiling import Record, compiled, inlined, kernel, pasted
from rummy.kernel.linking import call, linked


@inlined
def _answer(state: Record, bot: Record, suggestion: int) -> int:
    """Return the answer that Python left, or else the bot's, or NO_ANSWER if Python must be asked first."""
    if state.answer != NO_ANSWER:
        answer, state.answer = state.answer, NO_ANSWER
        return answer
    if bot.think:
        suggestion = policies.network_answer(state.public, state.hands[state.public.seat], bot, state.plan, suggestion)
    if bot.pauses >> state.public.stage & 1:
        state.suggestion = suggestion
        return NO_ANSWER
    return suggestion


@inlined
def _playable_alone(view: Record, naturals: int) -> int:
    return in_melds(view, naturals) | naturals & view.wanted * moves.is_registered(view)


@inlined
def _needs_a_plan(view: Record, cards: int) -> bool:
    """Whether one play could spoil another. If not, playing whatever fits, in any order, is the best plan."""
    if cards & JOKERS or view.taken & ~(in_melds(view, cards) | view.wanted * moves.may_lay_off_taken(view)):
        return True
    if cards & SEVENS and (view.rules.lone_seven_grows == RUN_OR_SET or not view.rules.thank_you_lone_seven):
        return True  # a 7 may be needed in another meld
    contested = in_sets(cards) | ~view.middles
    return (beside(cards) & cards) & (NATURALS if view.gone & JOKERS else contested) != 0


@inlined
def _play_what_fits(state: Record, cards: int) -> None:
    view = state.public
    while True:
        meldable = in_melds(view, cards)
        ready = view.taken or meldable or cards & view.wanted * moves.is_registered(view)
        if not ready:
            return
        card = ready & -ready
        meld, play = NEW_MELD, card
        if card & in_sets(cards):
            play = cards & same_rank(lowest(card))
        elif card & in_runs(cards, view.middles):
            while beside(play) & cards & ~play:
                play |= beside(play) & cards
        elif not lone_sevens(view.rules, card):
            for index in range(view.meld_count):  # a run is better than a set: it may take the next card too
                if view.melds[index].wants & card and (meld == NEW_MELD or not view.melds[index].is_set):
                    meld = index
        actions.lay(state, meld, play, 0)
        cards &= ~play


@compiled
def lay_down(state: Record, held: int) -> None:
    """Play as many cards as possible, except those held back. A taken card is played even if it needs them."""
    view, plan, hand = state.public, state.plan, state.hands[state.public.seat]
    if held and state.bots[state.players[view.seat]].style != policies.RANDOM:
        view.spared = held | find_plan(view, plan, hand, view.taken)
    if held and view.taken and not moves.can_play_taken(view, hand & ~held & ~view.taken, view.taken, plan):
        held = 0
    cards = hand & ~held | view.taken
    if not _needs_a_plan(view, cards):
        _play_what_fits(state, cards)
    else:
        _follow_plan(state, cards)


@compiled
def _lay(state: Record, play: Record) -> None:
    actions.lay(state, play.meld, play.naturals, play.wilds)


@compiled
def _follow_plan(state: Record, cards: int) -> None:
    view, plan = state.public, state.plan
    find_plan(view, plan, cards, view.taken)
    for index in range(plan.length):
        _lay(state, plan.best[index])


@compiled
def _follow_intent(state: Record, bot: Record) -> None:
    held = bot.intent.held
    bot.held_in |= HELD_ANY * (held != 0) | HELD_SEVEN * (held & SEVENS != 0) | HELD_JOKER * (held & JOKERS != 0)
    for index in range(bot.intent.length):
        _lay(state, bot.intent.plays[index])


# A function for each stage. Each returns False to pause for Python, and else leaves the round at a later stage.


@inlined  # it serves two stages, and Numba cannot paste one function twice
def _declaring(state: Record, bot: Record, may: bool, next_stage: int) -> bool:
    view, hand = state.public, state.hands[state.public.seat]
    answer = _answer(state, bot, int(policies.declares(view, hand, bot, state.plan))) if may else 0
    if answer == 0:
        view.stage = next_stage
    elif answer != NO_ANSWER:
        actions.declare(state)
    return answer != NO_ANSWER


@pasted
def _stopping(state: Record, bot: Record) -> bool:
    view, hand = state.public, state.hands[state.public.seat]
    answer = _answer(state, bot, int(policies.stops(view, hand, bot))) if moves.can_stop(view, hand) else 0
    if answer == 0:
        view.stage = names.TAKING
    elif answer != NO_ANSWER:
        actions.call_stop(state)
    return answer != NO_ANSWER


@pasted
def _taking(state: Record, bot: Record) -> bool:
    view, plan, hand = state.public, state.plan, state.hands[state.public.seat]
    may = (view.stage == names.CLAIMING or view.rules.thank_you == NEXT_PLAYER) and moves.can_take(view, hand, plan)
    answer = _answer(state, bot, int(policies.takes(view, hand, bot, plan))) if may else 0
    if answer == NO_ANSWER:
        return False
    if answer:
        actions.take(state)
    elif view.stage == names.TAKING:
        actions.draw(state)
    else:
        actions.pass_claim(view)
    return True


@pasted
def _playing(state: Record, bot: Record) -> bool:
    view, plan, hand = state.public, state.plan, state.hands[state.public.seat]
    if find_plan(view, plan, hand, view.taken) if hand & JOKERS else view.taken | _playable_alone(view, hand):
        answer = _answer(state, bot, policies.holds_back(view, hand, bot, plan))
        if answer == NO_ANSWER:
            state.playable = find_plan(view, plan, hand, view.taken)
            return False
        if answer & AS_INTENDED:
            _follow_intent(state, bot)
        else:
            lay_down(state, answer)
    if view.stage != names.OVER:
        view.stage = names.DISCARDING
    return True


@pasted
def _discarding(state: Record, bot: Record) -> bool:
    answer = _answer(state, bot, policies.discards(state.public, state.hands[state.public.seat], bot))
    if answer != NO_ANSWER:
        actions.discard(state, answer)
    return answer != NO_ANSWER


@linked("the Hula engine", names.STATE)
def play_on(state: Record) -> bool:
    """Play to the end of the round (True), or to a question that Python must answer (False)."""
    view = state.public
    while view.stage != names.OVER:
        if view.stage == names.RESHUFFLING:
            actions.shuffle_pile(state)
            actions.restock(state)
        bot = state.bots[state.players[view.seat]]
        if view.stage == names.DECLARING:
            may = moves.can_declare(view, state.hands[view.seat], view.own_turns[view.seat])
            if not _declaring(state, bot, may, names.STOPPING):
                return False
        if view.stage == names.STOPPING and not _stopping(state, bot):
            return False
        if (view.stage == names.TAKING or view.stage == names.CLAIMING) and not _taking(state, bot):
            return False
        if view.stage == names.SEVENS_DRAWN:
            if not _declaring(state, bot, moves.has_four_sevens(view, state.hands[view.seat]), names.PLAYING):
                return False
        if view.stage == names.PLAYING and not _playing(state, bot):
            return False
        if view.stage == names.DISCARDING and not _discarding(state, bot):
            return False
    return True


@compiled
def begin(state: Record, game: int, starter: int) -> None:
    state.game, player = game, starter
    for seat in range(state.public.rules.players):
        state.players[seat] = player
        state.bots[player].luck = streams.key(state.seed, game, streams.FIRST_SEAT + seat)
        state.bots[player].held_in = state.bots[player].intent.hand = state.bots[player].intent.left = 0
        player = actions.seat_after(state.public, player)
    actions.shuffle_deck(state)
    if state.logging:
        for place in range(len(state.deck)):
            state.first_deck[place] = state.deck[place]
    actions.deal(state)


@kernel("the Hula engine")
def play_games(states: np.ndarray, games: np.ndarray, starters: np.ndarray, rows: np.ndarray) -> bool:
    """Play the games with these numbers. False means a pause: set ``answer`` and call again."""
    state = states[0]
    while state.games_done < len(games):
        if state.public.stage == names.OVER:
            begin(state, games[state.games_done], starters[state.games_done])
            for seat in range(state.public.rules.players):
                state.strays_dealt[seat] = strays_on_empty_table(state.public, state.plan, state.dealt[seat])
        if not call(state.engine, state):
            return False
        settle(state)
        for seat in range(state.public.rules.players):
            fill_row(rows[state.games_done * state.public.rules.players + seat], state, seat)
        state.games_done += 1
    return True
