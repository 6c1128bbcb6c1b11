"""Practice games on disk. They are the user's data: a table writes only files of its own, and none is ever deleted."""

import hashlib
import json
import secrets
import time
from contextlib import suppress
from itertools import islice, product
from pathlib import Path
from typing import Any

from rummy.core.files import check_format, write_text
from rummy.game.networks import own_folder, shipped_folder
from rummy.rules.loading import load_rules
from rummy.simulation.lineup import Lineup

FORMAT = 2
_FORMAT_1_ENGINE = "7cad3ed2ad7447b0"  # the fingerprint of the release that wrote it
_FORMAT_1_RULES = 39  # how many keys its rules had. New keys come after them.


def _folder() -> Path:
    return own_folder().with_name("practice")


class Autosave:
    """A new file, for one game at one table. The person is the first player of the ``lineup``."""

    def __init__(self, lineup: Lineup) -> None:
        self.lineup = lineup
        self._path = _folder() / f"{time.strftime('%Y-%m-%d')}-{secrets.token_hex(8)}.json"

    def write(self, game: dict[str, Any]) -> None:
        table = {"rules": self.lineup.rules.to_dict(), "bots": self.lineup.labels[1:], **self.lineup.weights}
        write_text(self._path, json.dumps({"format": FORMAT, **table, **game}) + "\n")


def saved_games(lineup: Lineup) -> list[dict[str, Any]]:
    """Return the games that were saved under these rules, against bots of these names and with whatever networks."""
    games = []
    for path in sorted(_folder().glob("*.json")):
        with suppress(OSError, LookupError, TypeError, ValueError):  # a damaged or newer file is left as it is
            game = json.loads(path.read_bytes())
            if isinstance(game, list):
                game = _from_format_1(game, path, lineup)
            check_format(path, game["format"], FORMAT)
            if game["bots"] == lineup.labels[1:] and load_rules(game["rules"]) == lineup.rules:
                games.append(game)
    return games


def _from_format_1(stored: list[Any], path: Path, lineup: Lineup) -> dict[str, Any]:
    """Migrate a file that held only the progress. Its table is known from a finished round, or else from its name."""
    seed, earlier, seat, made, first_try, *_ = stored
    if finished := earlier + first_try:
        first = finished[0]  # in which the person has the first seat
        table = {"rules": first["rules"], "bots": first["bots"][1:], "weights": first.get("weights", [])}
    else:
        table = _tables_by_format_1_name(lineup, seed)[path.stem]
    progress = {"seed": seed, "earlier": earlier, "seat": seat, "made": made, "first_try": first_try, "recorded": []}
    return {"format": FORMAT, **table, **progress, "changed": [path.stat().st_mtime] * 2}


def _tables_by_format_1_name(lineup: Lineup, seed: int) -> dict[str, dict[str, Any]]:
    """Return this table under each name that its file may have had, which hashed the seed asked for and the network."""
    rules = dict(islice(lineup.rules.to_dict().items(), _FORMAT_1_RULES))
    networks = [path.stem for folder in (shipped_folder(), own_folder()) for path in folder.glob("*.npz")]
    tables = {}
    for asked, best in product((None, seed, str(seed)), networks):  # the command gave the seed as text
        named = [player.network and getattr(player.strategy, "weights", "best") for player in lineup.players]
        weights = [best if name == "best" else name for name in named]
        players = tuple(f"{each.fingerprint.digest} {name}" for each, name in zip(lineup.players, weights, strict=True))
        digest = hashlib.sha256(repr([rules, players, asked, _FORMAT_1_ENGINE]).encode())
        tables[digest.hexdigest()[:16]] = {"rules": rules, "bots": lineup.labels[1:], "weights": weights}
    return tables
