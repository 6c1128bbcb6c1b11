"""``Game``: all that the shared folders may ask of a game. ``simulation.registry`` lists the games."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rummy.core.errors import RummyError
from rummy.core.notation import Notation, Typed
from rummy.core.settings import Count
from rummy.game.analysis import Analysis
from rummy.game.strategy import Strategy
from rummy.game.table import BaseTable

if TYPE_CHECKING:
    import pandas as pd

TRANSCRIPT_FORMAT = 1
DEFAULT_DRAWS = 8
# Runs ``work(numbers)`` over all the samples that the user asked for, and returns the results' sum and that number.
SampleRunner = Callable[[Callable[[range], np.ndarray]], tuple[np.ndarray, int]]


class Outcome(NamedTuple):
    """How a game ended. The lists of scores and payoffs are by seat."""

    ending: str
    winners: list[int]
    scores: list[int]
    payoffs: list[float]


class Frame(NamedTuple):
    """One moment of a replayed game, with its cards or tiles as text. The ``outcome`` is None until it is over."""

    caption: str
    seat: int | None
    hands: list[list[str]]
    table: list[list[str]]
    pile: list[str]
    stock_size: int
    outcome: Outcome | None
    names: Sequence[str] = ()  # of the players, if they have any besides their seats' numbers


class Face(NamedTuple):
    """How a card or a tile is drawn: two lines of text, and their colour on a page and in a terminal."""

    upper: str
    lower: str
    colour: str
    ansi: str


class OddsQuestion(NamedTuple):
    """Either a number of ``cards`` (None for the deal), or a typed ``hand`` and the ``draws`` to add to it.

    ``option`` is the value of the game's ``odds_option``. ``wants_sample`` says that the user named a sample's size.
    """

    cards: int | None
    hand: Typed | None
    draws: int | None
    option: Any
    wants_sample: bool = False

    def draws_for(self, held: int, unseen: int) -> int:
        """Return how many draws to count for a hand of ``held`` pieces, with ``unseen`` left to draw."""
        if not held:
            raise RummyError("The hand is empty. Give its cards or tiles, like 'AS 7H 10D' or 'R10 B10 J'.")
        return min(DEFAULT_DRAWS, unseen) if self.draws is None else Count(0, unseen).read("draws", self.draws)


class OpeningCounts(NamedTuple):
    """``counts`` has (hands that can open, all hands) for 0, 1, 2... draws, and the last is for ``cards`` pieces."""

    counts: list[tuple[int, int]]
    cards: int
    exact: bool
    hand: list[str]


class Headline(NamedTuple):
    """How ``diff`` and the explorer ask the lab's three questions of a game.

    They play ``share`` of the games asked for, with the extra ``measures``. The bot ``holder`` holds pieces back for
    ``{turns}``, in ``holder_share`` of those games, and the names of its measures start with ``holding``.
    """

    share: float
    measures: dict[str, Any]
    holder: str
    holder_share: float
    holding: str


class Game(ABC):
    """One game, as the rest of the package sees it. Methods take the game's own class of rules."""

    name: str
    title: str
    translated: bool  # whether its replays can be told in other languages
    bots: Mapping[str, type[Strategy]]
    table: type[BaseTable]

    endings: tuple[str, ...]
    columns: tuple[str, ...]  # the fields of the table's rows that go into the games table
    dealt_columns: tuple[str, ...]  # those that are settled before the first move
    low_score_wins: bool
    headline: Headline
    challenger: str  # the bot whose parameters ``challenge`` searches
    challenger_space: Mapping[str, Sequence[Any]]  # and the space, as ``optimise`` takes it
    simple_bots: tuple[str, ...]  # those that a master must beat to be trusted
    trainable: bool  # whether ``train`` fits its master

    notation: Notation
    pieces: Mapping[int, str]  # each card's or tile's name, by its index
    piece_background: str
    stock_name: str
    has_discards: bool

    odds_option: str  # the argument of ``opening_odds`` that only this game takes
    position_arguments: tuple[str, ...]  # those of ``advise`` that it takes; the first is required
    advises_on_matches: bool
    advice_samples: int
    example_hand: str

    @abstractmethod
    def face(self, piece: str) -> Face:
        """Return how to draw a card or a tile that is no joker."""

    def with_signs(self, sentence: str) -> str:
        """Return a sentence with its pieces written for a page, like 7♥ for 7H."""
        return sentence

    def slowness(self, rules: Any) -> float:
        """Return roughly how many times as long a game may take under these rules as under the default ones."""
        return 1

    def first_starter(self, rules: Any, seed: int, match: int) -> int:
        """Return the player who starts the first round of a match. Each has the same chance."""
        return random.Random(f"{seed}/{match}").randrange(rules.players)

    @abstractmethod
    def replay(self, rules: Any, transcript: dict[str, Any]) -> Iterator[Frame]:
        """Yield the deal, and then the position after each event. An illegal event raises ``RummyError``."""

    @abstractmethod
    def add_payoffs(self, rules: Any, games: "pd.DataFrame") -> "pd.DataFrame":
        """Return a run that was stored before there were stakes, with its ``payoff`` and ``place``."""

    @abstractmethod
    def count_openings(self, rules: Any, question: OddsQuestion, seed: int, run: SampleRunner) -> OpeningCounts:
        """Count the hands that hold an opening meld: all of them if that is possible, and otherwise a sample."""

    @abstractmethod
    def analyse(self, rules: Any, position: Mapping[str, Any], in_match: bool) -> Analysis:
        """Read a typed position, given as the arguments of ``advise``, and list its candidate moves."""
