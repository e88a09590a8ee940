"""`gabbro inspect`."""

import math
import random

from support import BOEING, Case, array_text, coordinate_text, market, run, run_json


def by_definition(rows: list[list[complex]]) -> dict[str, object]:
    m, n = len(rows), len(rows[0])
    entries = [(i, j, v) for i, row in enumerate(rows) for j, v in enumerate(row) if v]
    lengths = [sum(1 for v in row if v) for row in rows]
    diagonal = [complex(rows[i][i]) for i in range(min(m, n))]
    return {
        "rows": m,
        "cols": n,
        "nnz": len(entries),
        "row_lengths": {"min": min(lengths), "mean": len(entries) / m, "max": max(lengths)},
        "empty_rows": lengths.count(0),
        "empty_cols": n - len({j for _, j, _ in entries}),
        "lower_bandwidth": max([0, *(i - j for i, j, _ in entries)]),
        "upper_bandwidth": max([0, *(j - i for i, j, _ in entries)]),
        "least_nonzero": min(abs(v) for _, _, v in entries),
        "largest_entry": max(abs(v) for _, _, v in entries),
        "diagonal": {
            "positive": sum(d.imag == 0 and d.real > 0 for d in diagonal),
            "negative": sum(d.imag == 0 and d.real < 0 for d in diagonal),
            "zero": diagonal.count(0),
            "least": min(map(abs, diagonal)),
            "largest": max(map(abs, diagonal)),
            "dominant_rows": sum(d != 0 and 2 * abs(d) >= sum(map(abs, rows[i])) for i, d in enumerate(diagonal)),
        },
    }


