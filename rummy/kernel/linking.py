"""Compiled code that calls other compiled code by its address.

Numba copies a callee into each of its callers and optimises it again. A large function with several callers is
compiled once this way, and a caller need not wait for a callee that it may never use.
"""

from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from rummy.kernel.compiling import FIRST_CALL, INTERPRETED, cached

_known: WeakValueDictionary[int, Any] = WeakValueDictionary()  # by address, for when all this runs as plain Python


class Linked:
    """A separately compiled function that takes records and integers, and returns an integer."""

    def __init__(self, function: Callable[..., Any], what: str, kinds: tuple[Any, ...]) -> None:
        self.function, self.kinds, self._what = function, kinds, what
        self._ready: Any = None

    @property
    def address(self) -> int:
        """The address to pass to ``call``. The function is compiled when this is first read."""
        if INTERPRETED:
            _known[id(self)] = self
            return id(self)
        with FIRST_CALL:
            if self._ready is None:
                with cached(self.function, self._what) as options:
                    signature = types.int64(*(numba.from_dtype(np.dtype(kind)) for kind in self.kinds))
                    del options["no_cfunc_wrapper"]
                    self._ready = numba.cfunc(signature, **options)(self.function)
                _known[self._ready.address] = self
        return int(self._ready.address)


def linked(what: str, *kinds: Any) -> Callable[[Callable[..., Any]], Linked]:
    """Return a decorator that makes a function ``Linked``.

    ``what`` completes the notice "Compiling ...". Each of ``kinds`` is an argument's record type, or ``np.int64``.
    """
    return lambda function: Linked(function, what, kinds)


def address_of(records: np.ndarray) -> int:
    """Return the address of the first record, which ``call`` accepts in its place. Keep the array alive meanwhile."""
    _known[records.ctypes.data] = records
    return records.ctypes.data


def call(address: int, *arguments: Any) -> int:
    """Call the ``Linked`` function at this address. Compiled code uses the overload below instead of this body."""
    callee = _known[address]
    given = zip(callee.kinds, arguments, strict=True)
    return callee.function(
        *(each if kind is np.int64 or type(each) is np.record else _known[each][0] for kind, each in given)
    )


@intrinsic
def _call(_: Any, address: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = cgutils.unpack_tuple(builder, args[1])
        kind = ir.FunctionType(ir.IntType(64), [value.type for value in values])
        return builder.call(builder.inttoptr(args[0], kind.as_pointer()), values)

    return types.int64(types.int64, arguments), generate


@overload(call, jit_options={"_nrt": False})  # type: ignore[typeddict-unknown-key]
def _(address: Any, *arguments: Any) -> Any:
    def by_address(address: Any, *arguments: Any) -> Any:
        return _call(address, arguments)  # type: ignore[call-arg]

    return by_address
