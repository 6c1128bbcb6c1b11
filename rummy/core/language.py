"""Text in the reader's language, from the gettext catalogues in ``data/text``. The English is the key."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from rummy.core.files import bundled
from rummy.core.settings import Choice

LANGUAGES = {"en": "English", "ko": "한국어"}
LANGUAGE = Choice(tuple(LANGUAGES))
_ONE = re.compile(
    r"(?<![\d.,])(1 (?:card|cell|deal|draw|game|joker|kind|player|point|round|set|stake|tile|turn|win))s\b"
)
_spoken = "en"


def speak(language: str) -> None:
    """Set the language of all later sentences, figures and tables in this process."""
    global _spoken
    _spoken = LANGUAGE.read("lang", language)


@contextmanager
def speaking(language: str | None) -> Iterator[str]:
    """Use a language inside the block, and yield its code. None keeps the current language."""
    usual = _spoken
    speak(usual if language is None else language)
    try:
        yield _spoken
    finally:
        speak(usual)


@cache
def catalogue(language: str) -> dict[str, str]:
    """Return a language's translations, keyed by their English text."""
    if language == "en":
        return {}
    from babel.messages.pofile import read_po

    with (bundled("data") / "text" / f"{language}.po").open("rb") as file:
        return {str(each.id): str(each.string) for each in read_po(file) if each.id and each.string and not each.fuzzy}


@cache
def _untranslated(text: str, language: str) -> str:
    """Return the text unchanged, and warn once if it is English that lacks a translation."""
    if language != "en" and re.search("[a-z]{2}", re.sub("{.*?}", "", text)) and not re.search("[가-힣]", text):
        print(f"{language}.po has no translation of {text!r}.", file=sys.stderr)
    return text


def translate(text: str, language: str | None = None) -> str:
    """Return the text in the given or the current language. Text with no translation stays, with a warning."""
    return catalogue(language or _spoken).get(text) or _untranslated(text, language or _spoken)


def say(sentence: str, /, **values: object) -> str:
    """Translate a sentence and fill in its ``{placeholders}``. The values are not translated."""
    return translate(sentence).format(**values)


def singular(text: str) -> str:
    """Correct the plural after a computed count of one, so that "1 turns" becomes "1 turn"."""
    return _ONE.sub(r"\1", text)
