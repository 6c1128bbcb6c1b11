"""The progress of an unfinished ``train``, kept on disk after every round."""

import shutil
from pathlib import Path

from rummy.game.networks import Network, pointer, read
from rummy.rules.definitions import HulaRules


class Progress:
    """The rounds ``done`` so far, and the ``network`` after them, of a training that began from ``start``."""

    def __init__(self, rules: HulaRules, start: Network, seed: int) -> None:
        self._folder = pointer(rules).parent / "unfinished" / f"{pointer(rules).stem}-{start.name}-{seed}"
        self.done, self.network = 0, start
        if saved := self._saved():
            self.done, self.network = int(saved[-1].parent.name), read(saved[-1])

    def _saved(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9]*/[a-z]*.npz"))

    def advance(self, network: Network) -> None:
        """Keep one more round's network, and only then delete the one before."""
        earlier = self._saved()
        network.save(self._folder / f"{self.done + 1:06}")
        self.done, self.network = self.done + 1, network
        for file in earlier:
            shutil.rmtree(file.parent, ignore_errors=True)

    def delete(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
