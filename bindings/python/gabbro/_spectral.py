"""Eigenvalues and singular values."""

import functools
import math
from collections.abc import Callable
from typing import Literal, NamedTuple

from . import _native
from ._call import Call, place_in
from ._errors import for_outcome
from ._libraries import Array
from ._lists import as_fields, for_each, is_list
from ._operands import gather, matrix_shape
from ._views import NOTHING, Shape, View, complex_of, is_complex, real_of


class EigResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array
    """A column for each value."""


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def _work(a: View) -> float:
    return 10.0 * a.size * min(a.shape[-2:])


def _suits_batch(call: Call, a: View) -> bool:
    """Each sweep of the batched kernels is sequential, so larger matrices are better taken one at a time."""
    count, rows, cols = a.shape
    largest = 64 if call.queue.on_cpu else 256
    return count > 1 and min(rows, cols) <= min(largest, 16 * count) and max(rows, cols) <= 4 * largest


def _all_at_once(call: Call, batch: Shape, routine: Callable[..., None], *views: View) -> None:
    infos = call.infos(views[0].shape[0])
    call.run(_work(views[0]), lambda: routine(*views, infos))
    if failure := call.first_failure(infos):
        outcome = "not_finite" if failure[1] == 1 else "not_converged"
        raise for_outcome(call.operation, outcome, index=place_in(batch, failure[0]))


def _one_by_one(call: Call, batch: Shape, routine: Callable[..., str], *views: View) -> None:
    for k in range(views[0].shape[0]):
        members = [view.at(k) for view in views]
        outcome = call.run(_work(members[0]), functools.partial(routine, *members))
        if outcome != "converged":
            of_b = "b is not positive definite" if outcome in ("singular", "not_positive_definite") else ""
            raise for_outcome(call.operation, outcome, of_b, place_in(batch, k))


def _vectors(call: Call, batch: Shape, rows: int, cols: int, wanted: bool, type: int = 0) -> tuple[Array, View]:
    """An array that holds the transposes, and a view of the matrices in it."""
    if not wanted:
        return None, NOTHING
    transposes, view = call.result((*batch, cols, rows), type)
    return transposes, view.packed(math.prod(batch), cols, rows).transposed()


def _values(call: Call, batch: Shape, length: int, type: int) -> tuple[Array, View]:
    array, view = call.result((*batch, length), type)
    return array, view.packed(math.prod(batch), length)


def _hermitian(
    operation: str, a: Array, b: Array, triangle: str, subset: tuple[int, int] | None, device: str | None
) -> EigResult:
    if triangle not in ("L", "U"):
        raise ValueError(f"{operation}: UPLO is {triangle!r}, but must be 'L' or 'U'")
    library, type, (a, b) = gather(operation, {"a": a, "b": b}, optional=("b",))
    shape = matrix_shape(operation, "a", a, square=True)
    batch, n = shape[:-2], shape[-1]
    if b is not None and tuple(b.shape) not in (shape, (n, n)):
        raise ValueError(f"{operation}: a has shape {shape}, but b has {tuple(b.shape)}")
    first, last = (0, n - 1) if subset is None else map(int, subset)
    if subset is not None and not 0 <= first <= last < n:
        raise ValueError(f"{operation}: subset_by_index is {subset}, but needs 0 <= first <= last < {n}")
    with Call.on(device, operation, library, type) as call:
        matrices, upper = call.stack(a), int(triangle == "U")
        values, of_values = _values(call, batch, last - first + 1, real_of(type))
        vectors, of_vectors = _vectors(call, batch, n, last - first + 1, operation == "eigh")
        if b is None and subset is None and _suits_batch(call, matrices):
            routine = functools.partial(_native.batched_eigh, call.native, upper)
            _all_at_once(call, batch, routine, matrices, of_values, of_vectors)
        else:
            pencil = NOTHING if b is None else call.stack(b, batch)
            each = functools.partial(_native.eigh, call.native, upper, first)
            _one_by_one(call, batch, each, matrices, pencil, of_values, of_vectors)
        call.deliver()
        return EigResult(values, None if vectors is None else call.xp.moveaxis(vectors, -1, -2))


