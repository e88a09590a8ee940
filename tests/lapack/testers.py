#!/usr/bin/env python3
"""Runs LAPACK's own test programs with every call forced through libgabbro_lapack.

They exit with 0 whatever they find, so their output is read. A suite passes if it reports its successes and no failure,
and the counts show that Gabbro computed each of its routines and left no call to the next library.
"""

import argparse
import os
import re
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from report import Report, read_report

# The routines of each suite, with the complex name behind a slash where it differs.
ROUTINES = {
    "BLAS3": "gemm symm /hemm trmm trsm syrk /herk syr2k /her2k",
    "GE": "getrf getrs getri gesv",
    "PO": "potrf potrs potri posv",
    "QR": "geqrf orgqr/ungqr ormqr/unmqr",
    "LQ": "gelqf orglq/unglq ormlq/unmlq",
    "LS": "gels gelss gelsd",
    "GB": "gbtrf gbtrs gbsv",
    "TR": "trtri trtrs",
    "QP": "geqp3",
    "SY": "sytrf sytrs sysv",
    "HE": "/hetrf /hetrs /hesv",
    "SEP": "syev/heev syevd/heevd syevr/heevr syevx/heevx",
    "SG": "sygv/hegv sygvd/hegvd",
    "SVD": "gesvd gesdd",
    "EV": "geev",
}
EIGEN_INPUTS = {"SEP": "sep.in", "SG": "{}sg.in", "SVD": "svd.in", "EV": "{}ed.in"}
WITHOUT_ERROR_EXITS = {"QP", "SG"}  # LAPACK has no tests of theirs.
COMPLAINT = re.compile(r"fail|\*\*\*|error (code|messages)|info *=|not tested|suspect|abandoned|ratio *=", re.I)


@dataclass
class Suite:
    precision: str
    name: str

    def routines(self) -> list[str]:
        side = -1 if self.precision in "cz" else 0
        names = (word.split("/")[side] for word in ROUTINES[self.name].split())
        return [self.precision + name for name in names if name]


def with_sizes(lines: list[str], largest: int | None) -> list[str]:
    """Drops the rows and columns above the largest from xlintst's input, where each list follows its length."""
    for place in (2, 4) if largest is not None else ():
        sizes = [size for size in lines[place].split() if size.isdigit() and int(size) <= (largest or 0)]
        lines[place - 1 : place + 1] = [str(len(sizes)), " ".join(sizes)]
    return lines


def program_and_input(suite: Suite, folder: Path, largest: int | None) -> tuple[Path, list[str]]:
    """The stock input, less the other suites."""
    letter = suite.precision
    if suite.name == "BLAS3":
        return folder / f"blas/xblat3{letter}", (folder / f"blas/{letter}blat3.in").read_text().splitlines()
    if suite.name in EIGEN_INPUTS:
        lines = (folder / "lapack" / EIGEN_INPUTS[suite.name].format(letter)).read_text().splitlines()
        if suite.name == "EV":  # Its file has a section for each driver, which starts and ends with its name.
            first, last = (k for k, line in enumerate(lines) if line.startswith(letter.upper() + "EV"))
            lines = lines[first : last + 1]
        return folder / f"lapack/xeigtst{letter}", [line for line in lines if line.strip()]
    lines = (folder / f"lapack/{letter}test.in").read_text().splitlines()
    first_path = next(k for k, line in enumerate(lines) if line.startswith(letter.upper() + "GE"))
    path = [line for line in lines[first_path:] if line.startswith(letter.upper() + suite.name)]
    return folder / f"lapack/xlintst{letter}", with_sizes(lines[:first_path], largest) + path


