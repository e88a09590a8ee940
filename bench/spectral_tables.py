"""The tables of eigenvalues and singular values in docs/performance.md."""

import re
from pathlib import Path

import dense_tables
from tables import Column, Result, shown

NAME = re.compile(r"d(syev|syev-batched|gesvd|gesvd-deficient|geev)/\d+(x\d+)?")

COLUMNS: list[Column] = [
    *dense_tables.COMPARISON,
    ("Residual", shown("error", "{:.1e}".format)),
    ("Orthogonality", shown("orthogonality", "{:.1e}".format)),
]


def is_spectral(result: Result) -> bool:
    return NAME.fullmatch(result["case"]) is not None


def section(folder: Path) -> list[str]:
    blocks = dense_tables.tables_of(folder, is_spectral, COLUMNS)
    return ["### Eigenvalues and singular values", *blocks] if blocks else []
