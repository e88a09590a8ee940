"""The reusable solver."""

import contextlib
import threading
from collections.abc import Iterator, Mapping
from typing import Any, Literal

import numpy as np

from . import _native
from ._call import Call
from ._errors import Report
from ._libraries import NUMPY, Array
from ._matrices import Matrix, entries_of
from ._operands import gather, is_dense, is_operator, is_sparse, matrix_shape, named_type, rounded
from ._options import options_text, read_limits
from ._system import Monitor, System
from ._views import NOTHING, TYPE_NAMES, View

_OPS = {"N": 0, "T": 1, "H": 2}


class Solver:
    """Sets up once, and solves often.

    >>> solver = gabbro.Solver(A, method="cg", precond="amg")
    >>> x = solver.solve(b)
    >>> solver.update(new_values)
    >>> x = solver.solve(b, x0=x)

    Args:
        a: A dense or sparse matrix, which is copied, or an operator with `shape` and `matvec`. A rectangular one gets
            the shortest x of least residual.
        method: "auto", or a name such as "cg", "bicgstab", "gmres", "lu", "cholesky" or "sparse_lu".
        precond: "auto", or a name such as "none", "jacobi", "ilu0", "ic0" or "amg".
        rtol, atol, maxiter: As for `gabbro.solve`.
        options: Further options, with the keys of an option file: `{"restart": 100}`.
        dtype: The type to compute in, if it is not that of `a`. The matrix and each b are rounded to it first, and the
            residual is that of the rounded data.
        hermitian: A promise about an operator, which lets the automatic choice try CG.
        null_space: Columns that span the null space of A and of its adjoint, or "constant". It is projected out.
        near_null_space: For multigrid, columns that A nearly annihilates.
        device: Where to work on data from the host.

    Threads may share a solver, and then take turns.
    """

    report: Report | None
    """That of the latest solve."""

    def __init__(
        self,
        a: Any,
        *,
        method: str = "auto",
        precond: str = "auto",
        rtol: float | None = None,
        atol: float | None = None,
        maxiter: int | None = None,
        options: Mapping[str, Any] | None = None,
        dtype: Any = None,
        hermitian: bool = False,
        null_space: Array | Literal["constant"] | None = None,
        near_null_space: Array | None = None,
        device: str | None = None,
    ) -> None:
        options = dict(options or {})
        self._rtol = (options.get("tolerance") or None) if rtol is None else rtol
        self._atol = options.get("absolute_tolerance") if atol is None else atol
        self._maxiter = maxiter
        read_limits("Solver", self._rtol, self._atol, maxiter)
        self._options = options_text("Solver", method, precond, options)
        self._hermitian = bool(hermitian)
        self._lock = threading.RLock()
        self._busy = False
        self.report = None

        constant = isinstance(null_space, str)
        if constant and null_space != "constant":
            raise ValueError(f"Solver: null_space is '{null_space}', but must be 'constant' or an array")
        given = {"a": a, "null_space": None if constant else null_space, "near_null_space": near_null_space}
        asked = 0 if dtype is None else named_type(dtype, "Solver: dtype")
        library, self._type, (a, exact, near) = gather(
            "Solver", given, sparse=("a",), optional=("null_space", "near_null_space"), type=asked
        )
        if device is None and library is NUMPY and is_operator(a):
            device = "cpu"
        with Call.on(device, "Solver", library, self._type, "alone" if is_operator(a) else "solvers") as call:
            self._queue = call.queue
            self._null_space = NOTHING if constant else None if exact is None else self._columns(call, exact)
            self._near_null_space = NOTHING if near is None else self._columns(call, near)
            self._set_up(call, a)

    @staticmethod
    def _columns(call: Call, x: Array) -> View:
        if x.ndim not in (1, 2):
            raise ValueError(f"Solver: a null space has shape {tuple(x.shape)}, but must be a vector or a matrix")
        return call.copy(call.borrow(x), call.own(tuple(x.shape)))

    def _set_up(self, call: Call, a: Any) -> None:
        def make() -> tuple[Matrix, System]:
            matrix = Matrix(call, a, "a", hermitian=self._hermitian, lasting=True)
            exact, near = self._null_space, self._near_null_space
            return matrix, System(call, matrix, self._options, null_space=exact, near_null_space=near)

        self._matrix, self._system = call.in_or_out_of_core(a, make)

    @property
    def shape(self) -> tuple[int, int]:
        """The matrix's."""
        return self._matrix.shape[0], self._matrix.shape[1]

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of its solutions."""
        return np.dtype(TYPE_NAMES[self._type])

    @property
    def device(self) -> str:
        """Where it works, such as "cpu" or "cuda:0"."""
        return self._queue.id

    def __repr__(self) -> str:
        return f"<gabbro.Solver for {self.shape[0]} x {self.shape[1]} {self.dtype} on {self.device}>"

    def solve(
        self,
        b: Array,
        x0: Array | None = None,
        *,
        trans: Literal["N", "T", "H"] = "N",
        rtol: float | None = None,
        atol: float | None = None,
        maxiter: int | None = None,
        callback: Monitor | None = None,
    ) -> Array:
        """Gives the x of A x = b, in b's library and the solver's dtype. It raises as `gabbro.solve` does.

        Args:
            b: A vector, or a matrix with a column for each right-hand side.
            x0: A guess, for a vector b.
            trans: "T" solves with A's transpose, and "H" with its adjoint, on the same set-up.
            rtol, atol, maxiter: In place of the solver's.
            callback: Gets each iteration's number and relative residual. An exception from it ends the solve.
        """
        if trans not in _OPS:
            raise ValueError(f"solve: trans is {trans!r}, but must be 'N', 'T' or 'H'")
        if rtol is None and atol is None:
            rtol, atol = self._rtol, self._atol
        limits = read_limits("solve", rtol, atol, self._maxiter if maxiter is None else maxiter)
        library, _, (b, x0) = gather("solve", {"b": b, "x0": x0}, optional=("x0",), type=self._type)
        rows, cols = self.shape if trans == "N" else self.shape[::-1]
        if b.ndim not in (1, 2) or b.shape[0] != rows:
            raise ValueError(f"solve: b has shape {tuple(b.shape)}, but must have ({rows},) or ({rows}, k)")
        if x0 is not None and (b.ndim != 1 or tuple(x0.shape) != (cols,)):
            raise ValueError(f"solve: x0 has shape {tuple(x0.shape)}, but must have ({cols},), and b must be a vector")

        with Call("solve", library, self._type, self._queue) as call, self._turn():
            if self._matrix.function is not None:
                self._matrix.function.library = library
            x, view = call.result((cols, *b.shape[1:]))
            guess = NOTHING if x0 is None else call.borrow(x0)
            report = self._system.solve(
                call, call.borrow(b), view, limits, guess=guess, op=_OPS[trans], monitor=callback
            )
            self.report = report
            call.deliver()
        self._system.judge("solve", report, limits, x)
        return x

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        self._queue.native.finish()  # In a forked child this raises, where the lock might never be released.
        with self._lock:
            if self._busy:
                raise RuntimeError("a Solver cannot be used from within its own solve")
            try:
                self._busy = True
                yield
            finally:
                self._busy = False

    def update(self, a: Any) -> None:
        """Takes a new matrix of the same shape. The next solve refreshes the preconditioner or the factors.

        For a matrix in CSR, CSC or COO, `a` may also be a vector of values, in the order in which the matrix stored
        them when it was given. With those, or with a matrix of the same format and indices, the analysis of the pattern
        is kept.
        """
        library, _, (a,) = gather("update", {"a": a}, sparse=("a",), type=self._type)
        with Call("update", library, self._type, self._queue) as call, self._turn():
            matrix = self._matrix
            if matrix.sparse is not None and is_dense(a) and a.ndim == 1:
                if matrix.converted:
                    raise ValueError("update: only CSR, CSC and COO take a vector of values. Give the whole matrix")
                return self._update_values(call, matrix.sparse, a)
            if (shape := matrix_shape("update", "a", a, stack=False)) != matrix.shape:
                raise ValueError(f"update: a has shape {shape}, but the solver's matrix has {matrix.shape}")
            if matrix.sparse is not None and is_sparse(a):
                entries = entries_of(a, "update: a")
                if matrix.has_pattern_of(entries):
                    values = rounded(library, entries.values, self._type, "update: a")
                    matrix.converted = entries.converted
                    return self._update_values(call, matrix.sparse, values)
            self._set_up(call, a)

    def _update_values(self, call: Call, sparse: _native.Sparse, values: Array) -> None:
        if values.shape[0] != self._matrix.entry_count:
            raise ValueError(f"update: there are {values.shape[0]} values, but must be {self._matrix.entry_count}")
        sparse.update(call.borrow(values))
