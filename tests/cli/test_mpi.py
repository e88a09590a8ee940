"""gabbro-mpi gives what gabbro solve gives. Residuals are checked in exact arithmetic."""

import gzip
import os
import struct
import sys
import tarfile
import unittest
from pathlib import Path

import reference
from ranks import PROGRAM, SLOW, AcrossRanks, finish, some_of, start
from support import BOEING, Json, market, run_json, sanitized

DATA = os.environ.get("GABBRO_TEST_DATA", "")
SAME = ("status", "rows", "cols", "nnz", "complex", "precision", "tolerance", "rhs", "rhs_source", "matrix", "device")
COMPLEX = ([4, 1j, 0], [2, 5 + 1j, 1], [0, -1, 3])


class Solves(AcrossRanks):
    def both(self, ranks: int, *words: object) -> tuple[Json, Json]:
        """--out is that of the ranks."""
        alone = self.succeeds("solve", *words, "--out", self.out)
        self.out.unlink()
        across = self.solve(ranks, *words, "--out", self.out)
        self.assertEqual(across.keys(), alone.keys())
        self.assertEqual([across[key] for key in SAME], [alone[key] for key in SAME])
        return alone, across

    def truthful(self, matrix: Path, reply: Json) -> None:
        a = reference.read(matrix)
        true = reference.residual(a, reference.read(self.out).column(), reference.row_sums(a))
        self.assertLessEqual(true, reply["tolerance"])
        self.assertAlmostEqual(reply["residual"], true, delta=1e-3 * true + 1e-16)

    def expect_x(self, *columns: list[complex], delta: float = 1e-6) -> None:
        x = reference.read(self.out)
        self.assertEqual((x.rows, x.cols), (len(columns[0]), len(columns)))
        for j, column in enumerate(columns):
            self.assertLess(max(abs(a - b) for a, b in zip(x.column(j), column, strict=True)), delta)

    def generated(self, name: str) -> Path:
        self.succeeds("convert", name, self.folder / "generated.mtx")
        return self.folder / "generated.mtx"

    @unittest.skipUnless(DATA, "GABBRO_TEST_DATA is not set")
    def test_real_matrices(self) -> None:
        jacobi_cg = ("--method", "cg", "--precond", "jacobi")
        for name, usual, words in (
            ("bcsstk14", 4, jacobi_cg),
            ("Trefethen_2000", 3, jacobi_cg),
            ("1138_bus", 2, jacobi_cg),
            ("mhd1280b", 2, jacobi_cg),
            ("jpwh_991", 3, ("--no-direct",)),
            ("cage9", 1, ("--no-direct",)),
        ):
            for ranks in some_of(usual):
                with self.subTest(name=name, ranks=ranks):
                    path = Path(DATA) / "matrices" / f"{name}.mtx.gz"
                    alone, across = self.both(ranks, path, *words)
                    self.truthful(path, across)
                    if words is jacobi_cg:
                        self.assertAlmostEqual(across["iterations"] / alone["iterations"], 1, delta=0.05)

    def test_more_ranks_than_rows_with_complex_columns(self) -> None:
        b = self.columns("b.mtx", [4 + 1j, 8 + 1j, 2], [1j, 5 + 1j, -1])
        for ranks in some_of(4):
            self.both(ranks, self.dense_matrix(*COMPLEX), "--rhs", b, "--method", "gmres")
            self.expect_x([1, 1, 1], [0, 1, 0])

    def test_a_guess_in_one_row_keeps_every_bit(self) -> None:
        x: list[complex] = [0.1, 1 / 3, -2e-300, 7.0, 1e-5]
        a = self.matrix(*([2.0 * (i == j) for j in range(5)] for i in range(5)))
        guess = self.columns("guess.mtx", *([value] for value in x))
        b = self.columns("b.mtx", [2 * value for value in x])
        reply = self.solve(3, a, "--rhs", b, "--guess", guess, "--out", self.out)
        self.assertEqual((reply["iterations"], reference.read(self.out).column()), (0, x))

    def test_right_hand_sides_in_the_file(self) -> None:
        self.both(3, self.file("a.rua", BOEING), "--method", "gmres")
        self.expect_x([3, 2])
        with tarfile.open(self.folder / "m.tar.gz", "w:gz") as archive:
            archive.add(self.columns("b.mtx", [5], [8], [6]), "m/m_b.mtx")
            entries = ("3 3 2", "1 2 1", "1 1 1", "2 2 3.5", "1 1 2")
            archive.add(self.file("m.mtx", market("coordinate real symmetric", "3 3 5", *entries)), "m/m.mtx")
        self.both(2, self.folder / "m.tar.gz", "--method", "cg")
        self.expect_x([1, 2, 3])

    def test_the_adjoint(self) -> None:
        for op, precision in (("--adjoint", "double"), ("--adjoint", "refined"), ("--transpose", "refined")):
            a = self.matrix([1 + 4j, 1j, 0], [0, 5 + 1j, 0], [0, -1, 1 - 3j])
            alone, across = self.both(2, a, op, "--method", "gmres", "--precision", precision)
            self.assertEqual(across.get("mixed_precision"), alone.get("mixed_precision"))
            self.expect_x([1, 1, 1])

    def test_rigid_motions_and_a_picture(self) -> None:
        plot = self.folder / "plot.svg"
        alone, across = self.both(3, "elasticity:8", "--precond", "amg", "--coarse-size", 100, "--plot", plot)
        self.assertLess(across["iterations"], 1.5 * alone["iterations"])
        self.expect_x([1] * 1536, delta=1e-5)
        plot.unlink()
        code, output, errors = finish(start(2, "poisson7:4", "--plot", plot))
        self.assertEqual((code, output.count(b"converged"), output.count(b"ranks")), (0, 1, 1), (output, errors))
        self.assertIn("</svg>", plot.read_text())

    def test_a_null_space(self) -> None:
        b = self.columns("b.mtx", [float(i % 7) for i in range(125)])
        for precision in ("double", "refined"):
            alone, across = self.both(2, "neumann7:5", "--rhs", b, "--precision", precision, "--method", "cg")
            self.assertAlmostEqual(across["removed"], alone["removed"], delta=1e-12)
        self.assertIn("Every row sums to zero", self.solve(2, "neumann7:3", "--precision", "single")["warning"])

    def test_single_precision_is_judged_in_double(self) -> None:
        a = self.generated("diffusion7:8")
        _, refined = self.both(3, a, "--precision", "refined", "--tol", 1e-13, "--method", "cg")
        self.truthful(a, refined)
        self.assertEqual(refined["mixed_precision"], "on_host")
        self.assertEqual(sum(attempt["iterations"] for attempt in refined["attempts"]), refined["iterations"])
        self.truthful(a, self.both(2, a, "--precision", "single", "--method", "cg")[1])
        for value in reference.read(self.out).column():
            self.assertEqual(struct.unpack("f", struct.pack("f", value.real))[0], value)

    @unittest.skipUnless(DATA, "GABBRO_TEST_DATA is not set")
    def test_refinement_keeps_its_pace_where_stiff_links_cross_the_ranks(self) -> None:
        with gzip.open(Path(DATA) / "matrices" / "nos7.mtx.gz", "rt") as file:
            sizes, *entries = (line.split() for line in file if not line.startswith("%"))
        scattered = ((sorted(int(k) * 100 % 729 + 1 for k in (i, j)), value) for i, j, value in entries)
        lines = (f"{i} {j} {value}" for (j, i), value in scattered)
        a = self.file("a.mtx", market("coordinate real symmetric", " ".join(sizes), *lines))
        alone, across = self.both(2, a, "--precision", "refined", "--method", "cg", "--precond", "jacobi")
        self.assertEqual(across["mixed_precision"], "on_host")
        self.assertLess(across["iterations"], 2 * alone["iterations"])

    def test_corrections_are_combined_once_plain_steps_stall(self) -> None:
        """Rounding to single precision makes the determinant four times too large."""
        words = [self.matrix([1 - 2.9e-8, 1], [1, 1 + 6.1e-8]), "--rhs", self.columns("b.mtx", [1, -1]), "--tol", 1e-6]
        self.both(2, *words, "--precision", "refined", "--stay-on-device", "--method", "cg")

    def test_a_matrix_beyond_the_range_of_single_precision_is_refined(self) -> None:
        for scale in (1e60, 1e-60):
            a = self.matrix([3 * scale, scale], [scale, 7 * scale])
            reply = self.solve(2, a, "--precision", "refined", "--out", self.out)
            self.assertEqual(reply["mixed_precision"], "on_host")
            self.truthful(a, reply)

    def test_where_single_precision_is_not_enough(self) -> None:
        words = [self.matrix([1, 1], [1, 1 + 1e-9]), "--rhs", self.columns("b.mtx", [0, 1e-9]), "--tol", 1e-5]
        reply = self.solve(2, *words, "--precision", "refined", "--out", self.out)
        self.assertEqual(reply["mixed_precision"], "fell_back")
        self.expect_x([-1, 1], delta=1e-3)
        self.solve(2, *words, "--precision", "refined", "--stay-on-device", code=1)
        words = ["poisson7:2", "--rhs", self.columns("b.mtx", [1] * 8), "--precision", "single", "--tol", 1e-12]
        self.fails(2, words, 1, "stagnated", "--precision double")

    def test_one_rank_does_all_that_gabbro_does(self) -> None:
        with self.matrix([1, 0], [0, 2], [1, 1]).open() as piped:
            reply = self.solve(1, "-", "--method", "qr", stdin=piped)
        self.assertEqual((reply["method"], reply["rows"], reply["cols"]), ("qr", 3, 2))

    def test_a_long_x_is_gathered_in_order(self) -> None:
        n = 2 * 65536  # Each rank has exactly one full message.
        a = self.file(
            "a.mtx", market("coordinate pattern general", f"{n} {n} {n}", *(f"{i} {i}" for i in range(1, n + 1)))
        )
        b: list[complex] = [float(i) for i in range(n)]
        self.solve(2, a, "--rhs", self.columns("b.mtx", b), "--out", self.out)
        self.expect_x(b)


