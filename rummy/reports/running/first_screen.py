"""Put a report's blocks in the order for a reader who stops early: the question, the answer and one picture."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rummy.reports.markup import plain
from rummy.reports.running.pages import markdown_to_html


@dataclass(eq=False)
class Block:
    """A piece of a report in both of its forms. A figure's caption is part of the figure's block."""

    markdown: str
    html: str
    kind: str = "text"  # or "title", "answer", "warning", "figure" or "rules"
    explanations: list[str] = field(default_factory=list)  # of the bots, brackets and units in it
    image: dict[str, str] | None = None  # a figure's "file" and "title"


class FirstScreen:
    """The blocks that open a report, and the order of them all."""

    def __init__(self, blocks: list[Block]) -> None:
        def of_kind(kind: str, start: int = 0) -> list[Block]:
            return [block for block in blocks[start:] if block.kind == kind]

        self._answer = of_kind("answer")[:1]
        self._warnings = of_kind("warning")
        after_answer = blocks.index(self._answer[0]) if self._answer else 0
        self._figure = (of_kind("figure", after_answer) or of_kind("figure"))[:1]
        # One warning is read before the answer. More than one could push the answer off the screen.
        top = [*of_kind("title"), *self._warnings[:1]]
        if self._answer:
            top += [*self._answer, *self._figure, *of_kind("rules")[:1]]
        top += self._warnings[1:]
        self.blocks = list(_explained([top, *([block] for block in blocks if block not in top)]))

    def summary(self) -> dict[str, Any]:
        """Return what the index repeats, as a record keeps it."""
        return {
            "warnings": [block.markdown for block in self._warnings],
            "answer": self._answer[0].markdown if self._answer else "",
            "figure": self._figure[0].image if self._figure else None,
        }


def _explained(groups: list[list[Block]]) -> Iterator[Block]:
    """Yield each group's blocks, and then those of their explanations that the reader has not had yet."""
    given: set[str] = set()
    for group in groups:
        yield from group
        if new := [each for block in group for each in block.explanations if each not in given]:
            given.update(new)
            note = f"*{plain(' '.join(new))}*"
            yield Block(note, markdown_to_html(note).replace("<p>", '<p class="note">'))
