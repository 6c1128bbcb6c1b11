"""Rewrite the files that are derived from ``rummy/rules/definitions.py``. Run it as ``python run.py generate``."""

import json
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from rummy.core.files import write_text
from rummy.core.settings import written
from rummy.rules.definitions import RULE_CLASSES, Rules
from rummy.rules.glossary import GROUPS
from rummy.rules.writing import as_yaml, schema

ROOT = Path(__file__).resolve().parents[1]


def default_preset(kind: type[Rules], old_text: str) -> str:
    """Return a game's default preset. The opening comment of the old text is kept, since it names the source."""
    comment = takewhile(lambda line: line.startswith("#"), old_text.splitlines())
    return as_yaml(kind(), "\n".join(comment))  # type: ignore[call-arg]


def table_of_keys(kind: type[Rules]) -> str:
    """Return a Markdown table of a game's rule keys, in their groups."""
    lines = ["| Key | Default | Values | Meaning | Korean |", "|---|---|---|---|---|"]
    for heading, keys in GROUPS[kind.game].items():
        lines.append(f"| **{heading}** | | | | |")
        for key in keys:
            rule = kind.settings()[key]
            lines.append(f"| `{key}` | {written(rule.default)} | {rule.kind} | {rule.meaning} | {rule.korean} |")
    return "\n".join(lines)


def with_tables(manual: str) -> str:
    """Return the manual with each game's table of keys written anew between its two comments."""
    for game, kind in RULE_CLASSES.items():
        start, end = f"<!-- {game} keys -->", f"<!-- end of {game} keys -->"
        before, rest = manual.split(start)
        _, after = rest.split(end)
        manual = f"{before}{start}\n\n{table_of_keys(kind)}\n\n{end}{after}"
    return manual


def generated_files() -> Iterator[tuple[Path, str]]:
    """Yield each generated file with the text that it should have.

    The presets come first. Building the schema loads them, which fails while they still set a deleted key.
    """
    for game, kind in RULE_CLASSES.items():
        preset = ROOT / "data" / "rules" / f"{game}.yml"
        yield preset, default_preset(kind, preset.read_text(encoding="utf-8"))
    yield ROOT / "data" / "rules.schema.json", json.dumps(schema(), indent=1) + "\n"
    manual = ROOT / "docs" / "rules.md"
    yield manual, with_tables(manual.read_text(encoding="utf-8"))


def main() -> None:
    for path, text in generated_files():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            write_text(path, text)
            print(f"Wrote {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
