"""A person's rounds at a table of bots, with undo and running totals. The widget and the terminal both use it."""

import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from rummy.coach.autosave import Autosave, saved_games
from rummy.core.errors import RummyError, StrategyError
from rummy.core.language import say
from rummy.experiments.master_check import coaching_note
from rummy.hula.engine import state as names
from rummy.hula.master.hints import HintStep, follow, reviewed_hint
from rummy.hula.practice_round import Moment, PracticeRound
from rummy.hula.rounds.round_state import RoundState, hula_rules
from rummy.hula.rounds.view import View
from rummy.hula.score_breakdown import explain_score
from rummy.hula.text import legality
from rummy.hula.text.legality import Move
from rummy.hula.text.move_parser import Request, words
from rummy.hula.text.player_names import YOU, caption, player_names
from rummy.rules.loading import RulesLike
from rummy.simulation.lineup import BotsLike, Lineup, as_list
from rummy.storage.transcripts import Transcript


class Progress(NamedTuple):
    """All that is needed to set a session up again.

    ``earlier`` are the finished rounds, and ``seat`` and ``made`` the person's seat and moves in this one. If it was
    finished and is being played again, ``first_try`` has its transcript. ``recorded`` has everyone's moves in it, if it
    came from a file. ``changed`` has the times of the last two changes. The ``hint`` came after ``hinted_at`` moves.
    """

    file: Autosave
    seed: int
    earlier: Sequence[Transcript] = ()
    seat: int = 0
    made: tuple[Move, ...] = ()
    first_try: Sequence[Transcript] = ()
    recorded: tuple[Move, ...] = ()
    changed: tuple[float, float] = (0, 0)
    hint: Sequence[Move] = ()
    hinted_at: int = 0

    @property
    def position(self) -> tuple[Autosave, int, int, tuple[Move, ...]]:
        return self.file, len(self.earlier), self.seat, self.made


class SavedGame(NamedTuple):
    """The parts of a ``Progress`` that a file holds, and the names of the players' networks."""

    seed: int
    earlier: list[Transcript]
    seat: int
    made: tuple[Move, ...]
    first_try: list[Transcript]
    recorded: tuple[Move, ...]
    changed: tuple[float, float]
    weights: list[str | None]


def _read_moves(stored: list[Any]) -> tuple[Move, ...]:
    return tuple(Move(do, tuple(cards), meld) for do, cards, meld in stored)


def _games_to_offer(lineup: Lineup, seed: int | None) -> list[SavedGame]:
    """Return this table's saved games, the latest first.

    One move may be a stray key at an idle table, so a game is as late as its last change but one.
    """
    games = []
    for stored in saved_games(lineup):
        with suppress(LookupError, TypeError, ValueError):  # it is damaged
            before, last = map(float, stored["changed"])
            game = SavedGame(
                seed=int(stored["seed"]),
                earlier=list(stored["earlier"]),
                seat=int(stored["seat"]),
                made=_read_moves(stored["made"]),
                first_try=list(stored["first_try"]),
                recorded=_read_moves(stored["recorded"]),
                changed=(before, last),
                weights=stored.get("weights", []),
            )
            if seed in (None, game.seed) and (game.earlier or game.made or game.first_try):
                games.append(game)
    return sorted(games, key=lambda game: game.changed, reverse=True)


def _signed(payoff: float) -> str:
    return f"{round(payoff, 2) + 0.0:+,.15g}" if round(payoff, 2) else "0"


