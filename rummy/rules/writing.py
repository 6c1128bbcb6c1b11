"""Write rule sets as commented YAML, and build the JSON Schema of rule files."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from rummy.core.files import as_path, check_new, write_text
from rummy.core.settings import Choice, Count, Setting, written
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.rules.loading import FORMAT, load_rules, preset_name, presets

_COMMENT = "# Rules for Rummy Lab. Change any value; a key that is left out keeps its default."


def as_yaml(rules: Rules, comment: str = _COMMENT) -> str:
    """Return the text of a rule file that starts with ``comment`` and sets every key, each below its meaning."""
    lines = [comment, f"format: {FORMAT}", f"game: {rules.game}"]
    if rules.name not in presets():  # an edited copy of a preset should go by its own file's name
        lines.append(f"name: {json.dumps(rules.name, ensure_ascii=False)}")
    for key, setting in rules.settings().items():
        lines += ["", f"# {setting.meaning} ({setting.kind})", f"{key}: {written(getattr(rules, key))}"]
    return "\n".join(lines) + "\n"


def save_rules(rules: Rules, file: str | os.PathLike[str]) -> Path:
    """Write the rules to a new file, and return its path. Raises ``RummyError`` if another file has that name.

    The file has no ``name``, so it goes by its own, and not by that of the file that the rules came from.
    """
    path = as_path("file", file)
    if preset_name(path.name) in (*presets(), "both"):  # by that name alone, the preset would be loaded
        path = path.with_name(f"{path.name}.yml")
    text = as_yaml(replace(rules, name=rules.game))
    if not (path.is_file() and path.read_bytes() == text.encode()):  # saving twice, as a double click does, is no error
        check_new(path)
        write_text(path, text)
    return path


def _property(setting: Setting) -> dict[str, Any]:
    """Return the JSON Schema of one key."""
    values: dict[str, Any] = {"type": "boolean"}
    if isinstance(setting.kind, Count):
        values = {"type": "integer", "minimum": setting.kind.low, "maximum": setting.kind.high}
    elif isinstance(setting.kind, Choice):
        values = {"enum": list(setting.kind.options)}
    return {"description": setting.meaning, "default": setting.default, **values}


def schema() -> dict[str, Any]:
    """Return the JSON Schema that a rule file of either game satisfies."""
    preset_games = {name: load_rules(name).game for name in presets()}
    games = []
    for game, kind in RULE_CLASSES.items():
        own = [name for name in preset_games if preset_games[name] == game]
        start = {
            "description": "The preset or file to start from.",
            "type": "string",
            "examples": own,
            "not": {"enum": [name for name in preset_games if name not in own]},
        }
        header = {
            "$schema": {"type": "string"},
            "format": {"description": "The version of the file format.", "const": FORMAT},
            "name": {"description": "A label for reports.", "type": "string"},
            "game": {"const": game},
            **dict.fromkeys(["extends", "preset", "base"], start),
        }
        keys = {key: _property(setting) for key, setting in kind.settings().items()}
        games.append({"title": game, "properties": header | keys, "additionalProperties": False})
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Rummy Lab rule file",
        "type": "object",
        "anyOf": games,
    }
