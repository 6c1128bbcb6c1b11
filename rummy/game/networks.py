"""A learned bot's weights, and their files. A name ends in a hash of the numbers, so it always means one player."""

import hashlib
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from rummy.core.errors import RummyError, quoted
from rummy.core.files import bundled, check_format, check_writable, replacing
from rummy.core.settings import Name
from rummy.rules.definitions import Rules, round_rules

FORMAT = 3  # Hula's layers were smaller in format 1; before format 3 a network is told the rules as they are written
TRAINING_SEEDS = 2**62 + 2**60  # no report or benchmark uses the seeds from here on
Layout = Mapping[str, np.dtype]  # each layer's type and shape, in order


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Layers of whole numbers, in the order of their layout. The ``family`` says what they were trained for.

    A network is told only the rules that matter (see ``effective_rules``), unless it ``reads_every_rule``.
    """

    family: str
    layers: dict[str, np.ndarray]
    reads_every_rule: bool = False

    @cached_property
    def name(self) -> str:
        digest = hashlib.sha256(b"".join(layer.astype("<i4").tobytes() for layer in self.layers.values()))
        if not self.reads_every_rule:  # the same numbers then make another player
            digest.update(b"effective rules")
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
        return {each.name: getattr(self, each.name) for each in fields(self)}  # without the cached name

    def save(self, folder: Path) -> Path:
        path = folder / f"{self.name}.npz"
        check_writable(path)
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez_compressed(file, format=2 if self.reads_every_rule else FORMAT, **self.layers)  # type: ignore[arg-type]
        return path


def shipped_folder() -> Path:
    return bundled("data") / "master"


def own_folder() -> Path:
    """Return where ``train`` keeps its work. It is no cache: stored runs need these files to be replayed."""
    import platformdirs

    home = os.environ.get("RUMMY_DATA_DIR") or platformdirs.user_data_path("rummy-lab", appauthor=False)
    return Path(home) / "master"


@lru_cache(maxsize=16)
def read(path: Path) -> Network:
    """Return the network in a file, whose name must be the network's."""
    try:
        with np.load(path) as stored:
            check_format(path, stored["format"], FORMAT)
            layers = {name: stored[name] for name in stored if name != "format"}
            network = Network(path.stem.rpartition("-")[0], layers, reads_every_rule=bool(stored["format"] < 3))
        if network.name == path.stem:
            return network
    except (OSError, EOFError, KeyError, zipfile.BadZipFile, zlib.error, ValueError) as error:
        if isinstance(error, RummyError):
            raise
    raise RummyError(f"{path} is damaged. Put back a good copy, or delete it and run rummy train again.")


def named(name: str, layout: Layout) -> Network:
    """Return the shipped or trained network of this name, which must have the game's layout."""
    for folder in shipped_folder(), own_folder():
        if (folder / f"{name}.npz").is_file():
            network = read(folder / f"{name}.npz")
            if network.layers.keys() != layout.keys():
                raise RummyError(f"The weights {quoted(name)} are not for this game's master. Leave weights out.")
            return network
    raise RummyError(
        f"There are no weights {quoted(name)}. Copy {name}.npz to {own_folder()} from the machine that trained them."
    )


def requested(own: str, stored: str | None, loaded: Network | None, layout: Layout) -> Network | None:
    """Return the network that a bot's ``own`` parameter or a ``stored`` run names, or else the ``loaded`` one."""
    if own != "best":  # the bot's label names the weights, and must stay true
        return loaded or named(own, layout)
    if stored and stored != getattr(loaded, "name", None):
        return named(Name().read("weights", stored), layout)
    return loaded


def pointer(rules: Rules) -> Path:
    """Return the file that names the weights trained for exactly these rules. Adding a rule key does not move it."""
    changes = sorted(round_rules(rules).items() - round_rules(type(rules)()).items())  # type: ignore[call-arg]
    return own_folder() / f"for-{hashlib.sha256(repr(changes).encode()).hexdigest()[:16]}.txt"


def trained_for(rules: Rules) -> str | None:
    """Return the name of the network that the user has trained for exactly these rules, if there is one."""
    return pointer(rules).read_text(encoding="utf-8").strip() if pointer(rules).is_file() else None


def current_names() -> dict[str, str]:
    """Return the name of each family's newest shipped network."""
    return json.loads((shipped_folder() / "current.json").read_text(encoding="utf-8"))
