"""Carry an executed notebook's words and outputs into a draft, and name whatever cannot be carried."""

import base64
import mimetypes
import re
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup
from nbconvert.filters import strip_ansi
from nbconvert.preprocessors import CoalesceStreamsPreprocessor, Preprocessor, TagRemovePreprocessor

from rummy.reports.markup import plain
from rummy.reports.running.pages import as_fragment
from rummy.reports.running.report_spec import report_name

_IMAGES = {"image/png": ".png", "image/jpeg": ".jpg", "image/svg+xml": ".svg", "image/gif": ".gif"}
_WIDGET = "application/vnd.jupyter.widget-view+json"
_ACTIVE = ["script", "iframe", "object", "embed", "link", "meta", "base", "form", "audio", "video"]
_PROGRESS = re.compile(r"\d+%\|[^|]*\| *\S+/\S+ \[[\d:]+<|\[[\d:]+, +[\d.?]+\D*(/s|s/\w+)\]\s*$")  # tqdm's
TIMING = re.compile(r"CPU times: .*|Wall time: .*|.* per loop \(mean ± std.*")  # from %time and %timeit
_SETTING_UP = re.compile(r"Compiling the .* once|Matplotlib is building the font cache")
_ARTIST = r"<(Axes|Figure size|matplotlib\.|seaborn\.|\w+Container object).*?>|\bText\(-?\d.*?['\"]\)"
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+(?=>)")


def _is_drawing_call(words: str) -> bool:
    """Whether this is only what Matplotlib returns: artists, with the limits of ``set`` or the counts of ``hist``."""
    rest = re.sub(_ARTIST, "", words, flags=re.DOTALL)
    return rest != words and (not re.search(r"\d", rest) or words.startswith(("[", "(array(")))


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join([f"{fence}text", strip_ansi(text).strip("\n").rstrip(), fence])


