"""Strided windows on memory, as the extension takes them."""

import math
from typing import NamedTuple

from . import _native

Shape = tuple[int, ...]

FLOAT, DOUBLE, COMPLEX_FLOAT, COMPLEX_DOUBLE, INT32, INT64 = range(1, 7)
TYPE_NAMES = ("", "float32", "float64", "complex64", "complex128", "int32", "int64")
TYPE_BYTES = (0, 4, 8, 8, 16, 4, 8)


def is_complex(type: int) -> bool:
    return type in (COMPLEX_FLOAT, COMPLEX_DOUBLE)


def is_single(type: int) -> bool:
    return type in (FLOAT, COMPLEX_FLOAT)


def real_of(type: int) -> int:
    return FLOAT if is_single(type) else DOUBLE


def complex_of(type: int) -> int:
    return COMPLEX_FLOAT if is_single(type) else COMPLEX_DOUBLE


def packed_strides(shape: Shape) -> Shape:
    strides = [1] * len(shape)
    for axis in range(len(shape) - 1, 0, -1):
        strides[axis - 1] = strides[axis] * max(shape[axis], 1)
    return tuple(strides)


class View(NamedTuple):
    """The extension reads the fields by position."""

    type: int
    device: int  # The address of a gabbro_device, or 0 for the host.
    handle: int
    offset: int  # In bytes.
    shape: Shape
    strides: Shape  # In elements.
    owner: object = None
    orders: "View | None" = None  # Of a stack of square matrices that fill only a corner of their place.

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def laid_out(self, shape: Shape, strides: Shape, first: int = 0) -> "View":
        offset = self.offset + first * TYPE_BYTES[self.type]
        return View(self.type, self.device, self.handle, offset, shape, strides, self.owner)

    def packed(self, *shape: int) -> "View":
        """The same memory, which has no gaps, in another shape."""
        return self.laid_out(shape, packed_strides(shape))

    def flat(self) -> "View":
        return self.laid_out((self.size,), (1,))

    def at(self, index: int) -> "View":
        return self.laid_out(self.shape[1:], self.strides[1:], index * self.strides[0]) if self.type else self

    def part(self, start: int, stop: int) -> "View":
        return self.laid_out((stop - start, *self.shape[1:]), self.strides, start * self.strides[0])

    def corner(self, *shape: int) -> "View":
        return self.laid_out(shape, self.strides)

    def permuted(self, *axes: int) -> "View":
        return self.laid_out(tuple([self.shape[k] for k in axes]), tuple([self.strides[k] for k in axes]))

    def transposed(self) -> "View":
        """Exchanges the last two axes."""
        return self.laid_out(self.shape[:-2] + self.shape[:-3:-1], self.strides[:-2] + self.strides[:-3:-1])

    def repeated(self, times: int) -> "View":
        return self.laid_out((times, *self.shape), (0, *self.strides))

    def as_columns(self) -> "View":
        """Adds a last axis of length 1."""
        return self.laid_out((*self.shape, 1), (*self.strides, 1))

    def is_packed(self) -> bool:
        return all(
            n <= 1 or s == p for n, s, p in zip(self.shape, self.strides, packed_strides(self.shape), strict=True)
        )

    def repeats_elements(self) -> bool:
        """Whether it has more elements than the memory that it spans."""
        return self.size > 1 + sum(max(n - 1, 0) * abs(s) for n, s in zip(self.shape, self.strides, strict=True))

    def folded(self) -> "View | None":
        """With one axis in place of all before the last two, if the strides allow that and the kernels take them."""
        rows, cols = self.shape[-2:]
        down, across = self.strides[-2:]
        leading = _merged([(n, s, s) for n, s in zip(self.shape[:-2], self.strides[:-2], strict=True)])
        count, stride, _ = leading[0] if leading else (1, 1, 1)
        apart = (down > 0 and across >= rows * down) or (across > 0 and down >= cols * across)
        if len(leading) > 1 or stride < 0 or not (apart or (1 in (rows, cols) and down > 0 and across > 0)):
            return None
        return self.laid_out((count, rows, cols), (stride, down, across))


NOTHING = View(0, 0, 0, 0, (), ())


def lent(fields: tuple[int, int, int, int, int]) -> View:
    """A contiguous vector that the extension has described."""
    return View(fields[0], fields[1], fields[2], fields[3], (fields[4],), (1,))


def _merged(axes: list[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    """Joins the neighbours that run on in both of two views. Each axis is a length and two strides."""
    result: list[tuple[int, int, int]] = []
    for length, first, second in axes:
        if result and result[-1][1:] == (length * first, length * second):
            result[-1] = (result[-1][0] * length, first, second)
        elif length != 1:
            result.append((length, first, second))
    return result


def copy(queue: _native.Queue, source: View, target: View) -> None:
    """Copies between views of one shape. Beyond two axes that do not merge, it loops over the shortest."""
    if len(source.shape) <= 2:
        _native.copy(queue, source, target)
    elif source.size > 0:
        axes = _merged(sorted(zip(source.shape, source.strides, target.strides, strict=True), key=lambda a: -a[2]))
        shape, from_strides, to_strides = zip(*sorted(axes or [(1, 1, 1)]), strict=True)
        source, target = source.laid_out(shape, from_strides), target.laid_out(shape, to_strides)
        if len(shape) <= 2:
            _native.copy(queue, source, target)
        else:
            for index in range(shape[0]):
                copy(queue, source.at(index), target.at(index))
