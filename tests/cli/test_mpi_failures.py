"""A failure on any rank ends all of them, with one message and the exit code of gabbro solve."""

import os
import select
import signal
import sys
import unittest

import reference
from ranks import PROGRAM, AcrossRanks, finish, some_of, start
from support import MISHAPS, market, run_json, sanitized, strict_json, with_mishaps

ENDLESS = ["poisson7:40", "--method", "refinement", "--precond", "jacobi", "--tol", 1e-14, "--max-iters", 10**9]


class Failures(AcrossRanks):
    def as_alone(self, ranks: int, *words: object) -> None:
        code, alone = run_json("solve", *words)
        self.assertNotEqual(code, 0)
        message = self.fails(ranks, words, code, alone["status"])
        self.assertRegex(message.replace(alone["message"], ""), r"^(rank \d: )?$", (message, alone["message"]))

    def test_a_bad_file(self) -> None:
        path = self.file("a.mtx", market("coordinate real general", "2 2 2", "1 1 1", "2 2 x"))
        for ranks in some_of(1, 4):
            self.as_alone(ranks, path)
        expected = b"gabbro: " + run_json("solve", path)[1]["message"].encode() + b"\n"
        code, output, errors = finish(start(3, path))
        self.assertEqual((code, output, errors.count(b"gabbro: ")), (2, b"", 1))
        self.assertIn(expected, errors)

    def test_a_fault_that_only_the_last_rank_sees(self) -> None:
        for ranks in some_of(3):
            self.as_alone(ranks, self.file("a.mtx", market("coordinate real general", "4 4 2", *["4 1 1e308"] * 2)))
            self.as_alone(ranks, self.matrix([1, 0, 0], [0, 1, 0], [0, 1e308, 1e308]))

    def test_bad_usage(self) -> None:
        self.as_alone(2, "poisson7:2", "--device", "cdua")
        self.as_alone(2, "poisson7:2", "--rhs", self.columns("b.mtx", [1, 2, 3]))
        self.fails(2, ["poisson7:2", "--tole", 1], 2, "bad_usage", "--tol", "gabbro-mpi solve --help")

    def test_a_file_that_one_rank_lacks_or_has_another_of(self) -> None:
        self.matrix([2, 1], [1, 2])
        self.file("options.json", "{}")
        (self.folder / "elsewhere").mkdir()
        away = ["sh", "-c", 'cd elsewhere && exec "$0" "$@"']
        for ranks in some_of(3):
            where = {"cwd": self.folder, "wrappers": {ranks - 1: away}}
            who = f"rank {ranks - 1}: " if ranks > 1 else ""
            self.fails(ranks, ["a.mtx"], 2, "bad_input", f"{who}a.mtx: cannot open", **where)
            self.fails(ranks, ["poisson7:2", "--options", "options.json"], 2, "bad_input", who, "options.json", **where)
        self.file("a.mtx", market("coordinate real general", "2 2 1", "1 1 1"))
        for lines, cause in ((["1 1 1", "1 1 1"], "rank 1: a.mtx has 1 rows here"), (["2 2 1", "1 1 10"], "in size")):
            self.file("elsewhere/a.mtx", market("coordinate real general", *lines))
            self.fails(2, ["a.mtx"], 2, "bad_input", cause, "same file", cwd=self.folder, wrappers={1: away})

    def test_a_device_that_one_rank_lacks(self) -> None:
        for ranks in some_of(4):
            wrappers = {ranks // 2: ["env", "GABBRO_DEVICE=cuda:99"]}
            who = f"rank {ranks // 2}: " if ranks > 1 else ""
            self.fails(ranks, ["poisson7:1"], 3, "no_device", who, "cuda:99", wrappers=wrappers)

    @unittest.skipUnless(sys.platform == "linux", "it needs Linux's limits on a process")
    def test_one_rank_is_out_of_memory(self) -> None:
        capped = ["sh", "-c", 'ulimit -v 500000 && exec "$0" "$@"']
        if sanitized(PROGRAM):
            self.skipTest("a sanitizer does not start under the cap")
        for ranks in some_of(2):
            n = 16_000_000 * ranks
            words = [self.file("a.mtx", market("coordinate real general", f"{n} {n} 1", "1 1 1")), "--device", "cpu"]
            who = f"rank {ranks - 1}: " if ranks > 1 else ""
            self.fails(ranks, words, 3, "out_of_memory", who, wrappers={ranks - 1: capped})

    def test_an_output_that_cannot_be_written(self) -> None:
        for ranks in some_of(4):
            self.as_alone(ranks, "poisson7:1", "--out", self.folder / "missing" / "x.mtx")
        if sys.platform == "linux":
            self.out.symlink_to("/dev/full")
            self.as_alone(2, "poisson7:2", "--out", self.out)

    @unittest.skipUnless(MISHAPS, "it needs Linux, and GABBRO_TEST_MISHAPS_LIBRARY")
    def test_a_full_disk_or_a_kill_leaves_the_old_file(self) -> None:
        self.out.write_text("precious")
        words = ["poisson7:4", "--out", self.out]
        self.fails(2, words, 3, "cannot_write", "No space left", wrappers={0: with_mishaps("full")})
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["precious"])
        self.assertNotEqual(finish(start(2, *words, wrappers={0: with_mishaps(f"signal={signal.SIGKILL:d}")}))[0], 0)
        self.assertEqual(self.out.read_text(), "precious")

    def test_a_numerical_failure(self) -> None:
        for ranks in some_of(4):
            words = [self.matrix([1, 0, 0], [0, 1, 1], [0, 1, 0]), "--method", "gmres", "--precond", "jacobi"]
            self.assertEqual(self.solve(ranks, *words, code=1)["row"], 3)
        for precision in ("double", "refined"):
            words = ["poisson7:8", "--precond", "none", "--max-iters", 3, "--precision", precision, "--out", self.out]
            reply = self.solve(2, *words, code=1)
            self.assertEqual((reply["status"], reply["iterations"]), ("not_converged", 3))
            self.assertEqual(reference.read(self.out).rows, 512)
            self.out.unlink()

    def test_what_needs_one_rank_is_refused_by_name(self) -> None:
        os.mkfifo(self.folder / "pipe")
        for words, status, phrase in (
            (["poisson7:2", "--method", "sparse_lu"], "bad_usage", "--method sparse_lu"),
            (["poisson7:2", "--mixed-precision"], "bad_usage", "--mixed-precision"),
            (["-"], "bad_usage", "standard input"),
            (["poisson7:2", "--rhs", self.folder / "pipe"], "bad_usage", "is a stream"),
            ([self.matrix([1, 2, 3], [4, 5, 6])], "bad_input", "2 x 3"),
        ):
            self.fails(2, words, 2, status, phrase, "gabbro solve")


@unittest.skipUnless(sys.platform == "linux", "it needs Linux's view of other processes")
class Signals(AcrossRanks):
    def test_a_bar_is_shown_and_a_signal_to_any_rank_keeps_the_best_iterate(self) -> None:
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        note = self.folder / "pid"
        noted = ["sh", "-c", f'echo $$ > "{note}" && exec "$0" "$@"']
        job = start(2, *ENDLESS, "--out", self.out, "--json", wrappers={1: noted}, stderr=terminal)
        self.addCleanup(job.terminate)
        shown = b""
        while b"iteration" not in shown:
            self.assertTrue(select.select([screen], [], [], 60)[0], shown)
            shown += os.read(screen, 4096)
        os.kill(int(note.read_text()), signal.SIGTERM)
        code, output, _ = finish(job)
        reply = strict_json(output)
        self.assertEqual((code, reply["status"]), (128 + signal.SIGTERM, "cancelled"))
        self.assertGreater(reply["iterations"], 0)
        self.assertEqual(reference.read(self.out).rows, 40**3)
