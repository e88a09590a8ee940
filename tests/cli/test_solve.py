"""`gabbro solve` on small systems, on the device under test."""

import math
import os
import random
import re
import unittest
from collections.abc import Sequence
from pathlib import Path

import reference
from support import FAILURES, Case, Json, run, run_json

ORDER = 40
DIRECT = {"lu", "cholesky", "ldlt", "qr", "sparse_lu"}


def tridiagonal(below: complex, on: complex, above: complex) -> list[list[complex]]:
    return [[{-1: below, 0: on, 1: above}.get(j - i, 0) for j in range(ORDER)] for i in range(ORDER)]


def noise(seed: int) -> list[complex]:
    rng = random.Random(seed)
    return [rng.uniform(-1, 1) for _ in range(ORDER)]


class Checked(Case):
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


class Solve(Checked):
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
        self.assertRegex(reply["message"], r"row 3\b")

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

    def test_single_precision_takes_entries_beyond_its_range(self) -> None:
        self.assertEqual(self.solve(self.matrix([1e39]), "--precision", "single")["status"], "converged")

    def test_a_near_miss_in_single_precision_is_refined(self) -> None:
        # Both numbers round to 1, but the float above 1 is the one that meets the tolerance.
        reply = self.solve(self.matrix([1 - 2.9e-8]), "--precision", "single", "--tol", "5e-8", b=[[1 + 5.9e-8]])
        self.assertEqual((reply["status"], reference.read(self.out).column()), ("converged", [1 + 2**-23]))

    def test_refinement_on_the_host_gives_double_precision_and_says_so(self) -> None:
        a = self.matrix(*tridiagonal(-1.1, 2.7, -1.1))
        reply = self.solve(a, "--precision", "refined", "--tol", "1e-13", b=[noise(1), noise(2)])
        self.assertEqual((reply["status"], reply["mixed_precision"]), ("converged", "on_host"))
        self.assertIn(b"refined to double on the host", run("solve", a, "--precision", "refined").stdout)
        # In single precision this is singular.
        words = [self.matrix([1, 1], [1, 1 + 2**-30]), "--precision", "refined", "--method", "lu"]
        reply = self.solve(*words, b=[[1, 2]])
        self.assertEqual((reply["status"], reply["mixed_precision"]), ("converged", "fell_back"))
        self.assertIn(self.solve(*words, "--stay-on-device", b=[[1, 2]])["status"], FAILURES)

    def test_the_attempts_are_listed_and_direct_methods_can_be_forbidden(self) -> None:
        # A cyclic shift, on which restarted GMRES makes no progress.
        a = self.matrix(*([int(j == (i + 1) % ORDER) for j in range(ORDER)] for i in range(ORDER)))
        b = [[1] + [0] * (ORDER - 1)]
        reply = self.solve(a, "--no-direct", "--restart", 5, b=b)
        first, *_, last = reply["attempts"]
        self.assertEqual((reply["status"], last["status"], last["method"]), ("converged", "converged", reply["method"]))
        self.assertTrue(first["status"] != "converged" and first["reason"] and last["reason"], reply)
        self.assertEqual(reply["iterations"], sum(attempt["iterations"] for attempt in reply["attempts"]))
        plain = run("solve", a, "--no-direct", "--restart", 5, "--rhs", self.folder / "b.mtx").stdout.decode()
        self.assertRegex(plain, r"(?s)attempt 1 .*attempt 2 .*converged")
        singular = self.solve(self.matrix([1, 2], [2, 4]), "--no-direct", b=[[1, 0]])
        self.assertFalse(DIRECT & {attempt["method"] for attempt in singular["attempts"]}, singular)

    def test_an_options_file_is_read_and_flags_win(self) -> None:
        a = self.matrix(*tridiagonal(-1, 2.5, -1))
        options = self.file("o.json", '{"method": "gmres", "precond": "none", "tolerance": 1e-3}')
        reply = self.solve(a, "--options", options)
        self.assertEqual((reply["method"], reply["precond"], reply["tolerance"]), ("gmres", "none", 1e-3))
        reply = self.solve(a, "--method", "cg", "--options", options, "--tol", "1e-6")
        self.assertEqual((reply["method"], reply["precond"], reply["tolerance"]), ("cg", "none", 1e-6))

    def test_the_transpose_and_the_adjoint(self) -> None:
        a = self.matrix([2, 1j], [0, 1])
        for flag, second in (("--transpose", 1 - 1j), ("--adjoint", 1 + 1j)):
            code, _ = run_json("solve", a, flag, "--rhs", self.columns("b.mtx", [2, 1]), "--out", self.out)
            self.assertEqual(code, 0)
            for value, expected in zip(reference.read(self.out).column(), [1, second], strict=True):
                self.assertAlmostEqual(value, expected)

    def test_a_null_space_is_projected_out(self) -> None:
        a = self.matrix([1, -1, 0], [-1, 2, -1], [0, -1, 1])
        words = ["solve", a, "--rhs", self.columns("b.mtx", [2, 1, 0]), "--out", self.out]
        for space in ("constant", self.columns("n.mtx", [3, 3, 3])):
            code, reply = run_json(*words, "--null-space", space)
            self.assertEqual((code, "warning" in reply), (0, False), reply)
            self.assertAlmostEqual(reply["removed"], math.sqrt(3 / 5))
            for value, expected in zip(reference.read(self.out).column(), [1, 0, -1], strict=True):
                self.assertAlmostEqual(value, expected)
        self.assertEqual(run_json(*words)[0], 1)
        own = ["solve", "neumann7:2", "--rhs", self.columns("b.mtx", [1] + [0] * 7)]
        self.assertEqual([run_json(*own, *more)[0] for more in ([], ["--method", "qr"])], [0, 1])


