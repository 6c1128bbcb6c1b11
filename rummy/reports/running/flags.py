"""What a report's flags replace in the user's files. A recorded flag would otherwise hide a later edit of that."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rummy.core.settings import word, written
from rummy.reports.parameters import taken_by
from rummy.rules.definitions import RULE_CLASSES
from rummy.rules.loading import MAX_CHAIN, preset_name, presets
from rummy.rules.reading import read_entries


class Replaced(NamedTuple):
    """The value that ``file`` has for a name, and the one that a flag ``asked`` for instead. Both are text."""

    file: Path | None  # None for a preset, which is not the user's to edit
    value: str
    asked: str


def _rule_text(key: str, value: Any) -> str:
    """Return a rule's value in its standard spelling, so that ``yes`` and ``true`` are the same."""
    for game, kind in RULE_CLASSES.items():
        if taken_by(game, {key: value}):
            return written(kind.settings()[key].kind.read(key, value))
    return str(value)


def _stated(key: str, source: Any, file: Path | None) -> tuple[Path | None, Any]:
    """Follow ``extends`` from a source that ``file`` names. Return the user's last file on the way, and the value.

    The rules are not loaded, since they may be playable only with the flag.
    """
    folder = Path()
    for _ in range(MAX_CHAIN):
        if isinstance(source, Mapping):
            values = {word(name): value for name, value in source.items()}
        else:
            path = presets().get(preset_name(str(source)))
            if path is None:
                path = folder / os.path.expanduser(str(source))
                if not path.is_file():
                    break
                file = path
                folder = path.parent
            values = {entry.key: entry.value for entry in read_entries(path)}
        if key in values:
            return file, values[key]
        source = values.get("extends", values.get("game"))
        if source is None:
            break
    return file, "unset"


def replaced_rules(
    asked: Mapping[str, Any], own: Mapping[str, Any], notebook: Path | None, source: Any, named_in: Path | None
) -> dict[str, Replaced]:
    """Return what each ``asked`` rule replaces: the notebook's ``own`` setting, or else the value in ``source``."""
    found = {}
    for key, value in asked.items():
        file, stated = (notebook, own[key]) if key in own else _stated(key, source, named_in)
        found[key] = Replaced(file, _rule_text(key, stated), _rule_text(key, value))
    return found
