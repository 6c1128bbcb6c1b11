"""Rummikub's side of the ``Game`` interface. A new bot is listed here."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rummy.game.analysis import Analysis
from rummy.game.interface import Face, Frame, Game, Headline, OddsQuestion, OpeningCounts, SampleRunner
from rummy.rules.definitions import RummikubRules
from rummy.rummikub.advice.analysis import analyse
from rummy.rummikub.bots.strategies import Beginner, Fallible, Master, Random, Rearranger, Steady
from rummy.rummikub.bots.table import Table
from rummy.rummikub.bots.tactician import FOR_GOOD, Tactician
from rummy.rummikub.bots.tactics import SIZES
from rummy.rummikub.engine.columns import COLUMNS
from rummy.rummikub.engine.state import BOX, ENDINGS
from rummy.rummikub.odds import count_openings
from rummy.rummikub.text.notation import NOTATION, TILES
from rummy.rummikub.text.transcript import replay

if TYPE_CHECKING:
    import pandas as pd

BOTS = {bot.name: bot for bot in (Random, Beginner, Rearranger, Steady, Fallible, Tactician, Master)}
_TACTICS: dict[str, Sequence[Any]] = {
    "delay": [0, 2, 5, 10, 20],
    "opening": SIZES,
    "wait_up_to": [0, 5, 10, 15, 20, 30, BOX],
    "wait_from": [0, 3, 6, 10],
    "lay": SIZES,
    "keep_fourth": [False, True],
    "hold_jokers": [0, 5, 10, FOR_GOOD],
    "give_up_rack": [0, 1, 2, 3, 5],
    "give_up_pool": [0, 2, 5, 10, 20],
    "endgame": SIZES,
}
_COLOURS = {"B": ("#0060b0", "94"), "R": ("#c8102e", "91"), "O": ("#c77700", "33"), "K": ("#1a1a1a", "39")}


def _pool_empties(games: "pd.DataFrame") -> "pd.Series":
    return games.pool_left == 0


class Rummikub(Game):
    name, title, translated = "rummikub", "Rummikub", False
    bots, table = BOTS, Table

    endings, columns = ENDINGS, COLUMNS
    dealt_columns = ("jokers_dealt",)
    low_score_wins = False
    headline = Headline(
        share=1 / 50,
        measures={"pool_empties": _pool_empties},
        holder="steady(hold_jokers=10000)",
        holder_share=1 / 8,
        holding="joker_holding",
    )

    challenger = "tactician"
    challenger_space = _TACTICS
    simple_bots = ("beginner", "steady")
    trainable = False

    notation, pieces = NOTATION, TILES
    piece_background = "#fdf6e3"
    stock_name, has_discards = "Pool", False

    odds_option = "jokers_held"
    position_arguments = ("rack", "table", "opening", "opponents", "opened", "stock", "field", "sets", "tiles")
    advice_samples = 1000
    advises_on_matches = False
    example_hand = "R1 R4 R10 B2 B7 B10 B13 K3 K8 K12 O5 O6 O11 J"

    def face(self, piece: str) -> Face:
        """The letter under the number keeps the colours apart for every eye."""
        return Face(piece[1:], piece[0], *_COLOURS[piece[0]])

    def slowness(self, rules: RummikubRules) -> float:
        """With more tiles for each seat, a player who waits gets a larger rack, and the solver slows down steeply."""
        return max(2 * rules.copies / rules.players, 1) ** 4

    def first_starter(self, rules: RummikubRules, seed: int, match: int) -> int:
        """Whoever draws the highest tile starts. On a tie for that, or a joker, all draw again."""
        chance = random.Random(f"{seed}/{match}")
        numbers = [*range(1, 14)] * 4 * rules.copies + [0] * rules.jokers
        while True:
            drawn = chance.sample(numbers, rules.players)
            if 0 not in drawn and drawn.count(max(drawn)) == 1:
                return drawn.index(max(drawn))

    def replay(self, rules: RummikubRules, transcript: dict[str, Any]) -> Iterator[Frame]:
        return replay(rules, transcript)

    def add_payoffs(self, rules: RummikubRules, games: "pd.DataFrame") -> "pd.DataFrame":
        return games.assign(payoff=games["score"].astype(float))

    def count_openings(
        self, rules: RummikubRules, question: OddsQuestion, seed: int, run: SampleRunner
    ) -> OpeningCounts:
        return count_openings(rules, question, seed, run)

    def analyse(self, rules: RummikubRules, position: Mapping[str, Any], in_match: bool) -> Analysis:
        return analyse(rules, position)
