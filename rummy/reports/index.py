"""The page that gathers a folder's reports and their answers."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from rummy.core.files import write_text
from rummy.reports.language import LANGUAGES, translate
from rummy.reports.markup import plain
from rummy.reports.orders import RECORD, REPORTS, read_record
from rummy.reports.rendering import as_html

MARK = "<!-- Written by rummy report. -->"


def records_in(folder: Path) -> dict[str, dict[str, Any]]:
    names = sorted(path.parent.name for path in folder.glob(f"*/{RECORD}") if not path.parent.name.startswith("."))
    names.sort(key=lambda name: list(REPORTS).index(name) if name in REPORTS else len(REPORTS))
    return {name: read_record(folder / name) for name in names}


def _language(records: dict[str, dict[str, Any]]) -> str:
    used = {record["parameters"].get("lang", "en") for record in records.values()}
    return used.pop() if len(used) == 1 and used <= set(LANGUAGES) else "en"


def index_text(records: dict[str, dict[str, Any]], page: str = "README.md") -> str:
    blocks = [f"# {translate('Rummy Lab reports', _language(records))}"]
    for name, record in records.items():
        blocks += [f"## [{plain(record['title'])}]({quote(name)}/{page})", *record["answers"][1:]]
        blocks += [f"*{line}*" for line in record["answers"][:1]]  # the rules and the seed
    return "\n\n".join(blocks) + "\n"


def index_path(folder: Path, name: str = "README.md") -> Path:
    """A page that someone else wrote is never replaced."""
    path = folder / name
    ours = not path.exists() or MARK.encode() in path.read_bytes()
    return path if ours else folder / f"rummy-reports{path.suffix}"


def write_index(folder: Path) -> None:
    records = records_in(folder)
    write_text(index_path(folder), f"{index_text(records)}\n{MARK}\n")
    page = as_html(index_text(records, "report.html"), "Rummy Lab", _language(records), {})
    write_text(index_path(folder, "index.html"), f"{page}{MARK}\n")
