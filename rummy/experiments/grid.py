"""A grid of rules, bots and parameters, as ``sweep`` and ``optimise`` take it, and the line-ups of its points."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rummy.core.errors import RummyError, quoted
from rummy.core.settings import word
from rummy.experiments.measures import Reading
from rummy.experiments.metadata import Setup
from rummy.experiments.trials import Trial
from rummy.game.player import Player, with_distinct_labels
from rummy.game.strategy import Strategy, arguments_of, attributes_of, has_own_attribute, settings_of
from rummy.rules.definitions import Rules
from rummy.rules.glossary import help_with
from rummy.rules.loading import describe, load_rules
from rummy.simulation.lineup import BotLike, BotsLike, Lineup, read_bot


class Point(NamedTuple):
    """One combination of a grid's values, seated. With ``one_seat``, only the first player's rows are measured."""

    labels: dict[str, Any]
    lineup: Lineup
    baseline: Lineup | None
    one_seat: bool

    @property
    def setup(self) -> Setup:
        bot, *others = self.lineup.labels
        baseline = self.baseline.labels[0] if self.baseline else None
        return Setup(self.lineup.rules, bot, others if self.one_seat else [], baseline)


def _label(value: Any, rules: Rules) -> Any:
    if isinstance(value, Rules):
        return describe(value)
    if isinstance(value, Mapping):
        return ", ".join(f"{name}={each}" for name, each in value.items()) or describe(rules)
    if isinstance(value, list | tuple):
        return ", ".join(_label(each, rules) for each in value)
    return value.label if isinstance(value, Player) else str(value)


def _labelled(values: list[Any], rules: Rules) -> list[tuple[Any, Any]]:
    """Return (label, value) pairs. No two different strategies get one label, even in the lists of a mixed field."""
    groups = [list(value) if isinstance(value, list | tuple) else [value] for value in values]
    objects = [
        (group, place)
        for group in groups
        for place, each in enumerate(group)
        if isinstance(each, Strategy | Player | type)
    ]
    apart = with_distinct_labels([read_bot(rules.game, group[place]) for group, place in objects])
    for (group, place), strategy in zip(objects, apart, strict=True):
        group[place] = strategy
    return [(_label(group, rules), value) for group, value in zip(groups, values, strict=True)]


def _refuse_ambiguous(keys: Iterable[str], rules: Rules, player: Player) -> None:
    for key in keys:
        if key in rules.settings() and key in (*attributes_of(player.strategy), *arguments_of(player.strategy)):
            name = type(player.strategy).__name__
            raise RummyError(
                f"{key} is both a rule and a parameter of {name}. To vary the rule, give the grid "
                f"{{'rules': [{{'{key}': ...}}, ...]}}. To vary the strategy, give "
                f"{{'bot': [{name}({key}=...), ...]}}, or rename its parameter."
            )


class Grid:
    """``axes`` has each key's (label, value) pairs. A key is a rule, a parameter of the bot, or one of the roles."""

    def __init__(
        self, rules: Rules, grid: Mapping[str, Any], bot: BotLike, field: BotsLike | None, baseline: BotLike | None
    ) -> None:
        if not isinstance(grid, Mapping):
            raise RummyError(f"The grid is a dict of lists, like {{'players': [3, 4]}}, not {quoted(grid)}.")
        self.rules, self.player = rules, read_bot(rules.game, bot)
        self._given: dict[str, Any] = {"rules": rules, "bot": self.player, "field": field, "baseline": baseline}
        self.roles = [key for key in self._given if not has_own_attribute(self.player.strategy, key)]
        self.axes = {self._spelt(key): self._axis(self._spelt(key), values) for key, values in grid.items()}

    def _spelt(self, key: Any) -> str:
        """Return a key in its standard spelling. A user's own parameter keeps its capitals."""
        return key if isinstance(key, str) and has_own_attribute(self.player.strategy, key) else word(key)

    def _axis(self, key: str, values: Any) -> list[tuple[Any, Any]]:
        if key in self.roles and isinstance(values, Mapping):
            return list(values.items())
        listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
        return _labelled(listed, self.rules) if key in self.roles else [(value, value) for value in listed]

    def point(self, chosen: Mapping[str, tuple[Any, Any]], seed: int) -> Point:
        """Seat the players for one (label, value) pair of each key. An illegal combination raises ``RummyError``."""
        values = {key: value for key, (_, value) in chosen.items()}
        roles = self._given | {key: values.pop(key) for key in self.roles if key in values}
        if isinstance(roles["rules"], Mapping) and not {"game", "extends"} & roles["rules"].keys():
            roles["rules"] = load_rules(self.rules, **roles["rules"])
        rules = load_rules(roles["rules"])
        player = read_bot(rules.game, roles["bot"])
        _refuse_ambiguous(values, rules, player)
        rules = load_rules(rules, **{key: values.pop(key) for key in list(values) if key in rules.settings()})
        for key in values:
            if key not in settings_of(player.strategy) and not has_own_attribute(player.strategy, key):
                known = [
                    *rules.settings(),
                    *settings_of(player.strategy),
                    *attributes_of(player.strategy),
                    *arguments_of(player.strategy),
                    *self._given,
                ]
                raise RummyError(
                    f"{quoted(key)} is neither a rule nor a parameter of {player.label}. {help_with(key, known)}"
                )
        player, labels = player.with_parameters(values), {key: label for key, (label, _) in chosen.items()}
        field = roles["baseline"] if roles["field"] is None else roles["field"]
        if field is None:
            return Point(labels, Lineup.of(rules, player, seed), None, False)
        baseline = None if roles["baseline"] is None else Lineup.among(rules, roles["baseline"], field, seed)
        return Point(labels, Lineup.among(rules, player, field, seed), baseline, True)


def trials_of(
    points: Sequence[Point], measures: dict[Any, Reading], by: dict[Any, Reading], matches: bool
) -> Iterator[tuple[Trial, list[int]]]:
    """Yield each trial with the places of its points. Points that have the same baseline share a trial."""
    families: dict[Any, list[int]] = {}
    for place, point in enumerate(points):
        key = (point.baseline.rules, *point.baseline.labels, *point.baseline.identities) if point.baseline else place
        families.setdefault(key, []).append(place)
    for places in families.values():
        first = points[places[0]]
        lineups = [*filter(None, [first.baseline]), *(points[place].lineup for place in places)]
        yield Trial(lineups, measures, by, first.one_seat, bool(first.baseline), matches), places
