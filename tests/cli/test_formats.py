"""Each format in each place where a command takes or gives a file."""

import io
import tarfile
from pathlib import Path

import reference
from support import BOEING, FORMATS, Case, array_text, coordinate_text, run


class Formats(Case):
    def converted(self, source: Path, name: str) -> Path:
        self.succeeds("convert", source, self.folder / name)
        return self.folder / name

    def holds(self, path: Path, *columns: list[float]) -> None:
        found = reference.read(self.converted(path, "found.mtx"))
        self.assertEqual((found.rows, found.cols), (len(columns[0]), len(columns)))
        for j, column in enumerate(columns):
            for value, wanted in zip(found.column(j), column, strict=True):
                self.assertAlmostEqual(value, wanted, 9)

    def archive(self, *b: list[float]) -> Path:
        path = self.folder / "m.tar.gz"
        with tarfile.open(path, "w:gz") as archive:
            for name, text in (("m/m.mtx", coordinate_text([[2, 0], [1, 4]])), ("m/m_b.mtx", array_text(b))):
                member = tarfile.TarInfo(name)
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text.encode()))
        return path

    def test_every_format_everywhere(self) -> None:
        matrix = self.matrix([4, 0, 0], [0, 2, 0], [0, 0, 1])
        sides = self.columns("b.mtx", [4, 4, 3], [2, 1, 7])
        for extension in FORMATS:
            with self.subTest(extension):
                a, b = self.converted(matrix, "A" + extension), self.converted(sides, "B" + extension)
                x = self.folder / ("x" + extension)
                self.succeeds("solve", a, "--rhs", b, "--out", x)
                self.holds(x, [1, 2, 3], [0.5, 0.5, 7])
                self.assertEqual(self.succeeds("solve", a, "--rhs", b, "--guess", x, "--method", "cg")["iterations"], 0)
                self.succeeds("eig", a, "--out", x)
                self.holds(x, [1, 2, 4])
                self.succeeds("svd", a, "--out", x, "--left-vectors", b)
                self.holds(x, [4, 2, 1])
                self.assertEqual(self.succeeds("inspect", b)["nnz"], 3)

    def test_one_solution_has_one_index_in_numpy(self) -> None:
        x = self.folder / "x.npy"
        self.succeeds("solve", "poisson7:2", "--out", x)
        self.assertIn(b"(8,)", x.read_bytes()[:128])

    def test_the_files_own_right_hand_sides_are_used(self) -> None:
        for path, x in ((self.file("a.rua", BOEING), [[3, 2]]), (self.archive([6, 11], [2, 1]), [[3, 2], [1, 0]])):
            reply = self.succeeds("solve", path, "--out", self.out)
            self.assertEqual((reply["rhs_source"], reply["rhs"]), ("matrix", f"from {path} itself"))
            self.holds(self.out, *x)
            self.assertIn("itself, as no --rhs was given", run("solve", path).stdout.decode())

    def test_rhs_wins_over_them(self) -> None:
        path = self.file("a.rua", BOEING)
        self.assertEqual(self.succeeds("solve", path, "--rhs", "none", "--out", self.out)["rhs"], "b = A*1")
        self.holds(self.out, [1, 1])
        reply = self.succeeds("solve", path, "--rhs", self.columns("b.mtx", [2, 1]), "--out", self.out)
        self.assertEqual(reply["rhs_source"], "file")
        self.holds(self.out, [1, 0])

    def test_those_of_another_length_are_passed_over_with_a_warning(self) -> None:
        reply = self.succeeds("solve", self.archive([1, 2, 3]))
        self.assertEqual(reply["rhs_source"], "ones")
        self.assertIn("3 x 1", reply["warning"])

    def test_a_column_with_decimal_commas_is_one_right_hand_side(self) -> None:
        a = self.matrix([1, 0, 0], [0, 1, 0], [0, 0, 1])
        reply = self.succeeds("solve", a, "--rhs", self.file("b.csv", "1,5\n2,05\n-3\n"), "--out", self.out)
        self.holds(self.out, [1.5, 2.05, -3])
        self.assertNotIn("warning", reply)
        self.refused(2, ["solve", a, "--rhs", self.file("b.csv", "1,4\n2,5\n3,7\n")], "ambiguous", "b.csv", "sep=")
        for command in ("solve", "svd", "inspect"):
            self.assertIn("sep=", self.succeeds(command, self.folder / "b.csv")["warning"])
