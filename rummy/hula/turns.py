"""Run a round: put each question to the seat's bot, or pause for Python, and apply the answer."""

import numpy as np

from rummy import _random
from rummy._bits import NATURALS, count, lowest, same_rank
from rummy._compile import Record, compiled, inlined, kernel
from rummy.hula import bots, engine, moves
from rummy.hula import state as names
from rummy.hula.melds import beside, in_melds, in_runs, in_sets, lone_sevens
from rummy.hula.scoring import hand_sum
from rummy.hula.solver import find_plan
from rummy.hula.state import JOKERS, NEW_MELD, NEXT_PLAYER, NO_ANSWER, SEVENS

COLUMNS = (
    *("won", "ending", "turns", "opened_turn", "hand_sum", "cards_left", "sevens_dealt", "jokers_dealt"),
    *("sevens_left", "jokers_left", "laid_off", "stock_left", "_held_in"),
)


@inlined
def _answer(state: Record, bot: Record, suggestion: int) -> int:
    """The bot's answer, or one left by Python, or NO_ANSWER if Python must first be asked."""
    if state.answer != NO_ANSWER:
        answer, state.answer = state.answer, NO_ANSWER
        return answer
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
        engine.lay(state, meld, play, 0)
        cards &= ~play


@compiled
def lay_down(state: Record, held: int) -> None:
    """Play as many cards as can be, but for those held back. A taken card is played even if that needs them."""
    view, plan, hand = state.public, state.plan, state.hands[state.public.seat]
    if held and state.bots[state.players[view.seat]].style != bots.RANDOM:
        view.spared = held | find_plan(view, plan, hand, view.taken)
    if held and view.taken and not moves.can_play_taken(view, hand & ~held & ~view.taken, view.taken, plan):
        held = 0
    cards = hand & ~held | view.taken
    if not _needs_a_plan(view, cards):
        _play_what_fits(state, cards)
    else:
        _follow_plan(state, cards)


@compiled
def _follow_plan(state: Record, cards: int) -> None:
    view, plan = state.public, state.plan
    find_plan(view, plan, cards, view.taken)
    registered = moves.is_registered(view)
    for late in range(2):  # lay-offs wait for the meld that registers
        for index in range(plan.length):
            play = plan.best[index]
            if late == (play.meld != NEW_MELD and not registered):
                engine.lay(state, play.meld, play.naturals, play.wilds)


@compiled
def play_on(state: Record) -> bool:
    """Play to the end of the round (True), or to a question that Python must answer (False)."""
    view, plan = state.public, state.plan
    while view.stage != names.OVER:
        if view.stage == names.RESHUFFLING:
            engine.shuffle_pile(state)
            engine.restock(state)
        bot, hand = state.bots[state.players[view.seat]], state.hands[view.seat]

        if view.stage == names.DECLARING:
            if moves.can_declare(view, hand, view.own_turns[view.seat]):
                answer = _answer(state, bot, int(bots.declares(view, hand, bot, plan)))
                if answer == NO_ANSWER:
                    return False
                if answer:
                    engine.declare(state)
                    break
            view.stage = names.STOPPING

        if view.stage == names.STOPPING:
            if moves.can_stop(view, hand):
                answer = _answer(state, bot, int(bots.stops(view, hand, bot)))
                if answer == NO_ANSWER:
                    return False
                if answer:
                    engine.call_stop(state)
                    break
            view.stage = names.TAKING

        if view.stage == names.TAKING or view.stage == names.CLAIMING:
            answer = 0
            if (view.stage == names.CLAIMING or view.rules.thank_you == NEXT_PLAYER) and moves.can_take(
                view, hand, plan
            ):
                answer = _answer(state, bot, int(bots.takes(view, hand, bot, plan)))
                if answer == NO_ANSWER:
                    return False
            if answer:
                engine.take(state)
            elif view.stage == names.TAKING:
                engine.draw(state)
            else:
                engine.pass_claim(view)
                continue
            hand = state.hands[view.seat]

        if view.stage == names.SEVENS_DRAWN:
            if moves.has_four_sevens(view, hand):
                answer = _answer(state, bot, int(bots.declares(view, hand, bot, plan)))
                if answer == NO_ANSWER:
                    return False
                if answer:
                    engine.declare(state)
                    break
            view.stage = names.PLAYING

        if view.stage == names.PLAYING:
            if find_plan(view, plan, hand, view.taken) if hand & JOKERS else view.taken | _playable_alone(view, hand):
                answer = _answer(state, bot, bots.holds_back(view, hand, bot, plan))
                if answer == NO_ANSWER:
                    state.playable = find_plan(view, plan, hand, view.taken)
                    return False
                lay_down(state, answer)
                if view.stage == names.OVER:
                    break
                hand = state.hands[view.seat]
            view.stage = names.DISCARDING

        answer = _answer(state, bot, bots.discards(view, hand, bot))
        if answer == NO_ANSWER:
            return False
        engine.discard(state, answer)
    return True


@compiled
def _begin(state: Record, game: int, starter: int) -> None:
    state.game, player = game, starter
    for seat in range(state.public.rules.players):
        state.players[seat] = player
        state.bots[player].luck = _random.key(state.seed, game, _random.FIRST_SEAT + seat)
        state.bots[player].held_in = 0
        player = engine.seat_after(state.public, player)
    engine.shuffle_deck(state)
    if state.logging:
        for place in range(len(state.deck)):
            state.first_deck[place] = state.deck[place]
    engine.deal(state)


@compiled
def _write_results(state: Record, scores: np.ndarray, columns: np.ndarray) -> None:
    view = state.public
    for seat in range(view.rules.players):
        row, hand, dealt = state.games_done * view.rules.players + seat, state.hands[seat], state.dealt[seat]
        values = (
            state.winners >> seat & 1,
            state.ending,
            view.turns,
            view.opened_turn[seat],
            hand_sum(view.rules, hand),
            count(hand),
            count(dealt & SEVENS),
            count(dealt & JOKERS),
            count(hand & SEVENS),
            count(hand & JOKERS),
            state.laid_off[seat],
            view.stock_size,
            state.bots[state.players[seat]].held_in,
        )
        scores[row] = state.scores[seat]
        for column in range(len(values)):
            columns[column, row] = values[column]


@kernel("the Hula engine")
def play_games(
    states: np.ndarray, games: np.ndarray, starters: np.ndarray, scores: np.ndarray, columns: np.ndarray
) -> bool:
    """Play the games with these numbers. False means a pause: set ``answer`` and call again."""
    state = states[0]
    while state.games_done < len(games):
        if state.public.stage == names.OVER:
            _begin(state, games[state.games_done], starters[state.games_done])
        if not play_on(state):
            return False
        _write_results(state, scores, columns)
        state.games_done += 1
    return True
