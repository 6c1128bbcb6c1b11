"""Which notebook to run, with which parameters and which of its sections."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.files import as_path, bundled, read_text
from rummy.core.language import LANGUAGE, translate
from rummy.core.settings import several
from rummy.reports.catalogue import MAIN, ONE_GAME_AT_A_TIME, OTHER_GAME, REPORTS, RETIRED
from rummy.reports.parameters import (
    as_parameter,
    calls_start,
    declared,
    is_both,
    is_sequence,
    literal,
    parse_value,
    refuse_commas,
    refuse_unknown,
    refuse_untaken,
    refuse_unused,
    rules_by_game,
    settings_in,
    taken_by,
)
from rummy.reports.running.flags import Replaced, replaced_rules
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.rules.loading import load_rules, parse_overrides, preset_name, presets

MAX_NOTEBOOK_BYTES = 100_000_000
QUICK_GAMES = 4000
Names = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
RulesSource = str | Path | dict[str, Any] | None


class PreparedNotebook(NamedTuple):
    """The cells to run, the parameters to inject, the rules in force, the games cut, and what the flags replace."""

    notebook: Any
    parameters: dict[str, Any]
    rules: list[Rules]
    left_out: list[str]
    replaced: dict[str, Replaced]


def report_name(notebook: Path) -> str:
    """Return the name of the folder for a notebook's report."""
    return re.sub(r"[^\w.-]+", "-", notebook.stem).strip("-.")[:80] or "notebook"


def paragraphs(markdown: str) -> list[str]:
    """Split a Markdown cell into the paragraphs that are translated one by one."""
    parts = filter(None, re.split(r"\n\s*\n", markdown.strip()))
    return [" ".join(part.split()) if part[0].isalpha() else part for part in parts]


def _tags(cell: Any) -> set[str]:
    return set(cell.metadata.get("tags", []))


def _cells_for(notebook: Any, games: set[str]) -> list[Any]:
    """Return the cells about these games, each labelled for messages, like "code cell 3".

    A cell tagged with a game begins a section about that game, and one tagged ``both`` ends it.
    """
    cells, is_wanted, counts = [], True, Counter[str]()
    for cell in notebook.cells:
        if "injected-parameters" in _tags(cell):
            continue
        kind = cell.cell_type.replace("markdown", "Markdown")
        counts[kind] += 1
        cell.metadata["place"] = f"{kind} cell {counts[kind]}"
        if section := _tags(cell) & {*RULE_CLASSES, "both"}:
            is_wanted = bool(section & {*games, "both"})
        if is_wanted:
            cells.append(cell)
    return cells


