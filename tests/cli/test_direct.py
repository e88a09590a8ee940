"""`gabbro solve` with the direct methods, on the device under test."""

import os
import random
import unittest
from array import array
from collections.abc import Sequence
from pathlib import Path

import reference
from support import FAILURES, Case, Json, run, run_json

DATA = os.environ.get("GABBRO_TEST_DATA", "")
Rows = list[list[complex]]


def noise(rows: int, cols: int, seed: int = 0) -> Rows:
    rng = random.Random(seed)
    return [[rng.uniform(-1, 1) for _ in range(cols)] for _ in range(rows)]


def lehmer(order: int) -> Rows:
    return [[min(i, j) / max(i, j) for j in range(1, order + 1)] for i in range(1, order + 1)]


class Checked(Case):
    def solve(self, a: Path, *words: object, b: Sequence[Sequence[complex]] = ()) -> Json:
        """Checks that the exit code, the statuses and the residuals are true of the x that was written."""
        rhs = ["--rhs", self.columns("b.mtx", *b)] if b else []
        code, reply = run_json("solve", a, *rhs, *words, "--out", self.out)
        self.assertIn(reply["status"], {"converged", *FAILURES}, reply)
        matrix, x = reference.read(a), reference.read(self.out)
        self.assertEqual((reply["rows"], reply["cols"]), (matrix.rows, matrix.cols))
        self.assertEqual((x.rows, x.cols), (matrix.cols, len(b) or 1))
        for j, (column, given) in enumerate(zip(reply["columns"], b or [reference.row_sums(matrix)], strict=True)):
            wanted = [complex(value) for value in given]
            least = true = reference.residual(matrix, x.column(j), wanted)
            self.assertAlmostEqual(column["residual"], true, delta=1e-3 * true + 1e-15)
            if matrix.rows != matrix.cols and true > 1e-4:
                normal = reference.normal_residual(matrix, x.column(j), wanted)
                self.assertAlmostEqual(column["normal_residual"], normal, delta=1e-3 * normal + 1e-11)
                least = min(true, normal)
            self.assertEqual(column["status"] == "converged", least <= reply["tolerance"], column)
        self.assertEqual(code, 0 if all(column["status"] == "converged" for column in reply["columns"]) else 1)
        self.assertEqual(code == 0, reply["status"] == "converged")
        return reply


