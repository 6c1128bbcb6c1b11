"""Text and tables as Markdown and CSV, in which users' words stay words."""

import re
from collections.abc import Iterable

import pandas as pd

from rummy.core.files import as_cell

_SIGNS = re.compile(r"[\\`*\[\]|~#!$]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.|:(?=//)")


def plain(text: object) -> str:
    escaped = _SIGNS.sub(lambda sign: f"\\{sign[0]}", " ".join(str(text).split()))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def markdown_table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    names = list(header)
    first, *rest = (f"| {' | '.join(map(plain, row))} |" for row in [names, *rows])
    return "\n".join([first, "|---" * len(names) + "|", *rest])


def csv_text(frame: pd.DataFrame) -> str:
    def safe(value: object) -> object:
        return as_cell(value) if isinstance(value, str) else value

    cells = frame.astype(object).map(safe).infer_objects().rename(columns=safe)
    return str(cells.to_csv(index=False, float_format="%.12g", lineterminator="\n"))
