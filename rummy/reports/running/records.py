"""A report's record, from which it can be run again."""

import json
import os
from pathlib import Path
from typing import Any

from rummy.core.errors import RummyError
from rummy.core.files import check_format, read_text
from rummy.reports.catalogue import REPORTS
from rummy.reports.parameters import as_parameter
from rummy.reports.running.report_spec import ReportSpec, notebook_of

FORMAT, RECORD = 1, "record.json"


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # another drive
        return path.resolve().as_posix()


def record_of(order: ReportSpec, folder: Path) -> dict[str, Any]:
    """Files are named relative to the report's folder, so that a project can be moved or cloned."""

    def named(source: Any) -> Any:
        return {"file": _relative(source, folder)} if isinstance(source, Path) else source

    return {
        "format": FORMAT,
        "notebook": named(order.notebook),
        "source": named(order.rules),
        "overrides": order.overrides,
        "parameters": order.recorded,
        "rules": [as_parameter(each) for each in order.job.rules],
    }


def read_record(folder: Path) -> dict[str, Any]:
    path = folder / RECORD
    text = read_text(path, 10**6)
    try:
        record = json.loads(text)
        newer = record["format"] > FORMAT
        kinds = {
            "notebook": str | dict,
            "overrides": dict,
            "parameters": dict,
            "rules": list,
            "files": list,
            "answers": list,
            "title": str,
        }
        whole = newer or ("source" in record and all(isinstance(record[key], kind) for key, kind in kinds.items()))
    except (ValueError, KeyError, TypeError, RecursionError):
        whole = False
    if not whole:
        raise RummyError(f"{path} is not a report's record. Delete its folder and write the report again.")
    check_format(path, record["format"], FORMAT)
    return dict(record)


def records_in(folder: Path) -> dict[str, dict[str, Any]]:
    names = sorted(path.parent.name for path in folder.glob(f"*/{RECORD}") if not path.parent.name.startswith("."))
    names.sort(key=lambda name: list(REPORTS).index(name) if name in REPORTS else len(REPORTS))
    return {name: read_record(folder / name) for name in names}


def from_record(record: dict[str, Any], folder: Path) -> ReportSpec:
    """The rule file is read again, so that an edit to it shows."""
    notebook, rules = (
        Path(os.path.normpath(folder.resolve() / each["file"])) if isinstance(each, dict) and "file" in each else each
        for each in (record["notebook"], record["source"])
    )
    notebook = notebook if isinstance(notebook, Path) else notebook_of(notebook)
    return ReportSpec(notebook, rules, record["overrides"], record["parameters"])
