"""The table of docs/half.md."""

from pathlib import Path

from tables import Column, Result, device_of, figure, our_time, read_results, shown, speedup, table, timed

PAGE = "half.md"

COLUMNS: list[Column] = [
    ("Case", lambda result: f"`{result['case']}`"),
    ("Gabbro", our_time),
    ("Tflop/s", shown("tflops", figure)),
    ("cuBLAS", timed("peer_time")),
    ("Speed-up", speedup),
]


def is_half(result: Result) -> bool:
    return str(result["case"]).startswith("half-")


def section(folder: Path) -> list[str]:
    blocks = []
    for path in sorted(folder.glob("*.jsonl")):
        if results := list(filter(is_half, read_results(path))):
            blocks += [f"{device_of(results[0])}, from `bench/results/{path.name}`.", table(results, COLUMNS)]
    return blocks
