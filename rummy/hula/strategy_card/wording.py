"""The lines of a strategy card, as Markdown in the reader's language."""

from rummy.core.language import say
from rummy.hula.strategy_card.facts import Line, special_points
from rummy.hula.text.notation import CARDS
from rummy.rules.definitions import HulaRules

_CLAUSES: dict[str | tuple[str, int], str] = {
    "strays": "your discard leaves at most {n} cards astray",
    "loners": "you have at most {n} loners",
    "sum": "your sum is {n} or less",
    "shortest": "every rival holds more than {n} cards",
    "turn": "it is one of your first {n} turns",
    "risky": "you have at most one 7 or joker",
    ("loners", 0): "you have no loner",
    ("loners", 1): "you have at most one loner",
    ("turn", 1): "it is your first turn",
    ("risky", 0): "you have no 7 or joker",
}
# A line counts strays before the discard and has the least that a rival may hold, so these two are said one lower.
_SAID_LOWER = {"strays", "shortest"}


def _condition(line: Line, *first: str) -> str:
    clauses = list(first)
    for name, bound in line.items():
        clauses.append(say(_CLAUSES.get((name, bound), _CLAUSES[name]), n=bound - 1 if name in _SAID_LOWER else bound))
    *others, last = clauses
    return ", ".join(others) + say(" and ") + last if others else last


def special_line(rules: HulaRules) -> str | None:
    """Return the line on low and high hands, with only those that a hand can be under these rules."""
    deck = [card for card in CARDS.values() if not card.is_joker]
    values = sorted([special_points(rules)[card] for card in deck] + [rules.joker_points] * rules.jokers)
    has_low = sum(values[: rules.hand_size]) <= rules.low_hand
    has_high = sum(values[-rules.hand_size :]) >= rules.high_hand
    if rules.special_turn == "never" or not (has_low or has_high):
        return None
    sums = "a sum up to {low}, or from {high}"
    if not has_high:
        sums = "a sum up to {low}"
    elif not has_low:
        sums = "a sum from {high}"
    return say(
        "**Keep everything in hand** if {when} and a discard leaves a special hand ({sums}). Make that discard.",
        when=say("you have not melded yet" if rules.special_turn == "any" else "it is your first turn"),
        sums=say(sums, low=rules.low_hand, high=rules.high_hand),
    )


def steps(rules: HulaRules, hold_lines: list[Line], leave_line: Line | None, joker_line: Line | None) -> list[str]:
    """Return what to do, in the order of a turn."""
    special = special_line(rules)
    lines = [say("**Go out** at once if you can.")]
    if rules.four_sevens or special:
        lines = [say("**Win** at once if you can: go out, or declare a special hand.")]
    if rules.stop_below and rules.stop_needs_registration:
        lines.append(say("**Stop** if you have melded and your sum is within the limit in the first table."))
    elif rules.stop_below:
        lines.append(say("**Stop** if your sum is within the limit in the first table."))
    if rules.thank_you != "never":
        take = say("**Take** any discard that you can play.")
        if leave_line:
            take = say("**Take** any discard that you can play, unless {when}.", when=_condition(leave_line))
        if joker_line:
            take += " " + say("Leave it while you are keeping both jokers.")
        lines.insert(1 if rules.thank_you == "anyone" else len(lines), take)  # a claim comes before a stop
    if special:
        lines.append(special)
    for line in hold_lines:
        lines.append(
            say("**Keep everything in hand** if {when}.", when=_condition(line, say("you have not melded yet")))
        )
    if joker_line:
        lines.append(say("**Keep both jokers,** when you have both, if {when}.", when=_condition(joker_line)))
    if special or hold_lines or joker_line:
        lines.append(say("Otherwise **lay down** all that you can."))
    else:
        lines.append(say("**Lay down** all that you can."))
    throw = (
        "**Throw** the card with the most points after its bonuses in the last table, but never a joker or part of a "
        "meld that you are keeping."
    )
    return [*lines, say(throw)]


def terms(rules: HulaRules, hold_lines: list[Line]) -> list[str]:
    """Return the sentences that explain the words of the steps."""
    used = {name for line in hold_lines for name in line}
    found = []
    if used & {"strays", "loners"}:
        found.append(say("A card is *astray* if you could not lay it down."))
    if "loners" in used:
        found.append(
            say("A *loner* is such a card, before you discard, that makes no pair and no two in a row with another.")
        )
    if rules.seven_points != 7 and special_line(rules):
        found.append(say("A 7 counts {points}, but 7 in the sum of a special hand.", points=rules.seven_points))
    elif rules.seven_points != 7:
        found.append(say("A 7 counts {points}.", points=rules.seven_points))
    return found
