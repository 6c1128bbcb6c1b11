"""Spare Numba about half of its work.

It optimises every function and turns it into machine code, and then does both again inside each caller. Our helpers are
never called but from a kernel, so once, inside the kernel, is enough. This reaches into Numba: hence the upper bound
on its version. Where the hooks are missing, compiling is merely slower.
"""

from collections.abc import Callable, Container, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from numba.core import codegen
from numba.core.compiler_lock import global_compiler_lock


@contextmanager
def only_inside_kernels(helpers: Container[str]) -> Iterator[None]:
    library, generator = codegen.JITCodeLibrary, codegen.JITCPUCodegen

    def optimise(usual: Callable[..., Any]) -> Any:
        return lambda self: None if self.name in helpers else usual(self)

    def emit(usual: Callable[..., Any]) -> Any:
        return lambda self: setattr(self, "_finalized", True) if self.name in helpers else usual(self)

    def set_env(usual: Callable[..., Any]) -> Any:
        """What was not emitted has no place for its environment, and needs none."""
        return lambda self, name, env: usual(self, name, env) if self._engine.is_symbol_defined(name) else None

    hooks: list[tuple[type, str, Any]] = [
        (library, "_optimize_final_module", optimise),
        (library, "_finalize_final_module", emit),
        (generator, "set_env", set_env),
    ]
    with global_compiler_lock, ExitStack() as patches:
        for owner, name, hook in hooks * all(hasattr(owner, name) for owner, name, _ in hooks):
            patches.enter_context(patch.object(owner, name, hook(getattr(owner, name))))
        yield
