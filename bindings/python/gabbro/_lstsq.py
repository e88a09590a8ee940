"""Least squares."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._call import Call, place_in
from ._errors import for_outcome
from ._libraries import Array
from ._lists import as_fields, for_each, is_list
from ._matrices import assemble, entries_of
from ._operands import gather, is_dense, is_operator, matrix_shape
from ._options import Limits
from ._sides import as_columns, as_stack, batch_of, sides_of
from ._stacks import LARGEST_ORDER
from ._views import INT32, NOTHING, TYPE_NAMES, Shape, View


class LstsqResult(NamedTuple):
    x: Array
    rank: Any
    """An int; an array for a stack; None for a sparse matrix that was not factored."""


def _fit_sparse(call: Call, a: Any, b: Array, rcond: float) -> LstsqResult:
    rows, cols = a.shape
    entries = entries_of(a, "lstsq: a")
    sides = call.borrow(b)
    if rows == cols:
        # Only a rectangular matrix is judged by its normal equations, so this one gets a row of zeros.
        entries, padded = entries.as_triplets(), call.scratch((rows + 1, *sides.shape[1:]))
        _native.fill(call.native, 0.0, padded.flat())
        call.copy(sides, padded.part(0, rows))
        sides = padded
    shape = sides.shape[0], cols
    operator = assemble(call, entries, shape).operator()
    solver = _native.make_solver(call.native, operator, f'{{"rank_threshold": {rcond}}}', None, NOTHING)
    x, view = call.result((cols, *sides.shape[1:]))
    outcome, message, *_ = fields = solver.solve(sides, view, NOTHING, 0, *Limits(), False, None)
    backward_error, rank = fields[6], fields[8]
    # With a truncated rank, x fits a matrix that differs from A by what was dropped.
    dropped = max(10 * rcond, math.sqrt(np.finfo(TYPE_NAMES[call.type]).eps))
    truncated = outcome == "singular" and 0 <= rank < min(shape) and backward_error <= dropped
    if outcome not in ("converged", "precision_limit") and not truncated:
        raise for_outcome("lstsq", outcome, message)
    call.deliver()
    return LstsqResult(x, rank if rank >= 0 else None)


def _fit_dense(call: Call, a: View, b: View, x: View, rcond: float, index: Shape) -> int:
    work = a.size * min(a.shape)
    outcome, rank = call.run(work, lambda: _native.lstsq(call.native, rcond, a, b, x))
    if outcome != "converged":
        raise for_outcome("lstsq", outcome, "x underflows. Scale b up" if outcome == "stagnated" else "", index)
    return rank


def _refuse_underflow(call: Call, a: Array, b: Array, x: Array, batch: Shape, rcond: float) -> None:
    """The few members with a tiny column of x go to the routine for one matrix, which can tell if it underflowed."""
    xp, axis = call.xp, -1 if b.ndim == 1 else -2
    tiny = xp.all(xp.abs(x) < float(np.finfo(TYPE_NAMES[call.type]).tiny), axis=axis) & xp.any(b != 0, axis=axis)
    if not bool(xp.any(tiny)):
        return
    matrices, sides = call.stack(a, batch), sides_of(call, b, batch)
    flags = call.library.convert(xp.reshape(tiny, (math.prod(batch), -1)), INT32)
    doubts = call.to_host(call.library.view(flags, INT32, call.queue)).any(axis=1)
    again = call.own((a.shape[-1], sides.shape[-1]))
    for j in map(int, np.flatnonzero(doubts)):
        _fit_dense(call, matrices.at(j), sides.at(j), again, rcond, place_in(batch, j))


def _fit_stack(call: Call, a: Array, b: Array, batch: Shape, rcond: float) -> LstsqResult:
    count, (m, n) = math.prod(batch), a.shape[-2:]
    k = 1 if b.ndim == 1 else b.shape[-1]
    x, solutions = call.result((*batch, n) if b.ndim == 1 else (*batch, n, k))
    solutions = solutions.packed(count, n, k)
    sides = sides_of(call, b, batch)
    if max(m, n) > LARGEST_ORDER and count < 256:
        matrices = call.stack(a, batch)
        found = [
            _fit_dense(call, matrices.at(j), sides.at(j), solutions.at(j), rcond, place_in(batch, j))
            for j in range(count)
        ]
        call.deliver()
        return LstsqResult(x, call.library.from_host(np.array(found, np.int32).reshape(batch)))

    a = call.xp.broadcast_to(a, (*batch, m, n))
    call.require_finite(a, batch)
    matrices = call.by_columns(a, call.scratch((count, n, m)))
    room = call.scratch((k, count, max(m, n))).permuted(1, 2, 0)
    call.copy(sides, room.corner(count, m, k))
    rank, ranks = call.result(batch, INT32)
    infos = call.infos(count)
    call.run(
        matrices.size * min(m, n),
        lambda: _native.batched_lstsq(call.native, rcond, matrices, room, ranks.flat(), infos),
    )
    if failure := call.first_failure(infos):
        raise for_outcome(
            "lstsq", "singular", "rcond is too small to leave a regular system", place_in(batch, failure[0])
        )
    call.copy(room.corner(count, n, k), solutions)
    call.deliver()
    call.require_finite(x, batch)
    if x.shape[len(batch)] > 0:
        _refuse_underflow(call, a, b, x, batch, rcond)
    return LstsqResult(x, rank)


def lstsq(a: Any, b: Array, rcond: float | None = None, *, device: str | None = None) -> LstsqResult:
    """Gives the shortest x that minimises |A x - b|, and A's rank.

    Args:
        a: A dense or sparse matrix of any shape and rank, a stack (..., m, n) of dense ones, or a list.
        b: A vector (m,), or matrices (..., m, k) that broadcast against a stack. For a list, a list.
        rcond: Singular values below about this fraction of the largest count as zero. By default only those do that
            rounding errors could have made. It does not apply to a sparse matrix that is fitted by iteration.
        device: Where to work on data from the host.
    """
    if is_list(a):
        fit = functools.partial(lstsq, rcond=rcond, device=device)
        return as_fields(
            LstsqResult,
            2,
            [
                (x, int(rank)) if rank is not None else (x, None)
                for x, rank in for_each("lstsq", fit, a, () if b is None else b)
            ],
        )
    threshold = float(rcond or 0)
    if not 0 <= threshold < 1:
        raise ValueError(f"lstsq: rcond is {rcond}, but must be below 1 and not negative")
    if is_operator(a):
        raise TypeError("lstsq: a is an operator. Use Solver, which fits a rectangular one")
    library, type, (a, b) = gather("lstsq", {"a": a, "b": b}, sparse=("a",))
    shape = matrix_shape("lstsq", "a", a, stack=is_dense(a))
    batch = batch_of("lstsq", shape, tuple(b.shape))
    with Call.on(device, "lstsq", library, type) as call:
        if len(shape) > 2:
            return _fit_stack(call, a, b, batch, threshold)
        sides = b if b.ndim <= 2 else as_columns(call, b)
        if is_dense(a):
            x, view = call.result((shape[1], *sides.shape[1:]))
            operands = call.on_device(call.borrow(a)), call.on_device(call.borrow(sides))
            rank = _fit_dense(call, *operands, view, threshold, ())
            call.deliver()
        else:
            x, rank = _fit_sparse(call, a, sides, threshold)
        return LstsqResult(x if b.ndim <= 2 else as_stack(call, x, tuple(b.shape)), rank)
