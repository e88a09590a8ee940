"""Real matrices from GABBRO_TEST_DATA, on the device under test. Every residual is checked in exact arithmetic.

The CPU takes all but the graphs, and other devices the small ones. GABBRO_TEST_SLOW=1 gives any device all of them.
"""

import csv
import functools
import os
import random
import unittest
from pathlib import Path

import reference
from support import FAILURES, Case, Json, run_json

DATA = os.environ.get("GABBRO_TEST_DATA", "")
SLOW = os.environ.get("GABBRO_TEST_SLOW") == "1"
FOLDER = Path(DATA) / "matrices"
TOLERANCE = 1e-8
SMALL = 12_000  # Entries.
# On an emulated card an iteration takes milliseconds.
FOR_EMULATOR = {"Trefethen_2000", "jpwh_991", "west0479", "dwg961a_from_rb", "lp_e226"}

Row = dict[str, str]


@functools.cache
def read(name: str) -> tuple[reference.Market, list[complex]]:
    a = reference.read(FOLDER / f"{name}.mtx.gz")
    return a, reference.row_sums(a)


def is_solved_by_scipy(row: Row) -> bool:
    return row["kind"] in {"spd", "general", "symmetric-indefinite"} and float(row["splu_relres"]) <= TOLERANCE


@unittest.skipUnless(DATA, "GABBRO_TEST_DATA is not set")
class RealMatrices(Case):
    def setUp(self) -> None:
        super().setUp()
        probe = run_json("solve", "poisson7:1")[1]
        self.assertEqual(probe["status"], "converged", probe)
        self.emulated = "Emulated" in probe["device_name"]
        self.on_cpu = probe["device"] == "cpu"
        index = csv.DictReader((FOLDER / "INDEX.tsv").read_text("utf-8").splitlines(), delimiter="\t")
        self.rows = [row for row in index if SLOW or self.is_cheap(row)]

    def is_cheap(self, row: Row) -> bool:
        if self.emulated:
            return row["name"] in FOR_EMULATOR
        return row["kind"] != "pattern" if self.on_cpu else int(row["nnz_expanded"]) <= SMALL

    def truthful(self, row: Row, *words: object, b: list[complex] | None = None) -> Json:
        a, sums = read(row["name"])
        self.out.unlink(missing_ok=True)
        code, reply = run_json("solve", FOLDER / f"{row['name']}.mtx.gz", *words, "--out", self.out)
        self.assertIn(reply["status"], {"converged", *FAILURES}, reply)
        self.assertEqual((reply["rows"], reply["nnz"]), (int(row["rows"]), int(row["nnz_expanded"])))
        x = reference.read(self.out).column()
        true = reference.residual(a, x, b or sums)
        met = true <= reply["tolerance"]
        if a.rows != a.cols and not met:
            met = reference.normal_residual(a, x, b or sums) <= reply["tolerance"]
        self.assertEqual((code, reply["status"] == "converged"), (0 if met else 1, met), (true, reply))
        self.assertAlmostEqual(reply["residual"], true, delta=1e-3 * true + 1e-15)
        return reply

    def with_random_b(self, row: Row) -> Json:
        rng = random.Random(row["name"])
        b = [rng.uniform(-1, 1) for _ in range(int(row["rows"]))]
        return self.truthful(row, "--rhs", self.columns("b.mtx", b), b=[complex(value) for value in b])

    def some(self, rows: list[Row]) -> list[Row]:
        self.assertGreater(len(rows), 0)
        return rows

    def test_no_option_is_needed_where_scipy_succeeds(self) -> None:
        for row in self.some([row for row in self.rows if is_solved_by_scipy(row)]):
            with self.subTest(row["name"]):
                reply = self.truthful(row)
                self.assertEqual((reply["status"], reply["tolerance"]), ("converged", TOLERANCE), reply)
                if self.on_cpu:
                    self.assertLess(reply["setup_seconds"] + reply["solve_seconds"], 10)

    def test_rectangular_systems_are_solved(self) -> None:
        for row in self.some([row for row in self.rows if row["kind"] == "rectangular"]):
            with self.subTest(row["name"]):
                self.assertEqual(self.truthful(row)["status"], "converged")
                self.assertEqual(self.with_random_b(row)["status"], "converged")

    def test_singular_systems_are_named(self) -> None:
        for row in self.some([row for row in self.rows if row["kind"] == "singular"]):
            with self.subTest(row["name"]):
                self.assertEqual(self.truthful(row)["status"], "converged", "b = A*1 lies in the range")
                reply = self.with_random_b(row)
                self.assertEqual(reply["status"], "singular", reply)
                self.assertIn("singular", reply["warning"])

    def test_the_status_is_true_whatever_is_asked(self) -> None:
        largest = SMALL if self.on_cpu else 2000
        for row in self.some([row for row in self.rows if SLOW or int(row["nnz_expanded"]) <= largest]):
            with self.subTest(row["name"]):
                self.truthful(row, "--no-direct", "--max-iters", 40 if self.emulated else 500)
                if row["kind"] != "pattern":  # A large graph's factors are nearly dense.
                    self.with_random_b(row)
                    self.truthful(row, "--precision", "single")

    def test_cg_needs_no_more_iterations_than_scipy(self) -> None:
        for row in self.some([row for row in self.rows if row["cg_jacobi_iters"].isdigit()]):
            with self.subTest(row["name"]):
                path = FOLDER / f"{row['name']}.mtx.gz"
                code, reply = run_json("solve", path, "--method", "cg", "--precond", "jacobi")
                self.assertEqual(code, 0, reply)
                self.assertLessEqual(reply["iterations"], 1.2 * int(row["cg_jacobi_iters"]))
