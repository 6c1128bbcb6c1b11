"""What the bundled notebooks write with: computed sentences, figures and tables, in the report's language."""

import base64
import os
from pathlib import Path
from string import Formatter
from typing import Any

import pandas as pd
from IPython.display import display

from rummy.analysis.intervals import Estimate
from rummy.analysis.lab import Lab, estimate_in
from rummy.core.files import cache_folder
from rummy.core.values import GAMES, SEED, Choice
from rummy.play.batches import Crew
from rummy.plots import series
from rummy.plots.style import Picture
from rummy.reports import numbers
from rummy.reports.language import LANGUAGES, label, translate
from rummy.reports.markup import csv_text, markdown_table, plain
from rummy.reports.parameters import check_injected
from rummy.rules.loading import describe, load_both

_COSTS, _GAINS = "costs {value} points ({low} to {high})", "gains {value} points ({low} to {high})"
_VERDICTS = {
    "cost": (_COSTS, _GAINS, False),  # for Hula, where low is good
    "gain": (_GAINS, _COSTS, False),
    "shift": (
        "raises it by {value} percentage points ({low} to {high})",
        "lowers it by {value} percentage points ({low} to {high})",
        True,
    ),
}
_ESTIMATE = ["value", "low", "high", "n"]


class _Filler(Formatter):
    """Formats for an Estimate: any of ``+``, ``rough`` and ``%``; ``n`` or ``rare``; or one of the verdicts."""

    def __init__(self, language: str, markdown: bool) -> None:
        self._language, self._markdown = language, markdown

    def format_field(self, value: Any, spec: str) -> str:
        if not isinstance(value, Estimate):
            text = label(value, self._language) if spec == "word" else format(value, spec)
            return plain(text) if self._markdown and isinstance(value, str) else text
        if spec in _VERDICTS:
            return numbers.verdict(value, *_VERDICTS[spec], self._language)
        if "rough" in spec:
            return numbers.rough(value, "%" in spec, "+" in spec)
        if spec in ("n", "rare"):
            return f"{value.n:,}" if spec == "n" else numbers.rare(value)
        return numbers.interval(value, "%" in spec, self._language, "+" in spec)


class Page:
    """``hula`` and ``rummikub`` are the rules asked for, or None; ``lab`` plays the games."""

    def __init__(self, rules: Any, overrides: Any, games: Any, seed: Any, lang: str = "en") -> None:
        check_injected()
        self.hula, self.rummikub = load_both(rules, overrides)
        self.language = Choice(LANGUAGES).read("lang", lang)
        workers = int(os.environ.get("RUMMY_WORKERS", 0)) or None
        crew = Crew(workers, os.environ.get("RUMMY_SCHEDULER"), progress="RUMMY_IN_REPORT" not in os.environ)
        memory = Path(os.environ.get("RUMMY_RESULTS_DIR") or cache_folder() / "results")
        self.lab = Lab(GAMES.read("games", games), SEED.read("seed", seed), crew, memory)
        names = ", ".join(describe(each) for each in (self.hula, self.rummikub) if each)
        self.answer("Rules: {names}. Seed {seed}. Brackets give 95% intervals.", names=names, seed=self.lab.seed)

    def text(self, template: str, /, **values: Any) -> str:
        """A plain sentence, for a figure's title or to go inside another."""
        return _Filler(self.language, False).format(translate(template, self.language), **values)

    def _show(self, template: str, values: dict[str, Any], about: dict[str, Any]) -> None:
        text = _Filler(self.language, True).format(translate(template, self.language), **values)
        display({"text/markdown": text, "text/plain": text}, raw=True, metadata={"rummy": about})

    def say(self, template: str, /, **values: Any) -> None:
        self._show(template, values, {})

    def answer(self, template: str, /, **values: Any) -> None:
        """As ``say``, and the index page repeats it."""
        self._show(template, values, {"answer": True})

    def _worded(self, frame: pd.DataFrame) -> pd.DataFrame:
        return (
            frame.astype(object)
            .map(lambda cell: label(cell, self.language) if isinstance(cell, str) else cell)
            .infer_objects()
        )

    def _sample(self, frame: pd.DataFrame, of: str) -> str:
        if of == "exact":
            return self.text("Exact counts of all hands.")
        sizes = frame["n"][frame["n"] > 0]
        least, most = (sizes.min(), sizes.max()) if len(sizes) else (0, 0)
        size = f"{most:,}" if least == most else f"{least:,}–{most:,}"
        return self.text("Sample for each estimate: {size} {of:word}.", size=size, of=of)

    def _keep(self, name: str, frame: pd.DataFrame, of: str, above: str = "") -> None:
        text = f"{above}\n\n*{self._sample(frame, of)}*".lstrip()
        display(
            {"text/markdown": text, "text/plain": text, "text/csv": csv_text(frame)},
            raw=True,
            metadata={"rummy": {"name": name}},
        )

    def figure(self, name: str, figure: Picture, frame: pd.DataFrame, of: str = "games") -> None:
        """Show a figure, and keep its numbers. ``of`` is what the sample counts, or ``exact``."""
        title = " ".join(figure.get_suptitle().split())
        image = base64.b64encode(figure._repr_png_()).decode()
        display({"image/png": image, "text/plain": title}, raw=True, metadata={"rummy": {"name": name, "title": title}})
        self._keep(name, frame, of)

    def lines(
        self, name: str, frame: pd.DataFrame, title: str, *, across: str, up: str, of: str = "games", **options: Any
    ) -> None:
        self.figure(
            name,
            series.lines(self._worded(frame), title, across=self.text(across), up=self.text(up), **options),
            frame,
            of,
        )

    def bars(
        self, name: str, frame: pd.DataFrame, title: str, *, across: str, of: str = "games", **options: Any
    ) -> None:
        self.figure(name, series.bars(self._worded(frame), title, across=self.text(across), **options), frame, of)

    def table(
        self, name: str, frame: pd.DataFrame, columns: str, style: str | dict[str, str] = "", of: str = "games"
    ) -> None:
        """A column for each value of ``columns``, and a row for each combination of the other keys.

        ``style`` is a format for the estimates, or one for each ``measure``.
        """
        keys = [key for key in frame.columns if key not in (*_ESTIMATE, columns, "played")]
        filler, rows = _Filler(self.language, False), {}  # type: ignore[var-annotated]
        for raw, row in zip(frame.to_dict("records"), self._worded(frame).to_dict("records"), strict=True):
            spec = style if isinstance(style, str) else style.get(raw["measure"], "")
            rows.setdefault(tuple(row[key] for key in keys), {})[row[columns]] = filler.format_field(
                estimate_in(row), spec
            )
        values = list(dict.fromkeys(value for row in rows.values() for value in row))
        headings = [
            value if isinstance(value, str) else f"{label(columns, self.language)}: {value}" for value in values
        ]
        body = ([*key, *(row.get(value, "") for value in values)] for key, row in rows.items())
        self._keep(name, frame, of, markdown_table([*(label(key, self.language) for key in keys), *headings], body))
