"""Writes the Fortran modules of c/ from the C headers. With --check, it only fails if they are stale."""

import argparse
import sys
import textwrap
from collections import Counter
from pathlib import Path

from c_api import CALLBACK, Api, Function, Variable, read_api

FOLDER = Path(__file__).resolve().parent / "c"
NOTICE = "! Written by generate.py from the C headers, which have the documentation. Do not edit."

# The Fortran type, its zero, and its bytes on a 64-bit machine.
POINTER = ("type(c_ptr)", "c_null_ptr", 8)
PLAIN = {
    "int32_t": ("integer(c_int32_t)", "0", 4),
    "int64_t": ("integer(c_int64_t)", "0", 8),
    "uint64_t": ("integer(c_int64_t)", "0", 8),
    "size_t": ("integer(c_size_t)", "0", 8),
    "double": ("real(c_double)", "0", 8),
    CALLBACK: ("type(c_funptr)", "c_null_funptr", 8),
}
# Arguments that point to several values. C's declarations do not show that.
ARRAYS = {"terms", "counts"}


def describe(api: Api, value: Variable) -> tuple[str, str, int]:
    if value.pointers > 0:
        return POINTER
    if value.base in api.structs:
        return f"type({value.base})", f"{value.base}()", struct_bytes(api, value.base)
    return PLAIN[api.aliases.get(value.base, value.base)]


def struct_bytes(api: Api, name: str) -> int:
    end = 0
    for member in api.structs[name]:
        size = describe(api, member)[2]
        end += -end % min(size, 8) + size
    return end + -end % 8


def argument_declaration(api: Api, argument: Variable) -> str:
    name = argument.name
    if argument.pointers > 1:
        return f"type(c_ptr), intent(inout) :: {name}"
    if argument.pointers == 0 or argument.base in {"void", *api.handles}:
        return f"{describe(api, argument)[0]}, value :: {name}"
    intent = "intent(in)" if argument.const else "intent(inout)"
    if argument.base == "char":
        return f"character(kind=c_char), {intent}, optional :: {name}(*)"
    target = describe(api, Variable(name, argument.base))[0]
    if name in ARRAYS:
        return f"{target}, {intent} :: {name}(*)"
    return f"{target}, {intent}{', optional' if argument.base in api.structs else ''} :: {name}"


def interface(api: Api, function: Function) -> list[str]:
    kind = "subroutine" if (function.result.base, function.result.pointers) == ("void", 0) else "function"
    head = f"{kind} {function.name}({', '.join(argument.name for argument in function.arguments)}) bind(c)"
    first, *rest = textwrap.wrap(head, 110)
    lines = " &\n        ".join([f"    {first}", *rest]).splitlines()
    body = ["import", *(argument_declaration(api, argument) for argument in function.arguments)]
    if kind == "function":
        body.append(f"{describe(api, function.result)[0]} :: {function.name}")
    return [*lines, *(f"      {line}" for line in body), f"    end {kind}"]


def constants(api: Api) -> list[str]:
    lines = [f"  integer(c_int32_t), parameter, public :: {name} = {value}" for name, value in api.integers.items()]
    lines += [f"  real(c_double), parameter, public :: {name} = {value}_c_double" for name, value in api.reals.items()]
    return ["  private", "", *lines]


def types(api: Api) -> list[str]:
    lines = ["  private", "", "  ! The sizes below are those of a 64-bit machine. On any other, this line is an error."]
    lines.append("  integer(merge(c_int, -1, c_size_t == c_int64_t)), parameter :: needs_64_bits = 0")
    for name, members in api.structs.items():
        lines += ["", f"  type, bind(c), public :: {name}"]
        for member in members:
            fortran, zero, _ = describe(api, member)
            can_grow = member is members[0] and member.name == "size"
            lines.append(f"    {fortran} :: {member.name} = {struct_bytes(api, name) if can_grow else zero}")
        lines.append("  end type")
    return lines


def functions(api: Api) -> list[str]:
    return ["", "  interface", *(line for each in api.functions for line in interface(api, each)), "  end interface"]


def module(name: str, body: list[str], *uses: str) -> str:
    head = [NOTICE, f"module {name}", "  use, intrinsic :: iso_c_binding", *(f"  use {used}" for used in uses)]
    return "\n".join([*head, "  implicit none", *body, "end module", ""])


def modules(api: Api) -> dict[str, str]:
    names = [*api.integers, *api.reals, *api.structs, *(function.name for function in api.functions)]
    if clashes := [name for name, count in Counter(map(str.lower, names)).items() if count > 1]:
        sys.exit(f"generate: Fortran ignores case, so it cannot tell two uses of {clashes} apart. Rename one in C.")
    return {
        "constants.f90": module("gabbro_c_constants", constants(api)),
        "types.f90": module("gabbro_c_types", types(api)),
        "functions.f90": module("gabbro_c", functions(api), "gabbro_c_constants", "gabbro_c_types", "gabbro_c_strings"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    for name, text in modules(read_api()).items():
        file = FOLDER / name
        if file.exists() and file.read_text(encoding="utf-8") == text:
            continue
        if check:
            sys.exit(f"generate: {file} is behind the C headers. Run: python3 -B {__file__}")
        file.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
