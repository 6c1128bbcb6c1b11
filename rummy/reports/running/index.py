"""The index of a folder's reports, and the menus that link the pages and their languages."""

import posixpath
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rummy.core.files import write_text
from rummy.core.language import LANGUAGES, translate
from rummy.reports.markup import plain
from rummy.reports.running.links import update_links
from rummy.reports.running.pages import PAGE, markdown_to_html, render_page
from rummy.reports.running.records import RECORD, Record, records_in
from rummy.reports.running.sanitiser import sanitise

MARKER = "<!-- Written by rummy report. -->"


def _common_language(records: dict[str, Record]) -> str:
    used = {record["parameters"].get("lang", "en") for record in records.values()}
    return used.pop() if len(used) == 1 and used <= set(LANGUAGES) else "en"


def _other_languages(folder: Path, language: str) -> dict[str, str]:
    """Return the relative path of each other language's reports. Translations lie inside the English folder."""
    if language == "en":
        return {other: other for other in LANGUAGES if other != "en"}
    return {"en": ".."} if folder.resolve().name == language else {}


def report_menu(folder: Path, language: str) -> dict[str, str]:
    """Return the labels, by address, of the links at the top of the report in ``folder``."""
    menu = {f"../{index_path(folder.parent, 'index.html').name}": translate("All reports", language)}
    for other, path in _other_languages(folder.parent, language).items():
        menu[f"../{path}/{quote(folder.name)}/{PAGE}"] = LANGUAGES[other]
    return menu


def _first_screen(record: Record) -> dict[str, Any]:
    """Return a report's warnings, answer and figure. An older record lacks them, and gives the first that it lists."""
    if "first_screen" in record:
        return dict(record["first_screen"])
    answers = record["answers"][1:]
    figures = [{"file": name, "title": record["title"]} for name in record.get("drawn", {})]
    return {"warnings": [], "answer": answers[0] if answers else "", "figure": figures[0] if figures else None}


def _seen_from_index(markdown: str, name: str) -> str:
    """Return a report's Markdown with the addresses in it made relative to the folder above."""

    def moved(found: re.Match[str]) -> str:
        address = f"README.md{found[0]}" if found[0].startswith("#") else found[0]
        return posixpath.normpath(f"{quote(name)}/{address}")

    return re.sub(r"(?<=[^\\]\]\()(?!\w+:|/)[^\s)]+", moved, markdown)


def index_markdown(records: dict[str, Record]) -> str:
    """Return the index, which gives each report's question, any warnings, its answer, its figure and its rules."""
    blocks = [f"# {translate('Rummy Lab reports', _common_language(records))}"]
    for name, record in records.items():
        first = _first_screen(record)
        entry = [f"## [{plain(record['title'])}](README.md)", *first["warnings"], first["answer"]]
        if figure := first["figure"]:
            entry.append(f"![{plain(figure['title'])}]({quote(figure['file'])})")
        entry += [f"*{rules_line}*" for rules_line in record["answers"][:1] if rules_line]
        blocks += [_seen_from_index(each, name) for each in entry if each]
    return "\n\n".join([*blocks, MARKER]) + "\n"


def index_path(folder: Path, name: str = "README.md") -> Path:
    """Return where the index goes: under ``name``, unless the user has a file of that name."""
    path = folder / name
    is_ours = not path.exists() or MARKER.encode() in path.read_bytes()
    return path if is_ours else folder / f"rummy-reports{path.suffix}"


def write_index(folder: Path) -> None:
    """Write the index in Markdown and HTML, and update the links of the pages in every language."""
    records = records_in(folder)
    markdown, language = index_markdown(records), _common_language(records)
    others = _other_languages(folder, language)
    menu = {f"{path}/index.html": LANGUAGES[other] for other, path in others.items()}
    body = sanitise(markdown_to_html(markdown), warn=lambda _: None) + MARKER  # each report has had its warnings
    write_text(index_path(folder), markdown)
    write_text(index_path(folder, "index.html"), render_page(body, "Rummy Lab", language, {}, menu))
    for each in [folder, *(folder / path for path in others.values())]:
        pages = [index_path(each), index_path(each, "index.html")]
        pages += [path.with_name(name) for path in each.glob(f"*/{RECORD}") for name in ("README.md", PAGE)]
        for page in filter(Path.exists, pages):
            update_links(page)
