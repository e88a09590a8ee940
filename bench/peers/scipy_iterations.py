"""Counts the iterations of Gabbro's Krylov methods beside SciPy's and PETSc's, and prints a Markdown table.

It needs NumPy and SciPy, and for PETSc's rows petsc4py with real scalars. It exits with 1 if Gabbro needs more than 1.2
times a peer's iterations, or fails where the peer does not. docs/methods.md describes the method.
"""
# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import bisect
import importlib.util
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import io, sparse
from scipy.sparse import linalg

TOLERANCE = 1e-8
CAP = 4000
RESTART = 30
MOST_RATIO = 1.2
FIRST_SEEDS = range(3)
SECOND_SEEDS = range(3, 23)

DEFINITE = ["bcsstk14", "1138_bus", "bodyy5_rebannered", "mhd1280b"]
INDEFINITE = ["Si2"]
GENERAL = ["jpwh_991", "add32", "cage9", "sherman5", "orsirr_1", "young1c"]
RECTANGULAR = ["well1850", "lp_e226", "lp_ship04l"]


@dataclass
class Problem:
    name: str
    kind: str
    a: Any


def grid(size: int, wind: float = 0, shift: float = 0) -> Any:
    """The 7-point Laplacian, with upwind convection along the cube's diagonal."""
    line = sparse.diags([-1.0 - wind, 2.0 + wind, -1.0], [-1, 0, 1], shape=(size, size))
    return (sparse.kronsum(sparse.kronsum(line, line), line) - shift * sparse.identity(size**3)).tocsr()


def problems(folder: Path) -> Iterator[Problem]:
    yield Problem("Poisson", "definite", grid(16))
    yield Problem("Helmholtz", "indefinite", grid(12, shift=1))
    yield Problem("convection 1", "general", grid(16, wind=1))
    yield Problem("convection 10", "general", grid(12, wind=10))
    kinds = {"definite": DEFINITE, "indefinite": INDEFINITE, "general": GENERAL, "rectangular": RECTANGULAR}
    for kind, names in kinds.items():
        for name in names:
            yield Problem(name, kind, sparse.csr_matrix(io.mmread(folder / f"{name}.mtx.gz")))


def solved(a: Any, b: Any, x: Any) -> bool:
    """Gabbro's test, on the true residual."""
    r = b - a @ x
    size = np.linalg.norm(r)
    if size <= TOLERANCE * np.linalg.norm(b):
        return True
    return a.shape[0] != a.shape[1] and bool(np.linalg.norm(a.conj().T @ r) <= TOLERANCE * linalg.norm(a) * size)


class Solved(Exception):
    """Ends a peer's iteration."""


def first_solved(a: Any, b: Any, run: Callable[[Callable[[Any], None]], object]) -> int | None:
    """The first iteration whose iterate passes, of those that `run` shows its callback."""
    count = 0

    def look(x: Any) -> None:
        nonlocal count
        count += 1
        if solved(a, b, x):
            raise Solved

    try:
        run(look)
    except Solved:
        return count
    return None


def by_least_squares(method: str, a: Any, b: Any) -> int | None:
    """These show no iterates, so the cap is bisected."""

    def passes(cap: int) -> bool:
        limit = {"iter_lim" if method == "lsqr" else "maxiter": cap}
        return solved(a, b, getattr(linalg, method)(a, b, atol=0, btol=0, conlim=0, **limit)[0])

    cap = 64
    while not passes(cap):
        if cap == CAP:
            return None
        cap = min(2 * cap, CAP)
    return bisect.bisect_left(range(cap), True, lo=1, key=passes)


def by_scipy(method: str, precond: str, a: Any, b: Any) -> int | None:
    if method in ("lsqr", "lsmr"):
        return by_least_squares(method, a, b)
    diagonal = a.diagonal() if precond == "jacobi" else np.ones(a.shape[0])
    m = sparse.diags(1 / (abs(diagonal) if method == "minres" else diagonal)).tocsr()
    # SciPy's GMRES and TFQMR would minimize M r, so they get the matrix A M.
    if method == "gmres":
        seen: list[float] = []
        cycles = CAP // RESTART
        options = {"rtol": TOLERANCE, "restart": RESTART, "maxiter": cycles, "callback_type": "pr_norm"}
        y, _ = linalg.gmres(a @ m, b, callback=seen.append, **options)
        return len(seen) if solved(a, b, m @ y) else None
    if method == "tfqmr":
        a = a @ m
    sides = {"qmr": {"M1": linalg.aslinearoperator(sparse.identity(a.shape[0])), "M2": linalg.aslinearoperator(m)}}
    given = {} if method == "tfqmr" else sides.get(method, {"M": m})
    run = getattr(linalg, method)
    return first_solved(a, b, lambda look: run(a, b, rtol=1e-30, maxiter=CAP, callback=look, **given))


def by_petsc(method: str, precond: str, a: Any, b: Any) -> int | None:
    from petsc4py import PETSc

    matrix = PETSc.Mat().createAIJ(a.shape, csr=(a.indptr, a.indices, a.data))
    ksp = PETSc.KSP().create()
    ksp.setOperators(matrix)
    ksp.setType({"bicgstab": "bcgs", "refinement": "richardson"}.get(method, method))
    ksp.getPC().setType({"ilu0": "ilu", "ic0": "icc"}.get(precond, precond))
    ksp.setNormType(PETSc.KSP.NormType.UNPRECONDITIONED)
    ksp.setTolerances(rtol=TOLERANCE, atol=0, divtol=1e30, max_it=CAP)
    ksp.setGMRESRestart(RESTART)
    x = np.zeros_like(b)
    ksp.solve(PETSc.Vec().createWithArray(b), PETSc.Vec().createWithArray(x))
    return int(ksp.getIterationNumber()) if solved(a, b, x) else None


