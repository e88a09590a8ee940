"""tar, .npy and .npz files, sound and damaged."""

import gzip
import io
import itertools
import struct
import tarfile
import zipfile

from formats import BOEING, MARKET, ROWS, Case, Pipe, csr_arrays, integers, npy, npz, rows_of, tar

SIDE = "%%MatrixMarket matrix array real general\n2 1\n7\n-8\n"


class Tar(Case):
    def test_members_in_any_order(self):
        members = {"m/m.mtx": MARKET, "m/m_b.mtx": SIDE, "m/m_coord.mtx": "not read", "m/._m.mtx": "nor this"}
        for order in itertools.permutations(members):
            a, b = self.read_both(tar({name: members[name] for name in order}))
            self.assertEqual((rows_of(a), b), (ROWS, [[7], [-8]]))

    def test_styles_and_names(self):
        for style in (tarfile.USTAR_FORMAT, tarfile.GNU_FORMAT, tarfile.PAX_FORMAT):
            self.assertEqual(self.read(tar({"d" * 120 + "/x_b/x_b.rb": BOEING}, "w", style)), ROWS)
        self.assertIsNone(self.read_both(tar({"README.txt": "words", "a.mtx": MARKET, "c_b.mtx": SIDE}))[1])

    def test_refusals(self):
        self.refused(tar({"a.mtx": MARKET, "c.mtx": MARKET}), "both 'a' and 'c'")
        self.refused(tar({"README": "words"}), "no matrix")
        self.refused(tar({"m/m.mtx": MARKET + "1 1 1\n"}), "m/m.mtx, line 7:")
        plain = tar({"m/m.mtx": MARKET, "m/m_b.mtx": SIDE}, "w", tarfile.USTAR_FORMAT)
        for length in (300, 520, 700, 1024, 1550):
            self.refused(plain[:length], "truncated")
        self.refused(plain.replace(b"m_b", b"m_c"), "corrupt")
        self.refused(gzip.compress(plain)[:-8] + bytes(8), "corrupt")


class Arrays(Case):
    def test_either_order(self):
        self.assertEqual(self.read(npy("<f8", (2, 3), struct.pack("<6d", *ROWS[0], *ROWS[1]))), ROWS)
        self.assertEqual(self.read(npy(">i2", (2, 2), struct.pack(">4h", 1, -2, 3, 4), True)), [[1, 3], [-2, 4]])
        self.assertEqual(self.read(npz({"x": integers(1, 2)})), [[1], [2]])

    def test_each_kind_of_zip(self):
        for how in itertools.product((zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), (io.BytesIO, Pipe), (False, True)):
            with self.subTest(how):
                self.assertEqual(self.read(npz(csr_arrays(), *how)), ROWS)

    def test_bad_arrays(self):
        self.refused(npy("<f8", (3,), bytes(17)), "2 of the 3")
        self.refused(npy("<f8", (1,), bytes(9)), "more data")
        self.refused(npy("<f8", (1, 1, 1), bytes(8)), "3 dimensions")
        self.refused(npy("<f8", (-1,), b""), "negative")
        self.refused(npy("<f8", (2**62, 2**62, 0), b""), "memory")
        self.refused(npy("|O", (1,), b"a pickle"), "'|O'")
        self.refused(npy([("x", "<f8")], (1,), bytes(8)), "records")

    def test_bad_sparse_arrays(self):
        for key, array, cause in (
            ("indices", integers(0, 3, 0, 1), "index 3 is outside"),
            ("indices", integers(0, -1, 0, 1), "index -1 is outside"),
            ("indices", integers(0, 1, 0), "needs 4"),
            ("indptr", integers(0, 5, 4), "'indptr'"),
            ("indptr", integers(0, 3, 2), "'indptr'"),
            ("indptr", npy("<f8", (3,), bytes(24)), "integers"),
            ("shape", integers(-2, 3), "negative"),
            ("format", npy("|S3", (), b"coo"), "'row'"),
            ("format", npy("|S3", (), b"lil"), "'lil'"),
        ):
            self.refused(npz({**csr_arrays(), key: array}), cause)
        self.refused(npz({"x": integers(1), "y": integers(2)}), "2 arrays")

    def test_damaged_zip(self):
        sound = npz(csr_arrays(), zipfile.ZIP_STORED)
        self.refused(sound.replace(struct.pack("<d", 1.5), struct.pack("<d", 2.5)), "'data.npy'", "corrupt")
        for length in (10, 60, 200, sound.index(b"PK\x01\x02")):
            self.refused(sound[:length], "truncated")
        self.refused(sound.replace(b"indices.npy", b"content.xml"), "zip archive", "CSV")


class Damage(Case):
    def test_a_cut_or_a_transfer_as_text_never_changes_the_values(self):
        array = npy("<i8", (2,), struct.pack("<2q", 10, 13))
        for data in (array, npz({"x": array}, zipfile.ZIP_STORED), npz(csr_arrays()), tar({"m/m.mtx": MARKET})):
            clean = self.read(data)
            changes = [data.replace(b"\n", b"\r\n"), data.replace(b"\r", b""), data.decode("latin-1").encode()]
            for changed in changes + [data[:length] for length in range(1, len(data), len(data) // 12)]:
                with self.subTest(changed[:20], length=len(changed)):
                    done = self.attempt(changed)
                    self.assertIn(done.returncode, (0, 2))
                    if done.returncode == 0:
                        self.assertEqual(self.read(changed), clean)
