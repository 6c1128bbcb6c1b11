"""The last practice game at each table, kept on disk so that it outlives its kernel or terminal."""

import hashlib
import json
from contextlib import suppress
from typing import Any

from rummy.core.errors import RummyError
from rummy.core.files import engine_fingerprint, prune, write_text
from rummy.game.networks import own_folder
from rummy.simulation.lineup import Lineup


class Autosave:
    """One file for these rules, bots and asked-for seed. The engine is in its name too, since moves are replayed."""

    def __init__(self, lineup: Lineup, seed: int | None) -> None:
        table = repr([lineup.rules.to_dict(), lineup.identities, seed, engine_fingerprint()])
        self._path = own_folder().with_name("practice") / f"{hashlib.sha256(table.encode()).hexdigest()[:16]}.json"

    def read(self) -> Any:
        """Return what was last written, or None if there is nothing that can be read."""
        prune(self._path.parent, "*.json")
        with suppress(OSError, ValueError):
            return json.loads(self._path.read_text(encoding="utf-8"))
        return None

    def write(self, game: Any) -> None:
        with suppress(OSError, RummyError):  # a full or read-only disk must not stop the play
            write_text(self._path, json.dumps(game))
