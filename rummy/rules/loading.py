"""Build a rule set from a preset's name, a file or a mapping, and apply overrides to it."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, overload

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.files import bundled, check_format
from rummy.core.settings import Choice, Count, read_pairs, several, word, written
from rummy.rules.definitions import RULE_CLASSES, RuleConflictError, Rules
from rummy.rules.glossary import help_with
from rummy.rules.reading import EMOJI_JOINER, Entry, read_entries

FORMAT = 1
MAX_CHAIN = 20
MAX_NAME = 200
RulesLike = Rules | str | os.PathLike[str] | Mapping[str, Any]
_log = logging.getLogger(__name__)
_Kind = TypeVar("_Kind", bound=Rules)
_HEADER = ("format", "name", "game", "extends", "$schema")


@cache
def presets() -> dict[str, Path]:
    """Return the file of each bundled preset, by name."""
    return {path.stem: path for path in sorted((bundled("data") / "rules").glob("*.yml"), key=lambda p: p.stem)}


@overload
def load_rules(rules: _Kind, /, **overrides: Any) -> _Kind: ...
@overload
def load_rules(rules: RulesLike = ..., /, **overrides: Any) -> Any: ...  # a name or a file may be of either game
def load_rules(rules: RulesLike = "hula", /, **overrides: Any) -> Rules:
    """Return a frozen, validated rule set.

    Args:
        rules: A preset's name, the path of a YAML or JSON file, a mapping with the keys of such a file, or another
            rule set. If a preset and a file have the same name, the preset is loaded.
        **overrides: Rule keys to change, such as ``jokers=2``. A value may also be text, as in a file.

    Returns:
        A ``HulaRules`` or a ``RummikubRules``, with one attribute for each rule key.

    Raises:
        RummyError: There is no such preset or file, the file cannot be read, a key is unknown or repeated, a value
            is not allowed, or the values cannot be played together. For a file, the message gives the line.

    >>> load_rules("hula", jokers=2).jokers
    2
    """
    changes = _entries(overrides)
    if isinstance(rules, Rules):
        return _changed(rules, changes) if changes else rules
    if isinstance(rules, Mapping):
        return _build(_entries(rules), Path(), (), changes)
    if not isinstance(rules, str | os.PathLike):
        raise RummyError(f"Rules are a preset's name or a file, not {quoted(rules)}. {nearest('', presets())}")
    if isinstance(rules, str) and rules in presets() and not changes:
        return _preset(rules)
    path = _locate(os.fspath(rules), Path())
    loaded = _build(read_entries(path), path.parent, (path.resolve(),), changes)
    if path not in presets().values():
        _log.debug("Read rules from %s", path, extra={"rule_files": {path.name: loaded}})
    return loaded


@cache
def _preset(name: str) -> Rules:
    """Read a preset once. Reading it takes far longer than a call of ``solve``."""
    path = presets()[name]
    return _build(read_entries(path), path.parent, (path.resolve(),), [])


def parse_overrides(settings: Mapping[str, Any] | Iterable[str] | str | None) -> dict[str, Any]:
    """Return overrides as a dict, given a mapping, ``KEY=VALUE`` items, or one text of comma-separated items."""
    if isinstance(settings, Mapping):
        return {entry.key: entry.value for entry in _entries(settings)}
    if settings is None:
        return {}
    items = [item for item in settings.split(",") if item.strip()] if isinstance(settings, str) else settings
    return read_pairs(several(items), word)


def differences(first: Rules, second: Rules) -> dict[str, tuple[Any, Any]]:
    """Return both values of each key on which two rule sets of the same game differ."""
    if first.game != second.game:
        raise RummyError(f"These are rules of two games, {first.game} and {second.game}. Give two of the same game.")
    pairs = {key: (getattr(first, key), getattr(second, key)) for key in first.settings()}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def describe(rules: Rules) -> str:
    """Return a label like ``hula (jokers=2)``: the name, and what differs from that preset or from the defaults."""
    base = load_rules(rules.name) if rules.name in presets() else type(rules)()  # type: ignore[call-arg]
    base = base if base.game == rules.game else load_rules(rules.game)
    changes = ", ".join(f"{key}={written(new)}" for key, (_, new) in differences(base, rules).items())
    return f"{rules.name} ({changes})" if changes else rules.name


def _entries(mapping: Mapping[str, Any]) -> list[Entry]:
    entries = [Entry(word(key), value, "") for key, value in mapping.items()]
    for index, entry in enumerate(entries):
        if any(entry.key == earlier.key for earlier in entries[:index]):
            raise RummyError(f"{entry.key} is set twice. Keep one of the two.")
    return entries


@contextmanager
def _placed(place: str) -> Iterator[None]:
    """Put ``place``, such as a file and line, in front of the message of a ``RummyError`` raised inside."""
    try:
        yield
    except RummyError as error:
        raise RummyError(f"{place}{error}") from None


def preset_name(typed: str) -> str:
    """Return the standard spelling of a preset's or a report's name: lower case, with hyphens."""
    return word(typed).replace("_", "-")


def _locate(name: str, folder: Path) -> Path:
    """Return the file of the preset with this name, or else the file of this name relative to ``folder``."""
    preset = preset_name(name)
    if preset in presets():
        return presets()[preset]
    path = folder / os.path.expanduser(name) if "\0" not in name and name.isprintable() else None
    if path and name and os.path.exists(path):
        return path
    raise RummyError(f"There is no preset or file called {quoted(name)}. {nearest(preset, presets())}")


def _build(entries: list[Entry], folder: Path, chain: tuple[Path, ...], overrides: list[Entry]) -> Rules:
    """Build the rules of one file or mapping. ``chain`` holds the files followed so far, ending with this one."""
    header = {entry.key: entry for entry in entries if entry.key in _HEADER}
    body = [entry for entry in entries if entry.key not in _HEADER]
    if "format" in header:
        with _placed(header["format"].place):
            check_format("the file", Count(1, 10**6).read("format", header["format"].value), FORMAT)
    base = _base(header, body, folder, chain)
    name = _label(header["name"].value) if "name" in header else ""
    if not name:
        name = _label(chain[-1].stem) if chain else base.name
    return _changed(replace(base, name=name), body + overrides)


def _label(name: object) -> str:
    """Return a rule set's name as one short line of printable text."""
    if name is None:
        return ""
    text = str(name).encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON writes emoji in two halves
    text = "".join(c if c.isprintable() or c == EMOJI_JOINER else " " for c in text)
    return " ".join(text.split())[:MAX_NAME]


