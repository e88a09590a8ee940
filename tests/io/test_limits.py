"""With 1 GiB of memory, a hostile file is refused within 2 s of processor time."""

import gzip
import io
import re
import subprocess
import sys
import tarfile
import unittest
import zipfile

from formats import BANNER, BOEING, PROGRAM, Case, csr_arrays, integers, npy, npz, tar

HUGE = 10**12
BOEING_START = BOEING[: BOEING.index("1345")]


def bomb(start, filler):
    """8 GB of the filler."""
    return gzip.compress(start) + gzip.compress(filler * (4_000_000 // len(filler))) * 2000


def tar_header(name):
    info = tarfile.TarInfo(name)
    info.size = HUGE
    return info.tobuf(tarfile.GNU_FORMAT)


@unittest.skipUnless(sys.platform == "linux", "it needs Linux's limits on a process")
class Limits(Case):
    CAPPED = ("sh", "-c", 'ulimit -v 1048576 && exec "$0" "$@"', PROGRAM, "-")

    def setUp(self):
        super().setUp()
        if b"Sanitizer" in subprocess.run(self.CAPPED, input=b"1", capture_output=True, check=False).stderr:
            self.skipTest("a sanitizer does not start under the cap")

    def stopped(self, cause, data, endless=b""):
        import resource  # Windows has none.

        with self.subTest(data=data[:40], endless=endless[:10]):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            with subprocess.Popen(self.CAPPED, bufsize=0, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as child:
                try:
                    child.stdin.write(data.encode() if isinstance(data, str) else data)
                    while endless:
                        child.stdin.write(endless * 65536)
                except BrokenPipeError:
                    pass
                child.stdin.close()
                message = child.stderr.read().decode()
            self.assertEqual(child.returncode, 2, message)
            self.assertRegex(message, cause)
            self.assertLess(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, 2)

    def test_huge_declarations(self):
        self.stopped("would take", BANNER + f"{HUGE} 1 1\n1 1 1\n")
        self.stopped("truncated", BANNER + f"1 1 {HUGE}\n1 1 1\n")
        for sizes in (f"{HUGE} 1 1", f"1 {HUGE} 1", f"1 1 {HUGE}"):
            self.stopped("would take", f"title\n3 1 1 1\nrua {sizes} 0\n(2I2) (2I2) (2E9.2)\n 1 2\n")
        self.stopped("would take", re.sub("F +1", f"F {HUGE}", BOEING))
        for shape in ((HUGE,), (HUGE, 0), (10**6, 10**6)):
            self.stopped("would take", npy("<f8", shape, bytes(8)))
        self.stopped("would take", npz({**csr_arrays(), "shape": integers(HUGE, 1)}))
        self.stopped("would take", npz({"data": npy("<f8", (HUGE,), b"")}))
        self.stopped("would take", tar({"m/m.mtx": BANNER + f"{HUGE} 1 1\n"}))
        self.stopped("truncated", tar_header("m/m.mtx"))

    def test_endless_lines(self):
        for start in ("", "1,2\n", BANNER, BANNER + "1 1 1\n", BOEING_START, tar_header("m/m.mtx")):
            self.stopped("longer than the limit", start, b"1")
        self.stopped("limit", "1,2\n", b" " * 99 + b"\n")
        self.stopped("limit", b"\x93NUMPY\x02\0\xff\xff\xff\xff", b" ")
        self.stopped("more data", integers(1), b"\0")

    def test_compression_bombs(self):
        for start, filler in (
            (b"", b"0," * 99 + b"0\n"),
            (b"", b"0\n"),
            (b"", b"\n"),
            (BANNER.encode() + b"1 1 50000000\n", b"1 1 1\n"),
            (BOEING_START.encode(), b"\n"),
            (npy("<f8", (50_000_000,), b""), b"\0"),
            (tar_header("m/notes.txt"), b"\0"),
        ):
            self.stopped("limit", bomb(start, filler))
        self.stopped("limit", gzip.compress(bomb(b"", b"0" + b" " * 999 + b"\n")))
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("data.npy", npy("<f8", (10_000_000,), bytes(80_000_000)))
        self.stopped("limit", file.getvalue())
