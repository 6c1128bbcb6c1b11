"""From a preset's name, a file or a mapping, with overrides, to a rule set."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, overload

from rummy.core.errors import RummyError, nearest, quoted
from rummy.core.files import bundled, check_format
from rummy.core.settings import Choice, Count, read_pairs, several, word, written
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.rules.glossary import help_with
from rummy.rules.reading import Entry, read_entries

FORMAT = 1
MAX_CHAIN = 20
MAX_NAME = 200
RulesLike = Rules | str | os.PathLike[str] | Mapping[str, Any]
_log = logging.getLogger(__name__)
_Kind = TypeVar("_Kind", bound=Rules)
_HEADER = ("format", "name", "game", "extends", "$schema")


def presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted((bundled("data") / "rules").glob("*.yml"), key=lambda p: p.stem)}


@overload
def load_rules(rules: _Kind, /, **overrides: Any) -> _Kind: ...
@overload
def load_rules(rules: RulesLike = ..., /, **overrides: Any) -> Any: ...  # a name or a file may be of either game
def load_rules(rules: RulesLike = "hula", /, **overrides: Any) -> Rules:
    """Return a frozen rule set from a preset's name, a YAML or JSON file, a mapping or another rule set.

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
    path = _locate(os.fspath(rules), Path())
    loaded = _build(read_entries(path), path.parent, (path.resolve(),), changes)
    if path not in presets().values():
        _log.debug("Read rules from %s", path, extra={"rule_files": {path.name: loaded}})
    return loaded


def parse_overrides(settings: Mapping[str, Any] | Iterable[str] | str | None) -> dict[str, Any]:
    """Overrides from a mapping, from ``KEY=VALUE`` items, or from one text of such items with commas between."""
    if isinstance(settings, Mapping):
        return {entry.key: entry.value for entry in _entries(settings)}
    if settings is None:
        return {}
    items = [item for item in settings.split(",") if item.strip()] if isinstance(settings, str) else settings
    return read_pairs(several(items), word)


def load_both(rules: RulesLike, overrides: Mapping[str, Any] | str | None = None) -> tuple[Rules | None, Rules | None]:
    """(Hula rules, Rummikub rules), with None for a game not asked for. ``"both"`` is both default presets.

    An override then goes to each game that has its key.
    """
    changes = parse_overrides(overrides)
    if not (isinstance(rules, str) and word(rules) == "both"):
        chosen = load_rules(rules, **changes)
        return (chosen, None) if chosen.game == "hula" else (None, chosen)
    known = {key: None for kind in RULE_CLASSES.values() for key in kind.settings()}
    for key in changes.keys() - known.keys():
        raise RummyError(f"Unknown rule {quoted(key)}. {help_with(key, known)}")
    loaded = []
    for game, kind in RULE_CLASSES.items():
        with _placed(f"Under the {game} rules (name the rules to report on one game only): "):
            loaded.append(load_rules(game, **{key: changes[key] for key in changes if key in kind.settings()}))
    return loaded[0], loaded[1]


def differences(first: Rules, second: Rules) -> dict[str, tuple[Any, Any]]:
    if first.game != second.game:
        raise RummyError(f"These are rules of two games, {first.game} and {second.game}. Give two of the same game.")
    pairs = {key: (getattr(first, key), getattr(second, key)) for key in first.settings()}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def describe(rules: Rules) -> str:
    """The name, and whatever differs from the preset of that name or else from the game's defaults."""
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
    try:
        yield
    except RummyError as error:
        raise RummyError(f"{place}{error}") from None


def preset_name(typed: str) -> str:
    """A preset's or a report's name in its one spelling."""
    return word(typed).replace("_", "-")


def _locate(name: str, folder: Path) -> Path:
    preset = preset_name(name)
    if preset in presets():
        return presets()[preset]
    path = folder / os.path.expanduser(name) if "\0" not in name and name.isprintable() else None
    if path and name and os.path.exists(path):
        return path
    raise RummyError(f"There is no preset or file called {quoted(name)}. {nearest(preset, presets())}")


def _build(entries: list[Entry], folder: Path, chain: tuple[Path, ...], overrides: list[Entry]) -> Rules:
    header = {entry.key: entry for entry in entries if entry.key in _HEADER}
    body = [entry for entry in entries if entry.key not in _HEADER]
    if "format" in header:
        with _placed(header["format"].place):
            check_format("the file", Count(1, 10**6).read("format", header["format"].value), FORMAT)
    base = _base(header, body, folder, chain)
    name = str(header["name"].value) if "name" in header else chain[-1].stem if chain else base.name
    name = name.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON writes emoji in two halves
    name = " ".join("".join(c if c.isprintable() else " " for c in name).split())[:MAX_NAME]
    return _changed(replace(base, name=name), body + overrides)


def _base(header: dict[str, Entry], body: list[Entry], folder: Path, chain: tuple[Path, ...]) -> Rules:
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
    known = {game: sum(entry.key in kind.settings() for entry in body) for game, kind in RULE_CLASSES.items()}
    if known["hula"] == known["rummikub"]:
        source = chain[-1].name if chain else "The mapping"
        raise RummyError(f"{source} does not say which game it is. Add 'extends: hula' or 'extends: rummikub'.")
    return max(known, key=known.__getitem__)


def _changed(rules: Rules, entries: list[Entry]) -> Rules:
    settings, values = rules.settings(), {}
    for key, value, place in entries:
        with _placed(place):
            if key not in settings:
                raise RummyError(f"Unknown {rules.game} rule {quoted(key)}. {help_with(key, settings)}")
            values[key] = settings[key].kind.read(key, value)
    deal = [
        entry.place for entry in entries if entry.key in ("players", "hand_size", "rack_size", "copies", "thrower_pays")
    ]
    with _placed(deal[-1] if deal else ""):
        return replace(rules, **values)  # type: ignore[arg-type]
