"""The index of a folder's reports, and the menus that link the pages and their languages."""

from pathlib import Path
from urllib.parse import quote

from rummy.core.files import write_text
from rummy.core.language import LANGUAGES, translate
from rummy.reports.markup import plain
from rummy.reports.running.pages import PAGE, markdown_to_html, render_page, update_links
from rummy.reports.running.records import RECORD, Record, records_in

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


def index_markdown(records: dict[str, Record]) -> str:
    """Return the index, which gives each report's title, answers, rules and seed."""
    blocks = [f"# {translate('Rummy Lab reports', _common_language(records))}"]
    for name, record in records.items():
        rules_line, *answers = record["answers"] or [""]
        blocks.append(f"## [{plain(record['title'])}]({quote(name)}/README.md)")
        blocks += [answer.replace("](../", "](") for answer in answers]
        if rules_line:
            blocks.append(f"*{rules_line}*")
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
    body = markdown_to_html(markdown).replace('/README.md"', f'/{PAGE}"')
    write_text(index_path(folder), markdown)
    write_text(index_path(folder, "index.html"), render_page(body, "Rummy Lab", language, {}, menu))
    for each in [folder, *(folder / path for path in others.values())]:
        pages = [index_path(each, "index.html"), *(path.with_name(PAGE) for path in each.glob(f"*/{RECORD}"))]
        for page in filter(Path.exists, pages):
            update_links(page)
