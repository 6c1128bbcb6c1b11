"""An IPython extension for report runs. It adds to each output what a report needs and a notebook does not keep."""

import gc
import hashlib
import logging
import re
import traceback
from typing import Any

import numpy as np
import pandas as pd
import zmq
from IPython.display import display

from rummy.experiments.result_cache import remember
from rummy.reports.markup import csv_text, markdown_table, with_index
from rummy.reports.page.prose import show_small_samples
from rummy.reports.parameters import as_parameter

SHOWN_ROWS = 40


def _rounded(cell: object) -> object:
    """Return a float as text with six significant digits, or with all those of its whole part if they are more."""
    if not isinstance(cell, float | np.floating):
        return cell
    return f"{cell:.0f}" if 1e5 <= abs(float(cell)) < 1e15 else f"{cell:.6g}"


def table_bundle(table: pd.DataFrame | pd.Series, **_: Any) -> dict[str, str]:
    """Return a table's MIME bundle, which has its first rows as Markdown and all of them as CSV."""
    frame = with_index(table)
    rows = (map(_rounded, row) for row in frame.head(SHOWN_ROWS).itertuples(index=False))
    more = f"\n\nThe first {SHOWN_ROWS} of {len(frame):,} rows." if len(frame) > SHOWN_ROWS else ""
    return {"text/markdown": markdown_table(frame.columns, rows) + more, "text/csv": csv_text(frame)}


def _data_in(axes: Any) -> list[Any]:
    """Return the arrays of numbers that the axes draw."""
    data = [line.get_xydata() for line in axes.lines] + [image.get_array() for image in axes.images]
    data += [patch.get_patch_transform().transform(patch.get_path().vertices) for patch in axes.patches]
    for each in axes.collections:
        data += [each.get_offsets(), each.get_array(), *(path.vertices for path in each.get_paths()[:1000])]
    return [np.ma.filled(np.ma.asarray(each, float), np.nan) for each in data if each is not None]


def drawn(figure: Any) -> str:
    """Return a hash of a figure's numbers and text. Unlike its pixels, it is the same on every machine."""
    digest = hashlib.sha256()
    for axes in figure.axes:
        if axes.get_label() != "<colorbar>":
            for numbers in _data_in(axes):
                digest.update(np.nan_to_num(numbers.round(9).astype("<f4") + 0).tobytes())
        cells = [cell.get_text() for table in axes.tables for cell in table.get_celld().values()]
        words = [figure.get_suptitle(), axes.get_title(), *(text.get_text() for text in (*axes.texts, *cells))]
        digest.update(re.sub(r"\s", "", "".join(words)).encode(errors="replace"))
    return digest.hexdigest()[:12]


def _note_failure(result: Any) -> None:
    """Attach a failed cell's line and message to its output. The kernel's reply lacks the line, and may lack both."""
    error = result.error_before_exec or result.error_in_exec
    if error is not None:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
        line = lines[0] if lines else getattr(error, "lineno", None)
        failure = {"line": line, "name": type(error).__name__, "words": getattr(error, "msg", None) or str(error)}
        display({"text/plain": ""}, raw=True, metadata={"rummy": {"failure": failure}})


class _Sources(logging.Handler):
    """Collects the rule files and the weights that the package logs as used, for the report's record."""

    def __init__(self) -> None:
        super().__init__()
        self.rule_files: dict[str, Any] = {}
        self.weights: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        self.rule_files = getattr(record, "rule_files", {}) | self.rule_files
        self.weights.update(getattr(record, "weights", ()))

    def note(self, _: Any) -> None:
        """Attach what was collected to the output of the cell that has just run."""
        if self.rule_files or self.weights:
            files = {name: as_parameter(rules) for name, rules in self.rule_files.items()}
            about = {"rule_files": files, "weights": sorted(self.weights)}
            display({"text/plain": ""}, raw=True, metadata={"rummy": about})
            self.rule_files, self.weights = {}, set()


def load_ipython_extension(shell: Any) -> None:
    """Set a kernel up for a report run. IPython calls this when the kernel starts."""
    # ZeroMQ would drop the outputs of a cell that prints faster than they are read. This makes the cell wait.
    iopub = shell.kernel.iopub_thread
    iopub.schedule(lambda: iopub.socket.setsockopt(zmq.XPUB_NODROP, 1))
    bundles = shell.display_formatter.mimebundle_formatter
    for kind in pd.DataFrame, pd.Series:
        bundles.for_type(kind, table_bundle)
    styled = "pandas.io.formats.style", "Styler"
    bundles.for_type_by_name(*styled, lambda style, **_: {"text/csv": csv_text(with_index(style.data))})
    bundles.for_type_by_name("matplotlib.figure", "Figure", lambda each, **_: ({}, {"rummy": {"drawn": drawn(each)}}))
    shell.events.register("post_run_cell", _note_failure)
    sources, log = _Sources(), logging.getLogger("rummy")
    log.addHandler(sources)
    log.setLevel(logging.DEBUG)
    log.propagate = False
    shell.events.register("post_run_cell", sources.note)
    show_small_samples()
    remember()
    gc.freeze()  # or every full collection, and the exit, would search all that the libraries have made
