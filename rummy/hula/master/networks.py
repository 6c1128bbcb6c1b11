"""Trained weights: their files, their names, and which serve a given table.

A name ends in a hash of the numbers, so it means the same player for ever.
"""

import hashlib
import json
import os
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from rummy.core.errors import RummyError, quoted
from rummy.core.files import bundled, check_format, check_writable, replacing
from rummy.hula.master import inputs
from rummy.hula.master.buffers import BUFFERS, LAYERS
from rummy.rules.definitions import HulaRules

FORMAT = 1
FAMILIES = {"table": "table", "win": "win", "scores": "paying", "differences": "paying", "places": "paying"}
SPREAD = 4  # a network's values are payoffs, scaled to this standard deviation so that no rules outweigh others
TRAINING_SEEDS = 2**62 + 2**60  # no report or benchmark uses the seeds from here on
_CACHE_LINE = 64


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    family: str
    layers: dict[str, np.ndarray]

    @cached_property
    def name(self) -> str:
        digest = hashlib.sha256(b"".join(self.layers[name].astype("<i4").tobytes() for name in LAYERS))
        return f"{self.family}-{digest.hexdigest()[:8]}"

    def __repr__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __deepcopy__(self, _: object) -> "Network":
        return self

    def __getstate__(self) -> dict[str, object]:
        return {"family": self.family, "layers": self.layers}  # the same before and after its name is worked out

    def buffers(self, rules: HulaRules) -> np.ndarray:
        """Return an array of one record with the weights and the working space that one thread needs."""
        room = np.zeros(BUFFERS.itemsize + _CACHE_LINE, np.uint8)
        buffer_array = room[-room.ctypes.data % _CACHE_LINE :][: BUFFERS.itemsize].view(BUFFERS)
        for name, numbers in self.layers.items():
            buffer_array[name][0] = numbers
        picks = inputs.of_rules(rules)
        buffer_array["rule_picks"], buffer_array["picks"][0, : len(picks)] = len(picks), np.reshape(picks, (-1, 2))
        return buffer_array

    def save(self, folder: Path) -> Path:
        path = folder / f"{self.name}.npz"
        check_writable(path)
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez_compressed(file, format=FORMAT, **self.layers)  # type: ignore[arg-type]
        return path


def own_folder() -> Path:
    """Return the folder where ``train`` saves weights. It is not a cache: replaying a stored run needs them."""
    import platformdirs

    data = os.environ.get("RUMMY_DATA_DIR") or platformdirs.user_data_path("rummy-lab", appauthor=False)
    return Path(data) / "master"


@lru_cache(maxsize=16)
def _read(path: Path) -> Network:
    try:
        with np.load(path) as stored:
            check_format(path, stored["format"], FORMAT)
            network = Network(path.stem.rpartition("-")[0], {name: stored[name] for name in LAYERS})
        if network.name == path.stem and all(network.layers[name].shape == kind.shape for name, kind in LAYERS.items()):
            return network
    except (OSError, EOFError, KeyError, zipfile.BadZipFile, zlib.error, ValueError) as error:
        if isinstance(error, RummyError):
            raise
    raise RummyError(f"{path} is damaged. Put back a good copy, or delete it and run rummy train again.")


def named(name: str) -> Network:
    for folder in bundled("data") / "master", own_folder():
        if (folder / f"{name}.npz").is_file():
            return _read(folder / f"{name}.npz")
    raise RummyError(
        f"There are no weights {quoted(name)}. Copy {name}.npz to {own_folder()} from the machine that trained them."
    )


def shipped(rules: HulaRules) -> Network:
    current = json.loads((bundled("data") / "master" / "current.json").read_text(encoding="utf-8"))
    return named(current[FAMILIES[rules.stakes]])


def pointer(rules: HulaRules) -> Path:
    """Return the file that names the weights trained for exactly these rules. Adding a rule key does not move it."""
    changes = sorted(rules.to_dict().items() - HulaRules().to_dict().items())
    return own_folder() / f"for-{hashlib.sha256(repr(changes).encode()).hexdigest()[:16]}.txt"


def for_rules(rules: HulaRules) -> Network:
    return named(pointer(rules).read_text(encoding="utf-8").strip()) if pointer(rules).is_file() else shipped(rules)
