"""Help, and what a mistyped name may have meant."""

import os
import re
import shlex

from support import Case, run, run_json

COMMANDS = ["solve", "eig", "svd", "inspect", "convert", "info", "doctor"]


class Suggestions(Case):
    def suggestion(self, line: str, **settings: str) -> str | None:
        code, reply = run_json(*shlex.split(line), cwd=self.folder, env={**os.environ, **settings})
        self.assertEqual(code, 2, reply)
        found = re.search(r"Did you mean '(.*)'\?$", reply["message"])
        return found[1] if found else None

    def check(self, cases: dict[str, str | None]) -> None:
        self.assertEqual({line: self.suggestion(line) for line in cases}, cases)

    def test_each_command_has_examples_that_use_its_flags(self) -> None:
        for command in COMMANDS:
            options, _, examples = run(command, "--help").stdout.decode().partition("Examples:")
            lines = re.findall(rf"gabbro {command}\b.*", examples)
            self.assertGreater(len(lines), 1, command)
            for flag in re.findall(r"--[a-z-]+", " ".join(lines)):
                self.assertIn(f"  {flag} ", options)
            self.assertIn(f"  gabbro {command}", run("--help").stdout.decode())

    def test_commands_and_flags(self) -> None:
        self.check(
            {
                "slove a.mtx": "solve",
                "Inspect": "inspect",
                "eigenvalues a.mtx": "eig",
                "covert --help": "convert",
                "help": "--help",
                "--verison": "--version",
                "frobnicate": None,
                "solve a.mtx --metod cg": "--method",
                "solve --maxiter=5 a.mtx": "--max-iters",
                "solve a.mtx --tolerance 1": "--tol",
                "solve a.mtx --output x.mtx": "--out",
                "solve a.mtx -rhs b.mtx": "--rhs",
                "convert a b --spares": "--sparse",
                "eig --cuont": "--count",
                "info --colour": None,
            }
        )

    def test_methods_preconditioners_and_devices(self) -> None:
        self.check(
            {
                "solve a --method GMRES": "gmres",
                "solve a --method bicgstb": "bicgstab",
                "solve a --method sparse-lu": "sparse_lu",
                "solve a --method newton": None,
                "solve a --precond jacoby": "jacobi",
                "solve a --precond 'ILU(0)'": "ilu0",
                "eig a --which larges": "largest",
                "solve a --device cdua:1": "cuda:1",
                "inspect a --device gpu": "cuda",
                "svd a --device opencl0": "opencl:0",
                "solve a --device abacus": None,
            }
        )
        self.assertEqual(self.suggestion("solve a", GABBRO_DEVICE="opnecl"), "opencl")

    def test_files(self) -> None:
        (self.folder / "data").mkdir()
        for name in ("stiffness.mtx", "data/load.mtx.gz", "a.mtx"):
            self.file(name, "%%MatrixMarket matrix array real general\n1 1\n1\n")
        self.check(
            {
                "solve stifness.mtx": "stiffness.mtx",
                "inspect stiffness": "stiffness.mtx",
                "eig A.mxt": "a.mtx",
                "convert dtaa/load.mtx x.npy": os.path.join("data", "load.mtx.gz"),
                "solve a.mtx --rhs data/laod.mtx.gz": os.path.join("data", "load.mtx.gz"),
                "solve b.mtx": None,
                "solve nowhere/a.mtx": None,
            }
        )

    def test_every_generated_problem(self) -> None:
        listed = run_json("solve", "unheard:1")[1]["message"].partition("problems are")[2]
        names = re.findall(r"(\w+):[GN]", listed)
        self.assertGreater(len(names), 10)
        self.check({f"inspect {name[1]}{name[0]}{name[2:]}:8": f"{name}:8" for name in names})
        self.check({"solve poisson:8": "poisson7:8", "solve poisson7:x": None})
