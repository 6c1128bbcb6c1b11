"""``Round``: a round of Hula that a program plays one move at a time."""

from typing import Any

from rummy.core.errors import RummyError
from rummy.core.settings import GAME_NUMBER, SEED, Count
from rummy.hula.rounds.round_state import RoundState, hula_rules
from rummy.hula.rounds.view import View
from rummy.hula.text.legality import Move
from rummy.rules.loading import RulesLike


class Round:
    """A round of Hula that you play one move at a time.

    Args:
        rules: Hula rules, as ``load_rules`` takes them.
        seed: With ``game``, it picks the deal: the one that ``simulate`` has for this seed and game number.
        game: The game's number, from 0.

    Raises:
        RummyError: The rules are not Hula's, or a number is out of range.

    >>> hula = Round("hula", seed=1)
    >>> hula.refusal("stop")
    "A stop needs a sum below 10, and this hand's is 37."
    >>> while not hula.over:
    ...     hula.apply(hula.moves()[0])
    >>> len(hula.payoffs)
    4
    """

    def __init__(self, rules: RulesLike = "hula", seed: int = 1, game: int = 0) -> None:
        self.rules = hula_rules(rules)
        self._state = RoundState(self.rules, SEED.read("seed", seed), GAME_NUMBER.read("game", game))

    @property
    def over(self) -> bool:
        """Whether the round has ended."""
        return self._state.over

    @property
    def seat(self) -> int | None:
        """Who is to move, or None once the round is over. A player who could claim a discard is asked."""
        return self._state.seat

    def view(self, seat: int | None = None) -> View:
        """Return all that a seat can see: by default, the one to move."""
        return self._state.view(None if seat is None else Count(0, self.rules.players - 1).read("seat", seat))

    def moves(self) -> list[Move]:
        """Return the legal moves. A lay-off of several cards is listed only where it reaches a taken card."""
        return self._state.moves()

    def apply(self, move: Move | str) -> None:
        """Make a move, or typed ones like ``"draw, meld 7H"``.

        Raises:
            RummyError: A move is illegal or cannot be read. None of the moves is then made.
        """
        self._state.apply(move)

    def refusal(self, move: Move | str) -> str | None:
        """Return why this move is not allowed now, or None if it is."""
        try:
            self._state.copy().apply(move)
        except RummyError as error:
            return str(error)
        return None

    def copy(self) -> "Round":
        """Return an independent copy, to try a line of play or to undo one."""
        other = object.__new__(type(self))
        other.__dict__ = vars(self) | {"_state": self._state.copy()}
        return other

    __copy__ = copy

    @property
    def payoffs(self) -> list[float]:
        """Each seat's payoff. Before the round is over, this raises ``RummyError``."""
        return self._state.outcome().payoffs

    @property
    def transcript(self) -> dict[str, Any]:
        """The finished round, as ``simulate`` writes it, for ``replay`` and ``review``."""
        return self._state.transcript

    def __repr__(self) -> str:
        return f"A round of Hula, {'over' if self.over else f'with seat {self.seat} to move'}"


def state_of(played: Round) -> RoundState:
    """Return the engine's side of a round."""
    return played._state  # noqa: SLF001
