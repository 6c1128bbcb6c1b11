"""Sentences that explain the bots, units and intervals in a table or a figure. A report gives each of them once."""

import re
from typing import Any

import pandas as pd
from matplotlib.collections import LineCollection, PolyCollection

from rummy.core.language import translate
from rummy.plots.labels import BOT_COLUMNS, are_shares, metadata
from rummy.plots.style import DRAWN

_BRACKETS = "Brackets give the range in which the true value very likely lies (95%)."
_MARKS = {
    LineCollection: "A thin black line spans the range in which the true value very likely lies (95%).",
    PolyCollection: "A pale band spans the range in which the true value very likely lies (95%).",
}
_UNCLEAR = "A question mark means too close to call."
_CHANGE_IN_SHARE = "A change of +1% here means one more in every 100."
_PAIRED = "Each number compares two ways to play the same deals in the same seat."
_STAKES = {
    "table": "The points that you gain are the others' average score minus your own.",
    "scores": "The points that you gain are what losers pay you, less what you pay when you lose.",
    "differences": "The points that you gain are what losers pay you, less what you pay when you lose.",
    "places": "A stake is the sum that your table agrees on, and losers pay more stakes the lower they place.",
    "win": "Only winning counts here, so 0.01 wins is one win in 100.",
}
_EITHER_GAME = {
    "random": "Random players are bots that move by chance.",
    "master": "Masters are strong bots that learnt by playing many games.",
}
_BOTS = {
    "hula": {
        "beginner": "In Hula, beginners are bots that lay down all they can and throw their highest card.",
        "steady": "In Hula, steady players are sensible bots: they lay down all they can and keep promising cards.",
        "counter": "Card counters are steady players who also remember the discards.",
        "expert": "Experts are bots that guess the hidden cards and try out each move.",
    },
    "rummikub": {
        "beginner": "In Rummikub, beginners are bots that add to the table but never rearrange it.",
        "rearranger": "Rearrangers are bots that take a few sets apart to fit a tile in.",
        "steady": "In Rummikub, steady players are bots that always find the move that lays the most tiles.",
        "fallible": "Players on the clock are bots that try for the most tiles and may run out of time.",
    },
}


def _terms(numbers: pd.DataFrame) -> list[str]:
    """Return the sentences about a result's bots and unit. A bot with parameters may play otherwise, and gets none."""
    record = metadata(numbers)
    if not record:
        return []
    bots = [bot for column in BOT_COLUMNS if column in numbers for bot in numbers[column]]
    if not bots and len(played := record["field"] or record["bots"]) == 1:
        bots = played
    known = _EITHER_GAME | _BOTS.get(record["rules"].get("game"), {})
    sentences = [known[bot] for bot in map(str, bots) if bot in known]
    if record.get("paired"):
        sentences.append(_PAIRED)
    has_payoff = "payoff" in set(numbers.get("measure", [])) - set(record["renamed"])
    if has_payoff and record["rules"].get("stakes") in _STAKES:
        sentences.append(_STAKES[record["rules"]["stakes"]])
    return sentences


def _is_sampled(numbers: pd.DataFrame) -> bool:
    return bool((numbers["low"] < numbers["high"]).any())


def explain_table(numbers: pd.DataFrame) -> list[str]:
    """Return the sentences for a table of estimates, in the report's language."""
    sentences = _terms(numbers)
    if metadata(numbers).get("paired") and "measure" in numbers:
        if any(are_shares(rows) for _, rows in numbers.groupby("measure", sort=False, observed=True)):
            sentences.append(_CHANGE_IN_SHARE)
    if _is_sampled(numbers):
        sentences.append(_BRACKETS)
    return [translate(each) for each in dict.fromkeys(sentences)]


def explain_figure(figure: Any) -> list[str]:
    """Return the sentences for what ``rummy.plots`` drew in a figure, in the report's language."""
    sentences = []
    for axes in figure.axes:
        for numbers in DRAWN.get(axes, []):
            sentences += _terms(numbers)
            if _is_sampled(numbers):
                sentences += [_MARKS[kind] for kind in _MARKS for each in axes.collections if isinstance(each, kind)]
                sentences += [_UNCLEAR for text in axes.texts if re.search(r"\d%?\?$", text.get_text())]
    return [translate(each) for each in dict.fromkeys(sentences)]
