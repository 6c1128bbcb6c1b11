"""A notebook's parameters. Papermill only warns of a misspelt one, and misreads a default that holds an ``=``."""

import ast
import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.settings import read_pairs
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.rules.glossary import help_with

RULE_KEYS = tuple({key: None for kind in RULE_CLASSES.values() for key in kind.settings()})


def assigned(source: str) -> dict[str, Any]:
    """The names that a cell sets, with their values where those are literals."""
    values: dict[str, Any] = {}
    with suppress(SyntaxError):
        code = "\n".join(line for line in source.splitlines() if not line.startswith(("%", "!")))
        for statement in ast.parse(code).body:
            if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
                for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
                    values |= {node.id: None for node in ast.walk(target) if isinstance(node, ast.Name)}
                    with suppress(ValueError, TypeError):
                        values |= {target.id: ast.literal_eval(statement.value)} if isinstance(target, ast.Name) else {}
    return values


def declared(notebook: Any) -> dict[str, Any]:
    cells = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    return assigned(cells[0].source) if cells else {}


def refuse_unknown(given: Iterable[str], known: Iterable[str], notebook: str) -> None:
    names = list(known)
    for name in given:
        if name not in names:
            fix = nearest(name, names) if names else f"Add a cell tagged 'parameters' that sets {name}."
            fix = f"It is a rule: use --set {name}=..." if name in RULE_KEYS and "rules" in names else fix
            raise RummyError(f"{notebook} has no parameter {quoted(name)}. {fix}")


def refuse_unused(notebook: Any, name: str) -> None:
    """Where ``start`` takes rules from the parameters cell, a name that nothing reads was surely meant for one."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    code, parameters = "\n".join(cell.source for cell in cells), declared(notebook)
    for each in (
        parameters.keys() - {*RULE_KEYS, "rules", "overrides", "lang", "games", "seed"}
        if "start(globals()" in code
        else ()
    ):
        if len(re.findall(rf"\b{each}\b", re.sub("#.*", "", code))) == 1:
            raise RummyError(f"{name} sets {each}, which is no rule and is never used. {help_with(each, RULE_KEYS)}")


def typed_parameters(items: Iterable[str]) -> dict[str, Any]:
    """From ``KEY=VALUE`` items. A value is JSON or a Python literal if it can be read so, and else text."""
    parameters: dict[str, Any] = read_pairs(items)
    for key, value in parameters.items():
        for read in ast.literal_eval, json.loads:
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                # With a bare comma, 1,000 would be read as two numbers.
                if read is json.loads or value.startswith(("(", "[")) or value in ("True", "False", "None"):
                    parameters[key] = read(value)
    return parameters


def as_parameter(value: Any, name: str = "") -> Any:
    """As Papermill can pass it and a record can keep it: any sequence becomes a list, and a rule set a dict."""
    if isinstance(value, Rules):
        return {**value.to_dict(), "name": value.name}
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [as_parameter(each, name) for each in value]
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: as_parameter(each, name) for key, each in value.items()}
    if value is None or isinstance(value, bool | int | float | str | os.PathLike):
        return os.fspath(value) if isinstance(value, os.PathLike) else value
    raise RummyError(
        f"The parameter {name} holds {quoted(value)}, which cannot be recorded. "
        "Use numbers, text, lists, and dicts whose keys are text."
    )
