"""Factorizations, least squares, eigenvalues and singular values."""

import gabbro
import numpy as np
import pytest
import scipy.linalg
from support import adjoint, assert_close, definite, random

BATCHES = pytest.mark.parametrize("batch", [(), (2, 3)], ids=str)
SHAPES = pytest.mark.parametrize("shape", [(7, 5), (2, 3, 5, 7), (1, 1), (0, 3), (3, 0), (2, 3, 0), (0, 2, 2)], ids=str)


def call(lib, function, *arrays, **options):
    """Checks that the inputs stay as they are and that the results are the library's, and gives those in NumPy."""
    given = [lib.put(x) for x in arrays]
    result = function(*given, **options)
    for before, after in zip(arrays, given, strict=True):
        assert np.array_equal(before, lib.get(after), equal_nan=True)
    parts = [x for x in (result if isinstance(result, tuple) else [result]) if not isinstance(x, int)]
    assert all(map(lib.owns, parts))
    return [lib.get(x) for x in parts] if isinstance(result, tuple) else lib.get(result)


def assert_orthonormal(q):
    assert_close(adjoint(q) @ q, np.broadcast_to(np.eye(q.shape[-1]), (*q.shape[:-2], q.shape[-1], q.shape[-1])))


@SHAPES
def test_lu(lib, shape):
    a = random(*shape, dtype=np.complex128)
    p, lower, upper = call(lib, gabbro.lu, a)
    assert_close(p @ lower @ upper, a)
    assert np.array_equal(lower, np.tril(lower)) and np.array_equal(upper, np.triu(upper))
    assert (np.diagonal(lower, 0, -1, -2) == 1).all()
    rows, *_ = call(lib, gabbro.lu, a, p_indices=True)
    assert_close(np.take_along_axis(lower @ upper, rows[..., None], -2), a)


def test_lu_has_scipys_factors(dtype):
    a = random(6, 6, dtype=dtype)
    for found, expected in zip(gabbro.lu(a), scipy.linalg.lu(a), strict=True):
        assert_close(found, expected)
    assert not gabbro.lu(np.zeros((2, 2))).u.any()


@BATCHES
@pytest.mark.parametrize("upper", [False, True])
def test_cholesky_reads_one_triangle(lib, batch, upper):
    a = definite(*batch, 6, 6, dtype=np.complex128)
    expected = np.linalg.cholesky(a)
    half = np.where(np.tri(6, dtype=bool).T if upper else np.tri(6, dtype=bool), a, np.nan)
    assert_close(call(lib, gabbro.cholesky, half, upper=upper), adjoint(expected) if upper else expected)


def test_cholesky_names_the_indefinite_member(lib):
    a = definite(3, 4, 4)
    a[2, 1, 1] = -1
    with pytest.raises(gabbro.NotPositiveDefiniteError, match=r"\[2\].*order 2"):
        gabbro.cholesky(lib.put(a))


@SHAPES
@pytest.mark.parametrize("mode", ["reduced", "complete"])
def test_qr(lib, shape, mode):
    a = random(*shape, dtype=np.complex128)
    q, r = call(lib, gabbro.qr, a, mode=mode)
    assert q.shape[-1] == (shape[-2] if mode == "complete" else min(shape[-2:]))
    assert_close(q @ r, a)
    assert_orthonormal(q)
    assert np.array_equal(call(lib, gabbro.qr, a, mode="r"), np.triu(r)[..., : min(shape[-2:]), :])


@SHAPES
@pytest.mark.parametrize("full", [False, True])
def test_svd(lib, shape, full):
    a, k = random(*shape, dtype=np.complex128), min(shape[-2:])
    u, s, vh = call(lib, gabbro.svd, a, full_matrices=full)
    assert (u.shape[-1], vh.shape[-2]) == (shape[-2:] if full else (k, k))
    assert_close(u[..., :k] * s[..., None, :] @ vh[..., :k, :], a)
    assert_orthonormal(u)
    assert_orthonormal(adjoint(vh))
    assert_close(call(lib, gabbro.svdvals, a), np.linalg.svd(a, compute_uv=False))


@BATCHES
@pytest.mark.parametrize("triangle", "LU")
def test_eigh(lib, batch, triangle):
    a = definite(*batch, 5, 5, dtype=np.complex128)
    half = np.tril(a) if triangle == "L" else np.triu(a)
    w, v = call(lib, gabbro.eigh, half, UPLO=triangle)
    assert_close(a @ v, v * w[..., None, :])
    assert_orthonormal(v)
    assert_close(call(lib, gabbro.eigvalsh, half, UPLO=triangle), np.linalg.eigvalsh(a))


