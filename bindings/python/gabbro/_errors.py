"""The package's exceptions, and the report of a solve."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Report:
    """How a solve ended. Of several columns it has the first failure and the worst of each measure.

    "precision_limit" counts only if no column failed in another way. A measure that the method does not find is NaN,
    or -1.
    """

    outcome: str
    """Such as "converged", "not_converged", "stagnated", "singular" or "precision_limit"."""
    message: str
    method: str
    precond: str
    iterations: int
    residual: float
    """The true |b - A x| / |b|."""
    backward_error: float
    condition: float
    rank: int
    singular: bool
    """Whether A was found to be singular to working precision."""
    removed: float
    """With a null space, the share of b that lay outside A's range."""
    setup_seconds: float
    solve_seconds: float
    history: NDArray[np.float64] = field(repr=False)
    """The relative residual before the first iteration, and after each."""


class DeviceError(RuntimeError):
    """The device is missing, cannot do what was asked, or has failed."""


class LinAlgError(np.linalg.LinAlgError):
    """A numerical failure."""

    index: tuple[int, ...] = ()
    """Where the matrix that failed lies in its stack or list."""
    report: Report | None = None
    """From `solve` and `Solver`."""
    best_iterate: Any = None
    """From a solve with one matrix: the finite x with the least residual."""

    def __str__(self) -> str:
        where = f" (matrix [{', '.join(map(str, self.index))}])" if self.index else ""
        operation, _, reason = super().__str__().partition(": ")
        return f"{operation}{where}: {reason}" if reason else operation + where


class SingularError(LinAlgError):
    """The matrix is singular, exactly or to working precision."""


class NotPositiveDefiniteError(LinAlgError):
    """The matrix is not positive definite, as the method needs."""


class NotFiniteError(LinAlgError):
    """An input holds a NaN or an infinity, or a result overflows."""


class NotConvergedError(LinAlgError):
    """The method did not reach its tolerance."""


class LinAlgWarning(RuntimeWarning):
    """x meets the tolerance, but the matrix is so badly scaled or nearly singular that very different ones may too."""


_FOR_OUTCOME: dict[str, tuple[type[LinAlgError], str]] = {
    "singular": (SingularError, "the matrix is singular"),
    "not_positive_definite": (NotPositiveDefiniteError, "the matrix is not positive definite"),
    "not_finite": (NotFiniteError, "an input holds a NaN or an infinity, or a result overflows"),
    "not_symmetric": (LinAlgError, "the matrix is not Hermitian"),
    "zero_diagonal": (LinAlgError, "the diagonal holds a zero"),
}

# In the order of the C API's statuses, from 1.
_FOR_STATUS = (ValueError, ValueError, DeviceError, DeviceError, MemoryError, DeviceError, OSError)


def for_outcome(operation: str, outcome: str, message: str = "", index: tuple[int, ...] = ()) -> LinAlgError:
    kind, usual = _FOR_OUTCOME.get(outcome, (NotConvergedError, "the iteration did not converge"))
    error = kind(f"{operation}: {message or usual}")
    error.index = index
    return error


def for_status(status: int, message: bytes) -> Exception:
    """The extension raises what this gives."""
    kind = _FOR_STATUS[status - 1] if status <= len(_FOR_STATUS) else RuntimeError
    # The options reach the library as a text that the caller never saw.
    return kind(re.sub(r"^parse_solver_options: the text:\d+:", "options:", message.decode(errors="replace")))
