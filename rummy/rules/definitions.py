"""The definition of every rule key: its default, values, meaning, group, Korean term and usual values.

To add a rule, add a field at the end of its game's class and run ``python run.py generate``, which rewrites the default
presets, the JSON Schema and the manual's tables. The command line and the widgets read the definitions directly.
"""

from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, ClassVar

from rummy.core.errors import RummyError
from rummy.core.settings import Choice, Count, Setting, Switch

# With these bounds the worst score of a round is below 2**55, so a match of 100 rounds fits in 64 bits.
_POINTS, _MULTIPLIER = Count(0, 100), Count(1, 50)
_STAKES_ALIASES = "payout payoff payment bet money wager settlement 정산 내기"

# The headings under which keys are listed.
_DEAL = "The deal (패 돌리기)"
_MELDS = "Melds (등록)"
_THANK_YOU = "Taking a discard (땡큐)"
_STOP = "Stop (스톱)"
_SPECIALS = "Special hands (족보)"
_PENALTIES = "Points and penalties (벌점)"
_STAKES = "Stakes (정산)"
_BOX = "The box (타일)"
_OPENING = "Opening (등록)"
_TURN = "A turn (차례)"
_SCORING = "Scoring (점수)"
_MATCH = "A match (여러 판)"

MATCH_KEYS = ("match_rounds", "match_limit", "starter", "match_tie")  # they change no single round


