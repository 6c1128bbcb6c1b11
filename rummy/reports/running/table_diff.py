"""Compare two versions of a report's CSV table, matching rows by their labels."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rummy.stats.numbers import with_interval

_ESTIMATE = ("value", "low", "high")
BEYOND, NOISE, NO_INTERVAL, ONE_SIDE = "beyond its intervals", "within noise", "no interval", "new or gone"
_FEWEST_BINS = 12  # so many numbers along one label make a histogram or a curve
Row = dict[str, str]


class MovedNumber(NamedTuple):
    """An estimate, or a cell without an interval, that differs. ``before`` or ``after`` is empty if it is not there.

    ``size`` is an estimate's change in units of the change at which its intervals would just touch. For any other
    cell it is the change as a part of the larger value. ``is_bin`` says that its table is a histogram or a curve.
    """

    report: str
    table: str
    row: str
    measure: str
    before: str
    after: str
    verdict: str
    size: float
    is_bin: bool


def largest_first(number: MovedNumber) -> tuple[int, float]:
    """Return a sort key that puts clear changes first."""
    return (BEYOND, NO_INTERVAL, NOISE, ONE_SIDE).index(number.verdict), -number.size


def _float(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def same_cell(stored: str, now: str) -> bool:
    """Compare two cells. Only floats may differ, and only in their last digits."""
    are_integers = stored.lstrip("-").isdigit() and now.lstrip("-").isdigit()
    is_close = math.isclose(_float(stored), _float(now), rel_tol=1e-8, abs_tol=1e-11)
    return stored == now or (is_close and not are_integers)


def _label_columns(header: list[str], tables: list[list[Row]]) -> list[str]:
    """Return the columns before an estimate's, or else the fewest first columns that tell the rows apart."""
    if set(_ESTIMATE) <= set(header):
        return header[: header.index("value")]
    for count in range(len(header)):
        if all(len({tuple(map(row.get, header[:count])) for row in rows}) == len(rows) for rows in tables):
            return header[:count]
    return header[:1] if len(header) > 1 else []


def _counts_off(labels: list[str]) -> bool:
    """Return whether a column's labels are a long series of numbers, or of ranges such as "10 to 20"."""
    return len({label for label in labels if re.match(r"[\[(]?[-−+]?\d", label)}) >= _FEWEST_BINS


def _by_label(rows: list[Row], columns: list[str]) -> dict[tuple[str, str], Row]:
    """Return the rows by their label and measure. Rows that would share those are numbered."""
    labelled, seen = {}, Counter[tuple[str, str]]()
    for row in rows:
        label = ", ".join(f"{column}: {row[column]}" for column in columns if column != "measure" and row.get(column))
        measure = row.get("measure", "") if "measure" in columns else ""
        seen[label, measure] += 1
        if seen[label, measure] > 1:
            label = f"{label} (row {seen[label, measure]})".lstrip()
        labelled[label, measure] = row
    return labelled


def _shown(row: Row) -> str:
    value, low, high = (_float(row.get(field, "")) for field in _ESTIMATE)
    if math.isnan(value + low + high) or low == high:
        return f"{value:,.6g}" if math.isfinite(value) else row.get("value", "")
    return with_interval(value, low, high, "", False)


def _judge_estimate(old: Row, new: Row) -> tuple[str, float]:
    lower, upper = sorted([_float(row.get(field, "")) for field in _ESTIMATE] for row in (old, new))
    if any(map(math.isnan, lower + upper)):
        return NO_INTERVAL if old and new else ONE_SIDE, 0
    change, reach = upper[0] - lower[0], (lower[2] - lower[0]) + (upper[0] - upper[1])
    if same_cell(old["value"], new["value"]):
        return NOISE, 0
    return BEYOND if lower[2] < upper[1] else NOISE, change / reach if reach > 0 else math.inf


def _judge_cell(old: str, new: str) -> tuple[str, float]:
    before, after = _float(old), _float(new)
    size = abs(after - before) / (max(abs(before), abs(after)) or 1)
    return NO_INTERVAL if old and new else ONE_SIDE, size if math.isfinite(size) else 0


def moved_numbers(report: str, table: str, stored: str, now: str) -> Iterator[MovedNumber]:
    """Yield what differs between two versions of a table, each given as the text of its CSV file."""
    readers = [csv.DictReader(text.splitlines(keepends=True), restval="") for text in (stored, now)]
    old_header, header = (list(reader.fieldnames or []) for reader in readers)
    tables = [list(reader) for reader in readers]
    labels = _label_columns(header, tables)
    estimate = (*_ESTIMATE, "n") if set(_ESTIMATE) <= set(header) else ()
    others = [column for column in dict.fromkeys(header + old_header) if column not in (*labels, *estimate)]
    old_rows, new_rows = (_by_label(rows, labels) for rows in tables)
    is_bin = any(_counts_off([row.get(column, "") for rows in tables for row in rows]) for column in labels)
    for key in new_rows | old_rows:
        (label, measure), old, new = key, old_rows.get(key, {}), new_rows.get(key, {})
        if not all(same_cell(old.get(field, ""), new.get(field, "")) for field in estimate):
            shown = _shown(old), _shown(new)
            yield MovedNumber(report, table, label, measure or "value", *shown, *_judge_estimate(old, new), is_bin)
        for column in others:
            cells = old.get(column, ""), new.get(column, "")
            if not same_cell(*cells):
                yield MovedNumber(
                    report, table, label, f"{measure} {column}".strip(), *cells, *_judge_cell(*cells), is_bin
                )