@dataclass
class Row:
    method: str
    preconds: list[str]
    kinds: list[str]
    peer: str = "SciPy"

    def takes(self, problem: Problem) -> bool:
        real_only = self.peer == "PETSc" or self.method == "minres"
        return problem.kind in self.kinds and not (real_only and np.iscomplexobj(problem.a))


PLAIN = ["none", "jacobi"]
ROWS = [
    Row("cg", PLAIN, ["definite"]),
    Row("minres", PLAIN, ["definite", "indefinite"]),
    *(Row(method, PLAIN, ["general", "indefinite"]) for method in ("gmres", "bicgstab", "bicg", "qmr", "cgs", "tfqmr")),
    *(Row(method, ["none"], ["rectangular"]) for method in ("lsqr", "lsmr")),
    Row("cg", ["ic0"], ["definite"], "PETSc"),
    *(Row(method, ["ilu0"], ["general"], "PETSc") for method in ("gmres", "fgmres", "bicgstab", "cgs", "refinement")),
]


def by_gabbro(program: Path, row: Row, precond: str, matrix: Path, rhs: Path) -> int | None:
    options = f"--method {row.method} --precond {precond} --tol {TOLERANCE} --restart {RESTART} --json"
    command = [str(program), "solve", str(matrix), "--rhs", str(rhs), "--max-iters", str(2 * CAP), *options.split()]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode > 1:
        sys.exit(f"{' '.join(command)} failed: {result.stdout}{result.stderr}")
    return int(json.loads(result.stdout)["iterations"]) if result.returncode == 0 else None


def right_hand_side(a: Any, seed: int) -> Any:
    """Of norm 1, and in the range of a square matrix."""
    rng = np.random.default_rng(seed)
    b = a @ rng.standard_normal(a.shape[1]) if a.shape[0] == a.shape[1] else rng.standard_normal(a.shape[0])
    return b / np.linalg.norm(b)


@dataclass
class Count:
    """Sums over the right-hand sides until the peer fails. Gabbro's is infinite if it fails on one of those."""

    case: str
    ours: float = 0
    theirs: int = 0


def count(program: Path, row: Row, precond: str, problem: Problem, seeds: range, folder: Path) -> Count:
    matrix = folder / f"{problem.name}.mtx"
    if not matrix.exists():
        io.mmwrite(matrix, problem.a, precision=17)
    result = Count(f"{problem.name}, {precond}")
    for seed in seeds:
        b = right_hand_side(problem.a, seed)
        theirs = (by_scipy if row.peer == "SciPy" else by_petsc)(row.method, precond, problem.a, b)
        if theirs is None:
            break
        io.mmwrite(folder / "b.mtx", b[:, None], precision=17)
        ours = by_gabbro(program, row, precond, matrix, folder / "b.mtx")
        result.ours += math.inf if ours is None else ours
        result.theirs += theirs
    print(f"{row.method}: {result.case}: {result.ours:.0f} against {result.theirs}", file=sys.stderr)
    return result


def settled_count(program: Path, row: Row, precond: str, problem: Problem, folder: Path) -> Count:
    """Rounding alone moves an erratic method's count by a fifth, so a case that exceeds gets a larger, fresh sample."""
    first = count(program, row, precond, problem, FIRST_SEEDS, folder)
    if first.ours <= MOST_RATIO * first.theirs or math.isinf(first.ours):
        return first
    second = count(program, row, precond, problem, SECOND_SEEDS, folder)
    return second if second.theirs > 0 else first


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gabbro", type=Path, help="the command-line program")
    parser.add_argument("matrices", type=Path, help="a folder of SuiteSparse matrices, as NAME.mtx.gz")
    parser.add_argument("--methods", nargs="+", choices=sorted({row.method for row in ROWS}), help="by default all")
    arguments = parser.parse_args()
    np.seterr(all="ignore")  # A peer may diverge.
    every_problem = list(problems(arguments.matrices))
    print("| Method | Preconditioners | Peer | Cases | Mean ratio | Worst ratio | Worst case |\n" + "|---" * 7 + "|")
    exceeded = False
    with tempfile.TemporaryDirectory() as folder:
        for row in ROWS:
            if arguments.methods and row.method not in arguments.methods:
                continue
            if row.peer == "PETSc" and importlib.util.find_spec("petsc4py") is None:
                print(f"{row.method} beside PETSc is skipped: there is no petsc4py", file=sys.stderr)
                continue
            counts = [
                settled_count(arguments.gabbro, row, precond, problem, Path(folder))
                for problem in every_problem
                if row.takes(problem)
                for precond in row.preconds
            ]
            ratios = {each.case: each.ours / each.theirs for each in counts if each.theirs > 0}
            worst = max(ratios, key=ratios.__getitem__)
            mean = math.prod(ratios.values()) ** (1 / len(ratios))
            cells = [f"`{row.method}`", ", ".join(row.preconds), row.peer, f"{len(ratios)} of {len(counts)}"]
            print(f"| {' | '.join(cells)} | {mean:.2f} | {ratios[worst]:.2f} | {worst} |", flush=True)
            exceeded = exceeded or ratios[worst] > MOST_RATIO
    return int(exceeded)


if __name__ == "__main__":
    sys.exit(main())
