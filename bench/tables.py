"""Reads the results of gabbro-bench, and makes Markdown tables of them."""

import json
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

Result = dict[str, Any]
Column = tuple[str, Callable[[Result], str]]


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
    return list(results.values())


def device_of(result: Result) -> str:
    return f"{result['device']}, {result['threads']} threads" if "threads" in result else str(result["device"])


def tables_by_file(folder: Path, belongs: Callable[[Result], bool], columns: list[Column]) -> list[str]:
    """A caption and a table for each file that has such results."""
    blocks = []
    for path in sorted(folder.glob("*.jsonl")):
        if results := list(filter(belongs, read_results(path))):
            blocks += [f"{device_of(results[0])}, from `bench/results/{path.name}`.", table(results, columns)]
    return blocks