class PracticeSession:
    """Players are numbered from the person, who is 0 and starts the first round. Later, the last winner starts.

    Every change appends a ``Progress`` to a history, as its last step. So anything can be undone, and whatever fails or
    is interrupted has not happened. ``save_error`` says so if the last change could not be saved.
    """

    def __init__(self, rules: RulesLike, bots: BotsLike, seed: int | None) -> None:
        self.rules = hula_rules(rules)
        listed = as_list(bots)
        if len(listed) not in (1, self.rules.players - 1):
            raise RummyError(
                f"{len(listed)} bots were given for {self.rules.players - 1} other seats. Give one for all, or one "
                "for each" + (f", or set players={len(listed) + 1}." if 1 <= len(listed) <= 5 else ".")
            )
        lineup = Lineup.among(self.rules, "beginner", listed, secrets.randbelow(10**9) if seed is None else seed)
        self.save_error = ""
        self._saved = _games_to_offer(lineup, None if seed is None else lineup.seed)
        self._history = [Progress(Autosave(lineup), lineup.seed)]
        self._cached: tuple[object, PracticeRound] | None = None

    @property
    def progress(self) -> Progress:
        return self._history[-1]

    @property
    def played(self) -> PracticeRound:
        return self._round_at(self.progress)

    @property
    def round(self) -> RoundState:
        return self.played.state

    @property
    def view(self) -> View:
        return self.played.view

    @property
    def moments(self) -> list[Moment]:
        return self.played.moments

    @property
    def seat(self) -> int:
        return self.progress.seat

    @property
    def bots(self) -> list[str]:
        """Each seat's bot in this round, as a transcript names it."""
        return self._bots_around(self.seat)

    @property
    def transcripts(self) -> list[Transcript]:
        """The finished rounds' transcripts. Of a deal that was played again, only the last is kept."""
        if not self.round.over:
            return [*self.progress.earlier, *self.progress.first_try]
        weights = self.progress.file.lineup.rotated(self.seat).weights
        return [*self.progress.earlier, self.round.transcript | {"bots": self.bots} | weights]

    @property
    def number(self) -> int:
        """The number of this round, from 1."""
        return len(self.progress.earlier) + 1

    @property
    def can_undo(self) -> bool:
        return len(self._history) > 1

    def seats(self) -> list[int]:
        """Return each player's seat in this round."""
        return [(self.seat + player) % self.rules.players for player in range(self.rules.players)]

    def name(self, seat: int) -> str:
        return player_names(self.bots, self.rules.players)[seat]

    def status(self, seat: int, view: View) -> str:
        """Describe a seat's player at the moment of this view."""
        parts = [say("registered" if view.registered_seats[seat] else "not registered")]
        if seat == self.seat:
            parts.append(say("sum {total}", total=view.hand_sum))
        return ", ".join(parts)

    def result(self) -> list[list[str]]:
        """Return a finished round's scores as rows of text: the headings, and then each player."""
        if not self.round.over:
            return []
        payoffs = self.round.outcome().payoffs
        rows = [[self.name(seat), explain_score(self.round, seat), _signed(payoffs[seat])] for seat in self.seats()]
        return [["", say("score"), say("payoff")], *rows]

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
        return caption("" if moment.seat is None else self.name(moment.seat), moment.move, moment.before.table)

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

    def offer(self) -> str:
        """Return a sentence about the saved game that ``resume`` would open, if there is one."""
        game = self._on_offer()
        if game is None:
            return ""
        if game is self._saved[0]:
            return say("Your last game at this table is saved, at round {number}.", number=len(game.earlier) + 1)
        return say("An earlier game is saved too, at round {number}.", number=len(game.earlier) + 1)

    def _on_offer(self) -> SavedGame | None:
        """Return the latest saved game that this table has not shown, until the second change to the game in play."""
        if sum(each.file is self.progress.file for each in self._history) > 2:
            return None
        shown = [(each.seed, list(each.earlier), each.made, list(each.first_try)) for each in self._history]
        return next(
            (each for each in self._saved if (each.seed, each.earlier, each.made, each.first_try) not in shown), None
        )

    def ask_for_hint(self) -> None:
        """Find a hint, unless one is still being played out."""
        if not self.hint():
            moves = reviewed_hint(self.round.observe(self.seat))
            self._history[-1] = self.progress._replace(hint=moves, hinted_at=len(self.progress.made))

    def hint(self) -> list[HintStep]:
        """Return the steps of the last hint, until they are all made or the person plays something else."""
        if not self.progress.hint:
            return []
        since = self.played.own_steps[self.progress.hinted_at :]
        return follow(self.progress.hint, View(since[0].seen) if since else self.view, [step.move for step in since])

    def hint_text(self, moves: str) -> str:
        """Return a master's moves as a hint, with a warning if the master is weak under these rules."""
        return f"{say('Hint: {moves}', moves=moves)}\n{coaching_note(self.rules)}".rstrip()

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
        outcome = say(how[ended["ending"]], winners=", ".join(map(self.name, ended["winners"])))
        if self.rules.stakes == "table":  # or a loser's gain would look like a fault
            outcome += " " + say("A payoff is the others' average score, less one's own.")
        return outcome

    def check(self, requests: Sequence[Request], in_order: bool = True) -> list[Move]:
        """Return the moves that these requests stand for, without making them. An illegal one raises ``RummyError``."""
        trial, start = self.round.copy(), len(self.round.history)
        for request in requests:
            if trial.seat not in (self.seat, None) or any(step.move.do == "discard" for step in trial.history[start:]):
                raise RummyError(say("The others move next. Put your discard last."))
            trial.request([request], in_order)
        return [step.move for step in trial.history[start:]]

    def move(self, requests: Sequence[Request], in_order: bool = True) -> None:
        """Make the person's moves and let the bots answer."""
        moves, played = self.check(requests, in_order), self.played
        later = self.progress._replace(made=(*self.progress.made, *moves))
        self._play(played, moves, later)
        self._go_to(later, len(moves))

    def undo(self) -> None:
        """Take back the last change, be it a move, a return to an earlier position or the next deal."""
        if not self.can_undo:
            raise RummyError(say("There is nothing to undo."))
        before = self._history[-2]
        is_same_game = before.file is self.progress.file
        self._round_at(before)
        self._history.pop()
        if is_same_game:
            self._save()

    def go_back(self, made: Sequence[Move] = (), hint: Sequence[Move] = ()) -> None:
        """Return to this deal as it was after the person had ``made`` these moves, and offer this ``hint`` there."""
        first_try = self.transcripts[len(self.progress.earlier) :]
        self._go_to(self.progress._replace(made=tuple(made), first_try=first_try, hint=hint, hinted_at=len(made)))

    def next_round(self) -> None:
        if not self.round.over:
            raise RummyError(say("Finish this round first."))
        finished = self.transcripts
        seat = (self.seat - finished[-1]["winners"][0]) % self.rules.players
        self._go_to(Progress(self.progress.file, self.progress.seed, finished, seat))

    def resume(self) -> None:
        """Go on with the saved game that is on offer. It gets a new file, since another table may go on with it too."""
        game = self._on_offer()
        if game is None:
            raise RummyError(
                say("No saved game is on offer. A new table offers the saved games until its second move.")
            )
        try:
            lineup = Lineup.of(self.rules, self._history[0].file.lineup.players, game.seed, game.weights)
            changed = game.changed[0], game.changed[0]  # or one stray move here would put it before the game it copies
            progress = Progress(
                Autosave(lineup), game.seed, game.earlier, game.seat, game.made, game.first_try, game.recorded, changed
            )
            self._round_at(progress)
        except RummyError:
            self._saved.remove(game)  # it must not bar the way to the earlier ones
            raise
        self._history.append(progress)

    def _go_to(self, progress: Progress, changes: int = 1) -> None:
        self._round_at(progress)
        now = time.time()
        self._history.append(progress._replace(changed=(now if changes > 1 else self.progress.changed[1], now)))
        self._save()

    def _save(self) -> None:
        progress = self.progress._replace(recorded=self.played.all_moves)
        try:
            progress.file.write({key: value for key, value in progress._asdict().items() if key in SavedGame._fields})
            self.save_error = ""
        except (OSError, RummyError) as error:  # a full or read-only disk must not stop the play
            self.save_error = say("This game is not being saved. {reason}", reason=error)

    def _bots_around(self, seat: int) -> list[str]:
        labels = self.progress.file.lineup.rotated(seat).labels
        return [YOU if each == seat else label for each, label in enumerate(labels)]

    def _round_at(self, progress: Progress) -> PracticeRound:
        """Return the round at this progress. Unless it is the last one that was played, it is dealt and replayed."""
        if self._cached and self._cached[0] == progress.position:
            return self._cached[1]
        players = progress.file.lineup.rotated(progress.seat).players
        played = PracticeRound(
            self.rules, players, progress.seed, len(progress.earlier), progress.seat, progress.recorded
        )
        self._play(played, progress.made, progress)
        return played

    def _play(self, played: PracticeRound, moves: Sequence[Move], reached: Progress) -> None:
        """Make the person's moves and the bots' replies, and keep the round as the one at ``reached``."""
        self._cached = None  # a round that stops halfway is of no use
        try:
            played.play(moves)
        except StrategyError as error:  # its own text has the seed and the bot's cards, so it goes below the first line
            who = player_names(self._bots_around(played.seat), self.rules.players)[played.bot_to_move]
            first = say(
                "{who} failed with {error}. Nothing has changed.", who=who, error=type(error.__cause__).__name__
            )
            raise StrategyError(f"{first}\n{error}") from error.__cause__
        self._cached = reached.position, played
