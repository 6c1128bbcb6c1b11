"""Transcripts: one game as JSON, complete enough for another program to referee."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rummy.core.errors import RummyError, StrategyError, quoted
from rummy.core.files import check_format, open_text
from rummy.core.settings import Count, word
from rummy.game.interface import TRANSCRIPT_FORMAT, Frame, Outcome
from rummy.game.table import BaseTable
from rummy.rules.loading import load_rules
from rummy.simulation.lineup import Lineup
from rummy.simulation.registry import get_game

MAX_GAME_CHARACTERS = 5_000_000
_NUMBERED = re.compile(r'"game": ?(\d{1,18})[,}]')
_WHOLE = Count(-(2**63), 2**63)
Transcript = dict[str, Any]


def _header(lineup: Lineup, game: int) -> Transcript:
    origin = {"rules": lineup.rules.to_dict(), "seed": lineup.seed, "game": game, "bots": lineup.labels}
    return {"format": TRANSCRIPT_FORMAT, **origin, **lineup.weights}


def _record(lineup: Lineup, table: BaseTable, game: int) -> tuple[Transcript, np.ndarray]:
    rows = table.record(game)
    winners = np.flatnonzero(rows["won"]).tolist()
    outcome = Outcome(lineup.game.endings[rows["ending"][0]], winners, rows["score"].tolist(), rows["payoff"].tolist())
    return {**_header(lineup, game), **table.story(), **outcome._asdict()}, rows


def record_games(lineup: Lineup, numbers: range) -> tuple[list[Transcript], np.ndarray]:
    """Play these games, and return their transcripts and the engine's rows."""
    table = lineup.table()
    transcripts, rows = zip(*(_record(lineup, table, game) for game in numbers), strict=True)
    return list(transcripts), np.concatenate(rows)


def record_until_failure(lineup: Lineup, game: int) -> Transcript:
    """Return a game's transcript. If a strategy fails, it ends there, with the reason under ``failure``."""
    table = lineup.table()
    try:
        return _record(lineup, table, game)[0]
    except StrategyError as error:
        return _header(lineup, game) | table.story() | {"failure": str(error).splitlines()[0]}


def normalised(fields: Any) -> Any:
    """Return a transcript with its numbers and words in our own form, since other tools turn 2 into 2.0 or "2"."""
    if not isinstance(fields, dict):
        return fields
    tidy = dict(fields)
    for key, value in fields.items():
        if key in ("format", "game", "seed", "seat", "meld"):
            tidy[key] = _WHOLE.read(key, value)
        elif key in ("winners", "scores") and isinstance(value, list):
            tidy[key] = [_WHOLE.read(key, each) for each in value]
        elif key in ("do", "ending") and isinstance(value, str):
            tidy[key] = word(value)
        elif key == "events" and isinstance(value, list):
            tidy[key] = [normalised(event) for event in value]
    return tidy


def frames_of(transcript: Transcript) -> list[Frame]:
    """Play a transcript through the engine, which checks every move and the outcome, and fills in ``payoffs``."""
    frames: list[Frame] = []
    try:
        check_format("It", transcript["format"], TRANSCRIPT_FORMAT)
        rules = load_rules(dict(transcript["rules"]))
        for frame in get_game(rules.game).replay(rules, transcript):
            frames.append(frame)  # one by one, so that a refusal can name its event
        if "failure" in transcript:
            return frames
        if (outcome := frames[-1].outcome) is None:
            raise RummyError("The events end before the game does.")
        if outcome[:3] != (transcript["ending"], transcript["winners"], transcript["scores"]):
            raise RummyError(f"The events lead to another ending, winners or scores: {outcome[:3]}.")
        payoffs = outcome.payoffs
        stated = [float(each) for each in transcript.get("payoffs", payoffs)]
        if len(stated) != len(payoffs) or not np.allclose(stated, payoffs, rtol=1e-9, atol=0.0051):  # it may be rounded
            raise RummyError(f"The events lead to other payoffs: {payoffs}.")
        transcript["payoffs"] = payoffs
    except RummyError as error:
        place = f"event {len(frames)}" if frames else "its start"
        raise RummyError(f"The transcript fails at {place}: {error}") from None
    except KeyError as error:
        raise RummyError(f"The transcript lacks {error}. Write it again with --transcripts.") from None
    except (TypeError, ValueError, IndexError, AttributeError):
        raise RummyError("The transcript has a field of the wrong kind. Write it again with --transcripts.") from None
    return frames


def _game_texts(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each game's first line number and its text. An editor may have spread a game over many lines."""
    with open_text(path) as file:
        pending: list[str] = []
        start, size = 1, 0
        for number, line in enumerate(iter(lambda: file.readline(MAX_GAME_CHARACTERS + 1), ""), 1):
            line = line.replace("\ufeff", "").rstrip("\x1a\0\n\t \xa0")
            if line.startswith(("//", "#")) or not (line or pending):
                continue
            start, size = start if pending else number, size + len(line)
            if size > MAX_GAME_CHARACTERS:
                raise RummyError(
                    f"{path}, line {start}: over {MAX_GAME_CHARACTERS:,} characters. Keep one game a line."
                )
            pending.append(line)
            if line in ("}", "]") or (len(pending) == 1 and line.strip() not in ("{", "[")):
                yield start, "\n".join(pending)
                pending, size = [], 0
        if pending:
            yield start, "\n".join(pending)


def read_transcripts(path: Path, wanted: int | None = None) -> Iterator[Transcript]:
    """Yield a file's transcripts. Lines that clearly hold another game than ``wanted`` are skipped unparsed."""
    for line, text in _game_texts(path):
        number = _NUMBERED.search(text) if wanted is not None and text[0] == "{" else None
        if number and int(number[1]) != wanted:
            continue
        try:
            parsed = json.loads(text)
        except (ValueError, RecursionError):
            parsed = None
        for transcript in parsed if isinstance(parsed, list) else [parsed]:
            if not isinstance(transcript, dict):
                raise RummyError(
                    f"{path}, line {line}: {quoted(text)} is not a whole game. Keep one game a line, as JSON."
                )
            yield normalised(transcript)


def find_transcript(path: Path, game: int | None) -> Transcript:
    """Return the transcript of the game with this number, or the file's first."""
    for transcript in read_transcripts(path, game):
        if game is None or transcript.get("game") == game:
            return transcript
    raise RummyError(f"{path} holds no game{'' if game is None else f' {game}'}. Games are numbered from 0.")
