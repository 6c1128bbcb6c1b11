"""Which notebook to run with which parameters, and the record from which it can be run again."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import nbformat

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.files import bundled, read_text
from rummy.core.values import word
from rummy.reports.parameters import declared, refuse_unknown
from rummy.rules.definitions import Rules
from rummy.rules.loading import load_both, presets

FORMAT, RECORD = 1, "record.json"
MAX_NOTEBOOK_BYTES = 100_000_000
QUICK_GAMES = 4000
# In the order of the index page, with the games that each runs for by default.
REPORTS = {
    "opening-odds": ("hula", "rummikub"),
    "deck-exhaustion": ("hula", "rummikub"),
    "hoarding-cost": ("hula",),
    "hold-or-register": ("hula",),
    "hula-claims": ("hula",),
    "rare-endings": ("hula",),
    "rummikub-tactics": ("rummikub",),
    "rule-diff": (),
}
TRANSLATED = ("opening-odds", "deck-exhaustion", "hoarding-cost")


def as_parameter(rules: Rules) -> dict[str, Any]:
    return {**rules.to_dict(), "name": rules.name}


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # another drive
        return path.resolve().as_posix()


@dataclass(frozen=True)
class Order:
    """``notebook`` is a report's name or a file. ``rules`` is None to leave the notebook its own."""

    notebook: str | Path
    rules: str | Path | dict[str, Any] | None = None
    overrides: dict[str, Any] = field(default_factory=dict)
    parameters: dict[str, Any] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        return self.notebook if isinstance(self.notebook, Path) else bundled("notebooks") / f"{self.notebook}.ipynb"

    @property
    def name(self) -> str:
        return re.sub(r"[^\w.-]+", "-", self.path.stem).strip("-.")[:80] or "notebook"

    @property
    def language(self) -> str:
        return str(self.parameters.get("lang", "en"))

    def read(self) -> Any:
        text = read_text(self.path, MAX_NOTEBOOK_BYTES)
        try:
            notebook = nbformat.reads(text, as_version=4)
            declared(notebook)
        except Exception:  # nbformat raises whatever it stumbles on
            raise RummyError(f"{self.path} is not a notebook. Save it from JupyterLab as .ipynb.") from None
        return notebook

    def resolve(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """(the parameters to give to Papermill, the rules in force)."""
        defaults, own = declared(self.read()), isinstance(self.notebook, Path)
        given = {
            key: value for key, value in self.parameters.items() if key in defaults or (key, value) != ("lang", "en")
        }
        chosen = self.rules is not None or bool(self.overrides)
        refuse_unknown([*given, *["rules"] * chosen], defaults, self.path.name)
        if own and not chosen:
            return given, []
        games = () if own else REPORTS[self.name]
        source = self.rules if self.rules is not None else "both" if games else defaults["rules"] or "hula"
        loaded = [each for each in load_both(source, self.overrides) if each]
        if len(loaded) > 1 and len(games) == 1:
            loaded = [each for each in loaded if each.game in games]
        if len(loaded) > 1:
            refuse_unknown(["overrides"] * bool(self.overrides), defaults, self.path.name)
            given |= {"rules": "both"} | ({"overrides": self.overrides} if self.overrides else {})
        else:
            is_preset = isinstance(source, str) and not self.overrides and loaded[0].name in presets()
            given["rules"] = loaded[0].name if is_preset else as_parameter(loaded[0])
        return given, [as_parameter(each) for each in loaded]

    def record(self, folder: Path) -> dict[str, Any]:
        """Files are named relative to the report's folder, so that a project can be moved or cloned."""

        def named(source: Any) -> Any:
            return {"file": _relative(source, folder)} if isinstance(source, Path) else source

        defaults = {
            key: value for key, value in declared(self.read()).items() if key in ("games", "seed") and value is not None
        }
        return {
            "format": FORMAT,
            "notebook": named(self.notebook),
            "source": named(self.rules),
            "overrides": self.overrides,
            "parameters": defaults | self.parameters,
            "rules": self.resolve()[1],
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
    if newer:
        raise RummyError(f"{path} has format {record['format']}, and this release reads {FORMAT}. Upgrade rummy-lab.")
    return dict(record)


def from_record(record: dict[str, Any], folder: Path) -> Order:
    """The rule file is read again, so that an edit to it shows. If it is gone, the recorded rules stand in."""
    notebook, rules = (
        Path(os.path.normpath(folder.resolve() / each["file"])) if isinstance(each, dict) and "file" in each else each
        for each in (record["notebook"], record["source"])
    )
    order = Order(
        notebook if isinstance(notebook, Path) else notebook_of(notebook),
        rules,
        record["overrides"],
        record["parameters"],
    )
    return replace(order, rules=record["rules"][0]) if isinstance(rules, Path) and not rules.exists() else order


def notebook_of(name: str | os.PathLike[str]) -> str | Path:
    text = os.fspath(name)
    if text.lower().endswith(".ipynb"):
        return Path(text).expanduser()
    report = word(text).replace("_", "-")
    if report not in REPORTS:
        raise RummyError(
            f"There is no report called {quoted(text)}. {nearest(report, REPORTS)} Or name an .ipynb file."
        )
    return report


def source_of(rules: Any) -> str | Path | dict[str, Any] | None:
    if isinstance(rules, str | os.PathLike):
        name = word(os.fspath(rules)).replace("_", "-")
        return name if name in (*presets(), "both") else Path(rules).expanduser()
    return as_parameter(rules) if isinstance(rules, Rules) else rules and dict(rules)


def default_reports(rules: Any, overrides: dict[str, Any], language: str) -> Sequence[str]:
    games = {each.game for each in load_both("both" if rules is None else rules, overrides) if each}
    return [name for name, own in REPORTS.items() if games & set(own) and (language == "en" or name in TRANSLATED)]
