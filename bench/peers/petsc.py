#!/usr/bin/env python3
"""Time set-up plus solve on poisson7:SIDE: Gabbro's threads beside as many MPI ranks of PETSc with GAMG and hypre.

The exit code is 0 if Gabbro is no slower than either, 3 if it is, and 1 if a run failed. Run it with a Python that has
petsc4py. PETSC_OPTIONS overrides the peers' options, which have the prefixes gamg_ and hypre_.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Result = dict[str, Any]

# As in gabbro-bench, a peer stops on its recurrence's residual, and so gets some leeway.
LARGEST_PEER_RESIDUAL = 1e-7
SLOWER = 3


def output_of(*command: object, **environment: str) -> str:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, capture_output=True, text=True, env={**os.environ, **environment}, check=False)
    except OSError as error:
        sys.exit(f"cannot run {words[0]}: {error.strerror}")
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def run_gabbro(program: Path, side: int, cores: int) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "result.jsonl"
        output_of(program, f"amg-total/poisson7:{side}", "--device", "cpu", "--threads", cores, "--out", out)
        result: Result = json.loads(out.read_text(encoding="utf-8"))
    return result


def run_petsc(side: int, cores: int, runs: int) -> list[Result]:
    ranks = [sys.executable, "-B", Path(__file__).with_name("petsc_ranks.py"), side, runs]
    lines = output_of("mpiexec", "-n", cores, *ranks, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1").splitlines()
    peers: list[Result] = [json.loads(line) for line in lines if line.startswith("{")]
    for peer in peers:
        if not peer["error"] <= LARGEST_PEER_RESIDUAL:
            sys.exit(f"{peer['name']} reached only a residual of {peer['error']:.2g}")
    return peers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the path of gabbro-bench")
    parser.add_argument("--side", type=int, default=100, help="of the grid; by default 100")
    parser.add_argument("--cores", type=int, default=2, help="Gabbro's threads, and PETSc's ranks; by default 2")
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each peer, after a warm-up; by default 3")
    parser.add_argument("--out", type=Path, help="replace this file with the case's line of JSON, for report.py")
    arguments = parser.parse_args()
    if min(arguments.side, arguments.cores, arguments.runs) < 1:
        parser.error("--side, --cores and --runs must be at least 1")

    ours = run_gabbro(arguments.program.absolute(), arguments.side, arguments.cores)
    peers = run_petsc(arguments.side, arguments.cores, arguments.runs)
    best = min(peers, key=lambda peer: peer["time"])
    print(f"poisson7:{arguments.side}, set-up and solve to 1e-8, cores: {arguments.cores}")
    for run in ({**ours, "name": "Gabbro"}, *peers):
        print(f"{run['name']:12} {run['time']:9.1f} ms {run['iterations']:4} iterations, residual {run['error']:.1e}")
    if arguments.out:
        record = {**ours, "peer": best["name"], "peer_time": best["time"], "peers": peers}
        arguments.out.write_text(json.dumps(record) + "\n", encoding="utf-8")
    return 0 if ours["time"] <= best["time"] else SLOWER


if __name__ == "__main__":
    sys.exit(main())