def eigh(
    a: Array,
    b: Array | None = None,
    *,
    UPLO: Literal["L", "U"] = "L",
    subset_by_index: tuple[int, int] | None = None,
    device: str | None = None,
) -> EigResult:
    """Gives the ascending eigenvalues of a Hermitian matrix, and orthonormal eigenvectors.

    Args:
        a: A matrix, a stack or a list.
        b: A positive definite matrix, or one for each of a's. The problem is then A v = w B v, and V^H B V = I.
        UPLO: The triangle that is read.
        subset_by_index: The positions of the first and the last value wanted, from 0.
        device: Where to work on data from the host.
    """
    if is_list(a):
        each = functools.partial(eigh, UPLO=UPLO, subset_by_index=subset_by_index, device=device)
        return as_fields(EigResult, 2, for_each("eigh", each, a, b))
    return _hermitian("eigh", a, b, UPLO, subset_by_index, device)


def eigvalsh(
    a: Array,
    b: Array | None = None,
    *,
    UPLO: Literal["L", "U"] = "L",
    subset_by_index: tuple[int, int] | None = None,
    device: str | None = None,
) -> Array:
    """As `eigh`, without the vectors."""
    if is_list(a):
        each = functools.partial(eigvalsh, UPLO=UPLO, subset_by_index=subset_by_index, device=device)
        return for_each("eigvalsh", each, a, b)
    return _hermitian("eigvalsh", a, b, UPLO, subset_by_index, device).eigenvalues


def _general(operation: str, a: Array, device: str | None) -> EigResult:
    library, type, (a,) = gather(operation, {"a": a})
    shape = matrix_shape(operation, "a", a, square=True)
    batch, n = shape[:-2], shape[-1]
    with Call.on(device, operation, library, type) as call:
        values, of_values = _values(call, batch, n, complex_of(type))
        vectors, of_vectors = _vectors(call, batch, n, n, operation == "eig", complex_of(type))
        _one_by_one(call, batch, functools.partial(_native.eig, call.native), call.stack(a), of_values, of_vectors)
        call.deliver()
        return EigResult(values, None if vectors is None else call.xp.moveaxis(vectors, -1, -2))


def eig(a: Array, *, device: str | None = None) -> EigResult:
    """Gives the eigenvalues of a square matrix, a stack or a list, and right eigenvectors of unit length.

    Both are always complex. The values ascend by their real parts.
    """
    if is_list(a):
        return as_fields(EigResult, 2, for_each("eig", functools.partial(eig, device=device), a))
    return _general("eig", a, device)


def eigvals(a: Array, *, device: str | None = None) -> Array:
    """As `eig`, without the vectors."""
    if is_list(a):
        return for_each("eigvals", functools.partial(eigvals, device=device), a)
    return _general("eigvals", a, device).eigenvalues


def _singular(operation: str, a: Array, full: bool, device: str | None) -> SVDResult:
    library, type, (a,) = gather(operation, {"a": a})
    shape = matrix_shape(operation, "a", a)
    batch, (m, n), k = shape[:-2], shape[-2:], min(shape[-2:])
    with Call.on(device, operation, library, type) as call:
        matrices = call.stack(a)
        values, of_values = _values(call, batch, k, real_of(type))
        u, of_u = _vectors(call, batch, m, m if full else k, operation == "svd")
        v, of_v = _vectors(call, batch, n, n if full else k, operation == "svd")
        if _suits_batch(call, matrices):
            _all_at_once(
                call, batch, functools.partial(_native.batched_svd, call.native), matrices, of_values, of_u, of_v
            )
        else:
            _one_by_one(call, batch, functools.partial(_native.svd, call.native), matrices, of_values, of_u, of_v)
        call.deliver()
        if u is None:
            return SVDResult(None, values, None)
        return SVDResult(call.xp.moveaxis(u, -1, -2), values, library.conjugate(v) if is_complex(type) else v)


def svd(a: Array, full_matrices: bool = True, *, device: str | None = None) -> SVDResult:
    """Factors A = U diag(S) Vh, as `numpy.linalg.svd` does. The values descend.

    Args:
        a: An m x n matrix, a stack or a list.
        full_matrices: U and Vh are square. Otherwise they have min(m, n) columns and rows.
        device: Where to work on data from the host.
    """
    if is_list(a):
        each = functools.partial(svd, full_matrices=full_matrices, device=device)
        return as_fields(SVDResult, 3, for_each("svd", each, a))
    return _singular("svd", a, full_matrices, device)


def svdvals(a: Array, *, device: str | None = None) -> Array:
    """As `svd`, without the vectors."""
    if is_list(a):
        return for_each("svdvals", functools.partial(svdvals, device=device), a)
    return _singular("svdvals", a, False, device).S
