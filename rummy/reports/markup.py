"""Write text and tables as Markdown and CSV, escaped so that a user's text is never taken for markup."""

import re
from collections.abc import Iterable

import pandas as pd

from rummy.core.files import as_cell

_MARKDOWN_SYNTAX = re.compile(
    r"[\\`*\[\]|~#!$]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.|:(?=//)|^[-+](?= )|(?<=^\d)[.)](?= )"
)
# Code, formulas and addresses are matched only so that they are passed over.
_RANGE_TILDE = re.compile(
    r"(?P<kept>(?s:(`+).+?\2|\$\$.+?\$\$)|\$[^$\n]+\$|(?m:^ {4}.*)|<[^<>\n]*>|\]\([^)]*\)|://\S+)|(?<=[\w%)])~(?!~)"
)


def plain(text: object) -> str:
    """Return the text on one line, with whatever Markdown or HTML would interpret escaped."""
    escaped = _MARKDOWN_SYNTAX.sub(lambda sign: f"\\{sign[0]}", " ".join(str(text).split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def without_strikes(markdown: str) -> str:
    """Hide the tilde of a range like "1~2" from GitHub, which strikes through whatever lies between two of them."""
    return _RANGE_TILDE.sub(lambda found: found["kept"] or "&#126;", markdown)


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


def _column_name(levels: Iterable[object], values: Iterable[object]) -> str:
    """Join a column's labels, each after the name of its level, like "players: 3" in a pivot table."""
    pairs = zip(levels, values, strict=True)
    return " ".join(str(value) if level is None else f"{level}: {value}" for level, value in pairs if str(value))


def with_index(table: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """Return the table with one level of columns, the index among them unless it only numbers the rows."""
    frame = table.to_frame() if isinstance(table, pd.Series) else table.copy()
    if frame.columns.nlevels > 1 or frame.columns.name is not None:
        labels = frame.columns if frame.columns.nlevels > 1 else zip(frame.columns)
        frame.columns = [_column_name(frame.columns.names, values) for values in labels]
    counts_rows = not any(frame.index.names) and frame.index.equals(pd.RangeIndex(len(frame)))
    return frame if counts_rows else frame.reset_index(allow_duplicates=True)
