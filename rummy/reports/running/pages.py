"""Render Markdown as one page of HTML, which opens offline and fits a phone."""

import base64
import mimetypes
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import mistune
from bs4 import BeautifulSoup
from jinja2 import Environment, PackageLoader
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from rummy.reports.running.formulas import with_formulas
from rummy.reports.running.links import slug

PAGE = "report.html"
MAX_PHONE_COLUMNS = 4  # on a phone, a wider table becomes a list of its rows
_TEMPLATES = Environment(loader=PackageLoader(__package__, "."), autoescape=True, keep_trailing_newline=True)


class _Renderer(IPythonRenderer):
    """Renders Markdown as nbconvert does, for a page that runs no script."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        super().__init__(escape=False, exclude_anchor_links=True)
        self._warn = warn

    def _embed_image_or_attachment(self, src: str) -> str:
        return src  # nbconvert would raise for a missing attachment, of which the export only warns

    def block_mermaidjs(self, code: str) -> str:
        self._warn("a Mermaid diagram needs a script, so the page shows its code. Paste a picture of it instead")
        return super().block_mermaidjs(code)


def markdown_to_html(markdown: str, warn: Callable[[str], None] = print) -> str:
    """Render Jupyter's Markdown, and call ``warn`` for each formula or diagram that cannot be drawn."""
    render = mistune.create_markdown(renderer=_Renderer(warn), plugins=MarkdownWithMath.DEFAULT_PLUGINS)
    return with_formulas(markdown, lambda text: str(render(text)), warn)


def as_text(markdown: str) -> str:
    """Return what a reader would see of some Markdown, on one line."""
    page = BeautifulSoup(markdown_to_html(markdown, warn=lambda _: None), "html.parser")
    return " ".join(page.get_text().split())


def _fit_to_phone(soup: Any, table: Any) -> None:
    """Let a wide, unstyled table become a list, and set the interval in a cell like ``5% (4 to 6)`` smaller."""
    names, rows = [cell.get_text() for cell in table.select("thead th")], table.select("tbody tr")
    if len(names) > MAX_PHONE_COLUMNS and not table.attrs and all(len(row("td")) == len(names) for row in rows):
        table["class"] = "list"
        for row in rows:
            for cell, name in zip(row("td"), names, strict=True):
                cell["data-name"] = name
    for cell in table("td"):
        if found := re.fullmatch(r"([^()]*\d%?) ?(\([^()]*\d\))", cell.string or ""):
            cell.string = f"{found[1]} "
            cell.append(soup.new_tag("small", string=found[2]))


def _name_headings(soup: Any) -> None:
    """Give each heading the anchor that it has on GitHub, where a repeated one is numbered."""
    seen = Counter[str]()
    for heading in soup.select(":is(h1, h2, h3, h4, h5, h6):not([id])"):
        name = slug(heading.get_text())
        heading["id"] = f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


def data_url(name: str, content: bytes) -> str:
    """Return an address that holds the content of a file with this name."""
    own_types = {".csv": "text/csv", ".yml": "application/yaml"}  # systems differ on these: Windows says Excel
    media_type = own_types.get(Path(name).suffix) or mimetypes.guess_type(name)[0]
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def render_page(body: str, title: str, language: str, files: dict[str, bytes], menu: dict[str, str]) -> str:
    """Return a whole page with the ``files`` embedded. Links to other pages are inactive until ``update_links``."""
    soup: Any = BeautifulSoup(body, "html.parser")
    _name_headings(soup)
    for table in soup("table"):
        _fit_to_phone(soup, table)
    for wide in soup.select("table, math[display=block]"):
        wide.wrap(soup.new_tag("div", attrs={"class": "wide"}))
    for image in soup.select("img[src]"):
        if (name := unquote(image["src"])) in files:
            image["src"] = data_url(name, files[name])
    for link in soup.select("a[href]"):
        if (name := unquote(link["href"])) in files:
            link.attrs.update(download=name, href=data_url(name, files[name]))
        elif re.fullmatch(r"(\.\./)?[^/]+/README\.md(#.*)?", name):
            link.attrs = {"data-to": link["href"].replace("README.md", PAGE)}
    return _TEMPLATES.get_template("page.html.j2").render(body=str(soup), title=title, language=language, menu=menu)
