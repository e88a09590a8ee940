"""`gabbro solve` on small systems, on the device under test."""

import os
import random
from collections.abc import Sequence
from pathlib import Path

import reference
from support import FAILURES, Case, Json, run, run_json

ORDER = 40


def tridiagonal(below: complex, on: complex, above: complex) -> list[list[complex]]:
    return [[{-1: below, 0: on, 1: above}.get(j - i, 0) for j in range(ORDER)] for i in range(ORDER)]


def noise(seed: int) -> list[complex]:
    rng = random.Random(seed)
    return [rng.uniform(-1, 1) for _ in range(ORDER)]


class Solve(Case):
    def solve(self, a: Path, *words: object, b: Sequence[Sequence[complex]] = ()) -> Json:
        """Checks that the exit code, the statuses and the residuals are true of the x that was written."""
        rhs = ["--rhs", self.columns("b.mtx", *b)] if b else []
        self.out.unlink(missing_ok=True)
        code, reply = run_json("solve", a, *rhs, *words, "--out", self.out)
        self.assertIn(reply["status"], {"converged", *FAILURES}, reply)
        matrix, x = reference.read(a), reference.read(self.out)
        self.assertEqual((x.rows, x.cols), (matrix.cols, len(b) or 1))
        for j, (column, wanted) in enumerate(zip(reply["columns"], b or [reference.row_sums(matrix)], strict=True)):
            true = reference.residual(matrix, x.column(j), [complex(value) for value in wanted])
            self.assertAlmostEqual(column["residual"], true, delta=1e-6 * true + 1e-25)
            self.assertEqual(column["status"] == "converged", true <= reply["tolerance"], column)
        self.assertEqual(reply["residual"], max(column["residual"] for column in reply["columns"]))
        self.assertEqual(code, 0 if reply["residual"] <= reply["tolerance"] else 1)
        self.assertEqual(code == 0, reply["status"] == "converged")
        return reply

    def test_defaults(self) -> None:
        a = self.matrix(*tridiagonal(-1, 2.5, -1))
        reply = self.solve(a)
        expected = {"status": "converged", "method": "cg", "precond": "jacobi", "tolerance": 1e-8, "rhs": "b = A*1"}
        self.assertEqual({key: reply[key] for key in expected}, expected)
        self.assertTrue(reply["device"].startswith(os.environ.get("GABBRO_DEVICE", "").replace("auto", "")))
        self.assertTrue(reply["iterations"] > 0 and reply["setup_seconds"] >= 0 and reply["solve_seconds"] > 0)
        for value in reference.read(self.out).column():
            self.assertAlmostEqual(value, 1, delta=1e-6)
        plain = run("solve", a)
        self.assertEqual((plain.returncode, plain.stderr), (0, b""))
        self.assertRegex(plain.stdout.decode(), r"(?s)b = A\*1.*converged")

    def test_each_method_and_preconditioner_is_the_one_that_runs(self) -> None:
        a = self.matrix(*tridiagonal(-1, 2.5, -1))
        for method, precond in (("cg", "none"), ("bicgstab", "jacobi"), ("gmres", "none")):
            reply = self.solve(a, "--method", method, "--precond", precond, "--tol", "1e-11", b=[noise(1)])
            self.assertEqual((reply["status"], reply["method"], reply["precond"]), ("converged", method, precond))
            self.assertLessEqual(reply["residual"], 1e-11)

    def test_a_short_restart_takes_more_iterations(self) -> None:
        a = self.matrix(*tridiagonal(-1, 2.5, -1))
        short, long = (self.solve(a, "--method", "gmres", "--restart", m, b=[noise(1)]) for m in (2, 50))
        self.assertGreater(short["iterations"], long["iterations"])

    def test_a_capped_solve_writes_an_iterate_that_serves_as_a_guess(self) -> None:
        a = self.matrix(*tridiagonal(-1, 2.5, -1))
        capped = self.solve(a, "--max-iters", 10)
        self.assertEqual((capped["status"], capped["iterations"]), ("not_converged", 10))
        self.assertLess(capped["residual"], 0.01)
        resumed = self.solve(a, "--guess", self.out.rename(self.folder / "guess.mtx"))
        self.assertLess(resumed["iterations"], self.solve(a)["iterations"])
        self.assertEqual(self.solve(a, "--guess", self.columns("ones.mtx", [1] * ORDER))["iterations"], 0)

    def test_several_columns(self) -> None:
        a = self.matrix(*tridiagonal(-1, 3, -0.5))
        b: list[list[complex]] = [[0] * ORDER, noise(1), noise(2)]
        reply = self.solve(a, b=b)
        self.assertEqual(reply["status"], "converged")
        self.assertEqual(reply["iterations"], sum(column["iterations"] for column in reply["columns"]))
        self.assertEqual((reply["columns"][0]["iterations"], reply["columns"][0]["residual"]), (0, 0))
        self.assertEqual(self.solve(a, "--guess", self.out.rename(self.folder / "guess.mtx"), b=b)["iterations"], 0)
        capped = self.solve(a, "--max-iters", 2, b=b)
        self.assertEqual(capped["status"], "not_converged")
        self.assertIn("Column 2", capped["message"])

    def test_a_row_serves_as_b(self) -> None:
        code, _ = run_json(
            "solve", self.matrix([2, 0], [0, 4]), "--rhs", self.columns("b.mtx", [1], [1]), "--out", self.out
        )
        self.assertEqual(code, 0)
        for value, expected in zip(reference.read(self.out).column(), [0.5, 0.25], strict=True):
            self.assertAlmostEqual(value, expected)

    def test_a_complex_matrix_or_b_makes_the_solve_complex(self) -> None:
        for precision in ("double", "single"):
            for on, b in ((3 + 1j, noise(1)), (3, [value * (1 + 2j) for value in noise(1)])):
                reply = self.solve(self.matrix(*tridiagonal(-1, on, -0.5)), "--precision", precision, b=[b])
                self.assertEqual((reply["status"], reply["complex"]), ("converged", True))

    def test_a_zero_diagonal_is_named_by_its_row_from_1(self) -> None:
        reply = self.solve(self.matrix([1, 0, 0], [0, 1, 1], [0, 1, 0]), "--precond", "jacobi")
        self.assertEqual((reply["status"], reply["row"]), ("zero_diagonal", 3))
        self.assertIn("row 3 ", reply["message"])

    def test_a_system_with_no_solution_fails(self) -> None:
        self.assertIn(self.solve(self.matrix([1, 0], [0, 0]), "--method", "gmres", b=[[1, 1]])["status"], FAILURES)

    def test_rows_that_sum_to_zero_get_a_warning(self) -> None:
        self.assertIn("singular", self.solve(self.matrix([1, -1], [-1, 1]))["warning"])

    def test_an_empty_system(self) -> None:
        empty = self.file("a.mtx", "%%MatrixMarket matrix coordinate real general\n0 0 0\n")
        self.assertEqual(self.solve(empty)["status"], "converged")

    def test_single_precision_is_judged_by_the_files_values(self) -> None:
        reply = self.solve(self.matrix(*tridiagonal(-1.1, 2.7, -1.1)), "--precision", "single", b=[noise(1)])
        self.assertEqual((reply["status"], reply["tolerance"], reply["precision"]), ("converged", 1e-5, "single"))
        # Rounded to float this is 1 x = 1, whose residual is 0. No float does better than 3e-8 in truth.
        reply = self.solve(self.matrix([1 + 3e-8]), "--precision", "single", "--tol", "1e-8", b=[[1]])
        self.assertEqual(reply["status"], "stagnated")
        self.assertIn("--precision double", reply["message"])
        # Rounded to float, b is 0.
        self.assertEqual(self.solve(self.matrix([1e-30]), "--precision", "single", b=[[1e-50]])["status"], "converged")

    def test_a_near_miss_in_single_precision_is_refined(self) -> None:
        # Both numbers round to 1, but the float above 1 is the one that meets the tolerance.
        reply = self.solve(self.matrix([1 - 2.9e-8]), "--precision", "single", "--tol", "5e-8", b=[[1 + 5.9e-8]])
        self.assertEqual((reply["status"], reference.read(self.out).column()), ("converged", [1 + 2**-23]))
