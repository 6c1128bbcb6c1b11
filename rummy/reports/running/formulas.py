"""Formulas in Markdown. As in JupyterLab, they are taken out before the rest is rendered, wherever they stand."""

import re
from collections.abc import Callable
from html import escape, unescape

from latex2mathml.converter import convert

_FORMULA = re.compile(
    r"""
      \\\\\[(?P<bracketed>.+?)\\\\\] | \\\\\((?P<round>.+?)\\\\\) | (?P<dollar>\\\\?\$)
    | (?P<kept>(?P<ticks>`+).+?(?P=ticks) | <(?P<tag>pre|code|style|script)\b.*?</(?P=tag)> | </?[a-zA-Z][^<>]*> | \\\\
        | !\[(?:\\.|[^]\\])*(?=\]\() | \]\([^)]*\) | ://[^\s<]+)
    | \$\$(?P<displayed>.+?)\$\$
    | \\begin\{(?P<name>[a-z]+\*?)\}(?P<body>.*?)\\end\{(?P=name)\}
    # As in Pandoc, "$1" is a price unless the next "$" could close it: one after no space and before no digit.
    | (?!\$\d[^$]*(?:\s\$|\$\d)) \$(?P<inline>(?:\\.|(?!\n\s*\n)[^$\\])+)\$
    """,
    re.DOTALL | re.VERBOSE,
)
_PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")  # private-use characters, which Markdown leaves alone
_VERBATIM = re.compile(r"(<pre\b.*?</pre>|<code\b.*?</code>|<[^<>]*>)", re.DOTALL)


def _drawn(found: re.Match[str], warn: Callable[[str], None]) -> str:
    """Return a formula as MathML, which a browser draws with no script."""
    if found["dollar"]:
        return "$"
    inline = found["inline"] or found["round"]
    environment = found["body"] if (found["name"] or "").startswith("equation") else found[0]
    latex = inline or found["displayed"] or found["bracketed"] or environment
    latex = re.sub(r"&\w+;", lambda entity: unescape(entity[0]), latex)  # inside HTML, people write &lt;
    try:
        mathml = convert(latex, display="inline" if inline else "block")
    except Exception:  # the library has no common base class for its errors
        mathml = ""
    if mathml and "\\" not in mathml:  # it leaves an unknown command as it is
        return mathml
    warn(f"the formula {latex[:60]} cannot be drawn, and is shown as it is typed")
    return f"<code>{escape(latex)}</code>"


def with_formulas(markdown: str, render: Callable[[str], str], warn: Callable[[str], None]) -> str:
    """Render Markdown to HTML and draw its formulas. ``warn`` is called for each that cannot be drawn."""
    formulas: list[re.Match[str]] = []

    def take_out(found: re.Match[str]) -> str:
        if found["kept"]:
            return found[0]
        formulas.append(found)
        return f"\ue000{len(formulas) - 1}\ue001"

    def as_typed(place: re.Match[str]) -> str:
        return escape(formulas[int(place[1])][0])

    def drawn(place: re.Match[str]) -> str:
        return _drawn(formulas[int(place[1])], warn)

    parts = _VERBATIM.split(render(_FORMULA.sub(take_out, markdown.replace("\ue000", ""))))
    return "".join(_PLACEHOLDER.sub(as_typed if place % 2 else drawn, part) for place, part in enumerate(parts))
