"""Which notebook to run, with which parameters and which of its sections."""

import os
import re
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.files import as_path, bundled, read_text
from rummy.core.language import translate
from rummy.reports.catalogue import FORMER_NAMES, OTHER_GAME, REPORTS
from rummy.reports.parameters import as_parameter, declared, refuse_unknown, refuse_unused, typed_parameters
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.rules.loading import load_both, load_rules, parse_overrides, preset_name, presets

MAX_NOTEBOOK_BYTES = 100_000_000
QUICK_GAMES = 4000
Source = str | Path | dict[str, Any] | None


class Job(NamedTuple):
    """An order made ready: the cells to run, what Papermill injects, and the rules that were asked for."""

    notebook: Any
    parameters: dict[str, Any]
    rules: list[Rules]


def report_name(notebook: Path) -> str:
    return re.sub(r"[^\w.-]+", "-", notebook.stem).strip("-.")[:80] or "notebook"


def paragraphs(markdown: str) -> list[str]:
    """The units in which a Markdown cell is translated."""
    return [
        " ".join(each.split()) if each[0].isalpha() else each for each in re.split(r"\n\s*\n", markdown.strip()) if each
    ]


def _cells_for(notebook: Any, games: set[str]) -> list[Any]:
    """A cell tagged with a game begins a section about it; one tagged ``both`` ends that."""
    cells, wanted, counts = [], True, dict.fromkeys(["code", "markdown", "raw"], 0)
    for cell in notebook.cells:
        tags = set(cell.metadata.get("tags", []))
        if "injected-parameters" not in tags:
            counts[cell.cell_type] += 1
            cell.metadata["place"] = f"{cell.cell_type.replace('markdown', 'Markdown')} cell {counts[cell.cell_type]}"
            wanted = bool(tags & {*games, "both"}) if tags & {*RULE_CLASSES, "both"} else wanted
            cells += [cell] * wanted
    return cells


@dataclass(frozen=True)
class ReportSpec:
    """``notebook`` is a report's name or a file. ``rules`` is None to leave the notebook its own."""

    notebook: str | Path
    rules: Source = None
    overrides: dict[str, Any] = field(default_factory=dict)
    parameters: dict[str, Any] = field(default_factory=dict)
    quick: bool = False

    @property
    def path(self) -> Path:
        if isinstance(self.notebook, Path):
            return self.notebook
        return bundled("notebooks") / f"{FORMER_NAMES.get(self.notebook, self.notebook)}.ipynb"

    @property
    def _games(self) -> tuple[str, ...]:
        """Those that a bundled report is about."""
        return REPORTS[self.path.stem] if isinstance(self.notebook, str) else ()

    @property
    def name(self) -> str:
        return self.notebook if isinstance(self.notebook, str) else report_name(self.path)

    @property
    def language(self) -> str:
        return str(self.parameters.get("lang", "en"))

    @cached_property
    def _read(self) -> tuple[Any, dict[str, Any]]:
        """The notebook, and the defaults in its parameters cell."""
        text = read_text(self.path, MAX_NOTEBOOK_BYTES)
        try:
            notebook = nbformat.reads(text, as_version=4)
            return notebook, declared(notebook)
        except Exception:  # nbformat raises whatever it stumbles on
            raise RummyError(f"{self.path} is not a notebook. Save it from JupyterLab as .ipynb.") from None

    @property
    def given(self) -> dict[str, Any]:
        return ({"games": QUICK_GAMES} if self.quick and "games" in self._read[1] else {}) | self.parameters

    @property
    def recorded(self) -> dict[str, Any]:
        """The size and the seed are recorded even when they are the notebook's own."""
        own = {key: value for key, value in self._read[1].items() if key in ("games", "seed") and value is not None}
        return own | self.given

    def _source(self) -> Source:
        if self.rules is not None:
            return self.rules
        if self._games:
            return "both"
        own = source_of(self._read[1]["rules"] or "hula")
        return self.path.parent / own if isinstance(own, Path) else own

    def _with_rules(self) -> tuple[dict[str, Any], list[Rules]]:
        defaults, source = self._read[1], self._source()
        loaded = [each for each in load_both(source or "hula", self.overrides) if each]
        loaded = [each for each in loaded if each.game in self._games] or loaded
        # What the command asks for wins over what the notebook's own cell says of the same rule.
        asked = {key: getattr(each, key) for each in loaded for key in self.overrides if key in each.settings()}
        given = {key: value for key, value in asked.items() if key in defaults}
        if asked and (len(loaded) > 1 or defaults.get("overrides")):
            refuse_unknown(["overrides"], defaults, self.path.name)
            given["overrides"] = parse_overrides(defaults["overrides"]) | asked
        is_preset = isinstance(source, str) and not self.overrides and loaded[0].name in presets()
        given["rules"] = "both" if len(loaded) > 1 else loaded[0].name if is_preset else as_parameter(loaded[0])
        return given, loaded

    @cached_property
    def job(self) -> Job:
        """Bad input is refused here, before anything runs."""
        (notebook, defaults), bundled_ = deepcopy(self._read), isinstance(self.notebook, str)
        given = {key: each for key, each in self.given.items() if key in defaults or (key, each) != ("lang", "en")}
        for key, each in given.items():
            if isinstance(each, str) and isinstance(defaults.get(key), list | tuple):  # as in --param turns=1,2
                given[key] = [typed_parameters([f"={part.strip()}"])[""] for part in each.split(",")]
        chosen = self.rules is not None or bool(self.overrides)
        refuse_unknown([*given, *["rules"] * chosen], defaults, self.path.name)
        refuse_unused(notebook, self.path.name)
        own, rules = self._with_rules() if chosen or bundled_ else ({}, [])
        games = {each.game for each in rules}
        sections = any(RULE_CLASSES.keys() & cell.metadata.get("tags", []) for cell in notebook.cells)
        if sections and not games and defaults.get("rules"):
            games = {each.game for each in self._with_rules()[1]}
        notebook.cells = _cells_for(notebook, games or set(RULE_CLASSES))
        if self._games and not games & set(self._games):
            notebook.cells[0].source += f"\n\n{OTHER_GAME[self._games[0]]}"
            notebook.cells, given, own = notebook.cells[:1], {}, {}
        for cell in notebook.cells:
            if (
                cell.cell_type == "markdown"
                and self.language != "en"
                and "remove_cell" not in cell.metadata.get("tags", [])
            ):
                cell.source = "\n\n".join(translate(each, self.language) for each in paragraphs(cell.source))
        return Job(notebook, own | given if not chosen else given | own, rules)


def notebook_of(name: str | os.PathLike[str]) -> str | Path:
    text = os.fspath(name) if isinstance(name, os.PathLike) else str(name)
    if text.lower().endswith(".ipynb"):
        return as_path("A notebook", text)
    if preset_name(text) not in REPORTS | FORMER_NAMES:
        help_ = nearest(preset_name(text), REPORTS)
        raise RummyError(f"There is no report called {quoted(text)}. {help_} Or name an .ipynb file.")
    return preset_name(text)


def source_of(rules: Any) -> Source:
    if isinstance(rules, str | os.PathLike):
        name = preset_name(os.fspath(rules))
        return name if name in (*presets(), "both") else as_path("rules", rules)
    return dict(rules) if isinstance(rules, Mapping) else None if rules is None else as_parameter(load_rules(rules))


def default_reports(rules: Any, overrides: dict[str, Any]) -> Sequence[str]:
    games = {each.game for each in load_both("both" if rules is None else rules, overrides) if each}
    return [name for name, own in REPORTS.items() if games & set(own)]
