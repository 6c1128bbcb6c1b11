"""Heat maps: strategies head to head, and the chart of when to hold."""

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from rummy.plots.style import Picture, parts, picture, short, wrapped

VERDICT_COLOURS = {"hold": "#F0A830", "register": "#BBDDF3", "unclear": "#EEEEEE", "rare": "#FFFFFF"}


def head_to_head(pairs: pd.DataFrame, ranking: pd.DataFrame) -> Picture:
    names = ranking["bot"].tolist()
    lead, high = (
        pairs.pivot(index="bot", columns="field", values=each).loc[names, names].to_numpy() for each in ("lead", "high")
    )
    limit = np.abs(lead).max() or 1
    margin = high[0, 1] - lead[0, 1]
    outcome = "is not clearly ahead of" if abs(lead[0, 1]) <= margin else "beats" if lead[0, 1] > 0 else "loses to"
    title = f"{names[0]} ranks first, and {outcome} a table of the runner-up, {names[1]}"
    with picture(title, 2 + 0.6 * len(names)) as figure:
        axes = figure.subplots()
        image = axes.imshow(lead, cmap="RdBu", vmin=-limit, vmax=limit, aspect="auto")
        for (row, column), value in np.ndenumerate(lead):
            text = f"{value:+.1f}\n±{high[row, column] - value:.1f}" if row != column else "–"
            axes.text(
                column, row, text, ha="center", va="center", color="white" if abs(value) > 0.6 * limit else "black"
            )
        axes.set_xticks(range(len(names)), [wrapped(name, 14) for name in names], rotation=20, ha="right")
        axes.set_yticks(range(len(names)), [wrapped(name, 24) for name in names])
        axes.set(xlabel=f"against a table of ({ranking['n'].iloc[0]:,} deals, 95% intervals)", ylabel="one seat of")
        figure.colorbar(image, label="lead over the table, points a game")
    return figure


def hold_chart(cells: pd.DataFrame, title: str) -> Picture:
    """A panel for each own turn; rows are what is held, and columns the opponents' shortest hand."""
    rows = list(dict.fromkeys(cells["hand"]))
    with picture(title, 2.3 + 0.3 * len(rows)) as figure:
        turns = parts(cells, "turn")
        panels = figure.subplots(1, len(turns), sharey=True, squeeze=False)[0]
        for axes, (turn, part) in zip(panels, turns, strict=True):
            columns = list(dict.fromkeys(part["shortest"]))
            codes = np.zeros((len(rows), len(columns)))
            for hand, shortest, verdict, value in part[["hand", "shortest", "verdict", "value"]].itertuples(
                index=False
            ):
                row, column = rows.index(hand), columns.index(shortest)
                codes[row, column] = list(VERDICT_COLOURS).index(verdict)
                text = (
                    "·"
                    if verdict == "rare"
                    else "?"
                    if verdict == "unclear"
                    else f"{verdict[0].upper()} {short(round(abs(value)), 0).removesuffix('.0')}"
                )
                axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", fontsize=8)
            colours = ListedColormap(list(VERDICT_COLOURS.values()))
            axes.pcolormesh(codes, cmap=colours, vmin=0, vmax=3, edgecolors="#cccccc", linewidth=0.5)
            axes.set_xticks(np.arange(len(columns)) + 0.5, columns)
            axes.set_title(f"Your turn {turn}")
            axes.tick_params(length=0)
        panels[0].set_yticks(np.arange(len(rows)) + 0.5, rows)
        panels[0].invert_yaxis()
        panels[1].set_xlabel("cards in the opponents' shortest hand", loc="left")
        meanings = (
            "H: hold; gains so many points",
            "R: register; gains so many",
            "?: no clear difference",
            "·: too rare to say",
        )
        patches = [Patch(facecolor=colour, edgecolor="#999999") for colour in VERDICT_COLOURS.values()]
        figure.legend(patches, meanings, loc="outside lower center", ncols=4, fontsize=8.5, columnspacing=1)
    return figure
