"""One deal with a person in one seat. The bots answer each of the person's moves, and all that is seen is noted."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rummy.game.player import Player
from rummy.hula.bots.table import Table
from rummy.hula.engine import state as names
from rummy.hula.rounds.round_state import RoundState, Step
from rummy.hula.rounds.view import View
from rummy.hula.text import legality
from rummy.hula.text.legality import Move
from rummy.hula.text.move_parser import move_of
from rummy.rules.definitions import HulaRules


class Moment(NamedTuple):
    """A move, without the card if an opponent drew it, and the person's views before and after it."""

    seat: int | None
    move: Move
    before: View
    after: View


class PracticeRound:
    """The bots are deterministic, so the same moves of the person always lead to the same position.

    While the round goes as the ``recorded`` moves of a saved game did, the bots repeat theirs, however they play now.
    """

    def __init__(
        self, rules: HulaRules, players: Sequence[Player], seed: int, game: int, seat: int, recorded: tuple[Move, ...]
    ) -> None:
        self.state = RoundState(rules, seed, game)
        self.seat = seat
        self.moments = list[Moment]()
        self._recorded = recorded
        self._table = Table(rules, players, seed)
        self.dealt = self.view = self.state.view(seat)

    @property
    def all_moves(self) -> tuple[Move, ...]:
        """Every player's moves so far."""
        return tuple(step.move for step in self.state.history)

    @property
    def own_steps(self) -> list[Step]:
        """The person's moves so far."""
        return [step for step in self.state.history if step.seen.seat == self.seat]

    @property
    def bot_to_move(self) -> int:
        """The seat of the bot that was last asked for a move."""
        return int(self._table.state["public"]["seat"])

    def play(self, moves: Sequence[Move]) -> None:
        """Make the person's moves, and let the bots play until the person must move again."""
        self._let_bots_play()
        for move in moves:
            self._step(move)
            self._let_bots_play()
        self.view = self.state.view(self.seat)

    def _step(self, move: Move) -> None:
        played = self.state
        seat, before, reshuffled = played.seat, played.view(self.seat), played.public.reshuffled
        played.make(move)
        after = played.view(self.seat)
        if move == legality.DRAW and seat == self.seat:
            move = Move("draw", tuple((Counter(after.hand) - Counter(before.hand)).elements()))
        if move != legality.PASS or seat == self.seat:  # showing a bot's pass would reveal that it could have taken
            self.moments.append(Moment(seat, played.history[-1].move if move.do == "take" else move, before, after))
        played.advance()
        if played.public.reshuffled > reshuffled:
            self.moments.append(Moment(None, Move("reshuffle"), after, played.view(self.seat)))

    def _let_bots_play(self) -> None:
        played = self.state
        if played.seat in (None, self.seat):
            return
        events = self._table.go_on(played, self.seat)  # asked in any case, since a strategy may keep notes
        count = len(played.history)
        if self._recorded[count:] and self._recorded[:count] == self.all_moves:
            while played.seat not in (None, self.seat):
                self._step(self._recorded[len(played.history)])
            return
        for event in events:
            if event["do"] != "reshuffle":
                while played.public.stage == names.CLAIMING and (event["seat"], event["do"]) != (played.seat, "take"):
                    self._step(legality.PASS)
                self._step(legality.DRAW if event["do"] == "draw" else move_of(event))
        while played.seat not in (None, self.seat):
            self._step(legality.PASS)
