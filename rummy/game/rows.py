"""The record in which an engine writes one seat's result of one game."""

from collections.abc import Callable
from types import SimpleNamespace

import numpy as np

# Every other column is a 32-bit integer.
_COLUMN_TYPES = {
    "score": np.int64,
    "payoff": np.float64,
    "ending": np.int8,
    "won": np.bool_,
    "called_stop": np.bool_,
    "fed_winner": np.bool_,
}


def row_type(fill_row: Callable[..., None], state: np.dtype) -> np.dtype:
    """Return the record type whose fields are those that ``fill_row(row, state, seat)`` sets, in that order."""
    row = SimpleNamespace()
    fill_row(row, np.zeros(1, state)[0], 0)
    return np.dtype((np.record, np.dtype([(name, _COLUMN_TYPES.get(name, np.int32)) for name in vars(row)], True)))
