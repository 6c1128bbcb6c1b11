"""A notebook's parameters. Papermill only warns of a misspelt one, and misreads a default that holds an ``=``."""

import ast
import json
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import Any

from rummy.core.errors import RummyError, nearest, quoted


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
            raise RummyError(f"{notebook} has no parameter {quoted(name)}. {fix}")


def typed_parameters(items: Iterable[str]) -> dict[str, Any]:
    """From ``KEY=VALUE`` items. A value is JSON if it can be read so, and else text."""
    parameters = {}
    for item in items:
        key, sign, value = item.partition("=")
        if not sign:
            raise RummyError(f"{quoted(item)} is not KEY=VALUE. Write it like bot=steady.")
        parameters[key.strip()] = value
        with suppress(ValueError, RecursionError):
            parameters[key.strip()] = json.loads(value)
    return parameters


def check_injected() -> None:
    """Inside a notebook: refuse what Papermill injected if the parameters cell before it does not set it."""
    from IPython.core.getipython import get_ipython

    shell = get_ipython()
    cells = shell.user_ns.get("In", []) if shell else []
    for before, cell in pairwise(cells):
        if cell.startswith("# Parameters\n"):
            refuse_unknown(assigned(cell), assigned(before), "This notebook")
