"""Sparse matrices, operators and the reusable solver."""

import gc
import itertools
import weakref
from types import SimpleNamespace

import gabbro
import numpy as np
import pytest
import scipy.sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator
from support import assert_close, grid, random, regular, residual


@pytest.mark.parametrize("format", ["csr", "csc", "coo", "bsr", "dia", "lil", "dok"])
def test_formats(format):
    a, b = grid(6, 0.3), random(36)
    for given in a.asformat(format), scipy.sparse.csr_matrix(a).asformat(format):
        assert residual(a, gabbro.solve(given, b), b) <= 1e-8


def test_scipy_matrix_goes_with_any_library(lib, dtype):
    a, b = grid(5, 0.3, dtype), random(25, 2, dtype=dtype)
    x = gabbro.solve(a, lib.put(b))
    assert lib.owns(x) and lib.get(x).dtype == dtype
    assert residual(a, lib.get(x), b) <= 2e-5


def test_duplicates_integers_and_empty_columns():
    a = scipy.sparse.coo_array(([1, 1, 3, 4], ([0, 0, 1, 1], [1, 1, 0, 1])))
    assert_close(gabbro.solve(a, [2j, 7j]), np.array([1j, 1j]), 1e8)
    assert a.nnz == 4
    gaps = scipy.sparse.csc_array(np.array([[0, 2.0, 0, 0, 0], [0, 0, 0, 4, 0]]))
    assert_close(gabbro.lstsq(gaps, [2, 4]).x, np.array([0, 1, 0, 1, 0]))
    assert gabbro.solve(scipy.sparse.csr_array((0, 0)), np.ones(0)).shape == (0,)


def test_failures_carry_the_report():
    a, b = grid(10), random(100)
    with pytest.raises(gabbro.NotConvergedError) as caught:
        gabbro.solve(a, b, method="cg", precond="none", maxiter=5)
    report = caught.value.report
    assert (report.method, report.iterations, len(report.history)) == ("cg", 5, 6)
    assert report.residual == pytest.approx(residual(a, caught.value.best_iterate, b))
    with pytest.raises(gabbro.SingularError):
        gabbro.solve(scipy.sparse.diags([1.0, 0, 1]), [1, 1, 1])
    a.data[3] = np.nan
    with pytest.raises(gabbro.NotFiniteError):
        gabbro.solve(a, b)


def test_bad_indices_are_refused():
    a = grid(3)
    a.indices[4] = 99
    with pytest.raises(ValueError, match="99"):
        gabbro.solve(a, np.ones(9))
    with pytest.raises(TypeError, match="dense"):
        gabbro.eigh(grid(3))
    with pytest.raises(TypeError, match="dense"):
        gabbro.solve(grid(3), grid(3))


@pytest.mark.parametrize("shape", [(12, 7), (7, 7), (7, 12)], ids=str)
def test_least_squares(shape):
    a, b = random(*shape), random(shape[0], 2)
    a[:, 2] = 0
    assert_close(gabbro.lstsq(scipy.sparse.csr_array(a), b).x, np.linalg.pinv(a) @ b, 1e9)


@pytest.mark.parametrize(
    "form", [lambda a: a, lambda a: a.toarray(), aslinearoperator], ids=["sparse", "dense", "operator"]
)
def test_transposed_and_adjoint_solves(form):
    a, b = grid(4, 0.3) * (1 + 0.5j), random(16, dtype=np.complex128)
    solver = gabbro.Solver(form(a), rtol=1e-11)
    for trans, matrix in ("N", a), ("T", a.T), ("H", a.T.conj()):
        assert residual(matrix, solver.solve(b, trans=trans), b) <= 1.01e-11
    assert (solver.shape, solver.dtype, solver.report.outcome) == ((16, 16), np.complex128, "converged")


@pytest.mark.parametrize("format", ["csr", "csc", "coo"])
def test_update(format):
    a, b = grid(5, 0.3).asformat(format), random(25)
    solver = gabbro.Solver(a, method="gmres", precond="ilu0")
    native = solver._system
    for seed, as_values in enumerate([True, False]):
        a.data *= 1 + 0.1 * random(a.nnz, seed=seed)
        solver.update(a.data if as_values else a)
        assert residual(a, solver.solve(b), b) <= 1e-8 and solver._system is native
    with pytest.raises(ValueError, match="3 values"):
        solver.update(np.ones(3))
    with pytest.raises(ValueError, match="shape"):
        solver.update(grid(4))


def test_update_notices_indices_that_changed_in_place():
    a = scipy.sparse.csr_array(([1.0, 4, 5, 2], [1, 0, 1, 0], [0, 2, 4]))
    solver = gabbro.Solver(a)
    a.sort_indices()
    solver.update(a)
    assert residual(a, solver.solve([1, 2]), np.array([1, 2])) <= 1e-8


def test_solver_keeps_its_own_copy(lib):
    a, b = regular(6, 6), random(6)
    given = lib.put(a)
    solver = gabbro.Solver(given)
    if isinstance(given, np.ndarray):
        given[...] = np.nan
    assert_close(lib.get(solver.solve(lib.put(b))), np.linalg.solve(a, b))
    solver.update(lib.put(a.T))
    assert_close(solver.solve(b), np.linalg.solve(a.T, b))
    with pytest.raises(TypeError, match="complex"):
        solver.solve(1j * b)


