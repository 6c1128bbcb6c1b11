"""From an executed notebook to a report's files."""

import json
import re
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat

from rummy.reports.running.index import index_path
from rummy.reports.running.notebook_export import Draft
from rummy.reports.running.pages import PAGE, as_page, menu_of
from rummy.reports.running.records import RECORD, record_of
from rummy.reports.running.report_spec import ReportSpec


def render(notebook: Any, order: ReportSpec, folder: Path, home: Path) -> list[str]:
    """Write the report into ``folder``, and return the warnings. ``home`` is where it will end up."""
    draft = Draft(deepcopy(notebook), order.path.parent)
    markdown, html = ("\n\n".join(block[side] for block in draft.blocks) + "\n" for side in (0, 1))
    heading = re.search(r"^# +(.+)", markdown, re.MULTILINE)
    title = heading[1] if heading else order.name
    menu = menu_of(home.parent, order.language, index_path(home.parent, "index.html").name, home.name)
    files = {name: data for name, (_, data) in draft.files.items()} | {
        "README.md": markdown.encode(),
        PAGE: as_page(html, title, order.language, draft.files, menu).encode(),
        f"{order.name}.ipynb": nbformat.writes(notebook).encode(),
    }
    record = record_of(order, home) | ({"rules": draft.rules} if draft.rules else {})
    answers = draft.answers if any(draft.answers) else []
    record |= {"title": title, "answers": answers, "files": sorted(files), "drawn": draft.drawn}
    has_code = any(cell.cell_type == "code" and cell.source.strip() for cell in notebook.cells)
    record |= {"rule_files": draft.rule_files, "has_numbers": draft.has_numbers or not has_code}
    record |= {"weights": sorted(draft.weights)} if draft.weights else {}
    files[RECORD] = (json.dumps(record, indent=1, ensure_ascii=False) + "\n").encode()
    folder.mkdir(parents=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return list(dict.fromkeys(draft.warnings))
