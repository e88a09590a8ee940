"""Running the program that GABBRO_MPI_CLI names, through the launcher that GABBRO_MPIEXEC names."""

import os
import subprocess
import unittest
from collections.abc import Mapping, Sequence
from typing import Any

from support import Case, Json, strict_json

PROGRAM = os.environ.get("GABBRO_MPI_CLI", "")
LAUNCHER = os.environ.get("GABBRO_MPIEXEC", "mpiexec")
SLOW = os.environ.get("GABBRO_TEST_SLOW") == "1"

# Open MPI's, which other MPIs ignore: any user, more ranks than cores, no network, and no words of its own.
SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_orte_execute_quiet": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "HWLOC_COMPONENTS": "-opencl,-gl",
    "LSAN_OPTIONS": "detect_leaks=0",
    "GABBRO_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}

# What stands before the program on some ranks.
Wrappers = Mapping[int, Sequence[object]]


def start(ranks: int, *words: object, wrappers: Wrappers | None = None, **options: Any) -> subprocess.Popen[bytes]:
    command: list[object] = [LAUNCHER]
    for rank in range(ranks):
        command += [":"] * (rank > 0) + ["-n", 1, *(wrappers or {}).get(rank, []), PROGRAM, "solve", *words]
    settings = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.Popen(list(map(str, command)), env={**os.environ, **SETTINGS}, **settings)


def finish(job: subprocess.Popen[bytes]) -> tuple[int, bytes, bytes]:
    try:
        output, errors = job.communicate(timeout=120)
    except subprocess.TimeoutExpired:
        job.terminate()
        raise
    return job.returncode, output, errors


def some_of(*counts: int) -> Sequence[int]:
    """GABBRO_TEST_SLOW=1 tries every number of ranks from 1 to 4."""
    return range(1, 5) if SLOW else counts


@unittest.skipUnless(PROGRAM, "GABBRO_MPI_CLI is not set")
class AcrossRanks(Case):
    def solve(self, ranks: int, *words: object, code: int = 0, **options: Any) -> Json:
        actual, output, errors = finish(start(ranks, *words, "--json", **options))
        self.assertEqual(actual, code, (output, errors))
        self.assertNotIn(b"gabbro", errors)
        return strict_json(output)  # It refuses a second object.

    def fails(self, ranks: int, words: Sequence[object], code: int, status: str, *phrases: str, **options: Any) -> str:
        reply = self.solve(ranks, *words, code=code, **options)
        self.assertEqual(reply["status"], status, reply)
        for phrase in phrases:
            self.assertIn(phrase, reply["message"])
        return str(reply["message"])
