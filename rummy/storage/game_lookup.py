"""Find a game's transcript, given rules and a game number, a row of a games table, or a file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rummy.core.errors import RummyError, quoted
from rummy.core.files import as_path, open_text
from rummy.core.settings import Count, several
from rummy.rules.definitions import Rules
from rummy.simulation.lineup import BotsLike, Lineup, read_bot
from rummy.storage.transcripts import Transcript, find_transcript, normalised, record_until_failure

TRANSCRIPT_SUFFIXES = (".jsonl", ".ndjson")


def _from_run(run: Mapping[str, Any], game: int, bots: BotsLike | None) -> Transcript:
    if not {"rules", "bots", "seed"} <= run.keys():
        raise RummyError("This table does not carry its rules and seed. Use one from simulate or load_run, not a mix.")
    game = Count(0, run["games"] - 1).read("game", game)
    try:
        stored = [] if bots else [read_bot(run["rules"]["game"], each) for each in run["bots"]]
    except RummyError as error:
        raise RummyError(f"A file does not hold your own strategy's code: give the bots again. ({error})") from None
    return record_until_failure(Lineup.of(run["rules"], bots or stored, run["seed"], run.get("weights", ())), game)


def _check_scores(
    transcript: Transcript, run: Mapping[str, Any], bots: BotsLike | None, scores: dict[int, int]
) -> None:
    """Raise if the stored bots now score differently. Other bots may be given the deal, and are not checked."""
    if "scores" in transcript and (not bots or transcript["bots"] == list(run["bots"])):
        if any(transcript["scores"][int(seat)] != score for seat, score in scores.items()):
            raise RummyError("The replay scores otherwise than the stored game: its bots or the engine have changed.")


def _scores_in(source: Any, game: int) -> dict[int, int]:
    """Return by seat the scores that a table, or one row, holds for this game."""
    rows = source if source.ndim == 2 else source.to_frame().T
    if not {"game", "seat", "score"} <= set(rows):
        return {}
    return dict(rows.loc[rows["game"] == game, ["seat", "score"]].to_numpy())


def _games_table_row(row: Any, side: str) -> Any:
    """Convert one side of a comparison's row to a row of the games table."""
    if row.ndim != 1 or not {"game", "seat"} <= set(row.index):
        raise RummyError("Give one whole row of the comparison, like rows.loc[rows.gain.idxmin()].")
    bots, weights = (row.attrs.get(key if side == "a" else f"{key}_b", []) for key in ("bots", "weights"))
    seat = int(row["seat"])
    seated = row.rename({f"score_{side}": "score"})
    seated.attrs = row.attrs | {"bots": bots[-seat:] + bots[:-seat], "weights": weights[-seat:] + weights[:-seat]}
    return seated


def as_row(source: Any, game: int | None) -> Any:
    """Return a table's only row, or its only row of this game. Anything else is returned unchanged."""
    if getattr(source, "ndim", 0) != 2 or not hasattr(source, "attrs") or "game" not in source:
        return source
    if source.empty:
        raise RummyError("This table has no rows, so it names no game.")
    rows = source if game is None else source[source["game"] == game]
    return rows.iloc[0] if len(rows) == 1 else source


def transcript_of(source: Any, game: int | None, bots: BotsLike | None, seed: int, side: str) -> Transcript:
    source, bots = as_row(source, game), None if bots is None else several(bots)
    if "bots_b" in getattr(source, "attrs", {}):
        source = _games_table_row(source, side)
    elif side != "a":
        raise RummyError("side is for a row of a comparison. Get those with compare(..., rows=True).rows.")
    if hasattr(source, "attrs"):
        if game is None and "game" not in source:
            raise RummyError("This row has no game column. Give the game's number too.")
        number = game if game is not None else source["game"] if source.ndim == 1 else source["game"].iloc[0]
        transcript = _from_run(source.attrs, number, bots)
        _check_scores(transcript, source.attrs, bots, _scores_in(source, transcript["game"]))
        return transcript
    if isinstance(source, Mapping) and "events" in source:
        return normalised(dict(source))
    if not isinstance(source, str | os.PathLike | Rules | Mapping):
        raise RummyError(
            f"Cannot replay {quoted(source)}. Give rules, a games table or one of its rows, or a transcript."
        )
    path = as_path("source", source) if isinstance(source, str | os.PathLike) else Path()
    if path.suffix.lower() == ".parquet":
        from rummy.storage.runs import read_metadata, stored_scores

        transcript = _from_run(run := read_metadata(path), game or 0, bots)
        _check_scores(transcript, run, bots, dict(enumerate(stored_scores(path, game or 0))))
        return transcript
    if holds_games(path):
        return find_transcript(path, game)
    return record_until_failure(Lineup.of(source, bots or "steady", seed), game or 0)


def holds_games(path: Path) -> bool:
    """Return whether the file is a saved run or a file of transcripts."""
    if path.suffix.lower() in (".parquet", *TRANSCRIPT_SUFFIXES):
        return True
    if not os.path.isfile(path):
        return False
    with open_text(path) as file:
        return '"events"' in file.read(2**16)
