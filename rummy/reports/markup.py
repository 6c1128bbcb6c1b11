"""Write text and tables as Markdown and CSV, escaped so that a user's text is never taken for markup."""

import re
from collections.abc import Iterable

import pandas as pd

from rummy.core.files import as_cell

_MARKDOWN_SYNTAX = re.compile(
    r"[\\`*\[\]|~#!$]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.|:(?=//)|^[-+](?= )|(?<=^\d)[.)](?= )"
)


def plain(text: object) -> str:
    """Return the text on one line, with whatever Markdown or HTML would interpret escaped."""
    escaped = _MARKDOWN_SYNTAX.sub(lambda sign: f"\\{sign[0]}", " ".join(str(text).split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def markdown_table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    """Return a Markdown table whose cells are escaped."""
    names = list(header)
    first, *rest = (f"| {' | '.join(map(plain, row))} |" for row in [names, *rows])
    return "\n".join([first, "|---" * len(names) + "|", *rest])


def csv_text(frame: pd.DataFrame) -> str:
    """Return a table as CSV, without its index, and with no text that a spreadsheet would run as a formula."""

    def safe(value: object) -> object:
        return as_cell(value) if isinstance(value, str) else value

    cells = frame.astype(object).map(safe).infer_objects().rename(columns=safe)
    return str(cells.to_csv(index=False, float_format="%.12g", lineterminator="\n"))


def with_index(table: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """Return the table with one level of columns, the index among them unless it only numbers the rows."""
    frame = table.to_frame() if isinstance(table, pd.Series) else table.copy()
    if isinstance(frame.columns, pd.MultiIndex):
        frame.columns = [" ".join(map(str, names)).strip() for names in frame.columns]
    counts_rows = not any(frame.index.names) and frame.index.equals(pd.RangeIndex(len(frame)))
    return frame if counts_rows else frame.reset_index(allow_duplicates=True)
