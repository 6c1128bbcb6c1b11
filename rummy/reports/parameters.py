"""Read and check a notebook's parameters. Papermill only warns of a misspelt one, and misreads a default with ``=``."""

import ast
import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.files import as_path
from rummy.core.settings import GAMES, SEED, read_pairs, word
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.rules.glossary import help_with
from rummy.rules.loading import RulesLike, load_rules, parse_overrides

RULE_KEYS = tuple({key: None for kind in RULE_CLASSES.values() for key in kind.settings()})
LEFT_OUT = "RUMMY_GAMES_LEFT_OUT"  # an environment variable: the games whose sections of a notebook are not run


def _statements(source: str) -> list[ast.stmt]:
    """Parse a cell, with its magics as the calls that they stand for. Bad code is left for the kernel to report."""
    try:
        return ast.parse(TransformerManager().transform_cell(source)).body
    except SyntaxError:
        return []


def _bindings(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, str]]:
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple) and len(target.elts) == len(value.elts):
        for pair in zip(target.elts, value.elts, strict=True):
            yield from _bindings(*pair)
    elif isinstance(target, ast.Name):
        yield target.id, ast.unparse(value)
    else:  # each name gets only a part of the value, which is thus no literal
        yield from ((node.id, f"*{ast.unparse(value)}") for node in ast.walk(target) if isinstance(node, ast.Name))


def assigned(source: str) -> dict[str, str]:
    """Return the names that a cell sets, each with the code of its value."""
    code: dict[str, str] = {}
    for statement in _statements(source):
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value is not None:
            for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
                code.update(_bindings(target, statement.value))
    return code


def declared(notebook: Any) -> dict[str, str]:
    """Return the names in the notebook's cell tagged ``parameters``, each with the code of its default."""
    cells = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    return assigned(cells[0].source) if cells else {}


def literal(code: str) -> Any:
    """Return the value of this code if it is a literal, and else None."""
    try:
        return ast.literal_eval(code)
    except (ValueError, TypeError, SyntaxError):
        return None


def is_sequence(code: str) -> bool:
    """Return whether this code makes a list, a tuple or a range."""
    return isinstance(literal(code), list | tuple) or code.startswith(("[", "range(", "list("))


def refuse_commas(values: Mapping[str, Any]) -> None:
    """Raise ``RummyError`` for a number like ``4,000``, which Python reads as two."""
    for name in ("games", "seed", *RULE_KEYS):
        parts = values.get(name)
        if isinstance(parts, tuple) and len(parts) > 1 and all(isinstance(part, int) for part in parts):
            raise RummyError(
                f"{name} has a comma, so Python reads it as {parts}. Write one number, like 4000 or 4_000."
            )


def calls_start(notebook: Any) -> bool:
    """Return whether the notebook calls ``start``, which takes a parameter with a rule's name for that rule."""
    return any("start(globals()" in cell.source for cell in notebook.cells if cell.cell_type == "code")


def refuse_unknown(given: Iterable[str], known: Iterable[str], notebook: str) -> None:
    """Raise ``RummyError`` if a ``given`` name is not among the notebook's ``known`` parameters."""
    names = list(known)
    for name in given:
        if name in names:
            continue
        if name in RULE_KEYS and "rules" in names:
            fix = f"It is a rule: use --set {name}=..."
        elif names:
            fix = nearest(name, names)
        else:
            fix = f"Add a cell tagged 'parameters' that sets {name}."
        raise RummyError(f"{notebook} has no parameter {quoted(name)}. {fix}")


def refuse_unused(notebook: Any, name: str) -> None:
    """Raise ``RummyError`` if a notebook that calls ``start`` has an unused parameter, probably a misspelt rule."""
    if not calls_start(notebook):
        return
    parsed = ((cell.source, _statements(cell.source)) for cell in notebook.cells if cell.cell_type == "code")
    uncommented = "\n".join("\n".join(map(ast.unparse, statements)) or source for source, statements in parsed)
    for each in declared(notebook).keys() - {*RULE_KEYS, "rules", "overrides", "lang", "games", "seed"}:
        if len(re.findall(rf"(?:\b|\\n){each}\b", uncommented)) == 1:
            raise RummyError(f"{name} sets {each}, which is no rule and is never used. {help_with(each, RULE_KEYS)}")


