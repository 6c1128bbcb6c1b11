"""Read a rule file into keys and values, as text, each with its line."""

import re
from pathlib import Path
from typing import NamedTuple

import yaml

from rummy.core.errors import RummyError
from rummy.core.files import read_text
from rummy.core.settings import word

MAX_BYTES = 100_000
MAX_ALIASES = 100
EMOJI_JOINER = "\u200d"  # invisible, but it makes one emoji out of several
_SHAPE = "Write one rule a line, like 'jokers: 2'."


class Entry(NamedTuple):
    """One key of a rule file, with its value before validation."""

    key: str
    value: object
    place: str  # the start of an error message about this entry


def _as_yaml(text: str) -> str:
    """Mend what people type but YAML refuses: tabs, odd spaces, stray indents, ``key:2``, ``key = 2``, ``2# why``."""
    text = re.sub(r"[^\S\n]", " ", text)
    text = re.sub("[\u200b\u200c\u2060]", "", text)  # invisible marks, which come with text pasted from the web
    text = re.sub(rf"(?<![^\x00-\x7f]){EMOJI_JOINER}+", "", text)  # after ASCII it joins no emoji
    text = re.sub(r"^ *//", "#", text, flags=re.MULTILINE)  # a comment in JSON
    rule = r"^ *([A-Za-z][\w -]{0,60}?) *[:=：] *(?=[^\s#])"
    if re.search(r"^ *[\w-]+ *: *(#.*)?\n +[\w-]", text, re.MULTILINE):
        return text  # nested on purpose, which is refused below
    text = re.sub(rule, r"\1: ", text, flags=re.MULTILINE)
    return re.sub(r"^((?!(?i:name|extends|preset|base):)[\w -]+: [\w.]+)#", r"\1 #", text, flags=re.MULTILINE)


def _scalars(text: str, path: Path) -> list[tuple[str, int]]:
    """Return the keys and values, alternating, each with its line number. YAML's null becomes an empty text.

    This reads the parser's events, so a file can neither construct objects nor expand aliases without limit.
    """
    scalars: list[tuple[str, int]] = []
    anchors: dict[str | None, str] = {}
    mappings = aliases = 0
    for event in yaml.parse(text, Loader=yaml.BaseLoader):
        assert event.start_mark
        line = event.start_mark.line + 1
        if isinstance(event, yaml.CollectionStartEvent):
            mappings += 1
            if mappings > 1 or isinstance(event, yaml.SequenceStartEvent):
                raise RummyError(f"{path}, line {line}: a rule file holds no lists or nested sections. {_SHAPE}")
        elif isinstance(event, yaml.AliasEvent):
            aliases += 1
            if aliases > MAX_ALIASES or event.anchor not in anchors:
                raise RummyError(f"{path}, line {line}: an unknown alias, or over {MAX_ALIASES}. Write the value out.")
            scalars.append((anchors[event.anchor], line))
        elif isinstance(event, yaml.ScalarEvent) and (event.value or (mappings and event.start_mark.column)):
            if not mappings:
                raise RummyError(f"{path}, line {line}: this is not a rule. {_SHAPE}")
            is_null = event.value in ("null", "~") and not event.style
            value = "" if is_null else event.value
            anchors[event.anchor] = value
            scalars.append((value, line))
    return scalars


def read_entries(path: Path) -> list[Entry]:
    """Return a rule file's entries in order. Raises ``RummyError`` unless it is a flat mapping of distinct keys."""
    try:
        scalars = _scalars(_as_yaml(read_text(path, MAX_BYTES)), path)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise RummyError(f"{path}, line {line}: {error.problem}. {_SHAPE}") from None
    except RummyError:
        raise
    except (yaml.YAMLError, ValueError, OverflowError):
        raise RummyError(f"{path} holds characters that are not text. Save it as UTF-8. {_SHAPE}") from None
    if not scalars or len(scalars) % 2:
        raise RummyError(f"{path} holds no complete rules. Start it with a line like 'extends: hula'.")
    entries = []
    lines: dict[str, int] = {}
    for (key, line), (value, _) in zip(scalars[::2], scalars[1::2], strict=True):
        key = word(key)
        key = "extends" if key in ("preset", "base") else key
        if key in lines:
            raise RummyError(f"{path}, line {line}: {key} is already set on line {lines[key]}. Remove one of the two.")
        lines[key] = line
        entries.append(Entry(key, value, f"{path}, line {line}: "))
    return entries
