"""``rummy site``: what of a folder of reports may be published. The folder also holds notebooks, with their code."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from rummy.core.errors import RummyError
from rummy.core.language import LANGUAGES
from rummy.reports.running.index import index_path


def _linked_from(page: Path) -> Iterator[Path]:
    """Yield the path that each relative link or image of a page leads to."""
    for tag in BeautifulSoup(page.read_bytes(), "html.parser").select("[href], [src]"):
        address = str(tag.get("href") or tag.get("src") or "")
        if ":" not in address and not address.startswith("/"):
            yield page.parent / unquote(urlsplit(address).path)


def copy_site(reports: Path, site: Path) -> list[Path]:
    """Copy the indexes in ``reports``, and the files there that their links lead to, into a new folder. Return them."""
    if os.path.lexists(site):
        raise RummyError(f"{site} exists, and what it holds would be published too. Delete it, or name a new folder.")
    root = reports.resolve()
    folders = (root, *(root / language for language in LANGUAGES))
    waiting = [page for folder in folders for page in (folder / "index.html", index_path(folder, "index.html"))]
    copies: list[Path] = []
    while waiting:
        path = waiting.pop().resolve()
        private = path.suffix == ".ipynb" or path.name == "record.json"  # even if a page links to it
        if private or not (path.is_relative_to(root) and os.path.isfile(path)):
            continue
        copy = site / path.relative_to(root)
        if copy not in copies:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copies.append(shutil.copyfile(path, copy))
            if path.suffix == ".html":
                waiting += _linked_from(path)
    if not copies:
        raise RummyError(f"{reports} holds no pages. Write them first, with rummy report or rummy report --update.")
    return sorted(copies)
