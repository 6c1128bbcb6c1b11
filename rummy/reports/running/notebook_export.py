"""Convert an executed notebook's text and outputs to Markdown and HTML, and warn of what a report cannot hold."""

import base64
import io
import mimetypes
import os
import re
import textwrap
from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup
from nbconvert.filters import strip_ansi
from nbconvert.preprocessors import CoalesceStreamsPreprocessor, TagRemovePreprocessor
from PIL import Image

from rummy.reports.catalogue import REPORTS
from rummy.reports.markup import plain, without_strikes
from rummy.reports.running.first_screen import Block, FirstScreen
from rummy.reports.running.links import heading_anchor
from rummy.reports.running.pages import data_url, markdown_to_html
from rummy.reports.running.report_spec import report_name
from rummy.reports.running.sanitiser import sanitise

TIMING = re.compile(r"CPU times: .*|Wall time: .*|.* per loop \(mean ± std.*")  # from %time and %timeit
COMPILING = re.compile(r"Compiling the .* once.*")
_FONT_CACHE = "Matplotlib is building the font cache"
_PROGRESS = re.compile(r"\d+%\|[^|]*\| *\S+/\S+ \[[\d:]+<|\[[\d:]+, +[\d.?]+\D*(/s|s/\w+)\]\s*$")  # from tqdm
_ARTIST = r"<(Axes|Figure size|matplotlib\.|seaborn\.|\w+Container object).*?>|\bText\(-?\d.*?['\"]\)"
_IMAGES = {"image/png": ".png", "image/jpeg": ".jpg", "image/svg+xml": ".svg", "image/gif": ".gif"}
_WIDGET = "application/vnd.jupyter.widget-view+json"
_STYLE_OR_SCRIPT = re.compile(r"(?P<code>(`+).+?\2)|<(style|script)\b.*?</\3>\s*", re.DOTALL | re.IGNORECASE)
_JUPYTER_DOLLAR = re.compile(r"(?P<code>(`+).+?\2|\$\$.+?\$\$)|(?<!\\)\\\\\$", re.DOTALL)  # GitHub needs one backslash
_TITLE = re.compile(r"(?s:```.*?```)|^# +(?P<title>.+)\n*", re.MULTILINE)  # a comment in a code block is no title


def _is_progress_widget(data: dict[str, Any]) -> bool:
    return _WIDGET in data and bool(_PROGRESS.search(data.get("text/plain", "")))


def _is_matplotlib_result(text: str) -> bool:
    """Return whether the text shows only artists, perhaps with the limits from ``set`` or the counts from ``hist``."""
    rest = re.sub(_ARTIST, "", text, flags=re.DOTALL)
    return rest != text and (not re.search(r"\d", rest) or text.startswith(("[", "(array(")))