def objections(suite: Suite, output: str, report: Report, device: str) -> list[str]:
    found = [line.strip() for line in output.splitlines() if COMPLAINT.search(line)]
    least = len(suite.routines()) if suite.name == "BLAS3" else 1
    successes = [r"passed the (threshold|computational tests)"]
    if suite.name not in WITHOUT_ERROR_EXITS:
        successes.append(r"passed the tests of (the )?error.exits")
    for success in successes:
        if len(re.findall(success, output, re.I)) < least:
            found.append(f"too few lines say '{success}'")
    if "end of tests" not in output.lower():
        found.append("it did not reach its end")
    found += [f"Gabbro computed no {name}" for name in suite.routines() if report.routines[name]["computed"] == 0]
    for name, counts in report.routines.items():
        found += [f"{counts[fate]} of {name} {fate}" for fate in ("forwarded", "declined", "failed") if counts[fate]]
    if report.failure:
        found.append(report.failure)
    if sum(calls for name, calls in report.devices.items() if name.startswith(device)) != report.total("computed"):
        found.append(f"not all calls ran on {device}: {dict(report.devices)}")
    return found


def run(suite: Suite, options: argparse.Namespace) -> bool:
    program, lines = program_and_input(suite, options.testers, options.largest)
    start = time.monotonic()
    with TemporaryDirectory() as scratch:
        counts = Path(scratch, "counts")
        counts.touch()
        # The reference libraries make and check the problems, so that no other library's fault is taken for ours.
        folders = [options.testers / "lapack", options.testers / "blas", os.environ.get("LD_LIBRARY_PATH")]
        environment = os.environ | {
            "LD_PRELOAD": str(options.library.resolve()),
            "LD_LIBRARY_PATH": ":".join(str(folder) for folder in folders if folder),
            "GABBRO_LAPACK_FORCE": options.device,
            "GABBRO_LAPACK_REPORT": str(counts),
        }
        # The complex eigenvalue testers keep their arrays on the stack.
        command = ["sh", "-c", 'ulimit -s "$(ulimit -H -s)"; exec "$0"', str(program)]
        text = "\n".join(lines) + "\n"
        done = subprocess.run(command, input=text, cwd=scratch, env=environment, capture_output=True, text=True)
        output = done.stdout + "".join(file.read_text() for file in Path(scratch).glob("*.out"))
        report = read_report(counts.read_text())
        if options.logs:
            options.logs.mkdir(parents=True, exist_ok=True)
            (options.logs / f"{suite.precision}{suite.name}.txt").write_text(output + done.stderr + counts.read_text())

    found = objections(suite, output, report, options.device)
    if done.returncode != 0:
        found.insert(0, f"it ended with status {done.returncode}: {done.stderr.strip()[-300:]}")
    tests = sum(map(int, re.findall(r"\( *(\d+) (?:tests run|calls)\)", output, re.I)))
    own = sum(report.routines[name]["computed"] for name in suite.routines())
    seconds = time.monotonic() - start
    summary = (
        f"{suite.precision.upper()}{suite.name:6} {'FAILED' if found else 'passed'} {tests:7} tests; Gabbro computed "
        f"{own:6} calls of its routines and {report.total('computed') - own:6} others, in {seconds:.1f} s"
    )
    print("\n    ".join([summary, *found[:6]]), flush=True)
    return not found


def main() -> int:
    installed = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="libgabbro_lapack.so")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--precisions", default="sdcz")
    parser.add_argument("--suites", nargs="+", choices=ROUTINES, default=list(ROUTINES))
    parser.add_argument("--largest", type=int, help="leaves xlintst's sizes above this out")
    parser.add_argument("--testers", type=Path, default=installed, help="holds Debian's folders blas and lapack")
    parser.add_argument("--logs", type=Path, help="a folder for each suite's output and counts")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    options = parser.parse_args()
    options.testers = options.testers.resolve()
    for needed in (options.library, options.testers / "lapack/xlintstd", options.testers / "blas/xblat3d"):
        if not needed.exists():
            sys.exit(f"{needed} is missing. Build the library, and install liblapack-test and libblas-test.")

    suites = [Suite(letter, name) for name in options.suites for letter in options.precisions]
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(partial(run, options=options), [suite for suite in suites if suite.routines()]))
    print(f"{sum(passed)} of {len(passed)} suites passed on {options.device}")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
