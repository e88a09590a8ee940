"""What is special to each array library: streams, devices, lazy flags and sparse types."""

import gabbro
import numpy as np
import pytest
from conftest import with_emulated, with_jax
from support import assert_close, definite, grid, random, regular, residual


def test_tour():
    """Host arrays on whatever device is named."""
    a, b = definite(3, 34, 34), random(3, 34, 2)
    assert_close(gabbro.solve(a, b), np.linalg.solve(a, b))
    assert_close(gabbro.solve(a[::-1, ::-1], b[0]), np.linalg.solve(a[::-1, ::-1], b[[0, 0, 0]]))
    assert_close(gabbro.solve(a[0], b[0]), np.linalg.solve(a[0], b[0]))
    assert_close(
        gabbro.solve([a[0, :5, :5], a[1, :7, :7]], [b[0, :5], b[1, :7]])[0], np.linalg.solve(a[0, :5, :5], b[0, :5])
    )
    assert_close(gabbro.cholesky(a), np.linalg.cholesky(a))
    assert_close(np.matmul(*gabbro.qr(b[0])), b[0])
    assert_close(gabbro.lstsq(b, a).x, np.linalg.pinv(b) @ a)
    assert_close(gabbro.svdvals(b), np.linalg.svd(b, compute_uv=False))
    x, info = gabbro.cg(grid(5), np.ones(25), M=np.eye(25))
    assert info == 0 and residual(grid(5), x, np.ones(25)) <= 1e-5


def test_emulated_work_goes_on_the_current_stream(monkeypatch):
    lib = with_emulated(monkeypatch)
    a, b = regular(4, 4), random(4)
    first = lib.xp.stream
    lib.xp.consumers.clear()
    solver = gabbro.Solver(lib.put(a))
    assert set(lib.xp.consumers) == {first.ptr}

    lib.xp.stream = type(first)()
    lib.xp.consumers.clear()
    gabbro.solve(lib.put(a), lib.put(b))
    assert set(lib.xp.consumers) == {lib.xp.stream.ptr}
    assert_close(lib.get(solver.solve(lib.put(b))), np.linalg.solve(a, b))


def test_emulated_test_notices_a_missing_wait(monkeypatch):
    lib = with_emulated()
    monkeypatch.setattr(type(lib.xp.stream), "precede", lambda *_: None)
    with pytest.raises(gabbro.NotFiniteError):
        gabbro.solve(lib.put(regular(4, 4)), lib.put(random(4)))


def test_emulated_inputs_are_not_copied(monkeypatch):
    lib = with_emulated()
    a, seen = lib.put(regular(3, 4, 4)), []
    solve = gabbro._native.batched_solve
    monkeypatch.setattr(gabbro._native, "batched_solve", lambda *given: (seen.append(given[1].handle), solve(*given)))
    gabbro.solve(a, [1, 2, 3, 4])
    assert seen == [a.memory.ctypes.data]


def test_mixed_places_are_refused(lib):
    a = lib.put(np.eye(2))
    if isinstance(a, np.ndarray):
        return
    with pytest.raises(TypeError, match="b of numpy on cpu"):
        gabbro.solve(a, np.ones(2))
    if a.__dlpack_device__()[0] == 2:
        with pytest.raises(ValueError, match="arrays are on cuda:0"):
            gabbro.solve(a, [1, 1], device="cpu")
        with pytest.raises(ValueError, match="solver is on cpu"):
            gabbro.Solver(np.eye(2), device="cpu").solve(a)


def test_foreign_devices_are_refused():
    class Foreign:
        def __init__(self, kind):
            self.__dlpack_device__ = lambda: (kind, 0)

    with pytest.raises(TypeError, match="type 10"):
        gabbro.cholesky(Foreign(10))
    with pytest.raises(TypeError, match="__array_namespace__"):
        gabbro.cholesky(Foreign(2))


