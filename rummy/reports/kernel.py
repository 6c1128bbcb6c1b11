"""An IPython extension for report runs: any DataFrame that a notebook shows is also kept as Markdown and CSV."""

from typing import Any

import pandas as pd

from rummy.reports.markup import csv_text, markdown_table

SHOWN_ROWS = 40


def _bundle(table: pd.DataFrame | pd.Series, **_: Any) -> dict[str, str]:
    frame = table.to_frame() if isinstance(table, pd.Series) else table.copy()
    if isinstance(frame.columns, pd.MultiIndex):
        frame.columns = [" ".join(map(str, names)).strip() for names in frame.columns]
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    rows = (
        [f"{cell:.6g}" if isinstance(cell, float) else cell for cell in row]
        for row in frame.head(SHOWN_ROWS).itertuples(index=False)
    )
    more = f"\n\nThe first {SHOWN_ROWS} of {len(frame):,} rows." if len(frame) > SHOWN_ROWS else ""
    return {"text/markdown": markdown_table(frame.columns, rows) + more, "text/csv": csv_text(frame)}


def load_ipython_extension(shell: Any) -> None:
    for kind in pd.DataFrame, pd.Series:
        shell.display_formatter.mimebundle_formatter.for_type(kind, _bundle)
