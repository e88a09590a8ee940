"""The table of docs/half.md."""

from pathlib import Path

from tables import Column, Result, figure, our_time, shown, speedup, tables_by_file, timed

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
    return tables_by_file(folder, is_half, COLUMNS)