def settings_in(names: Mapping[str, Any]) -> dict[str, Any]:
    """Return the changes of rules that these variables ask for, in ``overrides`` or under a rule's own name."""
    keys = {name: value for name, value in names.items() if name in RULE_KEYS and value is not None}
    return parse_overrides(names.get("overrides")) | keys


def _objection(game: str, key: str, value: Any) -> str:
    """Return why a game cannot take a setting, or an empty text if it can."""
    definitions = RULE_CLASSES[game].settings()
    if key not in definitions:
        return f"there is no rule {quoted(key)}."
    try:
        definitions[key].kind.read(key, value)
    except RummyError as error:
        return str(error)
    return ""


def taken_by(game: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings for which the game has the key and allows the value."""
    return {key: value for key, value in settings.items() if not _objection(game, key, value)}


def refuse_untaken(games: Collection[str], settings: Mapping[str, Any]) -> None:
    """Raise ``RummyError`` for a setting that none of the games can take."""
    for key, value in settings.items():
        if key not in RULE_KEYS:
            raise RummyError(f"Unknown rule {quoted(key)}. {help_with(key, RULE_KEYS)}")
        objections = {game: _objection(game, key, value) for game in games}
        if all(objections.values()):
            raise RummyError(" ".join(f"In {game.title()}, {why}" for game, why in objections.items()))


def is_both(source: object) -> bool:
    """Return whether ``rules`` asks for each game's default rules."""
    return isinstance(source, str) and word(source) == "both"


def rules_by_game(source: RulesLike, settings: Mapping[str, Any], games: Collection[str] = ()) -> dict[str, Rules]:
    """Return the rules of each of the games, with the settings that it can take.

    A game that ``source`` is not about starts from its defaults. But unless several games are asked for, rules of one
    game are returned alone, and must take every setting.
    """
    if not is_both(source) and len(games) < 2:
        rules = load_rules(source, **settings)
        return {rules.game: rules}
    refuse_untaken(RULE_CLASSES, settings)
    bases: dict[str, RulesLike] = {game: game for game in games or RULE_CLASSES}
    if not is_both(source):
        bases[load_rules(source).game] = source
    return {game: load_rules(base, **taken_by(game, settings)) for game, base in bases.items()}


def with_scoring_file(parameters: Mapping[str, Any], moved: Callable[[Path], Path]) -> dict[str, Any]:
    """Return the parameters with the file of ``scoring``, as in ``"ours.py:payoff"``, given another path."""
    file, _, function = str(parameters.get("scoring")).rpartition(":")
    if not file.endswith(".py"):
        return dict(parameters)
    return {**parameters, "scoring": f"{moved(as_path('scoring', file)).as_posix()}:{function}"}


def parse_value(text: str) -> Any:
    """Read a typed value as JSON or as a Python list, tuple or constant. Anything else stays text."""
    errors = ValueError, SyntaxError, TypeError, RecursionError, MemoryError
    with suppress(*errors):
        return json.loads(text)
    if text.startswith(("(", "[")) or text in ("True", "False", "None"):  # Python would read 1,000 as two numbers
        with suppress(*errors):
            return ast.literal_eval(text)
    return text


def typed_parameters(items: Iterable[str]) -> dict[str, Any]:
    """Read ``KEY=VALUE`` items, as given to ``--param``, into a dict."""
    return {key: parse_value(text) for key, text in read_pairs(items).items()}


def sample_parameters(games: float | None, seed: int | None) -> dict[str, Any]:
    """Validate ``games`` and ``seed``, and return those that are given as parameters."""
    given = {"games": (GAMES, games), "seed": (SEED, seed)}
    return {name: kind.read(name, value) for name, (kind, value) in given.items() if value is not None}


def as_parameter(value: Any, name: str = "") -> Any:
    """Convert a value so that Papermill can pass it and JSON can keep it: a sequence to a list, a rule set to a dict.

    Raises ``RummyError``, which mentions the parameter's ``name``, for a value that has no such form.
    """
    if isinstance(value, Rules):
        return {**value.to_dict(), "name": value.name}
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [as_parameter(each, name) for each in value]
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: as_parameter(each, name) for key, each in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if value is None or isinstance(value, bool | int | float | str):
        return value
    raise RummyError(
        f"The parameter {name} holds {quoted(value)}, which cannot be recorded. "
        "Use numbers, text, lists, and dicts whose keys are text."
    )
