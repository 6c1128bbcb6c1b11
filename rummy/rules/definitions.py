"""Every rule key, with its default, its values and its meaning. Files, schema, widgets and docs derive from here."""

from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, ClassVar

from rummy.core.errors import RummyError
from rummy.core.settings import Choice, Count, Setting, Switch

# With these bounds the worst score of a round is below 2**55, so a match of 100 rounds fits in 64 bits.
_POINTS, _MULTIPLIER = Count(0, 100), Count(1, 50)


def _rule(default: Any, kind: Count | Choice | Switch, meaning: str) -> Any:
    return field(default=default, metadata={"setting": Setting(default, kind, meaning)})


def _flag(default: bool, meaning: str) -> Any:
    return _rule(default, Switch(), meaning)


def _choice(options: str, meaning: str) -> Any:
    """The first option is the default."""
    return _rule(options.split()[0], Choice(tuple(options.split())), meaning)


@dataclass(frozen=True, kw_only=True)
class Rules:
    """What both games' rule sets share. ``name`` is only a label."""

    game: ClassVar[str]
    name: str = field(default="", compare=False)
    players: int
    jokers: int

    def __post_init__(self) -> None:
        for key, setting in self.settings().items():
            object.__setattr__(self, key, setting.kind.read(key, getattr(self, key)))
        object.__setattr__(self, "name", self.name or self.game)

    @classmethod
    @cache
    def settings(cls) -> dict[str, Setting]:
        return {each.name: each.metadata["setting"] for each in fields(cls) if each.metadata}

    def to_dict(self) -> dict[str, Any]:
        """``game`` and every rule key."""
        return {"game": self.game, **{key: getattr(self, key) for key in self.settings()}}

    @property
    def unit(self) -> str:
        """What payoffs are counted in."""
        return {"win": "wins", "places": "stakes"}.get(self.to_dict()["stakes"], "points")

    @property
    def _plays_for_points(self) -> bool:
        """Whether the stakes are the game's own: a match is then won on the total of the scores."""
        return bool(self.to_dict()["stakes"] == self.settings()["stakes"].default)

    def allows(self, **changes: Any) -> bool:
        """Whether these rules can be played with such changes: six players may not fit a large hand, say."""
        try:
            replace(self, **changes)
        except RummyError:
            return False
        return True

    def _check_deal(self, key: str, pieces: int, spare: int, pile: str) -> None:
        size = getattr(self, key)
        if self.players * size + spare > pieces:
            raise RummyError(
                f"players={self.players} with {key}={size} leaves no {pile} from a set of {pieces}. "
                f"Use at most players={(pieces - spare) // size} or {key}={(pieces - spare) // self.players}."
            )


