"""What a table of estimates records in ``attrs`` about how it was made, so that it can label itself."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from rummy.core.errors import RummyError, quoted
from rummy.experiments.measures import OPENING
from rummy.plots.labels import KEY, metadata
from rummy.rules.definitions import Rules
from rummy.stats.estimate import FIELDS, mark_rows, shaky_numbers

_LISTS = ("bots", "field", "baseline", "shares", "renamed", "absolute")


class Setup(NamedTuple):
    """One point of a sweep's grid. Without a ``field``, the ``bot`` filled the table."""

    rules: Rules
    bot: str
    field: list[str]
    baseline: str | None


def _shared(mappings: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Return the entries that are the same in all of the mappings."""
    first = mappings[0]
    return {key: first[key] for key in first if all(key in each and each[key] == first[key] for each in mappings)}


def _merged(records: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Join the records' lists, and keep any other fact only if it is true of them all."""
    merged = _shared(records)
    merged["rules"] = _shared([record["rules"] for record in records])
    for key in _LISTS:
        merged[key] = sorted({name for record in records for name in record[key]})
    return merged


def metadata_of(
    setups: Sequence[Setup],
    games: int,
    seed: int,
    measures: Mapping[Any, Any],
    shares: Iterable[Hashable],
    matches: bool,
) -> dict[str, Any]:
    """Return the ``attrs`` of a sweep. They are small and fit JSON, as pandas copies and saves them with the table.

    Args:
        setups: The points of the grid. A rule that varies among them is not recorded.
        games: The games or deals that each point played.
        seed: Their seed.
        measures: Each measure's name, with the column or the function that it reads.
        shares: The names of the measures whose values were True or False.
        matches: Whether whole matches were measured.
    """
    share_names = [str(name) for name in shares]
    renamed = [str(name) for name, reading in measures.items() if name != reading]
    records = [
        {
            "rules": setup.rules.to_dict(),
            "unit": setup.rules.unit,
            "bots": [str(setup.bot)],
            "field": [str(bot) for bot in setup.field],
            "baseline": [str(setup.baseline)] if setup.baseline else [],
            "one_seat": bool(setup.field),
            "paired": bool(setup.baseline),
            "games": games,
            "matches": matches,
            "seed": seed,
            "shares": share_names,
            "renamed": renamed,
            "absolute": [str(name) for name, reading in measures.items() if reading == OPENING],  # even if paired
        }
        for setup in setups
    ]
    return {KEY: _merged(records)}


def combine(results: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Stack the results of several sweeps into one table that can still label itself.

    ``pd.concat`` forgets how the results were made. This keeps the rules and the unit that they share.

    Args:
        results: Tables as ``sweep`` returns them, with the same columns.

    Raises:
        RummyError: If there are no such tables, or their columns differ.

    >>> small = rummy.sweep("hula", {"bot": ["steady"]}, measures=["turns"], games=20)
    >>> large = rummy.sweep("hula", {"bot": ["random"]}, measures=["turns"], games=80)
    >>> combine([small, large]).n.tolist()
    [20, 80]
    """
    tables = list(results) if isinstance(results, Iterable) else []
    if not tables or not all(isinstance(each, pd.DataFrame) and set(FIELDS) <= set(each) for each in tables):
        raise RummyError("combine takes a list of tables as sweep returns them, like combine([first, second]).")
    for each in tables:
        if odd := sorted(map(str, set(each) ^ set(tables[0]))):
            raise RummyError(f"Only some of these tables have the column {quoted(odd[0])}. Put it in every grid.")
    combined = pd.concat(tables, ignore_index=True)
    records = [metadata(each) for each in tables]
    combined.attrs = {KEY: _merged(records)} if all(records) else {}
    shaky = [numbers for each in tables for numbers in shaky_numbers(each)]
    mark_rows(combined, [numbers in shaky for numbers in combined[["value", "low", "high"]].to_numpy().tolist()])
    return combined
