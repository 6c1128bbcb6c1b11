"""``explore``: controls for the rules and the bots, and the three answers beside the default rules' answers."""

from functools import cache
from html import escape
from math import inf
from typing import Any

import ipywidgets

from rummy.core.errors import RummyError
from rummy.core.settings import Choice, Setting, Switch, written
from rummy.experiments.diff import HOARD_TURNS, headline, holders
from rummy.game.strategy import settings_of
from rummy.rules.definitions import Rules
from rummy.rules.glossary import GROUPS
from rummy.rules.loading import RulesLike, describe, load_rules, presets
from rummy.rules.writing import save_rules
from rummy.simulation.lineup import read_bot
from rummy.simulation.registry import get_game
from rummy.stats.estimate import SHAKY, Estimate
from rummy.stats.numbers import typeset

GAMES = 40_000
_QUESTIONS = {
    "opening": ("The deal holds an opening meld", True),
    "exhausted": ("The stock runs out", True),
    "blocked": ("The game blocks", True),
    "hoarding_gain": (f"Your gain from hoarding 7s and jokers for {HOARD_TURNS} turns", False),
    "joker_holding_gain": ("Your gain from holding jokers until going out", False),
}
_MORE, _MOST_GAMES = 4, GAMES * 4**4
_LEFT_ARROW = "100% 0,100% 100%,6px 100%,0 50%,6px 0"
_RIGHT_ARROW = "0 0,0 100%,calc(100% - 6px) 100%,100% 50%,calc(100% - 6px) 0"
_LOOK: dict[str, Any] = {"style": {"description_width": "22em"}, "layout": {"width": "34em"}}


def _control(label: str, setting: Setting, value: Any) -> Any:
    """Return the widget for a setting. Numbers get a text box, since a number box would round or clamp them."""
    options = {"value": value, "description": label, **_LOOK}
    if isinstance(setting.kind, Switch):
        return ipywidgets.Checkbox(**options | {"style": {"description_width": "12em"}})
    if isinstance(setting.kind, Choice):
        return ipywidgets.Dropdown(options=setting.kind.options, **options)
    return ipywidgets.Text(continuous_update=False, **options | {"value": written(value)})


def _with_help(control: Any, setting: Setting) -> Any:
    limits = f" ({setting.kind})" if isinstance(control, ipywidgets.Text) else ""
    text = f'<div style="line-height:1.3;padding-top:5px;opacity:0.8">{escape(setting.meaning + limits)}</div>'
    return _flow([control, ipywidgets.HTML(text, layout={"flex": "1 1 16em"})])


def _text(words: str, style: str = "") -> str:
    return f'<span class="tex2jax_ignore mathjax_ignore" style="{style}">{escape(words)}</span>'


def _alert(error: Exception) -> str:
    return _text(str(error), "font-weight:bold;color:var(--jp-error-color1,#c8102e)")


def _flow(parts: Any) -> Any:
    return ipywidgets.HBox(list(parts), layout={"flex_flow": "row wrap", "flex": "none"})


@cache
def _answers(rules: Rules, bot: str, games: int) -> dict[str, Estimate]:
    """Return the estimates to show. A slow bot plays fewer games, so that this takes about a second."""
    slower = max(read_bot(rules.game, bot).microseconds / read_bot(rules.game, "steady").microseconds, 1)
    found = headline(rules, bot, games, 1, slower=slower, fewest=2, progress=False)
    return {name: estimate for name, estimate in found.items() if name in _QUESTIONS}


def _bar(estimate: Estimate, unit: str, largest: float, colour: str) -> str:
    """Return a table cell with a bar. A share has no unit and starts at the left; a gain starts in the middle."""
    sample = "exact" if not unit and estimate.low == estimate.high else f"n = {estimate.n:,}"
    number = typeset(format(estimate, "+" if unit else "%"))
    width, is_loss = (50 if unit else 100) * abs(estimate.value) / (largest or 1), estimate.value < 0
    start = 50 - width * is_loss if unit else 0
    paint, zero = f"background:{'#D55E00' if is_loss else colour}", ""
    if unit:
        paint += f";clip-path:polygon({_LEFT_ARROW if is_loss else _RIGHT_ARROW})"
        zero = f'<small style="position:absolute;line-height:10px;{"left" if is_loss else "right"}:51%">0</small>'
    hidden = ";display:none" if largest == inf else ""
    return (
        f'<td style="width:23em;padding:0 1em 6px;line-height:1.5">'
        f'{number} {unit} <small style="white-space:nowrap">{sample}</small>'
        f'<div style="position:relative;background:#8882{hidden}">{zero}'
        f'<div style="height:10px;margin-left:{start:.0f}%;width:{width:.3g}%;{paint}"></div></div></td>'
    )


