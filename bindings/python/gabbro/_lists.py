"""Lists of matrices of different sizes. Those of one shape and type are stacked."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from ._errors import LinAlgError
from ._libraries import library_of
from ._operands import gather, is_dense, matrix_shape

Result = TypeVar("Result")


def is_list(a: object) -> bool:
    """Whether it holds matrices, and not the rows of one."""
    return isinstance(a, list | tuple) and (len(a) == 0 or len(getattr(a[0], "shape", ())) >= 2)


def _kind(x: Any) -> object:
    if not hasattr(x, "dtype") or not is_dense(x):
        return object()  # Like no other.
    return type(x), tuple(x.shape), x.dtype, str(getattr(x, "device", None))


def groups_of(operation: str, a: Sequence[Any], b: Any = None) -> list[list[int]]:
    """The positions of the problems that can be stacked."""
    if b is not None and (not isinstance(b, list | tuple) or len(b) != len(a)):
        raise ValueError(f"{operation}: a is a list of {len(a)} matrices, so b must be a list of as many")
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for position, matrix in enumerate(a):
        if len(getattr(matrix, "shape", ())) != 2:
            (matrix,) = gather(operation, {f"a[{position}]": matrix}).values
            matrix_shape(operation, f"a[{position}]", matrix, stack=False)
        groups[_kind(a[position]), None if b is None else _kind(b[position])].append(position)
    return list(groups.values())


def _stacked(members: list[Any]) -> Any:
    library = library_of(members[0], "a member of the list")
    with library.scope():
        return library.xp.stack([library.accept(x, "an array") for x in members])


def for_group(function: Callable[..., Any], group: list[int], a: Sequence[Any], b: Any = None) -> list[Any]:
    """Calls function(a) or function(a, b) once, and gives a result for each position."""
    try:
        if len(group) == 1:
            return [function(a[group[0]]) if b is None else function(a[group[0]], b[group[0]])]
        operands = [_stacked([a[position] for position in group])]
        vectors = b is not None and b[group[0]].ndim == 1
        if b is not None:
            if b[group[0]].ndim not in (1, 2):
                raise ValueError(
                    f"b[{group[0]}] has shape {tuple(b[group[0]].shape)}, but must be a vector or a matrix"
                )
            sides = _stacked([b[position] for position in group])
            operands.append(sides[..., None] if vectors else sides)
        result = function(*operands)
    except LinAlgError as error:
        error.index = (group[error.index[0] if error.index and len(group) > 1 else 0],)
        raise
    except (ValueError, TypeError) as error:
        error.args = (f"{error} (at position {group[0]} of the list)",)
        raise
    parts = list(result) if isinstance(result, tuple) else [result]
    if vectors:
        parts[0] = parts[0][..., 0]
    return list(zip(*parts, strict=True)) if isinstance(result, tuple) else list(parts[0])


def for_each(operation: str, function: Callable[..., Any], a: Sequence[Any], b: Any = None) -> list[Any]:
    results: list[Any] = [None] * len(a)
    for group in groups_of(operation, a, b):
        for position, result in zip(group, for_group(function, group, a, b), strict=True):
            results[position] = result
    return results


def as_fields(kind: Callable[..., Result], count: int, results: list[Any]) -> Result:
    """Turns a list of tuples into one tuple of lists, as a stack gives a tuple of stacks."""
    return kind(*([result[field] for result in results] for field in range(count)))