@dataclass(frozen=True)
class RuleDefinition(Setting):
    """One rule key: its default, kind and meaning, and what players call it."""

    group: str
    korean: str  # several terms have commas between them
    aliases: tuple[str, ...]  # other words that a player might type, for which an error message suggests this key
    common: tuple[int, ...] = ()  # the numbers that real tables use, besides the default
    reading: bool = False  # whether the default is only our reading of an unclear rule

    @property
    def usual_values(self) -> tuple[Any, ...]:
        """The values worth trying: every option, or the default and the ``common`` numbers, or its half and double."""
        if isinstance(self.kind, Count):
            others = self.common or (self.default // 2, self.default * 2 or 1)
            return tuple(sorted({self.default, *(min(max(each, self.kind.low), self.kind.high) for each in others)}))
        return self.kind.options if isinstance(self.kind, Choice) else (True, False)


class RuleConflictError(RummyError):
    """Values that are valid alone cannot be played together. ``keys`` names the rules involved."""

    def __init__(self, message: str, keys: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.keys = keys


def _rule(
    default: Any,
    kind: Count | Choice | Switch,
    meaning: str,
    group: str,
    korean: str,
    aliases: str = "",
    common: tuple[int, ...] = (),
    reading: bool = False,
) -> Any:
    """Return the dataclass field of a rule. ``aliases`` has spaces between its words."""
    definition = RuleDefinition(default, kind, meaning, group, korean, tuple(aliases.split()), common, reading)
    return field(default=default, metadata={"setting": definition})


def _flag(default: bool, meaning: str, group: str, korean: str, aliases: str = "", reading: bool = False) -> Any:
    """Return the field of a rule that is true or false."""
    return _rule(default, Switch(), meaning, group, korean, aliases, reading=reading)


def _choice(options: str, meaning: str, group: str, korean: str, aliases: str = "", reading: bool = False) -> Any:
    """Return the field of a rule that takes one of the space-separated ``options``. The first is the default."""
    choice = Choice(tuple(options.split()))
    return _rule(choice.options[0], choice, meaning, group, korean, aliases, reading=reading)


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The base class of each game's rule set. ``name`` is only a label, and takes no part in comparisons."""

    game: ClassVar[str]
    name: str = field(default="", compare=False)
    players: int
    jokers: int
    match_rounds: int = _rule(
        4, Count(1, 100), "The most rounds in a match.", _MATCH, "판 수", aliases="rounds", common=(1,)
    )
    match_limit: int = _rule(
        0,
        Count(0, 10**9),
        "Above 0, a match also ends once anyone's total of scores is this or more.",
        _MATCH,
        "종료 점수",
        aliases="target_score play_to",
        common=(150,),
    )
    starter: str = _choice(
        "winner next loser",
        "Who starts the next round: the winner, the next player, or whoever came last.",
        _MATCH,
        "선",
        aliases="dealer first_player",
        reading=True,
    )
    match_tie: str = _choice(
        "shared points",
        "A tied match is shared, or goes to the best total of scores.",
        _MATCH,
        "동점 처리",
        aliases="tie_break",
    )

    def __post_init__(self) -> None:
        for key, setting in self.settings().items():
            object.__setattr__(self, key, setting.kind.read(key, getattr(self, key)))
        object.__setattr__(self, "name", self.name or self.game)

    @classmethod
    @cache
    def settings(cls) -> dict[str, RuleDefinition]:
        """Return the definition of each rule key, in the order of the fields, with those of a match last."""
        in_order = sorted(fields(cls), key=lambda each: each.name in MATCH_KEYS)
        return {each.name: each.metadata["setting"] for each in in_order if each.metadata}

    def to_dict(self) -> dict[str, Any]:
        """Return ``game`` and every rule key with its value. ``load_rules`` accepts the result."""
        return {"game": self.game, **{key: getattr(self, key) for key in self.settings()}}

    @property
    def unit(self) -> str:
        """The unit of payoffs under these stakes: "points", "wins" or "stakes"."""
        return {"win": "wins", "places": "stakes"}.get(self.to_dict()["stakes"], "points")

    def allows(self, **changes: Any) -> bool:
        """Return whether these rules are still valid with the changes. Six players may not fit a large hand, say."""
        try:
            replace(self, **changes)
        except RummyError:
            return False
        return True

    def _check_deal(self, key: str, pieces: int, spare: int, pile: str, *other_keys: str) -> None:
        """Refuse a deal of ``key`` pieces to each player that leaves fewer than ``spare`` of the ``pieces``."""
        size = getattr(self, key)
        if self.players * size + spare > pieces:
            raise RuleConflictError(
                f"players={self.players} with {key}={size} leaves no {pile} from a set of {pieces}. "
                f"Use at most players={(pieces - spare) // size} or {key}={(pieces - spare) // self.players}.",
                keys=("players", key, *other_keys),
            )


@dataclass(frozen=True, kw_only=True)
class HulaRules(Rules):
    """The rules of one Hula table. Make one with ``rummy.load_rules``."""

    game: ClassVar[str] = "hula"
    players: int = _rule(4, Count(2, 6), "Seats at the table.", _DEAL, "인원", aliases="seats", common=(2, 3, 5, 6))
    jokers: int = _rule(
        0,
        Count(0, 2),
        "Jokers added to the 52 cards. A joker stands for any card but a 7.",
        _DEAL,
        "조커",
        common=(1, 2),
    )
    hand_size: int = _rule(
        7, Count(5, 10), "Cards dealt to each player.", _DEAL, "손패 장수", aliases="cards", common=(6, 8)
    )
    ace: str = _choice(
        "round_the_corner high_or_low low",
        "Which runs may hold an ace: A-2-3, Q-K-A and K-A-2; the first two; or only A-2-3.",
        _MELDS,
        "에이스",
    )
    lone_seven: bool = _flag(True, "A single 7 is a meld.", _MELDS, "7 단독 등록")
    lone_seven_grows: str = _choice(
        "run run_or_set",
        "What may be laid off on a lone 7: only the 6 or 8 of its suit, or also another 7.",
        _MELDS,
        "7에 붙이기",
    )
    thank_you: str = _choice("next_player anyone never", "Who may take the top discard.", _THANK_YOU, "땡큐")
    thank_you_layoff: bool = _flag(
        True, "A discard may be taken for a lay-off, not only for a new meld.", _THANK_YOU, "붙이기 땡큐"
    )
    thank_you_lone_seven: bool = _flag(True, "A discard may be taken to stand as a lone 7.", _THANK_YOU, "7 땡큐")
    thank_you_upcard: bool = _flag(True, "The first upcard may be taken.", _THANK_YOU, "첫 장 땡큐")
    stop_below: int = _rule(
        10,
        Count(0, 1000),
        "A player may call stop with a sum below this. 0 switches stop off.",
        _STOP,
        "스톱",
        aliases="knock knocks",
        common=(0, 6, 11),
    )
    stop_needs_registration: bool = _flag(False, "Only a registered player may call stop.", _STOP, "등록 후 스톱")
    stop_tie_wins: bool = _flag(
        False, "A caller who ties for the lowest sum wins alone.", _STOP, "스톱 동점", reading=True
    )
    four_sevens: bool = _flag(True, "Four 7s in hand win at once.", _SPECIALS, "7 포카드")
    special_turn: str = _choice(
        "second any never",
        "On which of their own turns an unregistered player may win with a low or high hand.",
        _SPECIALS,
        "족보 선언",
        reading=True,
    )
    low_hand: int = _rule(
        15, Count(0, 1000), "A sum of at most this is a low hand.", _SPECIALS, "로우", aliases="소빵", common=(10,)
    )
    high_hand: int = _rule(
        83, Count(0, 1000), "A sum of at least this is a high hand.", _SPECIALS, "하이", aliases="대빵", common=(80,)
    )
    reshuffles: int = _rule(
        0,
        Count(0, 5),
        "How many times in a round the discards may become a new stock.",
        _DEAL,
        "다시 섞기",
        common=(1, 5),
        reading=True,
    )
    seven_points: int = _rule(7, _POINTS, "What a 7 adds to a hand's sum.", _PENALTIES, "7 점수", common=(14, 20))
    joker_points: int = _rule(
        0, _POINTS, "What a joker adds to a hand's sum.", _PENALTIES, "조커 점수", common=(15,), reading=True
    )
    court_points: str = _choice(
        "rank ten",
        "What J, Q and K add to every sum: 11, 12 and 13, or 10 each.",
        _PENALTIES,
        "그림 카드 점수",
        aliases="face_cards picture_cards",
    )
    seven_multiplier: int = _rule(
        2, _MULTIPLIER, "Penalty factor for 7s left in hand. 1 switches it off.", _PENALTIES, "세븐박", common=(1, 3)
    )
    joker_multiplier: int = _rule(
        3, _MULTIPLIER, "Penalty factor for jokers left in hand. 1 switches it off.", _PENALTIES, "조커박", common=(1,)
    )
    unregistered_multiplier: int = _rule(
        2, _MULTIPLIER, "Penalty factor for never having melded.", _PENALTIES, "미등록박", common=(1,)
    )
    hula_multiplier: int = _rule(
        2,
        _MULTIPLIER,
        "Penalty factor when an opponent makes a hula.",
        _PENALTIES,
        "훌라 배수",
        common=(1, 4),
        reading=True,
    )
    penalty_growth: str = _choice(
        "linear exponential",
        "The factor for n 7s or n jokers: the multiplier times n, or to the power n.",
        _PENALTIES,
        "배수 증가",
    )
    penalty_stacking: str = _choice(
        "multiply largest",
        "Whether the 7, joker and unregistered factors all apply, or only the largest.",
        _PENALTIES,
        "배수 중복",
        reading=True,
    )
    failed_stop_others: str = _choice(
        "zero hand", "What the others score after a failed stop.", _STOP, "스톱 실패 시 상대 벌점"
    )
    failed_stop_caller: str = _choice(
        "all_hands own_hand",
        "What the caller of a failed stop scores: all hands' sums, or their own hand.",
        _STOP,
        "스톱 실패 벌점",
        reading=True,
    )
    failed_stop_multiplier: int = _rule(
        1, _MULTIPLIER, "Penalty factor for a failed call of stop.", _STOP, "스톱박", common=(2,)
    )
    special_multiplier: int = _rule(
        1, _MULTIPLIER, "Penalty factor when an opponent wins by a special.", _SPECIALS, "족보 배수", common=(4,)
    )
    stakes: str = _choice(
        "table win scores differences places",
        "Play on points, to win, or for losers to pay their score, the difference, or by place.",
        _STAKES,
        "판돈",
        aliases=_STAKES_ALIASES,
    )
    thrower_pays: bool = _flag(
        False,
        "Whoever throws the card that the winner takes to go out pays for all.",
        _STAKES,
        "땡큐박, 독박",
        aliases="discarder_pays feeder_pays",
    )
    score_cap: int = _rule(
        0,
        Count(0, 1_000_000),
        "The most that anyone scores in a round, after every factor. 0 is no cap.",
        _PENALTIES,
        "벌점 상한",
        aliases="max_score score_limit cap",
        common=(50, 100),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_deal("hand_size", 52 + self.jokers, 2, "stock")
        if self.thrower_pays and self.stakes in ("table", "win"):
            raise RuleConflictError(
                f"thrower_pays needs something to pay, and stakes={self.stakes} has nothing. "
                "Set stakes to scores, differences or places, or thrower_pays to false.",
                keys=("thrower_pays", "stakes"),
            )


@dataclass(frozen=True, kw_only=True)
class RummikubRules(Rules):
    """The rules of one Rummikub table. Make one with ``rummy.load_rules``."""

    game: ClassVar[str] = "rummikub"
    players: int = _rule(4, Count(2, 6), "Seats at the table.", _BOX, "인원", aliases="seats", common=(2, 3, 5, 6))
    jokers: int = _rule(2, Count(0, 4), "Jokers in the box.", _BOX, "조커", common=(0, 4))
    rack_size: int = _rule(14, Count(7, 20), "Tiles dealt to each player.", _BOX, "받는 타일 수", common=(13, 15))
    copies: int = _rule(2, Count(1, 3), "Copies of each numbered tile.", _BOX, "타일 벌 수", common=(3,))
    opening_points: int = _rule(
        30,
        Count(0, 100),
        "The least that an opening must be worth.",
        _OPENING,
        "등록 점수",
        aliases="initial_meld",
        common=(25, 31, 50),
    )
    joker_may_open: bool = _flag(True, "Jokers may be part of an opening.", _OPENING, "조커 등록")
    play_after_opening: bool = _flag(False, "The opening turn may go on as a normal play.", _OPENING, "등록 후 조합")
    table_joker: str = _choice(
        "free locked",
        "A table set with a joker may be rearranged, or only added to.",
        _TURN,
        "조커 고정",
        aliases="locked_joker joker_lock",
        reading=True,
    )
    joker_penalty: int = _rule(
        50, Count(0, 10_000), "What a joker adds to a rack's sum.", _SCORING, "조커 벌점", common=(30, 100)
    )
    unopened_penalty: int = _rule(
        0,
        Count(0, 10_000),
        "Above 0, this replaces the sum of a player who never opened.",
        _SCORING,
        "미등록 벌점",
        common=(100, 200),
    )
    turn_seconds: int = _rule(
        60,
        Count(1, 86_400),
        "The clock for one turn. Only the fallible bot runs out of it.",
        _TURN,
        "제한 시간",
        aliases="clock timer time_limit",
        common=(40,),
    )
    penalty_tiles: int = _rule(
        3, Count(0, 160), "Tiles drawn for running out of time.", _TURN, "벌칙 타일", common=(1,)
    )
    blocked_scoring: str = _choice(
        "plain difference",
        "What a loser pays in a blocked game: their sum, or their sum minus the winner's.",
        _SCORING,
        "막힌 판 점수",
    )
    stakes: str = _choice(
        "scores win", "Play for the scores, or only to win.", _SCORING, "판돈", aliases=_STAKES_ALIASES
    )
    one_after_thirteen: bool = _flag(
        False, "A run may end 12, 13, 1. That 1 is worth 1.", _TURN, "13 다음 1", aliases="wrap_around wrap"
    )
    empty_pool: str = _choice(
        "play_on last_turn",
        "Once the pool is empty: play on until all pass, or one more turn each.",
        _TURN,
        "타일 소진",
        reading=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_deal("rack_size", 52 * self.copies + self.jokers, 1, "pool", "copies")


RULE_CLASSES: dict[str, type[Rules]] = {"hula": HulaRules, "rummikub": RummikubRules}


def plays_for_points(rules: Rules) -> bool:
    """Return whether the stakes are the game's own, so that a match is won on the total of the scores."""
    return bool(rules.to_dict()["stakes"] == rules.settings()["stakes"].default)


def round_rules(rules: Rules) -> dict[str, Any]:
    """Return ``game`` and the keys that affect a single round, with their values."""
    return {key: value for key, value in rules.to_dict().items() if key not in MATCH_KEYS}


def as_numbers(rules: Rules) -> tuple[int, ...]:
    """Return the rules as integers for the engine, in field order. A choice becomes the index of its option."""
    return tuple(
        setting.kind.options.index(getattr(rules, key)) if isinstance(setting.kind, Choice) else getattr(rules, key)
        for key, setting in rules.settings().items()
    )


def codes(kind: type[Rules], key: str, options: str) -> list[int]:
    """Return the integers that ``as_numbers`` gives to these space-separated options of a key."""
    choice = kind.settings()[key].kind
    assert isinstance(choice, Choice)
    return [choice.options.index(option) for option in options.split()]
