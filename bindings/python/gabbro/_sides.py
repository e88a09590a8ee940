"""Right-hand sides, with the rules of NumPy 2: only one axis makes a vector."""

import math

import numpy as np

from ._call import Call
from ._libraries import Array
from ._views import Shape, View


def batch_of(operation: str, a: Shape, b: Shape) -> Shape:
    """Checks b against A, and gives the shape of the stack that they broadcast to."""
    if not b or b[0 if len(b) == 1 else -2] != a[-2]:
        advice = ". For a stack of vectors, give b[..., None]" if b == a[:-1] else ""
        raise ValueError(
            f"{operation}: a has shape {a}, so b must have ({a[-2]},) or (..., {a[-2]}, k), but has {b}{advice}"
        )
    try:
        return a[:-2] if a[:-2] == b[:-2] else np.broadcast_shapes(a[:-2], b[:-2])
    except ValueError:
        raise ValueError(f"{operation}: the stacks of a {a} and b {b} do not broadcast") from None


def sides_of(call: Call, b: Array, batch: Shape) -> View:
    if b.ndim > 1:
        return call.stack(b, batch)
    return call.on_device(call.borrow(b)).as_columns().repeated(math.prod(batch))


def as_columns(call: Call, b: Array) -> Array:
    """All the right-hand sides of a stack, for one matrix."""
    rows = b.shape[-2]
    return call.xp.reshape(call.xp.moveaxis(b, -2, 0), (rows, math.prod(b.shape[:-2]) * b.shape[-1]))


def as_stack(call: Call, x: Array, like: Shape) -> Array:
    return call.xp.moveaxis(call.xp.reshape(x, (x.shape[0], *like[:-2], like[-1])), 0, -2)
