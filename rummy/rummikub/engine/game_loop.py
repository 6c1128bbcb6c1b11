"""Run a game: ask the seat's bot for its move, or pause for Python, and apply it."""

import numpy as np

from rummy.kernel import streams
from rummy.kernel.compiling import Record, compiled, kernel
from rummy.rummikub.bots import policies
from rummy.rummikub.engine import actions, tiles
from rummy.rummikub.engine import state as names
from rummy.rummikub.engine.columns import fill_row
from rummy.rummikub.engine.state import NO_ANSWER


@compiled
def play_on(state: Record, work: Record) -> bool:
    """Play to the end of the game (True), or to a question for Python or a move to write down (False)."""
    view = state.public
    while view.stage != names.OVER:
        bot = state.bots[state.players[view.seat]]
        if view.stage == names.HOLDING:
            if state.answer == NO_ANSWER:
                tiles.clear(state.held)
                if bot.pauses >> view.stage & 1:
                    return False
            state.answer, view.stage = NO_ANSWER, names.MOVING
        choice, state.answer = state.answer, NO_ANSWER
        if choice == NO_ANSWER:
            tiles.copy(work.offered, state.racks[view.seat])
            tiles.remove_all(work.offered, state.held)
            choice = state.suggestion = policies.moves(view, work, work.offered, bot, state.move)
            if bot.pauses >> view.stage & 1:
                return False
        if choice == names.DRAW and actions.has_just_opened(view):
            actions.end_turn(state)
            continue
        state.last_move, state.last_seat = choice, view.seat
        if choice == names.DRAW:
            actions.draw(state)
        elif choice == names.PLAY:
            actions.play(state, work)
        else:
            actions.time_out(state, work)
        if state.logging and view.stage != names.OVER:
            return False
    return True


@compiled
def _begin(state: Record, game: int, starter: int) -> None:
    state.game, players = game, state.public.rules.players
    for seat in range(players):
        state.players[seat] = (starter + seat) % players
        state.bots[state.players[seat]].luck = streams.key(state.seed, game, streams.FIRST_SEAT + seat)
    actions.shuffle_deck(state, state.public.rules.jokers)
    if state.logging:
        for place in range(len(state.deck)):
            state.first_deck[place] = state.deck[place]
    actions.deal(state)


@kernel("the Rummikub engine")
def play_games(
    states: np.ndarray, works: np.ndarray, games: np.ndarray, starters: np.ndarray, rows: np.ndarray
) -> bool:
    """Play the games with these numbers. False means a pause: set ``answer``, if asked, and call again."""
    state = states[0]
    while state.games_done < len(games):
        if state.public.stage == names.OVER:
            _begin(state, games[state.games_done], starters[state.games_done])
        if not play_on(state, works[0]):
            return False
        for seat in range(state.public.rules.players):
            fill_row(rows[state.games_done * state.public.rules.players + seat], state, seat)
        state.games_done += 1
    return True
