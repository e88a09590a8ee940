"""Flags, help and `gabbro info`."""

import os
import unittest

from support import POSIX, Case, run, run_json


class Usage(Case):
    def test_help_has_examples_and_every_flag(self) -> None:
        done = run("--help")
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        self.assertIn(b"gabbro solve poisson7:64", done.stdout)
        solve = run("solve", "--help").stdout.decode()
        for flag in ("options", "no-direct", "null-space", "near-null-space", "block-size", "adjoint"):
            self.assertIn(f"  --{flag} ", solve)
        for flag in ("rhs", "out", "device", "precision", "method", "precond", "tol", "max-iters", "restart", "guess"):
            self.assertIn(f"  --{flag} ", solve)
        self.assertIn("auto|cg|bicgstab|gmres|lu|cholesky|ldlt|qr", solve)
        self.assertIn("Examples:", run_json("solve", "--help")[1]["message"])

    def test_version(self) -> None:
        done = run("--version")
        self.assertEqual(done.returncode, 0)
        self.assertEqual(done.stdout.decode().split(), ["gabbro", run_json("info")[1]["version"]])

    def test_bad_commands(self) -> None:
        self.refused(2, [], "no command", "solve")
        self.refused(2, ["slove", "a.mtx"], "'slove'", "solve")
        self.refused(2, ["solve"], "MATRIX")
        self.refused(2, ["solve", "poisson7:2", "extra.mtx"], "extra.mtx")
        self.refused(2, ["info", "--colour"], "--colour")

    def test_bad_values(self) -> None:
        values = {
            "--method": ["CGS", "1"],
            "--precond": ["magic", "custom"],
            "--block-size": ["0"],
            "--precision": ["half"],
            "--tol": ["0", "-1", "nan", "inf", "1e-8x", "0,1"],
            "--max-iters": ["0", "-5", "1.5", "1e30", "many"],
            "--restart": ["0"],
            "--rank-tol": ["-1"],
            "--threads": ["0", "99999"],
        }
        for flag, words in values.items():
            for word in words:
                with self.subTest(flag=flag, word=word):
                    self.refused(2, ["solve", "poisson7:2", flag, word], flag, f"'{word}'")
        self.refused(2, ["solve", "poisson7:2", "--rhs", ""], "--rhs")
        self.refused(2, ["solve", "poisson7:2", "--tol", "1e-3", "--tol", "1e-4"], "--tol")
        self.refused(2, ["solve", "poisson7:2", "--transpose", "--adjoint"], "not both")
        self.refused(2, ["solve", "poisson7:2", "--left-null-space", "a.mtx"], "needs --null-space")
        self.refused(2, ["solve", "poisson7:2", "--precond", "gauss_seidel", "--relaxation", "2"], "relaxation")
        self.refused(2, ["solve", "-", "--rhs", "-"], "standard input")
        self.refused(2, ["solve", "poisson7:2", "--out"], "--out")

    def test_bad_usage_of_eig_and_svd(self) -> None:
        for command in ("eig", "svd"):
            start = [command, "poisson7:2"]
            self.assertIn(f"gabbro {command} ", run(command, "--help").stdout.decode().partition("Examples:")[2])
            self.refused(2, [command], "MATRIX")
            self.refused(2, [*start, "--count", "0"], "--count", "'0'")
            self.refused(2, [*start, "--count", "9"], "only 8 values")
            self.refused(2, [*start, "--method", "lanczos"], "needs --count")
            self.refused(2, [*start, "--precision", "refined"], "double|single")
            self.refused(2, [*start, "--out", "-"], "/dev/stdout")
            self.refused(3, [*start, "--device", "cuda:99"], "cuda:99")
        self.refused(2, ["eig", "poisson7:2", "--which", "middle"], "smallest|largest")
        self.refused(2, ["svd", "poisson7:2", "--count", "1", "--method", "lobpcg"], "auto|lanczos|dense")
        self.refused(2, ["eig", "poisson7:2", "--values-only", "--vectors", self.out], "no vectors")

    def test_eig_and_svd_check_their_files_first(self) -> None:
        matrix = self.matrix([2, 1], [1, 2])
        before = matrix.read_bytes()
        self.refused(2, ["eig", matrix, "--vectors", matrix], "--vectors", "overwrite")
        self.assertEqual(matrix.read_bytes(), before)
        self.refused(2, ["svd", matrix, "--out", self.out, "--left-vectors", "x.mtx"], "same file", cwd=self.folder)
        self.refused(3, ["eig", matrix, "--out", self.out, "--vectors", self.folder / "absent" / "v.mtx"], "absent")
        self.assertFalse(self.out.exists())

    @unittest.skipUnless(POSIX, "it needs /dev/stdout")
    def test_values_can_be_piped(self) -> None:
        done = run("eig", self.matrix([2, 0], [0, 1]), "--out", "/dev/stdout")
        self.assertEqual([float(word) for word in done.stdout.split()[-2:]], [1, 2])
        self.assertIn(b"converged", done.stderr)
        self.assertEqual(run_json("eig", "poisson7:2", "--vectors", "/dev/stdout")[0], 2)

    def test_a_named_device_is_never_replaced(self) -> None:
        self.refused(2, ["solve", "poisson7:2", "--device", "tpu"], "tpu", "opencl")
        self.refused(3, ["solve", "poisson7:2", "--device", "cuda:99"], "cuda:99")
        missing = {**os.environ, "GABBRO_DEVICE": "opencl:99"}
        self.refused(3, ["solve", "poisson7:2"], "opencl:99", env=missing)
        self.assertEqual(run_json("solve", "poisson7:2", "--device", "cpu", env=missing)[1]["device"], "cpu")

    def test_info_accounts_for_every_back_end(self) -> None:
        code, reply = run_json("info")
        self.assertEqual((code, reply["devices"][0]["id"]), (0, "cpu"))
        plain = run("info").stdout.decode()
        for device in reply["devices"]:
            self.assertIsInstance(device["fp64"], bool)
            self.assertIn(device["name"], plain)
            self.assertLessEqual(device["max_alloc_bytes"], device["memory_bytes"])
        usable = {device["backend"] for device in reply["devices"] if "unusable" not in device}
        self.assertEqual(usable ^ set(reply["absent"]), {"cpu", "cuda", "opencl"})

    def test_info_says_why_a_back_end_is_absent(self) -> None:
        driver = str(self.folder / "no-such-driver")
        environment = {**os.environ, "GABBRO_OPENCL_LOADER": driver}
        self.assertIn(driver, run_json("info", env=environment)[1]["absent"]["opencl"])
        self.assertIn(driver, run("info", env=environment).stdout.decode())

    @unittest.skipUnless(POSIX and os.path.exists("/dev/full"), "it needs /dev/full")
    def test_output_that_is_lost_is_a_failure(self) -> None:
        with open("/dev/full", "wb") as full:
            self.assertEqual(run("solve", "poisson7:2", "--json", stdout=full).returncode, 3)
