"""``check_reports``, which runs stored reports again and lists what differs."""

import csv
import math
import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from rummy.core.errors import RummyError
from rummy.core.files import as_path, read_text
from rummy.core.language import LANGUAGES
from rummy.reports.parameters import as_parameter, sample_parameters
from rummy.reports.running import execution
from rummy.reports.running.index import index_markdown, index_path
from rummy.reports.running.notebook_export import TIMING
from rummy.reports.running.records import RECORD, Record, from_record, read_record, records_in
from rummy.reports.running.report_spec import Names, ReportSpec, notebooks_of, rules_source
from rummy.reports.running.writing import export_report
from rummy.rules.loading import RulesLike, load_rules, parse_overrides

_MAX_FILE_BYTES = 10**9


class Change(NamedTuple):
    """One thing that differs between a stored report and a fresh run."""

    file: str
    place: str
    stored: str
    now: str


def _same_cell(stored: str, now: str) -> bool:
    """Compare two cells of a CSV file. Only floats may differ, and only in their last digits."""
    try:
        is_close = math.isclose(float(stored), float(now), rel_tol=1e-8, abs_tol=1e-11)
    except ValueError:
        is_close = False
    are_integers = stored.lstrip("-").isdigit() and now.lstrip("-").isdigit()
    return stored == now or (is_close and not are_integers)


def _diff_csv(file: str, stored: str, now: str) -> Iterator[Change]:
    old_rows, new_rows = list(csv.reader(stored.splitlines())), list(csv.reader(now.splitlines()))
    for line, (old_row, new_row) in enumerate(zip_longest(old_rows, new_rows, fillvalue=list[str]()), 1):
        for column, old, new in zip_longest(new_rows[0], old_row, new_row, fillvalue=""):
            if not _same_cell(old, new):
                yield Change(file, f"line {line}, {column}", old, new)


def _diff_text(file: str, stored: str, now: str) -> Iterator[Change]:
    pairs = zip_longest(stored.rstrip().splitlines(), now.rstrip().splitlines(), fillvalue="")
    for line, (old, new) in enumerate(pairs, 1):
        if old.rstrip() != new.rstrip() and not (TIMING.fullmatch(old) and TIMING.fullmatch(new)):
            common = os.path.commonprefix([old, new])  # noqa: RUF071 (these are no paths)
            start = max(len(common) - 12, 0)
            yield Change(file, f"line {line}", old[start : start + 40], new[start : start + 40])


def _diff_file(stored: Path, fresh: Path) -> Iterator[Change]:
    """Compare a Markdown, CSV or rule file. An image only has to exist, since its pixels depend on the machine."""
    if not stored.exists():
        yield Change(stored.as_posix(), "", "missing", "written")
    elif fresh.suffix in (".md", ".csv", ".yml"):
        diff = _diff_csv if fresh.suffix == ".csv" else _diff_text
        yield from diff(stored.as_posix(), read_text(stored, _MAX_FILE_BYTES), read_text(fresh, _MAX_FILE_BYTES))


def _diff_sources(file: str, stored: Record, now: Record) -> Iterator[Change]:
    """Compare the rules in force, the rule files that the notebook read, and the master's weights."""
    pairs = [("", old, new) for old, new in zip_longest(stored["rules"], now["rules"], fillvalue=dict[str, Any]())]
    for name, old in stored.get("rule_files", {}).items():
        pairs.append((f" in {name}", old, now["rule_files"].get(name, {})))
    for where, old, new in pairs:
        old = as_parameter(load_rules(old)) if old else old  # an older record lacks the newer keys
        for key in old | new:
            if old.get(key) != new.get(key):
                yield Change(file, f"{key}{where}", str(old.get(key)), str(new.get(key)))
    if stored.get("weights") != now.get("weights"):
        names = (", ".join(map(str, record.get("weights", ["none"]))) for record in (stored, now))
        yield Change(file, "master's weights", *names)


