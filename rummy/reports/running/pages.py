"""A report as one page of HTML, which opens offline and fits a phone."""

import base64
import re
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from rummy.core.files import write_text
from rummy.core.language import LANGUAGES, translate

PAGE = "report.html"
MOST_COLUMNS = 4  # that a phone shows side by side; a wider table becomes a list of its rows there
_LINK = re.compile(r'<a data-to="([^"]*)"(?: href="[^"]*")?')
_STYLE = """
body{max-width:44rem;margin:1rem auto 3rem;padding:0 .8rem;font:17px/1.55 system-ui,sans-serif;color:#1c1c1c;
background:#fff;overflow-wrap:break-word}:lang(ko){word-break:keep-all}
h1,h2,h3{line-height:1.25}h1{font-size:1.7em}h2{margin-top:2.2rem;border-bottom:1px solid #ddd}
img{max-width:100%;height:auto}a[href]{color:#0060a0}code{font-size:.9em}em{color:#555}
nav a{display:inline-block;padding:.5rem 1.2rem .5rem 0}nav a:not([href]){display:none}
table{border-collapse:collapse;font-size:15px;font-variant-numeric:tabular-nums}
th,td{border-bottom:1px solid #ddd;padding:.3rem .5rem;text-align:left;vertical-align:top}
td small{color:#555;font-size:13px;display:inline-block}
pre{background:#f5f5f5;padding:.8rem;white-space:pre-wrap;overflow-wrap:anywhere;font-size:14px}
.wide{overflow-x:auto;background:linear-gradient(90deg,#fff 50%,#fff0) 0/40px 100% no-repeat local,
linear-gradient(270deg,#fff 50%,#fff0) 100%/40px 100% no-repeat local,
linear-gradient(90deg,#0005,#0000) 0/16px 100% no-repeat,linear-gradient(270deg,#0005,#0000) 100%/16px 100% no-repeat}
@media print{nav,a[download]{display:none}body{font-size:13px;max-width:none}th,td{padding:.15rem .5rem}}
@media (max-width:600px){th,td{padding:.3rem}table{font-size:14px}
.list,.list tbody,.list tr{display:block}.list thead{display:none}.list tr{border-bottom:1px solid #bbb;padding:.4rem 0}
.list td{display:flex;justify-content:space-between;gap:.4rem;border:0;padding:0}
.list td::before{content:attr(data-name);color:#555;margin-right:auto}}
"""


class _Renderer(IPythonRenderer):
    """Formulas become MathML, which a browser draws with no script."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        super().__init__(escape=False, exclude_anchor_links=True)
        self._warn = warn

    def _embed_image_or_attachment(self, src: str) -> str:
        return src  # the draft copies images, and warns of those that are missing

    def _math(self, body: str, display: str) -> str:
        try:
            math = convert(body, display=display)
        except Exception:  # it raises whatever it stumbles on
            math = "\\"
        if "\\" in math:
            self._warn(f"the formula {body[:60]} cannot be drawn, and is shown as it is typed")
        return f"<code>{escape(body)}</code>" if "\\" in math else math

    def inline_math(self, body: str) -> str:
        return self._math(body, "inline")

    def block_math(self, body: str) -> str:
        return self._math(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self._math(body if name.startswith("equation") else f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")


def as_fragment(markdown: str, warn: Callable[[str], None] = print) -> str:
    return str(MarkdownWithMath(renderer=_Renderer(warn), plugins=None).render(markdown))


def _fit(soup: Any, table: Any) -> None:
    names = [cell.get_text() for cell in table.select("thead th")]
    if (
        len(names) > MOST_COLUMNS
        and not table.attrs
        and all(len(row("td")) == len(names) for row in table.select("tbody tr"))
    ):
        table["class"] = "list"
        for row in table.select("tbody tr"):
            for cell, name in zip(row("td"), names, strict=True):
                cell["data-name"] = name
    for cell in table("td"):
        if found := re.fullmatch(r"([^()]*\d%?) ?(\([^()]*\d\))", cell.string or ""):
            cell.string = f"{found[1]} "
            cell.append(soup.new_tag("small", string=found[2]))


def as_page(body: str, title: str, language: str, files: dict[str, tuple[str, bytes]], links: dict[str, str]) -> str:
    """``links`` are the page's menu. A link to another page gets its address from ``relink``."""
    soup: Any = BeautifulSoup(body, "html.parser")
    for table in soup("table"):
        _fit(soup, table)
    for wide in soup.select("table, math[display=block]"):
        wide.wrap(soup.new_tag("div", attrs={"class": "wide"}))
    for tag, key in [
        *((tag, "src") for tag in soup.select("img[src]")),
        *((tag, "href") for tag in soup.select("a[href]")),
    ]:
        name = unquote(tag[key])
        if name in files:
            tag.attrs |= {"download": name} if key == "href" else {}
            tag[key] = f"data:{files[name][0]};base64,{base64.b64encode(files[name][1]).decode()}"
        elif key == "href" and re.fullmatch(r"\.\./[^/]+/README\.md", name):
            tag.attrs = {"data-to": tag[key].replace("README.md", PAGE)}
    menu = "".join(f'<a data-to="{escape(to)}">{escape(words)}</a>' for to, words in links.items())
    return (
        f'<!doctype html>\n<html lang="{escape(language)}"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width,initial-scale=1"><title>{escape(title)}</title>'
        f"<style>{_STYLE}</style></head>\n<body>\n<nav>{menu}</nav>\n{soup}</body></html>\n"
    )


def menu_of(folder: Path, language: str, index: str, name: str = "") -> dict[str, str]:
    """For the report of this name, or for the index. Another language's reports are in a folder named for it."""
    up, page = "../" * bool(name), f"{quote(name)}/{PAGE}" if name else "index.html"
    links = {f"../{index}": translate("All reports", language)} if name else {}
    if language == "en":
        return links | {f"{up}{other}/{page}": words for other, words in LANGUAGES.items() if other != "en"}
    return links | ({f"{up}../{page}": LANGUAGES["en"]} if folder.resolve().name == language else {})


def relink(page: Path) -> None:
    """Link to each page that is there now, and to no other."""
    before = page.read_text(encoding="utf-8")

    def link(found: re.Match[str]) -> str:
        return f'<a data-to="{found[1]}"' + f' href="{found[1]}"' * (page.parent / unquote(found[1])).exists()

    if (after := _LINK.sub(link, before)) != before:
        write_text(page, after)
