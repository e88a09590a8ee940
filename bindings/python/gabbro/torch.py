"""`solve` and `cholesky` with gradients, for PyTorch.

The backward passes are made of differentiable operations, so higher derivatives are right. Those of a sparse matrix's
values are refused, as are forward mode and `torch.func`.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from . import _factor, _solve
from ._libraries import library_of
from ._matrices import entries_of
from ._operands import matrix_shape, promoted, type_of
from ._solver import Solver

__all__ = ["cholesky", "solve"]


def _tensors(operation: str, **operands: object) -> None:
    for name, x in operands.items():
        if not isinstance(x, Tensor):
            raise TypeError(f"{operation}: {name} is a {type(x).__name__}, but must be a torch.Tensor")


class _SolveStack(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    @staticmethod
    def forward(ctx: Any, a: Tensor, b: Tensor, settings: dict[str, Any]) -> Any:
        x = _solve.solve(a, b, **settings)
        ctx.save_for_backward(a, x)
        ctx.settings, ctx.b_shape = settings, b.shape
        return x

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        a, x = ctx.saved_tensors
        adjoint = _SolveStack.apply(a.mH, gradient, ctx.settings)
        of_a = -(adjoint @ x.mH).sum_to_size(a.shape) if ctx.needs_input_grad[0] else None
        return of_a, adjoint.sum_to_size(ctx.b_shape), None


class _SolveOne(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    """The solver holds A. `values` stands for it in the graph: it is A, or a sparse A's entries at `places`."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, b: Tensor, solver: Solver, places: Any, of_adjoint: bool) -> Any:
        x = solver.solve(b, trans="H" if of_adjoint else "N")
        ctx.save_for_backward(values, x)
        ctx.solver, ctx.places, ctx.of_adjoint = solver, places, of_adjoint
        return x

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        values, x = ctx.saved_tensors
        adjoint = _SolveOne.apply(values, gradient, ctx.solver, ctx.places, not ctx.of_adjoint)
        of_values = None
        if ctx.needs_input_grad[0]:
            if ctx.places is not None and torch.is_grad_enabled():
                # PyTorch's own sparse constructors would drop the second derivative without a word.
                raise NotImplementedError("solve: the gradient of a sparse matrix cannot be taken with create_graph")
            left, right = (x, adjoint) if ctx.of_adjoint else (adjoint, x)
            if ctx.places is None:
                of_values = -left @ right.mH
            else:
                rows, cols = ctx.places
                of_values = -(left[rows] * right[cols].conj()).sum(-1)
        return of_values, adjoint, None, None, None


def _solve_one(a: Tensor, b: Tensor, dtype: torch.dtype, settings: dict[str, Any]) -> Any:
    values, places = a, None
    if a.layout != torch.strided:
        if a.layout not in (torch.sparse_coo, torch.sparse_csr, torch.sparse_csc):
            raise TypeError(f"solve: a has the layout {a.layout}. Convert it to COO, CSR or CSC")
        a = a.coalesce() if a.layout == torch.sparse_coo else a
        values = a.values()
        if values.requires_grad:
            entries = entries_of(a.detach(), "solve: a").as_triplets()
            places = entries.rows, entries.cols
    solver = Solver(a.detach(), dtype=dtype, **settings)
    columns = b.movedim(-2, 0)
    x = _SolveOne.apply(values.to(dtype), columns.flatten(1), solver, places, False)
    return x.reshape(columns.shape).movedim(0, -2)


def solve(
    a: Tensor,
    b: Tensor,
    *,
    method: str = "auto",
    precond: str = "auto",
    rtol: float | None = None,
    maxiter: int | None = None,
    options: Mapping[str, Any] | None = None,
) -> Tensor:
    """Gives the x of A x = b, with gradients for both. It takes the shapes that `torch.linalg.solve` takes.

    Args:
        a: A dense matrix or a stack, or one sparse matrix in COO, CSR or CSC. That gets a gradient on its own pattern.
        b: A vector, a stack of vectors in the shape `a.shape[:-1]`, or matrices (..., n, k).
        method, precond, rtol, maxiter, options: As for `gabbro.solve`. They hold for the backward pass too.
    """
    _tensors("solve", a=a, b=b)
    if b.layout != torch.strided:
        raise TypeError("solve: b is sparse, but must be dense")
    if a.device != b.device:
        raise ValueError(f"solve: a is on {a.device}, but b on {b.device}. Move one to the other")
    shape = matrix_shape("solve", "a", a, square=True, stack=a.layout == torch.strided)
    vectors = b.ndim == 1 or tuple(b.shape) == shape[:-1]
    sides = b.unsqueeze(-1) if vectors else b
    if sides.ndim < 2 or sides.shape[-2] != shape[-1]:
        raise ValueError(f"solve: a has shape {shape}, which b's {tuple(b.shape)} does not fit")
    dtype: Any = library_of(a, "solve: a").dtype(promoted(type_of(a.dtype, "solve: a"), type_of(b.dtype, "solve: b")))
    settings = {"method": method, "precond": precond, "rtol": rtol, "maxiter": maxiter, "options": options}
    x: Tensor
    if len(shape) == 2:
        x = _solve_one(a, sides.to(dtype), dtype, settings)
    else:
        x = _SolveStack.apply(a.to(dtype), sides.to(dtype), settings)
    return x.squeeze(-1) if vectors else x


class _Cholesky(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    @staticmethod
    def forward(ctx: Any, a: Tensor) -> Any:
        factor = _factor.cholesky(a)
        ctx.save_for_backward(factor)
        return factor

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        # dL = L low(inv(L) dA inv(L)^H), where low takes the lower triangle with half of the diagonal.
        (factor,) = ctx.saved_tensors
        inner = (factor.mH @ gradient).tril()
        inner = (inner + inner.tril(-1).mH) / 2
        inner = (inner + inner.mH) / 2
        inner = torch.linalg.solve_triangular(factor.mH, inner, upper=True)
        return torch.linalg.solve_triangular(factor, inner, upper=False, left=False)


def cholesky(a: Tensor, *, upper: bool = False) -> Tensor:
    """As `gabbro.cholesky`, with a gradient. That is Hermitian, as it is from `torch.linalg.cholesky`."""
    _tensors("cholesky", a=a)
    matrix_shape("cholesky", "a", a, square=True)
    a = a.to(library_of(a, "cholesky: a").dtype(type_of(a.dtype, "cholesky: a")))
    factor: Tensor = _Cholesky.apply(a.mT).mT if upper else _Cholesky.apply(a)
    return factor
