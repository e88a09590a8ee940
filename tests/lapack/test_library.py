"""Who answers a call, among other libraries, threads and failures. The program checks each answer itself."""

import ctypes.util
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from report import read_report

OPENBLAS = None if os.environ.get("GABBRO_BLAS") == "builtin" else ctypes.util.find_library("openblas")
EMULATOR = os.environ.get("EMULATOR")
MOCK = os.environ["MOCK_LAPACK_32"]
TOUR = {"dgemm", "dgesv", "dsytrf", "dsytri", "dgeqp3", "dorgqr", "dgeev"}
ON_THE_CARD = {"GABBRO_DEVICE": "cuda", "GABBRO_CUDA_DRIVER": EMULATOR}

needs_openblas = unittest.skipUnless(OPENBLAS, "there is no OpenBLAS, or GABBRO_BLAS rules it out")
needs_emulator = unittest.skipUnless(EMULATOR, "this build has no emulated card")


def run(scenes, kind="SHARED", behind=None, **variables):
    """`behind` is a next library, which is preloaded behind ours."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GABBRO_")}
    environment |= {"GABBRO_DEVICE": "cpu", "GABBRO_THREADS": "2", "GABBRO_LAPACK_REPORT": "stderr"}
    environment |= {"OPENBLAS_NUM_THREADS": "2"} | variables
    # The sanitizers object to preloading, and to a child that starts threads and abandons its parent's queues.
    leaks = ":detect_leaks=0" if "fork" in scenes else ""
    environment["ASAN_OPTIONS"] = environment.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0" + leaks
    environment["TSAN_OPTIONS"] = environment.get("TSAN_OPTIONS", "") + ":die_after_fork=0"
    if behind:
        environment["LD_PRELOAD"] = f"{os.environ['SHARED_LIBRARY']} {behind}" if kind == "SHARED" else behind
    command = [os.environ[f"{kind}_LIBRARY_PROGRAM"], *scenes.split()]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)


class Case(unittest.TestCase):
    def play(self, scenes, **settings):
        done = run(scenes, **settings)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.printed = done.stdout.split()
        return read_report(done.stderr)

    def routines(self, report, fate):
        return {name for name, counts in report.routines.items() if counts[fate] > 0}


class Alone(Case):
    def test_the_cpu_computes_everything(self):
        for kind in ("SHARED", "STATIC"):
            report = self.play("tour singular large-queries bad-arguments", kind=kind)
            self.assertEqual(self.routines(report, "computed"), TOUR | {"dgelsd"})
            self.assertEqual(set(report.devices), {"cpu"})

    def test_a_zero_alpha_leaves_the_operands_unread(self):
        self.assertEqual(self.play("no-operands").devices, {"cpu": 1})

    def test_a_nan_is_reported(self):
        self.play("nan")
        self.assertEqual(self.printed, ["1"])

    def test_large_results_are_copied_by_several_threads(self):
        self.assertEqual(self.play("750 multiply").total("computed"), 2)

    def test_threads_a_child_and_an_exit_handler(self):
        # The child inherits the handler.
        self.assertEqual(self.play("at-exit 200 solve fork 20 threads").total("computed"), 1 + 2 + 40 + 1)

    def test_nothing_is_printed_unasked(self):
        self.assertEqual(run("tour", GABBRO_LAPACK_REPORT="").stderr, "")

    def test_a_report_is_appended_to_its_file(self):
        with tempfile.TemporaryDirectory() as folder:
            for _ in range(2):
                self.play("solve", GABBRO_LAPACK_REPORT=f"{folder}/counts")
            self.assertEqual(read_report(Path(folder, "counts").read_text()).total("computed"), 2)

    def test_a_bad_setting_is_named(self):
        for name in ("GABBRO_LAPACK_FORCE", "GABBRO_LAPACK_THRESHOLD"):
            done = run("solve", **{name: "much"})
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, f"{name}.*much")


class WithAMock(Case):
    def test_a_call_from_the_next_librarys_own_thread_is_handed_on(self):
        for kind in ("SHARED", "STATIC"):
            report = self.play("mock", kind=kind, behind=MOCK)
            self.assertEqual((self.printed, report.routines["dgetrf"]["forwarded"]), (["9"], 1))
        report = self.play("mock-directly mock", LOCAL_LIBRARY=MOCK, GABBRO_LAPACK_FORCE="cpu")
        self.assertEqual(self.printed, ["9", "3"])
        self.assertEqual(
            (self.routines(report, "returned"), self.routines(report, "computed")), ({"dgemm"}, {"dgetrf"})
        )

    def test_a_library_with_wide_integers_gets_every_call(self):
        report = self.play("mock", behind=os.environ["MOCK_LAPACK_64"], GABBRO_LAPACK_FORCE="cpu")
        self.assertEqual((self.printed, report.total("computed")), (["9"], 0))


@needs_openblas
class WithOpenBlas(Case):
    def test_without_a_gpu_it_gets_every_call(self):
        scenes = "tour bad-arguments 200 pivot"
        for report in (
            self.play(scenes, behind=OPENBLAS, GABBRO_LAPACK_THRESHOLD="0"),
            self.play(scenes, behind=OPENBLAS, kind="STATIC"),
            self.play(f"open {scenes}", LOCAL_LIBRARY=OPENBLAS),
        ):
            self.assertEqual(self.routines(report, "forwarded"), TOUR | {"dsygv"})
            self.assertEqual(report.total("computed"), 0)
            self.assertGreater(report.routines["dgemm"]["returned"], 0)

    def test_forced_calls_leave_it_none(self):
        report = self.play("tour", behind=OPENBLAS, GABBRO_LAPACK_FORCE="cpu")
        self.assertEqual((self.routines(report, "computed"), report.total("forwarded")), (TOUR, 0))

    def test_gabbros_own_use_of_it_is_not_entered_again(self):
        for settings in ({"behind": OPENBLAS, "GABBRO_LAPACK_FORCE": "cpu"}, {}):
            report = self.play("120 tour", GABBRO_BLAS=OPENBLAS, **settings)
            self.assertGreater(report.routines["dgemm"]["returned"], 0)
            self.assertEqual((report.routines["dgemm"]["computed"], report.total("forwarded")), (2, 0))

    def test_it_does_not_become_the_next_library_when_gabbro_loads_it(self):
        self.assertEqual(self.play("200 multiply tour").total("forwarded"), 0)

    def test_it_judges_a_nan_and_a_doubtful_rank(self):
        report = self.play("nan 30 singular", behind=OPENBLAS, GABBRO_LAPACK_FORCE="cpu")
        self.assertEqual(self.routines(report, "declined"), {"dsyev", "dgelsd"})


@needs_emulator
class OnTheEmulatedCard(Case):
    def test_forced_calls_run_there(self):
        report = self.play("tour threads", GABBRO_LAPACK_FORCE="cuda", **ON_THE_CARD)
        self.assertEqual(report.devices, {"cuda:0": 50})

    def test_a_zero_alpha_leaves_the_operands_unread(self):
        report = self.play("no-operands", GABBRO_LAPACK_FORCE="cuda", **ON_THE_CARD)
        self.assertEqual(report.devices, {"cuda:0": 1})

    @needs_openblas
    def test_only_a_large_call_starts_the_driver(self):
        report = self.play("100 tour driver 700 multiply driver", behind=OPENBLAS, GABBRO_THREADS="1", **ON_THE_CARD)
        self.assertEqual(self.printed, ["idle", "started"])
        # This card is slower than a processor in double precision.
        self.assertEqual((report.total("computed"), report.failure), (0, ""))

    @needs_openblas
    def test_the_threshold_divides_the_calls(self):
        report = self.play("9 multiply 10 multiply", behind=OPENBLAS, GABBRO_LAPACK_THRESHOLD="2000", **ON_THE_CARD)
        self.assertEqual((report.devices, report.total("forwarded")), ({"cuda:0": 2}, 4))

    def test_any_failure_falls_back_with_the_operands_intact(self):
        for behind in {OPENBLAS, None}:
            report = self.play("faults", behind=behind, GABBRO_LAPACK_THRESHOLD="0", GABBRO_POOL="off", **ON_THE_CARD)
            # Gabbro gets over some failed allocations by itself.
            self.assertGreater(report.total("failed"), int(self.printed[0]) / 2)
            self.assertGreater(report.devices["cuda:0"], 0)
            self.assertIn("cuda:0", report.failure)

    def test_a_child_and_an_exit_handler_leave_the_card_alone(self):
        report = self.play("at-exit fork solve fork", GABBRO_LAPACK_FORCE="cuda", **ON_THE_CARD)
        # The card has the parent's solve and the first child's. Each of the three processes runs the handler.
        self.assertEqual(report.devices, {"cuda:0": 2, "cpu": 1 + 3})
