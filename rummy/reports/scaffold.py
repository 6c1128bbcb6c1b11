"""``rummy init``: a user's own repository, from the files in ``data/template``."""

import os
from dataclasses import replace
from pathlib import Path

from rummy.core.errors import RummyError
from rummy.core.files import bundled, check_writable, write_text
from rummy.reports.requirement import VARIABLE
from rummy.rules.definitions import Rules
from rummy.rules.writing import as_yaml

_WORKFLOW = ".github/workflows/reports.yml"
_INSTALL_STEP = "      - name: Install the lab\n"
_TEMPLATES = {
    "README.md": "README.md",
    ".gitignore": "gitignore",
    "notebooks/our-table.ipynb": "our-table.ipynb",
    _WORKFLOW: "workflow.yml",
}


def write_repository(folder: Path, rules: Rules, requirement: str) -> tuple[list[Path], list[Path]]:
    """Write the files that ``folder`` lacks. Return those, and the ones that were there and have been kept."""
    if folder.is_file():
        raise RummyError(f"{folder} is a file. Name a folder for the repository.")
    template = bundled("data") / "template"
    texts = {folder / name: (template / source).read_text(encoding="utf-8") for name, source in _TEMPLATES.items()}
    texts[folder / "rules.yml"] = as_yaml(replace(rules, name="our table"))
    texts[folder / "requirements.txt"] = f"{requirement}\n"
    if names := dict.fromkeys(VARIABLE.findall(requirement)):
        secrets = "".join(f"          {name}: ${{{{ secrets.{name} }}}}\n" for name in names)
        with_secrets = f"{_INSTALL_STEP}        env:\n{secrets}"
        texts[folder / _WORKFLOW] = texts[folder / _WORKFLOW].replace(_INSTALL_STEP, with_secrets)
    for path in texts:  # this also makes the folders, without which new/../README.md would seem to be missing
        check_writable(path)
    missing = [path for path in texts if not os.path.lexists(path)]
    for path in missing:
        write_text(path, texts[path])
    return missing, [path for path in texts if path not in missing]