@dataclass(frozen=True)
class ReportSpec:
    """A report to write. ``notebook`` is a bundled report's name or a file. With no ``rules`` it keeps its own."""

    notebook: str | Path
    rules: RulesSource = None
    overrides: dict[str, Any] = field(default_factory=dict)
    parameters: dict[str, Any] = field(default_factory=dict)
    quick: bool = False

    @property
    def path(self) -> Path:
        if isinstance(self.notebook, Path):
            return self.notebook
        return bundled("notebooks") / f"{self.notebook}.ipynb"

    @property
    def name(self) -> str:
        return self.notebook if isinstance(self.notebook, str) else report_name(self.path)

    @property
    def language(self) -> str:
        return LANGUAGE.read("lang", self._values.get("lang") or "en")

    @property
    def _catalogue_games(self) -> tuple[str, ...]:
        return REPORTS[self.path.stem] if isinstance(self.notebook, str) else ()

    @cached_property
    def _original(self) -> Any:
        text = read_text(self.path, MAX_NOTEBOOK_BYTES)
        try:
            notebook = nbformat.reads(text, as_version=4)
            declared(notebook)  # it fails on cells that lack their fields
        except Exception:  # nbformat has no common base class for its errors
            raise RummyError(f"{self.path} is not a notebook. Save it from JupyterLab as .ipynb.") from None
        return notebook

    @cached_property
    def default_code(self) -> dict[str, str]:
        """The notebook's parameters, each with the code of its default."""
        return declared(self._original)

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        return {name: literal(code) for name, code in self.default_code.items()}

    @property
    def given(self) -> dict[str, Any]:
        quickly = {"games": QUICK_GAMES, "quick": True} if self.quick else {}
        return {key: value for key, value in quickly.items() if key in self._defaults} | self.parameters

    @property
    def _values(self) -> dict[str, Any]:
        return self._defaults | self.given

    @property
    def recorded_parameters(self) -> dict[str, Any]:
        """The given parameters, and the notebook's own games, seed and language unless that is English."""
        own = {key: value for key, value in self._defaults.items() if key in ("games", "seed") and value is not None}
        if self.language != "en":
            own["lang"] = self.language
        return own | self.given

    def _plain_parameters(self) -> dict[str, Any]:
        """Return the given parameters as the notebook takes them. One whose default is a list gets a list."""
        parameters = {}
        for key, value in self.given.items():
            wants_list = key not in ("games", "seed") and is_sequence(self.default_code.get(key, ""))
            if wants_list and isinstance(value, str):
                parameters[key] = [parse_value(part.strip()) for part in value.split(",")]
            elif wants_list and isinstance(value, int | float):
                parameters[key] = [value]
            elif key in self._defaults or (key, value) != ("lang", "en"):
                parameters[key] = value
        return parameters

    def _rules_source(self) -> RulesSource:
        if self.rules is not None:
            return self.rules
        is_bundled = isinstance(self.notebook, str)
        if is_bundled and "rules" not in self.parameters and (self._catalogue_games or self.overrides):
            return "both"
        return self._beside_notebook(self._values.get("rules"))

    def _beside_notebook(self, rules: Any) -> RulesSource:
        """Return the source that the notebook means by these rules. It runs in its own folder."""
        source = rules_source(rules or None)
        return self.path.parent / source if isinstance(source, Path) else source

    def _replaced(self) -> dict[str, Replaced]:
        """Return, by name, what the flags replace in the notebook and in the rules."""
        notebook = self.notebook if isinstance(self.notebook, Path) else None
        code, given = self.default_code, self._plain_parameters()
        found = {key: Replaced(notebook, code[key], repr(value)) for key, value in given.items() if notebook}
        if notebook and self.rules is not None:
            own = self._defaults["rules"]
            own = self._beside_notebook(own) if isinstance(own, str) else own
            is_same = own == self.rules
            if isinstance(own, Path) and isinstance(self.rules, Path):
                is_same = own.resolve() == self.rules.resolve()
            asked = os.path.relpath(self.rules) if isinstance(self.rules, Path) else self.rules
            found["rules"] = Replaced(notebook, code["rules"], code["rules"] if is_same else repr(asked))
        asked_rules = settings_in(given) | self.overrides if calls_start(self._original) else self.overrides
        if asked_rules:
            computed = {key: text for key, text in code.items() if text != "None" and self._defaults[key] is None}
            own_rules = settings_in(self._defaults) | computed
            named_in = notebook if self.rules is None and "rules" not in given else None
            found |= replaced_rules(asked_rules, own_rules, notebook, self._rules_source(), named_in)
        return found

    def _resolve_rules(self) -> tuple[list[Rules], dict[str, Any]]:
        """Return the rule sets in force, and the parameters that hand them to the notebook."""
        source = self._rules_source()
        if source is None and self.default_code["rules"] not in ("None", "''"):
            raise RummyError(f"{self.path.name} computes its rules, so --set cannot change them. Give --rules too.")
        source = source or load_rules().name
        games = self._catalogue_games if is_both(source) else ()
        if is_both(source) and self.notebook in ONE_GAME_AT_A_TIME:
            games = (max(RULE_CLASSES, key=lambda game: len(taken_by(game, self.overrides))),)
        loaded = list(rules_by_game(source, self.overrides, games).values())
        # What the command asks for wins over what the notebook's own cell says of the same rule.
        asked = {key: getattr(rules, key) for rules in loaded for key in taken_by(rules.game, self.overrides)}
        # Given "both", the notebook shares the settings out itself, and says which of them its games cannot take.
        as_both = len(loaded) > 1 or (len(asked) < len(self.overrides) and self.notebook not in ONE_GAME_AT_A_TIME)
        if as_both:
            asked = self.overrides | asked
        parameters = {key: value for key, value in asked.items() if key in self._defaults}
        if asked and (as_both or "overrides" in self._defaults):
            refuse_unknown(["overrides"], self._defaults, self.path.name)
            parameters["overrides"] = parse_overrides(self._values["overrides"]) | asked
        if as_both:
            parameters["rules"] = "both"
        elif isinstance(source, str) and not self.overrides and loaded[0].name in presets():
            parameters["rules"] = loaded[0].name
        else:
            parameters["rules"] = as_parameter(loaded[0])
        return loaded, parameters

    @cached_property
    def prepared(self) -> PreparedNotebook:
        """The notebook, ready to run. Raises ``RummyError`` for bad rules, and for a parameter that it lacks."""
        notebook, parameters = deepcopy(self._original), self._plain_parameters()
        has_given_rules = self.rules is not None or bool(self.overrides)
        refuse_unknown([*parameters, "rules"] if has_given_rules else parameters, self._defaults, self.path.name)
        refuse_unused(notebook, self.path.name)
        refuse_commas(self._values)
        rules: list[Rules] = []
        if has_given_rules or isinstance(self.notebook, str):
            rules, rule_parameters = self._resolve_rules()
            parameters = parameters | rule_parameters if has_given_rules else rule_parameters | parameters
        games = {each.game for each in rules}
        has_sections = any(_tags(cell) & set(RULE_CLASSES) for cell in notebook.cells)
        if has_sections and not games and self._values.get("rules"):
            games = {each.game for each in self._resolve_rules()[0]}
        left_out = [game for game in RULE_CLASSES if has_sections and games and game not in games]
        notebook.cells = _cells_for(notebook, games or set(RULE_CLASSES))
        if self._catalogue_games and games.isdisjoint(self._catalogue_games):  # it only points to another report
            notebook.cells, parameters = notebook.cells[:1], {}
            notebook.cells[0].source += f"\n\n{OTHER_GAME[self._catalogue_games[0]]}"
        for cell in notebook.cells:
            if self.language != "en" and cell.cell_type == "markdown" and "remove_cell" not in _tags(cell):
                cell.source = "\n\n".join(translate(each, self.language) for each in paragraphs(cell.source))
        return PreparedNotebook(notebook, parameters, rules, left_out, self._replaced())


