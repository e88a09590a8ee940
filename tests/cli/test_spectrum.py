"""`gabbro eig` and `gabbro svd`, on the device under test."""

import math
import os
import unittest
from collections.abc import Sequence
from pathlib import Path

import reference
from support import Case, Json, run, run_json
from test_direct import lehmer, noise

DEVICE = run_json("solve", "poisson7:1", "--precision", "single")[1].get("device")
FP64 = any(device["id"] == DEVICE and device["fp64"] for device in run_json("info")[1]["devices"])
PRECISION = [] if FP64 else ["--precision", "single"]
CLOSE = 1e-13 if FP64 else 1e-4
ITERATED = 1e-8 if FP64 else 1e-4
on_the_cpu = unittest.skipUnless(os.environ.get("GABBRO_DEVICE") == "cpu", "the device makes no difference")


def values_of(reply: Json) -> list[complex]:
    return [complex(*value) if isinstance(value, list) else value for value in reply["values"]]


def poisson(side: int) -> list[float]:
    line = [2 - 2 * math.cos(math.pi * k / (side + 1)) for k in range(1, side + 1)]
    return sorted(a + b + c for a in line for b in line for c in line)


class Checked(Case):
    def find(self, command: str, a: Path | str, *words: object, code: int = 0) -> Json:
        """For a file, checks that the residuals are true of the values and vectors that were written."""
        left, right = self.folder / "u.mtx", self.folder / "v.mtx"
        files = ["--vectors", right] if command == "eig" else ["--left-vectors", left, "--right-vectors", right]
        precision = [] if "--precision" in words else PRECISION
        actual, reply = run_json(command, a, *words, *precision, "--out", self.out, *files)
        self.assertEqual((actual, reply["status"] == "converged"), (code, code == 0), reply)
        values = values_of(reply)
        self.assertEqual(reference.read(self.out).column(), values)
        self.assertEqual(reply["residual"], max(reply.get("residuals", [0])))
        if isinstance(a, str):
            return reply
        matrix, v = reference.read(a), reference.read(right)
        u = v if command == "eig" else reference.read(left)
        self.assertEqual((u.rows, u.cols, v.rows, v.cols), (matrix.rows, len(values), matrix.cols, len(values)))
        for j, value in enumerate(values):
            sides = [(reference.product(matrix, v.column(j)), u.column(j))]
            if command == "svd":
                sides.append((reference.product(matrix, u.column(j), adjoint=True), v.column(j)))
            gaps = ([(p - value * q) / (reply["norm"] or 1) for p, q in zip(*side, strict=True)] for side in sides)
            self.assertAlmostEqual(reply["residuals"][j], max(map(reference.length, gaps)), delta=1e-14)
            self.assertAlmostEqual(reference.length(v.column(j)), 1, delta=1e-4)
        return reply

    def assert_values(self, reply: Json, expected: Sequence[complex], within: float = CLOSE) -> None:
        for found, known in zip(values_of(reply), expected, strict=True):
            self.assertLessEqual(abs(found - known), within * max(map(abs, expected)), reply)


