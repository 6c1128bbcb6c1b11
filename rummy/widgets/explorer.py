"""``explore``: controls for the rules and the bots, and the three answers beside the default rules' answers."""

from collections.abc import Callable
from html import escape
from itertools import count
from math import inf
from typing import Any

import ipywidgets
import pandas as pd

from rummy.core.errors import RummyError
from rummy.core.settings import Choice, Setting, Switch, written
from rummy.experiments.diff import HEADLINE_STEPS, HOARD_TURNS, headline, holders
from rummy.experiments.measures import Reading
from rummy.game.strategy import settings_of
from rummy.rules.definitions import MATCH_KEYS, Rules, plays_for_points
from rummy.rules.glossary import GROUPS
from rummy.rules.loading import RulesLike, describe, load_rules, presets
from rummy.rules.writing import save_rules
from rummy.simulation.lineup import read_bot
from rummy.simulation.registry import get_game
from rummy.stats.estimate import SHAKY, Estimate
from rummy.stats.numbers import typeset

GAMES = 40_000
_GAINS = {
    "hoarding_gain": f"hoarding 7s and jokers for {HOARD_TURNS} turns",
    "joker_holding_gain": "holding jokers until going out",
}
_OF_ROUNDS = {
    "opening": "The deal holds an opening meld",
    "exhausted": "The stock runs out",
    "blocked": "The game blocks",
}
_OF_MATCHES = {
    "rounds": "Rounds in a match",
    "winner_starts": "Rounds that the match's winner started",
    "worst_round_decides": "The worst round decides the match",
    "shared": "The match ends in a shared win",
}
_MORE, _MOST_GAMES = 4, GAMES * 4**4
_LEFT_ARROW = "100% 0,100% 100%,6px 100%,0 50%,6px 0"
_RIGHT_ARROW = "0 0,0 100%,calc(100% - 6px) 100%,100% 50%,calc(100% - 6px) 0"
_LOOK: dict[str, Any] = {"style": {"description_width": "22em"}, "layout": {"width": "34em"}}
_known: dict[tuple[Rules, str, int, bool], dict[str, Estimate]] = {}  # the answers so far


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


def _alert(error: Exception | str) -> str:
    return _text(str(error), "font-weight:bold;color:var(--jp-error-color1,#c8102e)")


def _flow(parts: Any) -> Any:
    return ipywidgets.HBox(list(parts), layout={"flex_flow": "row wrap", "flex": "none"})


def _winner_starts(matches: pd.DataFrame) -> pd.Series:
    return (matches.rounds_started / matches.rounds).where(matches.won)


def _is_shared(matches: pd.DataFrame) -> pd.Series:
    return matches.won.groupby(matches.match).transform("sum") > 1


def _answers(rules: Rules, bot: str, games: int, matches: bool, on_step: Callable[[], object]) -> dict[str, Estimate]:
    """Return the estimates to show. Slow bots and long matches get smaller samples, so that this takes a second."""
    question = rules, bot, games, matches
    if question in _known:
        return _known[question]
    slower = max(read_bot(rules.game, bot).microseconds / read_bot(rules.game, "steady").microseconds, 1)
    extra: dict[str, Reading] = {}
    if matches:
        slower *= rules.match_rounds
        extra = {"winner_starts": _winner_starts, "shared": _is_shared}
    found = headline(
        rules, bot, games, 1, slower=slower, fewest=2, matches=matches, extra=extra, on_step=on_step, progress=False
    )
    if matches and not rules.match_limit:
        found["rounds"] = Estimate(rules.match_rounds, rules.match_rounds, rules.match_rounds, found["rounds"].n)
    names = *_GAINS, *(_OF_MATCHES if matches else _OF_ROUNDS)
    _known[question] = {name: found[name] for name in names if name in found}
    return _known[question]


