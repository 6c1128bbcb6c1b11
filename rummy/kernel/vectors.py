"""The two operations of a small neural network, in fixed point, so that every processor gets the same result.

Each is written twice. The NumPy version defines it and runs in plain Python. Compiled code uses the version in LLVM
vector instructions, because Numba does not vectorise the equivalent loops.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

FRACTION_BITS = 11  # 16-bit numbers then run from -16 to 16
_LARGEST = 2**15 - 1
_I16, _I32 = ir.IntType(16), ir.IntType(32)


def add_rows(out: np.ndarray, start: np.ndarray, rows: np.ndarray, picks: np.ndarray, first: int, end: int) -> None:
    """Set ``out`` to ``start`` plus a weighted sum of rows. ``picks[first:end]`` holds (row number, weight) pairs."""
    out[:] = start + (rows[picks[first:end, 0]] * picks[first:end, 1:]).sum(axis=0, dtype=np.int16)


def layer(out: np.ndarray, inputs: np.ndarray, weights: np.ndarray, biases: np.ndarray) -> None:
    """Apply a dense layer to the inputs, with a ReLU before and after it, and store the result in ``out``.

    ``weights[i, j]`` holds the two weights of inputs 2i and 2i + 1 for output j.
    """
    pairs = np.maximum(inputs, 0).astype(np.int32).reshape(-1, 1, 2)
    out[:] = np.clip(biases + (pairs * weights).sum(axis=(0, 2), dtype=np.int32) >> FRACTION_BITS, 0, _LARGEST)


class _Vectors:
    """Helpers for building LLVM vector instructions. ``data`` holds the arguments, with arrays as pointers."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self.builder = builder
        self.data = [
            context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, args, strict=True)
        ]

    def at(self, data: Any, kind: Any, index: Any = None) -> Any:
        pointer = self.builder.bitcast(data, kind.as_pointer())
        return pointer if index is None else self.builder.gep(pointer, [index], source_etype=kind)

    def load(self, data: Any, kind: Any, index: Any = None) -> Any:
        return self.builder.load(self.at(data, kind, index), align=2, typ=kind)

    def lanes(self, vector: Any, order: Any) -> Any:
        return self.builder.shuffle_vector(vector, vector, ir.VectorType(_I32, len(order))(list(order)))

    def spread(self, value: Any, length: int) -> Any:
        return self.lanes(self.builder.insert_element(ir.VectorType(value.type, 1)(None), value, _I32(0)), [0] * length)

    def bounded(self, vector: Any, comparison: str, bound: int) -> Any:
        bounds = vector.type([bound] * vector.type.count)
        return self.builder.select(self.builder.icmp_signed(comparison, vector, bounds), vector, bounds)


@intrinsic
def _add_rows(_: Any, out: Any, start: Any, rows: Any, picks: Any, first: Any, end: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        code, row = _Vectors(context, builder, signature, args), ir.VectorType(_I16, out.shape[0])
        to, begin, table, chosen, lowest, highest = code.data
        total = cgutils.alloca_once_value(builder, code.load(begin, row))
        with cgutils.for_range(builder, highest, start=lowest) as loop:
            pick = code.load(chosen, ir.VectorType(_I16, 2), loop.index)
            number, amount = (builder.extract_element(pick, _I32(place)) for place in range(2))
            product = builder.mul(code.load(table, row, builder.zext(number, _I32)), code.spread(amount, row.count))
            builder.store(builder.add(builder.load(total), product), total)
        builder.store(builder.load(total), code.at(to, row), align=2)

    return types.void(out, start, rows, picks, types.int64, types.int64), generate


@intrinsic
def _layer(_: Any, out: Any, inputs: Any, weights: Any, biases: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        code, (pairs, width, _) = _Vectors(context, builder, signature, args), weights.shape
        to, given, table, offsets = code.data
        rectified = cgutils.alloca_once_value(
            builder, code.bounded(code.load(given, ir.VectorType(_I16, 2 * pairs)), ">", 0)
        )
        narrow, wide = ir.VectorType(_I16, 2 * width), ir.VectorType(_I32, 2 * width)
        total = cgutils.alloca_once_value(builder, code.load(offsets, ir.VectorType(_I32, width)))
        with cgutils.for_range(builder, ir.IntType(64)(pairs)) as loop:
            pair = builder.bitcast(code.spread(code.load(rectified, _I32, loop.index), width), narrow)
            # Widen, multiply, add neighbours: one instruction on x86.
            products = builder.mul(builder.sext(pair, wide), builder.sext(code.load(table, narrow, loop.index), wide))
            sums = builder.add(*(code.lanes(products, range(odd, 2 * width, 2)) for odd in range(2)))
            builder.store(builder.add(builder.load(total), sums), total)
        scaled = builder.ashr(builder.load(total), ir.VectorType(_I32, width)([FRACTION_BITS] * width))
        result = builder.trunc(code.bounded(code.bounded(scaled, ">", 0), "<", _LARGEST), ir.VectorType(_I16, width))
        builder.store(result, code.at(to, result.type), align=2)

    return types.void(out, inputs, weights, biases), generate


@overload(add_rows, inline="always")
def _(out: Any, start: Any, rows: Any, picks: Any, first: Any, end: Any) -> Any:
    def add(out: Any, start: Any, rows: Any, picks: Any, first: Any, end: Any) -> None:
        _add_rows(out, start, rows, picks, first, end)  # type: ignore[call-arg]

    return add


@overload(layer, inline="always")
def _(out: Any, inputs: Any, weights: Any, biases: Any) -> Any:
    def apply(out: Any, inputs: Any, weights: Any, biases: Any) -> None:
        _layer(out, inputs, weights, biases)  # type: ignore[call-arg]

    return apply
