"""Rule sets as commented YAML, and the JSON Schema of rule files."""

import json
import os
from pathlib import Path
from typing import Any

from rummy.core.files import as_path, check_new, write_text
from rummy.core.settings import Choice, Count, Setting, written
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.rules.loading import FORMAT, preset_name, presets


def as_yaml(rules: Rules) -> str:
    lines = [
        "# Rules for Rummy Lab. Change any value; a key that is left out keeps its default.",
        f"format: {FORMAT}",
        f"game: {rules.game}",
    ]
    if rules.name not in presets():  # an edited copy of a preset should go by its own file's name
        lines.append(f"name: {json.dumps(rules.name, ensure_ascii=False)}")
    for key, setting in rules.settings().items():
        lines += ["", f"# {setting.meaning} ({setting.kind})", f"{key}: {written(getattr(rules, key))}"]
    return "\n".join(lines) + "\n"


def save_rules(rules: Rules, file: str | os.PathLike[str]) -> Path:
    path = as_path("file", file)
    if preset_name(path.name) in (*presets(), "both"):  # by that name alone, the preset would be loaded
        path = path.with_name(f"{path.name}.yml")
    check_new(path)
    write_text(path, as_yaml(rules))
    return path


def _property(setting: Setting) -> dict[str, Any]:
    values: dict[str, Any] = {"type": "boolean"}
    if isinstance(setting.kind, Count):
        values = {"type": "integer", "minimum": setting.kind.low, "maximum": setting.kind.high}
    elif isinstance(setting.kind, Choice):
        values = {"enum": list(setting.kind.options)}
    return {"description": setting.meaning, "default": setting.default, **values}


def schema() -> dict[str, Any]:
    games = []
    for game, kind in RULE_CLASSES.items():
        own = [name for name in presets() if name.startswith("rummikub") == (game == "rummikub")]
        start = {
            "description": "The preset or file to start from.",
            "type": "string",
            "examples": own,
            "not": {"enum": [name for name in presets() if name not in own]},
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
