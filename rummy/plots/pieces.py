"""Cards and tiles in a figure."""

from collections.abc import Sequence

from matplotlib.patches import FancyBboxPatch

from rummy.plots.drawing import looks
from rummy.plots.style import Picture, picture, wrapped


def examples(game: str, rows: Sequence[tuple[str, str]], title: str) -> Picture:
    """Each row is (cards or tiles as they are written, what to say beside them)."""
    with picture(title, 0.7 + 0.68 * len(rows)) as figure:
        axes = figure.subplots()
        widest = max(len(pieces.split()) for pieces, _ in rows)
        for row, (pieces, words) in enumerate(rows):
            for place, piece in enumerate(pieces.split()):
                upper, lower, ink = looks(game, piece)
                ground = "white" if game == "hula" else "#fdf6e3"
                axes.add_patch(
                    FancyBboxPatch((place + 0.16, row + 0.14), 0.68, 0.72, "round,pad=0.08", fc=ground, ec="#777777")
                )
                for text, height, size in (upper, 0.35, 13), (lower, 0.7, 13 if game == "hula" else 8):
                    axes.text(
                        place + 0.5,
                        row + height,
                        text,
                        color=ink.colour,
                        size=size,
                        weight="bold",
                        ha="center",
                        va="center",
                    )
            axes.text(widest + 0.4, row + 0.5, wrapped(words, 76), va="center", fontsize=11)
        axes.set(xlim=(0, 17), ylim=(len(rows), 0))
        axes.axis("off")
    return figure
