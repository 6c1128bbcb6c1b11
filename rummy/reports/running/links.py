"""Links between reports, which are live only while their target exists, and links to headings."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from rummy.core.files import write_text
from rummy.core.language import catalogue

_REPORT = r"(?:\.\./)?[^\s/()\"]+/README\.md(?:#[^\s()\"]*)?"
_MARKDOWN_LINK = re.compile(rf"(?<![\\!])\[(?P<words>(?:\\.|[^\\\[\]]|\[[^\[\]]*\])*)\]\((?P<to>{_REPORT})\)")
# An anchor without ``href`` shows as plain text, on GitHub too, and keeps the address for later.
_IDLE_LINK = re.compile(rf'<a data-to="(?P<to>{_REPORT})">(?P<words>.*?)</a>', re.DOTALL)
_HTML_LINK = re.compile(r'<a data-to="(?P<to>[^"]*)"(?: href="[^"]*")?')


def slug(heading: str) -> str:
    """Return the anchor that GitHub gives a heading. JupyterLab's anchor for that heading has the same slug."""
    return re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")


def heading_anchor(fragment: str, language: str) -> str:
    """Return the anchor of the heading that a link's fragment names, in a report that may be a translation."""
    wanted = slug(unquote(fragment))
    for english, translated in catalogue(language).items():
        if english.startswith("#") and slug(english.lstrip("#")) == wanted:
            return slug(translated.lstrip("#"))
    return wanted


def markdown_links(markdown: str, exists: Callable[[str], bool] = lambda _: True) -> str:
    """Make each link to a report live if ``exists`` says so of its address, and plain text if not."""

    def link(found: re.Match[str]) -> str:
        return found[0] if exists(found["to"]) else f'<a data-to="{found["to"]}">{found["words"]}</a>'

    return _MARKDOWN_LINK.sub(link, _IDLE_LINK.sub(r"[\g<words>](\g<to>)", markdown))


def update_links(page: Path) -> None:
    """In a file of Markdown or HTML, activate the links to pages that exist now, and deactivate the others."""

    def exists(address: str) -> bool:
        return (page.parent / unquote(address.partition("#")[0])).exists()

    def html_link(found: re.Match[str]) -> str:
        idle = f'<a data-to="{found["to"]}"'
        return f'{idle} href="{found["to"]}"' if exists(found["to"]) else idle

    before = page.read_text(encoding="utf-8", errors="replace")
    after = markdown_links(before, exists) if page.suffix == ".md" else _HTML_LINK.sub(html_link, before)
    if after != before:
        write_text(page, after)
