"""Times the Python package against torch.linalg and cupyx.scipy.sparse.linalg, on a CUDA card.

    python3 bench/peers/python_peers.py

A time is the median wall time of whole calls, from arrays on the card to a result there, with a wait on either side.
Gabbro's includes its check of every residual, and for CG the copy of the matrix and the set-up. The exit status is 1
if a result is wrong or a speed-up is below its target.
"""

import argparse
import importlib
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gabbro

STACKS = {48: 10000, 64: 10000, 96: 10000, 128: 10000, 192: 1000, 256: 1000}
SOLVE_TARGET, CG_TARGET, CG_TOLERANCE = 1.5, 3.0, 1e-8


def milliseconds(call: Callable[[], object], wait: Callable[[], object], samples: int) -> float:
    times = []
    for _ in range(samples + 2):
        wait()
        start = time.perf_counter()
        call()
        wait()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[2:])


def backward_error(a: Any, x: Any, b: Any) -> float:
    """The worst of a stack."""
    norms = [each.flatten(1).norm(dim=1) for each in (b - a @ x, a, x, b)]
    return float((norms[0] / (norms[1] * norms[2] + norms[3])).max())


def compare_solves(samples: int) -> bool:
    torch = importlib.import_module("torch")
    torch.manual_seed(1)
    timed = partial(milliseconds, wait=torch.cuda.synchronize, samples=samples)
    print(f"solve, float64, by rows, one right-hand side; {torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print("| Stack | Gabbro | With check=False | torch.linalg.solve | Speed-up |\n|---|---|---|---|---|")
    passed = True
    for order, count in STACKS.items():
        a, b = (2 * torch.rand(count, order, cols, dtype=torch.float64, device="cuda") - 1 for cols in (order, 1))
        if not backward_error(a, gabbro.solve(a, b), b) < order * 2.0**-52:
            sys.exit(f"solve is wrong at order {order}")
        ours, unchecked, theirs = (
            timed(partial(solve, a, b))
            for solve in (gabbro.solve, partial(gabbro.solve, check=False), torch.linalg.solve)
        )
        print(f"| {count} x {order} | {ours:.2f} ms | {unchecked:.2f} ms | {theirs:.2f} ms | {theirs / ours:.2f} |")
        passed &= theirs >= SOLVE_TARGET * ours
    return passed


def compare_cg(problem: str, samples: int) -> bool:
    cupy, sparse, linalg = map(importlib.import_module, ("cupy", "cupyx.scipy.sparse", "cupyx.scipy.sparse.linalg"))
    on_host = gabbro.read(problem)
    a = sparse.csr_matrix(tuple(map(cupy.array, (on_host.data, on_host.indices, on_host.indptr))), shape=on_host.shape)
    b = cupy.array(importlib.import_module("numpy").random.default_rng(1).uniform(-1, 1, a.shape[0]))
    print(f"\ncg, {problem}, no preconditioner, rtol {CG_TOLERANCE}; CuPy {cupy.__version__}")
    times = []
    for name, cg in ("Gabbro", gabbro.cg), ("CuPy", linalg.cg):
        x, info = cg(a, b, rtol=CG_TOLERANCE)
        residual = float(cupy.linalg.norm(b - a @ x) / cupy.linalg.norm(b))
        if info != 0 or not residual <= 1.01 * CG_TOLERANCE:
            sys.exit(f"{name}'s cg gave the info {info} and a residual of {residual}")
        times.append(milliseconds(partial(cg, a, b, rtol=CG_TOLERANCE), cupy.cuda.runtime.deviceSynchronize, samples))
        print(f"{name}: {times[-1]:.2f} ms, residual {residual:.2e}")
    print(f"Speed-up: {times[1] / times[0]:.2f}")
    return times[1] >= CG_TARGET * times[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--samples", type=int, default=11)
    parser.add_argument("--problem", default="diffusion7:64", help="for cg: a file or a generated problem")
    arguments = parser.parse_args()
    if not compare_solves(arguments.samples) & compare_cg(arguments.problem, arguments.samples):
        sys.exit(f"A speed-up is below its target: {SOLVE_TARGET} for solve, {CG_TARGET} for cg.")


if __name__ == "__main__":
    main()
