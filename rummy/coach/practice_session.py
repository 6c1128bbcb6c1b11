"""A person's rounds at a table of bots, with undo and running totals. The widget and the terminal both use it."""

import secrets
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rummy.core.errors import RummyError
from rummy.core.language import say
from rummy.experiments.master_check import master_warning
from rummy.hula.bots.table import Table
from rummy.hula.engine import state as names
from rummy.hula.rounds.round_state import RoundState, hula_rules
from rummy.hula.rounds.view import View
from rummy.hula.text import legality
from rummy.hula.text.legality import Move
from rummy.hula.text.move_parser import Request, caption_for, move_of, words
from rummy.rules.loading import RulesLike
from rummy.simulation.lineup import BotsLike, Lineup, as_list
from rummy.storage.transcripts import Transcript

YOU = "you"  # in the place of a bot's name


class Moment(NamedTuple):
    """A move, without the card if an opponent drew it, and the person's views before and after it."""

    seat: int | None
    move: Move
    before: View
    after: View


def _signed(payoff: float) -> str:
    return f"{round(payoff, 2) + 0.0:+,.15g}" if round(payoff, 2) else "0"


class PracticeSession:
    """Players are numbered from the person, who is 0 and starts the first round. Later, the last winner starts."""

    def __init__(self, rules: RulesLike, bots: BotsLike, seed: int | None) -> None:
        self.rules = hula_rules(rules)
        listed = as_list(bots)
        if len(listed) not in (1, self.rules.players - 1):
            raise RummyError(
                f"{len(listed)} bots were given for {self.rules.players - 1} other seats. Give one for all, or one "
                "for each" + (f", or set players={len(listed) + 1}." if 1 <= len(listed) <= 5 else ".")
            )
        self.lineup = Lineup.among(self.rules, "beginner", listed, secrets.randbelow(10**9) if seed is None else seed)
        self._earlier: list[Transcript] = []
        self._first_try: list[Transcript] = []  # of a finished round that is being played again
        self.seat = 0
        self._play([])

    @property
    def transcripts(self) -> list[Transcript]:
        """The finished rounds' transcripts. Of a deal that was played again, only the last is kept."""
        if not self.round.over:
            return [*self._earlier, *self._first_try]
        seated = self.lineup.rotated(self.seat)
        labels = [YOU if seat == self.seat else label for seat, label in enumerate(seated.labels)]
        return [*self._earlier, self.round.transcript | {"bots": labels} | seated.weights]

    @property
    def number(self) -> int:
        """The number of this round, from 1."""
        return len(self._earlier) + 1

    @property
    def can_undo(self) -> bool:
        return bool(self._made)

    def seats(self) -> list[int]:
        """Return each player's seat in this round."""
        return [(self.seat + player) % self.rules.players for player in range(self.rules.players)]

    def name(self, seat: int) -> str:
        player = self.seats().index(seat)
        return f"{self.lineup.players[player].strategy.name} {player}" if player else say("You")

    def status(self, seat: int, view: View) -> str:
        """Describe a seat's player at the moment of this view."""
        parts = [say("registered" if view.registered_seats[seat] else "not registered")]
        if seat == self.seat:
            parts.append(say("sum {total}", total=view.hand_sum))
        if self.round.over and view is self.view:
            score, payoff = (self.round.transcript[key][seat] for key in ("scores", "payoffs"))
            parts.append(say("score {score:,}, payoff {payoff}", score=score, payoff=_signed(payoff)))
        return ", ".join(parts)

    def totals(self) -> list[list[str]]:
        """Return the running totals as rows of text: the headings, and then each player."""
        rounds, players = self.transcripts, self.rules.players
        payoffs = say("payoff, in {unit}", unit=say(self.rules.unit))
        rows = [[say("rounds: {count}", count=len(rounds)), payoffs, say("score"), say("won")]]
        for player, now in enumerate(self.seats()):
            seated = [(each, (each["bots"].index(YOU) + player) % players) for each in rounds]
            payoff, score = (sum(each[key][seat] for each, seat in seated) for key in ("payoffs", "scores"))
            wins = sum(seat in each["winners"] for each, seat in seated)
            rows.append([self.name(now), _signed(payoff), f"{score:,}", str(wins)])
        return rows

    def caption(self, moment: Moment) -> str:
        if moment.seat == self.seat:
            return f"{say('You')}: {words(moment.move, moment.before.table)}"
        return caption_for("" if moment.seat is None else self.name(moment.seat), moment.move, moment.before.table)

    def prompt(self) -> str:
        """Return what the person must do now, or the outcome if the round is over."""
        view, public = self.view, self.round.public
        if self.round.over:
            return self._outcome()
        if public.stage == names.CLAIMING:
            return say("Take {card}, or pass.", card=view.top_discard)
        if not legality.has_drawn(public):
            return say(
                "Your turn: {moves}.", moves=f" {say('or')} ".join(words(move, []) for move in self.round.moves())
            )
        if public.taken:
            return say("Play the card that you took.")
        return say("Lay down what you like, and then discard." if view.plays else "Discard a card.")

    def hint_text(self, moves: str) -> str:
        """Return a master's moves as a hint, with a warning if the master is weak under these rules."""
        return f"{say('Hint: {moves}', moves=moves)}\n{master_warning(self.rules)}".rstrip()

    def _outcome(self) -> str:
        ended = self.round.transcript
        how = {
            "out": "A hand is empty. Winner: {winners}.",
            "hula": "Hula! Winner: {winners}.",
            "stop": "The stop succeeds. Winner: {winners}.",
            "failed_stop": "The stop fails. Lowest hand: {winners}.",
            "special": "Won by a special: {winners}.",
            "exhausted": "The stock has run out. Lowest hand: {winners}.",
        }
        return say(how[ended["ending"]], winners=", ".join(map(self.name, ended["winners"])))

    def move(self, requests: Sequence[Request], in_order: bool = True) -> None:
        """Make the person's moves and let the bots answer. If one is refused or a bot fails, nothing has happened."""
        trial, start = self.round.copy(), len(self.round.history)
        for request in requests:
            if trial.seat not in (self.seat, None) or any(step.move.do == "discard" for step in trial.history[start:]):
                raise RummyError(say("The others move next. Put your discard last."))
            trial.request([request], in_order)
        made = [step.move for step in trial.history[start:]]
        try:
            self._make(made)
        except BaseException:
            self._play(self._made)
            raise

    def undo(self) -> None:
        if not self.can_undo:
            raise RummyError(say("There is nothing to undo in this round."))
        self._go_back(self._made[:-1])

    def again(self) -> None:
        self._go_back([])

    def _go_back(self, made: list[list[Move]]) -> None:
        self._first_try = self.transcripts[len(self._earlier) :]
        self._play(made)

    def next_round(self) -> None:
        if not self.round.over:
            raise RummyError(say("Finish this round first."))
        self._earlier, self._first_try = self.transcripts, []
        self.seat = (self.seat - self._earlier[-1]["winners"][0]) % self.rules.players
        self._play([])

    def _play(self, made: list[list[Move]]) -> None:
        """Deal the round again and replay the person's moves. The bots are deterministic, so they repeat theirs."""
        self.round = RoundState(self.rules, self.lineup.seed, len(self._earlier))
        self._table = Table(self.rules, self.lineup.rotated(self.seat).players, self.lineup.seed)
        self.dealt, self.moments, self._made = self.round.view(self.seat), list[Moment](), list[list[Move]]()
        self._make([])
        self._made = []
        for moves in made:
            self._make(moves)

    def _make(self, moves: list[Move]) -> None:
        for move in moves:
            self._step(move)
        self._let_bots_play()
        self._made, self.view = [*self._made, moves], self.round.view(self.seat)

    def _step(self, move: Move) -> None:
        played = self.round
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
        played = self.round
        if played.seat in (None, self.seat):
            return
        for event in self._table.go_on(played, self.seat):
            if event["do"] != "reshuffle":
                while played.public.stage == names.CLAIMING and (event["seat"], event["do"]) != (played.seat, "take"):
                    self._step(legality.PASS)
                self._step(legality.DRAW if event["do"] == "draw" else move_of(event))
        while played.seat not in (None, self.seat):
            self._step(legality.PASS)
