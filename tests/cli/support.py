"""Running the program that GABBRO_CLI names, on the device that GABBRO_DEVICE names."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

PROGRAM = os.path.abspath(os.environ.get("GABBRO_CLI", "build/bin/gabbro"))
MISHAPS = os.environ.get("GABBRO_TEST_MISHAPS_LIBRARY", "")
POSIX = os.name == "posix"
FAILURES = {"not_converged", "stagnated", "breakdown", "not_positive_definite", "zero_diagonal", "not_finite"}
FAILURES |= {"singular", "precision_limit", "not_symmetric"}

# The matrix [[2, 0], [1, 4]], with the right-hand side [6, 11].
BOEING = """A title
             4             1             1             1             1
RUA                        2             2             3             0
(3I2)           (3I2)           (3E9.2)             (2E9.2)
F                          1             0
 1 3 4
 1 2 2
 2.00E+00 1.00E+00 4.00E+00
 6.00E+00 1.10E+01
"""
FORMATS = [".mtx", ".mtx.gz", ".npy", ".npz", ".csv", ".csv.gz", ".tsv", ".tsv.gz"]

Json = dict[str, Any]


def run(*words: object, **options: Any) -> subprocess.CompletedProcess[bytes]:
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 600, **options}
    if "input" not in settings:
        settings.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run([PROGRAM, *map(str, words)], check=False, **settings)


def sanitized(program: str, by: bytes = b"asan|tsan") -> bool:
    return re.search(rb"__(%b)_init" % by, Path(program).read_bytes()) is not None


def with_mishaps(words: str) -> list[str]:
    """What stands before a command to give it the file system that tests/io/mishaps.cpp describes."""
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return ["env", f"LD_PRELOAD={MISHAPS}", f"GABBRO_TEST_MISHAPS={words}", f"ASAN_OPTIONS={sanitizer}"]


def strict_json(output: bytes) -> Json:
    def refuse(word: str) -> NoReturn:
        raise ValueError(f"{word} is not JSON")

    reply = json.loads(output.decode("utf-8"), parse_constant=refuse)
    assert isinstance(reply, dict), reply
    return reply


def run_json(*words: object, **options: Any) -> tuple[int, Json]:
    done = run(*words, "--json", **options)
    assert done.returncode in range(4), done
    return done.returncode, strict_json(done.stdout)


def market(kind: str, *lines: str) -> str:
    return "\n".join([f"%%MatrixMarket matrix {kind}", *lines, ""])


def number(value: complex, as_complex: bool) -> str:
    return f"{value.real!r} {value.imag!r}" if as_complex else repr(value)


def array_text(columns: Sequence[Sequence[complex]]) -> str:
    values = [value for column in columns for value in column]
    as_complex = any(isinstance(value, complex) for value in values)
    banner = f"%%MatrixMarket matrix array {'complex' if as_complex else 'real'} general"
    return "\n".join([banner, f"{len(columns[0])} {len(columns)}", *(number(v, as_complex) for v in values), ""])


def coordinate_text(rows: Sequence[Sequence[complex]]) -> str:
    entries = [(i, j, value) for i, row in enumerate(rows, 1) for j, value in enumerate(row, 1) if value]
    as_complex = any(isinstance(value, complex) for _, _, value in entries)
    banner = f"%%MatrixMarket matrix coordinate {'complex' if as_complex else 'real'} general"
    lines = [f"{i} {j} {number(value, as_complex)}" for i, j, value in entries]
    return "\n".join([banner, f"{len(rows)} {len(rows[0])} {len(entries)}", *lines, ""])


class Case(unittest.TestCase):
    """A test with a folder of its own."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.out = self.folder / "x.mtx"

    def file(self, name: str, contents: str | bytes) -> Path:
        path = self.folder / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def columns(self, name: str, *columns: Sequence[complex]) -> Path:
        return self.file(name, array_text(columns))

    def matrix(self, *rows: Sequence[complex]) -> Path:
        return self.file("a.mtx", coordinate_text(rows))

    def dense_matrix(self, *rows: Sequence[complex]) -> Path:
        return self.columns("a.mtx", *zip(*rows, strict=True))

    def succeeds(self, *words: object, **options: Any) -> Json:
        code, reply = run_json(*words, **options)
        self.assertEqual(code, 0, reply)
        return reply

    def refused(self, code: int, words: Sequence[object], *phrases: str, **options: Any) -> None:
        """Both styles of output give the exit code and a message with the phrases."""
        actual, reply = run_json(*words, **options)
        plain = run(*words, **options)
        self.assertEqual((actual, plain.returncode, plain.stdout), (code, code, b""), reply)
        self.assertNotIn(reply["status"], ("ok", "converged"))
        for phrase in phrases:
            self.assertIn(phrase, reply["message"])
            self.assertIn(phrase, plain.stderr.decode(errors="replace"))
