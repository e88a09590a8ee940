"""Making files with Python's standard library, and reading them through the program that GABBRO_COPY_FILE names."""

import io
import os
import struct
import subprocess
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

PROGRAM = os.path.abspath(os.environ.get("GABBRO_COPY_FILE", "build/bin/gabbro-copy-file"))
BANNER = "%%MatrixMarket matrix coordinate real general\n"

# The same matrix in each text format.
ROWS = [[1.5, 0, -2000], [0.45, 1, 0]]
MARKET = BANNER + "2 3 4\n1 1 1.5\n2 1 0.45\n2 2 1\n1 3 -2.0e+03\n"
TABLE = "1.5,0,-2.0e+03\n0.45,1,0\n"
BOEING = """A title
             5             1             1             2             1
RRA                        2             3             4             0
(4I1)           (4I2)           (2E9.2)             (2E9.2)
F                          1             0
1345
 1 2 2 1
 1.50E+00 0.45E+00
 1.00E+00-2.00E+03
 7.00E+00-8.00E+00
"""


def npy(descr, shape, data, fortran=False):
    header = repr({"descr": descr, "fortran_order": fortran, "shape": shape}).encode() + b"\n"
    return b"\x93NUMPY\x01\0" + struct.pack("<H", len(header)) + header + data


def integers(*values):
    return npy("<i8", (len(values),), struct.pack(f"<{len(values)}q", *values))


def csr_arrays():
    return {
        "indices": integers(0, 2, 0, 1),
        "indptr": integers(0, 2, 4),
        "format": npy("|S3", (), b"csr"),
        "shape": integers(2, 3),
        "data": npy("<f8", (4,), struct.pack("<4d", 1.5, -2000, 0.45, 1)),
    }


class Pipe(io.BytesIO):
    """A zip archive that is written to this has its sizes after each member."""

    def seek(self, *_):
        raise OSError("a pipe cannot seek")


def npz(arrays, method=zipfile.ZIP_DEFLATED, stream=io.BytesIO, wide=True):
    file = stream()
    with zipfile.ZipFile(file, "w", method) as archive:
        for key, data in arrays.items():
            with archive.open(f"{key}.npy", "w", force_zip64=wide) as member:
                member.write(data)
    return file.getvalue()


def tar(members, mode="w:gz", style=tarfile.PAX_FORMAT):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=mode, format=style) as archive:
        for name, text in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    return file.getvalue()


def rows_of(market):
    """From a general Matrix Market file with no comments."""
    banner, size, *lines = market.splitlines()
    m, n = map(int, size.split()[:2])
    rows = [[0] * n for _ in range(m)]
    for k, words in enumerate(map(str.split, lines)):
        i, j = (k % m, k // m) if "array" in banner else (int(words.pop(0)) - 1, int(words.pop(0)) - 1)
        rows[i][j] = complex(*map(float, words))
    return rows


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def attempt(self, data, *words, **options):
        """The data goes through a pipe, so only its contents tell its format."""
        data = data.encode() if isinstance(data, str) else data
        return subprocess.run([PROGRAM, "-", *words], input=data, capture_output=True, check=False, **options)

    def read_both(self, data):
        """The matrix as Matrix Market, and the rows of its right-hand sides or None."""
        a, b = self.folder / "a.mtx", self.folder / "b.mtx"
        b.unlink(missing_ok=True)
        done = self.attempt(data, a, b)
        self.assertEqual(done.returncode, 0, done.stderr)
        return a.read_text(), rows_of(b.read_text()) if b.exists() else None

    def read(self, data):
        return rows_of(self.read_both(data)[0])

    def refused(self, data, *phrases):
        with self.subTest(data=data[:60]):
            done = self.attempt(data)
            self.assertEqual(done.returncode, 2, done.stderr)
            for phrase in phrases:
                self.assertIn(phrase, done.stderr.decode())
