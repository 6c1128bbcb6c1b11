"""A report's ``record.json``, which holds what is needed to run the report again and to compare the two."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from rummy.core.errors import RummyError
from rummy.core.files import check_format, read_text
from rummy.core.language import LANGUAGES
from rummy.core.settings import several
from rummy.reports.catalogue import REPORTS
from rummy.reports.parameters import as_parameter, sample_parameters
from rummy.reports.running.notebook_export import NotebookExport
from rummy.reports.running.report_spec import Names, ReportSpec, notebook_of, rules_source
from rummy.rules.loading import RulesLike, parse_overrides

FORMAT, RECORD = 1, "record.json"
Record = dict[str, Any]
_FIELD_TYPES: dict[str, Any] = {
    "notebook": str | dict,
    "source": object,
    "overrides": dict,
    "parameters": dict,
    "rules": list,
    "files": list,
    "answers": list,
    "title": str,
}


def _to_json(source: Any, folder: Path) -> Any:
    """Name a file relative to the report's folder, so that a project can be moved or cloned."""
    if not isinstance(source, Path):
        return source
    try:
        return {"file": Path(os.path.relpath(source.resolve(), folder.resolve())).as_posix()}
    except ValueError:  # it is on another drive
        return {"file": source.resolve().as_posix()}


def _from_json(source: Any, folder: Path) -> Any:
    if isinstance(source, dict) and "file" in source:
        return Path(os.path.normpath(folder.resolve() / source["file"]))
    return source


def make_record(spec: ReportSpec, export: NotebookExport, title: str, files: list[str], folder: Path) -> Record:
    """Return the record of a report that will lie in ``folder``."""
    rules, rules_line, rule_files, weights = None, "", {}, set()
    for note in export.notes:
        rules, rules_line = note.get("rules", rules), note.get("heading", rules_line)
        rule_files.update(note.get("rule_files", {}))
        weights.update(note.get("weights", []))
    has_code = any(cell.cell_type == "code" and cell.source.strip() for cell in spec.prepared.notebook.cells)
    record = {
        "format": FORMAT,
        "notebook": _to_json(spec.notebook, folder),
        "source": _to_json(spec.rules, folder),
        "overrides": spec.overrides,
        "parameters": spec.recorded_parameters,
        "rules": rules or as_parameter(spec.prepared.rules),
        "title": title,
        "answers": [rules_line, *export.answers] if rules_line or any(export.answers) else [],
        "first_screen": export.first_screen.summary(),
        "files": files,
        "drawn": export.figure_hashes,
        "rule_files": rule_files,
        "has_numbers": export.has_numbers or not has_code,
    }
    if isinstance(spec.notebook, Path):
        record["notebook_defaults"] = sorted(spec.recorded_parameters.keys() - spec.given.keys())
    if weights:
        record["weights"] = sorted(weights)
    return record


def read_record(folder: Path) -> Record:
    """Read the record of the report in ``folder``. Raises ``RummyError`` if it is damaged or from a newer release."""
    path = folder / RECORD
    text = read_text(path, 10**6)
    try:
        record = json.loads(text)
        is_valid = record["format"] > FORMAT or all(isinstance(record[key], kind) for key, kind in _FIELD_TYPES.items())
    except (ValueError, KeyError, TypeError, RecursionError):
        is_valid = False
    if not is_valid:
        raise RummyError(f"{path} is not a report's record. Delete its folder and write the report again.")
    check_format(path, record["format"], FORMAT)
    return dict(record)


def records_in(folder: Path) -> dict[str, Record]:
    """Return the records of the reports in ``folder`` by name, the bundled ones first."""
    names = sorted(path.parent.name for path in folder.glob(f"*/{RECORD}") if not path.parent.name.startswith("."))
    names.sort(key=lambda name: list(REPORTS).index(name) if name in REPORTS else len(REPORTS))
    return {name: read_record(folder / name) for name in names}


def from_record(record: Record, folder: Path) -> ReportSpec:
    """Return the spec that writes the report in ``folder`` again. It reads the user's files anew, so edits show."""
    notebook, rules = _from_json(record["notebook"], folder), _from_json(record["source"], folder)
    notebook = notebook if isinstance(notebook, Path) else notebook_of(notebook)
    if isinstance(notebook, Path) and not notebook.exists():
        raise RummyError(f"{folder} was written from {notebook}, which is missing. Put it back, or delete that folder.")
    asked = {
        key: value for key, value in record["parameters"].items() if key not in record.get("notebook_defaults", [])
    }
    return ReportSpec(notebook, rules, record["overrides"], asked)


def stored_specs(
    names: Names,
    root: Path,
    rules: RulesLike | None,
    overrides: Mapping[str, Any] | None,
    games: float | None,
    seed: int | None,
) -> dict[Path, ReportSpec]:
    """Return, by folder, the specs that run the reports in ``root`` and their translations again.

    The other arguments, where given, replace what was recorded.
    """
    stored = {parent: records_in(parent) for parent in (root, *(root / language for language in LANGUAGES))}
    known, specs = [name for records in stored.values() for name in records], {}
    wanted = {str(each) if each in known else ReportSpec(notebook_of(each)).name for each in several(names)}
    for parent, records in stored.items():
        for name, record in records.items():
            if wanted and name not in wanted:
                continue
            spec = from_record(record, parent / name)
            specs[parent / name] = replace(
                spec,
                rules=spec.rules if rules is None else rules_source(rules),
                overrides=spec.overrides | as_parameter(parse_overrides(overrides), "overrides"),
                parameters=spec.parameters | sample_parameters(games, seed),
            )
    missing = ", ".join(sorted(wanted - {folder.name for folder in specs}))
    if missing or not specs:
        fix = "Run rummy report first, or name the folder with --out."
        raise RummyError(f"{root} holds no {missing or 'reports'} to run again. {fix}")
    return specs
