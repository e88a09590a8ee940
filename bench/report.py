#!/usr/bin/env python3
"""Regenerate the tables of docs/performance.md from bench/results/*.jsonl."""

import argparse
import json
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

Result = dict[str, Any]
Column = tuple[str, Callable[[Result], str]]

ROOT = Path(__file__).resolve().parent.parent
BEGIN = "<!-- begin results: bench/report.py writes what follows -->"
END = "<!-- end results -->"


def figure(value: float) -> str:
    """Three significant digits, and never an exponent."""
    decimals = 2 - math.floor(math.log10(value)) if value > 0 else 0
    return f"{value:.{max(decimals, 0)}f}"


def shown(key: str, show: Callable[[Any], str] = str) -> Callable[[Result], str]:
    return lambda result: "-" if result.get(key) is None else show(result[key])


def timed(key: str) -> Callable[[Result], str]:
    return lambda result: f"{figure(result[key])} {result['unit'].replace('us', 'µs')}" if result.get(key) else "-"


def our_time(result: Result) -> str:
    return timed("time")(result) if result["correct"] is True else "**failed**"


def speedup(result: Result) -> str:
    comparable = result["correct"] is True and result["peer_time"]
    return f"{result['peer_time'] / result['time']:.2f}" if comparable else "-"


def iterations(result: Result) -> str:
    return f"{shown('iterations')(result)} ({result.get('textbook_iterations', 'unchecked')})"


COMMON: list[Column] = [
    ("Case", lambda result: f"`{result['case']}`"),
    ("Gabbro", our_time),
    ("Fastest peer", shown("peer")),
    ("Its time", timed("peer_time")),
    ("Speed-up", speedup),
]
PLAN: list[Column] = [
    ("Storage", shown("storage")),
    ("Plan, MB", shown("plan_bytes", lambda size: figure(size / 1e6))),
    ("Plan, in products", shown("plan_products", figure)),
]
ITERATIONS: Column = ("Iterations (textbook)", iterations)
KRYLOV: list[Column] = [ITERATIONS, ("Memory ratio", shown("memory_ratio", figure))]

# Each kind of case, in the order of the page, with its table's title and further columns.
KINDS: dict[str, tuple[str, list[Column]]] = {
    "spmv": ("Products", PLAN),
    "cg": ("Krylov methods", KRYLOV),
    "bicgstab": ("Krylov methods", KRYLOV),
    "gmres30": ("Krylov methods", KRYLOV),
    "cg-opencl": ("Krylov methods", KRYLOV),
    "solve": ("Time to solution", [ITERATIONS, ("Our set-up", timed("setup_time"))]),
}


def kind_of(result: Result) -> str:
    return str(result["case"]).partition("/")[0]


def table(results: list[Result], columns: list[Column]) -> str:
    rows = [[title for title, _ in columns], ["---"] * len(columns)]
    rows += [[cell(result) for _, cell in columns] for result in results]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def read_results(path: Path) -> list[Result]:
    """The last result of each case."""
    results: dict[str, Result] = {}
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        try:
            if line.strip():
                result = json.loads(line)
                results[result["case"]] = result
        except (ValueError, KeyError, TypeError) as error:
            sys.exit(f"{path}:{number}: not a result of gabbro-bench: {error}")
    if not results:
        sys.exit(f"{path} holds no results")
    if unknown := {kind_of(result) for result in results.values()} - KINDS.keys():
        sys.exit(f"{path}: add {', '.join(sorted(unknown))} to KINDS in {Path(__file__).name}")
    return list(results.values())


def section(path: Path) -> list[str]:
    results = read_results(path)
    threads = f", {results[0]['threads']} threads" if "threads" in results[0] else ""
    blocks = [f"### {results[0]['device']}{threads}", f"From `bench/results/{path.name}`."]
    results.sort(key=lambda result: (list(KINDS).index(kind_of(result)), result.get("nnz", 0)))
    for title, columns in dict(KINDS.values()).items():
        if members := [result for result in results if KINDS[kind_of(result)][0] == title]:
            blocks += [f"#### {title}", table(members, COMMON + columns)]
    return blocks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if the tables are stale")
    parser.add_argument("--results", type=Path, default=ROOT / "bench" / "results", help="the folder of results")
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "performance.md", help="the page to rewrite")
    arguments = parser.parse_args()

    page = arguments.page.read_text(encoding="utf-8")
    before, _, rest = page.partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        sys.exit(f"{arguments.page} needs the line {BEGIN} and after it {END}")
    blocks = [block for path in sorted(arguments.results.glob("*.jsonl")) for block in section(path)]
    fresh = before + "\n\n".join([BEGIN, *blocks, END]) + after
    if not arguments.check:
        arguments.page.write_bytes(fresh.encode("utf-8"))
    elif fresh != page:
        sys.exit(f"{arguments.page} does not match the results; run bench/report.py")


if __name__ == "__main__":
    main()
