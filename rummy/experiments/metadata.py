"""What a table of estimates records in ``attrs`` about how it was made, so that it can label itself."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rummy.rules.definitions import Rules


class Setup(NamedTuple):
    """One point of a sweep's grid. Without a ``field``, the ``bot`` filled the table."""

    keys: dict[str, Any]
    rules: Rules
    bot: str
    field: list[str]
    baseline: str | None


def metadata_of(rules: Rules, setups: Sequence[Setup], games: int, seed: int) -> dict[str, Any]:
    """Return the ``attrs`` of a sweep that started from these rules."""
    return {}