def _base(header: dict[str, Entry], body: list[Entry], folder: Path, chain: tuple[Path, ...]) -> Rules:
    """Return the rules that a file starts from: those that it extends, or else its game's defaults."""
    game = None
    if "game" in header:
        with _placed(header["game"].place):
            game = Choice(tuple(RULE_CLASSES)).read("game", header["game"].value)
    if "extends" not in header:
        return RULE_CLASSES[game or _guess_game(body, chain)]()  # type: ignore[call-arg]
    with _placed(header["extends"].place):
        path = _locate(str(header["extends"].value), folder)
        if path.resolve() in chain or len(chain) >= MAX_CHAIN:
            raise RummyError(
                f"the file starts from itself, or through over {MAX_CHAIN} others. Name a preset, like 'extends: hula'."
            )
    base = _build(read_entries(path), path.parent, (*chain, path.resolve()), [])
    if game and game != base.game:
        raise RummyError(f"{header['game'].place}game is {game}, but it extends rules of {base.game}. Remove one.")
    return base


def _guess_game(body: list[Entry], chain: tuple[Path, ...]) -> str:
    """Return the game that has the most of these keys, for a file that names neither a game nor a preset."""
    known = {game: sum(entry.key in kind.settings() for entry in body) for game, kind in RULE_CLASSES.items()}
    likeliest = [game for game, count in known.items() if count == max(known.values())]
    if len(likeliest) > 1:
        source = chain[-1].name if chain else "The mapping"
        fixes = " or ".join(f"'extends: {game}'" for game in likeliest)
        raise RummyError(f"{source} does not say which game it is. Add {fixes}.")
    return likeliest[0]


def _changed(rules: Rules, entries: list[Entry]) -> Rules:
    """Return the rules with the entries applied. A conflict is reported at the last entry that is part of it."""
    settings, values = rules.settings(), {}
    for key, value, place in entries:
        with _placed(place):
            if key not in settings:
                raise RummyError(f"Unknown {rules.game} rule {quoted(key)}. {help_with(key, settings)}")
            values[key] = settings[key].kind.read(key, value)
    try:
        return replace(rules, **values)  # type: ignore[arg-type]
    except RuleConflictError as error:
        place = next((entry.place for entry in reversed(entries) if entry.key in error.keys), "")
        raise RuleConflictError(f"{place}{error}", error.keys) from None
