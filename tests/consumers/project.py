"""A build of Gabbro, and the steps of a project that uses it."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ("vectors", "sparse-solve", "matrix-free")
EXE = ".exe" if sys.platform == "win32" else ""


class Failure(Exception):
    pass


class Skip(Exception):
    pass


def expect(holds: object, message: str) -> None:
    if not holds:
        raise Failure(message)


def attempt(*command: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"GABBRO_DEVICE": "cpu"} | variables
    try:
        return subprocess.run(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        )
    except OSError as error:
        raise Failure(f"{command[0]} did not start: {error}") from error


def run(*command: str | Path, **variables: str) -> str:
    """The output of a command that must succeed."""
    result = attempt(*command, **variables)
    expect(result.returncode == 0, f"{shlex.join(map(str, command))} ended with {result.returncode}:\n{result.stdout}")
    return result.stdout


def find_tool(*names: str) -> str:
    for name in names:
        if path := shutil.which(name):
            return path
    raise Skip(f"{names[-1]} is not installed")


def only(folder: Path, pattern: str) -> Path:
    files = sorted(folder.glob(pattern))
    expect(len(files) == 1, f"{folder} should hold one {pattern}, but holds {[str(file) for file in files]}")
    return files[0]


def program(folder: Path, name: str) -> Path:
    """The built program, wherever the generator put it."""
    files = [file for file in folder.rglob(name + EXE) if file.is_file()]
    expect(len(files) == 1, f"{folder} should hold one {name}, but holds {len(files)}")
    return files[0]


@dataclass
class Build:
    folder: Path
    config: str
    cache: dict[str, str]
    definitions: list[str]  # For further builds of Gabbro.

    @staticmethod
    def read(folder: Path, config: str, definitions: list[str]) -> "Build":
        file = folder / "CMakeCache.txt"
        expect(file.exists(), f"{folder} is not a CMake build")
        cache = dict(re.findall(r"^(\w+):\w+=(.*)$", file.read_text(encoding="utf-8"), re.MULTILINE))
        # A compiler that a toolchain file chose is not in the cache.
        for found in folder.glob("CMakeFiles/*/CMakeC*Compiler.cmake"):
            cache.update(re.findall(r'set\((CMAKE_C(?:XX)?_COMPILER) "(.+)"\)', found.read_text(encoding="utf-8")))
        if toolchain := cache.get("CMAKE_TOOLCHAIN_FILE"):
            cache["CMAKE_TOOLCHAIN_FILE"] = str((folder if (folder / toolchain).exists() else ROOT) / toolchain)
        return Build(folder, cache.get("CMAKE_BUILD_TYPE") or config, cache, definitions)

    @staticmethod
    def make(folder: Path, config: str, definitions: list[str], *, both: bool = False, shared: bool = False) -> "Build":
        print(f"Building {config} in {folder}", flush=True)
        choices = [f"-DCMAKE_BUILD_TYPE={config}", f"-DGABBRO_BOTH_LIBRARIES={both}", f"-DBUILD_SHARED_LIBS={shared}"]
        run("cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", *choices, *definitions)
        run("cmake", "--build", folder)
        return Build.read(folder, config, definitions)

    @property
    def cmake(self) -> str:
        return self.cache["CMAKE_COMMAND"]

    @property
    def flags(self) -> list[str]:
        """What every program must share with the library, such as a sanitizer."""
        return shlex.split(self.cache.get("CMAKE_CXX_FLAGS", ""))

    def compiler(self) -> list[str]:
        """The start of a GCC-style command line."""
        if sys.platform == "win32":
            raise Skip("it is written for a Unix compiler")
        return [self.cache["CMAKE_CXX_COMPILER"], "-std=c++20", *self.flags]

    def scratch(self, name: str) -> Path:
        folder = self.folder / "consumers" / name
        if folder.exists():
            # Git's files are read-only, which stops Python's own removal on Windows.
            run(self.cmake, "-E", "rm", "-rf", folder)
        folder.mkdir(parents=True)
        return folder

    def install(self, prefix: Path) -> None:
        run(self.cmake, "--install", self.folder, "--config", self.config, "--prefix", prefix)

    def install_and_move(self, work: Path) -> Path:
        self.install(work / "installed")
        return (work / "installed").rename(work / "moved here")

    def configuration(self, source: Path, folder: Path, *definitions: str) -> list[str | Path]:
        """The command that configures a user's project with this build's tools."""
        shared = ["CMAKE_CXX_COMPILER", "CMAKE_CXX_COMPILER_LAUNCHER", "CMAKE_CXX_FLAGS", "CMAKE_MAKE_PROGRAM"]
        shared += ["CMAKE_MSVC_RUNTIME_LIBRARY", "CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE"]
        tools = [f"-D{name}={self.cache[name]}" for name in shared if self.cache.get(name)]
        return [self.cmake, "-S", source, "-B", folder, "-G", self.cache["CMAKE_GENERATOR"], *tools, *definitions]

    def build_project(self, source: Path, folder: Path, config: str, *definitions: str) -> None:
        run(*self.configuration(source, folder, f"-DCMAKE_BUILD_TYPE={config}", *definitions))
        run(self.cmake, "--build", folder, "--config", config)


def copy_example(prefix: Path, name: str, work: Path) -> Path:
    return Path(shutil.copytree(only(prefix, f"**/examples/{name}"), work / name))


def check_linkage(executable: Path, kind: str, config: str) -> None:
    """A program names the shared library that it needs, and holds the messages of a static one."""
    contents = executable.read_bytes()
    needed = re.search(rb"gabbro(-debug)?\.(so\.\d|\d+\.dylib|dll)", contents)
    holds_library = b"GABBRO_THREADS" in contents
    expect((bool(needed), holds_library) == (kind == "shared", kind == "static"), f"{executable} is not linked {kind}")
    if needed:
        expect(bool(needed[1]) == (config == "Debug"), f"{executable} should need the {config} library")


def run_examples(build: Build, prefix: Path, work: Path, kind: str, installed: str = "") -> None:
    """Copies each example out of the installation, and builds and runs it. `installed` is the build type to link."""
    installed = installed or build.config
    for name in EXAMPLES:
        source = copy_example(prefix, name, work)
        build.build_project(source, source / "build", installed, f"-Dgabbro_ROOT={prefix}", f"-Dgabbro_LINKAGE={kind}")
        executable = program(source / "build", name)
        check_linkage(executable, kind, installed)
        run(executable)


def run_command(prefix: Path, config: str) -> None:
    run(prefix / "bin" / f"gabbro{'-debug' if config == 'Debug' else ''}{EXE}", "solve", "poisson7:4")
