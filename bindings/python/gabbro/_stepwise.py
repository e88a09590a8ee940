"""CG and BiCGSTAB over the caller's arrays, for a callback that wants every iterate.

The library keeps its iterates on the device, in a form of its own. These loops only lead up to it: it checks where
they end, and goes on from there.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

from ._libraries import Array

Product = Callable[[Array], Array]


def _dot(x: Array, y: Array) -> Any:
    value = complex((x.conj() * y).sum())
    return value if value.imag else value.real


def norm(x: Array) -> float:
    return math.sqrt(abs(_dot(x, x)))


def _usable(divisor: Any) -> bool:
    return bool(0 < abs(divisor) < math.inf)


def cg(a: Product, m: Product, x: Array, r: Array) -> Iterator[tuple[Array, Array]]:
    """Yields each iterate with its residual, until a breakdown."""
    p = z = m(r)
    rho = _dot(r, z).real
    while _usable(rho) and _usable(curvature := _dot(p, q := a(p)).real):
        x, r = x + rho / curvature * p, r - rho / curvature * q
        yield x, r
        z = m(r)
        rho, previous = _dot(r, z).real, rho
        p = z + rho / previous * p


def bicgstab(a: Product, m: Product, x: Array, r: Array) -> Iterator[tuple[Array, Array]]:
    """Yields each iterate with its residual, until a breakdown."""
    shadow = p = r
    rho = _dot(shadow, r)
    while _usable(rho) and _usable(sigma := _dot(shadow, v := a(y := m(p)))):
        alpha = rho / sigma
        s = r - alpha * v
        t = a(z := m(s))
        omega = _dot(t, s) / length if _usable(length := _dot(t, t).real) else 0.0
        x, r = x + alpha * y + omega * z, s - omega * t
        yield x, r
        if not _usable(omega):
            return
        rho, previous = _dot(shadow, r), rho
        p = r + rho / previous * (alpha / omega) * (p - omega * v)