class Dense(Checked):
    def test_a_symmetric_matrix_is_known_by_its_entries(self) -> None:
        for save in (self.matrix, self.dense_matrix):
            reply = self.find("eig", save([2, -1, 0], [-1, 2, -1], [0, -1, 2]))
            self.assertEqual((reply["method"], reply["hermitian"]), ("dense", True))
            self.assert_values(reply, [2 - math.sqrt(2), 2, 2 + math.sqrt(2)])

    def test_either_end_of_the_spectrum(self) -> None:
        self.assert_values(self.find("eig", "poisson7:3", "--count", 5), poisson(3)[:5])
        self.assert_values(self.find("eig", "poisson7:3", "--count", 5, "--which", "largest"), poisson(3)[-5:])

    def test_a_nonsymmetric_matrix(self) -> None:
        a = self.matrix([0, -2, 0], [2, 0, 0], [1, 1, -3])
        reply = self.find("eig", a)
        self.assertIs(reply["hermitian"], False)
        self.assertIn("nonsymmetric routine", reply["reason"])
        self.assert_values(reply, [-3, -2j, 2j])
        self.assert_values(self.find("eig", a, "--count", 2, "--which", "largest"), [-2j, 2j])
        self.assertIsInstance(self.find("eig", a, "--count", 1)["values"][0], float)

    def test_singular_values_of_either_shape(self) -> None:
        rows = [[3, 0, 3], [0, 2, 0], [4, 0, 4], [0, 0, 0]]
        reply = self.find("svd", self.matrix(*rows))
        self.assert_values(reply, [math.sqrt(50), 2, 0])
        self.assertEqual(reply["rank"], 2)
        self.assert_values(self.find("svd", self.columns("wide.mtx", *rows), "--count", 2), [math.sqrt(50), 2])

    @on_the_cpu
    def test_complex_matrices_in_both_precisions(self) -> None:
        for precision, within in (("double", 1e-13), ("single", 1e-5)):
            hermitian = self.find("eig", self.matrix([2, 1j], [-1j, 2]), "--precision", precision)
            self.assert_values(hermitian, [1, 3], within)
            symmetric = self.find("eig", self.dense_matrix([2, 1j], [1j, 2]), "--precision", precision)
            self.assertEqual((hermitian["hermitian"], symmetric["hermitian"]), (True, False))
            self.assertAlmostEqual(math.prod(values_of(symmetric)), 5, delta=10 * within)
            self.assert_values(self.find("svd", self.matrix([3j, 4]), "--precision", precision), [5], within)

    @on_the_cpu
    def test_single_precision_is_checked_against_the_file(self) -> None:
        for command, rows in (("eig", lehmer(9)), ("eig", noise(9, 9)), ("svd", noise(9, 6))):
            reply = self.find(command, self.dense_matrix(*rows), "--precision", "single")
            self.assertTrue(1e-9 < reply["residual"] < 1e-5, reply)

    @on_the_cpu
    def test_values_with_too_few_digits_fail_the_check(self) -> None:
        code, reply = run_json("eig", self.matrix([2e-320, 1e-320], [1e-320, 3e-320]))
        self.assertEqual((code, reply["status"]), (1, "precision_limit"))

    @on_the_cpu
    def test_a_matrix_that_underflows_in_single_precision_is_refused(self) -> None:
        for command, scale in ("eig", 1e-60), ("eig", 1e-44), ("svd", 1e-44):
            words = [command, self.matrix([scale, 0], [0, 0]), "--precision", "single", "--values-only"]
            self.refused(2, words, "too small for single", "double")

    @on_the_cpu
    def test_extreme_scales(self) -> None:
        for scale in (0, 1e-300, 1e300):
            a = self.matrix([2 * scale, scale], [scale, 2 * scale])
            self.assert_values(self.find("eig", a), [scale, 3 * scale])
            self.assert_values(self.find("svd", a), [3 * scale, scale])
        self.out.unlink()
        code, reply = run_json("eig", self.matrix([1e308, 1e308], [1e308, 1e308]), "--out", self.out)
        self.assertEqual((code, reply["status"], reply["values"], self.out.exists()), (1, "not_finite", [], False))

    @on_the_cpu
    def test_more_columns_than_the_check_takes_at_once(self) -> None:
        code, reply = run_json("eig", "poisson7:9")
        self.assertEqual((code, len(reply["residuals"])), (0, 729))
        self.assertGreater(min(reply["residuals"]), 0)
        self.assert_values(reply, poisson(9))

    @on_the_cpu
    def test_an_empty_matrix_has_no_values(self) -> None:
        empty = self.file("empty.mtx", "%%MatrixMarket matrix coordinate real general\n0 0 0\n")
        for command in ("eig", "svd"):
            self.assertEqual(self.find(command, empty)["values"], [])

    @on_the_cpu
    def test_values_alone_are_marked_unchecked(self) -> None:
        for command, rows in (("eig", lehmer(5)), ("eig", noise(5, 5)), ("svd", noise(5, 3))):
            a = self.matrix(*rows)
            code, reply = run_json(command, a, "--values-only")
            self.assertEqual((code, reply["residual"]), (0, None))
            self.assert_values(reply, values_of(self.find(command, a)))
        self.assertIn(b"not checked", run("svd", a, "--values-only").stdout)

    @on_the_cpu
    def test_the_summary(self) -> None:
        text = run("eig", self.matrix([1, -2], [2, 1])).stdout.decode()
        self.assertRegex(text, r"not symmetric: A\(1, 2\) differs from A\(2, 1\)")
        self.assertRegex(text, r"value 1 +1 - 2i\s+value 2 +1 \+ 2i")
        self.assertRegex(run("svd", "poisson7:4").stdout.decode(), r"value 10 .*\s+\.\.\. .* all 64\s+value 55 ")

    @on_the_cpu
    def test_bad_matrices(self) -> None:
        self.refused(2, ["eig", self.matrix([1, 2, 3], [4, 5, 6])], "2 x 3", "gabbro svd")
        for command in ("eig", "svd"):
            self.refused(2, [command, self.matrix([1, math.nan], [2, 1])], "a.mtx")


