"""The quick checks, which need one finished build with both libraries."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from contents import check_contents
from project import (
    EXAMPLES,
    ROOT,
    Build,
    Skip,
    attempt,
    check_linkage,
    copy_example,
    expect,
    find_tool,
    only,
    program,
    run,
    run_command,
    run_examples,
)

HERE = Path(__file__).resolve().parent


def static(build: Build, work: Path) -> None:
    prefix = build.install_and_move(work)
    if build.cache["GABBRO_BUILD_CLI"] == "ON":
        run_command(prefix, build.config)
    run_examples(build, prefix, work, "static")


def shared(build: Build, work: Path) -> None:
    run_examples(build, build.install_and_move(work), work, "shared")


def contents(build: Build, work: Path) -> None:
    if any(flag.startswith("-fsanitize") for flag in build.flags):
        raise Skip("a library with a sanitizer is not for packages")
    check_contents(build.install_and_move(work), build.folder)


def ask_for(build: Build, prefix: Path, work: Path, request: str, *definitions: str) -> str:
    """What CMake prints for a project that passes `request` to find_package."""
    command = build.configuration(HERE / "choice", work / "choice", f"-Dgabbro_ROOT={prefix}", f"-DREQUEST={request}")
    return " ".join(attempt(*command, *definitions).stdout.split())


def choice(build: Build, work: Path) -> None:
    prefix = build.install_and_move(work)

    def expect_answer(request: str, answer: str) -> None:
        output = ask_for(build, prefix, work, request)
        expect(answer in output, f"find_package(gabbro {request}) should give '{answer}':\n{output}")

    expect_answer("", "Got SHARED_LIBRARY")
    expect_answer("COMPONENTS;static", "Got STATIC_LIBRARY")
    expect_answer("COMPONENTS;dynamic", "Ask for one of the installed libraries (shared;static)")
    expect_answer("99", "compatible with requested version")
    only(prefix, "**/gabbro-shared.cmake").unlink()
    expect_answer("", "Got STATIC_LIBRARY")
    expect_answer("COMPONENTS;shared", "Ask for one of the installed libraries (static)")


def pkg_config_flags(build: Build, prefix: Path, name: str) -> list[str]:
    build.compiler()
    name += "-debug" if build.config == "Debug" else ""
    folder = only(prefix, f"**/pkgconfig/{name}.pc").parent
    return shlex.split(run(find_tool("pkg-config"), "--cflags", "--libs", name, PKG_CONFIG_PATH=str(folder)))


def pkg_config(build: Build, work: Path) -> None:
    """From C, whose linker adds no C++ runtime by itself."""
    prefix = build.install_and_move(work)
    compiler = build.cache.get("CMAKE_C_COMPILER", "cc")
    flags = [flag for flag in build.flags if not flag.startswith("-stdlib")]
    for name, kind in (("gabbro", "shared"), ("gabbro-shared", "shared"), ("gabbro-static", "static")):
        linking = pkg_config_flags(build, prefix, name)
        run(compiler, *flags, ROOT / "tests/binary/c_program.c", "-o", work / name, *linking)
        check_linkage(work / name, kind, build.config)
        run(work / name)


def skip_unless_plain_linux(build: Build) -> None:
    if sys.platform != "linux":
        raise Skip("it is a check for Linux")
    if any(flag.startswith(("-fsanitize", "-stdlib")) for flag in build.flags):
        raise Skip("the library was built with a sanitizer or another standard library")


def magma(build: Build, work: Path) -> None:
    """It stands for all companions."""
    skip_unless_plain_linux(build)
    if build.cache.get("GABBRO_BUILD_MAGMA") != "ON":
        raise Skip("the build has no gabbro::magma")
    prefix = build.install_and_move(work)
    source = copy_example(prefix, "magma", work)
    build.build_project(source, work / "build", build.config, f"-Dgabbro_ROOT={prefix}")
    run(program(work / "build", "magma-sparse"))
    for name, kind in (("gabbro-magma", "shared"), ("gabbro-magma-static", "static")):
        linking = pkg_config_flags(build, prefix, name)
        run(build.cache.get("CMAKE_C_COMPILER", "cc"), source / "caxpy.c", "-o", work / name, *linking)
        expect((b"libgabbro_magma" in (work / name).read_bytes()) == (kind == "shared"), f"{name} is not {kind}")
        run(work / name)

    only(prefix, "**/gabbro-magma-shared.cmake").unlink()
    for request, answer in (("static;magma", "Got STATIC_LIBRARY"), ("magma", "-DGABBRO_BUILD_MAGMA=ON")):
        output = ask_for(build, prefix, work, f"COMPONENTS;{request}")
        expect(answer in output, f"the components {request} should give '{answer}':\n{output}")


def c_programs(build: Build, work: Path) -> None:
    skip_unless_plain_linux(build)
    prefix = build.install_and_move(work)
    build.build_project(copy_example(prefix, "c", work), work / "build", build.config, f"-Dgabbro_ROOT={prefix}")
    run(program(work / "build", "c-csr"))


def fortran(build: Build, work: Path) -> None:
    """With the installed modules, and then as if another compiler had made them."""
    skip_unless_plain_linux(build)
    if not any(build.folder.glob("lib/libgabbro_fortran*")):
        raise Skip("the build has no gabbro::fortran")
    prefix = build.install_and_move(work)
    source = copy_example(prefix, "fortran", work)
    compiler = build.cache["CMAKE_Fortran_COMPILER"]
    for kind in ("shared", "static"):
        linking = pkg_config_flags(build, prefix, f"gabbro-fortran-{kind}")
        run(compiler, source / "main.f90", "-o", work / kind, *linking)
        run(work / kind)
    output = ask_for(build, prefix, work, "COMPONENTS;fortran")
    expect("add Fortran to the LANGUAGES" in output, f"a project without Fortran should be told so:\n{output}")

    # Makefiles find what a module depends on in another way than Ninja, which builds Gabbro itself.
    generator = "Unix Makefiles" if shutil.which("make") else build.cache["CMAKE_GENERATOR"]
    choices = ["-G", generator, f"-Dgabbro_ROOT={prefix}"]
    choices += [f"-D{name}={build.cache[name]}" for name in ("CMAKE_Fortran_COMPILER", "CMAKE_CXX_COMPILER")]
    needs = only(prefix, "**/gabbro-fortran-needs.cmake")
    for installed in (True, False):
        run(build.cmake, "-S", source, "-B", work / "build", *choices)
        run(build.cmake, "--build", work / "build")
        executable = program(work / "build", "fortran-program")
        expect((b"libgabbro_fortran" in executable.read_bytes()) == installed, "it took the wrong gabbro::fortran")
        run(executable)
        needs.write_text(needs.read_text(encoding="utf-8").replace('STREQUAL "', 'STREQUAL "Not '), encoding="utf-8")


def cuda_stream(build: Build, work: Path) -> None:
    skip_unless_plain_linux(build)
    nvcc = build.cache.get("GABBRO_NVCC", "")
    if not Path(nvcc).is_file():
        raise Skip("the build has no nvcc")
    prefix = build.install_and_move(work)
    source = copy_example(prefix, "cuda-stream", work)
    build.build_project(source, work / "build", "Debug", f"-Dgabbro_ROOT={prefix}", f"-DCMAKE_CUDA_COMPILER={nvcc}")
    executable = program(work / "build", "cuda-stream")
    if shutil.which("nvidia-smi") and attempt("nvidia-smi", "--list-gpus").returncode == 0:
        run(executable)
        return
    result = attempt(executable)
    expect(result.returncode == 1 and "CUDA: " in result.stdout, f"it should miss the card, but:\n{result.stdout}")
    print("cuda-stream: it builds and starts; its solve was not run, for there is no card")


def static_executable(build: Build, work: Path) -> None:
    skip_unless_plain_linux(build)
    linking = [
        "-static",
        "-Wl,--fatal-warnings",
        *pkg_config_flags(build, build.install_and_move(work), "gabbro-static"),
    ]
    run(*build.compiler(), ROOT / "examples/sparse-solve/main.cpp", "-o", work / "solve", *linking)
    expect("Device: cpu" in run(work / "solve", GABBRO_DEVICE="auto"), "a fully static program should take the CPU")

    run(*build.compiler(), HERE / "absences.cpp", "-o", work / "absences", *linking)
    _, cuda, opencl = run(work / "absences").splitlines()
    has_kernels = any(build.folder.glob("kernels/*.fatbin"))
    for reason in [cuda, opencl] if has_kernels else [opencl]:
        expect("fully static" in reason and "without -static" in reason, f"this is not why there is no GPU: {reason}")
    refusal = attempt(work / "solve", GABBRO_DEVICE="opencl")
    expect(refusal.returncode == 1 and "fully static" in refusal.stdout, f"OpenCL was not refused:\n{refusal.stdout}")


def run_foreign(build: Build, work: Path, compiler: list[str], kinds: list[str]) -> None:
    """Builds the examples with another standard library's types than Gabbro's own."""
    prefix = build.install_and_move(work)
    for name in EXAMPLES:
        compiled = work / f"{name}.o"
        run(*compiler, f"-I{prefix}/include", "-c", ROOT / "examples" / name / "main.cpp", "-o", compiled)
        for kind in kinds:
            executable = work / f"{name}-{kind}"
            run(*compiler, compiled, "-o", executable, *pkg_config_flags(build, prefix, f"gabbro-{kind}"))
            run(executable)
            # An error is thrown and caught within the library, crosses as a status, and is thrown again.
            refusal = attempt(executable, GABBRO_DEVICE="abacus")
            expect(refusal.returncode == 1 and "abacus" in refusal.stdout, f"the error was lost:\n{refusal.stdout}")


def libcxx(build: Build, work: Path) -> None:
    skip_unless_plain_linux(build)
    compiler = [find_tool("clang++-19", "clang++"), "-std=c++20", "-stdlib=libc++"]
    (work / "probe.cpp").write_text("#include <version>\n")
    if attempt(*compiler, "-fsyntax-only", work / "probe.cpp").returncode != 0:
        raise Skip("libc++ is not installed")
    run_foreign(build, work, compiler, ["shared"])


def debug_containers(build: Build, work: Path) -> None:
    skip_unless_plain_linux(build)
    run_foreign(build, work, [*build.compiler(), "-D_GLIBCXX_DEBUG"], ["shared", "static"])


BASELINE = "#include <complex>\n#include <iostream>\n#include <vector>\nint main() {}\n"
SOLVING = """#include <gabbro/gabbro.hpp>
int main() {
  const gabbro::Queue queue;
  const auto a = gabbro::read_sparse<double>(queue, "a.mtx");
  return gabbro::solve(a, gabbro::read_vector<double>(queue, "b.mtx")).converged() ? 0 : 1;
}
"""


def compile_time(build: Build, work: Path) -> None:
    """In processor time, and the best of several turns, so that a busy machine does not decide it."""
    compiler = [word for word in build.compiler() if not word.startswith(("-fsanitize", "-O", "-g"))]

    def seconds(text: str) -> float:
        (work / "main.cpp").write_text(text)
        before = os.times()
        run(*compiler, f"-I{ROOT}/include", "-c", work / "main.cpp", "-o", work / "main.o")
        after = os.times()
        return after.children_user + after.children_system - before.children_user - before.children_system

    baseline, solving = map(min, zip(*((seconds(BASELINE), seconds(SOLVING)) for _ in range(7)), strict=True))
    measured = f"{solving:.2f} s against the standard headers' {baseline:.2f} s: {solving / baseline:.2f} times"
    expect(solving < 3 * baseline, f"gabbro.hpp is over its budget of 3 times, with {measured}")
    print(f"compile-time: {measured}")


CHECKS: dict[str, Callable[[Build, Path], None]] = {
    "static": static,
    "shared": shared,
    "contents": contents,
    "choice": choice,
    "pkg-config": pkg_config,
    "cuda-stream": cuda_stream,
    "static-executable": static_executable,
    "libc++": libcxx,
    "debug-containers": debug_containers,
    "compile-time": compile_time,
    "magma": magma,
    "c": c_programs,
    "fortran": fortran,
}
