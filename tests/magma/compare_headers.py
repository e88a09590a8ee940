"""Checks each prototype, constant and struct member of our headers against MAGMA's own.

Usage: compare_headers.py MAGMA_INCLUDE_FOLDER CUDA_INCLUDE_FOLDER

One program, which prints all of their types and values, is built against each set of headers.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

OURS = Path(__file__).resolve().parents[2] / "bindings/magma/include"
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("magma_v2", "magma_lapack", "magmasparse"))

# MAGMA makes many routines macros that pass their place in the source to a function named *_internal.
PRELUDE = r"""
#include <cstdio>
#include <tuple>
#include <typeinfo>
#include <utility>
template <class Result, class... Parameters> auto without_place(Result (*)(Parameters...)) {
  return []<std::size_t... k>(std::index_sequence<k...>) {
    return static_cast<Result (*)(std::tuple_element_t<k, std::tuple<Parameters...>>...)>(nullptr);
  }(std::make_index_sequence<sizeof...(Parameters) - 3>());
}
void show(const char* name, const char* text) { std::printf("%s: %s\n", name, text); }
void show(const char* name, int x) { std::printf("%s: %d\n", name, x); }
void show(const char* name, double x) { std::printf("%s: %.6g\n", name, x); }
void show(const char* name, float2 x) { std::printf("%s: float %.6g %.6g\n", name, x.x, x.y); }
void show(const char* name, double2 x) { std::printf("%s: double %.6g %.6g\n", name, x.x, x.y); }
#define SPELT(name) #name
#define SYMBOL(name) SPELT(name)
"""


def compiler(*arguments: str | Path) -> str:
    command = [os.environ.get("CXX", "c++"), "-std=c++20", "-w", "-DADD_", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def our_text(source: Path, cuda: Path) -> str:
    """Our headers after the preprocessor, with their macros, and without the headers that they include."""
    pieces = re.split(r'^# \d+ "(.*)".*$', compiler("-E", "-dD", f"-I{OURS}", f"-I{cuda}", source), flags=re.MULTILINE)
    return "".join(text for file, text in zip(pieces[1::2], pieces[2::2], strict=True) if file.startswith(str(OURS)))


def checks_of_macros(text: str) -> list[str]:
    lines = []
    for name, parameters, value in re.findall(r"^#define ((?:MAGMA_|Magma|\w+f77_)\w+)(\(.*?\))? (.*)$", text, re.M):
        if "f77_" in name:
            lines.append(f'show("{name}", SYMBOL({name})); show("{name}", typeid({name}).name());')
        elif parameters:
            make = f"{name[:8]}MAKE"
            samples = ["-3", "4"] if name == make else [f"{make}(-3., 4.)", f"{make}(2., -1.)"]
            lines.append(f'show("{name}", {name}({", ".join(samples[: parameters.count(",") + 1])}));')
        elif value:
            lines.append(f'show("{name}", {name});')
    return lines


def checks_of_declarations(text: str) -> list[str]:
    lines = [f'show("{name}", {name});' for name in sorted(set(re.findall(r"\bMagma\w+", text)))]
    for name in sorted(set(re.findall(r"\b((?:magma|lapacke?_)\w+)\s*\([^(){};]*\)\s*[;{]", text))):
        internal = f'show("{name}", typeid(without_place({name}_internal)).name());'
        direct = f'show("{name}", typeid(&{name}).name());'
        lines.append(direct if name.startswith("magmaCfma") else f"#ifdef {name}\n{internal}\n#else\n{direct}\n#endif")
    for name in sorted(
        set(re.findall(r"\b(?:magma\w+_(?:t|ptr|vector|sparse_matrix)|real_Double_t)\b(?!\s*\()", text))
    ):
        lines.append(f'show("{name}", typeid({name}).name());')
    for name in re.findall(r"\bMAGMA_._(?:NAN|INF)\b", text):
        lines.append(f'show("{name}", typeid({name}).name());')
    for struct, body in re.findall(r"typedef struct (magma_\w+) \{(.*?)\} \1;", text, re.DOTALL):
        members = [member for member in re.findall(r"(\w+);", body) if member != "kept"]
        lines += [f'show("{struct}.{member}", typeid({struct}().{member}).name());' for member in members]
    return lines


def main(theirs: Path, cuda: Path) -> int:
    with TemporaryDirectory() as folder:
        source, program = Path(folder, "all.cpp"), Path(folder, "all")
        source.write_text(HEADERS)
        text = our_text(source, cuda)
        checks = checks_of_macros(text) + checks_of_declarations(re.sub(r"^#.*", "", text, flags=re.MULTILINE))
        source.write_text(HEADERS + PRELUDE + "int main() {\n" + "\n".join(checks) + "\n}\n")
        printed = []
        for headers in (OURS, theirs):
            compiler(f"-I{headers}", f"-I{cuda}", source, "-o", program)
            printed.append(subprocess.check_output([program], text=True).splitlines())
    differences = [(ours, real) for ours, real in zip(*printed, strict=True) if ours != real]
    for ours, real in differences:
        print(f"Ours:    {ours}\nMAGMA's: {real}")
    print(f"{len(checks)} names were compared with MAGMA's, and {len(differences)} differ.")
    covered = {line.split(":")[0] for line in printed[0]}
    expected = {
        "magma_zgesv",
        "magma_dsetmatrix",
        "Magma_ILU",
        "MAGMA_NONSPD",
        "magma_dopts.solver_par",
        "blasf77_dgemm",
    }
    if not expected <= covered:
        print(f"These were not found in our headers: {expected - covered}")
    return 1 if differences or not expected <= covered else 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
