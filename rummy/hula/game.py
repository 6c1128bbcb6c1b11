"""Hula's side of the ``Game`` interface. A new bot is listed here."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from rummy.core.settings import Choice, Count, several
from rummy.game.analysis import Analysis
from rummy.game.interface import Face, Frame, Game, Headline, OddsQuestion, OpeningCounts, SampleRunner
from rummy.hula import migration, odds
from rummy.hula.bots.policies import HOARDS
from rummy.hula.bots.strategies import Beginner, Charted, Counter, Expert, Hoarder, Random, Steady
from rummy.hula.bots.table import Table
from rummy.hula.engine.actions import full_deck
from rummy.hula.engine.columns import COLUMNS
from rummy.hula.engine.state import ENDINGS
from rummy.hula.master.analysis import analyse
from rummy.hula.master.strategy import Master
from rummy.hula.rounds.replay import replay
from rummy.hula.text.notation import CARDS, NOTATION, SUIT_SIGNS, pick, read_places, with_suits, write_hand
from rummy.rules.definitions import HulaRules

if TYPE_CHECKING:
    import pandas as pd

BOTS = {bot.name: bot for bot in (Random, Beginner, Steady, Hoarder, Charted, Counter, Expert, Master)}
_HOARDING = [f"hold={hold}, give_up={turns}" for hold in HOARDS for turns in (1, 2, 4)]
_STOPPING = ["stop=judged", "stop=never", *(f"stop=always, stop_at={most}" for most in (3, 6, 1000))]
_CHALLENGERS = {
    "bot": [
        *("master", "master(hold=never)", "beginner", "charted"),
        *(f"{bot}({way})" for bot in ("steady", "counter") for way in _STOPPING),
        *(f"{bot}({way})" for bot in ("master", "hoarder") for way in _HOARDING),
    ]
}


class Hula(Game):
    name, title, translated = "hula", "Hula", True
    bots, table = BOTS, Table

    endings, columns = ENDINGS, COLUMNS
    dealt_columns = ("sevens_dealt", "jokers_dealt", "strays_dealt")
    low_score_wins = True
    headline = Headline(share=1, measures={}, holder="hoarder(give_up={turns})", holder_share=1 / 4, holding="hoarding")

    challenger = "master"
    challenger_space = _CHALLENGERS
    simple_bots = ("beginner", "steady", "counter")
    trainable = True

    notation, pieces = NOTATION, CARDS
    piece_background = "white"
    stock_name, has_discards = "Stock", True

    odds_option = "melds"
    position_arguments = ("hand", "table", "discards", "opponents", "turn", "stock", "drawn")
    advises_on_matches = True
    advice_samples = 4000
    example_hand = "AS 7H 10D"

    def face(self, piece: str) -> Face:
        rank, suit = piece[:-1], piece[-1]
        return Face(rank, SUIT_SIGNS[suit], *(("#c8102e", "31") if suit in "HD" else ("#1a1a1a", "39")))

    def with_signs(self, sentence: str) -> str:
        return with_suits(sentence)

    def replay(self, rules: HulaRules, transcript: dict[str, Any]) -> Iterator[Frame]:
        return replay(rules, transcript)

    def add_payoffs(self, rules: HulaRules, games: "pd.DataFrame") -> "pd.DataFrame":
        endings = games["ending"].cat.set_categories(ENDINGS).cat.codes
        found = migration.recover(rules, {**games, "ending": endings, "opened_turn": games["opened_turn"].fillna(0)})
        games = games.assign(place=found["place"], payoff=found["payoff"])
        return games.astype({"place": "Int32" if games["place"].hasnans else "int32"})

    def count_openings(self, rules: HulaRules, question: OddsQuestion, seed: int, run: SampleRunner) -> OpeningCounts:
        named = odds.KINDS if question.option is None else several(question.option)
        kinds, deck = tuple(Choice(odds.KINDS).read("melds", kind) for kind in named), 52 + rules.jokers
        if question.hand is None:
            size = Count(0, deck).read("cards", rules.hand_size if question.cards is None else question.cards)
            return OpeningCounts([odds.count_openings(rules, size, kinds)], size, exact=True, hand=[])
        where = f"left: each card can be named only once, and the rules have jokers: {rules.jokers}"
        hand = pick(read_places(question.hand), full_deck(rules), where)
        held = hand.bit_count()
        sizes = range(held, held + question.draws_for(held, deck - held) + 1)
        counts = [odds.count_openings(rules, size, kinds, hand) for size in sizes]
        return OpeningCounts(counts, sizes[-1], exact=True, hand=[*write_hand(hand)])

    def analyse(self, rules: HulaRules, position: Mapping[str, Any], in_match: bool) -> Analysis:
        return analyse(rules, position, in_match)
