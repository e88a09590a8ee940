"""A caller's matrix on a queue: dense, sparse, or a function."""

from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._call import Call
from ._libraries import NUMPY, Array, Library
from ._operands import home_of, is_operator, is_sparse, matrix_shape, rounded, type_of
from ._views import INT32, INT64, Shape, View, is_complex, lent


class Entries(NamedTuple):
    """A sparse matrix's own arrays. In CSR the first holds offsets, and in CSC the second."""

    library: Library
    format: str
    rows: Array
    cols: Array
    values: Array
    converted: bool = False  # From a format that stores its values in another order.

    def as_triplets(self) -> "Entries":
        """The values keep their order."""
        if self.format == "coo":
            return self
        xp = self.library.xp
        offsets = self.library.convert(self.rows if self.format == "csr" else self.cols, INT64)
        positions = xp.cumsum(xp.ones_like(self.values, dtype=xp.int64), 0)
        lines = xp.searchsorted(offsets, positions) - 1
        return (
            self._replace(format="coo", rows=lines) if self.format == "csr" else self._replace(format="coo", cols=lines)
        )


def entries_of(a: Any, label: str) -> Entries:
    library = home_of(a, label) or NUMPY
    if library.name != "torch":
        if a.format not in ("csr", "csc", "coo"):
            return entries_of(a.tocsr(), label)._replace(converted=True)
        if a.format == "coo":
            return Entries(library, "coo", a.row, a.col, a.data)
        indices = (a.indptr, a.indices) if a.format == "csr" else (a.indices, a.indptr)
        return Entries(library, a.format, *indices, a.data)

    torch = library.xp
    if a.requires_grad:
        a = library.accept(a, label)
    if a.layout in (torch.sparse_bsr, torch.sparse_bsc):
        return entries_of(a.to_sparse_coo(), label)._replace(converted=True)
    if a.dense_dim() != 0:
        raise ValueError(f"{label} is a hybrid tensor, but both of its dimensions must be sparse")
    if a.layout == torch.sparse_coo:
        return Entries(library, "coo", a._indices()[0], a._indices()[1], library.accept(a._values(), label))
    if a.layout == torch.sparse_csr:
        return Entries(library, "csr", a.crow_indices(), a.col_indices(), library.accept(a.values(), label))
    return Entries(library, "csc", a.row_indices(), a.ccol_indices(), library.accept(a.values(), label))


def assemble(call: Call, entries: Entries, shape: Shape) -> _native.Sparse:
    library = entries.library
    entries = entries.as_triplets() if entries.format == "csc" else entries

    def indices(x: Array) -> View:
        type = INT32 if x.dtype == library.dtype(INT32) else INT64
        return library.view(library.convert(x, type), type, call.queue)

    rows, cols = indices(entries.rows), indices(entries.cols)
    values = library.view(
        rounded(library, entries.values, call.type, f"{call.operation}: the matrix"), call.type, call.queue
    )
    try:
        return _native.assemble(call.native, shape[0], shape[1], entries.format == "csr", rows, cols, values)
    finally:
        call.native.finish()


class Function:
    """Hands a solver's vectors to an operator, as arrays of the library of the call in progress."""

    def __init__(self, call: Call, operator: Any, name: str) -> None:
        self.library = call.library
        self._where = call.operation, call.type, call.queue
        self._operator = operator
        self._name = name

    def __call__(self, adjoint: bool, x: tuple[int, int, int, int, int], y: tuple[int, int, int, int, int]) -> None:
        operation, type, queue = self._where
        source, target = lent(x), lent(y)
        label = f"{operation}: the result of {self._name}.{'rmatvec' if adjoint else 'matvec'}"
        with Call(operation, self.library, type, queue) as call:
            # A copy, because the operator may keep or change its argument.
            argument, view = call.fresh(source.shape)
            call.copy(source, view)
            call.deliver()
            result = self._operator.rmatvec(argument) if adjoint else self._operator.matvec(argument)
            home = home_of(result, label) or NUMPY
            if (home.name, home.ordinal) != (self.library.name, self.library.ordinal):
                raise TypeError(f"{label} is of {home}, but its argument was of {self.library}")
            result = home.accept(result, label)
            if tuple(result.shape) not in (target.shape, (*target.shape, 1)):
                raise ValueError(f"{label} has shape {tuple(result.shape)}, but must have {target.shape}")
            if is_complex(type_of(result.dtype, label)) and not is_complex(type):
                raise TypeError(f"{label} is complex, but the operator's dtype is real")
            view = call.borrow(home.convert(result, type))
            call.copy(view.laid_out(target.shape, view.strides[:1]), target)


class Matrix:
    """Exactly one of `dense`, `sparse` and `function` is set."""

    def __init__(self, call: Call, a: Any, name: str, *, hermitian: bool = False, lasting: bool = False) -> None:
        """A lasting one outlives the call, and so refers to nothing that the caller may change."""
        self.shape = matrix_shape(call.operation, name, a, stack=False)
        self.dense: View | None = None
        self.sparse: _native.Sparse | None = None
        self.function: Function | None = None
        self.operator: _native.Operator | None = None
        self.entry_count = 0
        self.converted = False
        self._pattern: Entries | None = None
        if is_sparse(a):
            entries = entries_of(a, f"{call.operation}: {name}")
            self.sparse = assemble(call, entries, self.shape)
            self.operator = self.sparse.operator()
            self.entry_count, self.converted = int(entries.values.shape[0]), entries.converted
            if lasting:
                self._pattern = entries._replace(rows=entries.rows + 0, cols=entries.cols + 0, values=None)
        elif is_operator(a):
            self.function = Function(call, a, name)
            has_adjoint = hasattr(a, "rmatvec") and not hermitian
            rows, cols = self.shape
            self.operator = _native.from_function(
                call.native, call.type, rows, cols, hermitian, has_adjoint, self.function
            )
        elif lasting:
            room = call.fresh(self.shape[::-1])[1] if call.out_of_core else call.own(self.shape[::-1])
            self.dense = call.copy(call.borrow(a), room.transposed())
        else:
            self.dense = call.on_device(call.borrow(a))

    def has_pattern_of(self, entries: Entries) -> bool:
        pattern = self._pattern
        if pattern is None or (str(pattern.library), pattern.format) != (str(entries.library), entries.format):
            return False
        pairs = (pattern.rows, entries.rows), (pattern.cols, entries.cols)
        return all(old.shape == new.shape and bool(pattern.library.xp.all(old == new)) for old, new in pairs)


class DenseOperator:
    """A dense array where only an operator will do."""

    def __init__(self, a: Array) -> None:
        self.shape = a.shape
        self._a = a

    def matvec(self, x: Array) -> Array:
        with np.errstate(all="ignore"):
            return self._a @ x
