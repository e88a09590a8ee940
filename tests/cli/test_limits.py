"""With 1 GiB of memory, each command refuses a hostile file within 2 s of processor time."""

import gzip
import subprocess
import sys
import unittest
from pathlib import Path

from support import PROGRAM, Case, market, sanitized, strict_json

HUGE = 10**12
CAPPED = ["sh", "-c", 'ulimit -v 1048576 && exec "$0" "$@"', PROGRAM]


@unittest.skipUnless(sys.platform == "linux", "it needs Linux's limits on a process")
class Limits(Case):
    def setUp(self) -> None:
        super().setUp()
        if sanitized(PROGRAM):
            self.skipTest("a sanitizer does not start under the cap")

    def stopped(self, words: list[str | Path], code: int, cause: str, endless: bytes = b"") -> None:
        import resource  # Windows has none.

        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [*CAPPED, *words, "--json"]
        with subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            assert child.stdin and child.stdout
            try:
                while endless:
                    child.stdin.write(endless * 65536)
            except BrokenPipeError:
                pass
            reply = strict_json(child.stdout.read())
        self.assertEqual(child.returncode, code, reply)
        self.assertIn(cause, reply["message"])
        self.assertLess(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, 2)
        self.assertFalse(self.out.exists())

    def stopped_everywhere(self, path: str | Path, code: int, cause: str, endless: bytes = b"") -> None:
        places: list[list[str | Path]] = [[command, path] for command in ("solve", "eig", "svd", "inspect")]
        places += [["solve", "poisson7:2", flag, path] for flag in ("--rhs", "--guess")]
        for words in [*places, ["convert", path, self.out]]:
            with self.subTest(words=words, cause=cause):
                self.stopped(words, code, cause, endless)

    def test_huge_declarations(self) -> None:
        for kind, sizes, code, cause in (
            ("coordinate", f"{HUGE} {HUGE} 1", 3, "would take"),
            ("coordinate", f"1 {HUGE} 1", 3, "would take"),
            ("coordinate", f"8 8 {HUGE}", 2, "truncated"),
            ("array", "1000000 1000000", 2, "truncated"),
        ):
            text = market(f"{kind} real general", sizes, "1 1 1" if kind == "coordinate" else "1")
            self.stopped_everywhere(self.file("a.mtx", text), code, cause)

    def test_an_endless_line(self) -> None:
        self.stopped_everywhere("-", 2, "longer than the limit", b"1")

    def test_a_compression_bomb(self) -> None:
        start = gzip.compress(market("coordinate real general", "1 1 50000000").encode())
        self.stopped_everywhere(self.file("a.mtx.gz", start + gzip.compress(b"1 1 1\n" * 600_000) * 2000), 2, "limit")

    def test_a_small_file_that_would_be_a_huge_array(self) -> None:
        path = self.file("a.mtx", market("coordinate real general", "1000000 1000000 1", "1 1 1"))
        self.stopped(["convert", path, self.folder / "a.csv"], 3, "would take")
        self.stopped(["convert", path, self.out, "--dense"], 3, "memory")
