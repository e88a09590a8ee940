"""The pictures of `--plot`."""

import math
import os
import random
import re
import sys
import unittest
from xml.etree import ElementTree

from support import POSIX, Case, Json, market, run, run_json

SVG = "{http://www.w3.org/2000/svg}"


class Plots(Case):
    def draw(self, *words: object) -> Json:
        self.plot = self.folder / "plot.svg"
        self.plot.unlink(missing_ok=True)
        reply = run_json(*words, "--plot", self.plot)[1]
        self.assertEqual(reply.get("plot"), str(self.plot), reply)
        self.picture = ElementTree.parse(self.plot).getroot()
        self.words = [element.text or "" for element in self.picture.iter(SVG + "text")]
        for element in self.picture:
            self.assertNotRegex(" ".join(element.attrib.values()), "nan|inf")
        return reply

    def curves(self) -> list[list[tuple[float, float]]]:
        """The points of each attempt, as iteration and power of ten, read off the axes' labels."""
        labels = [(e.text or "", float(e.attrib["x"]), float(e.attrib["y"])) for e in self.picture.iter(SVG + "text")]
        powers = [(math.log10(float(text)), y - 4) for text, _, y in labels if re.fullmatch(r"1e-?\d+", text)]
        ticks = [(float(text), x) for text, x, _ in labels if text.isdigit() and x >= 76]

        def value(marks: list[tuple[float, float]], place: str) -> float:
            (low, start), (high, end) = marks[0], marks[-1]
            return low + (high - low) * (float(place) - start) / (end - start)

        steps = [path.attrib["d"] for path in self.picture.iter(SVG + "path") if "h0" in path.attrib["d"]]
        return [
            [(value(ticks, x), value(powers, y)) for x, y in re.findall(r"[ML]([\d.]+) ([\d.]+)", d)] for d in steps
        ]

    def cells(self) -> set[tuple[int, int]]:
        filled: set[tuple[int, int]] = set()
        for path in self.picture.iter(SVG + "path"):
            i = j = 0
            for move, across, down, length in re.findall(r"([Mm])(\d+) (\d+)(?:\.5)?h(\d+)", path.attrib["d"]):
                i, j = (int(down), int(across)) if move == "M" else (i, j + int(across))
                filled |= {(i, j + k) for k in range(int(length))}
                j += int(length)
        return filled

    def test_the_curve_runs_from_1_to_the_residual(self) -> None:
        for extra in ([], ["--precision", "refined"]):
            reply = self.draw("solve", "diffusion7:10", *extra)
            [curve] = self.curves()
            self.assertEqual([round(x) for x, _ in curve], list(range(reply["iterations"] + 1)))
            self.assertAlmostEqual(curve[0][1], 0, 1)
            self.assertAlmostEqual(curve[-1][1], math.log10(reply["residual"]), 1)
            self.assertIn("tolerance: 1e-08", self.words)

    def test_each_attempt_has_its_stretch(self) -> None:
        n = 3000
        shift = market("coordinate pattern general", f"{n} {n} {n}", *(f"{i + 1} {(i + 1) % n + 1}" for i in range(n)))
        b = self.columns("b.mtx", [1] + [0] * (n - 1))
        attempts = self.draw("solve", self.file("a.mtx", shift), "--rhs", b)["attempts"]
        self.assertGreater(len(attempts), 1)
        self.assertEqual([round(c[-1][0] - c[0][0]) for c in self.curves()], [a["iterations"] for a in attempts])
        # GMRES gains nothing here, and must not be drawn with the fall that the factorization brings.
        self.assertAlmostEqual(self.curves()[0][-1][1], 0, 1)
        for attempt in attempts:
            self.assertTrue(any(w.startswith(attempt["method"]) and attempt["status"] in w for w in self.words))

    def test_a_long_history_is_thinned(self) -> None:
        n = 300
        lines = [f"{i} {i} 2" for i in range(1, n + 1)] + [f"{i + 1} {i} -1" for i in range(1, n)]
        a = self.file("a.mtx", market("coordinate real symmetric", f"{n} {n} {len(lines)}", *lines))
        reply = self.draw("solve", a, "--method", "refinement", "--precond", "jacobi", "--max-iters", 40000)
        self.assertEqual((reply["status"], reply["iterations"]), ("not_converged", 40000))
        self.assertAlmostEqual(self.curves()[0][-1][0], 40000, delta=20)
        self.assertLess(self.plot.stat().st_size, 25_000)

    def test_solves_with_little_to_draw(self) -> None:
        cases: list[tuple[list[list[float]], list[object], str]] = [
            ([[2, 0], [0, 4]], ["--method", "lu"], "step of refinement"),
            ([[1, 1], [1, 1]], ["--method", "cholesky"], "cholesky: "),
            ([[0, 1], [1, 0]], ["--method", "cg", "--precond", "jacobi"], "zero_diagonal"),
            ([[2, 0], [0, 4]], ["--rhs", self.columns("zero.mtx", [0, 0])], "true residual of x: 0"),
            ([[2, 1], [1, 4]], ["--rhs", self.columns("two.mtx", [1, 0], [0, 1])], "2 columns"),
            ([[2, 1], [1, 4]], ["--guess", self.columns("far.mtx", [1e300, 0]), "--abs-tol", 1], "iteration"),
            ([[1], [2]], ["--rhs", self.columns("b.mtx", [1, 0])], "normal residual"),
        ]
        for rows, flags, phrase in cases:
            with self.subTest(phrase):
                self.draw("solve", self.matrix(*rows), *flags)
                self.assertIn(phrase, "\n".join(self.words))

    def test_a_small_matrix_is_drawn_entry_by_entry(self) -> None:
        draw = random.Random(2)
        rows = [[float(draw.random() < 0.4) for _ in range(50)] for _ in range(30)]
        self.draw("inspect", self.matrix(*rows))
        self.assertEqual(self.cells(), {(i, j) for i in range(30) for j in range(50) if rows[i][j]})

    def test_the_busiest_pattern_stays_small(self) -> None:
        # Each cell has another shade than its neighbours.
        blocks = [(i, j) for i in range(200) for j in range(200)]
        lines = [f"{9 * i + 1 + k} {9 * j + 1}" for i, j in blocks for k in range((1, 2, 3, 4, 8)[(i + j) % 5])]
        self.draw(
            "inspect", self.file("a.mtx", market("coordinate pattern general", f"1800 1800 {len(lines)}", *lines))
        )
        self.assertEqual(self.cells(), set(blocks))
        self.assertLess(self.plot.stat().st_size, 270_000)

    @unittest.skipUnless(sys.platform == "linux", "other systems refuse such names")
    def test_names_stay_text(self) -> None:
        name = os.fsdecode(b"<b>&amp;\"']]>\x01\x1b\n\xe9\xef\xbf\xbf\xed\xa0\x80 \xe8\xa1\x8c")
        self.file(name, market("array real general", "1 1", "2"))
        for command in ("solve", "inspect"):
            self.succeeds(command, name, "--plot", "a.svg", cwd=self.folder)
            title = ElementTree.parse(self.folder / "a.svg").getroot().findtext(SVG + "title", "")
            self.assertRegex(title, " <b>&amp;\"']]>\ufffd{6,8} 行$")

    def test_the_destination_is_checked_first(self) -> None:
        kept = self.file("kept.svg", "precious")
        for command in ("solve", "inspect"):
            start = [command, "absent.mtx", "--plot"]
            self.refused(2, [*start, self.folder / "a.png"], ".svg")
            self.refused(3, [*start, self.folder / "nowhere" / "a.svg"], "folder")
            self.refused(2, [*start, kept], "absent.mtx")
            self.refused(2, [command, kept, "--plot", kept], "overwrite")
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["precious"])

    @unittest.skipUnless(POSIX, "it needs /dev/stdout and links")
    def test_streams_and_links(self) -> None:
        piped = run("inspect", "poisson7:2", "--plot", "/dev/stdout").stdout
        link = self.folder / "link.svg"
        link.symlink_to(self.file("real.svg", ""))
        self.succeeds("inspect", "poisson7:2", "--plot", link)
        self.assertEqual((link.is_symlink(), link.read_bytes()), (True, piped))
        self.assertEqual(run("solve", "poisson7:2", "--plot", "/dev/stdout", "--out", "/dev/stdout").returncode, 2)
