"""Sort the lines of a typed round into settings, turns and titles, and read the players' names."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise, takewhile
from typing import NamedTuple

from rummy.core.errors import RummyError, quoted
from rummy.core.language import say, speaking
from rummy.core.settings import tidy, word
from rummy.hula.text.grammar import MAX_WORDS, VERBS, Unreadable, Word, normalised, parse_layout, words_in
from rummy.rules.definitions import HulaRules
from rummy.rules.glossary import key_for
from rummy.rules.loading import preset_name, presets

MAX_LINE = 1000
_ME = {"me", "i", "you", "myself", "나", "저", "내가", "제가", "난", "본인"}
_AND = ("이랑", "랑", "와", "과", "하고")
_PARTICLES = (*_AND, "이가", "이는", "이", "가", "은", "는")
_KEYS = {
    "format": "형식",
    "rules": "규칙, 룰",
    "players": "names, order, 순서, 참가자, 플레이어",
    "jokers": "joker",
    "hand": "my hand, starting hand, dealt, 손패, 처음 패, 내 패, 내 손패, 제 패, 제 손패, 패",
    "upcard": "up card, first card, 첫 장, 첫 카드, 오픈 카드, 바닥, 바닥 패, 바닥 카드",
    "title": "date, place, note, notes, 제목, 날짜, 장소, 메모",
}
_HANGUL = re.compile("[가-힣]")
_NO_NAME = re.compile(
    r"[(\[]|^\d|\s\d+ ?[^\W\d]"  # a bracket or a count
    r"|\s[a-z]|(?:[가-힣] ?){5}"  # a phrase: a name's later words have capitals, and a Korean name is short
    r"|\b(?i:others|friends|etc|only|respectively|order|repeat|\w*clockwise)\b|^(?i:two|three|four|five|six)$"
    r"|\b(?:외|선|순|끝|이상|친구들|이렇게|[둘셋넷](?:이서?)?|[두세네] ?명)\b|방향|순서|차례|먼저|부터"
)
_TRIM = " \t'\"‘’“”*[]"


class Line(NamedTuple):
    """A line without its bullet and heading. The ``label`` is what comes before a colon, and ``text`` the rest."""

    number: int
    label: str
    text: str
    whole: str
    note: str
    is_ruled: bool  # it begins like "---"


@cache
def _spellings() -> dict[str, str]:
    terms = [*_KEYS.items(), *((key, rule.korean) for key, rule in HulaRules.settings().items())]
    return {word(term).replace("_", ""): key for key, others in terms for term in (key, *others.split(","))}


def _term(key: str) -> str:
    """Return the key as it is typed in the current language."""
    with speaking(None) as language:
        korean = (term for term, each in _spellings().items() if each == key and _HANGUL.search(term))
        return next(korean, key) if language == "ko" else key


def key_of(label: str) -> str | None:
    """Return the key of the header that this label spells, in English or Korean."""
    return _spellings().get(word(label).replace("_", ""))


def split_lines(text: str) -> list[Line]:
    """Return the lines that hold more than a heading or a note."""
    lines = []
    for number, raw in enumerate(text.splitlines(), 1):
        plain = normalised(raw).strip()
        parts = parse_layout(plain, "line") if len(plain.partition("#")[0]) <= MAX_LINE else None
        rule, label, colon, rest, note = (str(part or "") for part in parts or ("", "", "", plain, ""))
        whole, label = (label + colon + rest).strip(), label.strip(_TRIM)
        if not key_of(label):  # "7 땡큐" is a key, but "7 Mina" is a numbered line
            label = re.sub(r"^\d+ +", "", label)
        if re.search(r"[\w?]", whole):
            lines.append(Line(number, label, rest.strip(), whole, note, bool(rule)))
    return lines


def is_korean(lines: Sequence[Line]) -> bool:
    """Return whether a key or a move is in Korean. Names and titles do not count."""
    keys = [line.label for line in lines if key_of(line.label)]
    texts = (line.text[:100] for line in lines if _HANGUL.search(line.text) and not key_of(line.label))
    verbs = (each.text for text in texts for each in words_in(text) if each.kind in VERBS)
    return any(map(_HANGUL.search, chain(keys, verbs)))


def has(text: str, kinds: set[str]) -> bool:
    return any(each.kind in kinds for each in words_in(text))


def as_setting(line: Line) -> tuple[str, Line] | None:
    """Return the key that a line sets, and the line with the value as its text. The colon may be left out."""
    parts = line.text.split()
    cuts = [(" ".join(parts[:size]), " ".join(parts[size:]).removeprefix("- ")) for size in (4, 3, 2, 1)]
    for label, text in [(line.label, line.text)] if line.label else cuts:
        key = key_of(label)
        if key == "title" and not line.label:  # "place 7H" is no note
            continue
        if key and (key in ("rules", "players", "title") or not has(text, VERBS)):  # a player may be called Ace
            return key, line._replace(label=label, text=text)
    return None


def _key_like(text: str, likeness: float) -> str | None:
    """Return the key that some words of the text resemble."""
    parts = [part for part in re.findall(r"[^\W\d_]+", text.lower()) if part != "and"]  # it is no misspelt "hand"
    for term in [word(text), *parts, *map("_".join, pairwise(parts))]:
        stem = next((key for stem in _stems(term) if (key := key_of(stem))), None)
        if (key := stem or key_for(term, [*_KEYS, *HulaRules.settings()], likeness)) and key != "title":
            return key
    return "players" if re.search(r"\d ?(?:[명인]|people)", text) else None


def is_title(line: Line, at_top: bool) -> bool:
    """Return whether a line is a title. One with a move, a card or anything like a setting in it is not."""
    if not (at_top or line.is_ruled) or (line.label and not line.label[-1].isdigit()):  # a time has a colon
        return False
    names_rules = any(preset_name(each) in presets().keys() - {"hula"} for each in line.whole.split())
    is_long = len(words_in(line.whole)) > MAX_WORDS  # its end was not looked at
    return not (is_long or names_rules or has(line.whole, {*VERBS, "CARDS"}) or _key_like(line.whole, 0.8))


def _begins_with_move(text: str) -> bool:
    kinds = [each.kind for each in words_in(text)]
    known = set(takewhile(lambda kind: kind != "OTHER", kinds))
    return bool(known & VERBS) and ("CARDS" in known or "OTHER" not in kinds)


def _cuts_a_move(label: list[str], text: list[str]) -> bool:
    """Return whether the colon between words of these kinds is within the moves, as in "me meld: 7H"."""
    if VERBS & set(text[:1]):
        return "CARDS" in label[1:] and bool(VERBS & set(label))
    return bool({*VERBS, "CARDS"} & set(label[1:]))


def _ends_a_name(each: Word) -> bool:
    is_bad_cards = each.kind == "NO_CARDS" and not each.text.isalpha()  # a letter alone is an initial
    is_target = each.kind in ("RANK", "NUMBER") and each.line.startswith("에", each.end)
    return is_bad_cards or is_target or each.kind in (*VERBS, "CARDS", "STOCK", "DISCARDS", "PILE", "_A_CARD", "_OWNER")


def is_surely_a_name(turn: Line) -> bool:
    """Return whether a turn's label can be trusted. With no colon, "Mina never" may be more than a name."""
    return bool(re.search("[:\t]", turn.whole)) or all(re.match(r"[A-Z\d]", each) for each in turn.label.split()[1:])


