"""What a check found, and its summary as plain text, Markdown or JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rummy.core.terminal import text_columns
from rummy.reports.markup import markdown_table, plain
from rummy.reports.running.table_diff import BEYOND, NO_INTERVAL, MovedNumber, largest_first

_NUMBER_HEADER = ("Report", "Table", "Row", "Measure", "Before", "After", "Change")
_RULE_HEADER = ("Game", "Rule", "Before", "After", "Reports")
_FIX = "If the changes are meant, write the reports again with `rummy report --update`, and commit them."


class Change(NamedTuple):
    """One thing that differs between a stored report and a fresh run."""

    file: str
    place: str
    stored: str
    now: str


class MovedAnswer(NamedTuple):
    report: str
    before: str
    after: str


class MovedRule(NamedTuple):
    report: str
    game: str
    key: str
    before: str
    after: str


class _Section(NamedTuple):
    """A heading, and under it either a table or labelled pairs of sentences."""

    heading: str
    rows: Sequence[Sequence[Any]]
    header: Sequence[str] = ()


class Differences(list[Change]):
    """Every ``Change`` that a check found. The attributes sort them out for a reader."""

    def __init__(self) -> None:
        super().__init__()
        self.answers: list[MovedAnswer] = []
        self.numbers: list[MovedNumber] = []
        self.rules: list[MovedRule] = []
        self.others: list[Change] = []  # those that the three lists above do not account for

    def _numbers_to_list(self, verdict: str) -> list[MovedNumber]:
        ranked = sorted(self.numbers, key=largest_first)
        listed: dict[tuple[str, ...], MovedNumber] = {}
        for each in ranked:
            if each.verdict == verdict and not each.is_bin:
                same = (each.report, each.before, each.after) if verdict == BEYOND else each[:4]
                listed.setdefault(same, each)  # a report may show one estimate in several tables
        return list(listed.values())

    def _numbers_counted(self) -> list[str]:
        """Return a line that counts the numbers which no section lists, if there are any."""
        kinds = Counter("bins of histograms and curves" if each.is_bin else each.verdict for each in self.numbers)
        counts = [f"{n:,} {kind}" for kind, n in kinds.items() if kind not in (BEYOND, NO_INTERVAL)]
        return [f"Other numbers that moved, which --json lists: {', '.join(counts)}."] if counts else []

    def _sections(self) -> Iterator[_Section]:
        reports: dict[tuple[str, ...], list[str]] = {}
        for rule in self.rules:
            reports.setdefault((rule.game, rule.key, rule.before, rule.after), []).append(rule.report)
        rules = [(*rule, ", ".join(names)) for rule, names in reports.items()]
        yield _Section("Rules that differ", rules, _RULE_HEADER)
        yield _Section("Answers that moved", self.answers)
        listed = [each[: len(_NUMBER_HEADER)] for each in self._numbers_to_list(BEYOND)]
        yield _Section("Numbers that moved beyond their intervals, largest first", listed, _NUMBER_HEADER)
        listed = [each[: len(_NUMBER_HEADER)] for each in self._numbers_to_list(NO_INTERVAL)]
        yield _Section("Numbers that moved and have no interval, largest first", listed, _NUMBER_HEADER)
        others = [(f"{file}, {place}" if place else file, stored, now) for file, place, stored, now in self.others]
        yield _Section("Other differences", others)

    def _summary(self, most: int, markdown: bool) -> str:
        if not self:
            return "The reports match a fresh run."
        blocks = []
        for heading, rows, header in self._sections():
            if not rows:
                continue
            blocks.append(f"### {heading}" if markdown else f"{heading}:")
            shown = rows if rows is self.answers or header == _RULE_HEADER else rows[:most]
            if header:
                blocks.append(markdown_table(header, shown) if markdown else text_columns([header, *shown]))
            else:
                blocks += [_pair(label, before, after, markdown) for label, before, after in shown]
            if len(rows) > len(shown):
                blocks.append(f"And {len(rows) - len(shown):,} more, which --json lists.")
        return "\n\n".join([*blocks, *self._numbers_counted(), _FIX])

    def to_text(self) -> str:
        return self._summary(10, markdown=False)

    def to_markdown(self) -> str:
        return self._summary(20, markdown=True)

    _repr_markdown_ = to_markdown

    def to_dict(self) -> dict[str, Any]:
        lists: dict[str, Sequence[Any]] = {
            "rules": self.rules,
            "answers": self.answers,
            "numbers": sorted(self.numbers, key=largest_first),
            "changes": self,
        }
        return {name: [each._asdict() for each in items] for name, items in lists.items()}


def _pair(label: str, before: str, after: str, markdown: bool) -> str:
    before, after = before or "(nothing)", after or "(nothing)"
    if markdown:
        return f"**{plain(label)}**\n\n- Before: {plain(before)}\n- After: {plain(after)}"
    return f"{label}\n  Before: {before}\n  After:  {after}"