class Inspect(Case):
    def inspect(self, text: str) -> dict[str, object]:
        path = self.file("a.mtx", text)
        plain = run("inspect", path, "--plot", self.folder / "a.svg")
        self.assertEqual((plain.returncode, plain.stderr), (0, b""))
        self.assertNotRegex(plain.stdout.decode().partition("\n")[2], r"\bnan\b")
        return self.succeeds("inspect", path)

    def has(self, text: str, **expected: object) -> None:
        reply = self.inspect(text)
        self.assertEqual({key: reply[key] for key in expected}, expected)

    def test_each_figure_follows_its_definition(self) -> None:
        draw = random.Random(1)
        for m, n, extra in ((40, 40, 0), (40, 40, 3 - 4j), (70, 9, 0), (5, 60, 4j)):
            choices: list[complex] = [1.0, -2.0, 8.0, -0.25, extra]
            rows = [
                [draw.choice(choices) if draw.random() < (0.7 if i == j else 0.05) else 0 for j in range(n)]
                for i in range(m)
            ]
            norm = math.sqrt(sum(abs(v) ** 2 for row in rows for v in row))
            for text in (coordinate_text(rows), array_text(list(zip(*rows, strict=True)))):
                with self.subTest(m=m, n=n, kind=text[:40]):
                    self.has(text, frobenius_norm=norm, symmetry_found="general", **by_definition(rows))
                    asymmetry = self.succeeds("inspect", self.folder / "a.mtx")["asymmetry"]
                    if m != n:
                        self.assertIsNone(asymmetry)
                        continue
                    gaps = sum(abs(rows[i][j] - rows[j][i].conjugate()) ** 2 for i in range(n) for j in range(n))
                    self.assertAlmostEqual(asymmetry, math.sqrt(gaps) / norm, 14)

    def test_symmetry_as_declared_and_as_found(self) -> None:
        cases: list[tuple[list[list[complex]], str, bool]] = [
            ([[1, 2], [2, 0]], "symmetric", True),
            ([[0, 2], [-2, 0]], "skew-symmetric", True),
            ([[1, 2j], [-2j, 0]], "hermitian", True),
            ([[1j, 2j], [2j, 0]], "symmetric", True),
            ([[1, 2], [2 + 2**-51, 0]], "general", True),
            ([[1, 1e-300], [0, 1]], "general", False),
        ]
        for rows, found, pattern in cases:
            self.has(coordinate_text(rows), symmetry="general", symmetry_found=found, symmetric_pattern=pattern)
        stored_zero = market("coordinate real general", "2 2 1", "2 1 0")
        self.has(stored_zero, symmetry_found="symmetric", symmetric_pattern=False, nnz=1, zero_entries=1)
        repeated = market("coordinate integer symmetric", "2 2 3", "2 1 1", "2 1 2", "1 1 1")
        self.has(repeated, field="integer", symmetry="symmetric", nnz=3, frobenius_norm=math.sqrt(19), asymmetry=0)

    def test_the_norm_neither_overflows_nor_underflows(self) -> None:
        for scale in (2.0**1021, 2.0**600, 2.0**-600, 5e-324):
            self.has(coordinate_text([[3 * scale, 0], [4 * scale, 0]]), frobenius_norm=5 * scale)
        self.has(coordinate_text([[1.5e308, 1.5e308]]), frobenius_norm=None, infinite_entries=0)
        self.assertIn(b"beyond the range", run("inspect", self.folder / "a.mtx").stdout)

    def test_matrices_with_nothing_in_them(self) -> None:
        for m, n in ((0, 0), (0, 3), (3, 0), (3, 3)):
            self.has(
                market("coordinate real general", f"{m} {n} 0"), nnz=0, frobenius_norm=0, empty_rows=m, empty_cols=n
            )
        self.has(market("array real general", "0 0"), rows=0, largest_entry=None)

    def test_values_that_are_not_finite_are_counted(self) -> None:
        text = market("coordinate real symmetric", "3 3 3", "2 1 nan", "2 2 -inf", "3 3 2")
        self.has(
            text, nan_entries=2, infinite_entries=1, frobenius_norm=None, least_nonzero=2, symmetry_found="symmetric"
        )
        solver = self.succeeds("inspect", self.folder / "a.mtx")["solver"]
        self.assertIsNone(solver["method"])
        self.assertIn("NaN", solver["reason"])

    def test_the_solver_is_the_one_that_solve_begins_with(self) -> None:
        tall = [[1, 2], [3, 4], [5, 7]]
        names: list[object] = ["poisson7:4", "poisson7:48", "neumann7:6", "elasticity:12", "convection7:6:20"]
        names += [self.file("tall.mtx", coordinate_text(tall)), self.columns("wide.mtx", *tall)]
        names += [self.columns("definite.mtx", [2, 1j], [-1j, 2]), self.file("general.rua", BOEING)]
        seen = set()
        for name in names:
            solver = self.succeeds("inspect", name)["solver"]
            first = run_json("solve", name, "--max-iters", 1)[1]["attempts"][0]
            self.assertEqual((solver["method"], solver["precond"]), (first["method"], first["precond"]), name)
            self.assertIn(solver["reason"], run("inspect", name).stdout.decode())
            seen |= {solver["method"], solver["precond"]}
        self.assertLessEqual({"cg", "bicgstab", "qr", "cholesky", "jacobi", "amg"}, seen)

    def test_the_picture_in_the_terminal(self) -> None:
        shown = run("inspect", self.matrix([1, 0, 2], [0, 3, 0])).stdout.decode()
        self.assertTrue(shown.endswith("+------+\n|##  ##|\n|  ##  |\n+------+\n"), shown)
        lone = self.file("lone.mtx", market("coordinate pattern general", "100000 100000 1", "100000 1"))
        picture = run("inspect", lone).stdout.decode().split("\n\n")[1].splitlines()
        self.assertEqual(picture[1:25], [f"|{'':48}|"] * 23 + [f"|{'#':48}|"])

    def test_files_and_devices_are_checked(self) -> None:
        self.assertEqual(self.succeeds("inspect", "-", input=BOEING.encode())["right_hand_sides"], 1)
        self.refused(2, ["inspect", self.file("a.mtx", market("coordinate real general", "2 2 1", "0 1 1"))], "line 3")
        self.refused(3, ["inspect", "poisson7:2", "--device", "cuda:99"], "cuda:99")
