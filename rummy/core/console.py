"""Printing where the encoding lacks some of our signs, as cp949 and cp1252 do."""

import codecs
import io
import sys

_PLAIN = str.maketrans(
    dict(zip("−–—‘’“”×♠♥♦♣·─│\xa0\u202f", "---''\"\"xSHDC.-|  ", strict=True))
    | {"∞": "inf", "…": "...", "→": "->", "±": "+/-", "≤": "<=", "≥": ">=", "µ": "u"}
)


def _plainly(error: UnicodeError) -> tuple[str, int]:
    """What an encoding lacks, as plain signs. A lost minus would turn a loss into a gain."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_PLAIN)
    return text.encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error("rummy-plain", _plainly)


def print_plainly(everywhere: bool = False) -> None:
    """Unless ``everywhere``, only where printing would otherwise fail."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            fails = stream.errors in ("strict", "surrogateescape") and "utf" not in stream.encoding.lower()
            if fails or everywhere:
                stream.reconfigure(errors="rummy-plain")