def _code_block(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join([f"{fence}text", strip_ansi(text).strip("\n").rstrip(), fence])


def _image_bytes(encoded: str) -> bytes:
    """Decode an image from a notebook, which holds SVG as text and the other formats in Base64."""
    return encoded.encode() if "<" in encoded else base64.b64decode(encoded)


def _narrowed(png: bytes, width: int) -> bytes:
    """Return a PNG that is at most ``width`` pixels wide."""
    image, buffer = Image.open(io.BytesIO(png)), io.BytesIO()
    if not 0 < width < image.width:
        return png
    image.resize((width, max(image.height * width // image.width, 1))).save(buffer, "png")
    return buffer.getvalue()


class NotebookExport:
    """The content of an executed notebook that lies in ``folder``, without its code.

    nbconvert's exporters return one string, with scripts, progress bars and the text of widgets in it. A report needs
    each output as a block that can be moved, named or left out with a warning.
    """

    def __init__(self, notebook: Any, folder: Path, language: str) -> None:
        self.title = ""
        self.files: dict[str, bytes] = {}
        self.warnings: list[str] = []
        self.answers: list[str] = []
        self.figure_hashes: dict[str, str] = {}
        self.notes: list[dict[str, Any]] = []  # each output's metadata under "rummy"
        self.has_numbers = False  # in the text of an output
        self._blocks: list[Block] = []
        self._counts = Counter[str]()
        self._folder = folder
        self._language = language
        self._prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        remove_tagged = TagRemovePreprocessor(
            remove_cell_tags={"remove_cell"}, remove_all_outputs_tags={"remove_output"}
        )
        notebook, _ = remove_tagged.preprocess(deepcopy(notebook), {})
        notebook, _ = CoalesceStreamsPreprocessor().preprocess(notebook, {})
        for cell in notebook.cells:
            self._cell_label = cell.metadata.get("place", "")
            if cell.cell_type == "code":
                self._add_outputs(cell.outputs)
            elif cell.cell_type == "markdown":
                self._add_prose(cell.source, cell.get("attachments", {}))
            elif cell.source.strip():
                self._warn("a raw cell is left out. Make it Markdown")
        self.first_screen = FirstScreen(self._blocks)

    def _warn(self, message: str) -> None:
        warning = f"{self._cell_label}: {message.rstrip('.')}."
        if warning not in self.warnings:
            self.warnings.append(warning)

    def _add(self, markdown: str, html: str | None = None, kind: str = "text") -> None:
        """Add a block. Only the page gets styles, since GitHub would print them."""
        if markdown.strip():
            html = html or sanitise(markdown_to_html(markdown, self._warn), self._warn)
            for_github = _JUPYTER_DOLLAR.sub(lambda found: found["code"] or r"\$", markdown)
            self._blocks.append(Block(_STYLE_OR_SCRIPT.sub(r"\g<code>", for_github), html, kind))

    def _add_prose(self, source: str, attachments: dict[str, Any]) -> None:
        """Add Markdown. The first main heading is the title, and becomes a block of its own."""
        markdown = self._localise(without_strikes(source), attachments)
        heading = next((found for found in _TITLE.finditer(markdown) if found["title"]), None)
        if heading and not self.title:
            self.title = heading["title"]
            self._add(f"# {self.title}", kind="title")
            markdown = markdown[: heading.start()] + markdown[heading.end() :]
        self._add(markdown)

    def _add_file(self, kind: str, suffix: str, content: bytes, stem: str | None = None) -> str:
        """Add a file and return its name. Without a free ``stem`` it is numbered, like ``figure-1.png``."""
        if stem and f"{stem}{suffix}".lower() in map(str.lower, self.files):
            self._warn(f"the name {stem} is used twice, so this {kind} is numbered instead")
            stem = None
        while not stem or f"{stem}{suffix}" in self.files:
            self._counts[kind] += 1
            stem = f"{kind}-{self._counts[kind]}"
        self.files[f"{stem}{suffix}"] = content
        return f"{stem}{suffix}"

    def _copy_image(self, address: str, attachments: dict[str, Any]) -> str | None:
        """Copy a pasted image, or one in a file, into the report. Return its name there, or None if there is none."""
        pasted = {f"attachment:{unquote(name)}": bundle for name, bundle in attachments.items()}
        for media_type, encoded in pasted.get(unquote(address), {}).items():
            if media_type in _IMAGES:
                return self._add_file("image", _IMAGES[media_type], _image_bytes(encoded))
        url = urlsplit(address)
        path = self._folder / unquote(url.path)
        if not url.scheme and (mimetypes.guess_type(path)[0] or "").startswith("image/") and path.is_file():
            return self._add_file("image", path.suffix.lower(), path.read_bytes())
        if url.scheme != "data":
            shown = unquote(address)[:80]
            self._warn(f"the image {shown} is not in the notebook or beside it, so it is not in the report")
        return None

    def _replace_address(self, source: str, address: str, new: str) -> str:
        """Replace the address of a link or an image, whichever of its characters the author percent-encoded."""
        spellings = (f"(?:{re.escape(each)}|(?i:%{each.encode().hex('%')}))" for each in unquote(address))
        source, count = re.subn(rf"(?<=[(<\"'= ]){''.join(spellings)}(?=[)>\"'\s]|$)", new, source)
        if not count and new not in source:
            self._warn(f"the address {unquote(address)[:80]} is written in a way that a report cannot follow")
        return source

    def _localise(self, source: str, attachments: dict[str, Any]) -> str:
        """Point the source's images at copies in the report, and its links at reports and their headings."""
        soup = BeautifulSoup(markdown_to_html(source, warn=lambda _: None), "html.parser")
        for address in dict.fromkeys(str(image["src"]) for image in soup.select("img[src]")):
            if name := self._copy_image(address, attachments):
                source = self._replace_address(source, address, name)
        for address in (str(link["href"]) for link in soup.select("a[href]")):
            url = urlsplit(address)
            path = unquote(url.path) if url.scheme in ("", "attachment") else ""
            if path.endswith(".ipynb"):
                if Path(path).stem not in REPORTS and not os.path.exists(self._folder / path):
                    self._warn(f"the notebook {path[:80]} is linked to, and is not there")
                report = f"../{quote(report_name(Path(path)))}/README.md"
                source = self._replace_address(source, address, report + self._anchor(url.fragment))
            elif path:
                self._warn(f"the file {path[:80]} is linked to, and is not copied into the report")
            elif address.startswith("#"):
                own_anchor = rf"\b(id|name)=[\"']?{re.escape(unquote(url.fragment))}[\"'\s>]"
                if url.fragment and not re.search(own_anchor, self._prose + source):
                    source = self._replace_address(source, address, self._anchor(url.fragment))
        return source

    def _anchor(self, fragment: str) -> str:
        return f"#{heading_anchor(fragment, self._language)}" if fragment else ""

    def _add_outputs(self, outputs: list[Any]) -> None:
        first_block = len(self._blocks)
        outputs = [output for output in outputs if not _is_progress_widget(output.get("data", {}))]
        for is_stream, group in groupby(outputs, lambda output: output.output_type == "stream"):
            if is_stream:
                self._add_streams(group)
            else:
                for output in group:
                    self._add_display(output.get("data", {}), output.get("metadata", {}))
        texts = (TIMING.sub("", block.markdown) for block in self._blocks[first_block:] if not block.image)
        self.has_numbers |= any(re.search(r"\d", text) for text in texts)

    def _add_streams(self, streams: Iterable[Any]) -> None:
        """Add the printed text as one block, since it is chance where stderr interrupts it."""
        printed = ""
        for stream in streams:
            lines = [
                line
                for line in stream.text.splitlines(keepends=True)
                if not (_PROGRESS.search(line) or COMPILING.match(line) or line.startswith(_FONT_CACHE))
            ]
            if stream.name == "stdout":
                printed += "".join(lines)
            else:
                for line in list(filter(str.strip, lines))[:20]:
                    self._warn(f"it wrote to stderr, which is left out: {strip_ansi(line).strip()[:300]}")
        if printed.strip():
            self._add(_code_block(printed))

    def _add_display(self, data: dict[str, Any], metadata: dict[str, Any]) -> None:
        """Add an output in the richest of its formats that a still page can show."""
        note, text, csv_link = metadata.get("rummy", {}), data.get("text/plain", ""), ""
        self.notes.append(note)
        if "warning" in note:
            self._warn(note["warning"])
        if "text/csv" in data:
            # Excel reads UTF-8 only after a byte order mark.
            content = data["text/csv"].encode("ascii" if data["text/csv"].isascii() else "utf-8-sig")
            csv_link = f"[CSV]({quote(self._add_file('table', '.csv', content, note.get('name')))})"
        if image_type := next((each for each in _IMAGES if each in data), None):
            self._add_figure(image_type, data[image_type], note, metadata.get(image_type, metadata).get("width"))
        elif "application/yaml" in data and note:
            name = self._add_file("rules", ".yml", data["application/yaml"].encode(), note.get("name"))
            self._add(f"{text} [{plain(name)}]({quote(name)})")
        elif "text/markdown" in data and csv_link:
            self._add_numbers(data["text/markdown"], csv_link, note)
        elif "text/markdown" in data:
            self._add_paragraph(data["text/markdown"], note)
        elif "text/html" in data:
            self._add_html(data["text/html"])
            self._add(csv_link)
        elif "text/latex" in data:
            self._add(re.sub(r"^\$\\displaystyle (.*)\$$", r"$$\1$$", data["text/latex"].strip(), flags=re.DOTALL))
        elif _WIDGET in data and (not text or re.match(r"\w+\(", text)):
            self._warn("a widget is left out, as a report is a still page")
        elif _is_matplotlib_result(text):
            pass
        elif (data and "text/plain" not in data) or re.fullmatch(r"<IPython\..*>|<[^<>]* at 0x\w+>", text):
            self._warn(f"an output ({', '.join(data)}) has no form that a page can show")
        elif text:
            self._add(_code_block(re.sub(r" at 0x[0-9a-fA-F]+(?=>)", "", text)))  # addresses differ between runs

    def _add_paragraph(self, source: str, note: dict[str, Any]) -> None:
        if "heading" in note:
            self._add(source, kind="rules")
        elif note.get("answer"):
            markdown = self._localise(without_strikes(source), {})
            self.answers.append(markdown)
            if "warning" in note:
                self._add(textwrap.indent(markdown, "> ", lambda _: True), kind="warning")
            else:
                self._add(markdown, kind="answer")
        else:
            self._add_prose(source, {})

    def _add_numbers(self, markdown: str, csv_link: str, note: dict[str, Any]) -> None:
        """Add a table, or the caption of the figure that was added last."""
        separator = " " if note else "\n\n"  # the link after a named table shares a line with its sample size
        markdown = (markdown + separator + csv_link).lstrip()
        if note.get("caption"):
            self._blocks[-1].markdown += f"\n\n{markdown}"
            self._blocks[-1].html += markdown_to_html(markdown).replace("<p>", '<p class="note">')
            self.has_numbers = True
        else:
            self._add(markdown)
            self._blocks[-1].explanations = note.get("explanations", [])

    def _add_figure(self, media_type: str, encoded: str, note: dict[str, Any], width: int | None) -> None:
        """Add an image. Its ``width`` on the page is half of its pixels if it was drawn for a retina screen."""
        name = self._add_file("figure", _IMAGES[media_type], _image_bytes(encoded), note.get("name"))
        title = note.get("title") or "Figure"
        self.figure_hashes[name] = note.get("drawn", "")
        markdown = f"![{plain(title)}]({quote(name)})"
        html = markdown_to_html(markdown)
        if width:
            html = html.replace("<img ", f'<img width="{escape(str(width))}" ')
        if isinstance(width, int) and media_type == "image/png" and "name" not in note:
            # Markdown has no widths, so the file is scaled down. The page keeps every pixel.
            html = html.replace(f'src="{name}"', f'src="{data_url(name, self.files[name])}"')
            self.files[name] = _narrowed(self.files[name], width)
        self._blocks.append(
            Block(markdown, html, "figure", note.get("explanations", []), {"file": name, "title": title})
        )

    def _add_html(self, html: str) -> None:
        """Add HTML, without the blank lines that would end it in Markdown."""
        self._counts["html"] += 1
        html = re.sub(r"\bT_[0-9a-f]{5}(?![0-9a-f])", f"T_{self._counts['html']}", html)  # pandas' ids are random
        html = re.sub(r"\n\s*(?=\n)", "", f"<div>\n{html}\n</div>")
        html = sanitise(self._localise(html, {}), self._warn)
        self._add(html, html)
