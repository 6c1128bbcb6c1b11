"""``check_reports``, which runs stored reports again and lists what differs."""

import csv
import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import product, zip_longest
from pathlib import Path
from typing import Any

from rummy.core.files import as_path, read_text
from rummy.core.settings import written
from rummy.reports.parameters import as_parameter
from rummy.reports.running import execution
from rummy.reports.running.differences import Change, Differences, MovedAnswer, MovedRule
from rummy.reports.running.index import index_markdown, index_path
from rummy.reports.running.links import markdown_links
from rummy.reports.running.notebook_export import TIMING
from rummy.reports.running.pages import as_text
from rummy.reports.running.records import RECORD, Record, read_record, records_in, successor_of
from rummy.reports.running.report_spec import Names
from rummy.reports.running.rerunning import stored_specs
from rummy.reports.running.table_diff import MovedNumber, moved_numbers, same_cell
from rummy.reports.running.writing import export_report
from rummy.rules.loading import RulesLike, load_rules

_MAX_FILE_BYTES = 10**9
_DRAWN = "what it draws"


def _text_of(path: Path) -> str:
    return read_text(path, _MAX_FILE_BYTES)


def _changed_lines(stored: list[str], now: list[str]) -> Iterator[tuple[int, str, str]]:
    """Yield the number of each line that differs, and its two versions. An added line does not shift the rest."""
    for kind, old_start, old_end, start, end in SequenceMatcher(None, stored, now).get_opcodes():
        if kind != "equal":
            pairs = zip_longest(stored[old_start:old_end], now[start:end], fillvalue="")
            yield from ((line, old, new) for line, (old, new) in enumerate(pairs, old_start + 1))


def _diff_csv(file: str, stored: str, now: str) -> Iterator[Change]:
    old_rows, new_rows = list(csv.reader(stored.splitlines())), list(csv.reader(now.splitlines()))
    for line, (old_row, new_row) in enumerate(zip_longest(old_rows, new_rows, fillvalue=list[str]()), 1):
        for column, old, new in zip_longest(new_rows[0], old_row, new_row, fillvalue=""):
            if not same_cell(old, new):
                yield Change(file, f"line {line}, {column}", old, new)


def _diff_text(file: str, stored: str, now: str) -> Iterator[Change]:
    lines = ([line.rstrip() for line in markdown_links(text).rstrip().splitlines()] for text in (stored, now))
    for line, old, new in _changed_lines(*lines):
        if old != new and not (TIMING.fullmatch(old) and TIMING.fullmatch(new)):
            yield Change(file, f"line {line}", old, new)


def _diff_file(stored: Path, fresh: Path) -> Iterator[Change]:
    """Compare a Markdown, CSV or rule file. An image only has to exist, since its pixels depend on the machine."""
    if not stored.exists():
        yield Change(stored.as_posix(), "", "missing", "written")
    elif fresh.suffix in (".md", ".csv", ".yml"):
        diff = _diff_csv if fresh.suffix == ".csv" else _diff_text
        yield from diff(stored.as_posix(), _text_of(stored), _text_of(fresh))


def _diff_rules(stored: Record, now: Record) -> Iterator[tuple[str, str, Any, Any]]:
    """Yield the game, key and two values of each rule that differs, also in a rule file that the notebook read."""
    pairs = [("", old, new) for old, new in zip_longest(stored["rules"], now["rules"], fillvalue=dict[str, Any]())]
    for name, old in stored.get("rule_files", {}).items():
        if old not in stored["rules"]:  # or the same changes would be listed twice
            pairs.append((f" in {name}", old, now["rule_files"].get(name, {})))
    for where, old, new in pairs:
        old = as_parameter(load_rules(old)) if old else old  # an older record lacks the newer keys
        for key in old | new if old.get("game") == new.get("game") else ["game"]:
            if old.get(key) != new.get(key):
                yield (new or old)["game"], f"{key}{where}", old.get(key), new.get(key)


def _diff_outputs(folder: Path, fresh: Path, stored: Record, now: Record) -> Iterator[Change]:
    record_file = (folder / RECORD).as_posix()
    if stored.get("weights") != now.get("weights"):
        names = (", ".join(map(str, record.get("weights", ["none"]))) for record in (stored, now))
        yield Change(record_file, "master's weights", *names)
    # The oldest records have no hashes of figures, and nor has an image that Matplotlib did not draw.
    old_hashes = {name: old for name in now["drawn"] if (old := stored.get("drawn", {}).get(name))}
    for name, old in old_hashes.items():
        if old != now["drawn"][name]:
            yield Change((folder / name).as_posix(), _DRAWN, old, now["drawn"][name])
    if not now["has_numbers"] and not any(now["drawn"][name] for name in old_hashes):
        yield Change(record_file, "its numbers", "none to compare", "write it again, with a table")
    for name in now["files"]:
        if not name.endswith((".html", ".ipynb")):  # those are not committed
            yield from _diff_file(folder / name, fresh / name)
    for name in sorted(set(stored["files"]) - set(now["files"])):
        yield Change((folder / name).as_posix(), "", "there", "no longer written")


def _answers_in(record: Record) -> list[str]:
    """Return a report's answers as plain text. The first entry of the record is the line of rules, and no answer."""
    return [as_text(answer) for answer in record["answers"][1:]]


