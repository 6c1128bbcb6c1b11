"""Remove from a notebook's HTML whatever would run code, or load anything but an image."""

import re
from collections.abc import Callable

import nh3
from bs4 import BeautifulSoup

_HTML = "address font input label main meter progress section style tfoot"
_MATHML = """math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt
    mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_SVG = """svg circle clipPath defs ellipse g line linearGradient marker path polygon polyline rect stop symbol text
    tspan use"""
_ATTRIBUTES = """align alt bgcolor border cellpadding cellspacing checked class color colspan dir disabled face for
    height href id lang max min name open rowspan scope scoped size span src start style title type valign value width
    accent accentunder columnalign columnlines columnspacing depth display displaystyle fence form largeop linebreak
    linethickness lspace mathbackground mathcolor mathsize mathvariant maxsize minsize movablelimits notation rowlines
    rowspacing rspace scriptlevel separator stretchy voffset xmlns
    clip-path cx cy d dominant-baseline dx dy fill fill-opacity font-family font-size font-weight marker-end offset
    opacity points r rx ry stop-color stroke stroke-dasharray stroke-opacity stroke-width text-anchor transform viewBox
    x x1 x2 y y1 y2"""
_CSS_ATTRIBUTES = {"style", "clip-path", "fill", "marker-end", "stroke"}
# nh3 does not read CSS. These are its ways to name a file, and the signs with which one could be disguised.
_CSS_THAT_LOADS = re.compile(r"@import|url\((?!['\"]?#)|(src|image|image-set)\(|[\\<]|&(?!gt;)", re.IGNORECASE)
_STYLE = re.compile(r"<style[^>]*>(.*?)</style>", re.DOTALL)  # as nh3 writes it


def _checked_attribute(tag: str, attribute: str, value: str) -> str | None:
    if attribute in _CSS_ATTRIBUTES and _CSS_THAT_LOADS.search(value):
        return None
    if (attribute == "src" and tag != "img") or (attribute == "href" and tag != "a" and not value.startswith("#")):
        return None
    return value


_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | {*_HTML.split(), *_MATHML.split(), *_SVG.split()},
    clean_content_tags={"script", "iframe", "title"},
    attributes={"*": set(_ATTRIBUTES.split())},
    attribute_filter=_checked_attribute,
    url_schemes=nh3.ALLOWED_URL_SCHEMES | {"attachment", "data"},
    link_rel=None,
)


def _parts(html: str) -> dict[str, set[str]]:
    """Return the attributes in use, by tag. The frame of a whole document is no loss, and so is not counted."""
    parts: dict[str, set[str]] = {}
    for tag in BeautifulSoup(html, "html.parser").find_all(True):
        if tag.name not in ("html", "head", "body"):
            parts.setdefault(tag.name, set()).update(tag.attrs)
    return parts


def sanitise(html: str, warn: Callable[[str], None]) -> str:
    """Return the HTML as a still page may hold it, and call ``warn`` for each kind of thing that is left out."""

    def checked_style(style: re.Match[str]) -> str:
        if _CSS_THAT_LOADS.search(style[1]):
            warn("a <style> that could load a file is left out, as a report opens offline")
            return ""
        return style[0]

    clean = _CLEANER.clean(html)
    kept = _parts(clean)
    for tag, attributes in _parts(html).items():
        if tag not in kept:
            warn(f"<{tag}> is left out, as a report is a still page")
        elif lost := attributes - kept[tag]:
            warn(f"<{tag}> loses its {', '.join(sorted(lost))}, as a report is a still page")
    return _STYLE.sub(checked_style, clean)
