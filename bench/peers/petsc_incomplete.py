#!/usr/bin/env python3
"""Prints a table of the iterations that Gabbro and PETSc take with the same incomplete factorization.

Both start from zero, precondition on the right, and stop at a residual of 1e-8 |b|, with b = A 1. It needs SciPy and a
petsc4py with real scalars. The exit code is 1 if Gabbro needs more than 1.2 times PETSc's iterations anywhere.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.io
from petsc4py import PETSc

TOLERANCE = 1e-8
MOST_ITERATIONS = 5000
RESTART = 30
ALLOWED_RATIO = 1.2


class Pairing(NamedTuple):
    method: str
    precond: str
    petsc_method: str
    petsc_precond: str


PAIRINGS = [
    Pairing("gmres", "ilu0", "gmres", "ilu"),
    Pairing("bicgstab", "ilu0", "bcgs", "ilu"),
    Pairing("gmres", "ilu", "gmres", "ilu"),
    Pairing("cg", "ic0", "cg", "icc"),
]


def gabbro_iterations(gabbro: Path, file: Path, pairing: Pairing) -> int | None:
    command = [gabbro, "solve", file, "--json", "--method", pairing.method, "--precond", pairing.precond]
    command += ["--tol", str(TOLERANCE), "--max-iters", str(MOST_ITERATIONS)]
    if pairing.method == "gmres":
        command += ["--restart", str(RESTART)]
    done = subprocess.run([str(word) for word in command], capture_output=True, check=False, text=True)
    report = json.loads(done.stdout)
    if done.returncode > 1:
        sys.exit(f"{file}: {report['message']}")
    return int(report["iterations"]) if done.returncode == 0 else None


def petsc_iterations(a: Any, pairing: Pairing) -> int | None:
    matrix = PETSc.Mat().createAIJ(a.shape, csr=(a.indptr, a.indices, a.data))
    x, b = matrix.createVecs()
    b.array[:] = a @ np.ones(a.shape[0])
    solver = PETSc.KSP().create()
    solver.setOperators(matrix)
    solver.setType(pairing.petsc_method)
    solver.setGMRESRestart(RESTART)
    solver.setNormType(PETSc.KSP.NormType.UNPRECONDITIONED)
    solver.setTolerances(rtol=TOLERANCE, atol=0, divtol=1e300, max_it=MOST_ITERATIONS)
    solver.getPC().setType(pairing.petsc_precond)
    solver.getPC().setFactorLevels(0 if pairing.precond.endswith("0") else 1)
    solver.solve(b, x)
    # PETSc stops on its recurrence, which may have drifted a little.
    solved = np.linalg.norm(b.array - a @ x.array) <= 2 * TOLERANCE * np.linalg.norm(b.array)
    return int(solver.getIterationNumber()) if solved else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gabbro", type=Path, help="the command line's program")
    parser.add_argument("files", type=Path, nargs="+", help="real, square matrices with a full diagonal")
    arguments = parser.parse_args()
    print("| Matrix |", " | ".join(f"`{pairing.method}`, `{pairing.precond}`" for pairing in PAIRINGS), "|")
    print("|---" * (len(PAIRINGS) + 1) + "|")
    behind = False
    for file in arguments.files:
        a = scipy.io.mmread(str(file)).tocsr().astype(float)
        cells = []
        for pairing in PAIRINGS:
            if pairing.method == "cg" and (a != a.T).nnz > 0:
                cells.append("")
                continue
            ours = gabbro_iterations(arguments.gabbro, file, pairing)
            theirs = petsc_iterations(a, pairing)
            behind |= theirs is not None and (ours is None or ours > ALLOWED_RATIO * theirs)
            cells.append(" / ".join("fails" if count is None else str(count) for count in (ours, theirs)))
        print(f"| {file.name.split('.')[0]} |", " | ".join(cells), "|", flush=True)
    return 1 if behind else 0


if __name__ == "__main__":
    sys.exit(main())
