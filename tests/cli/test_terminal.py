"""Progress and Ctrl-C, on a pseudo-terminal."""

import os
import re
import select
import signal
import struct
import subprocess
import sys
import time
import unittest
from collections.abc import Callable
from pathlib import Path

from support import POSIX, PROGRAM, Case, market, run, sanitized, strict_json

# Restarted this often, GMRES needs minutes.
SLOW = ["solve", "poisson7:60", "--method", "gmres", "--precond", "jacobi", "--restart", "1", "--tol", "1e-13"]
SLOW += ["--threads", "1"]
COLUMNS = 76


@unittest.skipUnless(POSIX, "it needs signals and a pseudo-terminal")
class Terminal(Case):
    def setUp(self) -> None:
        import fcntl
        import termios

        super().setUp()
        self.screen, self.terminal = os.openpty()
        self.addCleanup(os.close, self.screen)
        self.addCleanup(os.close, self.terminal)
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, COLUMNS, 0, 0))
        self.shown = b""

    def start(self, *words: object) -> None:
        """As a shell would: the terminal is the program's own, and so turns the key into a signal."""
        import fcntl
        import termios

        def attach() -> None:
            fcntl.ioctl(2, termios.TIOCSCTTY, 0)
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        self.shown = b""
        self.process = subprocess.Popen(
            [PROGRAM, *map(str, words), "--json"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.terminal,
            start_new_session=True,
            preexec_fn=attach,
        )
        self.addCleanup(self.process.communicate)
        self.addCleanup(self.process.kill)

    def until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 120
        while True:
            while select.select([self.screen], [], [], 0.005)[0]:
                self.shown += os.read(self.screen, 4096)
            if condition():
                return
            self.assertLess(time.monotonic(), deadline, self.shown[-300:])

    def until_shown(self, pattern: bytes) -> None:
        self.until(lambda: re.search(pattern, self.shown))

    def press_ctrl_c(self) -> None:
        os.write(self.screen, b"\x03")

    def cancelled(self, *by: int) -> dict[str, object]:
        """Also checks that a signal ended it, that no line wrapped, and that nothing of the bar is left."""
        self.until(lambda: self.process.poll() is not None)
        self.until(lambda: True)
        assert self.process.stdout
        reply = strict_json(self.process.stdout.read())
        self.assertEqual(reply["status"], "cancelled")
        self.assertIn(-self.process.returncode, by or [signal.SIGINT])
        line = b""
        for drawn in self.shown.split(b"\r"):
            self.assertLess(len(drawn), COLUMNS)
            line = drawn + line[len(drawn) :]
        self.assertIn(line.strip(), (b"", b"^C"))
        return reply

    def test_a_solve_shows_a_bar_and_keeps_its_best_iterate(self) -> None:
        self.start(*SLOW, "--out", self.out, "--plot", self.folder / "a.svg")
        self.until_shown(rb"Solving \[=+ +\] +\d+% iteration \d+, \d\.\de-\d+ \d+ s")
        self.press_ctrl_c()
        self.assertLess(float(str(self.cancelled()["residual"])), 1)
        self.assertEqual(self.out.read_bytes().count(b"\n"), 60**3 + 2)
        self.assertIn("cancelled", (self.folder / "a.svg").read_text())

    def test_an_eigensolver_keeps_its_best_values(self) -> None:
        self.start("eig", "poisson7:40", "--count", 2, "--precond", "none", "--tol", 1e-15, "--out", self.out)
        self.until_shown(rb"iteration [1-9]")
        self.press_ctrl_c()
        self.assertEqual(self.cancelled()["out"], str(self.out))

    def test_each_command_stops_in_a_read_that_stalls(self) -> None:
        self.out.write_text("precious")
        for words in (["solve", "-", "--out", self.out], ["svd", "-"], ["inspect", "-"], ["convert", "-", self.out]):
            with self.subTest(words[0]):
                self.start(*words)
                self.until_shown(rb"Reading standard input \[ *<=> *\]")
                self.press_ctrl_c()
                self.cancelled()
                self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["precious"])

    def test_a_dense_routine_stops_at_once(self) -> None:
        self.start("eig", "convection7:14", "--threads", 1, "--out", self.out)
        self.until_shown(b"Decomposing")
        self.press_ctrl_c()
        self.cancelled()
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_file_that_is_half_written_is_removed(self) -> None:
        out = self.file("a.mtx.gz", "precious")
        others = self.file(".gabbro-another.tmp", "")
        for request in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            self.start("convert", "diffusion27:50", out, "--threads", 1)
            self.until(lambda: self.draft_bytes() > 0)
            self.process.send_signal(request)
            self.cancelled(request)
            self.assertEqual((set(self.folder.iterdir()), out.read_text()), ({out, others}, "precious"))

    def draft_bytes(self) -> int:
        """On Linux the file has no name."""
        try:
            opened = Path(f"/proc/{self.process.pid}/fd").glob("*")
            unnamed = [path for path in opened if path.readlink().parent == self.folder.resolve()]
            return sum(path.stat().st_size for path in [*unnamed, *self.folder.glob(".gabbro-*")])
        except FileNotFoundError:
            return 0

    def test_a_second_ctrl_c_ends_at_once(self) -> None:
        if sanitized(PROGRAM, by=b"tsan"):
            self.skipTest("ThreadSanitizer holds a signal back until the blocked call returns")
        os.mkfifo(self.out)  # Nothing reads it, so the best iterate is never written.
        self.start(*SLOW, "--out", self.out)
        self.until_shown(b"iteration")
        self.press_ctrl_c()
        self.until_shown(rb"\r +\r$")
        time.sleep(0.3)
        self.assertIsNone(self.process.poll())
        self.press_ctrl_c()
        self.assertNotIn("residual", self.cancelled())

    def test_a_request_that_comes_twice_keeps_the_best_iterate(self) -> None:
        """As from `timeout`. Two of one kind might merge before the program has seen the first."""
        self.start(*SLOW, "--out", self.out)
        self.until_shown(b"iteration")
        self.process.send_signal(signal.SIGTERM)
        self.process.send_signal(signal.SIGINT)
        self.assertIn("residual", self.cancelled(signal.SIGTERM, signal.SIGINT))
        self.assertEqual(self.out.read_bytes().count(b"\n"), 60**3 + 2)

    def test_no_progress_without_a_terminal(self) -> None:
        with subprocess.Popen(
            [PROGRAM, "inspect", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as slow:
            time.sleep(0.8)
            self.assertEqual(slow.communicate(b"1\n")[1], b"")
        self.assertEqual(slow.returncode, 0)

    @unittest.skipUnless(sys.platform == "linux", "other systems refuse such names")
    def test_a_name_cannot_steer_the_terminal(self) -> None:
        path = self.file("a\x1b[2J\x9b.mtx", market("array real general", "1 1", "2"))
        run("inspect", path, stdout=self.terminal)
        self.until_shown(b"declared")
        self.assertIn("a\ufffd[2J\ufffd.mtx", self.shown.decode())