def test_guess_options_and_callback():
    a, b = grid(12), random(144)
    solver = gabbro.Solver(
        a, precond="amg", options={"method": "cg", "tolerance": 1e-12, "precond_options": {"coarse_size": np.int64(20)}}
    )
    seen = []
    x = solver.solve(b, callback=lambda iteration, _: seen.append(iteration))
    assert (solver.report.method, solver.report.precond) == ("cg", "amg") and solver.report.residual <= 1e-12
    assert set(seen) >= set(range(1, solver.report.iterations + 1))
    guess = x.copy()
    assert np.array_equal(solver.solve(b, guess), x) and solver.report.iterations == 0
    with pytest.raises(RuntimeError, match="within its own solve"):
        solver.solve(b, callback=lambda *_: solver.update(a))
    assert residual(a, solver.solve(b), b) <= 1.01e-12


@pytest.mark.parametrize("null_space", ["constant", np.ones(25)], ids=["constant", "array"])
def test_null_space(null_space):
    a, b = grid(5), random(25)
    a = a - scipy.sparse.diags(a @ np.ones(25))
    solver = gabbro.Solver(a, null_space=null_space)
    x = solver.solve(b)
    assert residual(a, x, b - b.mean()) <= 1e-8 and abs(x.sum()) < 1e-10 and solver.report.removed > 0


def test_operator_gets_the_callers_arrays(lib):
    a, b = regular(8, 8), random(8)
    matrix = lib.put(a)

    def product(x):
        assert lib.owns(x)
        return matrix @ x

    x = gabbro.solve(SimpleNamespace(shape=(8, 8), matvec=product), lib.put(b))
    assert residual(a, lib.get(x), b) <= 1e-8


@pytest.mark.parametrize(
    ("product", "kind", "message"),
    [
        (lambda x: 1 / 0, ZeroDivisionError, "zero"),
        (lambda x: x[1:], ValueError, "a.matvec has shape"),
        (lambda x: 1j * x, TypeError, "is complex"),
        (lambda x: None, ValueError, "a.matvec has shape"),
        (lambda x: x * np.nan, gabbro.NotFiniteError, "NaN"),
    ],
)
def test_faulty_operator(product, kind, message):
    with pytest.raises(kind, match=message):
        gabbro.solve(SimpleNamespace(shape=(3, 3), matvec=product), np.ones(3))


def test_operator_may_call_gabbro_and_change_its_argument():
    a, b = regular(5, 5), random(5)

    def inverse(x):
        y = gabbro.solve(a, x)
        x[...] = np.nan
        return y

    assert_close(gabbro.solve(LinearOperator((5, 5), inverse, dtype=float), b), a @ b, 1e9)


def test_cycle_through_an_operator_is_collected():
    class Owner:
        shape = (2, 2)

        def matvec(self, x):
            return x

    owner = Owner()
    owner.solver = gabbro.Solver(owner)
    owner.solver.solve([1, 2])
    reference = weakref.ref(owner)
    del owner
    gc.collect()
    assert reference() is None


def test_values_of_a_converted_format_are_refused():
    """Blocks hold as many values as their CSR form, in another order."""
    a, b = regular(4, 4), random(4)
    blocks = scipy.sparse.bsr_array(a, blocksize=(2, 2))
    updated = gabbro.Solver(scipy.sparse.csr_array(a))
    updated.update(blocks)
    for solver in gabbro.Solver(blocks), updated:
        with pytest.raises(ValueError, match="whole matrix"):
            solver.update(blocks.data.ravel())
        solver.update(2 * blocks)
        assert residual(2 * a, solver.solve(b), b) <= 1e-8


def test_lstsq_drops_small_singular_values_as_for_a_dense_matrix():
    x, rank = gabbro.lstsq(scipy.sparse.csr_array([[1, 0], [0, 1e-6], [0, 0]]), [1, 1, 0], rcond=1e-3)
    assert_close(x, np.array([1.0, 0]))
    assert rank == 1
    rng = np.random.default_rng(3)
    a = rng.integers(-4, 5, (100, 99)) @ rng.integers(-4, 5, (99, 100))
    x, rank = gabbro.lstsq(scipy.sparse.csr_array(a, dtype="f"), np.ones(100, "f"))
    exact = np.linalg.pinv(a, 1e-10) @ np.ones(100)
    assert rank == 99 and np.linalg.norm(x - exact) < 1e-2 * np.linalg.norm(exact)


def test_an_overflow_is_no_solution():
    with pytest.raises(gabbro.NotFiniteError):
        gabbro.solve(scipy.sparse.identity(3) * 0.5, [8e307, 8e307, 1e308])
    with pytest.raises(gabbro.NotFiniteError):
        gabbro.solve(scipy.sparse.identity(4, "f") * np.float32(2e-38), np.array([6, 6, 6, 8], "f"))


def test_the_precisions_limit_vouches_for_the_backward_error():
    # Iterations come first here. Theirs may be the lesser residual, but only the factorization's x is stable.
    outcomes = set()
    for dtype, n in itertools.product("fd", (12, 16, 20, 24, 30, 200)):
        line = scipy.sparse.diags([-1.0, 2, -1], [-1, 0, 1], shape=(n, n))
        least = 2 - 2 * np.cos(np.pi / (n + 1))
        for matrix in line @ line @ line, line - scipy.sparse.identity(n) * least * (1 - 1e-9):
            a, b = matrix.tocsr().astype(dtype), random(n).astype(dtype)
            solver = gabbro.Solver(a)
            try:
                x = solver.solve(b).astype("d")
            except gabbro.SingularError as error:
                outcomes.add(error.report.outcome)
                continue
            outcomes.add(solver.report.outcome)
            if solver.report.outcome == "precision_limit":
                scale = np.linalg.norm(a.data) * np.linalg.norm(x) + np.linalg.norm(b)
                assert np.linalg.norm(b - a.astype("d") @ x) <= 2 * np.finfo(dtype).eps * scale
    assert outcomes >= {"precision_limit", "singular"}