def test_torch_lazy_flags_and_half_precision(torch_device):
    import torch

    a, b = regular(2, 4, 4, dtype=np.complex128), random(2, 4, 1, dtype=np.complex128)
    on_a, on_b = torch.tensor(a, device=torch_device), torch.tensor(b, device=torch_device)
    assert on_a.mH.is_conj() and on_b.conj().imag.is_neg()
    x = gabbro.solve(on_a.mH, on_b.conj().imag)
    assert_close(x.cpu().numpy(), np.linalg.solve(a.conj().swapaxes(1, 2), -b.imag))
    assert gabbro.cholesky(torch.eye(2, dtype=torch.bfloat16, device=torch_device)).dtype == torch.float32
    with pytest.raises(TypeError, match="meta"):
        gabbro.cholesky(torch.eye(2, device="meta"))


def test_torch_gradients_are_never_dropped(torch_device):
    import torch

    a = torch.eye(3, device=torch_device).requires_grad_()
    b = torch.ones(3, device=torch_device)
    for given in a, a.to_sparse(), a.to_sparse_csr(), gabbro._matrices.DenseOperator(a):
        with pytest.raises(TypeError, match="requires a gradient"):
            gabbro.solve(given, b)
        with torch.no_grad():
            assert torch.allclose(gabbro.solve(given, b), b)
    for matrices in [a], [a] * 20:
        with pytest.raises(TypeError, match="requires a gradient"):
            gabbro.solve(matrices, [b] * len(matrices))
    with torch.autograd.forward_ad.dual_level(), pytest.raises(TypeError, match="tangent"):
        gabbro.solve(a.detach(), torch.autograd.forward_ad.make_dual(b, b))


@pytest.mark.parametrize("layout", ["coo", "csr", "csc"])
def test_torch_sparse(torch_device, layout):
    import torch

    a, b = grid(4, 0.3) * (1 + 1j), random(16, dtype=np.complex128)
    given = torch.tensor(a.toarray(), device=torch_device).to_sparse(layout=getattr(torch, f"sparse_{layout}"))
    on_b = torch.tensor(b, device=torch_device)
    solver = gabbro.Solver(given)
    assert residual(a, solver.solve(on_b).cpu().numpy(), b) <= 1e-8
    solver.update(given.conj())
    assert residual(a.conj(), solver.solve(on_b).cpu().numpy(), b) <= 1e-8


def test_torch_side_stream(torch_device):
    import torch

    if torch_device == "cpu":
        pytest.skip("the CPU has no streams")
    a, b = regular(50, 40, 40), random(50, 40, 1)
    source, sides = torch.tensor(a, device="cuda"), torch.tensor(b, device="cuda")
    solver = gabbro.Solver(source[0])
    for solve, expected in (lambda x: gabbro.solve(source, x), a), (lambda x: solver.solve(x[0]), a[0]):
        late = torch.full_like(sides, torch.nan)
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda._sleep(100_000_000)
            x = solve(late.copy_(sides))
        assert_close(x.cpu().numpy(), np.linalg.solve(expected, b if expected.ndim == 3 else b[0]))


@pytest.mark.parametrize("format", ["csr", "csc", "coo"])
def test_cupy_sparse_on_a_side_stream(cupy, format):
    import cupyx.scipy.sparse.linalg
    import scipy.sparse

    a, b = scipy.sparse.csr_matrix(grid(8, 0.3)), random(64)
    with cupy.cuda.Stream(non_blocking=True):
        given = cupyx.scipy.sparse.csr_matrix(a).asformat(format)
        solver = gabbro.Solver(given)
        solver.update(2 * given.data)
        assert residual(2 * a, solver.solve(cupy.array(b)).get(), b) <= 1e-8
        x, info = gabbro.gmres(cupyx.scipy.sparse.linalg.aslinearoperator(given), cupy.array(b))
        assert info == 0 and residual(a, x.get(), b) <= 1e-5


def test_jax_precision_tracing_and_fresh_results():
    lib = with_jax()
    import jax

    first, second = (gabbro.solve(lib.put([[2.0]]), lib.put([value])) for value in (2.0, 4.0))
    assert np.allclose([first, second, jax.numpy.zeros(1)], [[1], [2], [0]])
    with pytest.raises(TypeError, match="traced"):
        jax.jit(gabbro.cholesky)(lib.put(np.eye(2)))
    jax.config.update("jax_enable_x64", False)
    x = gabbro.solve(grid(3), jax.numpy.ones(9, int))
    assert x.dtype == np.float32 and residual(grid(3), np.asarray(x), np.ones(9)) <= 2e-5
