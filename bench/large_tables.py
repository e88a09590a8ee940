"""The table of docs/large.md."""

from pathlib import Path

from tables import Column, Result, figure, our_time, shown, speedup, tables_by_file, timed

PAGE = "large.md"


def giga(value: float) -> str:
    return figure(value / 1e9)


COLUMNS: list[Column] = [
    ("Case", lambda result: f"`{result['case']}`"),
    ("Out of core", our_time),
    ("Tflop/s", shown("tflops", figure)),
    ("In core", timed("peer_time")),
    ("Share of that rate", speedup),
    ("Up, GB", shown("uploaded_bytes", giga)),
    ("Down, GB", shown("downloaded_bytes", giga)),
    ("Link, GB/s each way", shown("transfer_rate", giga)),
    ("Transfer bound", timed("transfer_bound")),
]


def is_large(result: Result) -> bool:
    return str(result["case"]).startswith("out-of-core/")


def section(folder: Path) -> list[str]:
    return tables_by_file(folder, is_large, COLUMNS)
