"""A monkey patch that stops Numba from generating machine code for helpers that only kernels call.

Numba optimises every function and generates its machine code, and then does both again inside each caller. For our
helpers only the second time is needed. These are CPU seconds on a busy two-core AMD EPYC machine, with Numba 0.68.1:

                                               with the patch   without it
    Compile Hula from an empty cache                       46           73
    Compile Rummikub from an empty cache                   15           32
    Play a million rounds of Hula (steady)                2.6          2.6
    Play 3,000 games of Rummikub                          0.6          0.6

The patch replaces three internal methods of Numba, which is why its version has an upper bound. If a version lacks
any of them, nothing is patched and compiling is only slower.
"""

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.compiler_lock import global_compiler_lock

_METHODS = (
    (JITCodeLibrary, "_optimize_final_module"),
    (JITCodeLibrary, "_finalize_final_module"),
    (JITCPUCodegen, "set_env"),
)


def _install(methods: list[Callable[..., None]]) -> None:
    for (owner, name), method in zip(_METHODS, methods, strict=True):
        setattr(owner, name, method)


@contextmanager
def skip_machine_code_for(helpers: Container[str]) -> Iterator[None]:
    """Inside the block, the functions with these qualified names are compiled only as part of their callers."""
    with global_compiler_lock:
        if not all(hasattr(owner, name) for owner, name in _METHODS):
            yield
            return
        originals = [getattr(owner, name) for owner, name in _METHODS]
        numba_optimize, numba_finalize, numba_set_env = originals

        def optimize(library: Any) -> None:
            if library.name not in helpers:
                numba_optimize(library)

        def finalize(library: Any) -> None:
            if library.name in helpers:
                library._finalized = True
            else:
                numba_finalize(library)

        def set_env(codegen: Any, name: str, env: Any) -> None:
            # A function without machine code has no symbol for its environment, and needs none.
            if codegen._engine.is_symbol_defined(name):
                numba_set_env(codegen, name, env)

        _install([optimize, finalize, set_env])
        try:
            yield
        finally:
            _install(originals)
