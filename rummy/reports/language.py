"""Report text in other languages. The English is the key; what has no translation stays English."""

from functools import cache

import yaml

from rummy.core.files import bundled

LANGUAGES = ("en", "ko")
# Names in the tables' CSV files, in a player's words. Other names only lose their underscores.
_WORDS = {
    "out": "going out",
    "exhausted": "stock runs out",
    "score": "own score",
    "against_table": "against the table",
    "others_score": "the others' score",
    "others_laid_off": "cards that each opponent lays off",
    "others_cards": "cards that each opponent holds",
    "hand_sum": "cards left in hand",
    "seven_penalty": "7 penalty",
    "unregistered_penalty": "not registered",
    "by_ending": "others' hulas, failed stops, specials",
    "sevens": "7s",
    "melds": "every meld",
    "lone_seven": "lone 7",
    "four_sevens": "four 7s",
    "give_up": "turns held",
    "hold": "held back",
    "field": "table of",
    "hoarding_cost": "cost of hoarding, points",
    "joker_holding_cost": "cost of holding jokers, points",
    "first_seat_edge": "first seat's lead, points",
}


@cache
def catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    return dict(yaml.safe_load((bundled("data") / "text" / f"{language}.yml").read_text(encoding="utf-8")))


def translate(text: str, language: str) -> str:
    return catalogue(language).get(text, text)


def label(name: str, language: str) -> str:
    """A column's name or a category. Bots and rule settings are shown as they are typed."""
    return translate(name if "=" in name else _WORDS.get(name, name.replace("_", " ")), language)
