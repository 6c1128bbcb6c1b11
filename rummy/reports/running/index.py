"""The page that gathers a folder's reports and their answers."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from rummy.core.files import write_text
from rummy.core.language import LANGUAGES, translate
from rummy.reports.markup import plain
from rummy.reports.running.pages import PAGE, as_fragment, as_page, menu_of, relink
from rummy.reports.running.records import RECORD, records_in

MARK = "<!-- Written by rummy report. -->"


def _language(records: dict[str, dict[str, Any]]) -> str:
    used = {record["parameters"].get("lang", "en") for record in records.values()}
    return used.pop() if len(used) == 1 and used <= set(LANGUAGES) else "en"


def index_text(records: dict[str, dict[str, Any]], page: str = "README.md") -> str:
    blocks = [f"# {translate('Rummy Lab reports', _language(records))}"]
    for name, record in records.items():
        blocks += [
            f"## [{plain(record['title'])}]({quote(name)}/{page})",
            *(line.replace("](../", "](") for line in record["answers"][1:]),
        ]
        blocks += [f"*{line}*" for line in record["answers"][:1] if line]  # the rules and the seed
    return "\n\n".join(blocks) + "\n"


def index_path(folder: Path, name: str = "README.md") -> Path:
    """A page that someone else wrote is never replaced."""
    path = folder / name
    ours = not path.exists() or MARK.encode() in path.read_bytes()
    return path if ours else folder / f"rummy-reports{path.suffix}"


def write_index(folder: Path) -> None:
    records = records_in(folder)
    write_text(index_path(folder), f"{index_text(records)}\n{MARK}\n")
    body, language = as_fragment(index_text(records, PAGE)).replace('/README.md"', f'/{PAGE}"'), _language(records)
    page = as_page(body, "Rummy Lab", language, {}, menu_of(folder, language, ""))
    write_text(index_path(folder, "index.html"), f"{page}{MARK}\n")
    others = (
        [folder / each for each in LANGUAGES]
        if language == "en"
        else [folder / ".."] * (folder.resolve().name == language)
    )
    for each in folder, *others:  # the other language's pages can now link to these
        pages = [index_path(each, "index.html"), *(path.with_name(PAGE) for path in each.glob(f"*/{RECORD}"))]
        for path in filter(Path.exists, pages):
            relink(path)
