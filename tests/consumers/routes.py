"""The slow checks: the other routes by which Gabbro reaches a project."""

import shutil
from collections.abc import Callable
from pathlib import Path

from checks import HERE, ask_for
from contents import check_contents
from project import (
    EXAMPLES,
    ROOT,
    Build,
    Skip,
    check_linkage,
    expect,
    find_tool,
    only,
    program,
    run,
    run_command,
    run_examples,
)


def pack(build: Build, work: Path, generator: str) -> None:
    cpack = Path(build.cmake).with_stem("cpack")
    run(cpack, "--config", build.folder / "CPackConfig.cmake", "-C", build.config, "-G", generator, "-B", work)


def use_package(build: Build, prefix: Path, work: Path) -> None:
    check_contents(prefix, build.folder)
    run_command(prefix, build.config)
    for kind in ("static", "shared"):
        run_examples(build, prefix, work / kind, kind)


def archive(build: Build, work: Path) -> None:
    pack(build, work, "TGZ")
    run(build.cmake, "-E", "chdir", work, build.cmake, "-E", "tar", "xf", only(work, "*.tar.gz"))
    use_package(build, only(work, "gabbro-*/bin").parent, work)


def deb(build: Build, work: Path) -> None:
    """Unpacked here, not installed in the system."""
    find_tool("dpkg-shlibdeps")
    pack(build, work, "DEB")
    package = only(work, "*.deb")
    needs = run("dpkg-deb", "--field", package, "Depends").strip()
    expect("libc6" in needs and "libstdc++" in needs, f"the package should depend on the runtime, not on '{needs}'")
    expect(not any(word in needs for word in ("cuda", "nvidia", "opencl", "blas")), f"the package needs {needs}")
    run("dpkg-deb", "--extract", package, work / "root")
    use_package(build, work / "root/usr", work)


def side_by_side(build: Build, work: Path) -> None:
    """Debug comes last, as two installations of one library each, and must displace nothing."""
    if build.config != "Release":
        raise Skip("it starts from a Release build")
    installed = work / "installed"
    build.install(installed)
    before = {file: file.read_bytes() for file in installed.rglob("*") if file.is_file()}
    without_kernels = [*build.definitions, "-DGABBRO_CUDA=OFF"]  # They are the same in every build type.
    for shared in (False, True):
        Build.make(ROOT / "build-consumers-debug", "Debug", without_kernels, shared=shared).install(installed)
    changed = [str(file) for file, contents in before.items() if not file.exists() or file.read_bytes() != contents]
    expect(not changed, f"installing Debug changed {changed}")

    prefix = installed.rename(work / "moved here")
    for config in ("Release", "Debug"):
        run_command(prefix, config)
        for kind in ("static", "shared"):
            run_examples(build, prefix, work / f"{kind}-{config}", kind, config)
    for kind in ("static", "shared"):
        for config in ("Release", "Debug", "RelWithDebInfo", ""):
            output = ask_for(build, prefix, work, f"COMPONENTS;{kind}", f"-DCMAKE_BUILD_TYPE={config}")
            expect(f"Got {kind.upper()}" in output, output)
            linked = (work / "choice" / f"linked-{config}.txt").read_text()
            expect(("-debug" in linked) == (config == "Debug"), f"a '{config}' project links {linked}")


def commit_working_tree(repository: Path) -> None:
    git = find_tool("git")
    for name in run(git, "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    run(git, "init", "--initial-branch=main", repository)
    run(git, "-C", repository, "add", "--all")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgSign=false"]
    run(git, "-C", repository, *identity, "commit", "--message=The working tree")


def subproject(build: Build, work: Path) -> None:
    """Static through FetchContent; then shared through add_subdirectory, on the clone and objects of the first."""
    commit_working_tree(work / "repository")
    url = (work / "repository").as_uri()
    for route, kind in (("fetch", "static"), ("subdirectory", "shared")):
        choices = [f"-DROUTE={route}", f"-DGIT_URL={url}", f"-DBUILD_SHARED_LIBS={kind == 'shared'}"]
        build.build_project(HERE / "parent", work / "build", "Debug", *choices, *build.definitions)
        for name in EXAMPLES:
            executable = program(work / "build" / "examples", name)
            check_linkage(executable, kind, "Debug")
            run(executable)
        run(build.cmake, "--install", work / "build", "--config", "Debug", "--prefix", work / "installed")
        expect(not (work / "installed").exists(), "Gabbro added to its parent's installation")


CHECKS: dict[str, Callable[[Build, Path], None]] = {
    "archive": archive,
    "deb": deb,
    "side-by-side": side_by_side,
    "subproject": subproject,
}
