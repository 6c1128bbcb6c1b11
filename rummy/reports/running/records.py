"""A report's ``record.json``, which holds what is needed to run the report again and to compare the two."""

import json
import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

from rummy.core.errors import RummyError
from rummy.core.files import check_format, read_text
from rummy.reports.catalogue import REPORTS, RETIRED
from rummy.reports.parameters import RULE_KEYS, as_parameter, settings_in, with_scoring_file
from rummy.reports.running.notebook_export import NotebookExport
from rummy.reports.running.report_spec import ReportSpec, notebook_of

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
    "replaced": dict,
    "weights": list,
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
        "parameters": with_scoring_file(spec.recorded_parameters, lambda file: Path(_to_json(file, folder)["file"])),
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
    if spec.prepared.replaced:
        record["replaced"] = {name: each.value for name, each in spec.prepared.replaced.items()}
    if weights:
        record["weights"] = sorted(weights)
    return record


def read_record(folder: Path) -> Record:
    """Read the record of the report in ``folder``. Raises ``RummyError`` if it is damaged or from a newer release."""
    path = folder / RECORD
    text = read_text(path, 10**6)
    try:
        record = json.loads(text)
        full = {"replaced": {}, "weights": []} | record
        is_valid = full["format"] > FORMAT or all(isinstance(full[key], kind) for key, kind in _FIELD_TYPES.items())
    except (ValueError, KeyError, TypeError, RecursionError):
        is_valid = False
    if not is_valid:
        raise RummyError(f"{path} is not a report's record. Delete its folder and write the report again.")
    check_format(path, record["format"], FORMAT)
    return dict(record)


def successor_of(record: Record) -> str | None:
    """Return the report that has taken the place of this one, or None if it is not retired."""
    return RETIRED.get(record["notebook"]) if isinstance(record["notebook"], str) else None


def all_records_in(folder: Path) -> dict[str, Record]:
    """Return the records in ``folder`` by name, the bundled reports first."""
    names = sorted(path.parent.name for path in folder.glob(f"*/{RECORD}") if not path.parent.name.startswith("."))
    names.sort(key=lambda name: list(REPORTS).index(name) if name in REPORTS else len(REPORTS))
    return {name: read_record(folder / name) for name in names}


def records_in(folder: Path) -> dict[str, Record]:
    """Return the records in ``folder`` by name, without those of retired reports whose successor is there."""
    records = all_records_in(folder)
    return {name: record for name, record in records.items() if successor_of(record) not in records}


def _migrated(spec: ReportSpec) -> ReportSpec:
    """Return a bundled report's spec with only the parameters that its notebook has today. Every rule is kept."""
    kept = {key: value for key, value in spec.parameters.items() if key in spec.default_code}
    dropped = {key: value for key, value in spec.parameters.items() if key not in kept}
    for key in sorted(dropped.keys() - {*RULE_KEYS, "overrides"}):
        warnings.warn(f"{spec.name} has no parameter {key}, so the recorded value is not used.", stacklevel=1)
    return replace(spec, overrides=settings_in(dropped) | spec.overrides, parameters=kept)


def from_record(record: Record, folder: Path) -> ReportSpec:
    """Return the spec that writes the report in ``folder`` again, or its successor. It reads the user's files anew."""
    notebook, rules = _from_json(record["notebook"], folder), _from_json(record["source"], folder)
    asked = {
        key: value for key, value in record["parameters"].items() if key not in record.get("notebook_defaults", [])
    }
    asked = with_scoring_file(asked, lambda file: _from_json({"file": file}, folder))
    if successor := successor_of(record):
        return _migrated(ReportSpec(successor, rules, record["overrides"], asked))
    notebook = notebook if isinstance(notebook, Path) else notebook_of(notebook)
    if isinstance(notebook, Path) and not notebook.exists():
        raise RummyError(f"{folder} was written from {notebook}, which is missing. Put it back, or delete that folder.")
    spec = ReportSpec(notebook, rules, record["overrides"], asked)
    return spec if isinstance(notebook, Path) else _migrated(spec)