class Sparse(Checked):
    def diagonal(self, order: int, *others: str) -> Path:
        """Its entries are 1, 1/2, 1/3 and so on."""
        lines = [*(f"{i} {i} {1 / i!r}" for i in range(1, order + 1)), *others]
        banner = f"%%MatrixMarket matrix coordinate real general\n{order} {order} {len(lines)}\n"
        return self.file("diagonal.mtx", banner + "\n".join(lines))

    def test_each_iteration(self) -> None:
        lowest = self.find("eig", "poisson7:5", "--count", 4, "--method", "lobpcg", "--precond", "jacobi")
        self.assertEqual((lowest["method"], lowest["precond"]), ("lobpcg", "jacobi"))
        self.assert_values(lowest, poisson(5)[:4], ITERATED)
        a = self.diagonal(150)
        highest = self.find("eig", a, "--count", 2, "--method", "lanczos", "--which", "largest")
        self.assert_values(highest, [1 / 2, 1], ITERATED)
        singular = self.find("svd", a, "--count", 2, "--method", "lanczos")
        self.assert_values(singular, [1, 1 / 2], ITERATED)
        self.assertEqual((highest["method"], singular["method"]), ("lanczos", "lanczos"))

    @on_the_cpu
    def test_a_large_matrix_stays_sparse(self) -> None:
        reply = self.find("eig", "poisson7:13", "--count", 10)
        self.assertNotEqual(reply["method"], "dense")
        self.assert_values(reply, poisson(13)[:10], ITERATED)
        self.assertEqual(self.find("svd", self.diagonal(2001), "--count", 1)["method"], "lanczos")

    @on_the_cpu
    def test_an_iteration_that_falls_short_leaves_its_best(self) -> None:
        reply = self.find("eig", "poisson7:13", "--count", 2, "--max-iters", 1, code=1)
        self.assertEqual((reply["status"], len(reply["values"])), ("not_converged", 2))
        self.assertGreater(reply["residual"], 1e-8)

    @on_the_cpu
    def test_a_nonsymmetric_matrix_is_named(self) -> None:
        words = ["eig", self.diagonal(2001, "7 3 1e-12"), "--count", 1, "--which", "largest", "--out", self.out]
        code, reply = run_json(*words)
        self.assertEqual((code, reply["status"], reply["values"], self.out.exists()), (1, "not_symmetric", [], False))
        for phrase in ("A(7, 3) differs from A(3, 7) by 1e-12", "--method dense", "--hermitian-part"):
            self.assertIn(phrase, reply["message"])
        self.assert_values(run_json(*words, "--hermitian-part")[1], [1], ITERATED)

        small = self.dense_matrix([1, 4], [0, 1])
        self.assertEqual(run_json("eig", small, "--count", 1, "--method", "lanczos")[1]["status"], "not_symmetric")
        self.assert_values(run_json("eig", small, "--hermitian-part")[1], [-1, 3])

    def test_a_matrix_that_cannot_be_dense_is_refused(self) -> None:
        huge = self.file("huge.mtx", "%%MatrixMarket matrix coordinate real general\n2000000 2000000 1\n1 1 1\n")
        for command in ("eig", "svd"):
            self.refused(3, [command, huge, *PRECISION], "too large to make dense", "--count")
