"""A plain reader of sound Matrix Market files, and residuals in exact arithmetic. Neither uses Gabbro."""

import gzip
import math
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

Entry = tuple[int, int, complex]


@dataclass
class Market:
    rows: int
    cols: int
    entries: list[Entry]

    def column(self, j: int = 0) -> list[complex]:
        values = [0j] * self.rows
        for row, col, value in self.entries:
            if col == j:
                values[row] += value
        return values


def read(path: Path) -> Market:
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    banner, *lines = text.splitlines()
    _, _, layout, field, symmetry = banner.lower().split()
    sizes, *data = [line.split() for line in lines if line.strip() and not line.startswith(b"%")]
    a = Market(int(sizes[0]), int(sizes[1]), [])
    assert layout == b"coordinate" or symmetry == b"general"
    for k, words in enumerate(data):
        i, j = (k % a.rows, k // a.rows) if layout == b"array" else (int(words.pop(0)) - 1, int(words.pop(0)) - 1)
        value = 1 + 0j if field == b"pattern" else complex(*map(float, words))
        a.entries.append((i, j, value))
        if symmetry != b"general" and i != j:
            mirror = value.conjugate() if symmetry == b"hermitian" else value
            a.entries.append((j, i, -mirror if symmetry == b"skew-symmetric" else mirror))
    return a


def row_sums(a: Market) -> list[complex]:
    """A*1, each element rounded once."""
    rows: list[list[complex]] = [[] for _ in range(a.rows)]
    for i, _, value in a.entries:
        rows[i].append(value)
    return [complex(math.fsum(v.real for v in row), math.fsum(v.imag for v in row)) for row in rows]


def integers(values: list[complex]) -> tuple[list[tuple[int, int]], int]:
    """The real and imaginary parts as numerators over one power of two."""
    ratios = {value: (value.real.as_integer_ratio(), value.imag.as_integer_ratio()) for value in set(values)}
    scale = max((max(re[1], im[1]) for re, im in ratios.values()), default=1)
    scaled = {value: (re[0] * (scale // re[1]), im[0] * (scale // im[1])) for value, (re, im) in ratios.items()}
    return [scaled[value] for value in values], scale


def residual(a: Market, x: list[complex], b: list[complex]) -> float:
    """|b - A x| / |b|, exact until the last division. It raises if x is not finite."""
    a_parts, a_scale = integers([value for _, _, value in a.entries])
    x_parts, x_scale = integers(x)
    b_parts, b_scale = integers(b)
    real, imag = [0] * a.rows, [0] * a.rows
    for (i, j, _), (a_re, a_im) in zip(a.entries, a_parts, strict=True):
        x_re, x_im = x_parts[j]
        real[i] += a_re * x_re - a_im * x_im
        imag[i] += a_re * x_im + a_im * x_re
    scale = a_scale * x_scale
    r_squared = sum(
        (b_re * scale - re * b_scale) ** 2 + (b_im * scale - im * b_scale) ** 2
        for (b_re, b_im), re, im in zip(b_parts, real, imag, strict=True)
    )
    b_squared = sum(re * re + im * im for re, im in b_parts) * scale**2
    return math.sqrt(Fraction(r_squared, b_squared)) if r_squared else 0.0


def length(values: list[complex]) -> float:
    return math.sqrt(math.fsum(abs(value) ** 2 for value in values))


def product(a: Market, x: list[complex], adjoint: bool = False) -> list[complex]:
    """In plain double precision."""
    y = [0j] * (a.cols if adjoint else a.rows)
    for i, j, value in a.entries:
        if adjoint:
            y[j] += value.conjugate() * x[i]
        else:
            y[i] += value * x[j]
    return y


def normal_residual(a: Market, x: list[complex], b: list[complex]) -> float:
    """|A^H r| / (|A| |r|) with Frobenius's norm, for an r well above rounding and an A without duplicates."""
    r = [wanted - found for wanted, found in zip(b, product(a, x), strict=True)]
    return length(product(a, r, adjoint=True)) / (length([value for _, _, value in a.entries]) * length(r))
