"""gabbro.torch against finite differences, and against PyTorch's own gradients."""

import numpy as np
import pytest
from support import definite, grid, random, regular

torch = pytest.importorskip("torch")
import gabbro.torch  # noqa: E402

TYPES = pytest.mark.parametrize("type", [np.float64, np.complex128])


def leaf(x, device):
    return torch.tensor(x, device=device, requires_grad=True)


def check(function, *inputs):
    assert torch.autograd.gradcheck(function, inputs, fast_mode=True, nondet_tol=1e-12)
    assert torch.autograd.gradgradcheck(function, inputs, fast_mode=True, nondet_tol=1e-12)


@TYPES
@pytest.mark.parametrize(
    "shapes", [((3, 3), (3,)), ((3, 3), (2, 3, 2)), ((2, 3, 3), (2, 3)), ((2, 1, 3, 3), (2, 3, 2))], ids=str
)
def test_dense_solve(torch_device, type, shapes):
    a, b = leaf(regular(*shapes[0], dtype=type), torch_device), leaf(random(*shapes[1], dtype=type), torch_device)
    assert torch.allclose(gabbro.torch.solve(a, b), torch.linalg.solve(a, b))
    check(gabbro.torch.solve, a, b)


@TYPES
def test_sparse_solve_by_its_values(torch_device, type):
    a = grid(3, 0.3).tocoo()
    places = torch.tensor(np.stack([a.row, a.col]), device=torch_device)
    values, b = (
        leaf(a.data + 0.1 * random(a.nnz, dtype=type), torch_device),
        leaf(random(9, 2, dtype=type), torch_device),
    )

    def solve(values, b):
        return gabbro.torch.solve(torch.sparse_coo_tensor(places, values, a.shape), b, rtol=1e-13)

    assert torch.autograd.gradcheck(solve, (values, b), fast_mode=True, nondet_tol=1e-12)
    check(lambda b: solve(values.detach(), b), b)
    with pytest.raises(NotImplementedError, match="create_graph"):
        torch.autograd.grad(solve(values, b).abs().sum(), values, create_graph=True)


@TYPES
@pytest.mark.parametrize("layout", ["coo", "csr"])
def test_sparse_gradient_has_the_pattern(torch_device, type, layout):
    dense = leaf(grid(3, 0.3).toarray() * (1 + 0.1 * random(9, 9, dtype=type)), torch_device)
    sparse = dense.detach().to_sparse(layout=getattr(torch, f"sparse_{layout}")).requires_grad_()
    b = leaf(random(9, dtype=type), torch_device)
    gabbro.torch.solve(sparse, b, rtol=1e-12).abs().sum().backward()
    of_a, of_b = torch.autograd.grad(torch.linalg.solve(dense, b).abs().sum(), (dense, b))
    assert sparse.grad.layout == sparse.layout
    assert torch.allclose(sparse.grad.to_dense(), of_a * (dense != 0)) and torch.allclose(b.grad, of_b)


@TYPES
@pytest.mark.parametrize("upper", [False, True])
def test_cholesky(torch_device, type, upper):
    a = leaf(definite(2, 3, 3, dtype=type), torch_device)
    check(lambda a: gabbro.torch.cholesky((a + a.mH) / 2, upper=upper), a)
    weights = torch.tensor(random(2, 3, 3, dtype=type), device=torch_device)
    ours, theirs = (
        torch.autograd.grad(f(a, upper=upper), a, weights)[0] for f in (gabbro.torch.cholesky, torch.linalg.cholesky)
    )
    assert torch.allclose(ours, (theirs + theirs.mH) / 2)


def test_mixed_types_and_misuse(torch_device):
    a, b = leaf(regular(3, 3, dtype=np.float32), torch_device), leaf(random(3), torch_device)
    gabbro.torch.solve(a, b).sum().backward()
    assert a.grad.dtype == torch.float32 and a.grad.any()
    with pytest.raises(TypeError, match=r"torch\.Tensor"):
        gabbro.torch.solve(grid(2), b)
    with pytest.raises(ValueError, match="does not fit"):
        gabbro.torch.solve(a, b[1:])
    with torch.autograd.forward_ad.dual_level(), pytest.raises((NotImplementedError, TypeError)):
        gabbro.torch.solve(torch.autograd.forward_ad.make_dual(a.detach(), a.detach()), b.detach())