@unittest.skipUnless(os.environ.get("GABBRO_DEVICE") == "cpu", "the command passes these on alike to any device")
class Choices(Checked):
    def names_after(self, flag: str) -> list[str]:
        listed = re.search(rf"  {flag} auto\|(\S+)", run("solve", "--help").stdout.decode())
        assert listed
        return listed[1].split("|")

    def test_every_method_and_preconditioner_is_the_one_that_runs(self) -> None:
        a = self.matrix(*tridiagonal(-1, 2.5, -1))
        for key, fewest in (("method", 18), ("precond", 12)):
            names = self.names_after(f"--{key}")
            self.assertGreaterEqual(len(names), fewest)
            for name in names:
                with self.subTest(name):
                    reply = self.solve(a, f"--{key}", name, b=[noise(1)])
                    self.assertEqual((reply["status"], reply[key]), ("converged", name))

    def test_the_preconditioners_options_arrive(self) -> None:
        for weak, strong in (
            ("block_jacobi --block-size 1", "block_jacobi --block-size 6"),
            ("chebyshev --degree 1", "chebyshev --degree 5"),
            ("ic --fill-level 1", "ic --fill-level 4"),
            ("ic0 --sweeps 1", "ic0"),
            ("ilut --drop-tol 0.1", "ilut --drop-tol 1e-9 --fill-factor 50"),
            ("gauss_seidel --relaxation 1.95", "gauss_seidel"),
            ("amg --coarse-size 10", "amg --coarse-size 300 --full-precision"),
        ):
            more, fewer = (
                run_json("solve", "diffusion7:6", "--precond", *words.split())[1] for words in (weak, strong)
            )
            self.assertEqual((more["status"], fewer["status"]), ("converged", "converged"), weak)
            self.assertGreater(more["iterations"], fewer["iterations"], weak)

    def test_multigrid_takes_a_block_size_and_modes(self) -> None:
        side = 8
        nodes = [(x, y, z) for z in range(side) for y in range(side) for x in range(side)]
        motions = [[(1, 0, 0), (0, 1, 0), (0, 0, 1), (0, -z, y), (z, 0, -x), (-y, x, 0)] for x, y, z in nodes]
        modes = self.columns("modes.mtx", *([part for node in motions for part in node[k]] for k in range(6)))
        words = ["solve", f"elasticity:{side}", "--precond", "amg", "--coarse-size", 100]
        own, given, none = (
            run_json(*words, *more)[1]
            for more in ([], ["--block-size", 3, "--near-null-space", modes], ["--near-null-space", "none"])
        )
        self.assertEqual((own["status"], given["near_null_space"]), ("converged", str(modes)))
        self.assertAlmostEqual(own["iterations"], given["iterations"], delta=1)
        self.assertLess(given["iterations"], none["iterations"])