def _bar(estimate: Estimate, style: str, unit: str, largest: float, colour: str) -> str:
    """Return a table cell with a bar. That of a gain, whose ``style`` is ``+``, starts in the middle."""
    is_gain, is_loss = style == "+", estimate.value < 0
    sample = "exact" if not is_gain and estimate.low == estimate.high else f"n = {estimate.n:,}"
    number = typeset(format(estimate, style))
    width = (50 if is_gain else 100) * abs(estimate.value) / (largest or 1)
    start = 50 - width * is_loss if is_gain else 0
    paint, zero = f"background:{'#D55E00' if is_loss else colour}", ""
    if is_gain:
        paint += f";clip-path:polygon({_LEFT_ARROW if is_loss else _RIGHT_ARROW})"
        zero = f'<small style="position:absolute;line-height:10px;{"left" if is_loss else "right"}:51%">0</small>'
    hidden = ";display:none" if largest == inf else ""
    return (
        f'<td style="width:23em;padding:0 1em 6px;line-height:1.5">'
        f'{number} {unit} <small style="white-space:nowrap">{sample}</small>'
        f'<div style="position:relative;background:#8882{hidden}">{zero}'
        f'<div style="height:10px;margin-left:{start:.0f}%;width:{width:.3g}%;{paint}"></div></div></td>'
    )


def _row(name: str, player: str, sides: list[tuple[Estimate, str]]) -> str:
    """Return one question's row. ``sides`` has the estimate and the unit of payoffs, for your rules and the default."""
    largest = max(abs(estimate.value) for estimate, _ in sides)
    if name in _GAINS:
        question, style = f"{player} gain from {_GAINS[name]}", "+"
        if len({unit for _, unit in sides}) > 1:  # wins and points share no scale, and so get no bars
            largest = inf
    elif name == "rounds":
        question, style = _OF_MATCHES[name], ""
    else:
        question, style, largest = (_OF_ROUNDS | _OF_MATCHES)[name], "%", 1
    bars = (
        _bar(estimate, style, unit if name in _GAINS else "", largest, colour)
        for (estimate, unit), colour in zip(sides, ("#0072B2", "#999999"), strict=True)
    )
    return f'<tr><td style="line-height:1.3;width:19em">{question}</td>{"".join(bars)}</tr>'


def _answers_html(rules: Rules, bot: str, games: int, matches: bool, on_step: Callable[[], object]) -> str:
    default = load_rules(rules.game)
    yours, usual = (_answers(each, bot, games, matches, on_step) for each in (rules, default))
    holder = holders(rules.game, bot)[0]
    is_own = type(holder.strategy) is type(read_bot(rules.game, bot).strategy) or bot == "steady"
    player = "Your" if is_own else "A steady player's"
    rows = [_row(name, player, [(yours[name], rules.unit), (usual[name], default.unit)]) for name in yours]
    notes = [f"{describe(rules)}, at a table of {bot}."]
    if bot.startswith("fallible"):
        notes.append("Its time model is an assumption.")
    if not is_own:
        notes.append("That bot cannot hoard, so a steady player takes one seat.")
    notes.append(f"The gain is that of {holder.label}, in a {'whole match' if matches else 'single game'}.")
    if matches and rules.match_tie == "points" and plays_for_points(rules):
        notes.append("Under these stakes the scores already decide a match, so match_tie breaks no tie.")
    notes.append("Seed 1, 95% intervals.")
    if any(each.shaky for each in (*yours.values(), *usual.values())):
        notes.append(SHAKY)
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.4"><table>'
        f"<tr><th></th><th>Your rules</th><th>Default rules</th></tr>{''.join(rows)}</table>"
        f"{escape(' '.join(notes))}</div>"
    )


