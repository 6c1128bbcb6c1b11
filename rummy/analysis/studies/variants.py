"""Rule sets near a given one."""

from collections.abc import Iterable, Iterator
from typing import Any

from rummy.core.errors import RummyError
from rummy.core.values import Choice, Switch, written
from rummy.rules.loading import load_rules

THESE_RULES = "these rules"


def changed(rules: Any, **values: Any) -> Any:
    """None if that leaves no stock."""
    try:
        return load_rules(rules, **values)
    except RummyError:
        return None


def each(rules: Any, key: str, values: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    """(value, rules) for the values that can be played."""
    return ((value, other) for value in values if (other := changed(rules, **{key: value})))


def alternatives(rules: Any, **keys: Iterable[Any] | None) -> dict[str, Any]:
    """These rules, then one change at a time, by ``key=value``. None stands for all values of a choice or a switch."""
    found = {THESE_RULES: rules}
    for key, values in keys.items():
        kind = rules.settings()[key].kind
        options = kind.options if isinstance(kind, Choice) else (True, False) if isinstance(kind, Switch) else ()
        found |= {
            f"{key}={written(value)}": other for value, other in each(rules, key, values or options) if other != rules
        }
    return found


def other_readings(rules: Any) -> dict[str, Any]:
    """The Hula rules that the guide leaves unclear, read another way."""
    choices = dict.fromkeys(["penalty_stacking", "penalty_growth", "stop_tie_wins", "failed_stop_others"])
    return alternatives(
        rules,
        hula_multiplier=(1, 2, 4),
        joker_points=(0, 15) if rules.jokers else (rules.joker_points,),
        **choices,
        special_turn=("second", "any"),
        reshuffles=(0, 1),
    )


def with_jokers(rules: Any) -> Any:
    return rules if rules.jokers else load_rules(rules, jokers=2)