def refuse_unused_settings(specs: Sequence[ReportSpec]) -> None:
    """Raise ``RummyError`` for a setting that no game in any of these reports can take."""
    games = dict.fromkeys(rules.game for spec in specs for rules in spec.prepared.rules)
    for spec in specs:
        refuse_untaken(games, spec.overrides)


def notebook_of(name: str | os.PathLike[str]) -> str | Path:
    """Return the path of a notebook file, or the name of a bundled report. Raises ``RummyError`` for anything else."""
    text = os.fspath(name) if isinstance(name, os.PathLike) else str(name)
    if text.lower().endswith(".ipynb"):
        return as_path("A notebook", text)
    if successor := RETIRED.get(preset_name(text)):
        raise RummyError(f"The report {preset_name(text)} is retired. Ask for its successor, {successor}.")
    if preset_name(text) not in REPORTS:
        hint = nearest(preset_name(text), REPORTS)
        raise RummyError(f"There is no report called {quoted(text)}. {hint} Or name an .ipynb file.")
    return preset_name(text)


def notebooks_of(names: Names) -> list[str | Path]:
    """Return ``notebook_of`` each of one or more names, without repeats."""
    return list(dict.fromkeys(map(notebook_of, several(names))))


def rules_source(rules: Any) -> RulesSource:
    """Return the rules in a form that a record can keep: a preset's name, a path or a dict."""
    if rules is None:
        return None
    if isinstance(rules, str | os.PathLike):
        name = preset_name(os.fspath(rules))
        return name if name in (*presets(), "both") else as_path("rules", rules)
    return dict(rules) if isinstance(rules, Mapping) else as_parameter(load_rules(rules))


def default_reports(rules: Any, overrides: dict[str, Any], every: bool = False) -> Sequence[str]:
    """Return the main reports, or ``every`` bundled one, about the game of these rules, or about any game."""
    games = set(rules_by_game("both" if rules is None else rules, overrides))
    return [name for name, own in REPORTS.items() if games & set(own) and (every or name in MAIN)]
