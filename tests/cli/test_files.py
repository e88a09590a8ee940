"""Inputs and --out. None of it depends on the device."""

import gzip
import os
import sys
import unittest

import reference
from support import POSIX, Case, run, run_json

BANNER = "%%MatrixMarket matrix coordinate real general\n"
DIAGONAL = BANNER + "2 2 2\n1 1 2\n2 2 4\n"
ONES = b"%%MatrixMarket matrix array real general\n2 1\n1\n1\n"


class Inputs(Case):
    def test_bad_input_leaves_the_output_untouched(self) -> None:
        self.out.write_text("precious")
        good = self.file("good.mtx", DIAGONAL)
        cases: list[tuple[list[object], list[str]]] = [
            ([self.folder / "absent.mtx"], ["absent.mtx"]),
            ([self.file("short.mtx", BANNER + "2 2 2\n1 1 2\n")], ["short.mtx, line 3", "1 of the 2"]),
            ([self.file("cut.mtx.gz", gzip.compress(DIAGONAL.encode())[:-9])], ["cut.mtx.gz", "truncated"]),
            ([self.file("nan.mtx", BANNER + "2 2 1\n2 1 nan\n")], ["nan.mtx, line 3", "row 2, column 1", "NaN"]),
            ([self.file("wide.mtx", BANNER + "2 3 0\n"), "--method", "lu"], ["2 x 3", "square"]),
            ([self.file("sum.mtx", BANNER + "2 2 2\n2 1 1e308\n2 2 1e308\n")], ["A*1", "row 2"]),
            ([good, "--options", self.file("o.json", '{\n"tolerence": 1}')], ["o.json:2", '"tolerence"', "tolerance"]),
            ([good, "--null-space", self.columns("n3.mtx", [1, 2, 3])], ["null space", "n3.mtx is 3 x 1"]),
            ([good, "--near-null-space", self.folder / "n3.mtx"], ["near null space", "n3.mtx is 3 x 1"]),
            ([good, "--rhs", self.columns("b3.mtx", [1, 2, 3])], ["b3.mtx is 3 x 1", "2 x 2"]),
            ([good, "--rhs", self.columns("inf.mtx", [1, float("inf")])], ["inf.mtx, line 4", "infinite"]),
            ([good, "--guess", self.columns("x2.mtx", [1, 2], [3, 4])], ["x2.mtx is 2 x 2", "2 x 1"]),
            (["poisson7:0"], ["poisson7:0"]),
            (["-"], ["standard input is empty"]),
        ]
        for words, phrases in cases:
            with self.subTest(phrases[0]):
                self.refused(2, ["solve", *words, "--out", self.out], *phrases)
                self.assertEqual(self.out.read_text(), "precious")
        self.assertEqual(list(self.folder.glob(".*")), [])

    def test_standard_input_plain_or_packed(self) -> None:
        text = DIAGONAL.encode()
        in_members = gzip.compress(text[:20]) + gzip.compress(text[20:]) + bytes(7)
        for data in (text, gzip.compress(text), in_members, gzip.compress(DIAGONAL.encode("utf-16"))):
            code, reply = run_json("solve", "-", "--out", self.out, input=data)
            self.assertEqual((code, reply["matrix"], self.out.read_bytes()), (0, "standard input", ONES))
        run_json("solve", self.file("a.mtx", DIAGONAL), "--rhs", "-", "--out", self.out, input=ONES)
        self.assertEqual(reference.read(self.out).column(), [0.5, 0.25])

    def test_names_stay_text_in_json(self) -> None:
        path = self.file("matrice été 行.mtx", DIAGONAL)
        self.assertEqual(run_json("solve", path)[1]["matrix"], str(path))

    @unittest.skipUnless(sys.platform == "linux", "other systems refuse such names")
    def test_names_that_are_not_utf8(self) -> None:
        name = os.fsdecode(b'caf\xe9 "\\\n.mtx')
        self.refused(2, ["solve", self.folder / name], 'caf\ufffd "\\\n.mtx')
        code, reply = run_json("solve", self.file(name, DIAGONAL))
        self.assertEqual((code, reply["matrix"]), (0, f'{self.folder}/caf\ufffd "\\\n.mtx'))

    def test_text_that_unpacks_to_nothing_useful_is_refused(self) -> None:
        filler = gzip.compress(b"%" * 999 + b"\n" + (b" " * 999 + b"\n") * 999) * 1000
        for start in (BANNER, BANNER + "1 1 1\n"):
            self.refused(2, ["solve", self.file("bomb.gz", gzip.compress(start.encode()) + filler)], "limit")


class Output(Case):
    def test_a_bad_destination_is_found_before_the_input_is_read(self) -> None:
        start = ["solve", self.folder / "absent.mtx", "--out"]
        self.refused(2, [*start, self.folder / "x.xlsx"], "x.xlsx", ".mtx")
        self.refused(3, [*start, self.folder / "nowhere" / "x.mtx"], "x.mtx", "folder")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_an_input_is_not_overwritten_but_a_guess_is(self) -> None:
        a = self.file("a.mtx", DIAGONAL)
        self.refused(2, ["solve", a, "--out", self.folder / "." / "a.mtx"], "overwrite")
        with a.open() as redirected:
            self.refused(2, ["solve", "-", "--out", a], "overwrite", stdin=redirected)
        self.assertEqual(a.read_text(), DIAGONAL)
        self.assertEqual(run_json("solve", a, "--guess", self.columns("x.mtx", [0, 0]), "--out", self.out)[0], 0)
        self.assertEqual(self.out.read_bytes(), ONES)

    def test_gzip_of_several_pieces_is_standard(self) -> None:
        packed = self.folder / "x.mtx.gz"
        for out in (self.out, packed):
            self.assertEqual(run_json("solve", "diffusion7:42", "--tol", "0.1", "--out", out)[0], 0)
        self.assertEqual(gzip.decompress(packed.read_bytes()), self.out.read_bytes())

    @unittest.skipUnless(POSIX, "it needs /dev/stdout")
    def test_standard_output_holds_x_alone(self) -> None:
        words = ["solve", self.file("a.mtx", DIAGONAL), "--out", "/dev/stdout"]
        piped = run(*words)
        self.assertEqual((piped.returncode, piped.stdout), (0, ONES))
        self.assertIn(b"converged", piped.stderr)
        log = self.file("log", "earlier\n")
        with log.open("ab") as appended:
            self.assertEqual(run(*words, stdout=appended).returncode, 0)
        self.assertEqual(log.read_bytes(), b"earlier\n" + ONES)
        self.assertEqual(run_json(*words)[0], 2)

    @unittest.skipUnless(POSIX, "it needs named pipes")
    def test_a_named_pipe_is_written_and_not_replaced(self) -> None:
        os.mkfifo(self.out)
        with os.fdopen(os.open(self.out, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
            self.assertEqual(run_json("solve", self.file("a.mtx", DIAGONAL), "--out", self.out)[0], 0)
            self.assertEqual(pipe.read(), ONES)
        self.assertTrue(self.out.is_fifo())

    @unittest.skipUnless(POSIX, "it needs a limit on file sizes")
    def test_a_write_that_fails_halfway_leaves_the_old_file(self) -> None:
        import resource

        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

        self.out.write_text("precious")
        self.refused(3, ["solve", "diffusion7:12", "--out", self.out], "cannot write", preexec_fn=limit)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["precious"])
