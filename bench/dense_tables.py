"""The dense tables of docs/performance.md: one for each results file that has such cases."""

import csv
import re
from collections.abc import Callable
from pathlib import Path

from tables import Column, Result, device_of, figure, our_time, read_results, shown, speedup, table, timed

NAME = re.compile(r"([sdcz](getrf|potrf|geqrf|gemm|gemm-opencl)|lstsq|refined-solve)/\d+(x\d+)?")


def is_dense(result: Result) -> bool:
    return NAME.fullmatch(result["case"]) is not None


def targets() -> dict[str, float]:
    """By case: the time to reach on an H100, in ms."""
    limits: dict[str, float] = {}
    for suite in ("dense", "spectral"):
        with (Path(__file__).resolve().parent / suite / "targets.tsv").open(encoding="utf-8") as rows:
            limits |= {row["case"]: float(row["target"]) for row in csv.DictReader(rows, delimiter="\t")}
    return limits


def has_target(result: Result) -> bool:
    return "H100" in result["device"] and result.get("blas") != "builtin" and result["case"] in targets()


def target(result: Result) -> str:
    if not has_target(result):
        return "-"
    limit = targets()[result["case"]]
    return f"{limit:g} ms" + ("" if result["correct"] is True and result["time"] <= limit else ", **missed**")


def workspace(result: Result) -> str:
    if "workspace_bytes" not in result:
        return "-"
    size = result["workspace_bytes"]
    return f"{size / 2**20:.1f} MiB, {size / result['matrix_bytes']:.0%}"


COMPARISON: list[Column] = [
    ("Case", lambda result: f"`{result['case']}`"),
    ("Gabbro", our_time),
    ("Peer", shown("peer")),
    ("Its time", timed("peer_time")),
    ("Speed-up", speedup),
    ("Workspace, and its share of A", workspace),
]
COLUMNS: list[Column] = [*COMPARISON[:2], ("TFLOP/s", shown("tflops", figure)), *COMPARISON[2:]]


def tables_of(folder: Path, wanted: Callable[[Result], bool], common: list[Column]) -> list[str]:
    blocks: list[str] = []
    for path in sorted(folder.glob("*.jsonl"), key=lambda path: (not path.stem.startswith("h100"), path.stem)):
        results = [result for result in read_results(path) if wanted(result)]
        if not results:
            continue
        builtin = all(result.get("blas") == "builtin" for result in results)
        columns = common + ([("Target", target)] if any(map(has_target, results)) else [])
        blocks += [
            f"#### {device_of(results[0])}{', built-in kernels only' if builtin else ''}",
            f"From `bench/results/{path.name}`.",
            table(results, columns),
        ]
    return blocks


def section(folder: Path) -> list[str]:
    blocks = tables_of(folder, is_dense, COLUMNS)
    return ["### Dense routines", *blocks] if blocks else []
