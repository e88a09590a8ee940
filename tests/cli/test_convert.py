"""`gabbro convert`."""

import gzip
import struct
import unittest
from pathlib import Path

import reference
from support import BOEING, FORMATS, POSIX, Case, array_text, market, run

AWKWARD = [0.1, -0.0, 5e-324, 1.7976931348623157e308, 1 / 3, float("-inf"), 1e22, 2.0**53 + 2]
DECLARED = [
    market("coordinate real symmetric", "3 3 3", "1 1 0.1", "3 1 -0", "3 2 5e-324"),
    market("coordinate complex hermitian", "2 2 2", "2 1 0.5 -0.25", "2 2 3 0"),
    market("coordinate complex symmetric", "2 2 1", "2 1 0.5 -0.25"),
    market("coordinate integer skew-symmetric", "3 3 1", "3 2 -9007199254740991"),
    market("coordinate integer general", "2 3 2", "1 3 1000000", "2 1 0"),
    market("coordinate pattern symmetric", "3 3 2", "2 1", "3 3"),
    market("coordinate pattern general", "4 2 0"),
    market("array real symmetric", "3 3", *"123456"),
    market("array integer skew-symmetric", "3 3", *"123"),
    market("array complex hermitian", "2 2", "1 0", "2 -3", "4 0"),
    market("array integer general", "0 2"),
]


def bits(path: Path) -> list[bytes]:
    return [struct.pack("2d", value.real, value.imag) for _, _, value in reference.read(path).entries]