@dataclass(frozen=True, kw_only=True)
class HulaRules(Rules):
    """The rules of one Hula table. Make one with ``rummy.load_rules``."""

    game: ClassVar[str] = "hula"
    players: int = _rule(4, Count(2, 6), "Seats at the table.")
    hand_size: int = _rule(7, Count(5, 10), "Cards dealt to each player.")
    jokers: int = _rule(0, Count(0, 2), "Jokers added to the 52 cards. A joker stands for any card but a 7.")
    ace: str = _choice("round_the_corner high_or_low low", "Runs with an ace: K-A-2 too; A-2-3 and Q-K-A; only A-2-3.")
    lone_seven: bool = _flag(True, "A single 7 is a meld.")
    lone_seven_grows: str = _choice("run run_or_set", "A lone 7 takes only its suit's 6 or 8, or another 7 too.")
    thank_you: str = _choice("next_player anyone never", "Who may take the top discard.")
    thank_you_layoff: bool = _flag(True, "A discard may be taken for a lay-off, not only for a new meld.")
    thank_you_lone_seven: bool = _flag(True, "A discard may be taken to stand as a lone 7.")
    thank_you_upcard: bool = _flag(True, "The first upcard may be taken.")
    stop_below: int = _rule(10, Count(0, 1000), "A player may call stop with a sum below this. 0 switches stop off.")
    stop_needs_registration: bool = _flag(False, "Only a registered player may call stop.")
    stop_tie_wins: bool = _flag(False, "A caller who ties for the lowest sum wins alone.")
    four_sevens: bool = _flag(True, "Four 7s in hand win at once.")
    special_turn: str = _choice("second any never", "The own turn on which a low or high hand wins, if unregistered.")
    low_hand: int = _rule(15, Count(0, 1000), "A sum of at most this is a low hand.")
    high_hand: int = _rule(83, Count(0, 1000), "A sum of at least this is a high hand.")
    reshuffles: int = _rule(0, Count(0, 5), "How often the discards become a new stock.")
    seven_points: int = _rule(7, _POINTS, "What a 7 adds to a hand's sum.")
    joker_points: int = _rule(0, _POINTS, "What a joker adds to a hand's sum.")
    court_points: str = _choice("rank ten", "What J, Q and K add to every sum: 11, 12 and 13, or 10 each.")
    seven_multiplier: int = _rule(2, _MULTIPLIER, "Penalty factor for 7s left in hand. 1 switches it off.")
    joker_multiplier: int = _rule(3, _MULTIPLIER, "Penalty factor for jokers left in hand. 1 switches it off.")
    unregistered_multiplier: int = _rule(2, _MULTIPLIER, "Penalty factor for never having melded.")
    hula_multiplier: int = _rule(2, _MULTIPLIER, "Penalty factor when an opponent makes a hula.")
    penalty_growth: str = _choice("linear exponential", "For n 7s or jokers: the factor times n, or to the power n.")
    penalty_stacking: str = _choice("multiply largest", "The 7, joker and unregistered factors: all, or the largest.")
    failed_stop_others: str = _choice("zero hand", "What the others score after a failed stop.")
    failed_stop_caller: str = _choice("all_hands own_hand", "What a failed caller scores: all sums, or their own hand.")
    failed_stop_multiplier: int = _rule(1, _MULTIPLIER, "Penalty factor for a failed call of stop.")
    special_multiplier: int = _rule(1, _MULTIPLIER, "Penalty factor when an opponent wins by a special.")
    stakes: str = _choice(
        "table win scores differences places",
        "Play on points, to win, or for losers to pay their score, the difference, or by place.",
    )
    thrower_pays: bool = _flag(False, "Whoever throws the card that the winner takes to go out pays for all.")

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_deal("hand_size", 52 + self.jokers, 2, "stock")
        if self.thrower_pays and self.stakes in ("table", "win"):
            raise RummyError(
                f"thrower_pays needs something to pay, and stakes={self.stakes} has nothing. "
                "Set stakes to scores, differences or places, or thrower_pays to false."
            )


@dataclass(frozen=True, kw_only=True)
class RummikubRules(Rules):
    """The rules of one Rummikub table. Make one with ``rummy.load_rules``."""

    game: ClassVar[str] = "rummikub"
    players: int = _rule(4, Count(2, 6), "Seats at the table.")
    rack_size: int = _rule(14, Count(7, 20), "Tiles dealt to each player.")
    copies: int = _rule(2, Count(1, 3), "Copies of each numbered tile.")
    jokers: int = _rule(2, Count(0, 4), "Jokers in the box.")
    opening_points: int = _rule(30, Count(0, 100), "The least that an opening must be worth.")
    joker_may_open: bool = _flag(True, "Jokers may be part of an opening.")
    play_after_opening: bool = _flag(False, "The opening turn may go on as a normal play.")
    table_joker: str = _choice("free locked", "A table set with a joker may be rearranged, or only added to.")
    joker_penalty: int = _rule(50, Count(0, 10_000), "What a joker adds to a rack's sum.")
    unopened_penalty: int = _rule(0, Count(0, 10_000), "Above 0, this replaces the sum of a player who never opened.")
    turn_seconds: int = _rule(60, Count(1, 86_400), "The clock for one turn. Only the fallible bot runs out of it.")
    penalty_tiles: int = _rule(3, Count(0, 160), "Tiles drawn for running out of time.")
    blocked_scoring: str = _choice("plain difference", "When blocked, losers pay their sum, or that less the winner's.")
    stakes: str = _choice("scores win", "Play for the scores, or only to win.")

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_deal("rack_size", 52 * self.copies + self.jokers, 1, "pool")


RULE_CLASSES: dict[str, type[Rules]] = {"hula": HulaRules, "rummikub": RummikubRules}


def as_numbers(rules: Rules) -> tuple[int, ...]:
    """The rules as the engine holds them: a choice becomes its place among the options."""
    return tuple(
        setting.kind.options.index(getattr(rules, key)) if isinstance(setting.kind, Choice) else getattr(rules, key)
        for key, setting in rules.settings().items()
    )


def codes(kind: type[Rules], key: str, options: str) -> list[int]:
    """The numbers that ``as_numbers`` gives to these options."""
    choice = kind.settings()[key].kind
    assert isinstance(choice, Choice)
    return [choice.options.index(option) for option in options.split()]