class OutOfCore(Case):
    def test_an_array_above_the_largest_buffer_stays_on_the_host(self) -> None:
        if os.environ.get("GABBRO_DEVICE") != "opencl":
            self.skipTest("only PoCL can be given a small memory")
        rows, cols, rng = 2_200_000, 16, random.Random(0)  # 269 MiB, where PoCL then allows 256.
        period = array("d", (rng.uniform(-1, 1) for _ in range(1009)))
        elements = (period * (rows * cols // len(period) + 1))[: rows * cols]

        def npy(name: str, values: "array[float]") -> Path:
            head = f"{{'descr': '<f8', 'fortran_order': True, 'shape': ({rows}, {len(values) // rows})}}"
            return self.file(name, b"\x93NUMPY\x01\x00\x76\x00" + head.ljust(117).encode() + b"\n" + values.tobytes())

        words = npy("a.npy", elements), "--rhs", npy("b.npy", elements[3 * rows : 4 * rows]), "--out", self.out
        reply = self.succeeds("solve", *words, env={**os.environ, "POCL_MEMORY_LIMIT": "1"})
        if not reply["device_name"].startswith(("pthread", "cpu")):
            self.skipTest("the device is not PoCL's")
        self.assertIn("out of core", reply["message"])
        for j, value in enumerate(reference.read(self.out).column(0)):
            self.assertAlmostEqual(value, j == 3, delta=1e-10)


class Direct(Checked):
    def test_an_array_file_is_factored(self) -> None:
        a = self.dense_matrix(*lehmer(8))
        reply = self.solve(a, b=noise(3, 8))
        expected = {"status": "converged", "method": "cholesky", "precond": "none", "rank": 8, "iterations": 0}
        self.assertEqual({key: reply[key] for key in expected}, expected)
        self.assertTrue(reply["backward_error"] < 1e-15 and 30 < reply["condition_estimate"] < 100, reply)
        self.assertNotIn("warning", reply)
        self.assertRegex(run("solve", a).stdout.decode(), r"(?s)cholesky.*converged.*backward.*condition.*rank +8")
        self.assertEqual(self.solve(a, "--method", "cg")["method"], "cg")

    def test_each_method_on_a_coordinate_file(self) -> None:
        a = self.matrix(*lehmer(6))
        for method in ("lu", "cholesky", "ldlt", "qr"):
            reply = self.solve(a, "--method", method)
            self.assertEqual((reply["status"], reply["method"]), ("converged", method))

    def test_failures_have_names(self) -> None:
        indefinite = self.solve(self.matrix([1, 2], [2, 1]), "--method", "cholesky")
        self.assertEqual((indefinite["status"], indefinite["row"]), ("not_positive_definite", 2))
        self.assertEqual(self.solve(self.matrix([1, 5], [2, 1]), "--method", "ldlt")["status"], "not_symmetric")
        self.assertEqual(self.solve(self.dense_matrix([3]), "--tol", "1e-20", b=[[1]])["status"], "precision_limit")

    def test_the_precisions_limit_hides_no_other_failure(self) -> None:
        b = self.columns("b.mtx", [1, 0], [0, 1e300])
        code, reply = run_json("solve", self.dense_matrix([3e-10, 0], [0, 1e-10]), "--rhs", b, "--tol", "1e-20")
        self.assertEqual([column["status"] for column in reply["columns"]], ["precision_limit", "not_finite"])
        self.assertEqual((code, reply["status"], reply["message"][:9]), (1, "not_finite", "Column 2:"))

    def test_a_singular_matrix_gets_a_warning(self) -> None:
        a = self.dense_matrix([1, 2, 3], [4, 5, 6], [7, 8, 9])
        met, missed = self.solve(a), self.solve(a, b=[[1, 0, 0]])
        self.assertEqual((met["status"], missed["status"], missed["rank"]), ("converged", "singular", 2))
        self.assertIn("singular", met["warning"])
        self.assertIn(b"warning: The matrix is singular", run("solve", a).stderr)

    def test_least_squares(self) -> None:
        tall = self.solve(self.dense_matrix(*noise(12, 4)), b=noise(2, 12, 1))
        self.assertEqual((tall["status"], tall["method"], tall["rank"]), ("converged", "qr", 4))
        self.assertGreater(tall["residual"], 0.1)
        deficient = self.solve(self.matrix([1, 1, 1], [1, 1, 1]), b=[[2, 4]])
        self.assertEqual((deficient["status"], deficient["rank"]), ("converged", 1))
        self.assertIn("rank", deficient["warning"])
        for value in reference.read(self.out).column():
            self.assertAlmostEqual(value, 1)
        self.assertEqual(self.solve(self.matrix([1, 0], [0, 1e-3], [0, 0]), "--rank-tol", "0.01")["rank"], 1)

    def test_mixed_precision(self) -> None:
        a = self.dense_matrix(*lehmer(4))
        reply = self.solve(a, "--mixed-precision", b=noise(1, 4))
        self.assertEqual(reply["mixed_precision"], "refined")
        self.assertTrue(reply["iterations"] > 0 and reply["backward_error"] < 3e-16, reply)
        self.refused(2, ["solve", "poisson7:2", "--mixed-precision"], "--mixed-precision", "lu")

    def test_single_precision_is_judged_by_the_files_values(self) -> None:
        for rows in (lehmer(5), noise(9, 3)):
            reply = self.solve(self.dense_matrix(*rows), "--precision", "single", b=noise(2, len(rows), 1))
            self.assertTrue(reply["status"] == "converged" and 1e-10 < reply["backward_error"] < 1e-6, reply)
        # Rounded to float this is 1 x = 1, whose residual is 0.
        reply = self.solve(self.dense_matrix([1 + 3e-8]), "--precision", "single", "--tol", "1e-8", b=[[1]])
        self.assertEqual(reply["status"], "precision_limit")
        # Both numbers round to 1, but the float above 1 is the one that meets the tolerance.
        reply = self.solve(self.dense_matrix([1 - 2.9e-8]), "--precision", "single", "--tol", "5e-8", b=[[1 + 5.9e-8]])
        self.assertEqual((reply["status"], reference.read(self.out).column()), ("converged", [1 + 2**-23]))


@unittest.skipUnless(DATA, "GABBRO_TEST_DATA is not set")
class RealMatrices(Checked):
    def setUp(self) -> None:
        super().setUp()
        self.data = Path(DATA) / "matrices"
        probe = run_json("solve", "poisson7:1")[1]
        if "Emulated" in probe["device_name"]:
            self.skipTest("the emulator is too slow for these")
        self.on_opencl = probe["device"].startswith("opencl")

    def skip_if_slow(self, name: str) -> None:
        if self.on_opencl and name not in ("lp_e226", "west0479"):
            self.skipTest("OpenCL on a processor is too slow for this one")

    def test_rectangular_matrices_match_gelsd(self) -> None:
        # The rank, and the length of the solution from LAPACK's gelsd for b_i = (i mod 7) - 2, counting from 0.
        cases = [
            ("illc1033", 1033, 320, 33129.46567729),
            ("well1850", 1850, 712, 229.2945561728),
            ("lp_e226", 223, 223, 25.15675798777),
            ("lp_ship04l", 402, 360, 127.9867158152),
        ]
        for name, rows, rank, length in cases:
            with self.subTest(name):
                self.skip_if_slow(name)
                reply = self.solve(self.data / f"{name}.mtx.gz", b=[[i % 7 - 2 for i in range(rows)]])
                self.assertEqual((reply["status"], reply["rank"]), ("converged", rank))
                self.assertAlmostEqual(reference.length(reference.read(self.out).column()) / length, 1, delta=1e-9)

    def test_square_matrices(self) -> None:
        for name, method, singular in (
            ("west0479", "lu", False),
            ("qc324_from_rb", "ldlt", False),
            ("reorientation_1", "ldlt", True),
        ):
            with self.subTest(name):
                self.skip_if_slow(name)
                reply = self.solve(self.data / f"{name}.mtx.gz", "--method", method)
                self.assertEqual((reply["status"], "warning" in reply), ("converged", singular))