class Convert(Case):
    def convert(self, source: object, name: str, *flags: object) -> tuple[Path, str]:
        path = self.folder / name
        return path, self.succeeds("convert", source, path, *flags).get("warning", "")

    def test_every_format_keeps_every_bit(self) -> None:
        pairs = [complex(re, im) for re, im in zip(AWKWARD, reversed(AWKWARD), strict=True)]
        for values in (AWKWARD, pairs):
            start = self.file("a.mtx", array_text([values[:4], values[4:]]))
            for first, second in zip(FORMATS, FORMATS[3:] + FORMATS[:3], strict=True):
                with self.subTest(first=first, second=second):
                    path = start
                    for name in ("b" + first, "c" + second, "d.mtx"):
                        path, warning = self.convert(path, name)
                        self.assertEqual(warning, "")
                    self.assertEqual(bits(path), bits(start))

    def test_matrix_market_keeps_field_symmetry_and_storage(self) -> None:
        for text in DECLARED:
            with self.subTest(text[:60]):
                packed, warning = self.convert(self.file("a.mtx", text), "b.mtx.gz")
                self.assertEqual((gzip.decompress(packed.read_bytes()).decode(), warning), (text, ""))
                self.assertEqual(self.convert(packed, "c.mtx")[0].read_text(), text)

    def test_the_upper_triangle_and_summed_duplicates(self) -> None:
        upper = self.file("a.mtx", market("coordinate real skew-symmetric", "2 2 1", "1 2 3"))
        self.assertEqual(self.convert(upper, "b.mtx")[0].read_text().splitlines()[1:], ["2 2 1", "2 1 -3"])
        twice = self.file("a.mtx", market("coordinate pattern general", "2 2 2", "1 2", "1 2"))
        norms = [self.succeeds("inspect", path)["frobenius_norm"] for path in (twice, self.convert(twice, "b.mtx")[0])]
        self.assertEqual(norms[0], norms[1])

    def test_a_symmetric_file_of_several_pieces(self) -> None:
        whole = self.convert("diffusion27:12", "a.npz")[0]
        halves = [self.convert("diffusion27:12", f"{n}.mtx.gz", "--threads", n)[0] for n in (1, 3)]
        self.assertEqual(halves[0].read_bytes(), halves[1].read_bytes())
        self.assertEqual(self.succeeds("inspect", halves[0])["symmetry"], "symmetric")
        self.assertEqual(self.convert(halves[0], "b.npz")[0].read_bytes(), whole.read_bytes())

    def test_sparse_stays_sparse_with_its_stored_zeros(self) -> None:
        text = market("coordinate real general", "3 2 3", "1 2 0", "2 1 -0", "3 2 0.1")
        packed, warning = self.convert(self.file("a.mtx", text), "b.npz")
        self.assertEqual((self.convert(packed, "c.mtx")[0].read_text(), warning), (text, ""))
        self.assertIn("2 stored zeros", self.convert(packed, "d.npy")[1])

    def test_storage_changes_on_request(self) -> None:
        sparse = self.convert(self.file("a.csv", "1.5,0,0\n0,0,2\n"), "b.mtx", "--sparse")[0]
        self.assertEqual(sparse.read_text(), market("coordinate real general", "2 3 2", "1 1 1.5", "2 3 2"))
        dense = self.convert(sparse, "c.mtx", "--dense")[0]
        self.assertEqual(dense.read_text(), market("array real general", "2 3", "1.5", *"00002"))
        self.refused(2, ["convert", sparse, self.folder / "d.csv", "--sparse"], ".npz")
        self.refused(2, ["convert", sparse, self.out, "--sparse", "--dense"], "not both")

    def test_each_loss_is_named(self) -> None:
        for text, name, phrase in (
            (DECLARED[0], "b.npz", "symmetric"),
            (DECLARED[4], "b.npz", "integers"),
            (DECLARED[5], "b.csv", "pattern"),
            (market("coordinate pattern general", "2 2 2", "1 2", "1 2"), "b.mtx", "as integers"),
            (market("array integer general", "1 1", "9007199254740993"), "b.mtx", "2^53"),
            (market("array real general", "1 1", "nan"), "b.mtx", "payload"),
            (BOEING, "b.mtx", "--rhs-out"),
            ("1,5\n2,5\n3,5\n", "b.mtx", "sep="),
        ):
            with self.subTest(phrase):
                source = self.file("a", text)
                self.assertIn(phrase, self.convert(source, name)[1])
                self.assertIn(phrase, run("convert", source, self.folder / name).stderr.decode())

    def test_right_hand_sides_are_written_on_request(self) -> None:
        source, b = self.file("a.rua", BOEING), self.folder / "b.mtx"
        self.assertEqual(self.convert(source, "x.mtx", "--rhs-out", b)[1], "")
        self.assertEqual(reference.read(b).column(), [6, 11])
        self.refused(2, ["convert", self.out, self.folder / "c.npy", "--rhs-out", b], "no right-hand sides")
        self.refused(2, ["convert", source, b, "--rhs-out", b], "same file")
        self.refused(2, ["convert", b, self.out, "--rhs-out", b], "overwrite")

    def test_in_place(self) -> None:
        path = self.file("a.mtx", DECLARED[0].replace("\n", "\r\n"))
        self.assertEqual(self.convert(path, "a.mtx")[0].read_bytes(), DECLARED[0].encode())
        self.refused(2, ["convert", self.file("a.mtx", BOEING), path], "in place", "--rhs-out")
        self.refused(2, ["convert", self.file("cut.mtx", DECLARED[0][:-12]), self.folder / "cut.mtx"], "cut.mtx")
        self.assertEqual((path.read_text(), (self.folder / "cut.mtx").read_text()), (BOEING, DECLARED[0][:-12]))
        self.assertEqual(list(self.folder.glob(".*")), [])

    def test_a_table_is_not_stripped_of_its_names(self) -> None:
        text = ",height,weight\nAda,1.7,61.5\nBo,1.8,77.0\n"
        path = self.file("a.csv", text)
        self.refused(2, ["convert", path, path], "in place", "names")
        self.assertEqual(path.read_text(), text)

    def test_the_destination_is_checked_first(self) -> None:
        self.refused(2, ["convert", "absent.mtx", self.folder / "a.xlsx"], ".npz")
        self.refused(3, ["convert", "absent.mtx", self.folder / "nowhere" / "a.mtx"], "folder")
        self.refused(2, ["convert", "poisson7:2", "-"], "/dev/stdout")
        self.refused(2, ["convert", "poisson7:2"], "OUT")

    @unittest.skipUnless(POSIX, "it needs /dev/stdout")
    def test_from_pipe_to_pipe(self) -> None:
        done = run("convert", "-", "/dev/stdout", input=DECLARED[0].encode())
        self.assertEqual((done.returncode, done.stdout.decode()), (0, DECLARED[0]))