def _answers_html(rules: Rules, bot: str, games: int) -> str:
    default = load_rules(rules.game)
    yours, usual, rows = _answers(rules, bot, games), _answers(default, bot, games), []
    shaky = any(each.shaky for each in (*yours.values(), *usual.values()))
    for name in sorted(yours, key=lambda name: _QUESTIONS[name][1]):
        question, percent = _QUESTIONS[name]
        alike, bars = rules.unit == default.unit, ""  # wins and points share no scale, and so get no bars
        largest = 1 if percent else max(abs(yours[name].value), abs(usual[name].value)) if alike else inf
        for table, estimate, colour in (rules, yours[name], "#0072B2"), (default, usual[name], "#999999"):
            bars += _bar(estimate, "" if percent else table.unit, largest, colour)
        rows.append(f'<tr><td style="line-height:1.3;width:14em">{question}</td>{bars}</tr>')
    note = " Its time model is an assumption." if bot.startswith("fallible") else ""
    note += f" The gain is that of {escape(holders(rules.game, bot)[0].label)}."
    warning = SHAKY if shaky else ""
    return (
        '<div class="tex2jax_ignore mathjax_ignore"><table>'
        f"<tr><th></th><th>Your rules</th><th>Default rules</th></tr>{''.join(rows)}</table>"
        f"{escape(describe(rules))}, at a table of {escape(bot)}.{note} Seed 1, 95% intervals. {warning}</div>"
    )


class Explorer(ipywidgets.VBox):
    """The widget that ``explore`` returns. Its ``rules`` are those that the controls show now."""

    _games: int

    def __init__(self, rules: Rules) -> None:
        starts = {describe(rules): rules} | {name: load_rules(name) for name in presets() if name != describe(rules)}
        self._preset = ipywidgets.Dropdown(options=list(starts), description="Start from")
        self._preset.observe(lambda change: self._start_from(starts[change["new"]]), "value")
        self._more = ipywidgets.Button(description="Play more games")
        self._button = ipywidgets.Button(description="Save rules")
        self._more.on_click(lambda _: self._redraw(games=self._games * _MORE))
        self._button.on_click(self._save)
        self._answers, self._message = ipywidgets.HTML(), ipywidgets.HTML()
        self._file = ipywidgets.Text(description="File")
        self._file.observe(lambda _: setattr(self._message, "value", ""), "value")
        self._controls = ipywidgets.VBox(
            layout={"max_height": "36vh", "overflow": "hidden auto", "border": "1px solid #8888"}
        )
        saving = _flow([self._file, self._button, self._message])
        super().__init__([_flow([self._preset, self._more]), self._answers, self._controls, saving])
        self._start_from(rules)

    @property
    def rules(self) -> Rules:
        return load_rules(self._start, **{key: control.value for key, control in self._rule_controls.items()})

    def _start_from(self, rules: Rules) -> None:
        self._start, self._file.value, self._rule_controls = rules, f"my-{rules.game}.yml", dict[str, Any]()
        parts = []
        for heading, terms in GROUPS[rules.game].items():
            parts.append(_flow([ipywidgets.HTML(f"<b>{heading}</b>")]))
            for key, term in terms.items():
                control = self._rule_controls[key] = _control(
                    f"{key} ({term})", rules.settings()[key], getattr(rules, key)
                )
                control.observe(self._redraw, "value")
                parts.append(_with_help(control, rules.settings()[key]))
        bots = Setting("steady", Choice(tuple(get_game(rules.game).bots)), "The bot in every seat.")
        self._bot = _control("the table plays as", bots, "steady")
        self._bot_box = ipywidgets.VBox(layout={"flex": "none"})
        self._bot.observe(self._choose_bot, "value")
        parts.append(_flow([ipywidgets.HTML("<b>The players</b>")]))
        self._controls.children = [*parts, _with_help(self._bot, bots), self._bot_box]
        self._choose_bot()

    def _choose_bot(self, _: object = None) -> None:
        settings = settings_of(get_game(self._start.game).bots[self._bot.value])
        # A full-strength expert could not answer in a second.
        self._bot_controls = {
            key: _control(key, each, 100 if key == "effort" else each.default) for key, each in settings.items()
        }
        self._bot_box.children = [_with_help(self._bot_controls[key], each) for key, each in settings.items()]
        for control in self._bot_controls.values():
            control.observe(self._redraw, "value")
        self._redraw()

    def _redraw(self, _: object = None, games: int = GAMES) -> None:
        bot = read_bot(self._start.game, self._bot.value)
        chosen = {key: control.value for key, control in self._bot_controls.items()}
        settings = settings_of(bot.strategy)
        changed = {key: value for key, value in chosen.items() if written(value) != written(settings[key].default)}
        self._games, self._message.value, self._more.disabled = games, "", True
        self._answers.value = f'<div style="opacity:0.35">{self._answers.value}</div>'  # fade the stale answers
        try:
            self._answers.value = _answers_html(self.rules, bot.with_parameters(changed).label, games)
            self._more.disabled = games >= _MOST_GAMES
        except RummyError as error:
            self._answers.value = _alert(error)

    def _save(self, _: object) -> None:
        try:
            self._message.value = _text(f"Saved {save_rules(self.rules, self._file.value)}")
        except (RummyError, OSError) as error:
            self._message.value = _alert(error)


def explore(rules: RulesLike = "hula") -> Explorer:
    """Return a notebook widget that shows the main answers as you change rules or bots, and saves the rules as YAML.

    Args:
        rules: The rules to start from, as ``load_rules`` takes them.

    Raises:
        RummyError: The rules cannot be loaded.

    >>> explore("hoola").rules.name
    'hoola'
    """
    return Explorer(load_rules(rules))
