"""What an installation or an unpacked package must hold. By hand: contents.py PREFIX BUILD"""

import sys
from pathlib import Path

from project import Failure, expect, only

BUDGET_MB = 100

# A sign that a binary holds the code, the name of its notice, and words that the notice must have.
THIRD_PARTIES = (
    (b"clGetPlatformIDs", "OpenCL-Headers", ("Khronos", "Apache")),
    (b"inflateInit", "zlib", ("Mark Adler", "may not be removed")),
    (b"fast_float", "fast_float", ("Lemire", "Apache")),
    (b"ArgumentMismatch", "CLI11", ("University of Cincinnati", "Redistributions in binary form")),
    (b"[json.exception.", "nlohmann-json", ("Niels Lohmann", "Permission is hereby granted")),
    (b"Mingw-w64 runtime failure", "mingw-w64", ("Lucent", "ZPL", "Redistributions in binary form")),
    (b"Mingw-w64 runtime failure", "winpthreads", ("Lockless", "Permission is hereby granted")),
)


def libraries(prefix: Path) -> list[Path]:
    patterns = ("libgabbro.a", "gabbro-static.lib", "libgabbro.so.*", "libgabbro.*.dylib", "gabbro.dll")
    patterns_of_debug = tuple(pattern.replace(".", "-debug.", 1) for pattern in patterns)
    files = [file for pattern in patterns + patterns_of_debug for file in prefix.rglob(pattern)]
    expect(files, f"{prefix} holds no library")
    return [file for file in files if not file.is_symlink()]


def check_notices(prefix: Path) -> None:
    """Goes by what the binaries hold, not by what the build says that it used."""
    folder = only(prefix, "**/third-party")
    expect("Apache License" in (folder.parent / "LICENSE").read_text(encoding="utf-8"), "LICENSE is not Apache's")
    binaries = [file.read_bytes() for file in {*libraries(prefix), *prefix.glob("bin/gabbro*")}]
    held = {name: words for sign, name, words in THIRD_PARTIES if any(sign in binary for binary in binaries)}
    expect({"OpenCL-Headers", "zlib", "nlohmann-json"} <= held.keys(), f"only {list(held)} were found in the library")
    if any(file.suffix != ".dll" for file in prefix.glob("bin/gabbro*")):
        expect("CLI11" in held, f"only {list(held)} were recognised with the command")
    for name, words in held.items():
        text = " ".join(only(folder, f"{name}.txt").read_text(encoding="utf-8").split())
        expect(all(word in text for word in words), f"the notice of {name} should have the words {words}")
    print(f"contents: notices of {', '.join(held)}")


def check_libraries(prefix: Path, build: Path) -> None:
    images = {file.name: file.read_bytes() for file in build.glob("kernels/*.fatbin")}
    for library in libraries(prefix):
        held = library.read_bytes()
        lacking = [name for name, image in images.items() if image not in held]
        expect(not lacking, f"{library} lacks the CUDA kernels of {lacking}")
        measured = f"{library.name} has {len(held) / 1e6:.1f} MB, with {len(images)} families of CUDA kernels"
        expect(len(held) < BUDGET_MB * 1e6 or "-debug" in library.name, f"{measured}: the budget is {BUDGET_MB} MB")
        print(f"contents: {measured}")


def check_contents(prefix: Path, build: Path) -> None:
    check_notices(prefix)
    check_libraries(prefix, build)


if __name__ == "__main__":
    try:
        check_contents(*map(Path, sys.argv[1:]))
    except Failure as failure:
        sys.exit(f"contents: {failure}")