def _paired(stored: list[str], now: list[str]) -> list[tuple[str, str]]:
    """Pair each answer with the stored one that is most alike in its words. An added or dropped one gets ""."""

    def likeness(pair: tuple[int, int]) -> float:
        old, new = (re.findall(r"[^\W\d]+", text) for text in (stored[pair[0]], now[pair[1]]))
        return SequenceMatcher(None, old, new, autojunk=False).ratio()

    earlier: dict[int, int] = {}  # by the place of a fresh answer
    for old, new in sorted(product(range(len(stored)), range(len(now))), key=likeness, reverse=True):
        are_headlines = old == new == 0  # which may turn into quite another sentence
        if new not in earlier and old not in earlier.values() and (are_headlines or likeness((old, new)) >= 0.5):
            earlier[new] = old
    pairs = [(stored[earlier[place]] if place in earlier else "", text) for place, text in enumerate(now)]
    return pairs + [(text, "") for place, text in enumerate(stored) if place not in earlier.values()]


def _add_report(found: Differences, name: str, folder: Path, fresh: Path) -> None:
    stored, now = read_record(folder), read_record(fresh)
    for game, key, old, new in _diff_rules(stored, now):
        found.append(Change((folder / RECORD).as_posix(), key, str(old), str(new)))
        found.rules.append(MovedRule(name, game, key, written(old), written(new)))
    changes = list(_diff_outputs(folder, fresh, stored, now))
    found += changes
    answers = [MovedAnswer(name, old, new) for old, new in _paired(_answers_in(stored), _answers_in(now)) if old != new]
    found.answers += answers
    inside_files = [change for change in changes if change.place.startswith(("line ", _DRAWN))]
    numbers: list[MovedNumber] = []
    for file in dict.fromkeys(Path(change.file) for change in inside_files if change.file.endswith(".csv")):
        numbers += moved_numbers(name, file.stem, _text_of(file), _text_of(fresh / file.name))
    in_english = [(each.before, each.after) for each in found.numbers if each.report == folder.name]
    if [(each.before, each.after) for each in numbers] != in_english:  # or a translation would repeat them
        found.numbers += numbers
    # The page's other lines and its figures move with its numbers, so they are news only if no number moved.
    accounted_for = {each for each in inside_files if (answers or numbers) and not each.file.endswith(".yml")}
    found.others += [change for change in changes if change not in accounted_for]


def _retired_for(successor: Path) -> Iterator[Change]:
    for name, record in records_in(successor.parent).items():
        if successor_of(record) == successor.name:
            yield Change(
                (successor.parent / name).as_posix(), "", "a retired report", f"its successor, {successor.name}"
            )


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
) -> Differences:
    """Run stored reports again from their records, playing every game anew, and compare. No report is changed.

    Args:
        names: Names of stored reports, or paths of their notebooks. By default, every report in ``out``.
        out: The folder of the reports. Translations in its language folders are checked too.
        rules: Rules to use instead of the recorded ones.
        overrides: Changes to the rules, on top of the recorded ones.
        games: A sample size to use instead of the recorded one.
        seed: A seed to use instead of the recorded one.
        workers: The number of threads that play. By default, one for each core.
        client: A Dask client, or a scheduler's address, to play on a cluster.
        progress: Whether to show progress on stderr.

    Returns:
        The differences, as a list. Each has its ``file``, its ``place`` there, the ``stored`` value and the value
        ``now``. A notebook shows the list as a summary, which ``to_text()`` and ``to_markdown()`` return too.

    Raises:
        RummyError: If an argument is bad, a report is not in ``out``, a record is damaged, a notebook fails,
            or a value has been edited that a recorded flag replaces.

    >>> folders = rummy.reports.write_reports("rule-diff", games=40, progress=False)
    >>> check_reports(progress=False)
    []
    """
    root, found = as_path("out", out), Differences()
    specs = stored_specs(names, root, rules, overrides, games, seed, needs_weights=False)
    for folder, spec in list(specs.items()):
        if not (folder / RECORD).exists():
            found += _retired_for(folder)
            del specs[folder]
        elif rules is None and isinstance(spec.rules, Path) and not spec.rules.exists():
            found.append(Change(Path(os.path.relpath(spec.rules)).as_posix(), "rule file", "there", "missing"))
            specs[folder] = replace(spec, rules=read_record(folder)["rules"][0])
    found.others += dict.fromkeys(found)
    records = {folder.parent: records_in(folder.parent) for folder in specs}
    with tempfile.TemporaryDirectory(prefix="rummy-check-") as scratch:
        no_cache = Path(scratch, "results")
        executed = execution.execute_all(list(specs.values()), workers, client, progress, result_cache=no_cache)
        for number, (folder, spec) in enumerate(specs.items()):
            fresh = Path(scratch, str(number))
            export_report(executed[number], spec, fresh, folder)
            _add_report(found, folder.relative_to(root).as_posix(), folder, fresh)
            records[folder.parent][folder.name] = read_record(fresh)
        reports_differ = bool(found)
        for parent in records:
            fresh_index = Path(scratch, "README.md")
            fresh_index.write_text(index_markdown(records[parent]), encoding="utf-8")
            found += _diff_file(index_path(parent), fresh_index)
        if not reports_differ:  # otherwise the index only repeats them
            found.others += found
    return found
