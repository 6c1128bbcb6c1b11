"""The lines of a strategy card, as Markdown in the reader's language."""

from rummy.core.language import say
from rummy.hula.strategy_card.facts import Line, special_points
from rummy.hula.text.notation import CARDS
from rummy.rules.definitions import HulaRules

_CLAUSES: dict[str | tuple[str, int], str] = {
    "strays": "you have at most {n} strays",
    "loners": "you have at most {n} loners",
    "sum": "your sum is {n} or less",
    "shortest": "every opponent holds {n} cards or more",
    "turn": "it is your turn {n} or earlier",
    "risky": "you have at most one 7 or joker",
    ("loners", 0): "you have no loner",
    ("loners", 1): "you have at most one loner",
    ("turn", 1): "it is your first turn",
    ("risky", 0): "you have no 7 or joker",
}


def _condition(line: Line) -> str:
    return say(" and ").join(say(_CLAUSES.get((name, n), _CLAUSES[name]), n=n) for name, n in line.items())


def _special_line(rules: HulaRules) -> str | None:
    """Return the line on low and high hands, with only those that a hand can be under these rules."""
    deck = [card for card in CARDS.values() if not card.is_joker]
    values = sorted([special_points(rules)[card] for card in deck] + [rules.joker_points] * rules.jokers)
    has_low = sum(values[: rules.hand_size]) <= rules.low_hand
    has_high = sum(values[-rules.hand_size :]) >= rules.high_hand
    if rules.special_turn == "never" or not (has_low or has_high):
        return None
    words = "**Hold** {when} if a discard leaves a special hand (a sum up to {low}, or from {high}), and throw it."
    if not has_high:
        words = "**Hold** {when} if a discard leaves a special hand (a sum up to {low}), and throw it."
    elif not has_low:
        words = "**Hold** {when} if a discard leaves a special hand (a sum from {high}), and throw it."
    when = say("before registering" if rules.special_turn == "any" else "in your first turn")
    return say(words, when=when, low=rules.low_hand, high=rules.high_hand)


def steps(rules: HulaRules, hold_lines: list[Line], leave_line: Line | None) -> list[str]:
    """Return what to do, in the order of a turn."""
    special = _special_line(rules)
    lines = [say("**Go out** at once if you can.")]
    if rules.four_sevens or special:
        lines = [say("**Win** at once if you can: go out, or declare a special hand.")]
    if rules.stop_below and rules.stop_needs_registration:
        lines.append(say("**Stop** if you are registered and your sum is within the limit in the first table."))
    elif rules.stop_below:
        lines.append(say("**Stop** if your sum is within the limit in the first table."))
    if rules.thank_you != "never":
        take = say("**Take** any discard that you can play.")
        if leave_line:
            take = say("**Take** any discard that you can play, unless {when}.", when=_condition(leave_line))
        lines.insert(1 if rules.thank_you == "anyone" else len(lines), take)  # a claim comes before a stop
    if special:
        lines.append(special)
    lines += [say("**Hold** before registering if {when}.", when=_condition(line)) for line in hold_lines]
    lines.append(say("Otherwise **lay down** all that you can."))
    throw = "**Throw** the card with the most points after its bonuses in the last table; never a joker or a held meld."
    return [*lines, say(throw)]


def terms(rules: HulaRules, hold_lines: list[Line]) -> list[str]:
    """Return the sentences that explain the words of the steps."""
    used = {name for line in hold_lines for name in line}
    found = [say("To *hold* is to lay nothing down.")]
    if used & {"strays", "loners"}:
        found.append(say("A *stray* is a card that you could not lay down after your draw."))
    if "loners" in used:
        found.append(say("A *loner* is a stray that makes no pair and no two in a row with another stray."))
    if rules.seven_points != 7 and _special_line(rules):
        found.append(say("A 7 counts {points}, but 7 in the sum of a special hand.", points=rules.seven_points))
    elif rules.seven_points != 7:
        found.append(say("A 7 counts {points}.", points=rules.seven_points))
    return found