def as_turn(line: Line) -> Line:
    """Return the line with a player's name as its label, and moves as its text."""
    if line.note.startswith("//") and _begins_with_move(line.note[2:100]):
        raise RummyError(
            say(
                "{text} may be a move or a note. Put a comma before a move, and # before a note.",
                text=quoted(line.note),
            )
        )
    label, text = ([each.kind for each in words_in(part)] for part in (line.label, line.text))
    is_misspelt = {"CARDS", "OTHER"} <= set(text) and not (VERBS & set(label) or _key_like(line.label, 0.7))
    has_moves = is_misspelt or bool({*VERBS, "OUT"} & set(text))
    if label and has_moves and not _cuts_a_move(label, text):
        return line
    words = words_in(line.whole)
    if {*VERBS, "CARDS"} & set(text) and words[0].kind not in VERBS and any(each.kind in VERBS for each in words):
        first = next(each for each in words[1:] if _ends_a_name(each))
        return line._replace(label=first.line[: first.start].strip(f"{_TRIM},;:-–—>→"), text=first.line[first.start :])
    if key := _key_like(line.label or line.text, 0.7 if line.label else 0.8):
        advice = say("Did you mean {key}? Write a setting like 'jokers: 1', and a note after #.", key=repr(_term(key)))
    else:
        advice = say("Write a turn like 'me: draw 5H, discard KD', a setting like 'jokers: 1', and a note after #.")
    raise RummyError(f"{say('Cannot read {text}.', text=quoted(line.whole))} {advice}")


def amount_in(text: str) -> str:
    """Return a rule's value without its unit, so that "4명" is "4"."""
    return str((parse_layout(text, "amount") or [text])[0])


def _stems(name: str) -> set[str]:
    return {name, *(name.removesuffix(particle) for particle in _PARTICLES)} - {""}


def who(name: str) -> str:
    """Return a player's name in its standard form, which for the writer is "me"."""
    name = " ".join(tidy(name.strip(_TRIM)).split())
    return "me" if name in _ME or (name[1:] in ("는", *_AND) and name[0] in "나저") else name


def seat_of(name: str, seated: Sequence[str]) -> int | None:
    """Return the seat of the one player who has this name, with or without a Korean particle."""
    if who(name) in seated:
        return seated.index(who(name))
    alike = [seat for seat, each in enumerate(seated) if _stems(each) & _stems(who(name))]
    return alike[0] if len(alike) == 1 else None


def names_in(text: str, turns: Sequence[Line]) -> list[str]:
    """Return the names in a list. If nothing else parts them, spaces do. A doubtful name must have a turn."""
    tokens = parse_layout(text.strip(f"{_TRIM}."), "names") or []
    by_spaces = all(token.type == "NAME" for token in tokens)
    names = [""]
    for token in tokens:
        if token.type == "NAME":
            names[-1] += token
        if token.type != "NAME" or by_spaces or token.rstrip().endswith(_AND):
            names.append("")
    names = [name.strip() for name in names if name]
    seated = list(map(who, names))
    sure = {seat_of(label, seated) for label in {"me", *(turn.label for turn in turns)}}
    for seat, name in enumerate(names):
        may_be_half = by_spaces and seat + 1 < len(names) and seat + 1 not in sure  # as Mary is of Mary Ann
        if seat not in sure and (may_be_half or _NO_NAME.search(name)):
            doubt = say("Cannot tell whether {name} is one player. List only names, with commas.", name=quoted(name))
            raise Unreadable(f"{doubt} {say('A player who has no turn here needs a plain name, like Mina.')}")
    return seated
