"""One MPI rank of petsc.py: times PETSc's CG with each multigrid on poisson7:SIDE. Usage: petsc_ranks.py SIDE RUNS"""

import importlib
import json
import statistics
import sys
import time
from typing import Any

# Neither has stubs wherever the types are checked.
numpy: Any = importlib.import_module("numpy")
PETSc: Any = importlib.import_module("petsc4py.PETSc")

TOLERANCE = 1e-8

# PETSc's defaults for hypre suit two dimensions, and are much slower in three than these.
PEERS = {
    "PETSc GAMG": {"pc_type": "gamg"},
    "PETSc hypre": {
        "pc_type": "hypre",
        "pc_hypre_boomeramg_coarsen_type": "HMIS",
        "pc_hypre_boomeramg_interp_type": "ext+i",
        "pc_hypre_boomeramg_P_max": "4",
        "pc_hypre_boomeramg_agg_nl": "1",
        "pc_hypre_boomeramg_no_CF": "1",
    },
}


def poisson(side: int) -> Any:
    """Each rank has a run of rows."""
    order, world = side**3, PETSc.COMM_WORLD
    rows = numpy.arange(order * world.rank // world.size, order * (world.rank + 1) // world.size)
    x, y, z = rows % side, rows // side % side, rows // side**2
    inside = numpy.stack([z > 0, y > 0, x > 0, rows >= 0, x < side - 1, y < side - 1, z < side - 1], axis=1)
    columns = rows[:, None] + numpy.array([-(side**2), -side, -1, 0, 1, side, side**2])
    values = numpy.where(columns == rows[:, None], 6.0, -1.0)
    offsets = numpy.concatenate([[0], inside.sum(axis=1).cumsum()])
    csr = (offsets.astype(PETSc.IntType), columns[inside].astype(PETSc.IntType), values[inside])
    a = PETSc.Mat().createAIJ([(len(rows), order)] * 2, csr=csr)
    a.setOption(PETSc.Mat.Option.SPD, True)
    return a


def timed_solve(a: Any, b: Any, x: Any, prefix: str) -> tuple[float, int]:
    """The seconds of set-up and solve, and the iterations."""
    PETSc.COMM_WORLD.barrier()
    start = time.perf_counter()
    ksp = PETSc.KSP().create()
    ksp.setOptionsPrefix(prefix)
    ksp.setOperators(a)
    ksp.setType("cg")
    ksp.setNormType(PETSc.KSP.NormType.UNPRECONDITIONED)
    ksp.setTolerances(rtol=TOLERANCE, max_it=1000)
    ksp.setFromOptions()
    ksp.solve(b, x)
    PETSc.COMM_WORLD.barrier()
    result = time.perf_counter() - start, ksp.getIterationNumber()
    ksp.destroy()
    return result


def main() -> None:
    side, runs = map(int, sys.argv[1:])
    a = poisson(side)
    x, b = a.createVecs()
    b.setArray(numpy.random.default_rng(PETSc.COMM_WORLD.rank).uniform(-1, 1, b.getLocalSize()))
    for name, settings in PEERS.items():
        prefix = settings["pc_type"] + "_"
        options = PETSc.Options(prefix)
        for key, value in settings.items():
            if not options.hasName(key):
                options[key] = value
        _warm_up, *samples = (timed_solve(a, b, x, prefix) for _ in range(runs + 1))
        error = (b - a * x).norm() / b.norm()
        milliseconds = 1e3 * statistics.median(seconds for seconds, _ in samples)
        PETSc.Sys.Print(json.dumps({"name": name, "time": milliseconds, "error": error, "iterations": samples[-1][1]}))


if __name__ == "__main__":
    main()