PEAK = """import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[2], sys.argv[2:]), 0)
print(usage.ru_maxrss, file=open(sys.argv[1], "w"), flush=True)"""


@unittest.skipUnless(sys.platform == "linux", "it needs Linux's count of a process's memory")
class Memory(AcrossRanks):
    def peak(self, ranks: int, matrix: object) -> int:
        """The largest of any rank, in KiB."""
        notes = [self.folder / f"peak{rank}" for rank in range(ranks)]
        wrappers = {rank: [sys.executable, "-S", "-c", PEAK, note] for rank, note in enumerate(notes)}
        words = ["--method", "cg", "--precond", "jacobi", "--max-iters", 2, "--out", self.folder / "x.npy"]
        self.assertEqual(self.solve(ranks, matrix, *words, wrappers=wrappers)["iterations"], 2)
        return max(int(note.read_text()) for note in notes)

    def test_it_falls_with_the_ranks(self) -> None:
        if run_json("solve", "poisson7:1")[1]["device"] != "cpu":
            self.skipTest("a driver's memory would hide the matrix's")
        if sanitized(PROGRAM):
            self.skipTest("a sanitizer holds on to memory that was freed")
        name = "poisson27:80" if SLOW else "poisson27:48"
        self.succeeds("convert", name, self.folder / "a.mtx")
        idle = self.peak(2, "poisson7:8")
        for matrix in (name, self.folder / "a.mtx"):
            peaks = {ranks: self.peak(ranks, matrix) - idle for ranks in some_of(1, 2, 4)}
            print(f"KiB a rank above {idle}, for {matrix}: {peaks}", file=sys.stderr)
            self.assertLess(peaks[2], 0.68 * peaks[1])
            self.assertLess(peaks[4], 0.65 * peaks[2])