def test_generalized_eigh_with_a_subset(lib):
    a, b = definite(2, 6, 6), definite(6, 6, seed=1)
    w, v = call(lib, gabbro.eigh, a, b, subset_by_index=(1, 3))
    assert_close(w[1], scipy.linalg.eigh(a[1], b)[0][1:4])
    assert_close(a @ v, b @ v * w[..., None, :])
    with pytest.raises(gabbro.NotPositiveDefiniteError, match="b is not"):
        gabbro.eigh(lib.put(a), lib.put(-b))


@BATCHES
def test_eig(lib, batch):
    a = random(*batch, 5, 5)
    w, v = call(lib, gabbro.eig, a)
    assert_close(a @ v, v * w[..., None, :])
    assert_close(np.linalg.norm(v, axis=-2), np.ones(w.shape))
    assert_close(call(lib, gabbro.eigvals, a), np.sort_complex(np.linalg.eigvals(a)))


@pytest.mark.parametrize(
    "shapes", [((9, 4), (9,)), ((4, 9), (3, 4, 2)), ((3, 9, 4), (9,)), ((2, 1, 4, 9), (3, 4, 2))], ids=str
)
def test_lstsq_of_deficient_rank(lib, shapes):
    *batch, m, n = shapes[0]
    a, b = random(*batch, m, 3) @ random(3, n), random(*shapes[1])
    x, rank = gabbro.lstsq(lib.put(a), lib.put(b), 1e-10)
    assert_close(lib.get(x), np.linalg.pinv(a, 1e-10) @ b, 1e4)
    assert np.all((lib.get(rank) if batch else rank) == 3)


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (2, 0, 3), (2, 3, 0), (0, 3, 2)], ids=str)
def test_empty_lstsq(shape):
    x, rank = gabbro.lstsq(np.ones(shape), np.ones(shape[-2]))
    assert x.shape == (*shape[:-2], shape[-1]) and not x.any() and not np.any(rank)


@pytest.mark.parametrize("sides", [(2,), (2, 3)], ids=str)
def test_lstsq_of_a_stack_notices_underflow(lib, sides):
    a, b = np.stack([np.eye(2), np.zeros((2, 2)), np.eye(2) * 1e300]), np.full(sides, 1e-300)
    assert not lib.get(gabbro.lstsq(lib.put(a[:2]), lib.put(b)).x)[1].any()
    with pytest.raises(gabbro.NotConvergedError, match="underflows") as caught:
        gabbro.lstsq(lib.put(a), lib.put(b))
    assert caught.value.index == (2,)


def fit(a):
    return gabbro.lstsq(a, [1, 1, 1] if not isinstance(a, list) else [np.ones(len(each), each.dtype) for each in a])


FUNCTIONS = pytest.mark.parametrize(
    "function",
    [
        gabbro.lu,
        gabbro.cholesky,
        gabbro.qr,
        gabbro.eigh,
        gabbro.eigvalsh,
        gabbro.eig,
        gabbro.eigvals,
        gabbro.svd,
        gabbro.svdvals,
        fit,
    ],
)


@FUNCTIONS
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_member_that_is_not_finite_raises(function, value):
    a = definite(4, 3, 3)
    a[2, 1, 1] = value
    for given, index in (a, (2,)), (a[2], ()), ([definite(2, 2), *a], (3,)):
        with pytest.raises(gabbro.NotFiniteError) as caught:
            function(given)
        assert caught.value.index == index


@FUNCTIONS
def test_list_gives_what_each_member_does(function, dtype):
    a = [definite(3, 3, dtype=dtype, seed=k) for k in range(3)]
    a.insert(1, definite(4, 4, dtype=dtype))
    together = function(a)
    for k in 0, 2:
        alone = function(a[k])
        for found, expected in zip(together, alone, strict=True) if isinstance(alone, tuple) else [(together, alone)]:
            assert len(found) == 4
            assert np.allclose(abs(found[k]), abs(expected), atol=1e-4)
            assert isinstance(expected, int) or found[k].real.dtype == np.finfo(dtype).dtype


@pytest.mark.parametrize("function", [gabbro.cholesky, gabbro.eigh, gabbro.eig])
def test_square_routines_on_odd_shapes(function):
    with pytest.raises(ValueError, match="must be square"):
        function(np.ones((2, 3)))
    for shape in (0, 0), (0, 2, 2), (2, 0, 0):
        result = function(np.ones(shape))
        assert (result[1] if isinstance(result, tuple) else result).shape == shape
