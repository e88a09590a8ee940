"""The functions with SciPy's signatures."""

import gabbro
import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
from support import assert_close, grid, random, residual


@pytest.fixture(params=["cg", "bicgstab", "gmres"])
def method(request):
    return request.param


def system(method, dtype=np.float64):
    return grid(7, 0 if method == "cg" else 0.3, dtype), random(49, dtype=dtype)


@pytest.mark.parametrize("watched", [False, True])
def test_converges_in_each_library(lib, method, watched):
    a, b = system(method, np.complex128)
    x0, seen = lib.put(np.ones_like(b)), []
    x, info = getattr(gabbro, method)(a, lib.put(b), x0, rtol=1e-6, callback=seen.append if watched else None)
    assert info == 0 and lib.owns(x) and residual(a, lib.get(x), b) <= 1e-6
    assert (lib.get(x0) == 1).all() and (len(seen) > 5) == watched


@pytest.mark.parametrize("watched", [False, True])
def test_preconditioners(method, watched):
    a, b = system(method)
    inverse = np.linalg.inv(a.toarray())
    inverse = (inverse + inverse.T) / 2 if method == "cg" else inverse
    options = {"maxiter": 2, "callback": (lambda _: None) if watched else None} | (
        {"restart": 1} if method == "gmres" else {}
    )
    solve = getattr(gabbro, method)
    assert solve(a, b, **options)[1] == 2
    for m in inverse, scipy.sparse.csr_array(inverse), scipy.sparse.linalg.aslinearoperator(inverse), "amg":
        x, info = solve(a, b, M=m, **options)
        assert info == 0 and residual(a, x, b) <= 1e-5


@pytest.mark.parametrize(
    "form", [lambda a: a.toarray(), scipy.sparse.linalg.aslinearoperator], ids=["dense", "operator"]
)
@pytest.mark.parametrize("callback", [None, id])
def test_other_forms_of_a(method, form, callback):
    a, b = system(method)
    x, info = getattr(gabbro, method)(form(a), b[:, None], callback=callback)
    assert info == 0 and x.shape == (49,) and residual(a, x, b) <= 1e-5


def test_iterates_and_info_are_scipys(method):
    a, b = system(method)
    options = {"maxiter": 4} | ({"restart": 3, "callback_type": "x"} if method == "gmres" else {})
    ours, theirs = [], []
    x, info = getattr(gabbro, method)(a, b, callback=ours.append, **options)
    expected, their_info = getattr(scipy.sparse.linalg, method)(
        a, b, callback=lambda x: theirs.append(x.copy()), **options
    )
    assert info == their_info == 4
    assert_close(np.array(ours), np.array(theirs), 1e5)
    assert_close(x, expected, 1e5)
    x, info = getattr(gabbro, method)(a, b, **options)
    assert info == 4
    assert_close(x, expected, 1e5)


def test_residuals_of_gmres():
    a, b = system("gmres")
    ours, theirs = [], []
    options = {"restart": 4, "maxiter": 3, "callback_type": "pr_norm"}
    assert gabbro.gmres(a, b, callback=ours.append, **options)[1] == 3
    scipy.sparse.linalg.gmres(a, b, callback=theirs.append, **options)
    assert ours == pytest.approx(theirs)
    ours.clear()
    assert gabbro.gmres(a, b, callback=ours.append, maxiter=3)[1] == 3 == len(ours)


@pytest.mark.parametrize("callback", [None, id])
def test_tolerances(method, callback):
    a, b = system(method)
    solve = getattr(gabbro, method)
    x, info = solve(a, b, rtol=0, atol=1e-2, callback=callback)
    assert info == 0 and 1e-5 < np.linalg.norm(b - a @ x) <= 1e-2
    assert solve(a, b, rtol=0, callback=callback)[1] != 0
    assert solve(a.astype(np.float32), b.astype(np.float32), rtol=1e-12, callback=callback)[1] != 0
    x, info = solve(a, 0 * b, b, callback=callback)
    assert info == 0 and not x.any()
    x, info = solve(a, 1e-200 * b, callback=callback)
    assert info == 0 and residual(a, 1e200 * x, b) <= 1e-5


def test_failures(method):
    a, b = system(method)
    solve = getattr(gabbro, method)
    with pytest.raises(gabbro.NotFiniteError):
        solve(a, b * np.nan)
    with pytest.raises(ZeroDivisionError):
        solve(a, b, callback=lambda _: 1 / 0)
    for arguments in {"b": b[1:]}, {"b": b, "x0": b[1:]}, {"b": b, "M": grid(3)}, {"b": b, "maxiter": 0}:
        with pytest.raises(ValueError, match=method):
            solve(a, **arguments)
    assert solve(scipy.sparse.diags([1.0, 0]), [1, 1])[1] != 0


def test_cg_reports_an_indefinite_matrix():
    assert gabbro.cg(scipy.sparse.diags([3.0, 2, -1]), [1, 1, 1])[1] == -1
