"""Reads the declarations of Gabbro's C headers. Whatever it does not understand is an error."""

import re
from dataclasses import dataclass, field
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[2] / "include" / "gabbro"
INLINE_HEADER = "helpers.h"
CALLBACK = "callback"


@dataclass
class Variable:
    name: str
    base: str
    pointers: int = 0
    const: bool = False


@dataclass
class Function:
    name: str
    result: Variable
    arguments: list[Variable]


@dataclass
class Api:
    """In the order of their declarations, with each header after those that it includes."""

    headers: list[str] = field(default_factory=list)
    integers: dict[str, int] = field(default_factory=dict)
    reals: dict[str, float] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    handles: set[str] = field(default_factory=set)
    structs: dict[str, list[Variable]] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)


def variable(text: str) -> Variable:
    if callback := re.search(r"\(\*(\w+)\)\(", text):
        return Variable(callback[1], CALLBACK)
    words = [word for word in text.replace("*", " ").split() if word != "const"]
    if len(words) != 2 or not words[1].isidentifier():
        raise ValueError(f"this is not a type and a name: {text}")
    return Variable(words[1], words[0], text.count("*"), text.split()[0] == "const")


def pieces(text: str, separator: str) -> list[str]:
    """A separator within parentheses does not count."""
    return [piece.strip() for piece in re.split(rf"{separator}(?![^(]*\))", text) if piece.strip()]


def declare(api: Api, text: str) -> None:
    if match := re.fullmatch(r"enum \{(.*)\}", text):
        api.integers.update((name, int(value)) for name, value in (pieces(item, "=") for item in pieces(match[1], ",")))
    elif match := re.fullmatch(r"typedef struct (\w+) \{(.*)\} \1", text):
        api.structs[match[1]] = [variable(member) for member in pieces(match[2], ";")]
    elif match := re.fullmatch(r"typedef struct (\w+) \1", text):
        api.handles.add(match[1])
    elif match := re.fullmatch(r"typedef (\w+) (\w+)", text):
        api.aliases[match[2]] = match[1]
    elif match := re.fullmatch(r"GABBRO_API ([^(]+)\((.*)\)", text):
        result = variable(match[1])
        arguments = [variable(argument) for argument in pieces(match[2], ",") if argument != "void"]
        api.functions.append(Function(result.name, result, arguments))
    else:
        raise ValueError(f"this declaration is of no known form: {text}")


def read_header(api: Api, name: str) -> None:
    if name in api.headers or name == INLINE_HEADER:
        return
    api.headers.append(name)
    text = re.sub(r"/\*.*?\*/", "", (HEADERS / name).read_text(encoding="utf-8"), flags=re.DOTALL)
    for included in re.findall(r"#include <gabbro/(.+)>", text):
        read_header(api, included)
    api.reals.update((name, float(value)) for name, value in re.findall(r"#define (\w+) \((.+)\)", text))
    code = " ".join(re.sub(r"^#.*", "", text, flags=re.MULTILINE).split())
    for declaration in re.findall(r"((?:[^{;]|\{[^}]*\})+);", code):
        declare(api, declaration.strip())


def read_api() -> Api:
    api = Api()
    for name in sorted(header.name for header in HEADERS.glob("*.h")):
        read_header(api, name)
    return api
