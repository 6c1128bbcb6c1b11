"""``check_reports``: play the recorded reports again, and list what differs."""

import csv
import math
import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import takewhile, zip_longest
from operator import eq
from pathlib import Path
from typing import Any, NamedTuple

from rummy.core.errors import RummyError
from rummy.core.files import as_path, read_text
from rummy.core.language import LANGUAGES
from rummy.reports.parameters import as_parameter
from rummy.reports.running.index import MARK, index_path, index_text
from rummy.reports.running.notebook_export import TIMING
from rummy.reports.running.records import RECORD, from_record, read_record, records_in
from rummy.reports.running.report_spec import ReportSpec, source_of
from rummy.reports.running.writing import Names, chosen_parameters, listed, run_orders
from rummy.rules.loading import RulesLike, load_rules, parse_overrides

_LARGEST = 10**9


class Change(NamedTuple):
    """One thing that differs between a stored report and a fresh run."""

    file: str
    place: str
    stored: str
    now: str


def _same_cell(stored: str, now: str) -> bool:
    if stored == now:
        return True
    try:
        numbers = float(stored), float(now)
    except ValueError:
        return False
    counts = stored.lstrip("-").isdigit() and now.lstrip("-").isdigit()
    return not counts and math.isclose(*numbers, rel_tol=1e-8, abs_tol=1e-11)


def _in_table(stored: str, now: str) -> Iterator[tuple[str, str, str]]:
    old, new = (list(csv.reader(text.splitlines())) for text in (stored, now))
    for line, (before, after) in enumerate(zip_longest(old, new, fillvalue=list[str]()), 1):
        for name, was, is_ in zip_longest(new[0], before, after, fillvalue=""):
            if not _same_cell(was, is_):
                yield f"line {line}, {name}", was, is_


def _in_text(stored: str, now: str) -> Iterator[tuple[str, str, str]]:
    for line, (was, is_) in enumerate(
        zip_longest(stored.rstrip().splitlines(), now.rstrip().splitlines(), fillvalue=""), 1
    ):
        if was.rstrip() != is_.rstrip() and not (TIMING.fullmatch(was) and TIMING.fullmatch(is_)):
            start = max(len(list(takewhile(bool, map(eq, was, is_)))) - 12, 0)
            yield f"line {line}", was[start : start + 40], is_[start : start + 40]


def _in_file(path: Path, now: str | None) -> Iterator[Change]:
    if not path.exists():
        yield Change(path.as_posix(), "", "missing", "written")
    elif now is not None:
        compare = _in_table if path.suffix == ".csv" else _in_text
        yield from (Change(path.as_posix(), *found) for found in compare(read_text(path, _LARGEST), now))


def _in_report(home: Path, fresh: Path) -> Iterator[Change]:
    stored, now = read_record(home), read_record(fresh)
    pairs = [(RECORD, *pair) for pair in zip_longest(stored["rules"], now["rules"], fillvalue=dict[str, Any]())]
    pairs += [(name, rules, now["rule_files"].get(name, {})) for name, rules in stored.get("rule_files", {}).items()]
    for name, before, after in pairs:
        before = as_parameter(load_rules(before)) if before else before  # an older record lacks the newer keys
        for key in before | after:
            if before.get(key) != after.get(key):
                place = key if name == RECORD else f"{key} in {name}"
                yield Change((home / RECORD).as_posix(), place, str(before.get(key)), str(after.get(key)))
    if stored.get("weights") != now.get("weights"):
        names = (", ".join(map(str, each.get("weights", ["none"]))) for each in (stored, now))
        yield Change((home / RECORD).as_posix(), "master's weights", *names)
    # A record from before figures were hashed has no hashes, and nor has an image that Matplotlib did not draw.
    hashes = {name: (stored.get("drawn", {}).get(name), drawn) for name, drawn in now["drawn"].items()}
    for name, (before, after) in hashes.items():
        if before and before != after:
            yield Change((home / name).as_posix(), "what it draws", before, after)
    if not (now["has_numbers"] or any(map(all, hashes.values()))):
        yield Change((home / RECORD).as_posix(), "its numbers", "none to compare", "write it again, with a table")
    for name in now["files"]:
        if not name.endswith((".html", ".ipynb")):  # those are not committed
            yield from _in_file(
                home / name, read_text(fresh / name, _LARGEST) if name.endswith((".md", ".csv")) else None
            )
    for name in sorted(set(stored["files"]) - set(now["files"])):
        yield Change((home / name).as_posix(), "", "there", "no longer written")


def check_reports(
    names: Names = (),
    *,
    out: str | os.PathLike[str] = "reports",
    rules: RulesLike | None = None,
    overrides: Mapping[str, Any] | None = None,
    games: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> list[Change]:
    """Recompute the reports in ``out`` and its language folders from their records. Returns what moved; writes nothing.

    Each change has ``file``, ``place``, ``stored`` and ``now``. Rules, games or a seed given here replace the
    recorded ones.

    >>> folders = rummy.reports.write_reports("rule-diff", games=40, progress=False)
    >>> check_reports(progress=False)
    []
    """
    top, wanted = as_path("out", out), {ReportSpec(notebook).name for notebook in listed(names)}
    records = {folder: records_in(folder) for folder in (top, *(top / language for language in LANGUAGES))}
    homes = [folder / name for folder in records for name in records[folder] if name in wanted or not wanted]
    if not homes or wanted - {home.name for home in homes}:
        missing = ", ".join(sorted(wanted - {home.name for home in homes})) or "reports"
        raise RummyError(f"{top} holds no {missing} to check. Run rummy report first, or name the folder with --out.")
    orders, changes = [], list[Change]()
    for home in homes:
        order = from_record(records[home.parent][home.name], home)
        changed: dict[str, Any] = {
            "overrides": order.overrides | parse_overrides(overrides),
            "parameters": order.parameters | chosen_parameters(games, seed),
        }
        order = replace(order, rules=order.rules if rules is None else source_of(rules), **changed)
        if isinstance(order.rules, Path) and rules is None and not order.rules.exists():
            changes.append(Change(Path(os.path.relpath(order.rules)).as_posix(), "rule file", "there", "missing"))
            order = replace(order, rules=records[home.parent][home.name]["rules"][0])
        orders.append(order)
    with tempfile.TemporaryDirectory(prefix="rummy-check-") as scratch:
        folders = [(Path(scratch, str(place)), home) for place, home in enumerate(homes)]
        run_orders(orders, folders, workers, client, progress, Path(scratch, "results"))  # so every game is played anew
        for fresh, home in folders:
            changes += _in_report(home, fresh)
            records[home.parent][home.name] = read_record(fresh)
    for folder in dict.fromkeys(home.parent for home in homes):
        changes += _in_file(index_path(folder), f"{index_text(records[folder])}\n{MARK}\n")
    return changes
