"""Times the reading of a Matrix Market file against scipy.io.mmread (SciPy 1.12 or later), with equal threads.

    python3 bench/peers/scipy_read.py build/lib/libgabbro.so --megabytes 100 1000 --threads 1 16

Each reading runs in a process of its own, from the page cache. Gabbro's result is sorted CSR with duplicates summed.
mmread's is unsorted COO, so it is also timed with tocsr().
"""

import argparse
import ctypes
import importlib
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

READERS = ("gabbro", "mmread", "mmread+tocsr")


class ReadOptions(ctypes.Structure):
    _fields_ = (("size", ctypes.c_size_t), ("threads", ctypes.c_int32), ("finite_only", ctypes.c_int32))


def write_sample(path: str, megabytes: int) -> None:
    numpy, io, sparse = map(importlib.import_module, ("numpy", "scipy.io", "scipy.sparse"))
    order = megabytes * 10**6 // (35 * 16)
    random = numpy.random.default_rng(1)
    rows = numpy.repeat(numpy.arange(order), 16)
    cols = (rows + random.integers(0, 5000, rows.size)) % order
    io.mmwrite(path, sparse.csc_array((random.standard_normal(rows.size), (rows, cols))), symmetry="general")


def read_once(reader: str, library: str, path: str, threads: int) -> None:
    if reader == "gabbro":
        read = ctypes.CDLL(library).gabbro_input_read
        options = ReadOptions(ctypes.sizeof(ReadOptions), threads, 0)
        start = time.perf_counter(), time.process_time()
        if read(path.encode(), ctypes.byref(options), ctypes.byref(ctypes.c_void_p())) != 0:
            sys.exit(f"Gabbro could not read {path}")
    else:
        market = importlib.import_module("scipy.io._fast_matrix_market")
        vars(market)["PARALLELISM"] = threads
        start = time.perf_counter(), time.process_time()
        matrix = market.mmread(path)
        if reader.endswith("tocsr"):
            matrix.tocsr()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(time.perf_counter() - start[0], time.process_time() - start[1], peak)


def in_child(call: str) -> list[float]:
    code = f"import scipy_read; scipy_read.{call}"
    output = subprocess.check_output([sys.executable, "-B", "-c", code], cwd=Path(__file__).parent)
    return [float(word) for word in output.split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("library", type=Path)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[1000])
    parser.add_argument("--threads", type=int, nargs="+", default=[1])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    library = str(arguments.library.resolve())
    print("MB\tthreads\treader\tseconds\tCPU seconds\tpeak MiB")
    for megabytes in arguments.megabytes:
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/sample.mtx"
            in_child(f"write_sample{(path, megabytes)}")
            size = Path(path).stat().st_size / 1e6
            for threads in arguments.threads:
                for reader in READERS:
                    runs = [in_child(f"read_once{(reader, library, path, threads)}") for _ in range(arguments.repeats)]
                    wall, cpu, peak = map(min, zip(*runs, strict=True))
                    print(f"{size:.0f}\t{threads}\t{reader}\t{wall:.3f}\t{cpu:.3f}\t{peak:.0f}", flush=True)


if __name__ == "__main__":
    main()