class Draft(Preprocessor):
    """``blocks`` are (Markdown, HTML); ``files`` are by name (media type, bytes); ``drawn`` hashes each figure."""

    def __init__(self, notebook: Any, folder: Path) -> None:
        super().__init__()
        self.blocks: list[tuple[str, str]] = []
        self.answers, self.warnings = [""], list[str]()  # the first answer is the line about the rules
        self.files: dict[str, tuple[str, bytes]] = {}
        self.rule_files: dict[str, Any] = {}
        self.weights: set[str] = set()
        self.has_numbers = False  # among its outputs
        self.drawn: dict[str, str] = {}
        self.rules: list[dict[str, Any]] | None = None
        self._folder, self._place, self._unnamed = folder, "", Counter[str]()
        hiding = TagRemovePreprocessor(remove_cell_tags={"remove_cell"}, remove_all_outputs_tags={"remove_output"})
        for step in hiding, CoalesceStreamsPreprocessor(), self:
            notebook, _ = step.preprocess(notebook, {})

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        self._place = cell.metadata.get("place", "")
        if cell.cell_type == "markdown":
            self._add(self._with_images(cell.source, cell.get("attachments", {})))
        elif cell.cell_type == "raw" and cell.source.strip():
            self._warn("a raw cell is left out. Make it Markdown")
        printed, before = (
            "",
            len(self.blocks),
        )  # what goes to stderr may cut printed text in two, as the kernel's timing has it
        outputs: list[dict[str, Any]] = [*cell.get("outputs", []), {}]
        for output in outputs:
            if output.get("output_type") == "stream":
                lines = [
                    line
                    for line in output["text"].splitlines(True)
                    if not (_PROGRESS.search(line) or _SETTING_UP.match(line))
                ]
                printed += "".join(lines) * (output["name"] == "stdout")
                for line in [line for line in lines if line.strip() and output["name"] == "stderr"][:20]:
                    self._warn(f"it wrote to stderr, which is left out: {strip_ansi(line).strip()[:300]}")
            elif not (_WIDGET in output.get("data", {}) and _PROGRESS.search(output["data"].get("text/plain", ""))):
                self._add(_fenced(printed) * bool(printed.strip()))
                printed = ""
                self._carry(output)
        shown = (TIMING.sub("", text) for text, _ in self.blocks[before:] if not text.startswith("!["))
        self.has_numbers |= any(re.search(r"\d", text) for text in shown)
        return cell, resources

    def _warn(self, words: str) -> None:
        self.warnings.append(f"{self._place}: {words.rstrip('.')}.")

    def _add(self, markdown: str, html: str | None = None) -> None:
        if markdown.strip():
            self.blocks.append((markdown, self._inert(as_fragment(markdown, self._warn)) if html is None else html))

    def _inert(self, html: str) -> str:
        """A report runs no code, and loads nothing but images."""
        soup = BeautifulSoup(html, "html.parser")
        for tag in soup.find_all(_ACTIVE):
            self._warn(f"<{tag.name}> is left out, as a report is a still page")
            tag.extract()
        for tag in soup.find_all(True):
            for key, value in list(tag.attrs.items()):
                if key.startswith("on") or re.sub(r"\s", "", str(value)).lower().startswith("javascript:"):
                    del tag[key]
        return str(soup)

    def _attach(self, name: str | None, noun: str, suffix: str, kind: str, data: bytes) -> str:
        if name and f"{name}{suffix}".lower() in map(str.lower, self.files):
            self._warn(f"the name {name} is used twice, so this {noun} is numbered instead")
            name = None
        while not name or f"{name}{suffix}" in self.files:
            self._unnamed[noun] += 1
            name = f"{noun}-{self._unnamed[noun]}"
        self.files[f"{name}{suffix}"] = kind, data
        return f"{name}{suffix}"

    def _image(self, address: str, attachments: dict[str, Any]) -> str | None:
        """Copy a pasted or a nearby image into the report, and return its name there."""
        pasted = attachments.get(unquote(address).removeprefix("attachment:"))
        path = self._folder / unquote(urlsplit(address).path)
        if pasted and (kind := next((kind for kind in pasted if kind in _IMAGES), None)):
            text = "".join(pasted[kind])
            return self._attach(
                None, "image", _IMAGES[kind], kind, text.encode() if "<" in text else base64.b64decode(text)
            )
        kind = mimetypes.guess_type(path)[0] or ""
        if not urlsplit(address).scheme and kind.startswith("image/") and path.is_file():
            return self._attach(None, "image", path.suffix.lower(), kind, path.read_bytes())
        if not address.startswith("data:"):
            self._warn(f"the image {address[:80]} is not in the notebook or beside it, so it is not in the report")
        return None

    def _with_images(self, source: str, attachments: dict[str, Any]) -> str:
        """Its images come along, and a link to a notebook leads to that notebook's report."""
        soup = BeautifulSoup(as_fragment(source, lambda _: None), "html.parser")
        moved = {
            address: self._image(address, attachments)
            for address in dict.fromkeys(str(tag["src"]) for tag in soup.select("img[src]"))
        }
        for address in (str(tag["href"]) for tag in soup.select("a[href]")):
            parts = urlsplit(address)
            if parts.path.endswith(".ipynb") and not parts.scheme:
                moved[address] = f"../{quote(report_name(Path(unquote(parts.path))))}/README.md"
            elif parts.path and not parts.scheme:
                self._warn(f"the file {parts.path[:80]} is linked to, and is not copied into the report")
        for address, name in moved.items():
            spellings = "|".join(map(re.escape, {address, unquote(address)}))
            source = re.sub(rf"(?<=[(<\"'= ])(?:{spellings})(?=[)>\"'\s]|$)", name, source) if name else source
        return source

    def _html(self, html: str) -> tuple[str, str]:
        """(for Markdown, which takes no styles and no blank lines; for the page)."""
        self._unnamed["styled"] += 1
        html = re.sub(r"\bT_[0-9a-f]{5}(?![0-9a-f])", f"T_{self._unnamed['styled']}", html)  # pandas makes these up
        html = self._inert(self._with_images(re.sub(r"\n\s*(?=\n)", "", f"<div>\n{html}\n</div>"), {}))
        return re.sub(r"(?s)<style.*?</style>\s*", "", html), html

    def _carry(self, output: Any) -> None:
        data, about = output.get("data", {}), output.get("metadata", {}).get("rummy", {})
        image, words = next((kind for kind in _IMAGES if kind in data), None), data.get("text/plain", "")
        link = ""
        self.rule_files |= about.get("rule_files", {})
        self.weights |= set(about.get("weights", []))
        if "text/csv" in data:
            name = self._attach(about.get("name"), "table", ".csv", "text/csv", data["text/csv"].encode())
            link = f"[CSV]({quote(name)})"
        if image:
            content = data[image].encode() if image == "image/svg+xml" else base64.b64decode(data[image])
            name = self._attach(about.get("name"), "figure", _IMAGES[image], image, content)
            self.drawn[name] = about.get("drawn", "")
            self._add(f"![{plain(about.get('title') or 'Figure')}]({quote(name)})")
        elif "text/markdown" in data:
            markdown = data["text/markdown"] if link else self._with_images(data["text/markdown"], {})
            self._add(f"{markdown}{' ' if about else chr(10) * 2}{link}" if link else markdown)
            self.answers += [markdown] * bool(about.get("answer"))
            self.answers[0], self.rules = about.get("heading", self.answers[0]), about.get("rules", self.rules)
        elif "text/html" in data:
            self._add(*self._html(data["text/html"]))
            self._add(link)
        elif "text/latex" in data:
            self._add(re.sub(r"^\$\\displaystyle (.*)\$$", r"$$\1$$", data["text/latex"].strip(), flags=re.DOTALL))
        elif _WIDGET in data and (not words or re.match(r"\w+\(", words)):
            self._warn("a widget is left out, as a report is a still page")
        elif _is_drawing_call(words):
            return
        elif (data and "text/plain" not in data) or re.fullmatch(r"<IPython\..*>|<[^<>]* at 0x\w+>", words):
            self._warn(f"an output ({', '.join(data)}) has no form that a page can show")
        elif words:
            self._add(_fenced(_ADDRESS.sub("", words)))
