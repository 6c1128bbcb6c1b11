"""The modules that a strategy's file imports from beside it. Two folders may each have a ``params.py``."""

import sys
import threading
from pathlib import Path
from types import ModuleType
from typing import Any

from rummy.game.fingerprint import is_installed, is_library

_ONE_AT_A_TIME = threading.RLock()


class LocalImports:
    """A context in which one folder's modules can be imported. Outside it they are hidden from other strategies."""

    def __init__(self, folder: Path | None = None, modules: dict[str, ModuleType] | None = None) -> None:
        self.modules, self.late = dict(modules or {}), dict(modules or {})
        self._depth = 0
        self._path = list(sys.path)
        if folder:  # after the libraries, which it must not hide, and before the working folder
            libraries = [entry for entry in sys.path if is_installed(entry)]
            self._path = [*libraries, str(folder), *(entry for entry in sys.path if entry not in libraries)]

    def __enter__(self) -> None:
        _ONE_AT_A_TIME.acquire()
        self._depth += 1
        if self._depth == 1:
            self._hidden = {name: sys.modules[name] for name in self.modules if name in sys.modules}
            sys.modules.update(self.modules)
            self._usual = sys.path, sys.dont_write_bytecode, len(sys.modules)
            sys.path, sys.dont_write_bytecode = self._path, True  # bytecode outlives an edit made within its second

    def __exit__(self, *_: object) -> None:
        try:
            if self._depth == 1:
                self._path, (sys.path, sys.dont_write_bytecode, count) = sys.path, self._usual
                if len(sys.modules) != count:
                    self.modules |= {
                        name: sys.modules[name] for name in list(sys.modules)[count:] if not is_library(name)
                    }
                for name in self.modules:
                    sys.modules.pop(name, None)
                sys.modules.update(self._hidden)
        finally:
            self._depth -= 1
            _ONE_AT_A_TIME.release()

    def __deepcopy__(self, _: object) -> "LocalImports":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the modules that are imported during play, since a worker has no such folder."""
        return LocalImports, (None, self.late)
