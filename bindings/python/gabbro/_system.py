"""A solver of the library, with its options and the verdict on its report."""

import functools
import json
import math
import numbers
import operator
import os
import sys
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._call import Call
from ._errors import LinAlgWarning, Report, for_outcome
from ._libraries import NUMPY, Array
from ._matrices import Matrix
from ._views import NOTHING, Shape, View

Monitor = Callable[[int, float], object]


class Limits(NamedTuple):
    """As the C API has them: a zero means the default."""

    rtol: float = 0.0
    atol: float = 0.0
    maxiter: int = 0

    @property
    def strict(self) -> bool:
        """Whether the caller has named a tolerance."""
        return self.rtol > 0 or self.atol > 0


def whole_number(operation: str, name: str, value: Any) -> int:
    if not isinstance(value, numbers.Real) or value != value // 1:
        raise TypeError(f"{operation}: {name} is {value!r}, but must be a whole number")
    if value < 1:
        raise ValueError(f"{operation}: {name} is {value}, but must be at least 1")
    return min(operator.index(math.floor(value)), 1 << 60)


def read_limits(operation: str, rtol: float | None, atol: float | None, maxiter: int | None) -> Limits:
    for name, value in (("rtol", rtol), ("atol", atol)):
        if value is not None and not isinstance(value, numbers.Real) and not hasattr(value, "__float__"):
            raise TypeError(f"{operation}: {name} is {value!r}, but must be a number")
        if value is not None and not 0 <= float(value) < math.inf:
            raise ValueError(f"{operation}: {name} is {value}, but must be finite and not negative")
    # A zero that the caller gives is no request for the default.
    relative = 0.0 if rtol is None else max(float(rtol), sys.float_info.min)
    return Limits(relative, float(atol or 0), 0 if maxiter is None else whole_number(operation, "maxiter", maxiter))


def options_text(operation: str, method: str, precond: str, options: Mapping[str, Any] | None) -> str:
    """As an option file has them. What the arguments name wins over `options`."""
    named = {key: value for key, value in (("method", method), ("precond", precond)) if value != "auto"}

    def plain(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        raise TypeError(f"{operation}: an option is {value!r}, but must be a name, a number or a bool")

    return json.dumps({**(options or {}), **named}, default=plain)


def _warn_caller(message: str) -> None:
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, LinAlgWarning, stacklevel=level)


class System:
    """Keeps alive all that the library's solver refers to."""

    def __init__(
        self,
        call: Call,
        a: Matrix | View,
        options: str = "{}",
        *,
        m: tuple[Matrix, _native.Preconditioner] | None = None,
        null_space: View | None = None,
        near_null_space: View = NOTHING,
    ) -> None:
        self._kept = a, m
        self.shape: Shape = a.shape
        operand = a if isinstance(a, View) else a.operator or a.dense
        assert operand is not None
        if null_space is not None:
            if isinstance(operand, View):
                raise TypeError(f"{call.operation}: a dense matrix takes no null space. Use lstsq")
            operand = operand.with_null_space(null_space)
        self._dense = operand if isinstance(operand, View) else None
        self._queue = call.queue
        self._should_be_regular = self.shape[0] == self.shape[1] and null_space is None
        # An iteration looks for Ctrl-C by itself, and a function must run on the caller's thread.
        has_function = any(isinstance(x, Matrix) and x.function is not None for x in (a, m and m[0]))
        self._work = math.prod(self.shape) * min(self.shape) / 3 if self._dense and not has_function else 0
        set_up = 100 * a.entry_count if isinstance(a, Matrix) and not has_function else 0
        self.native = call.run(
            self._work + set_up, lambda: _native.make_solver(call.native, operand, options, m and m[1], near_null_space)
        )

    def solve(
        self,
        call: Call,
        b: View,
        x: View,
        limits: Limits,
        *,
        guess: View = NOTHING,
        op: int = 0,
        last_iterate: bool = False,
        monitor: Monitor | None = None,
    ) -> Report:
        fields = call.run(
            0 if monitor else self._work, lambda: self.native.solve(b, x, guess, op, *limits, last_iterate, monitor)
        )
        return Report(*fields[:-1], np.frombuffer(fields[-1]))

    @functools.cached_property
    def _singular_at_any_scale(self) -> bool:
        """Whether a dense matrix is still singular once the largest element of each row and column is 1."""
        if self._dense is None:
            return False
        with Call("solve", NUMPY, self._dense.type, self._queue) as call:
            a = call.to_host(self._dense)
            for axis in (1, 0):
                largest = np.abs(a).max(axis, keepdims=True)
                a /= np.where(largest > 0, largest, 1)
            scaled = call.from_host(a, call.type)
            return (
                System(call, scaled, '{"method": "lu"}')
                .solve(call, scaled.at(0), call.own(a.shape[:1]), Limits())
                .singular
            )

    def judge(self, operation: str, report: Report, limits: Limits, x: Array = None, index: Shape = ()) -> None:
        """Raises unless x is a solution. With no tolerance named, a backward stable one of a regular system will do."""
        outcome, message = report.outcome, report.message
        singular = report.singular and self._should_be_regular
        if outcome == "precision_limit" and singular:
            outcome, message = "singular", f"The matrix is singular to working precision. {message}"
        elif outcome == "converged" and singular and self._singular_at_any_scale:
            outcome, message = (
                "singular",
                "The matrix is singular to working precision, so x is one of many. Use lstsq.",
            )
        if outcome != "converged" and (outcome != "precision_limit" or limits.strict):
            error = for_outcome(operation, outcome, message, index)
            error.report, error.best_iterate = report, x
            try:
                raise error
            finally:
                del error  # Or its traceback would keep this frame, and with it device memory, until a collection.
        if singular:
            _warn_caller(
                f"{operation}: {'a' if index else 'the'} matrix is badly scaled, or singular to working precision. "
                f"x has a relative residual of {report.residual:.1e}, but may be one solution of many."
            )