class Explorer(ipywidgets.VBox):
    """The widget that ``explore`` returns. Its ``rules`` are those that the controls show now."""

    _next_games: int | None  # what the button that plays would play

    def __init__(self, rules: Rules) -> None:
        starts = {describe(rules): rules} | {name: load_rules(name) for name in presets() if name != describe(rules)}
        self._preset = ipywidgets.Dropdown(options=list(starts), description="Start from")
        self._preset.observe(lambda change: self._start_from(starts[change["new"]]), "value")
        self._more = ipywidgets.Button(description="Play more games")
        self._button = ipywidgets.Button(description="Save rules")
        self._more.on_click(lambda _: self._redraw(games=self._next_games or GAMES))
        self._button.on_click(self._save)
        self._answers, self._message, self._progress = ipywidgets.HTML(), ipywidgets.HTML(), ipywidgets.HTML()
        self._matches = ipywidgets.Checkbox(description="Whole matches", indent=False, layout={"width": "10em"})
        self._matches.value = any(getattr(rules, key) != rules.settings()[key].default for key in MATCH_KEYS)
        self._matches.observe(self._redraw, "value")
        self._file = ipywidgets.Text(description="File")
        self._file.observe(lambda _: setattr(self._message, "value", ""), "value")
        self._controls = ipywidgets.VBox(
            layout={"max_height": "30vh", "overflow": "hidden auto", "border": "1px solid #8888"}
        )
        saving = _flow([self._file, self._button, self._message])
        super().__init__()
        self._start_from(rules)
        top = _flow([self._preset, self._matches, self._more, self._progress])
        self.children = [top, self._answers, self._controls, saving]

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
                control.observe(self._change_match if key in MATCH_KEYS else self._redraw, "value")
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

    def _change_match(self, _: object) -> None:
        if self._matches.value:
            self._redraw()
        else:
            self._matches.value = True  # which redraws; a single round would show no change

    def _chosen_bot(self) -> str:
        bot = read_bot(self._start.game, self._bot.value)
        chosen = {key: control.value for key, control in self._bot_controls.items()}
        settings = settings_of(bot.strategy)
        changed = {key: value for key, value in chosen.items() if written(value) != written(settings[key].default)}
        return bot.with_parameters(changed).label

    def _show_step(self, done: int) -> None:
        steps = 2 * HEADLINE_STEPS  # under your rules, and under the default ones
        self._progress.value = f'<progress value="{done}" max="{steps}"></progress> step {done + 1} of {steps}'

    def _redraw(self, _: object = None, games: int = GAMES) -> None:
        answers, next_games, done = "", None, count()
        from_fewer_games = self._answers.value if games > GAMES else ""
        try:
            self._message.value, self._more.description, self._more.disabled = "", "Playing…", True
            self._answers.value = f'<div style="opacity:0.25">{self._answers.value}</div>'  # fade the stale answers
            bot, matches = self._chosen_bot(), self._matches.value
            answers = _answers_html(self.rules, bot, games, matches, lambda: self._show_step(next(done)))
            next_games = games * _MORE if games < _MOST_GAMES else None
        except RummyError as error:
            answers = _alert(error)
        except KeyboardInterrupt:
            if not self.children:  # it is not on show yet, so the interrupt is for the cell that makes it
                raise
            answers = from_fewer_games or _alert("Interrupted. Change a rule or a bot, or press Play again.")
            next_games = games
        finally:
            self._answers.value, self._progress.value = answers, ""
            self._more.description = "Play again" if next_games == GAMES else "Play more games"
            self._next_games, self._more.disabled = next_games, next_games is None

    def _save(self, _: object) -> None:
        try:
            self._message.value = _text(f"Saved {save_rules(self.rules, self._file.value)}")
        except (RummyError, OSError) as error:
            self._message.value = _alert(error)


def explore(rules: RulesLike = "hula") -> Explorer:
    """Return a notebook widget that shows the main answers as you change rules or bots, and saves the rules as YAML.

    The chosen bot fills the table, and the gain from hoarding is its own, or a steady player's if it cannot hoard.
    Changing a rule of a match turns on whole matches. "Play more games" plays four times as many, and interrupting the
    kernel stops them. Saving never overwrites a file.

    Args:
        rules: The rules to start from, as ``load_rules`` takes them.

    Raises:
        RummyError: The rules cannot be loaded.

    >>> explore("hoola").rules.name
    'hoola'
    """
    return Explorer(load_rules(rules))
