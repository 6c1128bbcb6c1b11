"""Read and check a notebook's parameters. Papermill only warns of a misspelt one, and misreads a default with ``=``."""

import ast
import json
import os
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.settings import GAMES, SEED, read_pairs, word
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.rules.glossary import help_with
from rummy.rules.loading import RulesLike, load_rules

RULE_KEYS = tuple({key: None for kind in RULE_CLASSES.values() for key in kind.settings()})
LEFT_OUT = "RUMMY_GAMES_LEFT_OUT"  # an environment variable: the games whose sections of a notebook are not run


def assigned(source: str) -> dict[str, Any]:
    """Return the names that a cell sets, each with its value if that is a literal, and else with None."""
    code = "\n".join(line for line in source.splitlines() if not line.startswith(("%", "!")))
    try:
        statements = ast.parse(code).body
    except SyntaxError:
        return {}
    values: dict[str, Any] = {}
    for statement in statements:
        if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
            continue
        for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
            values.update({node.id: None for node in ast.walk(target) if isinstance(node, ast.Name)})
            if isinstance(target, ast.Name):
                with suppress(ValueError, TypeError):
                    values[target.id] = ast.literal_eval(statement.value)
    return values


def declared(notebook: Any) -> dict[str, Any]:
    """Return the names and the defaults in the notebook's cell tagged ``parameters``."""
    cells = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    return assigned(cells[0].source) if cells else {}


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
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    if "start(globals()" not in code:
        return
    uncommented = re.sub("#.*", "", code)
    for each in declared(notebook).keys() - {*RULE_KEYS, "rules", "overrides", "lang", "games", "seed"}:
        if len(re.findall(rf"\b{each}\b", uncommented)) == 1:
            raise RummyError(f"{name} sets {each}, which is no rule and is never used. {help_with(each, RULE_KEYS)}")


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
