"""`gabbro doctor`, and what `gabbro solve` says of its device, on machines with faults."""

import os
import sys
import unittest

from support import Case, Json, run, run_json

EMULATOR = os.environ.get("GABBRO_TEST_EMULATOR", "")
MOCK_LOADER = os.environ.get("GABBRO_TEST_MOCK_LOADER", "")


def machine(**settings: str) -> dict[str, str]:
    """One with neither driver, but for the settings."""
    bare = {"GABBRO_DEVICE": "", "GABBRO_CUDA_DRIVER": "no-such-driver", "GABBRO_OPENCL_LOADER": "no-such-loader"}
    return {**os.environ, **bare, **settings}


def mocked(**settings: str) -> dict[str, str]:
    return machine(GABBRO_OPENCL_LOADER=MOCK_LOADER, POCL_DEVICES="pthread pthread pthread pthread", **settings)


def about(reply: Json, topic: str) -> dict[str, Json]:
    return {finding["subject"]: finding for finding in reply["findings"] if finding["topic"] == topic}


def checks(reply: Json) -> dict[str, str]:
    return {subject: finding["health"] for subject, finding in about(reply, "check").items()}


needs_mock = unittest.skipUnless(
    MOCK_LOADER and b"Weak GPU" in run("info", env=mocked()).stdout, "it needs PoCL and the mock loader"
)
needs_emulator = unittest.skipUnless(EMULATOR, "it needs the emulator")


class Doctor(Case):
    def test_a_machine_without_drivers_is_healthy_and_told_where_they_were_sought(self) -> None:
        code, reply = run_json("doctor", env=machine())
        self.assertEqual((code, reply["status"], checks(reply)), (0, "ok", {"cpu": "ok"}))
        self.assertGreater(about(reply, "check")["cpu"]["seconds"], 0)
        loader = about(reply, "library")["opencl loader"]
        self.assertEqual(loader["health"], "absent")
        self.assertRegex(loader["detail"], "looked for no-such-loader in .*, as GABBRO_OPENCL_LOADER says")
        plain = run("doctor", env=machine())
        self.assertEqual((plain.returncode, plain.stderr), (0, b""))
        for finding in reply["findings"]:
            self.assertIn(finding.get("advice", finding["subject"]), plain.stdout.decode())

    def test_a_setting_that_breaks_every_queue_is_named(self) -> None:
        code, reply = run_json("doctor", env=machine(GABBRO_KERNELS='fast "and" \\ good'))
        self.assertEqual((code, reply["status"]), (3, "device_failure"))
        self.assertIn('GABBRO_KERNELS is "fast "and" \\ good"', about(reply, "check")["cpu"]["advice"])

    def test_bad_usage(self) -> None:
        self.refused(2, ["doctor", "--timeout", "0"], "--timeout")
        self.refused(2, ["doctor", "cuda"], "cuda")

    @needs_emulator
    def test_a_card_is_checked(self) -> None:
        code, reply = run_json("doctor", env=machine(GABBRO_CUDA_DRIVER=EMULATOR))
        self.assertEqual((code, checks(reply)), (0, {"cpu": "ok", "cuda:0": "ok"}))
        self.assertIn("cuda:0", about(reply, "choice")["default"]["detail"])


@needs_mock
@unittest.skipUnless(sys.platform == "linux", "only there does each step have its own process")
class BrokenDrivers(Case):
    def test_a_device_that_crashes_leaves_the_others(self) -> None:
        code, reply = run_json("doctor", env=mocked(GABBRO_MOCK_FAULT="crash-launch"))
        self.assertEqual(checks(reply), {"cpu": "ok", "opencl:0": "failed", "opencl:1": "ok", "opencl:2": "ok"})
        self.assertEqual((code, reply["message"]), (3, "Failed: opencl:0."))
        self.assertIn("crashed", about(reply, "check")["opencl:0"]["detail"])

    def test_a_device_that_hangs_is_given_up(self) -> None:
        code, reply = run_json("doctor", "--timeout", 2, env=mocked(GABBRO_MOCK_FAULT="hang-launch"))
        self.assertEqual(code, 3)
        self.assertIn("no answer in 2 s", about(reply, "check")["opencl:0"]["detail"])
        self.assertIn("default", about(reply, "choice"))

    def test_a_loader_that_crashes_leaves_the_other_back_ends(self) -> None:
        code, reply = run_json("doctor", env=mocked(GABBRO_MOCK_FAULT="crash-listing"))
        self.assertEqual((code, checks(reply)), (3, {"cpu": "ok"}))
        self.assertIn("OCL_ICD_VENDORS", about(reply, "library")["opencl loader"]["advice"])


class Choice(Case):
    SOLVE = ("solve", "poisson7:4", "--precision", "single")

    def falls_back_to_opencl(self, cause: str, remedy: str, **card: str) -> None:
        environment = mocked(GABBRO_CUDA_DRIVER=EMULATOR, **card)
        code, reply = run_json(*self.SOLVE, env=environment)
        self.assertEqual((code, reply["device"]), (0, "opencl:2"))
        self.assertRegex(reply["note"], f"was passed over: .*{cause}.*{remedy}")
        self.assertEqual(run(*self.SOLVE, env=environment).stderr.decode(), f"gabbro: note: {reply['note']}\n")
        for name in ("cuda", "cuda:0"):
            self.refused(3, [*self.SOLVE, "--device", name], cause, remedy, "opencl:2", env=environment)

    @needs_mock
    @needs_emulator
    def test_a_card_without_matching_code(self) -> None:
        self.falls_back_to_opencl("compute capability 3.5", "use OpenCL", GABBRO_EMULATOR_ARCHITECTURE="35")

    @needs_mock
    @needs_emulator
    def test_too_old_a_driver(self) -> None:
        self.falls_back_to_opencl("CUDA 11.4", "Update the driver", GABBRO_EMULATOR_DRIVER_VERSION="11040")

    def test_no_note_where_there_is_no_faster_device(self) -> None:
        self.assertNotIn("note", run_json(*self.SOLVE, env=machine())[1])

    @needs_mock
    def test_double_on_a_device_without_it(self) -> None:
        words = ["solve", "poisson7:4", "--device", "opencl:2"]
        code, reply = run_json(*words, "--method", "cg", "--precond", "jacobi", "--tol", "1e-12", env=mocked())
        self.assertEqual((code, reply["device_name"], reply["mixed_precision"]), (0, "Weak GPU", "on_host"), reply)
        self.assertIn("has no double precision", reply["message"])
        self.assertLessEqual(reply["residual"], 1e-12)

    @needs_mock
    def test_eigenvalues_on_a_device_without_double(self) -> None:
        words = ["eig", "poisson7:1", "--device", "opencl:2"]
        self.refused(3, words, "Weak GPU", "--precision single", env=mocked())
        code, reply = run_json(*words, "--precision", "single", env=mocked())
        self.assertEqual((code, reply["device_name"], reply["values"], reply["residual"]), (0, "Weak GPU", [6], 0))
