"""``explore``: controls for the rules and the bots, and the three answers beside the default rules' answers."""

import warnings
from functools import cache
from html import escape
from typing import Any

import ipywidgets

from rummy.analysis.difference import HOARD_TURNS, headline
from rummy.core.errors import RummyError
from rummy.core.values import Choice, Count, Setting, Switch
from rummy.play.seats import built_in, read_bot
from rummy.rules.definitions import Rules
from rummy.rules.glossary import GROUPS
from rummy.rules.loading import RulesLike, describe, load_rules
from rummy.rules.writing import save_rules
from rummy.stats.estimate import SHAKY, Estimate, SmallSampleWarning

GAMES = 40_000
_QUESTIONS = {
    "opening": ("The deal holds an opening meld", True),
    "exhausted": ("The stock runs out", True),
    "blocked": ("The game blocks", True),
    "hoarding_gain": (f"Your gain from hoarding 7s and jokers for {HOARD_TURNS} turns", False),
    "joker_holding_gain": ("Your gain from holding jokers until going out", False),
}
_LOOK: dict[str, Any] = {"style": {"description_width": "20em"}, "layout": {"width": "31em"}}


def _control(key: str, setting: Setting, value: Any) -> Any:
    options = {"value": value, "description": key, "tooltip": setting.meaning, **_LOOK}
    if isinstance(setting.kind, Switch):
        return ipywidgets.Checkbox(**options)
    if isinstance(setting.kind, Choice):
        return ipywidgets.Dropdown(options=setting.kind.options, **options)
    if isinstance(setting.kind, Count):
        return ipywidgets.BoundedIntText(min=setting.kind.low, max=setting.kind.high, **options)
    return ipywidgets.Text(continuous_update=False, **options | {"value": str(value)})


@cache
def _answers(rules: Rules, bot: str) -> dict[str, Estimate]:
    """A slow bot plays fewer games, to answer in about a second."""
    slower = max(read_bot(rules.game, bot)._microseconds() / read_bot(rules.game, "steady")._microseconds(), 1)
    with warnings.catch_warnings(action="ignore", category=SmallSampleWarning):  # the answers say it themselves
        found = headline(rules, bot, GAMES, 1, slower=slower, fewest=2, progress=False)
    return {name: estimate for name, estimate in found.items() if name in _QUESTIONS}


def _bar(estimate: Estimate, unit: str, largest: float, colour: str) -> str:
    """A share has no unit. A gain goes right from the middle, and a loss left."""
    sample = "exact" if not unit and estimate.low == estimate.high else f"n = {estimate.n:,}"
    width = (50 if unit else 100) * abs(estimate.value) / (largest or 1)
    start = 50 - width * (estimate.value < 0) if unit else 0
    return (
        f'<td style="width:19em;padding:0 1em 6px;line-height:1.5">'
        f"{estimate:{'+' if unit else '%'}} {unit} <small>{sample}</small>"
        f'<div style="height:8px;margin-left:{start:.0f}%;width:{width:.0f}%;background:{colour}"></div></td>'
    )


def _answers_html(rules: Rules, bot: str) -> str:
    default = load_rules(rules.game)
    yours, usual, rows = _answers(rules, bot), _answers(default, bot), []
    shaky = any(each.shaky for each in (*yours.values(), *usual.values()))
    for name in sorted(yours, key=lambda name: _QUESTIONS[name][1]):
        question, percent = _QUESTIONS[name]
        sizes, bars = [abs(yours[name].value), abs(usual[name].value)], ""
        for table, estimate, colour in (rules, yours[name], "#0072B2"), (default, usual[name], "#999999"):
            largest = max(sizes) if percent or rules.unit == default.unit else abs(estimate.value)
            bars += _bar(estimate, "" if percent else table.unit, largest, colour)
        rows.append(f'<tr><td style="line-height:1.3;width:14em">{question}</td>{bars}</tr>')
    note = " Its time model is an assumption." * bot.startswith("fallible")
    return (
        '<div class="tex2jax_ignore mathjax_ignore"><table>'
        f"<tr><th></th><th>Your rules</th><th>Default rules</th></tr>{''.join(rows)}</table>"
        f"{escape(describe(rules))}, at a table of {escape(bot)}.{note} Seed 1, 95% intervals. {SHAKY * shaky}</div>"
    )


class Explorer(ipywidgets.VBox):
    """``rules`` are those that the controls show now."""

    def __init__(self, rules: Rules) -> None:
        self._start = rules
        terms = {key: term for group in GROUPS[rules.game].values() for key, term in group.items()}
        self._rule_controls = {
            key: _control(f"{key} ({terms[key]})", each, getattr(rules, key)) for key, each in rules.settings().items()
        }
        self._bot = ipywidgets.Dropdown(
            options=list(built_in(rules.game)), value="steady", description="the table plays as", **_LOOK
        )
        self._bot_controls, self._answers, self._message = self._flow([]), ipywidgets.HTML(), ipywidgets.Label()
        self._file = ipywidgets.Text(f"my-{rules.game}.yml", description="file", **_LOOK)
        self._button = ipywidgets.Button(description="Save rules")
        self._button.on_click(self._save)
        self._bot.observe(self._choose_bot, "value")
        for control in self._rule_controls.values():
            control.observe(self._redraw, "value")
        parts = [self._answers]
        for heading, keys in GROUPS[rules.game].items():
            parts += [ipywidgets.HTML(f"<b>{heading}</b>"), self._flow(self._rule_controls[key] for key in keys)]
        saving = self._flow([self._file, self._button, self._message])
        super().__init__([*parts, ipywidgets.HTML("<hr>"), self._bot, self._bot_controls, saving])
        self._choose_bot()

    @staticmethod
    def _flow(controls: Any) -> Any:
        return ipywidgets.HBox(list(controls), layout={"flex_flow": "row wrap"})

    @property
    def rules(self) -> Rules:
        return load_rules(self._start, **{key: control.value for key, control in self._rule_controls.items()})

    def _choose_bot(self, _: object = None) -> None:
        settings = built_in(self._start.game)[self._bot.value]._settings
        # A full-strength expert could not answer in a second.
        self._bot_controls.children = [
            _control(key, each, 100 if key == "effort" else each.default) for key, each in settings.items()
        ]
        for control in self._bot_controls.children:
            control.observe(self._redraw, "value")
        self._redraw()

    def _redraw(self, _: object = None) -> None:
        settings = built_in(self._start.game)[self._bot.value]._settings
        chosen = {control.description: control.value for control in self._bot_controls.children}
        changed = {key: value for key, value in chosen.items() if str(value) != str(settings[key].default)}
        try:
            self._answers.value = _answers_html(
                self.rules, repr(read_bot(self._start.game, self._bot.value)._changed(changed))
            )
        except RummyError as error:
            self._answers.value = f'<b style="color:#c8102e">{escape(str(error))}</b>'

    def _save(self, _: object) -> None:
        try:
            self._message.value = f"Saved {save_rules(self.rules, self._file.value)}"
        except (RummyError, OSError) as error:
            self._message.value = str(error)


def explore(rules: RulesLike = "hula") -> Explorer:
    """A notebook widget: change any rule or bot, watch the three answers move, and save the rules as YAML."""
    return Explorer(load_rules(rules))
