"""Runs gabbro-bench on tiny cases on the CPU, and report.py on what it writes. Usage: smoke.py PROGRAM"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent.parent
PROGRAM = sys.argv.pop(1)
KEYS = {"case", "device", "time", "unit", "correct", "error", "peer", "peer_time"}
KRYLOV_KEYS = {"iterations", "textbook_iterations", "iterations_checked", "memory_ratio"}


class Smoke(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.out = self.folder / "results.jsonl"

    def call(self, *command: object, code: int = 0) -> str:
        environment = {**os.environ, "GABBRO_TEST_DATA": str(self.folder), "GABBRO_THREADS": "1"}
        words = [str(word) for word in command]
        done = subprocess.run(words, capture_output=True, text=True, env=environment, check=False)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def bench(self, *arguments: str, code: int = 0) -> list[dict[str, Any]]:
        self.call(PROGRAM, *arguments, "--device", "cpu", "--out", self.out, code=code)
        return [json.loads(line) for line in self.out.read_text().splitlines()]

    def test_each_kind_is_timed_and_checked(self) -> None:
        kinds = {
            "spmv": ("us", {"storage", "plan_bytes", "plan_products"}),
            "cg": ("us/it", KRYLOV_KEYS),
            "bicgstab": ("us/it", KRYLOV_KEYS),
            "gmres30": ("us/it", KRYLOV_KEYS),
            "solve": ("ms", KRYLOV_KEYS | {"setup_time"}),
        }
        results = self.bench(*(f"{kind}/diffusion7:8" for kind in kinds))
        for result, (kind, (unit, keys)) in zip(results, kinds.items(), strict=True):
            with self.subTest(kind):
                self.assertLessEqual(KEYS | keys, result.keys())
                self.assertEqual((result["case"], result["unit"]), (f"{kind}/diffusion7:8", unit))
                self.assertIs(result["correct"], True)
                self.assertGreater(result["time"], 0)
                self.assertLess(result["error"], 1.01e-8)
                self.assertEqual(result["peer"], None if kind == "gmres30" else "Eigen")

    def test_complex_files_work(self) -> None:
        path = self.folder / "hermitian.mtx"
        path.write_text("%%MatrixMarket matrix coordinate complex hermitian\n2 2 3\n1 1 4 0\n2 1 1 1\n2 2 3 0\n")
        results = self.bench(*(f"{kind}/{path}" for kind in ("spmv", "gmres30", "solve")))
        self.assertEqual([result["correct"] for result in results], [True] * 3)

    def test_without_peers_the_count_is_marked_unchecked(self) -> None:
        (result,) = self.bench("cg/poisson7:4", "--no-peers")
        self.assertIs(result["iterations_checked"], False)
        self.assertIsNone(result["peer"])

    def test_failures_are_recorded_and_stop_nothing(self) -> None:
        path = self.folder / "singular.mtx"
        path.write_text("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 1\n")
        results = self.bench("spmv/absent.mtx", f"gmres30/{path}", "spmv/poisson7:4", code=1)
        self.assertEqual([result["correct"] for result in results], [False, False, True])
        self.assertEqual(["failure" in result for result in results], [True, True, False])

    def test_a_wrong_name_leaves_the_output_alone(self) -> None:
        self.out.write_text("{}\n")
        self.assertEqual(self.bench("spmv/poisson7:4", "krylof", code=2), [{}])

    def test_cases_are_grouped_by_problem_and_run_once(self) -> None:
        listed = self.call(PROGRAM, "--list", "cg/a", "cg/b", "spmv/a", "cg/b")
        self.assertEqual(listed.split(), ["cg/a", "spmv/a", "cg/b"])

    def test_the_real_suite_follows_the_index(self) -> None:
        (self.folder / "matrices").mkdir()
        index = "name\tkind\tcg_jacobi_iters\na\tspd\t12\nb\tspd\tfail (100 it)\nc\tgeneral\t-\n"
        (self.folder / "matrices" / "INDEX.tsv").write_text(index)
        self.assertEqual(self.call(PROGRAM, "--list", "real").split(), ["solve/a"])

    def test_the_report_follows_the_results(self) -> None:
        self.bench("spmv/poisson7:4", "cg/absent.mtx", code=1)
        page = self.folder / "page.md"
        page.write_bytes((BENCH.parent / "docs" / "performance.md").read_bytes())
        report = [sys.executable, BENCH / "report.py", "--results", self.folder, "--page", page]
        self.call(*report, "--check", code=1)
        self.call(*report)
        self.call(*report, "--check")
        text = page.read_text(encoding="utf-8")
        self.assertRegex(text, r"`spmv/poisson7:4` \| [0-9.]+ µs \| Eigen")
        self.assertIn("`cg/absent.mtx` | **failed**", text)


if __name__ == "__main__":
    unittest.main()
