"""Real matrices from GABBRO_TEST_DATA, on the device under test. Every claim is checked in exact arithmetic."""

import csv
import os
import random
import unittest
from collections.abc import Iterator
from pathlib import Path

import reference
from support import FAILURES, Case, Json, run_json

DATA = os.environ.get("GABBRO_TEST_DATA", "")
TOLERANCE = 1e-8
# On an emulated card an iteration takes milliseconds.
FOR_EMULATOR = {"Trefethen_2000", "mhd1280b", "bcsstm25", "jpwh_991", "west0479", "young1c"}


@unittest.skipUnless(DATA, "GABBRO_TEST_DATA is not set")
class RealMatrices(Case):
    def setUp(self) -> None:
        super().setUp()
        probe = run_json("solve", "poisson7:1")[1]
        self.assertEqual(probe["status"], "converged", probe)
        self.emulated = "Emulated" in probe["device_name"]

    def square_matrices(self) -> Iterator[tuple[dict[str, str], Path]]:
        folder = Path(DATA) / "matrices"
        for row in csv.DictReader((folder / "INDEX.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
            if row["rows"] == row["cols"] and (not self.emulated or row["name"] in FOR_EMULATOR):
                yield row, folder / f"{row['name']}.mtx.gz"

    def truthful(self, path: Path, a: reference.Market, b: list[complex], *words: object) -> Json:
        self.out.unlink(missing_ok=True)
        code, reply = run_json("solve", path, *words, "--out", self.out)
        self.assertIn(reply["status"], {"converged", *FAILURES}, reply)
        true = reference.residual(a, reference.read(self.out).column(), b)
        self.assertEqual(code, 0 if reply["status"] == "converged" else 1)
        self.assertEqual(code == 0, true <= reply["tolerance"], (true, reply))
        self.assertAlmostEqual(reply["residual"], true, delta=1e-3 * true + 1e-15)
        return reply

    def test_cg_needs_no_more_iterations_than_scipy(self) -> None:
        cases = [case for case in self.square_matrices() if case[0]["cg_jacobi_iters"].isdigit()]
        self.assertGreater(len(cases), 0)
        for row, path in cases:
            with self.subTest(row["name"]):
                a = reference.read(path)
                reply = self.truthful(path, a, reference.row_sums(a))
                self.assertEqual((reply["status"], reply["method"], reply["tolerance"]), ("converged", "cg", TOLERANCE))
                self.assertLessEqual(reply["iterations"], 1.2 * int(row["cg_jacobi_iters"]))

    def test_the_status_is_true_of_every_square_matrix(self) -> None:
        outcomes = set()
        for row, path in self.square_matrices():
            a = reference.read(path)
            # Hopeless systems would run to the default cap of up to 100,000 iterations.
            cap = ["--max-iters", 40 if self.emulated else min(500, 10_000_000 // (len(a.entries) + 10 * a.rows))]
            rng = random.Random(row["name"])
            b = [rng.uniform(-1, 1) for _ in range(a.rows)]
            sums = reference.row_sums(a)
            cases: list[tuple[str, list[complex], list[object]]] = [
                ("b = A*1", sums, []),
                ("random b", [complex(value) for value in b], ["--rhs", self.columns("b.mtx", b)]),
            ]
            if a.rows < 2000:
                cases.append(("single precision", sums, ["--precision", "single"]))
            for name, rhs, words in cases:
                with self.subTest(row["name"], case=name):
                    reply = self.truthful(path, a, rhs, *cap, *words)
                    self.assertEqual((reply["rows"], reply["nnz"]), (int(row["rows"]), int(row["nnz_expanded"])))
                    outcomes.add((name, reply["status"] == "converged"))
        self.assertEqual(len(outcomes), 6, "each kind of solve should have met both success and failure")
