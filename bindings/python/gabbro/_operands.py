"""Checks a call's operands, and finds the library and the scalar type that they share."""

import functools
import sys
from typing import Any, NamedTuple

import numpy as np

from ._libraries import NUMPY, Array, CuPy, Library, library_of
from ._views import COMPLEX_DOUBLE, COMPLEX_FLOAT, DOUBLE, FLOAT, Shape, complex_of, is_complex, is_single

Names = tuple[str, ...]

_TYPES = {"float64": DOUBLE, "complex128": COMPLEX_DOUBLE, "complex64": COMPLEX_FLOAT, "complex32": COMPLEX_FLOAT}
_TYPES |= dict.fromkeys(("float32", "float16", "bfloat16"), FLOAT)


@functools.lru_cache(maxsize=None, typed=True)
def _type_of(dtype: Any) -> int | None:
    name: str = getattr(dtype, "name", None) or str(dtype).rpartition(".")[2]
    return DOUBLE if name.startswith(("int", "uint", "bool")) else _TYPES.get(name)


def type_of(dtype: Any, label: str) -> int:
    """The type in which such elements are computed. Whole numbers take double precision."""
    type = _type_of(dtype)
    if type is None:
        raise TypeError(f"{label} holds {dtype}. Convert it to float32, float64, complex64 or complex128")
    return type


def named_type(dtype: Any, label: str) -> int:
    """The same for a `dtype=` argument, which may be anything that NumPy takes, or PyTorch's."""
    return type_of(dtype if type(dtype).__module__ == "torch" else np.dtype(dtype), label)


def promoted(first: int, second: int) -> int:
    real = FLOAT if is_single(first) and is_single(second) else DOUBLE
    return complex_of(real) if is_complex(first) or is_complex(second) else real


def is_scipy_sparse(x: object) -> bool:
    return bool((sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(x))


def is_sparse(x: Any) -> bool:
    if isinstance(x, np.ndarray):
        return False
    if (torch := sys.modules.get("torch")) and isinstance(x, torch.Tensor):
        return bool(x.layout != torch.strided)
    return is_scipy_sparse(x) or bool((sparse := sys.modules.get("cupyx.scipy.sparse")) and sparse.issparse(x))


def is_operator(x: object) -> bool:
    return hasattr(x, "matvec") and hasattr(x, "shape")


def is_dense(x: object) -> bool:
    return not is_sparse(x) and not is_operator(x)


def home_of(x: Any, label: str) -> Library | None:
    """An operand's library; None if it goes with any, as lists, SciPy's matrices and most operators do."""
    if isinstance(x, list | tuple) or is_scipy_sparse(x):
        return None
    if is_operator(x):
        if not any(base.__module__.startswith("cupyx.") for base in type(x).__mro__):
            return None
        cupy = sys.modules["cupy"]
        return CuPy("cupy", cupy, cupy.cuda.Device().id)
    return library_of(x.data if hasattr(x, "tocsr") else x, label)


def rounded(library: Library, x: Array, type: int, label: str) -> Array:
    """x in the given type. A vector or a column that single precision would lose to underflow is refused."""
    if is_single(type) and x.ndim > 0 and x.dtype in (library.dtype(DOUBLE), library.dtype(COMPLEX_DOUBLE)):
        xp, axis = library.xp, max(x.ndim - 2, 0)
        tiny = xp.all(xp.abs(x) < float(np.finfo(np.float32).tiny), axis=axis)
        if bool(xp.any(tiny & xp.any(x != 0, axis=axis))):
            raise ValueError(f"{label} has values too small for single precision. Use double precision, or scale it")
    return library.convert(x, type)


class Operands(NamedTuple):
    library: Library
    type: int
    values: list[Any]  # In the order given. The dense ones are arrays of the library and the type.


def _common_library(operation: str, operands: dict[str, Any]) -> Library:
    common, first = None, ""
    for name, x in operands.items():
        library = None if x is None else home_of(x, f"{operation}: {name}")
        if common is None:
            common, first = library, name
        elif library is not None and (library.name, library.ordinal) != (common.name, common.ordinal):
            kind = ValueError if library.name == common.name else TypeError
            raise kind(f"{operation}: {first} is of {common}, but {name} of {library}. Move one to the other")
    return common or NUMPY


def gather(
    operation: str, operands: dict[str, Any], *, sparse: Names = (), optional: Names = (), type: int = 0
) -> Operands:
    """Only the operands named in `sparse` may be sparse matrices or operators. Those in `optional` may be None.

    The operands decide the type, unless that is given. A list has a say only in whether it is complex.
    """
    library = _common_library(operation, operands)
    values: dict[str, Any] = {}
    lists: set[str] = set()
    found, complex_list = 0, False
    for name, x in operands.items():
        label = f"{operation}: {name}"
        if isinstance(x, list | tuple):
            x = NUMPY.accept(x, label)
            complex_list |= is_complex(type_of(x.dtype, label))
            lists.add(name)
        elif x is None and name not in optional:
            raise TypeError(f"{label} is None, but must be an array")
        elif x is not None:
            if is_dense(x):
                x = library.accept(x, label)
            elif name not in sparse:
                raise TypeError(f"{label} must be a dense array, not a sparse matrix or an operator")
            if getattr(x, "dtype", None) is not None:
                own = type_of(x.dtype, label)
                found = promoted(found or own, own)
        values[name] = x

    found = found or DOUBLE
    found = complex_of(found) if complex_list else found
    if type and is_complex(found) and not is_complex(type):
        raise TypeError(f"{operation}: the data are complex, but the solver is real. Make it with a complex dtype")
    if not library.has_double and not type:
        found = COMPLEX_FLOAT if is_complex(found) else FLOAT
    type = type or found
    if not library.has_double and not is_single(type):
        raise TypeError(f"{operation}: the solver has double precision, but jax has not. Set jax_enable_x64")

    with library.scope():
        for name, x in values.items():
            label = f"{operation}: {name}"
            if name in lists:
                values[name] = library.from_host(rounded(NUMPY, x, type, label))
            elif x is not None and (name not in sparse or is_dense(x)):
                values[name] = rounded(library, x, type, label)
    return Operands(library, type, list(values.values()))


def matrix_shape(operation: str, name: str, x: Array, *, square: bool = False, stack: bool = True) -> Shape:
    shape: Shape = tuple(map(int, x.shape))
    if len(shape) < 2 or (len(shape) > 2 and not stack):
        wanted = "a matrix or a stack of matrices" if stack else "one matrix"
        raise ValueError(f"{operation}: {name} has shape {shape}, but must be {wanted}")
    if square and shape[-1] != shape[-2]:
        advice = ". Use lstsq" if operation == "solve" else ""
        raise ValueError(f"{operation}: {name} has shape {shape}, but must be square{advice}")
    return shape
