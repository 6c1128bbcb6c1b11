"""From an executed notebook to a report's files: Markdown, figures, tables, and one page of HTML."""

import base64
import html
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import nbformat
from markdown_it import MarkdownIt

from rummy.reports.markup import plain
from rummy.reports.orders import RECORD, Order

_IMAGES = {"image/png": "png", "image/jpeg": "jpg", "image/svg+xml": "svg"}
_STYLE = """
body{max-width:58rem;margin:2rem auto;padding:0 1rem;font:17px/1.55 system-ui,sans-serif;color:#1c1c1c;background:#fff}
h1,h2,h3{line-height:1.25}h2{margin-top:2.2rem;border-bottom:1px solid #ddd}img{max-width:100%}a{color:#0060a0}
table{border-collapse:collapse;display:block;overflow-x:auto;font-size:14px;font-variant-numeric:tabular-nums}
th,td{border-bottom:1px solid #ddd;padding:.3rem .7rem;text-align:left}
pre{background:#f5f5f5;padding:.8rem;overflow-x:auto}
code{font-size:.9em}em{color:#555}
"""


def as_html(markdown: str, title: str, language: str, embedded: dict[str, tuple[str, bytes]]) -> str:
    """One file that opens offline. Raw HTML in the Markdown stays text."""
    body = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown)
    for name, (kind, data) in embedded.items():
        address = f"data:{kind};base64,{base64.b64encode(data).decode()}"
        body = body.replace(f'src="{name}"', f'src="{address}"').replace(
            f'href="{name}"', f'download="{name}" href="{address}"'
        )
    return (
        f'<!doctype html>\n<html lang="{html.escape(language)}"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width,initial-scale=1"><title>{html.escape(title)}</title>'
        f"<style>{_STYLE}</style></head>\n<body>\n{body}</body></html>\n"
    )


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join([f"{fence}text", re.sub(r"\x1b\[[0-9;]*m", "", text).rstrip(), fence])


class _Draft:
    def __init__(self) -> None:
        self.blocks: list[str] = []
        self.answers: list[str] = []
        self.files: dict[str, tuple[str, bytes]] = {}
        self._unnamed: Counter[str] = Counter()

    def _attach(self, about: dict[str, Any], noun: str, suffix: str, kind: str, data: bytes) -> str:
        name = re.sub(r"[^a-z0-9-]", "", str(about.get("name", "")))
        if not name or f"{name}.{suffix}" in self.files:
            self._unnamed[noun] += 1
            name = f"{noun}-{self._unnamed[noun]}"
        self.files[f"{name}.{suffix}"] = kind, data
        return f"{name}.{suffix}"

    def add(self, output: Any) -> None:
        data, about = output.get("data", {}), output.get("metadata", {}).get("rummy", {})
        image = next((kind for kind in _IMAGES if kind in data), None)
        if image:
            content = data[image].encode() if image == "image/svg+xml" else base64.b64decode(data[image])
            name = self._attach(about, "figure", _IMAGES[image], image, content)
            self.blocks.append(f"![{plain(about.get('title', 'Figure'))}]({name})")
        elif "text/csv" in data:
            name = self._attach(about, "table", "csv", "text/csv", data["text/csv"].encode())
            self.blocks.append(f"{data.get('text/markdown', '')}{' ' if about else chr(10) * 2}[CSV]({name})")
        elif "text/markdown" in data:
            self.blocks.append(data["text/markdown"])
            self.answers += [data["text/markdown"]] * bool(about.get("answer"))
        elif "text/plain" in data and not re.search(r" at 0x[0-9a-fA-F]+>|^<IPython\.|^\s*\d+%\|", data["text/plain"]):
            self.blocks.append(_fenced(data["text/plain"]))  # but not what differs from run to run


def _draft(notebook: Any) -> _Draft:
    draft = _Draft()
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            draft.blocks.append(cell.source)
        printed = ""  # a kernel cuts printed text into pieces as its timing has it
        outputs: list[dict[str, Any]] = [*cell.get("outputs", []), {}]
        for output in outputs:
            if output.get("output_type") == "stream":
                printed += output["text"] * (output["name"] == "stdout")
                continue
            draft.blocks += [_fenced(printed)] * bool(printed.strip())
            printed = ""
            draft.add(output)
    return draft


def render(notebook: Any, order: Order, folder: Path, home: Path) -> None:
    """Write the report into ``folder``. ``home`` is where it will end up."""
    draft = _draft(notebook)
    markdown = "\n\n".join(draft.blocks) + "\n"
    heading = re.search(r"^# +(.+)", markdown, re.MULTILINE)
    title = heading[1] if heading else order.name
    files = {name: data for name, (_, data) in draft.files.items()} | {
        "README.md": markdown.encode(),
        "report.html": as_html(markdown, title, order.language, draft.files).encode(),
        f"{order.name}.ipynb": nbformat.writes(notebook).encode(),
    }
    record = order.record(home) | {"title": title, "answers": draft.answers, "files": sorted(files)}
    files[RECORD] = (json.dumps(record, indent=1, ensure_ascii=False) + "\n").encode()
    folder.mkdir(parents=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