def _diff_report(folder: Path, fresh: Path) -> Iterator[Change]:
    stored, now, record_file = read_record(folder), read_record(fresh), (folder / RECORD).as_posix()
    yield from _diff_sources(record_file, stored, now)
    # The oldest records have no hashes of figures, and nor has an image that Matplotlib did not draw.
    old_hashes = {name: old for name in now["drawn"] if (old := stored.get("drawn", {}).get(name))}
    for name, old in old_hashes.items():
        if old != now["drawn"][name]:
            yield Change((folder / name).as_posix(), "what it draws", old, now["drawn"][name])
    if not now["has_numbers"] and not any(now["drawn"][name] for name in old_hashes):
        yield Change(record_file, "its numbers", "none to compare", "write it again, with a table")
    for name in now["files"]:
        if not name.endswith((".html", ".ipynb")):  # those are not committed
            yield from _diff_file(folder / name, fresh / name)
    for name in sorted(set(stored["files"]) - set(now["files"])):
        yield Change((folder / name).as_posix(), "", "there", "no longer written")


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
    """Run stored reports again from their records, playing every game anew, and compare. No report is changed.

    Args:
        names: Names of bundled reports, or paths of notebooks. By default, every report in ``out``.
        out: The folder of the reports. Translations in its language folders are checked too.
        rules: Rules to use instead of the recorded ones.
        overrides: Changes to the rules, on top of the recorded ones.
        games: A sample size to use instead of the recorded one.
        seed: A seed to use instead of the recorded one.
        workers: The number of threads that play. By default, one for each core.
        client: A Dask client, or a scheduler's address, to play on a cluster.
        progress: Whether to show progress on stderr.

    Returns:
        The differences. Each has its ``file``, its ``place`` there, the ``stored`` value and the value ``now``.

    Raises:
        RummyError: If an argument is bad, a report is not in ``out``, a record is damaged, or a notebook fails.

    >>> folders = rummy.reports.write_reports("rule-diff", games=40, progress=False)
    >>> check_reports(progress=False)
    []
    """
    root, wanted = as_path("out", out), {ReportSpec(notebook).name for notebook in notebooks_of(names)}
    records = {parent: records_in(parent) for parent in [root, *(root / language for language in LANGUAGES)]}
    folders = [parent / name for parent in records for name in records[parent] if name in wanted or not wanted]
    missing = ", ".join(sorted(wanted - {folder.name for folder in folders}))
    if missing or not folders:
        fix = "Run rummy report first, or name the folder with --out."
        raise RummyError(f"{root} holds no {missing or 'reports'} to check. {fix}")
    specs, changes = [], []
    for folder in folders:
        record = records[folder.parent][folder.name]
        spec = from_record(record, folder)
        source = spec.rules if rules is None else rules_source(rules)
        if rules is None and isinstance(source, Path) and not source.exists():
            changes.append(Change(Path(os.path.relpath(source)).as_posix(), "rule file", "there", "missing"))
            source = record["rules"][0]
        all_overrides = spec.overrides | parse_overrides(overrides)
        parameters = spec.parameters | sample_parameters(games, seed)
        specs.append(replace(spec, rules=source, overrides=all_overrides, parameters=parameters))
    with tempfile.TemporaryDirectory(prefix="rummy-check-") as scratch:
        executed = execution.execute_all(specs, workers, client, progress, result_cache=Path(scratch, "results"))
        for number, folder in enumerate(folders):
            fresh = Path(scratch, str(number))
            export_report(executed[number], specs[number], fresh, folder)
            changes += _diff_report(folder, fresh)
            records[folder.parent][folder.name] = read_record(fresh)
        for parent in dict.fromkeys(folder.parent for folder in folders):
            fresh_index = Path(scratch, "README.md")
            fresh_index.write_text(index_markdown(records[parent]), encoding="utf-8")
            changes += _diff_file(index_path(parent), fresh_index)
    return changes
